//! Cellerity beside its peers, as Markdown. Start it with `bench/run`.
//!
//! The two sides of a row take turns, and each side's best time counts. A row whose answers differ
//! ends the run with an error.

mod beyond;
mod choice;
mod ecology;
mod families;
mod files;
mod find;
mod jobs;
mod judges;
mod measure;
mod objects;
mod peers;
mod plane;
mod ports;
mod python;
mod rulespace;
mod scaling;
mod soups;
mod speedups;
mod viewer;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use cellerity::{EngineKind, InstructionSet, Options};
use clap::Parser;

use self::jobs::Job;

#[derive(Parser)]
#[command(bin_name = "bench/run", about = "Cellerity beside its peers")]
struct Args {
    /// The `lifealgo` program of github.com/rokicki/lifealg; without it, its rows are left out
    #[arg(long, value_name = "PATH")]
    lifealg: Option<PathBuf>,

    /// The `apgluxe` program of apgsearch, once for each rule and symmetry that it is built for; without it, its
    /// rows are left out
    #[arg(long, value_name = "PATH")]
    apgluxe: Vec<PathBuf>,

    /// The program of github.com/Matthias-Merzenich/qfind; without it, its rows are left out
    #[arg(long, value_name = "PATH")]
    qfind: Option<PathBuf>,

    /// A folder with the six large patterns of docs/performance.md; without it, their rows are left
    /// out
    #[arg(long, value_name = "DIR")]
    patterns: Option<PathBuf>,

    /// LifeViewer's sources as one script, with its WebAssembly, and neither wrapped nor minified;
    /// without it, its row is left out
    #[arg(long, value_name = "PATH")]
    lifeviewer: Option<PathBuf>,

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

    /// The program with the features `gpu` and `mpi`.
    #[arg(long, hide = true)]
    with_features: PathBuf,

    /// A Python that has `python-lifelib`.
    #[arg(long, hide = true)]
    python: PathBuf,

    #[arg(long, hide = true)]
    rlifesrc: PathBuf,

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
    Interpreter,
    Families,
    Tables,
    Multistate,
    Community,
    Judges,
    Files,
    Tiles,
    Hashlife,
    Cores,
    Speedups,
    Caps,
    Auto,
    Ports,
    Limits,
    Apgsearch,
    Search,
    Rulespace,
    Objects,
    Find,
    Ecology,
    Python,
    OwnRules,
    Pictures,
    Viewer,
    Wasm,
    Gpu,
    GpuRules,
    Ranks,
}

/// What every row needs.
struct Bench {
    program: PathBuf,
    python: PathBuf,
    simd: InstructionSet,
    scratch: tempfile::TempDir,
}

impl Bench {
    /// The program of one of the baselines in C.
    fn compile(&self, name: &str) -> Result<PathBuf> {
        let (source, program) =
            (format!("{}/{name}.c", env!("CARGO_MANIFEST_DIR")), self.file(name));
        measure::process(Command::new("cc").args(["-O2", &source, "-o"]).arg(&program))?;
        Ok(program)
    }

    /// Every cell of every generation is really stepped, so that settling gives us no advantage.
    fn options(&self, threads: usize) -> Options {
        Options::default()
            .with_engine(EngineKind::Dense)
            .with_instruction_set(self.simd)
            .with_threads(threads)
            .with_cycle_detection(false)
    }

    /// The same, as a process on one thread.
    fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args([subcommand, "--engine=dense", "--threads=1", "--no-cycle-detection"]);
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
    let bench =
        Bench { program: args.cellerity, python: args.python, simd, scratch: tempfile::tempdir()? };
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
    match wanted(Group::Apgsearch) {
        true if args.apgluxe.is_empty() => {
            println!("| apgluxe: not run; give `--apgluxe PATH` | | | | | |")
        }
        true => {
            soups::apgsearch(&bench, &args.apgluxe.into_iter().map(as_given).collect::<Vec<_>>())?
        }
        false => {}
    }
    for (group, rows) in [
        (Group::Golly, peers::golly as fn(&Bench) -> Result<()>),
        (Group::Apgsearch, soups::high_life),
        (Group::Search, soups::threads),
        (Group::Search, soups::memory),
        (Group::Rulespace, rulespace::beside_golly),
        (Group::Ecology, ecology::steps),
        (Group::Ecology, ecology::threads),
        (Group::Threads, scaling::threads),
        (Group::Sizes, scaling::odd_sizes),
        (Group::Rules, scaling::rules),
        (Group::Interpreter, scaling::interpreter),
        (Group::Families, families::soups),
        (Group::Tables, families::table_starts),
        (Group::Multistate, families::hashlife),
        (Group::Community, families::beside_life),
        (Group::Community, families::replicators),
        (Group::Judges, judges::both),
        (Group::Tiles, plane::tiles),
        (Group::Python, python::arrays),
        (Group::OwnRules, families::ring),
        (Group::OwnRules, python::own_rules),
    ] {
        if wanted(group) {
            rows(&bench)?;
        }
    }
    if wanted(Group::Find) {
        match args.qfind {
            Some(program) => find::beside_qfind(&bench, &as_given(program))?,
            None => println!("| qfind: not run; give `--qfind PATH` | | | | | |"),
        }
        find::beside_rlifesrc(&bench, &args.rlifesrc)?;
        find::alone(&bench)?;
    }
    if wanted(Group::Gpu) {
        beyond::gpu(&args.with_features)?;
    }
    if wanted(Group::Ranks) {
        beyond::ranks(&bench, &args.with_features)?;
    }
    let (patterns, lifeviewer) = (args.patterns.map(as_given), args.lifeviewer.map(as_given));
    if wanted(Group::Objects) {
        objects::rows(&bench, patterns.as_deref())?;
    }
    if wanted(Group::Files) {
        files::beside_golly(&bench, patterns.as_deref())?;
    }
    let large =
        patterns.as_ref().map_or(Ok(Vec::new()), |folder| Job::large_patterns(&bench, folder))?;
    for (group, rows) in [
        (Group::Hashlife, plane::hashlife as fn(&Bench, &[Job]) -> Result<()>),
        (Group::Cores, plane::threads),
        (Group::Caps, plane::caps),
    ] {
        match wanted(group) {
            true if large.is_empty() => {
                println!("| the large patterns: not run; give `--patterns DIR` | | | | | |")
            }
            true => rows(&bench, &large)?,
            false => {}
        }
    }
    if wanted(Group::Speedups) {
        speedups::table(&bench, &large)?;
    }
    if wanted(Group::GpuRules) {
        beyond::gpu_rules(&bench, &args.with_features)?;
    }
    if wanted(Group::Auto) {
        choice::table(&bench, &large)?;
    }
    if wanted(Group::Ports) {
        ports::table(&bench, args.ports)?;
    }
    if wanted(Group::Pictures) {
        viewer::pictures(&bench, patterns.as_deref())?;
    }
    if wanted(Group::Viewer) {
        viewer::browser(&bench, patterns.as_deref())?;
    }
    if wanted(Group::Wasm) {
        viewer::engine(&bench, patterns.as_deref(), lifeviewer.as_deref())?;
    }
    if wanted(Group::Limits) {
        files::growth(&bench)?;
        files::refusals(&bench)?;
    }
    Ok(())
}
