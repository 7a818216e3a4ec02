//! What another rank has to know of a search, and its share of the work.

use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};

use super::tally::Tally;
use super::worker::Task;
use super::{Search, Symmetry};
use crate::analysis::limits::Limits;
use crate::jobs::batch::{self, Worker};
use crate::jobs::transport::{self, Connection};
use crate::jobs::{Options, Settings};
use crate::rule::Rule;

#[derive(Serialize, Deserialize)]
pub(super) struct RemoteTask {
    rule: String,
    seed: String,
    symmetry: Symmetry,
    limits: Limits,
    /// The longest lives so far, so that a follower looks for no more lifespans than it has to.
    longest_lived: Vec<(String, u64)>,
    settings: Settings,
}

impl Search {
    pub(super) fn remote_task(&self, seed: &str, options: &Options) -> RemoteTask {
        RemoteTask {
            rule: self.rule.source(),
            seed: seed.into(),
            symmetry: self.symmetry,
            limits: self.limits,
            longest_lived: self.tally.longest_lived.clone(),
            settings: Settings::of(options),
        }
    }

    pub(crate) fn assist(connection: &Connection, message: &[u8]) {
        let RemoteTask { rule, seed, symmetry, limits, longest_lived, settings } =
            transport::decode(message);
        batch::assist(connection, |workers| {
            let (rule, options) = (Rule::from_source(&rule)?, settings.options(connection));
            let mut lives = Tally { longest_lived, ..Tally::default() };
            let lifespan_to_match = lives.lifespan_to_match().into();
            let task = Task { seed: &seed, symmetry, limits, lifespan_to_match };
            let (threads, share) = batch::threads_within(&options);
            let thread = |worker: &Worker<Tally>| task.work(worker, &rule, &share);
            workers.distribute(threads, thread, |tally: &Tally| {
                lives.add(Tally { longest_lived: tally.longest_lived.clone(), ..Tally::default() });
                task.lifespan_to_match.store(lives.lifespan_to_match(), Ordering::Relaxed);
            })
        });
    }
}
