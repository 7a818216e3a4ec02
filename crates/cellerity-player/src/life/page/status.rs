//! What a page is told without asking.

use cellerity::{CellShape, Palette, Rule, Theme};
use serde_json::{Value, json};

use super::gallery;
use crate::life::Moment;
use crate::life::graph::Graph;
use crate::text::area_json;

/// A file's comments can run to megabytes.
const MOST_CHARACTERS: usize = 20_000;

pub(super) fn scene(Moment { snapshot, scene, .. }: &Moment) -> Value {
    let (rule, metadata) = (snapshot.rule(), snapshot.metadata());
    let shortened = |text: &str| text.chars().take(MOST_CHARACTERS).collect::<String>();
    json!({
        "scene": scene.number,
        "name": shortened(&scene.title),
        "author": metadata.author.as_deref().map(shortened),
        "comments": shortened(&metadata.comments.join("\n")),
        "rule": rule.to_string(),
        "ruleName": gallery::name_of(rule),
        "description": rule.describe(),
        "board": rule.topology().sides(),
        "isCyclic": rule.is_cyclic(),
        "isOneDimensional": rule.is_one_dimensional(),
        "shape": CellShape::of(rule).to_string(),
        "palettes": { "light": palette(rule, Theme::Light), "dark": palette(rule, Theme::Dark) },
    })
}

pub(super) fn is_same_scene(one: &Moment, other: &Moment) -> bool {
    let [rule, other_rule] = [one, other].map(|moment| moment.snapshot.rule());
    one.scene.number == other.scene.number
        && rule == other_rule
        && (0..=u8::MAX).all(|state| rule.color(state) == other_rule.color(state))
}

fn palette(rule: &Rule, theme: Theme) -> Value {
    let palette = Palette::new(rule, theme);
    let states: Vec<_> =
        (0..=u8::MAX).take(rule.states()).map(|state| palette.color(state)).collect();
    json!({ "states": states, "shades": palette.shades(), "grid": palette.grid_color(), "outside": palette.outside_color() })
}

pub(super) fn status(moment: &Moment) -> Value {
    json!({
        "generation": moment.snapshot.generation().to_string(),
        "population": moment.population.to_string(),
        "box": moment.bounding_box.as_ref().map(area_json),
        "areaToShow": moment.area_to_show().as_ref().map(area_json),
        "engine": moment.can_go_back.then(|| moment.snapshot.engine_kind().to_string()),
        "canUndo": moment.can_undo,
        "canRedo": moment.can_redo,
        "canGoBack": moment.can_go_back,
    })
}

pub(super) fn graph(Graph { samples }: &Graph) -> Value {
    let ends =
        [samples.first(), samples.last()].map(|end| end.map(|end| end.generation.to_string()));
    let counts: Vec<_> = samples.iter().map(|sample| &sample.counts).collect();
    json!({ "first": ends[0], "last": ends[1], "counts": counts })
}
