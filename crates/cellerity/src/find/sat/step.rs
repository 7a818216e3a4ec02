//! The clauses for one cell's step, from its rule's circuit.
//!
//! A circuit with few inputs becomes clauses over those inputs alone, from which the solver infers the most.
//! Any other keeps a variable for each gate.

use super::formula::{self, FALSE, Formula, Literal, TRUE};
use crate::base::bits;
use crate::compile::circuit::{Circuit, Gate, Wire};

const MOST_INPUTS_TABULATED: usize = 9;

/// Its literals number the `inputs`, then the bits of the next state, and then the other variables, all from 1.
pub(super) struct Step {
    inputs: Vec<Gate>,
    outputs: usize,
    others: usize,
    clauses: Vec<Vec<Literal>>,
}

impl Step {
    pub(super) fn new(circuit: &Circuit) -> Self {
        let is_input = |gate: &Gate| matches!(gate, Gate::Input(_) | Gate::Parity(_));
        let inputs: Vec<_> = circuit.gates.iter().copied().filter(is_input).collect();
        let mut step =
            Step { inputs, outputs: circuit.outputs.len(), others: 0, clauses: Vec::new() };
        match step.inputs.len() {
            ..=MOST_INPUTS_TABULATED => {
                (0..step.outputs).for_each(|plane| step.tabulate(circuit, plane))
            }
            _ => step.add_gates(circuit),
        }
        step
    }

    /// What the solver holds for each cell.
    pub(super) fn bytes(&self) -> u128 {
        const BYTES_A_VARIABLE: usize = 256;
        let literals = self.clauses.iter().map(Vec::len).sum::<usize>();
        formula::bytes_for(self.clauses.len() as u128, literals as u128)
            + (BYTES_A_VARIABLE * (self.outputs + self.others)) as u128
    }

    /// Makes `next` the state that follows at `place`. `bit` gives a plane of the cell at any place.
    pub(super) fn add(
        &self,
        formula: &mut Formula,
        place: [i64; 2],
        bit: impl Fn([i64; 2], usize) -> Literal,
        next: &[Literal],
    ) {
        let input = |gate: &Gate| match *gate {
            Gate::Input(tap) => {
                bit([place[0] + i64::from(tap.right), place[1] + i64::from(tap.down)], tap.plane)
            }
            Gate::Parity(axis) if place[axis] % 2 != 0 => TRUE,
            _ => FALSE,
        };
        let mut literals: Vec<_> =
            self.inputs.iter().map(input).chain(next.iter().copied()).collect();
        literals.extend((0..self.others).map(|_| formula.variable()));
        for clause in &self.clauses {
            formula.add(
                clause.iter().map(|own| own.signum() * literals[own.unsigned_abs() as usize - 1]),
            );
        }
    }

    fn output(&self, plane: usize) -> Literal {
        (self.inputs.len() + plane + 1) as Literal
    }

    fn add_gates(&mut self, circuit: &Circuit) {
        let (mut of_gates, mut inputs) = (Vec::new(), 1..);
        let of =
            |of_gates: &[Literal], wire: Wire| signed(of_gates[wire.gate()], !wire.is_inverted());
        for gate in &circuit.gates {
            let own = self.output(self.outputs + self.others);
            let clauses = match *gate {
                Gate::Input(_) | Gate::Parity(_) => {
                    of_gates.extend(inputs.next());
                    continue;
                }
                Gate::False => vec![vec![-own]],
                Gate::And(wires) => {
                    let [a, b] = wires.map(|wire| of(&of_gates, wire));
                    vec![vec![-own, a], vec![-own, b], vec![own, -a, -b]]
                }
                Gate::Xor(wires) => {
                    let [a, b] = wires.map(|wire| of(&of_gates, wire));
                    [[-own, a, b], [-own, -a, -b], [own, -a, b], [own, a, -b]].map(Vec::from).into()
                }
            };
            self.clauses.extend(clauses);
            self.others += 1;
            of_gates.push(own);
        }
        for (plane, &wire) in circuit.outputs.iter().enumerate() {
            let (next, wire) = (self.output(plane), of(&of_gates, wire));
            self.clauses.extend([vec![next, -wire], vec![-next, wire]]);
        }
    }

    /// For each row of an output's truth table that no clause decides yet, adds a clause with as few of its inputs
    /// as will do.
    fn tabulate(&mut self, circuit: &Circuit, plane: usize) {
        let rows = 1usize << self.inputs.len();
        let table: Vec<_> = (0..rows).map(|row| evaluate(circuit, row)[plane]).collect();
        let mut is_decided = vec![false; rows];
        for (row, &value) in table.iter().enumerate() {
            if is_decided[row] {
                continue;
            }
            let is_constant = |free: &usize| rows_like(row, *free).all(|it| table[it] == value);
            let gain = |free: &usize| {
                (free.count_ones(), rows_like(row, *free).filter(|&it| !is_decided[it]).count())
            };
            let free = (0..rows).filter(is_constant).max_by_key(gain).unwrap_or(0);
            rows_like(row, free).for_each(|row| is_decided[row] = true);
            let differs = |input: usize| signed(input as Literal + 1, row >> input & 1 == 0);
            let inputs = bits::ones((!free % rows) as u64).map(differs);
            self.clauses.push(inputs.chain([signed(self.output(plane), value)]).collect());
        }
    }
}

fn signed(literal: Literal, is_true: bool) -> Literal {
    if is_true { literal } else { -literal }
}

/// The rows of a truth table that agree with `row`, but for the inputs in `free`.
fn rows_like(row: usize, free: usize) -> impl Iterator<Item = usize> {
    let next_subset = move |&set: &usize| set.checked_sub(1).map(|lower| lower & free);
    std::iter::successors(Some(free), next_subset).map(move |set| row & !free | set)
}

/// The outputs, where the inputs are the bits of `row` in turn.
fn evaluate(circuit: &Circuit, row: usize) -> Vec<bool> {
    let (mut values, mut inputs) = (Vec::<bool>::new(), (0..).map(|input| row >> input & 1 == 1));
    let of = |values: &[bool], wire: Wire| values[wire.gate()] != wire.is_inverted();
    for gate in &circuit.gates {
        values.push(match *gate {
            Gate::False => false,
            Gate::Input(_) | Gate::Parity(_) => inputs.next() == Some(true),
            Gate::And([a, b]) => of(&values, a) && of(&values, b),
            Gate::Xor([a, b]) => of(&values, a) != of(&values, b),
        });
    }
    circuit.outputs.iter().map(|&wire| of(&values, wire)).collect()
}
