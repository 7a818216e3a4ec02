//! SVG files: a path for each colour. Cells that are smaller than a pixel are drawn as their pixels.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write;

use super::camera::{Camera, ROW_HEIGHT};
use super::paint::{self, Band};
use super::palette::{Palette, Rgb};
use crate::error::Result;
use crate::universe::Universe;

/// Path data by shade. Writing to a `String` cannot fail.
type Paths = BTreeMap<u8, String>;

pub(super) fn write(
    universe: &Universe,
    camera: &Camera,
    palette: &Palette,
    output: &mut dyn Write,
) -> Result<()> {
    begin(camera.size, universe.metadata().name.as_deref(), palette.state(0), output)?;
    let has_cells = camera.level == 0 && camera.scale >= 1.0;
    let edges = if has_cells && camera.is_hexagonal { "geometricPrecision" } else { "crispEdges" };
    writeln!(output, r#"<g shape-rendering="{edges}">"#)?;
    if has_cells {
        write_cells(universe, camera, palette, output)?;
    } else {
        let mut paths = Paths::new();
        for (y, row) in paint::paint(universe, camera, palette)?.chunks(camera.size[0]).enumerate()
        {
            add_runs(&mut paths, row, [0.0, y as f64], 1.0);
        }
        write_paths(&paths, palette, output)?;
    }
    Ok(writeln!(output, "</g>\n</svg>")?)
}

fn write_cells(
    universe: &Universe,
    camera: &Camera,
    palette: &Palette,
    output: &mut dyn Write,
) -> Result<()> {
    let (mut paths, mut grid, mut next_row) = (Paths::new(), String::new(), i64::MIN);
    let shade_at = |band: &Band, cell| match band.at(cell) {
        Some(block) => palette.shading.shade(block.state, 1.0),
        None => palette.outside_shade,
    };
    paint::for_each_band(universe, camera, |band, _| {
        let [columns, rows] = band.places.clone();
        for y in rows.start.max(next_row)..rows.end {
            let shades: Vec<u8> = columns.clone().map(|x| shade_at(band, [x, y])).collect();
            let corner = camera.pixel_of([columns.start as f64, y as f64]);
            if !camera.is_hexagonal {
                add_runs(&mut paths, &shades, corner, camera.scale);
                continue;
            }
            for (x, shade) in columns.clone().zip(shades) {
                let middle = camera.pixel_of([x as f64 + 0.5, y as f64 + 0.5]);
                if shade != 0 {
                    add_hexagon(paths.entry(shade).or_default(), middle, camera.scale);
                }
                if camera.has_grid && band.at([x, y]).is_some() {
                    add_hexagon(&mut grid, middle, camera.scale);
                }
            }
        }
        next_row = rows.end;
        Ok(())
    })?;
    write_paths(&paths, palette, output)?;
    if camera.has_grid {
        let lines = if camera.is_hexagonal { grid } else { square_grid(camera, universe) };
        writeln!(output, r#"<path fill="none" stroke="{}" d="{lines}"/>"#, hex(palette.grid()))?;
    }
    Ok(())
}

fn add_runs(paths: &mut Paths, shades: &[u8], [left, top]: [f64; 2], side: f64) {
    let mut column = 0;
    for run in shades.chunk_by(PartialEq::eq) {
        if run[0] != 0 {
            let [x, y, width, height] =
                [left + column as f64 * side, top, run.len() as f64 * side, side].map(rounded);
            let _ = write!(paths.entry(run[0]).or_default(), "M{x} {y}h{width}v{height}h-{width}z");
        }
        column += run.len();
    }
}

fn add_hexagon(path: &mut String, [x, y]: [f64; 2], width: f64) {
    let side = width / 2.0 / ROW_HEIGHT;
    let [x, top, across, slope, side] = [x, y - side, width / 2.0, side / 2.0, side].map(rounded);
    let _ = write!(
        path,
        "M{x} {top}l{across} {slope}v{side}l-{across} {slope}l-{across}-{slope}v-{side}z"
    );
}

/// The lines between the cells of the board, on the first pixel of each.
fn square_grid(camera: &Camera, universe: &Universe) -> String {
    let (lattice, first) = camera.lattice_under(0..camera.size[1]);
    let (board, counts) = (camera.board(universe.rule()), [lattice.columns, lattice.rows]);
    let [columns, rows] = [0, 1].map(|axis| {
        board[axis].start.max(first[axis])..board[axis].end.min(first[axis] + counts[axis] as i64)
    });
    let pixel = |x: i64, y: i64| camera.pixel_of([x as f64, y as f64]).map(rounded);
    let ([left, top], [right, bottom]) =
        (pixel(columns.start, rows.start), pixel(columns.end, rows.end));
    let upright = columns.clone().map(|x| format!("M{} {top}V{bottom}", pixel(x, 0)[0] + 0.5));
    let level = rows.clone().map(|y| format!("M{left} {}H{right}", pixel(0, y)[1] + 0.5));
    if columns.is_empty() || rows.is_empty() {
        String::new()
    } else {
        upright.chain(level).collect()
    }
}

fn write_paths(paths: &Paths, palette: &Palette, output: &mut dyn Write) -> Result<()> {
    for (&shade, path) in paths {
        writeln!(
            output,
            r#"<path fill="{}" d="{path}"/>"#,
            hex(palette.shades()[usize::from(shade)])
        )?;
    }
    Ok(())
}

/// The opening tag, the title and the background.
pub(super) fn begin(
    [width, height]: [usize; 2],
    title: Option<&str>,
    background: Rgb,
    output: &mut dyn Write,
) -> Result<()> {
    let size = format!(r#"width="{width}" height="{height}""#);
    writeln!(
        output,
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">"#
    )?;
    if let Some(title) = title {
        writeln!(output, "<title>{}</title>", escaped(title))?;
    }
    Ok(writeln!(output, r#"<rect {size} fill="{}"/>"#, hex(background))?)
}

/// XML has no way to write most control characters.
pub(super) fn escaped(text: &str) -> String {
    let is_illegal = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_illegal, " ")
}

pub(super) fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(super) fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
