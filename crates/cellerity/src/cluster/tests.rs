//! Boards, searches, rule spaces and sweeps on threads that stand for ranks. The program's tests use MPI itself.

use std::ops::ControlFlow;

use fastrand::Rng;

use super::threads::on_ranks;
use crate::analysis::Limits;
use crate::base::{Count, EngineKind, Error, Rect};
use crate::cells::Soup;
use crate::ecology::{Plan, Sweep};
use crate::find::{Finder, Goal, Outcome, Query};
use crate::io::Parts;
use crate::jobs::Options;
use crate::platform::files::Temporary;
use crate::rule::Rule;
use crate::rulespace::{self, RuleRange, RuleSpace};
use crate::search::{Search, Symmetry};
use crate::universe::Universe;

fn facts(universe: &Universe) -> impl PartialEq + std::fmt::Debug + use<> {
    let cells = universe.cells(&Rect::new(-100, -300, 250, 500)).unwrap();
    (universe.pattern().unwrap(), universe.state_counts(), universe.bounding_box(), cells)
}

#[test]
fn any_number_of_ranks_gives_the_reference_cells() {
    let rng = &mut Rng::with_seed(1);
    let rules = [
        "Life",
        "RPS",
        "B026/S13",
        "B2-a/S12",
        "Star Wars",
        "313",
        "WireWorld",
        "B2/S34H",
        "Critters",
        "B12/S13LE",
        "Life|Seeds",
    ];
    for ranks in 1..=5 {
        on_ranks(ranks, |cluster| {
            for seed in 0..33 {
                let (width, height) =
                    (rng.u64(1..140), [rng.u64(1..14), rng.u64(1..600)][rng.usize(..2)]);
                let (rule, surface) = (rules[seed % rules.len()], ['P', 'T'][rng.usize(..2)]);
                let unit = if surface == 'T' && rules[8..10].contains(&rule) { 2 } else { 1 };
                let [width, height] = [width, height].map(|side| side.next_multiple_of(unit));
                let rule = format!("{rule}:{surface}{width},{height}");
                let rule: Rule = rule.parse().unwrap();
                let soup = Soup::new(
                    rng.u64(width / 2 + 1..=width),
                    [height, rng.u64(1..=height)][seed % 3 / 2],
                );
                let soup = soup.unwrap().with_seed(seed as u64);
                let [mut spread, mut plain] = [
                    Options::default().with_cluster(Some(cluster)),
                    Options::default().with_engine(EngineKind::Reference),
                ]
                .map(|options| Universe::from_soup(&soup, &rule, &options).unwrap());
                for steps in [0, rng.u64(1..4), rng.u64(1..30)] {
                    [&mut spread, &mut plain]
                        .iter_mut()
                        .for_each(|universe| universe.advance(steps).unwrap());
                    assert_eq!(facts(&spread), facts(&plain), "{ranks} ranks: {rule}, {steps}");
                }
            }
        });
    }
}

#[test]
fn files_and_parts_go_from_any_number_of_ranks_to_any_other() {
    let folder = Temporary::new().tempdir().unwrap();
    let path = folder.path().join("now.parts");
    for rule in ["B026/S13:T130,2100", "RPS:P70,9"] {
        let rule: Rule = rule.parse().unwrap();
        let (width, height) = rule.topology().area().unwrap().size();
        let soup = Soup::new(width as u64, height as u64).unwrap();
        let mut whole = Universe::from_soup(&soup, &rule, &Options::default()).unwrap();
        Parts::new(&path).unwrap().save(&whole).unwrap();
        for ranks in [2, 5, 1, 3] {
            on_ranks(ranks, |cluster| {
                let (options, mut text) =
                    (Options::default().with_cluster(Some(cluster)), Vec::new());
                whole.write_rle(&mut text).unwrap();
                let mut from_text = Universe::read(&text[..], None, &options).unwrap();
                let mut from_parts = Universe::from_parts(&path, &options).unwrap();
                [&mut whole, &mut from_text, &mut from_parts]
                    .iter_mut()
                    .for_each(|universe| universe.advance(75).unwrap());
                assert_eq!(facts(&from_text), facts(&whole));
                Parts::new(&path).unwrap().save(&from_parts).unwrap();
            });
            let saved = Universe::from_parts(&path, &Options::default()).unwrap();
            assert_eq!((facts(&saved), saved.generation()), (facts(&whole), whole.generation()));
        }
    }
}

#[test]
fn a_board_that_repeats_is_skipped_ahead() {
    let run = |options: &Options| {
        let glider = "x = 3, y = 3, rule = B3/S23:T12,14\nbo$2bo$3o!";
        let mut universe = Universe::read(glider.as_bytes(), None, options).unwrap();
        universe.advance("1e30".parse::<Count>().unwrap()).unwrap();
        facts(&universe)
    };
    assert_eq!(
        on_ranks(2, |cluster| run(&Options::default().with_cluster(Some(cluster)))),
        run(&Options::default())
    );
}

#[test]
fn what_cannot_be_split_is_refused_and_the_ranks_go_on() {
    on_ranks(3, |cluster| {
        let options = Options::default().with_cluster(Some(cluster));
        let create = |rule: &str, options: &Options| {
            Universe::from_soup(&Soup::new(9, 9).unwrap(), &rule.parse().unwrap(), options)
        };
        for (rule, options, cause) in [
            ("Life", options.clone(), "the infinite plane runs in one process"),
            ("Bugs:T99", options.clone(), "under a rule of range 1"),
            (
                "Life:T99",
                options.clone().with_engine(EngineKind::Tiles),
                "tiles runs in one process",
            ),
            ("Life:T9999", options.clone().with_memory(1 << 20), "rank 0: the cells need"),
        ] {
            let error = create(rule, &options).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
        create("Life:T99", &options).unwrap().advance(9).unwrap();
    });
}

#[test]
fn a_search_and_a_sweep_are_the_same_on_any_ranks_and_after_a_stop() {
    let run = |options: &Options| {
        let stop_after = |done: u64, most| {
            if done < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let mut search =
            Search::new(&Rule::life(), Symmetry::default(), &Limits::default()).unwrap();
        let stopped =
            search.run_with("ranks", 0..600, options, |search| stop_after(search.soups(), 100));
        assert!(matches!(stopped, Err(Error::Cancelled)));
        search.run("ranks", 0..600, options).unwrap();
        let mut sweep = Sweep::new(&Plan::new(&[10, 16], &[1e-4, 1e-2])).unwrap();
        let stopped = sweep.run_with(50, options, |sweep| stop_after(sweep.runs(), 20));
        assert!(matches!(stopped, Err(Error::Cancelled)));
        sweep.run(50, options).unwrap();
        (search, sweep)
    };
    assert!(
        on_ranks(3, |cluster| run(&Options::default().with_cluster(Some(cluster))))
            == run(&Options::default())
    );
}

#[test]
fn a_rule_space_is_the_same_on_any_ranks_and_after_a_stop() {
    let [min, max] = ["B3/S2", "B2i345678/S012345678"].map(|rule| rule.parse().unwrap());
    let soups = ["ranks0", "ranks1"].map(|text| Symmetry::default().soup(text));
    let mut plan = rulespace::Plan::new(soups, RuleRange::between(&min, &max).unwrap());
    (plan.sample, plan.generations) = (Some(300), 40);
    let run = |options: &Options| {
        let mut space = RuleSpace::new(&plan).unwrap();
        let stopped = space.run_with(options, |space| match space.runs() {
            ..20 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        });
        assert!(matches!(stopped, Err(Error::Cancelled)) && space.missing() > 0);
        space.run(options).unwrap();
        space
    };
    let on_three = on_ranks(3, |cluster| run(&Options::default().with_cluster(Some(cluster))));
    assert!(on_three.runs() == 600 && on_three == run(&Options::default()));
}

#[test]
fn a_ship_search_is_the_same_on_any_ranks() {
    for (speed, outcome) in [("c/4", Outcome::None), ("2c/4", Outcome::Found)] {
        let query = Query::new(Goal::Ship { speed: speed.parse().unwrap(), width: 7 });
        let run = |options: &Options| {
            let (mut finder, mut json) = (Finder::new(&query).unwrap(), Vec::new());
            assert_eq!(finder.run(options).unwrap(), outcome);
            finder.write(&mut json).map(|()| json).unwrap()
        };
        let on_three = on_ranks(3, |cluster| run(&Options::default().with_cluster(Some(cluster))));
        assert!(on_three == run(&Options::default()));
    }
}
