//! A bounded board, or a batch of them, in the interleaved layout.

use super::band::{Band, Links};
use super::crew::work_in_rounds;
use super::layout::{Layout, Shape};
use super::plan::Plan;
use super::seam::Seam;
use super::step::{Advance, Setting};
use crate::engine::cycle::Detector;
use crate::engine::{Run, strip_rows};
use crate::error::Result;
use crate::geometry::{Bounds, Edges};
use crate::grid::Grid;
use crate::kernel::CompiledRule;
use crate::memory;
use crate::options::Options;
use crate::rule::Rule;
use crate::simd::Cpu;

pub(super) struct Board {
    pub(super) setting: Setting,
    pub(super) states: usize,
    rule: CompiledRule,
    bands: Vec<Band>,
    ghosts_are_stale: bool,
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
        let (Bounds { width, height, edges }, planes) = (bounds, rule.planes());
        let shape = Shape { width, height, boards, planes, vector_words: cpu.words() };
        let plan = Plan::new(shape, || options.thread_limit());

        let strip = Grid::bytes_needed(width, strip_rows(width).min(height), planes);
        let anchor = plan.bytes().min(Detector::BYTES as u128);
        memory::check(bytes_held + plan.bytes() + strip + anchor, options.memory)?;
        Self::with_plan(rule, edges, cpu, plan)
    }

    pub(super) fn with_plan(rule: &Rule, edges: Edges, cpu: Cpu, plan: Plan) -> Result<Self> {
        let band = |index| Band::new(plan.lines_of(index), plan.layout.line_words(), plan.depth);
        Ok(Board {
            setting: Setting {
                cpu,
                plan,
                across: Seam::across(&plan.layout, edges),
                down: Seam::down(&plan.layout, edges),
                walled: edges == Edges::Closed,
            },
            states: rule.states(),
            rule: CompiledRule::new(rule),
            bands: (0..plan.bands).map(band).collect::<Result<_>>()?,
            ghosts_are_stale: true,
        })
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.setting.plan.layout
    }

    pub(super) fn line(&self, line: usize) -> &[u64] {
        self.bands[self.band_of(line)].line(line)
    }

    pub(super) fn line_mut(&mut self, line: usize) -> &mut [u64] {
        self.ghosts_are_stale = true;
        let band = self.band_of(line);
        self.bands[band].line_mut(line)
    }

    fn band_of(&self, line: usize) -> usize {
        self.bands.partition_point(|band| band.lines.end <= line)
    }

    /// Every line, ghosts included. If these repeat, so do the cells.
    pub(super) fn lines(&self) -> impl Iterator<Item = &[u64]> + Clone {
        self.bands.iter().flat_map(|band| band.lines.clone().map(|line| band.line(line)))
    }

    /// How many generations to take between reports to the caller: a power of two that takes
    /// some milliseconds, which repays starting the threads, and is a whole number of passes.
    pub(super) fn slice(&self) -> u64 {
        const COLUMNS_PER_THREAD: usize = 1 << 24;
        let Plan { layout, threads, depth, .. } = self.setting.plan;
        let columns = (layout.x.span + 2) * (layout.y.span / threads + 2);
        (COLUMNS_PER_THREAD / columns).next_power_of_two().max(depth) as u64
    }

    /// Takes up to `steps` of the generations that remain in `run`, and returns how many.
    pub(super) fn take(&mut self, steps: u64, run: &mut Run) -> Result<u64> {
        let mut taken = 0;
        while let Some(slice) = run.next_steps(self.slice().min(steps - taken)) {
            self.advance(slice)?;
            run.took(slice)?;
            taken += slice;
        }
        Ok(taken)
    }

    /// If it fails, for want of memory, nothing has changed.
    pub(super) fn advance(&mut self, generations: u64) -> Result<()> {
        let Board { setting, rule, bands, ghosts_are_stale, .. } = self;
        let (setting, stale) = (&*setting, *ghosts_are_stale);
        if let [band] = &mut bands[..] {
            rule.run(Advance { setting, band, links: None, generations, ghosts_are_stale: stale });
        } else {
            let Plan { layout, depth, threads, .. } = setting.plan;
            let links = Links::circle(bands.len(), (depth + 1) * layout.line_words())?;
            let mut bands: Vec<_> = bands.iter_mut().zip(links).collect();
            // Round 0 only sends out the first halos. Each later round is a pass.
            let done_after = |round: u64| generations.min(round.saturating_mul(depth as u64));
            let rounds = generations.div_ceil(depth as u64) + 1;
            work_in_rounds(&mut bands, rounds, threads, |(band, links), round| {
                rule.run(Advance {
                    setting,
                    band,
                    links: Some(links),
                    generations: done_after(round) - done_after(round.saturating_sub(1)),
                    ghosts_are_stale: stale && round == 0,
                });
            });
        }
        *ghosts_are_stale = false;
        Ok(())
    }
}
