//! Collecting garbage, between steps: marking from the top level down, then compacting from the
//! bottom up. Entries keep their order, so those that were made together stay together.

use super::leaves::PlaneKey;
use super::root::Root;
use super::store::{BASE_LEVEL, Kind, LEAF_LEVEL, Shelf, Store};
use super::table::Id;
use crate::bits;
use crate::error::Result;
use crate::pattern::Quadrants;
use crate::rows::MAX_PLANES;

/// What is kept beside the pattern's own nodes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    TheirFutures,
    Nothing,
}

/// The entries of one table that stay.
struct Marks {
    words: Vec<u64>,
    /// The marks before each word.
    earlier: Vec<Id>,
}

impl Marks {
    fn new(store: &Store, shelf: Shelf) -> Self {
        let mut words = vec![0; store[shelf].len() / 64 + 1];
        words[0] = 1;
        Marks { words, earlier: Vec::new() }
    }

    fn set(&mut self, id: Id) {
        self.words[id as usize / 64] |= 1 << (id % 64);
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
pub(super) fn collect(store: &mut Store, planes: usize, root: &mut Root, keep: Keep) -> Result<()> {
    store.clear_all(&[Kind::Rests, Kind::Pairs, Kind::PairRests, Kind::Flows]);
    store.drop_above(root.level);
    let mut marks = mark(store, planes, root, keep);

    let mut outcome = Ok(());
    let mut below: Option<Marks> = None;
    while let Some((shelf, mut own)) = marks.pop() {
        let view = store[shelf].view();
        for (new, old) in (0..).zip(own.ids()).skip(1) {
            match &below {
                None => view.overwrite(new, view.key::<PlaneKey>(old)),
                Some(below) if shelf == Shelf::STACKS => {
                    view.overwrite(
                        new,
                        view.key::<[Id; MAX_PLANES]>(old).map(|id| below.new_id(id)),
                    );
                }
                Some(below) => {
                    let ([future], is_known) = view.memo(old);
                    view.overwrite(new, view.key::<Quadrants>(old).map(|id| below.new_id(id)));
                    if is_known && keep == Keep::TheirFutures {
                        view.set_memo(new, [below.new_id(future)]);
                    }
                }
            }
        }
        outcome = outcome.and(store.shrink(shelf, own.count_up()));
        if shelf.level == root.level {
            root.layers = root.layers.map(|id| own.new_id(id));
        }
        below = Some(own);
    }
    outcome
}

/// From the root's table down.
fn mark(store: &Store, planes: usize, root: &Root, keep: Keep) -> Vec<(Shelf, Marks)> {
    let lowest = if planes == 1 { BASE_LEVEL } else { LEAF_LEVEL };
    let shelves = (lowest..=root.level).rev().map(Shelf::nodes).chain([Shelf::PLANES]);
    let mut marks: Vec<_> = shelves.map(|shelf| (shelf, Marks::new(store, shelf))).collect();
    root.layers.into_iter().for_each(|id| marks[0].1.set(id));
    for index in 1..marks.len() {
        let (above, rest) = marks.split_at_mut(index);
        let ((shelf, parents), children) = (&above[index - 1], &mut rest[0].1);
        let view = store[*shelf].view();
        for id in parents.ids() {
            if *shelf == Shelf::STACKS {
                view.key::<[Id; MAX_PLANES]>(id).into_iter().for_each(|id| children.set(id));
                continue;
            }
            view.key::<Quadrants>(id).into_iter().for_each(|id| children.set(id));
            if let (([future], true), Keep::TheirFutures) = (view.memo(id), keep) {
                children.set(future);
            }
        }
    }
    marks
}
