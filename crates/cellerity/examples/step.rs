//! Steps a glider on a small torus, and prints it. This needs none of the crate's features.

use cellerity::{Options, Pattern, Universe};

fn main() -> cellerity::Result<()> {
    // Richard Guy's glider.
    let glider = Pattern::from_live_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
    let mut universe =
        Universe::from_pattern(&glider, &"B3/S23:T8,8".parse()?, &Options::default())?;
    for _ in 0..3 {
        println!("generation {}", universe.generation());
        for y in -4..4 {
            let row = (-4..4).map(|x| if universe.cell(x, y) == 0 { '.' } else { 'O' });
            println!("{}", row.collect::<String>());
        }
        universe.advance(4)?;
    }
    Ok(())
}
