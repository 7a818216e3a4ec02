//! The bottom of the tree, where there are cells.

use super::evolve::Step;
use super::store::TableId;
use super::table::Id;
use super::worker::{UnlessStopped, Worker};
use crate::cells::Quadrants;
use crate::cells::rows::MAX_PLANES;
use crate::engine::squares::Square;

/// One bit plane of a leaf: a word for each column, with the top cell in bit 0.
pub(super) type Plane = [u16; 16];

/// A leaf's plane, aligned as a table's key.
pub(super) type PlaneKey = [u32; 8];

/// The leaves that have these cells. `cells` has all the planes of one leaf, then of the next.
pub(super) fn ids(
    worker: &mut Worker,
    planes: usize,
    cells: &[PlaneKey],
) -> UnlessStopped<Vec<Id>> {
    let ids = worker.ids(TableId::PLANES, cells)?;
    if planes == 1 {
        return Ok(ids);
    }
    let stack = |ids: &[Id]| -> [Id; MAX_PLANES] {
        std::array::from_fn(|plane| ids.get(plane).copied().unwrap_or(0))
    };
    worker.ids(TableId::STACKS, &ids.chunks(planes).map(stack).collect::<Vec<_>>())
}

/// The cells of blocks of four leaves: all the planes of one, then of the next.
pub(super) fn squares(worker: &Worker, planes: usize, blocks: &[Quadrants]) -> Vec<Square> {
    if planes > 1 {
        let stacks = worker.view(TableId::STACKS);
        let mut by_plane = vec![[0; 4]; planes * blocks.len()];
        for (block, by_plane) in blocks.iter().zip(by_plane.chunks_exact_mut(planes)) {
            let stacks = block.map(|id| stacks.key::<[Id; MAX_PLANES]>(id));
            (0..MAX_PLANES)
                .zip(by_plane)
                .for_each(|(plane, ids)| *ids = stacks.map(|stack| stack[plane]));
        }
        return squares(worker, 1, &by_plane);
    }
    let view = worker.view(TableId::PLANES);
    blocks.as_flattened().iter().for_each(|&id| view.prefetch(id));
    let keys: Vec<PlaneKey> = worker.keys(TableId::PLANES, blocks.as_flattened());
    let blocks: &[Quadrants<Plane>] = bytemuck::cast_slice(&keys);
    blocks.iter().map(|block| Square::of_quadrants(block.each_ref())).collect()
}

/// The centres of blocks of four leaves, when a change has had time to go `distance` cells.
pub(super) fn advance(
    worker: &mut Worker,
    Step { stepper, phase, .. }: &Step,
    blocks: &[Quadrants],
    distance: usize,
) -> UnlessStopped<Vec<Id>> {
    let mut squares = squares(worker, stepper.planes, blocks);
    stepper.step(&mut squares, *phase, distance);
    let centre =
        |square: &Square| -> Plane { std::array::from_fn(|x| (square.0[8 + x] >> 8) as u16) };
    let centres: Vec<_> = squares.iter().map(|square| bytemuck::cast(centre(square))).collect();
    ids(worker, stepper.planes, &centres)
}
