//! Taking over the terminal, and giving it back however the program ends.

use std::io::{self, IsTerminal, Stdout};

use anyhow::{Context, Result, ensure};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute, style};
use ratatui::layout::Size;

pub(super) fn check() -> Result<()> {
    ensure!(
        io::stdout().is_terminal(),
        "standard output is no terminal; `cellerity render` draws to a file"
    );
    ensure!(
        !std::env::var("TERM").is_ok_and(|name| name == "dumb"),
        "this terminal cannot move its cursor"
    );
    Ok(())
}

pub(super) struct Terminal(ratatui::Terminal<CrosstermBackend<Stdout>>);

impl Terminal {
    pub(super) fn enter() -> Result<Self> {
        restore_on_signals()?;
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let _no_more_frames = io::stdout().lock();
            restore();
            report(panic);
            // It may be the player's thread, without which nothing goes on.
            std::process::exit(101);
        }));
        // Made first, so that it is dropped if what follows fails.
        let terminal = Terminal(ratatui::Terminal::new(CrosstermBackend::new(io::stdout()))?);
        let _no_signal_meanwhile = io::stdout().lock();
        terminal::enable_raw_mode().context("cannot read keys from this terminal")?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        Ok(terminal)
    }

    pub(super) fn size(&self) -> Result<Size> {
        Ok(self.0.size()?)
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> Result<()> {
        let _whole_frame = io::stdout().lock();
        self.0.draw(draw)?;
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// If the terminal has gone, there is nothing to restore.
fn restore() {
    let _ = execute!(
        io::stdout(),
        DisableMouseCapture,
        style::ResetColor,
        LeaveAlternateScreen,
        cursor::Show
    );
    let _ = terminal::disable_raw_mode();
}

/// On a thread of its own, since the viewer's may be in a slow frame.
#[cfg(unix)]
fn restore_on_signals() -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _no_more_frames = io::stdout().lock();
            restore();
            std::process::exit(128 + signal);
        }
    });
    Ok(())
}

#[cfg(not(unix))]
fn restore_on_signals() -> Result<()> {
    Ok(())
}
