//! Pictures.

use std::io::Write;
use std::path::PathBuf;

use cellerity::{
    Count, Destination, Error, Options, PatternFile, PictureFormat, Renderer, Snapshot, Universe,
};
use pyo3::prelude::*;

use crate::call::{Report, Watch, detached, watched};
use crate::ecology::{Model, Sweep};
use crate::error::{raise, raise_about};
use crate::files::Buffer;
use crate::grids::Grids;
use crate::number::{Area, Int, rect};
use crate::rule::Rule;

/// The size, the zoom, the window, the theme and the grid.
type Look = (Option<(u32, u32)>, Option<f64>, Option<Area>, String, Option<bool>);

/// The generations, the step, the frames a second, and whether it follows. With no generations it loops.
type Run = (Option<Int<Count>>, Option<Int<Count>>, Option<f64>, bool);

/// All about a picture but the cells. A run is animated if it has a frame rate, and else plotted.
#[pyclass(module = "cellerity._native", frozen)]
#[derive(Clone)]
pub(crate) struct Drawing {
    renderer: Renderer,
    format: PictureFormat,
    run: Option<(Option<Count>, bool)>,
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
        let run = run.map(|(generations, _, frame_rate, _)| {
            (generations.map(|count| count.0), frame_rate.is_some())
        });
        Ok(Drawing { renderer, format: raise(format.parse())?, run, path })
    }

    fn with_comment(&self, text: &str) -> Self {
        Drawing { renderer: self.renderer.clone().with_comment(text), ..self.clone() }
    }

    fn with_colours_of(&self, model: &Model) -> Self {
        Drawing { renderer: self.renderer.clone().with_colours_of(&model.0), ..self.clone() }
    }

    fn of_sweep(&self, py: Python, sweep: &Sweep, shown: Option<&str>) -> PyResult<Vec<u8>> {
        detached(py, || {
            self.write(|output| match shown {
                Some(shown) => {
                    self.renderer.write_measure_plot(&sweep.0, shown, self.format, output)
                }
                None => self.renderer.write_sweep_plot(&sweep.0, self.format, output),
            })
        })
    }

    fn of_densities(
        &self,
        py: Python,
        model: &Model,
        samples: Vec<(f64, Vec<f64>)>,
    ) -> PyResult<Vec<u8>> {
        let Drawing { renderer, format, .. } = self;
        detached(py, || {
            self.write(|output| renderer.write_density_plot(&model.0, &samples, *format, output))
        })
    }

    /// A GIF with a frame for each grid. `report` is given the thousandths done.
    fn of_frames(
        &self,
        py: Python,
        grids: &Grids,
        rule: &Rule,
        report: Report,
    ) -> PyResult<Vec<u8>> {
        watched(py, report, |watcher| {
            let frames = grids.0.iter().enumerate().map(|(index, grid)| {
                if watcher.look(|| 1000 * index / grids.0.len()).is_break() {
                    return Err(Error::Cancelled);
                }
                let file = PatternFile::from_grid(grid, rule.0.clone())?;
                Snapshot::from_pattern_file(&file, &Options::default())
            });
            self.write(|output| self.renderer.write_frames(frames, output))
        })
    }
}

impl Drawing {
    /// The picture's bytes, or none if they go to a file. `watch` is told the thousandths done.
    pub(crate) fn draw(&self, universe: &Universe, watch: Watch) -> PyResult<Vec<u8>> {
        let Drawing { renderer, format, run, .. } = self;
        let watch = |done: f64| watch(&((done * 1000.0) as u64).into());
        self.write(|output| match run {
            None => renderer.write_with(universe, *format, output, watch),
            Some((None, _)) => renderer.write_loop_with(universe, output, watch),
            Some((Some(generations), true)) => {
                renderer.write_animation_with(universe, generations, output, watch)
            }
            Some((Some(generations), false)) => {
                renderer.write_plot_with(universe, generations, *format, output, watch)
            }
        })
    }

    fn write(
        &self,
        write: impl FnOnce(&mut dyn Write) -> cellerity::Result<()>,
    ) -> PyResult<Vec<u8>> {
        let mut bytes = Buffer::default();
        match &self.path {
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
    crate::call::abandonable(py, true, move |call| {
        crate::files::save(call, &path, |output| Ok(output.write_all(&bytes)?))
    })
}
