//! Threads that stand for ranks, so that all but MPI itself is tested without it.

use std::sync::{Arc, Mutex};

use super::Cluster;
use crate::jobs::transport::{Allowance, Channel, Connection, Message, Transport};
use crate::platform::backoff::wait_for;
use crate::platform::threads;

/// From, to, the channel and the bytes, in the order of their sending.
type Queue = Arc<Mutex<Vec<(usize, usize, Channel, Vec<u8>)>>>;

struct ThreadTransport(usize, Queue);

impl Transport for ThreadTransport {
    /// As with MPI's long messages, a message is not sent until it has been taken.
    fn send(&self, messages: &[Message], is_ready: &mut dyn FnMut() -> bool) {
        let ThreadTransport(rank, queue) = self;
        let posted =
            messages.iter().map(|&(to, channel, bytes)| (*rank, to, channel, bytes.to_vec()));
        queue.lock().unwrap().extend(posted);
        let is_waiting = |&(to, channel, bytes): &Message| {
            bytes.len() > 64
                && queue
                    .lock()
                    .unwrap()
                    .iter()
                    .any(|item| (item.0, item.1, item.2) == (*rank, to, channel))
        };
        wait_for(|| (is_ready() && !messages.iter().any(is_waiting)).then_some(()));
    }

    fn try_receive(&self, from: Option<usize>, channel: Channel) -> Option<(usize, Vec<u8>)> {
        let mut queue = self.1.lock().unwrap();
        let place = queue.iter().position(|item| {
            from.is_none_or(|from| from == item.0) && (item.1, item.2) == (self.0, channel)
        })?;
        let (from, _, _, bytes) = queue.remove(place);
        Some((from, bytes))
    }
}

/// Runs `work` as rank 0 of `ranks`, and checks that every message was taken.
pub(crate) fn on_ranks<T>(ranks: usize, work: impl FnOnce(&Cluster) -> T) -> T {
    let queue = Queue::default();
    let allowance = Allowance { cores: 2, memory: None };
    let connection =
        |rank| Connection::new(rank, ranks, allowance, ThreadTransport(rank, queue.clone()));
    let result = threads::scope(|scope| {
        (1..ranks)
            .map(connection)
            .for_each(|connection| _ = scope.spawn(move || super::follow(&connection)));
        super::lead(connection(0), work)
    });
    assert!(queue.lock().unwrap().is_empty());
    result
}
