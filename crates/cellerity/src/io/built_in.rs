//! The patterns that are known by name: famous small ones, and the objects that a census names.

use std::sync::LazyLock;

use crate::analysis::names::common_names;
use crate::base::cold_sort;
use crate::cells::Pattern;
use crate::format::apgcode;

/// The text to read for one of [`Pattern::names`] or for an apgcode; `None` for any other name.
/// Letter case, dashes, underscores, apostrophes and spaces in a name do not count.
///
/// ```
/// use cellerity::{Pattern, named_pattern};
///
/// let gun: Pattern = named_pattern("gosper-gun").unwrap().parse()?;
/// assert_eq!(gun.population(), 36);
/// assert_eq!(named_pattern("long-boat").unwrap().parse::<Pattern>()?.population(), 7);
/// assert_eq!((named_pattern("xs4_33"), named_pattern("gun.rle")), (Some("xs4_33"), None));
/// # Ok::<(), cellerity::Error>(())
/// ```
pub fn named_pattern(name: &str) -> Option<&str> {
    let is_an_apgcode = apgcode::looks_like_one(name) && !name.contains(['.', '/']);
    find(name).map(|known| &*known.text).or(is_an_apgcode.then_some(name))
}

/// The names of the famous small patterns that are built in. [`Pattern::names`] has the common objects too.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    PATTERNS.iter().map(|&(name, _)| name)
}

impl Pattern {
    /// The name of each pattern that [`open_pattern`](crate::open_pattern) knows, with its apgcode if
    /// it has a [`common_name`](crate::common_name). The [famous ones](built_in_names) come first.
    pub fn names() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
        KNOWN.iter().map(|known| (known.name, known.apgcode))
    }
}

pub(super) struct Known {
    name: &'static str,
    /// Its name and its title, [`simplified`].
    keys: [String; 2],
    pub(super) apgcode: Option<&'static str>,
    text: String,
}

static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| {
    let famous = PATTERNS.iter().map(|&(name, rle)| {
        let title = rle.lines().find_map(|line| line.strip_prefix("#N ")).unwrap_or(name);
        Known { name, keys: [name, title].map(simplified), apgcode: None, text: rle.into() }
    });
    let mut all: Vec<_> = famous.collect();
    for (code, name) in common_names() {
        let key = simplified(name);
        if let Some(famous) = all[..PATTERNS.len()].iter_mut().find(|one| one.keys.contains(&key)) {
            famous.apgcode = Some(code);
            continue;
        }
        let cells = SWITCH_ENGINES.iter().find(|one| one.0 == name).map_or(code, |one| one.1);
        let text = format!("#N {}{}\n{cells}", name[..1].to_uppercase(), &name[1..]);
        all.push(Known { name, keys: [key.clone(), key], apgcode: Some(code), text });
    }
    all
});

pub(super) fn simplified(name: &str) -> String {
    name.replace(['-', '_', ' ', '\'', '\u{2019}'], "").to_lowercase()
}

pub(super) fn find(name: &str) -> Option<&'static Known> {
    const SYNONYMS: [(&str, &str); 3] =
        [("fishhook", "eater"), ("halfbakery", "biloaf"), ("carrier", "aircraftcarrier")];
    let key = simplified(name);
    let key = SYNONYMS.iter().find(|pair| pair.0 == key).map_or(key, |pair| pair.1.into());
    KNOWN.iter().find(|known| known.keys.contains(&key))
}

/// The end of a message about a wrong name. It is empty unless some names, or some of `others`, are near.
pub(super) fn suggestion(name: &str, others: &[&'static str]) -> String {
    const LONGEST_COMPARED: usize = 64;
    let wanted: String = simplified(name).chars().take(LONGEST_COMPARED).collect();
    let most = (wanted.len() + 1) / 3;
    let distance = |key: &String| match strsim::osa_distance(&wanted, key) {
        distance if distance <= most => Some(distance),
        distance => (wanted.len() >= 3 && key.contains(&wanted)).then_some(distance),
    };
    let known =
        KNOWN.iter().map(|known| (known.keys.iter().filter_map(distance).min(), known.name));
    let others = others.iter().map(|&other| (distance(&simplified(other)), other));
    let mut near: Vec<_> = others.chain(known).filter(|one| one.0.is_some()).collect();
    cold_sort::by_key(&mut near, |one| one.0);
    let near: Vec<_> = near.iter().take(3).map(|one| format!("{:?}", one.1)).collect();
    if near.is_empty() { String::new() } else { format!("; did you mean {}?", near.join(" or ")) }
}

/// Their apgcodes hold no cells, so each is given as a small pattern that turns into it.
const SWITCH_ENGINES: [(&str, &str); 2] = [
    (
        "block-laying switch engine",
        "#O Charles Corderman, 1971\n#C This start of ten cells is Paul Callahan's.\n\
         x = 8, y = 6\n6bo$4bob2o$4bobo$4bo$2bo$obo!",
    ),
    (
        "glider-producing switch engine",
        "#O Charles Corderman, 1971\n#C This start is Doug Petrie's time bomb.\n\
         x = 15, y = 6\nbo11b2o$obo4bo6bo$7bo4bo$2bo2bo3bo2bo$2b2o6bo$3bo!",
    ),
];

/// Where no discoverer is given, none is on record.
const PATTERNS: &[(&str, &str)] = &[
    ("block", "#N Block\nx = 2, y = 2\n2o$2o!"),
    ("beehive", "#N Beehive\nx = 4, y = 3\nb2o$o2bo$b2o!"),
    ("eater", "#N Eater 1\nx = 4, y = 4\n2o$obo$2bo$2b2o!"),
    ("blinker", "#N Blinker\n#O John Conway, 1970\nx = 3, y = 1\n3o!"),
    ("toad", "#N Toad\n#O Simon Norton, 1970\nx = 4, y = 2\nb3o$3o!"),
    ("beacon", "#N Beacon\n#O John Conway, 1970\nx = 4, y = 4\n2o$o$3bo$2b2o!"),
    (
        "pulsar",
        "#N Pulsar\n#O John Conway, 1970\nx = 13, y = 13\n\
         2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$\
         o4bobo4bo2$2b3o3b3o!",
    ),
    (
        "galaxy",
        "#N Kok's galaxy\n#O Jan Kok, 1971\nx = 9, y = 9\n\
         2ob6o$2ob6o$2o$2o5b2o$2o5b2o$2o5b2o$7b2o$6ob2o$6ob2o!",
    ),
    (
        "pentadecathlon",
        "#N Pentadecathlon\n#O John Conway, 1970\nx = 10, y = 3\n2bo4bo$2ob4ob2o$2bo4bo!",
    ),
    ("glider", "#N Glider\n#O Richard Guy, 1970\nx = 3, y = 3\nbo$2bo$3o!"),
    ("lwss", "#N Lightweight spaceship\n#O John Conway, 1970\nx = 5, y = 4\nbo2bo$o$o3bo$4o!"),
    ("mwss", "#N Middleweight spaceship\n#O John Conway, 1970\nx = 6, y = 5\n3bo$bo3bo$o$o4bo$5o!"),
    ("hwss", "#N Heavyweight spaceship\n#O John Conway, 1970\nx = 7, y = 5\n3b2o$bo4bo$o$o5bo$6o!"),
    (
        "weekender",
        "#N Weekender\n#O David Eppstein, 2000\nx = 16, y = 11\n\
         bo12bo$bo12bo$obo10bobo$bo12bo$bo12bo$2bo3b4o3bo$6b4o$2b4o4b4o2$4bo6bo$5b2o2b2o!",
    ),
    (
        "loafer",
        "#N Loafer\n#O Josh Ball, 2013\nx = 9, y = 9\n\
         b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!",
    ),
    (
        "copperhead",
        "#N Copperhead\n#O zdr, 2016\nx = 8, y = 12\n\
         b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!",
    ),
    ("r-pentomino", "#N R-pentomino\n#O John Conway\nx = 3, y = 3\nb2o$2o$bo!"),
    ("b-heptomino", "#N B-heptomino\nx = 4, y = 3\nob2o$3o$bo!"),
    ("pi-heptomino", "#N Pi-heptomino\nx = 3, y = 3\n3o$obo$obo!"),
    ("herschel", "#N Herschel\n#O John Conway, 1970\nx = 3, y = 4\no$3o$obo$2bo!"),
    ("queen-bee", "#N Queen bee\n#O Bill Gosper, 1970\nx = 7, y = 5\n3bo$2bobo$bo3bo$2b3o$2o3b2o!"),
    ("acorn", "#N Acorn\n#O Charles Corderman\nx = 7, y = 3\nbo$3bo$2o2b3o!"),
    ("diehard", "#N Diehard\nx = 8, y = 3\n6bo$2o$bo3b3o!"),
    ("rabbits", "#N Rabbits\n#O Andrew Trevorrow, 1986\nx = 7, y = 3\no3b3o$3o2bo$bo!"),
    (
        "gosper-gun",
        "#N Gosper glider gun\n#O Bill Gosper, 1970\nx = 36, y = 9\n\
         24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$\
         10bo5bo7bo$11bo3bo$12b2o!",
    ),
    (
        "simkin-gun",
        "#N Simkin glider gun\n#O Michael Simkin, 2015\nx = 33, y = 21\n\
         2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$21b3o3bo3b2o$26bo4$20b2o$\
         20bo$21b3o$23bo!",
    ),
];
