//! Engine x instruction set x thread count x rule x topology, cell for cell against the reference
//! engine.

use crate::common::{contents, kinds_for, on, random_grid, reference};
use cellerity::{EngineKind, Error, Grid, InstructionSet, Options, Rule, Soup, Universe, evolve};
use fastrand::Rng;

fn every_path() -> impl Iterator<Item = Options> {
    InstructionSet::available().flat_map(|set| {
        [1, 2, 5].map(|threads| Options::default().with_instruction_set(set).with_threads(threads))
    })
}

/// Each engine meets each instruction set and each thread count, though not each pair of them.
/// A GPU uses neither, so it runs once.
fn every_engine(rule: &Rule) -> Vec<Options> {
    let sets: Vec<_> = InstructionSet::available().collect();
    let paths = (0..3).map(|turn| (sets[turn % sets.len()], [5, 1, 2][turn]));
    let others = kinds_for(rule).into_iter().flat_map(|kind| {
        let paths = paths.clone().take(if kind == EngineKind::Gpu { 1 } else { 3 });
        paths.map(move |(set, threads)| on(kind).with_instruction_set(set).with_threads(threads))
    });
    every_path().map(|options| options.with_engine(EngineKind::Dense)).chain(others).collect()
}

fn random_life_like(rng: &mut Rng) -> String {
    let mut counts =
        |from: u8| (from..=8).filter(|_| rng.bool()).map(|n| n.to_string()).collect::<String>();
    format!("B{}/S{}", counts(1), counts(0))
}

fn check(rule: &str, soup: &Soup, steps: &[u64]) {
    let rule: Rule = rule.parse().unwrap();
    let run = |options: &Options| {
        let mut universe = Universe::from_soup(soup, &rule, options).unwrap();
        steps.iter().for_each(|&steps| universe.advance(steps).unwrap());
        assert_eq!(*universe.generation(), steps.iter().sum::<u64>());
        (contents(&universe), universe.population(), universe.state_counts())
    };
    let expected = run(&reference());
    for options in every_engine(&rule) {
        assert_eq!(run(&options), expected, "{rule}, {soup:?}, {steps:?}, {options:?}");
    }
}

#[test]
fn the_vector_instructions_of_this_architecture_are_under_test() {
    let sets: Vec<_> = InstructionSet::available().collect();
    assert_eq!(sets[0], InstructionSet::Portable);
    assert_eq!(sets.contains(&InstructionSet::Neon), cfg!(target_arch = "aarch64"));
}

#[test]
fn bounded_boards_of_any_size() {
    let rng = &mut Rng::with_seed(1);
    for seed in 0..300 {
        let mut side = || {
            let longest = [3, 20, 70, 140][rng.usize(..4)];
            rng.u64(1..=longest)
        };
        let (width, height) = (side(), side());
        let rule = ["B3/S23".into(), "RPS".into(), random_life_like(rng)][seed % 3].clone();
        let rule = format!("{rule}:{}{width},{height}", ['P', 'T'][rng.usize(..2)]);
        let soup = Soup::new(width, height)
            .unwrap()
            .with_seed(seed as u64)
            .with_density(rng.f64())
            .unwrap();
        check(&rule, &soup, &[rng.u64(..8), rng.u64(..8)]);
    }
}

/// So thin that most tiles sleep, and are woken across the board's edges.
#[test]
fn bounded_boards_with_little_on_them() {
    let rng = &mut Rng::with_seed(6);
    for seed in 0..100 {
        let (width, height) = (rng.u64(20..80), rng.u64(20..80));
        let rule = format!("B3/S23:{}{width},{height}", ['P', 'T', 'T'][seed % 3]);
        let soup = Soup::new(width, height).unwrap().with_seed(seed as u64);
        check(&rule, &soup.with_density(0.08).unwrap(), &[rng.u64(..100), rng.u64(..200)]);
    }
}

#[test]
fn boards_large_enough_for_threads_and_deep_passes() {
    for (rule, topology, width, height) in [
        ("B3/S23", 'T', 2051, 2049),
        ("B36/S125", 'P', 1500, 1501),
        ("RPS", 'P', 1031, 1100),
        ("B3/S23", 'P', 70_001, 33),
        ("B3/S23", 'T', 3, 750_001),
    ] {
        check(
            &format!("{rule}:{topology}{width},{height}"),
            &Soup::new(width, height).unwrap(),
            &[1, 4],
        );
    }
}

/// Too long for the reference, and long enough to be given all the threads asked for.
#[test]
fn long_runs_are_the_same_on_every_path() {
    for (rule, side, generations) in [
        ("B3/S23:T2451,2449", 2449, 101),
        ("RPS:P1500,1501", 1500, 101),
        ("B36/S23", 1500, 61),
        ("B3/S23", 200, 3001),
    ] {
        let rule = rule.parse().unwrap();
        let run = |options: &Options| {
            let soup = Soup::new(side, side).unwrap();
            let mut universe = Universe::from_soup(&soup, &rule, options).unwrap();
            universe.advance(generations).unwrap();
            contents(&universe)
        };
        let paths = every_engine(&rule);
        let expected = run(&paths[0]);
        paths[1..].iter().for_each(|options| assert!(run(options) == expected, "{options:?}"));
    }
}

#[test]
fn the_infinite_plane() {
    let rng = &mut Rng::with_seed(2);
    for seed in 0..20 {
        let soup = Soup::new(rng.u64(1..20), rng.u64(1..20)).unwrap().with_seed(seed);
        check(&random_life_like(rng), &soup, &[rng.u64(..20)]);
        check("B3/S23", &soup, &[rng.u64(..400), rng.u64(..400)]);
    }
    // It spreads at the speed of light, so it meets every margin at the earliest moment.
    check("B1/S", &Soup::new(1, 1).unwrap().with_density(1.0).unwrap(), &[119, 2, 140]);
}

/// Long enough for an engine to find the cycle and skip, which the reference never does.
#[test]
fn skipping_cycles_changes_nothing() {
    let rng = &mut Rng::with_seed(3);
    for seed in 0..40 {
        let (width, height) = (rng.u64(3..12), rng.u64(3..12));
        let rule =
            format!("{}:{}{width},{height}", ["B3/S23", "RPS"][seed % 2], ['P', 'T'][seed / 2 % 2]);
        check(
            &rule,
            &Soup::new(width, height).unwrap().with_seed(seed as u64),
            &[rng.u64(2000..4000)],
        );
    }
}

#[test]
fn batches_of_mixed_sizes() {
    let rng = &mut Rng::with_seed(4);
    let unbatched = &[EngineKind::Tiles, EngineKind::Gpu][..1 + usize::from(cfg!(feature = "gpu"))];
    for rule in ["B3/S23", "RPS", "B3678/S34678", "B3/S23:T9,7", "RPS:T9,7"] {
        let rule: Rule = rule.parse().unwrap();
        let runs: &[_] = match rule.topology().area() {
            Some(_) => &[(9, 7, 1100)],
            None => &[
                (1, 1, 3),
                (5, 4, 700),
                (70, 3, 1),
                (33, 65, 37),
                (200, 200, 3),
                (70, 2, 520),
                (21, 7, 520),
            ],
        };
        let mut grids = vec![];
        for &(width, height, count) in runs {
            grids.extend((0..count).map(|_| random_grid(rng, width, height, rule.states())));
        }
        let evolved = |options: &Options| {
            let mut grids = grids.clone();
            evolve(&mut grids, &rule, 6, options).unwrap();
            grids
        };
        let expected = evolved(&reference());
        assert_ne!(expected, grids);
        for options in every_path().chain(unbatched.iter().map(|&engine| on(engine))) {
            assert!(evolved(&options) == expected, "{rule}, {options:?}");
        }
    }
}

#[test]
fn a_batch_is_checked_before_it_is_changed() {
    let blinker = Grid::from_rows([[0, 0, 0], [1, 1, 1], [0, 0, 0]]).unwrap();
    for (rule, other, cause) in [
        (
            "B3/S23",
            Grid::from_rows([[0, 0], [0, 2]]).unwrap(),
            "grid 1: the cell at x = 1, y = 1 is in state 2",
        ),
        (
            "RPS",
            Grid::from_rows([[2, 3]]).unwrap(),
            "grid 1: the cell at x = 1, y = 0 is in state 3",
        ),
        ("RPS", Grid::from_rows([[2, 1, 4]]).unwrap(), "x = 2, y = 0 is in state 4"),
        (
            "B3/S23:T3,3",
            Grid::new(4, 3).unwrap(),
            "grid 1: a grid of 4 x 3 is not the board of B3/S23:T3,3",
        ),
    ] {
        let mut grids = [blinker.clone(), other];
        let error = evolve(&mut grids, &rule.parse().unwrap(), 1, &Options::default()).unwrap_err();
        assert!(matches!(&error, Error::Invalid(message) if message.contains(cause)), "{error}");
        assert_eq!(grids[0], blinker);
    }
}

#[test]
fn a_matrix_steps_in_place_as_the_reference_does() {
    let rng = &mut Rng::with_seed(5);
    for (width, height) in [(1, 1), (1, 9), (25, 25), (63, 3), (64, 4), (65, 5), (200, 2)] {
        let mut grid = [random_grid(rng, width, height, 2)];
        let rows = |grid: &Grid| -> Vec<Vec<i32>> {
            (0..height).map(|y| (0..width).map(|x| grid.get(x, y).into()).collect()).collect()
        };
        let mut matrix = rows(&grid[0]);
        cellerity::step_life_in_place(&mut matrix).unwrap();
        evolve(&mut grid, &Rule::life(), 1, &reference()).unwrap();
        assert_eq!(matrix, rows(&grid[0]));
    }
}

#[test]
fn a_bad_matrix_is_left_alone() {
    for (matrix, cause) in [
        (vec![vec![1, 1], vec![1]], "row 1 has 1 cells, not 2"),
        (vec![vec![1, 1], vec![1, -1]], "x = 1, y = 1 is neither 0 nor 1"),
    ] {
        let mut stepped = matrix.clone();
        let error = cellerity::step_life_in_place(&mut stepped).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(stepped, matrix);
    }
}
