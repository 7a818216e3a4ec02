// One pass. `shader.rs` adds HALO, OUTSIDE, IS_CLOSED, the rule, and these:
//   fn load(y: i32) -> Cells              `load_plane` for each plane
//   fn store(y: i32, cells: Cells)        `store_plane` for each
//   fn feed(y: i32, row: Cells) -> Cells  gives the first generation row y, and returns row
//                                         y - HALO of the last

@group(0) @binding(4) var<storage, read_write> next: array<Block>;

var<private> column: u32;
var<private> inside: Block;

// At the ends of a row there is no neighbour, and the block keeps the margin that it has.
fn with_margins(west: Block, middle: Block, east: Block) -> Block {
    let shift = 32u - 2u * MARGIN_BITS;
    let from_west = west >> Block(select(shift, 0u, column == 0u));
    let from_east = east << Block(select(shift, 0u, column + 1u == slab.blocks));
    return (from_west & WEST_MARGIN) | (middle & OWN) | (from_east & EAST_MARGIN);
}

fn load_plane(y: i32, plane: u32) -> Block {
    let west = u32(column > 0u);
    let east = u32(column + 1u < slab.blocks);
    // A torus can be lower than the halo, and is then gone round several times.
    if y < 0 {
        let at = index_of(slab.rows_above - 1 - (-1 - y) % slab.rows_above, plane, column);
        return with_margins(above[at - west], above[at], above[at + east]);
    } else if y >= slab.rows {
        let at = index_of((y - slab.rows) % slab.rows_below, plane, column);
        return with_margins(below[at - west], below[at], below[at + east]);
    }
    let at = index_of(y, plane, column);
    return with_margins(own[at - west], own[at], own[at + east]);
}

fn store_plane(y: i32, plane: u32, cells: Block) {
    next[index_of(y, plane, column)] = cells;
}

// Puts the state OUTSIDE beyond a closed edge.
fn walled(y: i32, plane: u32, cells: Block) -> Block {
    if !IS_CLOSED {
        return cells;
    }
    let kept = select(Block(), inside, u32(slab.top + y) < u32(slab.height));
    return select(cells & kept, cells | ~kept, ((OUTSIDE >> plane) & 1u) == 1u);
}

@compute @workgroup_size(GROUP)
fn main(thread: Thread) {
    column = number_of(thread) % slab.blocks;
    inside = on_board(column);
    let top = i32(number_of(thread) / slab.blocks) * slab.strip_rows;
    if top >= slab.rows {
        return;
    }
    // Each row is asked for a round early, so that it comes while the last is worked on.
    var coming = load(top - HALO);
    for (var y = top - HALO; y < min(top + slab.strip_rows, slab.rows) + HALO; y++) {
        let row = coming;
        coming = load(y + 1);
        let finished = feed(y, row);
        if y - HALO >= top {
            store(y - HALO, finished);
        }
    }
}
