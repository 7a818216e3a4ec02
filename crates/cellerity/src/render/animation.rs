//! GIF files. Three frames are held, however many are written.

use std::io::{self, BufWriter, Write};
use std::ops::{ControlFlow, Range};

use gif::{DisposalMethod, Encoder, EncodingError, Extension, Frame, Repeat};
use num_bigint::BigInt;

use super::Renderer;
use super::camera::Camera;
use super::paint::paint;
use super::palette::Palette;
use super::run_plan::RunPlan;
use crate::base::{Count, Error, Extent, Rect, Result, Watch, ensure, never_cancel};
use crate::rule::Rule;
use crate::universe::{Snapshot, Universe};

impl Renderer {
    /// Writes a GIF of the next `generations`, a frame at a time, and leaves `universe` as it is. A last
    /// frame that equals the first is left out, so that whole periods loop smoothly.
    pub fn write_animation(
        &self,
        universe: &Universe,
        generations: impl Into<Count>,
        output: impl Write,
    ) -> Result<()> {
        self.write_animation_with(universe, generations, output, never_cancel)
    }

    /// Like [`write_animation`](Self::write_animation), with a `watch` as for [`write_with`](Self::write_with).
    pub fn write_animation_with(
        &self,
        universe: &Universe,
        generations: impl Into<Count>,
        output: impl Write,
        mut watch: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<()> {
        self.check_animation(universe.rule())?;
        self.animate(universe, generations.into(), None, output, &mut watch)
    }

    pub(super) fn check_animation(&self, rule: &Rule) -> Result<()> {
        self.check()?;
        ensure!(
            !self.follows || rule.topology().area().is_none(),
            "cells can be followed only where the board has no end"
        );
        Ok(())
    }

    /// `distance` is how far the view moves right and down in the whole run, if that is known.
    pub(super) fn animate(
        &self,
        universe: &Universe,
        generations: Count,
        distance: Option<[BigInt; 2]>,
        output: impl Write,
        watch: Watch<f64>,
    ) -> Result<()> {
        let (plan, rule) = (&RunPlan::new(generations, self.step.clone(), 500)?, universe.rule());
        // To fit the cells, the run is made once before it is drawn, and to follow them once before that.
        let mut drift =
            Drift { doubled: Default::default(), generations: plan.generations.clone() };
        match distance {
            Some(distance) => drift.doubled = distance.map(|cells| 2 * cells),
            None if self.follows => drift.measure(universe, plan, watch)?,
            None => {}
        }
        let camera = Camera::new(self, rule, || drift.box_round_run(universe, plan, watch))?;
        let (palette, mut output) = (self.palette(rule), BufWriter::new(output));
        let mut gif = Some(Gif::new(&mut output, camera.size, &palette, self)?);
        plan.run(universe, watch, 0.25..1.0, move |universe, taken| {
            let (cells, fraction) = drift.after(taken);
            let frame =
                paint(universe, &camera.moved(&cells, fraction), &palette, &mut never_cancel)?;
            match gif.take_if(|_| *taken == plan.generations) {
                Some(gif) => gif.add_last(frame),
                None => gif.as_mut().map_or(Ok(()), |gif| gif.add(frame)),
            }
        })?;
        Ok(output.flush()?)
    }

    /// Writes a GIF of any frames, each as it comes. They have one rule, and the first decides what is shown.
    pub fn write_frames(
        &self,
        frames: impl IntoIterator<Item = Result<Snapshot>>,
        output: impl Write,
    ) -> Result<()> {
        self.check()?;
        let (mut frames, mut output) = (frames.into_iter(), BufWriter::new(output));
        let first = frames.next().ok_or(Error::Invalid("an animation needs a frame".into()))??;
        let rule = first.rule().clone();
        let camera = Camera::new(self, &rule, || Ok(first.bounding_box()))?;
        let palette = self.palette(&rule);
        let mut gif = Gif::new(&mut output, camera.size, &palette, self)?;
        for frame in [Ok(first)].into_iter().chain(frames) {
            let frame = frame?;
            ensure!(*frame.rule() == rule, "the frames of an animation must have one rule");
            gif.add(paint(&frame, &camera, &palette, &mut never_cancel)?)?;
        }
        gif.finish()?;
        Ok(output.flush()?)
    }
}

/// How far the camera moves in the whole run.
struct Drift {
    /// The distance in half cells, since the centre of a box can lie between two cells.
    doubled: [BigInt; 2],
    generations: Count,
}

impl Drift {
    fn measure(&mut self, start: &Universe, plan: &RunPlan, watch: Watch<f64>) -> Result<()> {
        let mut centres = Vec::new();
        plan.direct().run(start, watch, 0.0..0.1, |universe, _| {
            centres.extend(universe.bounding_box().map(|Rect { x, y, width, height }| {
                [(x, width), (y, height)].map(|(start, side)| 2 * start.0 + BigInt::from(side.0))
            }));
            Ok(())
        })?;
        if let [first, last] = &centres[..] {
            self.doubled = [0, 1].map(|axis| &last[axis] - &first[axis]);
        }
        Ok(())
    }

    /// How far the camera has moved after `taken` generations: whole cells, and a fraction of one more.
    fn after(&self, taken: &Count) -> ([BigInt; 2], [f64; 2]) {
        let [taken, all] = [taken, &self.generations].map(|count| BigInt::from(count.0.clone()));
        let in_256ths =
            self.doubled.each_ref().map(|halves| 128 * halves * &taken / (&all).max(&1.into()));
        let fraction =
            |exact: &BigInt| u8::try_from(exact & BigInt::from(255)).map_or(0.0, f64::from) / 256.0;
        (in_256ths.each_ref().map(|exact| exact >> 8), in_256ths.each_ref().map(fraction))
    }

    /// The box round the cells of every frame, as the camera sees them.
    fn box_round_run(
        &self,
        start: &Universe,
        plan: &RunPlan,
        watch: Watch<f64>,
    ) -> Result<Option<Rect>> {
        let mut all: Option<Rect> = None;
        plan.run(start, watch, 0.1..0.25, |universe, taken| {
            if let (Some(area), ([right, down], _)) = (universe.bounding_box(), self.after(taken)) {
                let seen = Rect { x: area.x - right, y: area.y - down, ..area };
                all = Some(all.as_ref().map_or(seen.clone(), |all| all.union(&seen)));
            }
            Ok(())
        })?;
        Ok(all)
    }
}

pub(super) struct Gif<'a> {
    encoder: Encoder<&'a mut dyn Write>,
    size: [usize; 2],
    frame_rate: f64,
    frames: u32,
    first: Vec<u8>,
    last: Vec<u8>,
}

impl<'a> Gif<'a> {
    pub(super) fn new(
        output: &'a mut dyn Write,
        size: [usize; 2],
        palette: &Palette,
        renderer: &Renderer,
    ) -> Result<Self> {
        let colours = palette.shades().as_flattened();
        let mut encoder =
            Encoder::new(output, size[0] as u16, size[1] as u16, colours).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        if let Some(text) = &renderer.comment {
            let comment = Extension::Comment.into();
            encoder.write_raw_extension(comment, &[text.as_bytes()]).map_err(failure)?;
        }
        let frame_rate = renderer.fps.unwrap_or(15.0);
        Ok(Gif { encoder, size, frame_rate, frames: 0, first: Vec::new(), last: Vec::new() })
    }

    /// Writes only the box round the pixels that have changed.
    fn add(&mut self, shades: Vec<u8>) -> Result<()> {
        let [columns, rows] = self.changed(&shades);
        let lines = shades.chunks(self.size[0]).take(rows.end).skip(rows.start);
        // Delays are in hundredths of a second, so they vary to keep the rate.
        let time = |frames: u32| (f64::from(frames) * 100.0 / self.frame_rate).round();
        let frame = Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            delay: (time(self.frames + 1) - time(self.frames)) as u16,
            dispose: DisposalMethod::Keep,
            buffer: lines.map(|line| &line[columns.clone()]).collect::<Vec<_>>().concat().into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(failure)?;
        if self.frames == 0 {
            self.first.clone_from(&shades);
        }
        (self.last, self.frames) = (shades, self.frames + 1);
        Ok(())
    }

    pub(super) fn add_last(mut self, shades: Vec<u8>) -> Result<()> {
        if shades != self.first {
            self.add(shades)?;
        }
        self.finish()
    }

    fn finish(self) -> Result<()> {
        self.encoder.into_inner().map(drop).map_err(failure)
    }

    /// The columns and rows that differ from the last frame. They are never empty, since a frame cannot be.
    fn changed(&self, shades: &[u8]) -> [Range<usize>; 2] {
        if self.frames == 0 {
            return self.size.map(|side| 0..side);
        }
        let lines = shades.chunks(self.size[0]).zip(self.last.chunks(self.size[0])).enumerate();
        let boxes = lines.filter(|(_, (new, old))| new != old).filter_map(|(y, (new, old))| {
            let differs = || new.iter().zip(old).map(|(new, old)| new != old);
            let [first, last] = [differs().position(|it| it)?, differs().rposition(|it| it)?];
            Some(Extent { x: first..last + 1, y: y..y + 1 })
        });
        boxes.reduce(Extent::union).map_or([0..1, 0..1], |all| [all.x, all.y])
    }
}

fn failure(error: EncodingError) -> Error {
    Error::Io(match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    })
}
