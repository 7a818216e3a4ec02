//! Telling from the environment that this process is one of several.

use std::time::Duration;
use std::{env, thread};

use super::Link;
use crate::error::{Error, Result};

/// The variables that hold the rank and the number of ranks: Open MPI's, MPICH's and Slurm's. An
/// `mpirun` within a Slurm job has both its own and Slurm's.
const LAUNCHERS: [[&str; 2]; 3] = [
    ["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"],
    ["PMI_RANK", "PMI_SIZE"],
    ["SLURM_PROCID", "SLURM_STEP_NUM_TASKS"],
];

const ALONE: &str = "CELLERITY_ALONE";

/// Calls `work` with the link to the other ranks, if there are any. Where they cannot be reached it is
/// an error, so that the job is not run many times.
pub(crate) fn with_link<T>(work: impl FnOnce(Option<Link>) -> T) -> Result<T> {
    let number = |name: &str| env::var(name).ok()?.parse::<usize>().ok();
    let launch = LAUNCHERS.iter().find_map(|[rank, ranks]| Some((number(rank)?, number(ranks)?)));
    let is_alone = env::var_os(ALONE).is_some_and(|value| !value.is_empty() && value != "0");
    let Some((rank, ranks)) = launch.filter(|&(_, ranks)| ranks > 1 && !is_alone) else {
        return Ok(work(None));
    };
    #[cfg(feature = "mpi")]
    let outcome = super::mpi::with_link(ranks, |link| work(Some(link)));
    #[cfg(not(feature = "mpi"))]
    let outcome = Err("this build has no MPI; build it with --features mpi");
    outcome.map_err(|cause| {
        // Most launchers end the job at rank 0's failure, and then only its message is seen.
        if rank > 0 {
            thread::sleep(Duration::from_secs(3));
        }
        Error::Invalid(format!(
            "started as {ranks} ranks, but {cause}; or set {ALONE}=1 if each rank has a job of its own"
        ))
    })
}
