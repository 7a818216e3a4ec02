//! A bounded board, or a batch of them, in the interleaved layout.

use super::band::Band;
use super::cycles::SAMPLE_BYTES;
use super::layout::{Layout, Shape};
use super::line;
use super::plan::Plan;
use super::seam::Seam;
use super::step::{Advance, Shared};
use crate::base::{Bounds, Edges, Result};
use crate::cells::{Grid, strip_rows};
use crate::compile::kernel::{self, CompiledRule};
use crate::jobs::Options;
use crate::platform::memory;
use crate::platform::workers::work_in_rounds;
use crate::rule::Rule;
use crate::simd::Cpu;

pub(super) struct Board {
    pub(super) shared: Shared,
    rule: CompiledRule,
    /// The rule, until a run has been long enough to look for better code.
    untuned: Option<Rule>,
    bands: Vec<Band>,
    /// Whether cells have been written since the ghosts were set and the halos sent.
    is_stale: bool,
}

/// The board, a strip on its way in or out, and the sample that the search for a cycle keeps.
fn bytes_in_use(plan: &Plan) -> u128 {
    let Layout { x, y, planes, .. } = plan.layout;
    let strip = Grid::bytes_needed(x.cells, strip_rows(x.cells).min(y.cells), planes);
    plan.bytes() + strip + plan.bytes().min(SAMPLE_BYTES as u128)
}

impl Board {
    /// `boards` empty boards, at most one for each lane. `bytes_held` is memory that the caller
    /// has already, and that counts against the cap.
    pub(super) fn new(
        rule: &Rule,
        bounds: Bounds,
        boards: usize,
        options: &Options,
        bytes_held: u128,
    ) -> Result<Self> {
        let cpu = Cpu::new(options.instruction_set)?;
        let (Bounds { width, height, edges }, planes) = (bounds, kernel::planes(rule));
        let shape = Shape { width, height, boards, planes, vector_words: cpu.words() };
        let compiled = line::compile(rule, cpu)?;
        let gap = line::gap(&compiled);
        let mut plan = Plan::new(shape, gap, || options.thread_limit());
        loop {
            match memory::check(bytes_held + bytes_in_use(&plan), options.memory) {
                // Each thread's halos take memory, and more cores must not make a job fail.
                Err(_) if plan.threads > 1 => plan = Plan::new(shape, gap, || plan.threads / 2),
                Err(error) => return Err(error),
                Ok(()) => {
                    let board = Self::with_plan(compiled, edges, cpu, plan)?;
                    return Ok(Board { untuned: Some(rule.clone()), ..board });
                }
            }
        }
    }

    pub(super) fn with_plan(
        rule: CompiledRule,
        edges: Edges,
        cpu: Cpu,
        plan: Plan,
    ) -> Result<Self> {
        Ok(Board {
            shared: Shared {
                cpu,
                plan,
                across: Seam::across(&plan.layout, edges),
                down: Seam::down(&plan.layout, edges),
                walled: edges == Edges::Closed,
            },
            rule,
            untuned: None,
            bands: Band::all_of(&plan)?,
            is_stale: true,
        })
    }

    pub(super) fn copy(&self) -> Result<Self> {
        memory::check(self.bytes(), None)?;
        let (shared, rule, untuned) =
            (self.shared.clone(), self.rule.clone(), self.untuned.clone());
        let mut copy =
            Board { bands: Band::all_of(&shared.plan)?, shared, rule, untuned, is_stale: true };
        for (index, line) in self.lines().enumerate() {
            copy.line_mut(index).copy_from_slice(line);
        }
        Ok(copy)
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.layout().x.cells, self.layout().y.cells)
    }

    pub(super) fn bytes(&self) -> u128 {
        self.shared.plan.bytes()
    }

    pub(super) fn bytes_in_use(&self) -> u128 {
        bytes_in_use(&self.shared.plan)
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.shared.plan.layout
    }

    pub(super) fn line(&self, line: usize) -> &[u64] {
        self.bands[self.band_of(line)].line(line)
    }

    pub(super) fn line_mut(&mut self, line: usize) -> &mut [u64] {
        self.is_stale = true;
        let band = self.band_of(line);
        self.bands[band].line_mut(line)
    }

    fn band_of(&self, line: usize) -> usize {
        self.bands.partition_point(|band| band.lines.end <= line)
    }

    /// Every line, ghosts included.
    pub(super) fn lines(&self) -> impl Iterator<Item = &[u64]> + Clone {
        self.bands.iter().flat_map(|band| band.lines.clone().map(|line| band.line(line)))
    }

    fn tune_if_due(&mut self, generations: u64) {
        let updates =
            (8 * self.bytes() / self.layout().planes as u128).saturating_mul(generations.into());
        let is_due = |rule: &mut Rule| {
            CompiledRule::repays_rows(rule, updates.try_into().unwrap_or(u64::MAX))
        };
        if let Some(rule) = self.untuned.take_if(is_due)
            && let Ok(Some(tuned)) = line::compile_with_rows(&rule, self.shared.cpu)
        {
            self.rule = tuned;
        }
    }

    /// What takes some tens of milliseconds, or one pass. A heavy rule gains nothing from whole
    /// passes, and would take too long over them.
    pub(super) fn generations_per_report(&self) -> u64 {
        const COLUMNS_PER_THREAD: usize = 1 << 24;
        const INSTRUCTIONS_PER_COLUMN: usize = 32;
        let Plan { layout, threads, depth, .. } = self.shared.plan;
        let weight = match &self.rule {
            CompiledRule::Programs(programs) => programs.of(0).cost / INSTRUCTIONS_PER_COLUMN,
            _ => 1,
        };
        let columns = (layout.x.span + 2) * (layout.y.span / threads + 2);
        ((COLUMNS_PER_THREAD / columns).max(depth) / weight.max(1)).next_power_of_two() as u64
    }

    /// About the fewest generations that run at full speed: enough passes that one short pass does
    /// not matter, and enough work to repay starting the threads.
    pub(super) fn efficient_run(&self) -> u64 {
        let Plan { threads, depth, .. } = self.shared.plan;
        let for_threads = if threads > 1 { self.generations_per_report() / 2 } else { 0 };
        for_threads.max(8 * depth as u64)
    }

    /// `phase` is the parity of the generation that the cells are in.
    pub(super) fn advance(&mut self, generations: u64, phase: usize) {
        self.tune_if_due(generations);
        let Board { shared, rule, bands, is_stale, .. } = self;
        let advance = |band: &mut Band, taken: u64, generations, is_stale| {
            let phase = (phase + (taken % 2) as usize) % 2;
            rule.run(Advance { shared, band, generations, phase, is_stale });
        };
        let is_stale = std::mem::take(is_stale);
        if let [band] = &mut bands[..] {
            return advance(band, 0, generations, is_stale);
        }
        let (depth, threads) = (shared.plan.depth as u64, shared.plan.threads_for(generations));

        // Each round is a pass, after one that only sends the halos if they are stale.
        let extra = u64::from(is_stale);
        work_in_rounds(bands, extra + generations.div_ceil(depth), threads, |band, round| {
            match round.checked_sub(extra) {
                None => advance(band, 0, 0, true),
                Some(passes) => {
                    let taken = passes * depth;
                    advance(band, taken, depth.min(generations - taken), false);
                }
            }
        });
    }
}
