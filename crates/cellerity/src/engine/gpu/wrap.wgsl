// After a pass on a torus, gives each row a margin beyond both ends of the board. A thread takes one
// plane of one row. The width need not be a multiple of anything, so it goes cell by cell.

@group(0) @binding(4) var<storage, read_write> words: array<u32>;

// The word and the bit of a cell. One beyond the board is in the first or the last block.
fn place_of(line: u32, x: i32) -> vec2<u32> {
    let block = min(u32(max(x, 0) / OWN_CELLS), slab.blocks - 1u);
    let cell = u32(x - i32(block) * OWN_CELLS + MARGIN);
    return vec2(4u * (line * slab.blocks + block) + cell % 4u, cell / 4u);
}

fn copy_cell(line: u32, source_x: i32, ghost_x: i32) {
    let source = place_of(line, source_x);
    let ghost = place_of(line, ghost_x);
    words[ghost.x] = insertBits(words[ghost.x], words[source.x] >> source.y, ghost.y, 1u);
}

@compute @workgroup_size(GROUP)
fn main(thread: Thread) {
    let line = number_of(thread);
    if line >= u32(slab.rows) * PLANES {
        return;
    }
    for (var distance = 0; distance < MARGIN; distance++) {
        let within = distance % slab.width;
        copy_cell(line, within, slab.width + distance);
        copy_cell(line, slab.width - 1 - within, -1 - distance);
    }
}
