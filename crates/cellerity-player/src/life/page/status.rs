//! What a page is told without asking.

use cellerity::{CellShape, Count, Palette, Rule, Theme};
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::gallery;
use crate::life::Moment;
use crate::life::graph::Graph;
use crate::text::{area_json, rounded_count};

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
        "script": scene.script,
        "pace": scene.script.pace.map(|pace| json!({ "notch": pace.speed(), "name": pace.name() })),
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
        "lastEdit": moment.origin.generation().to_string(),
        "population": moment.population.to_string(),
        "box": moment.bounding_box.as_ref().map(area_json),
        "areaToShow": moment.area_to_show().as_ref().map(area_json),
        "engine": moment.can_go_back.then(|| moment.snapshot.engine_kind().to_string()),
        "canUndo": moment.can_undo,
        "canRedo": moment.can_redo,
        "canGoBack": moment.can_go_back,
        "floating": moment.floating.as_ref().map(|it| json!({ "area": area_json(&it.area), "mode": it.mode })),
    })
}

/// Its numbers can outgrow a float, so places are shares of the whole, and labels are text.
pub(super) fn graph(Graph { samples }: &Graph) -> Value {
    let [first, last] = [0, samples.len() - 1].map(|index| &samples[index].generation);
    let total = |counts: &[Count]| counts.iter().fold(Count::default(), |sum, count| sum + count);
    let most = samples.iter().map(|sample| total(&sample.counts)).max().unwrap_or_default();
    let points = samples.iter().map(|sample| {
        json!({
            "x": share(&(&sample.generation - first), &(last - first)),
            "heights": Vec::from_iter(sample.counts.iter().map(|count| share(count, &most))),
            "generation": rounded_count(&sample.generation),
            "counts": Vec::from_iter(sample.counts.iter().map(rounded_count)),
        })
    });
    json!({ "most": rounded_count(&most), "points": Vec::from_iter(points) })
}

/// To four places, and 0 if there is no whole.
fn share(part: &Count, whole: &Count) -> f64 {
    let [part, whole] = [part, whole].map(|count| BigUint::from(count.clone()));
    Count::from(part * 10_000u32 / whole.max(1u8.into())).to_f64() / 1e4
}
