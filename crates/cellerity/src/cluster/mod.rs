//! Layer 13: running as one of several processes, started by `mpirun` or `srun`. It may use every layer.
//!
//! Rank 0 runs the program, and the others follow its orders. So only rank 0 prints, and every flag and
//! the library's API work unchanged. This folder gives each order to the layer that obeys it.

#[cfg(test)]
mod tests;
#[cfg(test)]
mod threads;

use std::sync::Arc;

use crate::base::Result;
use crate::ecology::Sweep;
use crate::engine::cluster::RankBands;
use crate::find::Finder;
use crate::jobs::Options;
use crate::jobs::transport::{self, Connection, Topic};
use crate::rulespace::RuleSpace;
use crate::search::Search;

/// The ranks of an MPI job, as rank 0 sees them. It needs the crate's feature `mpi`.
///
/// Only rank 0 runs your code. With [`Options::with_cluster`](crate::Options::with_cluster), a
/// bounded board, a [`Search`], a [`Finder`], a [`RuleSpace`] or a [`Sweep`] is shared out among all the ranks, and is
/// otherwise used as on one machine.
///
/// ```
/// use cellerity::{Cluster, Options, Soup, Universe};
///
/// let population = Cluster::run(|cluster| {
///     let options = Options::default().with_cluster(cluster);
///     let rule = "B3/S23:T1000,1000".parse()?;
///     let mut universe = Universe::from_soup(&Soup::new(1000, 1000)?, &rule, &options)?;
///     universe.advance(100).map(|()| universe.population())
/// })?;
/// if let Some(population) = population {
///     println!("{}", population?);
/// }
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cluster {
    connection: Arc<Connection>,
}

impl Cluster {
    /// Calls `work` once in the whole job: on rank 0 with the cluster, or in a process that is on its
    /// own with `None`. The other ranks help until it returns, and then get `None` from this.
    ///
    /// MPI is started and ended here, so a process can call this only once, and a universe on the
    /// cluster must not be used after it. If there are several ranks and they cannot reach each
    /// other, as without the feature, `work` is not called, and it is an error. The environment
    /// variable `CELLERITY_ALONE=1` leaves every rank on its own.
    pub fn run<T>(work: impl FnOnce(Option<&Cluster>) -> T) -> Result<Option<T>> {
        transport::with_connection(|connection| match connection {
            None => Some(work(None)),
            Some(connection) if connection.rank == 0 => {
                Some(lead(connection, |cluster| work(Some(cluster))))
            }
            Some(connection) => {
                follow(&connection);
                None
            }
        })
    }

    /// How many there are, this one included.
    pub fn ranks(&self) -> usize {
        self.connection.ranks
    }
}

impl Options {
    /// Shares the work out among these ranks, if there are any. The number of threads and the memory are then each
    /// rank's; by default, ranks on one machine divide its cores and its available memory. A universe
    /// must be a bounded plane or a torus, under a rule of range 1.
    pub fn with_cluster(self, cluster: Option<&Cluster>) -> Self {
        self.with_connection(cluster.map(|cluster| cluster.connection.clone()))
    }
}

fn lead<T>(connection: Connection, work: impl FnOnce(&Cluster) -> T) -> T {
    let cluster = Cluster { connection: Arc::new(connection) };
    let result = work(&cluster);
    cluster.connection.end();
    result
}

fn follow(connection: &Connection) {
    let mut bands = RankBands::default();
    loop {
        match connection.next_order() {
            (Topic::Board, order) => bands.obey(connection, &order),
            (Topic::Search, order) => Search::assist(connection, &order),
            (Topic::Sweep, order) => Sweep::assist(connection, &order),
            (Topic::RuleSpace, order) => RuleSpace::assist(connection, &order),
            (Topic::Find, order) => Finder::assist(connection, &order),
            (Topic::End, _) => return,
        }
    }
}
