//! The objects that a pattern leaves. The methuselahs' were counted with lifelib.

use crate::common::{assert_refused, engines_for, named, plane, reference, views};
use cellerity::*;

/// As `2 block, 1 boat`, and then the lifespan.
fn census(pattern: &Pattern) -> (String, Option<u64>) {
    let Census { objects, lifespan, .. } =
        plane(pattern, "Life").census(&Limits::default()).unwrap();
    let entry = |(code, count): &(String, u64)| {
        format!("{count} {}", common_name(code, &Rule::life()).unwrap_or(code))
    };
    (objects.iter().map(entry).collect::<Vec<_>>().join(", "), lifespan)
}

#[test]
fn methuselahs_leave_their_known_objects_from_any_start_and_orientation() {
    for (name, lifespan, objects) in [
        ("r-pentomino", 1103, "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf"),
        (
            "acorn",
            5206,
            "41 blinker, 34 block, 30 beehive, 13 glider, 8 boat, 5 loaf, 3 ship, 2 barge, 2 pond, 1 mango",
        ),
        ("diehard", 130, ""),
        (
            "lidka",
            29_055,
            "135 blinker, 102 block, 57 beehive, 28 glider, 18 loaf, 15 boat, 6 ship, 5 pond, \
            2 ship-tie, 2 tub, 1 beacon, 1 toad, 1 long boat",
        ),
    ] {
        for (index, view) in (0..).zip(views(&named(name), 2)) {
            assert_eq!(census(&view), (objects.into(), Some(lifespan - index / 8)), "{name}");
        }
    }
}

#[test]
fn pseudo_objects_come_apart_and_strict_ones_do_not() {
    for (code, objects) in [
        ("xs8_rr", "2 block"),
        ("xp2_s01110szw222", "4 blinker"),
        ("xs28_g88m952g8gz1218kid221", "2 bi-loaf"),
        ("xs6_39c", "1 aircraft carrier"),
        ("xs12_raar", "1 table on table"),
        ("xp2_318c0f9", "1 cis-beacon on table"),
        ("xq4_027deee6z4eqscc6", "1 sidecar"),
    ] {
        for view in views(&code.parse().unwrap(), 4) {
            assert_eq!(census(&view), (objects.into(), Some(0)));
        }
    }
}

/// Gabriel Nivasch's still lifes, which cannot be parted in two.
#[test]
fn the_triple_and_the_quad_pseudo_come_apart() {
    for (code, parts) in [("xs32_bd0mk2sgz1785d0mq", 3), ("xs34_4aar0rq1e8gzx64260bd", 4)] {
        let all: Vec<_> = views(&code.parse().unwrap(), 1)
            .map(|view| plane(&view, "Life").census(&Limits::default()).unwrap().objects)
            .collect();
        assert!(all.iter().all(|objects| *objects == all[0]));
        assert!(all[0].iter().map(|object| object.1).sum::<u64>() >= parts, "{:?}", all[0]);
    }
}

#[test]
fn a_gun_is_one_object_and_what_is_beside_it_is_counted() {
    let both =
        named("gosper-gun").union(&"xs6_696".parse::<Pattern>().unwrap().translated(-40, -40));
    assert_eq!(
        census(&both),
        ("1 beehive, 1 yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03".into(), None)
    );
}

#[test]
fn every_engine_gives_the_same_census() {
    let take = |options| {
        let universe =
            Universe::from_pattern(&Symmetry::default().soup("abc"), &Rule::life(), &options);
        universe.unwrap().census(&Limits::default()).unwrap()
    };
    let plain = take(reference());
    assert_eq!(plain.final_population, Some(28));
    engines_for(&Rule::life()).for_each(|options| assert_eq!(take(options), plain));
}

#[test]
fn what_cannot_be_counted_is_an_error() {
    let limits = Limits::default();
    for (rule, limits, cause) in [
        ("Life", limits.with_generations(1000), "has not settled after 1000 generations"),
        ("B2/S", limits.with_population(2000), "grows past 2000 cells"),
        ("B3/S23:T200,200", limits.with_generations(100), "has not settled after 100 generations"),
        ("B3/S23:K20*,20", limits, "only on a plane or a plain torus"),
        ("RPS:T20,20", limits, "need a rule with empty space"),
    ] {
        let error = plane(&named("acorn"), rule).census(&limits).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_torus_has_the_objects_of_its_cycle_wherever_its_edges_are() {
    let take = |pattern: &Pattern, rule| plane(pattern, rule).census(&Limits::default()).unwrap();
    let soup =
        Universe::from_soup(&Soup::new(64, 64).unwrap(), &Rule::life(), &reference()).unwrap();
    let cells: Vec<_> = soup.pattern().unwrap().live_cells().collect();
    let census_after = |shift: i64| {
        let wrap = |at: &Coordinate| (at.to_i64().unwrap() + 32 + shift) % 64 - 32;
        take(
            &Pattern::from_live_cells(cells.iter().map(|(x, y)| (wrap(x), wrap(y)))).unwrap(),
            "Life:T64,64",
        )
    };
    let census = census_after(0);
    assert!(
        census.objects.len() > 3 && census.objects.iter().all(|(code, _)| code.starts_with('x'))
    );
    (1..64).step_by(9).for_each(|shift| assert_eq!(census_after(shift), census));

    let flying = named("glider").union(&named("pulsar").translated(-30, 10));
    let names: Vec<_> =
        take(&flying, "Life:T80,80").objects.iter().map(|it| it.0[..3].to_owned()).collect();
    assert_eq!(names, ["xp3", "xq4"]);
    let stripes =
        Pattern::from_live_cells((0..50).map(|at| (at % 10 - 5, at / 10 * 2 - 5))).unwrap();
    assert_eq!(take(&stripes, "Life:T10,10").objects, [("PATHOLOGICAL".into(), 1)]);
}

/// The codes are lifelib's.
#[test]
fn generations_rules_have_codes_with_layers_that_open_again() {
    for (rule, rle, code) in [
        ("B2/S/C3", "2A$2B!", "xq1_03_3"),
        ("B2/S345/C4", ".2A$.2B$A2CA$B2.B$C2.C!", "xq1_4114_o66o_8228"),
        ("B34/S345/C5", ".CB$D3A$.2A!", "xp8_076_68_4_2"),
        ("B3/S23/C7", "2o$2o!", "xs4_33"),
    ] {
        let rule: Rule = rule.parse().unwrap();
        for text in [rle, code] {
            let object = PatternFile::read(text.as_bytes(), Some(&rule)).unwrap().pattern;
            let pair = object.union(&object.translated(0, 40));
            let universe = Universe::from_pattern(&pair, &rule, &Options::default()).unwrap();
            assert_eq!(universe.census(&Limits::default()).unwrap().objects, [(code.into(), 2)]);
        }
    }
    assert_refused("xq1_03_3".parse::<PatternFile>(), "give its rule");
    assert_refused(
        PatternFile::read(&b"xq1_3_3"[..], Some(&"B2/S/C3".parse().unwrap())),
        "a state that the rule lacks",
    );
}

#[test]
fn a_pattern_that_is_too_wide_is_said_to_be() {
    let both = named("block").union(&named("block").translated(100_000_000, 0));
    let census = plane(&both, "Life").census(&Limits::default().with_generations(1000));
    assert!(matches!(census, Err(Error::CutOff { limit: CutOff::TooWide, .. })));
}

#[test]
fn hexagons_that_are_not_neighbours_do_not_touch() {
    let rule = "B2/S34H".parse().unwrap();
    let universe = Universe::read(&b"xp2_4821"[..], Some(&rule), &Options::default()).unwrap();
    let census = universe.census(&Limits::default()).unwrap();
    assert_eq!(census.objects.iter().map(|object| object.1).sum::<u64>(), 2);
}

/// Trying each pair of these would take minutes.
#[test]
fn many_ships_are_counted_in_time_by_their_number() {
    const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
    // Two streams that pass each other, and two fleets that fly away from them.
    let ship = |number: i64| {
        let (along, [x, y]) = (12 * (number / 4), [number / 4 % 100 * 12, number / 400 * 12]);
        let ([left, top], [right, down]) = match number % 4 {
            0 => ([along, along], [1, 1]),
            1 => ([along + 24, along], [-1, -1]),
            2 => ([60 + x, -y], [1, -1]),
            _ => ([-x, 60 + y], [-1, 1]),
        };
        GLIDER.map(|(x, y)| (left + right * x, top + down * y))
    };
    let ships = Pattern::from_live_cells((0..60_000).flat_map(ship)).unwrap();
    assert_eq!(census(&ships), ("60000 glider".into(), Some(0)));
}
