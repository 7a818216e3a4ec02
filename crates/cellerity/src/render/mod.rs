//! Layer 12: pictures of cells, and plots. It may use `analysis`, `ecology`, `universe` and the layers below those.
//!
//! Cells are counted in square `blocks`, which the `palette` turns into *shades*: a byte each, that
//! indexes one table of colours. A viewer takes those as a `raster`. For a file, a `camera` says
//! where the blocks fall, and `paint` gives each pixel its shade.
//!
//! PNG and GIF therefore need no quantising, and a change of theme is a change of table. For a file the tree
//! is realigned to the camera, so that every engine gives the same picture.
//!
//! Unless the cells are on a dense board, each frame takes a whole `Pattern`. To keep up with millions of
//! tiles, `blocks` would have to read a copy of the mesh.

mod animation;
mod blocks;
mod camera;
#[cfg(feature = "files")]
mod looping;
mod paint;
mod palette;
mod plot;
mod png;
mod raster;
mod run_plan;
mod schemes;
mod shape;
mod svg;

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

pub use palette::{Palette, Theme};
pub use raster::Raster;
pub use shape::CellShape;

use self::animation::Gif;
use self::camera::{Camera, LONGEST_SIDE};
use self::svg::Svg;
use crate::base::{Count, Error, Rect, Result, named_variants, never_cancel};
use crate::rule::Rule;
use crate::universe::Universe;

/// A kind of picture file. It parses from and prints as `png`, `svg` or `gif`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PictureFormat {
    /// Pixels.
    Png,
    /// Shapes, which stay sharp when they are enlarged.
    Svg,
    /// Pixels, still or animated.
    Gif,
}

impl PictureFormat {
    /// The format that a path's extension names.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let extension = path.as_ref().extension().and_then(|text| text.to_str()?.parse().ok());
        extension.ok_or(Error::Invalid("a picture's name must end in .png, .svg or .gif".into()))
    }
}

named_variants!(PictureFormat, "a picture format", Png = "png", Svg = "svg", Gif = "gif");

/// How to draw a [`Universe`]: as it is, as an animation of its run, or as a plot of its population.
///
/// By default a picture fits the cells, or a small board, into at most 1024 pixels a side. Where a pixel
/// holds many cells it is shaded by their density, in time that follows a pattern's different squares.
/// Every engine gives the same picture.
///
/// ```
/// use cellerity::{Options, Renderer, PictureFormat, Theme, Universe, open_pattern};
///
/// let gun = Universe::read(open_pattern("gosper-gun")?, None, &Options::default())?;
/// let renderer = Renderer::default().with_zoom(8.0).with_theme(Theme::Dark);
/// let (mut png, mut gif) = (Vec::new(), Vec::new());
/// renderer.write(&gun, PictureFormat::Png, &mut png)?;
/// renderer.write_animation(&gun, 120, &mut gif)?;
/// assert!(png.starts_with(b"\x89PNG") && gif.starts_with(b"GIF89a"));
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Renderer {
    size: Option<[u32; 2]>,
    zoom: Option<f64>,
    window: Option<Rect>,
    follows: bool,
    theme: Theme,
    grid: Option<bool>,
    step: Option<Count>,
    fps: Option<f64>,
    comment: Option<String>,
    /// In place of a rule's own, for the light theme and for the dark one.
    colours: Option<[Vec<[u8; 3]>; 2]>,
}

impl Renderer {
    /// Exactly this many pixels, each side from 1 to 16,384.
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Renderer { size: Some([width, height]), ..self }
    }

    /// The pixels to a cell's side, up to 1024. With 0.25, a pixel holds 4 x 4 cells.
    pub fn with_zoom(self, pixels_a_cell: f64) -> Self {
        Renderer { zoom: Some(pixels_a_cell), ..self }
    }

    /// Shows this area and no other, wherever the cells are.
    pub fn with_window(self, window: Rect) -> Self {
        Renderer { window: Some(window), ..self }
    }

    /// Whether an animation moves along with the cells, at a steady speed from where their centre is
    /// at the start to where it is at the end. That keeps a spaceship in place.
    pub fn with_follow(self, follows: bool) -> Self {
        Renderer { follows, ..self }
    }

    /// The default is [`Theme::Light`].
    pub fn with_theme(self, theme: Theme) -> Self {
        Renderer { theme, ..self }
    }

    /// Whether there are lines between cells of 3 pixels or more. By default there are from 6 pixels
    /// up, except under a cyclic rule.
    pub fn with_grid(self, grid: bool) -> Self {
        Renderer { grid: Some(grid), ..self }
    }

    /// The generations between two frames of an animation, or two points of a plot. The default gives at
    /// most 500 steps in an animation, and 2000 in a plot.
    pub fn with_step(self, generations: impl Into<Count>) -> Self {
        Renderer { step: Some(generations.into()), ..self }
    }

    /// An animation's frames a second, from 0.1 to 50. The default is 15.
    pub fn with_fps(self, frames_a_second: f64) -> Self {
        Renderer { fps: Some(frames_a_second), ..self }
    }

    /// Text that the file keeps and does not show, such as how the picture was made.
    pub fn with_comment(self, text: impl Into<String>) -> Self {
        Renderer { comment: Some(text.into()), ..self }
    }

    /// Draws the states of a [lattice's file](crate::ecology::Lattice::pattern_file) in the colours that its
    /// model names, and its walls in grey.
    #[cfg(feature = "jobs")]
    pub fn with_colours_of(self, model: &crate::ecology::Model) -> Self {
        Renderer {
            colours: Some(
                [Theme::Light, Theme::Dark].map(|theme| schemes::of_lattice(model, theme)),
            ),
            ..self
        }
    }

    /// The colours in which it draws cells of this rule.
    pub fn palette(&self, rule: &Rule) -> Palette {
        let colours =
            self.colours.as_ref().map(|both| &both[usize::from(self.theme == Theme::Dark)]);
        match colours.filter(|colours| colours.len() == rule.states()) {
            Some(colours) => Palette::of_states(rule, self.theme, colours),
            None => Palette::new(rule, self.theme),
        }
    }

    /// Fails if a setting is out of range. Drawing does so too, but this can come before a long run.
    pub fn check(&self) -> Result<()> {
        const MOST_ZOOM: f64 = 1024.0;
        let is_a_side = |side: &u32| (1..=LONGEST_SIDE).contains(side);
        Err(Error::Invalid(match self {
            Renderer { size: Some(size @ [width, height]), .. } if !size.iter().all(is_a_side) => {
                format!(
                    "a picture cannot be {width} x {height}: each side must be from 1 to {LONGEST_SIDE} pixels"
                )
            }
            Renderer { zoom: Some(zoom), .. }
                if !(f64::MIN_POSITIVE..=MOST_ZOOM).contains(zoom) =>
            {
                format!("a zoom must be over 0 and at most {MOST_ZOOM} pixels a cell, not {zoom}")
            }
            Renderer { window: Some(area), .. } if area.width == 0 || area.height == 0 => {
                "a window must be at least one cell wide and high".into()
            }
            Renderer { step: Some(step), .. } if *step == 0 => {
                "a step must be at least one generation".into()
            }
            // Browsers slow a GIF down that asks for more.
            Renderer { fps: Some(fps), .. } if !(0.1..=50.0).contains(fps) => {
                format!("a GIF can have from 0.1 to 50 frames a second, not {fps}")
            }
            _ => return Ok(()),
        }))
    }

    /// Draws the cells as they are. `output` needs no buffer.
    pub fn write(
        &self,
        universe: &Universe,
        format: PictureFormat,
        output: impl Write,
    ) -> Result<()> {
        self.write_with(universe, format, output, never_cancel)
    }

    /// Like [`write`](Self::write), but `watch` is often told the share of the work that is done, and can
    /// cancel.
    pub fn write_with(
        &self,
        universe: &Universe,
        format: PictureFormat,
        output: impl Write,
        mut watch: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<()> {
        self.check()?;
        let camera = Camera::new(self, universe.rule(), || Ok(universe.bounding_box()))?;
        let palette = self.palette(universe.rule());
        let comment = self.comment.as_deref();
        let output = &mut BufWriter::new(output);
        if format == PictureFormat::Svg {
            Svg { camera: &camera, palette: &palette, output }
                .write(universe, comment, &mut watch)?;
        } else {
            let shades = paint::paint(universe, &camera, &palette, &mut watch)?;
            match format {
                PictureFormat::Gif => {
                    Gif::new(output, camera.size, &palette, self)?.add_last(shades)?
                }
                _ => png::write(&shades, Some(&palette), camera.size, comment, output)?,
            }
        }
        Ok(output.flush()?)
    }
}
