//! The parts of a search that are still to do. Each runs for a bounded time, and leaves smaller ones.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use serde::{Deserialize, Serialize};

/// A part of the search space. It can be run on any rank, and after any checkpoint.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Task {
    /// The lowest is the most promising.
    pub(super) cost: u32,
    /// How much has been decided. The deepest has the least left to search.
    pub(super) depth: u32,
    /// What only its method can read.
    pub(super) data: Vec<u32>,
}

impl Task {
    /// A task that is taken deepest first.
    pub(super) fn deepest_first(data: Vec<u32>) -> Self {
        Task { cost: !(data.len() as u32), depth: data.len() as u32, data }
    }

    fn bytes(&self) -> u128 {
        /// The heap's room to grow, and the allocator's own words.
        const OVERHEAD: usize = 2 * size_of::<(u32, Task)>() + 16;
        (OVERHEAD + size_of_val(&self.data[..])) as u128
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    tasks: BinaryHeap<Reverse<(u32, Task)>>,
    bytes: u128,
    /// Whether the deepest go first, and not the most promising. The queue then hardly grows.
    is_full: bool,
}

impl Queue {
    pub(super) fn len(&self) -> usize {
        self.tasks.len()
    }

    pub(super) fn bytes(&self) -> u128 {
        self.bytes
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().map(|Reverse((_, task))| task)
    }

    pub(super) fn push(&mut self, mut task: Task) {
        task.data.shrink_to_fit();
        self.bytes += task.bytes();
        self.tasks.push(Reverse((if self.is_full { !task.depth } else { task.cost }, task)));
    }

    /// Takes up to `count` tasks, in an order that keeps the rest to about `room` bytes.
    pub(super) fn take(&mut self, count: usize, room: u128) -> Vec<Task> {
        let is_full = self.bytes > if self.is_full { room / 2 } else { room };
        if is_full != self.is_full {
            let old = std::mem::replace(self, Queue { is_full, ..Queue::default() });
            old.tasks.into_iter().for_each(|Reverse((_, task))| self.push(task));
        }
        let next = std::iter::from_fn(|| self.tasks.pop()).map(|Reverse((_, task))| task);
        let taken: Vec<_> = next.take(count).collect();
        self.bytes -= taken.iter().map(Task::bytes).sum::<u128>();
        taken
    }
}
