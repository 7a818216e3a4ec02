//! The node that holds the whole pattern, and keeping it large enough.

use num_bigint::{BigInt, BigUint};

use super::evolve::{Block, Step};
use super::store::{BASE_LEVEL, TableId};
use super::table::Id;
use super::worker::{UnlessStopped, Worker};
use crate::base::Point;
use crate::cells::{EMPTY, Quadrants};

/// On the plane, every cell outside it is in state 0.
#[derive(Clone)]
pub(super) struct Root {
    /// Growing and shrinking leave this where it is.
    pub(super) centre: Point,
    /// At least [`BASE_LEVEL`].
    pub(super) level: usize,
    /// The pattern is their union. Only streams use the second.
    pub(super) layers: [Id; 2],
}

impl Root {
    pub(super) fn at_corner(corner: &Point, level: usize, id: Id) -> Self {
        Root { centre: moved(corner, BigInt::from(1) << (level - 1)), level, layers: [id, EMPTY] }
    }

    pub(super) fn corner(&self) -> Point {
        moved(&self.centre, BigInt::from(-1) << (self.level - 1))
    }

    /// The highest level that [`Root::advanced`] uses.
    pub(super) fn level_needed(&self, distance: &BigUint) -> usize {
        self.level.max(least_level(distance)) + 2
    }

    /// Its layers, in the centre of a square of this level or a higher one.
    pub(super) fn layers_at(&self, worker: &mut Worker, level: usize) -> UnlessStopped<[Id; 2]> {
        let mut layers = self.layers;
        for level in self.level..level {
            let block = padded(worker, level, layers)?;
            layers.copy_from_slice(&worker.ids(TableId::nodes(level + 1), &block)?);
        }
        Ok(layers)
    }

    pub(super) fn advanced(
        &self,
        worker: &mut Worker,
        step: &Step,
        has_streams: bool,
    ) -> UnlessStopped<Root> {
        let top = self.level_needed(&step.distance);
        let mut level = top - 1;
        let layers = self.layers_at(worker, level)?;
        let block = padded(worker, level, layers)?;
        let mut layers = match has_streams {
            true => step.advance_root(worker, top, block)?,
            false => [step.advance_root(worker, top, [block[0]])?[0], EMPTY],
        };

        // Not further than the next step, if it is as long, would have to grow it again.
        while level > least_level(&step.distance) {
            let block: Vec<Quadrants> = worker.keys(TableId::nodes(level), &layers);
            let parts: Vec<Quadrants> =
                worker.keys(TableId::nodes(level - 1), block.as_flattened());
            let has_empty_rim = |(index, part): (usize, &Quadrants)| {
                (0..4).all(|corner| corner == 3 - index % 4 || part[corner] == EMPTY)
            };
            if !parts.iter().enumerate().all(has_empty_rim) {
                break;
            }
            layers.copy_from_slice(&step.centres(worker, level, &block)?);
            level -= 1;
        }
        Ok(Root { centre: self.centre.clone(), level, layers })
    }
}

/// From a root of this level, a pattern that spreads by `distance` cells stays within one of twice the size.
fn least_level(distance: &BigUint) -> usize {
    BASE_LEVEL.max(distance.bits() as usize + 1)
}

/// The square of twice the size, with this one in its centre.
fn padded(worker: &mut Worker, level: usize, layers: [Id; 2]) -> UnlessStopped<Block<2>> {
    let quadrants: Vec<Quadrants> = worker.keys(TableId::nodes(level), &layers);
    let in_inner_corner = |(index, &id): (usize, &Id)| -> Quadrants {
        std::array::from_fn(|corner| if corner == 3 - index % 4 { id } else { EMPTY })
    };
    let parts: Vec<_> = quadrants.as_flattened().iter().enumerate().map(in_inner_corner).collect();
    Ok(*bytemuck::from_bytes(bytemuck::cast_slice(&worker.ids(TableId::nodes(level), &parts)?)))
}

fn moved(point: &Point, right_and_down: BigInt) -> Point {
    let mut point = point.clone();
    point.x.0 += &right_and_down;
    point.y.0 += right_and_down;
    point
}
