//! Rules of one dimension, against a plain simulation of their definitions.

use std::collections::HashMap;
use std::ops::ControlFlow;

use cellerity::{
    Count, EngineKind, Error, Grid, InstructionSet, Limits, Line, Options, Rect, Requirement, Row,
    Rule, Soup, Universe, evolve, evolve_rows,
};
use fastrand::Rng;
use num_bigint::BigUint;

use crate::common::random_rules::pick;
use crate::common::{count, engines_for, load, on};

/// One of Wolfram's codes.
pub(crate) struct Code {
    prefix: &'static str,
    states: usize,
    pub(crate) range: usize,
    digits: Vec<u8>,
    is_second_order: bool,
}

impl Code {
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let (prefix, states, range) = pick(
            rng,
            &[
                ("W", 2, 1),
                ("W", 2, 1),
                ("W", 2, 2),
                ("W", 2, 3),
                ("W", 3, 1),
                ("W", 5, 1),
                ("WT", 3, 1),
                ("WT", 2, 7),
                ("WT", 2, 70),
                ("WT", 16, 1),
                ("WO", 2, 2),
                ("WO", 4, 3),
            ],
        );
        let cases = match prefix {
            "W" => usize::pow(states, 2 * range as u32 + 1),
            "WT" => (2 * range + 1) * (states - 1) + 1,
            _ => (2 * range * (states - 1) + 1) * states,
        };
        let mut digits: Vec<_> = (0..cases).map(|_| rng.u8(..states as u8)).collect();
        digits[0] *= rng.u8(..2);
        Code { prefix, states, range, digits, is_second_order: rng.u8(..4) == 0 }
    }

    pub(crate) fn is_still(&self) -> bool {
        self.digits[0] == 0
    }

    pub(crate) fn text(&self) -> String {
        let Code { prefix, states, range, .. } = self;
        let number = BigUint::from_radix_le(&self.digits, *states as u32).unwrap();
        format!(
            "{prefix}{number}{}/K{states}/R{range}",
            if self.is_second_order { "R" } else { "" }
        )
    }

    fn row(&self, rng: &mut Rng, width: usize) -> Vec<u8> {
        (0..width).map(|_| rng.u8(..self.states as u8)).collect()
    }

    /// The previous row and the present one, a step later.
    fn step(&self, [previous, row]: &[Vec<u8>; 2], wraps: bool) -> [Vec<u8>; 2] {
        let (states, range, width) = (self.states, self.range as i64, row.len() as i64);
        let at = |x: i64| {
            usize::from(if wraps || (0..width).contains(&x) {
                row[x.rem_euclid(width) as usize]
            } else {
                0
            })
        };
        let next = |x: i64| {
            let cells = (x - range..=x + range).map(at);
            let case = match self.prefix {
                "W" => cells.fold(0, |case, cell| case * states + cell),
                "WT" => cells.sum(),
                _ => (cells.sum::<usize>() - at(x)) * states + at(x),
            };
            let less = if self.is_second_order { previous[x as usize].into() } else { 0 };
            ((usize::from(self.digits[case]) + states - less) % states) as u8
        };
        [row.clone(), (0..width).map(next).collect()]
    }

    /// The rows from the first on.
    fn history(&self, start: [Vec<u8>; 2], wraps: bool, generations: usize) -> Vec<Vec<u8>> {
        let pairs = std::iter::successors(Some(start), |pair| Some(self.step(pair, wraps)));
        pairs.take(generations + 1).map(|[_, row]| row).collect()
    }

    fn start(&self, [previous, row]: &[Vec<u8>; 2]) -> Row {
        let row = Row::new(row).unwrap();
        if self.is_second_order { row.with_previous(&Row::new(previous).unwrap()) } else { row }
    }

    fn on(&self, wraps: bool, width: usize) -> Rule {
        format!("{}:{}{width},0", self.text(), if wraps { 'T' } else { 'P' }).parse().unwrap()
    }
}

fn line(row: &str, rule: &str) -> Line {
    Line::new(&row.parse().unwrap(), &rule.parse().unwrap(), &Options::default()).unwrap()
}

fn any_options(rng: &mut Rng) -> Options {
    use EngineKind::*;
    let set = pick(rng, &Vec::from_iter(InstructionSet::available()));
    on(pick(rng, &[Auto, Auto, Dense, Reference, Tiles, HashLife])).with_instruction_set(set)
}

fn streamed(line: &mut Line, left: i64, width: usize, generations: usize) -> Vec<Vec<u8>> {
    let mut rows = vec![line.cells(left, width).unwrap()];
    let keep = |cells: &[u8]| {
        rows.push(cells.to_vec());
        ControlFlow::Continue(())
    };
    line.for_each_row(left, width, generations as u64, keep).unwrap();
    rows
}

#[test]
fn a_finite_row_follows_its_code_on_every_engine() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let (code, wraps, anywhere) = (Code::random(rng), rng.bool(), rng.usize(1..700));
        let (width, generations) =
            (pick(rng, &[1, 2, 5, 64, 128, 512, anywhere]), rng.usize(1..300) / code.range);
        let start = [(); 2].map(|()| code.row(rng, width));
        let (rule, options) = (code.on(wraps, width), any_options(rng));
        let context = format!("{seed}: {rule}, {options:?}");
        let made = |options| Line::new(&code.start(&start), &rule, options);
        let usual = Options::default();
        let [mut whole, mut watched] = [(); 2].map(|()| match made(&options) {
            Err(
                Error::Unsupported { engine: EngineKind::HashLife, .. }
                | Error::Unsupported { requirement: Requirement::FewStates, .. },
            ) => made(&usual).unwrap(),
            line => line.unwrap(),
        });
        let (expected, left) =
            (code.history(start.clone(), wraps, generations), -(width as i64 / 2));
        whole.advance(generations as u64).unwrap();
        assert_eq!(whole.cells(left, width).unwrap(), expected[generations], "{context}");
        let alive = expected[generations].iter().filter(|&&cell| cell != 0).count();
        assert_eq!(whole.population().unwrap(), alive as u64, "{context}");

        // A window can lie anywhere, across the ends too.
        let (first, length) = (rng.i64(-90..width as i64 + 20), rng.usize(1..200));
        let cell = |row: &[u8], x: i64| match wraps || (0..width as i64).contains(&x) {
            true => row[x.rem_euclid(width as i64) as usize],
            false => 0,
        };
        let window = |row: &Vec<u8>| Vec::from_iter((first..).take(length).map(|x| cell(row, x)));
        let rows = streamed(&mut watched, left + first, length, generations);
        assert!(rows == Vec::from_iter(expected.iter().map(window)), "{context}");
    }
}

#[test]
fn each_row_of_a_grid_follows_the_code_by_itself() {
    for seed in 0..80 {
        let rng = &mut Rng::with_seed(seed);
        let (code, wraps, width) = (Code::random(rng), rng.bool(), pick(rng, &[1, 2, 5, 64, 149]));
        let starts = Vec::from_iter(
            (0..pick(rng, &[1, 2, 9])).map(|_| [(); 2].map(|()| code.row(rng, width))),
        );
        let grids = |pairs: &[[Vec<u8>; 2]]| {
            [0, 1].map(|at| Grid::from_rows(pairs.iter().map(|pair| &pair[at])).unwrap())
        };
        let ([mut previous, mut rows], rule) = (grids(&starts), code.on(wraps, width));
        let earlier = code.is_second_order.then_some(&mut previous);
        evolve_rows(&mut rows, earlier, &rule, 7, &Options::default()).unwrap();
        let later =
            starts.into_iter().map(|start| (0..7).fold(start, |pair, _| code.step(&pair, wraps)));
        let expected = grids(&Vec::from_iter(later));
        assert!(
            rows == expected[1] && (!code.is_second_order || previous == expected[0]),
            "{seed}: {rule}"
        );
    }
}

#[test]
fn an_infinite_line_follows_its_code_on_any_background() {
    let mut on_the_plane = 0;
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let (code, period) = (Code::random(rng), pick(rng, &[1, 1, 1, 2, 14]));
        let (width, generations) = (rng.usize(1..30), rng.usize(1..200) / code.range);
        let (start, background) = ([(); 2].map(|()| code.row(rng, width)), code.row(rng, period));
        let row = code.start(&start).with_background(&Row::new(&background).unwrap());
        let (rule, options) = (code.text().parse().unwrap(), any_options(rng));
        let mut line = match Line::new(&row, &rule, &options) {
            Err(Error::Unsupported { .. }) => Line::new(&row, &rule, &Options::default()).unwrap(),
            line => line.unwrap(),
        };

        // On a ring so wide that nothing gets round.
        let margin = (generations * code.range + 40).next_multiple_of(period);
        let side = (2 * margin + width).next_multiple_of(period);
        let empty = [vec![0; side], background.repeat(side / period)];
        let mut ring = empty.clone();
        (0..2).for_each(|at| ring[at][margin..][..width].copy_from_slice(&start[at]));
        let [expected, usual] = [ring, empty].map(|start| code.history(start, true, generations));
        let (left, half) = (-((width / 2 + margin) as i64), generations / 2);
        line.advance(half as u64).unwrap();
        let context = format!("{seed}: {rule}, {options:?}");
        assert!(
            streamed(&mut line, left, side, generations - half) == expected[half..],
            "{context}"
        );
        let differ = (0..side).filter(|&x| expected[generations][x] != usual[generations][x]);
        assert_eq!(line.population().unwrap(), differ.clone().count() as u64, "{context}");
        let first = differ.min().map(|x| (left + x as i64).into());
        assert_eq!(line.bounding_box().unwrap().map(|area| area.x), first, "{context}");
        on_the_plane += u32::from(line.engine_kind() != EngineKind::Dense);
    }
    assert!(on_the_plane > 25, "{on_the_plane}");
}

/// Such rows are transposed, and the widest are shared among threads.
#[test]
fn a_long_row_gives_the_cells_of_its_parts() {
    let sets: Vec<_> = InstructionSet::available().collect();
    for seed in 0..36 {
        let rng = &mut Rng::with_seed(seed);
        let code =
            std::iter::repeat_with(|| Code::random(rng)).find(|code| code.range < 4).unwrap();
        let most = if seed % 9 == 0 { 5_000_000 } else { 200_000 };
        let (wraps, width, generations) =
            (rng.bool(), rng.usize(most / 2..most), rng.usize(20..90));
        let options = on(EngineKind::Dense)
            .with_instruction_set(sets[seed as usize % sets.len()])
            .with_threads(3);
        let start = [(); 2].map(|()| code.row(rng, width));
        let mut line = Line::new(&code.start(&start), &code.on(wraps, width), &options).unwrap();
        line.advance(generations as u64).unwrap();
        let left = -(width as i64 / 2);
        let cells = line.cells(left, width).unwrap();

        // One step at a time is never transposed.
        let mut slow =
            Line::new(&code.start(&start), &code.on(wraps, width), &Options::default()).unwrap();
        (0..generations).for_each(|_| slow.advance(1).unwrap());
        assert!(cells == slow.cells(left, width).unwrap(), "{seed}: {}", code.text());
        let ends = start.map(|row| [&row[..900], &row[width - 900..]].concat());
        let expected = code.history(ends, wraps, generations).pop().unwrap();
        assert!(
            cells[..600] == expected[..600] && cells[width - 600..] == expected[1200..],
            "{seed}"
        );
    }
}

#[test]
fn rule_30s_centre_column_is_as_published() {
    let centre = streamed(&mut line("1", "W30"), 0, 1, 999_999).concat();
    assert_eq!(centre[..20], Row::states_in("11011100110001011001").unwrap());
    let ones = [3, 4, 5, 6]
        .map(|power| centre[..10usize.pow(power)].iter().filter(|&&cell| cell == 1).count());
    assert_eq!(ones, [481, 5032, 50_098, 500_768]);
}

#[test]
fn hashlife_takes_a_regular_line_to_any_generation() {
    // Rule 165 is rule 90 inverted, and rule 105 flashes.
    let far = 10u64.pow(18);
    for (rule, generation, population) in [
        ("W90", far, 1 << far.count_ones()),
        ("W165", far + 1, 2 << far.count_ones()),
        ("W105", 1 << 60, 3),
    ] {
        let mut line = line("1", rule);
        line.advance(generation).unwrap();
        assert_eq!(
            (line.population().unwrap(), line.engine_kind()),
            (population.into(), EngineKind::HashLife)
        );
        let edge = generation as i64;
        assert_eq!(
            line.bounding_box().unwrap(),
            Some(Rect::new(-edge, edge, 2 * generation + 1, 1))
        );
        let background = u8::from(rule == "W165");
        assert_eq!(streamed(&mut line, edge, 3, 1)[0], [1 - background, background, background]);
    }
}

#[test]
fn a_vast_regular_row_has_a_diagram_and_a_picture() {
    let far = 1i64 << 50;
    for rule in ["W90", "W90R"] {
        let [mut drawn, mut streamed_line] = [(); 2].map(|()| line("1", rule));
        drawn.advance(far as u64).unwrap();
        assert_eq!(
            drawn.diagram().unwrap().cells(&Rect::new(far, far, 1, 1)).unwrap().get(0, 0),
            1
        );
        let area = Rect::new(-2 * far, far + 3, 4 * far as u64, 1u64 << 40);
        let picture = drawn.picture(&area, |_| ControlFlow::Continue(())).unwrap();
        streamed_line.advance(far as u64 + 3).unwrap();
        let expected = Grid::from_rows(streamed(&mut streamed_line, far - 30, 60, 19)).unwrap();
        assert_eq!(
            picture.cells(&Rect::new(far - 30, far + 3, 60, 20)).unwrap(),
            expected,
            "{rule}"
        );
        assert_eq!(picture.bounding_box().unwrap().y, far + 3);
    }
}

#[test]
fn a_ring_is_identified_from_any_part_of_its_diagram() {
    for (rule, steps) in ["W30", "W1/K2", "W0R", "W150R"]
        .into_iter()
        .flat_map(|rule| (0..4u64).map(move |steps| (rule, steps)))
    {
        let mut line = line("101", &format!("{rule}:T9,0"));
        let mut diagram = line.diagram().unwrap();
        diagram.advance(steps).and(line.advance(steps)).unwrap();
        let limits = Limits::default();
        assert_eq!(
            diagram.identify(&limits).unwrap(),
            line.identify(&limits).unwrap(),
            "{rule}, {steps}"
        );
    }
    let expected = line("1", "W45:T9,0").identify(&Limits::default()).unwrap().period;
    let mut differences = load("x = 1, y = 1, rule = W45:T9,0\nA!");
    for _ in 0..3 {
        differences.advance(1).unwrap();
        assert_eq!(differences.identify(&Limits::default()).unwrap().period, expected);
    }
}

#[test]
fn a_ring_has_the_transient_and_period_that_a_list_of_its_rows_shows() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let (code, wraps) = (Code::random(rng), rng.bool());
        let bits = code.states.next_power_of_two().ilog2() << u32::from(code.is_second_order);
        let width = rng.usize(1..=16 / bits as usize);
        let start = [(); 2].map(|()| code.row(rng, width));
        let mut line =
            Line::new(&code.start(&start), &code.on(wraps, width), &Options::default()).unwrap();
        let (mut seen, mut pair) = (HashMap::new(), start);
        let key = |pair: &[Vec<u8>; 2]| pair[usize::from(!code.is_second_order)..].concat();
        while !seen.contains_key(&key(&pair)) {
            seen.insert(key(&pair), seen.len() as u64);
            pair = code.step(&pair, wraps);
        }
        let (transient, period) = (seen[&key(&pair)], seen.len() as u64 - seen[&key(&pair)]);
        let found = line.identify(&Limits::default().with_generations(transient + period)).unwrap();
        assert_eq!((found.transient, found.period), (Some(transient), Some(period)), "{seed}");
        if period < 500 {
            line.advance(count("1e30") * period + transient).unwrap();
            assert_eq!(line.cells(-(width as i64 / 2), width).unwrap(), pair[1], "{seed}");
        }
    }
    let found = load("x = 1, y = 1, rule = W30:T17,0\no!").identify(&Limits::default()).unwrap();
    assert_eq!(found.period, Some(10_846));
    let within = |limit| {
        let found = line("1", "W30:T17,0").identify(&Limits::default().with_generations(limit));
        found.map(|it| (it.period, it.generations_tried)).unwrap()
    };
    assert_eq!([10_902, 9000].map(within), [(Some(10_846), 10_902), (None, 9000)]);
}

#[test]
fn a_diagram_has_the_rows_on_every_engine_and_in_a_grid() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (code, wraps, width) = (Code::random(rng), rng.bool(), rng.usize(1..80));
        let start = [vec![0; width], code.row(rng, width)];
        let (rule, expected) = (code.on(wraps, width), code.history(start.clone(), wraps, 12));
        let (expected, area) = (
            Grid::from_rows(expected).unwrap(),
            Rect::new(-(width as i64 / 2), 0, width as u64, 13),
        );
        for options in engines_for(&rule) {
            let line = match Line::new(&code.start(&start), &rule, &options) {
                // The pairs of a cell's present and previous colour leave no state to spare.
                Err(Error::Unsupported { requirement: Requirement::FewStates, .. })
                    if code.is_second_order && code.states == 16 && !code.is_still() =>
                {
                    continue;
                }
                line => line.unwrap(),
            };
            let mut diagram = line.diagram().unwrap();
            diagram.advance(12).unwrap();
            assert_eq!(diagram.cells(&area).unwrap(), expected, "{seed}: {rule}");
            let picture = line.picture(&area, |_| ControlFlow::Continue(())).unwrap();
            assert_eq!(picture.cells(&area).unwrap(), expected, "{seed}: {rule}");
        }
        let blank = std::iter::repeat_n(&start[0], 12);
        let mut grids = [Grid::from_rows([&start[1]].into_iter().chain(blank)).unwrap()];
        let board = format!("{}:{}{width},13", code.text(), if wraps { 'T' } else { 'P' });
        evolve(&mut grids, &board.parse().unwrap(), 12, &Options::default()).unwrap();
        assert_eq!(grids[0], expected, "{seed}: {rule}");
    }
}

#[test]
fn a_ring_with_no_state_to_spare_runs_by_default_and_not_in_tiles() {
    let rng = &mut Rng::with_seed(0);
    let digits = (0..46).map(|_| rng.u8(1..16)).collect();
    let code = Code { prefix: "WT", states: 16, range: 1, digits, is_second_order: true };
    let (rule, start) = (code.on(true, 43), [(); 2].map(|()| code.row(rng, 43)));
    let made = |engine| Line::new(&code.start(&start), &rule, &on(engine));
    assert!(matches!(
        made(EngineKind::Tiles),
        Err(Error::Unsupported { requirement: Requirement::FewStates, .. })
    ));
    let mut line = made(EngineKind::Auto).unwrap();
    assert_eq!(streamed(&mut line, -21, 43, 12), code.history(start.clone(), true, 12));
}

#[test]
fn a_second_order_rule_runs_back_to_its_start() {
    let rule = "WT777R/K3:T500,0".parse().unwrap();
    let run = |row: &Row| {
        let mut line = Line::new(row, &rule, &Options::default()).unwrap();
        let first = line.cells(-250, 500).unwrap();
        line.advance(1000).unwrap();
        (first, line.cells(-250, 500).unwrap(), line.previous_cells(-250, 500).unwrap())
    };
    let (first, last, before) = run(&Row::random(&Soup::new(500, 1).unwrap()));
    let (_, earlier, again) =
        run(&Row::new(&before).unwrap().with_previous(&Row::new(&last).unwrap()));
    assert_eq!((earlier, again), (vec![0; 500], first));
}

#[test]
fn cells_with_no_cursor_go_on_from_their_lowest_row() {
    let mut universe: Universe = load("x = 1, y = 1, rule = W150R\nA!");
    universe.advance(6).unwrap();
    let expected = Grid::from_rows(streamed(&mut line("1", "W150R"), -9, 19, 6)).unwrap();
    assert_eq!(universe.cells(&Rect::new(-9, 0, 19, 7)).unwrap(), expected);
}

#[test]
fn a_diagram_that_loses_its_cursor_in_an_edit_goes_on() {
    let edits: [fn(&mut Universe); 2] = [
        |it| it.set_pattern(&it.pattern().unwrap().cropped(&Rect::new(-9, 0, 19, 4))).unwrap(),
        |it| it.set_pattern_in(&Rect::new(-9, 4, 19, 1), &Default::default()).unwrap(),
    ];
    let expected = Grid::from_rows(streamed(&mut line("1", "W150R"), -9, 19, 6)).unwrap();
    for edit in edits {
        let mut universe = line("1", "W150R").diagram().unwrap();
        universe.advance(3).unwrap();
        edit(&mut universe);
        (0..3).for_each(|_| universe.advance(1).unwrap());
        assert_eq!(universe.cells(&Rect::new(-9, 0, 19, 7)).unwrap(), expected);
    }
}

#[test]
fn an_mcell_row_is_run_literally_and_loses_no_cell_to_a_narrow_board() {
    let mut universe = load(
        "#MCell\n#GAME 1-D totalistic\n#RULE R1,C0,M1,S3,S9,B0\n#BOARD 4x2\n#WRAP 1\n#L 3A3.A",
    );
    assert_eq!(universe.rule().to_string(), "W129/K2:T7,0");
    universe.advance(2).unwrap();
    let rows = [[1, 1, 1, 0, 0, 0, 1], [1, 1, 0, 0, 1, 0, 0], [0; 7], [2; 7]];
    assert_eq!(universe.cells(&Rect::new(-3, 0, 7, 4)).unwrap(), Grid::from_rows(rows).unwrap());
    assert_eq!(universe.population(), 7);
}

#[test]
fn each_rule_has_one_spelling() {
    for (canonical, others) in [
        ("W30", &["w 30", "W30/K2/R1", "R1,W1E", "Wolfram 30"][..]),
        ("W150", &["WT10", "WO38", "R1,C0,M1,S1,S3,B1,B3"]),
        ("W45", &[]),
        ("W45/K2", &["R1,W2D", "W45/R1"]),
        ("W90R", &["w90r/k2", "WO12R"]),
        ("WT777/K3", &["wt777/r1/k3"]),
        ("WT20/R2", &["W1771476584/R2", "R2,C0,M1,S2,S4,B2,B4"]),
        ("W1813926824/R2", &["R2,W6C1E53A8"]),
        ("R2,C10,M1,S0,S1,B0,B3", &["r2,c10,m1,b3,b0,s1,s0,"]),
    ] {
        let rule: Rule = canonical.parse().unwrap();
        assert_eq!((rule.to_string(), rule.is_one_dimensional()), (canonical.into(), true));
        others.iter().for_each(|text| assert_eq!(text.parse::<Rule>().unwrap(), rule, "{text}"));
    }
}

#[test]
fn what_a_row_cannot_do_is_refused_with_the_reason() {
    let refusal = |row: &str, rule: &str, engine| {
        let line = Line::new(&row.parse()?, &rule.parse()?, &on(engine))?;
        line.diagram().and_then(|_| line.identify(&Limits::default())).map(|_| Count::default())
    };
    for (row, rule, because) in [
        ("1", "Life", "two dimensions"),
        ("12", "W30", "cell 1 of the row is in state 2"),
        ("1-", "W30", "\"-\" is no state"),
        ("", "W30", "at least one cell"),
        ("111", "W30:T2,0", "does not fit"),
        ("1", "W30:K9*,9", "not on :K9*,9"),
        ("random", "W30", "cannot be random"),
        ("1", "30", "did you mean \"W30\""),
        ("1", "Rule 110", "did you mean \"W110\""),
        ("1", "W256", "from 0 to 255"),
        ("1", "W1/K9/R9", "too many cases"),
        ("1", "WT1R/K17", "at most 16 states"),
        ("1", "R5,C0,M1,S34,B34", "such as S34..58"),
        ("1", "W45", "needs a ring"),
        ("1", "W30", "only a ring"),
    ] {
        let error = refusal(row, rule, EngineKind::Auto).unwrap_err().to_string();
        assert!(error.contains(because), "{rule}: {error}");
    }
    assert!(
        refusal("1", "W1R", EngineKind::HashLife)
            .unwrap_err()
            .to_string()
            .contains("period of 1 or 2")
    );
    let error = refusal("1", "W30:T17,0", EngineKind::HashLife).unwrap_err();
    assert!(error.to_string().contains("a ring whose width is a power of two"), "{error}");
}
