//! Pictures, and the browser viewer, which `time_viewer.js` and `time_engine.js` measure.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::Bench;
use crate::measure::{best_of, process, time};

pub(crate) fn pictures(bench: &Bench, patterns: Option<&Path>) -> Result<()> {
    println!("\n| `render`, whole process | Time | Most memory |\n|---|--:|--:|");
    let large = ["gemini", "caterpillar"].into_iter().filter_map(|name| {
        Some((format!("{name}.mc.gz"), Some(patterns?.join(format!("{name}.mc.gz"))), "", "png"))
    });
    let built_in = [
        ("gosper-gun -g 2^42", "png"),
        ("--soup 16384 --rule :T16384 -g 100", "png"),
        ("--soup 512 --rule 313 --zoom 1 -g 200 --step 1", "gif"),
        ("--soup 512 --rule 313 --zoom 1 -g 2000 --step 1", "gif"),
    ];
    let built_in = built_in.map(|(flags, format)| (flags.to_owned(), None, flags, format));
    for (label, file, flags, format) in built_in.into_iter().chain(large) {
        let (report, mut command) = (bench.file("memory"), Command::new("/usr/bin/time"));
        command.args(["-f", "%M", "-o"]).arg(&report).arg(&bench.program).arg("render");
        command.args(file).args(flags.split_whitespace());
        command.arg("-o").arg(bench.file(&format!("picture.{format}")));
        let [seconds] = best_of(3, [&mut || Ok(process(&mut command)?.0)])?;
        let kibibytes: u64 = std::fs::read_to_string(report)?.trim().parse()?;
        let format = format.to_uppercase();
        println!("| `{label}`, {format} | {} | {} MiB |", time(seconds), kibibytes / 1024);
    }
    Ok(())
}

pub(crate) fn browser(bench: &Bench, patterns: Option<&Path>) -> Result<()> {
    node(bench, "time_viewer.js", patterns)
}

pub(crate) fn engine(
    bench: &Bench,
    patterns: Option<&Path>,
    lifeviewer: Option<&Path>,
) -> Result<()> {
    let flags = [("--patterns", patterns), ("--lifeviewer", lifeviewer)].into_iter();
    node(
        bench,
        "time_engine.js",
        flags.filter_map(|(flag, path)| Some([Path::new(flag), path?])).flatten(),
    )
}

fn node<'a>(
    bench: &Bench,
    name: &str,
    arguments: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let (script, mut node) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join(name), Command::new("node"));
    let status = node.arg(script).args(arguments).env("CELLERITY", &bench.program).status()?;
    ensure!(status.success(), "{name}: {status}");
    Ok(())
}
