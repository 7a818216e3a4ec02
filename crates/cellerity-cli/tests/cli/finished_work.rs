//! Finished work is never lost or overwritten: signals, checkpoints, closed pipes and failed saves.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;

use crate::common::{Outcome, Sandbox, wait_until};

const RUN: &str = "run --soup 99 --rule B2/S:T99 --no-cycle-detection";
const SEARCH: &str = "search --seed mine --threads 1";
const SWEEP: &str = "ecology sweep -L 12 -M 1e-3 --threads 1";
const LATTICE: &str = "ecology run -L 60 --seed 1";

/// Each endless command, with its checkpoint.
fn endless() -> [(String, &'static str); 4] {
    [
        (format!("{RUN} -g 1e18"), "now.rle"),
        (format!("{SEARCH} -n 1e9"), "now.json"),
        (format!("{SWEEP} -n 1e6"), "now.json"),
        (format!("{LATTICE} -M 1e-6 -t 1e9"), "now.json"),
    ]
}

fn start(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Until it has made its first save.
fn under_way(sandbox: &Sandbox, arguments: &str, checkpoint: &str) -> Child {
    let child = start(sandbox, &format!("{arguments} --checkpoint {checkpoint}"));
    wait_until("there is a checkpoint", || sandbox.path(checkpoint).exists());
    child
}

fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

fn end_with(child: Child, signal: Signal) -> Outcome {
    send(&child, signal);
    child.wait_with_output().unwrap().into()
}

/// The generation, the soups, the runs or the steps in a checkpoint.
fn progress(sandbox: &Sandbox, file: &str) -> u64 {
    let saved: Value = match file.ends_with(".json") {
        true => serde_json::from_str(&sandbox.read(file)).unwrap(),
        false => sandbox.run(&format!("info {file} --json")).json(),
    };
    let keys =
        [&saved["generation"], &saved["soups"], &saved["points"][0]["runs"], &saved["steps"]];
    keys.into_iter().find_map(|key| key.as_u64().or_else(|| key.as_str()?.parse().ok())).unwrap()
}

fn names(sandbox: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path("")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_schedulers_signals_save_as_ctrl_c_does() {
    for (command, file) in endless() {
        for signal in [Signal::SIGTERM, Signal::SIGHUP, Signal::SIGUSR1] {
            let sandbox = Sandbox::new();
            let child = under_way(&sandbox, &format!("{command} --checkpoint-every 1h"), file);
            let first = fs::metadata(sandbox.path(file)).unwrap().modified().unwrap();
            std::thread::sleep(std::time::Duration::from_millis(200));
            end_with(child, signal).assert_fails(128 + signal as i32, "stopped");
            assert!(
                fs::metadata(sandbox.path(file)).unwrap().modified().unwrap() > first,
                "{command}"
            );
            assert_eq!(names(&sandbox), [file], "{command}");
        }
    }
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let sandbox = Sandbox::new();
    let mut nohup = Command::new("nohup");
    nohup.arg(env!("CARGO_BIN_EXE_cellerity")).current_dir(sandbox.path(""));
    nohup.args(format!("{RUN} -g 1e18 --checkpoint now.rle --checkpoint-every 0.01").split(' '));
    let child =
        nohup.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("there is a checkpoint", || sandbox.path("now.rle").exists());
    send(&child, Signal::SIGHUP);
    for _ in 0..3 {
        let reached = progress(&sandbox, "now.rle");
        wait_until("it goes on", || progress(&sandbox, "now.rle") > reached);
    }
    end_with(child, Signal::SIGTERM).assert_fails(143, "which is saved");
}

#[test]
fn a_running_jobs_checkpoint_is_nobody_elses() {
    for (command, file) in endless() {
        let sandbox = Sandbox::new();
        let child = under_way(&sandbox, &format!("{command} --checkpoint-every 1h"), file);
        let before = sandbox.read(file);
        for rival in
            [format!("{command} --checkpoint {file}"), format!("convert glider {file} -f rle")]
        {
            sandbox.run(&rival).assert_fails(1, "another run is saving to it");
        }
        assert_eq!((sandbox.read(file), names(&sandbox)), (before, vec![file.to_owned()]));
        end_with(child, Signal::SIGINT).assert_fails(130, "stopped");
    }
}

#[test]
fn an_output_does_not_replace_another_jobs_results() {
    let sandbox = Sandbox::new();
    for command in [
        format!("{SEARCH} -n 3 --checkpoint search.json"),
        format!("{SEARCH} -n 3 --rule B3/S238 --checkpoint other.json"),
        format!("{SWEEP} -n 3 --seed 9 --checkpoint sweep.json"),
        format!("{LATTICE} -t 1 --checkpoint lattice.json"),
        format!("{RUN} -g 1 --checkpoint run.mc"),
    ] {
        sandbox.run(&command).clean();
    }
    for file in ["other.json", "sweep.json", "lattice.json", "run.mc"] {
        let before = sandbox.read(file);
        sandbox.run(&format!("merge search.json -o {file}")).assert_fails(1, "would be lost");
        if file.ends_with(".json") {
            sandbox.run(&format!("{SWEEP} -n 3 -o {file}")).assert_fails(1, "would be lost");
            sandbox.run(&format!("{LATTICE} -t 1 -o {file}")).assert_fails(1, "would be lost");
        }
        assert_eq!(sandbox.read(file), before);
    }
    sandbox.run(&format!("{SWEEP} -n 2 --seed 9 -o sweep.json")).assert_fails(1, "would be lost");
    sandbox.run(&format!("{SWEEP} -n 5 --seed 9 -o sweep.json")).clean();
    assert_eq!(progress(&sandbox, "sweep.json"), 5);
}

#[test]
fn another_rule_on_a_runs_own_checkpoint_keeps_a_backup() {
    for file in ["now.mc", "now.parts"] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("{RUN} -g 5 --checkpoint {file}")).clean();
        sandbox.run(&format!("run {file} --rule Seeds --until 7 --checkpoint {file}")).clean();
        sandbox.run(&format!("run --until 9 --checkpoint {file}")).clean();
        let changed = sandbox.run(&format!("run {file} --rule Life -g 1 --checkpoint {file}"));
        changed.assert_fails(0, &format!("kept as {file}.bak"));
        assert_eq!(
            sandbox.run(&format!("run {file}.bak -g 0 -o -")).clean(),
            sandbox.run(&format!("{RUN} -g 9 -o -")).clean()
        );
        assert_eq!(names(&sandbox).len(), 2);
    }
}

#[test]
fn an_interrupted_run_leaves_finished_files_as_they_are() {
    let [run, _, _, lattice] = endless();
    for ((command, checkpoint), files) in
        [(run, &["out.mc.gz"][..]), (lattice, &["out.csv", "out.gif", "out.rle"])]
    {
        let sandbox = Sandbox::new();
        files.iter().for_each(|file| sandbox.write(file, "finished"));
        let child =
            under_way(&sandbox, &format!("{command} -o {}", files.join(" -o ")), checkpoint);
        // The first checkpoint of a run comes just before it starts.
        std::thread::sleep(std::time::Duration::from_millis(200));
        let outcome = end_with(child, Signal::SIGTERM);
        for file in files {
            let partial = file.replace("out.", "out.partial.");
            outcome.assert_fails(143, &partial);
            assert!(sandbox.read(file) == "finished" && sandbox.path(&partial).exists(), "{file}");
        }
    }
}

#[test]
fn a_closed_pipe_costs_no_file() {
    for command in
        [format!("{LATTICE} -t 300 --every 0.1 --csv"), format!("{RUN} -g 20000 --every 1")]
    {
        let sandbox = Sandbox::new();
        let mut child = start(&sandbox, &format!("{command} -o end.rle"));
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Outcome::from(child.wait_with_output().unwrap()).clean();
        sandbox.run(&format!("{command} -o whole.rle")).clean();
        assert_eq!(sandbox.read("end.rle"), sandbox.read("whole.rle"));
    }
}

#[test]
fn work_whose_last_save_fails_is_kept_elsewhere() {
    for (command, file) in endless() {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.path("gone")).unwrap();
        let child = under_way(
            &sandbox,
            &format!("{command} --checkpoint-every 1h"),
            &format!("gone/{file}"),
        );
        std::thread::sleep(std::time::Duration::from_millis(200));
        fs::remove_dir_all(sandbox.path("gone")).unwrap();
        let kept = if file == "now.rle" { "now.rle.mc" } else { "now.json.rescued.json" };
        end_with(child, Signal::SIGINT).assert_fails(130, &format!("the result is kept in {kept}"));
        assert!(progress(&sandbox, kept) > 0, "{command}");
    }
    if cfg!(target_os = "linux") {
        let sandbox = Sandbox::new();
        sandbox
            .run(&format!("{RUN} -g 9 -o /dev/full"))
            .assert_fails(1, "the result is kept in full.mc");
        assert_eq!(progress(&sandbox, "full.mc"), 9);
    }
}

#[test]
fn a_lattice_that_is_killed_goes_on_as_the_unbroken_run() {
    let sandbox = Sandbox::new();
    sandbox
        .run("ecology run -L 70 -t 3 --seed 5 --model lv --selection 1:0.9:1 -o start.rle")
        .clean();
    for start in ["-L 70 -M 2e-5", "start.rle"] {
        let outputs =
            |name: &str| ["csv", "json", "rle", "gif"].map(|kind| format!("{name}.{kind}"));
        let command = |name, more: &str| {
            format!(
                "ecology run {start} -t 1500 --every 100 -z 1 -o {} {more}",
                outputs(name).join(" -o ")
            )
        };
        let resumable = command("broken", "--checkpoint now.json --checkpoint-every 0.001");
        let mut reached = 0;
        for _ in 0..3 {
            let mut child = start_quietly(&sandbox, &resumable);
            wait_until("it has got further", || {
                let has_ended = child.try_wait().unwrap().is_some();
                has_ended
                    || sandbox.path("now.json").exists() && progress(&sandbox, "now.json") > reached
            });
            child.kill().and_then(|()| child.wait()).unwrap();
            reached = progress(&sandbox, "now.json");
        }
        sandbox.run(&resumable).assert_fails(0, "now.json has the run up to time");
        let summary: Value = serde_json::from_str(&sandbox.read("broken.json")).unwrap();
        let seed = summary["seed"].as_str().unwrap();
        sandbox.run(&command("whole", &format!("--seed {seed}"))).clean();
        for (broken, whole) in outputs("broken").into_iter().zip(outputs("whole")) {
            assert!(
                fs::read(sandbox.path(&broken)).unwrap() == fs::read(sandbox.path(&whole)).unwrap(),
                "{broken}"
            );
        }
        for (change, cause) in [
            ("--seed 1", "its seed"),
            ("--selection 3", "its selection rate"),
            ("-L 71", "its size"),
        ] {
            sandbox
                .run(&format!("ecology run {change} --checkpoint now.json"))
                .assert_fails(1, cause);
        }
        let longer = sandbox.run("ecology run -t 1600 --csv --checkpoint now.json");
        let whole =
            sandbox.run(&format!("ecology run {start} -t 1600 --every 100 --seed {seed} --csv"));
        assert_eq!(longer.stdout, whole.clean());
        fs::remove_file(sandbox.path("now.json")).unwrap();
    }
}

fn start_quietly(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn what_is_not_given_comes_from_the_checkpoint() {
    let sandbox = Sandbox::new();
    let without_time = |outcome: Outcome| {
        let mut results: Value = serde_json::from_str(&outcome.stdout).unwrap();
        results["seconds"].take();
        results
    };
    for (command, settings, more) in [
        ("search", "--seed mine --first 2 --rule B3/S238 --symmetry D2_x -g 5000 -n", "--soups"),
        (
            "ecology sweep",
            "-L 8 -M 1e-3,1e-2 --species 5 --survivors 1 --seed 4 -t 50 --model lv -n",
            "--runs",
        ),
    ] {
        let first = sandbox.run(&format!("{command} {settings} 5 --json --checkpoint now.json"));
        let again = sandbox.run(&format!("{command} --json --checkpoint now.json"));
        assert_eq!(without_time(again), without_time(first));
        let extended = sandbox.run(&format!("{command} {more} 8 --json --checkpoint now.json"));
        let whole = sandbox.run(&format!("{command} {settings} 8 --json"));
        assert_eq!(without_time(extended), without_time(whole));
        fs::remove_file(sandbox.path("now.json")).unwrap();
        sandbox.run(&format!("{command} --checkpoint now.json")).assert_fails(1, "needed");
    }
    let child = under_way(&sandbox, &format!("{SEARCH} -n 1e9"), "now.json");
    end_with(child, Signal::SIGTERM).assert_fails(143, "they are saved");
    let saved: Value = serde_json::from_str(&sandbox.read("now.json")).unwrap();
    assert_eq!(saved["unfinished"]["soups"], 1_000_000_000);
}

#[test]
fn a_checkpoint_that_does_not_say_what_was_asked_for_is_not_taken_as_finished() {
    let sandbox = Sandbox::new();
    for (command, settings, key, cause) in [
        ("search", "--seed mine --first 100", "unfinished", "--soups is needed"),
        ("ecology sweep", "-L 8 -M 1e-2 -t 1", "runs_asked", "ask for 101 or more"),
    ] {
        let mut stored = sandbox.run(&format!("{command} {settings} -n 101 --json")).json();
        stored.as_object_mut().unwrap().remove(key).unwrap();
        sandbox.write("old.json", &stored.to_string());
        sandbox.run(&format!("{command} --checkpoint old.json")).assert_fails(1, cause);
        sandbox.run(&format!("{command} -n 300 --checkpoint old.json")).assert_fails(0, "has 101");
        let mut whole = sandbox.run(&format!("{command} {settings} -n 300 --json")).json();
        whole.as_object_mut().unwrap().retain(|key, _| key != "seconds" && key != "names");
        assert_eq!(serde_json::from_str::<Value>(&sandbox.read("old.json")).unwrap(), whole);
    }
}

#[test]
fn a_seed_alone_does_not_start_a_run_afresh() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{RUN} --seed 7 -g 5 --checkpoint now.mc")).clean();
    sandbox.run("run --seed 7 --until 9 --checkpoint now.mc").assert_fails(2, "need --soup");
    assert_eq!(names(&sandbox), ["now.mc"]);
}

#[test]
fn what_a_lattice_has_not_done_is_said() {
    let ([.., (command, checkpoint)], sandbox) = (endless(), Sandbox::new());
    let child = under_way(&sandbox, &format!("{command} -o end.json"), checkpoint);
    end_with(child, Signal::SIGTERM).assert_fails(143, "stopped at time");
    let summary: Value = serde_json::from_str(&sandbox.read("end.json")).unwrap();
    assert_eq!(summary["unfinished"]["time_asked"], 1e9);

    let short = format!("{LATTICE} --every 1 --checkpoint short.json");
    assert!(sandbox.run(&format!("{short} -t 5 --json")).json().get("unfinished").is_none());
    let longer = sandbox.run(&format!("{short} -t 9 --at 2,8 -o at-{{t}}.rle"));
    longer.assert_fails(0, "past its snapshot at 2");
    assert!(sandbox.path("at-8.rle").exists());
}

#[test]
fn a_stopped_sweep_with_no_checkpoint_keeps_its_runs() {
    let sandbox = Sandbox::new();
    // A busy machine can take long to make the first run.
    let outcome = (1..).map(|tries| {
        let child = start(&sandbox, &format!("{SWEEP} -n 1e6 -o big.csv"));
        std::thread::sleep(std::time::Duration::from_millis(500 * tries));
        end_with(child, Signal::SIGTERM)
    });
    let outcome = outcome.take(8).find(|_| !names(&sandbox).is_empty()).unwrap();
    outcome.assert_fails(143, "big.partial.json, which --checkpoint takes");
    assert!(names(&sandbox) == ["big.partial.json"] && progress(&sandbox, "big.partial.json") > 0);
}

#[test]
fn a_search_that_is_interrupted_writes_its_report() {
    let sandbox = Sandbox::new();
    let mut child = start(&sandbox, &format!("{SEARCH} -n 1e9 --watch block --report found.html"));
    let mut line = String::new();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert!(line.starts_with("found: block (xs4_33) in soup:C1:mine"), "{line}");
    end_with(child, Signal::SIGINT).assert_fails(130, "stopped after");
    assert!(sandbox.read("found.html").contains("\"apgcode\":\"xs4_33\""));
}
