//! Grids in and out: `B0`, progress and cancellation. `engines.rs` has the batches themselves.

use std::ops::ControlFlow;

use crate::common::random_grid;
use cellerity::{Error, Grid, Options, Rule, evolve, evolve_with};
use fastrand::Rng;

/// One step of a Life-like rule, on the cells as they are.
fn plain_step(grid: &Grid, [birth, survival]: [&str; 2], wraps: bool) -> Grid {
    let (width, height) = (grid.width() as i64, grid.height() as i64);
    let at = |x: i64, y: i64| match (x.rem_euclid(width), y.rem_euclid(height)) {
        (left, top) if wraps || (left, top) == (x, y) => grid.get(left as usize, top as usize),
        _ => 0,
    };
    let next = |x, y| {
        let count = (0..9).map(|n| at(x + n % 3 - 1, y + n / 3 - 1)).sum::<u8>() - at(x, y);
        u8::from([birth, survival][usize::from(at(x, y))].contains(char::from(b'0' + count)))
    };
    Grid::from_rows((0..height).map(|y| (0..width).map(|x| next(x, y)).collect::<Vec<_>>()))
        .unwrap()
}

#[test]
fn under_b0_a_grid_holds_the_true_cells() {
    let rng = &mut Rng::with_seed(1);
    for counts in [["03", "23"], ["0123478", "01234678"], ["017", "1"], ["02", "38"]] {
        for (width, height, boards, wraps) in [
            (1, 1, 1, false),
            (70, 5, 1, false),
            (64, 9, 3, false),
            (70, 5, 1, true),
            (9, 9, 3, true),
        ] {
            let board = if wraps { format!(":T{width},{height}") } else { String::new() };
            let rule: Rule = format!("B{}/S{}{board}", counts[0], counts[1]).parse().unwrap();
            let start: Vec<_> = (0..boards).map(|_| random_grid(rng, width, height, 2)).collect();
            let mut expected = start.clone();
            for generations in 0..5 {
                let mut grids = start.clone();
                evolve(&mut grids, &rule, generations, &Options::default()).unwrap();
                assert_eq!(grids, expected, "{rule}, {generations} generations");
                expected = expected.iter().map(|grid| plain_step(grid, counts, wraps)).collect();
            }
        }
    }
}

const JOBS: [(&str, usize); 5] =
    [("B3/S23", 1), ("B3/S23", 1500), ("B2-a/S12", 1500), ("Bugs", 3), ("B03/S23", 2)];

#[test]
fn progress_rises_to_the_generations_asked_for() {
    for (rule, boards) in JOBS {
        let mut grids = vec![random_grid(&mut Rng::with_seed(2), 16, 16, 2); boards];
        let mut reports = vec![];
        evolve_with(
            &mut grids,
            &rule.parse().unwrap(),
            9,
            &Options::default().with_threads(1),
            |done| {
                reports.push(done.to_u64().unwrap());
                ControlFlow::Continue(())
            },
        )
        .unwrap();
        assert!(reports.is_sorted() && reports.last() == Some(&9), "{rule}: {reports:?}");
    }
}

#[test]
fn an_endless_run_can_be_cancelled() {
    for (rule, boards) in JOBS {
        let mut grids = vec![random_grid(&mut Rng::with_seed(3), 16, 16, 2); boards];
        let options = Options::default().with_threads(3).with_cycle_detection(false);
        let mut reports = 0;
        let outcome = evolve_with(&mut grids, &rule.parse().unwrap(), u64::MAX, &options, |_| {
            reports += 1;
            if reports < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        assert!(matches!(outcome, Err(Error::Cancelled)), "{rule}");
    }
}

#[test]
fn states_go_in_and_come_out() {
    let rng = &mut Rng::with_seed(4);
    for width in (0..70).chain([127, 128, 129, 1000]) {
        for highest in [0, 1, 2, 255] {
            let states: Vec<_> = (0..3 * width).map(|_| rng.u8(..=highest)).collect();
            let grid = Grid::from_states(width, 3, &states).unwrap();
            assert!((0..3 * width).all(|at| grid.get(at % width, at / width) == states[at]));
            let mut copy = vec![7; states.len()];
            grid.read_states(&mut copy);
            assert_eq!(copy, states);
        }
    }
    assert!(Grid::from_states(2, 2, &[0; 5]).is_err());
}
