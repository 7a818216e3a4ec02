//! Doing what a page asks.

use std::sync::Arc;

use anyhow::{Context, Result};
use cellerity::{Pattern, PatternFile, Row, Rule, Snapshot, Soup, Topology, Universe};
use serde_json::json;

use super::opening::Opened;
use super::pasting::paste;
use super::requests::Command;
use super::{LifePage, exports, finding, gallery};
use crate::life::board::without_board;
use crate::life::{Document, Goal, Script, Selection, diagram_of, speed};
use crate::protocol::{self, Message, Text};
use crate::text::{area_json, grouped};

pub(super) type Responder = protocol::Responder<LifePage>;

pub(super) fn execute(command: Command, bytes: Vec<u8>, responder: Responder) {
    match command {
        Command::Back => {
            let outcome = responder.page().player.run(Goal::Back);
            responder.reply(outcome);
        }
        #[cfg(feature = "sat")]
        Command::Parent => super::parent::go_to_parent(responder),
        Command::GoTo { generation: Text(generation) } => {
            let outcome = responder.page().player.go_to(generation);
            responder.reply(outcome);
        }
        Command::Reset => revert(responder, Document::reset),
        Command::Undo => revert(responder, Document::undo),
        Command::Redo => revert(responder, Document::redo),
        Command::New => for_new_scene(responder).change(|document| {
            let empty = PatternFile::new(Pattern::default(), document.now().rule().clone());
            document.open(Snapshot::from_pattern_file(&empty, document.options())?, "Untitled");
            Ok(())
        }),
        Command::Open { name, rule, script, is_first } => open(responder, name, bytes, rule, script, is_first),
        Command::Restore { name } => restore(responder, name),
        Command::Discard { name } => responder.look(move |page, _| {
            page.storage.discard_drawing(&name)?;
            Ok(json!({ "drawing": page.storage.latest_drawing() }))
        }),
        Command::AddRule { name } => responder.look(move |page, _| {
            Ok(json!({ "rule": page.opener.add_rule(&name, &bytes)?.to_string() }))
        }),
        Command::Show { name, size } => for_new_scene(responder).change(move |document| {
            let start = gallery::open(&name, size, document.options())?.snapshot()?;
            document.open(start, gallery::title_of(&name));
            Ok(())
        }),
        Command::Soup { size: [width, height], density, seed } => {
            slowed(responder).change(move |document| {
                let soup = Soup::new(width, height)?.with_seed(seed);
                let soup = density.into_iter().try_fold(soup, Soup::with_density)?;
                // The rest of a cyclic rule's larger board would all be of one colour.
                let rule = document.now().rule();
                open_soup(
                    document,
                    &soup,
                    &if rule.needs_board() { without_board(rule) } else { rule.clone() },
                )
            })
        }
        Command::Row { digits, width, seed } => slowed(responder).change(move |document| {
            let rule = document.now().rule();
            let soup = Soup::new(rule.topology().sides()[0].unwrap_or(width), 1)?.with_seed(seed);
            let row = digits.map_or(Ok(Row::random(&soup)), |digits| digits.parse())?;
            let (diagram, note) = diagram_of(&row, rule, document.options())?;
            document.open(diagram.snapshot()?, "Space-time diagram");
            Ok(json!({ "warnings": Vec::from_iter(note) }))
        }),
        Command::Rule { text, size, seed } => responder.prepare(
            move |page, now| page.opener.rule(&text, now.snapshot.rule()),
            move |responder, rule| {
                responder.change(move |document| set_rule(document, rule, size, seed))
            },
        ),
        Command::Draw { origin, cells, state, continues } => responder.change(move |document| {
            let [left, top] = origin.map(|at| at.0);
            let place = |&[x, y]: &[i16; 2]| (&left + i64::from(x), &top + i64::from(y));
            document.draw(&cells.iter().map(place).collect::<Vec<_>>(), state, continues)
        }),
        Command::Clear { selection } => {
            responder.change(move |document| document.clear(&selection.into()))
        }
        Command::Paste { centre, mode } => paste(responder, centre.map(|at| at.0), mode, bytes),
        Command::PasteMode { selection, mode } => responder.change(move |document| {
            Ok(json!({ "area": area_json(&document.set_paste_mode(&selection.into(), mode)?) }))
        }),
        Command::Fill { selection, density, seed } => responder.change(move |document| {
            document.fill(&Selection::from(selection).area, density, seed)
        }),
        Command::Advance { selection } => responder.paused().change(move |document| {
            Ok(json!({ "area": document.advance_alone(&selection.into())?.as_ref().map(area_json) }))
        }),
        Command::Shift { selection, corner, continues } => {
            responder.paused().change(move |document| {
                let area = document.shift(&selection.into(), &corner.map(|at| at.0), continues)?;
                Ok(json!({ "area": area_json(&area) }))
            })
        }
        Command::Turn { selection, turn } => responder.paused().change(move |document| {
            Ok(json!({ "area": area_json(&document.turn(&selection.into(), turn.into())?) }))
        }),
        Command::Copy { selection } => {
            responder.look(|_, now| exports::clipboard(now.selected(&selection.into())?))
        }
        Command::Cut { selection } => responder.change(|document| {
            let selection = selection.into();
            let rle = exports::clipboard(document.selected(&selection)?)?;
            document.clear(&selection).map(|()| rle)
        }),
        Command::Identify { selection } => responder
            .look(|page, now| exports::identify(now, selection.map(Into::into), &page.options)),
        Command::Count { selection } => responder.look(|_, now| finding::count(now, &selection.into())),
        Command::Nearest { area, target } => responder.look(|_, now| finding::nearest(&now.snapshot, area.0, &target.map(|at| at.0))),
        Command::Motion { selection } => responder.look(|page, now| finding::motion(now, selection.map(Into::into), &page.options)),
        Command::Link => responder.look(|_, now| Ok(exports::link(now))),
        Command::Thumbnail { name, theme: Text(theme) } => responder.look(move |_, _| {
            Ok(Message { bytes: gallery::thumbnail(&name, theme)?, ..Message::default() })
        }),
        Command::Save { format, selection, theme: Text(theme) } => responder
            .look(move |_, now| exports::save(now, &format, selection.map(Into::into), theme)),
    }
}

fn revert(responder: Responder, change: fn(&mut Document)) {
    responder.paused().change(move |document| {
        change(document);
        Ok(())
    });
}

/// The last pattern's speed could take the next one far away before it is seen.
fn slowed(responder: Responder) -> Responder {
    let player = &responder.page().player;
    _ = player.set_speed(player.status().speed.min(speed::FASTEST_WATCHABLE));
    responder
}

pub(super) fn for_new_scene(responder: Responder) -> Responder {
    let responder = responder.paused();
    _ = responder.page().player.set_speed(speed::USUAL);
    responder
}

fn open(
    responder: Responder,
    name: String,
    bytes: Vec<u8>,
    rule: Option<String>,
    script: Script,
    is_first: bool,
) {
    responder.prepare(
        move |page, _| {
            let Opened { file, warnings } =
                page.opener.file(&bytes, rule.as_deref()).context(name.clone())?;
            let start = Snapshot::from_pattern_file(&file, &page.options).context(name.clone())?;
            Ok((start, name, warnings))
        },
        move |responder, (start, name, warnings)| {
            for_new_scene(responder).change(move |document| {
                document.open_with(start, &name, script);
                if is_first {
                    document.undo = Default::default();
                }
                Ok(json!({ "warnings": warnings }))
            })
        },
    );
}

fn restore(responder: Responder, name: String) {
    responder.prepare(
        move |page, _| Ok((page.storage.read_drawing(&name, &page.options)?, name)),
        |responder, (start, name)| {
            let storage = Arc::clone(&responder.page().storage);
            for_new_scene(responder).change(move |document| {
                storage.note_restored(&name, document.open_drawing(start));
                Ok(json!({ "drawing": storage.latest_drawing() }))
            })
        },
    );
}

fn set_rule(
    document: &mut Document,
    rule: Rule,
    [width, height]: [u64; 2],
    seed: u64,
) -> Result<Message> {
    let old = document.now().rule();
    let has_no_board = rule.topology() == Topology::UNBOUNDED;
    // Other cells would soon be swamped by state 0.
    if rule.needs_board()
        && !(old.needs_board() && (has_no_board || rule.topology() == old.topology()))
    {
        let [across, down] = rule.topology().sides();
        let soup = Soup::new(across.unwrap_or(width), down.unwrap_or(height))?.with_seed(seed);
        return open_soup(document, &soup, &rule).map(Into::into);
    }
    let dropped = document.set_rule(rule)?;
    let warning =
        format!("{} of the cells had no place under that rule, and went", grouped(&dropped));
    Ok(json!({ "warnings": Vec::from_iter((dropped != 0).then_some(warning)) }).into())
}

fn open_soup(document: &mut Document, soup: &Soup, rule: &Rule) -> Result<()> {
    document.open(Universe::from_soup(soup, rule, document.options())?.snapshot()?, "Random soup");
    Ok(())
}
