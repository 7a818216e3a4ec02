//! A stable sort for where the time does not count.
//!
//! The standard sort is compiled again for each type and comparison, into some 5 KB that the browser's engine has to
//! load. This one sorts indices, and so is compiled once.

use std::cmp::Ordering;

pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let mut sources = order(items.len(), &|one, other| compare(&items[one], &items[other]));
    // Each item goes round its cycle, and a place that is done becomes its own source.
    for first in 0..items.len() {
        let mut place = first;
        while sources[place] != first {
            let source = std::mem::replace(&mut sources[place], place);
            if source == place {
                break;
            }
            items.swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

pub(crate) fn by_key<T, Key: Ord>(items: &mut [T], key: impl Fn(&T) -> Key) {
    by(items, |one, other| key(one).cmp(&key(other)));
}

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<_> = (0..count).collect();
    indices.sort_by(|&one, &other| compare(one, other));
    indices
}

#[test]
fn it_sorts_as_the_standard_stable_sort_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in 0..100 {
        let mut ours: Vec<_> = (0..count).map(|index| (random.u8(..20), index)).collect();
        let mut standard = ours.clone();
        by_key(&mut ours, |item| item.0);
        standard.sort_by_key(|item| item.0);
        assert_eq!(ours, standard);
    }
}
