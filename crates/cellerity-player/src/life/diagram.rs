//! The space-time diagram of a rule of one dimension, which grows downwards from its first row.

use anyhow::Result;
use cellerity::{Count, Error, Line, Options, Rect, Requirement, Row, Rule, Topology, Universe};

use super::Moment;

/// The least width of the ring that stands in for an infinite line.
const RING: usize = 512;

/// The columns that a young diagram is given room for.
const LEAST_WIDTH_SHOWN: u64 = 128;

/// The diagram of `row`, and a note if that has to be on a ring, since a pattern cannot hold its background.
pub fn diagram_of(row: &Row, rule: &Rule, options: &Options) -> Result<(Universe, Option<String>)> {
    match Line::new(row, rule, options).and_then(|line| line.diagram()) {
        Err(Error::Unsupported { requirement: Requirement::BoundedBoard, .. }) => {
            let width = RING.max(2 * row.width()).next_multiple_of(row.background_width());
            let ring = rule.clone().with_topology(Topology::ring(width as u64)?);
            let note = format!(
                "the background is not all state 0, so the row is put on a ring of {width} cells"
            );
            Ok((Line::new(row, &ring, options)?.diagram()?, Some(note)))
        }
        diagram => Ok((diagram?, None)),
    }
}

impl Moment {
    /// The cells' box, or for a diagram, that with room for the rows to come.
    pub fn area_to_show(&self) -> Option<Rect> {
        let (cells, rule) = (self.bounding_box.clone()?, self.snapshot.rule());
        let [across, None] = rule.topology().sides() else { return Some(cells) };
        if !rule.is_one_dimensional() {
            return Some(cells);
        }
        let least = Count::from(across.unwrap_or(u64::MAX).min(LEAST_WIDTH_SHOWN));
        let width = cells.width.clone().max(least);
        let height = cells.height.clone().max(&width / 2);
        Some(Rect { x: &cells.x - (&width - &cells.width) / 2, y: cells.y, width, height })
    }
}
