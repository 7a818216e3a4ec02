//! `@TREE`: a rule as a decision diagram, which asks for one cell's state on each level.

use super::{DecisionTree, Line, Result, Section, Transitions};
use crate::rule::family::local::{Block, MOORE, VON_NEUMANN};

/// The cell that each level asks for, as a place in the block, from the bottom up. Four neighbours take five levels.
pub(crate) const TREE_PLACES: [usize; 9] = [4, 7, 5, 3, 1, 8, 6, 2, 0];

pub(super) fn parse(section: &Section) -> Result<(usize, Block, Transitions)> {
    let is_a_setting = |line: &Line| line.text.starts_with(char::is_alphabetic);
    let setting = |key: &str, range| {
        let mut lines = section.content().take_while(is_a_setting);
        let found = lines.find_map(|line| Some((line, line.value_of(key)?)));
        let (line, value) =
            found.ok_or_else(|| section.title.fault(format!("the tree must start with {key}=")))?;
        line.number(value, key, range).map(|number| (line, number))
    };
    let (_, states) = setting("num_states", 2..=256)?;
    let (neighbours, places) = match setting("num_neighbors", 4..=8)? {
        (_, 4) => (VON_NEUMANN, &TREE_PLACES[..5]),
        (_, 8) => (MOORE, &TREE_PLACES[..]),
        (line, _) => return Err(line.fault("num_neighbors must be 4 or 8")),
    };
    let (count_line, count) = setting("num_nodes", places.len()..=100_000_000)?;

    // For each node of the file, its level and its place in that.
    let (mut levels, mut nodes) = (vec![Vec::new(); places.len()], Vec::<(usize, u32)>::new());
    let mut last = count_line;
    for line in section.content().skip_while(is_a_setting) {
        let fields: Vec<_> = line.fields().collect();
        if fields.len() != states + 1 {
            let (needed, found) = (states + 1, fields.len());
            return Err(line.fault(format!("a node needs {needed} numbers, and this has {found}")));
        }
        let level = line.number(fields[0], "a level", 1..=places.len())? - 1;
        let entry = |field: &&str| match level {
            0 => Ok(line.number(field, "a state", 0..=states - 1)? as u32),
            _ => match nodes.get(line.number(field, "a node", 0..=count - 1)?) {
                Some(&(below, index)) if below + 1 == level => Ok(index),
                _ => {
                    Err(line.fault(format!("node {field} is not an earlier one of level {level}")))
                }
            },
        };
        let node = fields[1..].iter().map(entry).collect::<Result<Vec<_>>>()?;
        nodes.push((level, levels[level].len() as u32));
        levels[level].push(node);
        last = line;
    }
    if nodes.len() != count {
        return Err(count_line.fault(format!("the tree has {} nodes, not {count}", nodes.len())));
    } else if nodes[count - 1].0 + 1 != places.len() {
        let top = places.len();
        return Err(last.fault(format!("the last node must be the root, of level {top}")));
    }
    Ok((states, neighbours, Transitions::Tree(DecisionTree { levels })))
}
