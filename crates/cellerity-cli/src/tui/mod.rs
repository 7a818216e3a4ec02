//! The terminal viewer behind `cellerity view`.
//!
//! It may use `output`, `interrupt` and `player_thread`. It plays the same document as the browser's
//! page, but reads the player's status itself and so needs no protocol.

mod camera;
mod cells;
mod colours;
mod screen;
mod terminal;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Result, bail};
use cellerity::Theme;
use cellerity_player::life::{Document, Goal};
use cellerity_player::{Handle, Playable};
use ratatui::crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind,
};

use self::camera::Camera;
use self::colours::Depth;
use self::terminal::Terminal;
pub(crate) use self::terminal::check as check_terminal;
use crate::interrupt::{Interrupt, StopAt};
use crate::player_thread::{self, Priority};

struct Viewer {
    player: Handle<Document>,
    camera: Camera,
    theme: Theme,
    depth: Depth,
    /// Whether the camera is fitted again for every frame.
    tracks: bool,
    shows_help: bool,
    /// The generation to go to, while it is typed.
    prompt: Option<String>,
    /// Shown until the next key.
    notice: Option<String>,
    /// The character on which the mouse holds the cells.
    grip: Option<[u16; 2]>,
}

enum Outcome {
    GoOn,
    Suspend,
    Quit,
    Interrupted,
}

/// Plays a document until the user quits.
pub(crate) fn show(
    document: Document,
    is_paused: bool,
    theme: Theme,
    interrupt: &'static Interrupt,
) -> Result<()> {
    let has_changed = Arc::new(AtomicBool::new(true));
    let flag = Arc::clone(&has_changed);
    let player =
        player_thread::spawn(document, Priority::Low, move || flag.store(true, Ordering::Relaxed))?;
    if !is_paused {
        player.play();
    }
    // The terminal hears the signal itself, so that it is restored first.
    let outcome = interrupt.deferred(StopAt::FirstSignal, || {
        let mut terminal = Terminal::enter(interrupt)?;
        let camera =
            Camera::for_first_frame(&player.status().moment, screen::room(terminal.size()?));
        let viewer = Viewer {
            player,
            camera,
            theme,
            depth: Depth::of_this_terminal(),
            tracks: false,
            shows_help: false,
            prompt: None,
            notice: None,
            grip: None,
        };
        viewer.run(&mut terminal, &has_changed)
    })?;
    if let Outcome::Interrupted = outcome {
        std::process::exit(crate::interrupt::CTRL_C_STATUS);
    }
    Ok(())
}

impl Viewer {
    fn run(mut self, terminal: &mut Terminal, has_changed: &AtomicBool) -> Result<Outcome> {
        const BETWEEN_CHECKS: Duration = Duration::from_millis(10);
        let _viewer = self.player.add_viewer();
        loop {
            if has_changed.swap(false, Ordering::Relaxed) {
                let status = self.player.status();
                self.camera.resize(screen::room(terminal.size()?));
                if self.tracks {
                    self.camera.fit(&status.moment);
                }
                terminal.draw(|frame| screen::draw(frame, &self, &status))?;
            }
            // All that has been typed is taken before the next frame, which may be slow.
            let mut wait = BETWEEN_CHECKS;
            while event::poll(std::mem::replace(&mut wait, Duration::from_micros(100)))? {
                has_changed.store(true, Ordering::Relaxed);
                match event::read()? {
                    Event::Key(key) if !key.is_release() => match self.press(key) {
                        Ok(Outcome::GoOn) => {}
                        Ok(Outcome::Suspend) => terminal.suspend()?,
                        Ok(outcome) => return Ok(outcome),
                        Err(error) => self.notice = Some(format!("{error:#}")),
                    },
                    Event::Mouse(mouse) => self.point(mouse),
                    _ => {}
                }
            }
        }
    }

    fn press(&mut self, key: KeyEvent) -> Result<Outcome> {
        self.notice = None;
        if key.modifiers.contains(KeyModifiers::CONTROL) {
            return Ok(match key.code {
                KeyCode::Char('c') => Outcome::Interrupted,
                KeyCode::Char('z') => Outcome::Suspend,
                _ => Outcome::GoOn,
            });
        } else if let Some(text) = self.prompt.take() {
            return self.type_generation(text, key.code).map(|()| Outcome::GoOn);
        }
        let (status, had_help) = (self.player.status(), std::mem::take(&mut self.shows_help));
        match key.code {
            KeyCode::Char('?') | KeyCode::F(1) => self.shows_help = !had_help,
            KeyCode::Esc if had_help => {}
            KeyCode::Char('q') => return Ok(Outcome::Quit),
            KeyCode::Char(' ') | KeyCode::Enter if !status.is_playing && !status.is_travelling => {
                self.player.play()
            }
            KeyCode::Char(' ') | KeyCode::Enter | KeyCode::Esc => self.player.pause(),
            KeyCode::Char('n' | '.') | KeyCode::Tab => self.player.step()?,
            KeyCode::Char('p' | ',') | KeyCode::BackTab => self.player.run(Goal::Back)?,
            KeyCode::Char('g') => self.prompt = Some(String::new()),
            KeyCode::Char('r') => {
                self.player.pause();
                self.player.change(Document::reset, drop)?;
            }
            KeyCode::Char(']') => {
                self.player.set_speed((status.speed + 1).min(Document::SPEEDS - 1))?
            }
            KeyCode::Char('[') => self.player.set_speed(status.speed.saturating_sub(1))?,
            KeyCode::Char('f') => self.camera.fit(&status.moment),
            KeyCode::Char('t') => self.tracks = !self.tracks,
            KeyCode::Char('b') => self.camera.change_dots(),
            KeyCode::Char('+' | '=') => self.aim().zoom(1, None),
            KeyCode::Char('-' | '_') => self.aim().zoom(-1, None),
            KeyCode::Left | KeyCode::Char('h') => self.aim().pan([-8, 0]),
            KeyCode::Right | KeyCode::Char('l') => self.aim().pan([8, 0]),
            KeyCode::Up | KeyCode::Char('k') => self.aim().pan([0, -4]),
            KeyCode::Down | KeyCode::Char('j') => self.aim().pan([0, 4]),
            _ => {}
        }
        Ok(Outcome::GoOn)
    }

    fn type_generation(&mut self, mut text: String, key: KeyCode) -> Result<()> {
        match key {
            KeyCode::Esc => return Ok(()),
            KeyCode::Enter if text.is_empty() => {
                bail!("expected a generation such as 1000, 1e18 or 2^40")
            }
            KeyCode::Enter => return self.player.go_to(text.parse()?),
            KeyCode::Backspace => _ = text.pop(),
            KeyCode::Char(character) if text.len() < 60 => text.push(character),
            _ => {}
        }
        self.prompt = Some(text);
        Ok(())
    }

    fn point(&mut self, MouseEvent { kind, column, row, .. }: MouseEvent) {
        match (kind, self.grip) {
            (MouseEventKind::ScrollUp, _) => self.aim().zoom(1, Some([column, row])),
            (MouseEventKind::ScrollDown, _) => self.aim().zoom(-1, Some([column, row])),
            (MouseEventKind::Drag(_), Some([x, y])) => {
                self.aim().pan([i64::from(x) - i64::from(column), i64::from(y) - i64::from(row)]);
            }
            _ => {}
        }
        self.grip = Some([column, row]);
    }

    /// The camera, for moving by hand.
    fn aim(&mut self) -> &mut Camera {
        self.tracks = false;
        &mut self.camera
    }
}
