//! Under a memory cap, files and answers are the same as without one, or are refused.

use cellerity::{
    EngineKind, Error, Format, Limits, Options, Pattern, PatternFile, Rule, Soup, Universe,
};

fn within(bytes: u64) -> Options {
    Options::default().with_memory(bytes).with_threads(1)
}

fn soup(size: [u64; 2], rule: &str, options: &Options) -> Universe {
    let soup = Soup::new(size[0], size[1]).unwrap();
    Universe::from_soup(&soup, &rule.parse().unwrap(), options).unwrap()
}

fn written(universe: &Universe, format: Format) -> Vec<u8> {
    let mut file = Vec::new();
    universe.write(&mut file, format).unwrap();
    file
}

#[test]
fn a_board_with_no_room_for_its_quadtree_is_saved_and_resumed() {
    for (size, rule, cap) in [
        ([1001, 1003], "B3/S23:T1001,1003", 600_000),
        ([40_001, 27], "B3/S23:P40001,27", 900_000),
        ([3, 100_000], "B3/S23:T3,100000", 1_000_000),
        ([700, 600], "B3/S23", 500_000),
        ([500, 503], "BriansBrain:T500,503", 400_000),
        ([500, 503], "WireWorld:T500,503", 400_000),
        ([700, 703], "Bugs:T700,703", 900_000),
        ([700, 703], "B3/S23:K700*,703", 900_000),
    ] {
        let mut free = soup(size, rule, &Options::default());
        let capped = soup(size, rule, &within(cap));
        let cells = free.pattern().unwrap();
        assert!(capped.pattern().unwrap() == cells, "{rule}");
        let files = [Format::Macrocell, Format::Rle]
            .map(|format| [written(&capped, format), written(&free, format)]);
        assert!(files[0][0] != files[0][1], "{rule} was to be streamed");
        assert!(files[1][0] == files[1][1], "{rule}");
        free.advance(1).unwrap();
        for file in files.as_flattened() {
            assert!(PatternFile::read(&file[..], None).unwrap().pattern == cells, "{rule}");
            let mut resumed = Universe::read(&file[..], None, &within(cap)).unwrap();
            resumed.advance(1).unwrap();
            assert!(resumed.pattern().unwrap() == free.pattern().unwrap(), "{rule}");
        }
    }
}

#[test]
fn a_vast_pattern_is_saved_by_a_hashlife_that_has_filled_its_cap() {
    let gun: Pattern = PatternFile::read(cellerity::open_pattern("gosper-gun").unwrap(), None)
        .unwrap()
        .pattern
        .translated(3, 5);
    for cap in [2_000_000, 600_000] {
        let options = within(cap).with_engine(EngineKind::HashLife);
        let mut universe = Universe::from_pattern(&gun, &Rule::life(), &options).unwrap();
        universe.advance(1u64 << 60).unwrap();
        let file = written(&universe, Format::Macrocell);
        let resumed = Universe::read(&file[..], None, &options).unwrap();
        assert!(resumed.pattern().unwrap() == universe.pattern().unwrap());
    }
}

#[test]
fn a_spooled_file_is_checked_as_any_other() {
    let file =
        written(&soup([1001, 1003], "B3/S23:T1001,1003", &within(600_000)), Format::Macrocell);
    let read = |file: &[u8], rule: Option<&str>| {
        let rule: Option<Rule> = rule.map(|rule| rule.parse().unwrap());
        Universe::read(file, rule.as_ref(), &within(600_000)).unwrap_err().to_string()
    };
    assert!(read(&file, Some("B3/S23:T1000,1003")).contains("does not fit on the board"));
    let cut = file[..file.len() / 2].iter().rposition(|&byte| byte == b'\n').unwrap();
    assert!(read(&file[..=cut], None).contains("cut off"));
}

#[test]
fn a_file_that_cannot_fit_is_refused() {
    let universe = soup([400, 400], "B3/S23", &Options::default());
    for format in [Format::Macrocell, Format::Rle, Format::Plaintext, Format::Life106] {
        let outcome = Universe::read(&written(&universe, format)[..], None, &within(10_000));
        assert!(matches!(outcome, Err(Error::OutOfMemory { limit: 10_000, .. })), "{format:?}");
    }
}

#[test]
fn a_question_gets_the_same_answer_or_none() {
    let (limits, mut refusals) = (Limits::default(), 0);
    for name in ["r-pentomino", "gosper-gun", "pulsar"] {
        let answers = |options: &Options| {
            let universe = Universe::read(cellerity::open_pattern(name)?, None, options)?;
            Ok((universe.identify(&limits)?, universe.census(&limits)?))
        };
        let expected = answers(&Options::default()).unwrap();
        assert_eq!(answers(&within(4 << 20)).unwrap(), expected, "{name}");
        match answers(&within(60_000)) {
            Err(Error::OutOfMemory { limit: 60_000, .. }) => refusals += 1,
            found => assert_eq!(found.unwrap(), expected, "{name}"),
        }
    }
    assert!(refusals > 0);
}

#[test]
fn a_board_one_cell_wide_takes_memory_by_its_cells() {
    for rule in ["B3/S23:T1,2000000", "B3/S23:P1,2000000"] {
        let mut column = soup([1, 2_000_000], rule, &within(5_000_000));
        let mut free = soup([1, 2_000_000], rule, &Options::default());
        column.advance(3).and(free.advance(3)).unwrap();
        assert_eq!(column.population(), free.population());
    }
}
