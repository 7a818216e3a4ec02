//! A small circuit for any function of up to nine bits.
//!
//! It is a decision diagram. A function is split on one variable into two of three parts: its value
//! with the variable clear, with it set, and the difference of those. Parts that are made already
//! cost nothing, so the pair is chosen by that, and the order of the variables by a short search.

use std::array;

use hashbrown::HashMap;

use super::{Builder, Wire};

const VARIABLES: usize = 9;

/// Orders tried, for a function of all the variables. Each takes some tens of microseconds.
const TRIES: usize = 200;

/// A bit for each input.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Function([u64; 8]);

impl Function {
    const FALSE: Function = Function([0; 8]);

    fn xor(self, other: Function) -> Function {
        Function(array::from_fn(|word| self.0[word] ^ other.0[word]))
    }

    /// This function or its negation, whichever is false of all zeros, and whether that is the negation.
    fn normal(self) -> (Function, bool) {
        let flip = (self.0[0] & 1).wrapping_neg();
        (Function(self.0.map(|word| word ^ flip)), flip != 0)
    }

    fn is_constant(self) -> bool {
        self.normal().0 == Self::FALSE
    }

    /// The function with `variable` clear, and with it set.
    fn halves(self, variable: usize) -> [Function; 2] {
        if let Some(across_words) = variable.checked_sub(6) {
            let bit = 1 << across_words;
            return [0, bit].map(|set| Function(array::from_fn(|word| self.0[word & !bit | set])));
        }
        let distance = 1 << variable;
        let clear = u64::MAX / ((1 << distance) + 1);
        [0, distance].map(|set| {
            Function(self.0.map(|word| (word >> set & clear) | (word >> set & clear) << distance))
        })
    }

    fn depends_on(self, variable: usize) -> bool {
        let [clear, set] = self.halves(variable);
        clear != set
    }
}

struct Diagram<'a> {
    builder: &'a mut Builder,
    inputs: &'a [Wire],
    made: HashMap<Function, Wire>,
    /// The instructions that the gates so far will take.
    cost: usize,
}

impl Diagram<'_> {
    fn wire(&mut self, function: Function, order: &[usize], is_paid_for: bool) -> Wire {
        let (function, is_inverted) = function.normal();
        if let Some(wire) = self.made.get(&function) {
            return wire.inverted_if(is_inverted);
        }
        let used: Vec<_> = order.iter().copied().filter(|&at| function.depends_on(at)).collect();
        let (variable, rest) = (self.inputs[used[0]], &used[1..]);
        let [clear, set] = function.halves(used[0]);
        let difference = clear.xor(set);

        let has_ternary = self.builder.has_ternary;
        let gates = |[one, other]: [Function; 2], usual: usize| match has_ternary {
            false if !one.is_constant() && !other.is_constant() => usual,
            _ => usize::from(!rest.is_empty()),
        };
        let price = |(pair, usual): ([Function; 2], usize)| {
            let new = pair.iter().filter(|part| !self.made.contains_key(&part.normal().0));
            gates(pair, usual) + new.count() * (1 << rest.len())
        };
        let pairs = [([clear, difference], 2), ([set, difference], 2), ([clear, set], 3)];
        let choice = (0..3).min_by_key(|&choice| price(pairs[choice])).unwrap_or(0);
        let (pair, usual) = pairs[choice];
        self.cost += if is_paid_for { 0 } else { gates(pair, usual) };

        let is_one_gate = has_ternary && used.len() <= 3;
        let [one, other] = pair.map(|part| self.wire(part, rest, is_one_gate));
        let wire = match choice {
            2 => self.builder.select(variable, other, one),
            _ => {
                let change = self.builder.and(variable.inverted_if(choice == 1), other);
                self.builder.xor(one, change)
            }
        };
        self.made.insert(function, wire);
        wire.inverted_if(is_inverted)
    }
}

impl Builder {
    /// `function` is given the inputs as a number, with the first in the lowest bit.
    pub(crate) fn function(&mut self, inputs: &[Wire], function: impl Fn(usize) -> bool) -> Wire {
        debug_assert!(inputs.len() <= VARIABLES);
        let mut table = Function::FALSE;
        for row in 0..1 << VARIABLES {
            table.0[row / 64] |= u64::from(function(row % (1 << inputs.len()))) << (row % 64);
        }
        let build = |builder: &mut Builder, inputs: &[Wire], order: &[usize]| {
            let made = HashMap::from([(Function::FALSE, Wire::FALSE)]);
            let mut diagram = Diagram { builder, inputs, made, cost: 0 };
            (diagram.wire(table, order, false), diagram.cost)
        };
        let cost = |order: &[usize]| {
            let mut trial = Builder::new(self.has_ternary);
            let inputs = trial.inputs(0, inputs.len(), [0; 2]);
            build(&mut trial, &inputs, order).1
        };

        let mut best: Vec<_> = (0..inputs.len()).filter(|&at| table.depends_on(at)).collect();
        let (mut least, count) = (cost(&best), best.len());
        let moves = (0..count).flat_map(|from| (0..count).map(move |to| (from, to)));
        for (from, to) in
            moves.filter(|(from, to)| from != to).cycle().take(TRIES * count / VARIABLES)
        {
            let mut order = best.clone();
            let variable = order.remove(from);
            order.insert(to, variable);
            let cost = cost(&order);
            if cost <= least {
                (best, least) = (order, cost);
            }
        }
        build(self, inputs, &best).0
    }
}
