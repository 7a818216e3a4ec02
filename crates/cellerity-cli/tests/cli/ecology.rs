//! `cellerity ecology run` and `sweep`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{Sandbox, wait_until};

fn rows(csv: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(Into::into).collect()).collect()
}

#[test]
fn every_output_of_a_run_records_how_it_was_made() {
    let (sandbox, run) = (Sandbox::new(), "ecology run -L 20x10 -M 1e-3 -t 1 --every 0.3 --seed 9");
    let names = ["a.csv", "a.gif", "a.png", "a.svg", "a.rle", "a.mc", "plot.png"];
    let files = format!("-o {} -o a.json --plot plot.png", names[..6].join(" -o "));
    let text = sandbox.run(&format!("{run} {files}")).clean();
    let saved = names.map(|name| {
        String::from_utf8_lossy(&std::fs::read(sandbox.path(name)).unwrap()).into_owned()
    });
    for (name, text) in names.iter().chain(&["the summary"]).zip(saved.iter().chain([&text])) {
        for part in ["exchange 0.4 (mobility 1e-3)", "2 * mobility * N", "9, in Cellerity 0."] {
            // A GIF cuts its comment into blocks, with a byte of length between.
            let is_there = |text: &str| text.contains(part);
            assert!(is_there(text) || is_there(&text.replace('\u{fffd}', "")), "{name}: {part}");
        }
    }

    let summary = sandbox.run(&format!("{run} --json --engine reference")).json();
    assert_eq!(summary, serde_json::from_str::<Value>(&sandbox.read("a.json")).unwrap());
    assert_eq!([&summary["exchange"], &summary["steps"]], [&json!(0.4), &json!("480")]);
    assert_eq!(sandbox.run(&format!("{run} --csv")).clean(), saved[0]);
    let rows = rows(&saved[0]);
    assert_eq!(rows[0], ["time", "A", "B", "C", "empty", "record"]);
    assert!(rows[1..].iter().map(|row| &row[0]).eq(["0", "0.3", "0.6", "0.9", "1"]));
    let last: Vec<f64> = rows[5][1..5].iter().map(|cell| cell.parse().unwrap()).collect();
    assert!(
        json!(last[..3]) == summary["densities"] && (last.iter().sum::<f64>() - 1.0).abs() < 1e-12
    );
}

#[test]
fn a_snapshot_is_the_end_of_a_shorter_run_and_the_start_of_another() {
    let (sandbox, run) =
        (Sandbox::new(), "ecology run -L 12 --rule RPSLS --boundary closed --seed 0");
    sandbox.run(&format!("{run} -t 5 --at 2.5,0.125 -o at-{{t}}.rle")).clean();
    let short = sandbox.run(&format!("{run} -t 2.5 -o end.rle --json")).json();
    assert_eq!((sandbox.read("at-2.5.rle"), sandbox.file_count()), (sandbox.read("end.rle"), 3));

    let mut again = sandbox.run("ecology run end.rle -t 0 --json").json();
    assert_eq!(again["densities"], short["densities"]);
    again["model"]["starting_densities"] = short["model"]["starting_densities"].clone();
    assert_eq!(again["model"], short["model"]);
    let with_species = sandbox.run("ecology run end.rle -t 0 --species 5 --json").json();
    assert_eq!(with_species["model"]["beats"], short["model"]["beats"]);

    sandbox.write("typed.rle", "x = 4, y = 1\nA.BC!");
    assert_eq!(
        sandbox.run("ecology run typed.rle -t 0 --json").json()["densities"],
        json!([0.25; 3].to_vec())
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_cannot_be_written_does_not_cost_the_others() {
    let sandbox = Sandbox::new();
    for name in ["full.gif", "at-1.png"] {
        std::os::unix::fs::symlink("/dev/full", sandbox.path(name)).unwrap();
    }
    for (output, name) in [("full.gif", "full.gif"), ("at-{t}.png", "at-1.png")] {
        let outcome =
            sandbox.run(&format!("ecology run -L 99 -t 9 --every 1 -o {output} -o a.json --json"));
        outcome.assert_fails(1, &format!("cannot write {name}"));
        assert!(
            outcome.stdout.contains("\"time\": 9.0") && outcome.stdout == sandbox.read("a.json")
        );
        std::fs::remove_file(sandbox.path("a.json")).unwrap();
    }
}

#[test]
fn a_run_of_a_sweep_can_be_watched_alone() {
    let sandbox = Sandbox::new();
    let sweep = "ecology sweep --size 8,10 --mobility 1e-2,1e-3:0:1e-2 --runs 6 --seed 1";
    let results = sandbox.run(&format!("{sweep} --json -o a.csv --plot a.svg")).json();
    let point = &results["points"][2];
    assert_eq!(
        [&point["size"], &point["mobility"], &point["runs"]],
        [&json!(10), &json!(0.01), &json!(6)]
    );
    let [low, high] = [0, 1].map(|end| point["interval"][end].as_f64().unwrap());
    assert!((low..=high).contains(&point["extinction_probability"].as_f64().unwrap()));

    let times = point["extinction_times"].as_array().unwrap();
    let run = times.iter().rposition(Value::is_number).unwrap();
    let seed = point["first_seed"].as_str().unwrap().parse::<usize>().unwrap() + run;
    let alone = format!("ecology run -L 10 -M 1e-2 -t N --survivors 1 --seed {seed} --json");
    assert_eq!(sandbox.run(&alone).json()["time"], times[run]);

    assert_eq!(sandbox.run(&format!("{sweep} --csv --threads 1")).clean(), sandbox.read("a.csv"));
    let rows = rows(&sandbox.read("a.csv"));
    assert_eq!((rows.len(), &*rows[2][1], &*rows[2][9]), (5, "1e-3:0:0.01", "0.128:0:1.28"));
    assert!(
        sandbox.run(sweep).clean().contains("95% interval")
            && sandbox.read("a.svg").contains("L=10")
    );
}

#[test]
fn a_sweep_that_is_killed_loses_and_repeats_no_run() {
    let (sandbox, sweep) =
        (Sandbox::new(), "ecology sweep -L 16,24 -M 1e-5,1e-3 --threads 3 --json");
    let resumable = format!("{sweep} --checkpoint runs.json --checkpoint-every 0.0001");
    let saved = || -> u64 {
        let Ok(text) = std::fs::read(sandbox.path("runs.json")) else { return 0 };
        let points = serde_json::from_slice::<Value>(&text).unwrap()["points"].take();
        points.as_array().unwrap().iter().map(|point| point["runs"].as_u64().unwrap()).sum()
    };
    for _ in 0..4 {
        // It is asked for so many runs that it cannot end before it is killed.
        let (before, mut command) = (saved(), sandbox.command(&format!("{resumable} --runs 1e4")));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until("more runs are saved", || saved() > before);
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    let runs = saved() + 20;
    let resumed = sandbox.run(&format!("{resumable} --runs {runs}"));
    assert!(resumed.stdout == sandbox.run(&format!("{sweep} --runs {runs}")).clean());
    assert!(resumed.stdout == sandbox.read("runs.json"));

    for (flags, cause) in [
        ("--runs 1", "it has more runs than the 1 that are asked for"),
        ("--seed 2", "its seed is 0, not 2"),
        ("--boundary closed", "its boundary is wrap, not dead"),
    ] {
        let outcome = sandbox.run(&format!("{resumable} {flags}"));
        outcome.assert_fails(1, &format!("cannot go on from runs.json: {cause}"));
    }
    assert!(resumed.stdout == sandbox.read("runs.json"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_a_run_as_far_as_it_has_got() {
    use nix::sys::signal::{Signal, kill};

    let sandbox = Sandbox::new();
    let run = "ecology run -L 90 -M 1e-6 -s 0 -t 1e9 --every 1e7 --at 0 -o at-{t}.rle -o a.gif -o a.csv --json";
    let child = sandbox.command(run).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("it is under way", || sandbox.path("at-0.rle").exists());
    kill(nix::unistd::Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    let outcome = crate::common::Outcome::from(child.wait_with_output().unwrap());
    outcome.assert_fails(130, "where the results end");
    let time = serde_json::from_str::<Value>(&outcome.stdout).unwrap()["time"].as_f64();
    assert_eq!(rows(&sandbox.read("a.csv")).last().unwrap()[0].parse().ok(), time);
    assert!(std::fs::read(sandbox.path("a.gif")).unwrap().ends_with(b";"));
}

#[test]
fn bad_arguments_are_errors_and_write_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.rle", "x = 1, y = 1\n3o$?!");
    for (arguments, status, message) in [
        ("run --selection -1", 1, "the selection rate must be 0 or more, not -1"),
        ("run --mobility -1e-4", 1, "the mobility must be 0 or more, not -1e-4"),
        ("run --mu 1:1", 1, "one for each of the 3 species, not 2"),
        ("run --mobility 1e-4,2e-4,4e-4", 2, "use colons"),
        ("sweep -L 9 -M 0 --selection 0.5,1,2", 2, "use colons"),
        ("sweep -L 9 -M 0 -o a.csv --checkpoint a.csv", 1, "it is the checkpoint"),
        ("run -M 1e-400", 2, "expected a number"),
        ("run --exchange fast", 2, "expected a number"),
        ("run --exchange 1 --mobility 1", 2, "cannot be used with"),
        ("run --sigma 0 --mu 0 -M 0", 1, "all the rates are 0"),
        ("run --size 0", 1, "a lattice cannot be 0 x 0"),
        ("run --beats 0,2,1", 1, "A (species 0) cannot beat itself"),
        ("run --beats B,C,A --species 4", 1, "the table has 3 species"),
        ("run --rule Life", 1, "has no table"),
        ("run --time -5", 2, "0 or more"),
        ("run --time 1e300", 1, "at most 1e18"),
        ("run --every 0", 1, "must be over 0"),
        ("run --every 1e-9", 1, "at most a million"),
        ("run --survivors 3", 1, "from 1 to 2"),
        ("run --at 5 -o a.png", 1, "--at needs"),
        ("run -o a.csv -o a.txt", 1, "its name must end in"),
        ("run -o a-{t}.gif", 1, "{t} is for"),
        ("run -t 1e9 -o nowhere/a.csv", 1, "cannot write nowhere/a.csv"),
        ("run bad.rle", 1, "bad.rle: line 2, column 4"),
        ("sweep --size 10", 2, "--mobility"),
        ("sweep --size 10,0 -M 1e-4", 1, "a lattice cannot be 0 x 0"),
        ("sweep --size 10 -M 1e-4,-1", 1, "the mobility must be 0 or more"),
        ("sweep --size 10 -M 1e-4 --runs 0", 1, "at least 1"),
        ("sweep --size 10 -M 1e-4 --runs 1e9 --checkpoint a.json", 1, "ten million"),
        ("sweep --size 999 -M 1e-4 --plot a.gif", 1, "must end in .png or .svg"),
        ("sweep --size 10 -M 1e-4 --checkpoint bad.rle", 1, "bad.rle: line 1, column 1"),
    ] {
        sandbox.run(&format!("ecology {arguments}")).assert_fails(status, message);
    }
    assert_eq!(sandbox.file_count(), 1);
}

#[test]
fn a_model_is_the_same_from_flags_a_file_a_name_or_a_checkpoint() {
    let (sandbox, run) = (Sandbox::new(), "ecology run -L 30 --seed 1 --json");
    let printed = sandbox.run("ecology model contact").clean();
    std::fs::write(sandbox.path("own.model"), format!("\u{feff}{}", printed.replace('\n', "\r\n")))
        .unwrap();
    let expected = sandbox.run(&format!("{run} -t 20 --model contact --set birth=1.7")).json();
    assert_eq!(
        (&expected["species"], &expected["model"]["parameters"]),
        (&json!(["A"]), &json!({"birth": 1.7, "death": 1.0}))
    );
    sandbox
        .run(&format!("{run} -t 7 --model own.model --set birth=1.7 --checkpoint a.json"))
        .clean();
    let resumed = sandbox.run("ecology run -t 20 --checkpoint a.json --json").stdout;
    assert_eq!(serde_json::from_str::<Value>(&resumed).unwrap(), expected);
    let flags = "--states 0,A --reaction A+0->A+A:k --reaction A->0:1 --set k=1.7 --densities 1";
    assert_eq!(
        sandbox.run(&format!("{run} -t 20 {flags}")).json()["densities"],
        expected["densities"]
    );
}

#[test]
fn walls_come_back_with_a_saved_lattice_and_states_with_an_array() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("walls.csv"), "1,0,0,0\n1,0,0,0\n1,0,0,0\n").unwrap();
    let start = "ecology run --model sir --single I --walls walls.csv -t 0";
    let csv = rows(&sandbox.run(&format!("{start} -o a.rle -o a.npy --csv")).clean());
    assert_eq!(csv[0], ["time", "I", "R", "S", "record"]);
    assert_eq!(csv[1][1..4], [1.0 / 9.0, 0.0, 8.0 / 9.0].map(|share: f64| share.to_string()));
    let [pattern, array] = ["a.rle", "a.npy --model sir --walls walls.csv"].map(|start| {
        sandbox.run(&format!("ecology run {start} --seed 1 --measure clusters --json")).json()
    });
    assert_eq!(pattern, array);
    assert!(pattern["absorbed_at"].is_f64() && pattern["largest_cluster"].is_f64());
}

#[test]
fn a_sweep_of_any_parameters_has_their_columns_and_resumes() {
    let (sandbox, sweep) =
        (Sandbox::new(), "ecology sweep --model contact -L 40x1 -t 30 --measure time --csv");
    let whole = sandbox.run(&format!("{sweep} --vary birth=1..9+4 -n 8 --plot a.svg")).clean();
    sandbox.run(&format!("{sweep} --vary birth=5 -n 3 --checkpoint a.json")).clean();
    assert_eq!(
        sandbox.run("ecology sweep --checkpoint a.json --vary birth=1,5,9 -n 8 --csv").stdout,
        whole
    );
    let rows = rows(&whole);
    let column = |name: &str| {
        let index = rows[0].iter().position(|heading| heading == name).unwrap();
        [rows[1][index].as_str(), &rows[3][index]]
    };
    assert_eq!([column("birth"), column("end_time_runs")], [["1", "9"], ["8", "0"]]);
    assert!(column("end_time")[1].is_empty() && column("record")[0].contains("2 neighbours"));
}

#[test]
fn a_setting_that_would_have_no_effect_is_refused() {
    let sandbox = Sandbox::new();
    sandbox
        .run("ecology sweep --model contact -L 4 -n 1 --vary birth=1,2 --checkpoint a.json")
        .clean();
    for (arguments, cause) in [
        ("run --model voter --set share=0.9 --densities 0.5", "share only sets the densities"),
        ("run --model contact --neighbours 8 -L 100x1", "2 neighbours"),
        ("run --model contact --mobility 1e-3", "not a parameter"),
        ("run --states A,0 --reaction A->0:1", "only the first state"),
        ("sweep --set birth=5 --checkpoint a.json", "the checkpoint varies birth"),
        ("sweep --model sir -L 4 --set infection=1 --vary infection=2,3", "given twice"),
    ] {
        sandbox.run(&format!("ecology {arguments}")).assert_fails(1, cause);
    }
}

#[test]
fn a_matrix_is_a_pattern_whatever_its_name() {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.path("a.csv"), "0,0,0,0\n0,1,1,0\n0,1,0,0\n0,0,0,0\n").unwrap();
    for (flags, width) in [("", 2), (" -L 9", 9)] {
        assert_eq!(
            sandbox.run(&format!("ecology run a.csv -t 1 --json{flags}")).json()["width"],
            width
        );
    }
}

#[test]
fn a_boundary_has_two_names_of_which_text_uses_one() {
    let sandbox = Sandbox::new();
    for (ours, stored) in [("wrap", "periodic"), ("dead", "closed")] {
        let run = |name: &str, style: &str| {
            let flags = format!("-L 8 -t 2 --seed 1 --boundary {name}{style}");
            sandbox.run(&format!("ecology run {flags}")).clean()
        };
        assert_eq!(run(ours, " --csv"), run(stored, " --csv"));
        assert!(run(ours, " --csv").contains(&format!(" {stored}, 4 neighbours")));
        assert!(run(stored, "").contains(&format!(" {ours} edges, 4 neighbours")));
    }
    sandbox.run("ecology run --boundary open").assert_fails(2, "\"dead\" or \"wrap\"");
}
