//! The program under `mpirun`. With the feature `mpi`, these need Open MPI.

use crate::common::{Outcome, Sandbox};

#[test]
#[cfg(not(feature = "mpi"))]
fn a_build_without_mpi_says_so_and_runs_nothing() {
    let check = |rank, ranks| {
        let sandbox = Sandbox::new();
        let run = |number: &str, alone: &str| -> Outcome {
            let variables = [(rank, number), (ranks, "3"), ("CELLERITY_ALONE", alone)];
            sandbox.command("run acorn -g 9 -o a.rle").envs(variables).output().unwrap().into()
        };
        run("0", "").assert_fails(1, "started as 3 ranks, but this build has no MPI");
        run("2", "").assert_fails(1, "CELLERITY_ALONE=1");
        assert_eq!(sandbox.file_count(), 0);
        assert!(run("2", "1").clean().contains("population"));
    };
    // A rank other than 0 waits some seconds before it fails, so the launchers are tried side by side.
    std::thread::scope(|scope| {
        scope.spawn(|| check("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"));
        check("SLURM_PROCID", "SLURM_STEP_NUM_TASKS");
    });
}

#[test]
fn a_command_in_an_interactive_slurm_shell_runs() {
    let shell = [("SLURM_PROCID", "0"), ("SLURM_STEP_NUM_TASKS", "4"), ("SLURM_PTY_PORT", "40405")];
    let outcome: Outcome =
        Sandbox::new().command("run acorn -g 9").envs(shell).output().unwrap().into();
    assert!(outcome.clean().contains("population"));
}

#[test]
fn only_rank_0_can_be_alone_under_a_launcher_that_gives_no_count() {
    for name in ["PMIX_RANK", "PALS_RANKID"] {
        let run = |rank| -> Outcome {
            Sandbox::new().command("run acorn -g 9").env(name, rank).output().unwrap().into()
        };
        run("1").assert_fails(1, "started as several ranks");
        assert!(run("0").clean().contains("population"));
    }
}

#[cfg(feature = "mpi")]
mod with_mpi {
    use std::fs;
    use std::process::{Child, Command, Stdio};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    use super::*;
    use crate::common::wait_until;

    fn start(sandbox: &Sandbox, ranks: usize, arguments: &str) -> Child {
        let mut command = Command::new("mpirun");
        command.args(["--oversubscribe", "--mca", "btl", "self,vader", "-n", &ranks.to_string()]);
        command.envs(
            ["OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"].map(|name| (name, "1")),
        );
        command
            .arg(env!("CARGO_BIN_EXE_cellerity"))
            .args(arguments.split(' '))
            .current_dir(sandbox.path(""));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(sandbox: &Sandbox, ranks: usize, arguments: &str) -> Outcome {
        start(sandbox, ranks, arguments).wait_with_output().unwrap().into()
    }

    /// In the order of their starting, which is that of their ranks.
    fn ranks_of(launcher: &Child) -> Vec<Pid> {
        let children =
            fs::read_to_string(format!("/proc/{0}/task/{0}/children", launcher.id())).unwrap();
        children.split_whitespace().map(|child| Pid::from_raw(child.parse().unwrap())).collect()
    }

    fn saved_generation(sandbox: &Sandbox) -> Option<u64> {
        let index = fs::read_to_string(sandbox.path("now.parts/index.json")).ok()?;
        serde_json::from_str::<serde_json::Value>(&index).ok()?["generation"].as_str()?.parse().ok()
    }

    #[test]
    fn one_two_and_three_ranks_print_what_one_process_prints() {
        let sandbox = Sandbox::new();
        for job in [
            "--soup 700x500 --rule :T701,503 -g 131 -o -",
            "--soup 99x2100 --rule RPS:P99,2100 -g 70 --every 33",
            "gosper-gun --rule B3/S23:P90,70 -g 1e20 -o -",
            // Halos too long for MPI to send at once.
            "--soup 70000x64 --density 0.01 --rule B026/S13:T70000,64 -g 9 --every 3",
        ] {
            let expected = sandbox.run(&format!("run {job}")).clean();
            for ranks in 1..=3 {
                assert!(
                    run(&sandbox, ranks, &format!("run {job}")).clean() == expected,
                    "{ranks}: {job}"
                );
            }
        }
    }

    #[test]
    fn a_search_a_rule_space_and_a_sweep_give_one_machines_results() {
        let sandbox = Sandbox::new();
        for job in [
            "search --soups 2000 --seed ranks --csv",
            "rulespace --soups 3 --range-of glider --sample 300 -g 60",
            "ecology sweep --size 12,20 --mobility 1e-3 --runs 60 --json",
            "ecology sweep --model sirs -L 12 --vary waning=0.5,1 -t 20 --measure mean,clusters --json",
        ] {
            let expected = sandbox.run(job).clean();
            (1..=3).for_each(|ranks| assert_eq!(run(&sandbox, ranks, job).clean(), expected));
        }
    }

    #[test]
    fn a_ship_search_gives_one_machines_results() {
        let (sandbox, job) =
            (Sandbox::new(), "find ship --speed c/4 --width 8 --symmetry even --json");
        let answers = [sandbox.run(job), run(&sandbox, 3, job)].map(|outcome| outcome.json());
        let [alone, shared] = answers.map(|it| [it["patterns"].clone(), it["steps"].clone()]);
        assert!(alone == shared && alone[0][0].is_object());
    }

    #[test]
    fn a_checkpoint_resumes_on_any_number_of_ranks() {
        let (sandbox, soup) = (Sandbox::new(), "--soup 300x400 --rule BriansBrain:T300,400");
        let first =
            run(&sandbox, 3, &format!("run {soup} -g 10 --checkpoint now.parts --json")).json();
        assert_eq!(first["ranks"], 3);
        for (ranks, until) in [(2, 25), (1, 31), (3, 77)] {
            run(&sandbox, ranks, &format!("run now.parts --until {until} --checkpoint now.parts"))
                .clean();
        }
        let expected = sandbox.run(&format!("run {soup} -g 77 -o -")).clean();
        assert!(sandbox.run("run now.parts -g 0 -o -").clean() == expected);
    }

    #[test]
    fn a_killed_rank_ends_the_job_and_other_signals_save_it() {
        let soup = "--soup 2000 --rule B36/S23:T2000 --no-cycle-detection";
        for (signal, victims, status) in [
            (Signal::SIGKILL, 2..3, 137),
            (Signal::SIGKILL, 0..1, 137),
            (Signal::SIGINT, 0..3, 130),
            (Signal::SIGTERM, 0..3, 143),
        ] {
            let sandbox = Sandbox::new();
            let job = start(
                &sandbox,
                3,
                &format!("run {soup} -g 1e9 --checkpoint now.parts --checkpoint-every 0.001"),
            );
            wait_until("there are checkpoints", || saved_generation(&sandbox) > Some(500));
            ranks_of(&job)[victims].iter().for_each(|&rank| kill(rank, signal).unwrap());
            let outcome = Outcome::from(job.wait_with_output().unwrap());
            outcome.assert_fails(
                status,
                if signal == Signal::SIGKILL { "signal 9" } else { "which is saved" },
            );

            let generation = saved_generation(&sandbox).unwrap();
            let expected = sandbox.run(&format!("run {soup} -g {generation} -o -")).clean();
            assert!(run(&sandbox, 2, "run now.parts -g 0 -o -").clean() == expected);
        }
    }

    #[test]
    fn only_rank_0_speaks() {
        let sandbox = Sandbox::new();
        for (arguments, status, text) in [
            ("run acorn -g 5", 1, "the infinite plane runs in one process"),
            ("run --soup 9 --rule :T9 -g 1 -o no/such.parts", 1, "cannot write"),
            ("run --soup 9 --nonsense", 2, "unexpected argument"),
            ("run acorn -g 1 -o - --json", 2, "would both write"),
            ("info acorn", 0, "rank 0 alone"),
            ("--version", 0, "cellerity 0."),
        ] {
            let Outcome { status: found, stdout, stderr } = run(&sandbox, 3, arguments);
            assert_eq!(
                (found, (stdout + &stderr).matches(text).count()),
                (Some(status), 1),
                "{stderr}"
            );
        }
    }

    #[test]
    fn ranks_on_one_machine_divide_its_memory_unless_a_cap_is_given() {
        let (sandbox, job) = (Sandbox::new(), "run glider --rule :T100000000 -g 1 --engine dense");
        let limit = |Outcome { stderr, .. }| {
            let mut words = stderr.split_once("the limit is ").expect(&stderr).1.split(' ');
            let number: f64 = words.next().unwrap().parse().unwrap();
            let unit = "KMGT".find(&words.next().unwrap()[..1]).unwrap();
            number * 1024f64.powi(unit as i32)
        };
        // Other tests take and free memory meanwhile.
        assert!(limit(run(&sandbox, 4, job)) < limit(sandbox.run(job)) / 2.0);
        assert_eq!(limit(run(&sandbox, 4, &format!("{job} --memory 64M"))), 65536.0);
    }

    #[test]
    fn ranks_that_mpi_does_not_join_run_nothing() {
        let variables = [("SLURM_PROCID", "0"), ("PMI_RANK", "0"), ("PMI_SIZE", "2")];
        let outcome: Outcome =
            Sandbox::new().command("run acorn -g 9").envs(variables).output().unwrap().into();
        outcome.assert_fails(1, "MPI does not see them all");
    }
}
