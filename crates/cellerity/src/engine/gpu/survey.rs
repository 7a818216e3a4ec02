//! Counting the cells and finding their box, without fetching them.

use super::board::{Board, Dispatch};
use super::shader::{RuleCode, SURVEY_ROWS};
use crate::base::{Extent, Result};
use crate::cells::{Grid, rows};

pub(super) struct Findings {
    /// The cells in each state. That of state 0 is a checksum of the board, or 0.
    pub(super) counts: Vec<u64>,
    pub(super) extent: Option<Extent>,
}

/// The four sides of the box come before the counts, as `survey.wgsl` has them.
pub(super) fn findings_bytes(code: &RuleCode) -> u64 {
    ((4 + code.states) * size_of::<u32>()) as u64
}

impl Findings {
    /// Surveys cells that are not on the device.
    pub(super) fn of(cells: &Grid, states: usize) -> Self {
        let (planes, mut counts): (Vec<_>, _) = (cells.planes().collect(), vec![0; states]);
        let mut word = vec![0; planes.len()];
        for index in 0..planes[0].len() {
            word.iter_mut().zip(&planes).for_each(|(cells, plane)| *cells = plane[index]);
            rows::count_states(&word, &mut counts);
        }
        Findings { counts, extent: cells.extent() }
    }
}

impl Board {
    pub(super) fn survey(&mut self) -> Result<Findings> {
        self.finish()?;
        let Board { device, code, layout, findings, staging, .. } = &*self;
        let pipeline = device.pipeline(code.survey_shader(layout))?;
        for (index, slab) in (0..).zip(&self.slabs) {
            let dispatch = Dispatch {
                pipeline: pipeline.clone(),
                bindings: slab.for_surveys[self.side].clone(),
                threads: layout.blocks * slab.rows.len().div_ceil(SURVEY_ROWS),
            };
            device.submit(|encoder| {
                encoder.clear_buffer(findings, 0, None);
                dispatch.record(
                    &mut encoder.begin_compute_pass(&Default::default()),
                    layout.tuning.group,
                );
                encoder.copy_buffer_to_buffer(findings, 0, staging, index * findings.size(), None);
            })?;
        }
        self.read_staged(findings.size() * self.slabs.len() as u64, |words| {
            let (mut sides, mut counts) = ([0; 4], vec![0; code.states]);
            for of_slab in words.chunks_exact(4 + code.states) {
                sides
                    .iter_mut()
                    .zip(of_slab)
                    .for_each(|(side, &new)| *side = (new as usize).max(*side));
                counts
                    .iter_mut()
                    .zip(&of_slab[4..])
                    .for_each(|(count, &new)| *count += u64::from(new));
            }
            let [from_right, from_bottom, right, bottom] = sides;
            let extent = (right > 0).then(|| Extent {
                x: layout.bounds.width - from_right..right,
                y: layout.bounds.height - from_bottom..bottom,
            });
            Findings { counts, extent }
        })
    }
}
