//! Patches as an [`Engine`]: which are stepped, and what wakes them.

use std::sync::Mutex;

use hashbrown::HashMap;
use sha2::{Digest as _, Sha256};

use super::cut::{Cut, Piece, Place};
use super::window::{Change, Stepper, Window, extent};
use crate::base::{Count, EngineKind, Point, Rect, Result};
use crate::cells::rows::{self, MAX_PLANES, RowSink};
use crate::cells::{CellSource, Pattern, Storage};
use crate::engine::cycle::{CycleSearch, INTERVAL, digest_of_rows};
use crate::engine::{Engine, Run};
use crate::jobs::Options;
use crate::platform::memory::Budget;
use crate::platform::workers::work_in_rounds;
use crate::rule::{Period, Rule};
use crate::simd::Cpu;

/// In gates times words: what repays starting a thread, and what takes some tens of milliseconds.
const WORK_A_THREAD: usize = 1 << 23;
const WORK_A_REPORT: usize = 1 << 29;

pub(super) struct Patch {
    /// Plane after plane, row after row.
    pub(super) cells: Box<[u64]>,
    pieces: Vec<Piece>,
    /// The steps for which it stays awake: one for each phase, after a change in its window.
    wakefulness: usize,
}

pub(crate) struct Patches {
    pub(super) cut: Cut,
    pub(super) stepper: Stepper,
    /// Where the top left cell of patch (0, 0) is.
    pub(super) origin: Point,
    pub(super) patches: HashMap<Place, Patch>,
    /// The pieces of all patches. A patch by a twisted edge has many.
    pieces: usize,
    awake: Vec<Place>,
    /// Kept from one step to the next only for their memory.
    windows: Vec<Window>,
    results: Vec<(Box<[u64]>, Option<Change>)>,
    period: Period,
    options: Options,
    budget: Budget,
    pub(super) search: CycleSearch,
}

impl Patches {
    /// `kind` is dense for large patches, and tiles for small ones.
    pub(in crate::engine) fn new(
        kind: EngineKind,
        pattern: &Pattern,
        rule: &Rule,
        options: &Options,
    ) -> Result<Self> {
        let (stencil, topology) = (rule.stencil()?, rule.topology());
        let cut = Cut::new(kind, topology, stencil.reach);
        let origin = Self::origin_for(pattern, topology, stencil.period)?;
        let mut patches = Patches {
            cut,
            stepper: Stepper::new(rule, cut, Cpu::new(options.instruction_set)?)?,
            origin,
            patches: HashMap::new(),
            pieces: 0,
            awake: Vec::new(),
            windows: Vec::new(),
            results: Vec::new(),
            period: stencil.period,
            options: options.clone(),
            budget: Budget::new(options.memory),
            search: CycleSearch::default(),
        };
        patches.add(pattern).map(|()| patches)
    }

    /// Adds cells that fall on ones in state 0, before the first step.
    pub(in crate::engine) fn add(&mut self, pattern: &Pattern) -> Result<()> {
        let cut = self.cut;
        self.load(pattern)?;
        for place in self.patches.keys().copied().collect::<Vec<_>>() {
            self.check_memory(self.patches.len(), 1)?;
            for plane in 0..self.stepper.planes {
                let cells =
                    &self.patches[&place].cells[plane * cut.plane_words()..][..cut.plane_words()];
                if let Some(cells) =
                    extent(cells, cut.row_words(), cut.size(place)[0], cut.reach[0])
                {
                    self.wake_round(place, cells);
                }
            }
        }
        self.check_memory(self.patches.len(), 1)
    }

    /// A patch is counted with its next generation, and with twice that for cells on their way in or out.
    pub(super) fn check_memory(&self, patches: usize, windows: usize) -> Result<()> {
        self.budget.check(self.bytes_for(patches, 4, windows))
    }

    /// Checks the memory while cells are loaded from something of this size.
    pub(super) fn check_memory_beside(&self, bytes: u128) -> Result<()> {
        let count = self.patches.len();
        self.budget.check(self.bytes_for(count, 4, 1).max(self.bytes_for(count, 1, 0) + bytes))
    }

    fn bytes_for(&self, patches: usize, copies: usize, windows: usize) -> u128 {
        let a_patch =
            copies * self.stepper.planes * self.cut.plane_words() * size_of::<u64>() + 256;
        let windows = windows.max(self.windows.len()) as u128 * self.stepper.window_bytes();
        patches as u128 * a_patch as u128 + windows + (self.pieces * size_of::<Piece>()) as u128
    }

    /// Makes the patch if it does not exist.
    pub(super) fn wake(&mut self, place: Place) -> &mut Patch {
        let patch = self.patches.entry(place).or_insert_with(|| {
            let (words, pieces) =
                (self.stepper.planes * self.cut.plane_words(), self.cut.pieces(place));
            self.pieces += pieces.len();
            Patch { cells: vec![0; words].into(), pieces, wakefulness: 0 }
        });
        if std::mem::replace(&mut patch.wakefulness, self.stepper.phases()) == 0 {
            self.awake.push(place);
        }
        patch
    }

    /// The patches that see a cell are those that it sees.
    pub(super) fn wake_round(&mut self, place: Place, change: Change) {
        let (pieces, mut woken) = (std::mem::take(&mut self.wake(place).pieces), Some(place));
        for piece in &pieces {
            let is_in_range = (0..2).all(|axis| {
                let ([first, last], reach) = (change[axis], self.cut.reach[axis]);
                let start = piece.in_window[axis];
                start <= (last + reach) as isize
                    && (first as isize) < start + (piece.size[axis] + reach) as isize
            });
            if let Some(source) = piece.source.filter(|_| is_in_range && piece.source != woken) {
                self.wake(*woken.insert(source));
            }
        }
        self.wake(place).pieces = pieces;
    }

    /// If it fails or is cancelled, nothing changes.
    fn step(&mut self, run: &mut Run) -> Result<()> {
        self.check_memory(self.patches.len(), 1)?;
        let repaid = self.awake.len().saturating_mul(self.stepper.work) / WORK_A_THREAD;
        let mut threads = match repaid.min(self.awake.len()) {
            0 | 1 => 1,
            most => most.min(self.options.thread_limit()),
        };
        while self.check_memory(self.patches.len(), threads).is_err() {
            threads /= 2;
        }
        while self.windows.len() < threads {
            self.windows.push(self.stepper.window()?);
        }
        let words = self.stepper.planes * self.cut.plane_words();
        self.results.resize_with(self.awake.len(), || (vec![0; words].into(), None));

        let Patches { cut, stepper, patches, awake, windows, results, .. } = self;
        let (at_once, phase) = (threads * WORK_A_REPORT.div_ceil(stepper.work), run.phase());
        for (index, (places, results)) in
            awake.chunks(at_once).zip(results.chunks_mut(at_once)).enumerate()
        {
            if index > 0 {
                run.check_in()?;
            }
            let queue = Mutex::new(places.iter().zip(results));
            let work = |window: &mut Window, _| {
                while let Some((place, (next, change))) =
                    queue.lock().ok().and_then(|mut all| all.next())
                {
                    let mut recent = (None, None);
                    let cells_of = |piece: &Piece| {
                        if recent.0 != piece.source {
                            recent =
                                (piece.source, piece.source.and_then(|place| patches.get(&place)));
                        }
                        recent.1.map(|patch: &Patch| &patch.cells[..])
                    };
                    let patch = (&patches[place].pieces[..], cut.size(*place));
                    *change = stepper.step(window, patch, cells_of, phase, next);
                }
            };
            match &mut windows[..threads] {
                [window] => work(window, 0),
                windows => work_in_rounds(windows, 1, threads, work),
            }
        }
        self.write_back();
        Ok(())
    }

    fn write_back(&mut self) {
        let stepped = std::mem::take(&mut self.awake);
        for (place, (next, _)) in stepped.iter().zip(&mut self.results) {
            let patch = self.patches.get_mut(place).expect("what is awake exists");
            std::mem::swap(&mut patch.cells, next);
            patch.wakefulness -= 1;
            self.awake.extend((patch.wakefulness > 0).then_some(place));
        }
        for (index, &place) in stepped.iter().enumerate() {
            if let Some(change) = self.results[index].1 {
                self.wake_round(place, change);
            }
        }
        for place in stepped {
            let patch = &self.patches[&place];
            if patch.wakefulness == 0 && patch.cells.iter().all(|&word| word == 0) {
                self.pieces -= patch.pieces.len();
                self.patches.remove(&place);
            }
        }
    }

    /// The pattern may repeat somewhere else along an infinite axis, but only in place on the others.
    fn look_for_cycle(&mut self) {
        self.search.since_look += 1;
        // A look visits every patch, and some tens of times as many are stepped between two.
        let interval =
            INTERVAL * (self.patches.len() / self.awake.len().max(1)).next_power_of_two() as u64;
        if !self.search.since_look.is_multiple_of(INTERVAL) || self.search.since_look < interval {
            return;
        }
        let area = self.bounding_box().unwrap_or_default();
        let (topology, corner) = (self.cut.topology, area.corner());
        let (left, top) = corner.offset_from(&self.origin);
        let fixed = [(0, left), (1, top)]
            .map(|(axis, at)| if topology.sides[axis] == 0 { 0 } else { at as u64 });
        let mut sample = fixed.to_vec();
        sample.extend(
            [&area.width, &area.height]
                .into_iter()
                .chain(&self.state_counts())
                .map(|count| count.at_most(u64::MAX)),
        );

        let search = std::mem::take(&mut self.search);
        let rest = || match topology.area() {
            Some(_) => Some(self.digest_in_place()),
            None => digest_of_rows(|sink| self.send_rows(&area, sink)),
        };
        self.search = search.look((corner, self.period), [&sample[..]].into_iter(), Some(rest));
    }

    fn digest_in_place(&self) -> [u8; 32] {
        let mut hash = Sha256::new();
        for (place, cells) in self.in_reading_order() {
            hash.update(bytemuck::bytes_of(&place));
            hash.update(bytemuck::cast_slice(cells));
        }
        hash.finalize().into()
    }

    /// The patches that have cells.
    pub(super) fn in_reading_order(&self) -> Vec<(Place, &[u64])> {
        let mut patches: Vec<_> =
            self.patches.iter().map(|(&place, patch)| (place, &patch.cells[..])).collect();
        patches.retain(|(_, cells)| cells.iter().any(|&word| word != 0));
        patches.sort_unstable_by_key(|&([column, row], _)| (row, column));
        patches
    }

    /// The planes of one of a patch's words. One that only the outside state has is left out.
    pub(super) fn word(&self, cells: &[u64], index: usize) -> [u64; MAX_PLANES] {
        std::array::from_fn(|plane| {
            cells.get(plane * self.cut.plane_words() + index).copied().unwrap_or(0)
        })
    }
}

impl CellSource for Patches {
    fn storage(&self) -> Storage {
        Storage::Rows
    }

    fn state_counts(&self) -> Vec<Count> {
        let planes = self.stepper.planes.min(MAX_PLANES);
        let mut counts = vec![0; 1 << planes];
        for patch in self.patches.values() {
            for index in 0..self.cut.plane_words() {
                rows::count_states(&self.word(&patch.cells, index)[..planes], &mut counts);
            }
        }
        counts[1..].iter().map(|&count| count.into()).collect()
    }

    fn bounding_box(&self) -> Option<Rect> {
        let (mut first, mut last) = ([i64::MAX; 2], [i64::MIN; 2]);
        for (&place, patch) in &self.patches {
            let [left, top] = self.cut.corner(place);
            let rows = patch
                .cells
                .chunks(self.cut.row_words())
                .zip((top..top + self.cut.sides[1] as i64).cycle());
            for (row, y) in rows {
                let Some(start) = row.iter().position(|&word| word != 0) else { continue };
                let end = row.iter().rposition(|&word| word != 0).unwrap_or(start);
                let x = |word: usize, bit: u32| left + 64 * word as i64 + i64::from(bit);
                first = [first[0].min(x(start, row[start].trailing_zeros())), first[1].min(y)];
                last = [last[0].max(x(end, row[end].ilog2())), last[1].max(y)];
            }
        }
        Rect::between(&self.origin, first, last)
    }

    fn send_rows(&self, area: &Rect, sink: &mut dyn RowSink) -> Result<()> {
        self.send_area(area, sink)
    }
}

impl Engine for Patches {
    fn advance(&mut self, run: &mut Run) -> Result<()> {
        loop {
            self.search.skip(run, &mut self.origin);
            if run.next_steps(1).is_none() {
                return Ok(());
            }
            self.step(run)?;
            if self.search.is_on(&self.options) {
                self.look_for_cycle();
            }
            run.record(1u64)?;
        }
    }

    fn replace(&mut self, area: &Rect, cells: &Pattern) -> Result<bool> {
        self.edit(area, cells)
    }

    fn bytes(&self) -> u128 {
        self.bytes_for(self.patches.len(), 2, 0)
    }
}
