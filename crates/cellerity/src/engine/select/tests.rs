//! The planner, on made-up engines whose times are known, so that nothing depends on a clock.

use EngineKind::{Dense, HashLife, StreamLife, Tiles};

use super::history::Timing;
use super::planner::Planner;
use super::survey::Survey;
use crate::base::EngineKind;
use crate::jobs::Options;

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

/// `pace` gives an engine's seconds a generation, from the generations since it took over. Returns
/// the engines in their turns, and the seconds in all.
fn simulate(
    options: Options,
    survey: Survey,
    generations: f64,
    pace: impl Fn(EngineKind, f64) -> f64,
) -> (Vec<EngineKind>, f64) {
    const SURVEY_SECONDS: f64 = 1e-3;
    let mut planner = Planner::new(&"B3/S23".parse().unwrap(), &options.with_threads(1));
    planner.stopped();
    let (mut turns, mut seconds, mut left, mut age) = (Vec::new(), 0.0, generations, 0.0);
    while left > 0.0 {
        if planner.wants_survey(left) {
            seconds += SURVEY_SECONDS;
            planner.surveyed(Some(survey), SURVEY_SECONDS);
            if let Some(choice) = planner.choose(left) {
                planner.started(&choice);
                turns.push(choice.kind);
                age = 0.0;
            }
        }
        let pace = pace(turns[turns.len() - 1], age);
        let steps = (planner.slice() / pace).min(age + 16.0).min(left).ceil();
        planner.ran(Timing { generations: steps, seconds: steps * pace });
        (seconds, left, age) = (seconds + steps * pace, left - steps, age + steps);
    }
    (turns, seconds)
}

const TILES_PACE: f64 = 17e-6;

#[test]
fn hashlife_is_kept_through_a_slow_start() {
    let pace = |kind, age: f64| if kind == Tiles { TILES_PACE } else { 0.05 / (age + 300.0) };
    assert_eq!(simulate(Options::default(), scattered(), 1e6, pace).0, [HashLife]);
}

#[test]
fn a_hashlife_that_never_wins_costs_little() {
    for generations in [1e4, 1e6, 1e8] {
        let pace = |kind, _| if kind == Tiles { TILES_PACE } else { 10.0 * TILES_PACE };
        let (turns, seconds) = simulate(Options::default(), scattered(), generations, pace);
        assert_eq!(turns.last(), Some(&Tiles));
        assert!(seconds < 1.3 * TILES_PACE * generations, "{generations}: {seconds}, {turns:?}");
    }
}

#[test]
fn hashlife_is_taken_back_from_a_rival_that_belies_its_forecast() {
    let pace = |kind, _| if kind == Tiles { 12.0 * TILES_PACE } else { 3.0 * TILES_PACE };
    let (turns, seconds) = simulate(Options::default(), scattered(), 1e5, pace);
    assert_eq!(turns, [HashLife, Tiles, HashLife]);
    assert!(seconds < 1.1 * 3.0 * TILES_PACE * 1e5, "{seconds}");
}

#[test]
fn streamlife_is_tried_on_opposed_ships_and_kept_only_if_it_wins() {
    let outcome = |opposed, streamlife_pace| {
        let pace = |kind, _| match kind {
            Tiles => TILES_PACE,
            HashLife => 5e-6,
            _ => streamlife_pace,
        };
        simulate(Options::default(), Survey { opposed, ..scattered() }, 1e7, pace)
    };
    assert_eq!(outcome(0.0, 1e-6).0, [HashLife]);
    assert_eq!(outcome(500.0, 1e-6).0, [HashLife, StreamLife]);
    let (turns, seconds) = outcome(500.0, 10e-6);
    assert!(turns.contains(&StreamLife) && turns.ends_with(&[HashLife]), "{turns:?}");
    assert!(seconds < 1.3 * 5e-6 * 1e7, "{seconds}");
}

#[test]
fn a_full_box_goes_to_the_dense_engine_and_timing_leaves_hashlife_out() {
    let pace = |kind, _| if kind == Dense { 5e-6 } else { TILES_PACE };
    let options = Options::default().with_cycle_detection(false);
    let full = Survey { sides: [1000.0; 2], ..scattered() };
    assert_eq!(simulate(options.clone(), full, 1e6, pace).0, [Dense]);
    assert_eq!(simulate(options, scattered(), 1e6, pace).0, [Tiles]);
}
