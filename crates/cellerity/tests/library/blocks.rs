//! Rules that tell odd cells or generations from even ones: Margolus, triangular and alternating rules.

use cellerity::{
    Count, EngineKind, Format, Grid, Limits, Options, Pattern, PatternFile, PatternKind, Rule,
    Soup, Universe, evolve, evolve_from,
};

use crate::common::{count, engines_for, load, on, random_grid, reference, saved};

/// A ball keeps its corner of the block, so each corner has its own way to go.
#[test]
fn a_billiard_ball_goes_far_along_the_diagonal_that_its_place_gives_it() {
    let rule: Rule = "BBM".parse().unwrap();
    for ([x, y], [right, down]) in
        [([0, 0], [1, 1]), ([-3, 4], [-1, 1]), ([8, -1], [1, -1]), ([5, 7], [-1, -1])]
    {
        let ball = Pattern::from_cell_states([(x, y, 1)]).unwrap();
        for kind in [EngineKind::Auto, EngineKind::Dense, EngineKind::Tiles, EngineKind::HashLife] {
            let (mut universe, far) =
                (Universe::from_pattern(&ball, &rule, &on(kind)).unwrap(), 1_000_000_000_001i64);
            universe.advance(far as u64).unwrap();
            assert_eq!(
                universe.pattern().unwrap(),
                ball.translated(right * far, down * far),
                "{kind}"
            );
        }
    }
}

#[test]
fn skipping_ahead_keeps_to_the_period() {
    for rule in ["M0,2,2,3,8,10,10,11,8,10,10,11,12,14,14,15", "MargSingRot", "B23/S12LE"] {
        let (soup, rule) = (Soup::new(3, 3).unwrap().with_seed(2), rule.parse().unwrap());
        let after = |options: &Options| {
            let mut universe = Universe::from_soup(&soup, &rule, options).unwrap();
            universe.advance(701).map(|()| universe.pattern().unwrap()).unwrap()
        };
        let expected = after(&on(EngineKind::Dense).with_cycle_detection(false));
        for kind in [EngineKind::Dense, EngineKind::Tiles, EngineKind::HashLife] {
            assert!(after(&on(kind)) == expected, "{rule}, {kind}");
        }
    }
}

#[test]
fn a_file_counts_parities_from_its_top_left_and_is_saved_so() {
    for rule in ["MargSingRot", "B456/S34L", "MargSingRot:T20,14", "B456/S34L:P21,15"] {
        for cells in ["$b4o$bob2o$b4o!", "b4o$bob2o$b4o!", "$4o$ob2o$4o!"] {
            let rule: Rule = rule.parse().unwrap();
            let read =
                |text: &str| Universe::read(text.as_bytes(), Some(&rule), &reference()).unwrap();
            let shape = |mut universe: Universe| {
                universe.advance(3).unwrap();
                universe.cells(&universe.bounding_box().unwrap()).unwrap()
            };
            let text = format!("x = 5, y = 4\n{cells}");
            let plane = rule.clone().with_topology(cellerity::Topology::UNBOUNDED);
            let expected =
                shape(Universe::read(text.as_bytes(), Some(&plane), &reference()).unwrap());
            assert_eq!(shape(read(&text)), expected, "{rule}");
            // Other programs ignore the position, and a picture has none.
            let written = saved(&read(&text));
            assert_eq!(shape(read(written.split_once('\n').unwrap().1)), expected, "{written}");
            let mut picture = Vec::new();
            read(&text).write(&mut picture, Format::Plaintext).unwrap();
            assert_eq!(shape(read(str::from_utf8(&picture).unwrap())), expected, "{rule}");
        }
    }
}

#[test]
fn an_apgcode_keeps_a_ships_place_in_its_block() {
    let rule: Rule = "BBM".parse().unwrap();
    for (cells, code, shift) in
        [("o!", "xq2_1", [2, 2]), ("bo!", "xq2_01", [-2, 2]), ("$o!", "xq2_2", [2, -2])]
    {
        let ship = load(&format!("x = 2, y = 2, rule = BBM\n{cells}"));
        let found = ship.identify(&Limits::default()).unwrap();
        assert_eq!((found.kind, found.apgcode.as_deref()), (PatternKind::Spaceship, Some(code)));
        let mut again = Universe::read(code.as_bytes(), Some(&rule), &reference()).unwrap();
        let start = again.pattern().unwrap();
        again.advance(2).unwrap();
        assert_eq!(again.pattern().unwrap(), start.translated(shift[0], shift[1]));
    }
}

#[test]
fn a_reversible_rule_runs_back_to_where_it_was() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for round in 0..30 {
        let mut middle: Vec<_> = (1..15).map(|block: u8| block.to_string()).collect();
        rng.shuffle(&mut middle);
        let (middle, board) = (middle.join(","), ["", ":T14,10"][round % 2]);
        let rule =
            [format!("M0,{middle},15"), format!("M15,{middle},0"), format!("M0,{middle},15/3")];
        let rule: Rule = format!("{}{board}", rule[round % 3]).parse().unwrap();
        let mut file =
            PatternFile::from_grid(&random_grid(rng, 9, 7, rule.states()), rule.clone()).unwrap();
        file.generation = rng.u64(..4).into();
        assert!(rule.is_reversible());
        for options in engines_for(&rule).step_by(2) {
            let (mut universe, steps) =
                (Universe::from_pattern_file(&file, &options).unwrap(), rng.u64(..12));
            universe.advance(steps).and_then(|()| universe.run_backwards(steps)).unwrap();
            assert_eq!(universe.pattern_file().unwrap(), file, "{steps}");
            // Before generation 0, only the parity is kept.
            universe.run_backwards(steps + 4).unwrap();
            assert!(*universe.generation() < 2);
            universe.advance(steps + 4).unwrap();
            assert_eq!(universe.pattern().unwrap(), file.pattern, "{rule}, {steps}");
        }
    }
}

#[test]
fn what_cannot_run_backwards_says_why() {
    for (rule, because) in [
        ("Life", "only a reversible Margolus"),
        ("Sand", "become the same"),
        ("BBM:P8,8", "lost at the edges"),
    ] {
        let mut universe = load(&format!("x = 1, y = 1, rule = {rule}\no!"));
        assert!(!universe.rule().is_reversible());
        assert!(
            universe.run_backwards(count("1")).unwrap_err().to_string().contains(because),
            "{rule}"
        );
    }
}

#[test]
fn grids_go_on_from_an_odd_generation() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for rule in ["Critters", "Critters:T8,6", "BBM", "B3/S1237|B2/S", "B03/S23"] {
        for boards in [1, 3] {
            let rule: Rule = rule.parse().unwrap();
            let mut whole: Vec<_> = (0..boards).map(|_| random_grid(rng, 8, 6, 2)).collect();
            let (mut in_parts, options) = (whole.clone(), Options::default());
            evolve(&mut whole, &rule, 5, &reference()).unwrap();
            evolve(&mut in_parts, &rule, 3, &options).unwrap();
            let watch = |_: &Count| std::ops::ControlFlow::Continue(());
            evolve_from(&mut in_parts, &rule, &3.into(), 2, &options, watch).unwrap();
            assert_eq!(in_parts, whole, "{rule}");
        }
    }
}

/// Under Tron an empty block fills up, a full one empties, and the others stay.
#[test]
fn a_grid_holds_the_true_cells_of_a_block_rule_that_flashes() {
    let mut grids = [Grid::from_rows([[1, 0, 0, 0], [0, 0, 0, 0]]).unwrap()];
    evolve(&mut grids, &"Tron".parse().unwrap(), 1, &Options::default()).unwrap();
    assert_eq!(grids[0], Grid::from_rows([[1, 0, 1, 1], [0, 0, 1, 1]]).unwrap());
}

/// The cells that are born round one that points down, as rows from the one above.
#[test]
fn each_triangular_neighbourhood_has_its_cells() {
    for (suffix, rows) in [
        ("L", ["ooooo", "oo.oo", ".ooo."]),
        ("LE", ["..o..", ".o.o.", "....."]),
        ("LV", ["oo.oo", "o...o", ".ooo."]),
        ("LI", ["o.o.o", ".o.o.", "..o.."]),
        ("LO", [".o.o.", "o...o", ".o.o."]),
        ("LR", ["o...o", ".....", "..o.."]),
        ("LB", [".ooo.", "oo.oo", ".o.o."]),
    ] {
        let mut universe = load(&format!("x = 1, y = 1, rule = B1/S{suffix}\no!"));
        universe.advance(1).unwrap();
        let expected = Grid::from_rows(
            rows.map(|row| Vec::from_iter(row.bytes().map(|cell| u8::from(cell == b'o')))),
        );
        assert_eq!(
            universe.cells(&cellerity::Rect::new(-2, -1, 5, 3)).unwrap(),
            expected.unwrap(),
            "{suffix}"
        );
    }
}

#[test]
fn cells_keep_their_parities_on_another_board() {
    let shape = |mut universe: Universe| {
        universe.advance(3).unwrap();
        universe.cells(&universe.bounding_box().unwrap()).unwrap()
    };
    for rule in ["MargSingRot", "B456/S34L"] {
        for own in ["", ":T22,24"] {
            let source =
                load(&format!("#CXRLE Pos=-1,0\nx = 4, y = 3, rule = {rule}{own}\n4o$ob2o$3o!"));
            let file = source.pattern_file().unwrap();
            let expected = shape(source);
            for board in [":T0,0", ":T20,20", ":T22,20", ":P20,23", ":T26,26"] {
                let rule: Rule = format!("{rule}{board}").parse().unwrap();
                let moved = file.clone().with_rule(rule.clone()).pattern;
                assert_eq!(
                    shape(Universe::from_pattern(&moved, &rule, &reference()).unwrap()),
                    expected
                );
                for format in [Format::Rle, Format::Macrocell] {
                    let mut text = Vec::new();
                    file.write(&mut text, format).unwrap();
                    let read = PatternFile::read(&text[..], Some(&rule)).unwrap();
                    assert_eq!(read.pattern, moved, "{own} to {rule}");
                }
            }
        }
    }
}

#[test]
fn a_format_without_generations_says_that_an_odd_one_matters() {
    for (generation, count) in [(2, 1), (3, 2)] {
        let universe = load(&format!("#CXRLE Gen={generation}\nx = 1, y = 1, rule = BBM\no!"));
        let warnings = universe.write(Vec::new(), Format::Plaintext).unwrap();
        assert_eq!(warnings.len(), count, "{warnings:?}");
    }
}
