//! Known answers, very long runs, and runs that stop early.

use std::ops::ControlFlow;

use crate::common::{contents, count, engines_for, load, on, reference};
use cellerity::EngineKind::{Auto, Dense, HashLife, StreamLife, Tiles};
use cellerity::{Count, Error, Grid, Options, Rect, Rule, Soup, Universe};

const GLIDER: &str = "bo$2bo$3o!";

#[test]
fn methuselahs_settle_as_the_life_lexicon_says() {
    for (name, rle, generation, population) in [
        ("Conway's R-pentomino", "b2o$2o$bo!", 1103, 116),
        ("Corderman's acorn", "bo$3bo$2o2b3o!", 5206, 633),
        ("diehard", "6bo$2o$bo3b3o!", 130, 0),
        ("Trevorrow's rabbits", "o3b3o$3o2bo$bo!", 17_331, 1744),
        ("Okrasinski and Bell's Lidka", "bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!", 29_055, 1625),
    ] {
        // The long runs' gliders make a box that is too large to step whole in a quick test.
        let dense = (generation < 10_000).then_some(Dense);
        for options in [Auto, Tiles, HashLife, StreamLife].into_iter().chain(dense).map(on) {
            let mut universe = Universe::read(rle.as_bytes(), None, &options).unwrap();
            universe.advance(generation).unwrap();
            assert_eq!(universe.population(), population, "{name}, {options:?}");
        }
    }
}

#[test]
fn the_reference_engine_has_a_known_answer_too() {
    let mut universe = Universe::read(&b"b2o$2o$bo!"[..], None, &reference()).unwrap();
    universe.advance(1103).unwrap();
    assert_eq!(universe.population(), 116);
}

#[test]
fn a_glider_goes_further_than_64_bits_can_count() {
    for options in engines_for(&Rule::life()) {
        let mut universe = Universe::read(GLIDER.as_bytes(), None, &options).unwrap();
        let (_, shape) = contents(&universe).unwrap();
        universe.advance(count("2^200")).unwrap();
        let (area, cells) = contents(&universe).unwrap();
        let distance = count("2^198").to_string();
        assert_eq!(
            (area.x.to_string(), area.y.to_string(), cells),
            (distance.clone(), distance, shape)
        );
        assert_eq!(*universe.generation(), count("2^200"));
    }
}

#[test]
fn a_glider_circles_a_torus() {
    // It is back after 4 * 31 * 17 = 2108 generations on the first, and 4 * 960 on the second.
    for (rule, period, remainder) in [("B3/S23:T31,17", 2108, 1001), ("B3/S23:T960,240", 3840, 9)] {
        let rule = rule.parse().unwrap();
        let after = |steps: u64, options: Options| {
            let mut universe = Universe::read(GLIDER.as_bytes(), Some(&rule), &options).unwrap();
            universe.advance(steps).unwrap();
            contents(&universe)
        };
        let expected = after(remainder, reference());
        for options in engines_for(&rule) {
            assert_eq!(after(period * 10u64.pow(15) + remainder, options), expected, "{rule}");
        }
    }
}

/// Too large to copy, and with nothing in the part that is copied.
#[test]
fn a_large_settled_board_answers_at_once() {
    let mut universe = load("#CXRLE Pos=2040,2040\nx = 3, y = 1, rule = B3/S23:P4096,4096\n3o!");
    universe.advance(10u64.pow(18) + 1).unwrap();
    assert_eq!(universe.bounding_box(), Some(Rect::new(2041, 2039, 1, 3)));
}

#[test]
fn far_apart_still_lifes_answer_at_once() {
    let mut universe = load("2o$2o9000$9000b2o$9000b2o!");
    universe.advance(10u64.pow(18)).unwrap();
    assert_eq!(universe.bounding_box(), Some(Rect::new(0, 0, 9002, 9003)));
}

/// Each call is shorter than the period, which is found all the same.
#[test]
fn the_search_for_a_cycle_goes_on_between_calls() {
    let mut universe = load("x = 3, y = 3, rule = B3/S23:T31,17\nbo$2bo$3o!");
    (0..200).for_each(|_| universe.advance(1000).unwrap());
    let mut reports = Vec::new();
    let watch = |generation: &Count| {
        reports.push(generation.clone());
        ControlFlow::Continue(())
    };
    universe.advance_with(count("1e30"), watch).unwrap();
    assert!(reports[0] > count("1e30"));
    assert_eq!(reports.last(), Some(&(&count("1e30") + 200_000)));
}

#[test]
fn threads_do_not_decide_whether_a_board_fits() {
    let options = on(Dense).with_memory(11 << 20).with_threads(32);
    let rule = "B3/S23:T8192,8192".parse().unwrap();
    assert!(Universe::from_soup(&Soup::new(5, 5).unwrap(), &rule, &options).is_ok());
}

#[test]
fn a_cancelled_run_can_be_resumed() {
    for rule in ["B3/S23", "B3/S23:T200,200"] {
        let rule = rule.parse().unwrap();
        let start =
            |options| Universe::from_soup(&Soup::new(200, 200).unwrap(), &rule, &options).unwrap();
        let mut whole = start(Options::default());
        whole.advance(5000).unwrap();
        for options in engines_for(&rule) {
            let mut stopped = start(options);
            let outcome = stopped.advance_with(5000, |generation| match *generation > 0 {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            });
            assert!(matches!(outcome, Err(Error::Cancelled)));
            let reached = stopped.generation().to_u64().unwrap();
            assert!((1..5000).contains(&reached));

            stopped.advance(5000 - reached).unwrap();
            assert_eq!(contents(&stopped), contents(&whole), "{stopped:?}");
        }
    }
}

#[test]
fn a_pattern_that_outgrows_its_memory_stays_whole() {
    let seeds = "x = 2, y = 4, rule = B2/S\n2o$bo2$2o!";
    for options in engines_for(&"B2/S".parse().unwrap()) {
        let options = options.with_memory(400 << 10);
        let mut capped = Universe::read(seeds.as_bytes(), None, &options).unwrap();
        assert!(matches!(capped.advance(100_000), Err(Error::OutOfMemory { .. })), "{options:?}");
        assert!(*capped.generation() > 100, "{capped:?}");

        let mut free = load(seeds);
        free.advance(capped.generation()).unwrap();
        assert_eq!(contents(&capped), contents(&free), "{options:?}");
    }
}

#[test]
fn a_board_that_cannot_fit_is_refused() {
    let (small, large) = (Soup::new(5, 5).unwrap(), Soup::new(8192, 8192).unwrap());
    let refuses = |soup, rule: &str, options: Options| {
        let outcome = Universe::from_soup(soup, &rule.parse().unwrap(), &options);
        assert!(matches!(outcome, Err(Error::OutOfMemory { .. })), "{rule}: {outcome:?}");
    };
    for whole_boards in [on(Dense), reference()] {
        refuses(&small, "B3/S23:T2000000000,2000000000", whole_boards.clone());
        refuses(&small, "B3/S23:T8192,8192", whole_boards.with_memory(1 << 20));
    }
    let huge = Soup::new(2_000_000_000, 2_000_000_000).unwrap();
    for options in engines_for(&Rule::life()).chain([reference()]) {
        refuses(&huge, "B3/S23", options.clone());
        refuses(&large, "B3/S23", options.with_memory(1 << 20));
    }
    assert!(matches!(Grid::new(usize::MAX >> 8, usize::MAX >> 8), Err(Error::OutOfMemory { .. })));
}

#[test]
fn an_engine_says_why_it_cannot_run_a_rule() {
    for (kind, rule, cause) in [
        (HashLife, "B3/S23:T9,9", "hashlife runs only the infinite plane"),
        (StreamLife, "B3/S23:P9,9", "streamlife runs only the infinite plane"),
        (StreamLife, "B36/S23", "knows only the spaceships of B3/S23"),
    ] {
        let outcome = Universe::read(GLIDER.as_bytes(), Some(&rule.parse().unwrap()), &on(kind));
        assert!(outcome.unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_cyclic_rule_needs_a_board() {
    let (rule, options) = (Rule::rock_paper_scissors(), Options::default());
    let error = Universe::from_grid(&Grid::new(3, 3).unwrap(), &rule, &options).unwrap_err();
    assert!(error.to_string().contains("needs a bounded board"));
    let soup = Universe::from_soup(&Soup::new(30, 20).unwrap(), &rule, &options).unwrap();
    assert_eq!(soup.rule().to_string(), "R1/T1/C3/NN:T30,20");
}

#[test]
fn cells_can_be_read_anywhere() {
    let universe = load("#CXRLE Pos=-1,-1\nx = 3, y = 3, rule = B3/S23:T3,3\nbo$2bo$3o!");
    let corner = Grid::from_rows([[0, 1, 0], [1, 1, 0], [0, 0, 0]]).unwrap();
    assert_eq!(universe.cells(&Rect::new(0, 0, 3, 3)).unwrap(), corner);
    assert_eq!(
        universe.cells(&Rect::new(i64::MAX, i64::MIN, 2, 2)).unwrap(),
        Grid::new(2, 2).unwrap()
    );
    assert!(matches!(
        universe.cells(&Rect::new(0, 0, u64::MAX, u64::MAX)),
        Err(Error::OutOfMemory { .. })
    ));
}
