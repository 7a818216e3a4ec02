//! Running the program in a folder of its own, and checking what it printed.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

/// An empty folder to run the program in.
pub(crate) struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        #[cfg(unix)]
        keep_ignored_signals_from_children();
        Sandbox(tempfile::tempdir().unwrap())
    }

    /// The arguments are separated by spaces.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cellerity"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        // Drawings, and results that cannot be saved where they should be, go to the home folder.
        command.env("HOME", self.0.path()).env_remove("XDG_STATE_HOME");
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Outcome {
        self.run_on(arguments, "")
    }

    pub(crate) fn run_on(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        let mut stdin: File = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).unwrap();
        self.command(arguments).stdin(stdin).output().unwrap().into()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }
}

/// `nohup` and a script's `&` start the tests with signals ignored, and the program would leave them so. A
/// handler that does nothing serves them as well, and is not inherited.
#[cfg(unix)]
#[allow(unsafe_code)]
fn keep_ignored_signals_from_children() {
    use nix::sys::signal::{SigHandler, Signal, signal};
    extern "C" fn do_nothing(_: std::ffi::c_int) {}
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for kind in [Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT] {
            // SAFETY: the handler does nothing, and the tests install no other.
            unsafe {
                if signal(kind, SigHandler::SigDfl) == Ok(SigHandler::SigIgn) {
                    signal(kind, SigHandler::Handler(do_nothing)).unwrap();
                }
            }
        }
    });
}

impl From<std::process::Output> for Outcome {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    /// What a run printed that succeeded without a warning.
    #[track_caller]
    pub(crate) fn clean(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self.stdout
    }

    #[track_caller]
    pub(crate) fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.clean()).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_fails(&self, status: i32, message: &str) {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "{message}: {self:?}"
        );
    }
}

pub(crate) fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !has_happened() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(1));
    }
}
