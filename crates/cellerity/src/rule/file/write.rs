//! Rule files for rules that have none.

use hashbrown::HashMap;

use super::Contents;
use super::lookup::{self, add_line};
use super::tree::TREE_PLACES;
use crate::base::{Error, Result, Warning, bits, ensure, excerpt};
use crate::rule::family::local::{Block, CENTRE, VON_NEUMANN, offset_of};
use crate::rule::family::{
    Definition, Diagram, Family, LineRule, Local, Lookup, NodeSet, Totalistic, WeightedSum, decay,
};
use crate::rule::{Rule, find};

/// The most entries that are worked out for a tree of Golly's.
const MOST_ENTRIES: usize = 1 << 23;

/// A rule with a file of its own, and a name that follows from what it does. `line` is as for [`lookup::write`].
pub(in crate::rule) fn define_lookup(rule: &Lookup, line: Option<&LineRule>) -> Result<Definition> {
    rule.check_states()?;
    let (own, tree) = sections(rule, line);
    let name = format!("Function-{:08x}", crc32fast::hash(own.as_bytes()));
    find::define(Contents::parse(&format!("@RULE {name}\n{own}{}", tree.unwrap_or_default()))?, [])
}

/// Our section, and Golly's if a tree can hold the rule.
fn sections(rule: &Lookup, line: Option<&LineRule>) -> (String, Option<String>) {
    let tree = match line {
        Some(line) if line.diagram == Diagram::Cursor => None,
        Some(line) => as_lookup(&line.on_the_plane()).as_ref().and_then(golly_tree),
        None => golly_tree(rule),
    };
    (lookup::write(rule, line), tree)
}

impl Rule {
    /// The text of `name.rule`, a file that defines this rule, without its board. Golly opens it unless there is a
    /// warning: its files hold only a range of 1, with a state 0 that stays 0.
    ///
    /// A rule that is read from a file or made by a function has one. So does one of one dimension, and one of
    /// birth and survival with no weights. Under `B0`, the file's rule holds the true cells, and needs a board.
    ///
    /// ```
    /// use cellerity::Rule;
    ///
    /// let (text, warnings) = Rule::life().to_rule_file("Conway")?;
    /// assert!(text.starts_with("@RULE Conway\n@TREE") && warnings.is_empty());
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn to_rule_file(&self, name: &str) -> Result<(String, Vec<Warning>)> {
        ensure!(
            !name.is_empty() && find::has_safe_letters(name),
            "a rule file's name has only letters, digits, dashes and underscores, unlike {:?}",
            excerpt(name)
        );
        let is_title =
            |line: &str, title: &str| line.trim_start().to_ascii_uppercase().starts_with(title);
        let text = match (self.file(), self.line()) {
            (Some(file), _) => {
                let title = format!("@RULE {name}\n");
                let lines = file.text.split_inclusive(['\r', '\n']);
                lines.map(|line| if is_title(line, "@RULE") { &title } else { line }).collect()
            }
            (None, Some(line)) => {
                let (own, tree) = sections(
                    &line.lookup,
                    Some(&LineRule::new(line.lookup.clone(), line.is_second_order)?),
                );
                format!("@RULE {name}\n{own}{}", tree.unwrap_or_default())
            }
            (None, None) => {
                let lookup = as_lookup(self.family()?).ok_or_else(|| {
                    let rule = excerpt(&self.to_string());
                    Error::Invalid(format!(
                        "a rule file cannot hold {rule}; give its notation instead"
                    ))
                })?;
                lookup.check_states()?;
                let text = golly_tree(&lookup).unwrap_or_else(|| lookup::write(&lookup, None));
                format!("@RULE {name}\n{text}")
            }
        };
        let suits_golly = text
            .split(['\r', '\n'])
            .any(|line| is_title(line, "@TREE") || is_title(line, "@TABLE"));
        let warning = "only Cellerity opens this file: Golly's hold only a small tree of range 1 in which state 0 stays 0";
        Ok((text, Vec::from_iter((!suits_golly).then(|| Warning::new(None, warning)))))
    }
}

/// It gives the true cells.
fn as_lookup(family: &Family) -> Option<Lookup> {
    match family {
        Family::Lookup(rule) => Some(rule.clone()),
        Family::Local(rule) => Some(of_local(rule)),
        Family::Totalistic(rule) => of_totalistic(rule),
        _ => None,
    }
}

fn of_totalistic(rule: &Totalistic) -> Option<Lookup> {
    let Totalistic { neighbourhood, states, .. } = rule;
    if neighbourhood.is_weighted() || neighbourhood.is_triangular() {
        return None;
    }
    let values = (0..*states).map(|state| rule.state_weight(state)).collect();
    let alive = WeightedSum { cells: neighbourhood.cells().collect(), values };
    let lookup = Lookup::new(vec![WeightedSum::of_cell([0; 2], *states), alive], |totals| {
        decay(totals[0] as u8, *states, rule.lives(totals[0] == 1, totals[1] as i64))
    });
    Some(Lookup { is_hexagonal: neighbourhood.is_on_hexagons(), ..lookup })
}

fn of_local(rule: &Local) -> Lookup {
    let places: Vec<_> = bits::ones(rule.neighbours.into()).collect();
    let is_alive = |&place: &usize| WeightedSum {
        values: (0..rule.states).map(|state| (state == 1).into()).collect(),
        ..WeightedSum::of_cell(offset_of(place), 0)
    };
    let own = WeightedSum::of_cell([0; 2], rule.states);
    Lookup::new([own].into_iter().chain(places.iter().map(is_alive)).collect(), |cells| {
        let others: usize =
            places.iter().zip(&cells[1..]).map(|(place, alive)| alive << place).sum();
        let block = others as Block | if cells[0] == 1 { CENTRE } else { 0 };
        decay(cells[0] as u8, rule.states, rule.lives(block))
    })
}

/// The `@TREE` section. `None` if there can be none.
fn golly_tree(rule: &Lookup) -> Option<String> {
    if rule.reach() != [1, 1] || !rule.is_still() {
        return None;
    }
    let mut cells = rule.sums.iter().flat_map(|sum| &sum.cells);
    let has_corners = cells.any(|cell| cell.right != 0 && cell.down != 0);
    let places =
        &TREE_PLACES[..if has_corners { 9 } else { 1 + VON_NEUMANN.count_ones() as usize }];
    let level_of = |right, down| places.iter().position(|&place| offset_of(place) == [right, down]);
    let last_level =
        |sum: &WeightedSum| sum.cells.iter().filter_map(|it| level_of(it.right, it.down)).min();
    let mut converter = Converter {
        rule,
        places,
        last_levels: rule.sums.iter().map(last_level).collect::<Option<_>>()?,
        nodes: NodeSet::new(places.len()),
        known: HashMap::new(),
    };
    converter.node(places.len() - 1, (rule.tree.root(), vec![0; rule.sums.len()]))?;

    let tree = converter.nodes.finish();
    let (states, neighbours, nodes) = (rule.states(), places.len() - 1, tree.nodes());
    let mut text =
        format!("@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={nodes}\n");
    let (mut first_below, mut first) = (0, 0);
    for (level, nodes) in (1..).zip(&tree.levels) {
        for node in nodes {
            add_line(&mut text, &level.to_string(), node.iter().map(|entry| first_below + entry));
        }
        (first_below, first) = (first, first + nodes.len() as u32);
    }
    Some(text)
}

/// How far a cell has got in the rule's own tree: its node, and so far the totals of that level and those below.
type Progress = (u32, Vec<usize>);

/// Makes a tree that asks for the cells one by one.
struct Converter<'a> {
    rule: &'a Lookup,
    places: &'a [usize],
    /// For each sum, the level that asks for the last of its cells.
    last_levels: Vec<usize>,
    nodes: NodeSet,
    known: HashMap<(usize, Progress), u32>,
}

impl Converter<'_> {
    fn node(&mut self, level: usize, progress: Progress) -> Option<u32> {
        let (key, states) = ((level, progress), self.rule.states());
        if let Some(&node) = self.known.get(&key) {
            return Some(node);
        } else if self.known.len() * states > MOST_ENTRIES {
            return None;
        }
        let entry = |state| match self.after(level, &key.1, state) {
            (next, _) if level == 0 => Some(next),
            progress => self.node(level - 1, progress),
        };
        let entries = (0..=u8::MAX).take(states).map(entry).collect::<Option<_>>()?;
        let node = self.nodes.add(level, entries);
        self.known.insert(key, node);
        Some(node)
    }

    fn after(&self, level: usize, progress: &Progress, state: u8) -> Progress {
        let ((mut node, mut totals), offset) = (progress.clone(), offset_of(self.places[level]));
        for (total, sum) in totals.iter_mut().zip(&self.rule.sums) {
            let here = sum.cells.iter().filter(|cell| [cell.right, cell.down] == offset);
            *total += here.map(|cell| sum.term(cell.weight, state)).sum::<usize>();
        }
        while let Some(&total) =
            totals.last().filter(|_| self.last_levels[totals.len() - 1] >= level)
        {
            totals.pop();
            node = self.rule.tree.levels[totals.len()][node as usize][total];
        }
        (node, totals)
    }
}
