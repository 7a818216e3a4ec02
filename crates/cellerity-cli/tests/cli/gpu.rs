//! `--engine gpu` and `devices`. With the feature they need an adapter; Mesa's software one will do.

use crate::common::{Outcome, Sandbox};

const SOUP: &str = "run --soup 300x200 --rule B36/S23:T333,222 -g 101";

fn run_with(variable: &str, value: &str, arguments: &str) -> Outcome {
    Sandbox::new().command(arguments).env(variable, value).output().unwrap().into()
}

#[test]
fn devices_lists_what_this_build_can_use() {
    let sandbox = Sandbox::new();
    let found = sandbox.run("devices --json").json();
    assert_eq!(found["instruction_sets"][0], "portable");
    assert!(found["threads"].as_u64() >= Some(1));
    assert_eq!(found["adapters"][0]["name"].is_string(), cfg!(feature = "gpu"));
    assert_eq!(found["ranks"].as_u64(), cfg!(feature = "mpi").then_some(1));
    assert!(sandbox.run("devices").clean().contains("instructions  portable"));
}

#[test]
#[cfg(not(feature = "gpu"))]
fn a_build_without_the_engine_says_so() {
    for arguments in [&format!("{SOUP} --engine gpu"), "devices --tune"] {
        run_with("CELLERITY_GPU", "0", arguments).assert_fails(1, "--features gpu");
    }
}

#[cfg(feature = "gpu")]
mod with_the_engine {
    use super::*;

    fn is_software() -> bool {
        Sandbox::new().run("devices --json").json()["adapters"][0]["software"] == true
    }

    /// What a run printed, which warns if and only if the adapter is software.
    fn on_gpu(mut outcome: Outcome) -> Outcome {
        if is_software() {
            let warning = std::mem::take(&mut outcome.stderr);
            assert!(warning.starts_with("warning: ") && warning.contains("no GPU but software"));
            assert_eq!(warning.lines().count(), 1, "{warning}");
        }
        outcome
    }

    #[test]
    fn it_prints_what_the_processor_prints() {
        let sandbox = Sandbox::new();
        for rest in ["-o -", "--every 40"] {
            let [gpu, dense] = ["gpu", "dense"]
                .map(|engine| sandbox.run(&format!("{SOUP} {rest} --engine {engine}")));
            assert_eq!(on_gpu(gpu).clean(), dense.clean());
        }
        let far = on_gpu(sandbox.run("run glider --rule :T20 -g 1e30 --engine gpu --json")).json();
        assert_eq!((&far["engine"], &far["population"]), (&"gpu".into(), &"5".into()));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn no_adapter_is_an_error_only_if_the_gpu_was_asked_for() {
        for (variable, value, cause) in [
            ("VK_ICD_FILENAMES", "/no/such/driver.json", "no GPU was found"),
            ("VK_ICD_FILENAMES", "/no/such/driver.json", "graphics in NVIDIA_DRIVER_CAPABILITIES"),
            ("CELLERITY_GPU", "none", "turns the GPU off"),
            ("CELLERITY_GPU", "Voodoo", "the adapters, from 0, are"),
            ("CELLERITY_GPU_TUNING", "depth=99", "depth must be from 1 to 32"),
        ] {
            run_with(variable, value, &format!("{SOUP} --engine gpu")).assert_fails(1, cause);
            run_with(variable, value, SOUP).clean();
        }
    }

    #[test]
    fn what_it_cannot_run_is_refused() {
        for (job, cause) in [
            ("acorn", "such as B3/S23:T4096,4096"),
            ("acorn --rule :K20*,20", "dense and tiles run"),
            ("--soup 99 --rule R20,C0,S1-9,B5-9:T99", "ranges up to 16"),
            ("--soup 9 --rule :T2000000000", "of memory"),
            ("--soup 9 --rule :T19999 --memory 30M", "the limit is 30.0 MiB"),
        ] {
            Sandbox::new().run(&format!("run {job} -g 1 --engine gpu")).assert_fails(1, cause);
        }
        // The backup of this one fits, but a software adapter's own memory is main memory too.
        if is_software() {
            let job = "run --soup 9 --rule :T9999 --memory 30M -g 1 --engine gpu";
            Sandbox::new().run(job).assert_fails(1, "the limit is 30.0 MiB");
        }
    }

    #[test]
    #[ignore = "takes 600 MB; scripts/test runs it"]
    fn a_board_of_several_buffers() {
        // With all the work in one dispatch, only the driver's 128 MiB for a buffer cuts it.
        let job = "run --soup 40001x30000 --rule :T40001,30000 -g 9 --json";
        let gpu =
            on_gpu(run_with("CELLERITY_GPU_TUNING", "work=40", &format!("{job} --engine gpu")))
                .json();
        assert_eq!(gpu["population"], Sandbox::new().run(job).json()["population"]);
    }

    #[test]
    #[ignore = "takes 20 s; scripts/test runs it"]
    fn tuning_picks_the_best_of_its_trials() {
        let found = Sandbox::new().run("devices --tune --size 500 --json").json();
        let trials = found["trials"].as_array().unwrap();
        let speed = |trial: &serde_json::Value| trial["cells_per_second"].as_f64().unwrap();
        let best = trials.iter().max_by(|one, other| speed(one).total_cmp(&speed(other))).unwrap();
        assert!(trials.len() > 9 && best["tuning"] == found["tuning"], "{found}");
    }
}
