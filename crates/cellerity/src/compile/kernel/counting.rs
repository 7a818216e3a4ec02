//! Circuits that decide a cell's fate from whether it lives, or from a total.

use crate::compile::circuit::{Builder, Number, Wire};
use crate::rule::Totalistic;

/// The next state where, as in Generations, a live cell that does not survive decays. `lives`
/// matters only in states 0 and 1.
pub(super) fn decay(builder: &mut Builder, own: &[Wire], states: usize, lives: Wire) -> Vec<Wire> {
    if states == 2 {
        return vec![lives];
    }
    let older: Vec<_> =
        (0..states).map(|state| if state == 0 { 0 } else { (state + 1) % states }).collect();
    let older = builder.look_up_number(own, &older, own.len());
    let is_dying = builder.any(&own[1..]);
    let lives = builder.and(lives, !is_dying);
    builder.select_all(lives, &Builder::constant(1, own.len()), &older)
}

/// What a cell adds to its neighbours' totals, before their weights.
pub(super) fn contribution(builder: &mut Builder, rule: &Totalistic, cell: &[Wire]) -> Number {
    let weights: Vec<usize> =
        (0..rule.states).map(|state| rule.state_weight(state).into()).collect();
    let heaviest = weights.iter().copied().fold(1, usize::max) as u64;
    Number::new(builder.look_up_number(cell, &weights, Number::width_for(heaviest)), heaviest)
}

/// `total` is of the stored cells. With `has_centre`, it has 1 more for a cell that is in state 1.
pub(super) fn totalistic(
    builder: &mut Builder,
    rule: &Totalistic,
    phase: usize,
    own: &[Wire],
    (total, has_centre): (&Number, bool),
) -> Vec<Wire> {
    let [before, after] = rule.background().inverts(phase);
    let [if_clear, if_set] = [false, true].map(|is_set| {
        let is_alive = is_set != before;
        let stored = |total: i64| {
            let total = total - i64::from(is_alive && rule.counts_itself);
            (if before { rule.full - total } else { total }) + i64::from(is_set && has_centre)
        };
        let ranges = (if is_alive { &rule.survival } else { &rule.birth }).iter().map(|range| {
            let (one, other) = (stored(*range.start()), stored(*range.end()));
            one.min(other)..=one.max(other)
        });
        builder.is_within(total, &ranges.collect::<Vec<_>>())
    });
    let lives = builder.select(own[0], if_set, if_clear).inverted_if(after);
    decay(builder, own, rule.states, lives)
}
