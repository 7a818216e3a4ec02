//! Takes the census of some random soups of Life, and prints the commonest objects.

use cellerity::{Limits, Options, Rule, Search, Symmetry, common_name};

fn main() -> cellerity::Result<()> {
    let mut search = Search::new(&Rule::life(), Symmetry::default(), &Limits::default())?;
    search.run("example", 0..500, &Options::default())?;
    for (apgcode, count) in search.objects().into_iter().take(10) {
        println!("{count:>6} {}", common_name(&apgcode, search.rule()).unwrap_or(&apgcode));
    }
    Ok(())
}
