//! Cellerity beside its peers, as Markdown. Start it with `bench/run`.
//!
//! The two sides of a row take turns, and each side's best time counts. A row whose answers differ
//! ends the run with an error.

mod files;
mod judges;
mod measure;
mod peers;
mod ports;
mod scaling;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use cellerity::{InstructionSet, Options};
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "bench/run", about = "Cellerity beside its peers")]
struct Args {
    /// The `lifealgo` program of github.com/rokicki/lifealg; without it, its rows are left out
    #[arg(long, value_name = "PATH")]
    lifealg: Option<PathBuf>,

    /// A folder that holds `caterpillar.mc.gz`; without it, its rows are left out
    #[arg(long, value_name = "DIR")]
    patterns: Option<PathBuf>,

    /// Our instruction set [default: the fastest that this processor has]
    #[arg(long, value_name = "SET")]
    simd: Option<InstructionSet>,

    #[command(flatten)]
    ports: ports::Ports,

    /// Run only these groups of rows
    #[arg(long, value_delimiter = ',')]
    only: Vec<Group>,

    #[arg(long, hide = true)]
    cellerity: PathBuf,

    /// Passed by `cargo bench`.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Group {
    Lifealg,
    Golly,
    Threads,
    Sizes,
    Rules,
    Judges,
    Files,
    Ports,
    Limits,
}

/// What every row needs.
struct Bench {
    program: PathBuf,
    simd: InstructionSet,
    scratch: tempfile::TempDir,
}

impl Bench {
    /// Every generation is really stepped, so that settling gives us no advantage.
    fn options(&self, threads: usize) -> Options {
        Options::default()
            .with_instruction_set(self.simd)
            .with_threads(threads)
            .with_cycle_detection(false)
    }

    /// The same, as a process on one thread.
    fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args([subcommand, "--threads=1", "--no-cycle-detection"]);
        command.arg(format!("--simd={}", self.simd));
        command
    }

    fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    let simd = args.simd.or(InstructionSet::available().last()).unwrap_or(InstructionSet::Portable);
    let bench = Bench { program: args.cellerity, simd, scratch: tempfile::tempdir()? };
    let wanted = |group| args.only.is_empty() || args.only.contains(&group);
    // Cargo runs a bench in its package's folder.
    let caller = std::env::var_os("BENCH_CALLER_DIR").unwrap_or_default();
    let as_given = |path: PathBuf| Path::new(&caller).join(path);

    println!("| Work | Cellerity ({simd}) | Beside | Its figure | Ratio | Target |");
    println!("|---|--:|---|--:|--:|---|");
    match args.lifealg.filter(|_| wanted(Group::Lifealg)) {
        Some(program) => peers::lifealg(&bench, &as_given(program))?,
        None if wanted(Group::Lifealg) => {
            println!("| avx23: not run; give `--lifealg PATH` | | | | | |")
        }
        None => {}
    }
    for (group, rows) in [
        (Group::Golly, peers::golly as fn(&Bench) -> Result<()>),
        (Group::Threads, scaling::threads),
        (Group::Sizes, scaling::odd_sizes),
        (Group::Rules, scaling::rules),
        (Group::Judges, judges::both),
    ] {
        if wanted(group) {
            rows(&bench)?;
        }
    }
    if wanted(Group::Files) {
        files::beside_golly(&bench, args.patterns.map(as_given).as_deref())?;
    }
    if wanted(Group::Ports) {
        ports::table(&bench, args.ports)?;
    }
    if wanted(Group::Limits) {
        files::growth(&bench)?;
        files::refusals(&bench)?;
    }
    Ok(())
}
