//! One generation of a part of a [board](super::board), under a rule that is data and not code.
//!
//! Most runs are over in less time than it takes to compile a rule, so these kernels select among masks instead.

use std::ops::Range;

use once_cell::race::OnceBox;

use crate::rule::{Isotropic, LifeLike};
use crate::simd::{Job, Vector};

/// A rule without `B0`, as a kernel wants it.
pub(super) enum Table {
    /// For each total of a 3 x 3 block, a word of the next state of a dead middle, and one of a live middle.
    Totals([[u64; 2]; 10]),
    /// Bit `block % 4` of entry `block / 4` is the next state of the middle of that block.
    Blocks([u8; 128]),
}

impl Table {
    pub(super) fn of(rule: Isotropic) -> Self {
        rule.as_life_like().map_or_else(|| Self::of_blocks(rule), Self::of_totals)
    }

    fn of_totals(rule: LifeLike) -> Self {
        Table::Totals(std::array::from_fn(|total| {
            [rule.lives(false, total), total > 0 && rule.lives(true, total - 1)]
                .map(|lives| u64::from(lives).wrapping_neg())
        }))
    }

    fn of_blocks(rule: Isotropic) -> Self {
        static BITS: OnceBox<[u128; 512]> = OnceBox::new();
        let bits =
            BITS.get_or_init(|| Box::new(std::array::from_fn(|at| Isotropic::bit(at as u16))));
        Table::Blocks(std::array::from_fn(|entry| {
            let four = bits[4 * entry..][..4].iter();
            four.rfold(0, |states, bit| states << 1 | u8::from(rule.0 & bit != 0))
        }))
    }
}

/// Steps these strips and rows, and a few more rows to fill the vectors. No cell beside the strips is alive, and
/// there is a strip on their right.
pub(super) struct Step<'a> {
    pub(super) table: &'a Table,
    pub(super) from: &'a [u64],
    pub(super) to: &'a mut [u64],
    /// The words in a strip.
    pub(super) height: usize,
    pub(super) strips: Range<usize>,
    pub(super) rows: Range<usize>,
}

impl Job for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        match self.table {
            Table::Totals(words) => {
                let mut masks = [[V::zeroed(); 2]; 10];
                for total in 0..10 {
                    masks[total] = [V::splat(words[total][0]), V::splat(words[total][1])];
                }
                self.sweep(&ByTotals(masks));
            }
            Table::Blocks(entries) => self.sweep::<V>(&ByBlocks(entries)),
        }
    }
}

impl Step<'_> {
    #[inline(always)]
    fn sweep<V: Vector>(self, kernel: &impl Kernel<V>) {
        let Step { from, to, height, strips, rows, .. } = self;
        let (one, most, empty) = (V::splat(1), V::splat(63), [V::zeroed(); 3]);
        for row in (rows.start / V::WORDS * V::WORDS..rows.end).step_by(V::WORDS) {
            let mut at = strips.start * height + row;
            let (mut before, mut here) = (empty, kernel.column(rows_round(from, at)));
            for _ in strips.clone() {
                let after = kernel.column(rows_round(from, at + height));
                let (mut west, mut east) = (empty, empty);
                for part in 0..3 {
                    west[part] = here[part].shift_up(one) | before[part].shift_down(most);
                    east[part] = here[part].shift_down(one) | after[part].shift_up(most);
                }
                to[at..at + V::WORDS].copy_from_slice(kernel.next(west, here, east).words());
                (before, here, at) = (here, after, at + height);
            }
        }
    }
}

/// The rows from `at` on, between those that start one higher and one lower.
#[inline(always)]
fn rows_round<V: Vector>(words: &[u64], at: usize) -> [V; 3] {
    let words = &words[at - 1..][..V::WORDS + 2];
    [load(words), load(&words[1..]), load(&words[2..])]
}

#[inline(always)]
fn load<V: Vector>(words: &[u64]) -> V {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..V::WORDS]))
}

trait Kernel<V> {
    /// What `next` has to know of three cells, one above the other. It is all 0 if they are.
    fn column(&self, cells: [V; 3]) -> [V; 3];

    fn next(&self, west: [V; 3], here: [V; 3], east: [V; 3]) -> V;
}

struct ByTotals<V>([[V; 2]; 10]);

impl<V: Vector> Kernel<V> for ByTotals<V> {
    #[inline(always)]
    fn column(&self, [above, middle, below]: [V; 3]) -> [V; 3] {
        let [ones, twos] = add(above, middle, below);
        [ones, twos, middle]
    }

    #[inline(always)]
    fn next(&self, west: [V; 3], here: [V; 3], east: [V; 3]) -> V {
        // The total is `one + 2 * carry + 2 * two + 4 * four`.
        let [one, carry] = add(west[0], here[0], east[0]);
        let [two, four] = add(west[1], here[1], east[1]);
        let (masks, middle, mut by_half) = (&self.0, here[2], [V::zeroed(); 5]);
        // A total of 0 gives no birth, and one of 9 has a live middle.
        by_half[0] = one & middle.select(masks[1][1], masks[1][0]);
        for half in 1..4 {
            let [even, odd] = [masks[2 * half], masks[2 * half + 1]];
            by_half[half] =
                one.select(middle.select(odd[1], odd[0]), middle.select(even[1], even[0]));
        }
        by_half[4] = one.select(masks[9][1], middle.select(masks[8][1], masks[8][0]));
        let neither = four.select(by_half[2], by_half[0]);
        let either = four.select(by_half[3], by_half[1]);
        let both = four.select(by_half[4], by_half[2]);
        (carry ^ two).select(either, carry.select(both, neither))
    }
}

/// The low and the high bit of the sum.
#[inline(always)]
fn add<V: Vector>(a: V, b: V, c: V) -> [V; 2] {
    if V::HAS_TERNARY {
        [V::ternary::<0x96>(a, b, c), V::ternary::<0xe8>(a, b, c)]
    } else {
        [a ^ b ^ c, a & b | c & (a ^ b)]
    }
}

struct ByBlocks<'a>(&'a [u8; 128]);

impl<V: Vector> Kernel<V> for ByBlocks<'_> {
    #[inline(always)]
    fn column(&self, cells: [V; 3]) -> [V; 3] {
        cells
    }

    /// An entry names a function of a block's first two cells, and the other seven select an entry.
    #[inline(always)]
    fn next(&self, west: [V; 3], here: [V; 3], east: [V; 3]) -> V {
        let (first, second, mut functions) = (west[0], here[0], [V::zeroed(); 16]);
        let cases = [!(first | second), first & !second, second & !first, first & second];
        for entry in 1..16usize {
            functions[entry] =
                functions[entry & (entry - 1)] | cases[entry.trailing_zeros() as usize];
        }
        let mut by_last_four = [V::zeroed(); 16];
        for (chosen, entries) in by_last_four.iter_mut().zip(self.0.as_chunks::<8>().0) {
            let mut eight = [V::zeroed(); 8];
            for (function, entry) in eight.iter_mut().zip(entries) {
                *function = functions[usize::from(entry & 15)];
            }
            *chosen = one_of_eight(&eight, [east[0], west[1], here[1]]);
        }
        let (halves, cells) = (by_last_four.as_chunks::<8>().0, [east[1], west[2], here[2]]);
        east[2].select(one_of_eight(&halves[1], cells), one_of_eight(&halves[0], cells))
    }
}

/// In each lane, the value whose index has these bits, the lowest first.
#[inline(always)]
fn one_of_eight<V: Vector>(values: &[V; 8], [low, middle, high]: [V; 3]) -> V {
    high.select(
        middle.select(low.select(values[7], values[6]), low.select(values[5], values[4])),
        middle.select(low.select(values[3], values[2]), low.select(values[1], values[0])),
    )
}
