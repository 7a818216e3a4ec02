//! A batch over several ranks. Each thread of each follower asks rank 0 for its next jobs, just as
//! rank 0's own threads take theirs, so slow and fast machines finish together.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};
use std::sync::Mutex;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Worker, run_workers};
use crate::base::{Error, Result};
use crate::jobs::transport::{Channel, Connection};
use crate::platform::backoff::wait_for;
use crate::platform::threads;

#[derive(Serialize, Deserialize)]
enum Report<T> {
    /// Up to so many jobs.
    Wants(u64),
    Done(Range<u64>, T),
    /// The rank's last report, with the error if there was one.
    Left(Option<String>),
}

/// On rank 0: stands for the followers' threads until all have left. Each follower is told to stop
/// exactly once, so that no message is left over for the next batch.
pub(super) fn serve<T: DeserializeOwned>(
    connection: &Connection,
    worker: &Worker<T>,
) -> Result<()> {
    let mut is_told = false;
    let mut tell = || {
        if !std::mem::replace(&mut is_told, true) {
            (1..connection.ranks).for_each(|rank| connection.send(rank, Channel::Stop, &()));
        }
    };
    let mut working = connection.ranks - 1;
    while working > 0 {
        let (rank, report) = wait_for(|| {
            worker.is_stopped().then(&mut tell);
            connection.try_receive(Channel::Report)
        });
        match report {
            Report::Wants(length) => connection.send(rank, Channel::Grant, &worker.take(length)),
            Report::Done(jobs, result) => _ = worker.results.send(Ok((jobs, result))),
            Report::Left(failure) => {
                working -= 1;
                failure.map(|cause| worker.results.send(Err(Error::Rank { rank, cause })));
            }
        }
    }
    tell();
    Ok(())
}

/// A follower's side of one batch.
pub(crate) struct RemoteWorkers<'a> {
    connection: &'a Connection,
    is_told_to_stop: Cell<bool>,
}

/// Runs `work`, and tells rank 0 how it ended.
pub(crate) fn assist(connection: &Connection, work: impl FnOnce(&RemoteWorkers) -> Result<()>) {
    let workers = RemoteWorkers { connection, is_told_to_stop: false.into() };
    let failure = work(&workers).err().filter(|error| !matches!(error, Error::Cancelled));
    connection.send(
        0,
        Channel::Report,
        &Report::<()>::Left(failure.map(|error| error.to_string())),
    );
    if !workers.is_told_to_stop.get() {
        connection.receive::<()>(0, Channel::Stop);
    }
}

impl RemoteWorkers<'_> {
    /// Runs the jobs that rank 0 grants on `threads` threads. `note` sees each result before it is sent.
    pub(crate) fn distribute<T: Send + Serialize>(
        &self,
        threads: usize,
        thread: impl Fn(&Worker<T>) -> Result<()> + Sync,
        mut note: impl FnMut(&T),
    ) -> Result<()> {
        let (connection, asking) = (self.connection, Mutex::new(()));
        let take = |length| {
            let _asking = threads::lock(&asking);
            connection.send(0, Channel::Report, &Report::<()>::Wants(length));
            connection.receive(0, Channel::Grant)
        };
        run_workers(
            &take,
            threads,
            |_, worker| thread(worker),
            |done| {
                if let Some((jobs, result)) = done {
                    note(&result);
                    connection.send(0, Channel::Report, &Report::Done(jobs, result));
                }
                self.is_told_to_stop.set(connection.try_receive::<()>(Channel::Stop).is_some());
                if self.is_told_to_stop.get() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        )
    }
}
