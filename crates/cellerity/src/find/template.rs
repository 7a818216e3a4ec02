//! A drawing of known and unknown cells over some generations.

use std::fmt;
use std::io::Read;
use std::path::PathBuf;
use std::str::FromStr;

use crate::base::{Error, Result, ensure, excerpt, serde_as_text};
use crate::format::text_of;
use crate::rule::Rule;

const MOST_BYTES: u64 = 4 << 20;

/// What a template says of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    State(u8),
    Unknown,
    /// Unknown, but the same in each generation that has this mark there.
    Stable,
}

/// A drawing of known and unknown cells over some generations. All cells outside it stay dead.
///
/// | Text | Meaning |
/// |---|---|
/// | `.` | a dead cell |
/// | `o`, `O` or `*` | a live cell |
/// | a digit | a cell in that state |
/// | `?` | an unknown cell |
/// | `=` | an unknown cell that is the same in every generation that has `=` there |
/// | an empty line | The next generation follows. |
/// | `generation 20` | That generation follows, and all cells of those between are unknown. |
/// | `period 3` | Generation 3 is the first that is generation 0 again. Generations that are not drawn keep the `=` of the one before. |
/// | `rule B36/S23` | the rule |
/// | `#` or `!` | starts a comment |
///
/// ```
/// let beacon: cellerity::find::Template = "period 2\n====\n=?==\n==?=\n====".parse()?;
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    /// Each with its generation, in order. Rows can be short, and the rest of them is dead.
    drawings: Vec<(u32, Vec<Vec<Mark>>)>,
    pub(super) period: Option<u32>,
    rule: Option<String>,
}

impl Template {
    /// Reads a file, gzipped or not.
    pub fn read(input: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        text_of(input)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MOST_BYTES, "a template can have at most 4 MiB");
        String::from_utf8_lossy(&bytes).parse()
    }

    /// The rule that it names, if any. A rule file is looked for in `folders` first.
    pub fn rule(&self, folders: &[PathBuf]) -> Result<Option<Rule>> {
        self.rule.as_deref().map(|text| Rule::parse_in(text, folders)).transpose()
    }

    /// The width and the height of the frame round all the drawings.
    pub(super) fn size(&self) -> [i64; 2] {
        let drawings = || self.drawings.iter().map(|(_, rows)| rows);
        [drawings().flatten().map(Vec::len).max(), drawings().map(Vec::len).max()]
            .map(|side| side.unwrap_or(0) as i64)
    }

    /// The steps from its first generation to its last.
    pub(super) fn steps(&self) -> u32 {
        self.period.unwrap_or(self.drawings.last().map_or(0, |last| last.0))
    }

    pub(super) fn highest_state(&self) -> u8 {
        let marks = self.drawings.iter().flat_map(|(_, rows)| rows).flatten();
        marks.map(|mark| if let Mark::State(state) = mark { *state } else { 0 }).max().unwrap_or(0)
    }

    /// For a cell of the frame.
    pub(super) fn mark(&self, generation: u32, [x, y]: [i64; 2]) -> Mark {
        let drawn = self.drawings.partition_point(|drawing| drawing.0 <= generation);
        let Some((latest, rows)) = self.drawings[..drawn].last() else { return Mark::Unknown };
        let mark = rows.get(y as usize).and_then(|row| row.get(x as usize));
        match mark.copied().unwrap_or(Mark::State(0)) {
            mark if *latest == generation => mark,
            Mark::Stable if self.period.is_some() => Mark::Stable,
            _ => Mark::Unknown,
        }
    }
}

impl FromStr for Template {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut template = Template { drawings: Vec::new(), period: None, rule: None };
        // How the rows of the present drawing are laid out, if there is one.
        let (mut generation, mut drawing) = (0, None::<Layout>);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        for (whole, line) in text.split(['\n', '\r']).zip(1..) {
            let fault = |column: usize, cause: String| Error::Format {
                line,
                column: column as u64 + 1,
                text: excerpt(whole),
                cause,
            };
            let content = whole.split(['#', '!']).next().unwrap_or_default();
            let (word, value) = setting(content);
            let number = || {
                let number = value.parse::<u16>().map(u32::from);
                number.map_err(|_| fault(0, format!("{word} needs a whole number up to 65535")))
            };
            match word.as_str() {
                "rule" if template.rule.is_none() => template.rule = Some(value.into()),
                "period" if template.period.is_none() => template.period = Some(number()?),
                "rule" | "period" => return Err(fault(0, format!("this is a second {word}"))),
                "generation" | "gen" if number()? < generation => {
                    return Err(fault(0, "the generations must be in order".into()));
                }
                "generation" | "gen" => (generation, drawing) = (number()?, None),
                _ if whole.trim().is_empty() => drawing = None,
                _ if content.trim().is_empty() => {
                    drawing.iter_mut().for_each(|it| it.is_cut = true)
                }
                _ => {
                    let row = row(content).map_err(|(column, cause)| fault(column, cause))?;
                    if drawing.is_none() {
                        template.drawings.push((generation, Vec::new()));
                        generation += 1;
                    }
                    drawing
                        .get_or_insert_default()
                        .check(content)
                        .map_err(|cause| fault(0, cause.into()))?;
                    template.drawings.last_mut().expect("it has been begun").1.push(row);
                }
            }
        }
        let Some(&(last, _)) = template.drawings.last() else {
            return Err(Error::Invalid("the template has no drawing".into()));
        };
        ensure!(last + 1 == generation, "generation {generation} of the template has no drawing");
        ensure!(
            template.period.is_none_or(|period| last < period),
            "the template draws generation {last}, which is not within its period"
        );
        ensure!(
            template.steps() > 0,
            "the template has one generation; draw another after an empty line, or add a line such as \"period 1\""
        );
        Ok(template)
    }
}

/// What the rows of a drawing must have in common, so that no space is a cell and no drawing runs into the next.
#[derive(Default)]
struct Layout {
    indent: Option<usize>,
    is_spaced: Option<bool>,
    /// Whether a line of comment has come since the last row.
    is_cut: bool,
}

impl Layout {
    fn check(&mut self, row: &str) -> std::result::Result<(), &'static str> {
        let indent = row.len() - row.trim_start().len();
        let row = row.trim().trim_end_matches(',').replace(", ", ",");
        let cells = || row.split(|c: char| c == ',' || c.is_whitespace());
        let is_spaced = cells().count() > 1;
        if self.is_cut {
            Err(
                "a comment comes between two rows; put an empty line between generations, or the comment after a row",
            )
        } else if is_spaced && cells().any(|cell| cell.len() != 1)
            || *self.indent.get_or_insert(indent) != indent
            || row.len() > 1 && *self.is_spaced.get_or_insert(is_spaced) != is_spaced
        {
            Err("the spaces are uneven; a cell is one character, and a dead one is a full stop")
        } else {
            Ok(())
        }
    }
}

/// The first word of a line in lower case, and what follows its space, `=` or `:`.
fn setting(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
    let value = rest.trim_start().trim_start_matches('=').trim_matches(':').trim();
    (word.to_lowercase(), value)
}

/// Cells may have spaces or commas between them. An error has its column.
fn row(line: &str) -> std::result::Result<Vec<Mark>, (usize, String)> {
    let symbols = line.chars().enumerate().filter(|&(_, c)| !c.is_whitespace() && c != ',');
    let has_digits = line.contains(|c: char| c.is_ascii_digit());
    let mark = |(column, symbol)| match symbol {
        '.' => Ok(Mark::State(0)),
        '*' if has_digits => {
            Err((column, "beside digits, * is unclear; use ? for an unknown cell".into()))
        }
        'o' | 'O' | '*' => Ok(Mark::State(1)),
        '0'..='9' => Ok(Mark::State(symbol as u8 - b'0')),
        '?' => Ok(Mark::Unknown),
        '=' => Ok(Mark::Stable),
        _ => Err((column, format!("{symbol:?} is not a template's cell: use . o ? = or a digit"))),
    };
    symbols.map(mark).collect::<std::result::Result<Vec<_>, _>>().and_then(|marks| {
        if marks.is_empty() { Err((0, "this row has no cells".into())) } else { Ok(marks) }
    })
}

impl fmt::Display for Template {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rule.iter().try_for_each(|rule| writeln!(formatter, "rule {rule}"))?;
        self.period.iter().try_for_each(|period| writeln!(formatter, "period {period}"))?;
        for (generation, rows) in &self.drawings {
            writeln!(formatter, "generation {generation}")?;
            for row in rows {
                let symbol = |mark: &Mark| match *mark {
                    Mark::State(0) => '.',
                    Mark::State(1) => 'o',
                    Mark::State(state) => char::from(b'0' + state),
                    Mark::Unknown => '?',
                    Mark::Stable => '=',
                };
                writeln!(formatter, "{}", row.iter().map(symbol).collect::<String>())?;
            }
        }
        Ok(())
    }
}

serde_as_text!(Template);
