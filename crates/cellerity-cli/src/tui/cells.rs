//! Cells as half blocks or braille. The characters alone tell which cells are alive, so a terminal with
//! no colours loses only the states.

use anyhow::Result;
use cellerity::{Palette, Snapshot};
use cellerity_player::life::board_along;
use num_bigint::BigInt;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;

use super::camera::Camera;
use super::colours::Depth;

/// The bit of a braille character for each dot, by row and column.
const BRAILLE_BITS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// A shade, or `None` beyond the board.
type Dot = Option<u8>;

pub(super) fn draw(
    snapshot: &Snapshot,
    camera: &Camera,
    palette: &Palette,
    depth: Depth,
    room: Rect,
    buffer: &mut Buffer,
) -> Result<()> {
    let (dots, row_length) = (dots(snapshot, camera)?, camera.dots()[0]);
    let colours: Vec<Color> =
        palette.shades().iter().map(|&colour| depth.nearest(colour)).collect();
    let outside = depth.nearest(palette.outside_color());
    let colour = |dot: Dot| dot.map_or(outside, |shade| colours[usize::from(shade)]);
    let [across, down] = camera.dots_a_character();
    for place in room.positions() {
        let first = usize::from(place.y - room.y) * down * row_length
            + usize::from(place.x - room.x) * across;
        let dot = |x: usize, y: usize| dots.get(first + y * row_length + x).copied().flatten();
        let (character, ink, paper) = match camera.is_braille {
            true => braille(dot),
            false => half_blocks(dot(0, 0), dot(0, 1)),
        };
        buffer[place].set_char(character).set_fg(colour(ink)).set_bg(colour(paper));
    }
    Ok(())
}

/// The screen's dots, in reading order.
fn dots(snapshot: &Snapshot, camera: &Camera) -> Result<Vec<Dot>> {
    let (area, level) = (camera.area(), camera.level());
    let (raster, board) = (snapshot.raster(&area, level)?, board_along(&area, snapshot.rule()));
    // For each column and each row of dots: its block in the raster, and whether it is on the board.
    let [columns, rows] =
        [(0, &board.x, &board.width), (1, &board.y, &board.height)].map(|(axis, start, side)| {
            let on_board = start.clone()..start + side;
            let blocks = raster
                .as_ref()
                .map(|raster| [(&raster.area.x, raster.columns), (&raster.area.y, raster.rows)]);
            let of_dot = |dot| {
                let cell = camera.cell_at(axis, dot);
                let block = blocks.as_ref().and_then(|blocks| {
                    usize::try_from(BigInt::from(&cell - blocks[axis].0) >> level)
                        .ok()
                        .filter(|&block| block < blocks[axis].1)
                });
                (block, block.is_some() || on_board.contains(&cell))
            };
            (0..camera.dots()[axis]).map(of_dot).collect::<Vec<_>>()
        });
    let dot = |(column, is_across): (Option<usize>, bool),
               (row, is_down): (Option<usize>, bool)| {
        let shade =
            raster.as_ref().and_then(|raster| Some(raster.shades[row? * raster.columns + column?]));
        (is_across && is_down).then(|| shade.unwrap_or(0))
    };
    Ok(rows.iter().flat_map(|&row| columns.iter().map(move |&column| dot(column, row))).collect())
}

/// The character, its ink and its paper.
fn half_blocks(top: Dot, bottom: Dot) -> (char, Dot, Dot) {
    match [top, bottom].map(|dot| dot > Some(0)) {
        [false, false] if top == bottom => (' ', top, top),
        [true, true] if top == bottom => ('█', top, top),
        [false, true] => ('▄', bottom, top),
        // Half on the board.
        [false, false] => (' ', top, Some(0)),
        [true, _] => ('▀', top, bottom),
    }
}

/// All the dots of a character are of one colour: the commonest.
fn braille(dot: impl Fn(usize, usize) -> Dot) -> (char, Dot, Dot) {
    let all: [_; 8] = std::array::from_fn(|at| (dot(at % 2, at / 2), BRAILLE_BITS[at / 2][at % 2]));
    let lit = || all.iter().filter(|(dot, _)| *dot > Some(0));
    let ink = lit()
        .map(|lit| lit.0)
        .max_by_key(|&shade| (lit().filter(|lit| lit.0 == shade).count(), shade));
    let paper = all.iter().any(|(dot, _)| dot.is_some()).then_some(0);
    match (ink, char::from_u32(0x2800 + lit().map(|lit| u32::from(lit.1)).sum::<u32>())) {
        (Some(ink), Some(character)) => (character, ink, paper),
        _ => (' ', paper, paper),
    }
}
