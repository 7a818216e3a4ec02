//! `match`, `replace`, `split`, `canonical`, `rewind` and `collide`.

use serde_json::json;

use crate::common::Sandbox;

fn with_ash() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("run r-pentomino -g 1200 -o ash.rle").clean();
    sandbox
}

#[test]
fn match_lists_places_in_reading_order() {
    let sandbox = with_ash();
    let found = sandbox.run("match ash.rle glider --json").json();
    assert_eq!((&found["count"], &found["complete"]), (&json!("6"), &json!(true)));
    assert_eq!(
        found["matches"][0],
        json!({"x": "263", "y": "-282", "width": "3", "height": "3", "phase": 1, "transform": "rotate270", "dx": 1, "dy": -1})
    );
    assert_eq!(sandbox.run("match ash.rle 2o$2o! --csv").clean().lines().count(), 1 + 8);
    assert_eq!(
        sandbox.run("match ash.rle pulsar --json").json(),
        json!({"count": "0", "complete": true, "matches": []})
    );
    assert_eq!(sandbox.run("match xs8_rr block --clearance 2").clean(), "matches       0\n");
    sandbox.run("match ash.rle nothing.rle").assert_fails(1, "cannot open nothing.rle");
    sandbox.run("match ash.rle 2o$2q#!").assert_fails(1, "the typed pattern");
}

#[test]
fn a_vast_answer_is_counted_and_listed_as_far_as_asked() {
    let sandbox = Sandbox::new();
    sandbox.run("run gosper-gun -g 3e13 -o far.mc").clean();
    let outcome = sandbox.run("match far.mc glider");
    assert!(outcome.stdout.starts_with("matches       1,000,000,000,000\n"), "{outcome:?}");
    assert!(
        outcome.stderr.contains("200 of the 1,000,000,000,000 matches are listed"),
        "{outcome:?}"
    );
    let some = sandbox.run("split far.mc --limit 10003 --json").json();
    assert_eq!(
        (some["pieces"].as_array().unwrap().len(), &some["complete"]),
        (10_003, &json!(false))
    );
    assert_eq!(some["objects"], json!({"xq4_153": "1000000000000", "xs4_33": "2"}));
}

#[test]
fn a_piece_of_a_split_opens_as_a_pattern() {
    let sandbox = with_ash();
    let split = sandbox.run("split ash.rle --json").json();
    assert_eq!(
        (&split["count"], &split["active"], &split["rest"]),
        (&json!("25"), &json!("0"), &json!("0"))
    );
    for piece in split["pieces"].as_array().unwrap().iter().step_by(5) {
        let identity = sandbox.run_on("identify - --json", piece["rle"].as_str().unwrap()).json();
        assert_eq!((&identity["apgcode"], &identity["name"]), (&piece["apgcode"], &piece["name"]));
    }
}

#[test]
fn replace_and_rewind_write_patterns() {
    let sandbox = with_ash();
    let outcome = sandbox.run("replace ash.rle glider ! -o calm.rle");
    assert_eq!((outcome.status, &*outcome.stderr), (Some(0), "replaced: 6\n"));
    assert_eq!(sandbox.run("info calm.rle --json").json()["population"], "86");
    assert!(sandbox.run("replace block block o! --offset -2,5 -f cells").stdout.ends_with("O\n"));

    sandbox.run("rewind ash.rle -g 50 -o earlier.rle").clean();
    sandbox.run("run r-pentomino -g 1150 -o then.rle").clean();
    let cells = |name| sandbox.run(&format!("convert {name} - -f lif")).stdout;
    assert_eq!(cells("earlier.rle"), cells("then.rle"));
    sandbox
        .run("rewind ash.rle -g 5000 -o never.rle")
        .assert_fails(1, "--no-check gives it anyway");
    assert!(!sandbox.path("never.rle").exists());
}

#[test]
fn canonical_groups_the_patterns_that_are_the_same() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run("canonical glider lwss 2o$obo$o! --json").json(),
        json!({"same": false, "groups": [["glider", "2o$obo$o!"], ["lwss"]]})
    );
    assert!(sandbox.run("canonical blinker o$o$o!").clean().starts_with("they are the same\n"));
    assert_eq!(sandbox.run("canonical glider").clean(), sandbox.run("canonical xq4_153").clean());
    sandbox.run("canonical glider lwss -o x.rle").assert_fails(1, "only the form of one pattern");
}

#[test]
fn each_collision_replays_to_its_objects() {
    let sandbox = Sandbox::new();
    let all = sandbox.run("collide glider glider --json").json();
    let collisions = all["collisions"].as_array().unwrap();
    assert_eq!(collisions.len(), 71);
    for collision in collisions.iter().step_by(10) {
        let census = sandbox.run_on("census - --json", collision["rle"].as_str().unwrap()).json();
        assert_eq!(census["objects"], collision["objects"]);
    }
    let kept = |flags| {
        sandbox.run(&format!("collide glider glider {flags} --json")).json()["count"]
            .as_u64()
            .unwrap()
    };
    assert_eq!([kept("--makes eater"), kept("--makes pond --clean"), kept("--clean")], [1, 2, 28]);
    let pair = sandbox.run("collide glider glider --makes bi-block --clean --csv");
    assert_eq!(pair.stdout.lines().count() as u64, 1 + kept("--makes block --makes block --clean"));
    assert!(pair.stderr.contains("counts bi-block as 2 block"), "{pair:?}");
    sandbox.run("collide glider glider --within 5").assert_fails(2, "THIRD");
    sandbox.run("collide block block").assert_fails(1, "no object moves");
}
