//! Stepping one line, with a kernel that is compiled in or with a program.

use std::array;
use std::cell::Cell;

use crate::circuit::{Circuit, Tap};
use crate::kernel::{Kernel, Programs};
use crate::program::{Address, Program, Scratch, Source, Wiring};
use crate::simd::{Cpu, Vector};

/// Column after column, each a vector for every plane.
pub(super) type Line<V> = [Cell<V>];

/// Every method must be `#[inline(always)]`.
pub(super) trait LineStepper<V> {
    fn planes(&self) -> usize;

    /// The state beyond a closed edge.
    fn outside(&self) -> u8;

    /// Writes the next generation of the middle line over the first, between its ghosts.
    fn step(&mut self, lines: [&Line<V>; 3], phase: usize);
}

pub(super) struct WithKernel<'a, V: Vector, const PLANES: usize, K: Kernel<PLANES>> {
    pub(super) kernel: K,
    /// Held apart, since the compiler keeps nothing in registers that shares a struct with a table.
    pub(super) scratch: &'a mut K::Scratch<V>,
}

type Columns<V, const PLANES: usize> = [[Cell<V>; PLANES]];

impl<V: Vector, const PLANES: usize, K: Kernel<PLANES>> LineStepper<V>
    for WithKernel<'_, V, PLANES, K>
{
    #[inline(always)]
    fn planes(&self) -> usize {
        PLANES
    }

    #[inline(always)]
    fn outside(&self) -> u8 {
        K::OUTSIDE
    }

    #[inline(always)]
    fn step(&mut self, [north, middle, south]: [&Line<V>; 3], _: usize) {
        let lines @ [north, middle, south] =
            [north.as_chunks().0, middle.as_chunks().0, south.as_chunks::<PLANES>().0];
        let mut window = [Self::column(lines, 0), Self::column(lines, 1)];
        let (results, north, middle, south) =
            (&north[1..north.len() - 1], &north[2..], &middle[2..], &south[2..]);

        // Four at a time: then the window comes round to the registers that it started in.
        let fours = results.as_chunks::<4>().0.iter().zip(north.as_chunks::<4>().0);
        let fours = fours.zip(middle.as_chunks::<4>().0).zip(south.as_chunks::<4>().0);
        for (((results, north), middle), south) in fours {
            self.step_pair(&mut window, [north, middle, south], results, 0);
            self.step_pair(&mut window, [north, middle, south], results, 2);
        }
        if results.len() & 2 != 0 {
            self.step_pair(&mut window, [north, middle, south], results, results.len() & !3);
        }
        if results.len() & 1 != 0 {
            let (last, [west, left]) = (results.len() - 1, window);
            let east = Self::column([north, middle, south], last);
            set(&results[last], self.kernel.next([west, left, east, east], self.scratch)[0]);
        }
    }
}

impl<V: Vector, const PLANES: usize, K: Kernel<PLANES>> WithKernel<'_, V, PLANES, K> {
    /// Moves a window of two columns on by two, and writes the results between its old and new ends.
    #[inline(always)]
    fn step_pair(
        &mut self,
        window: &mut [K::Column<V>; 2],
        ahead: [&Columns<V, PLANES>; 3],
        results: &Columns<V, PLANES>,
        index: usize,
    ) {
        let (right, east) = (Self::column(ahead, index), Self::column(ahead, index + 1));
        let next = self.kernel.next([window[0], window[1], right, east], self.scratch);
        set(&results[index], next[0]);
        set(&results[index + 1], next[1]);
        *window = [right, east];
    }

    #[inline(always)]
    fn column([north, middle, south]: [&Columns<V, PLANES>; 3], index: usize) -> K::Column<V> {
        K::column([get(&north[index]), get(&middle[index]), get(&south[index])])
    }
}

#[inline(always)]
fn get<V: Vector, const PLANES: usize>(column: &[Cell<V>; PLANES]) -> [V; PLANES] {
    array::from_fn(|plane| column[plane].get())
}

#[inline(always)]
fn set<V: Vector, const PLANES: usize>(column: &[Cell<V>; PLANES], cells: [V; PLANES]) {
    for plane in 0..PLANES {
        column[plane].set(cells[plane]);
    }
}

pub(super) struct WithPrograms<'a, V> {
    programs: &'a Programs,
    /// Of a line, without its ghosts.
    columns: usize,
    /// A program reads each column three times, so its results wait here for the old cells to be
    /// done with.
    results: Vec<Cell<V>>,
    scratch: Scratch,
}

impl<'a, V: Vector> WithPrograms<'a, V> {
    /// A long line goes in pieces of this many columns.
    const PIECE: usize = 64;

    #[inline(always)]
    pub(super) fn new(programs: &'a Programs, columns: usize) -> Self {
        let results =
            vec![Cell::new(V::zeroed()); (Self::PIECE.min(columns) + 1) * programs.planes];
        WithPrograms { programs, columns, results, scratch: Scratch::default() }
    }
}

/// The streams are the three lines, and the results.
pub(super) fn wire(circuit: &Circuit, planes: usize, cpu: Cpu) -> Program {
    let words = cpu.words();
    let input = |Tap { plane, right, down }| {
        let word = ((right + 1) as usize * planes + plane) * words;
        Source::Shifted(Address { stream: (down + 1) as usize, word }, 0)
    };
    let output = |plane| Address { stream: 3, word: plane * words };
    Program::new(
        circuit,
        &Wiring { strides: &[planes * words; 4], input: &input, output: &output },
        cpu,
    )
}

impl<V: Vector> LineStepper<V> for WithPrograms<'_, V> {
    #[inline(always)]
    fn planes(&self) -> usize {
        self.programs.planes
    }

    #[inline(always)]
    fn outside(&self) -> u8 {
        self.programs.outside
    }

    #[inline(always)]
    fn step(&mut self, [north, middle, south]: [&Line<V>; 3], phase: usize) {
        let (planes, results) = (self.planes(), &self.results[..]);
        let mut start = 0;
        for first in (0..self.columns).step_by(Self::PIECE) {
            let columns = Self::PIECE.min(self.columns - first);
            let length = columns * planes;
            let streams = [&north[start..], &middle[start..], &south[start..], &results[planes..]];
            self.programs.of(phase).run(&streams.map(V::word_cells), columns, &mut self.scratch);
            // The next piece needs this one's last column as it was, so that result goes with it.
            copy(&results[..length], &north[start..]);
            copy(&results[length..][..planes], results);
            start += length;
        }
        copy(&results[..planes], &north[start..]);
    }
}

#[inline(always)]
pub(super) fn copy<V: Vector>(from: &Line<V>, to: &Line<V>) {
    for (to, from) in to.iter().zip(from) {
        to.set(from.get());
    }
}
