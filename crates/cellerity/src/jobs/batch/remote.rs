//! A batch over several ranks. Each thread of each follower asks rank 0 for its next jobs, just as
//! rank 0's own threads take theirs, so slow and fast machines finish together.

use std::cell::Cell;
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Hand, play};
use crate::base::{Error, Result};
use crate::jobs::transport::{Channel, Link};
use crate::platform::backoff::wait_for;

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
pub(super) fn serve<T: DeserializeOwned>(link: &Link, hand: &Hand<T>) -> Result<()> {
    let mut is_told = false;
    let mut tell = || {
        if !std::mem::replace(&mut is_told, true) {
            (1..link.ranks).for_each(|rank| link.send(rank, Channel::Stop, &()));
        }
    };
    let mut working = link.ranks - 1;
    while working > 0 {
        let (rank, report) = wait_for(|| {
            hand.is_stopped().then(&mut tell);
            link.try_receive(Channel::Report)
        });
        match report {
            Report::Wants(length) => link.send(rank, Channel::Grant, &hand.take(length)),
            Report::Done(jobs, result) => _ = hand.results.send(Ok((jobs, result))),
            Report::Left(failure) => {
                working -= 1;
                failure.map(|cause| hand.results.send(Err(Error::Rank { rank, cause })));
            }
        }
    }
    tell();
    Ok(())
}

/// A follower's side of one batch.
pub(crate) struct Assistant<'a> {
    link: &'a Link,
    is_told_to_stop: Cell<bool>,
}

/// Runs `work`, and tells rank 0 how it ended.
pub(crate) fn assist(link: &Link, work: impl FnOnce(&Assistant) -> Result<()>) {
    let assistant = Assistant { link, is_told_to_stop: false.into() };
    let failure = work(&assistant).err().filter(|error| !matches!(error, Error::Cancelled));
    link.send(0, Channel::Report, &Report::<()>::Left(failure.map(|error| error.to_string())));
    if !assistant.is_told_to_stop.get() {
        link.receive::<()>(0, Channel::Stop);
    }
}

impl Assistant<'_> {
    /// As [`deal`](super::deal). `note` sees each result before it goes to rank 0.
    pub(crate) fn deal<T: Send + Serialize>(
        &self,
        threads: usize,
        thread: impl Fn(&Hand<T>) -> Result<()> + Sync,
        mut note: impl FnMut(&T),
    ) -> Result<()> {
        let (link, asking) = (self.link, Mutex::new(()));
        let take = |length| {
            let _asking = asking.lock().unwrap_or_else(PoisonError::into_inner);
            link.send(0, Channel::Report, &Report::<()>::Wants(length));
            link.receive(0, Channel::Grant)
        };
        play(
            &take,
            threads,
            |_, hand| thread(hand),
            |done| {
                if let Some((jobs, result)) = done {
                    note(&result);
                    link.send(0, Channel::Report, &Report::Done(jobs, result));
                }
                self.is_told_to_stop.set(link.try_receive::<()>(Channel::Stop).is_some());
                if self.is_told_to_stop.get() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        )
    }
}
