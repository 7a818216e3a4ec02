//! The circuit of a block rule. A cell picks the other three of its block by its parities.

use super::view::View;
use crate::compile::circuit::{Builder, Wire};
use crate::rule::family::Margolus;

pub(super) fn next_state(
    builder: &mut Builder,
    rule: &Margolus,
    phase: usize,
    view: View,
) -> Vec<Wire> {
    let corner @ [is_right, is_low] =
        view.parities(builder).map(|is_odd| is_odd.inverted_if(phase == 1));
    let cells = block(builder, view, corner, |_, cell| cell[0]);
    let lives = builder.function(&[&cells[..], &[is_right, is_low]].concat(), |row| {
        let own = row >> 4;
        let block = (0..4).map(|other| ((row >> other & 1) as u8) << (own ^ other)).sum();
        Some(rule.stored_next(block, phase) >> own & 1 == 1)
    });
    let (walls, mut next) =
        (block(builder, view, corner, |builder, cell| builder.any(&cell[1..])), view.own(builder));
    let is_locked = builder.any(&walls);
    next[0] = builder.select(is_locked, next[0], lives);
    next
}

/// A bit of the cell, of the one beside it in its block, of the one above or below it, and of the fourth.
fn block(
    builder: &mut Builder,
    view: View,
    [is_right, is_low]: [Wire; 2],
    bit: fn(&mut Builder, &[Wire]) -> Wire,
) -> [Wire; 4] {
    // A column's two cells in the block's rows serve the cells on both sides of it.
    let [west, middle, east] = [-1, 0, 1].map(|right| {
        let [north, own, south] = [-1, 0, 1].map(|down| {
            let cell = view.cell(builder, [right, down]);
            bit(builder, &cell)
        });
        [own, builder.select(is_low, north, south)]
    });
    let beside = builder.select_all(is_right, &west, &east);
    [middle[0], beside[0], middle[1], beside[1]]
}
