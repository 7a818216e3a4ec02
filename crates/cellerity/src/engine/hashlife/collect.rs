//! Collecting garbage, between steps: marking from the top level down, then compacting from the
//! bottom up. Entries keep their order, so those that were made together stay together.

use super::leaves::PlaneKey;
use super::root::Root;
use super::store::{BASE_LEVEL, Kind, LEAF_LEVEL, Store, TableId};
use super::table::Id;
use crate::base::{Result, bits};
use crate::cells::Quadrants;
use crate::cells::rows::MAX_PLANES;

/// What is kept beside the pattern's own nodes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Retain {
    /// As many of the upper levels as fit in [`SHARE_KEPT`], whole, and every node and memo that
    /// they lead to. Those took the most work, and they hold what an unfinished step has achieved.
    UpperLevels,
    Nothing,
}

/// The share of the tables' bytes that is kept. With much less, most low levels would be made again.
const SHARE_KEPT: f64 = 0.6;

/// The entries of one table that stay.
struct Marks {
    words: Vec<u64>,
    /// The marks before each word.
    earlier: Vec<Id>,
}

impl Marks {
    fn new(store: &Store, table_id: TableId) -> Self {
        let mut words = vec![0; store[table_id].len() / 64 + 1];
        words[0] = 1;
        Marks { words, earlier: Vec::new() }
    }

    fn set(&mut self, id: Id) {
        self.words[id as usize / 64] |= 1 << (id % 64);
    }

    fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn ids(&self) -> impl Iterator<Item = Id> {
        let of_word = |(index, &word)| bits::ones(word).map(move |bit| (64 * index + bit) as Id);
        self.words.iter().enumerate().flat_map(of_word)
    }

    /// Returns how many there are.
    fn count_up(&mut self) -> usize {
        self.words.iter().fold(0, |count, word| {
            self.earlier.push(count as Id);
            count + word.count_ones() as usize
        })
    }

    fn new_id(&self, id: Id) -> Id {
        let (word, bit) = (id as usize / 64, id as usize % 64);
        self.earlier[word] + (self.words[word] & bits::low_mask(bit)).count_ones()
    }
}

/// After an error too, `root` is right and can be read.
pub(super) fn collect(
    store: &mut Store,
    planes: usize,
    root: &mut Root,
    keep: Retain,
) -> Result<()> {
    let room = (SHARE_KEPT * store.bytes() as f64) as usize;
    store.clear_all(&[Kind::Rests, Kind::Pairs, Kind::PairRests, Kind::Flows]);
    store.drop_above(root.level);
    let upper = (keep == Retain::UpperLevels).then(|| mark_upper_levels(store, planes, root, room));
    let (mut marks, keeps_memos) = match upper.flatten() {
        Some(marks) => (marks, true),
        None => (mark(store, planes, root, None, usize::MAX).expect("there is no limit"), false),
    };

    let mut outcome = Ok(());
    let mut below: Option<Marks> = None;
    while let Some((table_id, mut own)) = marks.pop() {
        let view = store[table_id].view();
        for (new, old) in (0..).zip(own.ids()).skip(1) {
            match &below {
                None => view.overwrite(new, view.key::<PlaneKey>(old)),
                Some(below) if table_id == TableId::STACKS => {
                    view.overwrite(
                        new,
                        view.key::<[Id; MAX_PLANES]>(old).map(|id| below.new_id(id)),
                    );
                }
                Some(below) => {
                    let ([future], is_known) = view.memo(old);
                    view.overwrite(new, view.key::<Quadrants>(old).map(|id| below.new_id(id)));
                    if is_known && keeps_memos {
                        view.set_memo(new, [below.new_id(future)]);
                    }
                }
            }
        }
        // The tables are likely to fill as they did before, and growing means indexing again.
        let wanted = if keeps_memos { store[table_id].len() / 10 * 9 } else { 0 };
        outcome = outcome.and(store.shrink(table_id, own.count_up(), wanted));
        if table_id.level == root.level {
            root.layers = root.layers.map(|id| own.new_id(id));
        }
        below = Some(own);
    }
    outcome
}

/// The pattern's own.
pub(super) fn count_nodes(store: &Store, planes: usize, root: &Root) -> usize {
    let marks = mark(store, planes, root, None, usize::MAX).expect("there is no limit");
    marks.iter().map(|(_, marks)| marks.count()).sum()
}

fn mark_upper_levels(
    store: &Store,
    planes: usize,
    root: &Root,
    room: usize,
) -> Option<Vec<(TableId, Marks)>> {
    let (mut best, mut levels) = (None, BASE_LEVEL..root.level + 2);
    while !levels.is_empty() {
        let middle = levels.start.midpoint(levels.end - 1);
        match mark(store, planes, root, Some(middle), room) {
            Some(marks) => (best, levels.end) = (Some(marks), middle),
            None => levels.start = middle + 1,
        }
    }
    best
}

/// From the root's table down. Given `whole_from`, it marks all nodes from that level up, and
/// follows memos too. It gives up when the marked entries take more bytes than `room`.
fn mark(
    store: &Store,
    planes: usize,
    root: &Root,
    whole_from: Option<usize>,
    mut room: usize,
) -> Option<Vec<(TableId, Marks)>> {
    let lowest = if planes == 1 { BASE_LEVEL } else { LEAF_LEVEL };
    let mut marks: Vec<(TableId, Marks)> = Vec::new();
    for table_id in (lowest..=root.level).rev().map(TableId::nodes).chain([TableId::PLANES]) {
        let mut own = Marks::new(store, table_id);
        match marks.last() {
            _ if whole_from.is_some_and(|level| table_id.level >= level) => {
                (0..store[table_id].len() as Id).for_each(|id| own.set(id))
            }
            None => root.layers.into_iter().for_each(|id| own.set(id)),
            Some((TableId::STACKS, parents)) => {
                let view = store[TableId::STACKS].view();
                let planes = parents.ids().flat_map(|id| view.key::<[Id; MAX_PLANES]>(id));
                planes.for_each(|id| own.set(id));
            }
            Some((above, parents)) => {
                let view = store[*above].view();
                for id in parents.ids() {
                    view.key::<Quadrants>(id).into_iter().for_each(|id| own.set(id));
                    if let (([future], true), Some(_)) = (view.memo(id), whole_from) {
                        own.set(future);
                    }
                }
            }
        }
        room = room.checked_sub(own.count() * store[table_id].bytes_an_entry())?;
        marks.push((table_id, own));
    }
    Some(marks)
}
