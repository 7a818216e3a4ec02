//! `cellerity find`.

use crate::common::Sandbox;

#[test]
fn the_json_has_the_outcome_and_each_find_with_what_it_is() {
    let sandbox = Sandbox::new();
    let found = sandbox.run("find ship --speed c/4d --box 5x5 --json").json();
    assert_eq!((&found["outcome"], &found["count"]), (&"found".into(), &1.into()));
    let glider = &found["patterns"][0];
    let identified = sandbox.run_on("identify - --json", glider["rle"].as_str().unwrap()).json();
    assert_eq!((&glider["identify"], &identified["name"]), (&identified, &"glider".into()));

    let none = sandbox.run("find ship --speed c/4 --width 5 --symmetry odd --json").json();
    assert_eq!((&none["outcome"], &none["patterns"]), (&"none".into(), &serde_json::json!([])));
    assert!(none["description"].as_str().unwrap().contains("at most 9 wide, with odd symmetry"));
    assert!(none["partial"].is_string());

    let table = sandbox.run("find still --cells 7 --all --csv").stdout;
    assert_eq!(table.lines().filter(|row| row.starts_with("7,still_life,")).count(), 4);
}

#[cfg(feature = "sat")]
#[test]
fn a_parent_is_printed_and_saved_where_it_gives_its_child() {
    let sandbox = Sandbox::new();
    let child = "#CXRLE Pos=-70,31 Gen=9\nx = 3, y = 3, rule = B36/S23\nb2o$2o$bo!\n";
    sandbox.write("child.rle", child);
    let found = sandbox.run("find parent child.rle -g 2 -o parent.rle --json").json();
    assert_eq!(found["garden_of_eden"], false);
    assert_eq!(found["patterns"][0]["rle"], sandbox.read("parent.rle"));
    sandbox.run("run parent.rle -g 2 -o later.rle").clean();
    assert_eq!(sandbox.read("later.rle"), child);
    sandbox.run("find parent child.rle -o child.rle").assert_fails(1, "is to be read");
}

#[test]
fn a_limit_gives_stopped_and_a_checkpoint_goes_on() {
    let sandbox = Sandbox::new();
    let late = sandbox.run("find ship --speed c/8 --width 12 --max-time 0.05 --json").json();
    assert_eq!(late["outcome"], "stopped");

    sandbox.write("best.rle", "2o$2o!");
    let first =
        sandbox.run("find still --cells 13 --all --limit 2 --checkpoint s.json -o best.rle --json");
    assert!(
        first.stdout.contains(r#""outcome":"stopped""#)
            && first.stdout.matches(r#""rle""#).count() == 2
    );
    assert!(sandbox.read("best.rle") == "2o$2o!" && sandbox.path("best.partial.rle").exists());
    sandbox
        .run("find still --cells 12 --checkpoint s.json")
        .assert_fails(1, "it is another search");
    sandbox
        .run("find ship --speed c/2 --width 4 -o s.json -f rle")
        .assert_fails(1, "would be lost");
    let last = sandbox.run("find --checkpoint s.json --json").json();
    assert_eq!((&last["outcome"], &last["count"]), (&"found".into(), &240.into()));
}

#[cfg(all(unix, feature = "sat"))]
#[test]
fn ctrl_c_gives_stopped_and_never_none() {
    use std::process::Stdio;

    use nix::sys::signal::{Signal, kill};

    for search in
        ["ship --speed c/8 --width 12", "oscillator --period 19 --box 14x14 --symmetry C2 --all"]
    {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&format!("find {search} --checkpoint now.json --json"));
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        crate::common::wait_until("it is saved", || {
            std::fs::metadata(sandbox.path("now.json")).is_ok_and(|file| file.len() > 0)
        });
        kill(nix::unistd::Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
        let outcome = crate::common::Outcome::from(child.wait_with_output().unwrap());
        outcome.assert_fails(130, "the same command goes on");
        assert!(outcome.stdout.contains(r#""outcome":"stopped""#));
    }
}

#[test]
fn bad_requests_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.txt", "??\n?x\n");
    for (arguments, status, cause) in [
        ("ship --speed c/4", 2, "--width <N>|--box"),
        ("ship --speed quick --width 4", 2, "is not a speed"),
        ("oscillator --period 2 --box 4by4", 2, "expected a size"),
        ("ship --speed c/4 --width 5 --symmetry even -r B2/S34H", 1, "lacks the symmetry"),
        ("still --cells 4 --limit 3", 1, "--limit needs --all"),
        ("fill bad.txt", 1, "bad.txt: line 2, column 2"),
        ("--checkpoint missing.json", 1, "say what to find"),
    ] {
        sandbox.run(&format!("find {arguments}")).assert_fails(status, cause);
    }
    assert_eq!(sandbox.file_count(), 1);
}
