//! The cells on a device, and the host's copy of them from some generations before.
//!
//! A device can be lost at any moment, with all that is in its memory. The copy is what is left then.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::board::Board;
use super::device::{self, Class, Opener};
use super::layout::Layout;
use super::shader::RuleCode;
use super::survey::Findings;
use super::tuning::Tuning;
use crate::base::{Count, EngineKind, Error, Result, never_cancel};
use crate::cells::Grid;
use crate::engine::{Intake, Run};
use crate::jobs::Options;
use crate::platform::{Instant, memory, threads};
use crate::rule::Rule;

/// A long run makes a copy this often, unless that would take over a fiftieth of its time.
const BETWEEN_COPIES: Duration = Duration::from_secs(10);

pub(super) struct Cells {
    copy: Grid,
    /// The generations that the device has taken since, and the parity of the copy's.
    lead: u64,
    phase: usize,
    next_copy: Instant,
    /// `None` once the device has failed.
    board: Option<Board>,
    /// Whether the board has the present cells. If not, the copy has.
    is_uploaded: bool,
    findings: Option<Arc<Findings>>,
    pub(super) transfer_time: Arc<Mutex<Duration>>,
    open: Opener,
    pub(super) code: Arc<RuleCode>,
    rule: Rule,
    options: Options,
}

impl Cells {
    /// An empty board.
    pub(super) fn new(
        open: Opener,
        transfer_time: Arc<Mutex<Duration>>,
        rule: &Rule,
        options: &Options,
    ) -> Result<Self> {
        let code = Arc::new(RuleCode::new(rule)?);
        let board = new_board(open, &code, options)?;
        let mut copy = Grid::blank(code.bounds.width, code.bounds.height);
        copy.ensure_planes(code.planes);
        Ok(Cells {
            copy,
            lead: 0,
            phase: 0,
            next_copy: Instant::now(),
            board: Some(board),
            is_uploaded: false,
            findings: None,
            transfer_time,
            open,
            code,
            rule: rule.clone(),
            options: options.clone(),
        })
    }

    /// Asks for up to `most` generations of `run`, and returns how many.
    pub(super) fn step(&mut self, most: u64, run: &mut Run) -> Result<u64> {
        if self.board.is_none() {
            self.board = Some(new_board(self.open, &self.code, &self.options)?);
        }
        if !self.is_uploaded {
            let start = Instant::now();
            self.board.iter_mut().try_for_each(|board| board.upload(&self.copy))?;
            self.is_uploaded = true;
            self.transferred_since(start);
        } else if Instant::now() >= self.next_copy {
            self.fetch()?;
        }
        if self.lead == 0 {
            self.phase = run.phase();
        }
        let board = self.board.as_mut().expect("it was made above");
        let steps = board.pass(most, run.phase(), || run.check_in())?;
        (self.lead, self.findings) = (self.lead + steps, None);
        Ok(steps)
    }

    /// Waits for the generations that were asked for.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.board.iter_mut().try_for_each(Board::finish)
    }

    /// Brings the copy up to date. If that fails, it is as it was.
    pub(super) fn fetch(&mut self) -> Result<&Grid> {
        if let Some(board) = self.board.as_mut().filter(|_| self.lead > 0) {
            let start = Instant::now();
            (self.copy, self.lead) = (board.download()?, 0);
            self.transferred_since(start);
        }
        Ok(&self.copy)
    }

    fn transferred_since(&mut self, start: Instant) {
        *threads::lock(&self.transfer_time) += start.elapsed();
        self.next_copy = Instant::now() + BETWEEN_COPIES.max(50 * start.elapsed());
    }

    pub(super) fn survey(&mut self) -> Result<Arc<Findings>> {
        let findings = match (self.findings.take(), &mut self.board) {
            (Some(findings), _) => findings,
            (None, Some(board)) if self.is_uploaded => Arc::new(board.survey()?),
            _ => Arc::new(Findings::of(&self.copy, self.code.states)),
        };
        Ok(self.findings.insert(findings).clone())
    }

    /// Leaves only the copy, and returns by how many generations the cells have gone back.
    pub(super) fn give_up_device(&mut self) -> u64 {
        let board = self.board.take();
        if device::is_forked() {
            // Freeing it would wait for the driver's threads, which stayed in the parent.
            std::mem::forget(board);
        }
        (self.is_uploaded, self.findings) = (false, None);
        std::mem::take(&mut self.lead)
    }

    /// The present cells, whatever has become of the device.
    pub(super) fn present(&mut self) -> &Grid {
        if let Err(error) = self.fetch() {
            self.recover(&error);
        }
        &self.copy
    }

    pub(super) fn present_mut(&mut self) -> &mut Grid {
        self.present();
        (self.is_uploaded, self.findings) = (false, None);
        &mut self.copy
    }

    /// The present findings, whatever has become of the device.
    pub(super) fn findings(&mut self) -> Arc<Findings> {
        self.survey().unwrap_or_else(|error| {
            self.recover(&error);
            Arc::new(Findings::of(&self.copy, self.code.states))
        })
    }

    /// Between runs the generation cannot go back, so the processor takes the lost ones again.
    fn recover(&mut self, error: &Error) {
        let lost = self.give_up_device();
        self.options
            .warn(format_args!("{error}; the processor takes its last {lost} generations again"));
        self.replay(lost).expect("the memory for a second copy was there at the start");
    }

    /// The host's copy, and the next while that is renewed.
    pub(super) fn bytes(&self) -> u128 {
        2 * Grid::bytes_needed(self.copy.width(), self.copy.height(), self.code.planes)
    }

    fn replay(&mut self, steps: u64) -> Result<()> {
        // The cap is left out, since nothing could be done about a refusal.
        let mut options = self.options.clone().with_engine(EngineKind::Dense);
        options.memory = None;
        let area = self.rule.topology().area().unwrap_or_default();
        let mut intake = Intake::new(area.clone(), &self.rule, &options)?;
        intake.write(&area.corner(), &self.copy)?;
        let (mut engine, mut generation) = (intake.finish()?, Count::from(self.phase as u64));
        engine.advance(&mut Run::new(&mut generation, steps.into(), &mut |_| never_cancel(())))?;
        self.copy.reset(self.copy.height());
        engine.cells().read(&area.corner(), &mut self.copy)
    }
}

impl Drop for Cells {
    fn drop(&mut self) {
        self.give_up_device();
    }
}

fn new_board(open: Opener, code: &Arc<RuleCode>, options: &Options) -> Result<Board> {
    // A new copy is made beside the old one.
    let copies = 2 * Grid::bytes_needed(code.bounds.width, code.bounds.height, code.planes);
    memory::check(copies, options.memory)?;
    let device = open()?;
    let layout =
        Layout::new(code, Tuning::chosen(device.class, options)?, device.largest_buffer())?;
    if device.class != Class::Discrete {
        memory::check(copies + layout.bytes(), options.memory)?;
    }
    let Layout { depth, slabs, .. } = layout;
    options.log(format_args!(
        "gpu is {}: {} gates a step, passes of {depth}, slabs: {slabs}",
        device.adapter, code.gates
    ));
    Board::new(device, code.clone(), layout)
}
