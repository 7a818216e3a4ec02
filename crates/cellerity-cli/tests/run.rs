//! `cellerity run`, through the real program.

mod common;

use common::Sandbox;
use serde_json::json;

#[test]
fn the_acorn_settles_with_633_cells() {
    let sandbox = Sandbox::new();
    sandbox.write("acorn.rle", "x = 7, y = 3, rule = B3/S23\nbo$3bo$2o2b3o!\n");
    let mut summary = sandbox.run("run acorn.rle -g 5206 --json").json();
    assert!(summary["seconds"].take().is_f64());
    let expected = json!({
        "rule": "B3/S23",
        "generation": "5206",
        "population": "633",
        "bounding_box": {"x": "-1123", "y": "-1247", "width": "2325", "height": "2497"},
        "engine": "dense",
        "seconds": null,
    });
    assert_eq!(summary, expected);
}

#[test]
fn built_in_patterns_have_their_known_populations() {
    for (arguments, population) in [
        ("glider -g 2^100", "5"),
        ("r-pentomino -g 1103", "116"),
        ("acorn -g 4408", "1,057"),
        ("diehard -g 1e18", "0"),
        ("rabbits -g 17331", "1,744"),
        ("gosper-gun -g 1e3", "213"),
        // Its 36 cells, and a glider for each period.
        ("simkin-gun -g 1200", "86"),
    ] {
        let summary = Sandbox::new().run(&format!("run {arguments}")).clean();
        assert!(summary.contains(&format!("population    {population}\n")), "{summary}");
    }
}

#[test]
fn a_file_wins_over_a_built_in_name() {
    let sandbox = Sandbox::new();
    sandbox.write("glider", "o!");
    let summary = sandbox.run("run glider -g 1 --json").json();
    assert_eq!((&summary["population"], &summary["bounding_box"]), (&json!("0"), &json!(null)));
}

#[test]
fn standard_input_and_output_take_a_dash() {
    let cells = Sandbox::new()
        .run_on("run - -g 4 -o - --rule b3s23:t8", "x = 3, y = 3, rule = Unknown\nbo$2bo$3o!")
        .clean();
    assert_eq!(cells, "#CXRLE Pos=0,0 Gen=4\nx = 3, y = 3, rule = B3/S23:T8,8\nbo$2bo$3o!\n");
}

#[test]
fn a_saved_run_resumes() {
    for rule in ["B3/S23", "B36/S23:T70,50", "RPS", "RPS:P61,41"] {
        let (sandbox, soup) = (Sandbox::new(), format!("run --soup 60x40 --seed 9 --rule {rule}"));
        sandbox.run(&format!("{soup} -g 30 -o half.rle")).clean();
        sandbox.run("run half.rle --until 100 -o half.rle").clean();
        assert_eq!(
            sandbox.read("half.rle"),
            sandbox.run(&format!("{soup} -g 100 -o - --engine reference")).clean()
        );
        assert_eq!(sandbox.file_count(), 1);
    }
}

#[test]
fn a_cyclic_rule_reports_each_state() {
    let summary =
        Sandbox::new().run_on("run - -g 0 --json", "x = 3, y = 2, rule = RPS:P3,2\nA2B!").json();
    assert_eq!(
        (&summary["population"], &summary["state_counts"]),
        (&json!("3"), &json!(["3", "1", "2"]))
    );
}

#[test]
fn a_colour_that_has_died_out_is_still_shown() {
    let summary = Sandbox::new().run_on("run - -g 0", "x = 2, y = 1, rule = RPS:P2,1\nB!").clean();
    assert!(summary.contains("0: 1; 1: 0; 2: 1\n"), "{summary}");
}

#[test]
fn bad_usage_exits_with_2() {
    for (arguments, message) in [
        ("run -g 1", "<PATTERN|--soup <WxH>>"),
        ("run glider", "--generations"),
        ("run glider -g -1", "not a whole number"),
        ("run glider -g 1 --until 2", "cannot be used with"),
        ("run glider -g 1 --soup 5x5", "cannot be used with"),
        ("run glider -g 1 --seed 5", "cannot be used with"),
        ("run glider -g 1 --json -o -", "both write to standard output"),
        ("run glider -g 1 --threads 0", "from 1 up"),
        ("run glider -g 1 --memory lots", "such as 512M"),
        ("run glider -g 1 --engine warp", "auto, reference, dense"),
        ("run --soup 0x5 -g 1", "from 1 to"),
        ("run --soup 5x5 --density 50 -g 1", "from 0 to 1"),
    ] {
        Sandbox::new().run(arguments).assert_fails(2, message);
    }
}

#[test]
fn bad_input_exits_with_1() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.rle", "x = 3, y = 3\nbo$\n2bz!");
    sandbox.write("late.rle", "#CXRLE Gen=10\nx = 1, y = 1\no!");
    // A run of the gun to 10^18 would never end, so these show that the check comes first.
    for (arguments, message) in [
        ("run bad.rle -g 1", "bad.rle: line 3, column 3: unexpected character 'z'"),
        ("run missing.rle -g 1", "cannot open missing.rle"),
        ("run a\u{1b}[2J.rle -g 1", "a\\u{1b}[2J.rle"),
        ("run glidr -g 1", "the built-in ones are block"),
        ("run late.rle --until 9", "at generation 10"),
        ("run glider -g 1 --rule B9", "character 2"),
        ("run glider -g 1 --rule RPS", "needs a bounded board"),
        ("run --soup 9x9 --rule B3/S23:T8,9 -g 1", "does not fit"),
        ("run --soup 8x8 --rule B3/S23:T2000000000 -g 1", "of memory"),
        ("run --soup 8x8 --rule B3/S23:T8192 -g 1 --memory 1M", "the limit is 1.0 MiB"),
        ("run gosper-gun -g 1e18 -o missing/out.rle", "cannot write missing/out.rle"),
        ("run gosper-gun -g 1e18 -o .", "it is a folder"),
        ("run gosper-gun -g 1e18 -o out.png", "no format has the extension"),
    ] {
        let outcome = sandbox.run(arguments);
        outcome.assert_fails(1, message);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn a_run_that_outgrows_its_memory_is_saved() {
    let sandbox = Sandbox::new();
    sandbox
        .run("run gosper-gun -g 1e18 --memory 200K -o gun.rle")
        .assert_fails(1, "which is saved");
    let generation = sandbox.run("run gun.rle -g 0 --json").json()["generation"].take();
    let again = sandbox.run(&format!("run gosper-gun -o - -g {}", generation.as_str().unwrap()));
    assert_eq!(again.clean(), sandbox.read("gun.rle"));
}

/// Scripts are written against these, so this list may only grow.
#[test]
fn the_flags_stay() {
    let engine = "--engine --threads --memory --simd --no-cycle-detection";
    let run = "-g, --generations --until -r, --rule -o, --output --json --soup --density --seed";
    for (command, flags) in [
        ("judge", engine),
        ("run", engine),
        ("run", run),
        ("run", "-f, --format"),
        ("info", "-r, --rule --json"),
        ("convert", "-r, --rule -f, --format"),
    ] {
        let help = Sandbox::new().run(&format!("{command} --help")).clean();
        for flag in flags.split(' ') {
            assert!(help.split_whitespace().any(|word| word == flag), "{command} {flag}");
        }
    }
}
