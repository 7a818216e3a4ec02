//! Messages between the ranks of a cluster.
//!
//! Rank 0 leads: it runs the program, and gives *orders*. The others only follow them. A message that
//! cannot be read is a bug, or a rank of another release, and ends the job.

mod launch;
#[cfg(feature = "mpi")]
mod mpi;

use std::fmt;
use std::sync::{Mutex, MutexGuard};

pub(crate) use launch::with_connection;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::{Error, Result};
use crate::platform::backoff::wait_for;
use crate::platform::threads;

/// Between two ranks, the messages of one channel keep their order.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    Order,
    Reply,
    Cells,
    HaloUp,
    HaloDown,
    /// In a batch: from a follower, the jobs that it is given, and the word to stop.
    Report,
    Grant,
    Stop,
}

/// What an order is about. It is the order's first byte.
#[derive(Clone, Copy)]
pub(crate) enum Topic {
    Board,
    Search,
    Sweep,
    RuleSpace,
    Find,
    End,
}

/// A rank to send to, and what to send.
pub(crate) type Message<'a> = (usize, Channel, &'a [u8]);

pub(crate) trait Transport: Send + Sync {
    /// Returns when all have been sent and `is_ready`, which it calls meanwhile, has been true.
    fn send(&self, messages: &[Message], is_ready: &mut dyn FnMut() -> bool);

    /// Takes a message from one rank or from any, if one has come, and returns its sender too.
    fn try_receive(&self, from: Option<usize>, channel: Channel) -> Option<(usize, Vec<u8>)>;
}

/// What a rank takes of its machine, unless the options say otherwise.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub(crate) cores: usize,
    /// `None` if it has the machine to itself.
    pub(crate) memory: Option<u64>,
}

pub(crate) struct Connection {
    pub(crate) rank: usize,
    pub(crate) ranks: usize,
    pub(crate) allowance: Allowance,
    transport: Box<dyn Transport>,
    /// Whether the others still follow.
    turn: Mutex<bool>,
}

impl Connection {
    #[cfg(any(test, feature = "mpi"))]
    pub(crate) fn new(
        rank: usize,
        ranks: usize,
        allowance: Allowance,
        transport: impl Transport + 'static,
    ) -> Self {
        Connection {
            rank,
            ranks,
            allowance,
            transport: Box::new(transport),
            turn: Mutex::new(true),
        }
    }

    /// To be held from an order to its last reply, so that two threads' do not mix.
    pub(crate) fn turn(&self) -> Result<MutexGuard<'_, bool>> {
        let turn = threads::lock(&self.turn);
        if *turn { Ok(turn) } else { Err(Error::Invalid("the cluster has ended".into())) }
    }

    /// Lets the followers go.
    pub(crate) fn end(&self) {
        if let Ok(mut turn) = self.turn() {
            self.order(1..self.ranks, Topic::End, &());
            *turn = false;
        }
    }

    pub(crate) fn order(
        &self,
        ranks: impl Iterator<Item = usize>,
        topic: Topic,
        order: &impl Serialize,
    ) {
        let bytes = [vec![topic as u8], encode(order)].concat();
        let messages: Vec<_> = ranks.map(|rank| (rank, Channel::Order, &bytes[..])).collect();
        self.transport.send(&messages, &mut || true);
    }

    /// Waits for an order, and returns its topic and the bytes to [`decode`].
    pub(crate) fn next_order(&self) -> (Topic, Vec<u8>) {
        let mut bytes = self.receive_bytes(0, Channel::Order);
        let topic = usize::from(bytes.remove(0));
        use Topic::{Board, End, Find, RuleSpace, Search, Sweep};
        ([Board, Search, Sweep, RuleSpace, Find, End][topic], bytes)
    }

    pub(crate) fn send(&self, to: usize, channel: Channel, value: &impl Serialize) {
        self.send_bytes(to, channel, &encode(value));
    }

    pub(crate) fn send_bytes(&self, to: usize, channel: Channel, bytes: &[u8]) {
        self.transport.send(&[(to, channel, bytes)], &mut || true);
    }

    pub(crate) fn receive<T: DeserializeOwned>(&self, from: usize, channel: Channel) -> T {
        decode(&self.receive_bytes(from, channel))
    }

    pub(crate) fn receive_bytes(&self, from: usize, channel: Channel) -> Vec<u8> {
        wait_for(|| self.transport.try_receive(Some(from), channel)).1
    }

    /// Takes a message from any rank, if one has come, and returns its sender too.
    pub(crate) fn try_receive<T: DeserializeOwned>(&self, channel: Channel) -> Option<(usize, T)> {
        self.transport.try_receive(None, channel).map(|(rank, bytes)| (rank, decode(&bytes)))
    }

    /// Sends and receives at once, so that ranks in a circle cannot all wait for each other.
    pub(crate) fn trade(&self, messages: &[Message], awaited: &[(usize, Channel)]) -> Vec<Vec<u8>> {
        let mut received = vec![None; awaited.len()];
        self.transport.send(messages, &mut || {
            for (slot, &(from, channel)) in received.iter_mut().zip(awaited) {
                *slot = slot.take().or_else(|| self.transport.try_receive(Some(from), channel));
            }
            received.iter().all(Option::is_some)
        });
        received.into_iter().flatten().map(|(_, bytes)| bytes).collect()
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("a message is plain data")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    serde_json::from_slice(bytes).expect("all ranks must run the same release")
}

impl fmt::Debug for Connection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "rank {} of {}", self.rank, self.ranks)
    }
}
