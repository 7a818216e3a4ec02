//! `@LOOKUP`: our own section, for a rule of any range or of one dimension. Golly skips it.

use std::fmt::Write;

use super::{Body, Line, Result, Section};
use crate::rule::family::{DecisionTree, Family, LineRule, Lookup, MOST_CASES, Neighbour};
use crate::rule::family::{NeighbourhoodKind, WeightedSum};

/// Trees are walked by recursion.
const MOST_SUMS: usize = 300;

const GRIDS: [&str; 4] = ["square", "hexagonal", "line", "second-order-line"];

/// `line` is the rule of one dimension that `rule` belongs to, if any.
pub(super) fn write(rule: &Lookup, line: Option<&LineRule>) -> String {
    let grid = line.map_or(rule.is_hexagonal.into(), |line| 2 + usize::from(line.is_second_order));
    let mut text = format!("@LOOKUP\ngrid {}\n", GRIDS[grid]);
    for (sum, nodes) in rule.sums.iter().zip(&rule.tree.levels) {
        add_line(&mut text, "values", &sum.values);
        let cells = sum.cells.iter().map(|it| format!("{},{},{}", it.right, it.down, it.weight));
        add_line(&mut text, "cells", cells);
        nodes.iter().for_each(|entries| add_line(&mut text, "node", entries));
    }
    text
}

pub(super) fn add_line(
    text: &mut String,
    key: &str,
    fields: impl IntoIterator<Item: std::fmt::Display>,
) {
    *text += key;
    fields.into_iter().for_each(|field| _ = write!(text, " {field}"));
    text.push('\n');
}

pub(super) fn parse(section: &Section) -> Result<Body> {
    let mut lines = section.content().peekable();
    let first = expect(section, lines.next(), "grid")?;
    let grid = GRIDS.iter().position(|&grid| first.fields().skip(1).eq([grid]));
    let grid =
        grid.ok_or_else(|| first.fault(format!("the grid is one of {}", GRIDS.join(", "))))?;
    let (mut sums, mut levels) = (Vec::<WeightedSum>::new(), Vec::<Vec<Vec<u32>>>::new());
    while sums.is_empty() || lines.peek().is_some() {
        let (values, cells) =
            (expect(section, lines.next(), "values")?, expect(section, lines.next(), "cells")?);
        let sum = read_sum(values, cells, grid >= 2)?;
        let states = sums.first().unwrap_or(&sum).values.len();
        if !(2..=256).contains(&states) || sum.values.len() != states {
            return Err(values.fault("each sum needs a value for each of 2 to 256 states"));
        } else if sums.is_empty() && sum != WeightedSum::of_cell([0; 2], states) {
            return Err(values.fault("the first sum must be the cell's own state"));
        } else if sums.len() == MOST_SUMS {
            return Err(values.fault(format!("a rule can have at most {MOST_SUMS} sums")));
        }
        let (needed, limit) = (sum.span() + 1, levels.last().map_or(states, Vec::len));
        let mut nodes = Vec::new();
        while nodes.is_empty() || lines.peek().is_some_and(|line| line.text.starts_with("node")) {
            let line = expect(section, lines.next(), "node")?;
            let entries = numbers::<u32>(line, "an entry", |&entry| (entry as usize) < limit)?;
            if entries.len() as u64 != needed {
                let found = entries.len();
                return Err(
                    line.fault(format!("a node needs {needed} entries, and this has {found}"))
                );
            }
            nodes.push(entries);
        }
        sums.push(sum);
        levels.push(nodes);
    }
    if levels.last().is_some_and(|nodes| nodes.len() > 1) {
        return Err(section.title.fault("the last sum must have one node, which is the root"));
    }
    let rule = Lookup { sums, tree: DecisionTree { levels }, is_hexagonal: grid == 1 };
    let body = match grid {
        2.. => LineRule::new(rule, grid == 3).map(Body::Line),
        _ => rule.check_states().map(|()| Body::Plane(Family::Lookup(rule))),
    };
    body.map_err(|error| section.title.fault(error.to_string()))
}

fn expect<'a>(section: &Section, line: Option<Line<'a>>, key: &str) -> Result<Line<'a>> {
    match line {
        Some(line) if line.fields().next() == Some(key) => Ok(line),
        Some(line) => Err(line.fault(format!("expected a line that starts with {key:?}"))),
        None => Err(section.title.fault(format!("the section ends where {key:?} should come"))),
    }
}

/// All the fields but the first.
fn numbers<T: std::str::FromStr>(
    line: Line,
    what: &str,
    fits: impl Fn(&T) -> bool,
) -> Result<Vec<T>> {
    let number = |field: &str| {
        let fault = || line.fault(format!("{:?} cannot be {what}", crate::base::excerpt(field)));
        field.parse().ok().filter(&fits).ok_or_else(fault)
    };
    line.fields().skip(1).map(number).collect()
}

fn read_sum(values: Line, line: Line, is_a_line: bool) -> Result<WeightedSum> {
    let kind = if is_a_line { NeighbourhoodKind::Line } else { NeighbourhoodKind::Moore };
    let (across, up) =
        (kind.most_range() as u32, if is_a_line { 0 } else { kind.most_range() as u32 });
    let fields = numbers::<i32>(line, "a distance or a weight", |_| true)?;
    let (cells, []) = fields.as_chunks() else {
        return Err(line.fault("each cell is its distances right and down, and its weight"));
    };
    let is_near = |&[x, y, weight]: &[i32; 3]| {
        x.unsigned_abs() <= across && y.unsigned_abs() <= up && weight != 0
    };
    if !cells.iter().all(is_near) || cells.len() as u32 > (2 * across + 1) * (2 * up + 1) {
        return Err(line.fault(format!(
            "the cells need weights, and must lie within {across} columns and {up} rows"
        )));
    }
    let cells =
        cells.iter().map(|&[right, down, weight]| Neighbour { right, down, weight }).collect();
    let sum = WeightedSum { cells, values: numbers(values, "a value", |_| true)? };
    match sum.span() {
        1..MOST_CASES => Ok(sum),
        _ => Err(line.fault("a sum must have from 2 to 2^24 totals")),
    }
}
