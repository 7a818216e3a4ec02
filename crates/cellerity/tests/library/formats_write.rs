//! Writing every format, and reading it back.

use crate::common::random_grid;
use cellerity::{
    Destination, Error, Format, Options, Pattern, PatternFile, PatternReader, Rule, Transform,
    Universe, built_in_names, named_pattern,
};
use fastrand::Rng;

fn read(bytes: impl AsRef<[u8]>) -> PatternFile {
    PatternFile::read(bytes.as_ref(), None).unwrap()
}

fn format_of(bytes: impl AsRef<[u8]>) -> Option<Format> {
    let mut reader = PatternReader::new();
    reader.read(bytes.as_ref()).unwrap();
    reader.format()
}

fn texts(warnings: &[cellerity::Warning]) -> Vec<String> {
    warnings.iter().map(ToString::to_string).collect()
}

fn written(file: &PatternFile, format: Format) -> cellerity::Result<(String, Vec<String>)> {
    let mut text = Vec::new();
    let outcome = file.write(&mut text, format);
    assert!(outcome.is_ok() || text.is_empty(), "a refusal comes before any writing");
    outcome.map(|warnings| (String::from_utf8(text).unwrap(), texts(&warnings)))
}

fn at_origin(pattern: &Pattern) -> Pattern {
    pattern.bounding_box().map_or(Pattern::default(), |area| pattern.translated(-&area.x, -&area.y))
}

fn random_file(rng: &mut Rng, rule: &str, spread: i64) -> PatternFile {
    let rule: Rule = rule.parse().unwrap();
    let mut pattern = Pattern::default();
    for _ in 0..rng.usize(..4) {
        let (width, height, state) =
            (rng.usize(1..200), rng.usize(1..20), rng.usize(1..rule.states()));
        let part = match rng.u8(..3) {
            0 => Pattern::from_grid(&random_grid(rng, width, height, rule.states().min(255))),
            1 => Pattern::from_cell_states((0..3 * width as i64).map(|x| (x, 0, state as u8))),
            _ => Pattern::from_live_cells((0..width as i64).map(|step| (step * 8, step % 3))),
        };
        pattern = pattern.union(&part.unwrap().translated(rng.i64(0..spread), rng.i64(0..spread)));
    }
    let corner = ["0", "-77", "123456789012345678901234567890"][rng.usize(..3)];
    let corner: cellerity::Coordinate = corner.parse().unwrap();
    let mut file = PatternFile::new(pattern.translated(&corner, -&corner), rule);
    file.generation = ["0", "7", "2^100"][rng.usize(..3)].parse().unwrap();
    // Text that could be taken for something else.
    let texts = ["plain", "Name: x", "x = 1, y = 1", "XRLE Gen=9", "#N ! é", "```", "[M2]", "2o$"];
    let mut text = || texts[rng.usize(..texts.len())].to_owned();
    (file.metadata.name, file.metadata.author) = (Some(text()), Some(text()));
    file.metadata.comments = vec![text(), String::new(), format!("  {}", text())];
    file
}

#[test]
fn rle_and_macrocell_keep_everything() {
    let rng = &mut Rng::with_seed(1);
    for case in 0..200 {
        let rule = ["B3/S23", "B2-a/S12", "345/2/4", "LifeHistory", "/2/256"][case % 5];
        let file = random_file(rng, rule, [1, 300, 1 << 55][case % 3]);
        for format in [Format::Rle, Format::Macrocell] {
            let (text, warnings) = written(&file, format).unwrap();
            assert_eq!(read(&text), file, "{text}");
            assert!(warnings.iter().all(|warning| warning.starts_with("Golly cannot read RLE")));
        }
    }
}

#[test]
fn the_other_formats_keep_what_they_can_and_warn_of_the_rest() {
    let rng = &mut Rng::with_seed(2);
    for case in 0..100 {
        let file = random_file(rng, ["B3/S23", "B36/S23"][case % 2], 300);
        for format in [Format::Plaintext, Format::Picture, Format::Life106] {
            let (text, warnings) = written(&file, format).unwrap();
            let back = read(&text);
            assert_eq!(
                (format_of(&text), at_origin(&back.pattern)),
                (Some(format), at_origin(&file.pattern))
            );
            for (what, has_survived) in [
                ("the position", back.pattern == file.pattern),
                ("the rule", back.rule == file.rule),
                ("the generation", back.generation == file.generation),
                ("the name", back.metadata.name == file.metadata.name),
                ("the author", back.metadata.author == file.metadata.author),
                ("the comments", back.metadata.comments == file.metadata.comments),
            ] {
                assert_ne!(
                    warnings.concat().contains(what),
                    has_survived,
                    "{format}: {what}: {warnings:?}"
                );
            }
        }
    }
}

#[test]
fn a_universe_reads_and_writes_as_a_file_does() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..30 {
        let file = random_file(rng, "B36/S23", 300);
        let universe = Universe::from_pattern_file(&file, &Options::default()).unwrap();
        assert_eq!(universe.pattern().unwrap(), file.pattern);
        for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106] {
            let mut text = Vec::new();
            let warnings = universe.write(&mut text, format).unwrap();
            let (expected, expected_warnings) = written(&file, format).unwrap();
            assert_eq!((read(&text), texts(&warnings)), (read(expected), expected_warnings));
            let again = Universe::read(&text[..], None, &Options::default()).unwrap();
            assert_eq!(
                (again.pattern().unwrap(), again.metadata()),
                (read(&text).pattern, &read(&text).metadata)
            );
        }
    }
}

#[test]
fn each_format_is_written_in_its_usual_form() {
    let file = read("#CXRLE Pos=0,1\n#N glider\n#C small\nx = 3, y = 3\nbo$2bo$3o!");
    let macrocell = format!("[M2] (cellerity {}, ends with END)\n", env!("CARGO_PKG_VERSION"));
    for (format, text) in [
        (Format::Plaintext, "!Name: glider\n! small\n.O.\n..O\nOOO\n"),
        (Format::Picture, ".*.\n..*\n***\n"),
        (Format::Life106, "#Life 1.06\n1 1\n2 2\n0 3\n1 3\n2 3\n"),
        (
            Format::Macrocell,
            &(macrocell + "#R B3/S23\n#N glider\n#C small\n.*$..*$***$\n4 0 0 0 1\n#END\n"),
        ),
    ] {
        assert_eq!(written(&file, format).unwrap().0, text);
    }
}

#[test]
fn an_embedded_rule_stays_after_the_cells() {
    let text = "#CXRLE Pos=0,0\n#C before\nx = 1, y = 1, rule = Mine\nB!\n@RULE Mine\n\n# a table\n@TABLE\n";
    assert_eq!(written(&read(text), Format::Rle).unwrap().0, text);
}

#[test]
fn a_letter_beyond_ascii_in_a_rules_name_is_no_blank_before_cells() {
    let file = read("#r Fjäo3b\no!");
    assert_eq!(read(written(&file, Format::Rle).unwrap().0), file);
}

#[test]
fn comments_cannot_break_out_of_their_lines() {
    let mut file = read("o!");
    file.metadata.name = Some("two\r\nlines".into());
    file.metadata.comments = vec!["a\rx = 2, y = 1\n2o!".into(), "é".repeat(9000)];
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext] {
        let text = written(&file, format).unwrap().0;
        assert!(text.lines().all(|line| line.len() < 9999));
        assert_eq!(
            (read(&text).pattern, read(&text).metadata.comments.len()),
            (file.pattern.clone(), 6)
        );
    }
}

#[test]
fn apgcodes_are_canonical_in_every_phase_and_orientation() {
    for (name, code) in [
        ("block", "xs4_33"),
        ("beehive", "xs6_696"),
        ("eater", "xs7_178c"),
        ("blinker", "xp2_7"),
        ("toad", "xp2_7e"),
        ("beacon", "xp2_318c"),
        ("pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("galaxy", "xp8_4b23021eaz57840c4d2"),
        ("pentadecathlon", "xp15_4r4z4r4"),
        ("glider", "xq4_153"),
        ("lwss", "xq4_6frc"),
        ("mwss", "xq4_27dee6"),
        ("hwss", "xq4_27deee6"),
        ("loafer", "xq7_3nw17862z6952"),
        ("weekender", "xq7_7dfxg88gxfd7zw123u2222u321"),
        ("copperhead", "xq10_o5995ozes88sezw33"),
    ] {
        let rle = named_pattern(name).unwrap();
        let mut universe = crate::common::load(rle);
        for transform in Transform::ALL {
            let file =
                PatternFile::new(universe.pattern().unwrap().transformed(transform), Rule::life());
            let (text, warnings) = written(&file, Format::Apgcode).unwrap();
            assert_eq!(text.trim_end(), code);
            let is_as_given = read(code).pattern == at_origin(&file.pattern);
            assert_ne!(warnings.concat().contains("phase and orientation"), is_as_given, "{name}");
            universe.advance(1).unwrap();
        }
    }
    for code in ["xs0_0", "xp30_w33z8kqrqk8zzzx33"] {
        assert_eq!(written(&read(code), Format::Apgcode).unwrap().0.trim_end(), code);
    }
    // Gaps of 85 columns and of 16 strips.
    let blocks = read("2o85b2o$2o85b2o$80$2o$2o!");
    let code = written(&blocks, Format::Apgcode).unwrap().0;
    assert!(
        Transform::ALL
            .iter()
            .any(|&turn| at_origin(&blocks.pattern.transformed(turn)) == read(&code).pattern)
    );
}

#[test]
fn built_in_headers_are_true() {
    for name in built_in_names() {
        let rle = named_pattern(name).unwrap();
        let area = read(rle).pattern.bounding_box().unwrap();
        assert!(rle.contains(&format!("x = {}, y = {}\n", area.width, area.height)), "{name}");
    }
}

#[test]
fn what_would_change_cells_or_never_end_is_refused() {
    let nodes: String =
        (4..=22).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let vast = format!("[M2]\n**$**$\n{nodes}");
    let far = format!("#CXRLE Pos=0,{}\nx = 1, y = 1\no!", "9".repeat(4000));
    for (text, format, because) in [
        ("x = 1, y = 1, rule = /2/3\nB!", Format::Plaintext, "cells in state 2"),
        ("x = 1, y = 1, rule = /2/3\nB!", Format::Life106, "only two states"),
        ("x = 1, y = 1, rule = Unheard-of\no!", Format::Apgcode, "cannot be run"),
        ("o!", Format::Apgcode, "dies"),
        ("2o$o!", Format::Apgcode, "does not return"),
        ("o3000bo!", Format::Apgcode, "2048 cells a side"),
        ("o!", Format::MCell, "only be read"),
        (&vast, Format::Plaintext, "10^10 cells in its box"),
        (&vast, Format::Rle, "10^10 runs"),
        (&vast, Format::Life106, "10^10 live cells"),
        ("0 0\n9000000000000000000 0", Format::Rle, "10^18 cells a side"),
        (&far, Format::Macrocell, "10000 levels"),
    ] {
        let error = written(&read(text), format).unwrap_err().to_string();
        assert!(error.contains(because), "{format}: {error}");
    }
    assert_eq!(
        read(written(&read(&vast), Format::Macrocell).unwrap().0).pattern.population(),
        1 << 40
    );

    let mut file = read("x = 9, y = 1, rule = /2/3\n8AB!");
    for (rule, because) in [("B3/S23", "state 2"), ("/2/3:T4,4", "does not fit")] {
        file.rule = rule.parse().unwrap();
        assert!(written(&file, Format::Rle).unwrap_err().to_string().contains(because));
    }
}

#[test]
fn a_long_line_is_written_as_one_run() {
    let text = "#CXRLE Pos=3,0\nx = 1000000000000, y = 2, rule = B3/S23\n1000000000000o$bo!\n";
    let through_macrocell = read(written(&read(text), Format::Macrocell).unwrap().0);
    assert_eq!(written(&through_macrocell, Format::Rle).unwrap().0, text);
}

#[test]
fn saving_follows_the_extension_and_is_all_or_nothing() {
    let (folder, file) = (tempfile::tempdir().unwrap(), read("bo$2bo$3o!"));
    let path = folder.path().join("glider.MC.gz");
    file.save(&path).unwrap();
    let bytes = std::fs::read(&path).unwrap();
    assert!(bytes.starts_with(&[0x1f, 0x8b]));
    assert_eq!(
        (format_of(&bytes), read(&bytes).pattern),
        (Some(Format::Macrocell), file.pattern.clone())
    );

    let failed = Destination::new(&path).unwrap().save(|output| {
        file.write(output, Format::Rle)?;
        Err::<(), _>(Error::Cancelled)
    });
    assert!(failed.is_err() && std::fs::read(&path).unwrap() == bytes);
    assert!(file.save(folder.path().join("glider.png")).is_err());
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[ignore = "packs and unpacks over a GiB; scripts/test runs it"]
fn a_gzip_file_of_ours_is_never_refused_as_a_bomb() {
    let (folder, file) = (tempfile::tempdir().unwrap(), read("o39998bo29999$o!"));
    let path = folder.path().join("sparse.cells.gz");
    file.save(&path).unwrap();
    assert_eq!(read(std::fs::read(path).unwrap()), file);
}
