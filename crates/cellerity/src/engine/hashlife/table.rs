//! A hash table that threads read and add to at once, without locks. A loom test checks it.
//!
//! An *entry* is a key and a *memo*, in an array in the order of their making, so an entry's id
//! stays when the table grows. The *index* is open-addressed and at most half full. Each of its
//! slots has an id in the low bits, and as much of the key's hash as fits above it.
//!
//! - A key is written before its id is put in the index, with `Release`, and never changes after.
//! - A memo is unknown, then perhaps claimed, then known. Its first word tells which, and is
//!   written last. Threads that work out the same memo write the same words.
//! - Entry 0 has a key and a memo of zeros, and is not in the index. Any other entry with that key
//!   is a hole, which a thread has reserved and not used.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::{self, Acquire, Relaxed, Release};

use bytemuck::Pod;

use crate::platform::memory::shared_words::{Word, Words, yield_now};
use crate::simd::prefetch;

pub(super) type Id = u32;

/// The first word of a memo that is known is below this.
const NOT_KNOWN: u32 = u32::MAX - 1;
/// That word is stored inverted, so these are the two values above.
const UNKNOWN: u32 = 0;
const CLAIMED: u32 = 1;

/// How many cache misses are started before the first is waited for. A place in a group must fit in a byte.
const GROUP: usize = 256;
const SMALL_GROUP: usize = 32;

/// A search starts at a multiple of this many slots. Nearly every id is among them, and they are read
/// without a branch.
const BUCKET: usize = 4;

#[derive(Debug)]
pub(super) struct Full;

/// Whether other threads may be using the table. If not, a plain store does for a locked instruction, which
/// would wait for every cache miss before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Exclusive,
    Shared,
}

impl Access {
    /// Puts `value` in a word that has been seen to be 0, or gives what another thread has put there first.
    #[inline(always)]
    fn fill(self, word: &Word, value: u32) -> Result<(), u32> {
        match self {
            Access::Exclusive => word.store(value, Release),
            Access::Shared => _ = word.compare_exchange(0, value, Release, Acquire)?,
        }
        Ok(())
    }
}

/// Ids that one thread may use without asking the others.
pub(super) type Reserved = Range<Id>;

pub(super) struct Table {
    key_words: usize,
    entry_words: usize,
    capacity: usize,
    entries: Words,
    index: Words,
    /// The ids handed out.
    len: Word,
    /// After a resize, how many entries are not yet in the index, and how many of those no thread
    /// has taken on.
    unindexed: Word,
    untaken: Word,
}

impl Table {
    pub(super) const MAX_CAPACITY: usize = 1 << 31;

    /// It has no room until it is resized.
    pub(super) fn new(key_words: usize, memo_words: usize) -> Self {
        Table {
            key_words,
            entry_words: key_words + memo_words,
            capacity: 0,
            entries: Words::default(),
            index: Words::default(),
            len: Word::new(0),
            unindexed: Word::new(0),
            untaken: Word::new(0),
        }
    }

    /// The number of entries, with entry 0 and the holes.
    pub(super) fn len(&self) -> usize {
        self.len.load(Relaxed) as usize
    }

    pub(super) fn capacity(&self) -> usize {
        self.capacity
    }

    pub(super) fn bytes_an_entry(&self) -> usize {
        (self.entry_words + 2) * size_of::<u32>()
    }

    #[inline]
    pub(super) fn view(&self) -> View<'_> {
        let id_mask = (self.capacity.next_power_of_two() - 1) as u32;
        let (entries, index) = (&*self.entries, &*self.index);
        View { entries, index, key_words: self.key_words, entry_words: self.entry_words, id_mask }
    }

    /// Gives each of `keys` its id, adding those that are new. If the table is full, some may have
    /// been added.
    pub(super) fn find_or_add<Key: Pod>(
        &self,
        keys: &[Key],
        reserved: &mut Reserved,
        access: Access,
    ) -> Result<Vec<Id>, Full> {
        debug_assert_eq!(size_of::<Key>(), 4 * self.key_words);
        if self.capacity == 0 {
            return Err(Full);
        } else if self.unindexed.load(Acquire) > 0 {
            self.fill_index::<Key>();
        }
        // The room for a large group takes longer to clear than a few keys take to find.
        if keys.len() <= SMALL_GROUP {
            self.find_in_groups::<Key, SMALL_GROUP>(keys, reserved, access)
        } else {
            self.find_in_groups::<Key, GROUP>(keys, reserved, access)
        }
    }

    #[inline(always)]
    fn find_in_groups<Key: Pod, const GROUP: usize>(
        &self,
        keys: &[Key],
        reserved: &mut Reserved,
        access: Access,
    ) -> Result<Vec<Id>, Full> {
        let view = self.view();
        // Each loop asks for the memory that the next one reads, and only the last has branches.
        let (mut hashes, mut misses) = ([0; GROUP], [0u8; GROUP]);
        let mut all_ids = Vec::with_capacity(keys.len());
        for keys in keys.chunks(GROUP) {
            for (key, hash) in keys.iter().zip(&mut hashes) {
                *hash = hash_of(words_of(key));
                prefetch(view.index.as_ptr().wrapping_add(view.first_place(*hash)));
            }
            let first = all_ids.len();
            all_ids.extend(hashes[..keys.len()].iter().map(move |&hash| view.likely_id(hash)));
            let ids = &mut all_ids[first..];
            let mut missed = 0;
            for (position, (key, &id)) in keys.iter().zip(&*ids).enumerate() {
                misses[missed % GROUP] = position as u8;
                missed += usize::from(!view.has_key(id, words_of(key)));
            }
            for position in misses[..missed].iter().map(|&position| usize::from(position)) {
                let (key, hash) = (words_of(&keys[position]), hashes[position]);
                ids[position] = self.search(view, key, hash, reserved, access)?;
            }
        }
        Ok(all_ids)
    }

    #[inline(always)]
    fn search(
        &self,
        view: View,
        key: &[u32],
        hash: u64,
        reserved: &mut Reserved,
        access: Access,
    ) -> Result<Id, Full> {
        if key.iter().fold(0, |any, word| any | word) == 0 {
            return Ok(0);
        }
        let mut place = view.first_place(hash);
        loop {
            let mut slot = view.index[place].load(Acquire);
            if slot == 0 {
                if reserved.start == reserved.end {
                    *reserved = self.reserve()?;
                }
                let (id, entry) = (reserved.start, view.entry(reserved.start));
                entry.iter().zip(key).for_each(|(to, &word)| to.store(word, Relaxed));
                match access.fill(&view.index[place], view.tag(hash) | id) {
                    Ok(()) => {
                        reserved.start += 1;
                        return Ok(id);
                    }
                    Err(winner) => slot = winner,
                }
                entry.iter().for_each(|word| word.store(0, Relaxed));
            }
            let found = slot ^ view.tag(hash);
            if found <= view.id_mask && view.has_key(found, key) {
                return Ok(found);
            }
            place = view.next_place(place);
        }
    }

    /// Reserves entries in blocks, or the threads would fight over the counter and the cache lines.
    #[cold]
    fn reserve(&self) -> Result<Reserved, Full> {
        let block = (self.capacity / 64).clamp(1, 256) as u32;
        let claim = |len| Some(len + block).filter(|&end| end as usize <= self.capacity);
        let start = self.len.fetch_update(Acquire, Relaxed, claim).map_err(|_| Full)?;
        let words = start as usize * self.entry_words..(start + block) as usize * self.entry_words;
        self.entries[words].iter().for_each(|word| word.store(0, Relaxed));
        Ok(start..start + block)
    }

    /// Gives back ids that were not used, unless later ones have been handed out.
    pub(super) fn release(&self, unused: Reserved) {
        if !unused.is_empty() {
            let _ = self.len.compare_exchange(unused.end, unused.start, Release, Relaxed);
        }
    }

    /// Keeps the first `len` entries, and makes room for `capacity`, which is more. After an error
    /// they can still be read by id, but the table is full.
    pub(super) fn resize(&mut self, len: usize, capacity: usize) -> io::Result<()> {
        (self.index, self.capacity) = (Words::default(), 0);
        self.len.store(len as u32, Relaxed);
        self.entries.resize(capacity * self.entry_words, len * self.entry_words)?;
        self.index = Words::zeroed((2 * capacity).next_multiple_of(BUCKET))?;
        self.capacity = capacity;
        self.len.store(len.max(1) as u32, Relaxed);
        self.view().entry(0)[self.key_words..].iter().for_each(|memo| memo.store(!0, Relaxed));
        self.unindexed.store(len.max(1) as u32 - 1, Relaxed);
        self.untaken.store(len.max(1) as u32 - 1, Relaxed);
        Ok(())
    }

    /// Whichever threads need the index fill it together, a piece at a time.
    #[cold]
    fn fill_index<Key: Pod>(&self) {
        const PIECE: u32 = 4 * GROUP as u32;
        let take = |left: u32| (left > 0).then(|| left.saturating_sub(PIECE));
        while let Ok(last) = self.untaken.fetch_update(Relaxed, Relaxed, take) {
            let ids = last.saturating_sub(PIECE) + 1..last + 1;
            ids.clone()
                .step_by(GROUP)
                .for_each(|first| self.view().index_group::<Key>(first..ids.end));
            self.unindexed.fetch_sub(ids.len() as u32, Release);
        }
        while self.unindexed.load(Acquire) > 0 {
            yield_now();
        }
    }
}

/// A table's fields as plain values, which a loop can keep in registers.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    entries: &'a [Word],
    index: &'a [Word],
    key_words: usize,
    entry_words: usize,
    id_mask: u32,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub(super) fn key<Key: Pod>(&self, id: Id) -> Key {
        let mut key = Key::zeroed();
        let stored = &self.entries[id as usize * self.entry_words..][..words_of(&key).len()];
        let words: &mut [[u32; 4]] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut key));
        for (four, stored) in words.iter_mut().zip(fours(stored)) {
            *four = loaded(stored, Relaxed);
        }
        key
    }

    /// The memo, and whether it is known; if not, its words mean nothing.
    #[inline(always)]
    pub(super) fn memo<const WORDS: usize>(&self, id: Id) -> ([u32; WORDS], bool) {
        let stored = self.memo_words::<WORDS>(id);
        let mut memo = [!stored[0].load(Acquire); WORDS];
        (1..WORDS).for_each(|word| memo[word] = !stored[word].load(Relaxed));
        (memo, memo[0] < NOT_KNOWN)
    }

    #[inline(always)]
    pub(super) fn is_unclaimed(&self, id: Id) -> bool {
        self.memo_words::<1>(id)[0].load(Relaxed) == UNKNOWN
    }

    /// Whether this thread is the first to want an unknown memo.
    #[inline(always)]
    pub(super) fn claim(&self, id: Id, access: Access) -> bool {
        let state = &self.memo_words::<1>(id)[0];
        self.is_unclaimed(id) && access.fill(state, CLAIMED).is_ok()
    }

    #[inline(always)]
    pub(super) fn set_memo<const WORDS: usize>(&self, id: Id, memo: [u32; WORDS]) {
        debug_assert!(memo[0] < NOT_KNOWN);
        let stored = self.memo_words::<WORDS>(id);
        (1..WORDS).for_each(|word| stored[word].store(!memo[word], Relaxed));
        stored[0].store(!memo[0], Release);
    }

    /// Moves an entry while compacting, when no other thread has the table. Its memo becomes unknown.
    #[inline(always)]
    pub(super) fn overwrite<Key: Pod>(&self, id: Id, key: Key) {
        let words = words_of(&key).iter().chain(&[UNKNOWN]);
        self.entry(id).iter().zip(words).for_each(|(to, &word)| to.store(word, Relaxed));
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, id: Id) {
        let first = self.entries.as_ptr().wrapping_add(id as usize * self.entry_words);
        prefetch(first);
        prefetch(first.wrapping_add(self.entry_words - 1));
    }

    #[inline(always)]
    fn entry(&self, id: Id) -> &'a [Word] {
        &self.entries[id as usize * self.entry_words..][..self.entry_words]
    }

    /// An id in a hash's bucket whose tag fits, or else 0. Starts to fetch that entry.
    #[inline(always)]
    fn likely_id(&self, hash: u64) -> Id {
        let bucket = &self.index[self.first_place(hash)..][..BUCKET];
        let ([a, b, c, d], tag) = (loaded(&fours(bucket)[0], Acquire), self.tag(hash));
        let found = (a ^ tag).min(b ^ tag).min((c ^ tag).min(d ^ tag));
        let id = std::hint::select_unpredictable(found <= self.id_mask, found, 0);
        self.prefetch(id);
        id
    }

    /// Puts the first [`GROUP`] of `ids` in the index. Their keys all differ.
    #[inline(always)]
    fn index_group<Key: Pod>(&self, ids: Range<Id>) {
        let mut hashes = [0; GROUP];
        for (id, hash) in ids.clone().zip(&mut hashes) {
            *hash = hash_of(words_of(&self.key::<Key>(id)));
            prefetch(self.index.as_ptr().wrapping_add(self.first_place(*hash)));
        }
        let is_hole = |id: Id, hash: u64| hash == 0 && self.has_key(id, words_of(&Key::zeroed()));
        for (id, &hash) in ids.zip(&hashes).filter(|&(id, &hash)| !is_hole(id, hash)) {
            let mut place = self.first_place(hash);
            // Not read first: a fresh page that is read and then written faults twice.
            while self.index[place]
                .compare_exchange(0, self.tag(hash) | id, Relaxed, Relaxed)
                .is_err()
            {
                place = self.next_place(place);
            }
        }
    }

    #[inline(always)]
    fn memo_words<const WORDS: usize>(&self, id: Id) -> &'a [Word] {
        &self.entries[id as usize * self.entry_words + self.key_words..][..WORDS]
    }

    #[inline(always)]
    fn has_key(&self, id: Id, key: &[u32]) -> bool {
        let stored = &self.entries[id as usize * self.entry_words..][..key.len()];
        let mut differs = 0;
        for (stored, four) in fours(stored).iter().zip(fours(key)) {
            let [a, b, c, d] = loaded(stored, Relaxed);
            differs |= a ^ four[0] | b ^ four[1] | c ^ four[2] | d ^ four[3];
        }
        differs == 0
    }

    #[inline(always)]
    fn first_place(&self, hash: u64) -> usize {
        (((hash >> 32) * self.index.len() as u64) >> 32) as usize & !(BUCKET - 1)
    }

    #[inline(always)]
    fn next_place(&self, place: usize) -> usize {
        if place + 1 == self.index.len() { 0 } else { place + 1 }
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !self.id_mask
    }
}

#[inline(always)]
fn words_of<Key: Pod>(key: &Key) -> &[u32] {
    const { assert!(size_of::<Key>().is_multiple_of(size_of::<[u32; 4]>())) };
    bytemuck::cast_slice(std::slice::from_ref(key))
}

#[inline(always)]
fn hash_of(key: &[u32]) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    #[inline(always)]
    fn mixed(word: u64) -> u64 {
        // Elsewhere, a product of 128 bits is a call and four multiplications.
        if cfg!(target_pointer_width = "64") {
            let product = u128::from(word) * u128::from(GOLDEN_RATIO);
            return product as u64 ^ (product >> 64) as u64;
        }
        let product = (word ^ word >> 32).wrapping_mul(GOLDEN_RATIO);
        product ^ product >> 32
    }
    let mut hash = 0;
    for &four in fours(key) {
        let [low, high]: [u64; 2] = bytemuck::cast(four);
        hash = mixed(mixed(hash ^ low) ^ high);
    }
    hash.wrapping_mul(GOLDEN_RATIO)
}

/// A key's words come in fours, which are spelled out because the browser's build unrolls no loop.
#[inline(always)]
fn fours<T>(words: &[T]) -> &[[T; 4]] {
    words.as_chunks().0
}

#[inline(always)]
fn loaded([a, b, c, d]: &[Word; 4], order: Ordering) -> [u32; 4] {
    [a.load(order), b.load(order), c.load(order), d.load(order)]
}
