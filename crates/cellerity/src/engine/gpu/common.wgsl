// What the shaders share. `shader.rs` puts the constants before it: PLANES, MARGIN and GROUP.

// One plane of 128 cells. Cell `4b + w` is bit `b` of word `w`.
alias Block = vec4<u32>;
alias Cells = array<Block, PLANES>;

const OWN_CELLS = 128 - 2 * MARGIN;
const MARGIN_BITS = u32(MARGIN / 4);
const WEST_MARGIN = Block((1u << MARGIN_BITS) - 1u);
const EAST_MARGIN = Block(~(0xffffffffu >> MARGIN_BITS));
const OWN = ~(WEST_MARGIN | EAST_MARGIN);

struct Slab {
    // Of the board.
    width: i32,
    height: i32,
    blocks: u32,
    // The board's row that is this slab's first.
    top: i32,
    rows: i32,
    rows_above: i32,
    rows_below: i32,
    strip_rows: i32,
}

@group(0) @binding(0) var<uniform> slab: Slab;
@group(0) @binding(1) var<storage> own: array<Block>;
// The slabs form a circle, so these can be `own` too.
@group(0) @binding(2) var<storage> above: array<Block>;
@group(0) @binding(3) var<storage> below: array<Block>;

struct Thread {
    @builtin(global_invocation_id) id: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
}

fn number_of(thread: Thread) -> u32 {
    return thread.id.y * thread.groups.x * GROUP + thread.id.x;
}

fn index_of(row: i32, plane: u32, block: u32) -> u32 {
    return (u32(row) * PLANES + plane) * slab.blocks + block;
}

// The cells of a block that come before its `count`th.
fn first_cells(count: i32) -> Block {
    let bits = Block(clamp(count - vec4(0, 1, 2, 3) + 3, vec4(0), vec4(128))) / 4u;
    return select((Block(1u) << bits) - 1u, Block(0xffffffffu), bits == Block(32u));
}

// The cells of a block, margins included, that are on the board.
fn on_board(block: u32) -> Block {
    let left = i32(block) * OWN_CELLS - MARGIN;
    return first_cells(slab.width - left) & ~first_cells(-left);
}
