//! One circuit for a row of cells, which share gates.
//!
//! Under a rule that counts its eight neighbours, each column of three is added up once for the three cells that
//! see it, and two cells side by side share what follows from their two columns alone. The rest is made for the
//! rule at hand, by a search that takes milliseconds.

use super::lookup;
use super::nearby::{self, Order};
use super::view::View;
use crate::compile::circuit::{Builder, Circuit, Wire};
use crate::rule::{Family, LifeLike, Lookup};

/// The columns at a row's ends are added up for one cell alone, so a longer row wastes less.
const MOST_CELLS: usize = 16;

/// The code for more gates than this falls out of the processor's instruction cache.
const MOST_GATES: usize = 8000;

/// How far a block is added up before the rule's own gates take over.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Adders {
    /// The ones of all three columns, and their twos.
    ByWeight,
    /// Only the pair's two columns.
    Pair,
}

/// Whether cells side by side have enough in common.
fn gains(family: &Family, phase: usize) -> bool {
    match family.in_phase(phase) {
        Family::Local(rule) => rule.counts_of(|block| rule.lives(block)).is_some(),
        Family::Totalistic(_) | Family::Margolus(_) | Family::Marked(_) | Family::Lookup(_) => true,
        Family::Alternating(_) | Family::Cyclic(_) | Family::Machine(_) | Family::File(_) => false,
    }
}

/// The outputs are the planes of one cell, then of the next. `gates` is what one cell takes alone.
/// `None` if the rule would gain nothing.
pub(super) fn circuit(
    family: &Family,
    planes: usize,
    phase: usize,
    has_ternary: bool,
    gates: usize,
) -> Option<Circuit> {
    let cells = 1 << (MOST_GATES / gates).clamp(1, MOST_CELLS).ilog2();
    if cells == 1 || !gains(family, phase) {
        return None;
    }
    if let Family::Lookup(rule) = family.in_phase(phase) {
        return Some(repeated(rule, View::new(planes, rule.states()), has_ternary, cells));
    }
    let with = |adders: Adders| {
        let mut builder = Builder::new(has_ternary).thorough();
        let of_cell = |right| {
            let view = View { right, ..View::new(planes, family.states()) };
            nearby::next_state(&mut builder, family, phase, Order::Row(adders), view)
        };
        let next: Vec<_> = (0..cells).flat_map(of_cell).collect();
        builder.finish(&next)
    };
    // With gates of three inputs, an adder is two gates whatever it shares.
    let ways =
        if has_ternary { &[Adders::ByWeight][..] } else { &[Adders::ByWeight, Adders::Pair] };
    ways.iter().copied().map(with).min_by_key(|circuit| circuit.gates.len())
}

/// One cell's circuit for each of `cells`, in which the columns' sums come out the same.
fn repeated(rule: &Lookup, view: View, has_ternary: bool, cells: i32) -> Circuit {
    let (mut builder, mut row) = (Builder::new(has_ternary), Builder::new(has_ternary));
    let next = lookup::next_state(&mut builder, rule, view);
    let one = builder.finish(&next);
    let of_cell = |right| {
        row.insert(&one, |row, tap| row.inputs(tap.plane, 1, [right + tap.right, tap.down])[0])
    };
    let next: Vec<_> = (0..cells).flat_map(of_cell).collect();
    row.finish(&next)
}

pub(super) fn lives(builder: &mut Builder, counts: LifeLike, adders: Adders, view: View) -> Wire {
    // Each column is its ones and its twos, with the cell itself. The pair's columns come first.
    let mut columns = [0, 1, 2].map(|column| {
        let [north, middle, south] = [0, 3, 6].map(|row| view.is_alive(builder, row + column));
        builder.add_bits(north, south, middle)
    });
    columns.rotate_left(1 - view.right as usize % 2);
    let alive = view.is_alive(builder, 4);
    let [left, right, outer] = columns;
    let of_total = |is_alive: bool, total: usize| {
        let neighbours = total.checked_sub(is_alive.into()).filter(|&count| count <= 8)?;
        Some(counts.lives(is_alive, neighbours))
    };
    match adders {
        Adders::ByWeight => {
            let (ones, carry) = builder.add_bits(left.0, right.0, outer.0);
            let (twos, fours) = builder.add_bits(left.1, right.1, outer.1);
            builder.function(&[alive, ones, carry, twos, fours], |row| {
                of_total(row & 1 == 1, (row >> 1 & 3) + 2 * (row >> 3))
            })
        }
        Adders::Pair => {
            let (ones, carry) = builder.add_bits(left.0, right.0, Wire::FALSE);
            let (twos, fours) = builder.add_bits(left.1, right.1, carry);
            builder.function(&[alive, ones, twos, fours, outer.0, outer.1], |row| {
                let (own, pair) = (row & 1, row >> 1 & 7);
                of_total(own == 1, pair + (row >> 4)).filter(|_| (own..=5 + own).contains(&pair))
            })
        }
    }
}
