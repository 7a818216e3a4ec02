//! SVG files: a path for each colour. Cells that are smaller than a pixel are drawn as their pixels.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write;

use super::camera::Camera;
use super::paint::{self, ROWS_AT_ONCE};
use super::palette::{Palette, Rgb};
use super::shape::{CellShape, HEXAGON_ROW};
use crate::base::{Result, Watch};
use crate::universe::Universe;

/// Path data by shade, for some rows. Writing to a `String` cannot fail.
type Paths = BTreeMap<u8, String>;

/// A picture of cells that is being written.
pub(super) struct Svg<'a> {
    pub(super) camera: &'a Camera,
    pub(super) palette: &'a Palette,
    pub(super) output: &'a mut dyn Write,
}

impl Svg<'_> {
    pub(super) fn write(
        mut self,
        universe: &Universe,
        comment: Option<&str>,
        watch: Watch<f64>,
    ) -> Result<()> {
        let Svg { camera, palette, .. } = self;
        let has_cells = camera.level == 0 && camera.scale >= 1.0;
        let background = if has_cells { palette.outside_color() } else { palette.color(0) };
        begin(camera.size, universe.metadata().name.as_deref(), comment, background, self.output)?;
        let edges = if has_cells && camera.shape != CellShape::Square {
            "geometricPrecision"
        } else {
            "crispEdges"
        };
        writeln!(self.output, r#"<g shape-rendering="{edges}">"#)?;
        if has_cells {
            let outline = outline(camera, universe);
            self.write_path(0, &outline)?;
            self.write_cells(universe, watch)?;
            if camera.has_grid {
                self.write_grid(&outline)?;
            }
        } else {
            self.write_pixels(&paint::paint(universe, camera, palette, watch)?)?;
        }
        Ok(writeln!(self.output, "</g>\n</svg>")?)
    }

    fn write_pixels(&mut self, shades: &[u8]) -> Result<()> {
        let width = self.camera.size[0];
        for (top, band) in (0..).step_by(ROWS_AT_ONCE).zip(shades.chunks(ROWS_AT_ONCE * width)) {
            let mut paths = Paths::new();
            for (y, row) in (top..).zip(band.chunks(width)) {
                add_runs(&mut paths, row, [0.0, f64::from(y)], 1.0);
            }
            paths.iter().try_for_each(|(&shade, path)| self.write_path(shade, path))?;
        }
        Ok(())
    }

    fn write_cells(&mut self, universe: &Universe, watch: Watch<f64>) -> Result<()> {
        let (camera, shading, mut next_row) = (self.camera, self.palette.shading, i64::MIN);
        paint::for_each_band(universe, camera, watch, |band, _| {
            let ([columns, rows], mut paths) = (band.places.clone(), Paths::new());
            for y in rows.start.max(next_row)..rows.end {
                let shade_at =
                    |x| band.at([x, y]).map_or(0, |block| shading.shade(block.state, 1.0));
                if camera.shape == CellShape::Square {
                    let corner = camera.pixel_of([columns.start as f64, y as f64]);
                    let shades: Vec<_> = columns.clone().map(shade_at).collect();
                    add_runs(&mut paths, &shades, corner, camera.scale);
                    continue;
                }
                for x in columns.clone().filter(|&x| shade_at(x) != 0) {
                    let path = paths.entry(shade_at(x)).or_default();
                    let middle = camera.pixel_of([x as f64 + 0.5, y as f64 + 0.5]);
                    match camera.shape {
                        CellShape::Hexagon => add_hexagon(path, middle, camera.scale),
                        _ => add_triangle(path, middle, camera.scale, camera.points_down([x, y])),
                    }
                }
            }
            next_row = rows.end;
            paths.iter().try_for_each(|(&shade, path)| self.write_path(shade, path))
        })
    }

    fn write_path(&mut self, shade: u8, path: &str) -> Result<()> {
        let fill = hex(self.palette.shades()[usize::from(shade)]);
        Ok(writeln!(self.output, r#"<path fill="{fill}" d="{path}"/>"#)?)
    }

    /// The grid lines are one tile that repeats, so that the file's size does not follow the picture's.
    fn write_grid(&mut self, outline: &str) -> Result<()> {
        let (camera, stroke) = (self.camera, hex(self.palette.grid_color()));
        let (side, mut lines) = (camera.scale, String::new());
        let two_rows = 2.0 * camera.shape.row_height() * side;
        let ([x, y], side, height) = match camera.shape {
            CellShape::Square => {
                lines = format!("M.5 {side}V.5H{side}");
                (camera.pixel_of([0.0; 2]), side, side)
            }
            CellShape::Hexagon => {
                for [x, y] in [[0.0, 0.0], [0.5, 0.5], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]] {
                    add_hexagon(&mut lines, [x * side, y * two_rows], side);
                }
                (camera.pixel_of([0.5; 2]), side, two_rows)
            }
            // From the top left of one that points down.
            CellShape::Triangle => {
                let (width, row) = (2.0 * side, two_rows / 2.0);
                lines = format!("M0 0H{width}L0 {two_rows}H{width}zM0 {row}H{width}");
                let left = if camera.points_down([0, 0]) { -0.5 } else { 0.5 };
                (camera.pixel_of([left, 0.0]), width, two_rows)
            }
        };
        // Pictures that are put inline in one page share their ids.
        let id = format!("grid-{x}-{y}-{side}-{height}-{}", &stroke[1..]);
        let tile = format!(r#"x="{x}" y="{y}" width="{side}" height="{height}""#);
        writeln!(self.output, r#"<pattern id="{id}" patternUnits="userSpaceOnUse" {tile}>"#)?;
        writeln!(self.output, r#"<path fill="none" stroke="{stroke}" d="{lines}"/>"#)?;
        Ok(writeln!(self.output, r#"</pattern><path fill="url(#{id})" d="{outline}"/>"#)?)
    }
}

/// The path round the cells that are shown.
fn outline(camera: &Camera, universe: &Universe) -> String {
    let (tiling, first) = camera.tiling_under(0..camera.size[1]);
    let (shown, counts) = (camera.shown(universe.rule()), [tiling.columns, tiling.rows]);
    let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
        let start = shown[axis].start.clamp(first[axis], first[axis] + counts[axis] as i64);
        [start, shown[axis].end.clamp(start, first[axis] + counts[axis] as i64)]
    });
    let corners = if camera.shape == CellShape::Triangle {
        // The sides are zigzags. The left one of a cell that points down starts outside its box.
        let corner =
            |x, y| [x as f64 + if camera.points_down([x, y]) { -0.5 } else { 0.5 }, y as f64];
        let down = (top..=bottom).map(|y| corner(right, y));
        down.chain((top..=bottom).rev().map(|y| corner(left, y))).collect()
    } else {
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
        corners.map(|place| place.map(|at| at as f64)).to_vec()
    };
    let pixels = corners.into_iter().map(|place| camera.pixel_of(place).map(rounded));
    format!("M{}z", pixels.map(|[x, y]| format!("{x} {y}")).collect::<Vec<_>>().join("L"))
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
    let side = width / 2.0 / HEXAGON_ROW;
    let [x, top, across, slope, side] = [x, y - side, width / 2.0, side / 2.0, side].map(rounded);
    let _ = write!(
        path,
        "M{x} {top}l{across} {slope}v{side}l-{across} {slope}l-{across}-{slope}v-{side}z"
    );
}

fn add_triangle(path: &mut String, [x, y]: [f64; 2], column: f64, points_down: bool) {
    let drop = CellShape::Triangle.row_height() * if points_down { column } else { -column };
    let [left, base, width, half, drop] =
        [x - column, y - drop / 2.0, 2.0 * column, column, drop].map(rounded);
    let _ = write!(path, "M{left} {base}h{width}l-{half} {drop}z");
}

/// The opening tag, the title and the background.
pub(super) fn begin(
    [width, height]: [usize; 2],
    title: Option<&str>,
    comment: Option<&str>,
    background: Rgb,
    output: &mut dyn Write,
) -> Result<()> {
    let size = format!(r#"width="{width}" height="{height}""#);
    let view = format!(r#"viewBox="0 0 {width} {height}""#);
    writeln!(output, r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {view}>"#)?;
    if let Some(title) = title {
        writeln!(output, "<title>{}</title>", escaped(title))?;
    }
    if let Some(comment) = comment {
        let lines: Vec<_> = comment.lines().map(escaped).collect();
        writeln!(output, "<desc>{}</desc>", lines.join("\n"))?;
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
