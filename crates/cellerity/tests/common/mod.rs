#![allow(dead_code, reason = "each test file uses some of this")]

pub(crate) mod random_rules;

use cellerity::{Count, EngineKind, Grid, Options, Rect, Rule, Topology, Universe};

pub(crate) fn on(kind: EngineKind) -> Options {
    Options::default().with_engine(kind)
}

pub(crate) fn reference() -> Options {
    on(EngineKind::Reference)
}

/// Every engine that can run `rule`, but the reference.
pub(crate) fn engines_for(rule: &Rule) -> impl Iterator<Item = Options> + use<> {
    use EngineKind::*;
    let count = match rule.topology() {
        _ if *rule == Rule::life() => 5,
        Topology::UNBOUNDED => 4,
        _ => 3,
    };
    [Auto, Dense, Tiles, HashLife, StreamLife].into_iter().take(count).map(on)
}

pub(crate) fn count(text: &str) -> Count {
    text.parse().unwrap()
}

pub(crate) fn load(rle: &str) -> Universe {
    Universe::read(rle.as_bytes(), None, &Options::default()).unwrap()
}

pub(crate) fn saved(universe: &Universe) -> String {
    let mut text = Vec::new();
    universe.write_rle(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// Where the cells are, and what they are.
pub(crate) fn contents(universe: &Universe) -> Option<(Rect, Grid)> {
    universe.bounding_box().map(|area| (area.clone(), universe.cells(&area).unwrap()))
}

pub(crate) fn random_grid(
    rng: &mut fastrand::Rng,
    width: usize,
    height: usize,
    states: usize,
) -> Grid {
    let row = |_| (0..width).map(|_| rng.u8(..states as u8)).collect::<Vec<_>>();
    Grid::from_rows((0..height).map(row)).unwrap()
}
