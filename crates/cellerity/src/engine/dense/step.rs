//! The hot loops: stepping one band, for any kernel and any instruction set.

use super::band::{Band, HaloChannels, Ring};
use super::line::{Line, LineStepper, WithKernel, WithPrograms};
use super::plan::Plan;
use super::seam::{Neighbour, Seam};
use crate::compile::kernel::{Kernel, KernelJob, Programs};
use crate::simd::{Cpu, Job, Vector, Words};

/// What all the bands of a board have in common.
#[derive(Clone)]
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
    /// The parity of the first.
    pub(super) phase: usize,
    /// Whether the ghosts have to be set first.
    pub(super) is_stale: bool,
}

impl KernelJob for Advance<'_> {
    type Output = ();

    fn run<const PLANES: usize, K: Kernel<PLANES>>(self, kernel: K) {
        self.shared.cpu.run(ByKernel(self, kernel));
    }

    fn run_programs(self, programs: &Programs) {
        self.shared.cpu.run(ByPrograms(self, programs));
    }
}

struct ByKernel<'a, const PLANES: usize, K>(Advance<'a>, K);

impl<const PLANES: usize, K: Kernel<PLANES>> Job for ByKernel<'_, PLANES, K> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        self.0.with(WithKernel::<V, PLANES, K> { kernel: self.1, scratch: &mut K::scratch() });
    }
}

struct ByPrograms<'a>(Advance<'a>, &'a Programs);

impl Job for ByPrograms<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let programs = WithPrograms::<V>::new(self.1, &self.0.shared.plan.layout);
        self.0.with(programs);
    }
}

impl Advance<'_> {
    #[inline(always)]
    fn with<V: Vector, S: LineStepper<V>>(self, mut rule: S) {
        let Advance { shared, band, generations, mut phase, is_stale } = self;
        let stepper = Stepper::<V> {
            across: shared.across.load(),
            down: shared.down.load(),
            plan: shared.plan,
            planes: rule.planes(),
            outside: rule.outside(),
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
        let mut remaining = generations;
        while remaining > 0 {
            let depth = remaining.min(shared.plan.depth as u64) as usize;
            let (ring, links) = band.begin_pass(depth);
            stepper.fill_halos(ring, depth, links);
            stepper.pass(ring, depth, phase, &mut rule);
            band.rise(depth * S::GAP);
            (remaining, phase) = (remaining - depth as u64, (phase + depth) % 2);
        }
        if let (ring, Some(links)) = band.begin_pass(0) {
            stepper.send_halos(ring, links);
        }
    }
}

/// For a kernel that is compiled in, `planes` and `outside` become constants.
struct Stepper<V> {
    across: Seam<V>,
    down: Seam<V>,
    plan: Plan,
    planes: usize,
    outside: u8,
    walled: bool,
    first_line: usize,
    lines: usize,
}

impl<V: Vector> Stepper<V> {
    /// Takes `depth` generations in one trip down the band. Each generation follows two lines
    /// behind the one before, and is two lines shorter, having used up a line of each halo.
    #[inline(always)]
    fn pass<S: LineStepper<V>>(&self, ring: Ring<V>, depth: usize, phase: usize, rule: &mut S) {
        let (stride, first_length) = (self.plan.stride, self.lines + 2 * depth - 2);
        let mut front = 0;
        while front < first_length {
            let next_front = (front + stride).min(first_length);
            for generation in 0..depth {
                let behind = 2 * generation;
                let lines = front.saturating_sub(behind)..next_front.saturating_sub(behind);
                let (old, new) =
                    (ring.risen(generation * S::GAP), ring.risen((generation + 1) * S::GAP));
                let (mut north, mut middle) = (old.line(lines.start), old.line(lines.start + 1));
                for line in lines.clone() {
                    let south = old.line(line + 2);
                    let to = if S::GAP == 0 { north } else { new.line(line) };
                    // The middle line is `depth` less than this from the board's first.
                    let number = self.first_line + line + generation + 1;
                    rule.step([north, middle, south], to, phase + generation, number + depth);
                    self.set_ghosts(to);
                    (north, middle) = (middle, south);
                }
                let halo = depth - 1 - generation;
                if self.walled && halo > 0 {
                    self.restore_walls(new, lines, halo);
                }
            }
            front = next_front;
        }
    }

    /// A plane of the state beyond a closed edge.
    #[inline(always)]
    fn outside(&self, plane: usize) -> bool {
        self.outside >> plane & 1 == 1
    }

    /// Gives each lane of a line the cells just west and east of it.
    #[inline(always)]
    fn set_ghosts(&self, line: &Line<V>) {
        let (Seam { before, after, long_lanes, .. }, planes) = (&self.across, self.planes);
        for plane in 0..planes {
            let last = line.len() - 2 * planes + plane;
            let to_the_east = after.fetch(line[planes + plane].get(), self.outside(plane));
            line[last + planes].set(to_the_east);
            let mut last_cells = line[last].get();
            if !self.plan.layout.x.is_even() {
                line[last].set(long_lanes.select(last_cells, to_the_east));
                last_cells = long_lanes.select(last_cells, line[last - planes].get());
            }
            line[plane].set(before.fetch(last_cells, self.outside(plane)));
        }
    }

    /// Stepping a halo brings cells to life beyond a closed edge. This clears the two lines next
    /// to the board, if they are among `lines`; what happens further out never gets past them.
    #[inline(always)]
    fn restore_walls(&self, ring: Ring<V>, lines: std::ops::Range<usize>, halo: usize) {
        let y = &self.plan.layout.y;
        let below = halo + y.range(y.parts - 1).len() - self.first_line;
        if self.first_line == 0 && lines.contains(&(halo - 1)) {
            self.wall(&self.down.before, ring.line(halo - 1));
        }
        if lines.contains(&below) {
            self.wall(&self.down.after, ring.line(below));
        }
    }

    #[inline(always)]
    fn wall(&self, side: &Neighbour<V>, line: &Line<V>) {
        for column in line.chunks_exact(self.planes) {
            for (plane, cells) in column.iter().enumerate() {
                cells.set(side.wall(cells.get(), self.outside(plane)));
            }
        }
    }

    #[inline(always)]
    fn fill_halos(&self, ring: Ring<V>, depth: usize, links: Option<&mut HaloChannels>) {
        let end = depth + self.lines;
        let Some(HaloChannels { above, below }) = links else {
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
    fn send_halos(&self, ring: Ring<V>, HaloChannels { above, below }: &mut HaloChannels) {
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
    fn join_above(&self, ring: Ring<V>, depth: usize, source: Ring<V>, start: usize) {
        let Seam { before, long_lanes, .. } = &self.down;
        for line in 0..depth {
            let sources = [source.line(start + line + 1), source.line(start + line)];
            self.join(before, *long_lanes, sources, ring.line(line));
        }
    }

    /// Fills the halo below the last line from the starts of the sub-boards to the south. The first
    /// `depth` lines of the board start at line `start` of `source`.
    #[inline(always)]
    fn join_below(&self, ring: Ring<V>, depth: usize, source: Ring<V>, start: usize) {
        let (Seam { after, long_lanes, after_long_lanes, .. }, end) =
            (&self.down, depth + self.lines);
        for line in 0..depth {
            // The halo of a short sub-board starts a line early, so its last line is not needed.
            let sources =
                [source.line(start + line), source.line(start + (line + 1).min(depth - 1))];
            self.join(after, *after_long_lanes, sources, ring.line(end + line));
        }
        if !self.plan.layout.y.is_even() {
            let first = source.line(start).chunks_exact(self.planes);
            for (last, first) in ring.line(end - 1).chunks_exact(self.planes).zip(first) {
                for plane in 0..self.planes {
                    let below = after.fetch(first[plane].get(), self.outside(plane));
                    last[plane].set(long_lanes.select(last[plane].get(), below));
                }
            }
        }
    }

    /// Fills `halo` with what each lane sees on `side`: of `long` in `long_lanes`, else of `short`.
    #[inline(always)]
    fn join(
        &self,
        side: &Neighbour<V>,
        long_lanes: V,
        [long, short]: [&Line<V>; 2],
        halo: &Line<V>,
    ) {
        let sources = long.chunks_exact(self.planes).zip(short.chunks_exact(self.planes));
        for (halo, (long, short)) in halo.chunks_exact(self.planes).zip(sources) {
            for plane in 0..self.planes {
                let cells = long_lanes.select(long[plane].get(), short[plane].get());
                halo[plane].set(side.fetch(cells, self.outside(plane)));
            }
        }
    }
}

#[inline(always)]
fn copy_lines<V: Vector>(
    from: Ring<V>,
    from_line: usize,
    to: Ring<V>,
    to_line: usize,
    lines: usize,
) {
    for line in 0..lines {
        for (to, from) in to.line(to_line + line).iter().zip(from.line(from_line + line)) {
            to.set(from.get());
        }
    }
}
