//! The Python package beside SciPy, NumPy and CellPyLib. The scripts do the timing.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::Bench;
use crate::measure::{Unit, print_row, process};

pub(crate) fn arrays(bench: &Bench) -> Result<()> {
    rows_of(bench, "time_python.py")
}

pub(crate) fn own_rules(bench: &Bench) -> Result<()> {
    rows_of(bench, "time_own_rules.py")
}

fn rows_of(bench: &Bench, script: &str) -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut install = Command::new(&bench.python);
    install.args(["-m", "pip", "install", "scipy", "cellpylib==2.4.0"]).arg(folder.join(".."));
    process(&mut install)?;
    let (_, rows) = process(Command::new(&bench.python).arg(folder.join(script)))?;
    for row in rows.lines() {
        let fields: Vec<_> = row.split('\t').collect();
        let [work, peer, ours, theirs, target] = fields.try_into().ok().context("a broken row")?;
        let times = [ours.parse()?, theirs.parse()?];
        print_row(work, peer, Unit::Seconds, times, target.parse().ok());
    }
    Ok(())
}
