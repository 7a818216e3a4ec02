//! What the dense engine and the tiles would take for a pattern, in time and memory.
//!
//! The times are those of Life on a recent processor. They only have to be roughly right: each
//! engine's are corrected by how it has really done.

use std::sync::OnceLock;

use super::support::needs_patches;
use super::survey::Survey;
use crate::base::EngineKind;
use crate::compile::kernel;
use crate::engine::tiles::Tiles;
use crate::jobs::Options;
use crate::platform::{memory, threads};
use crate::rule::Rule;
use crate::simd::Cpu;

const NANOSECOND: f64 = 1e-9;

/// A square of 32 x 32 that has cells brings about this many tiles into being, or wakes them.
const TILES_A_SQUARE: f64 = 2.4;

/// Moving the cells to patches of the other size takes about as long as this many generations.
const GENERATIONS_A_CHANGE_OF_PATCHES: f64 = 200.0;

/// An engine that has not been timed is given the benefit of the doubt, so that a close call gets tried.
const UNTRIED: f64 = 0.7;

/// The doubt grows at each survey, since a long run can afford a try.
const FADING: f64 = 0.93;

/// So many bytes are little, even beside a small board.
const MODEST_BYTES: f64 = 32e6;

pub(super) struct Forecast {
    /// The sides of a bounded board.
    board: Option<[f64; 2]>,
    planes: usize,
    /// The cost of a step, relative to Life's.
    cost: f64,
    options: Options,
    /// The real time over the modelled time, for dense and for tiles.
    corrections: [Option<f64>; 2],
    /// What stands for that in an engine that has not been timed.
    doubt: f64,
    patches: Option<PatchPaces>,
    /// Finding it can read the system's files, and it is wanted after every slice.
    hashing_cap: OnceLock<Option<u64>>,
}

/// Patches have no model, so the two sizes are tried in turn.
#[derive(Clone, Copy)]
struct PatchPaces {
    /// The size that was timed last, and its pace.
    latest: (EngineKind, f64),
    /// The other's pace over that. It shrinks as it grows old, until the other is worth another try.
    ratio: f64,
    has_tried_both: bool,
}

impl PatchPaces {
    fn pace(self, kind: EngineKind) -> f64 {
        self.latest.1 * if kind == self.latest.0 { 1.0 } else { self.ratio }
    }

    fn correct(&mut self, kind: EngineKind, pace: f64) {
        self.has_tried_both |= ![EngineKind::Auto, kind].contains(&self.latest.0);
        self.ratio = match self.latest {
            (EngineKind::Auto, _) => UNTRIED,
            (latest, _) if latest == kind => (FADING * self.ratio).max(UNTRIED.min(self.ratio)),
            (_, others_pace) => others_pace / pace,
        };
        self.latest = (kind, pace);
    }
}

impl Forecast {
    pub(super) fn new(rule: &Rule, options: &Options) -> Self {
        let board =
            rule.topology().bounds().map(|bounds| [bounds.width as f64, bounds.height as f64]);
        let has_patches = needs_patches(EngineKind::Auto, rule).unwrap_or(true);
        let cpu = Cpu::new(options.instruction_set).ok().filter(|_| !has_patches);
        let cost = cpu.and_then(|cpu| kernel::relative_cost(rule, cpu).ok()).unwrap_or(1.0);
        Forecast {
            board,
            planes: kernel::planes(rule),
            cost,
            options: options.clone(),
            corrections: [None; 2],
            doubt: UNTRIED,
            hashing_cap: OnceLock::new(),
            patches: has_patches.then_some(PatchPaces {
                latest: (EngineKind::Auto, 0.0),
                ratio: 1.0,
                has_tried_both: false,
            }),
        }
    }

    /// Whether patches of this size have taken over, and have yet to be timed.
    pub(super) fn is_trying_patches(&self, kind: EngineKind) -> bool {
        self.patches.is_some_and(|patches| patches.latest.0 != kind)
    }

    pub(super) fn has_patches(&self) -> bool {
        self.patches.is_some()
    }

    /// Whether the board is so small that nothing could be much faster than stepping all of it.
    pub(super) fn is_tiny(&self) -> bool {
        self.board.is_some_and(|[width, height]| width * height <= 16_384.0)
    }

    /// Whether HashLife may race. Patches first find their better size, which they could not do while they trail.
    pub(super) fn suits_hashing(&self, survey: &Survey) -> bool {
        const CELLS_A_SQUARE: f64 = 1024.0;
        let is_sparse = CELLS_A_SQUARE * survey.different < self.dense_cells(survey.sides) / 4.0;
        let is_orderly = is_sparse && (!survey.is_busy() || survey.is_regular());
        !self.is_tiny()
            && (is_orderly || self.hashing_cap().is_none())
            && self.patches.is_none_or(|patches| patches.has_tried_both)
    }

    /// On a bounded board that the dense engine has room for, the memory that HashLife gets: about as much.
    /// Chaos may fill the board at any time, so it leaves the race for good when that is used up.
    pub(super) fn hashing_cap(&self) -> Option<u64> {
        *self.hashing_cap.get_or_init(|| {
            let dense = self.dense_bytes(self.board?);
            let bytes = dense.max(MODEST_BYTES) as u64;
            self.has_room(dense).then(|| bytes.min(self.options.memory.unwrap_or(bytes)))
        })
    }

    /// The seconds that a generation should take. `kind` is dense or tiles.
    pub(super) fn pace(&self, kind: EngineKind, survey: &Survey) -> f64 {
        if let Some(patches) = self.patches {
            return patches.pace(kind);
        }
        let correction = self.corrections[usize::from(kind == EngineKind::Tiles)];
        self.modelled_pace(kind, survey) * correction.unwrap_or(self.doubt)
    }

    pub(super) fn correct(&mut self, kind: EngineKind, survey: &Survey, real_pace: f64) {
        if let Some(patches) = &mut self.patches {
            return patches.correct(kind, real_pace);
        }
        let correction = real_pace / self.modelled_pace(kind, survey);
        self.doubt = (FADING * self.doubt).max(UNTRIED / 2.0);
        self.corrections[usize::from(kind == EngineKind::Tiles)] =
            Some(correction.clamp(0.25, 16.0));
    }

    fn threads(&self, kind: EngineKind, survey: &Survey) -> f64 {
        let most = match kind {
            EngineKind::Dense => self.dense_cells(survey.sides) / 1e6,
            _ => TILES_A_SQUARE * survey.changing / 4096.0,
        };
        if most < 2.0 { 1.0 } else { most.min(self.options.thread_limit() as f64) }
    }

    /// Whether dense or tiles would leave one of the threads idle, with a core for it.
    pub(super) fn leaves_a_core(&self, kind: EngineKind, survey: &Survey) -> bool {
        let limit = self.options.thread_limit();
        self.threads(kind, survey) + 1.0 <= limit as f64 && threads::cores() > 1
    }

    fn modelled_pace(&self, kind: EngineKind, survey: &Survey) -> f64 {
        if kind == EngineKind::Dense {
            let cells = self.dense_cells(survey.sides);
            return (50.0 + 0.0045 * self.cost * cells / self.threads(kind, survey)) * NANOSECOND;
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
        (90.0 + stepping + a_tile * tiles / self.threads(kind, survey).sqrt()) * NANOSECOND
    }

    /// The seconds until an engine has the cells and is under way.
    pub(super) fn start_up(&self, kind: EngineKind, survey: &Survey) -> f64 {
        if let Some(patches) = self.patches {
            return GENERATIONS_A_CHANGE_OF_PATCHES * patches.latest.1;
        }
        // In the first pass, every tile is awake.
        let first_pass = || 4.0 * self.pace(kind, &Survey { changing: survey.occupied, ..*survey });
        NANOSECOND
            * match kind {
                EngineKind::Dense => {
                    // The other engines share the program that a survey has made.
                    let compiling = 2e4 * (self.cost - 1.0);
                    3e4 + compiling + 0.3 * self.dense_cells(survey.sides) + 200.0 * survey.occupied
                }
                EngineKind::Tiles => 1e4 + 1200.0 * survey.occupied + first_pass() / NANOSECOND,
                _ => 5e4 + 400.0 * survey.nodes,
            }
    }

    /// Whether dense or tiles would have room. `from_board` says that the cells are on a dense one.
    pub(super) fn fits(&self, kind: EngineKind, survey: &Survey, from_board: bool) -> bool {
        let bytes = self.bytes(kind, survey);
        self.has_patches()
            || self.has_room(bytes)
                && !(kind == EngineKind::Tiles && from_board && self.is_extravagant(bytes))
    }

    /// What dense or tiles would take, with the pattern that they are made from.
    pub(super) fn bytes(&self, kind: EngineKind, survey: &Survey) -> f64 {
        match kind {
            EngineKind::Dense => self.dense_bytes(survey.sides) + survey.bytes,
            _ => Tiles::bytes_for(TILES_A_SQUARE * survey.occupied, self.planes) as f64,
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
        self.board.is_some_and(|sides| bytes > (self.dense_bytes(sides) / 16.0).max(MODEST_BYTES))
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
