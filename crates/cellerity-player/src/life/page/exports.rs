//! What a page can take away: RLE for the clipboard, files, pictures, and what the cells are.

use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use cellerity::Instant;
use cellerity::{
    Error, Format, Identity, Limits, Options, PatternFile, PictureFormat, Renderer, Rule, Snapshot,
    Theme, Universe,
};
use serde_json::json;

use crate::bounded::BoundedBuffer;
use crate::life::board::{first_cell, without_board};
use crate::life::{Moment, Selection};
use crate::protocol::Message;
use crate::text::identity_rows;

const MOST_FILE_BYTES: usize = 256 << 20;
const MOST_CLIPBOARD_BYTES: usize = 16 << 20;
const MOST_TIME: Duration = Duration::from_secs(20);
const GENERATIONS_A_GIF: u64 = 120;

/// RLE with no position and no board, so that it can be pasted anywhere. It has a generation and a
/// position only where those change what the cells do.
pub(super) fn clipboard(mut file: PatternFile) -> Result<Message> {
    ensure!(!file.pattern.is_empty(), "there are no cells in the selection");
    let (mut text, is_odd) = (BoundedBuffer::to(MOST_CLIPBOARD_BYTES), file.is_in_odd_phase());
    // On a board, triangles and blocks are counted from its corner, and without one, from (0, 0).
    let corner = first_cell(&file.rule);
    file.pattern = file.pattern.translated(-corner.x, -corner.y);
    let needs_line = is_odd || !file.rule.allows_shift(&1.into(), &0.into());
    (file.rule, file.generation) = (without_board(&file.rule), u64::from(is_odd).into());
    file.write(&mut text, Format::Rle)?;
    let lines = text.bytes.split_inclusive(|&byte| byte == b'\n');
    let bytes = lines
        .filter(|line| needs_line || !line.starts_with(b"#CXRLE"))
        .collect::<Vec<_>>()
        .concat();
    Ok(Message { fields: json!({}), bytes })
}

/// `format` is a file's extension. A GIF of a selection shows all that happens there.
pub(super) fn save(
    now: &Moment,
    format: &str,
    selection: Option<Selection>,
    theme: Theme,
) -> Result<Message> {
    let (mut output, mut warnings) = (BoundedBuffer::to(MOST_FILE_BYTES), Vec::new());
    let window = selection.iter().map(|selection| selection.area.clone());
    let renderer = window.fold(Renderer::default().with_theme(theme), Renderer::with_window);
    let part = selection.map(|selection| now.selected(&selection)).transpose()?;
    let part =
        part.map(|part| Snapshot::from_pattern_file(&part, &Options::default())).transpose()?;
    let cells = part.as_ref().unwrap_or(&now.snapshot);
    match format.parse() {
        Ok(PictureFormat::Gif) => with_time_limit(|go_on| {
            renderer
                .write_animation_with(&now.snapshot, GENERATIONS_A_GIF, &mut output, |_| go_on())
        })?,
        Ok(format) => renderer.write(cells, format, &mut output)?,
        Err(_) => warnings = cells.write(&mut output, format.parse()?)?,
    }
    let warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
    Ok(Message { fields: json!({ "warnings": warnings }), bytes: output.bytes })
}

/// The cells of the last edit, from which a link runs to the present. That is often far shorter than the present.
pub(super) fn link(Moment { origin, snapshot, .. }: &Moment) -> Message {
    const MOST_BYTES: usize = 1 << 20;
    let write = |format| {
        let mut output = BoundedBuffer::to(MOST_BYTES);
        origin.write(&mut output, format).ok().map(|_| output.bytes)
    };
    let is_small = origin.memory_bytes() <= 4 * MOST_BYTES as u64;
    let bytes = is_small.then(|| write(Format::Rle).or_else(|| write(Format::Macrocell))).flatten();
    let fields = json!({ "lastEdit": origin.generation(), "generation": snapshot.generation() });
    Message { fields, bytes: bytes.unwrap_or_default() }
}

pub(super) fn identify(
    now: &Moment,
    selection: Option<Selection>,
    options: &Options,
) -> Result<Message> {
    let (identity, rule) = identity(now, selection, &Limits::default(), options)?;
    Ok(json!({ "rows": identity_rows(&identity, &rule, None) }).into())
}

/// A selection is tried alone on the infinite plane, if its rule can run there. Returns the rule too.
pub(super) fn identity(
    now: &Moment,
    selection: Option<Selection>,
    limits: &Limits,
    options: &Options,
) -> Result<(Identity, Rule)> {
    let alone = selection.map(|selection| -> Result<_> {
        let mut file = now.selected(&selection)?;
        if !file.rule.is_cyclic() {
            file.rule = without_board(&file.rule);
        }
        Ok(Universe::from_pattern_file(&file, options)?)
    });
    let alone = alone.transpose()?;
    let universe = alone.as_ref().unwrap_or(&now.snapshot);
    ensure!(universe.bounding_box().is_some(), "there are no cells to identify");
    let identity = with_time_limit(|go_on| universe.identify_with(limits, |_| go_on()))?;
    Ok((identity, universe.rule().clone()))
}

/// Nobody can cancel `work`, so it must not go on for ever.
fn with_time_limit<T>(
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
