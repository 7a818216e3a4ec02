//! `cellerity run`, through the real program.

use serde_json::json;

use crate::common::Sandbox;

#[test]
fn the_acorn_settles_with_633_cells() {
    let sandbox = Sandbox::new();
    sandbox.write("acorn.rle", "x = 7, y = 3, rule = B3/S23\nbo$3bo$2o2b3o!\n");
    let mut summary = sandbox.run("run acorn.rle -g 5206 --json").json();
    assert!(summary["seconds"].take().is_f64());
    assert!(["dense", "tiles", "hashlife"].contains(&summary["engine"].take().as_str().unwrap()));
    let expected = json!({
        "rule": "B3/S23",
        "generation": "5206",
        "population": "633",
        "bounding_box": {"x": "-1123", "y": "-1247", "width": "2325", "height": "2497"},
        "engine": null,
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
        ("gosper-gun -g 1e18", "166,666,666,666,666,713"),
        ("glider -g 1e18 --rule B3/S23:T2000000000,2000000000", "5"),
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
        ("run -g 1", "<PATTERN|--soup <WxH>|--row <DIGITS>|--checkpoint <FILE>>"),
        ("run glider", "--generations"),
        ("run glider -g -1", "not a whole number"),
        ("run glider -g 1 --until 2", "cannot be used with"),
        ("run glider -g 1 --soup 5x5", "cannot be used with"),
        ("run glider -g 1 --seed 5", "cannot be used with"),
        ("run glider -g 1 --json -o -", "both write to standard output"),
        ("run glider -g 1 --every 1 -o -", "both write to standard output"),
        ("run glider -g 1 --every 1 --json", "cannot be used with"),
        ("run glider -g 1 --every 0", "from 1 up"),
        ("run glider -g 1 --checkpoint-every 5", "--checkpoint <FILE>"),
        ("run glider -g 1 --checkpoint c.mc --checkpoint-every soon", "expected a time"),
        ("run glider -g 1 --threads 0", "from 1 up"),
        ("run glider -g 1 --memory lots", "such as 512M"),
        ("run glider -g 1 --engine warp", "auto, reference, dense, tiles, hashlife, streamlife"),
        ("run --soup 0x5 -g 1", "from 1 to"),
        ("run --soup 5x5 --density 50 -g 1", "from 0 to 1"),
    ] {
        Sandbox::new().run(arguments).assert_fails(2, message);
    }
}

#[test]
fn bad_input_exits_with_1() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.rle", "x = 3, y = 3\nbo$\n2bZ!");
    sandbox.write("late.rle", "#CXRLE Gen=10\nx = 1, y = 1\no!");
    // A run of Seeds to 10^18 would never end, so these show that the check comes first.
    for (arguments, message) in [
        ("run bad.rle -g 1", "bad.rle: line 3, column 3: unexpected character 'Z'"),
        ("run missing.rle -g 1", "cannot open missing.rle"),
        ("run a\u{1b}[2J.rle -g 1", "a\\u{1b}[2J.rle"),
        ("run glidr -g 1", "did you mean \"glider\"? (`cellerity info --names`"),
        ("run late.rle --until 9", "at generation 10"),
        ("run glider -g 1 --rule B9", "character 2"),
        ("run glider -g 1 --rule RPS", "needs a bounded board"),
        ("run --soup 9x9 --rule B3/S23:T8,9 -g 1", "does not fit"),
        ("run --soup 8x8 --rule B3/S23:T2000000000 -g 1 --engine dense", "of memory"),
        ("run --soup 8x8 --rule B3/S23:T2000000000 -g 1 --engine dense", "without --engine"),
        ("run --soup 8x8 --rule B3/S23:T8192 -g 1 --memory 1M --engine dense", "limit is 1.0 MiB"),
        ("run glider --rule B3/S23:T9 -g 1 --engine hashlife", "only the infinite plane"),
        ("run acorn -r B2/S -g 1e18 -o missing/out.rle", "cannot write missing/out.rle"),
        ("run acorn -r B2/S -g 1e18 -o .", "it is a folder"),
        ("run acorn -r B2/S -g 1e18 -o out.png", "no format has the extension"),
        ("run acorn -r B2/S -g 1e18 --checkpoint missing/now.mc", "cannot write missing/now.mc"),
        ("run acorn -r B2/S -g 1e18 --checkpoint now.cells", "has to be a .mc or .rle file"),
    ] {
        let outcome = sandbox.run(arguments);
        outcome.assert_fails(1, message);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn a_run_that_outgrows_its_memory_is_saved() {
    for engine in ["auto", "dense", "tiles", "hashlife"] {
        let (sandbox, seeds) = (Sandbox::new(), "run acorn --rule B2/S");
        let outcome =
            sandbox.run(&format!("{seeds} -g 1e18 --engine {engine} --memory 200K -o last.rle"));
        outcome.assert_fails(1, "which is saved: the cells need");
        let generation = sandbox.run("info last.rle --json").json()["generation"].take();
        let again = sandbox.run(&format!("{seeds} -o - -g {}", generation.as_str().unwrap()));
        assert_eq!(again.clean(), sandbox.read("last.rle"), "{engine}");
    }
}

#[test]
fn verbose_says_what_was_chosen_and_why() {
    let outcome = Sandbox::new().run("run gosper-gun -g 1e18 -v --json");
    assert!(outcome.stdout.contains(r#""engine":"hashlife""#), "{outcome:?}");
    let is_reason =
        |line: &str| line.starts_with("engine: hashlife from") && line.contains("would");
    assert!(outcome.stderr.lines().any(is_reason), "{outcome:?}");
}

#[test]
fn the_population_is_reported_over_time() {
    for engine in ["auto", "reference", "dense", "tiles", "hashlife", "streamlife"] {
        let rows = Sandbox::new().run(&format!("run r-pentomino -g 7 --every 2 --engine {engine}"));
        assert_eq!(rows.clean(), "generation,population\n0,5\n2,7\n4,8\n6,12\n7,11\n");
    }
    let rows = Sandbox::new().run("run gosper-gun -g 6e30 --every 3e30").clean();
    let (thirty, last) = ("0".repeat(30), format!("1{}36", "0".repeat(28)));
    assert_eq!(rows.lines().nth(3), Some(&*format!("6{thirty},{last}")));

    let rows = Sandbox::new().run_on("run - -g 1 --every 1", "x = 3, y = 1, rule = RPS:P3,1\n.AB!");
    assert_eq!(
        rows.clean(),
        "generation,population,state_0,state_1,state_2\n0,2,1,1,1\n1,3,0,1,2\n"
    );
}

#[test]
fn a_resumed_run_carries_on_with_the_same_rows() {
    let sandbox = Sandbox::new();
    let whole = sandbox.run("run acorn -g 100 --every 20").clean();
    sandbox.run("run acorn -g 50 --checkpoint now.mc").clean();
    let rest = sandbox.run("run now.mc --until 100 --every 20 --checkpoint now.mc").clean();
    assert!(rest.lines().nth(1).unwrap().starts_with("50,"));
    assert!(rest.lines().skip(2).eq(whole.lines().skip(4)), "{rest}");
    assert_eq!(sandbox.run("info now.mc --json").json()["generation"], "100");
    assert_eq!(sandbox.file_count(), 1);
}

#[test]
fn starting_afresh_keeps_the_old_checkpoint() {
    let sandbox = Sandbox::new();
    sandbox.run("run acorn -g 500 --checkpoint now.rle").clean();
    let old = sandbox.read("now.rle");
    let outcome = sandbox.run("run acorn -g 5 --checkpoint now.rle");
    assert!(outcome.status == Some(0) && outcome.stderr.contains("now.rle.bak"), "{outcome:?}");
    assert!(sandbox.run("run acorn -g 5 --checkpoint now.rle").stderr.contains("now.rle.2.bak"));
    assert_eq!(sandbox.run("run now.rle.bak -g 0 -o -").clean(), old);
}

#[test]
fn a_result_that_outgrows_its_format_is_kept_as_macrocell() {
    let sandbox = Sandbox::new();
    let population =
        |file| sandbox.run(&format!("info {file} --json")).json()["population"].clone();
    sandbox.write("gun.rle.mc", "another file");
    sandbox.run("run gosper-gun -g 1e18 -o gun.rle").assert_fails(1, "kept in gun.rle.2.mc");
    assert_eq!(population("gun.rle.2.mc"), "166666666666666713");
    assert_eq!((sandbox.read("gun.rle.mc"), sandbox.file_count()), ("another file".into(), 2));

    let outcome = sandbox.run("run gosper-gun -g 1e18 --checkpoint now.rle");
    assert!(outcome.status == Some(0) && outcome.stderr.contains("now now.rle.mc"), "{outcome:?}");
    assert_eq!(population("now.rle.mc"), "166666666666666713");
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
        ("run", "--every --checkpoint --checkpoint-every -v, --verbose"),
        ("info", "-r, --rule --json"),
        ("convert", "-r, --rule -f, --format"),
    ] {
        let help = Sandbox::new().run(&format!("{command} --help")).clean();
        for flag in flags.split(' ') {
            assert!(help.split_whitespace().any(|word| word == flag), "{command} {flag}");
        }
    }
}
