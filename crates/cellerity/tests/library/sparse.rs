//! What only tiles and HashLife can run: vast times, vast boards, streams, and little memory.

use std::sync::{Arc, Mutex};

use crate::common::{count, on, reference};
use cellerity::EngineKind::{Auto, Dense, HashLife, StreamLife, Tiles};
use cellerity::{
    Coordinate, Count, Error, Options, Pattern, Rect, Rule, Soup, Transform, Universe,
};
use fastrand::Rng;
use num_bigint::BigUint;

fn pattern(text: &str) -> Pattern {
    text.parse().unwrap()
}

/// It flies south-east.
fn glider() -> Pattern {
    pattern("bo$2bo$3o!")
}

/// Bill Gosper's.
fn gun() -> Pattern {
    pattern(cellerity::named_pattern("gosper-gun").unwrap())
}

fn after(start: &Pattern, rule: &str, steps: impl Into<Count>, options: &Options) -> Pattern {
    let mut universe = Universe::from_pattern(start, &rule.parse().unwrap(), options).unwrap();
    universe.advance(steps).unwrap();
    let cells = universe.pattern().unwrap();
    assert_eq!(universe.population(), cells.population());
    assert_eq!(universe.bounding_box(), cells.bounding_box());
    cells
}

fn soup(side: u64, seed: u64) -> Pattern {
    let soup = Soup::new(side, side).unwrap().with_seed(seed);
    Universe::from_soup(&soup, &Rule::life(), &reference()).unwrap().pattern().unwrap()
}

fn logged(options: Options) -> (Options, Arc<Mutex<String>>) {
    let log = Arc::new(Mutex::new(String::new()));
    let lines = Arc::clone(&log);
    (options.with_log(move |line| *lines.lock().unwrap() += &format!("{line}\n")), log)
}

#[test]
fn the_gun_has_its_known_population_at_any_time() {
    // It adds a glider of five cells every 30 generations, and 2^1000 is 16 past a multiple of 30.
    let early = after(&gun(), "Life", 16, &reference()).population().to_u64().unwrap();
    let late = (BigUint::from(1u8) << 1000u32) / 30u8 * 5u8 + early;
    for options in [Auto, HashLife, StreamLife].map(on) {
        let population = |steps| after(&gun(), "Life", count(steps), &options).population();
        assert_eq!(population("1e18"), 166_666_666_666_666_713);
        assert_eq!(population("2^1000").to_string(), late.to_string());
    }
}

#[test]
fn steps_of_any_length_add_up() {
    let rng = &mut Rng::with_seed(1);
    for seed in 0..12 {
        let start = soup(12, seed).union(&gun().translated(rng.i64(-99..99), rng.i64(-99..-20)));
        let steps: Vec<_> = (0..5).map(|_| rng.u64(..) >> rng.u32(4..64)).collect();
        let options = on([HashLife, StreamLife][seed as usize % 2]);
        let mut universe = Universe::from_pattern(&start, &Rule::life(), &options).unwrap();
        steps.iter().for_each(|&steps| universe.advance(steps).unwrap());
        let whole = after(&start, "Life", steps.iter().sum::<u64>(), &on(HashLife));
        assert_eq!(universe.population(), whole.population(), "{steps:?}");
        assert_eq!(universe.bounding_box(), whole.bounding_box(), "{steps:?}");
    }
}

#[test]
fn cells_that_are_far_apart_keep_their_places() {
    for (distance, kinds) in
        [("999999999999999", &[Auto, Tiles, HashLife][..]), (&"9".repeat(60), &[Auto, HashLife])]
    {
        let far: Coordinate = distance.parse().unwrap();
        let twice = |cells: &Pattern| cells.union(&cells.translated(-&far, far.clone()));
        let expected = twice(&after(&soup(20, 1), "Life", 301, &reference()));
        for &kind in kinds {
            assert_eq!(after(&twice(&soup(20, 1)), "Life", 301, &on(kind)), expected, "{kind}");
        }
    }
}

#[test]
fn a_glider_crosses_a_board_of_two_thousand_million() {
    const SIDE: u64 = 2_000_000_000;
    let (torus, plane) = (format!("B3/S23:T{SIDE}"), format!("B3/S23:P{SIDE}"));
    let corner = SIDE as i64 / 2;
    let block = pattern("2o$2o!").translated(corner - 2, corner - 2);
    for options in [Auto, Tiles].map(on) {
        assert_eq!(after(&glider(), &torus, 4 * SIDE + 40, &options), glider().translated(10, 10));
        assert_eq!(after(&glider(), &plane, count("1e18"), &options), block);

        // In four pieces, in the four corners.
        let split = after(&glider().translated(corner - 9, corner - 9), &torus, 32, &options);
        assert_eq!(split.population(), 5);
        assert_eq!(split.bounding_box(), Some(Rect::new(-corner, -corner, SIDE, SIDE)));
    }
}

/// The gun's gliders fill a diagonal of the torus, so it has no short period, and only HashLife gets there.
#[test]
fn a_gun_on_a_vast_torus_fires_as_on_the_plane_until_its_gliders_come_round() {
    const SIDE: u64 = 1 << 30;
    let population = after(&gun(), "Life", 3 * SIDE, &on(HashLife)).population();
    for options in [Auto, HashLife].map(on) {
        let cells = after(&gun(), &format!("Life:T{SIDE}"), 3 * SIDE, &options);
        assert_eq!(cells.population(), population);
    }
    let torus = format!("Life:T{SIDE},64");
    assert_eq!(after(&glider(), &torus, count("2^100"), &on(HashLife)), glider());
}

#[test]
fn a_vast_regular_pattern_runs_under_a_larger_range() {
    let copies = |one: Pattern| {
        let shifts = (9..29).flat_map(|bit| [[1i64 << bit, 0], [0, 1 << bit]]);
        shifts.fold(one, |all, [x, y]| all.union(&all.translated(x, y)))
    };
    let expected = copies(after(&soup(24, 1), "Bugs", 9, &reference()));
    assert!(expected.population() > 1u64 << 40);
    assert!(after(&copies(soup(24, 1)), "Bugs", 9, &on(HashLife)) == expected);
}

/// A short period is soon found, and the edge is far enough away to be skipped to.
#[test]
fn a_ship_that_is_skipped_ahead_still_meets_the_edge() {
    let rng = &mut Rng::with_seed(2);
    for turn in 0..16 {
        let ship = [glider(), pattern("bo2bo$o$o3bo$4o!")][turn % 2]
            .transformed(Transform::ALL[turn / 2])
            .translated(rng.i64(-40..40), rng.i64(-40..40));
        let long = rng.u64(3000..4000);
        for topology in ['P', 'T'] {
            let (rule, steps) =
                (format!("B3/S23:{topology}{long},{}", long - 700), rng.u64(..12_000));
            let stepped = after(&ship, &rule, steps, &on(Tiles).with_cycle_detection(false));
            assert_eq!(after(&ship, &rule, steps, &on(Tiles)), stepped, "{rule}, {steps}");
        }
    }
}

/// The edge turns this ship into a glider, during calls that are too short to skip anything.
#[test]
fn a_ship_s_period_is_forgotten_before_the_edge_changes_it() {
    let (ship, rule) = (pattern("bo2bo$o$o3bo$4o!"), "B3/S23:P20000");
    let mut universe = Universe::from_pattern(&ship, &rule.parse().unwrap(), &on(Tiles)).unwrap();
    (0..1500).for_each(|_| universe.advance(20).unwrap());
    universe.advance(20_000).unwrap();
    let stepped = after(&ship, rule, 50_000, &on(Tiles).with_cycle_detection(false));
    assert_eq!(stepped.population(), 5);
    assert_eq!(universe.pattern().unwrap(), stepped);
}

/// The lanes go from head-on, through grazing, to well apart.
#[test]
fn opposed_streams_pass_or_collide_exactly() {
    let rng = &mut Rng::with_seed(3);
    let ships = [(glider(), [1, 1]), (pattern("o2bo$4bo$o3bo$b4o!"), [1, 0])];
    for turn in 0..120 {
        let (ship, [right, down]) = &ships[turn % 2];
        let mut stream = |gap: i64| {
            (1..25).fold(Pattern::default(), |stream, index| {
                let behind = -gap * index - rng.i64(..8).abs() % 8;
                let phase = after(ship, "Life", rng.u64(..4), &on(Tiles));
                stream.union(&phase.translated(behind * right, behind * down))
            })
        };
        let (forward, backward) = (stream(20), stream(23).transformed(Transform::Rotate180));
        let lane = turn as i64 / 2 - 30;
        let start = forward.union(&backward.translated(0, lane));
        let start = start.transformed(Transform::ALL[rng.usize(..8)]);
        let (steps, threads) = (rng.u64(500..3000), 1 + turn % 3);
        assert_eq!(
            after(&start, "Life", steps, &on(StreamLife).with_threads(threads)),
            after(&start, "Life", steps, &on(Tiles)),
            "turn {turn}"
        );
    }
}

#[test]
fn a_tiny_memory_cap_slows_hashlife_but_changes_nothing() {
    for (seed, threads) in [1, 2, 3, 7].into_iter().enumerate() {
        let start = soup(110, seed as u64);
        let expected = after(&start, "Life", 3000, &on(Tiles));
        for kind in [HashLife, StreamLife] {
            let (options, log) = logged(on(kind).with_memory(160 << 10).with_threads(threads));
            assert_eq!(after(&start, "Life", 3000, &options), expected, "{options:?}");
            assert!(log.lock().unwrap().contains("garbage collection 8:"), "{log:?}");
        }
    }
}

#[test]
fn a_time_that_the_cap_cannot_hold_stops_the_run() {
    let (options, end) = (on(HashLife).with_memory(1 << 20), count("2^5000"));
    let mut universe = Universe::from_pattern(&glider(), &Rule::life(), &options).unwrap();
    assert!(matches!(universe.advance(end.clone()), Err(Error::OutOfMemory { .. })));
    assert!(*universe.generation() > u64::MAX && *universe.generation() < end);
    assert_eq!(universe.population(), 5);
}

/// Whatever the cap, a run ends with the right cells for the generation that it has reached.
#[test]
fn no_cap_is_too_small_to_fail_cleanly() {
    let (mut finished, mut stopped) = (0, 0);
    for (turn, cap) in (1..60).map(|step| 50 * step * step).enumerate() {
        for kind in [Auto, Tiles, HashLife, StreamLife] {
            let (start, options) =
                (soup(40, 5), on(kind).with_memory(cap).with_threads(1 + turn % 3));
            let mut universe = match Universe::from_pattern(&start, &Rule::life(), &options) {
                Err(Error::OutOfMemory { .. }) => continue,
                outcome => outcome.unwrap(),
            };
            match universe.advance(300) {
                Ok(()) => finished += 1,
                Err(Error::OutOfMemory { .. }) => stopped += 1,
                Err(error) => panic!("{error}"),
            }
            let expected = after(&start, "Life", universe.generation(), &on(Dense));
            assert_eq!(universe.pattern().unwrap(), expected, "{options:?}");
        }
    }
    assert!(finished > 20 && stopped > 20, "{finished}, {stopped}");
}

#[test]
fn auto_hands_over_in_mid_run_and_says_why() {
    // Only the dense engine is quick for its start, and only HashLife can reach its end.
    let (options, log) = logged(Options::default());
    let soup = Soup::new(300, 300).unwrap();
    let mut universe = Universe::from_soup(&soup, &Rule::life(), &options).unwrap();
    assert_eq!(universe.engine_kind(), Dense);
    let expected = after(&universe.pattern().unwrap(), "Life", count("1e30"), &on(HashLife));
    universe.advance(count("1e30")).unwrap();
    assert_eq!(universe.pattern().unwrap(), expected);

    let log = log.lock().unwrap();
    assert!(log.starts_with("dense to start with: "), "{log}");
    assert!(log.contains("\nhashlife from generation "), "{log}");
}
