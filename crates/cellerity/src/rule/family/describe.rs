//! A rule in words.

use std::fmt::Display;

use super::hensel::{letters, shape_among};
use super::local::{Block, CENTRE, HEXAGONAL, MOORE, VON_NEUMANN};
use super::{Background, Definition, Diagram, Family, LineRule, Lookup, Machine, Margolus, Marks};
use super::{Totals, WeightedSum};
use crate::base::{Surface, Topology};
use crate::rule::file::Transitions;
use crate::rule::{Cyclic, Local, Neighbourhood, RuleFile, Totalistic};

/// A short name for the family, and sentences on what the rule does.
pub(crate) fn rule(definition: &Definition) -> (&'static str, Vec<String>) {
    let (name, mut text) = match (&definition.line, &definition.family) {
        (Some(rule), _) => line(rule),
        (None, Ok(rule)) => family(rule, &definition.spelling),
        (None, Err(why)) => ("not supported", vec![format!("{why}.")]),
    };
    let summary = definition.file.iter().map(|file| &file.summary).filter(|it| !it.is_empty());
    text.extend(summary.map(|summary| format!("The file says: {summary}")));
    (name, text)
}

fn line(rule: &LineRule) -> (&'static str, Vec<String>) {
    let (states, range) = (rule.states(), rule.range());
    let is_elementary = (states, range) == (2, 1);
    let mut text =
        vec![format!("It runs a row of cells, each of which looks {range} to either side.")];
    if is_elementary {
        let lives = |&case: &u8| rule.lookup.next_state(|right, _| case >> (1 - right) & 1) == 1;
        let cases = list((0..8).rev().filter(lives).map(|case| format!("{case:03b}")), "or");
        text.push(cases.map_or("No cell lives.".into(), |cases| {
            format!("A cell lives if the three cells above it are {cases}.")
        }));
    } else {
        text.push(looked_up(&rule.lookup));
    }
    text.extend(rule.is_second_order.then(|| {
        format!(
            "Its previous state is then subtracted, modulo {states}, so the rule is reversible."
        )
    }));
    text.push("On the plane, each generation adds a row below the last.".into());
    text.extend(match rule.diagram {
        Diagram::Plain => None,
        Diagram::Differences => Some(
            "As in LifeViewer, a pattern holds how each row differs from its background.".into(),
        ),
        Diagram::Cursor => Some(format!("State {states} marks the row that is next.")),
    });
    (if is_elementary && !rule.is_second_order { "elementary" } else { "one-dimensional" }, text)
}

fn looked_up(rule: &Lookup) -> String {
    let of_sum = |sum: &WeightedSum| {
        let counted = list((0..).zip(&sum.values).filter(|it| *it.1 != 0).map(|it| it.0), "or");
        let (cells, counted) = (sum.cells.len(), counted.unwrap_or_default());
        match (sum.cells.iter().all(|cell| cell.weight == 1), sum.highest_value()) {
            (true, 1) => format!("how many of {cells} cells are in state {counted}"),
            (true, _) => format!("the sum of {cells} cells"),
            (false, _) => format!("a weighted sum of {cells} cells"),
        }
    };
    let (cells, sums): (Vec<_>, Vec<_>) =
        rule.sums[1..].iter().partition(|sum| sum.cells.len() == 1);
    let cells = (!cells.is_empty()).then(|| format!("the states of {} neighbours", cells.len()));
    let all =
        ["its present one".into()].into_iter().chain(cells).chain(sums.into_iter().map(of_sum));
    format!("A cell's next state is looked up by {}.", list(all, "and").unwrap_or_default())
}

fn family(family: &Family, spelling: &str) -> (&'static str, Vec<String>) {
    let (name, mut text) = steps(family, spelling);
    let background = match family.background() {
        Background::Dead => return (name, text),
        Background::Alive => "would come alive and stay so. So, as in Golly, what is",
        Background::Flashing => "is alive in every odd generation. So, as in Golly, what is then",
    };
    text.push(format!("Empty space {background} shown and saved is the dead cells."));
    (name, text)
}

fn steps(family: &Family, spelling: &str) -> (&'static str, Vec<String>) {
    match family {
        Family::Local(rule) => local(rule, spelling),
        Family::Totalistic(rule) if rule.neighbourhood.triangle.is_some() => {
            ("triangular", totalistic(rule))
        }
        Family::Totalistic(rule) => ("Larger than Life", totalistic(rule)),
        Family::Margolus(rule) => ("Margolus", margolus(rule)),
        Family::Marked(rule) => {
            let mut text = steps(&rule.base, spelling).1;
            text.push(marks(rule.marks).into());
            (rule.marks.suffix(), text)
        }
        Family::Alternating(rules) => {
            let mut text = Vec::new();
            for ((rule, spelling), parity) in
                rules.iter().zip(spelling.split('|')).zip(["even", "odd"])
            {
                text.push(format!("The step from an {parity} generation is as follows."));
                let base = if let Family::Marked(rule) = rule { &rule.base } else { rule };
                text.extend(steps(base, spelling).1);
            }
            text.extend(family.marks().map(|kind| marks(kind).into()));
            ("alternating", text)
        }
        Family::Cyclic(rule) => ("cyclic", cyclic(rule)),
        Family::Lookup(rule) => lookup(rule, spelling),
        Family::Machine(machine) => ("von Neumann machine", von_neumann(*machine)),
        Family::File(file) => ("rule file", rule_file(file)),
    }
}

fn marks(marks: Marks) -> &'static str {
    match marks {
        Marks::History => {
            "The odd states are alive. State 1 leaves state 2 behind, and 3 and 5 leave the mark 4, where \
             a birth is state 3. State 6 never changes, and kills the live cells beside it."
        }
        Marks::Super => {
            "The odd states are alive, and those up to 6 are as in a History rule. States 7 and 8 are a \
             second mark, 9 and 11 leave the trails 10 and 12, and the odd states from 13 leave none. A cell \
             whose parents have one colour is born in it. The even states from 14 are labels."
        }
        Marks::Investigator => {
            "That is what states 0 and 1 do. States 2 to 20 stay, or take turns in pairs. To their neighbours \
             they count as alive or dead, and some of them kill or give birth."
        }
    }
}

fn margolus(rule: &Margolus) -> Vec<String> {
    let changes = (0..).zip(rule.table).filter(|(block, next)| block != next);
    let changes = list(changes.map(|(block, next)| format!("{block} becomes {next}")), "and");
    let mut text = vec![
        "The cells are cut into blocks of 2 x 2, which lie one cell further right and down in every odd \
         generation. A block's number adds 1 and 2 for its top cells, and 4 and 8 for its bottom ones."
            .into(),
        changes.map_or("No block changes.".into(), |changes| format!("Block {changes}.")),
    ];
    text.extend((rule.states > 2).then(|| "A block with a state above 1 does not change.".into()));
    text.extend(rule.inverse().map(|_| "It is reversible.".into()));
    text
}

fn lookup(rule: &Lookup, spelling: &str) -> (&'static str, Vec<String>) {
    let name = match spelling {
        _ if spelling.contains(',') => "Rules table",
        _ if spelling.bytes().all(|byte| byte.is_ascii_digit()) => "Neumann binary",
        _ => "rule file",
    };
    (name, vec![looked_up(rule)])
}

fn von_neumann(machine: Machine) -> Vec<String> {
    let mut text = vec![
        "In John von Neumann's automaton, ordinary arrows (9 to 16) and special ones (17 to 24) carry pulses, \
         and confluent cells (from 25) join, delay and split them. Pulses into empty space build a cell, \
         by way of states 1 to 8."
            .into(),
    ];
    text.extend((machine != Machine::VonNeumann).then(|| {
        "In Renato Nobili's extension, pulses also cross at a confluent cell (29 to 31).".into()
    }));
    text.extend((machine == Machine::Hutton).then(|| {
        "In Tim Hutton's, an arm retracts as it builds, and what it builds is turned as the arm is."
            .into()
    }));
    text
}

fn neighbours(cells: Block) -> &'static str {
    match cells {
        MOORE => "the eight cells round it",
        HEXAGONAL => "the six cells round it on a hexagonal grid (all but NE and SW)",
        VON_NEUMANN => "the four cells that share a side with it",
        _ => "the two cells beside it",
    }
}

fn local(rule: &Local, spelling: &str) -> (&'static str, Vec<String>) {
    let counts = rule.counts_of(|block| rule.lives(block));
    let is_a_map = spelling.starts_with("MAP");
    let mut text = vec![format!("A cell's neighbours are {}.", neighbours(rule.neighbours))];
    let conditions = [0, CENTRE].map(|centre| {
        let blocks = (0..512).filter(move |block| block & !rule.neighbours == centre);
        if counts.is_none() && is_a_map {
            let (living, all) = (blocks.clone().filter(|&block| rule.lives(block)), blocks.count());
            return Some(format!("{} of the {all} arrangements of", living.count()));
        }
        let condition = |count: usize| {
            let of_count =
                blocks.clone().filter(|block| (block & MOORE).count_ones() == count as u32);
            let living: Vec<_> = of_count.clone().filter(|&block| rule.lives(block)).collect();
            let occurs = |&(shape, _): &(usize, char)| {
                living.iter().any(|&block| shape_among(rule.neighbours, block) == shape)
            };
            let letters: String = letters(rule.neighbours)[count]
                .char_indices()
                .filter(occurs)
                .map(|s| s.1)
                .collect();
            match living.len() {
                0 => None,
                some if some == of_count.count() => Some(count.to_string()),
                _ => Some(format!("{count} (shaped {letters})")),
            }
        };
        list((0..=8).filter_map(condition), "or")
    });
    text.extend(life_and_death(conditions.map(|n| n.map(|n| n + " live neighbours")), rule.states));
    let name = match counts {
        _ if rule.states > 2 => "Generations",
        _ if is_a_map => "MAP",
        Some(_) => "Life-like",
        None => "isotropic non-totalistic",
    };
    let author = if rule.neighbours == HEXAGONAL { "Paul Callahan" } else { "Alan Hensel" };
    text.extend((counts.is_none() && !is_a_map).then(|| format!("The letters are {author}'s.")));
    (name, text)
}

fn life_and_death([birth, survival]: [Option<String>; 2], states: usize) -> Vec<String> {
    let fate = match states {
        2 => "dies".into(),
        3 => "spends a generation dying, in state 2".into(),
        _ => format!("spends {} generations dying, in states 2 to {}", states - 2, states - 1),
    };
    let mut text = vec![
        birth.map_or("No cell is born.".into(), |when| format!("A dead cell is born with {when}.")),
        survival.map_or(format!("Every live cell {fate}."), |when| {
            format!("A live cell survives with {when}, and otherwise {fate}.")
        }),
    ];
    text.extend((states > 2).then(|| "A dying cell cannot be born.".into()));
    text
}

fn shape(neighbourhood: &Neighbourhood) -> String {
    let (name, range) = (neighbourhood.name(), neighbourhood.range);
    let cells = neighbourhood.cells().filter(|cell| (cell.right, cell.down) != (0, 0)).count();
    format!("A cell has {cells} neighbours, in the {name} neighbourhood of range {range}.")
}

fn totalistic(rule: &Totalistic) -> Vec<String> {
    let condition = |totals: &Totals| {
        let totals = totals.iter().map(|totals| match (totals.start(), totals.end()) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least} to {most}"),
        });
        list(totals, "or").map(|totals| match rule.neighbourhood.is_weighted() {
            true => format!("a total weight of {totals}"),
            false => format!("{totals} live neighbours"),
        })
    };
    let mut text = vec![shape(&rule.neighbourhood)];
    text.extend(rule.counts_itself.then(|| "It counts as a neighbour of its own too.".into()));
    text.extend(life_and_death([&rule.birth, &rule.survival].map(condition), rule.states));
    text
}

fn cyclic(rule: &Cyclic) -> Vec<String> {
    let (last, threshold) = (rule.colours() - 1, rule.threshold);
    let mut text = vec![shape(&rule.neighbourhood)];
    if rule.is_excitable {
        text.push(format!(
            "A cell in state 0 goes to state 1 if at least {threshold} of them are in state 1. \
             Every other state always goes to the next, and {last} to 0."
        ));
    } else if rule.is_a_ring() {
        text.push(format!(
            "Each of the colours 0 to {last} is beaten by the next, and {last} by 0. A cell takes \
             the colour that beats it if that has at least {threshold} of its neighbours."
        ));
    } else {
        let wins = (0..=last).map(|colour| {
            format!("{colour} beats {}", list(rule.prey_of(colour), "and").unwrap_or("none".into()))
        });
        text.push(format!("Colour {}.", wins.collect::<Vec<_>>().join("; ")));
        text.push(format!(
            "Of the colours that beat it, a cell takes the one that has the most of its \
             neighbours, if that is at least {threshold}. A tie goes to the first after its own, \
             counting on from {last} to 0."
        ));
    }
    text
}

fn rule_file(file: &RuleFile) -> Vec<String> {
    let form = match &file.transitions {
        Transitions::Table(table) => {
            format!("a table that comes to {} transitions", table.transitions.len())
        }
        Transitions::Tree(tree) => format!("a tree of {} nodes", tree.nodes()),
    };
    let neighbours = neighbours(file.neighbours);
    vec![format!("A cell's next state follows from its own and {neighbours}, by {form}.")]
}

pub(crate) fn topology(topology: Topology, is_cyclic: bool, needs_board: bool) -> String {
    let [width, height] = topology.sides;
    let beyond = if is_cyclic { "nothing" } else { "state 0" };
    let joined = |axis: usize| ["top and bottom", "left and right"][axis];
    let board = format!("The board is {width} x {height}");
    match (topology.surface, topology.sides) {
        (_, [0, 0]) if needs_board => {
            "No state is empty, so it needs a board, such as :T100,100.".into()
        }
        (_, [0, 0]) => "It runs on the infinite plane.".into(),
        (surface, [0, side] | [side, 0]) => {
            let size =
                if width == 0 { "high and infinitely wide" } else { "wide and infinitely high" };
            match surface {
                Surface::Plane => {
                    format!("The board is a strip {side} cells {size}, with {beyond} beyond.")
                }
                _ => format!("The board is a tube, {side} cells {size}."),
            }
        }
        (Surface::Plane, _) => format!("{board}, with {beyond} beyond its edges."),
        (Surface::Torus, _) => format!("{board}, a torus: its opposite edges meet."),
        (Surface::ShiftedTorus { axis, shift }, _) => {
            format!("{board}, a torus whose {} edges meet with a shift of {shift}.", joined(axis))
        }
        (Surface::KleinBottle { axis, is_shifted }, _) => format!(
            "{board}, a Klein bottle: its opposite edges meet, the {} ones reversed{}.",
            joined(axis),
            if is_shifted { " and shifted by 1" } else { "" }
        ),
        (Surface::Cross, _) => {
            format!("{board}, a cross-surface: its opposite edges meet reversed.")
        }
        (Surface::Sphere, _) => {
            format!("{board}, a sphere: the top edge meets the left, and the bottom the right.")
        }
    }
}

/// `a`, `a or b`, `a, b or c`.
fn list(items: impl Iterator<Item = impl Display>, conjunction: &str) -> Option<String> {
    let mut items: Vec<_> = items.map(|item| item.to_string()).collect();
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) })
}
