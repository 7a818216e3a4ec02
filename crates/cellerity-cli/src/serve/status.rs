//! What a page is told without asking.

use cellerity::{Palette, Rule, Theme};
use serde_json::{Value, json};

use super::messages::MOST_BYTES;
use super::{Server, gallery};
use crate::output::summary::area_json;
use crate::player::{Graph, Moment, Speed, Status};

/// A file's comments can run to megabytes.
const MOST_CHARACTERS: usize = 20_000;

/// Once.
pub(super) fn hello(server: &Server) -> Value {
    let speeds: Vec<_> = (0..Speed::NOTCHES).map(|notch| Speed::at(notch).to_string()).collect();
    json!({
        "type": "hello",
        "server": server.started.to_string(),
        "mostBytes": MOST_BYTES,
        "speeds": speeds,
        "usualSpeed": Speed::default().notch(),
        "gallery": gallery::listing(),
        "drawing": server.drawings.offer(),
    })
}

/// Whenever [`has_other_scene`].
pub(super) fn scene(Moment { snapshot, scene, .. }: &Moment) -> Value {
    let (rule, metadata) = (snapshot.rule(), snapshot.metadata());
    let shortened = |text: &str| text.chars().take(MOST_CHARACTERS).collect::<String>();
    json!({
        "type": "scene",
        "scene": scene.number,
        "name": shortened(&scene.title),
        "author": metadata.author.as_deref().map(shortened),
        "comments": shortened(&metadata.comments.join("\n")),
        "rule": rule.to_string(),
        "ruleName": gallery::name_of(rule),
        "description": rule.describe(),
        "board": rule.topology().sides(),
        "isCyclic": rule.is_cyclic(),
        "isHexagonal": rule.is_hexagonal(),
        "palettes": { "light": palette(rule, Theme::Light), "dark": palette(rule, Theme::Dark) },
    })
}

pub(super) fn has_other_scene(new: &Moment, old: &Moment) -> bool {
    let [rule, other] = [new, old].map(|moment| moment.snapshot.rule());
    let has_other_colours = (0..=u8::MAX).any(|state| rule.color(state) != other.color(state));
    new.scene.number != old.scene.number || rule != other || has_other_colours
}

fn palette(rule: &Rule, theme: Theme) -> Value {
    let palette = Palette::new(rule, theme);
    let states: Vec<_> =
        (0..=u8::MAX).take(rule.states()).map(|state| palette.color(state)).collect();
    json!({ "states": states, "shades": palette.shades(), "grid": palette.grid_color(), "outside": palette.outside_color() })
}

/// Whenever anything changes.
pub(super) fn status(status: &Status) -> Value {
    let moment = &status.moment;
    json!({
        "type": "status",
        "generation": moment.snapshot.generation().to_string(),
        "population": moment.population.to_string(),
        "box": moment.bounding_box.as_ref().map(area_json),
        "engine": moment.can_go_back.then(|| moment.snapshot.engine_kind().to_string()),
        "speed": status.speed.notch(),
        "isPlaying": status.is_playing,
        "isTravelling": status.is_travelling,
        "isBusy": status.is_busy,
        "canUndo": moment.can_undo,
        "canRedo": moment.can_redo,
        "canGoBack": moment.can_go_back,
        "failure": status.failure,
        "failures": status.failures,
    })
}

/// A few times a second.
pub(super) fn graph(Graph { samples }: &Graph) -> Value {
    let ends =
        [samples.front(), samples.back()].map(|end| end.map(|end| end.generation.to_string()));
    let counts: Vec<_> = samples.iter().map(|sample| &sample.counts).collect();
    json!({ "type": "graph", "first": ends[0], "last": ends[1], "counts": counts })
}
