//! The library's values as a Rust programmer expects them: arithmetic, printing, cloning and serde.

use cellerity::{
    Coordinate, Count, EngineKind, Error, Pattern, PatternFile, Rect, Requirement, Rule, Soup,
    Stops, Universe,
};
use num_bigint::BigUint;

use crate::common::{engines_for, on, reference};

fn count(text: &str) -> Count {
    text.parse().unwrap()
}

#[test]
fn numbers_have_exact_arithmetic_at_any_size() {
    assert_eq!(count("2^200") * 3 / count("2^199") - 1, 5);
    assert_eq!((count("1e40") + 7) % 10, 7);
    assert_eq!([count("2^64"), count("2^64")].iter().sum::<Count>(), count("2^65"));
    assert_eq!(count("2^100").to_f64(), 2f64.powi(100));
    assert_eq!(count("1e5000").to_f64(), 1e300);
    // This has more digits than can be parsed.
    let vast = Count::from(BigUint::from(1u8) << 1_000_000u32);
    assert_eq!(BigUint::from(&vast * 2).bits(), 1_000_002);

    let far = Coordinate::from(5) - count("1e30");
    assert_eq!(far.unsigned_abs() + 5, count("1e30"));
    assert!(Count::try_from(far.clone()).is_err());
    assert_eq!(Count::try_from(-far).unwrap() + 5, count("1e30"));
}

#[test]
fn stops_are_the_ends_and_the_multiples_between() {
    let stops =
        |first: u64, last: u64, every: u64| Vec::from_iter(Stops::new(first, last, every).unwrap());
    assert_eq!(stops(0, 20, 10), [0, 10, 20]);
    assert_eq!(stops(7, 9, 10), [7, 9]);
    assert_eq!(stops(7, 7, 1), [7]);
    assert!(stops(8, 7, 1).is_empty());
    assert!(Stops::new(0, 1, 0).is_err());
}

#[test]
fn a_pattern_prints_as_text_that_gives_it_back() {
    let glider: Pattern = "bo$2bo$3o!".parse().unwrap();
    assert_eq!(glider.translated(-4, 9).to_string(), "#CXRLE Pos=-4,9\nx = 3, y = 3\nbo$2bo$3o!");
    let vast = glider.union(&glider.translated(count("1e30"), 0));
    assert!(format!("{vast:#}").starts_with("[M2]"));
    let coloured = Pattern::from_cell_states([(0, 0, 2), (1, 0, 255)]).unwrap();
    assert_eq!(format!("{coloured:#}"), "x = 2, y = 1\nByO!");
    for pattern in [&glider, &vast, &Pattern::default()] {
        assert_eq!(&pattern.to_string().parse::<Pattern>().unwrap(), pattern);
    }
    for pattern in [glider, coloured.union(&vast), vast, coloured] {
        let json = serde_json::to_string(&pattern).unwrap();
        assert_eq!(serde_json::from_str::<Pattern>(&json).unwrap(), pattern);
    }
}

#[test]
fn serde_keeps_large_numbers_and_a_rules_own_file() {
    let area = Rect { width: count("1e20"), ..Rect::new(-1, 2, 3, 4) };
    let json = r#"{"x":"-1","y":"2","width":"100000000000000000000","height":"4"}"#;
    assert_eq!(serde_json::to_string(&area).unwrap(), json);
    assert_eq!(serde_json::from_str::<Rect>(json).unwrap(), area);
    assert!(serde_json::from_str::<Count>(r#""-1""#).is_err());

    let mut file = PatternFile::open("acorn").unwrap();
    let table = "@RULE Own\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n";
    file.rule = Rule::from_rule_file(table).unwrap();
    let json = serde_json::to_string(&file).unwrap();
    assert_eq!(serde_json::from_str::<PatternFile>(&json).unwrap(), file);
}

#[test]
fn a_clone_goes_on_by_itself_and_shows_single_cells() {
    for rule in ["Life", "Life:T40,30", "Bugs:T40,30", "Star Wars"] {
        let (rule, soup) = (rule.parse().unwrap(), Soup::new(20, 20).unwrap());
        for options in engines_for(&rule).chain([reference()]) {
            let mut first = Universe::from_soup(&soup, &rule, &options).unwrap();
            first.advance(3).unwrap();
            let (mut second, before) = (first.clone(), first.pattern().unwrap());
            second.advance(5).unwrap();
            assert_eq!((first.pattern().unwrap(), first.generation().to_u64()), (before, Some(3)));
            first.advance(5).unwrap();
            let cells = first.pattern().unwrap();
            assert_eq!(
                (&second.pattern().unwrap(), second.generation()),
                (&cells, first.generation())
            );
            assert!((-25..25).all(|x| second.cell(x, x / 3) == cells.get(x, x / 3)), "{rule}");
            assert_eq!(second.cell(count("1e30"), 0), 0);
        }
    }
}

#[test]
fn a_file_opens_in_one_call_with_the_rule_file_beside_it() {
    let folder = tempfile::tempdir().unwrap();
    let table =
        "@RULE Own\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n";
    std::fs::write(folder.path().join("Own.rule"), table).unwrap();
    std::fs::write(folder.path().join("dot.rle"), "x = 1, y = 1, rule = Own\no!").unwrap();
    let mut universe = Universe::open(folder.path().join("dot.rle")).unwrap();
    universe.advance(1).unwrap();
    universe.save(folder.path().join("later.mc.gz")).unwrap();
    let later = PatternFile::open(folder.path().join("later.mc.gz")).unwrap();
    assert_eq!(format!("{:#}", later.pattern), ".O.\nOOO\n.O.");
}

#[test]
fn what_an_engine_cannot_run_is_a_typed_error() {
    use EngineKind::*;
    use Requirement::*;
    let mut cases = vec![
        (HashLife, "Life:T20,32", PowerOfTwoTorus),
        (HashLife, "Life:P32", PowerOfTwoTorus),
        (HashLife, "B4568/S01269LB:T1,4", EvenSides),
        (HashLife, "Life:T32+1,32", PowerOfTwoTorus),
        (HashLife, "Life:T0,32", PowerOfTwoTorus),
        (HashLife, "R9,C2,S6-9,B7-8", HashableRange),
        (HashLife, "R5,C2,S6-9,B0-8", HashableRange),
        (StreamLife, "Life:T32", InfinitePlane),
        (StreamLife, "HighLife", Life),
        (Dense, "RPS:T0,20", BoundedBoard),
        (Auto, "Bugs:S20", RunnableRule),
    ];
    if cfg!(feature = "gpu") {
        cases.extend([
            (Gpu, "Life", BoundedBoard),
            (Gpu, "Life:K20*,20", PlainEdges),
            (Gpu, "R2,C2,S6-9,B7-8,NL:T21", EvenSides),
            (Gpu, "R17,C2,S6-9,B7-8:T40", ShortRange),
        ]);
    }
    for (kind, rule, expected) in cases {
        let error = Universe::from_pattern(&Pattern::default(), &rule.parse().unwrap(), &on(kind))
            .unwrap_err();
        assert!(
            matches!(error, Error::Unsupported { engine, requirement, .. } if (engine, requirement) == (kind, expected)),
            "{rule}: {error:?}"
        );
    }
}

/// Software that stands in for a GPU is worth a warning.
#[cfg(feature = "gpu")]
#[test]
fn a_warning_is_a_value_and_no_line_of_the_log() {
    let (sender, heard) = std::sync::mpsc::channel();
    let lines = sender.clone();
    let options = on(EngineKind::Gpu)
        .with_log(move |line| lines.send((false, line.to_owned())).unwrap())
        .with_warnings(move |warning| sender.send((true, warning.to_string())).unwrap());
    Universe::from_pattern(&Pattern::default(), &"Life:T9".parse().unwrap(), &options).unwrap();
    let of_software = heard.try_iter().filter(|(_, text)| text.contains("is no GPU"));
    let expected = cellerity::Adapter::chosen().unwrap().is_software.then_some(true);
    assert!(of_software.map(|(is_warning, _)| is_warning).eq(expected));
}

#[test]
fn counts_are_read_exactly() {
    for (text, value) in [
        ("0", 0),
        ("007", 7),
        ("1_000", 1000),
        ("1e18", 10u64.pow(18)),
        ("1E+3", 1000),
        ("2.5e6", 2_500_000),
        ("2^40", 1 << 40),
        ("9007199254740993", (1 << 53) + 1),
    ] {
        assert_eq!(text.parse::<Count>().unwrap(), value, "{text}");
    }
}

#[test]
fn other_text_is_refused() {
    for text in ["", "-1", "1.5", "1.25e1", "1e-3", "e3", "2^", "2^2^2", "ten", "1 000"] {
        let message = text.parse::<Count>().unwrap_err().to_string();
        assert!(message.contains("not a whole number"), "{text}: {message}");
    }
    for text in ["1e999999999", "2^99999999999999"] {
        assert!(text.parse::<Count>().unwrap_err().to_string().contains("too large"));
    }
}

#[test]
fn coordinates_have_one_sign() {
    assert_eq!("-12".parse::<Coordinate>().unwrap(), -12);
    assert_eq!("+12".parse::<Coordinate>().unwrap(), 12);
    assert!("--12".parse::<Coordinate>().is_err());
}

#[test]
fn results_and_settings_go_through_serde() {
    fn again<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
    }
    let (universe, limits) = (Universe::open("r-pentomino").unwrap(), cellerity::Limits::default());
    let (identity, census) =
        (universe.identify(&limits).unwrap(), universe.census(&limits).unwrap());
    assert_eq!((again(&identity), again(&census), again(&limits)), (identity, census, limits));
    assert_eq!(serde_json::to_string(&EngineKind::HashLife).unwrap(), r#""hashlife""#);
}

#[test]
fn each_engine_takes_the_jobs_that_the_manual_gives_it() {
    let gpu = usize::from(cfg!(feature = "gpu"));
    for (rule, engines) in [
        ("Life", 5),
        ("HighLife", 4),
        ("Bugs", 4),
        ("Life:T8", 4 + gpu),
        ("Life:K9*,9", 3),
        ("Life:T9", 3 + gpu),
    ] {
        assert_eq!(engines_for(&rule.parse().unwrap()).count(), engines, "{rule}");
    }
}

#[test]
fn a_file_that_is_opened_gives_its_warnings_to_the_options() {
    let (folder, (sender, heard)) = (tempfile::tempdir().unwrap(), std::sync::mpsc::channel());
    std::fs::write(folder.path().join("a.rle"), "Look at this one\nx = 3, y = 1\n3o!").unwrap();
    let options = reference().with_warnings(move |warning| sender.send(warning.line()).unwrap());
    Universe::open_with(folder.path().join("a.rle"), &options).unwrap();
    assert_eq!(Vec::from_iter(heard.try_iter()), [Some(2)]);
}
