//! Which rows can lie below two others, if the middle one is to become a given row.
//!
//! A table of whole rows would take half a gigabyte at 9 columns. So a row is cut into *parts* of six columns, each
//! of which shares two with the next. A part's table gives the fitting values of its six cells as the bits of a word,
//! and rows are those values joined where they agree. It takes a millisecond to make, and stays in the cache.

use std::array;
use std::ops::ControlFlow;

use super::Row;
use super::strip::{Constraint, Strip};
use crate::base::bits;
use crate::find::Symmetry;
use crate::rule::{Family, Meaning};

const PART_COLUMNS: usize = 6;
/// The columns from one part to the next.
const STRIDE: usize = 4;
/// The values of a part in the two rows above, and with those of the result.
const ABOVE: usize = 1 << (2 * PART_COLUMNS);
const ENTRIES: usize = ABOVE << PART_COLUMNS;

pub(super) fn parts(width: usize) -> usize {
    width.saturating_sub(PART_COLUMNS).div_ceil(STRIDE) + 1
}

/// For each part, the bits of its table's index that come from some rows.
#[derive(Clone, Copy)]
pub(super) struct Key<const PARTS: usize>([u32; PARTS]);

impl<const PARTS: usize> Key<PARTS> {
    /// Only a lone part decides all its six cells of the result.
    const RESULT_BITS: usize = if PARTS == 1 { 6 } else { 5 };

    #[inline(always)]
    pub(super) fn above(top: Row, middle: Row) -> Self {
        let cells = |row: Row, part: usize| row >> (STRIDE * part) & 63;
        Key(array::from_fn(|part| {
            (cells(top, part) << 6 | cells(middle, part)) << Self::RESULT_BITS
        }))
    }

    #[inline(always)]
    pub(super) fn result(row: Row) -> Self {
        Key(array::from_fn(|part| match part {
            _ if PARTS == 1 => row,
            0 => row & 31,
            _ => row >> (STRIDE * part + 1) & if part + 1 == PARTS { 31 } else { 15 },
        }))
    }

    #[inline(always)]
    fn index(self, other: Self, part: usize) -> usize {
        (self.0[part] | other.0[part]) as usize % ENTRIES
    }
}

pub(super) struct Table<const PARTS: usize> {
    values: [Box<[u64; ENTRIES]>; PARTS],
    /// Which shared cells those values have: a bit for each pair of a low and a high two, or at an end for each two.
    links: [Box<[u16; ENTRIES]>; PARTS],
    /// For the two rows above alone, the values that the part can have in the result.
    results: [Box<[u64; ABOVE]>; PARTS],
}

impl<const PARTS: usize> Table<PARTS> {
    /// Whether there is any such row.
    #[inline(always)]
    pub(super) fn has_row(&self, above: Key<PARTS>, result: Key<PARTS>) -> bool {
        let links = |part: usize| u32::from(self.links[part][above.index(result, part)]);
        let mut shared = links(0);
        for part in 1..PARTS - 1 {
            // Each bit becomes four, which select the pairs that start with it.
            let spread =
                (shared & 1 | (shared & 2) << 3 | (shared & 4) << 6 | (shared & 8) << 9) * 15;
            let pairs = links(part) & spread;
            shared = (pairs | pairs >> 4 | pairs >> 8 | pairs >> 12) & 15;
        }
        shared & links(PARTS - 1) != 0
    }

    /// For each part, the values that it can have in any result. That is exact only for a lone part.
    #[inline(always)]
    pub(super) fn results(&self, above: Key<PARTS>) -> [u64; PARTS] {
        array::from_fn(|part| {
            self.results[part][(above.0[part] >> Key::<PARTS>::RESULT_BITS) as usize % ABOVE]
        })
    }

    /// Visits those rows in ascending order, if their parts have values that are `allowed`.
    #[inline(always)]
    pub(super) fn for_each_row(
        &self,
        above: Key<PARTS>,
        result: Key<PARTS>,
        allowed: [u64; PARTS],
        mut visit: impl FnMut(Row) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut values: [u64; PARTS] =
            array::from_fn(|at| self.values[at][above.index(result, at)] & allowed[at]);
        for part in 1..PARTS {
            let has =
                |shared: u32| u64::from((values[part - 1] >> (16 * shared)) as u16 != 0) << shared;
            values[part] &= (has(0) | has(1) | has(2) | has(3)) * 0x1111_1111_1111_1111;
        }
        let highest = bits::ones(values[PARTS - 1]).map(|value| value as Row);
        let below = |part: usize, high: Row| {
            let own = bits::ones(values[part] >> (16 * (high & 3)) & 0xffff);
            own.map(move |low| high << STRIDE | low as Row)
        };
        for row in highest {
            match PARTS {
                1 => visit(row)?,
                2 => below(0, row).try_for_each(&mut visit)?,
                3 => below(1, row).flat_map(|row| below(0, row)).try_for_each(&mut visit)?,
                _ => (below(2, row).flat_map(|row| below(1, row)).flat_map(|row| below(0, row)))
                    .try_for_each(&mut visit)?,
            }
        }
        ControlFlow::Continue(())
    }

    /// `lives` has the rule's answer for each block. The new row has cells only in its first `columns`.
    fn new(lives: &[bool; 512], strip: &Strip, columns: usize) -> Self {
        fn zeroed<T: Copy + Default, const LENGTH: usize>(_: usize) -> Box<[T; LENGTH]> {
            vec![T::default(); LENGTH].try_into().unwrap_or_else(|_| unreachable!())
        }
        let mut table = Table {
            values: array::from_fn(zeroed),
            links: array::from_fn(zeroed),
            results: array::from_fn(zeroed),
        };
        (0..PARTS).for_each(|part| table.fill(part, lives, strip, columns));
        table
    }

    fn fill(&mut self, part: usize, lives: &[bool; 512], strip: &Strip, columns: usize) {
        let (start, is_last) = (STRIDE * part, part + 1 == PARTS);
        let width = (strip.width - start).min(PART_COLUMNS) as i64;
        // The three cells round a column, which is counted from the part's first.
        let round = |value: u32, column: i64| {
            let source = |x: i64| if x < 0 { strip.reflected(-x) } else { Some(x) };
            let cell = |x: i64| source(x).map_or(0, |x| value >> x & 1);
            (cell(column - 1) | cell(column) << 1 | cell(column + 1) << 2) as usize
        };
        let has_edge = part == 0 && matches!(strip.symmetry, Symmetry::None | Symmetry::Gutter);
        let decided = i64::from(part > 0)..if is_last { width } else { width - 1 };
        let beyond = has_edge.then_some(-1).into_iter().chain(is_last.then_some(width));
        // For each column, and the cells round it in the two rows above, the values that make it live.
        let living = |column: i64| {
            let blocks: [usize; 64] = array::from_fn(|value| round(value as u32, column));
            let values = |above: usize| {
                (0..64).map(|value| u64::from(lives[above | blocks[value] << 6]) << value).sum()
            };
            (blocks, array::from_fn::<u64, 64, _>(values))
        };
        let beyond: Vec<_> = beyond.map(living).collect();
        let decided: Vec<_> = decided.map(living).collect();
        let allowed = u64::MAX >> (64 - (1 << columns.saturating_sub(start).min(PART_COLUMNS)));

        for (top, middle) in
            (0..1 << width).flat_map(|top| (0..1 << width).map(move |it| (top, it)))
        {
            let live = |(blocks, values): &([usize; 64], [u64; 64])| {
                values[blocks[top] | blocks[middle] << 3]
            };
            let base = (top << 6 | middle) << Key::<PARTS>::RESULT_BITS;
            let results = &mut self.values[part][base..base + (1 << decided.len())];
            results[0] = beyond.iter().fold(allowed, |values, column| values & !live(column));
            for (bit, column) in decided.iter().enumerate() {
                let (live, (dead, alive)) = (live(column), results.split_at_mut(1 << bit));
                for (dead, alive) in dead.iter_mut().zip(alive) {
                    (*dead, *alive) = (*dead & !live, *dead & live);
                }
            }
            for (links, &values) in self.links[part][base..].iter_mut().zip(&*results) {
                *links = links_of(values, part == 0, is_last);
            }
            let can_be =
                |value: usize| results[value >> usize::from(part > 0) & (results.len() - 1)] != 0;
            self.results[part][top << 6 | middle] =
                (0..64).map(|value| u64::from(can_be(value)) << value).sum();
        }
    }
}

fn links_of(values: u64, is_first: bool, is_last: bool) -> u16 {
    let lows = |values: u64| {
        let folded = [32, 16, 8, 4].iter().fold(values, |values, half| values | values >> half);
        folded as u16 & 15
    };
    let with_high = |high: u32| values >> (16 * high) & 0xffff;
    match (is_first, is_last) {
        (_, true) => lows(values),
        (true, _) => (0..4).map(|high| u16::from(with_high(high) != 0) << high).sum(),
        _ => {
            let spread = |lows: u16| lows & 1 | (lows & 2) << 3 | (lows & 4) << 6 | (lows & 8) << 9;
            (0..4).map(|high| spread(lows(with_high(high))) << high).sum()
        }
    }
}

/// A table for each of the rule's phases, for rows inside the strip and then for the empty ones outside a box.
pub(super) struct Tables<const PARTS: usize>(Vec<Vec<Table<PARTS>>>);

impl<const PARTS: usize> Tables<PARTS> {
    pub(super) fn new(family: &Family, strip: &Strip) -> Self {
        let of_phase = |phase| {
            let (meaning, to_strip) = (Meaning::new(family, phase), strip.turn.inverse());
            let lives = array::from_fn(|block| {
                let at = |x: i32, y: i32| {
                    let [x, y] = to_strip.of([x.into(), y.into()]);
                    Some((block >> (3 * y + x + 4) & 1) as u8)
                };
                meaning.next_state(at, [false; 2]) == 1
            });
            let columns = [strip.columns].into_iter().chain(strip.is_a_box().then_some(0));
            columns.map(|columns| Table::new(&lives, strip, columns)).collect()
        };
        Tables((0..strip.rule_phases).map(of_phase).collect())
    }

    pub(super) fn of(&self, constraint: Constraint) -> &Table<PARTS> {
        &self.0[constraint.rule_phase][usize::from(!constraint.is_inside)]
    }

    /// The part that is in use.
    pub(super) fn bytes(&self) -> u128 {
        let entries = ABOVE << Key::<PARTS>::RESULT_BITS;
        (self.0.iter().flatten().count() * PARTS * entries * size_of::<u64>() * 5 / 4) as u128
    }
}
