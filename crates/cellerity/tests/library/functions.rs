//! Rules from functions, against the functions themselves.

use std::hash::{DefaultHasher, Hash, Hasher};

use cellerity::NeighbourhoodKind::{self, Hexagonal, Line, Moore, VonNeumann};
use cellerity::{EngineKind, Error, Grid, Options, Rule, Soup, Topology, Universe, evolve};
use fastrand::Rng;

use crate::common::random_rules::pick;
use crate::common::{engines_for, on, random_grid, reference, saved};

/// A function whose answers are as good as random.
pub(crate) struct Function {
    states: usize,
    kind: NeighbourhoodKind,
    pub(crate) range: usize,
    by: &'static str,
    weights: Vec<i32>,
    seed: u64,
}

impl Function {
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let (by, states, kind, range) = pick(
            rng,
            &[
                ("cells", 2, Moore, 1),
                ("cells", 3, VonNeumann, 1),
                ("cells", 4, VonNeumann, 1),
                ("cells", 3, Hexagonal, 1),
                ("counts", 3, Moore, 1),
                ("counts", 4, Hexagonal, 1),
                ("counts", 2, Moore, 3),
                ("counts", 3, VonNeumann, 2),
                ("sum", 2, VonNeumann, 2),
                ("sum", 5, Moore, 1),
                ("sum", 3, Hexagonal, 3),
                ("sum", 9, Moore, 2),
            ],
        );
        let mut function =
            Function { states, kind, range, by, weights: Vec::new(), seed: rng.u64(..) };
        function.weights =
            function.places().map(|(.., is_in)| rng.i32(-2..=3) * i32::from(is_in)).collect();
        function
    }

    /// Each place of the square, and whether it is in the neighbourhood.
    fn places(&self) -> impl Iterator<Item = (i64, i64, bool)> {
        let range = self.range as i64;
        (-range..=range).flat_map(move |y| (-range..=range).map(move |x| (x, y))).map(
            move |(x, y)| match self.kind {
                VonNeumann => (x, y, x.abs() + y.abs() <= range),
                Hexagonal => (x, y, (x - y).abs() <= range),
                _ => (x, y, true),
            },
        )
    }

    fn answer(&self, case: impl Hash) -> u8 {
        let mut hasher = DefaultHasher::new();
        (self.seed, case).hash(&mut hasher);
        (hasher.finish() % self.states as u64) as u8
    }

    pub(crate) fn rule(&self) -> Rule {
        let Function { states, kind, range, .. } = *self;
        let rule = match self.by {
            "cells" => Rule::from_function(states, kind, range, |cells| self.answer(cells)),
            "counts" => {
                Rule::from_counts(states, kind, range, |own, counts| self.answer((own, counts)))
            }
            _ => Rule::from_sum(states, kind, range, &self.weights, |own, sum| {
                self.answer((own, sum))
            }),
        };
        rule.unwrap()
    }

    fn step(&self, grid: &Grid, wraps: bool) -> Grid {
        let [width, height] = [grid.width(), grid.height()].map(|side| side as i64);
        let at = |x: i64, y: i64| match wraps || (0..width).contains(&x) && (0..height).contains(&y)
        {
            true => grid.get(x.rem_euclid(width) as usize, y.rem_euclid(height) as usize),
            false => 0,
        };
        let next = |x, y| {
            let cell = |(right, down, is_in)| if is_in { at(x + right, y + down) } else { 0 };
            let (cells, mut counts) =
                (Vec::from_iter(self.places().map(cell)), vec![0usize; self.states]);
            let neighbours = self.places().filter(|&(x, y, is_in)| is_in && (x, y) != (0, 0));
            neighbours.for_each(|place| counts[usize::from(cell(place))] += 1);
            let terms = cells
                .iter()
                .zip(&self.weights)
                .map(|(&state, &weight)| i64::from(state) * i64::from(weight));
            match self.by {
                "cells" => self.answer(&cells[..]),
                "counts" => self.answer((at(x, y), &counts[..])),
                _ => self.answer((at(x, y), terms.sum::<i64>())),
            }
        };
        Grid::from_rows((0..height).map(|y| Vec::from_iter((0..width).map(|x| next(x, y)))))
            .unwrap()
    }
}

#[test]
fn a_grid_holds_what_the_function_gives_on_every_engine() {
    let mut unsettled = 0;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (function, wraps) = (Function::random(rng), rng.bool());
        let [width, height] = [(); 2].map(|()| pick(rng, &[8, 16, 32, 7, 45]));
        let board = if wraps { Topology::torus } else { Topology::bounded_plane };
        let made = function.rule().with_topology(board(width, height).unwrap());
        let rule = Rule::from_source(&made.source()).unwrap();
        assert_eq!(rule, made);
        unsettled += u32::from(rule.needs_board());
        let start = random_grid(rng, width as usize, height as usize, function.states);
        let expected = (0..5).fold(start.clone(), |grid, _| function.step(&grid, wraps));
        // A software driver takes up to seconds to compile each rule.
        let is_quick = |options: &Options| seed < 4 || !format!("{options:?}").contains("Gpu");
        for options in engines_for(&rule).filter(is_quick).chain([reference()]) {
            let mut grids = [start.clone(), start.clone()];
            evolve(&mut grids, &rule, 5, &options).unwrap();
            assert_eq!(grids[1], expected, "{seed}: {rule}, {options:?}");
        }
    }
    assert!(unsettled > 20, "{unsettled}");
}

#[test]
fn a_board_on_which_state_0_is_not_still_is_saved_with_its_true_cells() {
    let clock = Rule::from_counts(3, Moore, 1, |own, _| (own + 1) % 3).unwrap();
    let grid = Grid::from_rows([[0, 0, 1], [0, 0, 0]]).unwrap();
    let error = Universe::from_grid(&grid, &clock, &Options::default()).unwrap_err();
    assert!(error.to_string().contains("needs a bounded board"), "{error}");

    let rule = clock.with_topology(Topology::bounded_plane(3, 2).unwrap());
    let mut universe = Universe::from_grid(&grid, &rule, &Options::default()).unwrap();
    universe.advance(10u64.pow(18) + 1).unwrap();
    let mut universe = crate::common::load(&saved(&universe));
    assert_eq!(universe.state_counts().unwrap(), [1, 0, 5]);
    universe.advance(1).unwrap();
    assert_eq!(universe.cells(&rule.topology().area().unwrap()).unwrap(), grid);
}

#[test]
fn a_rule_prints_in_its_known_notation() {
    let by_cells = |known: &str, kind, range| {
        let known: Rule = known.parse().unwrap();
        let side = 2 * range + 1;
        Rule::from_function(known.states(), kind, range, |cells| {
            let mut grids = [Grid::from_states(side, side, cells).unwrap()];
            evolve(&mut grids, &known, 1, &on(EngineKind::Reference)).unwrap();
            grids[0].get(range, range)
        })
    };
    for (known, kind, range) in [
        ("B3/S23", Moore, 1),
        ("B03/S23", Moore, 1),
        ("B2-a/S12", Moore, 1),
        ("B2o/S2m34H", Hexagonal, 1),
        ("B1/S013V", VonNeumann, 1),
        ("MAPPzz//A", VonNeumann, 1),
        ("/2/3", Moore, 1),
        ("12/2o/3H", Hexagonal, 1),
        ("R2,C0,S2,5-7,B3,NN", VonNeumann, 2),
    ] {
        assert_eq!(by_cells(known, kind, range).unwrap().to_string(), known);
    }
    let wires = |own, counts: &[usize]| {
        [0, 2, 3, if (1..=2).contains(&counts[1]) { 1 } else { 3 }][usize::from(own)]
    };
    assert_eq!(Rule::from_counts(4, Moore, 1, wires).unwrap().to_string(), "WireWorld");
    let majority = Rule::from_sum(2, Moore, 4, &[], |own, sum| u8::from(sum + i64::from(own) > 40));
    assert_eq!(majority.unwrap().to_string(), "R4,C0,M0,S40..80,B41..80,NM");
    for number in 0..=255u8 {
        let rule = Rule::from_function(2, Line, 1, |cells| {
            number >> (4 * cells[0] + 2 * cells[1] + cells[2]) & 1
        });
        assert_eq!(rule.unwrap().to_string(), format!("W{number}"));
    }
}

#[test]
fn one_case_that_breaks_a_symmetry_is_kept() {
    let odd = [1, 2, 0, 0, 0, 2, 1, 0, 2];
    let brain = |cells: &[u8]| match cells[4] {
        _ if cells == odd => 2,
        0 => u8::from(cells.iter().filter(|&&cell| cell == 1).count() == 2),
        own => (own + 1) % 3,
    };
    let rule = Rule::from_function(3, Moore, 1, brain).unwrap();
    let mut grids =
        [odd, [2, 1, 0, 0, 0, 2, 1, 0, 2]].map(|cells| Grid::from_states(3, 3, &cells).unwrap());
    evolve(&mut grids, &rule, 1, &Options::default()).unwrap();
    assert_eq!(grids.map(|grid| grid.get(1, 1)), [2, 1]);
    assert!(rule.to_string().starts_with("Function-"));
}

#[test]
fn a_rule_files_tree_does_what_the_rule_does() {
    let rng = &mut Rng::with_seed(1);
    let functions = Vec::from_iter((0..60).map(|_| Function::random(rng).rule()));
    let mut trees = 0;
    for rule in functions
        .into_iter()
        .chain(["345/2/4", "B2o/S2m34H", "W30", "WT777/K3"].map(|it| it.parse().unwrap()))
    {
        let Ok((text, warnings)) = rule.to_rule_file("Mine") else { continue };
        assert_eq!(text.contains("@TREE"), warnings.is_empty());
        let tree = text.find("@TREE").map(|start| format!("@RULE Mine\n{}", &text[start..]));
        trees += u32::from(tree.is_some());
        let start = random_grid(rng, 20, 20, rule.states());
        let after = |rule: &Rule| {
            let mut grids = [start.clone()];
            evolve(&mut grids, rule, 3, &reference()).map(|()| grids).unwrap()
        };
        for text in [text].into_iter().chain(tree) {
            assert_eq!(after(&Rule::from_rule_file(&text).unwrap()), after(&rule), "{rule}");
        }
    }
    assert!(trees > 10, "{trees}");
}

#[test]
fn a_rule_of_one_dimension_that_no_code_can_spell_has_a_file() {
    let rule =
        Rule::from_sum(3, Line, 20, &Vec::from_iter(-20..=20), |_, sum| sum.rem_euclid(3) as u8)
            .unwrap();
    let rule = Rule::from_source(&rule.second_order().unwrap().source()).unwrap();
    let mut line = cellerity::Line::new(&"1".parse().unwrap(), &rule, &Options::default()).unwrap();
    line.advance(1).unwrap();
    assert_eq!(
        (line.cells(-4, 5).unwrap(), line.previous_cells(0, 1).unwrap()),
        (vec![1, 0, 2, 1, 0], vec![1])
    );
}

#[test]
fn a_function_is_asked_only_what_can_occur() {
    let mut sums = Vec::new();
    let keep = |own, sum| {
        sums.push((own, sum));
        0
    };
    Rule::from_sum(2, Line, 1, &[-10, 100, 3], keep).unwrap();
    sums.sort_unstable();
    assert_eq!(sums, [(0, -10), (0, -7), (0, 0), (0, 3), (1, 90), (1, 93), (1, 100), (1, 103)]);
}

#[test]
fn a_function_that_cannot_be_a_rule_is_refused() {
    let never = |_: &[u8]| -> u8 { panic!("it is refused first") };
    for (made, because) in [
        (Rule::from_function(7, Moore, 1, never), "7^9 arrangements of 9 cells are too many"),
        (Rule::from_function(2, Moore, 50, never), "counts of the states or a weighted sum"),
        (Rule::from_function(1, Moore, 1, never), "from 2 to 256 states"),
        (Rule::from_function(2, Moore, 51, never), "from 1 to 50"),
        (Rule::from_function(2, Line, 1, |cells| 2 * cells[0]), "gives 2 for [1, 0, 0]"),
        (Rule::from_counts(30, Moore, 1, |_, _| 0), "too many cases"),
        (Rule::from_sum(2, Moore, 1, &[1; 8], |_, _| 0), "needs 9 weights"),
        (Rule::from_sum(2, VonNeumann, 1, &[1; 9], |_, _| 0), "must have the weight 0"),
        (Rule::from_sum(2, Line, 1, &[i32::MIN; 3], |_, _| 0), "too many cases"),
        (Rule::from_sum(256, Line, 1, &[], |_, _| 1), "at most 255 states"),
    ] {
        let error = made.unwrap_err().to_string();
        assert!(error.contains(because), "{error}");
    }
    assert!(matches!(Rule::from_function(2, Moore, 1, |_| None), Err(Error::Cancelled)));
}

#[test]
fn a_damaged_lookup_section_is_refused_at_its_line() {
    let text = "@RULE A\n@LOOKUP\ngrid line\nvalues 0 1\ncells 0,0,1\nnode 0 1\nnode 1 0\nvalues 0 1\ncells 1,0,1\nnode 0 1\n";
    assert!(Rule::from_rule_file(text).unwrap().is_one_dimensional());
    for (old, new, because) in [
        ("grid line", "grid round", "line 3: the grid"),
        ("cells 0,0,1", "cells 1,0,1", "line 4: the first sum"),
        ("node 1 0", "node 2 0", "line 7: \"2\" cannot be an entry"),
        ("node 1 0", "node 1", "line 7: a node needs 2"),
        ("cells 1,0,1", "cells 1,1,1", "line 9: the cells"),
        ("cells 1,0,1", "cells 1,0", "line 9: each cell"),
        ("1,0,1\nnode 0 1", "1,0,1", "line 2: the section ends"),
        ("1,0,1\nnode 0 1", "1,0,1\nnode 0 1\nnode 0 0", "line 2: the last sum"),
    ] {
        let error = Rule::from_rule_file(&text.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(because), "{error}");
    }
}

#[test]
fn a_rule_that_has_a_notation_saves_its_true_cells() {
    let start =
        Universe::from_soup(&Soup::new(20, 20).unwrap(), &Rule::life(), &Options::default())
            .unwrap();
    let start = start.cells(&start.bounding_box().unwrap()).unwrap();
    for notation in ["R2,C0,M1,S13..25,B13..25,NM", "R3,C4,S2-9,B5-7,NH", "B0123/S45", "B01/S2V"] {
        let rule: Rule = notation.parse().unwrap();
        let (text, warnings) = rule.to_rule_file("Mine").unwrap();
        let [saved, own] = [Rule::from_rule_file(&text).unwrap(), rule].map(|rule| {
            let mut grids = [start.clone()];
            evolve(&mut grids, &rule, 3, &Options::default()).map(|()| grids).unwrap()
        });
        assert!(saved == own && warnings.len() == 1, "{notation}");
    }
}

#[test]
fn a_vast_board_with_no_still_state_keeps_to_the_memory_given() {
    let text = "@RULE Cycle\n@LOOKUP\ngrid square\nvalues 0 1 2\ncells 0,0,1\nnode 1 2 0\n";
    let rule = Rule::from_rule_file(text).unwrap();
    let rule = rule.with_topology(Topology::torus(1 << 20, 1 << 20).unwrap());
    let run = |engine| {
        let options = Options::default().with_engine(engine).with_memory(10 << 20);
        let mut universe = Universe::from_pattern(&Default::default(), &rule, &options)?;
        universe.advance(1).map(|()| universe.population())
    };
    assert!(matches!(run(EngineKind::Dense), Err(Error::OutOfMemory { .. })));
    assert!(matches!(run(EngineKind::Tiles), Err(Error::OutOfMemory { .. })));
    assert_eq!(run(EngineKind::HashLife).unwrap(), 1u64 << 40);
}
