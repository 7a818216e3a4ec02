//! Every rule family on every topology, engine and instruction set, against the reference.

use crate::common::random_rules::{
    self, CORNERED, ENDLESS, KINDS, Kind, PLAIN, TWISTED, UNBOUNDED, on_board, pick,
};
use crate::common::{count, kinds_for, on, random_grid, reference};
use cellerity::{
    Count, EngineKind, Grid, InstructionSet, Options, Pattern, PatternFile, Rule, Soup, Universe,
    evolve,
};
use fastrand::Rng;

/// A few blobs, some against the edges, with wide gaps on a large board.
fn blobs(rng: &mut Rng, rule: &Rule, [width, height]: [usize; 2]) -> Pattern {
    let mut blob = |_| {
        let size = [width, height].map(|side| rng.usize(1..=side.min(14)));
        let [x, y] = [(width, size[0]), (height, size[1])].map(|(side, length)| {
            let anywhere = rng.usize(..=side - length);
            pick(rng, &[0, side - length, anywhere]) as i64 - (side / 2) as i64
        });
        let states = pick(rng, &[2, rule.states().min(255)]);
        Pattern::from_grid(&random_grid(rng, size[0], size[1], states)).unwrap().translated(x, y)
    };
    (0..4).map(&mut blob).fold(Pattern::default(), |all, blob| all.union(&blob))
}

fn check(kind: Kind, seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let drawn = random_rules::rule(rng, kind);
    let mut forms = vec![PLAIN, PLAIN, if drawn.has_blocks { PLAIN } else { TWISTED }];
    forms.extend(
        (kind != Kind::Cyclic).then_some([UNBOUNDED, UNBOUNDED, ENDLESS]).into_iter().flatten(),
    );
    forms.extend(
        (drawn.range == 1 && !drawn.is_triangular && !drawn.has_blocks).then_some(CORNERED),
    );
    let forms = pick(rng, &forms);
    // Long enough one way for several tiles.
    let mut size =
        pick(rng, &[[4, 4], [40, 40], [300, 12], [12, 150]]).map(|most| rng.usize(1..=most));
    if forms == CORNERED {
        size = [size[1].min(70); 2];
    }
    let mut rule = on_board(rng, &drawn.rule, forms, size);
    if drawn.has_blocks && rule.to_string().contains(":T") {
        size = size.map(|side| side.next_multiple_of(2));
        rule = on_board(rng, &drawn.rule, forms, size);
    }
    if let Some(area) = rule.topology().area() {
        // Larger than Life widens a small board.
        size = [area.width, area.height].map(|side| side.to_u64().unwrap() as usize);
    }
    let mut file = PatternFile::new(blobs(rng, &rule, size), rule.clone());
    file.generation = rng.u64(..2).into();
    let steps = [rng.u64(1..=3), rng.u64(1..=20 / drawn.range.pow(2).min(10) as u64), 1];

    let run = |options: &Options| {
        let mut universe = Universe::from_pattern_file(&file, options)?;
        let look = |steps| {
            universe.advance(steps).unwrap();
            (
                universe.pattern().unwrap(),
                universe.population(),
                universe.bounding_box(),
                universe.state_counts(),
            )
        };
        cellerity::Result::Ok(steps.map(look))
    };
    let expected = run(&reference()).unwrap();
    let sets: Vec<_> = InstructionSet::available().collect();
    let engines = [EngineKind::Auto, EngineKind::Dense, EngineKind::Tiles, EngineKind::HashLife];
    // A software driver takes up to seconds to compile each rule.
    let gpu = (cfg!(feature = "gpu") && seed.is_multiple_of(4)).then_some(EngineKind::Gpu);
    for engine in engines.into_iter().chain(gpu) {
        let options = on(engine).with_instruction_set(pick(rng, &sets));
        let context = format!("{kind:?} {seed}: {rule}, {options:?}");
        match run(&options) {
            Ok(cells) => assert!(cells == expected, "{context}"),
            Err(error) => {
                let is_odd_torus =
                    rule.to_string().contains(":T") && size.iter().any(|side| side % 2 == 1);
                let reach = drawn.range << usize::from(drawn.is_triangular);
                let may_decline = match engine {
                    EngineKind::HashLife => {
                        forms != UNBOUNDED || reach > 8 || reach > 4 && rule.has_phases()
                    }
                    EngineKind::Gpu => {
                        let has_too_many_gates = error.to_string().contains("6000 gates");
                        let has_nine_planes = kind == Kind::Cyclic && rule.states() == 256;
                        forms != PLAIN
                            || drawn.is_triangular && is_odd_torus
                            || has_too_many_gates
                            || has_nine_planes
                    }
                    _ => false,
                };
                assert!(
                    may_decline
                        && ["runs only", "only if"]
                            .iter()
                            .any(|words| error.to_string().contains(words)),
                    "{context}: {error}"
                );
            }
        }
    }
}

#[test]
fn random_rules_on_random_boards_give_the_reference_cells() {
    let seeds = std::env::var("SEEDS").map_or(40, |seeds| seeds.parse().unwrap());
    std::thread::scope(|scope| {
        for kind in KINDS {
            scope.spawn(move || (0..seeds).for_each(|seed| check(kind, seed)));
        }
    });
}

/// The tori are from one cell to several squares wide, and the long steps span many copies of them.
#[test]
fn hashlife_runs_tori_whose_sides_are_powers_of_two() {
    let (rng, mut runs) = (&mut Rng::with_seed(1), 0);
    let sets: Vec<_> = InstructionSet::available().collect();
    for kind in KINDS.repeat(12) {
        let drawn = random_rules::rule(rng, kind);
        let size = [(); 2].map(|()| 1 << rng.u32(u32::from(drawn.has_blocks)..8));
        let rule = on_board(rng, &drawn.rule, &[":TW,H"], size);
        if !kinds_for(&rule).contains(&EngineKind::HashLife) {
            continue;
        }
        let (start, steps) =
            (blobs(rng, &rule, size), [rng.u64(..9), rng.u64(..40), rng.u64(..300)]);
        let run = |options: &Options| {
            let mut universe = Universe::from_pattern(&start, &rule, options).unwrap();
            steps.map(|steps| {
                universe.advance(steps).unwrap();
                universe.set_cell(0, 0, 1).unwrap();
                (universe.pattern().unwrap(), universe.population(), universe.bounding_box())
            })
        };
        let hashlife = on(EngineKind::HashLife).with_instruction_set(pick(rng, &sets));
        assert!(run(&hashlife) == run(&on(EngineKind::Dense)), "{rule}, {steps:?}");
        runs += 1;
    }
    assert!(runs > 190, "{runs}");
}

#[test]
fn hashlife_takes_long_steps_at_every_range_up_to_eight() {
    for rule in [
        "R2,C2,S6-9,B7-8,NM",
        "R3,C4,M1,S8..13,B11..14,NM",
        "R4,C0,S0-3,B0-9",
        "R4,C0,S25-50,B0,22-46",
        "Bugs",
        "R6,C0,S20-45,B25-40,NN",
        "R7,C0,S60-130,B68-100,NC",
        "R8,C0,M1,S90..190,B90..150,NM",
        "R8,C0,S8-16,B11-14,N+:T64,128",
    ] {
        let after = |kind| soup_after(rule, [40, 40], "77", &on(kind).with_threads(2));
        let expected = after(EngineKind::Dense);
        assert!(!expected.is_empty() && after(EngineKind::HashLife) == expected, "{rule}");
    }
}

fn soup_after(rule: &str, side: [u64; 2], generations: &str, options: &Options) -> Pattern {
    let soup = Soup::new(side[0], side[1]).unwrap().with_seed(5);
    let mut universe = Universe::from_soup(&soup, &rule.parse().unwrap(), options).unwrap();
    universe.advance(count(generations)).unwrap();
    universe.pattern().unwrap()
}

#[test]
fn large_ranges_give_the_reference_cells() {
    for (rule, side) in [
        ("R14,C0,M1,S300..425,B380..430,NM:T40,31", [40, 31]),
        ("R3,C4,M1,S8..13,B11..14,NM:T1100,9", [1100, 9]),
        ("R4,C0,S30-41,B0-39:P1000,11", [1000, 11]),
        ("R19,C3,M1,S200..255,B245..260,NN:T40,39", [40, 39]),
        ("R9/T61/C3/NN:P30,20", [30, 20]),
        ("R13,C0,S130-190,B150-185,NB:T30,30", [30, 30]),
        ("R14,C0,S200-330,B300-335,NC:P40,30", [40, 30]),
        ("R9,C0,S4000-5000,B4800-5100,NG:T20,20", [20, 20]),
        ("R35,C0,S100-141,B120-139,N#:T70,70", [70, 70]),
        ("R3,C2,S8-20,B11-14History:T1100,9", [1100, 9]),
        ("R3,C2,S8-20,B11-24|R4,C2,S30-41,B20-39Super:P1000,11", [1000, 11]),
        ("R70/T92/C3/N+:K20*,9", [20, 9]),
    ] {
        let expected = soup_after(rule, side, "1", &reference());
        assert!(
            !expected.is_empty() && expected != soup_after(rule, side, "0", &reference()),
            "{rule}"
        );
        for options in InstructionSet::available().flat_map(|set| {
            [EngineKind::Dense, EngineKind::Tiles]
                .map(|engine| on(engine).with_instruction_set(set))
        }) {
            assert!(soup_after(rule, side, "1", &options) == expected, "{rule}, {options:?}");
        }
    }
}

#[test]
fn threads_and_engines_agree_on_large_boards() {
    for rule in ["Bugs:T2500,1500", "Life:K2500*,1500", "B026/S13:T2500,1500", "Perfect:P2500,1500"]
    {
        let expected = soup_after(rule, [2500, 1500], "7", &on(EngineKind::Tiles).with_threads(1));
        for engine in [EngineKind::Dense, EngineKind::Tiles] {
            assert!(
                soup_after(rule, [2500, 1500], "7", &on(engine).with_threads(3)) == expected,
                "{rule}"
            );
        }
    }
}

#[test]
fn skipping_ahead_changes_nothing() {
    for rule in [
        "Life:K9*,8",
        "Life:T8,0",
        "Life:S8",
        "R2/T3/C4/NM:T8,8",
        "B0123/S012:C8,8",
        "R2,C0,S3-9,B13,NL:T9,9",
    ] {
        let stepped =
            soup_after(rule, [8, 8], "3001", &on(EngineKind::Dense).with_cycle_detection(false));
        assert!(soup_after(rule, [8, 8], "3001", &Options::default()) == stepped, "{rule}");
        soup_after(rule, [8, 8], "1e30", &Options::default());
    }
    // A lightweight spaceship along a tube, and a glider round one.
    for (rle, place) in [
        ("bo2bo$o$o3bo$4o!", ["-500000000000000000002", "-2"]),
        ("bo$2bo$3o!", ["249999999999999999998", "-2"]),
    ] {
        let text = format!("x = 5, y = 4, rule = B3/S23:T0,10\n{rle}");
        let mut universe = crate::common::load(&text);
        universe.advance(count("1e21")).unwrap();
        let area = universe.bounding_box().unwrap();
        assert_eq!([area.x.to_string(), area.y.to_string()], place);
    }
}

#[test]
fn hashlife_keeps_the_phase_of_a_flashing_rule_over_long_runs() {
    let soup = Soup::new(40, 40).unwrap();
    let mut universes = [EngineKind::Dense, EngineKind::Tiles, EngineKind::HashLife]
        .map(|kind| Universe::from_soup(&soup, &"B017/S1".parse().unwrap(), &on(kind)).unwrap());
    for steps in [101u64, 64, 33, 200] {
        let cells = universes
            .each_mut()
            .map(|universe| universe.advance(steps).and_then(|()| universe.pattern()).unwrap());
        assert!(!cells[0].is_empty() && cells[0] == cells[1] && cells[0] == cells[2], "{steps}");
    }
}

#[test]
fn multistate_hashlife_survives_collecting_garbage() {
    let capped = on(EngineKind::HashLife).with_memory(3 << 20);
    let expected = soup_after("Star Wars", [100, 100], "150", &on(EngineKind::Dense));
    assert!(soup_after("Star Wars", [100, 100], "150", &capped) == expected);
}

#[test]
fn batches_run_every_family() {
    let rng = &mut Rng::with_seed(3);
    for kind in KINDS {
        let rule = random_rules::rule(rng, kind).rule;
        let mut grids: Vec<_> =
            (0..5).map(|_| random_grid(rng, 7, 6, rule.states().min(255))).collect();
        let mut expected = grids.clone();
        evolve(&mut grids, &rule, 5u64, &Options::default()).unwrap();
        evolve(&mut expected, &rule, 5u64, &reference()).unwrap();
        assert_eq!(grids, expected, "{rule}");
    }
}

#[test]
fn one_cell_under_b0_flashes_as_in_golly() {
    let mut universe = crate::common::load("x = 1, y = 1, rule = B03/S23\no!");
    let populations =
        [0u64, 1, 1].map(|steps| universe.advance(steps).map(|()| universe.population()).unwrap());
    assert_eq!(populations, [1u64, 9, 5].map(Count::from));
}

#[test]
fn the_most_numerous_predator_wins_and_a_tie_goes_to_the_next_in_order() {
    // Scissors (2) are beaten by rock (0) and by Spock (4), who comes first after them.
    for (neighbours, winner) in
        [([0, 0, 4, 2], 0), ([0, 4, 2, 2], 4), ([0, 0, 4, 4], 4), ([1, 3, 2, 2], 2)]
    {
        let [north, west, east, south] = neighbours;
        let mut grids = [Grid::from_rows([[2, north, 2], [west, 2, east], [2, south, 2]]).unwrap()];
        evolve(&mut grids, &"RPSLS".parse().unwrap(), 1u64, &Options::default()).unwrap();
        assert_eq!(grids[0].get(1, 1), winner, "{neighbours:?}");
    }
}

#[test]
fn a_job_that_cannot_be_run_is_refused_with_the_reason() {
    for (rule, engine, because) in [
        ("Perfect", EngineKind::Auto, "needs a bounded board, such as R1/T3/C4/NM:T100,100"),
        ("RPS:T0,9", EngineKind::Auto, "needs a bounded board, such as R1/T1/C3/NN:T100,100"),
        ("R9,C2,S6-9,B7-8", EngineKind::HashLife, "only ranges up to 8"),
        ("Life:T0,9", EngineKind::HashLife, "only the infinite plane"),
        ("Bugs:S20", EngineKind::Auto, "corners of a sphere"),
        ("Critters:T9,8", EngineKind::Auto, "a plain torus with even sides"),
        ("BBM:K8*,8", EngineKind::Auto, "a plain torus with even sides"),
    ] {
        let error =
            Universe::from_pattern(&Pattern::default(), &rule.parse().unwrap(), &on(engine));
        assert!(
            error.as_ref().is_err_and(|error| error.to_string().contains(because)),
            "{error:?}"
        );
    }
}
