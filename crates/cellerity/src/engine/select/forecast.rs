//! What the dense engine and the tiles would take for a pattern, in time and memory.
//!
//! The times are those of Life on a recent processor. They only have to be roughly right: each
//! engine's are corrected by how it has really done.

use super::survey::Survey;
use crate::base::EngineKind;
use crate::compile::kernel;
use crate::engine::tiles::Tiles;
use crate::jobs::Options;
use crate::platform::memory;
use crate::rule::Rule;
use crate::simd::Cpu;

const NANOSECOND: f64 = 1e-9;

/// A square of 32 x 32 that has cells brings about this many tiles into being, or wakes them.
const TILES_A_SQUARE: f64 = 2.4;

pub(super) struct Forecast {
    /// The sides of a bounded board.
    board: Option<[f64; 2]>,
    planes: usize,
    /// The cost of a step, relative to Life's.
    cost: f64,
    options: Options,
    /// The real time over the modelled time, for dense and for tiles.
    corrections: [f64; 2],
}

impl Forecast {
    pub(super) fn new(rule: &Rule, options: &Options) -> Self {
        let board =
            rule.topology().bounds().map(|bounds| [bounds.width as f64, bounds.height as f64]);
        let cpu = Cpu::new(options.instruction_set);
        let cost = cpu.and_then(|cpu| kernel::relative_cost(rule, cpu)).unwrap_or(1.0);
        Forecast {
            board,
            planes: kernel::planes(rule),
            cost,
            options: options.clone(),
            corrections: [1.0; 2],
        }
    }

    /// Whether the board is so small that nothing could be much faster than stepping all of it.
    pub(super) fn is_tiny(&self) -> bool {
        self.board.is_some_and(|[width, height]| width * height <= 16_384.0)
    }

    /// The seconds that a generation should take. `kind` is dense or tiles.
    pub(super) fn pace(&self, kind: EngineKind, survey: &Survey) -> f64 {
        self.modelled_pace(kind, survey) * self.corrections[usize::from(kind == EngineKind::Tiles)]
    }

    pub(super) fn correct(&mut self, kind: EngineKind, survey: &Survey, real_pace: f64) {
        let correction = real_pace / self.modelled_pace(kind, survey);
        self.corrections[usize::from(kind == EngineKind::Tiles)] = correction.clamp(0.25, 16.0);
    }

    fn modelled_pace(&self, kind: EngineKind, survey: &Survey) -> f64 {
        let threads = |work: f64, a_thread: f64| match work / a_thread {
            ..2.0 => 1.0,
            most => most.min(self.options.thread_limit() as f64),
        };
        if kind == EngineKind::Dense {
            let cells = self.dense_cells(survey.sides);
            return (50.0 + 0.0045 * self.cost * cells / threads(cells, 1e6)) * NANOSECOND;
        }
        // A tile at a board's edge takes about twenty times as long as another.
        let on_rim =
            self.board.map_or(0.0, |[width, height]| (48.0 / width + 48.0 / height).min(1.0));
        let tiles = TILES_A_SQUARE * survey.changing * (1.0 + 20.0 * on_rim);
        // From when they are too many for the caches, they take up to three times as long.
        let a_tile = 7.0 * (TILES_A_SQUARE * survey.occupied / 6e4).clamp(1.0, 3.0);
        // For Life, about half of that goes on the rule and half on moving cells.
        let (stepping, a_tile) =
            (30.0 * self.cost, a_tile * (self.planes as f64 + self.cost) / 2.0);
        (90.0 + stepping + a_tile * tiles / threads(tiles, 4096.0).sqrt()) * NANOSECOND
    }

    /// The seconds until an engine has the cells and is under way.
    pub(super) fn start_up(&self, kind: EngineKind, survey: &Survey) -> f64 {
        NANOSECOND
            * match kind {
                EngineKind::Dense => {
                    3e4 + 0.3 * self.dense_cells(survey.sides) + 200.0 * survey.occupied
                }
                EngineKind::Tiles => 1e4 + 500.0 * survey.occupied,
                _ => 5e4 + 800.0 * survey.nodes,
            }
    }

    /// Whether dense or tiles would have room. `from_board` says that the cells are on a dense one.
    pub(super) fn fits(&self, kind: EngineKind, survey: &Survey, from_board: bool) -> bool {
        match kind {
            EngineKind::Dense => self.has_room(self.dense_bytes(survey.sides) + survey.bytes),
            _ => {
                let bytes = Tiles::bytes_for(TILES_A_SQUARE * survey.occupied, self.planes) as f64;
                self.has_room(bytes) && !(from_board && self.is_extravagant(bytes))
            }
        }
    }

    /// Whether a dense board could be copied to a pattern, as a survey needs.
    pub(super) fn can_copy_board(&self, sides: [f64; 2], population: f64) -> bool {
        const BYTES_A_LEAF: f64 = 48.0;
        let bytes = BYTES_A_LEAF * (population / 2.0).min(sides[0] * sides[1] / 64.0);
        self.has_room(self.dense_bytes(sides) + bytes) && !self.is_extravagant(bytes)
    }

    /// A large bounded board is to stay at about a bit a cell.
    fn is_extravagant(&self, bytes: f64) -> bool {
        self.board.is_some_and(|sides| bytes > (self.dense_bytes(sides) / 16.0).max(32e6))
    }

    fn has_room(&self, bytes: f64) -> bool {
        memory::check(bytes as u128, self.options.memory).is_ok()
    }

    fn dense_cells(&self, pattern_sides: [f64; 2]) -> f64 {
        let [width, height] = self.board.unwrap_or(pattern_sides.map(|side| side + 240.0));
        (width * height).min(1e300)
    }

    fn dense_bytes(&self, pattern_sides: [f64; 2]) -> f64 {
        self.dense_cells(pattern_sides) * self.planes as f64 / 8.0
    }
}
