//! One circuit from a cell's neighbours to its next state, for each family.

use std::array;
use std::collections::BTreeMap;

use super::counting::{contribution, decay, totalistic};
use super::questions::Questions;
use super::row::{self, Adders};
use super::view::View;
use super::{block, diagram, lookup, margolus};
use crate::base::{Result, bits};
use crate::compile::circuit::{Builder, Circuit, Number, Sum, Wire};
use crate::rule::family::local::{Block, CENTRE, MOORE};
use crate::rule::family::machine::{self, SIDES};
use crate::rule::family::marks::Question;
use crate::rule::family::{Machine, Marked};
use crate::rule::{Cyclic, Family, Local, Neighbour, Totalistic};

/// The order in which neighbours are added up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// One by one, which takes the fewest gates for a cell on its own.
    Reading,
    /// Each column first, so that cells side by side can share the columns' sums.
    #[cfg_attr(not(any(feature = "gpu", feature = "sat")), expect(dead_code))]
    Columns,
    /// Likewise, and two cells side by side share more.
    Row(Adders),
}

pub(super) fn circuit(
    family: &Family,
    planes: usize,
    phase: usize,
    has_ternary: bool,
    order: Order,
) -> Result<Circuit> {
    let (mut builder, view) = (Builder::new(has_ternary), View::new(planes, family.states()));
    if let Family::File(file) = family {
        return diagram::circuit(builder, file, view);
    } else if let Family::Lookup(rule) = family.in_phase(phase) {
        diagram::check_size(&rule.tree)?;
    }
    let next = next_state(&mut builder, family, phase, order, view);
    Ok(builder.finish(&next))
}

/// For any family but a rule file, which is a circuit of its own.
pub(super) fn next_state(
    builder: &mut Builder,
    family: &Family,
    phase: usize,
    order: Order,
    view: View,
) -> Vec<Wire> {
    match family {
        Family::Local(rule) => {
            let (lives, own) = (lives(builder, rule, phase, order, view), view.own(builder));
            decay(builder, &own, rule.states, lives)
        }
        Family::Totalistic(rule) => weighted(builder, rule, phase, order, view),
        Family::Margolus(rule) => margolus::next_state(builder, rule, phase, view),
        Family::Marked(rule) => marked(builder, rule, phase, order, view),
        Family::Alternating(_) => next_state(builder, family.in_phase(phase), phase, order, view),
        Family::Cyclic(rule) => cyclic(builder, rule, view),
        Family::Lookup(rule) => lookup::next_state(builder, rule, view),
        Family::Machine(rule) => machine(builder, *rule, view),
        Family::File(_) => unreachable!("a rule file is part of no other rule, and has no rows"),
    }
}

fn places(block: Block) -> impl Iterator<Item = usize> {
    bits::ones(block.into())
}

/// The sum of `terms`, each of which has its column and its weight.
pub(super) fn add_by_columns(builder: &mut Builder, terms: Vec<(i32, Number, i32)>) -> Sum {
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

fn lives(builder: &mut Builder, rule: &Local, phase: usize, order: Order, view: View) -> Wire {
    let is_alive = |builder: &mut Builder, place| view.is_alive(builder, place);
    let Some(counts) = rule.counts_of(|block| rule.stored_lives(block, phase)) else {
        let cells = array::from_fn(|place| is_alive(builder, place));
        return block::lives(builder, cells, |block| rule.stored_lives(block, phase));
    };
    if let (Order::Row(adders), MOORE) = (order, rule.neighbours) {
        return row::lives(builder, counts, adders, view);
    }
    if order != Order::Reading {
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

pub(super) fn questions_of(rule: &Marked) -> Questions<Question> {
    Questions::of(rule.marks.states(), &|own, ask| rule.marks.next_state(own, ask))
}

fn marked(
    builder: &mut Builder,
    rule: &Marked,
    phase: usize,
    order: Order,
    view: View,
) -> Vec<Wire> {
    let own = view.own(builder);
    questions_of(rule).next_state(builder, &own, |builder, question| {
        let (answerer, alive) = rule.answerer(question);
        let view = view.with_alive(alive);
        let (Question::Sees(_), Family::Local(spread)) = (question, answerer) else {
            return next_state(builder, answerer, phase, order, view)[0];
        };
        // With the cell itself, the middle column is like the others.
        let columns = [0, 1, 2].map(|column| {
            let places = places(spread.neighbours | CENTRE).filter(|place| place % 3 == column);
            let cells: Vec<_> = places.map(|place| view.is_alive(builder, place)).collect();
            builder.any(&cells)
        });
        builder.any(&columns)
    })
}

fn machine(builder: &mut Builder, rule: Machine, view: View) -> Vec<Wire> {
    let own = view.own(builder);
    let questions = Questions::of(rule.states(), &|own, ask| rule.next_state(own, ask));
    // The neighbour in front, picked by the cell's lowest two bits.
    let [a, b, c, d] =
        [0, 1, 2, 3].map(|bits| view.cell(builder, SIDES[usize::from(machine::direction(bits))]));
    let (low, high) = (builder.select_all(own[0], &b, &a), builder.select_all(own[0], &d, &c));
    let front = builder.select_all(own[1], &high, &low);
    questions.next_state(builder, &own, |builder, question| {
        let (states, skips_front) = match question {
            machine::Question::Any(states) => (states, false),
            machine::Question::AnyButFront(states) => (states, true),
            machine::Question::Front(states) => {
                return builder.is_among(&front, view.states, |state| states.contains(state));
            }
        };
        let sides = [0, 1, 2, 3].map(|side| {
            let is_among = view.with_alive(states[side]).cell(builder, SIDES[side])[0];
            let is_front =
                |bits| skips_front && usize::from(machine::direction(bits as u8)) == side;
            let is_skipped = builder.is_among(&own[..2], 4, is_front);
            builder.and(is_among, !is_skipped)
        });
        builder.any(&sides)
    })
}

fn weighted(
    builder: &mut Builder,
    rule: &Totalistic,
    phase: usize,
    order: Order,
    view: View,
) -> Vec<Wire> {
    let neighbourhood = &rule.neighbourhood;
    let term = |builder: &mut Builder, Neighbour { right, down, weight }| {
        let mut planes = view.cell(builder, [right, down]);
        if neighbourhood.is_triangular() && neighbourhood.weight(right, -down) != weight {
            let (points_up, turned) = (view.points_up(builder), view.cell(builder, [right, -down]));
            planes = builder.select_all(points_up, &turned, &planes);
        }
        (right, contribution(builder, rule, &planes), weight)
    };
    let sum = if order == Order::Reading {
        neighbourhood.cells().fold(Sum::default(), |mut sum, cell| {
            let (_, number, weight) = term(builder, cell);
            sum.add(builder, &number, weight);
            sum
        })
    } else {
        let terms = neighbourhood.cells().map(|cell| term(builder, cell)).collect();
        add_by_columns(builder, terms)
    };
    let (total, own) = (sum.finish(builder), view.own(builder));
    totalistic(builder, rule, phase, &own, (&total, false))
}

/// Each cell counts its own first predator, then its second, and so on. A neighbour is compared in
/// all planes, so a state that is no colour is nobody's predator.
fn cyclic(builder: &mut Builder, rule: &Cyclic, view: View) -> Vec<Wire> {
    let own = &view.own(builder)[..];
    let mut best = None::<(Vec<Wire>, Number)>;
    for rank in 0..rule.predators.iter().map(Vec::len).fold(1, usize::max) {
        // A colour that has run out of predators repeats one, or names itself.
        let table: Vec<_> = (rule.predators.iter().enumerate())
            .map(|(prey, all)| all.get(rank).or(all.first()).map_or(prey, |&colour| colour.into()))
            .collect();
        let mut colour = builder.look_up_number(own, &table, own.len());
        let mut sum = Sum::default();
        for cell in rule.neighbourhood.cells() {
            let planes = view.cell(builder, [cell.right, cell.down]);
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
