//! `cellerity site`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cellerity::Destination;

use crate::output::message;

const EXAMPLES: &str = "\
Examples:
  cellerity site public

Put the folder on any file host. index.html has automata, and ecology.html the stochastic lattice.
cellerity.js also gives any other page the element <cellerity-viewer>.";

/// Write the viewer as a static site, which runs in a browser with nothing installed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The folder, which is made if need be. An earlier site there is brought up to date
    folder: PathBuf,
}

pub(crate) fn execute(Args { folder }: &Args) -> Result<()> {
    cellerity_web::check_engine().map_err(anyhow::Error::msg)?;
    let files = cellerity_web::site().map(|(name, text)| (folder.join(name), text));
    for (path, _) in &files {
        ensure!(
            is_replaceable(path),
            "{} is not Cellerity's, and is left as it is; choose another folder",
            path.display()
        );
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (path, text) in &files {
        let save = |file: Destination| file.save(|output| Ok(output.write_all(text.as_bytes())?));
        Destination::new(path)
            .and_then(save)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    message::print(
        "note",
        format_args!("the site starts at {}", folder.join("index.html").display()),
    );
    Ok(())
}

/// Whether there is no file, or only one that this command has written.
fn is_replaceable(path: &Path) -> bool {
    const MARKS: [&str; 3] = [
        r#"<meta name="generator" content="Cellerity" />"#,
        "/*! Cellerity ",
        "// Cellerity's service worker.",
    ];
    let Ok(bytes) = fs::read(path) else { return !path.exists() };
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(512)]);
    MARKS.iter().any(|mark| start.contains(mark))
}
