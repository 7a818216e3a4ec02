//! The hot loops: stepping one band, for any kernel and any instruction set.

use std::cell::Cell;

use super::band::{Band, Links, Ring};
use super::plan::Plan;
use super::seam::Seam;
use crate::kernel::{Kernel, KernelJob};
use crate::simd::{Cpu, Job, Vector, Words};

/// What all the bands of a board have in common.
pub(super) struct Shared {
    pub(super) cpu: Cpu,
    pub(super) plan: Plan,
    pub(super) across: Seam<Words>,
    pub(super) down: Seam<Words>,
    pub(super) walled: bool,
}

/// Takes one band through some generations: one pass at most, unless it is the whole board.
pub(super) struct Advance<'a> {
    pub(super) shared: &'a Shared,
    pub(super) band: &'a mut Band,
    pub(super) generations: u64,
    /// Whether the ghosts have to be set first.
    pub(super) is_stale: bool,
}

impl KernelJob for Advance<'_> {
    type Output = ();

    fn run<const PLANES: usize, K: Kernel<PLANES>>(self, kernel: K) {
        self.shared.cpu.run(WithKernel(self, kernel));
    }
}

struct WithKernel<'a, const PLANES: usize, K>(Advance<'a>, K);

impl<const PLANES: usize, K: Kernel<PLANES>> Job for WithKernel<'_, PLANES, K> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let WithKernel(Advance { shared, band, generations, is_stale }, kernel) = self;
        let stepper = Stepper::<V, PLANES, K> {
            kernel,
            across: shared.across.load(),
            down: shared.down.load(),
            plan: shared.plan,
            walled: shared.walled,
            first_line: band.lines.start,
            lines: band.lines.len(),
        };
        if is_stale {
            let (ring, _) = band.begin_pass(0);
            for line in 0..stepper.lines {
                stepper.set_ghosts(ring.line(line));
            }
        }
        let (mut remaining, mut scratch) = (generations, K::scratch());
        while remaining > 0 {
            let depth = remaining.min(shared.plan.depth as u64) as usize;
            let (ring, links) = band.begin_pass(depth);
            stepper.fill_halos(ring, depth, links);
            stepper.pass(ring, depth, &mut scratch);
            remaining -= depth as u64;
        }
        if let (ring, Some(links)) = band.begin_pass(0) {
            stepper.send_halos(ring, links);
        }
    }
}

type Line<V, const PLANES: usize> = [Cell<[V; PLANES]>];

struct Stepper<V, const PLANES: usize, K> {
    kernel: K,
    across: Seam<V>,
    down: Seam<V>,
    plan: Plan,
    walled: bool,
    first_line: usize,
    lines: usize,
}

impl<V: Vector, const PLANES: usize, K: Kernel<PLANES>> Stepper<V, PLANES, K> {
    /// Takes `depth` generations in one trip down the band. Each generation follows two lines
    /// behind the one before, and is two lines shorter, having used up a line of each halo.
    #[inline(always)]
    fn pass(&self, ring: Ring<[V; PLANES]>, depth: usize, scratch: &mut K::Scratch<V>) {
        let (stride, first_length) = (self.plan.stride, self.lines + 2 * depth - 2);
        let mut front = 0;
        while front < first_length {
            let next_front = (front + stride).min(first_length);
            for generation in 0..depth {
                let behind = 2 * generation;
                let lines = front.saturating_sub(behind)..next_front.saturating_sub(behind);
                let (mut north, mut middle) = (ring.line(lines.start), ring.line(lines.start + 1));
                for line in lines.clone() {
                    let south = ring.line(line + 2);
                    self.step_line([north, middle, south], scratch);
                    self.set_ghosts(north);
                    (north, middle) = (middle, south);
                }
                let halo = depth - 1 - generation;
                if self.walled && halo > 0 {
                    self.restore_walls(ring, lines, halo);
                }
            }
            front = next_front;
        }
    }

    /// Writes the next generation of `middle` over `north`.
    #[inline(always)]
    fn step_line(&self, lines: [&Line<V, PLANES>; 3], scratch: &mut K::Scratch<V>) {
        let [north, middle, south] = lines;
        let mut window = [Self::column(lines, 0), Self::column(lines, 1)];
        let (results, north, middle, south) =
            (&north[1..north.len() - 1], &north[2..], &middle[2..], &south[2..]);

        // Four at a time: then the window comes round to the registers that it started in.
        let fours = results.as_chunks::<4>().0.iter().zip(north.as_chunks::<4>().0);
        let fours = fours.zip(middle.as_chunks::<4>().0).zip(south.as_chunks::<4>().0);
        for (((results, north), middle), south) in fours {
            self.step_pair(&mut window, [north, middle, south], results, 0, scratch);
            self.step_pair(&mut window, [north, middle, south], results, 2, scratch);
        }
        if results.len() & 2 != 0 {
            self.step_pair(
                &mut window,
                [north, middle, south],
                results,
                results.len() & !3,
                scratch,
            );
        }
        if results.len() & 1 != 0 {
            let (last, [west, left]) = (results.len() - 1, window);
            let east = Self::column([north, middle, south], last);
            results[last].set(self.kernel.next([west, left, east, east], scratch)[0]);
        }
    }

    /// Moves a window of two columns on by two, and writes the results between its old and new ends.
    #[inline(always)]
    fn step_pair(
        &self,
        window: &mut [K::Column<V>; 2],
        ahead: [&Line<V, PLANES>; 3],
        results: &Line<V, PLANES>,
        index: usize,
        scratch: &mut K::Scratch<V>,
    ) {
        let (right, east) = (Self::column(ahead, index), Self::column(ahead, index + 1));
        let next = self.kernel.next([window[0], window[1], right, east], scratch);
        results[index].set(next[0]);
        results[index + 1].set(next[1]);
        *window = [right, east];
    }

    #[inline(always)]
    fn column([north, middle, south]: [&Line<V, PLANES>; 3], index: usize) -> K::Column<V> {
        K::column([north[index].get(), middle[index].get(), south[index].get()])
    }

    /// Gives each lane of a line the cells just west and east of it.
    #[inline(always)]
    fn set_ghosts(&self, line: &Line<V, PLANES>) {
        let (Seam { before, after, long_lanes, .. }, last) = (&self.across, line.len() - 2);
        let to_the_east = after.fetch(line[1].get(), K::OUTSIDE);
        line[last + 1].set(to_the_east);
        let mut last_cells = line[last].get();
        if !self.plan.layout.x.is_even() {
            line[last].set(select(*long_lanes, last_cells, to_the_east));
            last_cells = select(*long_lanes, last_cells, line[last - 1].get());
        }
        line[0].set(before.fetch(last_cells, K::OUTSIDE));
    }

    /// Stepping a halo brings cells to life beyond a closed edge. This clears the two lines next
    /// to the board, if they are among `lines`; what happens further out never gets past them.
    #[inline(always)]
    fn restore_walls(&self, ring: Ring<[V; PLANES]>, lines: std::ops::Range<usize>, halo: usize) {
        let y = &self.plan.layout.y;
        let below = halo + y.range(y.parts - 1).len() - self.first_line;
        if self.first_line == 0 && lines.contains(&(halo - 1)) {
            for column in ring.line(halo - 1) {
                column.set(self.down.before.wall(column.get(), K::OUTSIDE));
            }
        }
        if lines.contains(&below) {
            for column in ring.line(below) {
                column.set(self.down.after.wall(column.get(), K::OUTSIDE));
            }
        }
    }

    #[inline(always)]
    fn fill_halos(&self, ring: Ring<[V; PLANES]>, depth: usize, links: Option<&mut Links>) {
        let end = depth + self.lines;
        let Some(Links { above, below }) = links else {
            self.join_above(ring, depth, ring, end - depth - 1);
            self.join_below(ring, depth, ring, depth);
            return;
        };
        let line_words = self.plan.layout.line_words();
        let (is_top, is_bottom) =
            (self.first_line == 0, self.first_line + self.lines == self.plan.layout.y.span);

        let (from_above, unused) =
            (Ring::new(above.buffer(), line_words, 0), self.plan.depth - depth);
        if is_top {
            self.join_above(ring, depth, from_above, unused);
        } else {
            copy_lines(from_above, unused + 1, ring, 0, depth);
        }
        let from_below = Ring::new(below.buffer(), line_words, 0);
        if is_bottom {
            self.join_below(ring, depth, from_below, 0);
        } else {
            copy_lines(from_below, 0, ring, end, depth);
        }
    }

    /// Gives each neighbour what it needs for the deepest pass.
    #[inline(always)]
    fn send_halos(&self, ring: Ring<[V; PLANES]>, Links { above, below }: &mut Links) {
        let (depth, line_words) = (self.plan.depth, self.plan.layout.line_words());
        copy_lines(ring, 0, Ring::new(above.buffer(), line_words, 0), 0, depth);
        above.send();
        copy_lines(
            ring,
            self.lines - depth - 1,
            Ring::new(below.buffer(), line_words, 0),
            0,
            depth + 1,
        );
        below.send();
    }

    /// Fills the halo above the first line from the ends of the sub-boards to the north. The last
    /// `depth + 1` lines of the board start at line `start` of `source`.
    #[inline(always)]
    fn join_above(
        &self,
        ring: Ring<[V; PLANES]>,
        depth: usize,
        source: Ring<[V; PLANES]>,
        start: usize,
    ) {
        let Seam { before, long_lanes, .. } = &self.down;
        for line in 0..depth {
            let (short, long) = (source.line(start + line), source.line(start + line + 1));
            for ((halo, long), short) in ring.line(line).iter().zip(long).zip(short) {
                halo.set(before.fetch(select(*long_lanes, long.get(), short.get()), K::OUTSIDE));
            }
        }
    }

    /// Fills the halo below the last line from the starts of the sub-boards to the south. The first
    /// `depth` lines of the board start at line `start` of `source`.
    #[inline(always)]
    fn join_below(
        &self,
        ring: Ring<[V; PLANES]>,
        depth: usize,
        source: Ring<[V; PLANES]>,
        start: usize,
    ) {
        let (Seam { after, long_lanes, after_long_lanes, .. }, end) =
            (&self.down, depth + self.lines);
        for line in 0..depth {
            // The halo of a short sub-board starts a line early, so its last line is not needed.
            let (long, short) =
                (source.line(start + line), source.line(start + (line + 1).min(depth - 1)));
            for ((halo, long), short) in ring.line(end + line).iter().zip(long).zip(short) {
                halo.set(
                    after.fetch(select(*after_long_lanes, long.get(), short.get()), K::OUTSIDE),
                );
            }
        }
        if !self.plan.layout.y.is_even() {
            for (last, first) in ring.line(end - 1).iter().zip(source.line(start)) {
                last.set(select(*long_lanes, last.get(), after.fetch(first.get(), K::OUTSIDE)));
            }
        }
    }
}

#[inline(always)]
fn select<V: Vector, const PLANES: usize>(
    lanes: V,
    if_set: [V; PLANES],
    mut if_clear: [V; PLANES],
) -> [V; PLANES] {
    for plane in 0..PLANES {
        if_clear[plane] = lanes.select(if_set[plane], if_clear[plane]);
    }
    if_clear
}

#[inline(always)]
fn copy_lines<C: bytemuck::Pod>(
    from: Ring<C>,
    from_line: usize,
    to: Ring<C>,
    to_line: usize,
    lines: usize,
) {
    for line in 0..lines {
        for (to, from) in to.line(to_line + line).iter().zip(from.line(from_line + line)) {
            to.set(from.get());
        }
    }
}
