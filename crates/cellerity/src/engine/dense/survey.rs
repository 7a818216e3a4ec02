//! Counting the cells and finding their box, without leaving the interleaved layout.

use std::ops::Range;

use super::board::Board;
use super::layout::Layout;
use crate::base::{Extent, bits};
use crate::cells::rows;
use crate::simd::{Job, Vector, Words};

impl Board {
    /// The cells in each state, with 0 for state 0.
    pub(super) fn counts(&self) -> Vec<u64> {
        self.shared.cpu.run(CountStates(self))
    }

    pub(super) fn extent(&self) -> Option<Extent> {
        self.shared.cpu.run(FindExtent(self))
    }
}

/// The lanes that hold cells, not ghosts: in most places, in the last column and in the last line.
struct RealLanes<V> {
    most: V,
    last_column: V,
    last_line: V,
    spans: (usize, usize),
}

impl<V: Vector> RealLanes<V> {
    #[inline(always)]
    fn of(board: &Board) -> Self {
        RealLanes {
            most: V::from_words(&board.layout().mask(|_| true)),
            last_column: V::from_words(&board.shared.across.long_lanes),
            last_line: V::from_words(&board.shared.down.long_lanes),
            spans: (board.layout().x.span, board.layout().y.span),
        }
    }

    #[inline(always)]
    fn at(&self, column: usize, line: usize) -> V {
        let lanes = if line + 1 == self.spans.1 { self.last_line } else { self.most };
        if column + 1 == self.spans.0 { lanes & self.last_column } else { lanes }
    }
}

/// The columns of a line between its two ghosts.
#[inline(always)]
fn columns<'a, V: Vector>(layout: &Layout, line: &'a [u64]) -> std::slice::ChunksExact<'a, V> {
    bytemuck::cast_slice(line)[layout.planes..][..layout.x.span * layout.planes]
        .chunks_exact(layout.planes)
}

struct CountStates<'a>(&'a Board);

impl Job for CountStates<'_> {
    type Output = Vec<u64>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Vec<u64> {
        let (layout, real) = (self.0.layout(), RealLanes::<V>::of(self.0));
        let (mut counts, mut planes) = (vec![0; 1 << layout.planes], vec![0; layout.planes]);
        for (y, line) in self.0.lines().enumerate() {
            for (x, column) in columns::<V>(layout, line).enumerate() {
                let real = real.at(x, y);
                if let &[cells] = column {
                    counts[1] += ones(cells & real);
                } else if let &[low, high] = column {
                    for (count, cells) in
                        counts[1..].iter_mut().zip([low & !high, high & !low, low & high])
                    {
                        *count += ones(cells & real);
                    }
                } else {
                    for (word, real) in real.words().iter().enumerate() {
                        for (plane, cells) in planes.iter_mut().zip(column) {
                            *plane = cells.words()[word] & real;
                        }
                        rows::count_states(&planes, &mut counts);
                    }
                }
            }
        }
        counts
    }
}

#[inline(always)]
fn ones<V: Vector>(cells: V) -> u64 {
    let mut count = 0;
    for word in cells.words() {
        count += u64::from(word.count_ones());
    }
    count
}

struct FindExtent<'a>(&'a Board);

impl Job for FindExtent<'_> {
    type Output = Option<Extent>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<Extent> {
        let (layout, real) = (self.0.layout(), RealLanes::<V>::of(self.0));
        let mut by_column = vec![V::zeroed(); layout.x.span];
        let mut by_line = vec![V::zeroed(); layout.y.span];
        for (y, (line, in_line)) in self.0.lines().zip(&mut by_line).enumerate() {
            for (x, (column, in_column)) in
                columns::<V>(layout, line).zip(&mut by_column).enumerate()
            {
                for &cells in column {
                    let occupied = cells & real.at(x, y);
                    (*in_line, *in_column) = (*in_line | occupied, *in_column | occupied);
                }
            }
        }
        let x_of = |lane, x| layout.x.range(layout.sub_board_in(lane).x).start + x;
        let y_of = |lane, y| layout.y.range(layout.sub_board_in(lane).y).start + y;
        Some(Extent {
            x: occupied_range(bytemuck::cast_slice(&by_column), V::WORDS, x_of)?,
            y: occupied_range(bytemuck::cast_slice(&by_line), V::WORDS, y_of)?,
        })
    }
}

/// From the lanes occupied at each position within the sub-boards, the cells occupied along one
/// axis of the board.
fn occupied_range(
    vectors: &[u64],
    vector_words: usize,
    cell_of: impl Fn(usize, usize) -> usize + Copy,
) -> Option<Range<usize>> {
    let positions = vectors.chunks(vector_words).enumerate();
    let first = first_sightings(positions.clone()).map(|(lane, at)| cell_of(lane, at)).min()?;
    let last = first_sightings(positions.rev()).map(|(lane, at)| cell_of(lane, at)).max()?;
    Some(first..last + 1)
}

/// Each lane that is ever set, with the first of the positions at which it is.
fn first_sightings<'a>(
    positions: impl Iterator<Item = (usize, &'a [u64])>,
) -> impl Iterator<Item = (usize, usize)> {
    let (mut seen, mut sightings) = (Words::default(), Vec::new());
    for (position, words) in positions {
        for (index, (word, seen)) in words.iter().zip(&mut seen).enumerate() {
            sightings.extend(bits::ones(word & !*seen).map(|bit| (64 * index + bit, position)));
            *seen |= word;
        }
    }
    sightings.into_iter()
}
