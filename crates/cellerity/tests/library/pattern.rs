//! `Pattern`, against a plain map of cells.

use std::collections::{BTreeMap, HashSet};

use cellerity::{Coordinate, Count, Grid, Pattern, Rect, Transform};
use fastrand::Rng;

type Model = BTreeMap<(i128, i128), u8>;

fn big(value: i128) -> Coordinate {
    value.to_string().parse().unwrap()
}

/// A few clumps and bars: near each other, far apart, or beyond 64 bits.
fn random_model(rng: &mut Rng, reach: i128) -> Model {
    let (mut model, states) = (Model::new(), [1, 3, 255][rng.usize(..3)]);
    for _ in 0..rng.usize(..4) {
        let (left, top) = (rng.i128(-reach..=reach), rng.i128(-reach..=reach));
        let (width, height) = (rng.i128(1..150), rng.i128(1..12));
        let (density, bar) =
            ([0.02, 0.5, 1.0][rng.usize(..3)], rng.bool().then(|| rng.u8(1..=states)));
        for cell in 0..width * height {
            if rng.f64() < density {
                let state = bar.unwrap_or_else(|| rng.u8(1..=states));
                model.insert((left + cell % width, top + cell / width), state);
            }
        }
    }
    model
}

fn pattern_of(model: &Model) -> Pattern {
    Pattern::from_cell_states(model.iter().map(|(&(x, y), &state)| (big(x), big(y), state)))
        .unwrap()
}

#[track_caller]
fn assert_same(pattern: &Pattern, model: &Model) {
    let small = |value: Coordinate| value.to_string().parse::<i128>().unwrap();
    let cells: Vec<_> =
        pattern.cell_states().map(|(x, y, state)| ((small(x), small(y)), state)).collect();
    assert_eq!((cells.len(), &cells.into_iter().collect()), (model.len(), model));
    assert_eq!(
        (pattern.population(), pattern.is_empty()),
        ((model.len() as u64).into(), model.is_empty())
    );

    let mut counts = BTreeMap::new();
    model.values().for_each(|&state| *counts.entry(state).or_insert(0) += 1);
    let counts: Vec<_> = counts.into_iter().map(|(state, n)| (state, Count::from(n))).collect();
    assert_eq!(pattern.population_by_state(), counts);

    let span = |axis: fn(&(i128, i128)) -> i128| {
        let (least, most) = (model.keys().map(axis).min()?, model.keys().map(axis).max()?);
        Some((big(least), (most - least + 1).to_string().parse().unwrap()))
    };
    let area = span(|at| at.0).zip(span(|at| at.1));
    assert_eq!(
        pattern.bounding_box(),
        area.map(|((x, width), (y, height))| Rect { x, y, width, height })
    );
    assert_eq!(HashSet::from([pattern.clone(), pattern_of(model)]).len(), 1);
}

fn for_each_case(seed: u64, mut check: impl FnMut(&mut Rng, i128)) {
    let rng = &mut Rng::with_seed(seed);
    (0..60).for_each(|case| check(rng, [3, 40, 1 << 40, 1 << 60, 1 << 100][case % 5]));
}

#[test]
fn cells_go_in_and_come_out() {
    for_each_case(1, |rng, reach| {
        let model = random_model(rng, reach);
        let pattern = pattern_of(&model);
        assert_same(&pattern, &model);
        for &(x, y) in model.keys().step_by(7) {
            let (x, y) = (x + rng.i128(-9..9), y + rng.i128(-9..9));
            assert_eq!(pattern.get(big(x), big(y)), model.get(&(x, y)).copied().unwrap_or(0));
        }
    });
}

#[test]
fn a_cell_given_twice_has_the_later_state() {
    let pattern =
        Pattern::from_cell_states([(0, 0, 200), (9, 9, 7), (0, 0, 1), (9, 9, 0), (50, 0, 0)]);
    assert_same(&pattern.unwrap(), &Model::from([((0, 0), 1)]));
}

#[test]
fn translations_and_symmetries_move_every_cell() {
    for_each_case(2, |rng, reach| {
        let (model, right, down) =
            (random_model(rng, reach), rng.i128(-reach..0), rng.i128(0..reach));
        let moved = pattern_of(&model).translated(big(right), big(down));
        for (index, transform) in Transform::ALL.into_iter().enumerate() {
            let images = model.iter().map(|(&(x, y), &state)| {
                let (x, y) = (x + right, y + down);
                (
                    [(x, y), (-y, x), (-x, -y), (y, -x), (-x, y), (x, -y), (y, x), (-y, -x)][index],
                    state,
                )
            });
            assert_same(&moved.transformed(transform), &images.collect());
        }
    });
}

#[test]
fn set_operations_keep_the_first_patterns_states() {
    for_each_case(3, |rng, reach| {
        let one = random_model(rng, reach);
        let mut other = random_model(rng, reach);
        other.extend(one.keys().filter(|_| rng.bool()).map(|&(x, y)| ((x + 1, y - 1), 2)));
        let (ours, theirs) = (pattern_of(&one), pattern_of(&other));
        let kept = |shared| -> Model {
            one.clone().into_iter().filter(|(at, _)| other.contains_key(at) == shared).collect()
        };
        assert_same(&ours.intersection(&theirs), &kept(true));
        assert_same(&ours.difference(&theirs), &kept(false));
        assert_same(&ours.union(&theirs), &other.clone().into_iter().chain(one.clone()).collect());
        let only_theirs = other.clone().into_iter().filter(|(at, _)| !one.contains_key(at));
        let unshared = only_theirs.chain(kept(false)).collect();
        assert_same(&ours.symmetric_difference(&theirs), &unshared);
        assert_eq!(ours == theirs, one == other);
        let is_subset = one.iter().all(|(at, state)| other.get(at) == Some(state));
        assert_eq!(ours.is_subset(&theirs), is_subset);
        assert!(ours.is_subset(&ours.union(&theirs)));
    });
}

#[test]
fn crops_and_grids_hold_the_cells_of_their_area() {
    for_each_case(4, |rng, reach| {
        let model = random_model(rng, reach);
        let (x, y) = model.keys().next().copied().unwrap_or_default();
        let (x, y, width, height) =
            (x + rng.i128(-20..30), y + rng.i128(-9..9), rng.u64(..200), rng.u64(..20));
        let area = Rect { x: big(x), y: big(y), width: width.into(), height: height.into() };
        let mut inside = model.clone();
        inside.retain(|at, _| {
            (x..x + width as i128).contains(&at.0) && (y..y + height as i128).contains(&at.1)
        });
        assert_same(&pattern_of(&model).cropped(&area), &inside);

        let mut grid = Grid::new(width as usize, height as usize).unwrap();
        inside
            .iter()
            .for_each(|(at, &state)| grid.set((at.0 - x) as usize, (at.1 - y) as usize, state));
        assert_eq!(pattern_of(&model).to_grid(&area).unwrap(), grid);
        assert_same(&Pattern::from_grid(&grid).unwrap().translated(big(x), big(y)), &inside);
    });
}

#[test]
fn patterns_with_one_box_and_population_can_still_differ() {
    let [one, other] = ["obo$o$o!", "obo$bo$o!"].map(|rle| rle.parse::<Pattern>().unwrap());
    assert!(one != other && one != one.translated(1, 0));
}

#[test]
fn a_vast_pattern_is_handled_without_visiting_its_cells() {
    let nodes: String =
        (4..=3000).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let gliders: Pattern = format!("[M2]\n.*$..*$***$\n{nodes}").parse().unwrap();
    let tiles: Count = "2^5994".parse().unwrap();
    assert_eq!(gliders.population(), (0..4).fold(tiles.clone(), |sum, _| &sum + &tiles));
    assert_eq!(gliders.live_cells().take(7).count(), 7);

    let beside = gliders.translated(3, 4);
    assert!(gliders.intersection(&beside).is_empty());
    assert_eq!(gliders.union(&beside).difference(&beside), gliders);
    assert_eq!(gliders.cropped(&Rect::new(0, 1, 80, 80)).population(), 500);
    assert_ne!(gliders.transformed(Transform::Rotate90), gliders);
}

#[test]
fn cells_far_apart_need_no_deep_recursion() {
    let far: Coordinate = "9".repeat(10_000).parse().unwrap();
    let pair = Pattern::from_live_cells([(far.clone(), 0.into()), (-&far, 5.into())]).unwrap();
    assert_eq!(pair.transformed(Transform::Rotate180).union(&pair).population(), 4);
    assert_eq!((pair.get(&far, 0), pair.live_cells().count()), (1, 2));
}

#[test]
fn a_far_cell_given_twice_has_the_later_state() {
    let pattern = Pattern::from_cell_states([(i64::MAX, 0, 9), (i64::MIN, 1, 2), (i64::MAX, 0, 4)]);
    assert_same(
        &pattern.unwrap(),
        &Model::from([((i64::MAX.into(), 0), 4), ((i64::MIN.into(), 1), 2)]),
    );
}
