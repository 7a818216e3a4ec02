//! Telling from the environment that this process is one of several.

use std::time::Duration;

use super::Connection;
use crate::base::{Error, Result};
use crate::platform::files::fs;
use crate::platform::{environment, threads};

const ALONE: &str = "CELLERITY_ALONE";

/// What a launcher tells a process that it has started.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Launch {
    pub(super) rank: usize,
    /// PMIx and PALS do not say.
    pub(super) ranks: Option<usize>,
    /// How many there are known to be.
    pub(super) least_ranks: usize,
}

/// Calls `work` with the connection to the other ranks, if there are any. Where they cannot be reached it is
/// an error, so that the job is not run many times.
pub(crate) fn with_connection<T>(work: impl FnOnce(Option<Connection>) -> T) -> Result<T> {
    let is_alone = environment::text(ALONE).is_some_and(|value| !value.is_empty() && value != "0");
    let launch = find_launch(&environment::text, Task::with_id);
    let Some(launch) = launch.filter(|launch| launch.ranks != Some(1) && !is_alone) else {
        return Ok(work(None));
    };
    #[cfg(feature = "mpi")]
    let outcome = super::mpi::with_connection(launch, work);
    #[cfg(not(feature = "mpi"))]
    let outcome = match launch.least_ranks {
        // It may be the only one. Any others refuse, so the job is not run twice.
        1 => Ok(work(None)),
        _ => Err("this build has no MPI; build it with --features mpi"),
    };
    outcome.map_err(|cause| {
        // Most launchers end the job at rank 0's failure, and then only its message is seen.
        if launch.rank > 0 && launch.ranks.is_some() {
            threads::sleep(Duration::from_secs(3));
        }
        let ranks = launch.ranks.map_or("several".into(), |ranks| ranks.to_string());
        Error::Invalid(format!(
            "started as {ranks} ranks, but {cause}; or set {ALONE}=1 if each rank has a job of its own"
        ))
    })
}

type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// An `mpirun` within a Slurm job has both its own variables and Slurm's, so Slurm's come late.
fn find_launch(variable: Variables, task: impl Fn(u32) -> Option<Task>) -> Option<Launch> {
    let number = |name| variable(name)?.parse::<usize>().ok();
    let counted = |rank, ranks| {
        let (rank, ranks) = (number(rank)?, number(ranks)?.max(1));
        Some(Launch { rank, ranks: Some(ranks), least_ranks: ranks })
    };
    let uncounted = |rank| {
        let rank = number(rank)?;
        let on_this_machine = number("PALS_LOCAL_SIZE").unwrap_or(1);
        Some(Launch { rank, ranks: None, least_ranks: on_this_machine.max(rank.saturating_add(1)) })
    };
    // Slurm's MPI plugins set the variables of PMI, PMIx and PALS for a shell too.
    let is_a_command = is_a_command_in_slurm(variable, task);
    let is_slurms_pmi = variable("PMI_JOBID").is_some() && variable("MPI_LOCALRANKID").is_none();
    let is_slurms_pmix = variable("PMIX_NAMESPACE").is_some_and(|name| name.starts_with("slurm."));
    counted("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE")
        .or(counted("PMI_RANK", "PMI_SIZE").filter(|_| !(is_a_command && is_slurms_pmi)))
        .or(uncounted("PMIX_RANK").filter(|_| !is_slurms_pmix))
        .or(counted("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")
            .or(uncounted("PMIX_RANK"))
            .or(uncounted("PALS_RANKID"))
            .filter(|_| !is_a_command))
}

/// The process that Slurm started, which is this one or an ancestor.
#[derive(Clone, Copy, Default)]
struct Task {
    is_this_process: bool,
    has_terminal: bool,
    is_batch_script: bool,
}

impl Task {
    fn with_id(id: u32) -> Option<Self> {
        let read = |file| fs::read(format!("/proc/{id}/{file}")).ok();
        let [status, command] = [read("stat")?, read("cmdline")?];
        // After the name come the state, the parent, the group, the session and the terminal.
        let status = String::from_utf8_lossy(&status);
        let terminal = status.rsplit_once(')')?.1.split_whitespace().nth(4)?;
        Some(Task {
            is_this_process: id == environment::process_id(),
            has_terminal: terminal != "0",
            is_batch_script: command
                .split(|&byte| byte == 0)
                .any(|word| word.ends_with(b"/slurm_script")),
        })
    }
}

/// Whether this is a plain command of an interactive shell or a batch script. Those have or inherit
/// the variables of a step with many tasks, but no other task runs the command.
fn is_a_command_in_slurm(variable: Variables, task: impl Fn(u32) -> Option<Task>) -> bool {
    /// The batch, external and interactive steps have numbers from here up, which may be printed signed.
    const SPECIAL_STEPS: i64 = 0xffff_fff0;
    let number = |name| variable(name)?.parse::<i64>().ok();
    if number("SLURM_PROCID") != Some(0) {
        return false;
    }
    let task = number("SLURM_TASK_PID").and_then(|id| task(id.try_into().ok()?));
    // An `srun` from the shell passes the port on, but its tasks have no terminal.
    let is_in_a_shell = variable("SLURM_PTY_PORT").is_some()
        && task.is_none_or(|task| task.has_terminal && !task.is_this_process);
    is_in_a_shell
        || task.is_some_and(|task| task.is_batch_script)
        || number("SLURM_STEP_ID").is_some_and(|step| !(0..SPECIAL_STEPS).contains(&step))
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEP: &str = "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=4 SLURM_TASK_PID=7";
    const SHELL: Task = Task { is_this_process: false, has_terminal: true, is_batch_script: false };

    /// The rank, the ranks and the least that they can be. The later of two variables counts.
    fn found(variables: &str, task: Option<Task>) -> Option<(usize, Option<usize>, usize)> {
        let value = |name: &str| {
            let mut pairs = variables.rsplit(' ').filter_map(|pair| pair.split_once('='));
            pairs.find(|pair| pair.0 == name).map(|pair| pair.1.to_owned())
        };
        find_launch(&value, |_| task).map(|found| (found.rank, found.ranks, found.least_ranks))
    }

    #[test]
    fn a_command_in_a_slurm_shell_or_script_is_no_launch() {
        let script = Task { is_batch_script: true, ..Task::default() };
        for plugin in [
            "",
            "PMI_RANK=0 PMI_SIZE=4 PMI_JOBID=9.0",
            "PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.9.0",
            "PALS_RANKID=0",
        ] {
            for (more, task) in [
                ("SLURM_PTY_PORT=1", Some(SHELL)),
                ("SLURM_PTY_PORT=1", None),
                ("SLURM_STEP_ID=4294967290", None),
                ("SLURM_STEP_ID=-6", None),
                ("SLURM_STEP_ID=0", Some(script)),
            ] {
                assert_eq!(
                    found(&format!("{STEP} {plugin} {more}"), task),
                    None,
                    "{plugin} {more}"
                );
            }
        }
        assert_eq!(found("SLURM_PROCID=0 SLURM_NTASKS=4", None), None);
    }

    #[test]
    fn what_is_launched_from_a_slurm_shell_is_a_launch() {
        let itself = Task { is_this_process: true, ..SHELL };
        for (more, task, expected) in [
            ("", Task::default(), (0, Some(4), 4)),
            ("", itself, (0, Some(4), 4)),
            ("SLURM_PROCID=3", SHELL, (3, Some(4), 4)),
            ("PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.9.1", Task::default(), (0, Some(4), 4)),
            ("OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=2", SHELL, (0, Some(2), 2)),
            ("PMI_RANK=0 PMI_SIZE=2 PMI_JOBID=9.0 MPI_LOCALRANKID=0", SHELL, (0, Some(2), 2)),
            ("PMIX_RANK=1 PMIX_NAMESPACE=prterun-host-5@1", SHELL, (1, None, 2)),
        ] {
            let variables = format!("{STEP} SLURM_PTY_PORT=1 {more}");
            assert_eq!(found(&variables, Some(task)), Some(expected), "{more}");
        }
    }

    #[test]
    fn a_launcher_need_not_give_the_number_of_ranks() {
        assert_eq!(found("PMIX_RANK=0", None), Some((0, None, 1)));
        assert_eq!(found("PALS_RANKID=5", None), Some((5, None, 6)));
        assert_eq!(found("PALS_RANKID=0 PALS_LOCAL_SIZE=12", None), Some((0, None, 12)));
    }
}
