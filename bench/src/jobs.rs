//! Runs on the infinite plane, and our program's report of one.

use std::cell::OnceCell;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cellerity::{EngineKind, Options, Pattern, PatternFile, Rule, Soup, Universe};

use crate::Bench;

/// Every program's cap, unless a row is about the cap. No run reaches it.
pub(crate) const MEMORY_MIB: u64 = 8000;

pub(crate) struct Job {
    pub(crate) name: String,
    pub(crate) file: PathBuf,
    pub(crate) generations: u64,
    /// Where the cells repeat, and the time of their steps is what is wanted.
    must_step: bool,
    /// What every run must give.
    population: OnceCell<u64>,
}

pub(crate) struct Report {
    /// Of the whole process, and of stepping alone.
    pub(crate) seconds: f64,
    pub(crate) stepping: f64,
}

impl Job {
    pub(crate) fn new(name: String, file: PathBuf, generations: u64) -> Self {
        Job { name, file, generations, must_step: false, population: OnceCell::new() }
    }

    /// The Demonoid is last. They are unpacked first, since lifelib reads no gzip.
    pub(crate) fn large_patterns(bench: &Bench, folder: &Path) -> Result<Vec<Job>> {
        let unpack = |(name, stem, exponent): (&str, &str, u32)| {
            let (file, packed) = (bench.file(&format!("{stem}.mc")), format!("{stem}.mc.gz"));
            let mut gzip = Command::new("gzip");
            gzip.arg("-dc").arg(folder.join(&packed)).stdout(File::create(&file)?);
            ensure!(gzip.status()?.success(), "cannot unpack {packed}");
            Ok(Job::new(format!("{name}, 2^{exponent}"), file, 1 << exponent))
        };
        [
            ("pi calculator", "pi", 30),
            ("Gemini", "gemini", 16),
            ("Caterpillar", "caterpillar", 8),
            ("Waterbear", "waterbear", 14),
            ("OTCA metapixels", "otca_1", 24),
            ("Demonoid", "0hd-demonoid-p438852", 19),
        ]
        .into_iter()
        .map(unpack)
        .collect()
    }

    pub(crate) fn soup(bench: &Bench) -> Result<Job> {
        let (soup, file) = (Soup::new(1024, 1024)?.with_seed(1), bench.file("plane.rle"));
        Universe::from_soup(&soup, &Rule::life(), &Options::default())?
            .write_rle(File::create(&file)?)?;
        Ok(Job::new("1024² soup, 10^4".into(), file, 10_000))
    }

    /// A block every eight cells, but for a diagonal lane round the torus, with a glider in it.
    pub(crate) fn blocks(bench: &Bench, side: i64) -> Result<Job> {
        let places = || (-side / 2..side / 2).step_by(8);
        let is_clear_of_lane = |&(x, y): &(i64, i64)| (x - y + 8).rem_euclid(side) > 16;
        let blocks = places().flat_map(|y| places().map(move |x| (x, y))).filter(is_clear_of_lane);
        let cells = blocks.flat_map(|(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]);
        let field = Pattern::from_live_cells(cells)?.union(&"bo$2bo$3o!".parse()?);
        let file = bench.file(&format!("blocks-{side}.rle"));
        PatternFile::new(field, format!("B3/S23:T{side}").parse()?).save(&file)?;
        let job = Job::new(format!("a glider in {side}² of blocks, 2^21"), file, 1 << 21);
        Ok(Job { must_step: true, ..job })
    }

    pub(crate) fn check(&self, population: u64) -> Result<()> {
        let first = *self.population.get_or_init(|| population);
        ensure!(population == first, "{}: {population} cells, and {first} before", self.name);
        Ok(())
    }

    pub(crate) fn run(&self, bench: &Bench, engine: EngineKind, threads: usize) -> Result<Report> {
        let mut command = self.command(bench, engine, threads, MEMORY_MIB);
        self.report(&mut command, f64::INFINITY)?.with_context(|| format!("{command:?} has failed"))
    }

    pub(crate) fn command(
        &self,
        bench: &Bench,
        engine: EngineKind,
        threads: usize,
        memory_mib: u64,
    ) -> Command {
        let mut command = Command::new(&bench.program);
        command.arg("run").arg(&self.file).arg("--json").args([
            format!("--generations={}", self.generations),
            format!("--engine={engine}"),
            format!("--threads={threads}"),
            format!("--memory={memory_mib}M"),
            format!("--simd={}", bench.simd),
        ]);
        command.args(self.must_step.then_some("--no-cycle-detection"));
        command
    }

    /// `None` if the command fails, or is stopped after `limit` seconds.
    pub(crate) fn report(&self, command: &mut Command, limit: f64) -> Result<Option<Report>> {
        let start = Instant::now();
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if limit == f64::INFINITY => break child.wait()?,
                None if start.elapsed().as_secs_f64() > limit => child.kill()?,
                None => std::thread::sleep(Duration::from_micros(500)),
            }
        };
        let (seconds, mut text) = (start.elapsed().as_secs_f64(), String::new());
        if !status.success() {
            return Ok(None);
        }
        child.stdout.context("there is no pipe")?.read_to_string(&mut text)?;
        let summary: serde_json::Value = serde_json::from_str(&text)?;
        let text = |key| summary[key].as_str().with_context(|| format!("there is no {key}"));
        self.check(text("population")?.parse()?)?;
        let stepping = summary["seconds"].as_f64().context("there is no time")?;
        Ok(Some(Report { seconds, stepping }))
    }
}
