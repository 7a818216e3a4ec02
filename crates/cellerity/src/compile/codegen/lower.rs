//! From gates to a list of vector operations, with no registers chosen yet.

use hashbrown::HashMap;

use super::cover::{Cut, cover};
use super::{Address, Source, Wiring};
use crate::base::cold_sort;
use crate::compile::circuit::{Circuit, Gate, Wire};

/// The result of the op at this index.
pub(super) type Value = usize;

#[derive(Clone, Copy)]
pub(super) enum Op {
    Constant(bool),
    Load(Address),
    /// Shifts each word up, or down if the distance is negative.
    Shift(Value, i32),
    Binary(Logic, [Value; 2]),
    /// Bit `a + 2b + 4c` of the table.
    #[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), allow(dead_code))]
    Ternary(u8, [Value; 3]),
    Store(Value, Address),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Logic {
    And,
    /// The first is inverted.
    AndNot,
    Or,
    Xor,
}

impl Op {
    pub(super) fn operands(&self) -> &[Value] {
        match self {
            Op::Constant(_) | Op::Load(_) => &[],
            Op::Shift(value, _) | Op::Store(value, _) => std::slice::from_ref(value),
            Op::Binary(_, values) => values,
            Op::Ternary(_, values) => values,
        }
    }
}

/// A value, and whether it is the opposite of what is meant. Gates absorb that for nothing.
type Signed = (Value, bool);

struct Lowering<'a> {
    circuit: &'a Circuit,
    wiring: &'a Wiring<'a>,
    ops: Vec<Op>,
    values: Vec<Option<Signed>>,
    loads: HashMap<Address, Value>,
}

/// Beyond this, covering takes longer than most runs would gain by it.
pub(super) const MOST_GATES_COVERED: usize = 100_000;

pub(super) fn lower(circuit: &Circuit, wiring: &Wiring, has_ternary: bool) -> Vec<Op> {
    let cuts = (has_ternary && circuit.gates.len() <= MOST_GATES_COVERED).then(|| cover(circuit));
    let mut outputs: Vec<_> = circuit.outputs.iter().copied().enumerate().collect();
    cold_sort::by_key(&mut outputs, |output| output.1);
    let mut outputs = outputs.into_iter().peekable();

    let values = vec![None; circuit.gates.len()];
    let mut lowering = Lowering { circuit, wiring, ops: Vec::new(), values, loads: HashMap::new() };
    for (index, gate) in circuit.gates.iter().enumerate() {
        let output = outputs.peek().map(|output| output.1).filter(|wire| wire.gate() == index);
        lowering.values[index] = match (cuts.as_ref().map(|cuts| cuts[index]), gate) {
            (Some(None), _) | (_, Gate::False | Gate::Input(_) | Gate::Parity(_)) => {
                lowering.values[index]
            }
            (Some(Some(cut)), _) if output.is_some() || !is_plain(&cut, gate) => {
                Some(lowering.ternary(&cut, output.is_some_and(Wire::is_inverted)))
            }
            _ => Some(lowering.binary(gate)),
        };
        while let Some((number, wire)) = outputs.next_if(|output| output.1.gate() == index) {
            lowering.store(wire, (wiring.output)(number));
        }
    }
    lowering.ops
}

/// Whether the cut is just the gate's own two inputs.
fn is_plain(cut: &Cut, gate: &Gate) -> bool {
    cut.leaves().iter().map(|&leaf| leaf as usize).eq(gate.inputs().iter().map(|wire| wire.gate()))
}

impl Lowering<'_> {
    fn push(&mut self, op: Op) -> Value {
        self.ops.push(op);
        self.ops.len() - 1
    }

    /// An input is read when it is first needed.
    fn value(&mut self, gate: usize) -> Signed {
        let signed = self.values[gate].unwrap_or_else(|| match self.circuit.gates[gate] {
            Gate::Input(tap) => (self.read((self.wiring.input)(tap)), false),
            Gate::Parity(axis) => {
                (self.read(Source::Shifted(self.wiring.parities[axis], 0)), false)
            }
            _ => (self.push(Op::Constant(false)), false),
        });
        *self.values[gate].insert(signed)
    }

    fn wire(&mut self, wire: Wire) -> Signed {
        let (value, is_inverted) = self.value(wire.gate());
        (value, is_inverted != wire.is_inverted())
    }

    fn read(&mut self, source: Source) -> Value {
        match source {
            Source::Shifted(address, 0) | Source::Unaligned(address, 0) => {
                let load = self.loads.get(&address).copied();
                let load = load.unwrap_or_else(|| self.push(Op::Load(address)));
                *self.loads.entry(address).or_insert(load)
            }
            Source::Shifted(address, bits) => {
                let words = self.read(Source::Shifted(address, 0));
                self.push(Op::Shift(words, bits))
            }
            Source::Unaligned(address, bits) => {
                let next = Address { word: address.word + 1, ..address };
                let parts = [(address, -(bits as i32)), (next, 64 - bits as i32)];
                let parts = parts.map(|(address, bits)| self.read(Source::Shifted(address, bits)));
                self.push(Op::Binary(Logic::Or, parts))
            }
        }
    }

    fn binary(&mut self, gate: &Gate) -> Signed {
        let [(a, not_a), (b, not_b)] = [0, 1].map(|at| self.wire(gate.inputs()[at]));
        let (logic, operands, is_inverted) = match (gate, not_a, not_b) {
            (Gate::Xor(_), ..) => (Logic::Xor, [a, b], not_a != not_b),
            (_, false, false) => (Logic::And, [a, b], false),
            (_, true, false) => (Logic::AndNot, [a, b], false),
            (_, false, true) => (Logic::AndNot, [b, a], false),
            (_, true, true) => (Logic::Or, [a, b], true),
        };
        (self.push(Op::Binary(logic, operands)), is_inverted)
    }

    fn ternary(&mut self, cut: &Cut, is_inverted: bool) -> Signed {
        let leaves = cut.leaves();
        let leaves = [0, 1, 2].map(|at| self.value(leaves[at.min(leaves.len() - 1)] as usize));
        let flip = |table: u8, is_inverted: bool| if is_inverted { !table } else { table };
        let (mut operands, mut tables) = (leaves.map(|leaf| leaf.0), [0xaa, 0xcc, 0xf0]);
        // The instruction overwrites an input. If an adder's carry is taken from its sum and not from its
        // oldest input, the sum can overwrite that with no copy.
        if let Some(&Op::Ternary(sum @ (0x96 | 0x69), earlier)) = self.ops.last()
            && earlier == operands
        {
            let oldest = (0..3).min_by_key(|&at| operands[at]).unwrap_or(0);
            (operands[oldest], tables[oldest]) = (self.ops.len() - 1, sum);
        }
        let table = cut.apply([0, 1, 2].map(|at| flip(tables[at], leaves[at].1)));
        (self.push(Op::Ternary(flip(table, is_inverted), operands)), is_inverted)
    }

    fn store(&mut self, wire: Wire, address: Address) {
        let (mut value, is_inverted) = self.wire(wire);
        if is_inverted {
            let ones = self.push(Op::Constant(true));
            value = self.push(Op::Binary(Logic::Xor, [ones, value]));
        }
        self.push(Op::Store(value, address));
    }
}
