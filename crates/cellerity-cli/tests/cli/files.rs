//! `cellerity info` and `convert`, and `run` on every format, through the real program.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::common::Sandbox;

#[test]
fn every_case_gives_its_expected_value_or_error() {
    let (sandbox, folder) =
        (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    // Some cases have their rule files beside them.
    for file in fs::read_dir(&folder).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), sandbox.path(file.file_name().to_str().unwrap())).unwrap();
    }
    for row in table.lines().skip(1) {
        let [name, generations, expected, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let outcome = sandbox.run(&format!("run {name} -g {generations} --json"));
        if let Some(cause) = expected.strip_prefix("error: ") {
            outcome.assert_fails(1, name);
            // The table names a cause, not its wording.
            for word in cause.split(' ').filter(|word| word.len() > 4 || word.parse::<u8>().is_ok())
            {
                outcome.assert_fails(1, word);
            }
        } else {
            assert_eq!(outcome.json()["population"], expected, "{name}");
        }
    }
}

#[test]
fn a_refusal_gives_the_way_out() {
    for (text, message) in [
        ("A.B$2F!", "--rule LifeHistory"),
        ("x = 9, y = 2, rule = B3/S23:T4,3\n9o$o!", "at 9 x 2, it does not fit"),
        ("x = 1, y = 1, rule = B3/S23:T4,3\n9o$o!", "at 9 x 1 or more, it does not fit"),
        ("x = 9, y = 2, rule = B3/S23:T4,3\n9o$o!", "which is 4 x 3"),
        ("#R B3/S23:T4,3\n!\n*****", "--rule :T0,0"),
        ("0 0\n0 1\n1 0\n1 1\n", "\"#Life 1.06\" before coordinates"),
    ] {
        Sandbox::new().run_on("info -", text).assert_fails(1, message);
    }
}

#[test]
fn a_pattern_from_a_zip_archive_is_saved_with_its_rule() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("moss.zip"), include_bytes!("../cases/with-rule.zip")).unwrap();
    sandbox.run("run moss.zip/moss.rle -g 10 -o later.mc").clean();
    assert_eq!(sandbox.run("run later.mc -g 20 --json").json()["population"], "161");
    sandbox.run("info moss.zip/other.rle").assert_fails(1, "it has \"moss.rle\"");
    assert_eq!(sandbox.file_count(), 2);
}

#[test]
fn info_shows_what_the_file_holds() {
    let text = "#CXRLE Pos=-1,2 Gen=1000\n#N Star\n#C one\n#C two\nx = 3, y = 1, rule = /2/4\nA2C!";
    let expected = "\
rule          /2/4
generation    1,000
population    3
bounding box  3 x 1 at (-1, 2)
states        1: 1; 3: 2
format        rle
name          Star
comments      one
              two
";
    assert_eq!(Sandbox::new().run_on("info -", text).clean(), expected);
    let expected = json!({
        "rule": "/2/4",
        "generation": "1000",
        "population": "3",
        "bounding_box": {"x": "-1", "y": "2", "width": "3", "height": "1"},
        "state_counts": [null, "1", "0", "2"],
        "format": "rle",
        "name": "Star",
        "author": null,
        "comments": ["one", "two"],
    });
    assert_eq!(Sandbox::new().run_on("info - --json", text).json(), expected);
}

#[test]
fn a_files_text_cannot_command_the_terminal() {
    for command in ["info -", "info - --json"] {
        let text = "#N \u{1b}[2J\n#C \u{9b}2J\u{7f}\nx = 1, y = 1\no!";
        let printed = Sandbox::new().run_on(command, text).clean();
        assert!(printed.contains("2J") && printed.chars().all(|c| c == '\n' || !c.is_control()));
    }
}

#[test]
fn a_pattern_can_be_an_apgcode_or_a_name_in_any_case() {
    for (pattern, population) in [("xq4_6frc", "12"), ("Gosper_Gun", "36"), ("LWSS", "9")] {
        assert_eq!(
            Sandbox::new().run(&format!("info {pattern} --json")).json()["population"],
            population
        );
    }
}

#[test]
fn a_run_goes_through_every_format_with_its_comments() {
    let sandbox = Sandbox::new();
    sandbox.run("run acorn -g 100 -o a.mc.gz").clean();
    sandbox.run("run a.mc.gz -g 100 -o b.data --format macrocell").clean();
    sandbox.run("convert b.data c.rle.gz").clean();
    let expected = sandbox.run("run acorn -g 200 -o -").clean();
    assert!(expected.contains("#N Acorn\n#O Charles Corderman\n"));
    assert_eq!(sandbox.run("convert c.rle.gz -").clean(), expected);

    for name in ["d.cells", "d.txt", "d.lif"] {
        let outcome = sandbox.run(&format!("convert c.rle.gz {name}"));
        assert_eq!(outcome.status, Some(0));
        assert!(
            outcome.stderr.starts_with("warning: ") && outcome.stderr.contains("generation (200)")
        );
        assert_eq!(sandbox.run(&format!("run {name} -g 5006 --json")).json()["population"], "633");
    }
    assert_eq!(sandbox.run("run glider -g 9 -o - -f apgcode").stdout, "xq4_153\n");
}

#[test]
fn a_warning_names_its_file_and_leaves_the_result_alone() {
    let outcome = Sandbox::new().run_on("run - -g 0 --json", "Code: Select all\nx = 1, y = 1\no!");
    assert!(outcome.stderr.starts_with("warning: standard input: line 2: "), "{outcome:?}");
    assert!(outcome.status == Some(0) && outcome.stdout.starts_with('{'));
}

#[test]
fn a_conversion_that_fails_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("stars.rle", "x = 1, y = 1, rule = /2/3\nB!");
    sandbox.write("old.cells", "old");
    for (arguments, status, message) in [
        (
            "convert stars.rle old.cells",
            1,
            "nothing was saved to old.cells: plaintext holds only two",
        ),
        ("convert missing.rle old.cells", 1, "cannot open missing.rle"),
        ("convert glider new.png", 1, "no format has the extension \"png\""),
        ("convert glider new/.", 1, "no such folder"),
        ("convert glider new.mcl", 1, "MCell can only be read"),
        ("convert glider old.cells --format life105", 2, "can only be read"),
        ("convert glider old.cells --format gif", 2, "not a format"),
        ("run glider -g 1 --format rle", 2, "--output"),
        (
            "run --soup 99x99 --rule RPS -g 1e18 --no-cycle-detection -o old.cells",
            1,
            "only two states",
        ),
        ("run glider -g 1 --rule BBM:T5,5", 1, "even sides"),
        ("info xs5_33", 1, "has 4 cells"),
    ] {
        sandbox.run(arguments).assert_fails(status, message);
        assert_eq!((sandbox.read("old.cells"), sandbox.file_count()), ("old".into(), 2));
    }
}
