//! The planner, on made-up engines whose times are known, so that nothing depends on a clock. Then the turns of
//! a race, on real engines.

use std::ops::ControlFlow;

use EngineKind::{Dense, HashLife, StreamLife, Tiles};
use fastrand::Rng;

use super::forecast::Forecast;
use super::history::{Timing, is_hashing};
use super::planner::{Planner, Turn};
use super::survey::Survey;
use super::trailing::Trailing;
use super::{Selector, create};
use crate::base::{Count, EngineKind, Error, Rect};
use crate::cells::Soup;
use crate::engine::{Run, Slice};
use crate::jobs::Options;
use crate::rule::Rule;

/// Far too wide for the dense engine. Tiles are forecast to take about 17 µs a generation.
fn scattered() -> Survey {
    Survey {
        sides: [1e6; 2],
        occupied: 3000.0,
        different: 2000.0,
        nodes: 9000.0,
        changing: 1000.0,
        ..Survey::default()
    }
}

const TILES_PACE: f64 = 17e-6;

/// A made-up engine, with the generation at which it was given its cells, and that which it has reached.
#[derive(Clone, Copy)]
struct Runner(EngineKind, f64, f64);

/// `pace` gives an engine's seconds a generation, from the generations since it was given its cells. Returns the
/// engines that were given cells, the last leader, and the seconds in all.
fn simulate(
    (rule, options): (&str, Options),
    survey: Survey,
    end: f64,
    pace: impl Fn(EngineKind, f64) -> f64,
) -> (Vec<EngineKind>, EngineKind, f64) {
    const SURVEY_SECONDS: f64 = 1e-3;
    let first = rule.starts_with('R').then_some(Tiles);
    let mut planner = Planner::new(first, &rule.parse().unwrap(), &options.with_threads(1));
    let (mut started, mut seconds) = (Vec::new(), 0.0);
    let [mut leader, mut trailing] = [Runner(Tiles, 0.0, 0.0); 2];
    let advance = |Runner(kind, first, now): &mut Runner, slice: Slice| {
        let pace = pace(*kind, *now - *first);
        let longest_step = if is_hashing(*kind) { *now - *first + 16.0 } else { f64::INFINITY };
        let generations = (slice.seconds / pace).min(longest_step).min(end - *now).ceil();
        *now += generations;
        Timing { generations, seconds: generations * pace }
    };
    while leader.2 < end {
        planner.slice_begins(end - leader.2, 1.0);
        if planner.wants_survey() {
            seconds += SURVEY_SECONDS;
            planner.surveyed(Some(survey), SURVEY_SECONDS);
            if let Some(choice) = planner.choose() {
                trailing =
                    if planner.would_trail(leader.0, choice.kind) { leader } else { trailing };
                leader = Runner(choice.kind, leader.2, leader.2);
                planner.started(choice.kind, 0.0);
                started.push(choice.kind);
            }
        }
        let Some((_, slice)) = planner.turn() else {
            let timing = advance(&mut leader, planner.slice());
            planner.ran(timing);
            seconds += timing.seconds;
            continue;
        };
        let timing = advance(&mut trailing, slice);
        planner.raced(None, timing, (trailing.2 - leader.2).max(0.0));
        seconds += timing.seconds;
        if trailing.2 > leader.2 {
            (leader, trailing) = (trailing, leader);
        }
    }
    (started, leader.0, seconds)
}

fn life() -> (&'static str, Options) {
    ("B3/S23", Options::default())
}

/// HashLife takes `learning` seconds for its first thousand generations, and next to nothing for the rest.
#[test]
fn a_run_takes_a_bounded_multiple_of_the_better_engines_time() {
    for generations in [1e4, 1e6, 1e8] {
        let tiles = TILES_PACE * generations;
        for learning in (-12..12).map(|power| tiles * 1.5f64.powi(power)) {
            let pace = |kind, age: f64| match kind {
                Tiles => TILES_PACE,
                _ if age < 1000.0 => learning / 1000.0,
                _ => 1e-12,
            };
            let (.., seconds) = simulate(life(), scattered(), generations, pace);
            let most = (1.4 * tiles).min(5.5 * learning) + 0.01;
            assert!(seconds < most, "{generations}, {learning}: {seconds}, not under {most}");
        }
    }
}

#[test]
fn hashlife_is_not_made_to_learn_twice() {
    let pace = |kind, age: f64| if kind == Tiles { TILES_PACE } else { 0.05 / (age + 300.0) };
    let (started, last, _) = simulate(life(), scattered(), 1e7, pace);
    assert_eq!((started.iter().filter(|&&kind| is_hashing(kind)).count(), last), (1, HashLife));
}

#[test]
fn a_cycle_is_found_however_long_the_run() {
    let pace = |kind, age: f64| match kind {
        Tiles if age < 3000.0 => TILES_PACE,
        Tiles => 1e-40,
        _ => 20.0 * TILES_PACE,
    };
    let (_, last, seconds) = simulate(life(), scattered(), 1e15, pace);
    assert!(last == Tiles && seconds < 3.5 * 3000.0 * TILES_PACE, "{seconds}");
}

#[test]
fn hashlife_takes_over_from_a_rival_that_belies_its_forecast() {
    let pace = |kind, _| if kind == Tiles { 12.0 * TILES_PACE } else { 3.0 * TILES_PACE };
    let (_, last, seconds) = simulate(life(), scattered(), 1e5, pace);
    assert!(last == HashLife && seconds < 1.1 * 3.0 * TILES_PACE * 1e5, "{seconds}");
}

#[test]
fn a_soup_loses_little_to_hashlife() {
    let soup = Survey { occupied: 1000.0, different: 1000.0, leaves: 12_000.0, ..scattered() };
    for generations in [1e4, 1e6] {
        let pace = |kind, _| if kind == Tiles { TILES_PACE } else { 10.0 * TILES_PACE };
        let (.., seconds) = simulate(life(), soup, generations, pace);
        assert!(seconds < 1.15 * TILES_PACE * generations, "{generations}: {seconds}");
    }
}

#[test]
fn a_dense_board_that_grows_is_surveyed_even_in_a_short_run() {
    let mut planner = Planner::new(Some(Dense), &Rule::life(), &Options::default());
    let wants_survey = [1e4, 1.5e4, 3e4].map(|bytes| {
        planner.slice_begins(1500.0, bytes);
        planner.ran(Timing { generations: 100.0, seconds: 1e-3 });
        planner.wants_survey()
    });
    assert_eq!(wants_survey, [false, false, true]);
}

#[test]
fn streamlife_is_tried_on_opposed_ships_and_kept_only_if_it_wins() {
    let outcome = |opposed, streamlife_pace| {
        let pace = |kind, _| match kind {
            Tiles => TILES_PACE,
            HashLife => 5e-6,
            _ => streamlife_pace,
        };
        simulate(life(), Survey { opposed, ..scattered() }, 1e7, pace)
    };
    assert_eq!(outcome(0.0, 1e-6).0, [HashLife]);
    assert_eq!(outcome(500.0, 1e-6).0, [HashLife, StreamLife]);
    let (started, last, seconds) = outcome(500.0, 10e-6);
    assert!(started.contains(&StreamLife) && last == HashLife, "{started:?}");
    assert!(seconds < 1.3 * 5e-6 * 1e7, "{seconds}");
}

#[test]
fn a_full_box_goes_to_the_dense_engine_and_timing_leaves_hashlife_out() {
    let pace = |kind, _| if kind == Dense { 5e-6 } else { TILES_PACE };
    let timed = || ("B3/S23", Options::default().with_cycle_detection(false));
    let full = Survey { sides: [1000.0; 2], ..scattered() };
    assert_eq!(simulate(timed(), full, 1e6, pace).0, [Dense]);
    assert_eq!(simulate(timed(), scattered(), 1e6, pace).0, [Tiles]);
}

#[test]
fn the_quicker_size_of_patch_is_found_by_trial() {
    for (dense, best) in [(0.25, Dense), (4.0, Tiles)] {
        let pace = |kind, _| match kind {
            Dense => dense * 1e-5,
            Tiles => 1e-5,
            _ => 1e-4,
        };
        let bugs = ("R5,C0,M1,S34..58,B34..45,NM", Options::default());
        let (_, last, seconds) = simulate(bugs, Survey::default(), 1e6, pace);
        assert!(last == best && seconds < 1.2 * pace(best, 0.0) * 1e6, "{dense}: {seconds}");
    }
}

#[test]
fn hashlife_races_at_a_larger_range_and_on_a_torus_that_is_orderly_or_vast() {
    let pace = |kind, _| if kind == HashLife { 1e-12 } else { TILES_PACE };
    let (busy, quiet) = (scattered(), Survey { changing: 50.0, ..scattered() });
    for (rule, survey, wins) in [
        ("R5,C0,M1,S34..58,B34..45,NM", busy, true),
        ("R9,C0,M1,S34..58,B34..45,NM", busy, false),
        ("B3/S23:T1073741824", busy, true),
        ("B3/S23:T8192", busy, false),
        ("B3/S23:T8192", Survey { different: 100.0, ..busy }, true),
        ("B3/S23:T8192", quiet, true),
        ("B3/S23:T8191", quiet, false),
        ("B3/S23:T2048", quiet, false),
    ] {
        let (_, last, _) = simulate((rule, Options::default()), survey, 1e7, pace);
        assert_eq!(last == HashLife, wins, "{rule}");
    }
}

#[test]
fn hashlife_gets_no_more_of_a_torus_than_a_dense_board_would_take() {
    for (rule, given, cap) in [
        ("B3/S23", None, None),
        ("B3/S23:T4096", None, Some(32_000_000)),
        ("B3/S23:T4096", Some(8 << 20), Some(8 << 20)),
        ("B3/S23:T4096", Some(1 << 20), None),
        ("/2/3:T16384", None, Some(64 << 20)),
        ("B3/S23:T1073741824", None, None),
    ] {
        let options = given.into_iter().fold(Options::default(), Options::with_memory);
        assert_eq!(Forecast::new(&rule.parse().unwrap(), &options).hashing_cap(), cap, "{rule}");
    }
}

/// Slices of a few microseconds leave HashLife's steps unfinished again and again.
#[test]
fn any_turns_give_the_same_cells() {
    let mut passes = 0;
    for (seed, rule) in (0..).zip(["B3/S23", "B36/S23", "B013/S25", "345/2/4"].repeat(3)) {
        let (rng, rule) = (&mut Rng::with_seed(seed), rule.parse::<Rule>().unwrap());
        let on = |kind| Options::default().with_engine(kind).with_threads(2 + seed as usize % 2);
        let soup = Soup::new(60, 60).unwrap().with_seed(seed);
        let start = |kind| Selector::from_soup(&soup, &Rect::new(0, 0, 60, 60), &rule, &on(kind));
        let (mut raced, mut alone) = (start(Tiles).unwrap(), start(Dense).unwrap());
        let pattern = raced.cells().pattern(None).unwrap();
        let holder = create::create(HashLife, &pattern, &rule, &on(HashLife)).unwrap();
        raced.trailing = Some(Trailing { kind: HashLife, holder, generation: Count::default() });

        let [mut generation, mut reached]: [Count; 2] = Default::default();
        for _ in 0..12 {
            let (mut reports, kind) = (rng.usize(1..200), raced.kind);
            let mut watch = |_: &Count| {
                reports = reports.saturating_sub(1);
                if reports == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let run = &mut Run::new(&mut generation, rng.u64(1..70).into(), &mut watch);
            while run.next_steps(1).is_some() {
                let turn = if rng.u8(..4) == 0 { Turn::Both } else { Turn::Trailing };
                match raced.take_turn(turn, Slice::of(1e-5 * rng.f64()), run).1 {
                    Err(Error::Cancelled) => break,
                    outcome => outcome.unwrap(),
                }
            }
            passes += usize::from(raced.kind != kind);
            let steps = generation.checked_sub(&reached).unwrap();
            let go_on = &mut |_: &Count| ControlFlow::Continue(());
            alone.advance(&mut Run::new(&mut reached, steps, go_on)).unwrap();
            let [ours, expected] = [&raced, &alone].map(|one| one.cells().pattern(None).unwrap());
            assert_eq!(ours, expected, "{rule}, seed {seed}");
        }
    }
    assert!(passes > 10, "{passes}");
}
