//! The arguments that name a rule, and say where rule files are.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cellerity::{PatternReader, Rule};

#[derive(clap::Args)]
pub(crate) struct RuleArg {
    /// The rule, in place of the file's and on its board: B36/S23, HighLife, RPS, My.rule,
    /// B3/S23:T100,80 (on a torus), :T100,80 (the file's rule on one), :T0,0 (on the infinite plane);
    /// `cellerity rules` lists them [default: the file's, or B3/S23]
    #[arg(short, long)]
    rule: Option<String>,

    #[command(flatten)]
    folders: RuleFolders,
}

impl RuleArg {
    pub(crate) fn is_given(&self) -> bool {
        self.rule.is_some()
    }

    /// The folders that `--rules-dir` names.
    pub(crate) fn folders(&self) -> &[PathBuf] {
        &self.folders.rules_dir
    }

    /// The rule of a soup, which has no file to take one from.
    pub(crate) fn parse(&self) -> Result<Rule> {
        self.parse_or(&Rule::life())
    }

    /// `usual` is the rule if none is given, or only a board.
    pub(crate) fn parse_or(&self, usual: &Rule) -> Result<Rule> {
        let Some(text) = &self.rule else { return Ok(usual.clone()) };
        self.folders.parse_over(usual, text)
    }

    pub(crate) fn reader(&self, pattern_folder: Option<&Path>) -> Result<PatternReader> {
        let folders = self.folders.all(pattern_folder)?.into_iter();
        let reader = folders.fold(PatternReader::new(), PatternReader::with_rule_folder);
        Ok(self.rule.as_deref().into_iter().try_fold(reader, PatternReader::with_rule_text)?)
    }
}

#[derive(clap::Args)]
pub(crate) struct RuleFolders {
    /// Where to find .rule, .table and .tree files, after the pattern's own folder and before an installed Golly's
    #[arg(long, value_name = "DIR")]
    rules_dir: Vec<PathBuf>,
}

impl RuleFolders {
    /// The folders to search, in order. The working folder stands in for that of a pattern that is no
    /// file.
    fn all(&self, pattern_folder: Option<&Path>) -> Result<Vec<PathBuf>> {
        for folder in &self.rules_dir {
            ensure!(folder.is_dir(), "--rules-dir: there is no folder {}", folder.display());
        }
        let own = pattern_folder.map(PathBuf::from);
        let working = own.is_none().then(PathBuf::new);
        Ok(own.into_iter().chain(self.rules_dir.iter().cloned()).chain(working).collect())
    }

    pub(crate) fn parse(&self, text: &str) -> Result<Rule> {
        self.parse_over(&Rule::life(), text)
    }

    fn parse_over(&self, usual: &Rule, text: &str) -> Result<Rule> {
        Ok(usual.clone().overridden(text, &self.all(None)?)?)
    }
}
