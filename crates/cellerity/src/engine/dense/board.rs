//! A bounded board, or a batch of them, in the interleaved layout.

use std::sync::OnceLock;
use std::thread;

use super::band::{Band, Links};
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
        let Plan { layout, bands, depth, .. } = self.setting.plan;
        let columns = (layout.x.span + 2) * (layout.y.span / bands + 2);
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

    /// Fails only if a thread cannot be started, and then changes nothing.
    pub(super) fn advance(&mut self, generations: u64) -> Result<()> {
        let Board { setting, rule, bands, ghosts_are_stale, .. } = self;
        let (setting, rule, stale) = (&*setting, &*rule, *ghosts_are_stale);
        let advance = |band: &mut Band, links| {
            rule.run(Advance { setting, band, links, generations, ghosts_are_stale: stale });
        };
        if let [band] = &mut bands[..] {
            advance(band, None);
        } else {
            let buffer_words = (setting.plan.depth + 1) * setting.plan.layout.line_words();
            let links = Links::circle(bands.len(), buffer_words)?;
            all_or_none(bands.iter_mut().zip(links), |(band, links)| advance(band, Some(links)))?;
        }
        *ghosts_are_stale = false;
        Ok(())
    }
}

/// Does every task on a thread of its own, the first on this one. If a thread cannot be started,
/// none is done.
///
/// The threads last no longer than the call, so an idle universe holds none and survives a `fork`.
pub(super) fn all_or_none<T: Send>(
    mut tasks: impl Iterator<Item = T>,
    work: impl Fn(T) + Sync,
) -> Result<()> {
    let (all_started, own_task) = (OnceLock::<bool>::new(), tasks.next());
    thread::scope(|scope| {
        let (all_started, work) = (&all_started, &work);
        let started = tasks.try_for_each(|task| {
            let wait_then_work = move || all_started.wait().then(|| work(task));
            thread::Builder::new().spawn_scoped(scope, wait_then_work).map(drop)
        });
        if *all_started.get_or_init(|| started.is_ok()) {
            own_task.map(work);
        }
        started.map_err(|error| {
            std::io::Error::new(error.kind(), format!("cannot start a thread: {error}")).into()
        })
    })
}
