//! Famous small patterns. Where no discoverer is given, none is on record.

use crate::format::apgcode;

/// The text to read for a built-in pattern's name or for an apgcode; `None` for any other name.
/// Letter case, dashes, underscores and spaces in a built-in name do not count.
///
/// ```
/// use cellerity::{Pattern, named_pattern};
///
/// let gun: Pattern = named_pattern("gosper-gun").unwrap().parse()?;
/// assert_eq!(gun.population(), 36);
/// assert_eq!((named_pattern("xs4_33"), named_pattern("gun.rle")), (Some("xs4_33"), None));
/// # Ok::<(), cellerity::Error>(())
/// ```
pub fn named_pattern(name: &str) -> Option<&str> {
    let simplified = |name: &str| name.replace(['-', '_', ' '], "").to_lowercase();
    let built_in = PATTERNS.iter().find(|(known, _)| simplified(known) == simplified(name));
    let is_an_apgcode = apgcode::looks_like_one(name) && !name.contains(['.', '/']);
    built_in.map(|&(_, rle)| rle).or(is_an_apgcode.then_some(name))
}

/// The names of the famous small patterns that are built in.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    PATTERNS.iter().map(|&(name, _)| name)
}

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
