//! Doing what a page asks.

use std::sync::Arc;

use anyhow::{Context, Result};
use cellerity::{Coordinate, Pattern, PatternFile, Row, Rule, Snapshot, Soup, Topology, Universe};
use serde_json::{Value, json};

use super::opening::{Opened, pattern_under};
use super::requests::Command;
use super::{LifePage, exports, gallery};
use crate::life::board::without_board;
use crate::life::{Document, Goal, diagram_of};
use crate::protocol::{self, Message, Text};
use crate::text::{area_json, grouped};

type Responder = protocol::Responder<LifePage>;

pub(super) fn execute(command: Command, bytes: Vec<u8>, responder: Responder) {
    match command {
        Command::Back => {
            let outcome = responder.page().player.run(Goal::Back);
            responder.reply(outcome);
        }
        Command::GoTo { generation: Text(generation) } => {
            let outcome = responder.page().player.go_to(generation);
            responder.reply(outcome);
        }
        Command::Reset => revert(responder, Document::reset),
        Command::Undo => revert(responder, Document::undo),
        Command::Redo => revert(responder, Document::redo),
        Command::New => responder.paused().change(|document| {
            let empty = PatternFile::new(Pattern::default(), document.now().rule().clone());
            document.open(Snapshot::from_pattern_file(&empty, document.options())?, "Untitled");
            Ok(())
        }),
        Command::Open { name } => open(responder, name, bytes),
        Command::Restore { name } => restore(responder, name),
        Command::Discard { name } => responder.look(move |page, _| {
            page.storage.discard_drawing(&name)?;
            Ok(json!({ "drawing": page.storage.latest_drawing() }))
        }),
        Command::AddRule { name } => responder.look(move |page, _| {
            Ok(json!({ "rule": page.opener.add_rule(&name, &bytes)?.to_string() }))
        }),
        Command::Show { name, size } => responder.change(move |document| {
            let start = gallery::open(&name, size, document.options())?.snapshot()?;
            document.open(start, gallery::title_of(&name));
            Ok(())
        }),
        Command::Soup { size: [width, height], density, seed } => {
            responder.change(move |document| {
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
        Command::Row { digits, width, seed } => responder.change(move |document| {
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
        Command::Paste { centre } => paste(responder, centre.map(|at| at.0), bytes),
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

fn open(responder: Responder, name: String, bytes: Vec<u8>) {
    responder.prepare(
        move |page, _| {
            let Opened { file, warnings } = page.opener.pattern(&bytes).context(name.clone())?;
            let start = Snapshot::from_pattern_file(&file, &page.options).context(name.clone())?;
            Ok((start, name, warnings))
        },
        |responder, (start, name, warnings)| {
            responder.paused().change(move |document| {
                document.open(start, &name);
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
            responder.paused().change(move |document| {
                storage.note_restored(&name, document.open_drawing(start));
                Ok(json!({ "drawing": storage.latest_drawing() }))
            })
        },
    );
}

/// Text that is a pattern, but cannot go here, gets a `refusal` and not an error.
fn paste(responder: Responder, centre: [Coordinate; 2], bytes: Vec<u8>) {
    responder.prepare(
        move |page, now| {
            let (rule, own) = (now.snapshot.rule(), page.opener.pattern(&bytes));
            let here = match (pattern_under(rule, &bytes), &own) {
                (Err(error), Err(_)) => return Err(error),
                (here, _) => here,
            };
            // Text that names no rule is read as Life.
            let has_rule_line = bytes.windows(4).any(|word| word == b"rule");
            let own = own.ok().map(|own| without_board(&own.file.rule));
            let own = own.filter(|own| *own != Rule::life() || has_rule_line);
            Ok((here, own.filter(|own| *own != without_board(rule))))
        },
        move |responder, (here, other_rule)| match here {
            Err(error) => responder.reply(Ok(refusal(error))),
            Ok(cells) => responder
                .paused()
                .change(move |document| Ok(lay_down(document, cells, &centre, other_rule))),
        },
    );
}

/// `other_rule` is the rule that the cells were made for, if that is not the document's.
fn lay_down(
    document: &mut Document,
    Opened { file, mut warnings }: Opened,
    centre: &[Coordinate; 2],
    other_rule: Option<Rule>,
) -> Value {
    const OTHER_PHASE: &str =
        "those cells are for the rule's other phase; step once, and paste again";
    let mut present = PatternFile::new(Pattern::default(), file.rule.clone());
    present.generation = document.now().generation().clone();
    if present.is_in_odd_phase() != file.is_in_odd_phase() {
        warnings.push(OTHER_PHASE.into());
    }
    let other_rule = other_rule.map(|rule| rule.to_string());
    document.paste(&file.pattern, centre).map_or_else(
        refusal,
        |area| json!({ "area": area_json(&area), "otherRule": other_rule, "warnings": warnings }),
    )
}

fn refusal(error: anyhow::Error) -> Value {
    json!({ "refusal": format!("{error:#}") })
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
