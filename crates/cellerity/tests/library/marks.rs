//! History, Super and Investigator rules, and von Neumann's machines.

use cellerity::{Format, Grid, Options, Pattern, PatternFile, PatternReader, Rule, Soup, Universe};

use crate::common::{engines_for, load, reference};

/// Squares of 8 x 8, each a random mix of state 0 and three others, so that every few states meet.
fn patchwork(states: u64) -> Grid {
    let mut seed = 1u64;
    let mut random = |limit: u64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) % limit
    };
    let (mut mixes, mut rows) = (Vec::new(), Vec::new());
    for y in 0..192 {
        if y % 8 == 0 {
            mixes = (0..24).map(|_| [0, random(states), random(states), random(states)]).collect();
        }
        rows.push(Vec::from_iter((0..192).map(|x| mixes[x / 8][random(4) as usize] as u8)));
    }
    Grid::from_rows(rows).unwrap()
}

/// The numbers are from the cells that Golly 5.1's `bgolly` has after five generations: their population, and the
/// sum of state x (column + 1) x (row + 2) over their box.
#[test]
fn every_state_does_as_in_golly_5() {
    for (rule, population, sum) in [
        ("LifeSuper", 21_695, 1_609_082_594),
        ("B2-a3/S12Super", 24_207, 1_430_123_603),
        ("B13/S12HSuper", 29_138, 2_053_462_902),
        ("B0123478/S01234678Super", 21_695, 1_609_082_594),
        ("LifeInvestigator", 31_829, 2_908_029_255),
        ("B2/S13VInvestigator", 30_671, 2_676_676_365),
        ("JvN29", 27_881, 4_148_982_217),
        ("Nobili32", 27_916, 4_346_089_399),
        ("Hutton32", 27_387, 4_242_460_273),
    ] {
        let rule: Rule = rule.parse().unwrap();
        for options in engines_for(&rule) {
            let mut universe =
                Universe::from_grid(&patchwork(rule.states() as u64), &rule, &options).unwrap();
            universe.advance(5).unwrap();
            let cells = universe.cells(&universe.bounding_box().unwrap()).unwrap();
            let places = (0..cells.height()).flat_map(|y| (0..cells.width()).map(move |x| (x, y)));
            let terms =
                places.map(|(x, y)| u64::from(cells.get(x, y)) * ((x + 1) * (y + 2)) as u64);
            assert_eq!(
                (universe.population(), terms.sum::<u64>()),
                (population.into(), sum),
                "{rule}, {options:?}"
            );
        }
    }
}

#[test]
fn marks_leave_the_live_cells_of_any_two_state_rule_alone() {
    let soup = Soup::new(24, 24).unwrap();
    for base in
        ["B03/S23", "Bugs", "B456/S34L", "BBM", "Critters", "B3/S1237|B2/S", "DryLife", "W30"]
    {
        let live_cells = |suffix: &str, options: &Options| {
            let rule = format!("{base}{suffix}").parse().unwrap();
            let mut universe = Universe::from_soup(&soup, &rule, options).unwrap();
            universe.advance(9).unwrap();
            let cells = universe.pattern().unwrap();
            Pattern::from_cell_states(cells.cell_states().filter(|cell| cell.2 % 2 == 1)).unwrap()
        };
        let expected = live_cells("", &reference());
        assert!(!expected.is_empty(), "{base}");
        for suffix in ["History", "Super", "Investigator"] {
            assert_eq!(live_cells(suffix, &Options::default()), expected, "{base}{suffix}");
        }
    }
}

#[test]
fn a_wall_kills_throughout_its_neighbourhood() {
    // Every live cell would survive. The first is out of range, and so is the last.
    let mut universe = load("x = 4, y = 3, rule = R2,C2,S0-12,B,NNHistory\nA2CF2$2.A!");
    universe.advance(1).unwrap();
    assert_eq!(
        universe.pattern().unwrap(),
        load("x = 4, y = 3, rule = LifeHistory\nA2DF2$2.A!").pattern().unwrap()
    );
}

#[test]
fn cells_go_between_a_rule_and_its_marked_forms() {
    let all: String = ('A'..='X').collect();
    let source = load(&format!("x = 25, y = 1, rule = LifeSuper:T40,4\n{all}pA!"));
    for (rule, cells) in [
        ("LifeSuper", all + "pA"),
        ("LifeHistory", "ABCDEFCDABABA.A.A.A.A.A.A".into()),
        ("HighLife", "obobobobobobobobobobobobo".into()),
    ] {
        let expected =
            load(&format!("x = 25, y = 1, rule = {rule}:T40,4\n{cells}!")).pattern_file().unwrap();
        for format in [Format::Rle, Format::Macrocell] {
            let (mut text, mut reader) =
                (Vec::new(), PatternReader::new().with_rule(rule.parse().unwrap()));
            source.write(&mut text, format).unwrap();
            assert_eq!(reader.read(&text[..]).unwrap(), expected);
            assert_eq!(reader.warnings().len(), usize::from(rule != "LifeSuper"));
            for options in [Options::default(), Options::default().with_memory(1 << 20)] {
                let universe = reader.read_universe(&text[..], &options).unwrap();
                assert_eq!(universe.pattern_file().unwrap(), expected);
            }
        }
        assert_eq!(source.pattern_file().unwrap().with_rule(expected.rule.clone()), expected);
        // On the way up, every cell keeps its state.
        let mut text = Vec::new();
        expected.write(&mut text, Format::Rle).unwrap();
        let up = PatternFile::read(&text[..], Some(&"LifeSuper".parse().unwrap()));
        assert_eq!(up.unwrap().pattern, expected.pattern);
    }
}

#[test]
fn a_suffix_alone_marks_the_rule_that_the_pattern_has() {
    let table =
        "@RULE Dies\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n100000\n";
    let from_the_south = "MAPFgFoF2gXgH5oF4B+gH4A6A";
    for (file, given, rule) in [
        ("x = 1, y = 1, rule = HighLife:T8\no!", "History", "B36/S23History:T8,8"),
        ("x = 1, y = 1, rule = B2/SSuper\nG!", "History:P9", "B2/SHistory:P9,9"),
        (".ABCDEF!", "History", "LifeHistory"),
        ("#MCell\n#GAME Vote for Life\n#RULE 56789\n#L A", "Super", "B5678/S45678Super"),
        (&format!("x = 1, y = 1, rule = Dies\no!\n{table}"), "Super", "B/S1234VSuper"),
        (&format!("x = 1, y = 1, rule = {from_the_south}\no!"), "Super", "B2/S34HSuper"),
    ] {
        let mut reader = PatternReader::new().with_rule_text(given).unwrap();
        let found = reader.read_universe(file.as_bytes(), &reference()).unwrap().rule().clone();
        let [one, other] = [found, rule.parse().unwrap()].map(|rule| {
            let soup = Soup::new(8, 8).unwrap().with_seed(3);
            let mut universe = Universe::from_soup(&soup, &rule, &reference()).unwrap();
            universe.advance(2).map(|()| (rule.topology(), universe.pattern().unwrap())).unwrap()
        });
        assert_eq!(one, other, "{file}");
    }
    let marked = |rule: &str| rule.parse::<Rule>().unwrap().overridden("History", &[]);
    assert_eq!(marked("Seeds:T8").unwrap().to_string(), "B2/SHistory:T8,8");
    assert!(marked("WireWorld").unwrap_err().to_string().contains("only with a two-state rule"));
}

#[test]
fn a_two_state_rule_file_takes_marks_too() {
    let folder = tempfile::tempdir().unwrap();
    let table =
        "@RULE Spread\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n";
    std::fs::write(folder.path().join("Spread.rule"), table).unwrap();
    let rule = Rule::parse_in("SpreadHistory", &[folder.path().into()]).unwrap();
    let [one, other] = [rule, "B1/S01234VHistory".parse().unwrap()].map(|rule| {
        let mut universe = Universe::from_grid(&patchwork(7), &rule, &Options::default()).unwrap();
        universe.advance(3).map(|()| universe.pattern().unwrap()).unwrap()
    });
    assert_eq!(one, other);
}
