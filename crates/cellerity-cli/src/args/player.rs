//! The flags that `serve` and `view` share.

use anyhow::Result;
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
        let options = self.engine.options();
        if let Some((row, rule)) = self.start.row()? {
            let (universe, note) = diagram_of(&row, &rule, &options)?;
            note.inspect(|note| message::print("note", note));
            return Document::new(universe, "Space-time diagram", options);
        }
        let universe = match self.start.is_empty() {
            true => welcome_scene(&options)?,
            false => self.start.universe(&options).map_err(|error| self.engine.with_hint(error))?,
        };
        let source = match self.start.pattern().map(|path| path.file_name().unwrap_or_default()) {
            Some(name) if name == "-" => "Standard input".into(),
            Some(name) => name.to_string_lossy(),
            None => "Random soup".into(),
        };
        Document::new(universe, &source, options)
    }
}
