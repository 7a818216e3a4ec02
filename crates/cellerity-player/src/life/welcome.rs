//! What a viewer shows when it is given nothing.

use anyhow::{Context, Result};
use cellerity::{Options, Pattern, Rule, Universe, named_pattern};

/// The patterns, each with its top left cell. The eater takes the gun's gliders, so the scene never
/// outgrows its frame.
const PARTS: [(&str, i64, i64); 6] = [
    ("gosper-gun", 0, 0),
    ("eater", 46, 32),
    ("pulsar", 2, 21),
    ("galaxy", 44, 2),
    ("pentadecathlon", 22, 31),
    ("beacon", 50, 19),
];

/// A glider gun among oscillators, which stays alive and in one place for ever.
pub fn welcome_scene(options: &Options) -> Result<Universe> {
    let mut cells = Pattern::default();
    for (name, x, y) in PARTS {
        let part: Pattern = named_pattern(name).context("it is built in")?.parse()?;
        cells = cells.union(&part.translated(x, y));
    }
    let mut universe = Universe::from_pattern(&cells, &Rule::life(), options)?;
    // Long enough for the first glider to arrive.
    universe.advance(240)?;
    let mut universe = Universe::from_pattern(&universe.pattern()?, &Rule::life(), options)?;
    let metadata = universe.metadata_mut();
    metadata.name = Some("A gun and its garden".into());
    metadata.comments = vec![
        "Bill Gosper's gun fires gliders at an eater. Round it are a pulsar, Kok's galaxy, a \
         pentadecathlon and a beacon. Draw a cell anywhere near them, and see what happens."
            .into(),
    ];
    Ok(universe)
}
