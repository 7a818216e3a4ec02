//! `auto`: moving a run to a GPU and back.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::history::Timing;
use super::offload::{Offload, ReturnReason};
use super::{Holder, Intake, Selector, check};
use crate::base::{EngineKind, Error, Result};
use crate::cells::{Storage, for_each_strip};
use crate::engine::{Run, gpu};
use crate::platform::threads;
use crate::rule::Rule;

/// A GPU that the run may be moved to. One that fails is not tried again.
pub(super) struct GpuCandidate {
    open: gpu::Opener,
    offload: Offload,
    cells: f64,
    /// What the GPU's engine has spent on moving cells, since the last slice.
    transfer_time: Arc<Mutex<Duration>>,
}

impl GpuCandidate {
    pub(super) fn new(rule: &Rule) -> Option<Self> {
        /// A smaller board cannot keep a GPU busy.
        const FEWEST_CELLS: f64 = 4e6;
        let cells =
            rule.topology().bounds().map(|board| board.width as f64 * board.height as f64)?;
        (cfg!(feature = "gpu") && cells >= FEWEST_CELLS).then(|| GpuCandidate {
            open: gpu::open_real,
            offload: Offload::new(cells * rule.planes() as f64),
            cells,
            transfer_time: Arc::default(),
        })
    }

    pub(super) fn take_transfer_seconds(&self) -> f64 {
        std::mem::take(&mut *threads::lock(&self.transfer_time)).as_secs_f64()
    }
}

impl Selector {
    /// `fetching` is the seconds that the caller spent on getting cells from the GPU before `slice`.
    pub(super) fn consider_gpu(&mut self, slice: Timing, fetching: f64, run: &Run) -> Result<()> {
        /// Gates times cells a second, hoped for on a fast GPU. Only a trial can tell how slow this one is.
        const BEST_RATE: f64 = 5e14;
        let Selector { gpu: Some(candidate), rule, options, .. } = self else { return Ok(()) };
        // The transfers within the slice are in its time already.
        candidate.take_transfer_seconds();
        if self.kind != EngineKind::Gpu {
            let gates = || check(EngineKind::Gpu, rule, options).and_then(|()| gpu::gates(rule));
            let best_pace = || {
                gates().map_or(f64::INFINITY, |gates| candidate.cells * gates as f64 / BEST_RATE)
            };
            if candidate.offload.on_processor(slice, run.remaining().to_f64(), best_pace) {
                self.take_gpu(run);
            }
            return Ok(());
        }
        let why = match candidate.offload.on_gpu(slice, fetching) {
            None => return Ok(()),
            Some(ReturnReason::Slower) => "the GPU is slower",
            Some(ReturnReason::FetchedTooOften) => "the cells are fetched too often",
            Some(ReturnReason::TimeToCompare) => "to see whether that has become faster",
        };
        options.log(format_args!("{}: {why}", back_from_gpu(run)));
        self.leave_gpu()
    }

    pub(super) fn leave_lost_gpu(&mut self, error: &Error, run: &Run) -> Result<()> {
        self.gpu = None;
        self.options.warn(format_args!("{}: {error}", back_from_gpu(run)));
        self.leave_gpu()
    }

    fn take_gpu(&mut self, run: &Run) {
        let Some(candidate) = self.gpu.take() else { return };
        let (Selector { rule, options, .. }, cells) = (&*self, self.cells());
        // Having no GPU is nothing to warn of.
        if let Err(absence @ Error::Device(_)) = (candidate.open)() {
            return options.log(format_args!("staying on the processor: {absence}"));
        }
        let area = rule.topology().area().unwrap_or_default();
        let gpu = gpu::create(candidate.open, candidate.transfer_time.clone(), rule, options);
        let gpu = gpu.and_then(|mut gpu| {
            match cells.storage() {
                Storage::Board => for_each_strip(&area, |corner, window| {
                    cells.read(corner, window).and_then(|()| gpu.write(corner, window))
                })?,
                _ => gpu.write(&area.corner(), &cells.pattern(None)?.to_grid(&area)?)?,
            }
            Ok(gpu)
        });
        match gpu {
            Ok(gpu) => {
                let generation = run.generation().abridged();
                options.log(format_args!(
                    "gpu from generation {generation}: the run is long enough to repay the move"
                ));
                (self.kind, self.holder) = (EngineKind::Gpu, Holder::Other(gpu));
                (self.planner, self.gpu) = (None, Some(candidate));
            }
            Err(error) => options.warn(format_args!(
                "the run stays on the processor, as it cannot use the GPU: {error}"
            )),
        }
    }

    fn leave_gpu(&mut self) -> Result<()> {
        let area = self.rule.topology().area().unwrap_or_default();
        let mut intake = Intake::new(area.clone(), &self.rule, &self.options)?;
        for_each_strip(&area, |corner, window| {
            self.cells().read(corner, window).and_then(|()| intake.write(corner, window))
        })?;
        let on_processor = intake.finish()?;
        *self = Selector { gpu: self.gpu.take(), ..on_processor };
        Ok(())
    }

    /// Makes the run move to the device that `open` gives, after its first slice.
    #[cfg(all(test, feature = "gpu"))]
    pub(in crate::engine) fn move_to_gpu_at_once(&mut self, open: gpu::Opener) {
        let candidate = self.gpu.as_mut().expect("the board is large");
        (candidate.open, candidate.offload) = (open, Offload::eager());
    }
}

fn back_from_gpu(run: &Run) -> String {
    format!("back on the processor from generation {}", run.generation().abridged())
}
