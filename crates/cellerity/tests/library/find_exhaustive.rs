//! What a search lists, and where it says `none`, against running every pattern of a small box.

use std::collections::BTreeSet;

use cellerity::find::{Finder, Goal, Outcome, Query, Speed, Symmetry, Wanted};
use cellerity::{
    Error, Grid, Options, Pattern, PatternFile, Rect, Rule, Soup, Transform, Universe,
};
use fastrand::Rng;

use crate::common::random_rules::{self, Kind, pick};

/// Sorted, each as x, y and its state.
type Cells = Vec<([i64; 2], u8)>;

fn cells_of(pattern: &Pattern) -> Cells {
    let cell = |(x, y, state): (cellerity::Coordinate, cellerity::Coordinate, u8)| {
        ([x.to_i64().unwrap(), y.to_i64().unwrap()], state)
    };
    let mut cells: Cells = pattern.cell_states().map(cell).collect();
    cells.sort();
    cells
}

fn moved(cells: &Cells, [right, down]: [i64; 2]) -> Cells {
    cells.iter().map(|&([x, y], state)| ([x + right, y + down], state)).collect()
}

fn turned(cells: &Cells, transform: Transform) -> Cells {
    let image = |[x, y]: [i64; 2]| match transform {
        Transform::Identity => [x, y],
        Transform::Rotate90 => [-y, x],
        Transform::Rotate180 => [-x, -y],
        Transform::Rotate270 => [y, -x],
        Transform::MirrorLeftRight => [-x, y],
        Transform::MirrorTopBottom => [x, -y],
        Transform::MirrorDiagonal => [y, x],
        Transform::MirrorAntidiagonal => [-y, -x],
    };
    let mut cells: Cells = cells.iter().map(|&(place, state)| (image(place), state)).collect();
    cells.sort();
    cells
}

fn evolved(pattern: &Pattern, rule: &Rule, generations: u64) -> Pattern {
    let mut universe = Universe::from_pattern(pattern, rule, &Options::default()).unwrap();
    universe.advance(generations).unwrap();
    universe.pattern().unwrap()
}

/// For every pattern of the box, its generations up to the `last`, or up to the first that does not `go_on`. They
/// are all run at once, side by side.
fn histories(
    rule: &Rule,
    [width, height]: [i64; 2],
    last: i64,
    goes_on: impl Fn(&Cells) -> bool,
) -> Vec<Vec<Cells>> {
    let (states, rim) = (rule.states() as i64, 2 * last + 2);
    let (count, pitch) =
        (states.pow((width * height) as u32), (width.max(height) / 2 + 1 + rim) * 2);
    let at = |number: i64, [x, y]: [i64; 2]| {
        [number % 64 * pitch + rim + x, number / 64 * pitch + rim + y].map(|at| at as usize)
    };
    let mut grid = Grid::new(64 * pitch as usize, ((count / 64 + 1) * pitch) as usize).unwrap();
    let mut all = Vec::new();
    for number in 1..count {
        let cell =
            |at: i64| ([at / height, at % height], (number / states.pow(at as u32) % states) as u8);
        let cells: Cells = (0..width * height).map(cell).filter(|cell| cell.1 != 0).collect();
        for &(place, state) in &cells {
            let [x, y] = at(number, place);
            grid.set(x, y, state);
        }
        all.push(vec![cells]);
    }
    let area = Rect::new(0, 0, grid.width() as u64, grid.height() as u64);
    let pattern = Pattern::from_grid(&grid).unwrap();
    let mut universe = Universe::from_pattern(&pattern, rule, &Options::default()).unwrap();
    for time in 1..=last as usize {
        universe.advance(1).unwrap();
        let grid = universe.cells(&area).unwrap();
        for (history, number) in all.iter_mut().zip(1..) {
            let Some(before) = history.get(time - 1).filter(|cells| goes_on(cells)) else {
                continue;
            };
            let (mut cells, rows) = (Cells::new(), || before.iter().map(|cell| cell.0[1]));
            if let Some((top, bottom)) = rows().min().zip(rows().max()) {
                for x in before[0].0[0] - 2..=before[before.len() - 1].0[0] + 2 {
                    for y in top - 2..=bottom + 2 {
                        let [column, row] = at(number, [x, y]);
                        match grid.get(column, row) {
                            0 => {}
                            state => cells.push(([x, y], state)),
                        }
                    }
                }
            }
            history.push(cells);
        }
    }
    all
}

/// What tells patterns apart under a rule, found by running it.
struct Forms<'a> {
    rule: &'a Rule,
    transforms: Vec<Transform>,
}

impl<'a> Forms<'a> {
    fn of(rule: &'a Rule) -> Self {
        let soup = Universe::from_soup(&Soup::new(80, 80).unwrap(), rule, &Options::default());
        let soup = soup.unwrap().pattern().unwrap();
        let is_uniform = rule.allows_shift(&1.into(), &0.into());
        let keeps = |&transform: &Transform| {
            (1..=2).all(|time| {
                evolved(&soup.transformed(transform), rule, time)
                    == evolved(&soup, rule, time).transformed(transform)
            })
        };
        let all = &Transform::ALL[..if is_uniform { 8 } else { 1 }];
        Forms { rule, transforms: all.iter().copied().filter(keeps).collect() }
    }

    fn near_origin(&self, cells: &Cells) -> Cells {
        let [x, y] = [0, 1].map(|axis| cells.iter().map(|cell| cell.0[axis]).min().unwrap());
        let shifts = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, down]| [right - x, down - y]);
        let is_allowed = |[x, y]: &[i64; 2]| self.rule.allows_shift(&(*x).into(), &(*y).into());
        moved(cells, shifts.into_iter().find(is_allowed).unwrap())
    }

    fn least(&self, phases: &[Cells]) -> Cells {
        let phases = phases.iter().step_by(1 + usize::from(self.rule.has_phases()));
        let images = phases.flat_map(|phase| self.transforms.iter().map(|&it| turned(phase, it)));
        images.map(|image| (image.len(), self.near_origin(&image))).min().unwrap().1
    }

    /// Holds all three choices of finds against `expected`, the phases of every pattern that there is.
    fn check(&self, mut query: Query, period: u64, expected: &[&[Cells]]) {
        let expected: BTreeSet<_> = expected.iter().map(|phases| self.least(phases)).collect();
        let fewest = expected.iter().map(Vec::len).min();
        for wanted in [Wanted::All, Wanted::First, Wanted::Fewest] {
            query.wanted = wanted;
            let (mut finder, what) = (Finder::new(&query).unwrap(), query.describe());
            let outcome = finder.run(&Options::default().with_threads(1)).unwrap();
            assert_eq!(outcome == Outcome::None, expected.is_empty(), "{wanted} {what}");
            let form = |file: cellerity::Result<PatternFile>| {
                let start = file.unwrap().pattern;
                let phase = |time| cells_of(&evolved(&start, self.rule, time));
                self.least(&(0..period).map(phase).collect::<Vec<_>>())
            };
            let mut found: Vec<_> = finder.finds().map(form).collect();
            found.sort();
            assert!(found.iter().all(|find| expected.contains(find)), "{wanted} {what}");
            match wanted {
                // Turns by 60 degrees make some of them the same.
                Wanted::All if self.rule.is_hexagonal() => {
                    let [ours, theirs] =
                        [&mut found.iter() as &mut dyn Iterator<Item = _>, &mut expected.iter()]
                            .map(|all| all.map(Vec::len).collect::<BTreeSet<_>>());
                    assert_eq!(ours, theirs, "{what}");
                }
                Wanted::All => {
                    // A table can lack a symmetry only in a case that the soup does not have.
                    if self.rule.to_string() == "Random" {
                        found.dedup();
                    }
                    let missing = expected.iter().find(|&one| !found.contains(one));
                    assert_eq!((missing, found.len()), (None, expected.len()), "{what}");
                }
                Wanted::Fewest => assert_eq!(found.first().map(Vec::len), fewest, "{what}"),
                _ => assert!(found.len() <= 1),
            }
        }
    }
}

fn is_inside(cells: &Cells, size: [i64; 2]) -> bool {
    cells.iter().all(|(place, _)| (0..2).all(|axis| (0..size[axis]).contains(&place[axis])))
}

/// The least period of a pattern and its shift, if it comes back.
fn motion(history: &[Cells], rule: &Rule) -> Option<(usize, [i64; 2])> {
    (1..history.len()).filter(|time| time % 2 == 0 || !rule.has_phases()).find_map(|time| {
        let shift = [0, 1].map(|axis| Some(history[time].first()?.0[axis] - history[0][0].0[axis]));
        let shift = [shift[0]?, shift[1]?];
        let is_back = moved(&history[0], shift) == history[time];
        (is_back && rule.allows_shift(&shift[0].into(), &shift[1].into())).then_some((time, shift))
    })
}

fn has_symmetry(
    cells: &Cells,
    symmetry: Symmetry,
    [width, height]: [i64; 2],
    shift: [i64; 2],
) -> bool {
    let axis = usize::from(shift[0] != 0 && shift[1] == 0);
    let side = [width, height][axis];
    let side = side - i64::from((side % 2 == 0) != (symmetry == Symmetry::Even));
    let image = |mut place @ [x, y]: [i64; 2]| match symmetry {
        Symmetry::None => place,
        Symmetry::HalfTurn => [width - 1 - x, height - 1 - y],
        Symmetry::TopBottom => [x, height - 1 - y],
        _ => {
            place[axis] = side - 1 - place[axis];
            place
        }
    };
    let is_in_gutter = |place: [i64; 2]| symmetry == Symmetry::Gutter && place[axis] == side / 2;
    cells
        .iter()
        .all(|&(place, state)| cells.contains(&(image(place), state)) && !is_in_gutter(place))
}

/// A rule with empty space and few states, and a box with a few thousand patterns.
fn rule_and_box(rng: &mut Rng, kinds: &[Kind]) -> (Rule, [i64; 2]) {
    loop {
        let kind = pick(rng, kinds);
        let drawn = random_rules::rule(rng, kind);
        let sizes: &[_] = match drawn.rule.states() {
            2 => &[[4, 3], [3, 4], [6, 2], [2, 5], [3, 3]],
            3 => &[[4, 2], [2, 3]],
            4 => &[[3, 2], [2, 3]],
            _ => continue,
        };
        if drawn.range <= 2 && !drawn.rule.needs_board() {
            return (drawn.rule, pick(rng, sizes));
        }
    }
}

/// Returns how many of its searches had finds.
fn check_periodic(rng: &mut Rng, rule: &Rule, size: [i64; 2]) -> usize {
    let all = histories(rule, size, 4, |cells| !cells.is_empty() && is_inside(cells, size));
    let motions: Vec<_> =
        all.into_iter().filter_map(|it| motion(&it, rule).zip(Some(it))).collect();
    let mut asked: BTreeSet<_> = motions.iter().map(|(motion, _)| *motion).collect();
    asked.insert((pick(rng, &[2, 4]), [rng.i64(-1..=1), rng.i64(-2..=2)]));
    let (forms, mut searches_with_finds) = (Forms::of(rule), 0);
    for (period, shift) in asked.into_iter().filter(|&motion| motion != (1, [0; 2])) {
        use Symmetry::{Even, Gutter, HalfTurn, None, Odd, TopBottom};
        for symmetry in [None, pick(rng, &[Odd, Even, Gutter, HalfTurn, TopBottom])] {
            let sides = size.map(|side| side as u32);
            let mut query =
                Query::new(match Speed::new(shift.map(|it| it as i32), period as u32) {
                    Ok(speed) => Goal::ShipInBox { speed, size: sides },
                    Err(_) => Goal::Oscillator { period: period as u32, size: sides },
                });
            (query.rule, query.symmetry) = (rule.clone(), symmetry);
            let expected: Vec<_> = (motions.iter().filter(|it| it.0 == (period, shift)))
                .map(|(_, history)| &history[..period])
                .filter(|phases| phases.iter().all(|it| has_symmetry(it, symmetry, size, shift)))
                .collect();
            match Finder::new(&query) {
                Err(Error::Invalid(_)) if symmetry != None || expected.is_empty() => continue,
                outcome => drop(outcome.unwrap()),
            }
            if expected.len() < 200 {
                forms.check(query.clone(), period as u64, &expected);
                searches_with_finds += usize::from(!expected.is_empty());
            }
            if let Goal::ShipInBox { speed, .. } = query.goal {
                check_any_length(query, speed, size, !expected.is_empty());
            }
        }
    }
    searches_with_finds
}

/// A search with no box must find a ship if the box has one, and what it finds must be in a longer box.
fn check_any_length(boxed: Query, speed: Speed, size: [i64; 2], has_ship: bool) {
    let across = usize::from(speed.displacement()[1] == 0);
    let side = size[across] as u32;
    let width = match boxed.symmetry {
        Symmetry::None => side,
        Symmetry::Odd => side.div_ceil(2),
        Symmetry::Even => side / 2,
        _ => (side - 1) / 2,
    };
    let mut query = boxed.clone();
    query.goal = Goal::Ship { speed, width };
    let Ok(mut finder) = Finder::new(&query) else { return };
    if width > 3 {
        return;
    }
    finder.run(&Options::default().with_threads(1)).unwrap();
    let Some(ship) = finder.finds().next() else {
        return assert!(!has_ship, "{}", query.describe());
    };
    let area = ship.unwrap().pattern.bounding_box().unwrap();
    let mut size = [side; 2];
    size[1 - across] = area.width.max(area.height).to_u64().unwrap() as u32 + 2 * speed.period();
    query.goal = Goal::ShipInBox { speed, size };
    let outcome = Finder::new(&query).unwrap().run(&Options::default()).unwrap();
    assert_eq!(outcome, Outcome::Found, "{}", query.describe());
}

fn seeds(usual: u64) -> u64 {
    std::env::var("SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}

#[test]
fn the_search_by_rows_lists_what_running_every_pattern_finds() {
    use Kind::{Hexagonal, Isotropic, LifeLike, Map};
    let mut searches_with_finds = 0;
    for rng in &mut (0..seeds(60)).map(Rng::with_seed).collect::<Vec<_>>() {
        let (rule, size) = rule_and_box(rng, &[LifeLike, Isotropic, Isotropic, Map, Hexagonal]);
        searches_with_finds += check_periodic(rng, &rule, size);
    }
    assert!(searches_with_finds >= 20, "{searches_with_finds}");
}

#[cfg(feature = "sat")]
#[test]
fn the_solver_lists_what_running_every_pattern_finds() {
    use Kind::{Alternating, Generations, Hrot, Margolus, Table, Tree, Triangular};
    let mut searches_with_finds = 0;
    for rng in &mut (0..seeds(30)).map(Rng::with_seed).collect::<Vec<_>>() {
        let kinds =
            [Generations, Generations, Table, Tree, Margolus, Triangular, Alternating, Hrot];
        let (rule, size) = rule_and_box(rng, &kinds);
        searches_with_finds += check_periodic(rng, &rule, size);
    }
    assert!(searches_with_finds >= 10, "{searches_with_finds}");
}

#[cfg(feature = "sat")]
#[test]
fn the_parents_and_the_fills_are_those_that_running_every_pattern_finds() {
    use Kind::{Generations, Isotropic, LifeLike, Map, Margolus, Table};
    let mut searches_with_finds = 0;
    for rng in &mut (0..seeds(30)).map(Rng::with_seed).collect::<Vec<_>>() {
        let (rule, size) =
            rule_and_box(rng, &[LifeLike, Isotropic, Map, Generations, Table, Margolus]);
        let (forms, generations) =
            (Forms::of(&rule), if rule.has_phases() { 2 } else { rng.usize(1..=2) });
        let all = histories(&rule, size, generations as i64, |_| true);
        let mut check = |goal, fits: &dyn Fn(&&Vec<Cells>) -> bool| {
            let expected: Vec<_> = all.iter().filter(fits).map(|history| &history[..1]).collect();
            let mut query = Query::new(goal);
            query.rule = rule.clone();
            if expected.len() < 200 {
                forms.check(query, 1, &expected);
                searches_with_finds += usize::from(!expected.is_empty());
            }
        };

        // A child whose box is the parents' box.
        let corners = [[0, 0], size.map(|side| side - 1)];
        let spans = |cells: &&Cells| {
            is_inside(cells, size)
                && corners
                    .iter()
                    .all(|to| (0..2).all(|at| cells.iter().any(|it| it.0[at] == to[at])))
        };
        let children = [generations, 0].map(|time| all.iter().map(|it| &it[time]).rfind(spans));
        for cells in children.into_iter().flatten() {
            let child = Pattern::from_cell_states(cells.iter().map(|&([x, y], it)| (x, y, it)));
            let file = PatternFile::new(child.unwrap(), rule.clone());
            let goal = Query::parent(&file, generations as u32, Some(0)).goal;
            check(goal, &|history| history[generations] == *cells);
        }

        let mut drawing = || -> Vec<Vec<char>> {
            let symbols = ['?', '?', '?', '?', '?', '=', '=', '.', 'o'];
            (0..size[1]).map(|_| (0..size[0]).map(|_| pick(rng, &symbols)).collect()).collect()
        };
        let drawings = [drawing(), drawing()];
        let [first, last] =
            drawings.each_ref().map(|rows| rows.join(&'\n').into_iter().collect::<String>());
        let template = format!("{first}\ngeneration {generations}\n{last}").parse().unwrap();
        check(Goal::Fill(template), &|history| {
            let fits = |[x, y]: [i64; 2]| {
                let state =
                    |cells: &Cells| cells.iter().find(|it| it.0 == [x, y]).map_or(0, |it| it.1);
                let states = [state(&history[0]), state(&history[generations])];
                let marks = drawings.each_ref().map(|rows| rows[y as usize][x as usize]);
                let is_kept = |at: usize| {
                    ['.', 'o']
                        .iter()
                        .zip(0..)
                        .all(|(&mark, it)| marks[at] != mark || states[at] == it)
                };
                is_kept(0) && is_kept(1) && (marks != ['='; 2] || states[0] == states[1])
            };
            history.iter().all(|cells| is_inside(cells, size))
                && (0..size[0]).all(|x| (0..size[1]).all(|y| fits([x, y])))
        });
    }
    assert!(searches_with_finds >= 15, "{searches_with_finds}");
}
