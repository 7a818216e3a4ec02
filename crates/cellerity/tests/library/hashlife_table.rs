//! HashLife's table, under every interleaving of its threads that loom can tell apart. The table's
//! own source is compiled here, on loom's atomics.

#[allow(dead_code, reason = "the engine uses the rest")]
#[path = "../../src/engine/hashlife/table.rs"]
mod table;

/// Stands for the library's module of this name.
pub(crate) mod shared_words {
    pub(crate) use loom::sync::atomic::AtomicU32 as Word;
    pub(crate) use loom::thread::yield_now;

    #[derive(Default)]
    pub(crate) struct Words(Vec<Word>);

    impl Words {
        pub(crate) fn zeroed(len: usize) -> std::io::Result<Self> {
            Ok(Words((0..len).map(|_| Word::new(0)).collect()))
        }

        /// The words that are not kept hold rubbish, as they may in earnest.
        pub(crate) fn resize(&mut self, len: usize, kept: usize) -> std::io::Result<()> {
            let rubbish = if kept == 0 { 0 } else { 0xdead_beef };
            self.0.truncate(kept);
            self.0.resize_with(len, || Word::new(rubbish));
            Ok(())
        }
    }

    impl std::ops::Deref for Words {
        type Target = [Word];

        fn deref(&self) -> &[Word] {
            &self.0
        }
    }
}

use loom::sync::Arc;
use table::{Access, Id, Table};

type Key = [u32; 4];

/// A reader that saw only a part of it would miss its first word or its last.
fn key([first, last]: [u32; 2]) -> Key {
    [first, 0, 0, last]
}

fn table(capacity: usize) -> Table {
    let mut table = Table::new(4, 2);
    table.resize(0, capacity).unwrap();
    table
}

/// `None` if the table is full.
fn id_of(table: &Table, ends: [u32; 2]) -> Option<Id> {
    let (key, mut reserved) = (key(ends), 0..0);
    let ids = table.find_or_add(&[key], &mut reserved, Access::Shared);
    table.release(reserved);
    let id = ids.ok()?[0];
    assert_eq!(table.view().key::<Key>(id), key);
    Some(id)
}

/// What `work` returns on each of two threads, and the table afterwards.
fn race<T: 'static>(
    table: Table,
    work: impl Fn(&Table, usize) -> T + Copy + 'static,
) -> ([T; 2], Arc<Table>) {
    let table = Arc::new(table);
    let shared = Arc::clone(&table);
    let other = loom::thread::spawn(move || work(&shared, 1));
    ([work(&table, 0), other.join().unwrap()], table)
}

#[test]
fn a_key_gets_one_id() {
    loom::model(|| {
        let ([one, other], table) = race(table(4), |table, _| id_of(table, [7, 9]));
        assert!(one.is_some());
        assert_eq!([other, id_of(&table, [7, 9])], [one; 2]);
    });
}

/// Among so many pairs, in an index of two buckets, some start at the same one.
#[test]
fn different_keys_get_different_ids() {
    for second in 2..20 {
        loom::model(move || {
            let keys = [[1, 1], [second, 1]];
            let (ids, table) = race(table(3), move |table, thread| id_of(table, keys[thread]));
            assert!(ids[0].is_some() && ids[1].is_some() && ids[0] != ids[1]);
            assert_eq!(keys.map(|key| id_of(&table, key)), ids);
        });
    }
}

#[test]
fn the_last_place_goes_to_one_thread() {
    loom::model(|| {
        let (ids, _) = race(table(2), |table, thread| id_of(table, [5, thread as u32]));
        assert_eq!(ids.into_iter().flatten().collect::<Vec<_>>(), [1]);
    });
}

#[test]
fn a_memo_is_claimed_once_and_never_seen_in_part() {
    loom::model(|| {
        let table = table(2);
        let id = id_of(&table, [1, 2]).unwrap();
        let (claims, _) = race(table, move |table, _| {
            let is_ours = table.view().claim(id, Access::Shared);
            if is_ours {
                table.view().set_memo(id, [3, 4]);
            }
            let (memo, is_known) = table.view().memo(id);
            assert!(if is_known { memo == [3, 4] } else { !is_ours });
            is_ours
        });
        assert_ne!(claims[0], claims[1]);
    });
}

/// A memo names an entry of another table, which the thread that reads it has never looked up.
#[test]
fn the_entry_that_a_memo_names_can_be_read() {
    loom::model(|| {
        let table = table(3);
        let id = id_of(&table, [1, 2]).unwrap();
        race(table, move |table, thread| match (thread, table.view().memo::<2>(id)) {
            (0, _) => table.view().set_memo(id, [id_of(table, [8, 9]).unwrap(), 0]),
            (_, ([future, _], true)) => assert_eq!(table.view().key::<Key>(future), key([8, 9])),
            _ => {}
        });
    });
}

#[test]
fn ids_stay_when_the_table_grows() {
    loom::model(|| {
        let mut table = table(3);
        let old = [[1, 2], [3, 4]].map(|key| id_of(&table, key));
        table.resize(table.len(), 5).unwrap();
        let (ids, _) = race(table, |table, thread| {
            [id_of(table, [[1, 2], [3, 4]][thread]), id_of(table, [5, 6])]
        });
        assert_eq!(ids.map(|ids| ids[0]), old);
        assert!(ids[0][1] > old[1] && ids[0][1] == ids[1][1]);
    });
}
