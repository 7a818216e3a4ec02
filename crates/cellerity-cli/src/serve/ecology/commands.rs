//! What the page can ask for.

use anyhow::{Context, Result};
use cellerity::{Format, PictureFormat, Renderer, Theme};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::oneshot;

use crate::commands::ecology::live::{Experiment, Player, Session, Setting};
use crate::commands::ecology::picture;
use crate::serve::messages::{Outgoing, Text};

/// Each gets one reply, with the `id` that it came with.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(super) enum Command {
    Play,
    Pause,
    Step,
    Restart,
    Speed { notch: usize },
    Set { setting: Setting, text: String },
    Save { format: FileFormat, theme: Text<Theme> },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum FileFormat {
    Png,
    Rle,
    Csv,
    Json,
}

pub(super) async fn obey(player: &Player, command: Command) -> Result<Outgoing> {
    match command {
        Command::Play => on_thread(player, Session::play).await?,
        Command::Pause => on_thread(player, Session::pause).await?,
        Command::Step => on_thread(player, Session::step).await?,
        Command::Restart => on_thread(player, Session::restart).await??,
        Command::Speed { notch } => {
            on_thread(player, move |session| session.set_speed(notch)).await??;
        }
        Command::Set { setting, text } => {
            on_thread(player, move |session| session.set(setting, &text)).await??;
        }
        Command::Save { format, theme } => {
            let copy = on_thread(player, |session| session.experiment().clone()).await?;
            return tokio::task::spawn_blocking(move || save(&copy, format, theme.0)).await?;
        }
    }
    Ok(().into())
}

async fn on_thread<T: Send + 'static>(
    player: &Player,
    job: impl FnOnce(&mut Session) -> T + Send + 'static,
) -> Result<T> {
    let (answer, outcome) = oneshot::channel();
    player.send(job, |outcome| _ = answer.send(outcome));
    outcome.await.ok().context("the lattice has stopped; start the server again")
}

/// As `ecology run` writes it.
fn save(experiment: &Experiment, format: FileFormat, theme: Theme) -> Result<Outgoing> {
    let (lattice, mut bytes) = (experiment.lattice(), Vec::new());
    match format {
        FileFormat::Png => {
            picture::write(
                lattice,
                Renderer::default().with_theme(theme),
                PictureFormat::Png,
                &mut bytes,
            )?;
        }
        FileFormat::Rle => _ = lattice.pattern_file()?.write(&mut bytes, Format::Rle)?,
        FileFormat::Csv => bytes = experiment.history().csv(lattice).into(),
        FileFormat::Json => lattice.write_summary(&mut bytes)?,
    }
    Ok(Outgoing { fields: json!({ "time": lattice.time() }), bytes })
}
