//! Every way of cutting a board, held against the reference engine. The planner would give boards
//! this small one band and passes one generation deep, so the plans are drawn at random.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::board::Board;
use super::layout::{Layout, Shape};
use super::line;
use super::plan::Plan;
use crate::base::{Count, Edges, Point, Topology};
use crate::cells::{CellSource, Grid};
use crate::compile::kernel;
use crate::engine::reference::Reference;
use crate::engine::{Engine, Fillable, Run};
use crate::jobs::Options;
use crate::rule::Rule;
use crate::simd::{Cpu, InstructionSet};

fn random_rule(rng: &mut Rng) -> Rule {
    let mut counts =
        |from: u8| (from..=8).filter(|_| rng.bool()).map(|n| n.to_string()).collect::<String>();
    let life_like = format!("B{}/S{}", counts(1), counts(0));
    let as_circuits = ["B026/S13", "B2-a/S12", "Star Wars", "313", "Imperfect", "LifeHistory"];
    let plain = ["Life", "RPS", "Life", &life_like, &life_like, &life_like];
    let others = ["Critters", "Rotations", "B12/S13LE", "Life|Seeds", "LifeSuper", "Cheops"];
    [plain, plain, as_circuits, others][rng.usize(..4)][rng.usize(..6)].parse().unwrap()
}

fn random_grid(rng: &mut Rng, width: usize, height: usize, states: usize) -> Grid {
    let one_in = [1, 1, 3, 200][rng.usize(..4)];
    let mut cell = || if rng.u8(..one_in) == 0 { rng.u8(..states as u8) } else { 0 };
    Grid::from_rows((0..height).map(|_| (0..width).map(|_| cell()).collect::<Vec<_>>())).unwrap()
}

fn random_plan(rng: &mut Rng, cpu: Cpu, planes: usize, gap: usize) -> Plan {
    let lanes = 64 * cpu.words();
    let across = 1 << rng.u32(..=lanes.ilog2());
    let down = 1 << rng.u32(..=(lanes / across).ilog2());
    let boards = if rng.bool() { 1 } else { rng.usize(1..=lanes / across / down) };
    // Most sides are uneven; few cells in all keep the reference quick.
    let (longest_x, longest_y) = [(2, 2), (5, 24), (140, 3)][rng.usize(..3)];
    let mut side = |parts: usize, span: usize| match rng.u8(..4) {
        0 => parts * rng.usize(1..=span),
        _ => rng.usize(parts..=parts * span),
    };
    let (width, height) = (side(across, longest_x), side(down, longest_y));
    let layout = Layout::new(
        Shape { width, height, boards, planes, vector_words: cpu.words() },
        across,
        down,
    );
    let bands = rng.usize(1..=(layout.y.span / 2).clamp(1, 4));
    let depth = rng.usize(1..=(layout.y.span / bands - 1).max(1));
    Plan {
        layout,
        threads: rng.usize(1..=bands),
        bytes_per_thread: 1,
        bands,
        depth,
        stride: rng.usize(1..=6),
        gap,
    }
}

fn reference_after(rule: &Rule, grid: &Grid, generations: u64) -> Reference {
    let area = rule.topology().area().unwrap();
    let mut engine = Reference::new(rule, &area, &Options::default()).unwrap();
    engine.write(&area.corner(), grid).unwrap();
    let (mut generation, mut watch) = (Count::default(), |_: &Count| ControlFlow::Continue(()));
    engine.advance(&mut Run::new(&mut generation, generations.into(), &mut watch)).unwrap();
    engine
}

/// Each is for a vector of 128 cells.
#[cfg(target_arch = "aarch64")]
#[test]
fn neon_code_has_few_instructions() {
    use crate::compile::kernel::CompiledRule;
    let cpu = Cpu::new(None).unwrap();
    for (rule, most) in [
        ("HighLife", 28.0),
        ("Day & Night", 29.0),
        ("345/2/4", 45.0),
        ("LifeHistory", 80.0),
        ("B2-a/S12", 90.0),
    ] {
        let parsed = rule.parse().unwrap();
        let compiled =
            line::compile_with_rows(&parsed, cpu).unwrap().or(line::compile(&parsed, cpu).ok());
        let Some(CompiledRule::Programs(programs)) = compiled else {
            panic!("{rule} has no program")
        };
        let (program, cells) =
            programs.for_rows(0).map_or((programs.of(0), 1), |(rows, cells)| (rows, *cells));
        let instructions = program.instructions().unwrap() as f64 / cells as f64;
        println!("{rule}: {instructions:.1}");
        assert!(instructions <= most, "{rule}: {instructions}");
    }
}

fn check(seed: u64, cpu: Cpu) {
    let rng = &mut Rng::with_seed(seed);
    let rule = random_rule(rng);
    let mut edges = if rng.bool() { Edges::Closed } else { Edges::Wrapped };
    let on_a_board = rule.clone().with_topology(Topology::bounded(2, 2, edges).unwrap());
    let with_rows =
        seed.is_multiple_of(3).then(|| line::compile_with_rows(&on_a_board, cpu).unwrap());
    let compiled = with_rows.flatten().unwrap_or_else(|| line::compile(&on_a_board, cpu).unwrap());
    let plan = random_plan(rng, cpu, kernel::planes(&on_a_board), line::gap(&compiled));
    let (width, height, boards) = (plan.layout.x.cells, plan.layout.y.cells, plan.layout.boards);
    if !rule.stencil().unwrap().period.fits(Topology::torus(width as u64, height as u64).unwrap()) {
        edges = Edges::Closed;
    }
    let rule = rule.with_topology(Topology::bounded(width as u64, height as u64, edges).unwrap());
    let origin = Point::centring(width as u64, height as u64);
    let context = format!("seed {seed}, {rule}, {cpu:?}, {plan:?}");

    let grids: Vec<_> =
        (0..boards).map(|_| random_grid(rng, width, height, rule.states())).collect();
    let mut board = Board::with_plan(compiled, edges, cpu, plan).unwrap();
    board.write((0, 0), &grids);
    let steps = [rng.u64(..=2 * plan.depth as u64), rng.u64(1..=3)];
    board.advance(steps[0], 0);
    // Half the time, as if cells had been written in between.
    if rng.bool() {
        board.line_mut(0);
    }
    board.advance(steps[1], steps[0] as usize % 2);

    let references: Vec<_> =
        grids.iter().map(|grid| reference_after(&rule, grid, steps.iter().sum())).collect();
    if let [reference] = &references[..] {
        let counts: Vec<Count> =
            board.counts()[1..rule.states()].iter().map(|&count| count.into()).collect();
        assert_eq!(counts, reference.state_counts(), "{context}");
        let bounding_box = board.extent().map(|extent| extent.placed_at(&origin));
        assert_eq!(bounding_box, reference.bounding_box(), "{context}");
    }
    let anywhere = (rng.i64(-3..width as i64), rng.i64(-3..height as i64));
    for (corner, width, height) in
        [((0, 0), width, height), (anywhere, rng.usize(..=width), rng.usize(..=height))]
    {
        let mut windows = vec![Grid::blank(width, height); boards];
        board.read(corner, &mut windows);
        for (window, reference) in windows.iter().zip(&references) {
            let mut expected = Grid::blank(width, height);
            reference.read(&origin.moved(corner.0, corner.1), &mut expected).unwrap();
            assert_eq!(*window, expected, "{context}, window at {corner:?}");
        }
    }
}

#[test]
fn every_plan_gives_the_reference_cells() {
    for set in InstructionSet::available() {
        (0..500).for_each(|seed| check(seed, Cpu::new(Some(set)).unwrap()));
    }
}

#[test]
fn the_planner_keeps_its_own_rules() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..20_000 {
        let mut side = || {
            let longest = 1 << rng.u32(..=30);
            rng.usize(1..=longest)
        };
        let (width, height) = (side(), side());
        let shape = Shape {
            width,
            height,
            boards: 1,
            planes: rng.usize(1..=2),
            vector_words: 2 << rng.u32(..3),
        };
        let plan = Plan::new(shape, 0, || rng.usize(1..300));
        let shortest = (0..plan.bands).map(|band| plan.lines_of(band).len()).min().unwrap();
        assert!(shortest > plan.depth || (plan.bands, plan.depth) == (1, 1), "{plan:?}");
    }
}

#[test]
fn a_board_of_65536_squared_is_planned_within_a_tenth_over_its_cells() {
    for (vector_words, threads) in
        [2, 4, 8].into_iter().flat_map(|w| [1, 2, 16, 256].map(|t| (w, t)))
    {
        let shape = Shape { width: 65_536, height: 65_536, boards: 1, planes: 1, vector_words };
        let plan = Plan::new(shape, 0, || threads);
        assert!(plan.bytes() < (512 << 20) * 11 / 10, "{plan:?}");
    }
}
