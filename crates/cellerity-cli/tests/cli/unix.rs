//! Signals, pipes, terminals and links.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::common::{Outcome, Sandbox, wait_until};

const SOUP: &str = "run --soup 300x300 --rule B36/S125:T300,300";

fn press_ctrl_c(child: Child) -> Outcome {
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_terminal_shows_progress_and_ctrl_c_saves_the_generation_reached() {
    let (sandbox, pty) = (Sandbox::new(), nix::pty::openpty(None, None).unwrap());
    let mut command =
        sandbox.command(&format!("{SOUP} -g 1e11 --no-cycle-detection --json -o out.rle"));
    let child =
        command.env("TERM", "xterm").stdout(Stdio::piped()).stderr(pty.slave).spawn().unwrap();
    drop(command);

    let (mut terminal, mut shown) = (File::from(pty.master), Vec::new());
    while !String::from_utf8_lossy(&shown).contains("%  generation") {
        let mut byte = [0];
        terminal.read_exact(&mut byte).unwrap();
        shown.extend(byte);
    }
    let outcome = press_ctrl_c(child);
    assert_eq!(outcome.status, Some(130));

    let summary: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    let generation = summary["generation"].as_str().unwrap();
    assert_eq!(
        sandbox.read("out.rle"),
        sandbox.run(&format!("{SOUP} -g {generation} -o -")).clean()
    );
}

fn generation_in(sandbox: &Sandbox, file: &str) -> u64 {
    let summary = sandbox.run(&format!("info {file} --json")).json();
    summary["generation"].as_str().unwrap().parse().unwrap()
}

/// Each run is killed a little later than the last, while it does little but save checkpoints.
#[test]
fn a_run_that_is_killed_resumes_from_its_checkpoint() {
    for (engine, rule, file) in [
        ("auto", "B36/S125:T300,300", "now.rle"),
        ("tiles", "B3/S23", "now.mc"),
        ("hashlife", "B2/S", "now.mc"),
        ("streamlife", "B3/S23", "now.rle"),
    ] {
        let (sandbox, soup) = (Sandbox::new(), format!("run --soup 300x300 --rule {rule}"));
        let flags = format!("--engine {engine} --checkpoint {file} --checkpoint-every 0.0001");
        sandbox.run(&format!("{soup} -g 0 {flags}")).clean();
        for delay in 0..4 {
            let start = generation_in(&sandbox, file);
            // Rows keep even HashLife to short steps.
            let resume = format!("run {file} --until 1e18 --every 3 {flags}");
            let mut child = sandbox.command(&resume).stdout(Stdio::null()).spawn().unwrap();
            wait_until("a checkpoint is saved", || generation_in(&sandbox, file) > start);
            std::thread::sleep(Duration::from_micros(700 * delay));
            child.kill().and_then(|()| child.wait()).unwrap();
        }
        let last = generation_in(&sandbox, file) + 50;
        assert_eq!(
            sandbox.run(&format!("run {file} --until {last} -o -")).clean(),
            sandbox.run(&format!("{soup} -g {last} -o - --engine dense")).clean(),
            "{engine}"
        );
    }
}

#[test]
fn ctrl_c_saves_the_generation_reached_on_every_engine() {
    for engine in ["auto", "tiles", "hashlife"] {
        let (sandbox, seeds) = (Sandbox::new(), "run acorn --rule B2/S");
        let flags = "--checkpoint now.mc --checkpoint-every 0.02 -o out.rle";
        let mut command = sandbox.command(&format!("{seeds} -g 1e18 --engine {engine} {flags}"));
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until("it is under way", || {
            sandbox.path("now.mc").exists() && generation_in(&sandbox, "now.mc") > 0
        });
        press_ctrl_c(child).assert_fails(130, "which is saved");
        let generation = generation_in(&sandbox, "out.rle");
        assert_eq!(generation_in(&sandbox, "now.mc"), generation);
        let again = sandbox.run(&format!("{seeds} -g {generation} -o - --engine dense"));
        assert!(again.clean() == sandbox.read("out.rle"), "{engine}");
    }
}

/// Starts a command that saves to `out.rle`, and waits until it is doing that.
fn saving(sandbox: &Sandbox, arguments: &str) -> Child {
    sandbox.write("out.rle", "old");
    let mut command = sandbox.command(arguments);
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let is_growing = |entry: fs::DirEntry| {
        entry.file_name() != "gun.mc" && entry.metadata().is_ok_and(|file| file.len() > 1000)
    };
    wait_until("saving begins", || {
        fs::read_dir(sandbox.path("")).unwrap().flatten().any(is_growing)
    });
    child
}

#[test]
fn ctrl_c_while_a_run_is_saved_lets_that_finish() {
    let sandbox = Sandbox::new();
    let outcome = press_ctrl_c(saving(&sandbox, "run --soup 14000x14000 -g 3 -o out.rle"));
    assert!(outcome.status == Some(0) && outcome.stderr.contains("still saving"), "{outcome:?}");
    assert_eq!(generation_in(&sandbox, "out.rle"), 3);
}

#[test]
fn a_save_that_is_abandoned_leaves_the_old_file() {
    // As RLE this would take many gigabytes.
    let sandbox = Sandbox::new();
    sandbox.run("run gosper-gun -g 1e10 -o gun.mc").clean();
    for (arguments, presses) in [("convert gun.mc out.rle", 1), ("run gun.mc -g 1 -o out.rle", 2)] {
        let child = saving(&sandbox, arguments);
        for _ in 1..presses {
            kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
            std::thread::sleep(Duration::from_millis(1500));
        }
        press_ctrl_c(child).assert_fails(130, "nothing was saved");
        assert_eq!((sandbox.read("out.rle"), sandbox.file_count()), ("old".into(), 2));
    }
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("out.rle", "old");
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {SOUP} -g 0 -o out.rle")]);
    let output = shell.arg(env!("CARGO_BIN_EXE_cellerity")).current_dir(sandbox.path("")).output();
    Outcome::from(output.unwrap()).assert_fails(1, "nothing was saved");
    assert_eq!((sandbox.read("out.rle"), sandbox.file_count()), ("old".into(), 1));
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("tall.in", "1000000000 0 0");
    for arguments in
        ["run --soup 2000x2000 -g 0 -o -", "run glider -g 1e18 --every 1", "judge life tall.in"]
    {
        let mut child = sandbox
            .command(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        assert_eq!(Outcome::from(child.wait_with_output().unwrap()).clean(), "");
    }
}

#[test]
fn saving_keeps_links_permissions_and_pipes() {
    let sandbox = Sandbox::new();
    sandbox.write("real.rle", "old");
    fs::set_permissions(sandbox.path("real.rle"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.rle", sandbox.path("link.rle")).unwrap();
    sandbox.run("run glider -g 0 -o link.rle").clean();
    assert!(sandbox.path("link.rle").is_symlink() && sandbox.read("real.rle").contains("3o!"));
    assert_eq!(fs::metadata(sandbox.path("real.rle")).unwrap().permissions().mode() & 0o777, 0o640);

    nix::unistd::mkfifo(&sandbox.path("pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let mut child =
        sandbox.command("run glider -g 0 -o pipe").stdout(Stdio::null()).spawn().unwrap();
    assert_eq!(sandbox.read("pipe"), sandbox.read("real.rle"));
    assert!(child.wait().unwrap().success());
    assert!(fs::metadata(sandbox.path("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn saving_to_an_open_descriptor_keeps_what_it_holds() {
    for path in ["/dev/stdout", "/dev/fd/1"] {
        let sandbox = Sandbox::new();
        sandbox.write("log", "before\n");
        let log = File::options().append(true).open(sandbox.path("log")).unwrap();
        assert!(
            sandbox
                .command(&format!("convert xp2_7 {path} -f txt"))
                .stdout(log)
                .status()
                .unwrap()
                .success()
        );
        assert_eq!(sandbox.read("log"), "before\n*\n*\n*\n");
    }
}
