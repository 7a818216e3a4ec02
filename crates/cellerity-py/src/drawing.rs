//! Pictures.

use std::io::Write;
use std::path::PathBuf;

use cellerity::{Count, Destination, PictureFormat, Renderer, Universe};
use pyo3::prelude::*;

use crate::call::Watch;
use crate::error::{raise, raise_about};
use crate::files::Buffer;
use crate::number::{Area, Int, rect};

/// The size, the zoom, the window, the theme and the grid.
type Look = (Option<(u32, u32)>, Option<f64>, Option<Area>, String, Option<bool>);

/// The generations, the step, the frames a second, and whether it follows.
type Run = (Int<Count>, Option<Int<Count>>, Option<f64>, bool);

/// All about a picture but the cells. A run is animated if it has a frame rate, and else plotted.
#[pyclass(module = "cellerity._native", frozen)]
#[derive(Clone)]
pub(crate) struct Drawing {
    renderer: Renderer,
    format: PictureFormat,
    run: Option<(Count, bool)>,
    path: Option<PathBuf>,
}

#[pymethods]
impl Drawing {
    #[new]
    fn new(look: Look, run: Option<Run>, format: &str, path: Option<PathBuf>) -> PyResult<Self> {
        let (size, zoom, window, theme, grid) = look;
        let renderer = Renderer::default().with_theme(raise(theme.parse())?);
        let renderer = size.into_iter().fold(renderer, |renderer, (w, h)| renderer.with_size(w, h));
        let renderer = zoom.into_iter().fold(renderer, Renderer::with_zoom);
        let renderer = window.map(rect).into_iter().fold(renderer, Renderer::with_window);
        let mut renderer = grid.into_iter().fold(renderer, Renderer::with_grid);
        if let Some((_, step, frame_rate, follows)) = &run {
            renderer = step.iter().map(|step| &step.0).fold(renderer, Renderer::with_step);
            renderer = frame_rate.iter().copied().fold(renderer, Renderer::with_fps);
            renderer = renderer.with_follow(*follows);
        }
        let run = run.map(|(generations, _, frame_rate, _)| (generations.0, frame_rate.is_some()));
        Ok(Drawing { renderer, format: raise(format.parse())?, run, path })
    }
}

impl Drawing {
    /// The picture's bytes, or none if they go to a file. `watch` is told the thousandths done.
    pub(crate) fn draw(&self, universe: &Universe, watch: Watch) -> PyResult<Vec<u8>> {
        let Drawing { renderer, format, run, path } = self;
        let watch = |done: f64| watch(&((done * 1000.0) as u64).into());
        let write = |output: &mut dyn Write| match run {
            None => renderer.write_with(universe, *format, output, watch),
            Some((generations, true)) => {
                renderer.write_animation_with(universe, generations, output, watch)
            }
            Some((generations, false)) => {
                renderer.write_plot_with(universe, generations, *format, output, watch)
            }
        };
        let mut bytes = Buffer::default();
        match path {
            Some(path) => {
                raise_about(Some(path), Destination::new(path).and_then(|file| file.save(write)))?
            }
            None => raise(write(&mut bytes))?,
        }
        Ok(bytes.0)
    }
}

/// Replaces the file whole, or not at all.
#[pyfunction]
pub(crate) fn save_bytes(py: Python, path: PathBuf, bytes: Vec<u8>) -> PyResult<()> {
    crate::call::abandonable(py, true, move |leash| {
        crate::files::save(leash, &path, |output| Ok(output.write_all(&bytes)?))
    })
}
