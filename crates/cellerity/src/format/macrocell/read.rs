use super::spooled::PagedStore;
use super::store::{Store, TreeStore};
use super::tidy::{self, LONGEST_TIDY_LINE};
use crate::base::Result;
use crate::cells::{EMPTY, Id, LEAF_LEVEL, Pattern};
use crate::format::embedded::{END_MARK, PROMISE};
use crate::format::header::Header;
use crate::format::input::Input;
use crate::format::limits::MAX_LEVEL;
use crate::format::line::{Line, Place, after_prefix, directive, fields};
use crate::format::{Body, NO_CELLS, check_banner, parse_generation, trailer};
use crate::rule::Rule;
use crate::rule::fit::state_error;

struct Reader<S> {
    rule: Rule,
    store: S,
    last_level: usize,
    /// Whether there has been a node of 2 x 2 states.
    has_states: bool,
}

pub(in crate::format) fn read<'a>(
    input: Input,
    header: &mut Header,
    cap: Option<u64>,
) -> Result<Body<'a>> {
    let body = match cap {
        None => read_nodes(input, header, || TreeStore::within(None))?
            .map(|(reader, has_unused)| Ok(Body::Whole(reader.store.finish(has_unused)))),
        Some(cap) => read_nodes(input, header, || PagedStore::new(cap))?
            .map(|(reader, has_unused)| reader.store.finish(has_unused, &reader.rule)),
    };
    body.unwrap_or(Ok(Body::Whole(Pattern::default())))
}

/// Reads all the nodes, and says whether the root leaves some of them out. `None` if there are no nodes.
fn read_nodes<S: Store>(
    mut input: Input,
    header: &mut Header,
    new_store: impl Fn() -> S,
) -> Result<Option<(Reader<S>, bool)>> {
    let (mut reader, mut last_line, mut has_frames) = (None::<Reader<S>>, 0, false);
    let (mut has_rule_line, mut has_end_mark, mut writer) = (false, false, String::new());
    loop {
        if let Some(reader) = &mut reader {
            while let Some(length) = reader.read_tidy_node(input.ahead(LONGEST_TIDY_LINE)?) {
                last_line = input.place.line;
                input.skip_line(length);
                reader.store.check()?;
            }
        }
        let Some(line) = input.next_line()? else { break };
        let text = line.text.trim();
        match directive(text) {
            ("#R", rule) => {
                has_rule_line = true;
                header.set_rule(&line, rule)?;
            }
            (END_MARK, "") => {
                has_end_mark = true;
                header.end_block();
            }
            ("#G", number) => header.generation = line.locate(number, parse_generation(number))?,
            ("#FRAMES", _) => {
                has_frames = true;
                header.warn(line.start.line, "of a timeline, only the last square is read");
            }
            ("" | "#FRAME", _) => {}
            _ if text.starts_with('#') => header.add_note(&line)?,
            _ if reader.is_none() && after_prefix(text, "[M2]").is_some() => {
                header.awaits_end_mark = text.contains(PROMISE);
                writer = fields(text).nth(1).unwrap_or_default().into();
                check_banner(&line, fields(text).find(|field| field.contains(['#', '$'])))?;
            }
            _ if reader.is_some() && trailer::starts(text) => {
                trailer::read(&line.to_owned(), &mut input, header)?;
            }
            _ => {
                let reader = match &mut reader {
                    Some(reader) => reader,
                    None => reader.insert(Reader::new(header.rule()?, new_store())),
                };
                reader.read_node(&line, text)?;
                last_line = line.start.line;
            }
        }
    }
    header.check_end_mark(&mut input)?;
    let Some(reader) = reader else {
        // Every program writes the rule, even for no cells.
        if !has_rule_line {
            return Err(input.error(NO_CELLS));
        } else if !has_end_mark {
            header.warn(input.place.line, NO_CELLS);
        }
        return Ok(None);
    };
    let unused = reader.store.unused() - 1;
    // Neither program ever makes a leaf the root.
    let ends_in_a_leaf = reader.last_level <= LEAF_LEVEL
        && (writer == "(cellerity" || writer == "(golly" && !reader.has_states);
    let cause = match unused {
        1.. if !has_frames => format!("this last node leaves out {unused} of those before it"),
        _ if ends_in_a_leaf => "it ends with a leaf".into(),
        _ => return Ok(Some((reader, unused > 0))),
    };
    Err(Place { line: last_line, column: 1 }.error("", "", format!("the file is cut off: {cause}")))
}

/// The error says which of a node's five numbers is wrong, and why.
type Checked<T> = std::result::Result<T, (usize, String)>;

impl<S: Store> Reader<S> {
    fn new(rule: Rule, store: S) -> Self {
        Reader { rule, store, last_level: 0, has_states: false }
    }

    /// A short cut for a correct line just as programs write it. Returns its length, ending included.
    #[inline]
    fn read_tidy_node(&mut self, text: &[u8]) -> Option<usize> {
        if text.first()?.is_ascii_digit() {
            let (numbers, length) = tidy::numbers(text)?;
            self.add_branch(numbers).ok().map(|()| length)
        } else {
            let (cells, length) = tidy::leaf(text)?;
            self.add_leaf(cells);
            Some(length)
        }
    }

    fn read_node(&mut self, line: &Line, text: &str) -> Result<()> {
        if text.starts_with(['.', '*', '$', '…']) {
            self.add_leaf(read_leaf(line, text)?);
        } else if let Err((field, cause)) = self.add_branch(read_numbers(line, text)?) {
            self.store.check()?;
            return Err(line.error(fields(text).nth(field).unwrap_or(text), cause));
        }
        self.store.check()
    }

    #[inline]
    fn add_leaf(&mut self, cells: u64) {
        self.last_level = LEAF_LEVEL;
        self.store.add_leaf(cells);
    }

    #[inline]
    fn add_branch(&mut self, [level, parts @ ..]: [usize; 5]) -> Checked<()> {
        let parts = match level {
            1 => {
                if let Some(part) = parts.iter().position(|&state| state >= self.rule.states()) {
                    return Err((1 + part, state_error(parts[part], &self.rule).to_string()));
                }
                self.has_states = true;
                parts.map(|state| state as Id)
            }
            2..=MAX_LEVEL => self.children(level, parts)?,
            _ => {
                let cause = format!("a node's level must be from 1 to the limit, {MAX_LEVEL}");
                return Err((0, cause));
            }
        };
        self.last_level = level;
        self.store.add_branch(level, parts);
        Ok(())
    }

    #[inline]
    fn children(&mut self, level: usize, numbers: [usize; 4]) -> Checked<[Id; 4]> {
        let mut children = [EMPTY; 4];
        for (part, number) in numbers.into_iter().enumerate().filter(|&(_, number)| number != 0) {
            let Some((found, id)) = self.store.child(number) else {
                return Err((1 + part, format!("node {number} is used but not defined yet")));
            };
            if found != level - 1 {
                let needed = level - 1;
                return Err((1 + part, format!("node {number} is of level {found}, not {needed}")));
            }
            children[part] = id;
        }
        Ok(children)
    }
}

fn read_leaf(line: &Line, text: &str) -> Result<u64> {
    let (mut cells, mut x, mut y) = (0, 0, 0);
    for (offset, character) in text.char_indices() {
        match character {
            '$' => (x, y) = (0, y + 1),
            '.' => x += 1,
            '…' => x += 3,
            '*' if x < 8 && y < 8 => (cells, x) = (cells | 1 << (8 * y + x), x + 1),
            '*' => return Err(line.error(&text[offset..], "a leaf is only 8 x 8 cells")),
            _ => {
                let cause = format!("unexpected character {character:?}: a leaf has . * and $");
                return Err(line.error(&text[offset..], cause));
            }
        }
    }
    Ok(cells)
}

fn read_numbers(line: &Line, text: &str) -> Result<[usize; 5]> {
    let malformed = |part| line.error(part, "expected a node: its level and four node numbers");
    let (mut numbers, mut fields) = ([0; 5], fields(text));
    for number in &mut numbers {
        let field = fields.next().ok_or_else(|| malformed(&text[text.len()..]))?;
        *number = field.parse().map_err(|_| malformed(field))?;
    }
    fields.next().map_or(Ok(numbers), |extra| Err(malformed(extra)))
}
