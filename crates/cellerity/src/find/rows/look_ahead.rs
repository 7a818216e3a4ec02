//! The candidates for the rows that are still to be chosen.
//!
//! A row's *list* is made as soon as the three rows that restrict it are known, which is most of a period before its
//! turn. Let `a` be a candidate, and `b` one for the same row a generation earlier. Then `a` must come of `b` and some
//! row `c` below that, and `c` in turn must come of one of the pairs by which `b` was kept. So each list is made from
//! the one before, and reaches three generations back with the work of one. A choice strikes out what it leaves
//! without a predecessor, in every later generation that has a list.
//!
//! Long lists and many pairs rule little out, so they are given up. That only lets more through.

use std::ops::ControlFlow;

use super::Row;
use super::strip::Strip;
use super::table::{Key, Table, Tables};
use crate::base::bits;

const LONGEST_LIST: usize = u64::BITS as usize;
const MOST_PAIRS: usize = 32;

/// Some of the candidates from `start` on, a bit each. With none, the list is *open*: any row that fits may come.
#[derive(Clone, Copy, Default)]
struct List {
    start: u32,
    left: u64,
}

#[derive(Clone, Copy)]
struct Candidate<const PARTS: usize> {
    row: Row,
    /// The candidates of the generation before from which it can come.
    sources: u64,
    /// The start and the end of its pairs. With none, anything is taken to go with it.
    pairs: [u32; 2],
    /// What those pairs can make, part by part.
    results: [u64; PARTS],
}

impl<const PARTS: usize> Candidate<PARTS> {
    fn unchecked(row: Row) -> Self {
        Candidate { row, sources: !0, pairs: [0; 2], results: [!0; PARTS] }
    }

    fn pairs(&self) -> std::ops::Range<usize> {
        self.pairs[0] as usize..self.pairs[1] as usize
    }
}

/// A way to make a candidate: one of the generation before, and the row below that.
#[derive(Clone, Copy)]
struct Pair<const PARTS: usize> {
    source: u8,
    below: Row,
    key: Key<PARTS>,
}

/// All that the strip says of one index.
#[derive(Clone, Copy)]
struct Slot<'a, const PARTS: usize> {
    table: &'a Table<PARTS>,
    result: usize,
    drift: u32,
    /// The same row a generation earlier.
    earlier: usize,
    /// Whether that one's list is made first.
    follows: bool,
    /// The row that follows this one, and the index after which it has a list.
    later: Option<(usize, usize)>,
    /// Where a pattern does not rise, the generations of a row form a ring. For the last, this is the first.
    closes: Option<usize>,
    /// The lists that can be made once this row is known.
    completes: [Option<usize>; 2],
}

pub(super) struct LookAhead<'a, const PARTS: usize> {
    strip: &'a Strip,
    tables: &'a Tables<PARTS>,
    /// The rows that have been chosen, and room for more.
    pub(super) path: Vec<Row>,
    slots: Vec<Slot<'a, PARTS>>,
    lists: Vec<List>,
    candidates: Vec<Candidate<PARTS>>,
    pairs: Vec<Pair<PARTS>>,
    /// Lists as they were, with their indices.
    trail: Vec<(usize, List)>,
    /// The lengths of those three before each row was chosen.
    marks: Vec<[usize; 3]>,
}

impl<'a, const PARTS: usize> LookAhead<'a, PARTS> {
    pub(super) fn new(strip: &'a Strip, tables: &'a Tables<PARTS>) -> Self {
        let (path, slots, lists, candidates, pairs, trail, marks) = Default::default();
        LookAhead { strip, tables, path, slots, lists, candidates, pairs, trail, marks }
    }

    /// Makes room for a path of this length.
    pub(super) fn reserve(&mut self, length: usize) {
        let (strip, period) = (self.strip, self.strip.period);
        let made_at =
            |index: usize| index.saturating_sub(period).max(strip.constraint(index).result);
        let follows = |index: usize| {
            let earlier = strip.earlier(index);
            (made_at(earlier), earlier) < (made_at(index), index)
        };
        for index in self.slots.len()..length + 6 * period {
            let (constraint, earlier) = (strip.constraint(index), strip.earlier(index));
            let later = strip.constraint(index + period).result;
            let mut completes = [earlier, index].map(|above| above + period);
            completes.sort_unstable();
            let is_new = [true, earlier != index];
            self.slots.push(Slot {
                table: self.tables.of(constraint),
                result: constraint.result,
                drift: constraint.drift,
                earlier,
                follows: follows(index),
                later: follows(later).then(|| (later, made_at(later))),
                closes: (later < index
                    && made_at(later) < made_at(index)
                    && made_at(index) < later)
                    .then_some(later),
                completes: [0, 1].map(|at| {
                    Some(completes[at]).filter(|&list| is_new[at] && made_at(list) == index)
                }),
            });
        }
        self.path.resize(self.slots.len(), 0);
        self.lists.resize(self.slots.len(), List::default());
        self.marks.resize(self.slots.len(), [0; 3]);
    }

    /// Takes the rows before `index` as they are, and forgets all that was worked out from them.
    pub(super) fn restart(&mut self, index: usize) {
        let period = self.strip.period;
        self.candidates.clear();
        self.pairs.clear();
        self.trail.clear();
        self.lists[index..index + period].fill(List::default());
        (index - 2 * period..index).for_each(|known| self.make_known(known));
        self.mark(index);
    }

    fn make_known(&mut self, index: usize) {
        self.lists[index] = List { start: self.candidates.len() as u32, left: 1 };
        self.candidates.push(Candidate::unchecked(self.path[index]));
    }

    fn mark(&mut self, index: usize) {
        self.marks[index] = [self.candidates.len(), self.pairs.len(), self.trail.len()];
    }

    /// Takes back the choices from `index` on.
    #[inline(always)]
    pub(super) fn undo(&mut self, index: usize) {
        let [candidates, pairs, trail] = self.marks[index];
        self.candidates.truncate(candidates);
        self.pairs.truncate(pairs);
        for (index, list) in self.trail.drain(trail..).rev() {
            self.lists[index] = list;
        }
    }

    /// Calls `visit` with each row that can come at `index`, and with its place for [`choose`](Self::choose).
    #[inline(always)]
    pub(super) fn for_each_choice<T: AsMut<Self>>(
        owner: &mut T,
        index: usize,
        mut visit: impl FnMut(&mut T, Row, usize),
    ) {
        let this = owner.as_mut();
        let List { start, left } = this.lists[index];
        if left == 0 {
            let (table, [above, result]) = (this.slots[index].table, this.keys(index));
            _ = table.for_each_row(above, result, [!0; PARTS], |row| {
                visit(owner, row, 0);
                ControlFlow::Continue(())
            });
        }
        for place in bits::ones(left) {
            let row = owner.as_mut().candidates[start as usize + place].row;
            visit(owner, row, place);
        }
    }

    /// Chooses the row that the path has at `index`, if it is still a candidate.
    pub(super) fn choose_again(&mut self, index: usize) -> bool {
        let List { start, left } = self.lists[index];
        let is_it = |place: &usize| self.candidates[start as usize + place].row == self.path[index];
        let place = if left == 0 { Some(0) } else { bits::ones(left).find(is_it) };
        place.is_some_and(|place| self.choose(index, place))
    }

    /// Chooses the row that the path has at `index`. Returns whether every later row still has a candidate.
    #[inline(always)]
    pub(super) fn choose(&mut self, index: usize, mut place: usize) -> bool {
        let list = self.lists[index];
        self.trail.push((index, list));
        if list.left == 0 {
            self.make_known(index);
            place = 0;
        } else if !self.narrow(index, 1 << place, index) {
            return false;
        }
        let chosen = self.candidates[self.lists[index].start as usize + place];
        let earlier = self.slots[index].earlier;
        if self.slots[earlier].closes == Some(index) && !self.restrict(earlier, chosen.sources) {
            return false;
        }
        for list in self.slots[index].completes.into_iter().flatten() {
            if !self.make_list(list, index, chosen) {
                return false;
            }
        }
        self.mark(index + 1);
        true
    }

    /// Strikes out all but these candidates, unless the list is open. Returns whether any is left.
    fn restrict(&mut self, index: usize, kept: u64) -> bool {
        let list = self.lists[index];
        self.trail.push((index, list));
        self.lists[index].left &= kept;
        list.left == 0 || list.left & kept != 0
    }

    /// Leaves only these candidates at `index`, and in the later lists that were made before `now` only what can
    /// come of them.
    #[inline(always)]
    fn narrow(&mut self, mut index: usize, mut left: u64, now: usize) -> bool {
        self.lists[index].left = left;
        while let Some((later, _)) = self.slots[index].later.filter(|later| later.1 < now) {
            let list = self.lists[later];
            let candidates = &self.candidates[list.start as usize..];
            let stays = |place: usize| u64::from(candidates[place].sources & left != 0) << place;
            left = bits::ones(list.left).fold(0, |all, place| all | stays(place));
            if left == list.left || left == 0 {
                return left == list.left;
            }
            self.trail.push((later, list));
            (self.lists[later].left, index) = (left, later);
        }
        true
    }

    /// The two rows above the one at `index`, and its result.
    #[inline(always)]
    fn keys(&self, index: usize) -> [Key<PARTS>; 2] {
        let (slot, period) = (&self.slots[index], self.strip.period);
        let above = Key::above(self.path[index - 2 * period], self.path[index - period]);
        [above, Key::result(self.path[slot.result] << slot.drift)]
    }

    /// Makes the list at `index`, after `chosen` has been put at `now`. Returns whether it has any candidate.
    #[inline(always)]
    fn make_list(&mut self, index: usize, now: usize, chosen: Candidate<PARTS>) -> bool {
        let (slot, start) = (self.slots[index], self.candidates.len());
        if slot.result == now && !chosen.pairs().is_empty() {
            let source = self.lists[self.slots[now].earlier].left;
            let pairs = self.pairs[chosen.pairs()].iter().filter(|it| source >> it.source & 1 == 1);
            self.candidates.extend(pairs.map(|pair| Candidate::unchecked(pair.below)));
        } else {
            let ([above, result], candidates) = (self.keys(index), &mut self.candidates);
            let listed = slot.table.for_each_row(above, result, [!0; PARTS], |row| {
                candidates.push(Candidate::unchecked(row));
                continue_if(candidates.len() - start <= LONGEST_LIST)
            });
            if listed.is_break() {
                self.candidates.truncate(start);
                self.lists[index] = List::default();
                return true;
            }
        }
        if slot.follows && self.lists[slot.earlier].left != 0 {
            self.sift(slot.earlier, start, true);
        }
        let count = self.candidates.len() - start;
        self.lists[index] = List { start: start as u32, left: bits::low_mask(count) };
        count > 0 && slot.closes.is_none_or(|first| self.close_ring(index, first, now))
    }

    /// Sifts the list of a row's `first` generation again, now that the `last` has one.
    #[inline(never)]
    fn close_ring(&mut self, last: usize, first: usize, now: usize) -> bool {
        let (old, start) = (self.lists[first], self.candidates.len());
        if old.left == 0 {
            return true;
        }
        self.candidates.extend_from_within(
            old.start as usize..=old.start as usize + old.left.ilog2() as usize,
        );
        self.sift(last, start, false);
        let has_source = |place: &usize| self.candidates[start + place].sources != 0;
        let left = bits::ones(old.left).filter(has_source).map(|place| 1 << place).sum();
        self.trail.push((first, old));
        self.lists[first].start = start as u32;
        left != 0 && self.narrow(first, left, now + 1)
    }

    /// Finds how the candidates from `start` on can come of the list at `earlier`. Those that cannot stay in
    /// place without a source, unless it `drops` them.
    #[inline(always)]
    fn sift(&mut self, earlier: usize, start: usize, drops: bool) {
        let (period, list) = (self.strip.period, self.lists[earlier]);
        let (top, earliest) = (self.path[earlier - period], self.slots[earlier].earlier);
        let [second, third, next] = [earlier + period, earliest + 2 * period, earlier + 2 * period]
            .map(|at| &self.slots[at]);
        let (earliest_left, pairs) = (self.lists[earliest].left, &mut self.pairs);
        let (older, new) = self.candidates.split_at_mut(start);
        let mut kept = 0;
        for at in 0..new.len() {
            let (row, first_pair, mut sources) = (new[at].row, pairs.len(), 0);
            let (result, mut results) = (Key::result(row << second.drift), [0; PARTS]);
            for place in bits::ones(list.left) {
                let source = &older[list.start as usize + place];
                let above = Key::above(top, source.row);
                if PARTS > 1 && !second.table.has_row(above, result) {
                    continue;
                }
                let listed = second.table.for_each_row(above, result, source.results, |below| {
                    let result = Key::result(below << third.drift);
                    let makes_it = |pair: &Pair<PARTS>| {
                        (earliest_left >> pair.source & 1 == 1)
                            & third.table.has_row(pair.key, result)
                    };
                    let is_known = PARTS == 1 && third.drift == 0;
                    if is_known
                        || source.pairs().is_empty()
                        || pairs[source.pairs()].iter().any(makes_it)
                    {
                        sources |= 1 << place;
                        let key = Key::above(source.row, below);
                        let made = next.table.results(key);
                        results = std::array::from_fn(|part| results[part] | made[part]);
                        pairs.push(Pair { source: place as u8, below, key });
                    }
                    continue_if(pairs.len() - first_pair <= MOST_PAIRS)
                });
                if listed.is_break() {
                    (sources, results) = (sources | !0 << place, [!0; PARTS]);
                    pairs.truncate(first_pair);
                    break;
                }
            }
            let results = if next.drift == 0 { results } else { [!0; PARTS] };
            new[kept] =
                Candidate { row, sources, results, pairs: [first_pair as u32, pairs.len() as u32] };
            kept += usize::from(sources != 0 || !drops);
        }
        self.candidates.truncate(start + kept);
    }
}

fn continue_if(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}
