//! What another rank has to know of a search, and its share of the work.

use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};

use super::Search;
use super::tally::Tally;
use super::worker::{self, Task};
use crate::analysis::limits::Limits;
use crate::jobs::batch::{self, Worker};
use crate::jobs::transport::{self, Connection};
use crate::jobs::{Options, Settings};
use crate::rule::Rule;

#[derive(Serialize, Deserialize)]
pub(super) struct Brief {
    rule: String,
    seed: String,
    symmetry: String,
    generations: u64,
    population: u64,
    /// So that a follower looks for no more lifespans than it has to.
    longest_lived: Vec<(String, u64)>,
    settings: Settings,
}

impl Search {
    pub(super) fn brief(&self, seed: &str, options: &Options) -> Brief {
        Brief {
            rule: self.rule.source(),
            seed: seed.into(),
            symmetry: self.symmetry.to_string(),
            generations: self.limits.generations,
            population: self.limits.population(0),
            longest_lived: self.tally.longest_lived.clone(),
            settings: Settings::of(options),
        }
    }

    pub(crate) fn assist(connection: &Connection, brief: &[u8]) {
        let brief: Brief = transport::decode(brief);
        batch::assist(connection, |workers| {
            let (rule, options) =
                (Rule::from_source(&brief.rule)?, brief.settings.options(connection));
            let limits = Limits::default().with_generations(brief.generations);
            let mut lives = Tally { longest_lived: brief.longest_lived, ..Tally::default() };
            let task = Task {
                seed: &brief.seed,
                symmetry: brief.symmetry.parse()?,
                limits: limits.with_population(brief.population),
                lifespan_to_match: lives.lifespan_to_match().into(),
            };
            let (threads, share) = worker::threads(&options);
            let thread = |worker: &Worker<Tally>| task.work(worker, &rule, &share);
            workers.distribute(threads, thread, |tally: &Tally| {
                lives.add(Tally { longest_lived: tally.longest_lived.clone(), ..Tally::default() });
                task.lifespan_to_match.store(lives.lifespan_to_match(), Ordering::Relaxed);
            })
        });
    }
}
