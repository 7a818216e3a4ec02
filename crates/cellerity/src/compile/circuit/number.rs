//! Arithmetic: sums of many bits, comparisons, and small look-up tables.

use std::ops::RangeInclusive;

use super::{Builder, Wire};
use crate::base::bits;

/// `least`, plus a binary number that is at most `span`.
#[derive(Clone)]
pub(crate) struct Number {
    /// The lowest first.
    pub(crate) bits: Vec<Wire>,
    pub(crate) least: i64,
    pub(crate) span: u64,
}

impl Number {
    pub(crate) fn new(bits: Vec<Wire>, span: u64) -> Self {
        Number { bits, least: 0, span }
    }

    pub(crate) fn width_for(span: u64) -> usize {
        (u64::BITS - span.leading_zeros()) as usize
    }
}

impl From<Wire> for Number {
    fn from(bit: Wire) -> Self {
        Number::new(vec![bit], 1)
    }
}

/// A sum in the making. Three bits of one weight are added as soon as there are three, so few are
/// ever waiting.
#[derive(Default)]
pub(crate) struct Sum {
    columns: Vec<Vec<Wire>>,
    least: i64,
    span: u64,
}

impl Sum {
    pub(crate) fn add(&mut self, builder: &mut Builder, number: &Number, weight: i32) {
        // A negative multiple is a positive one of the inverted bits, less a constant.
        let (factor, all_ones) =
            (u64::from(weight.unsigned_abs()), bits::low_mask(number.bits.len()));
        self.least +=
            i64::from(weight) * (number.least + if weight < 0 { all_ones as i64 } else { 0 });
        self.span += factor * if weight < 0 { all_ones } else { number.span };
        for shift in bits::ones(factor) {
            for (column, bit) in (shift..).zip(&number.bits) {
                self.push(builder, column, bit.inverted_if(weight < 0));
            }
        }
    }

    pub(crate) fn finish(mut self, builder: &mut Builder) -> Number {
        let width = Number::width_for(self.span);
        let bit = |column: usize| {
            if self.columns.get(column).is_some_and(|bits| bits.len() == 2) {
                self.push(builder, column, Wire::FALSE);
            }
            self.columns.get(column).and_then(|bits| bits.first().copied()).unwrap_or(Wire::FALSE)
        };
        let bits = (0..width).map(bit).collect();
        Number { bits, least: self.least, span: self.span }
    }

    /// The bits that are still to be added, each with its weight. A small table of the sum is often
    /// cheaper from these than from the finished number. No weight may have been negative.
    pub(crate) fn unfinished(self) -> Vec<(Wire, usize)> {
        let weighted = |(column, bits): (usize, Vec<Wire>)| {
            bits.into_iter().map(move |bit| (bit, 1 << column))
        };
        self.columns.into_iter().enumerate().flat_map(weighted).collect()
    }

    fn push(&mut self, builder: &mut Builder, column: usize, bit: Wire) {
        self.columns.resize(self.columns.len().max(column + 1), Vec::new());
        let [a, b] = self.columns[column][..] else { return self.columns[column].push(bit) };
        let (sum, carry) = builder.add_bits(a, b, bit);
        self.columns[column] = vec![sum];
        self.push(builder, column + 1, carry);
    }
}

impl Builder {
    /// `total + gained - lost`, which must be within the span of `total`. None goes below 0, and the
    /// last two are of one width.
    pub(crate) fn moved_by(&mut self, total: &Number, gained: &Number, lost: &Number) -> Number {
        let (mut borrow, mut change) = (Wire::FALSE, Vec::new());
        for (&gained, &lost) in gained.bits.iter().zip(&lost.bits) {
            let bit;
            (bit, borrow) = self.add_bits(!gained, lost, borrow);
            change.push(!bit);
        }
        change.resize(total.bits.len(), borrow);
        let (mut carry, mut bits) = (Wire::FALSE, Vec::new());
        for (&total, change) in total.bits.iter().zip(change) {
            let bit;
            (bit, carry) = self.add_bits(total, change, carry);
            bits.push(bit);
        }
        Number::new(bits, total.span)
    }

    /// The sum and the carry.
    pub(crate) fn add_bits(&mut self, a: Wire, b: Wire, c: Wire) -> (Wire, Wire) {
        let odd = self.xor(a, b);
        let (sum, both, one_and_c) = (self.xor(odd, c), self.and(a, b), self.and(odd, c));
        (sum, self.or(both, one_and_c))
    }

    /// Whether `number` is in one of `ranges`, which must not touch each other.
    pub(crate) fn is_within(&mut self, number: &Number, ranges: &[RangeInclusive<i64>]) -> Wire {
        let Number { bits, least, span } = number;
        self.is_within_from(bits, *least..=least + *span as i64, ranges)
    }

    fn is_within_from(
        &mut self,
        bits: &[Wire],
        possible: RangeInclusive<i64>,
        ranges: &[RangeInclusive<i64>],
    ) -> Wire {
        let (least, most) = possible.into_inner();
        let met = ranges.iter().find(|range| *range.start() <= most && least <= *range.end());
        let (Some(met), Some((&top, lower))) = (met, bits.split_last()) else {
            return met.is_some().into();
        };
        if met.contains(&least) && met.contains(&most) {
            return Wire::TRUE;
        }
        let middle = least + (1 << lower.len());
        let low = self.is_within_from(lower, least..=most.min(middle - 1), ranges);
        if most < middle {
            return low;
        }
        let high = self.is_within_from(lower, middle..=most, ranges);
        self.select(top, high, low)
    }

    /// Entry `index` of `table`. Beyond its end the answer is whatever is cheapest.
    pub(crate) fn look_up(&mut self, index: &[Wire], table: &[bool]) -> Wire {
        match index.split_last() {
            Some((&top, lower)) if table.contains(&!table[0]) => {
                let Some((low, high @ [_, ..])) = table.split_at_checked(1 << lower.len()) else {
                    return self.look_up(lower, table);
                };
                let (low, high) = (self.look_up(lower, low), self.look_up(lower, high));
                self.select(top, high, low)
            }
            _ => table[0].into(),
        }
    }

    /// Whether a number that is below `limit` passes a test.
    pub(crate) fn is_among(
        &mut self,
        bits: &[Wire],
        limit: usize,
        test: impl Fn(usize) -> bool,
    ) -> Wire {
        let is_the_bit =
            |&bit: &usize| (0..limit).all(|value| test(value) == (value >> bit & 1 == 1));
        match (0..bits.len()).find(is_the_bit) {
            Some(bit) => bits[bit],
            None => self.look_up(bits, &(0..limit).map(test).collect::<Vec<_>>()),
        }
    }

    /// Entry `index` of a table whose entries have `width` bits.
    pub(crate) fn look_up_number(
        &mut self,
        index: &[Wire],
        table: &[usize],
        width: usize,
    ) -> Vec<Wire> {
        let column =
            |bit: usize| table.iter().map(|entry| entry >> bit & 1 == 1).collect::<Vec<_>>();
        (0..width).map(|bit| self.look_up(index, &column(bit))).collect()
    }

    pub(crate) fn constant(value: usize, width: usize) -> Vec<Wire> {
        (0..width).map(|bit| (value >> bit & 1 == 1).into()).collect()
    }

    pub(crate) fn is_equal(&mut self, one: &[Wire], other: &[Wire]) -> Wire {
        !one.iter().zip(other).fold(Wire::FALSE, |differs, (&one, &other)| {
            let here = self.xor(one, other);
            self.or(differs, here)
        })
    }

    pub(crate) fn is(&mut self, bits: &[Wire], value: usize) -> Wire {
        self.is_equal(bits, &Self::constant(value, bits.len()))
    }

    /// Whether `one` is greater than `other`. They are binary numbers of one width.
    pub(crate) fn is_greater(&mut self, one: &[Wire], other: &[Wire]) -> Wire {
        one.iter().zip(other).fold(Wire::FALSE, |is_greater, (&one, &other)| {
            let differs = self.xor(one, other);
            self.select(differs, one, is_greater)
        })
    }
}
