//! Snapshots and changes to a part of the cells, on every engine.

use cellerity::{EngineKind, Options, Pattern, PatternFile, Rect, Rule, Snapshot, Soup, Universe};

const RULES: [&str; 7] =
    ["B3/S23", "B3/S23:T131,77", "B3/S23:T128", "345/2/4:P90,101", "B03/S23", "313:T99,80", "Bugs"];

fn soup(rule: &Rule, seed: u64, engine: EngineKind) -> cellerity::Result<Universe> {
    let soup = Soup::new(70, 60)?.with_seed(seed);
    Universe::from_soup(&soup, rule, &Options::default().with_engine(engine).with_threads(2))
}

fn each_rule_and_engine(mut test: impl FnMut(&Rule, Universe, Universe)) {
    for rule in RULES.map(|text| text.parse().unwrap()) {
        for engine in [EngineKind::Auto, EngineKind::Dense, EngineKind::Tiles, EngineKind::HashLife]
        {
            match soup(&rule, 1, engine) {
                Ok(universe) => {
                    test(&rule, universe, soup(&rule, 1, EngineKind::Reference).unwrap())
                }
                Err(_) => assert_eq!(engine, EngineKind::HashLife),
            }
        }
    }
}

#[test]
fn a_snapshot_stays_as_it_was_and_resumes_from_there() {
    each_rule_and_engine(|rule, mut universe, mut reference| {
        universe.advance(7).unwrap();
        reference.advance(7).unwrap();
        let snapshot = universe.snapshot().unwrap();
        universe.advance(9).unwrap();
        assert_eq!(snapshot.pattern_file().unwrap(), reference.pattern_file().unwrap(), "{rule}");
        assert_eq!(snapshot.bounding_box(), reference.bounding_box(), "{rule}");
        assert!(snapshot.memory_bytes() > 0);

        let mut resumed = snapshot.resume().unwrap();
        resumed.advance(9).unwrap();
        reference.advance(9).unwrap();
        for universe in [universe, resumed] {
            assert_eq!(universe.bounding_box(), reference.bounding_box(), "{rule}");
            assert_eq!(
                universe.pattern_file().unwrap(),
                reference.pattern_file().unwrap(),
                "{rule}"
            );
        }
    });
}

#[test]
fn a_part_is_read_and_replaced_in_the_course_of_a_run() {
    let mut random = fastrand::Rng::with_seed(1);
    each_rule_and_engine(|rule, mut universe, mut reference| {
        for round in 0..5 {
            let reach = if round == 4 { 400 } else { 60 };
            let area = Rect::new(
                random.i64(-reach..20),
                random.i64(-reach..20),
                random.u64(0..reach as u64 * 2),
                random.u64(0..reach as u64 * 2),
            );
            let old = reference.pattern().unwrap();
            assert_eq!(universe.pattern_in(&area).unwrap(), old.cropped(&area));

            let new = soup(rule, round + 2, EngineKind::Reference).unwrap().pattern().unwrap();
            universe.set_pattern_in(&area, &new).unwrap();
            reference
                .set_pattern(&old.difference(&old.cropped(&area)).union(&new.cropped(&area)))
                .unwrap();
            universe.advance(3).unwrap();
            reference.advance(3).unwrap();
            assert_eq!(universe.pattern().unwrap(), reference.pattern().unwrap(), "{rule}: {area}");
        }
    });
}

/// Most tiles are asleep by then, and HashLife has its memos.
#[test]
fn small_changes_to_old_ash_run_on() {
    let random = &mut fastrand::Rng::with_seed(2);
    for rule in
        ["B3/S23", "B3/S23:T131,77", "B3/S23:T128", "B3/S23:P90,101", "B01245/S0125", "LifeHistory"]
    {
        let rule: Rule = rule.parse().unwrap();
        let [mut dense, mut tiles, mut hashlife] =
            [EngineKind::Dense, EngineKind::Tiles, EngineKind::HashLife]
                .map(|kind| soup(&rule, 3, kind).ok());
        let mut all: Vec<_> =
            [&mut dense, &mut tiles, &mut hashlife].into_iter().flatten().collect();
        for round in 0..120 {
            let steps = if round % 20 == 0 { 1500 } else { random.u64(0..12) };
            let (x, y) = (random.i64(-45..35), random.i64(-38..28));
            let area = Rect::new(x, y, random.u64(0..10), random.u64(0..10));
            let cells =
                (0..random.usize(..20)).map(|_| (x + random.i64(0..6), y + random.i64(0..6)));
            let cells = Pattern::from_live_cells(cells).unwrap();
            for universe in &mut all {
                universe.advance(steps).unwrap();
                let whole = universe.pattern().unwrap();
                assert_eq!(
                    universe.pattern_in(&area).unwrap(),
                    whole.cropped(&area),
                    "{universe:?}"
                );
                universe.set_pattern_in(&area, &cells).unwrap();
            }
            let expected = all[0].pattern().unwrap();
            for universe in &all[1..] {
                assert_eq!(universe.pattern().unwrap(), expected, "{universe:?}, round {round}");
            }
        }
    }
}

/// These rules and boards are held as patches, of which most are asleep or missing.
#[test]
fn small_parts_of_patches_are_read_and_changed() {
    let random = &mut fastrand::Rng::with_seed(3);
    let rules = [
        "Life:T150,0",
        "Life:P0,90",
        "Life:K140*,130",
        "345/2/4:T0,70",
        "B01245/S0125:T150,0",
        "Bugs:P200,140",
    ];
    for rule in rules.map(|text| text.parse::<Rule>().unwrap()) {
        let [mut reference, mut dense, mut tiles] =
            [EngineKind::Reference, EngineKind::Dense, EngineKind::Tiles]
                .map(|kind| soup(&rule, 3, kind).unwrap());
        for round in 0..30 {
            let steps = if round % 15 == 0 { 150 } else { random.u64(0..4) };
            let (x, y) = (random.i64(-110..90), random.i64(-80..60));
            let area = Rect::new(x, y, random.u64(0..90), random.u64(0..90));
            let cells = soup(&rule, round, EngineKind::Reference).unwrap().pattern().unwrap();
            let cells = cells.translated(random.i64(-35..=35), random.i64(-5..=5));
            reference.advance(steps).unwrap();
            let old = reference.pattern().unwrap();
            reference.set_pattern_in(&area, &cells).unwrap();
            for universe in [&mut dense, &mut tiles] {
                universe.advance(steps).unwrap();
                assert_eq!(universe.pattern().unwrap(), old, "{universe:?}, round {round}");
                assert_eq!(
                    universe.pattern_in(&area).unwrap(),
                    old.cropped(&area),
                    "{rule}: {area}"
                );
                universe.set_pattern_in(&area, &cells).unwrap();
            }
        }
    }
}

#[test]
fn cells_put_at_the_edge_of_a_settled_board_run_on() {
    let (block, blinker): (Pattern, Pattern) =
        ("2o$2o!".parse().unwrap(), "o$o$o!".parse().unwrap());
    let options = Options::default().with_engine(EngineKind::Dense);
    for x in 110..130 {
        let mut universe = Universe::from_pattern(&block, &Rule::life(), &options).unwrap();
        universe.advance(1000).unwrap();
        universe.set_pattern_in(&Rect::new(x, 0, 1, 3), &blinker.translated(x, 0)).unwrap();
        universe.advance(601).unwrap();
        assert_eq!(universe.bounding_box(), Some(Rect::new(0, 0, x as u64 + 2, 2)));
    }
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut universe = soup(&"B3/S23:T70,60".parse().unwrap(), 1, EngineKind::Dense).unwrap();
    let (before, area) = (universe.pattern().unwrap(), Rect::new(0, 0, 100, 100));
    for cell in [(50, 0, 1), (0, 0, 2)] {
        assert!(
            universe.set_pattern_in(&area, &Pattern::from_cell_states([cell]).unwrap()).is_err()
        );
    }
    assert_eq!(universe.pattern().unwrap(), before);
}

#[test]
fn a_file_whose_rule_cannot_run_can_be_looked_at() {
    let file = PatternFile::read("x = 2, y = 1, rule = Unheard-of\nAX!".as_bytes(), None).unwrap();
    let snapshot = Snapshot::from_pattern_file(&file, &Options::default()).unwrap();
    assert_eq!(snapshot.raster(&Rect::new(0, 0, 9, 9), 0).unwrap().unwrap().columns, 2);
    assert!(snapshot.resume().unwrap_err().to_string().contains("unknown rule"));
}

#[test]
fn a_large_board_that_is_copied_between_short_runs_stays_a_board() {
    // Blocks, which tiles would step far faster, and a few soups, so that no cycle is found.
    let blocks = (0..2048).step_by(16).flat_map(|y| (0..2048).step_by(16).map(move |x| (x, y)));
    let mut grid = cellerity::Grid::new(2048, 2048).unwrap();
    blocks.for_each(|(x, y)| (0..4).for_each(|at| grid.set(x + at % 2, y + at / 2, 1)));
    (0..9).for_each(|at| grid.set(500 + at, 505, 1));
    let mut universe =
        Universe::from_grid(&grid, &"B3/S23:T2048".parse().unwrap(), &Options::default()).unwrap();
    universe.set_pattern_in(&Rect::new(0, 0, 1, 1), &Pattern::default()).unwrap();
    let first = universe.engine_kind();
    for _ in 0..100 {
        universe.snapshot().unwrap();
        universe.advance(100).unwrap();
    }
    assert_eq!([first, universe.engine_kind()], [EngineKind::Dense; 2]);
}
