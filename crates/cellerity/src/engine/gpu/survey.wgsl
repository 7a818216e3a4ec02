// Counts a slab's cells and finds their box. `shader.rs` adds STATES, and SURVEY_ROWS for one thread.

// All start at 0 and only grow, so the box is kept as distances from the far edges.
const FROM_RIGHT = 0u;
const FROM_BOTTOM = 1u;
const RIGHT = 2u;
const BOTTOM = 3u;
// It stands in the place of the count of state 0.
const CHECKSUM = 4u;
const FINDINGS = CHECKSUM + STATES;

@group(0) @binding(4) var<storage, read_write> of_slab: array<atomic<u32>, FINDINGS>;
var<workgroup> of_group: array<atomic<u32>, FINDINGS>;

fn count(cells: Block) -> u32 {
    return dot(countOneBits(cells), Block(1u));
}

// It only has to tell most boards apart, wherever their cells are.
fn mixed(cells: Block, index: u32) -> u32 {
    let factors = (0x9e3779b1u * (4u * index + Block(0u, 1u, 2u, 3u))) | Block(1u);
    let scrambled = (cells ^ (cells >> Block(15u))) * factors;
    return dot(scrambled ^ (scrambled >> Block(13u)), Block(1u));
}

fn survey_strip(column: u32, top: i32) {
    let real = on_board(column) & OWN;
    var findings = array<u32, FINDINGS>();
    var in_any_row = Block();
    for (var y = top; y < min(top + SURVEY_ROWS, slab.rows); y++) {
        var cells: Cells;
        var occupied = Block();
        for (var plane = 0u; plane < PLANES; plane++) {
            cells[plane] = own[index_of(y, plane, column)] & real;
            occupied |= cells[plane];
            findings[CHECKSUM] += mixed(cells[plane], index_of(y, plane, column));
        }
        if all(occupied == Block()) {
            continue;
        }
        in_any_row |= occupied;
        findings[FROM_BOTTOM] = max(findings[FROM_BOTTOM], u32(slab.height - slab.top - y));
        findings[BOTTOM] = u32(slab.top + y + 1);
        for (var state = 1u; state < STATES; state++) {
            var same = occupied;
            for (var plane = 0u; plane < PLANES; plane++) {
                same &= select(~cells[plane], cells[plane], ((state >> plane) & 1u) == 1u);
            }
            findings[CHECKSUM + state] += count(same);
        }
    }
    if all(in_any_row == Block()) {
        return;
    }
    let x = i32(column) * OWN_CELLS - MARGIN + vec4(0, 1, 2, 3);
    let is_used = in_any_row != Block();
    let from_right = select(vec4(0), slab.width - x - 4 * vec4<i32>(firstTrailingBit(in_any_row)), is_used);
    let right = select(vec4(0), x + 4 * vec4<i32>(firstLeadingBit(in_any_row)) + 1, is_used);
    findings[FROM_RIGHT] = u32(max(max(from_right.x, from_right.y), max(from_right.z, from_right.w)));
    findings[RIGHT] = u32(max(max(right.x, right.y), max(right.z, right.w)));
    for (var index = 0u; index < FINDINGS; index++) {
        if index < CHECKSUM {
            atomicMax(&of_group[index], findings[index]);
        } else {
            atomicAdd(&of_group[index], findings[index]);
        }
    }
}

@compute @workgroup_size(GROUP)
fn main(thread: Thread, @builtin(local_invocation_index) in_group: u32) {
    survey_strip(number_of(thread) % slab.blocks, i32(number_of(thread) / slab.blocks) * SURVEY_ROWS);
    workgroupBarrier();
    for (var index = in_group; index < FINDINGS; index += GROUP) {
        if index < CHECKSUM {
            atomicMax(&of_slab[index], atomicLoad(&of_group[index]));
        } else {
            atomicAdd(&of_slab[index], atomicLoad(&of_group[index]));
        }
    }
}
