//! One circuit from a 3 x 3 block to the next state of its middle, for each family.

use std::array;

use super::counting::{contribution, decay, totalistic};
use super::diagram;
use crate::bits;
use crate::circuit::{Builder, Circuit, Number, Sum, Wire};
use crate::error::Result;
use crate::rule::local::{Block, CENTRE};
use crate::rule::{Cyclic, Family, Local, Neighbour, Totalistic};

/// The planes of each cell, in reading order.
pub(super) type Cells = [Vec<Wire>; 9];

pub(super) fn circuit(
    family: &Family,
    planes: usize,
    phase: usize,
    has_ternary: bool,
) -> Result<Circuit> {
    let mut builder = Builder::new(has_ternary);
    let cells: Cells = array::from_fn(|place| {
        builder.inputs(0, planes, [place as i32 % 3 - 1, place as i32 / 3 - 1])
    });
    let next = match family {
        Family::Local(rule) => {
            let lives =
                lives(&mut builder, rule, phase, |builder, place| builder.is(&cells[place], 1));
            decay(&mut builder, &cells[4], rule.states, lives)
        }
        Family::History(rule) => history(&mut builder, rule, &cells),
        Family::Totalistic(rule) => weighted(&mut builder, rule, phase, &cells),
        Family::Cyclic(rule) => cyclic(&mut builder, rule, &cells),
        Family::File(file) => return diagram::circuit(builder, file, &cells),
    };
    Ok(builder.finish(&next))
}

fn places(block: Block) -> impl Iterator<Item = usize> {
    bits::ones(block.into())
}

fn place_of(cell: Neighbour) -> usize {
    (3 * cell.down + cell.right + 4) as usize
}

fn lives(
    builder: &mut Builder,
    rule: &Local,
    phase: usize,
    is_alive: impl Fn(&mut Builder, usize) -> Wire,
) -> Wire {
    let Some(counts) = rule.counts_of(|block| rule.stored_lives(block, phase)) else {
        let block: Vec<_> = (0..9).map(|place| is_alive(builder, place)).collect();
        return builder.function(&block, |block| rule.stored_lives(block as Block, phase));
    };
    let mut sum = Sum::default();
    for place in places(rule.neighbours) {
        let alive = is_alive(builder, place);
        sum.add(builder, &alive.into(), 1);
    }
    let total = sum.finish(builder);
    let inputs = [&[is_alive(builder, CENTRE.ilog2() as usize)], &total.bits[..]].concat();
    builder.function(&inputs, |row| counts.lives(row & 1 == 1, (row >> 1).min(total.span as usize)))
}

fn history(builder: &mut Builder, rule: &Local, cells: &Cells) -> Vec<Wire> {
    const IF_LIVING: [usize; 7] = [1, 1, 1, 3, 3, 5, 6];
    const IF_NOT: [usize; 7] = [0, 2, 2, 4, 4, 4, 6];
    let lives = lives(builder, rule, 0, |_, place| cells[place][0]);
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

fn weighted(builder: &mut Builder, rule: &Totalistic, phase: usize, cells: &Cells) -> Vec<Wire> {
    let mut sum = Sum::default();
    for cell in rule.neighbourhood.cells() {
        let contribution = contribution(builder, rule, &cells[place_of(cell)]);
        sum.add(builder, &contribution, cell.weight);
    }
    let total = sum.finish(builder);
    totalistic(builder, rule, phase, &cells[4], (&total, false))
}

/// Each cell counts its own first predator, then its second, and so on. A neighbour is compared in
/// all planes, so a state that is no colour is nobody's predator.
fn cyclic(builder: &mut Builder, rule: &Cyclic, cells: &Cells) -> Vec<Wire> {
    let (own, mut best) = (&cells[4], None::<(Vec<Wire>, Number)>);
    for rank in 0..rule.predators.iter().map(Vec::len).fold(1, usize::max) {
        // A colour that has run out of predators repeats one, or names itself.
        let table: Vec<_> = (rule.predators.iter().enumerate())
            .map(|(prey, all)| all.get(rank).or(all.first()).map_or(prey, |&colour| colour.into()))
            .collect();
        let mut colour = builder.look_up_number(own, &table, own.len());
        let mut sum = Sum::default();
        for cell in rule.neighbourhood.cells() {
            let matches = match rule.is_excitable {
                true => builder.is(&cells[place_of(cell)], 1),
                false => builder.is_equal(&cells[place_of(cell)], &colour),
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
