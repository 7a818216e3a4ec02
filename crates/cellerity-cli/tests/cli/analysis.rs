//! `identify`, `census`, `search` and `merge`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{Outcome, Sandbox, wait_until};

fn without_time(mut results: Value) -> Value {
    results["seconds"].take();
    results
}

#[test]
fn identify_prints_text_json_and_csv() {
    let sandbox = Sandbox::new();
    let text = sandbox.run("identify glider").clean();
    assert!(
        text.contains("name          glider\n") && text.contains("speed         c/4 diagonal\n"),
        "{text}"
    );
    assert_eq!(
        sandbox.run("identify xq4_153 --json").json(),
        json!({
            "kind": "spaceship", "name": "glider", "apgcode": "xq4_153", "rule": "B3/S23",
            "lifespan": null, "final_population": null, "peak_population": null, "peak_generation": null,
            "period": 4, "displacement": [1, -1], "speed": "(1,1)c/4", "growth": null,
            "min_population": "5", "max_population": "5", "heat": 4.0,
            "min_rule": "B3aijn/S2ae3jnr", "max_rule": "B2ikn34-r5-n678/S0234-k5678",
            "cut_off": null, "generations_tried": 4, "description": "spaceship", "proved": true,
            "velocity": "c/4 diagonal", "mod": 2, "volatility": null, "rotor": null, "stator": null,
            "emits": null, "leaves": null,
            "final_kind": null, "final_period": null, "final_apgcode": null, "final_name": null,
        })
    );
    let csv = sandbox.run("identify glider --rule :T30,20 --csv").clean();
    assert!(
        csv.starts_with("kind,name,apgcode,rule,")
            && csv.contains("\noscillator,,,\"B3/S23:T30,20\",,,,,240,"),
        "{csv}"
    );
    assert!(
        sandbox
            .run("identify acorn -g 100")
            .clean()
            .contains("unknown: not settled after 100 generations")
    );
}

#[test]
fn identify_takes_many_patterns_and_goes_on_past_a_bad_one() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.run("identify gosper-gun missing.rle 3o$bo! --json");
    assert_eq!(outcome.status, Some(1));
    assert!(
        outcome.stderr.contains("cannot open missing.rle") && outcome.stderr.contains("1 of the 3")
    );
    let lines: Vec<Value> = outcome.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((&lines[0]["emits"], &lines[0]["proved"]), (&json!({"xq4_153": 1}), &json!(false)));
    assert_eq!(
        (&lines[1]["pattern"], &lines[1]["final_name"]),
        (&json!("3o$bo!"), &json!("traffic light"))
    );
    let csv = sandbox.run("identify glider block blinker --csv").clean();
    assert!(csv.starts_with("pattern,kind,") && csv.lines().count() == 4, "{csv}");
}

#[test]
fn census_lists_apgcodes_names_and_counts() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("census xs8_rr --csv").clean(), "apgcode,name,count\nxs4_33,block,2\n");
    assert_eq!(
        sandbox.run("census xs8_rr --json").json(),
        json!({"rule": "B3/S23", "lifespan": 0, "final_population": "8", "objects": {"xs4_33": 2}, "names": {"xs4_33": "block"}})
    );
    assert!(sandbox.run("census r-pentomino").clean().contains("    6  glider   xq4_153\n"));
    sandbox.run("census acorn -g 100").assert_fails(1, "--max-generations raises it");
    sandbox.run("census acorn --max-population 100").assert_fails(1, "--max-population raises it");
}

#[test]
fn a_searchs_samples_can_be_replayed() {
    let sandbox = Sandbox::new();
    let csv = sandbox.run("search -n 50 -s a --symmetry C2_1 --csv").clean();
    let [code, _, _, sample] = csv.lines().last().unwrap().split(',').collect::<Vec<_>>()[..]
    else {
        panic!("{csv}")
    };
    assert!(
        sandbox.run(&format!("census {sample} --json")).json()["objects"][code].as_u64() > Some(0)
    );
    assert_eq!(sandbox.run("run soup:C1:abc -g 100 --json").json()["population"], "80");
}

#[test]
fn merged_shares_are_the_whole_search() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", &sandbox.run("search -n 60 -s a --json").clean());
    sandbox.run("search -n 40 --first 60 -s a --checkpoint b.json").clean();
    let whole = without_time(sandbox.run("search -n 100 -s a --json").json());
    assert_eq!(sandbox.run("merge b.json a.json -o all.json --json").json(), whole);
    assert_eq!(sandbox.run("merge all.json --json").json(), whole);

    let before = sandbox.read("all.json");
    sandbox
        .run("merge all.json a.json -o all.json")
        .assert_fails(1, "cannot merge a.json: the soup \"a0\"");
    sandbox
        .run("search -n 100 -s b --checkpoint all.json")
        .assert_fails(1, "cannot go on from all.json");
    sandbox
        .run("search -n 100 -s a --rule HighLife --checkpoint all.json")
        .assert_fails(1, "its rule is");
    sandbox
        .run("merge a.json -o all.json")
        .assert_fails(1, "all.json has 40 soups that would be lost");
    assert_eq!(sandbox.read("all.json"), before);
    sandbox.write("cut.json", &before[..100]);
    sandbox.run("search -n 100 -s a --checkpoint cut.json").assert_fails(1, "cut.json: line ");
}

#[test]
fn a_search_that_is_killed_loses_and_repeats_no_soup() {
    let (sandbox, search) = (Sandbox::new(), "search -n 2500 -s a --threads 3 --json");
    let with_checkpoint = format!("{search} --checkpoint found.json --checkpoint-every 0.0001");
    let saved = || match sandbox.path("found.json").exists() {
        true => serde_json::from_str::<Value>(&sandbox.read("found.json")).unwrap()["soups"]
            .as_u64()
            .unwrap(),
        false => 0,
    };
    for _ in 0..4 {
        let (before, mut command) = (saved(), sandbox.command(&with_checkpoint));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until("more soups are saved", || saved() > before);
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    assert!(saved() < 2500);
    let resumed = serde_json::from_str(&sandbox.run(&with_checkpoint).stdout).unwrap();
    assert_eq!(without_time(resumed), without_time(sandbox.run(search).json()));
}

#[test]
fn a_search_stops_if_another_takes_its_checkpoint() {
    let sandbox = Sandbox::new();
    let mut command =
        sandbox.command("search -n 1e9 -s a --checkpoint found.json --checkpoint-every 1h");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("it is saved", || sandbox.path("found.json").exists());
    // A change in the instant after its own save would be taken for that save.
    wait_until("it stops", || {
        sandbox.write("found.json", "another's");
        child.try_wait().unwrap().is_some()
    });
    Outcome::from(child.wait_with_output().unwrap())
        .assert_fails(1, "another program has changed it");
    assert_eq!(sandbox.read("found.json"), "another's");
}

#[test]
fn an_exploding_rule_and_bad_arguments_are_errors() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.run("search -n 1e9 -s a --rule B2/S --max-population 1000");
    outcome.assert_fails(1, "B2/S seems to explode");
    assert!(outcome.stdout.contains("soup:B2/S:C1:a0"));
    for (arguments, status, message) in [
        ("search -n 5 -s a --rule B2/S/C3", 1, "needs a rule with two states"),
        ("search -n 5 -s a --symmetry C3", 2, "is not a symmetry"),
        ("search -n -5 -s a", 2, "--soups"),
        ("search -n 5 -s a\x1b[2J", 1, "no control characters"),
        ("search -n 5 -s a --checkpoint nowhere/found.json", 1, "cannot write nowhere/found.json"),
        ("census soup:C3:a", 1, "is not a symmetry"),
    ] {
        sandbox.run(arguments).assert_fails(status, message);
    }
}

#[test]
fn a_search_groups_its_objects_and_tells_of_those_that_are_watched() {
    let sandbox = Sandbox::new();
    let flags = "-s demo --first 90 --watch lwss --checkpoint found.json";
    let outcome = sandbox.run(&format!("search -n 2 {flags} --report found.html"));
    assert_eq!(outcome.stderr, "found: LWSS (xq4_6frc) in soup:C1:demo91\n");
    assert!(
        outcome.stdout.contains("first soup\n\nspaceships of period 4\n    1  LWSS "),
        "{}",
        outcome.stdout
    );
    let resumed = sandbox.run(&format!("search -n 3 {flags}")).stderr;
    assert!(resumed.contains("has 1 of the watched finds") && !resumed.contains("found: "));

    sandbox.run("search -n 2 -s demo --first 90 --checkpoint two.json").clean();
    sandbox.run("merge two.json --report merged.html").clean();
    assert!(sandbox.read("merged.html") == sandbox.read("found.html"));
    assert!(sandbox.run("merge two.json --watch xq4").stderr.contains("found: LWSS"));

    for (flags, message) in [
        ("--report nowhere/a.html", "cannot write nowhere/a.html"),
        ("--report found.json", "must end in .html"),
        ("--report a.html --checkpoint a.html", "another name"),
        ("--watch bi-block", "as its parts (block)"),
    ] {
        sandbox.run(&format!("search -n 1e9 -s a {flags}")).assert_fails(1, message);
    }
}

#[test]
fn the_built_in_names_are_listed_and_open() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("info --names").clean().lines().count() > 200);
    assert_eq!(sandbox.run("info --names --json").json()["long boat"], "xs7_25ac");
    assert_eq!(sandbox.run("identify Long-Boat --json").json()["name"], "long boat");
}
