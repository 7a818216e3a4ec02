//! Threads that stand for ranks, so that all but MPI itself is tested without it.

use std::sync::{Arc, Mutex};

use super::Cluster;
use crate::jobs::transport::{Allowance, Channel, Letter, Link, Post};
use crate::platform::backoff::wait_for;
use crate::platform::threads;

/// From, to, the channel and the bytes, in the order of their sending.
type Mail = Arc<Mutex<Vec<(usize, usize, Channel, Vec<u8>)>>>;

struct Mailbox(usize, Mail);

impl Post for Mailbox {
    /// As with MPI's long messages, a letter is not sent until it has been taken.
    fn send(&self, letters: &[Letter], is_ready: &mut dyn FnMut() -> bool) {
        let Mailbox(rank, mail) = self;
        let posted =
            letters.iter().map(|&(to, channel, bytes)| (*rank, to, channel, bytes.to_vec()));
        mail.lock().unwrap().extend(posted);
        let is_waiting = |&(to, channel, bytes): &Letter| {
            bytes.len() > 64
                && mail
                    .lock()
                    .unwrap()
                    .iter()
                    .any(|item| (item.0, item.1, item.2) == (*rank, to, channel))
        };
        wait_for(|| (is_ready() && !letters.iter().any(is_waiting)).then_some(()));
    }

    fn try_receive(&self, from: Option<usize>, channel: Channel) -> Option<(usize, Vec<u8>)> {
        let mut mail = self.1.lock().unwrap();
        let place = mail.iter().position(|item| {
            from.is_none_or(|from| from == item.0) && (item.1, item.2) == (self.0, channel)
        })?;
        let (from, _, _, bytes) = mail.remove(place);
        Some((from, bytes))
    }
}

/// Runs `work` as rank 0 of `ranks`, and checks that every message was taken.
pub(crate) fn on_ranks<T>(ranks: usize, work: impl FnOnce(&Cluster) -> T) -> T {
    let mail = Mail::default();
    let allowance = Allowance { cores: 2, memory: None };
    let link = |rank| Link::new(rank, ranks, allowance, Mailbox(rank, mail.clone()));
    let result = threads::scope(|scope| {
        (1..ranks).map(link).for_each(|link| _ = scope.spawn(move || super::follow(&link)));
        super::lead(link(0), work)
    });
    assert!(mail.lock().unwrap().is_empty());
    result
}
