//! Covering a circuit with few gates of three inputs.
//!
//! A *cut* of a gate is up to three earlier gates from which it follows. Each gate takes the cut with
//! the least *area*: one, plus a share of each leaf's area by how many use that leaf. Who uses what
//! depends on the cuts taken, so this is done a few times. Shares are blind to a gate that all its
//! users could do without, as in an adder, so those are looked for afterwards.

use crate::compile::circuit::{Circuit, Gate};

const CUTS_KEPT: usize = 8;
const ROUNDS: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Cut {
    leaves: [u32; 3],
    count: usize,
    /// Bit `r` is the gate's value when leaf `i` is bit `i` of `r`.
    table: u8,
}

impl Cut {
    fn of(gate: usize) -> Self {
        Cut { leaves: [gate as u32, 0, 0], count: 1, table: 0xaa }
    }

    pub(super) fn leaves(&self) -> &[u32] {
        &self.leaves[..self.count]
    }

    /// Its value, given the leaves' values as truth tables.
    pub(super) fn apply(&self, leaves: [u8; 3]) -> u8 {
        let bit = |row: u8| (0..3).fold(0, |index, at| index | (leaves[at] >> row & 1) << at);
        (0..8).fold(0, |table, row| table | (self.table >> bit(row) & 1) << row)
    }

    /// The leaves of both, and the table of each in terms of them.
    fn merged(cuts: [Cut; 2]) -> Option<(Cut, [u8; 2])> {
        let mut both = cuts[0];
        for &leaf in cuts[1].leaves() {
            if !both.leaves().contains(&leaf) {
                *both.leaves.get_mut(both.count)? = leaf;
                both.count += 1;
            }
        }
        both.leaves[..both.count].sort_unstable();
        let variable =
            |leaf| both.leaves().binary_search(&leaf).map_or(0, |at| [0xaa, 0xcc, 0xf0][at]);
        Some((both, cuts.map(|cut| cut.apply(cut.leaves.map(variable)))))
    }
}

/// The cut from which each gate is computed; `None` for an input and for a gate that is not needed.
pub(super) fn cover(circuit: &Circuit) -> Vec<Option<Cut>> {
    let gates = &circuit.gates;
    let mut users = vec![0f32; gates.len()];
    let wires = gates.iter().flat_map(Gate::inputs).chain(&circuit.outputs);
    wires.for_each(|wire| users[wire.gate()] += 1.0);

    let mut shares = vec![0f32; gates.len()];
    let area = |cut: &Cut, shares: &[f32]| {
        cut.leaves().iter().map(|&leaf| shares[leaf as usize]).sum::<f32>() + 1.0
    };
    let mut cuts: Vec<Vec<Cut>> = Vec::with_capacity(gates.len());
    for (index, gate) in gates.iter().enumerate() {
        let mut own = cuts_of(gate, &cuts);
        own.sort_by(|one, other| area(one, &shares).total_cmp(&area(other, &shares)));
        own.truncate(CUTS_KEPT);
        shares[index] = own.first().map_or(0.0, |best| area(best, &shares) / users[index]);
        cuts.push(own);
    }

    let mut best: Option<(usize, Vec<Option<Cut>>)> = None;
    for _ in 0..ROUNDS {
        let mut chosen = Vec::with_capacity(gates.len());
        for (index, own) in cuts.iter().enumerate() {
            let cut =
                own.iter().min_by(|one, other| area(one, &shares).total_cmp(&area(other, &shares)));
            shares[index] = cut.map_or(0.0, |cut| area(cut, &shares) / users[index]);
            chosen.push(cut.copied());
        }
        drop_unused(circuit, &mut chosen);
        bypass(circuit, &cuts, &mut chosen);
        for (users, used) in users.iter_mut().zip(drop_unused(circuit, &mut chosen)) {
            *users = ((*users + 2.0 * used as f32) / 3.0).max(1.0);
        }
        let size = chosen.iter().flatten().count();
        best = best.filter(|best| best.0 <= size).or(Some((size, chosen)));
    }
    best.map_or(Vec::new(), |best| best.1)
}

/// Returns the number of each gate's users.
fn drop_unused(circuit: &Circuit, chosen: &mut [Option<Cut>]) -> Vec<u32> {
    let mut users = vec![0; chosen.len()];
    circuit.outputs.iter().for_each(|wire| users[wire.gate()] += 1);
    for (index, cut) in chosen.iter_mut().enumerate().rev() {
        *cut = cut.filter(|_| users[index] > 0);
        cut.iter().flat_map(Cut::leaves).for_each(|&leaf| users[leaf as usize] += 1);
    }
    users
}

/// Drops each gate whose users all have another cut among the gates that stay.
fn bypass(circuit: &Circuit, cuts: &[Vec<Cut>], chosen: &mut [Option<Cut>]) {
    // A user that has since taken another cut stays in the list.
    let mut users = vec![Vec::new(); chosen.len()];
    for (index, cut) in chosen.iter().enumerate() {
        cut.iter().flat_map(Cut::leaves).for_each(|&leaf| users[leaf as usize].push(index));
    }
    let mut is_output = vec![false; chosen.len()];
    circuit.outputs.iter().for_each(|wire| is_output[wire.gate()] = true);
    for gate in (0..chosen.len()).filter(|&gate| !is_output[gate]) {
        let Some(own) = chosen[gate].take() else { continue };
        let stays = |&leaf: &u32| chosen[leaf as usize].is_some() || cuts[leaf as usize].is_empty();
        let is_served = |cut: &Cut| cut.leaves().iter().all(stays);
        let stranded =
            users[gate].iter().filter(|&&user| chosen[user].is_some_and(|cut| !is_served(&cut)));
        let others: Option<Vec<_>> = stranded
            .map(|&user| Some((user, cuts[user].iter().copied().find(is_served)?)))
            .collect();
        let Some(others) = others else {
            chosen[gate] = Some(own);
            continue;
        };
        for (user, cut) in others {
            chosen[user] = Some(cut);
            cut.leaves().iter().for_each(|&leaf| users[leaf as usize].push(user));
        }
    }
}

fn cuts_of(gate: &Gate, earlier: &[Vec<Cut>]) -> Vec<Cut> {
    let &[one, other] = gate.inputs() else { return Vec::new() };
    let all = |gate: usize| [Cut::of(gate)].into_iter().chain(earlier[gate].iter().copied());
    let mut cuts: Vec<Cut> = Vec::new();
    for pair in all(one.gate()).flat_map(|one| all(other.gate()).map(move |other| [one, other])) {
        let Some((cut, [a, b])) = Cut::merged(pair) else { continue };
        if cuts.iter().all(|known| known.leaves() != cut.leaves()) {
            let (a, b) =
                (if one.is_inverted() { !a } else { a }, if other.is_inverted() { !b } else { b });
            cuts.push(Cut { table: if let Gate::And(_) = gate { a & b } else { a ^ b }, ..cut });
        }
    }
    cuts
}
