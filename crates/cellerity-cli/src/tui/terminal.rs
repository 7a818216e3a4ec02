//! Taking over the terminal, and giving it back however the program ends.

use std::io::{self, IsTerminal, Stdout};
use std::mem::ManuallyDrop;

use anyhow::{Context, Result, ensure};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute, style};
use ratatui::layout::Size;

use crate::interrupt::Interrupt;

pub(crate) fn check() -> Result<()> {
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

/// ratatui's own `Drop` would panic if the terminal has gone, and does nothing that ours does not.
pub(super) struct Terminal(ManuallyDrop<ratatui::Terminal<CrosstermBackend<Stdout>>>);

impl Terminal {
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub(super) fn enter(interrupt: &'static Interrupt) -> Result<Self> {
        #[cfg(unix)]
        leave_on_signals(interrupt)?;
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let _no_more_frames = io::stdout().lock();
            restore();
            report(panic);
            // It may be the player's thread, without which nothing goes on.
            std::process::exit(101);
        }));
        // Made first, so that it is dropped if what follows fails.
        let terminal = Terminal(ManuallyDrop::new(ratatui::Terminal::new(CrosstermBackend::new(
            io::stdout(),
        ))?));
        take_over()?;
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

    /// Ctrl-Z. It returns when the shell brings the program back.
    pub(super) fn suspend(&mut self) -> Result<()> {
        restore();
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
        take_over()?;
        // So that all of the next frame is sent.
        let whole = self.size()?.into();
        Ok(self.0.resize(whole)?)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn take_over() -> Result<()> {
    let _no_signal_meanwhile = io::stdout().lock();
    terminal::enable_raw_mode().context("cannot read keys from this terminal")?;
    Ok(execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?)
}

/// If the terminal has gone, there is nothing to restore.
fn restore() {
    let _ = terminal::disable_raw_mode();
    let _ = execute!(
        io::stdout(),
        DisableMouseCapture,
        style::ResetColor,
        LeaveAlternateScreen,
        cursor::Show
    );
}

/// Waits for signals on a thread of its own, since the viewer's may be in a slow frame.
/// A hang-up does not always bring a
/// signal, so that is looked for too.
#[cfg(unix)]
fn leave_on_signals(interrupt: &'static Interrupt) -> Result<()> {
    use std::thread::{sleep, spawn};
    use std::time::Duration;

    use signal_hook::consts::{SIGHUP, SIGQUIT};

    let quit = Some(SIGQUIT).filter(|&signal| !crate::interrupt::is_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(quit)?;
    spawn(move || {
        let status = loop {
            match signals.pending().next() {
                Some(signal) => break 128 + signal,
                None if interrupt.was_signalled() => break interrupt.exit_status(),
                None if !io::stdout().is_terminal() => break 128 + SIGHUP,
                None => sleep(Duration::from_millis(50)),
            }
        };
        // A terminal that is not being read would keep the restoring waiting for ever.
        spawn(move || {
            sleep(Duration::from_secs(3));
            let _ = terminal::disable_raw_mode();
            signal_hook::low_level::exit(status)
        });
        let _no_more_frames = io::stdout().lock();
        restore();
        std::process::exit(status);
    });
    Ok(())
}
