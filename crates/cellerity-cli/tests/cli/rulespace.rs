//! `cellerity rulespace`. The library's tests check its answers.

use crate::common::Sandbox;

const HEADINGS: &str = "rule,pattern,outcome,generation,period,dx,dy,alone,population\n";

#[test]
fn rows_go_to_standard_output_or_to_a_file() {
    let (sandbox, job) =
        (Sandbox::new(), "rulespace r-pentomino --min Life --max HighLife -g 2000");
    let [ship, dies] = ["B3/S23,0,ship,1103,4,1,1,false,116\n", "B36/S23,0,dies,9,,,,,0\n"];
    assert_eq!(sandbox.run(job).clean(), [HEADINGS, ship, dies].concat());
    let counts = sandbox.run(&format!("{job} --only dies,unknown -o out.csv")).clean();
    assert_eq!(sandbox.read("out.csv"), [HEADINGS, dies].concat());
    assert!(counts.starts_with("runs        2\ndies        1\n"), "{counts}");
}

#[test]
fn a_range_comes_from_bounds_or_from_a_pattern() {
    let sandbox = Sandbox::new();
    let rows = |flags: &str| -> Vec<String> {
        let printed = sandbox.run(&format!("rulespace {flags} -g 8")).clean();
        printed.lines().skip(1).map(String::from).collect()
    };
    assert_eq!(rows("glider --min B3/S23 --max B36/S238").len(), 4);
    assert_eq!(rows("glider --min B3/S23 --max B36/S238 --family isotropic").len(), 128);
    assert_eq!(rows("glider --min B3/S23 --max B36ac/S23").len(), 4);
    assert_eq!(rows("glider --own-range --family life-like").len(), 256);
    assert_eq!(rows("glider --own-range --sample 50 --only ship").len(), 50);
    assert_eq!(rows("glider --own-range --sample 9"), rows("glider --range-of glider --sample 9"));

    let matched = rows("r-pentomino --own-range --match 8 --sample 20");
    assert!(matched.len() == 20 && matched.iter().all(|row| row.ends_with(",18")), "{matched:?}");

    let soups = rows("--soups 3 --seed mine --symmetry D8_1 --min Life --max Life");
    let third = rows("soup:D8_1:mine2 --min Life --max Life").remove(0);
    assert_eq!(soups[2], third.replacen(",0,", ",2,", 1));
}

#[test]
fn a_checkpoint_gives_its_settings_and_its_sample_can_grow() {
    let (sandbox, job) = (Sandbox::new(), "rulespace -n 2 --range-of glider -s x -g 30");
    sandbox.run(&format!("{job} --sample 10 --checkpoint c.json")).clean();
    let resumed = sandbox.run("rulespace --sample 25 --checkpoint c.json");
    assert_eq!(resumed.stderr, "note: c.json has 20 of the runs\n");
    assert_eq!(resumed.stdout, sandbox.run(&format!("{job} --sample 25")).clean());

    let before = sandbox.read("c.json");
    for (flags, cause) in [
        ("-g 31 --checkpoint c.json", "its last generation is 30, not 31"),
        ("glider --checkpoint c.json", "its number of patterns is 2, not 1"),
        ("--checkpoint c.json -o c.json", "the same file"),
        ("glider --sample 1 -o c.json", "the work of another rulespace"),
    ] {
        sandbox.run(&format!("rulespace {flags}")).assert_fails(1, cause);
    }
    assert_eq!(sandbox.read("c.json"), before);
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_runs_that_are_done_and_spares_a_finished_file() {
    use std::process::Stdio;

    use nix::sys::signal::{Signal, kill};

    let sandbox = Sandbox::new();
    sandbox.write("out.csv", "finished");
    let job = "rulespace glider -g 2000 -o out.csv --checkpoint c.json --checkpoint-every 0.01";
    let child = sandbox.command(job).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    crate::common::wait_until("a run is saved", || {
        sandbox.path("c.json").exists() && sandbox.read("c.json").contains("\"first\"")
    });
    kill(nix::unistd::Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    let outcome: crate::common::Outcome = child.wait_with_output().unwrap().into();
    outcome.assert_fails(130, "they are saved");
    assert_eq!(sandbox.read("out.csv"), "finished");
    let saved: serde_json::Value = serde_json::from_str(&sandbox.read("c.json")).unwrap();
    let rows = sandbox.read("out.partial.csv").lines().count() - 1;
    assert!(rows > 0 && rows == saved["records"].as_array().unwrap().len());
}

#[test]
fn bad_input_is_refused_with_a_way_on() {
    let sandbox = Sandbox::new();
    for (flags, status, cause) in [
        ("glider --family isotropic", 1, "--sample N runs N of them"),
        ("glider --memory 1M", 1, "--sample or --only"),
        ("glider --max B0123/S23", 1, "has B0"),
        ("glider --min B9", 1, "--min: rule"),
        ("glider --rule :T20,20", 1, "--rule :T0,0"),
        ("glider --rule BriansBrain", 1, "more than two states"),
        ("r-pentomino --own-range", 1, "with --match"),
        ("--soups 1e6", 1, "from 1 to 1000"),
        ("--checkpoint none.json", 1, "a pattern or --soups is needed"),
        ("glider --only ships", 2, "is not an outcome"),
        ("glider --match 3", 2, "--own-range"),
        ("glider --own-range --min B3/S", 2, "cannot be used with"),
        ("glider --soups 2", 2, "cannot be used with"),
        ("glider --symmetry D8_1", 2, "cannot be used with"),
    ] {
        sandbox.run(&format!("rulespace {flags}")).assert_fails(status, cause);
    }
    assert_eq!(sandbox.file_count(), 0);
}

#[test]
fn the_rows_replace_no_pattern() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", ".O.\n..O\nOOO\n");
    sandbox
        .run("rulespace mine.txt --sample 2 -o mine.txt")
        .assert_fails(1, "a pattern that is to be read");
    sandbox.run("rulespace glider --sample 2 -o mine.rle").assert_fails(1, "must end in .csv");
    assert_eq!((sandbox.read("mine.txt").lines().count(), sandbox.file_count()), (3, 1));
}
