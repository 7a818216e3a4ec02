//! Doing what a page asks. No text from a page is ever taken as a path.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use axum::body::Bytes;
use cellerity::{Pattern, PatternFile, PatternReader, Rule, Snapshot, Soup, Topology, Universe};
use serde_json::json;

use super::messages::{Area, Command, Outgoing, Text};
use super::{Server, exports, gallery};
use crate::numbers::{big, coordinate};
use crate::player::{Document, Goal, Player, Speed};
use crate::summary::{area_json, grouped};

/// Answers one request, even if it is dropped unused.
pub(super) struct Reply(Option<Box<dyn FnOnce(Result<Outgoing>) + Send>>);

impl Reply {
    pub(super) fn new(send: impl FnOnce(Result<Outgoing>) + Send + 'static) -> Self {
        Reply(Some(Box::new(send)))
    }

    fn send(mut self, outcome: Result<impl Into<Outgoing>>) {
        self.0.take().expect("it is sent once")(outcome.map(Into::into));
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        if let Some(send) = self.0.take() {
            send(Err(anyhow!("too much is waiting to be done already")));
        }
    }
}

pub(super) fn obey(server: &Arc<Server>, command: Command, bytes: Bytes, reply: Reply) {
    let (player, folders) = (&server.player, server.rule_folders.clone());
    let request = Asked { player, reply };
    match command {
        Command::Play => request.at_once(Player::play),
        Command::Pause => request.at_once(Player::pause),
        Command::Speed { notch } => request.at_once(|player| player.set_speed(Speed::at(notch))),
        Command::Step => request.run(Goal::Forward),
        Command::Back => request.run(Goal::Back),
        Command::GoTo { generation } => request.run(Goal::Generation(generation.0)),
        Command::Reset => request.paused().surely(Document::reset),
        Command::Undo => request.paused().surely(Document::undo),
        Command::Redo => request.paused().surely(Document::redo),
        Command::New => request.paused().change(|document| {
            let empty = PatternFile::new(Pattern::default(), document.now().rule().clone());
            document.open(Snapshot::from_pattern_file(&empty, document.options())?, "Untitled");
            Ok(())
        }),
        Command::Open { name } => {
            request.change(move |document| open(document, &name, &bytes, &folders))
        }
        Command::Show { name, size } => request.change(move |document| {
            let start = gallery::open(&name, size, document.options())?.snapshot()?;
            document.open(start, gallery::title_of(&name));
            Ok(())
        }),
        Command::Soup { size: [width, height], density, seed } => request.change(move |document| {
            let soup = Soup::new(width, height)?.with_seed(seed);
            let soup = density.into_iter().try_fold(soup, Soup::with_density)?;
            let mut rule = document.now().rule().clone();
            // The rest of a larger board would all be of one colour.
            if rule.is_cyclic() {
                rule = rule.with_topology(Topology::UNBOUNDED);
            }
            open_soup(document, &soup, &rule)
        }),
        Command::Rule { text, size } => request.change(move |document| {
            let rule = parse_rule(&text, document.now().rule(), &folders)?;
            set_rule(document, rule, size)
        }),
        Command::Draw { origin, cells, state, continues } => request.change(move |document| {
            let [left, top] = origin.map(|at| big(&at.0));
            let place = |&[x, y]: &[i16; 2]| (coordinate(&(&left + x)), coordinate(&(&top + y)));
            document.draw(&cells.iter().map(place).collect::<Vec<_>>(), state, continues)
        }),
        Command::Clear { area } => request.change(move |document| document.clear(&area.0)),
        Command::Paste { centre } => request.paused().change(move |document| {
            let (file, warnings) = read(&bytes, document.now().rule(), &folders)?;
            let area = document.paste(&file.pattern, &centre.map(|at| at.0))?;
            let bare = |rule: &Rule| rule.clone().with_topology(Topology::UNBOUNDED);
            let other_rule =
                (bare(&file.rule) != bare(document.now().rule())).then(|| file.rule.to_string());
            Ok(json!({ "area": area_json(&area), "otherRule": other_rule, "warnings": warnings }))
        }),
        Command::Shift { area, turn, corner, continues } => {
            request.paused().change(move |document| {
                let area =
                    document.shift(&area.0, turn.into(), corner.map(|at| at.0), continues)?;
                Ok(json!({ "area": area_json(&area) }))
            })
        }
        Command::Copy { area } => request.change(move |document| {
            exports::clipboard(document.selected(&area.0)?, document.now().rule())
        }),
        Command::Identify { area } => {
            let options = player.options().clone();
            request.look(move |now| exports::identify(now, area.map(|Area(area)| area), &options))
        }
        Command::Save { format, area, theme: Text(theme) } => {
            request.look(move |now| exports::save(now, &format, area.map(|Area(area)| area), theme))
        }
    }
}

/// A command, before it is known on which thread it is done. If the player's queue is full, the
/// dropped [`Reply`] says so.
struct Asked<'a> {
    player: &'a Player,
    reply: Reply,
}

impl Asked<'_> {
    fn at_once(self, act: impl FnOnce(&Player)) {
        act(self.player);
        self.reply.send(Ok(()));
    }

    fn run(self, goal: Goal) {
        self.reply.send(self.player.run(goal));
    }

    fn paused(self) -> Self {
        self.player.pause();
        self
    }

    fn change<T: Into<Outgoing> + 'static>(
        self,
        change: impl FnOnce(&mut Document) -> Result<T> + Send + 'static,
    ) {
        let _ = self.player.change(change, |outcome| self.reply.send(outcome));
    }

    /// A change that cannot fail.
    fn surely(self, change: fn(&mut Document)) {
        let _ = self.player.change(change, |()| self.reply.send(Ok(())));
    }

    /// On a thread of its own, so that the run goes on.
    fn look(self, look: impl FnOnce(&Snapshot) -> Result<Outgoing> + Send + 'static) {
        let (reply, runtime) = (self.reply, tokio::runtime::Handle::current());
        let _ = self
            .player
            .when_changed(move |now| _ = runtime.spawn_blocking(move || reply.send(look(&now))));
    }
}

fn open(
    document: &mut Document,
    name: &str,
    bytes: &[u8],
    folders: &[PathBuf],
) -> Result<Outgoing> {
    if name.ends_with(".rule") {
        let rule =
            Rule::from_rule_file(&String::from_utf8_lossy(bytes)).context(name.to_owned())?;
        return set_rule(document, rule.with_topology(document.now().rule().topology()), [1; 2]);
    }
    let (file, warnings) = read(bytes, document.now().rule(), folders).context(name.to_owned())?;
    document.open(
        Snapshot::from_pattern_file(&file, document.options()).context(name.to_owned())?,
        name,
    );
    Ok(json!({ "warnings": warnings }).into())
}

/// A file that names the rule in use gets that rule, which may have come from a dropped file.
fn read(bytes: &[u8], in_use: &Rule, folders: &[PathBuf]) -> Result<(PatternFile, Vec<String>)> {
    let mut reader = folders.iter().fold(PatternReader::new(), PatternReader::with_rule_folder);
    let mut file = reader.read(bytes)?;
    let same = in_use.clone().with_topology(file.rule.topology());
    if file.rule != same && file.rule.to_string() == same.to_string() {
        reader = PatternReader::new().with_rule(same);
        file = reader.read(bytes)?;
    }
    Ok((file, reader.warnings().iter().map(ToString::to_string).collect()))
}

/// Unlike `--rule`, it takes no path.
fn parse_rule(text: &str, in_use: &Rule, folders: &[PathBuf]) -> Result<Rule> {
    let bare = in_use.clone().with_topology(Topology::UNBOUNDED);
    let board = text.trim().strip_prefix(&bare.to_string()).unwrap_or(text.trim());
    Ok(match board.chars().next() {
        None if !text.trim().is_empty() => bare,
        Some(':') if text.parse::<Rule>().is_err() => bare.overridden(board, &[])?,
        _ => Rule::parse_in(text, folders)?,
    })
}

fn set_rule(document: &mut Document, rule: Rule, [width, height]: [u64; 2]) -> Result<Outgoing> {
    let was_cyclic = document.now().rule().is_cyclic();
    // Other cells would soon be swamped by state 0.
    if rule.is_cyclic() && !(was_cyclic && rule.topology() == document.now().rule().topology()) {
        let [across, down] = rule.topology().sides();
        let soup = Soup::new(across.unwrap_or(width), down.unwrap_or(height))?;
        return open_soup(document, &soup, &rule).map(Into::into);
    }
    let dropped = document.set_rule(rule)?;
    let warning =
        format!("{} cells had no place under that rule, and were removed", grouped(&dropped));
    Ok(json!({ "warnings": Vec::from_iter((dropped != 0).then_some(warning)) }).into())
}

fn open_soup(document: &mut Document, soup: &Soup, rule: &Rule) -> Result<()> {
    document.open(Universe::from_soup(soup, rule, document.options())?.snapshot()?, "Random soup");
    Ok(())
}
