//! One circuit from a cell's neighbours to its next state, for each family.

use std::array;
use std::collections::BTreeMap;

use super::counting::{contribution, decay, totalistic};
use super::{block, diagram};
use crate::base::{Result, bits};
use crate::compile::circuit::{Builder, Circuit, Number, Sum, Wire};
use crate::rule::family::local::{Block, CENTRE};
use crate::rule::{Cyclic, Family, Local, Neighbour, Totalistic};

/// The planes of each cell, in reading order.
pub(super) type Cells = [Vec<Wire>; 9];

/// The order in which neighbours are added up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// One by one, which takes the fewest gates for a cell on its own.
    Reading,
    /// Each column first, so that cells side by side can share the columns' sums.
    Columns,
}

pub(super) fn circuit(
    family: &Family,
    planes: usize,
    phase: usize,
    has_ternary: bool,
    order: Order,
) -> Result<Circuit> {
    let mut builder = Builder::new(has_ternary);
    let cells = cells(&mut builder, planes, 0);
    let next = match family {
        Family::Local(rule) | Family::History(rule) => {
            of_local(&mut builder, family, &cells, |builder, is_alive| {
                lives(builder, rule, phase, order, is_alive)
            })
        }
        Family::Totalistic(rule) => weighted(&mut builder, rule, phase, order, &cells[4]),
        Family::Cyclic(rule) => cyclic(&mut builder, rule, &cells[4]),
        Family::File(file) => return diagram::circuit(builder, file, &cells),
    };
    Ok(builder.finish(&next))
}

/// The block round the cell that is so far to the right.
pub(super) fn cells(builder: &mut Builder, planes: usize, right: i32) -> Cells {
    array::from_fn(|place| {
        builder.inputs(0, planes, [right + place as i32 % 3 - 1, place as i32 / 3 - 1])
    })
}

/// Whether the cell in a place of the block counts as alive.
pub(super) type IsAlive<'a> = &'a dyn Fn(&mut Builder, usize) -> Wire;

/// The next state in a local or a History rule, where `lives` says what its two-state rule does.
pub(super) fn of_local(
    builder: &mut Builder,
    family: &Family,
    cells: &Cells,
    lives: impl FnOnce(&mut Builder, IsAlive) -> Wire,
) -> Vec<Wire> {
    if let Family::History(rule) = family {
        let lives = lives(builder, &|_, place| cells[place][0]);
        return history(builder, rule, cells, lives);
    }
    let lives = lives(builder, &|builder, place| builder.is(&cells[place], 1));
    decay(builder, &cells[4], family.states(), lives)
}

fn places(block: Block) -> impl Iterator<Item = usize> {
    bits::ones(block.into())
}

fn planes_of(builder: &mut Builder, cell: Neighbour, planes: usize) -> Vec<Wire> {
    builder.inputs(0, planes, [cell.right, cell.down])
}

/// The sum of `terms`, each of which has its column and its weight.
fn add_by_columns(builder: &mut Builder, terms: Vec<(i32, Number, i32)>) -> Sum {
    let mut columns = BTreeMap::<i32, Sum>::new();
    for (column, number, weight) in terms {
        columns.entry(column).or_default().add(builder, &number, weight);
    }
    let mut sum = Sum::default();
    for column in columns.into_values() {
        let column = column.finish(builder);
        sum.add(builder, &column, 1);
    }
    sum
}

fn lives(
    builder: &mut Builder,
    rule: &Local,
    phase: usize,
    order: Order,
    is_alive: IsAlive,
) -> Wire {
    let Some(counts) = rule.counts_of(|block| rule.stored_lives(block, phase)) else {
        let cells = array::from_fn(|place| is_alive(builder, place));
        return block::lives(builder, cells, |block| rule.stored_lives(block, phase));
    };
    if order == Order::Columns {
        // With the cell itself, the middle column is like the others.
        let term = |place| (place as i32 % 3, is_alive(builder, place).into(), 1);
        let terms = places(rule.neighbours | CENTRE).map(term).collect();
        let (bits, weights): (Vec<_>, Vec<_>) =
            add_by_columns(builder, terms).unfinished().into_iter().unzip();
        let inputs = [vec![is_alive(builder, CENTRE.ilog2() as usize)], bits].concat();
        return builder.function(&inputs, |row| {
            let total: usize = bits::ones(row as u64 >> 1).map(|bit| weights[bit]).sum();
            let count = total.checked_sub(row & 1)?;
            (count <= rule.neighbours.count_ones() as usize)
                .then(|| counts.lives(row & 1 == 1, count))
        });
    }
    let mut sum = Sum::default();
    for place in places(rule.neighbours) {
        let alive = is_alive(builder, place);
        sum.add(builder, &alive.into(), 1);
    }
    let total = sum.finish(builder);
    let inputs = [&[is_alive(builder, CENTRE.ilog2() as usize)], &total.bits[..]].concat();
    builder.function(&inputs, |row| {
        (row >> 1 <= total.span as usize).then(|| counts.lives(row & 1 == 1, row >> 1))
    })
}

fn history(builder: &mut Builder, rule: &Local, cells: &Cells, lives: Wire) -> Vec<Wire> {
    const IF_LIVING: [usize; 7] = [1, 1, 1, 3, 3, 5, 6];
    const IF_NOT: [usize; 7] = [0, 2, 2, 4, 4, 4, 6];
    let walls: Vec<_> = places(rule.neighbours)
        .map(|place| builder.and(cells[place][1], cells[place][2]))
        .collect();
    let is_by_a_wall = builder.any(&walls);
    let is_killed = builder.and(is_by_a_wall, cells[4][0]);
    let lives = builder.and(lives, !is_killed);
    let [living, not] =
        [IF_LIVING, IF_NOT].map(|table| builder.look_up_number(&cells[4], &table, 3));
    builder.select_all(lives, &living, &not)
}

fn weighted(
    builder: &mut Builder,
    rule: &Totalistic,
    phase: usize,
    order: Order,
    own: &[Wire],
) -> Vec<Wire> {
    let term = |builder: &mut Builder, cell: Neighbour| {
        let planes = planes_of(builder, cell, own.len());
        (cell.right, contribution(builder, rule, &planes), cell.weight)
    };
    let cells = rule.neighbourhood.cells();
    let sum = if order == Order::Columns {
        let terms = cells.map(|cell| term(builder, cell)).collect();
        add_by_columns(builder, terms)
    } else {
        cells.fold(Sum::default(), |mut sum, cell| {
            let (_, number, weight) = term(builder, cell);
            sum.add(builder, &number, weight);
            sum
        })
    };
    let total = sum.finish(builder);
    totalistic(builder, rule, phase, own, (&total, false))
}

/// Each cell counts its own first predator, then its second, and so on. A neighbour is compared in
/// all planes, so a state that is no colour is nobody's predator.
fn cyclic(builder: &mut Builder, rule: &Cyclic, own: &[Wire]) -> Vec<Wire> {
    let mut best = None::<(Vec<Wire>, Number)>;
    for rank in 0..rule.predators.iter().map(Vec::len).fold(1, usize::max) {
        // A colour that has run out of predators repeats one, or names itself.
        let table: Vec<_> = (rule.predators.iter().enumerate())
            .map(|(prey, all)| all.get(rank).or(all.first()).map_or(prey, |&colour| colour.into()))
            .collect();
        let mut colour = builder.look_up_number(own, &table, own.len());
        let mut sum = Sum::default();
        for cell in rule.neighbourhood.cells() {
            let planes = planes_of(builder, cell, own.len());
            let matches = match rule.is_excitable {
                true => builder.is(&planes, 1),
                false => builder.is_equal(&planes, &colour),
            };
            sum.add(builder, &matches.into(), 1);
        }
        let mut count = sum.finish(builder);
        if let Some((best_colour, best_count)) = &best {
            let is_better = builder.is_greater(&count.bits, &best_count.bits);
            colour = builder.select_all(is_better, &colour, best_colour);
            count.bits = builder.select_all(is_better, &count.bits, &best_count.bits);
        }
        best = Some((colour, count));
    }
    let (colour, count) = best.expect("there is a first rank");
    let mut gives_way = builder.is_within(&count, &[rule.threshold as i64..=i64::MAX]);
    if rule.is_excitable {
        let is_excited = builder.any(own);
        gives_way = builder.or(gives_way, is_excited);
    }
    builder.select_all(gives_way, &colour, own)
}
