//! Boolean circuits: bits of nearby cells and the cell's parities in, bits of one cell out. They know nothing of rules, of
//! memory or of instructions.

mod number;
mod synthesis;
mod table;

use std::ops::Not;
use std::rc::Rc;

use hashbrown::HashMap;
pub(crate) use number::{Number, Sum};

/// An input: one bit plane, at some distance from the cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tap {
    pub(crate) plane: usize,
    pub(crate) right: i32,
    pub(crate) down: i32,
}

/// The output of a gate, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Wire(u32);

impl Wire {
    pub(crate) const FALSE: Wire = Wire(0);
    pub(crate) const TRUE: Wire = Wire(1);

    pub(crate) fn gate(self) -> usize {
        self.0 as usize / 2
    }

    pub(crate) fn is_inverted(self) -> bool {
        self.0 % 2 == 1
    }

    pub(crate) fn inverted_if(self, condition: bool) -> Wire {
        Wire(self.0 ^ u32::from(condition))
    }
}

impl From<bool> for Wire {
    fn from(value: bool) -> Self {
        Wire(value.into())
    }
}

impl Not for Wire {
    type Output = Wire;

    fn not(self) -> Wire {
        self.inverted_if(true)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Gate {
    False,
    Input(Tap),
    /// Whether the cell's column is odd, for axis 0, or its row.
    Parity(usize),
    And([Wire; 2]),
    Xor([Wire; 2]),
}

impl Gate {
    pub(crate) fn inputs(&self) -> &[Wire] {
        match self {
            Gate::And(inputs) | Gate::Xor(inputs) => inputs,
            _ => &[],
        }
    }
}

/// Each gate comes after its inputs and leads to an output. Gate 0 is [`Gate::False`]. They are run
/// in the order of their making, so whoever makes them decides how many are alive at once.
pub(crate) struct Circuit {
    pub(crate) gates: Vec<Gate>,
    pub(crate) outputs: Vec<Wire>,
}

impl Circuit {
    pub(crate) fn taps(&self) -> impl Iterator<Item = Tap> {
        let tap = |gate: &Gate| if let Gate::Input(tap) = gate { Some(*tap) } else { None };
        self.gates.iter().filter_map(tap)
    }

    pub(crate) fn has_parities(&self) -> bool {
        self.gates.iter().any(|gate| matches!(gate, Gate::Parity(_)))
    }
}

/// Makes gates. It folds constants, and makes no gate twice.
#[derive(Clone)]
pub(crate) struct Builder {
    gates: Vec<Gate>,
    known: HashMap<Gate, Wire>,
    /// Whether any function of three wires will be one instruction. It changes only what is cheap.
    pub(crate) has_ternary: bool,
    is_thorough: bool,
    /// By their truth tables.
    networks: HashMap<Vec<Option<bool>>, Rc<synthesis::Network>>,
}

impl Builder {
    pub(crate) fn new(has_ternary: bool) -> Self {
        let (known, networks) = Default::default();
        Builder { gates: vec![Gate::False], known, has_ternary, is_thorough: false, networks }
    }

    /// Has it spend milliseconds on saving a gate.
    pub(crate) fn thorough(self) -> Self {
        Builder { is_thorough: true, ..self }
    }

    /// `count` planes from `first` on, of one cell.
    pub(crate) fn inputs(&mut self, first: usize, count: usize, offset: [i32; 2]) -> Vec<Wire> {
        let [right, down] = offset;
        let taps = (first..first + count).map(|plane| Tap { plane, right, down });
        taps.map(|tap| self.add(Gate::Input(tap))).collect()
    }

    /// Whether the cell's column is odd, and whether its row is.
    pub(crate) fn parities(&mut self) -> [Wire; 2] {
        [0, 1].map(|axis| self.add(Gate::Parity(axis)))
    }

    pub(crate) fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (Wire::FALSE, _) => Wire::FALSE,
            (Wire::TRUE, other) => other,
            _ if a == b => a,
            _ if a == !b => Wire::FALSE,
            (low, high) => self.add(Gate::And([low, high])),
        }
    }

    pub(crate) fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub(crate) fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let is_inverted = a.is_inverted() != b.is_inverted();
        let [a, b] = [a, b].map(|wire| wire.inverted_if(wire.is_inverted()));
        let plain = match (a.min(b), a.max(b)) {
            (Wire::FALSE, other) => other,
            _ if a == b => Wire::FALSE,
            (low, high) => self.add(Gate::Xor([low, high])),
        };
        plain.inverted_if(is_inverted)
    }

    pub(crate) fn select(&mut self, condition: Wire, if_set: Wire, if_clear: Wire) -> Wire {
        match (if_set, if_clear) {
            _ if if_set == if_clear => if_set,
            _ if if_set == !if_clear => self.xor(condition, if_clear),
            (Wire::TRUE, _) => self.or(condition, if_clear),
            (_, Wire::TRUE) => self.or(!condition, if_set),
            _ => {
                let (set, clear) = (self.and(condition, if_set), self.and(!condition, if_clear));
                self.or(set, clear)
            }
        }
    }

    pub(crate) fn select_all(&mut self, test: Wire, set: &[Wire], clear: &[Wire]) -> Vec<Wire> {
        set.iter().zip(clear).map(|(&set, &clear)| self.select(test, set, clear)).collect()
    }

    pub(crate) fn any(&mut self, wires: &[Wire]) -> Wire {
        wires.iter().fold(Wire::FALSE, |any, &wire| self.or(any, wire))
    }

    /// Adds the gates of `circuit`, with the wire that `input` gives for each tap, and returns its outputs.
    pub(crate) fn insert(
        &mut self,
        circuit: &Circuit,
        mut input: impl FnMut(&mut Self, Tap) -> Wire,
    ) -> Vec<Wire> {
        let mut wires = Vec::<Wire>::with_capacity(circuit.gates.len());
        let moved = |wires: &[Wire], wire: Wire| wires[wire.gate()].inverted_if(wire.is_inverted());
        for &gate in &circuit.gates {
            wires.push(match gate {
                Gate::False => Wire::FALSE,
                Gate::Input(tap) => input(self, tap),
                Gate::Parity(_) => self.add(gate),
                Gate::And([a, b]) => self.and(moved(&wires, a), moved(&wires, b)),
                Gate::Xor([a, b]) => self.xor(moved(&wires, a), moved(&wires, b)),
            });
        }
        circuit.outputs.iter().map(|&wire| moved(&wires, wire)).collect()
    }

    /// Leaves out the gates that `outputs` do not need.
    pub(crate) fn finish(self, outputs: &[Wire]) -> Circuit {
        let mut is_needed = vec![false; self.gates.len()];
        outputs.iter().chain([&Wire::FALSE]).for_each(|wire| is_needed[wire.gate()] = true);
        for (index, gate) in self.gates.iter().enumerate().rev() {
            if is_needed[index] {
                gate.inputs().iter().for_each(|wire| is_needed[wire.gate()] = true);
            }
        }
        let (mut gates, mut places) = (Vec::new(), Vec::with_capacity(self.gates.len()));
        let moved =
            |places: &[Wire], wire: Wire| places[wire.gate()].inverted_if(wire.is_inverted());
        for (gate, is_needed) in self.gates.into_iter().zip(is_needed) {
            places.push(Wire(2 * gates.len() as u32));
            gates.extend(is_needed.then(|| match gate {
                Gate::And(inputs) => Gate::And(inputs.map(|wire| moved(&places, wire))),
                Gate::Xor(inputs) => Gate::Xor(inputs.map(|wire| moved(&places, wire))),
                other => other,
            }));
        }
        Circuit { gates, outputs: outputs.iter().map(|&wire| moved(&places, wire)).collect() }
    }

    fn add(&mut self, gate: Gate) -> Wire {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Wire(2 * (self.gates.len() as u32 - 1))
        })
    }
}
