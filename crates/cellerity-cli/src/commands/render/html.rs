//! `cellerity render -o NAME.html`: one file that plays.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use cellerity::Format;
use cellerity_player::Page;
use cellerity_player::life::LifePage;
use cellerity_player::text::area_json;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::{Args, LookArgs, skip};
use crate::args::player::first_scene;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::target::Target;

pub(super) fn write(args: &Args, target: &Target, interrupt: &Interrupt) -> Result<()> {
    cellerity_web::check_engine().map_err(anyhow::Error::msg)?;
    let mut start = args.look.start()?;
    let (mut universe, name) = first_scene(&args.start, &args.engine)?;
    let steps = [&args.skip, &args.generations].map(|steps| steps.clone().unwrap_or_default());
    skip(&mut universe, &steps[0] + &steps[1]).map_err(|error| args.engine.with_hint(error))?;

    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    universe.write(&mut packed, Format::Macrocell)?;
    let packed = packed.finish()?;
    ensure!(
        packed.len() < LifePage::MOST_BYTES / 2,
        "the cells take {} MiB, and a page holds {}",
        packed.len() >> 20,
        LifePage::MOST_BYTES >> 21
    );
    (start["name"], start["data"]) = (name.into(), data_encoding::BASE64.encode(&packed).into());
    let html = cellerity_web::file(&start);
    target.save(interrupt, StopAt::FirstSignal, |output: &mut dyn Write| {
        Ok(output.write_all(html.as_bytes())?)
    })
}

impl LookArgs {
    /// The fields of a page's `Start` that these flags give.
    fn start(&self) -> Result<Value> {
        ensure!(self.size.is_none(), "--size is for a picture; a page fills its window");
        let step = self.step.as_ref().map_or(Some(1), |step| step.to_u64());
        let step = step.filter(|step| (1..1 << 32).contains(step));
        let step = step.context("a page's --step must be from 1 to 2^32 - 1")?;
        let fps = self.fps.unwrap_or(15.0);
        ensure!(
            (1.0..=60.0).contains(&fps) && fps.fract() == 0.0,
            "a page's --fps must be a whole number from 1 to 60"
        );
        ensure!(self.zoom.is_none_or(|zoom| zoom <= 128.0), "a page's --zoom can be at most 128");
        let has_pace = self.step.is_some() || self.fps.is_some();
        let mut start = json!({
            "play": true,
            "window": self.window.as_ref().map(area_json),
            "mag": self.zoom.map(f64::log2),
            "camera": self.follow.then_some("follow"),
            "grid": self.grid(),
            "theme": self.theme.map(|theme| theme.to_string()),
            "script": has_pace.then(|| json!({ "pace": { "step": step, "framesASecond": fps as u8 } })),
        });
        start.as_object_mut().expect("it is one").retain(|_, value| !value.is_null());
        Ok(start)
    }
}
