//! A small pattern on the plane, a bit for each cell, with its exact box in every generation.
//!
//! The board is cut into *strips* of 64 columns. A strip is a word for each row, from the top, with the leftmost
//! cell in the lowest bit. So a vector holds consecutive rows, however narrow the pattern is. There are two
//! sets of strips, and each generation is written over the last but one.

use std::ops::Range;
use std::rc::Rc;

use super::kernel::{Step, Table};
use crate::base::{Extent, Result, bits};
use crate::cells::list::{self, Cell};
use crate::platform::memory::{AlignedWords, Claim, Ledger};
use crate::simd::{Cpu, Job, Vector};

/// Live cells keep so many rows from the top and the bottom, since a step reads whole vectors round them.
const MARGIN: usize = 16;

const NOWHERE: Extent = Extent { x: 0..0, y: 0..0 };

/// A copy of some cells: the strips of their box.
#[derive(Default)]
pub(super) struct Shape {
    corner: [i64; 2],
    size: [usize; 2],
    words: Vec<u64>,
}

impl Shape {
    /// There is a cell, and they are not [sparse](is_sparse).
    pub(super) fn of(cells: &[Cell]) -> Self {
        let (corner, size @ [width, height]) = (list::corners(cells)[0], size_of_box(cells));
        let mut words = vec![0; width.div_ceil(64) * height];
        for cell in cells {
            let [x, y] = [0, 1].map(|axis| (cell.place()[axis] - corner[axis]) as usize);
            words[x / 64 * height + y] |= 1 << (x % 64);
        }
        Shape { corner, size, words }
    }
}

pub(super) fn size_of_box(cells: &[Cell]) -> [usize; 2] {
    let [first, last] = list::corners(cells);
    [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize)
}

/// Whether a box is so large and so empty that stepping all of it would be a waste.
pub(super) fn is_sparse([width, height]: [usize; 2], population: u64) -> bool {
    const SMALL: u64 = 1 << 14;
    width.div_ceil(64) as u64 * height.next_multiple_of(8) as u64 > SMALL.max(population)
}

pub(super) struct Board {
    cpu: Cpu,
    /// This generation, and the one before.
    words: [AlignedWords; 2],
    /// The box of the live cells in each. All other bits are 0.
    boxes: [Extent; 2],
    strips: usize,
    height: usize,
    /// Where the board's top left cell is on the plane.
    origin: [i64; 2],
    claim: Claim,
}

impl Board {
    pub(super) fn new(cpu: Cpu, ledger: &Rc<Ledger>) -> Result<Self> {
        Ok(Board {
            cpu,
            words: [AlignedWords::zeroed(0)?, AlignedWords::zeroed(0)?],
            boxes: [NOWHERE; 2],
            strips: 0,
            height: 0,
            origin: [0; 2],
            claim: ledger.claim(0)?,
        })
    }

    /// Replaces the cells, and leaves them room to grow.
    pub(super) fn load(&mut self, shape: &Shape) -> Result<()> {
        let [width, height] = shape.size;
        for (words, area) in self.words.iter_mut().zip(&mut self.boxes) {
            let area = std::mem::replace(area, NOWHERE);
            strips_of(&area.x).for_each(|at| words[at * self.height..][area.y.clone()].fill(0));
        }
        let strips = (width + width / 2).div_ceil(64) + 4;
        // An odd number of cache lines keeps the strips out of each other's way in the cache.
        let rows = ((height + height / 2 + 4 * MARGIN).div_ceil(8) | 1) * 8;
        if self.strips < strips || self.height < rows {
            // The third set stands for the shapes that are saved from it.
            self.claim.resize(3 * 8 * strips as u128 * rows as u128)?;
            for words in &mut self.words {
                *words = AlignedWords::zeroed(strips * rows)?;
            }
            (self.strips, self.height) = (strips, rows);
        }
        // A small pattern starts in the middle of a strip and of a vector.
        let left = self.strips / 2 * 64 + 32 - width / 2;
        let top = self.height / 16 * 8 + 4 - height / 2;
        for (strip, source) in (left / 64..).zip(shape.words.chunks(height)) {
            let (here, next) = self.words[0][strip * self.height + top..].split_at_mut(self.height);
            for ((&word, here), next) in source.iter().zip(here).zip(next) {
                *here |= word << (left % 64);
                *next |= word >> 1 >> (63 - left % 64);
            }
        }
        self.boxes[0] = Extent { x: left..left + width, y: top..top + height };
        self.origin = [shape.corner[0] - left as i64, shape.corner[1] - top as i64];
        Ok(())
    }

    /// It must not be empty.
    pub(super) fn step(&mut self, table: &Table) -> Result<()> {
        let Extent { x, y } = &self.boxes[0];
        // The last strip stays empty, so that a shape's words can be read from two strips.
        let is_inside = x.start > 0 && x.end < (self.strips - 1) * 64;
        if !is_inside || y.start < MARGIN || y.end + MARGIN > self.height {
            let mut shape = Shape::default();
            self.save(&mut shape);
            self.load(&shape)?;
        }
        self.cpu.run(Generation(self, table));
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.boxes[0].y.is_empty()
    }

    /// The width and the height of the box.
    pub(super) fn size(&self) -> [usize; 2] {
        [self.boxes[0].x.len(), self.boxes[0].y.len()]
    }

    pub(super) fn population(&self) -> u64 {
        self.cpu.run(Population(self))
    }

    /// The live cells, sorted. They must be within the reach of a list.
    pub(super) fn cells(&self) -> Vec<Cell> {
        let (Extent { x, y }, mut cells) = (&self.boxes[0], Vec::new());
        for strip in strips_of(x) {
            for (row, &word) in y.clone().zip(self.rows(strip)) {
                let [x, y] = [self.origin[0] + 64 * strip as i64, self.origin[1] + row as i64];
                cells.extend(bits::ones(word).map(|bit| Cell::new([x + bit as i64, y], 1)));
            }
        }
        cells.sort_unstable();
        cells
    }

    pub(super) fn save(&self, shape: &mut Shape) {
        (shape.corner, shape.size) = (self.corner(), self.size());
        shape.words.clear();
        (0..shape.size[0].div_ceil(64)).for_each(|at| shape.words.extend(self.strip_of_box(at)));
    }

    /// How far `shape` must move to be these cells, if it can.
    pub(super) fn shift_from(&self, shape: &Shape) -> Option<[i64; 2]> {
        let is_the_same =
            |(at, words): (_, &[u64])| self.strip_of_box(at).eq(words.iter().copied());
        (self.size() == shape.size
            && shape.words.chunks(shape.size[1]).enumerate().all(is_the_same))
        .then(|| [0, 1].map(|axis| self.corner()[axis] - shape.corner[axis]))
    }

    fn corner(&self) -> [i64; 2] {
        let Extent { x, y } = &self.boxes[0];
        [self.origin[0] + x.start as i64, self.origin[1] + y.start as i64]
    }

    /// The words of a strip that are in the rows of the box.
    #[inline(always)]
    fn rows(&self, strip: usize) -> &[u64] {
        &self.words[0][strip * self.height..][self.boxes[0].y.clone()]
    }

    /// A strip that is counted from the left of the box.
    fn strip_of_box(&self, index: usize) -> impl Iterator<Item = u64> {
        let left = self.boxes[0].x.start;
        let pairs = self.rows(left / 64 + index).iter().zip(self.rows(left / 64 + index + 1));
        pairs.map(move |(here, next)| here >> (left % 64) | next << 1 << (63 - left % 64))
    }
}

#[inline(always)]
fn strips_of(columns: &Range<usize>) -> Range<usize> {
    columns.start / 64..columns.end.div_ceil(64)
}

struct Generation<'a>(&'a mut Board, &'a Table);

impl Job for Generation<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Generation(Board { words, boxes, height, .. }, table) = self;
        let ([from, to], [Extent { x, y }, before]) = (words.each_mut(), boxes.clone());
        let (from, to) = (&from[..], &mut to[..]);
        let reached = Extent { x: x.start - 1..x.end + 1, y: y.start - 1..y.end + 1 };
        let area =
            if before.y.is_empty() { reached.clone() } else { reached.clone().union(before) };
        Step { table, from, to, height: *height, strips: strips_of(&area.x), rows: area.y }
            .run::<V>();
        *boxes = [tight_box(to, *height, reached), Extent { x, y }];
        words.swap(0, 1);
    }
}

/// The box of the live cells, which are all in `area`. It is found from the outside in.
#[inline(always)]
fn tight_box(words: &[u64], height: usize, area: Extent) -> Extent {
    let (mut strips, mut rows) = (strips_of(&area.x), area.y);
    let is_live = |row: usize| strips.clone().any(|strip| words[strip * height + row] != 0);
    let Some(top) = rows.find(|&row| is_live(row)) else { return NOWHERE };
    let y = top..rows.rfind(|&row| is_live(row)).unwrap_or(top) + 1;
    let (mut leftmost, mut rightmost) = (0, 0);
    while leftmost == 0 {
        leftmost = columns_in(&words[strips.start * height..][y.clone()]);
        strips.start += 1;
    }
    while rightmost == 0 {
        strips.end -= 1;
        let is_the_same = strips.end < strips.start;
        rightmost = if is_the_same {
            leftmost
        } else {
            columns_in(&words[strips.end * height..][y.clone()])
        };
    }
    let left = (strips.start - 1) * 64 + leftmost.trailing_zeros() as usize;
    Extent { x: left..(strips.end + 1) * 64 - rightmost.leading_zeros() as usize, y }
}

#[inline(always)]
fn columns_in(rows: &[u64]) -> u64 {
    let mut columns = 0;
    for row in rows {
        columns |= row;
    }
    columns
}

/// It is a job so that it gets the processor's instruction for counting bits.
struct Population<'a>(&'a Board);

impl Job for Population<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let mut population = 0;
        for strip in strips_of(&self.0.boxes[0].x) {
            for word in self.0.rows(strip) {
                population += u64::from(word.count_ones());
            }
        }
        population
    }
}
