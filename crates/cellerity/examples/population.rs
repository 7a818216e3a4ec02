//! Prints the population of a pattern over time, as CSV, and then what the pattern is.
//!
//! ```sh
//! cargo run --release --example population -- gosper-gun 1e12
//! ```

use cellerity::{Count, Limits, Stops, Universe};

fn main() -> cellerity::Result<()> {
    let mut arguments = std::env::args().skip(1);
    let start = Universe::open(arguments.next().unwrap_or("r-pentomino".into()))?;
    let generations: Count = arguments.next().unwrap_or("1200".into()).parse()?;

    let mut universe = start.clone();
    let every = (&generations / 12).max(1.into());
    println!("generation,population");
    for stop in Stops::new(start.generation(), start.generation() + generations, every)? {
        universe.advance(stop - universe.generation())?;
        println!("{},{}", universe.generation(), universe.population());
    }
    eprintln!("{:?}", start.identify(&Limits::default())?.kind);
    Ok(())
}
