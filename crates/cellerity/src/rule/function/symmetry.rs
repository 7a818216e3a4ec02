//! What does not matter to a rule. It is proved on every case, and a rule that ignores it has a far smaller circuit.

use std::iter;

use super::Cases;
use crate::base::{Error, Result};
use crate::rule::family::{Domain, Lookup};

/// The same rule by counts, if only they matter, with the states that count the same counted together.
pub(super) fn reduced(domain: Domain, cases: Cases, rule: Lookup) -> Result<(Cases, Lookup)> {
    let by_counts = match cases {
        Cases::Cells => by_counts(domain, &rule)?,
        Cases::Counts => Some(rule.clone()),
        Cases::Sum => None,
    };
    let Some(counts) = by_counts else { return Ok((cases, rule)) };
    let next_state = |own, neighbours: &[usize]| Ok(at_counts(&counts, own, neighbours));
    Ok((Cases::Counts, domain.by_merged_counts(&alike(domain, &counts), next_state)?))
}

/// Whether `holds` does for every arrangement.
pub(super) fn always(domain: Domain, holds: impl Fn(&dyn Fn(i32, i32) -> u8) -> bool) -> bool {
    let try_case = |cells: &[u8]| match holds(&|right, down| cells[domain.place_of(right, down)]) {
        true => Ok(0),
        false => Err(Error::Cancelled),
    };
    domain.by_cells(try_case).is_ok()
}

/// A cell and neighbours with these counts, in all the places.
pub(super) fn arranged(domain: Domain, own: u8, counts: &[usize]) -> Vec<u8> {
    let mut cells = vec![0; domain.places()];
    cells[domain.place_of(0, 0)] = own;
    let states = (0..=u8::MAX).zip(counts).flat_map(|(state, &count)| iter::repeat_n(state, count));
    for (cell, state) in domain.neighbours().iter().zip(states) {
        cells[domain.place_of(cell.right, cell.down)] = state;
    }
    cells
}

fn by_counts(domain: Domain, rule: &Lookup) -> Result<Option<Lookup>> {
    // Exchanges of cells that follow each other make up every rearrangement.
    let cells = rule.tree.levels.len();
    if !(2..cells).all(|level| can_exchange(rule, level)) {
        return Ok(None);
    }
    let next_state = |own, counts: &[usize]| {
        let mut states = (0..).zip(counts).flat_map(|(state, &count)| iter::repeat_n(state, count));
        Ok(rule
            .tree
            .next_state(|level| if level == 0 { own } else { states.next().unwrap_or(0) }.into()))
    };
    domain.by_counts(next_state).map(Some)
}

/// Whether the cells of this level and the one below can change places. No two nodes do the same.
fn can_exchange(rule: &Lookup, level: usize) -> bool {
    let below = &rule.tree.levels[level - 1];
    rule.tree.levels[level].iter().all(|node| {
        let entry = |one: usize, other: usize| below[node[one] as usize][other];
        (0..node.len()).all(|one| (0..one).all(|other| entry(one, other) == entry(other, one)))
    })
}

/// `rule` has a count for each state from 1 up.
fn at_counts(rule: &Lookup, own: u8, counts: &[usize]) -> u8 {
    rule.tree.next_state(|level| if level == 0 { own.into() } else { counts[level] })
}

/// For each state, the lowest that a neighbour could have instead with no effect on any cell.
fn alike(domain: Domain, rule: &Lookup) -> Vec<u8> {
    let mut alike = vec![0; domain.states];
    let (mut counts, mut answers) = (Vec::new(), vec![0; domain.states]);
    let try_case = |own, given: &[usize]| {
        if given[0] > 0 {
            given.clone_into(&mut counts);
            for (state, answer) in answers.iter_mut().enumerate() {
                counts[state] += 1;
                *answer = at_counts(rule, own, &counts);
                counts[state] -= 1;
            }
            if (0..answers.len()).any(|state| answers[state] != answers[usize::from(alike[state])])
            {
                let keys: Vec<_> = alike.iter().zip(&answers).collect();
                let first = |key| keys.iter().take_while(|&other| other != key).count() as u8;
                alike = keys.iter().map(first).collect();
            }
        }
        let are_all_apart =
            alike.iter().enumerate().all(|(state, &lowest)| state == usize::from(lowest));
        if are_all_apart { Err(Error::Cancelled) } else { Ok(0) }
    };
    let _ = domain.by_counts(try_case);
    alike
}
