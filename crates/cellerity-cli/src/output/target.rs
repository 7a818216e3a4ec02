//! Where a result is written, and in which format.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cellerity::{Checkpoint, Destination, Format, Metadata, Rule, Warning};

use crate::interrupt::{Interrupt, StopAt};
use crate::output::{message, progress};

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
        Self::prepare_for_results(path, |_| false)
    }

    /// Checks now that `path` can be written. A job's results there can be replaced only if
    /// `is_included` finds them among the new ones.
    pub(crate) fn prepare_for_results(
        path: &Path,
        is_included: impl FnOnce(File) -> bool,
    ) -> Result<Self> {
        let is_dash = ["-", "/dev/stdout"].iter().any(|name| path == Path::new(name));
        let name = if is_dash { "standard output".into() } else { path.display().to_string() };
        let open = || {
            let destination = Destination::new(path)?;
            Checkpoint::check_replaceable(path, is_included).map(|()| destination)
        };
        let destination = (!is_dash).then(open).transpose();
        let destination = destination.with_context(|| format!("cannot write {name}"))?;
        Ok(Target { name, destination })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_standard_output(&self) -> bool {
        self.destination.is_none()
    }

    /// Whether it is a file, and not a stream.
    pub(crate) fn is_atomic(&self) -> bool {
        self.destination.as_ref().is_some_and(Destination::is_atomic)
    }

    /// Saves what `write` writes, and shows how many bytes that is if that takes long.
    pub(crate) fn save<T>(
        &self,
        interrupt: &Interrupt,
        stop_at: StopAt,
        write: impl FnOnce(&mut dyn Write) -> cellerity::Result<T>,
    ) -> Result<T> {
        self.save_with(interrupt, stop_at, write, watch_save(interrupt))
    }

    /// Saves through a `write` that does the work as it goes, and shows its own progress.
    pub(crate) fn stream<T>(
        &self,
        interrupt: &Interrupt,
        stop_at: StopAt,
        write: impl FnOnce(&mut dyn Write) -> cellerity::Result<T>,
    ) -> Result<T> {
        self.save_with(interrupt, stop_at, write, |_| interrupt.flow())
    }

    fn save_with<T>(
        &self,
        interrupt: &Interrupt,
        stop_at: StopAt,
        write: impl FnOnce(&mut dyn Write) -> cellerity::Result<T>,
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<T> {
        let name = &self.name;
        match &self.destination {
            Some(file) if file.is_atomic() => (interrupt
                .deferred(stop_at, || file.save_with(write, watch)))
            .with_context(|| format!("nothing was saved to {name}")),
            Some(stream) => stream.save(write).with_context(|| format!("cannot write {name}")),
            None => {
                write(&mut io::stdout().lock()).with_context(|| format!("cannot write to {name}"))
            }
        }
    }
}

/// Shows a save's progress, and stops it when that is asked for.
pub(crate) fn watch_save(interrupt: &Interrupt) -> impl FnMut(u64) -> ControlFlow<()> {
    let mut show = progress::saving();
    move |bytes| {
        show(bytes);
        interrupt.flow()
    }
}

/// Whether two names lead to one file, which need not exist yet.
pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        let in_folder =
            || Some(fs::canonicalize(path.with_file_name(".")).ok()?.join(path.file_name()?));
        fs::canonicalize(path).ok().or_else(in_folder)
    };
    place(one).is_some_and(|one| Some(one) == place(other))
}

/// Where a run that has stopped short saves what was meant for `path`, which may hold a finished one:
/// `out.partial.rle` for `out.rle`, or `out.partial-2.rle` and so on if that is taken.
pub(crate) fn partial_name(path: &Path) -> PathBuf {
    let is_packed = path.extension().is_some_and(|name| name.eq_ignore_ascii_case("gz"));
    let unpacked = if is_packed { path.with_extension("") } else { path.into() };
    // A name with no extension is RLE.
    let extension = unpacked.extension().map_or("rle".into(), |name| name.to_string_lossy());
    let numbered = |number| {
        let number = if number == 1 { String::new() } else { format!("-{number}") };
        unpacked.with_extension(format!(
            "partial{number}.{extension}{}",
            if is_packed { ".gz" } else { "" }
        ))
    };
    (1u64..).map(numbered).find(|name| name.symlink_metadata().is_err()).expect("a name is free")
}

/// Tells the user of a [`partial_name`].
pub(crate) fn note_partial(path: &Path, partial: &Path) {
    let [path, partial] = [path, partial].map(Path::display);
    message::print(
        "note",
        format_args!("{path} is left as it was, and the unfinished run is in {partial}"),
    );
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

    /// Checks now that `path` can be written in `format`, or else in that of its extension.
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
        self.target.is_atomic()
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

    /// Saves a pattern, and prints the warnings that `write` returns.
    pub(crate) fn save(
        &self,
        interrupt: &Interrupt,
        stop_at: StopAt,
        write: impl FnOnce(&mut dyn Write, Format) -> cellerity::Result<Vec<Warning>>,
    ) -> Result<()> {
        let warnings = self.target.save(interrupt, stop_at, |output| write(output, self.format))?;
        warnings.iter().for_each(|warning| message::print("warning", warning));
        Ok(())
    }
}
