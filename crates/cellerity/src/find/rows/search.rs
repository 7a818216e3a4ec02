//! One task of a search by rows: each of its paths is taken some rows further, in every way.

use super::Row;
use super::look_ahead::LookAhead;
use super::paths::{Reader, Writer};
use super::strip::Strip;
use super::table::Tables;
use crate::base::Result;
use crate::find::method::Job;
use crate::find::tasks::Task;

/// The most rows that a task adds to a path. Few paths get so far, so little is stored or worked out again.
pub(super) const ROWS_A_TASK: usize = 32;

/// A millisecond or two.
const STEPS_A_TASK: u64 = 1 << 14;

pub(super) struct Search<'a, const PARTS: usize> {
    strip: &'a Strip,
    ahead: LookAhead<'a, PARTS>,
    /// For each row, the population of its phase down to there. It is kept only under a bound.
    populations: Vec<u64>,
    bound: Option<u64>,
    /// The length at which a path is left for later.
    horizon: usize,
    end_of_box: Option<usize>,
    steps: u64,
    left: Writer<'a>,
    /// The paths whose patterns are whole.
    ended: Vec<Vec<Row>>,
    deepest: usize,
    deepest_path: Vec<Row>,
}

impl<'a, const PARTS: usize> AsMut<LookAhead<'a, PARTS>> for Search<'a, PARTS> {
    fn as_mut(&mut self) -> &mut LookAhead<'a, PARTS> {
        &mut self.ahead
    }
}

impl<'a, const PARTS: usize> Search<'a, PARTS> {
    pub(super) fn new(strip: &'a Strip, tables: &'a Tables<PARTS>) -> Self {
        Search {
            strip,
            ahead: LookAhead::new(strip, tables),
            populations: Vec::new(),
            bound: None,
            horizon: 0,
            end_of_box: strip.end_of_box(),
            steps: 0,
            left: Writer::new(strip),
            ended: Vec::new(),
            deepest: 0,
            deepest_path: Vec::new(),
        }
    }

    pub(super) fn run(&mut self, task: &Task, job: &mut Job) -> Result<()> {
        let (strip, progress) = (self.strip, job.progress);
        (self.steps, self.bound, self.deepest) = (0, progress.bound, progress.deepest as usize);
        let empty = vec![0; if task.data.is_empty() { strip.first } else { 0 }];
        let root = task.data.is_empty().then_some((0, &empty[..]));
        // The look-ahead has been worked out for these rows of the path.
        let mut known = 0..0;
        let mut is_spent = false;
        for (done, (shared, rows)) in root.into_iter().chain(Reader(&task.data)).enumerate() {
            let length = shared + rows.len();
            self.ahead.reserve(length + ROWS_A_TASK);
            self.ahead.path[shared..length].copy_from_slice(rows);
            self.left.change_from(shared);
            if self.steps >= STEPS_A_TASK {
                // The other paths are likely to take as long, so they become work for several threads.
                if !std::mem::replace(&mut is_spent, true) {
                    self.left.start_tasks_of(done.max(2));
                }
                self.left.push(&self.ahead.path[..length]);
                continue;
            }
            // Older rows would add little to what the last two periods rule out.
            let start = (length - 2 * strip.period).max(strip.first);
            known.end = known.end.min(shared);
            if known.start <= start && start < known.end {
                self.ahead.undo(known.end);
            } else {
                self.ahead.restart(start);
                known = start..start;
            }
            while known.end < length && self.ahead.choose_again(known.end) {
                known.end += 1;
            }
            if known.end == length && self.is_within_bound(0..length) {
                self.horizon = length + ROWS_A_TASK;
                self.extend(length);
            }
        }

        let report = &mut job.report;
        report.steps = self.steps;
        report.tasks = std::mem::replace(&mut self.left, Writer::new(strip)).tasks;
        let is_deeper = self.deepest > progress.deepest as usize;
        report.partial = is_deeper.then(|| (self.deepest as u32, strip.cells(&self.deepest_path)));
        let mut ended = std::mem::take(&mut self.ended);
        ended.sort_by_key(|path| path.iter().map(|row| row.count_ones()).sum::<u32>());
        for path in ended {
            if job.offer(strip.cells(&path))?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Counts these rows, and returns whether some phase is still small enough.
    #[inline(always)]
    fn is_within_bound(&mut self, rows: std::ops::Range<usize>) -> bool {
        let Some(bound) = self.bound else { return true };
        let (period, end) = (self.strip.period, rows.end);
        self.populations.truncate(rows.start);
        for index in rows {
            let above = index.checked_sub(period).map_or(0, |above| self.populations[above]);
            self.populations.push(above + u64::from(self.strip.population(self.ahead.path[index])));
        }
        self.populations[end - period..].iter().any(|&cells| cells <= bound)
    }

    fn extend(&mut self, index: usize) {
        LookAhead::for_each_choice(self, index, |this, row, place| this.try_row(index, row, place));
    }

    fn try_row(&mut self, index: usize, row: Row, place: usize) {
        self.steps += 1;
        self.ahead.path[index] = row;
        self.left.change_from(index);
        if self.strip.is_redundant(&self.ahead.path[..=index]) {
            return;
        }
        if self.is_within_bound(index..index + 1) && self.ahead.choose(index, place) {
            self.arrive(index + 1);
        }
        self.ahead.undo(index);
    }

    /// Goes on from a path of this length.
    #[inline(always)]
    fn arrive(&mut self, length: usize) {
        let (strip, path) = (self.strip, &self.ahead.path[..length]);
        let (front, last) = path.split_at(length - strip.history);
        if length > self.deepest {
            self.deepest = length;
            path.clone_into(&mut self.deepest_path);
        }
        if last.iter().rev().all(|&row| row == 0) {
            let ending = (front[front.len() - 1] != 0).then(|| strip.shorter_periods(path));
            if ending == Some(0) {
                self.ended.push(path.into());
            }
            let is_full = self.end_of_box.is_some_and(|end| length >= end);
            if is_full || ending.is_some_and(|periods| !strip.may_go_on(periods)) {
                return;
            }
        }
        if length == self.horizon || self.steps >= STEPS_A_TASK {
            self.left.push(path);
        } else {
            self.extend(length);
        }
    }
}
