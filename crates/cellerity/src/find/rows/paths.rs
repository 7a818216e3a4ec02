//! Paths as the data of tasks. Each is stored as how many rows it shares with the one before, how many it adds, and
//! those rows.

use super::Row;
use super::strip::Strip;
use crate::find::tasks::Task;

const PATHS_A_TASK: usize = 64;

/// Reads the paths of a task, one after another.
pub(super) struct Reader<'a>(pub(super) &'a [u32]);

impl<'a> Iterator for Reader<'a> {
    /// How many rows of the last path stay, and those that follow them.
    type Item = (usize, &'a [Row]);

    fn next(&mut self) -> Option<Self::Item> {
        let (&[shared, added], rest) = self.0.split_first_chunk()?;
        let rows;
        (rows, self.0) = rest.split_at_checked(added as usize)?;
        Some((shared as usize, rows))
    }
}

pub(super) struct Writer<'a> {
    strip: &'a Strip,
    pub(super) tasks: Vec<Task>,
    paths_a_task: usize,
    /// How many more paths the last task takes.
    room: usize,
    /// How many rows have not changed since the last path.
    shared: usize,
}

impl<'a> Writer<'a> {
    pub(super) fn new(strip: &'a Strip) -> Self {
        Writer { strip, tasks: Vec::new(), paths_a_task: PATHS_A_TASK, room: 0, shared: 0 }
    }

    /// Puts the next paths in new tasks, of at most so many each.
    pub(super) fn start_tasks_of(&mut self, paths: usize) {
        (self.paths_a_task, self.room) = (paths, 0);
    }

    /// Notes that the next path may differ from the last one from `index` on.
    #[inline(always)]
    pub(super) fn change_from(&mut self, index: usize) {
        self.shared = self.shared.min(index);
    }

    pub(super) fn push(&mut self, path: &[Row]) {
        if self.room == 0 {
            self.tasks.push(Task { cost: u32::MAX, ..Task::default() });
            (self.room, self.shared) = (self.paths_a_task, 0);
        }
        let (cost, task) = (self.cost(path), self.tasks.last_mut().expect("there is one"));
        (task.cost, task.depth) = (task.cost.min(cost), task.depth.max(path.len() as u32));
        task.data.extend([self.shared, path.len() - self.shared].map(|rows| rows as u32));
        task.data.extend(&path[self.shared..]);
        (self.room, self.shared) = (self.room - 1, path.len());
    }

    /// A ship ends where its rows thin out, so such paths are followed further than others. A path's length counts
    /// too, so that none waits for ever. In a box, every path has the same length to go.
    fn cost(&self, path: &[Row]) -> u32 {
        const ROWS_A_CELL: u32 = 8;
        if self.strip.is_a_box() {
            return !(path.len() as u32);
        }
        let last = &path[path.len().saturating_sub(2 * self.strip.history)..];
        path.len() as u32 + ROWS_A_CELL * last.iter().map(|row| row.count_ones()).sum::<u32>()
    }
}
