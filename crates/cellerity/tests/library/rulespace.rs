//! Patterns under ranges of rules, against the reference engine and `identify`.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;

use cellerity::rulespace::{Outcome, Plan, Record, RuleRange, RuleSpace};
use cellerity::{Error, InstructionSet, Limits, Options, Pattern, Rule, Symmetry, Universe};
use fastrand::Rng;

use crate::common::{assert_refused, named, plane, random_grid, reference};

const STORED: &str = include_str!("data/rulespace-version-1.json");

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

fn between(min: &str, max: &str) -> RuleRange {
    RuleRange::between(&rule(min), &rule(max)).unwrap()
}

fn isotropic(min: &str, max: &str) -> RuleRange {
    RuleRange::isotropic(&rule(min), &rule(max)).unwrap()
}

fn plan(pattern: Pattern, range: RuleRange, generations: u64) -> Plan {
    let mut plan = Plan::new([pattern], range);
    plan.generations = generations;
    plan
}

fn run(plan: &Plan, options: &Options) -> RuleSpace {
    let mut space = RuleSpace::new(plan).unwrap();
    space.run(options).unwrap();
    space
}

fn rows(plan: &Plan) -> Vec<Record> {
    run(plan, &Options::default()).rows().collect()
}

fn in_life(pattern: Pattern, generations: u64) -> Record {
    rows(&plan(pattern, between("Life", "Life"), generations)).remove(0)
}

fn corner(pattern: &Pattern) -> [i64; 2] {
    pattern.bounding_box().map_or([0; 2], |area| [area.x, area.y].map(|at| at.to_i64().unwrap()))
}

/// Checks a row against the reference engine, and what is beyond the last generation against `identify`.
fn check(row: &Record, start: &Pattern, last: u64) {
    let mut universe = Universe::from_pattern(start, &rule(&row.rule), &reference()).unwrap();
    assert_eq!(universe.rule().to_string(), row.rule);
    let (mut earlier, mut cycle) = (Vec::<(Pattern, [i64; 2])>::new(), None);
    for generation in 0..=last {
        universe.advance(u64::from(generation > 0)).unwrap();
        let now = universe.pattern().unwrap();
        let [x, y] = corner(&now);
        let shape = now.translated(-x, -y);
        let is_the_same = |old: &Pattern| old.population() == shape.population() && *old == shape;
        if let Some(first) = earlier.iter().position(|(old, _)| is_the_same(old)) {
            let ([left, top], first) = (earlier[first].1, first as u64);
            cycle = cycle.or(Some((first, generation - first, [x - left, y - top])));
        }
        earlier.push((shape, [x, y]));
    }
    assert_eq!(row.population, universe.population().to_u64(), "{row:?}");
    let found = (row.outcome, row.generation, row.period, row.displacement);
    let death = earlier.iter().position(|(shape, _)| shape.is_empty());
    let expected = match (death, cycle) {
        (Some(death), _) => (Outcome::Dies, death as u64, None, None),
        (_, Some((first, 1, [0, 0]))) => (Outcome::Settles, first, Some(1), None),
        (_, Some((first, period, [0, 0]))) => (Outcome::Oscillator, first, Some(period), None),
        (_, Some((first, period, shift))) => (Outcome::Ship, first, Some(period), Some(shift)),
        _ if matches!(row.outcome, Outcome::Explodes | Outcome::Unknown) => {
            (row.outcome, last, None, None)
        }
        _ => return check_ash(row, start),
    };
    assert_eq!(found, expected, "{row:?}");
}

fn check_ash(row: &Record, start: &Pattern) {
    let mut universe = plane(start, &row.rule);
    let identity = universe.identify(&Limits::default().with_generations(5000)).unwrap();
    assert!(identity.cut_off.is_none() && identity.growth.is_none(), "{row:?}");
    assert_eq!(identity.lifespan.unwrap_or(0), row.generation, "{row:?}");
    universe.advance(row.generation).unwrap();
    let (first, period) = (universe.pattern().unwrap(), row.period.unwrap());
    // So far that only a ship can get there.
    universe.advance(1000 * period).unwrap();
    let [right, down] = row.displacement.unwrap_or_default();
    let moved = first.translated(1000 * right, 1000 * down);
    let later = universe.pattern().unwrap();
    assert!(!later.intersection(&moved).is_empty(), "{row:?}");
    assert_eq!(later == moved, row.is_alone != Some(false), "{row:?}");
}

#[test]
fn rows_agree_with_the_reference_on_every_instruction_set_and_any_threads() {
    let (rng, mut seen) = (&mut Rng::with_seed(1), BTreeSet::new());
    let ranges = [
        RuleRange::default(),
        between("B3/S2", "B35678/S0235678"),
        isotropic("B/S", "B12345678/S012345678"),
        isotropic("B3ai/S2ae3jnr", "B2ikn345678/S02345678"),
        isotropic("B2a/S", "B2a5678/S45678"),
    ];
    for (round, range) in ranges.iter().cycle().take(25).enumerate() {
        // Some cross the edges of words and of vectors from the start.
        let (width, height) =
            if round % 7 == 0 { (rng.usize(60..140), 3) } else { (4, rng.usize(2..10)) };
        let soup = Pattern::from_grid(&random_grid(rng, width, height, 2)).unwrap();
        // Few soups make a ship so soon.
        let start = match round {
            0..5 => named("glider"),
            5..10 => named("glider").union(&named("toad").translated(-20, 20)),
            _ => soup,
        };
        let mut plan = plan(start.clone(), range.clone(), rng.u64(0..50));
        (plan.sample, plan.seed) = (Some(30), round.to_string());
        let space = run(&plan, &Options::default().with_threads(1));
        for (threads, set) in (2..).zip(InstructionSet::available()) {
            let options = Options::default().with_threads(threads).with_instruction_set(set);
            assert!(run(&plan, &options) == space, "{set}");
        }
        for row in space.rows() {
            check(&row, &start, plan.generations);
            seen.insert((row.outcome, row.is_alone));
        }
    }
    // Every outcome, and both kinds of ship.
    assert_eq!(seen.len(), 7, "{seen:?}");
}

#[test]
fn what_soups_leave_agrees_with_identify() {
    let soups = ["a", "b", "c", "d"].map(|text| Symmetry::default().soup(text));
    let mut plan = Plan::new(soups.clone(), between("B3/S23", "B368/S238"));
    plan.generations = 3000;
    let mut ships = 0;
    for row in rows(&plan) {
        let mut universe = plane(&soups[row.pattern], &row.rule);
        universe.advance(plan.generations).unwrap();
        assert_eq!(row.population, universe.population().to_u64(), "{row:?}");
        if row.period.is_some() {
            check_ash(&row, &soups[row.pattern]);
        }
        ships += usize::from(row.outcome == Outcome::Ship);
    }
    assert!(ships >= 5, "{ships}");
}

#[test]
fn a_ship_counts_once_nothing_can_stop_it() {
    let facts = |row: Record| (row.outcome, row.generation, row.period, row.population);
    let r_pentomino = |last| facts(in_life(named("r-pentomino"), last));
    assert_eq!(r_pentomino(1102), (Outcome::Unknown, 1102, None, Some(118)));
    for last in [1103, 1 << 53] {
        assert_eq!(r_pentomino(last), (Outcome::Ship, 1103, Some(4), Some(116)));
    }

    // The glider flies down and to the right.
    let with_block = |at: i64| {
        let block: Pattern = "x = 2, y = 2\n2o$2o!".parse().unwrap();
        let glider: Pattern = "x = 3, y = 3\nbo$2bo$3o!".parse().unwrap();
        glider.union(&block.translated(at, at))
    };
    // The second is too sparse for a board.
    for distance in [300, 10_000_000] {
        assert_eq!(in_life(with_block(distance), 200).outcome, Outcome::Unknown);
        let leaving = in_life(with_block(-distance), 200);
        assert_eq!((leaving.displacement, leaving.is_alone), (Some([1, 1]), Some(false)));
        assert_eq!(facts(leaving), (Outcome::Ship, 0, Some(4), Some(9)));
    }
}

#[test]
fn a_sparse_pattern_has_the_populations_of_its_parts() {
    let part = named("r-pentomino");
    let mut alone = plan(part.clone(), RuleRange::default(), 60);
    alone.sample = Some(40);
    let mut pair = alone.clone();
    pair.patterns = vec![part.union(&part.translated(3_000_000, -2_000_001))];
    for (one, two) in rows(&alone).into_iter().zip(rows(&pair)) {
        assert_eq!(one.population.map(|cells| 2 * cells), two.population, "{two:?}");
        if one.outcome < Outcome::Explodes {
            assert_eq!(one.period, two.period, "{two:?}");
            assert_eq!((one.outcome, one.generation), (two.outcome, two.generation));
        }
    }
}

#[test]
fn growth_is_an_explosion_only_on_the_stated_terms() {
    let outcome = |name, rule, last, limit| {
        let mut plan = plan(named(name), between(rule, rule), last);
        plan.max_population = limit;
        let row = rows(&plan).remove(0);
        (row.outcome, row.generation < last, row.population.is_some())
    };
    assert_eq!(outcome("r-pentomino", "B1c/S", 3, 100), (Outcome::Explodes, false, true));
    assert_eq!(outcome("r-pentomino", "B34/S234", 20, 1000), (Outcome::Unknown, false, true));
    assert_eq!(outcome("r-pentomino", "B23/S23", 200, 1 << 20), (Outcome::Explodes, false, true));
    assert_eq!(outcome("r-pentomino", "B23/S23", 1 << 53, 5000), (Outcome::Explodes, true, false));
    assert_eq!(outcome("gosper-gun", "Life", 9000, 1 << 20), (Outcome::Unknown, false, true));
    assert_eq!(outcome("gosper-gun", "Life", 1 << 53, 1 << 20), (Outcome::Explodes, true, false));
}

#[test]
fn rules_are_in_order_and_a_sample_has_no_rule_twice() {
    let rules = |range: &RuleRange, sample, seed: &str| -> Vec<_> {
        let mut plan = plan(named("glider"), range.clone(), 0);
        (plan.sample, plan.seed) = (sample, seed.into());
        rows(&plan).into_iter().map(|row| row.rule).collect()
    };
    let four = between("B3/S23", "B36/S238");
    assert_eq!(rules(&four, None, ""), ["B3/S23", "B36/S23", "B3/S238", "B36/S238"]);
    assert_eq!(rules(&between("Life", "Life"), Some(5), ""), ["B3/S23"]);

    let range = isotropic("B3/S23", "B36/S238");
    let all = rules(&range, None, "");
    assert_eq!(HashSet::<_>::from_iter(&all).len(), 128);
    assert_eq!(rules(&range, Some(1000), "a"), all);
    let [few, more, others] =
        [(20, "a"), (60, "a"), (20, "b")].map(|(sample, seed)| rules(&range, Some(sample), seed));
    assert!(all.iter().filter(|rule| more.contains(rule)).eq(&more) && more.len() == 60);
    assert!(few.iter().all(|rule| more.contains(rule)) && few != others);

    let vast = rules(&isotropic("B/S", "B12345678/S012345678"), Some(1000), "a");
    let with_s8 = vast.iter().filter(|rule| rule.ends_with('8')).count();
    assert!(HashSet::<_>::from_iter(&vast).len() == 1000 && (430..570).contains(&with_s8));

    let inner = RuleRange::life_like(&rule("B3ai/S2a"), &rule("B34-q6/S23")).unwrap();
    assert_eq!(inner, between("B3/S2", "B36/S23"));
}

#[test]
fn a_patterns_own_range_has_just_the_rules_that_agree() {
    let (start, generations) = (named("r-pentomino"), 7);
    let phases = |rule: &str| -> Vec<_> {
        let mut universe = plane(&start, rule);
        (0..generations).map(|_| universe.advance(1).and(universe.pattern()).unwrap()).collect()
    };
    let range = RuleRange::of_pattern(&plane(&start, "Life"), Some(generations)).unwrap();
    let mut inside = plan(start.clone(), range.clone(), 0);
    inside.sample = Some(20);
    rows(&inside).iter().for_each(|row| assert!(phases(&row.rule) == phases("Life")));

    let near = plan(start.clone(), isotropic("B3/S23", "B36/S238"), 0);
    for row in rows(&near).iter().step_by(3) {
        let is_inside = RuleRange::isotropic(&rule(&row.rule), &range.max()).is_ok();
        assert_eq!(phases(&row.rule) == phases("Life"), is_inside, "{}", row.rule);
    }

    let glider = plane(&named("glider"), "Life");
    let own = RuleRange::of_pattern(&glider, None).unwrap();
    assert_eq!(own.min(), rule("B3aijn/S2ae3jnr"));
    assert_eq!(RuleRange::of_pattern(&glider, Some(u64::MAX)).unwrap(), own);
    assert_refused(RuleRange::of_pattern(&plane(&start, "Life"), None), "how many generations");
    assert_refused(RuleRange::of_pattern(&plane(&start, "B23/S23"), Some(9999)), "grows past");
    assert_refused(RuleRange::of_pattern(&plane(&start, "B2/S34H"), Some(1)), "square grid");
}

fn written(space: &RuleSpace) -> String {
    let mut text = Vec::new();
    space.write(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn stopping_saving_and_extending_change_nothing() {
    let mut plan = Plan::new([named("glider"), named("acorn")], RuleRange::default());
    (plan.sample, plan.generations) = (Some(500), 30);
    let everything = run(&plan, &Options::default());
    for only in [Outcome::all().collect(), vec![Outcome::Ship, Outcome::Dies]] {
        plan.only = only;
        let (mut smaller, options) = (plan.clone(), Options::default().with_threads(3));
        smaller.sample = Some(300);
        let mut first = RuleSpace::new(&smaller).unwrap();
        let stopped = first.run_with(&options, |space| match space.runs() {
            ..30 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        });
        assert!(matches!(stopped, Err(Error::Cancelled)) && first.missing() > 0);
        let saved = RuleSpace::read(written(&first).as_bytes()).unwrap();
        assert!(saved == first);

        let mut space = RuleSpace::new(&plan).unwrap();
        space.resume(saved).unwrap();
        space.run(&options).unwrap();
        assert!(space == run(&plan, &options) && space.counts().eq(everything.counts()));
        assert!(space.rows().eq(everything.rows().filter(|row| plan.only.contains(&row.outcome))));
    }
}

#[test]
fn a_long_run_can_be_cancelled() {
    let gun = named("gosper-gun");
    for start in [named("acorn"), gun.union(&gun.translated(1 << 20, 0))] {
        let mut plan = plan(start, between("B2/S", "B2/S"), 1 << 53);
        plan.max_population = 1 << 53;
        let mut space = RuleSpace::new(&plan).unwrap();
        let stopped = space.run_with(&Options::default(), |_| ControlFlow::Break(()));
        assert!(matches!(stopped, Err(Error::Cancelled)) && space.runs() == 0);
    }
}

#[test]
fn a_file_of_version_1_opens_and_its_seed_keeps_its_rules() {
    let stored = RuleSpace::read(STORED.as_bytes()).unwrap();
    assert_eq!(written(&stored), STORED.replace("\r\n", "\n"));
    assert!(stored.runs() == 12 && stored == run(stored.plan(), &Options::default()));
}

#[test]
fn a_damaged_file_or_another_plan_is_refused() {
    let first_runs = &STORED[STORED.find("\"first\"").unwrap()..].split('}').next().unwrap();
    for (old, new, cause) in [
        ("-rulespace", "-search", "the format is not"),
        ("\"version\": 1", "\"version\": 2", "reads only version 1"),
        ("\"sample\"", "\"samples\"", "unknown field"),
        ("\"sample\": 12", "\"sample\": 11", "runs that the plan lacks"),
        ("\"runs\": 12", "\"runs\": 11", "add up to 12"),
        ("\"done\": [", &format!("\"done\": [{{{first_runs}}},"), "a run twice"),
        ("\"sample\": 12", "\"sample\": null", "has been changed"),
        ("stored42", "stored43", "has been changed"),
        ("[11,\"", "[12,\"", "not in \"done\""),
        ("[11,\"", "[10,\"", "out of order"),
        ("\"generations\": 100", "\"generations\": 99", "does not fit its outcome"),
        ("[\"dies\",", "[", "of the outcome dies, not 0"),
        ("\"max_rule\": \"B", "\"max_rule\": \"B0", "has B0"),
        ("[[0,1],", "[[-9000000000000000000,1],", "too far"),
    ] {
        assert!(STORED.contains(old), "{old}");
        assert_refused(RuleSpace::read(STORED.replacen(old, new, 1).as_bytes()), cause);
    }
    assert_refused(RuleSpace::read(&STORED.as_bytes()[..700]), "cut off");

    let stored = RuleSpace::read(STORED.as_bytes()).unwrap();
    type Change = fn(&mut Plan);
    let changes: [(Change, _); 8] = [
        (|plan| plan.patterns = vec![named("glider")], "other cells"),
        (|plan| plan.range = RuleRange::default(), "family of rules"),
        (|plan| plan.range = isotropic("B/S", "B3/S23"), "smallest rule"),
        (|plan| plan.seed.push('\u{1b}'), "\\u{1b}"),
        (|plan| plan.sample = Some(11), "more than 11"),
        (|plan| plan.generations += 1, "last generation is 100, not 101"),
        (|plan| plan.max_population += 1, "limit on population"),
        (|plan| plan.only.truncate(1), "list of outcomes"),
    ];
    for (change, cause) in changes {
        let mut plan = stored.plan().clone();
        change(&mut plan);
        assert_refused(RuleSpace::new(&plan).unwrap().resume(stored.clone()), cause);
    }
}

#[test]
fn what_cannot_be_run_is_refused() {
    for (min, max, cause) in [
        ("B3/S23", "B03/S23", "has B0"),
        ("B36/S23", "B3/S238", "has B6/S, which"),
        ("B3/S23", "B36/S23:T9,9", "has a board"),
        ("B2/S/C3", "B3/S23", "not a Life-like or isotropic rule"),
        ("B3/S23", "R2,C2,S6-9,B7-8,NM", "not a Life-like or isotropic rule"),
        ("B3a/S", "B3-i/S", "no Life-like rule"),
    ] {
        assert_refused(RuleRange::life_like(&rule(min), &rule(max)), cause);
    }

    let glider = || plan(named("glider"), RuleRange::default(), 200);
    type Change = fn(&mut Plan);
    let changes: [(Change, _); 9] = [
        (|plan| plan.patterns.clear(), "no pattern"),
        (|plan| plan.patterns[0] = Pattern::default(), "no cells"),
        (|plan| plan.patterns[0] = Pattern::from_cell_states([(0, 0, 2)]).unwrap(), "two states"),
        (|plan| plan.patterns[0] = "x = 2000000, y = 1\n2000000o!".parse().unwrap(), "at most"),
        (|plan| plan.range = isotropic("B/S", "B12345678/S012345678"), "2^101 isotropic rules"),
        (|plan| plan.sample = Some(0), "at least one"),
        (|plan| plan.only.clear(), "no outcome"),
        (|plan| plan.generations = u64::MAX, "2^53"),
        (|plan| plan.max_population = 4, "starts with 5 cells"),
    ];
    for (change, cause) in changes {
        let mut plan = glider();
        change(&mut plan);
        assert_refused(RuleSpace::new(&plan), cause);
    }

    let capped = |plan: &Plan| RuleSpace::new(plan)?.run(&Options::default().with_memory(1 << 20));
    assert_refused(capped(&glider()), "131072 rows need");
    let mut filtered = plan(named("glider"), between("B/S", "B345678/S012345678"), 5);
    filtered.only = vec![Outcome::Ship];
    capped(&filtered).unwrap();
    filtered.only = vec![Outcome::Dies, Outcome::Settles, Outcome::Unknown];
    assert_refused(capped(&filtered), "half of the memory");
    let mut growing = plan(named("glider"), between("B1/S1", "B1/S1"), 1 << 40);
    growing.max_population = 1 << 40;
    assert!(matches!(capped(&growing), Err(Error::OutOfMemory { limit: 0x10_0000, .. })));
}
