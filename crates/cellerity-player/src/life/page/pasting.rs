//! Pasting text, which may be of another rule.

use anyhow::Result;
use cellerity::{Coordinate, Pattern, PatternFile, Rule, Snapshot, Topology};
use serde_json::{Value, json};

use super::LifePage;
use super::commands::{Responder, for_new_scene};
use super::opening::{Opened, pattern_under, resolve_name};
use crate::life::board::without_board;
use crate::life::{Document, Moment, PasteMode};
use crate::text::area_json;

enum Paste {
    /// The cells under the present rule, and the rule that they were made for if that is another.
    Here(Opened, Option<Rule>),
    /// On an empty plane, a pattern brings its own rule, board, phase and name.
    AsNewScene(Opened),
    /// It is a pattern, but cannot go here.
    Refused(anyhow::Error),
}

pub(super) fn paste(
    responder: Responder,
    centre: [Coordinate; 2],
    mode: PasteMode,
    bytes: Vec<u8>,
) {
    responder.prepare(
        move |page, now| read(page, now, resolve_name(&bytes)),
        move |responder, paste| match paste {
            Paste::Here(cells, other_rule) => responder
                .paused()
                .change(move |document| Ok(lay_down(document, cells, &centre, mode, other_rule))),
            Paste::AsNewScene(Opened { file, warnings }) => for_new_scene(responder).change(move |document| {
                document.open(Snapshot::from_pattern_file(&file, document.options())?, "Pasted pattern");
                Ok(json!({ "area": document.float_all()?.as_ref().map(area_json), "warnings": warnings }))
            }),
            Paste::Refused(error) => responder.reply(Ok(refusal(error))),
        },
    );
}

fn read(page: &LifePage, now: &Moment, bytes: &[u8]) -> Result<Paste> {
    let (rule, own) = (now.snapshot.rule(), page.opener.pattern(bytes));
    let here = match (pattern_under(rule, bytes), &own) {
        (Err(error), Err(_)) => return Err(error),
        (here, _) => here,
    };
    // Text that names no rule is read as Life.
    let has_rule_line = bytes.windows(4).any(|word| word == b"rule");
    let own = own.ok().filter(|own| own.file.rule != Rule::life() || has_rule_line);
    let is_empty_plane = now.bounding_box.is_none() && rule.topology() == Topology::UNBOUNDED;
    let brings_its_own = |Opened { file, .. }: &Opened| {
        file.rule != *rule
            || file.metadata != Default::default()
            || !is_in_phase(file, &now.snapshot)
    };
    Ok(match (own, here) {
        (Some(own), _) if is_empty_plane && brings_its_own(&own) => Paste::AsNewScene(own),
        (own, Ok(here)) => {
            let own = own.map(|own| without_board(&own.file.rule));
            Paste::Here(here, own.filter(|own| *own != without_board(rule)))
        }
        (_, Err(error)) => Paste::Refused(error),
    })
}

fn is_in_phase(file: &PatternFile, now: &Snapshot) -> bool {
    let mut present = PatternFile::new(Pattern::default(), file.rule.clone());
    present.generation = now.generation().clone();
    present.is_in_odd_phase() == file.is_in_odd_phase()
}

fn lay_down(
    document: &mut Document,
    Opened { file, mut warnings }: Opened,
    centre: &[Coordinate; 2],
    mode: PasteMode,
    other_rule: Option<Rule>,
) -> Value {
    const OTHER_PHASE: &str =
        "those cells are for the rule's other phase; step once, and paste again";
    if !is_in_phase(&file, document.now()) {
        warnings.push(OTHER_PHASE.into());
    }
    let other_rule = other_rule.map(|rule| rule.to_string());
    document.paste(&file.pattern, centre, mode).map_or_else(
        refusal,
        |area| json!({ "area": area_json(&area), "otherRule": other_rule, "warnings": warnings }),
    )
}

/// It is not an error, since the page can still offer to open the pattern alone.
fn refusal(error: anyhow::Error) -> Value {
    json!({ "refusal": format!("{error:#}") })
}
