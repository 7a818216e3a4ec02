//! One circuit for a row of cells, under a rule that counts its eight neighbours.
//!
//! Each column of three is added up once for the three cells that see it, and two cells side by side share what
//! follows from their two columns alone. The rest is made for the rule at hand, by a search that takes milliseconds.

use std::array;

use super::nearby::{self, Cells};
use crate::compile::circuit::{Builder, Circuit, Wire};
use crate::rule::family::local::MOORE;
use crate::rule::{Family, LifeLike};

/// The cells of a row. The columns at its ends are added up for one cell alone, so a longer row wastes less.
pub(crate) const ROW: usize = 16;

/// How far a block is added up before the rule's own gates take over.
#[derive(Clone, Copy)]
enum Adders {
    /// The ones of all three columns, and their twos.
    ByWeight,
    /// Only the pair's two columns.
    Pair,
}

/// The outputs are the planes of one cell, then of the next. `None` unless the rule counts its eight neighbours.
pub(super) fn circuit(
    family: &Family,
    planes: usize,
    phase: usize,
    has_ternary: bool,
) -> Option<Circuit> {
    let (Family::Local(rule) | Family::History(rule)) = family else { return None };
    let counts = rule
        .counts_of(|block| rule.stored_lives(block, phase))
        .filter(|_| rule.neighbours == MOORE)?;
    let with = |adders: Adders| {
        let (mut builder, mut next) = (Builder::new(has_ternary).thorough(), Vec::new());
        for x in 0..ROW as i32 {
            let cells: Cells = nearby::cells(&mut builder, planes, x);
            next.extend(nearby::of_local(&mut builder, family, &cells, |builder, is_alive| {
                let mut columns = [0, 1, 2].map(|column| {
                    let [north, middle, south] =
                        array::from_fn(|row| is_alive(builder, 3 * row + column));
                    builder.add_bits(north, south, middle)
                });
                // The pair's columns come first.
                columns.rotate_left(1 - x as usize % 2);
                let alive = is_alive(builder, 4);
                lives(builder, counts, adders, columns, alive)
            }));
        }
        builder.finish(&next)
    };
    // With gates of three inputs, an adder is two gates whatever it shares.
    let ways =
        if has_ternary { &[Adders::ByWeight][..] } else { &[Adders::ByWeight, Adders::Pair] };
    ways.iter().copied().map(with).min_by_key(|circuit| circuit.gates.len())
}

/// Each column is its ones and its twos, with the cell itself.
fn lives(
    builder: &mut Builder,
    counts: LifeLike,
    adders: Adders,
    columns: [(Wire, Wire); 3],
    alive: Wire,
) -> Wire {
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
