//! Reading and writing RLE.

use std::io::BufReader;

use crate::common::{contents, load, on, saved};
use cellerity::{EngineKind, Error, Options, Rect, Soup, Universe};
use fastrand::Rng;

#[test]
fn files_are_written_as_golly_writes_them() {
    for text in [
        "#CXRLE Pos=-3,7 Gen=12\nx = 15, y = 5, rule = B36/S23\nbo12bo$2bo3$12o!\n",
        "#CXRLE Pos=0,0\nx = 0, y = 0, rule = B3/S23\n!\n",
        "#CXRLE Pos=-2,-2\nx = 5, y = 4, rule = R1/T1/C3/NN:P5,4\n$.A2B!\n",
        "#CXRLE Pos=-99999999999999999999999,5 Gen=77777777777777777777777\nx = 1, y = 1, rule = B3/S23\no!\n",
    ] {
        assert_eq!(saved(&load(text)), text);
    }
}

#[test]
fn soups_survive_a_round_trip_through_any_buffer() {
    let rng = &mut Rng::with_seed(1);
    for seed in 0..120 {
        let (width, height) = (rng.u64(1..300), rng.u64(1..30));
        let rule = ["B3/S23".into(), "B3/S23:T301,40".into(), format!("RPS:P{width},{height}")]
            [seed % 3]
            .parse()
            .unwrap();
        let density = [0.5, 0.01, 0.99, rng.f64()][rng.usize(..4)];
        let soup =
            Soup::new(width, height).unwrap().with_seed(seed as u64).with_density(density).unwrap();
        let universe = Universe::from_soup(&soup, &rule, &Options::default()).unwrap();

        let text = saved(&universe);
        assert!(text.lines().all(|line| line.len() <= 70));
        let input = BufReader::with_capacity([1, 7, 4096][rng.usize(..3)], text.as_bytes());
        let read = Universe::read(input, None, &Options::default()).unwrap();
        assert_eq!(
            (read.rule(), contents(&read)),
            (universe.rule(), contents(&universe)),
            "{text}"
        );
    }
}

#[test]
fn a_board_of_several_strips_survives_a_round_trip() {
    let soup = Soup::new(5000, 4000).unwrap().with_density(0.001).unwrap();
    for rule in ["B3/S23", "B3/S23:T5001,4003"] {
        let universe =
            Universe::from_soup(&soup, &rule.parse().unwrap(), &Options::default()).unwrap();
        let text = saved(&universe);
        // With room for one copy only.
        let read = Universe::read(text.as_bytes(), None, &Options::default().with_memory(6 << 20));
        assert_eq!(contents(&read.unwrap()), contents(&universe));
        for size in ["x = 1, y = 1", "x = 2500, y = 3001"] {
            let wrong_header = text.replace("x = 5000, y = 4000", size);
            assert!(wrong_header != text && contents(&load(&wrong_header)) == contents(&universe));
        }
    }
}

#[test]
fn untidy_files_give_the_same_cells() {
    let expected = contents(&load("x = 12, y = 3, rule = B3/S23\nbo2$12o!"));
    for text in [
        "\u{feff}#N name\r\n#C comment\r\nx = 12, y = 3, rule = B3/S23\r\nbo2$\r\n12o!\r\n",
        "x=12,y=3,Rule=b3s23\rbo$\r$12o!",
        "\n\n   x = 12, y = 3\n\n   bo2$\n# inside\n   12o!  [[ a script ]] 5o",
        "x\u{a0}=\u{a0}12, y = 3, rule = B3 / S23\n\u{a0}bo10b2$1\n2o$",
        "x = 1, y = 1\n.A2$012x!",
        "#r 23/3\n#R 0 0\n#CXRLE Pos=9,9\nx = 0, y = 0\nbo2$12o!",
        "bo2$12o!",
    ] {
        let universe = load(text);
        assert_eq!(
            (universe.rule().to_string(), contents(&universe)),
            ("B3/S23".into(), expected.clone()),
            "{text:?}"
        );
    }
}

#[test]
fn an_old_rule_line_counts_on_either_side_of_the_header() {
    for text in ["#r 23/36\nx = 1, y = 1\no!", "x = 1, y = 1\n#r 23/36\no!"] {
        assert_eq!(load(text).rule().to_string(), "B36/S23");
    }
}

#[test]
fn memory_follows_the_cells_and_not_the_header() {
    let options = Options::default().with_memory(1 << 20);
    for (text, x, y) in [
        ("x = 1000000000, y = 1000000000\no!", 0, 0),
        ("x = 0, y = 0\n1000000000$100000bo!", 100_000, 1_000_000_000),
    ] {
        let universe = Universe::read(text.as_bytes(), None, &options).unwrap();
        assert_eq!(universe.bounding_box(), Some(Rect::new(x, y, 1, 1)));
    }
}

#[test]
fn patterns_are_placed_as_golly_places_them() {
    for (header, x, y) in [
        ("x = 3, y = 3, rule = B3/S23", 0, 0),
        ("x = 3, y = 3, rule = B3/S23:P10,9", -1, -1),
        ("x = 0, y = 0, rule = B3/S23:P10,9", -5, -4),
        ("x = 11, y = 3, rule = B3/S23:P10,9", -5, -4),
        ("#CXRLE Pos = 2, -4\nx = 3, y = 3, rule = B3/S23:P10,9", 2, -4),
    ] {
        assert_eq!(
            load(&format!("{header}\nbo$2bo$3o!")).bounding_box(),
            Some(Rect::new(x, y, 3, 3)),
            "{header}"
        );
    }
}

#[test]
fn errors_name_the_line_the_column_and_the_cause() {
    for (text, at, because) in [
        ("", (1, 1), "no pattern"),
        ("#C only\r\n", (2, 1), "no pattern"),
        ("<html>", (1, 1), "web page"),
        ("sorry you too!", (1, 1), "not a pattern file"),
        ("bo$2bo$\n3o sorry!", (2, 4), "'s'"),
        ("x = 3, y = 3, rule = BBM:T5,5\no!", (1, 22), "even sides"),
        ("x = 3, y = 3, rule = WireWorld\nA$CD!", (2, 4), "state 4 in a rule that has only 4"),
        ("x = 3, y = 3\n2 3bo!", (2, 2), "space inside a run count"),
        ("x = 3, y = 3\nbo$2bo$", (2, 8), "after 2 of 3 rows"),
        ("x = 3, y = 3\nbo$\n#r 23/36\no!", (3, 1), "before the cells"),
        ("x = 3 y\no!", (1, 7), "expected a header"),
        ("x = -, y = 3\no!", (1, 5), "expected a header"),
        ("x = 3, y = 3, rule = B39/S23\no!", (1, 24), "neighbour count 9"),
        ("#CXRLE Pos=1\nx = 3, y = 3\no!", (1, 1), "Pos needs"),
        ("x = 3, y = 3\r\nbo$\r\n2bk$3o!", (3, 3), "'k'"),
        ("x = 3, y = 3\nbo\u{1b}!", (2, 3), "'\\u{1b}'"),
        ("x = 3, y = 3\nbo×!", (2, 3), "×"),
        ("x = 3, y = 3\nbo$2C!", (2, 5), "state 3"),
        ("x = 3, y = 3\nyO!", (2, 1), "state 255"),
        ("x = 3, y = 3\nb0o!", (2, 3), "cannot be 0"),
        ("x = 3, y = 3\n1000000000000000000000000000000o!", (2, 20), "too large"),
        ("x = 3, y = 3\nbo$2bo$3", (2, 9), "middle of a run"),
        ("x = 3, y = 3\nbo$2bo", (2, 7), "cut off"),
        ("x = 3, y = 1, rule = B3/S23:T4,4\nobobo!", (2, 5), "does not fit"),
        ("#CXRLE Pos=0,-3\nx = 1, y = 1, rule = B3/S23:T4,4\no!", (3, 1), "does not fit"),
    ] {
        match Universe::read(text.as_bytes(), None, &Options::default()) {
            Err(Error::Format { line, column, cause, .. }) => {
                assert!(
                    (line, column) == at && cause.contains(because),
                    "{text:?}: {line}:{column}: {cause}"
                );
            }
            other => panic!("{text:?}: {other:?}"),
        }
    }
}

#[test]
fn a_small_file_with_a_huge_box_takes_little_memory() {
    for (text, next_population) in [
        ("99999999999999999o!", 3 * 99_999_999_999_999_997),
        ("o99999999999999$o!", 0),
        ("o1000000000$1000000000bo!", 0),
    ] {
        let outcome = Universe::read(text.as_bytes(), None, &on(EngineKind::Dense));
        assert!(matches!(outcome, Err(Error::OutOfMemory { .. })), "{text}: {outcome:?}");
        let options = Options::default().with_memory(1 << 20);
        let mut universe = Universe::read(text.as_bytes(), None, &options).unwrap();
        universe.advance(1).unwrap();
        assert_eq!(universe.population(), next_population);
    }
}

#[test]
fn damaged_files_load_whole_or_are_refused() {
    let rng = &mut Rng::with_seed(2);
    let files = [
        "#CXRLE Pos=-2,1 Gen=5\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!",
        "x = 3, y = 2, rule = RPS:T9,8\n2A.$pAB!",
    ];
    let (options, mut loaded) = (Options::default().with_memory(1 << 20), 0);
    for _ in 0..5000 {
        let mut bytes = files[rng.usize(..2)].as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let (at, source) = (rng.usize(..bytes.len()), rng.usize(..bytes.len()));
            match rng.u8(..4) {
                0 => bytes[at] = rng.u8(..),
                1 => bytes.insert(at, bytes[source]),
                2 => drop(bytes.splice(at..at, vec![b'9'; rng.usize(..25)])),
                _ => drop(bytes.remove(at)),
            }
        }
        if let Ok(universe) = Universe::read(&bytes[..], None, &options) {
            let cells = |universe: &Universe| universe.pattern().unwrap();
            assert_eq!(cells(&load(&saved(&universe))), cells(&universe), "{bytes:?}");
            loaded += 1;
        }
    }
    assert!(loaded > 100);
}
