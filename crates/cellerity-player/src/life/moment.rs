//! What a viewer is shown of a document.

use std::sync::Arc;

use cellerity::{Count, Rect, Snapshot};

use super::graph::Graph;
use super::selection::Floating;
use super::timeline::Scene;

/// The cells on show, with whatever about them takes time to work out.
pub struct Moment {
    /// The cells, with their rule and generation.
    pub snapshot: Snapshot,
    /// The number of cells that are not in state 0.
    pub population: Count,
    /// `None` if there are no cells.
    pub bounding_box: Option<Rect>,
    /// Whether there is a change or a run to undo.
    pub can_undo: bool,
    /// Whether something was undone, and nothing done since.
    pub can_redo: bool,
    /// Whether the generation is past the pattern's first.
    pub can_go_back: bool,
    /// The cells of the last edit, from which these were run.
    pub(super) origin: Snapshot,
    pub(super) scene: Arc<Scene>,
    pub(super) floating: Option<Floating>,
    pub(super) graph: Graph,
}

impl Moment {
    /// The pattern's own name, or else where it came from.
    pub fn title(&self) -> &str {
        &self.scene.title
    }
}
