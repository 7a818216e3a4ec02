//! Where a result is written, and in which format.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cellerity::{Destination, Format, Metadata, Rule, Warning};

use crate::interrupt::{Interrupt, StopAt};
use crate::{message, progress};

#[derive(clap::Args)]
pub(crate) struct FormatArg {
    /// rle, mc, cells, txt (a bare picture), lif (Life 1.06) or apgcode [default: from the output's
    /// extension, or rle]
    #[arg(short, long, requires = "output", value_parser = parse_format)]
    pub(crate) format: Option<Format>,
}

fn parse_format(text: &str) -> cellerity::Result<Format> {
    let format: Format = text.parse()?;
    format.check_writable(&Rule::life()).map(|()| format)
}

/// Somewhere that has been found fit to write to.
pub(crate) struct Target {
    name: String,
    /// `None` for standard output.
    destination: Option<Destination>,
}

impl Target {
    /// Checks now that `path` can be written, so that a long run is not wasted.
    pub(crate) fn prepare(path: &Path) -> Result<Self> {
        let is_dash = ["-", "/dev/stdout"].iter().any(|name| path == Path::new(name));
        let name = if is_dash { "standard output".into() } else { path.display().to_string() };
        let destination = (!is_dash).then(|| Destination::new(path)).transpose();
        let destination = destination.with_context(|| format!("cannot write {name}"))?;
        Ok(Target { name, destination })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_standard_output(&self) -> bool {
        self.destination.is_none()
    }

    pub(crate) fn save<T>(
        &self,
        interrupt: &Interrupt,
        stop_at: StopAt,
        write: impl FnOnce(&mut dyn Write) -> cellerity::Result<T>,
    ) -> Result<T> {
        let name = &self.name;
        match &self.destination {
            Some(file) if file.is_atomic() => {
                let save = || file.save(|output| write(&mut Interruptible { output, interrupt }));
                (interrupt.deferred(stop_at, save))
                    .with_context(|| format!("nothing was saved to {name}"))
            }
            Some(stream) => stream.save(write).with_context(|| format!("cannot write {name}")),
            None => {
                write(&mut io::stdout().lock()).with_context(|| format!("cannot write to {name}"))
            }
        }
    }
}

pub(crate) fn names_parts(path: &Path) -> bool {
    path.extension().is_some_and(|name| name.eq_ignore_ascii_case("parts"))
}

/// A target for a pattern, with its format.
pub(crate) struct Output {
    path: PathBuf,
    target: Target,
    format: Format,
}

impl Output {
    pub(crate) fn prepare(path: &Path, format: &FormatArg) -> Result<Self> {
        Self::prepare_as(path, format.format)
    }

    /// The same; with no format, that of the extension.
    pub(crate) fn prepare_as(path: &Path, format: Option<Format>) -> Result<Self> {
        ensure!(
            !names_parts(path) || format.is_some(),
            "cannot write {0}: only run writes parts, as in `cellerity run PATTERN -g 0 -o {0}`",
            path.display()
        );
        let target = Target::prepare(path)?;
        let format = (format.map_or_else(|| Format::from_path(path), Ok))
            .and_then(|format| format.check_writable(&Rule::life()).map(|()| format))
            .with_context(|| format!("cannot write {}", target.name))?;
        Ok(Output { path: path.into(), target, format })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_standard_output(&self) -> bool {
        self.target.is_standard_output()
    }

    pub(crate) fn is_atomic(&self) -> bool {
        self.target.destination.as_ref().is_some_and(Destination::is_atomic)
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    /// Checks now that whatever `rule` leads to can be written.
    pub(crate) fn check_rule(&self, rule: &Rule) -> Result<()> {
        self.format
            .check_writable(rule)
            .with_context(|| format!("cannot write {}", self.target.name))
    }

    /// A file keeps its comments as they are, but a terminal must not be sent control characters.
    pub(crate) fn make_safe(&self, metadata: &mut Metadata) {
        if self.is_standard_output() && io::stdout().is_terminal() {
            let labels = metadata.name.iter_mut().chain(&mut metadata.author);
            labels.chain(&mut metadata.comments).for_each(|text| *text = message::escaped(text));
        }
    }

    /// `write` returns the warnings.
    pub(crate) fn save(
        &self,
        interrupt: &Interrupt,
        stop_at: StopAt,
        write: impl FnOnce(&mut dyn Write, Format) -> cellerity::Result<Vec<Warning>>,
    ) -> Result<()> {
        let warnings = self.target.save(interrupt, stop_at, |output| match self.is_atomic() {
            true => write(&mut progress::saving(output), self.format),
            false => write(output, self.format),
        })?;
        warnings.iter().for_each(|warning| message::print("warning", warning));
        Ok(())
    }
}

struct Interruptible<'a, W> {
    output: W,
    interrupt: &'a Interrupt,
}

impl<W: Write> Write for Interruptible<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.interrupt.is_requested() {
            return Err(io::Error::other("saving was stopped"));
        }
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
