//! Loading and saving pattern files, as whole processes.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cellerity::{Destination, Options, Pattern, PatternFile, Rule, Soup, Universe};

use crate::Bench;
use crate::measure::{Unit, best_of, print_row, process};

/// A half-full soup of this side is 100 MB of RLE.
const SOUP_SIDE: u64 = 11_500;

pub(crate) fn beside_golly(bench: &Bench, patterns: Option<&Path>) -> Result<()> {
    let (soup, _) = save_soup(bench, "soup.rle", SOUP_SIDE, SOUP_SIDE)?;
    load_and_save(bench, "a 100 MB RLE soup", &soup, "QuickLife", &["rle"])?;
    let Some(patterns) = patterns else {
        println!("| `caterpillar.mc.gz`: not run; give `--patterns DIR` | | | | | |");
        return Ok(());
    };
    let caterpillar = patterns.join("caterpillar.mc.gz");
    load_and_save(bench, "`caterpillar.mc.gz`", &caterpillar, "HashLife", &["mc", "mc.gz", "rle"])
}

fn load_and_save(
    bench: &Bench,
    title: &str,
    input: &Path,
    algorithm: &str,
    extensions: &[&str],
) -> Result<()> {
    let golly = |output: Option<&Path>| {
        let mut command = Command::new("bgolly");
        command.args(["-a", algorithm, "-q", "-q", "-m", "0"]);
        command.args(output.iter().flat_map(|path| ["-o".as_ref(), path.as_os_str()]));
        anyhow::Ok(process(command.arg(input))?.0)
    };
    let mut info = || Ok(process(Command::new(&bench.program).arg("info").arg(input))?.0);
    let times = best_of(7, [&mut info, &mut || golly(None)])?;
    print_row(&format!("load {title}"), "`bgolly`", Unit::Seconds, times, Some(3.0));

    for extension in extensions {
        let [ours, theirs] =
            ["ours", "golly"].map(|name| bench.file(&format!("{name}.{extension}")));
        let mut convert = || {
            let _ = fs::remove_file(&ours);
            Ok(process(Command::new(&bench.program).arg("convert").arg(input).arg(&ours))?.0)
        };
        let mut save = || {
            let _ = fs::remove_file(&theirs);
            golly(Some(&theirs))
        };
        let times = best_of(5, [&mut convert, &mut save])?;
        ensure!(cells_of(&ours)? == cells_of(&theirs)?, "bgolly's .{extension} of {title} differs");
        let work = format!("load it and save it as `.{extension}`");
        print_row(&work, "`bgolly`", Unit::Seconds, times, Some(3.0));
    }
    Ok(())
}

/// Moved to (0, 0), because `bgolly` saves no position in RLE.
pub(crate) fn cells_of(path: &Path) -> Result<Pattern> {
    let pattern = PatternFile::read(File::open(path)?, None)?.pattern;
    let area = pattern.bounding_box().context("the pattern is empty")?;
    Ok(pattern.translated(-&area.x, -&area.y))
}

/// Also returns its population.
fn save_soup(bench: &Bench, name: &str, width: u64, height: u64) -> Result<(PathBuf, String)> {
    let soup = Universe::from_soup(&Soup::new(width, height)?, &Rule::life(), &Options::default())?;
    let (path, format) = (bench.file(name), cellerity::Format::from_path(name)?);
    Destination::new(&path)?.save(|output| soup.write(output, format))?;
    Ok((path, soup.population().to_string()))
}

/// A soup in each format is converted to the same format, at one size and at ten times its area.
pub(crate) fn growth(bench: &Bench) -> Result<()> {
    println!("\n| Format | File | Time | Peak memory | File x 10 | Time | Peak memory | Growth |");
    println!("|---|--:|--:|--:|--:|--:|--:|---|");
    for (extension, side) in
        [("rle", SOUP_SIDE), ("rle.gz", 4000), ("mc", 4000), ("cells", 4000), ("lif", 1500)]
    {
        let small = convert_soup(bench, extension, side, side)?;
        let large = convert_soup(bench, extension, 5 * side / 2, 4 * side)?;
        let [small_text, large_text] = [small, large].map(|[bytes, seconds, peak]| {
            format!("{:.0} MB | {seconds:.2} s | {:.0} MB", bytes / 1e6, peak / 1e6)
        });
        let [bytes, seconds, peak] = [0, 1, 2].map(|index| large[index] / small[index]);
        println!(
            "| `.{extension}` | {small_text} | {large_text} | {bytes:.1}, {seconds:.1}, {peak:.1} |"
        );
    }
    Ok(())
}

/// The file's bytes, the best time, and the peak memory in bytes.
fn convert_soup(bench: &Bench, extension: &str, width: u64, height: u64) -> Result<[f64; 3]> {
    let (input, population) = save_soup(bench, &format!("in.{extension}"), width, height)?;
    let (output, peak) = (bench.file(&format!("out.{extension}")), bench.file("peak"));
    let mut command = Command::new("/usr/bin/time");
    command
        .args(["-f", "%M", "-o"])
        .args([&peak, &bench.program])
        .arg("convert")
        .args([&input, &output]);
    let [seconds] = best_of(3, [&mut || Ok(process(&mut command)?.0)])?;
    ensure!(cells_of(&output)?.population().to_string() == population, ".{extension} differs");
    let bytes = fs::metadata(&input)?.len();
    [input, output].iter().try_for_each(fs::remove_file)?;
    Ok([bytes as f64, seconds, 1024.0 * fs::read_to_string(peak)?.trim().parse::<f64>()?])
}

/// How soon a small file that asks for too much is refused.
pub(crate) fn refusals(bench: &Bench) -> Result<()> {
    let count = bench.file("count.rle");
    fs::write(&count, format!("x = 0, y = 0\n1{}o!", "0".repeat(30)))?;

    let blocks = bench.file("blocks.mc");
    let nodes: String =
        (4..=22).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    fs::write(&blocks, format!("[M2]\n**$**$\n{nodes}"))?;

    // One gzip member of 10 MB of cells, 10,000 times over.
    let (member, bomb) = (bench.file("member.gz"), bench.file("bomb.rle.gz"));
    Destination::new(&member)?.save(|output| Ok(output.write_all(&b"ob".repeat(5_000_000))?))?;
    let (member, mut file) = (fs::read(member)?, File::create(&bomb)?);
    (0..10_000).try_for_each(|_| file.write_all(&member))?;

    println!("\n| Refused | After |\n|---|--:|");
    for (title, input) in [
        ("a run count of 10^30", count),
        ("a macrocell of 10^12 cells, to `.cells`", blocks),
        ("a gzip file that unpacks to 100 GB", bomb),
    ] {
        let start = Instant::now();
        let mut command = Command::new(&bench.program);
        let outcome = command.arg("convert").args([input, bench.file("out.cells")]).output()?;
        let message = String::from_utf8_lossy(&outcome.stderr);
        ensure!(
            outcome.status.code() == Some(1) && message.contains("limit"),
            "{title}: {message}"
        );
        println!("| {title} | {:.0} ms |", 1e3 * start.elapsed().as_secs_f64());
    }
    Ok(())
}
