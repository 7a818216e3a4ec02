//! Every table of one HashLife, within one budget.

use std::ops::{Index, IndexMut};

use super::table::Table;
use crate::base::{Error, Result};
use crate::platform::memory::Budget;

/// A node of level `k` is 2^k cells wide. A leaf is 16 x 16.
pub(super) const LEAF_LEVEL: usize = 4;

/// Nodes of this level are stepped cell by cell.
pub(super) const BASE_LEVEL: usize = LEAF_LEVEL + 1;

/// What a table holds. Above the leaves, a key is the four quadrants of a square, in each layer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// The squares that others are made of. A memo is the centre after a [`Time::Full`] step.
    ///
    /// [`Time::Full`]: super::evolve::Time::Full
    Nodes,
    /// A memo is the centre after what is left of the current step.
    Rests,
    /// What `Nodes` and `Rests` are for squares of one layer, these are for squares of two.
    Pairs,
    PairRests,
    /// A memo says how a square moves.
    Flows,
}

impl Kind {
    pub(super) const ALL: [Kind; 5] =
        [Kind::Nodes, Kind::Rests, Kind::Pairs, Kind::PairRests, Kind::Flows];

    fn table(self, level: usize) -> Table {
        match self {
            _ if level <= LEAF_LEVEL => Table::new(8, 0),
            Kind::Nodes | Kind::Rests => Table::new(4, 1),
            Kind::Pairs | Kind::PairRests => Table::new(8, 2),
            Kind::Flows => Table::new(4, 4),
        }
    }
}

/// Names a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TableId {
    pub(super) level: usize,
    pub(super) kind: Kind,
}

impl TableId {
    /// Bit planes of 16 x 16 cells. Where a rule has one plane, they are the leaves.
    pub(super) const PLANES: TableId = TableId::nodes(LEAF_LEVEL - 1);

    /// Where a rule has more planes, a leaf is the ids of eight.
    pub(super) const STACKS: TableId = TableId::nodes(LEAF_LEVEL);

    pub(super) const fn nodes(level: usize) -> TableId {
        TableId { level, kind: Kind::Nodes }
    }

    #[inline]
    pub(super) fn number(self) -> usize {
        (self.level - Self::PLANES.level) * Kind::ALL.len() + self.kind as usize
    }

    pub(super) fn numbered(number: usize) -> TableId {
        let kinds = Kind::ALL.len();
        TableId { level: Self::PLANES.level + number / kinds, kind: Kind::ALL[number % kinds] }
    }
}

pub(super) struct Store {
    tables: Vec<Table>,
    /// The size of all tables, used or not, and a reserve.
    bytes: u128,
    /// What another engine holds within the same budget.
    pub(super) others_bytes: u128,
    budget: Budget,
}

impl Store {
    const LEAST_CAPACITY: usize = 16;
    const MANY_LEVELS: usize = 256;

    pub(super) fn new(cap: Option<u64>) -> Self {
        // The tables fill whatever they are given, and the program's own code takes some megabytes.
        let reserve = cap.map_or(0, |cap| (cap / 16).min(4 << 20));
        Store {
            tables: Vec::new(),
            bytes: reserve.into(),
            others_bytes: 0,
            budget: Budget::new(cap),
        }
    }

    pub(super) fn bytes(&self) -> u128 {
        self.bytes
    }

    /// Whether there is room for this much more.
    pub(super) fn has_room(&self, bytes: u128) -> bool {
        self.check_if_empty(self.bytes + bytes).is_ok()
    }

    /// Fails unless there would be room for this much if the tables were empty.
    pub(super) fn check_if_empty(&self, bytes: u128) -> Result<()> {
        self.budget.check(self.others_bytes + bytes)
    }

    pub(super) fn top_level(&self) -> usize {
        TableId::numbered(self.tables.len().saturating_sub(1)).level
    }

    /// Makes sure that the levels up to `level` have tables, in which the empty node can be read.
    pub(super) fn reach(&mut self, level: usize) -> Result<()> {
        while self.top_level() < level {
            let next = TableId::numbered(self.tables.len()).level;
            self.check_if_empty(self.bytes + Self::overhead(next))?;
            self.tables.extend(Kind::ALL.map(|kind| kind.table(next)));
            self.bytes += Self::overhead(next);
            self.resize(TableId::nodes(next), 0, Self::LEAST_CAPACITY)?;
        }
        Ok(())
    }

    pub(super) fn drop_above(&mut self, level: usize) {
        self.bytes -= (level + 1..=self.top_level()).map(Self::overhead).sum::<u128>();
        let first = TableId::nodes(level + 1).number();
        let table_ids = (first..self.tables.len()).map(TableId::numbered);
        self.bytes -= table_ids.map(|table_id| self.bytes_of(table_id)).sum::<u128>();
        self.tables.truncate(first);
    }

    /// What a level takes beside its entries. Its share of the recursion's stack, and of a
    /// snapshot, matters only where there are very many.
    fn overhead(level: usize) -> u128 {
        (Kind::ALL.len() * size_of::<Table>() + if level > Self::MANY_LEVELS { 1536 } else { 0 })
            as u128
    }

    /// Gives a table more room. Near the limit it takes less, so that the others have some too.
    pub(super) fn grow(&mut self, table_id: TableId) -> Result<()> {
        const SMALL: usize = 1 << 17;
        let (table, held) = (&self[table_id], self.bytes + self.others_bytes);
        let (len, entry_bytes) = (table.len(), self.bytes_an_entry(table_id) as u128);
        let capacity = table.capacity().max(len);
        let wanted = (capacity * if capacity < SMALL { 3 } else { 1 }).max(Self::LEAST_CAPACITY);
        let limit = self.budget.limit_at(held + 8 * wanted as u128 * entry_bytes);
        let least = (capacity / 8).max(Self::LEAST_CAPACITY);
        let affordable = (limit.saturating_sub(held) / 8 / entry_bytes).min(wanted as u128);
        let extra = least.max(affordable as usize);
        let needed = held + extra as u128 * entry_bytes;
        if needed > limit || capacity + extra > Table::MAX_CAPACITY {
            return Err(Error::OutOfMemory { needed, limit: limit.min(needed - 1) });
        }
        self.resize(table_id, len, capacity + extra)
    }

    /// Keeps the first `len` entries, and room for a few more, or for `wanted` in all.
    pub(super) fn shrink(&mut self, table_id: TableId, len: usize, wanted: usize) -> Result<()> {
        let capacity = wanted.max(len + len / 4 + Self::LEAST_CAPACITY);
        self.resize(table_id, len, capacity.min(self[table_id].capacity().max(len + 1)))
    }

    pub(super) fn clear(&mut self, table_id: TableId) {
        self.bytes -= self.bytes_of(table_id);
        self[table_id] = table_id.kind.table(table_id.level);
    }

    /// Clears these kinds on every level.
    pub(super) fn clear_all(&mut self, kinds: &[Kind]) {
        for level in BASE_LEVEL..=self.top_level() {
            kinds.iter().for_each(|&kind| self.clear(TableId { level, kind }));
        }
    }

    fn resize(&mut self, table_id: TableId, len: usize, capacity: usize) -> Result<()> {
        self.bytes -= self.bytes_of(table_id);
        let outcome = self[table_id].resize(len, capacity);
        self.bytes += self.bytes_of(table_id);
        // The system has refused, as under `ulimit -v`, so that is the limit from now on.
        outcome.map_err(|_| {
            let needed = self.bytes + (capacity * self[table_id].bytes_an_entry()) as u128;
            self.budget = Budget::new(Some(self.bytes as u64));
            Error::OutOfMemory { needed, limit: self.bytes }
        })
    }

    fn bytes_of(&self, table_id: TableId) -> u128 {
        let table = &self[table_id];
        (table.capacity().max(table.len()) * self.bytes_an_entry(table_id)) as u128
    }

    /// Where there are very many levels, their small tables leave gaps of about half their size in the
    /// heap as they grow and shrink.
    fn bytes_an_entry(&self, table_id: TableId) -> usize {
        self[table_id].bytes_an_entry() * if table_id.level > Self::MANY_LEVELS { 3 } else { 2 } / 2
    }
}

impl Index<TableId> for Store {
    type Output = Table;

    #[inline]
    fn index(&self, table_id: TableId) -> &Table {
        &self.tables[table_id.number()]
    }
}

impl IndexMut<TableId> for Store {
    fn index_mut(&mut self, table_id: TableId) -> &mut Table {
        &mut self.tables[table_id.number()]
    }
}
