//! All that a page can reach on the disk: the folders of `--rules-dir`, and the kept drawings.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};
use cellerity::{Options, PatternFile, PatternReader, Rule, Snapshot};
use cellerity_player::life::{KeptDrawing, Storage};

use super::drawings::Drawings;

pub(super) struct Disk {
    pub(super) rule_folders: Vec<PathBuf>,
    pub(super) drawings: Drawings,
    pub(super) started: SystemTime,
}

impl Storage for Disk {
    fn instance_id(&self) -> String {
        format!("{:?}", self.started)
    }

    fn reader(&self) -> PatternReader {
        self.rule_folders.iter().fold(PatternReader::new(), PatternReader::with_rule_folder)
    }

    fn parse_rule(&self, text: &str) -> Result<Rule> {
        Ok(Rule::parse_in(text, &self.rule_folders)?)
    }

    fn latest_drawing(&self) -> Option<KeptDrawing> {
        let (time, path) = self.drawings.latest()?;
        let time = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis();
        Some(KeptDrawing { name: path.file_name()?.to_string_lossy().into(), time: time as u64 })
    }

    fn read_drawing(&self, name: &str, options: &Options) -> Result<Snapshot> {
        let path = self.drawings.find(name)?;
        let read =
            || Snapshot::from_pattern_file(&PatternFile::read(File::open(&path)?, None)?, options);
        read().with_context(|| path.display().to_string())
    }

    fn note_restored(&self, name: &str, scene: u64) {
        self.drawings.note_restored(name, scene);
    }

    fn discard_drawing(&self, name: &str) -> Result<()> {
        Ok(fs::remove_file(self.drawings.find(name)?)?)
    }
}
