//! Random soups.

use cellerity::{Grid, Options, Soup, Universe};

fn universe(soup: &Soup, rule: &str) -> Universe {
    Universe::from_soup(soup, &rule.parse().unwrap(), &Options::default()).unwrap()
}

/// A seed gives the same soup in every release, so these rows must never change. They come from a
/// separate program that follows the description in `soup.rs` one cell at a time.
#[test]
fn seeds_give_the_soups_that_they_always_have() {
    let soup = Soup::new(70, 2).unwrap();
    for (soup, rule, rows) in [
        (
            soup.clone(),
            "B3/S23:T70,2",
            [
                "0111011010000010110000001110001111000010010100011011111000111011100000",
                "1111101110101000100101101101011110111000000001111111011100001011001001",
            ],
        ),
        (
            soup.clone().with_seed(42).with_density(0.35).unwrap(),
            "B2/S:P70,2",
            [
                "1001010100000001110000001110010010011111000000000011010100101001001010",
                "1011000101010001010001000000101001010101100110010100001011101110101000",
            ],
        ),
        (
            soup.clone().with_seed(3),
            "R2/T2/C6/NN",
            [
                "0113232254410145503330555051225220514323403100222004450121521123513314",
                "0054003125200000315143112150510551412301031321044135411553215140255023",
            ],
        ),
        (
            soup.with_seed(u64::MAX),
            "RPS",
            [
                "1021222012211011120112112002010201111111110210212202112112102100110101",
                "0010202012002121221001010202020121110112122022222101120011012110002202",
            ],
        ),
    ] {
        let universe = universe(&soup, rule);
        let expected = rows.map(|row| row.bytes().map(|digit| digit - b'0').collect::<Vec<_>>());
        let area = universe.rule().topology().area().unwrap();
        assert_eq!(universe.cells(&area).unwrap(), Grid::from_rows(expected).unwrap());
    }
}

#[test]
fn densities_are_as_asked() {
    // Five standard deviations of a million cells are at most 2,500.
    let is_near = |count: u64, share: f64| (count as f64 - 1e6 * share).abs() < 2500.0;
    let soup = Soup::new(1000, 1000).unwrap();
    for density in [0.0, 0.01, 0.35, 0.5, 0.999, 1.0] {
        let population =
            universe(&soup.clone().with_density(density).unwrap(), "B3/S23").population();
        assert!(is_near(population.to_u64().unwrap(), density), "{density}: {population}");
    }
    let colours = universe(&soup, "RPS").state_counts().unwrap();
    assert!(colours.iter().all(|count| is_near(count.to_u64().unwrap(), 1.0 / 3.0)), "{colours:?}");
    assert!(
        [-0.1, 1.1, f64::NAN].iter().all(|&density| soup.clone().with_density(density).is_err())
    );
}
