//! Dropping the paths that have come to the same last rows as another. Without that, a search with a repeating
//! part would never end.
//!
//! A path is dropped only for one that is shorter, or as long and first in order. So the first of the shortest ships
//! is never lost, whatever is remembered. Most paths soon end, so only rows that have lasted for a task are looked up.

use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::Row;
use super::paths::{Reader, Writer};
use super::search::ROWS_A_TASK;
use super::strip::Strip;
use crate::find::tasks::Task;

/// So many rows of a path.
struct Prefix(Rc<[Row]>, usize);

impl Prefix {
    fn rows(&self) -> &[Row] {
        &self.0[..self.1]
    }
}

pub(super) struct Merge<'a> {
    strip: &'a Strip,
    seen: HashTable<Prefix>,
    hasher: DefaultHashBuilder,
    bytes: u128,
    room: u128,
}

impl<'a> Merge<'a> {
    pub(super) fn new(strip: &'a Strip, room: u128) -> Self {
        Merge { strip, seen: HashTable::new(), hasher: Default::default(), bytes: 0, room }
    }

    pub(super) fn without_repeats(&mut self, task: Task) -> Option<Task> {
        if self.bytes > self.room {
            (self.seen, self.bytes) = Default::default();
        }
        let (mut path, mut keeps) = (Vec::new(), Vec::new());
        // How far the path has been looked up, and whether it repeats another there.
        let (mut checked, mut is_repeat) = (0, false);
        for (shared, rows) in Reader(&task.data) {
            path.truncate(shared);
            path.extend(rows);
            is_repeat &= checked <= shared;
            let end = path.len().saturating_sub(ROWS_A_TASK);
            let start = end.saturating_sub(ROWS_A_TASK).max(self.strip.last_start + 1);
            checked = checked.min(shared);
            if !is_repeat && checked.max(start) < end {
                let repeat = self.first_repeat(&path[..end], checked.max(start) + 1);
                (checked, is_repeat) = (repeat.unwrap_or(end), repeat.is_some());
            }
            keeps.push(!is_repeat);
        }
        if keeps.iter().all(|&keep| keep) {
            return Some(task);
        }
        let mut kept = Writer::new(self.strip);
        for ((shared, rows), keep) in Reader(&task.data).zip(keeps) {
            path.truncate(shared);
            path.extend(rows);
            kept.change_from(shared);
            keep.then(|| kept.push(&path));
        }
        kept.tasks.pop()
    }

    /// Remembers the path at each length from `shortest` on, until it repeats a better one. Returns that length.
    fn first_repeat(&mut self, path: &[Row], shortest: usize) -> Option<usize> {
        let Merge { strip, seen, hasher, bytes, .. } = self;
        let cycle = strip.cycle();
        let hash = |rows: &[Row]| hasher.hash_one(state(rows, strip.history, cycle));
        let mut whole = None;
        (shortest..=path.len()).find(|&length| {
            let ours = &path[..length];
            let is_alike = |other: &Prefix| {
                state(ours, strip.history, cycle) == state(other.rows(), strip.history, cycle)
                    && strip.shorter_periods(ours) == strip.shorter_periods(other.rows())
            };
            let entry = seen.entry(hash(ours), is_alike, |other| hash(other.rows()));
            if let Entry::Occupied(other) = &entry {
                let theirs = other.get().rows();
                let order = (theirs.len(), theirs).cmp(&(length, ours));
                if order.is_le() {
                    return order.is_lt();
                }
            }
            let whole = whole.get_or_insert_with(|| {
                *bytes += size_of_val(path) as u128;
                Rc::<[Row]>::from(path)
            });
            *bytes += 3 * size_of::<Prefix>() as u128;
            entry.insert(Prefix(whole.clone(), length));
            false
        })
    }
}

/// All that decides what can follow these rows.
fn state(rows: &[Row], history: usize, cycle: usize) -> (&[Row], usize) {
    (&rows[rows.len() - history..], rows.len() % cycle)
}
