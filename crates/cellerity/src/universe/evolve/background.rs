//! Rules with `B0`. The engines store how cells differ from the background, and have that
//! background beyond a closed edge. A grid holds the true cells, and has dead ones there.

use super::advance_stored;
use crate::base::{Count, Result, Surface, Topology, Watch, check_cancelled};
use crate::cells::Grid;
use crate::jobs::Options;
use crate::rule::Rule;

/// Advances grids that are each the rule's board.
pub(super) fn advance_true(
    batch: &mut [Grid],
    rule: &Rule,
    phase: usize,
    generations: &Count,
    options: &Options,
    watch: Watch<Count>,
) -> Result<()> {
    if rule.topology().surface != Surface::Plane {
        return advance_in_background(batch, rule, phase, generations, options, watch);
    }
    // A margin of dead cells hides the background, and is laid again for each step. It is even, so
    // that the cells keep their parities.
    let margin = rule.stencil()?.range().next_multiple_of(2);
    let size = [batch[0].width(), batch[0].height()];
    let [width, height] = size.map(|side| side + 2 * margin);
    let rule = rule.clone().on_exactly(Topology::bounded_plane(width as u64, height as u64)?);
    let framed = batch.iter().map(|_| Grid::new(width, height));
    let mut framed = framed.collect::<Result<Vec<_>>>()?;
    let mut done = Count::default();
    while done < *generations {
        let before = Count(&done.0 * batch.len());
        check_cancelled(watch(before.clone()))?;
        for (frame, grid) in framed.iter_mut().zip(&*batch) {
            frame.replace_with_part([margin; 2], grid, [0; 2], size);
        }
        let watch = &mut |taken| watch(&before + taken);
        let phase = phase ^ usize::from(done.0.bit(0));
        advance_in_background(&mut framed, &rule, phase, &1.into(), options, watch)?;
        for (grid, frame) in batch.iter_mut().zip(&framed) {
            grid.replace_with_part([0; 2], frame, [margin; 2], size);
        }
        done += 1;
    }
    Ok(())
}

fn advance_in_background(
    batch: &mut [Grid],
    rule: &Rule,
    phase: usize,
    generations: &Count,
    options: &Options,
    watch: Watch<Count>,
) -> Result<()> {
    let background = rule.family()?.background();
    let invert_at = |batch: &mut [Grid], phase| {
        let [is_inverted, _] = background.inverts(phase);
        batch.iter_mut().filter(|_| is_inverted).for_each(Grid::invert);
    };
    invert_at(batch, phase);
    advance_stored(batch, rule, phase, generations, options, watch)?;
    invert_at(batch, phase + usize::from(generations.0.bit(0)));
    Ok(())
}
