//! What a page can take away: RLE for the clipboard, files, pictures, and what the cells are.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use cellerity::{
    Error, Format, Limits, Options, Pattern, PatternFile, PictureFormat, Rect, Renderer, Rule,
    Snapshot, Theme, Topology, Universe,
};
use serde_json::json;

use super::messages::Outgoing;
use crate::identify;

const MOST_FILE_BYTES: usize = 256 << 20;
const MOST_CLIPBOARD_BYTES: usize = 16 << 20;
const MOST_TIME: Duration = Duration::from_secs(20);
const GENERATIONS_A_GIF: u64 = 120;

/// With no position and no board, so that it can be pasted anywhere.
pub(super) fn clipboard(cells: Pattern, rule: &Rule) -> Result<Outgoing> {
    ensure!(!cells.is_empty(), "there are no cells in the selection");
    let mut text = Limited::to(MOST_CLIPBOARD_BYTES);
    PatternFile::new(cells, rule.clone().with_topology(Topology::UNBOUNDED))
        .write(&mut text, Format::Rle)?;
    let lines = text.bytes.split_inclusive(|&byte| byte == b'\n');
    let bytes = lines.filter(|line| !line.starts_with(b"#CXRLE")).collect::<Vec<_>>().concat();
    Ok(Outgoing { fields: json!({}), bytes })
}

/// `format` is a file's extension.
pub(super) fn save(
    now: &Snapshot,
    format: &str,
    area: Option<Rect>,
    theme: Theme,
) -> Result<Outgoing> {
    let (mut output, mut warnings) = (Limited::to(MOST_FILE_BYTES), Vec::new());
    let renderer =
        area.iter().cloned().fold(Renderer::default().with_theme(theme), Renderer::with_window);
    match (format.parse(), area) {
        (Ok(PictureFormat::Gif), _) => {
            in_time(|go_on| {
                renderer.write_animation_with(now, GENERATIONS_A_GIF, &mut output, |_| go_on())
            })?;
        }
        (Ok(format), _) => renderer.write(now, format, &mut output)?,
        (Err(_), None) => warnings = now.write(&mut output, format.parse()?)?,
        (Err(_), Some(area)) => warnings = part(now, &area)?.write(&mut output, format.parse()?)?,
    }
    let warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
    Ok(Outgoing { fields: json!({ "warnings": warnings }), bytes: output.bytes })
}

/// A selection is tried alone on the infinite plane, if its rule can run there.
pub(super) fn identify(now: &Snapshot, area: Option<Rect>, options: &Options) -> Result<Outgoing> {
    let alone = area.map(|area| {
        let mut file = part(now, &area)?;
        if !file.rule.is_cyclic() {
            file.rule = file.rule.with_topology(Topology::UNBOUNDED);
        }
        Universe::from_pattern_file(&file, options)
    });
    let alone = alone.transpose()?;
    let universe = alone.as_ref().unwrap_or(now);
    ensure!(universe.bounding_box().is_some(), "there are no cells to identify");
    let identity = in_time(|go_on| universe.identify_with(&Limits::default(), |_| go_on()))?;
    Ok(json!({ "rows": identify::summary(&identity, universe.rule(), false).rows() }).into())
}

fn part(now: &Snapshot, area: &Rect) -> cellerity::Result<PatternFile> {
    let mut file = PatternFile::new(now.pattern_in(area)?, now.rule().clone());
    file.generation = now.generation().clone();
    Ok(file)
}

/// Nobody can cancel `work`, so it must not go on for ever.
fn in_time<T>(
    work: impl FnOnce(&dyn Fn() -> ControlFlow<()>) -> cellerity::Result<T>,
) -> Result<T> {
    let start = Instant::now();
    let go_on = || {
        if start.elapsed() < MOST_TIME { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    work(&go_on).map_err(|error| match error {
        Error::Cancelled => anyhow!(
            "that takes over {} seconds; the command line has no such limit",
            MOST_TIME.as_secs()
        ),
        other => other.into(),
    })
}

struct Limited {
    bytes: Vec<u8>,
    limit: usize,
}

impl Limited {
    fn to(limit: usize) -> Self {
        Limited { bytes: Vec::new(), limit }
    }
}

impl Write for Limited {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.limit {
            let cause = format!(
                "that would be over {} MiB; saved as macrocell it may be less",
                self.limit >> 20
            );
            return Err(io::Error::other(cause));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
