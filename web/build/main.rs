//! Builds `cellerity.js`, the one script that is the page, its worker and the custom element, and
//! `report.js` for a search's report.

mod bundle;
mod engine;

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").context("Cargo gives no OUT_DIR")?);
    let engine = engine::find(&out)?;
    println!("cargo::rustc-check-cfg=cfg(has_engine)");
    if engine.is_some() {
        println!("cargo::rustc-cfg=has_engine");
    }
    fs::write(out.join("report.js"), bundle::report_script()?)?;
    Ok(fs::write(out.join("cellerity.js"), bundle::script(engine.as_deref())?)?)
}

/// The files in some folders and below them, in order. Cargo builds again when any of them changes.
fn watched_files(roots: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for root in roots {
        println!("cargo::rerun-if-changed={root}");
        for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
            files.extend(Some(entry?.into_path()).filter(|path| path.is_file()));
        }
    }
    Ok(files)
}
