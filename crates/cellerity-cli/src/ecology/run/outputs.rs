//! The files that a run writes. Each is found fit before the run.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cellerity::ecology::Lattice;
use cellerity::{Format, PictureFormat, Renderer};

use super::OutputArgs;
use super::course::Course;
use super::series::Series;
use crate::ecology::text::{extension, to_digits};
use crate::ecology::{picture, save};
use crate::interrupt::{Interrupt, StopAt};
use crate::output::Target;

const TIME: &str = "{t}";

/// Random sites hardly compress, so an animation is kept smaller than a still.
const USUAL_GIF_SIDE: f64 = 600.0;

#[derive(Clone, Copy)]
enum Kind {
    Densities,
    Summary,
    Plot(PictureFormat),
    Sites(Sites),
}

/// A way to save the lattice itself.
#[derive(Clone, Copy)]
enum Sites {
    Picture(PictureFormat),
    Pattern(Format),
}

pub(super) struct Outputs {
    renderer: Renderer,
    animation: Option<(Target, Renderer)>,
    at_the_end: Vec<(PathBuf, Kind)>,
    /// Their names have a place for the time.
    snapshots: Vec<(String, Sites)>,
}

impl Outputs {
    pub(super) fn prepare(args: &OutputArgs, lattice: &Lattice) -> Result<Self> {
        let (renderer, (at_the_end, snapshots)) = (args.renderer(lattice)?, Default::default());
        let mut outputs = Outputs { renderer, animation: None, at_the_end, snapshots };
        let plot = args.plot.iter().map(|path| (path, true));
        for (path, is_a_plot) in args.output.iter().map(|path| (path, false)).chain(plot) {
            let failure = || format!("cannot write {}", path.display());
            let is_repeated =
                args.output.iter().chain(&args.plot).filter(|&x| x == path).count() > 1;
            ensure!(!is_repeated, "{}: it is named twice", failure());
            let kind = kind_of(path, is_a_plot).with_context(failure)?;
            let template = path.to_str().filter(|name| name.contains(TIME));
            let target = Target::prepare(&template.map_or(path.into(), |name| at_time(name, 0.0)))?;
            match (kind, template) {
                (Some(Kind::Sites(kind)), Some(name)) => {
                    outputs.snapshots.push((name.into(), kind));
                }
                (_, Some(_)) => bail!("{}: {TIME} is for .png, .svg, .rle or .mc", failure()),
                (Some(kind), None) => outputs.at_the_end.push((path.clone(), kind)),
                (None, None) => {
                    ensure!(outputs.animation.is_none(), "{}: a run has only one GIF", failure());
                    let zoom = args.zoom.unwrap_or_else(|| usual_gif_zoom(lattice));
                    outputs.animation = Some((target, outputs.renderer.clone().with_zoom(zoom)));
                }
            }
        }
        let longest = lattice.width().max(lattice.height()) as f64;
        ensure!(
            args.zoom.is_none_or(|zoom| zoom * longest <= 16_384.0),
            "at that zoom a picture would be over 16384 pixels a side"
        );
        Ok(outputs)
    }

    pub(super) fn has_snapshots(&self) -> bool {
        !self.snapshots.is_empty()
    }

    /// If a GIF is wanted, runs the whole course, with a frame for each sample.
    pub(super) fn animate(&self, course: &mut Course, interrupt: &Interrupt) -> Result<()> {
        let Some((target, renderer)) = &self.animation else { return Ok(()) };
        let mut failure = None;
        let frames = std::iter::from_fn(|| match course.next_sample() {
            Ok(lattice) => lattice.map(picture::snapshot),
            Err(error) => {
                failure = Some(error);
                Some(Err(cellerity::Error::Cancelled))
            }
        });
        let saved =
            target.save(interrupt, StopAt::SecondPress, |gif| renderer.write_frames(frames, gif));
        failure.map_or(saved, Err)
    }

    pub(super) fn save_snapshots(&self, lattice: &Lattice, interrupt: &Interrupt) -> Result<()> {
        self.snapshots.iter().try_for_each(|(name, kind)| {
            self.save_sites(&at_time(name, lattice.time()), *kind, lattice, interrupt)
        })
    }

    /// One that fails does not cost the others.
    pub(super) fn save(
        &self,
        lattice: &Lattice,
        series: &Series,
        interrupt: &Interrupt,
    ) -> Result<()> {
        let saved = self.at_the_end.iter().map(|(path, kind)| match *kind {
            Kind::Densities => save(path, interrupt, |output| Ok(series.write(output)?)),
            Kind::Summary => save(path, interrupt, |output| lattice.write_summary(output)),
            Kind::Plot(format) => save(path, interrupt, |output| {
                self.renderer.write_density_plot(lattice.model(), &series.samples, format, output)
            }),
            Kind::Sites(kind) => self.save_sites(path, kind, lattice, interrupt),
        });
        saved.collect::<Vec<_>>().into_iter().collect()
    }

    fn save_sites(
        &self,
        path: &Path,
        kind: Sites,
        lattice: &Lattice,
        interrupt: &Interrupt,
    ) -> Result<()> {
        save(path, interrupt, |output| match kind {
            Sites::Pattern(format) => lattice.pattern_file()?.write(output, format).map(drop),
            Sites::Picture(format) => {
                picture::write(lattice, self.renderer.clone(), format, output)
            }
        })
    }
}

/// `None` for the animation.
fn kind_of(path: &Path, is_a_plot: bool) -> Result<Option<Kind>> {
    Ok(Some(match (extension(path).as_str(), is_a_plot) {
        (name @ ("png" | "svg"), true) => Kind::Plot(name.parse()?),
        (_, true) => bail!("a plot's name must end in .png or .svg"),
        ("gif", _) => return Ok(None),
        ("csv", _) => Kind::Densities,
        ("json", _) => Kind::Summary,
        (name @ ("png" | "svg"), _) => Kind::Sites(Sites::Picture(name.parse()?)),
        (name @ ("rle" | "mc"), _) => Kind::Sites(Sites::Pattern(name.parse()?)),
        _ if path == "-" => bail!("--csv and --json print to standard output"),
        _ => bail!("its name must end in .csv, .json, .gif, .png, .svg, .rle or .mc"),
    }))
}

fn at_time(name: &str, time: f64) -> PathBuf {
    name.replace(TIME, &to_digits(time, 12).to_string()).into()
}

fn usual_gif_zoom(lattice: &Lattice) -> f64 {
    match USUAL_GIF_SIDE / lattice.width().max(lattice.height()) as f64 {
        zoom @ 1.0.. => zoom.floor().min(20.0),
        zoom => zoom.log2().floor().exp2(),
    }
}
