//! Gates for a truth table of up to nine bits.

use std::rc::Rc;

use super::synthesis::{Network, Synthesis};
use super::{Builder, Wire};

impl Builder {
    /// `function` is given the inputs as a number, with the first in the lowest bit, and gives `None` where they
    /// cannot occur.
    pub(crate) fn function(
        &mut self,
        inputs: &[Wire],
        function: impl Fn(usize) -> Option<bool>,
    ) -> Wire {
        let table: Vec<_> = (0..1 << inputs.len()).map(function).collect();
        if let Some(value) = [false, true].into_iter().find(|value| !table.contains(&Some(!value)))
        {
            return value.into();
        }
        let (has_ternary, is_thorough) = (self.has_ternary, self.is_thorough);
        // Each effort takes about a tenth of a millisecond if it is small, and else some milliseconds.
        let network = self.networks.entry(table).or_insert_with_key(|table| {
            Rc::new(match (inputs.len(), table.iter().flatten().count()) {
                (..=6, _) => {
                    Synthesis::<1>::of(table, has_ternary, if is_thorough { 30_000 } else { 500 })
                }
                (_, ..=256) => Synthesis::<8>::of(table, has_ternary, 20),
                _ => Synthesis::<8>::of(table, has_ternary, 1),
            })
        });
        let (Network { luts, output: (output, is_inverted) }, mut wires) =
            (&*network.clone(), inputs.to_vec());
        for lut in luts {
            // A signal that is given twice must be split on once, or a gate of two would become several.
            let mut signals = lut.inputs.to_vec();
            signals.sort_unstable();
            signals.dedup();
            let entry = |row: usize| {
                let value = |signal| signals.binary_search(signal).map_or(0, |at| row >> at & 1);
                lut.table >> lut.inputs.iter().rfold(0, |index, signal| index << 1 | value(signal))
                    & 1
                    == 1
            };
            let table: Vec<_> = (0..1 << signals.len()).map(entry).collect();
            let index: Vec<_> = signals.iter().map(|&signal| wires[signal]).collect();
            wires.push(self.look_up(&index, &table));
        }
        wires[*output].inverted_if(*is_inverted)
    }

    /// Exchanges two wires where `condition` is set.
    pub(crate) fn swap_if(&mut self, condition: Wire, [a, b]: [Wire; 2]) -> [Wire; 2] {
        if self.has_ternary {
            return [self.select(condition, b, a), self.select(condition, a, b)];
        }
        let differ = self.xor(a, b);
        let change = self.and(condition, differ);
        [self.xor(a, change), self.xor(b, change)]
    }
}
