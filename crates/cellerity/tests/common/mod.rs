#![allow(dead_code, reason = "each test file uses some of this")]

use cellerity::{EngineKind, Grid, Options, Rect, Universe};

pub(crate) fn reference() -> Options {
    Options::default().with_engine(EngineKind::Reference)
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
