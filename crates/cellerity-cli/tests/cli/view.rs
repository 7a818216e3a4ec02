//! `cellerity view`, in a pseudo-terminal whose output goes through a terminal emulator.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{LocalFlags, tcgetattr};

use crate::common::Sandbox;

struct Terminal {
    child: Child,
    keyboard: File,
    device: File,
    /// The screen, and all that has been sent to it.
    shown: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
}

impl Terminal {
    fn start(sandbox: &Sandbox, arguments: &str, environment: &[(&str, &str)]) -> Self {
        let size = nix::pty::Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        let pty = nix::pty::openpty(&size, None).unwrap();
        let (keyboard, device) = (File::from(pty.master), File::from(pty.slave));
        // As under a shell, it is the program's own terminal, which signals a change of size.
        let mut command = Command::new("setsid");
        command
            .args(["--ctty", env!("CARGO_BIN_EXE_cellerity"), "view"])
            .args(arguments.split(' '));
        command
            .current_dir(sandbox.path(""))
            .env_clear()
            .env("TERM", "xterm")
            .envs(environment.iter().copied());
        let end = || device.try_clone().unwrap();
        let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();

        let shown = Arc::new(Mutex::new((vt100::Parser::new(side(24), side(80), 0), Vec::new())));
        let (mut output, screen) = (keyboard.try_clone().unwrap(), Arc::clone(&shown));
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                let (parser, all) = &mut *screen.lock().unwrap();
                parser.process(&bytes[..count]);
                all.extend(&bytes[..count]);
            }
        });
        let terminal = Terminal { child, keyboard, device, shown };
        terminal.wait_for_text("? help");
        terminal
    }

    fn type_in(&self, keys: &str) {
        (&self.keyboard).write_all(keys.as_bytes()).unwrap();
    }

    #[track_caller]
    fn wait_for(&self, is_so: impl Fn(&vt100::Screen) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let screen = self.shown.lock().unwrap().0.screen().clone();
            if is_so(&screen) {
                return;
            }
            assert!(Instant::now() < deadline, "the screen stayed as\n{}", screen.contents());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    #[track_caller]
    fn wait_for_text(&self, text: &str) {
        self.wait_for(|screen| screen.contents().contains(text));
    }

    /// Until these lines start at this column and row, and no other cell is drawn.
    #[track_caller]
    fn wait_for_cells(&self, [column, row]: [usize; 2], lines: &[&str]) {
        let indented = lines.iter().map(|line| " ".repeat(column) + line);
        let expected = "\n".repeat(row) + &indented.collect::<Vec<_>>().join("\n");
        self.wait_for(|screen| {
            let (rows, columns) = screen.size();
            let lines = screen
                .rows(0, columns.get())
                .take(usize::from(rows.get()) - 1)
                .map(|line| line.trim_end().to_owned());
            lines.collect::<Vec<_>>().join("\n").trim_end() == expected
        });
    }

    fn resize(&self, columns: u16, rows: u16) {
        self.shown.lock().unwrap().0.screen_mut().set_size(side(rows), side(columns));
        let size = ["cols".into(), columns.to_string(), "rows".into(), rows.to_string()];
        assert!(
            Command::new("stty")
                .args(size)
                .stdin(self.device.try_clone().unwrap())
                .status()
                .unwrap()
                .success()
        );
    }

    fn is_raw(&self) -> bool {
        !tcgetattr(&self.keyboard)
            .unwrap()
            .local_flags
            .contains(LocalFlags::ECHO | LocalFlags::ICANON)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn side(characters: u16) -> std::num::NonZero<u16> {
    characters.try_into().unwrap()
}

const GLIDER: [&str; 2] = [" ▀▄", "▀▀▀"];

#[test]
fn it_steps_plays_and_goes_to_a_generation() {
    let terminal = Terminal::start(&Sandbox::new(), "glider --paused", &[]);
    terminal.wait_for_text("paused  │ gen 0 │ pop 5 │ 15 a second │ 1:1 │ B3/S23 │ Glider");
    terminal.wait_for_cells([39, 11], &GLIDER);
    terminal.type_in("nnnnnnnn");
    terminal.wait_for_cells([41, 12], &GLIDER);
    terminal.type_in("p");
    terminal.wait_for_text("gen 7 ");
    terminal.type_in("g1e30\r");
    terminal.wait_for_text("paused  │ gen 1.000e30");
    terminal.type_in("f--");
    terminal.wait_for_cells([39, 11], &GLIDER);
    terminal.type_in("gten\r");
    terminal.wait_for_text("\"ten\" is not a whole number");
    terminal.type_in("r]]]");
    terminal.wait_for_text("gen 0 │ pop 5 │ 2 a frame");
    terminal.type_in(" ");
    terminal.wait_for(|screen| {
        screen.contents().contains("playing") && !screen.contents().contains("gen 0")
    });
    terminal.type_in(" ?");
    terminal.wait_for_text("paused");
    terminal.wait_for_text("half blocks or braille");
}

#[test]
fn it_pans_zooms_and_follows_a_resize() {
    let terminal = Terminal::start(&Sandbox::new(), "glider --paused", &[]);
    terminal.type_in("\x1b[C\x1b[A");
    terminal.wait_for_cells([31, 15], &GLIDER);
    // A drag of the mouse.
    terminal.type_in("\x1b[<0;10;10M\x1b[<32;18;6M\x1b[<0;18;6m");
    terminal.wait_for_cells([39, 11], &GLIDER);
    terminal.type_in("+");
    terminal.wait_for_cells([37, 10], &["  ██", "    ██", "██████"]);
    terminal.type_in("b--");
    terminal.wait_for_cells([39, 11], &["⢀⣢"]);
    terminal.type_in("b+");
    for (columns, rows) in [(4, 3), (120, 40)] {
        terminal.resize(columns, rows);
    }
    terminal.wait_for_cells([59, 19], &GLIDER);
    terminal.wait_for(|screen| screen.contents_between(39, 110, 39, 120).contains("? help"));
}

#[test]
fn colours_are_those_that_the_terminal_has() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "Red.rule",
        "@RULE Red\n@TABLE\nn_states:3\nneighborhood:vonNeumann\n\
         symmetries:none\n010001\n@COLORS\n1 255 0 0\n2 0 0 255\n",
    );
    sandbox.write("red.rle", "x = 1, y = 2, rule = Red\nA$B!");
    use vt100::Color;
    for (environment, ink, paper) in [
        (&[("COLORTERM", "truecolor")][..], Color::Rgb(255, 0, 0), Color::Rgb(0, 0, 255)),
        (&[], Color::Idx(196), Color::Idx(21)),
        (&[("NO_COLOR", "1")], Color::Default, Color::Default),
    ] {
        let terminal = Terminal::start(&sandbox, "red.rle --paused", environment);
        terminal.wait_for(|screen| {
            screen.cell(11, 40).is_some_and(|cell| {
                (cell.fgcolor(), cell.bgcolor()) == (ink, paper) && cell.contents() != " "
            })
        });
    }
}

#[test]
fn every_way_out_restores_the_terminal() {
    let signals = [Signal::SIGTERM, Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT];
    let ways = [(Ok("q"), 0), (Ok("\x03"), 130)]
        .into_iter()
        .chain(signals.map(|signal| (Err(signal), 128 + signal as i32)));
    for (way, status) in ways {
        let mut terminal = Terminal::start(&Sandbox::new(), "--soup 300 --rule B2/S", &[]);
        terminal.type_in("g1e18\r");
        terminal.wait_for(|screen| {
            screen.alternate_screen()
                && screen.hide_cursor()
                && screen.contents().contains("running")
        });
        assert!(terminal.is_raw());
        match way {
            Ok(keys) => terminal.type_in(keys),
            Err(signal) => {
                kill(nix::unistd::Pid::from_raw(terminal.child.id() as i32), signal).unwrap()
            }
        }
        assert_eq!(terminal.child.wait().unwrap().code(), Some(status));
        terminal.wait_for(|screen| {
            let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && !has_mouse
                && screen.contents().is_empty()
        });
        assert!(!terminal.is_raw(), "{way:?}");
    }
}

#[test]
fn no_control_character_of_a_file_reaches_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", "#N \x1b]0;x\x07\u{9b}2J\n#O who\u{202e}\x1bc\nx = 3, y = 1\n3o!");
    let terminal = Terminal::start(&sandbox, "a.rle --paused", &[]);
    terminal.type_in("?");
    terminal.wait_for_text("who");
    let sent = String::from_utf8_lossy(&terminal.shown.lock().unwrap().1).into_owned();
    assert!(
        ["\x1b]", "\x1bc", "\x07", "\u{9b}", "\u{202e}"]
            .iter()
            .all(|control| !sent.contains(control))
    );
}

#[test]
fn a_flood_of_input_is_all_taken() {
    let terminal = Terminal::start(&Sandbox::new(), "glider --paused", &[]);
    terminal.type_in(&("x".repeat(3000) + "n"));
    terminal.wait_for_text("gen 1 ");
}

#[test]
fn it_ends_when_the_terminal_goes_without_a_signal() {
    let pty = nix::pty::openpty(None, None).unwrap();
    nix::fcntl::fcntl(&pty.master, nix::fcntl::F_SETFD(nix::fcntl::FdFlag::FD_CLOEXEC)).unwrap();
    let (mut screen, device) = (File::from(pty.master), File::from(pty.slave));
    let (sandbox, end) = (Sandbox::new(), || device.try_clone().unwrap());
    let mut command = sandbox.command("view glider --paused");
    let mut child =
        command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
    screen.read_exact(&mut [0]).unwrap();
    drop(screen);
    crate::common::wait_until("it ends", || child.try_wait().unwrap().is_some());
    assert!(matches!(child.wait().unwrap().code(), Some(1 | 129)));
}

#[test]
fn without_a_terminal_it_says_so() {
    Sandbox::new().run("view glider").assert_fails(1, "standard output is no terminal");
}
