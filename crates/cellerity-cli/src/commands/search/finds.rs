//! `--report` and `--watch`, which `search` and `merge` share.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cellerity::Search;
use cellerity_player::text::{find_in_words, search_report};

use crate::interrupt::{Interrupt, StopAt};
use crate::output::target::{Target, is_same};

#[derive(clap::Args)]
pub(super) struct FindsArgs {
    /// Write a page with a picture of each object, which plays their soups
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    /// Say on standard error when this turns up: a name such as pulsar, an apgcode, a prefix such as xp3,
    /// or still-life, oscillator, spaceship, linear-growth or replicator. It can be repeated
    #[arg(long, value_name = "OBJECT")]
    watch: Vec<String>,
}

impl FindsArgs {
    /// Checks now that the report can be written, and that it is none of the command's `other_files`.
    pub(super) fn report<'a>(
        &self,
        other_files: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Report> {
        let Some(path) = &self.report else { return Ok(Report(None)) };
        let (name, extension) = (path.display(), path.extension().unwrap_or_default());
        ensure!(
            ["html", "htm"].iter().any(|html| extension.eq_ignore_ascii_case(html)),
            "cannot write {name}: a report's name must end in .html"
        );
        ensure!(
            !other_files.into_iter().any(|other| is_same(other, path)),
            "cannot write {name}: it is the search's own file, so the report needs another name"
        );
        Ok(Report(Some(Target::prepare(path)?)))
    }

    /// A function that gives a line for each watched find that it has not given before.
    pub(super) fn watcher(
        &self,
        search: &Search,
    ) -> Result<impl FnMut(&Search) -> Vec<String> + use<'_>> {
        let mut news = search.watcher(&self.watch)?;
        Ok(move |search: &Search| {
            news(search).iter().map(|(code, soup)| find_in_words(search, code, soup)).collect()
        })
    }
}

pub(super) struct Report(Option<Target>);

impl Report {
    /// It is written after Ctrl-C too, so only a second signal gives it up.
    pub(super) fn write(&self, search: &Search, interrupt: &Interrupt) -> Result<()> {
        let Some(target) = &self.0 else { return Ok(()) };
        target.save(interrupt, StopAt::SecondSignal, |output: &mut dyn Write| {
            Ok(output.write_all(cellerity_web::report(&search_report(search)).as_bytes())?)
        })
    }
}
