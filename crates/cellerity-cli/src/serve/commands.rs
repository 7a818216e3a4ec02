//! Doing what a page asks.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::body::Bytes;
use cellerity::{Coordinate, Pattern, PatternFile, Rule, Snapshot, Soup, Topology, Universe};
use serde_json::{Value, json};

use super::errand::Errand;
use super::messages::{Command, Outgoing, Text};
use super::opening::{Read, bare, pattern_under};
use super::{drawings, exports, gallery};
use crate::numbers::{big, coordinate};
use crate::output::summary::{area_json, grouped};
use crate::player::{Document, Goal, Player, Speed};

pub(super) fn obey(errand: Errand, command: Command, bytes: Bytes) {
    match command {
        Command::Play => errand.at_once(Player::play),
        Command::Pause => errand.at_once(Player::pause),
        Command::Speed { notch } => errand.at_once(|player| player.set_speed(Speed::at(notch))),
        Command::Step => errand.run(Goal::Forward),
        Command::Back => errand.run(Goal::Back),
        Command::GoTo { generation } => errand.run(Goal::Generation(generation.0)),
        Command::Reset => errand.paused().surely(Document::reset),
        Command::Undo => errand.paused().surely(Document::undo),
        Command::Redo => errand.paused().surely(Document::redo),
        Command::New => errand.paused().change(|document| {
            let empty = PatternFile::new(Pattern::default(), document.now().rule().clone());
            document.open(Snapshot::from_pattern_file(&empty, document.options())?, "Untitled");
            Ok(())
        }),
        Command::Open { name } => open(errand, name, bytes),
        Command::Restore { name } => restore(errand, name),
        Command::Discard { name } => errand.prepare(
            move |server, _| {
                std::fs::remove_file(server.drawings.find(&name)?)?;
                Ok(json!({ "drawing": server.drawings.offer() }))
            },
            |errand, next| errand.finish(Ok(next)),
        ),
        Command::AddRule { name } => errand.prepare(
            move |server, _| server.opener.add_rule(&name, &bytes),
            |errand, rule| errand.finish(Ok(json!({ "rule": rule.to_string() }))),
        ),
        Command::Show { name, size } => errand.change(move |document| {
            let start = gallery::open(&name, size, document.options())?.snapshot()?;
            document.open(start, gallery::title_of(&name));
            Ok(())
        }),
        Command::Soup { size: [width, height], density, seed } => errand.change(move |document| {
            let soup = Soup::new(width, height)?.with_seed(seed);
            let soup = density.into_iter().try_fold(soup, Soup::with_density)?;
            // The rest of a cyclic rule's larger board would all be of one colour.
            let rule = document.now().rule();
            open_soup(document, &soup, &if rule.is_cyclic() { bare(rule) } else { rule.clone() })
        }),
        Command::Rule { text, size, seed } => errand.prepare(
            move |server, now| server.opener.rule(&text, now.snapshot.rule()),
            move |errand, rule| errand.change(move |document| set_rule(document, rule, size, seed)),
        ),
        Command::Draw { origin, cells, state, continues } => errand.change(move |document| {
            let [left, top] = origin.map(|at| big(&at.0));
            let place = |&[x, y]: &[i16; 2]| (coordinate(&(&left + x)), coordinate(&(&top + y)));
            document.draw(&cells.iter().map(place).collect::<Vec<_>>(), state, continues)
        }),
        Command::Clear { selection } => {
            errand.change(move |document| document.clear(&selection.into()))
        }
        Command::Paste { centre } => paste(errand, centre.map(|at| at.0), bytes),
        Command::Shift { selection, corner, continues } => {
            errand.paused().change(move |document| {
                let area = document.shift(&selection.into(), &corner.map(|at| at.0), continues)?;
                Ok(json!({ "area": area_json(&area) }))
            })
        }
        Command::Turn { selection, turn } => errand.paused().change(move |document| {
            Ok(json!({ "area": area_json(&document.turn(&selection.into(), turn.into())?) }))
        }),
        Command::Copy { selection } => {
            errand.look(|now| exports::clipboard(now.selected(&selection.into())?))
        }
        Command::Cut { selection } => errand.change(|document| {
            let selection = selection.into();
            let rle = exports::clipboard(document.selected(&selection)?)?;
            document.clear(&selection).map(|()| rle)
        }),
        Command::Identify { selection } => errand.prepare(
            |server, now| {
                exports::identify(now, selection.map(Into::into), server.player.options())
            },
            |errand, answer| errand.finish(Ok(answer)),
        ),
        Command::Save { format, selection, theme: Text(theme) } => {
            errand.look(move |now| exports::save(now, &format, selection.map(Into::into), theme))
        }
    }
}

fn open(errand: Errand, name: String, bytes: Bytes) {
    errand.prepare(
        move |server, _| {
            let Read { file, warnings } = server.opener.pattern(&bytes).context(name.clone())?;
            let start = Snapshot::from_pattern_file(&file, server.player.options())
                .context(name.clone())?;
            Ok((start, name, warnings))
        },
        |errand, (start, name, warnings)| {
            errand.paused().change(move |document| {
                document.open(start, &name);
                Ok(json!({ "warnings": warnings }))
            })
        },
    );
}

fn restore(errand: Errand, name: String) {
    errand.prepare(
        move |server, _| {
            let path = server.drawings.find(&name)?;
            Ok((
                drawings::read(&path, server.player.options())?,
                path,
                Arc::clone(&server.drawings),
            ))
        },
        |errand, (start, path, drawings)| {
            errand.paused().change(move |document| {
                drawings.note_restored(document.open_drawing(start), path);
                Ok(json!({ "drawing": drawings.offer() }))
            })
        },
    );
}

/// Text that is a pattern, but cannot go here, gets a `refusal` and not an error.
fn paste(errand: Errand, centre: [Coordinate; 2], bytes: Bytes) {
    let refusal = |error: anyhow::Error| json!({ "refusal": format!("{error:#}") });
    errand.prepare(
        move |server, now| {
            let (rule, own) = (now.snapshot.rule(), server.opener.pattern(&bytes));
            let here = match (pattern_under(rule, &bytes), &own) {
                (Err(error), Err(_)) => return Err(error),
                (here, _) => here,
            };
            // Text that names no rule is read as Life.
            let names_a_rule = |own: &Rule| *own != Rule::life() || bytes.windows(4).any(|word| word == b"rule");
            let own = own.ok().map(|own| bare(&own.file.rule)).filter(names_a_rule);
            Ok((here, own.filter(|own| *own != bare(rule)).map(|own| own.to_string())))
        },
        move |errand, (here, other_rule)| match here {
            Err(error) => errand.finish(Ok(refusal(error))),
            Ok(Read { file, mut warnings }) => errand.paused().change(move |document| -> Result<Value> {
                let mut present = PatternFile::new(Pattern::default(), file.rule.clone());
                present.generation = document.now().generation().clone();
                if present.is_background_lit() != file.is_background_lit() {
                    warnings.push("those cells are for the other phase of the flashing background; step once, and paste again".into());
                }
                Ok(document.paste(&file.pattern, &centre).map_or_else(refusal, |area| {
                    json!({ "area": area_json(&area), "otherRule": other_rule, "warnings": warnings })
                }))
            }),
        },
    );
}

fn set_rule(
    document: &mut Document,
    rule: Rule,
    [width, height]: [u64; 2],
    seed: u64,
) -> Result<Outgoing> {
    let old = document.now().rule();
    let has_no_board = rule.topology() == Topology::UNBOUNDED;
    // Other cells would soon be swamped by state 0.
    if rule.is_cyclic() && !(old.is_cyclic() && (has_no_board || rule.topology() == old.topology()))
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
