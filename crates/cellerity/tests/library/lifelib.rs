//! Golly's Life Lexicon and Catagolue's soups, with `python-lifelib` as the judge. That runs only on
//! x86-64.
#![cfg(target_arch = "x86_64")]

use std::fs;
use std::process::Command;

use crate::common::{plane, saved};
use cellerity::*;

/// The name and the first diagram of each entry that has one.
fn lexicon() -> Vec<(String, Pattern)> {
    fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
        Some(text.split_once(start)?.1.split_once(end)?.0)
    }
    let entry = |text: &str| {
        let rows = between(text, "lexpatt:\">", "</a>")?.split(|c| c != '.' && c != 'O');
        let picture = rows.filter(|row| !row.is_empty()).collect::<Vec<_>>().join("\n");
        Some((between(text, "<b>", "</b>")?.into(), picture.parse().ok()?))
    };
    let pages = fs::read_dir("/usr/share/golly/Help/Lexicon").expect("golly is installed");
    let pages = pages
        .map(|page| String::from_utf8_lossy(&fs::read(page.unwrap().path()).unwrap()).into_owned());
    pages.flat_map(|page| page.split("<a name=").filter_map(entry).collect::<Vec<_>>()).collect()
}

fn ask_lifelib(questions: &[String]) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, questions.join("\n")).unwrap();
    let python =
        std::env::var_os("LIFELIB_PYTHON").expect("LIFELIB_PYTHON is a Python with lifelib");
    let mut command = Command::new(python);
    let output = command
        .arg("tests/library/data/ask_lifelib.py")
        .stdin(file.reopen().unwrap())
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let answers: Vec<_> =
        printed.lines().filter_map(|line| Some(line.strip_prefix("answer ")?.into())).collect();
    assert_eq!(answers.len(), questions.len(), "{}", String::from_utf8_lossy(&output.stderr));
    answers
}

/// One test, because lifelib compiles itself in place when it is first used.
#[test]
#[ignore = "needs golly and python-lifelib; scripts/test runs it"]
fn apgcodes_and_soups_are_lifelibs() {
    compare_apgcodes();
    compare_soups();
}

fn compare_apgcodes() {
    let (mut questions, mut ours) = (Vec::new(), Vec::new());
    for (name, pattern) in lexicon() {
        let universe = plane(&pattern, "Life");
        let found = universe.identify(&Limits::default().with_generations(1000)).unwrap();
        if matches!(
            found.kind,
            PatternKind::StillLife | PatternKind::Oscillator | PatternKind::Spaceship
        ) {
            let rle: String =
                saved(&universe).lines().filter(|line| !line.starts_with(['#', 'x'])).collect();
            questions.push(format!("apgcode {rle}"));
            ours.push((name, found.apgcode.unwrap()));
        }
    }
    for (prefix, least) in [("xs", 80), ("xp", 210), ("xq", 64)] {
        assert!(
            ours.iter().filter(|entry| entry.1.starts_with(prefix)).count() >= least,
            "{prefix}"
        );
    }
    for ((name, ours), theirs) in ours.into_iter().zip(ask_lifelib(&questions)) {
        assert_eq!(ours, theirs, "{name}");
    }
}

/// Up to how they lie, which makes no difference to a census in an isotropic rule.
fn compare_soups() {
    let in_the_corner = |pattern: Pattern| {
        let area = pattern.bounding_box().unwrap();
        pattern.translated(-&area.x, -&area.y)
    };
    let soups: Vec<_> =
        Symmetry::all().flat_map(|one| ["k_abc7", "l_abc7"].map(|text| (one, text))).collect();
    let questions: Vec<_> =
        soups.iter().map(|(symmetry, text)| format!("soup {symmetry} {text}")).collect();
    for ((symmetry, text), answer) in soups.into_iter().zip(ask_lifelib(&questions)) {
        let numbers: Vec<i64> = answer.split(' ').map(|number| number.parse().unwrap()).collect();
        let theirs =
            Pattern::from_live_cells(numbers.chunks(2).map(|pair| (pair[0], pair[1]))).unwrap();
        let views = Transform::ALL.map(|transform| in_the_corner(theirs.transformed(transform)));
        assert!(views.contains(&in_the_corner(symmetry.soup(text))), "{symmetry} {text}");
    }
}

#[test]
#[ignore = "needs golly; scripts/test runs it"]
fn sawtooths_and_quadratic_growth_are_told_from_guns_and_from_each_other() {
    let entries = lexicon();
    for (name, kind) in [
        ("sawtooth", PatternKind::Sawtooth),
        ("spacefiller", PatternKind::Quadratic),
        ("Gosper glider gun", PatternKind::Gun),
    ] {
        let (_, pattern) = entries.iter().find(|entry| entry.0 == name).expect(name);
        let found =
            plane(pattern, "Life").identify(&Limits::default().with_generations(20_000)).unwrap();
        assert_eq!((found.kind, found.is_proved() == Some(true)), (kind, false), "{name}");
    }
}

#[test]
#[ignore = "needs golly; scripts/test runs it"]
fn every_ship_settles_in_every_phase_whatever_sparks_it_has_left() {
    let limits = Limits::default().with_generations(3000);
    for (name, pattern) in lexicon() {
        let mut ship = plane(&pattern, "Life");
        let found = ship.identify(&limits.with_generations(200)).unwrap();
        let mut first = None;
        for phase in 0..found.period.filter(|_| found.kind == PatternKind::Spaceship).unwrap_or(0) {
            let census =
                ship.census(&limits).unwrap_or_else(|error| panic!("{name}, {phase}: {error}"));
            assert_eq!(census.lifespan, Some(0), "{name}, {phase}");
            assert_eq!(
                first.get_or_insert(census.objects.clone()),
                &census.objects,
                "{name}, {phase}"
            );
            ship.advance(1).unwrap();
        }
    }
}

#[test]
#[ignore = "needs golly; scripts/test runs it"]
fn an_oscillator_has_one_census_on_the_plane_and_on_a_torus_and_can_be_rewound() {
    let (limits, mut tried) = (Limits::default().with_generations(2000), 0);
    for (name, pattern) in lexicon() {
        let mut universe = plane(&pattern, "Life");
        let found = universe.identify(&limits.with_generations(130)).unwrap();
        let area = pattern.bounding_box().unwrap_or_default();
        if found.kind != PatternKind::Oscillator || area.width > 64 || area.height > 64 {
            continue;
        }
        let census = universe.census(&limits).unwrap().objects;
        for phase in 0..3 {
            let cells = universe.pattern_file().unwrap();
            let on_torus = plane(&cells.pattern, "Life:T200,200").census(&limits).unwrap();
            assert_eq!(on_torus.objects, census, "{name}, {phase}");
            assert_eq!(cells.rewound(phase).unwrap().pattern, pattern, "{name}, {phase}");
            universe.advance(1).unwrap();
        }
        tried += 1;
    }
    assert!(tried > 200, "{tried}");
}

#[test]
#[ignore = "needs golly; scripts/test runs it"]
fn a_gun_emits_the_same_in_each_of_its_periods() {
    let entries = lexicon();
    // The first makes and destroys a boat with every other glider of one stream.
    for (name, period, gliders) in
        [("Simkin glider gun", 240, 2), ("p22 gun", 22, 1), ("backrake", 8, 1)]
    {
        let (_, pattern) = entries.iter().find(|entry| entry.0 == name).expect(name);
        let found = plane(pattern, "Life").identify(&Limits::default()).unwrap();
        assert_eq!(
            (found.period, found.emits),
            (Some(period), vec![("xq4_153".into(), gliders)]),
            "{name}"
        );
    }
}
