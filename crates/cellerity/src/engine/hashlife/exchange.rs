//! Between a [`Pattern`] and the tables, a level at a time.

use std::array;

use hashbrown::HashMap;

use super::leaves::{self, Plane, PlaneKey};
use super::root::Root;
use super::store::{BASE_LEVEL, LEAF_LEVEL, Store, TableId};
use super::table::Id;
use super::worker::{UnlessStopped, Worker};
use crate::cells::rows::MAX_PLANES;
use crate::cells::{EMPTY, Leaf, NodeSink, Pattern, Quadrants, TreeBuilder, transpose_leaf};

/// So that a large pattern's keys are not held twice.
const AT_ONCE: usize = 1 << 10;

pub(super) fn root_level(pattern: &Pattern) -> usize {
    pattern.tree().level().max(BASE_LEVEL)
}

pub(super) fn import(worker: &mut Worker, planes: usize, pattern: &Pattern) -> UnlessStopped<Root> {
    let pattern = pattern.in_tree(pattern.corner(), root_level(pattern));
    let tree = pattern.tree();
    if pattern.is_empty() {
        return Ok(Root::at_corner(pattern.corner(), BASE_LEVEL, EMPTY));
    }
    // The id in the tables of each node of the tree's level below.
    let (mut ids, count) = (Vec::new(), tree.node_count(LEAF_LEVEL) as Id);
    for first in (0..count).step_by(AT_ONCE) {
        let cells = (first..count)
            .take(AT_ONCE)
            .flat_map(|id| (0..planes).map(move |plane| bytemuck::cast(tree.columns(id, plane))));
        ids.extend(leaves::ids(worker, planes, &cells.collect::<Vec<_>>())?);
    }
    for level in BASE_LEVEL..=tree.level() {
        let below = std::mem::take(&mut ids);
        for nodes in tree.branches(level).chunks(AT_ONCE) {
            let keys: Vec<_> = nodes.iter().map(|node| node.map(|id| below[id as usize])).collect();
            ids.extend(worker.ids(TableId::nodes(level), &keys)?);
        }
    }
    Ok(Root::at_corner(pattern.corner(), tree.level(), ids[1]))
}

/// It takes time by the pattern's different squares, however full the tables are. It gives up if
/// they come to more than `is_affordable` allows. With no such test it takes as little memory as it
/// can, and leaves equal leaves apart.
pub(super) fn export(
    store: &Store,
    planes: usize,
    root: &Root,
    is_affordable: Option<&dyn Fn(usize) -> bool>,
) -> Option<Pattern> {
    if root.layers == [EMPTY; 2] {
        return Some(Pattern::default());
    }
    // From the top down, the nodes that occur, each with its children's places in the next list.
    let (mut nodes, mut outline) = (vec![[EMPTY; 2], root.layers], Vec::new());
    let mut count = 0;
    for level in (BASE_LEVEL..=root.level).rev() {
        let (view, mut below) = (store[TableId::nodes(level)].view(), Vec::new());
        let mut places: HashMap<u64, Id> = HashMap::with_capacity(2 * nodes.len());
        let children = nodes.iter().map(|layers| {
            let layers: [Quadrants; 2] = layers.map(|id| view.key(id));
            array::from_fn(|part| {
                let child = layers.map(|layer| layer[part]);
                *places.entry(bytemuck::cast(child)).or_insert_with(|| {
                    below.push(child);
                    below.len() as Id - 1
                })
            })
        });
        outline.push(children.collect::<Vec<Quadrants>>());
        (count, nodes) = (count + below.len(), below);
        is_affordable.is_none_or(|test| test(count)).then_some(())?;
    }

    // Different nodes hold different cells, unless they are unions.
    let is_union = root.layers[1] != EMPTY;
    let mut builder = TreeBuilder::default();
    let branch = |builder: &mut TreeBuilder, level, children| match is_union {
        true => builder.branch(level, children),
        false => builder.unshared_branch(level, children),
    };
    let of_leaf = |layers: [Id; 2]| {
        let parts = quarters(store, planes, layers).map(|leaf| match is_affordable {
            Some(_) => builder.leaf(&leaf[..planes]),
            None => builder.unshared_leaf(&leaf[..planes]),
        });
        branch(&mut builder, LEAF_LEVEL, parts)
    };
    let mut ids: Vec<Id> = nodes.into_iter().map(of_leaf).collect();
    for (level, nodes) in (BASE_LEVEL..).zip(outline.into_iter().rev()) {
        let children = nodes.into_iter().map(|places| places.map(|place| ids[place as usize]));
        ids = children.map(|children| branch(&mut builder, level, children)).collect();
    }
    Some(Pattern::new(root.corner(), builder.finish()))
}

/// The union of two of our leaves, as four of a pattern's.
fn quarters(store: &Store, planes: usize, layers: [Id; 2]) -> Quadrants<Leaf> {
    let mut quarters = [Leaf::default(); 4];
    for id in layers.into_iter().filter(|&id| id != EMPTY) {
        let stack =
            if planes == 1 { [id; MAX_PLANES] } else { store[TableId::STACKS].view().key(id) };
        for (plane, &id) in stack[..planes].iter().enumerate() {
            let columns: Plane = bytemuck::cast(store[TableId::PLANES].view().key::<PlaneKey>(id));
            for (part, leaf) in quarters.iter_mut().enumerate() {
                let bytes = array::from_fn(|x| columns[part % 2 * 8 + x].to_le_bytes()[part / 2]);
                leaf[plane] |= transpose_leaf(u64::from_le_bytes(bytes));
            }
        }
    }
    quarters
}
