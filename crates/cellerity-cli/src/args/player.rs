//! The flags that `serve` and `view` share.

use anyhow::Result;
use cellerity::Universe;
use cellerity_player::life::{Document, diagram_of, welcome_scene};

use super::engine::EngineArgs;
use super::start::StartArgs;
use crate::output::message;

#[derive(clap::Args)]
pub(crate) struct PlayerArgs {
    #[command(flatten)]
    pub(crate) start: StartArgs,

    /// Wait for Play
    #[arg(long)]
    pub(crate) paused: bool,

    #[command(flatten)]
    pub(crate) engine: EngineArgs,
}

impl PlayerArgs {
    pub(crate) fn document(&self) -> Result<Document> {
        let (universe, source) = first_scene(&self.start, &self.engine)?;
        Document::new(universe, &source, self.engine.options())
    }
}

/// The cells that a viewer starts with, and their title if they have no name.
pub(crate) fn first_scene(start: &StartArgs, engine: &EngineArgs) -> Result<(Universe, String)> {
    let options = engine.options();
    if let Some((row, rule)) = start.row()? {
        let (universe, note) = diagram_of(&row, &rule, &options)?;
        note.inspect(|note| message::print("note", note));
        return Ok((universe, "Space-time diagram".into()));
    }
    let universe = match start.is_empty() {
        true => welcome_scene(&options)?,
        false => start.universe(&options).map_err(|error| engine.with_hint(error))?,
    };
    let source = match start.pattern().map(|path| path.file_name().unwrap_or_default()) {
        Some(name) if name == "-" => "Standard input".into(),
        Some(name) => name.to_string_lossy().into(),
        None => "Random soup".into(),
    };
    Ok((universe, source))
}
