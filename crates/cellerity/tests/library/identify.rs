//! What a pattern is. The apgcodes are Catagolue's.

use std::collections::HashMap;
use std::ops::ControlFlow;

use crate::common::random_rules::{self, KINDS};
use crate::common::{named, plane, reference, views};
use cellerity::*;

fn identify(pattern: &Pattern, rule: &str) -> Identity {
    plane(pattern, rule).identify(&Limits::default()).unwrap()
}

const SIR_ROBIN: &str = "xq6_yyocxukcy6gocs20h0a38bac2qq73uszyjo4w8y0e4mo0vu0o606s6444u08clav0h03g440qq\
    1333333x11zy9ecec2ik032i210sw3f0hy011w70401011033547442zy0emj896he1e1kif6q2gc50ew9qb30dzgo403gg066m\
    32w11z34407q441n6zy311";

#[test]
fn known_objects_have_their_apgcodes_in_every_phase_and_orientation() {
    for (code, period, speed, name) in [
        ("xs4_33", 1, None, "block"),
        ("xs6_696", 1, None, "beehive"),
        ("xs7_178c", 1, None, "eater 1"),
        ("xp2_7", 2, None, "blinker"),
        ("xp2_7e", 2, None, "toad"),
        ("xp2_318c", 2, None, "beacon"),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 3, None, "pulsar"),
        ("xp4_37bkic", 4, None, "mold"),
        ("xp5_idiidiz01w1", 5, None, "octagon 2"),
        ("xp8_gk2gb3z11", 8, None, "figure eight"),
        ("xp8_4b23021eaz57840c4d2", 8, None, "Kok's galaxy"),
        ("xp14_j9d0d9j", 14, None, "tumbler"),
        ("xp15_4r4z4r4", 15, None, "pentadecathlon"),
        ("xq4_153", 4, Some("(1,1)c/4"), "glider"),
        ("xq4_6frc", 4, Some("(2,0)c/4"), "LWSS"),
        ("xq4_27dee6", 4, Some("(2,0)c/4"), "MWSS"),
        ("xq4_27deee6", 4, Some("(2,0)c/4"), "HWSS"),
        ("xq7_3nw17862z6952", 7, Some("(1,0)c/7"), "loafer"),
        ("xq7_7dfxg88gxfd7zw123u2222u321", 7, Some("(2,0)c/7"), "weekender"),
        ("xq10_o5995ozes88sezw33", 10, Some("(1,0)c/10"), "copperhead"),
        (SIR_ROBIN, 6, Some("(2,1)c/6"), "Sir Robin"),
    ] {
        assert_eq!(common_name(code, &Rule::life()), Some(name));
        let kind = match &code[..2] {
            "xs" => PatternKind::StillLife,
            "xp" => PatternKind::Oscillator,
            _ => PatternKind::Spaceship,
        };
        for view in views(&code.parse().unwrap(), period) {
            let found = identify(&view, "Life");
            assert_eq!(
                (found.kind, found.period, found.speed().as_deref(), found.apgcode.as_deref()),
                (kind, Some(period), speed, Some(code))
            );
            let census = plane(&view, "Life").census(&Limits::default()).unwrap();
            assert_eq!((census.objects, census.lifespan), (vec![(code.into(), 1)], Some(0)));
        }
    }
}

#[test]
fn every_name_that_is_printed_opens_and_is_identified_as_itself() {
    let names: Vec<_> = include_str!("../../src/analysis/names.txt")
        .lines()
        .map(|line| line.split_once(' ').unwrap().1)
        .collect();
    assert!(names.len() > 200);
    for name in names {
        let file = PatternFile::open(name).unwrap();
        let code = identify(&file.pattern, "Life").apgcode.unwrap();
        assert_eq!(common_name(&code, &Rule::life()), Some(name));
        assert!(Pattern::names().any(|(_, listed)| listed == Some(&code)), "{name}");
        let typed = name.to_uppercase().replace(' ', "-").replace('\'', "");
        assert_eq!(named_pattern(&typed), named_pattern(name));
    }
    for (name, _) in Pattern::names() {
        let title = PatternFile::open(name).unwrap().metadata.name.unwrap();
        assert_eq!(named_pattern(&title), named_pattern(name));
    }
}

#[test]
fn a_wrong_name_gets_the_nearest_ones() {
    let message = |name: &str| PatternFile::open(name).unwrap_err().to_string();
    assert!(message("pulsr").ends_with("named \"pulsr\"; did you mean \"pulsar\"?"));
    assert!(message("switch engine").contains("\"block-laying switch engine\" or \"glider-"));
    assert!(message("zzzzzzzz").ends_with("named \"zzzzzzzz\""));
}

#[test]
fn every_name_is_of_a_canonical_apgcode_and_of_life_alone() {
    let lines = include_str!("../../src/analysis/names.txt").lines();
    for (code, _) in lines.filter_map(|line| line.split_once(' ').filter(|_| line.starts_with('x')))
    {
        assert_eq!(identify(&code.parse().unwrap(), "Life").apgcode.as_deref(), Some(code));
    }
    assert_eq!(common_name("xs4_33", &"HighLife".parse().unwrap()), None);
    assert_eq!(common_name("xs4_3", &Rule::life()), None);
}

#[test]
fn an_object_has_a_population_range_a_heat_and_a_direction() {
    let pentadecathlon = identify(&"xp15_4r4z4r4".parse().unwrap(), "Life");
    assert_eq!((pentadecathlon.population_range, pentadecathlon.heat), (Some(12..=40), Some(22.4)));
    let glider = identify(&".O.\nO..\nOOO".parse().unwrap(), "Life");
    assert_eq!((glider.displacement, glider.heat), (Some([-1, 1]), Some(4.0)));
}

#[test]
fn an_object_works_at_both_ends_of_its_range_of_rules() {
    let range = |code: &str| identify(&code.parse().unwrap(), "Life").rule_range.unwrap();
    assert_eq!(
        range("xq4_153").map(|rule| rule.to_string()),
        ["B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678"]
    );
    for code in ["xs4_33", "xp2_7", "xp14_j9d0d9j", "xq7_3nw17862z6952"] {
        for rule in range(code) {
            let there = identify(&code.parse().unwrap(), &rule.to_string());
            assert_eq!(
                (there.apgcode.unwrap(), there.rule_range.unwrap()),
                (code.into(), range(code))
            );
        }
    }
}

#[test]
fn methuselahs_have_their_lifespans_and_peaks() {
    for (name, kind, lifespan, population, peak) in [
        ("r-pentomino", PatternKind::Methuselah, 1103, 116, (319, 821)),
        ("acorn", PatternKind::Methuselah, 5206, 633, (1057, 4408)),
        ("diehard", PatternKind::Dies, 130, 0, (40, 94)),
        ("rabbits", PatternKind::Methuselah, 17_331, 1744, (2117, 12_916)),
        ("lidka", PatternKind::Methuselah, 29_055, 1625, (2495, 24_153)),
    ] {
        let found = identify(&named(name), "Life");
        assert_eq!(
            (
                found.kind,
                found.lifespan,
                found.final_population,
                found.peak_population.zip(found.peak_generation)
            ),
            (kind, Some(lifespan), Some(population), Some(peak))
        );
    }
}

#[test]
fn the_peak_is_not_one_that_the_ash_reaches_later() {
    let spark: Pattern = "O".parse().unwrap();
    let found = identify(&named("pentadecathlon").union(&spark.translated(50, 50)), "Life");
    assert_eq!(found.lifespan, Some(1));
    assert!(found.peak_generation <= Some(1));
}

#[test]
fn guns_and_puffers_have_their_periods() {
    let gun = identify(&named("gosper-gun"), "Life");
    assert_eq!((gun.kind, gun.period, gun.speed()), (PatternKind::Gun, Some(30), None));
    assert_eq!(gun.growth, Some(5.0 / 30.0));

    // Paul Callahan's ten cells, which become a block-laying switch engine.
    let puffer = identify(
        &"......O.\n....O.OO\n....O.O.\n....O...\n..O.....\nO.O.....".parse().unwrap(),
        "Life",
    );
    assert_eq!((puffer.kind, puffer.speed().as_deref()), (PatternKind::Gun, Some("(24,24)c/288")));
    assert_eq!(puffer.apgcode.as_deref(), Some("yl144_1_16_afb5f3db909e60548f086e22ee3353ac"));
}

#[test]
fn a_pattern_is_described_by_what_it_becomes() {
    for (rle, rule, words) in [
        ("3o$bo!", "Life", "settles into a period-2 oscillator (traffic light)"),
        ("2o$o!", "Life", "settles into a still life (block)"),
        ("2o$o!", "HighLife", "settles into a still life"),
        ("bo$2bo$3o5bo!", "Life", "becomes a glider"),
        ("bo$2bo$3o5bo!", "HighLife", "becomes a c/4 diagonal spaceship"),
        ("bo2bo$o$o3bo5bo$4o!", "Life", "becomes an LWSS"),
        ("b2o$2o$bo!", "Life", "methuselah that settles into objects that move apart"),
        ("2o$o!", "Life:T9,9", "settles into a still life"),
        ("o!", "Life", "dies"),
        ("2b3o$bo2bo$o3bo$o2bo$3o!", "HighLife", "replicator"),
        ("2o$bo!", "B1357/S1357", "replicator"),
        ("2o$bo!", "B2/S", "unknown"),
    ] {
        let found = identify(&rle.parse().unwrap(), rule);
        assert_eq!(found.describe(&rule.parse().unwrap()), words, "{rle}");
        assert_eq!(found.is_proved(), (words != "unknown").then_some(words != "replicator"));
    }
    let light = identify(&"3o$bo!".parse().unwrap(), "Life");
    assert_eq!((light.leaves, light.becomes.unwrap().period), (vec![("xp2_7".into(), 4)], Some(2)));
}

/// The mods and the volatilities are LifeWiki's.
#[test]
fn an_object_has_a_velocity_a_mod_and_a_rotor() {
    for (code, velocity, modulus, parts) in [
        ("xq4_153", Some("c/4 diagonal"), 2, None),
        ("xq4_6frc", Some("c/2 orthogonal"), 2, None),
        ("xq7_7dfxg88gxfd7zw123u2222u321", Some("2c/7 orthogonal"), 7, None),
        (SIR_ROBIN, Some("(2,1)c/6 oblique"), 6, None),
        ("xs4_33", None, 1, Some((0, 4))),
        ("xp2_7", None, 1, Some((4, 1))),
        ("xp2_318c", None, 2, Some((2, 6))),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", None, 3, Some((64, 24))),
    ] {
        let found = identify(&code.parse().unwrap(), "Life");
        let facts = (found.velocity.as_deref(), found.modulus, found.rotor.zip(found.stator));
        assert_eq!(facts, (velocity, Some(modulus), parts), "{code}");
    }
    assert_eq!(identify(&named("blinker"), "Life").volatility(), Some(0.8));
}

#[test]
fn a_gun_emits_what_it_adds_in_a_period() {
    let glider = |count| vec![("xq4_153".to_owned(), count)];
    let two = named("gosper-gun").union(&named("gosper-gun").translated(0, 40));
    assert_eq!(identify(&named("simkin-gun"), "Life").emits, glider(1));
    assert_eq!(identify(&two, "Life").emits, glider(2));
    for (generations, emits) in [(30_000, glider(1)), (30_000_000_000_000u64, vec![])] {
        let mut old = plane(&named("gosper-gun"), "Life");
        old.advance(generations).unwrap();
        let found = old.identify(&Limits::default()).unwrap();
        assert_eq!((found.kind, found.period, found.emits), (PatternKind::Gun, Some(30), emits));
    }
    let puffer = identify(&"6bo$4bob2o$4bobo$4bo$2bo$obo!".parse().unwrap(), "Life");
    assert_eq!(
        (puffer.describe(&Rule::life()), puffer.emits),
        ("puffer".into(), vec![("xs4_33".into(), 8)])
    );
}

#[test]
fn a_limit_gives_an_honest_unknown() {
    let within = |name, limits| {
        let found = plane(&named(name), "Life").identify(&limits).unwrap();
        (found.kind, found.cut_off, found.generations_tried)
    };
    let limits = Limits::default();
    assert_eq!(
        within("acorn", limits.with_generations(5000)),
        (PatternKind::Unknown, Some(CutOff::TooLong), 5000)
    );
    assert_eq!(
        within("acorn", limits.with_population(1056)),
        (PatternKind::Unknown, Some(CutOff::TooLarge), 4408)
    );
    assert_eq!(
        within("glider", limits.with_generations(3)),
        (PatternKind::Unknown, Some(CutOff::TooLong), 3)
    );
    assert_eq!(within("glider", limits.with_generations(4)), (PatternKind::Spaceship, None, 4));

    let stop = |generation| {
        if generation < 100 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    assert!(matches!(
        plane(&named("acorn"), "Life").identify_with(&limits, stop),
        Err(Error::Cancelled)
    ));
}

#[test]
fn a_glider_on_its_way_to_a_far_block_has_not_settled() {
    let block: Pattern = "xs4_33".parse().unwrap();
    let both = ".O.\n..O\nOOO".parse::<Pattern>().unwrap().union(&block.translated(2000, 2000));
    assert!(identify(&both, "Life").lifespan.unwrap() > 7900);
}

#[test]
fn a_boards_cycle_is_the_first_repeat_of_the_reference_engine() {
    assert_eq!(identify(&named("glider"), "B3/S23:T30,20").period, Some(240));

    let (mut rng, mut cycles) = (fastrand::Rng::with_seed(1), 0);
    // A History rule's marks are no part of a cycle.
    let kinds = KINDS
        .into_iter()
        .filter(|kind| ![random_rules::Kind::History, random_rules::Kind::Marked].contains(kind));
    for kind in kinds.cycle().take(112) {
        let drawn = random_rules::rule(&mut rng, kind);
        let size = [0; 2].map(|_| 2 * rng.usize(drawn.range..drawn.range + 3));
        let rule = random_rules::on_board(&mut rng, &drawn.rule, &[":TW,H", ":PW,H"], size);
        let soup = Soup::new(size[0] as u64, size[1] as u64).unwrap().with_seed(rng.u64(..));
        let universe = Universe::from_soup(&soup, &rule, &Options::default()).unwrap();
        let found = universe.identify(&Limits::default().with_generations(250)).unwrap();

        let (mut plain, mut seen) =
            (Universe::from_soup(&soup, &rule, &reference()).unwrap(), HashMap::new());
        // Where the background flashes, the stored cells repeat only if the parity does too.
        let repeat = (0..60).find_map(|age: u64| {
            let earlier = seen.insert((plain.pattern().unwrap(), age % 2), age);
            plain.advance(1).unwrap();
            earlier.map(|then| (then, age - then))
        });
        if let Some((lead_in, even_period)) = repeat {
            assert_eq!(found.lifespan.unwrap_or(0), lead_in, "{rule}");
            let period = found.period.unwrap_or(1);
            assert_eq!(period * (1 + period % 2), even_period, "{rule}");
            cycles += 1;
        }
    }
    assert!(cycles > 30, "{cycles}");
}

#[test]
fn a_ships_period_on_a_torus_is_found_without_running_it() {
    let glider = identify(&named("glider"), "B3/S23:T1000,999");
    assert_eq!((glider.period, glider.heat), (Some(3_996_000), Some(4.0)));
    assert_eq!((glider.kind, glider.generations_tried), (PatternKind::Oscillator, 4));

    // Each takes the other's place half way round.
    let ship = Pattern::from_live_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap();
    let pair = ship.translated(-9, -9).union(&ship.translated(1, 1));
    let with_spark = pair.union(&Pattern::from_live_cells([(-7, 6)]).unwrap());
    for (cells, lifespan) in [(&pair, None), (&with_spark, Some(1))] {
        for (rule, period) in
            [("B3/S23:T20,20", 40), ("B3/S23:T20,30", 240), ("B3/S23:T20,21", 1680)]
        {
            let universe = Universe::from_pattern(cells, &rule.parse().unwrap(), &reference());
            let found = universe.unwrap().identify(&Limits::default()).unwrap();
            assert_eq!((found.period, found.lifespan), (Some(period), lifespan), "{rule}");
        }
    }
}

#[test]
fn an_apgcode_of_gigabytes_is_not_spelled_out() {
    let blocks = |count: i64, step: i64| {
        let cells =
            (0..4 * count).map(|cell| (cell / 4 * step + cell % 2, cell / 4 * step + cell / 2 % 2));
        identify(&Pattern::from_live_cells(cells).unwrap(), "Life").apgcode.unwrap()
    };
    assert_eq!(blocks(3000, 10_000), "ov_s12000");
    let long = blocks(30, 1000);
    assert!(long.len() > 20_000);
    assert_eq!(long.parse::<Pattern>().unwrap().population(), 120);
}
