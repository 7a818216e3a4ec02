//! The built-in patterns and the named rules, each with a start that shows it off.

use anyhow::{Context, Result};
use cellerity::{
    Options, PatternFile, PictureFormat, Renderer, Rule, Soup, Theme, Topology, Universe,
    built_in_names, named_pattern,
};
use serde_json::{Value, json};

use crate::life::board::without_board;

/// Rock-Paper-Scissors in which it takes three neighbours to win. With one, the spirals are too small to see.
const SPIRALS: &str = "313";

const THUMBNAIL_PIXELS: [u32; 2] = [320, 240];
const THUMBNAIL_CELLS: [u64; 2] = [160, 120];

/// Two clocks, and a wire from each with a diode in it: one passes, and one blocks.
const CIRCUIT: &str = "x = 36, y = 11, rule = WireWorld\n\
    .2CBA2C9.2C$C6.10C.18C$.6C9.2C6$.2CBA2C9.2C$C6.9C.19C$.6C9.2C!";

/// The rules in the order of [`Rule::common_names`], each under its first name.
fn rules() -> impl Iterator<Item = (&'static str, &'static str)> {
    Rule::common_names().filter(|&(name, rule)| {
        Rule::common_names().find(|other| other.1 == rule) == Some((name, rule))
    })
}

pub(super) fn name_of(rule: &Rule) -> Option<&'static str> {
    let spelling = without_board(rule).to_string();
    Rule::names().find(|(_, known)| *known == spelling).map(|(name, _)| name)
}

pub(super) fn title_of(name: &str) -> &str {
    if name == SPIRALS { "Rock-Paper-Scissors spirals" } else { name }
}

pub(super) fn listing() -> Value {
    let patterns = built_in_names().filter_map(|name| {
        let metadata = PatternFile::read(named_pattern(name)?.as_bytes(), None).ok()?.metadata;
        Some(json!({ "name": name, "title": metadata.name, "note": metadata.author }))
    });
    let rules =
        rules().map(|(name, rule)| json!({ "name": name, "title": title_of(name), "note": rule }));
    // The guns first, and the still lifes last.
    let patterns: Vec<_> = Vec::from_iter(patterns).into_iter().rev().collect();
    json!({ "patterns": patterns, "rules": rules.collect::<Vec<_>>() })
}

/// How a rule is best seen.
struct Preset {
    /// The side of a small soup, for a rule that grows; otherwise the soup fills the board.
    seed_side: Option<u64>,
    density: Option<f64>,
    /// What is run first, unseen.
    warm_up: u64,
    /// What is run after that for the thumbnail.
    posed_at: u64,
}

fn preset(name: &str, rule: &Rule) -> Preset {
    let (seed_side, density, warm_up, posed_at) = match name {
        "Seeds" | "Replicator" => (Some(8), None, 0, 48),
        "Life without Death" | "Maze" | "Waffle" => (Some(24), None, 0, 120),
        "34 Life" | "Coral" => (Some(40), None, 0, 300),
        "Bugsmovie" => (None, Some(0.44), 0, 20),
        "Just Friends" | "2x2" => (None, Some(0.3), 0, 12),
        "AntiLife" | "tlife" | "Morley" => (None, None, 0, 30),
        "Greenberg-Hastings" => (None, Some(0.5), 0, 200),
        "Macaroni" => (None, Some(0.6), 0, 200),
        "Globe" => (Some(60), Some(0.7), 0, 40),
        SPIRALS => (None, None, 300, 200),
        "CCA" => (None, None, 0, 500),
        "Lava Lamp" | "Majority" => (None, None, 0, 30),
        _ if rule.is_cyclic() => (None, None, 0, 300),
        _ => (None, None, 0, 100),
    };
    Preset { seed_side, density, warm_up, posed_at }
}

/// Opens a pattern, or a rule with a soup on a torus of this size.
pub(super) fn open(name: &str, [width, height]: [u64; 2], options: &Options) -> Result<Universe> {
    if let Some(text) = built_in_names().find(|known| *known == name).and_then(named_pattern) {
        return Ok(Universe::read(text.as_bytes(), None, options)?);
    }
    let (_, spelling) =
        rules().find(|known| known.0 == name).context("the gallery has no such thing")?;
    let rule = spelling.parse::<Rule>()?.with_topology(Topology::torus(width, height)?);
    let Preset { seed_side, density, warm_up, .. } = preset(name, &rule);
    let mut universe = if name == "WireWorld" {
        Universe::read(CIRCUIT.as_bytes(), None, options)?
    } else {
        let [width, height] = [width, height].map(|side| side.min(seed_side.unwrap_or(side)));
        let soup = density
            .into_iter()
            .try_fold(Soup::new(width, height)?.with_seed(1), Soup::with_density)?;
        Universe::from_soup(&soup, &rule, options)?
    };
    // A page asks for a board that fills it, and a far larger one must not keep it waiting.
    universe.advance(if width * height <= 1 << 22 { warm_up } else { 0 })?;
    Ok(universe)
}

/// The PNG that stands for a pattern or a rule in the page's gallery.
pub(super) fn thumbnail(name: &str, theme: Theme) -> Result<Vec<u8>> {
    let mut universe = open(name, THUMBNAIL_CELLS, &Options::default().with_threads(1))?;
    if rules().any(|known| known.0 == name) {
        universe.advance(preset(name, universe.rule()).posed_at)?;
    }
    let ([width, height], mut png) = (THUMBNAIL_PIXELS, Vec::new());
    let renderer = Renderer::default().with_theme(theme).with_size(width, height);
    renderer.write(&universe, PictureFormat::Png, &mut png)?;
    Ok(png)
}
