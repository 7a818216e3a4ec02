//! Finding patterns to order: known answers, what is refused, and checkpoints.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use cellerity::find::{Finder, Goal, Outcome, Query, Speed, Template, Wanted, identify_each};
use cellerity::{Error, Limits, Options, PatternFile, Universe};

use crate::common::assert_refused;

fn ship(speed: &str, width: u32, symmetry: &str) -> Query {
    let mut query = Query::new(Goal::Ship { speed: speed.parse().unwrap(), width });
    query.symmetry = symmetry.parse().unwrap();
    query
}

fn boxed(speed: &str, size: [u32; 2]) -> Query {
    Query::new(Goal::ShipInBox { speed: speed.parse().unwrap(), size })
}

fn oscillator(period: u32, size: [u32; 2]) -> Query {
    Query::new(Goal::Oscillator { period, size })
}

fn still(cells: Option<u32>, size: Option<[u32; 2]>) -> Query {
    wanting(Wanted::All, Query::new(Goal::StillLife { cells, size }))
}

fn wanting(wanted: Wanted, mut query: Query) -> Query {
    query.wanted = wanted;
    query
}

fn under(rule: &str, mut query: Query) -> Query {
    query.rule = rule.parse().unwrap();
    query
}

fn with_symmetry(symmetry: &str, mut query: Query) -> Query {
    query.symmetry = symmetry.parse().unwrap();
    query
}

fn ended(query: &Query) -> Finder {
    let mut finder = Finder::new(query).unwrap();
    assert_ne!(finder.run(&Options::default()).unwrap(), Outcome::Stopped);
    finder
}

fn finds(finder: &Finder) -> Vec<PatternFile> {
    finder.finds().map(Result::unwrap).collect()
}

fn codes(query: &Query) -> Vec<String> {
    let code = |file: PatternFile| {
        let universe = Universe::from_pattern_file(&file, &Options::default()).unwrap();
        universe.identify(&Limits::default()).unwrap().apgcode.unwrap()
    };
    finds(&ended(query)).into_iter().map(code).collect()
}

#[test]
fn the_strict_still_lifes_are_those_of_the_oeis() {
    for (cells, count) in (1..).zip([0, 0, 0, 2, 1, 5, 4, 9, 10, 25, 46, 121, 240, 619]) {
        let codes = codes(&still(Some(cells), None));
        assert!(codes.iter().all(|code| code.starts_with(&format!("xs{cells}_"))));
        assert_eq!((codes.len(), BTreeSet::from_iter(codes).len()), (count, count));
    }
}

#[cfg(feature = "sat")]
#[test]
fn growing_still_lifes_and_solving_for_them_agree() {
    for rule in ["Life", "B36/S125", "B2-a/S12", "B2/S34H", "B3/S23/C4", "B0123478/S01234678"] {
        let solved = BTreeSet::from_iter(codes(&under(rule, still(None, Some([5, 4])))));
        let grown =
            (1..=20).flat_map(|cells| codes(&under(rule, still(Some(cells), Some([5, 4])))));
        assert_eq!(solved, grown.collect(), "{rule}");
    }
    let query = with_symmetry("D8", still(Some(8), Some([6, 6])));
    assert_eq!(codes(&query), ["xs8_6996"]);
}

#[test]
fn the_known_boxes_have_their_outcomes() {
    for query in [oscillator(3, [6, 6]), oscillator(5, [6, 6]), boxed("c/4", [17, 7])] {
        assert_eq!(ended(&query).outcome(), Outcome::None, "{}", query.describe());
    }
    assert!(codes(&oscillator(3, [7, 7]))[0].starts_with("xp3_"));
    assert_eq!(finds(&ended(&boxed("c/3", [16, 5])))[0].pattern.population(), 25);
    assert_eq!(codes(&wanting(Wanted::All, oscillator(2, [4, 4]))).len(), 4);
    // A box that is too large gives what a small one has.
    assert_eq!(codes(&boxed("c/4d", [40, 40])), ["xq4_153"]);
    assert_eq!(codes(&wanting(Wanted::Fewest, oscillator(4, [6, 6]))), ["xp4_37bkic"]);
}

#[test]
fn the_known_ship_searches_have_their_outcomes() {
    for (speed, width, symmetry, period) in [
        ("c/4", 8, "even", Some(4)),
        ("c/4", 9, "none", None),
        ("2c/5", 9, "even", Some(5)),
        ("c/5", 8, "even", None),
        ("2c/7", 7, "even", None),
        ("c/10", 5, "even", Some(10)),
        // Three and four parts of a table, and a ship of period 2 that is not to be taken for one of 4.
        ("c/2", 11, "odd", Some(2)),
        ("c/2", 15, "none", None),
        ("2c/4", 5, "none", Some(4)),
    ] {
        let codes = codes(&ship(speed, width, symmetry));
        let expected = period.map(|period| format!("xq{period}"));
        assert_eq!(codes.first().and_then(|code| code.split('_').next()), expected.as_deref());
    }
}

#[test]
fn the_smallest_ships_of_any_length_are_listed() {
    assert_eq!(codes(&wanting(Wanted::Fewest, ship("2c/4", 6, "none"))), ["xq4_6frc"]);
    let mut query = wanting(Wanted::All, ship("2c/4", 7, "none"));
    query.max_population = Some(13);
    assert_eq!(codes(&query), ["xq4_6frc", "xq4_27dee6", "xq4_27deee6"]);
    assert_eq!(ended(&wanting(Wanted::All, ship("c/3", 5, "none"))).outcome(), Outcome::None);
}

#[test]
fn what_makes_no_sense_is_refused() {
    for (query, cause) in [
        (ship("c/4d", 5, "none"), "need a box"),
        (ship("c/4", 19, "none"), "at most 18"),
        (ship("c/4", 0, "none"), "at least 1"),
        (ship("5c/4", 5, "none"), "faster than light"),
        (ship("c/4", 5, "D2|"), "needs a box"),
        (under("B2/S34H", ship("c/4", 5, "even")), "lacks the symmetry even"),
        (under("B03/S23", ship("c/3", 5, "none")), "periods are even"),
        (under("345/2/4", ship("c/3", 5, "none")), "two states"),
        (under("Life:T20", oscillator(2, [5, 5])), "infinite plane"),
        (under("RPS", oscillator(2, [5, 5])), "no empty space"),
        (oscillator(1, [5, 5]), "at least 2"),
        (oscillator(2, [0, 5]), "no room"),
        (oscillator(u32::MAX, [u32::MAX; 2]), "too large"),
        (with_symmetry("C4", oscillator(2, [6, 5])), "square box"),
        (with_symmetry("C2", boxed("c/4", [6, 6])), "cannot have the symmetry"),
        (still(None, None), "its cells or a box"),
        (still(Some(u32::MAX), None), "needs a box"),
    ] {
        assert_refused(Finder::new(&query), cause);
    }
    let small = Options::default().with_memory(1 << 20);
    let outcome = Finder::new(&ship("c/4", 9, "none")).unwrap().run(&small);
    assert!(matches!(outcome, Err(Error::OutOfMemory { .. })));
}

#[test]
fn speeds_are_read_as_people_write_them() {
    for (text, displacement, period) in [
        ("2c/4", [0, -2], 4),
        (" C / 3 ", [0, -1], 3),
        ("c", [0, -1], 1),
        ("2c/5o", [0, -2], 5),
        ("c/4d", [-1, -1], 4),
        ("c/4 diagonal", [-1, -1], 4),
        ("(2, 1)c/6", [2, 1], 6),
        ("(2,-1)/6 oblique", [2, -1], 6),
    ] {
        let speed: Speed = text.parse().unwrap();
        assert_eq!((speed.displacement(), speed.period()), (displacement, period));
        assert_eq!(speed.to_string().parse::<Speed>().unwrap(), speed);
    }
    for text in ["", "2/5", "c/0", "0c/3", "-c/3", "c/4x", "(1,1)c/4o", "(1)c/4", "c/2.5", "½c"] {
        assert!(text.parse::<Speed>().is_err(), "{text}");
    }
}

#[test]
fn a_template_is_read_as_people_save_it_or_its_fault_is_named() {
    let clean: Template = "rule B36/S23\n.o?\n==\n\n?\ngeneration 5\n.2".parse().unwrap();
    let untidy = "\u{feff}# mine\r\nRule = B36/S23\r\n\r\n . O ? ! a note\r\n =, =,\r\n \r\n\r\n?\r\nGen: 5\r\n0 2\r\n";
    assert_eq!(Template::read(untidy.as_bytes()).unwrap(), clean);
    assert_eq!(clean.to_string().parse::<Template>().unwrap(), clean);
    for (text, cause) in [
        ("", "no drawing"),
        ("??", "one generation"),
        ("?\n\n?x", "line 3, column 2"),
        ("period 1\n oo\no  o\n oo", "line 3, column 1: the spaces are uneven"),
        ("period 1\nooo\no o", "uneven"),
        ("period 1\n10 10", "uneven"),
        ("?\n# next\n?", "a comment comes between two rows"),
        ("1 * 0\n\n?", "* is unclear"),
        ("gen 3\n?\ngen 2\n?", "in order"),
        ("?\ngeneration 4", "generation 4 of the template has no drawing"),
        ("period 1\n?\n\n?", "not within its period"),
        ("period two\n?", "whole number"),
    ] {
        assert_refused(text.parse::<Template>(), cause);
    }
}

#[cfg(feature = "sat")]
mod with_the_solver {
    use cellerity::{Rule, Soup};

    use super::*;

    fn later(file: &PatternFile, generations: u64) -> PatternFile {
        let mut universe = Universe::from_pattern_file(file, &Options::default()).unwrap();
        universe.advance(generations).unwrap();
        universe.pattern_file().unwrap()
    }

    #[test]
    fn a_parent_gives_exactly_its_child_wherever_and_whenever_that_is() {
        for (rule, side, age, back) in
            [("Life", 30, 1, 1), ("Life", 5, 2, 2), ("B03/S23", 6, 3, 1), ("345/2/4", 6, 1, 1)]
        {
            let rule: Rule = rule.parse().unwrap();
            let soup =
                Universe::from_soup(&Soup::new(side, side).unwrap(), &rule, &Options::default());
            let far: cellerity::Coordinate = "1000000000000000000000000000001".parse().unwrap();
            let start = soup.unwrap().pattern().unwrap().translated(far, -7);
            let child = later(&PatternFile::new(start, rule), age);
            let finder = ended(&Query::parent(&child, back, None));
            assert_eq!(later(&finds(&finder)[0], back.into()), child);
            assert!(!finder.is_garden_of_eden());
        }
    }

    #[test]
    fn a_parent_takes_no_wider_a_margin_than_it_needs() {
        let parent =
            &finds(&ended(&Query::parent(&PatternFile::open("acorn").unwrap(), 1, Some(9))))[0];
        let area = parent.pattern.bounding_box().unwrap();
        assert!(area.width <= 9 && area.height <= 5, "{area}");
    }

    #[test]
    fn a_garden_of_eden_is_told_from_a_margin_that_is_too_small() {
        // Marijn Heule, Christiaan Hartman, Kees Kwekkeboom and Alain Noels found it.
        let garden = "bob3obo$2bobobo2bo$ob3o2b2o$bob5obo$o2bo2b4o$4o2bo2bo$ob5obo$b2o2b3obo$o2bobobo$2bob3obo!";
        for (cells, margin, is_garden) in [(garden, None, true), ("o!", Some(0), false)] {
            let finder = ended(&Query::parent(&cells.parse().unwrap(), 1, margin));
            assert_eq!((finder.outcome(), finder.is_garden_of_eden()), (Outcome::None, is_garden));
        }
    }

    #[test]
    fn a_template_gives_a_stator_and_an_eater() {
        let fill =
            |text: &str| wanting(Wanted::Fewest, Query::new(Goal::Fill(text.parse().unwrap())));
        assert_eq!(
            codes(&fill("period 2\n====\n=o==\n==o=\n====\n\n====\n=.==\n==.=\n====")),
            ["xp2_318c"]
        );
        let room = "...=====\n".repeat(5);
        let text =
            format!(".o\n..o\nooo\n.\n{room}generation 12\n.\n.\n.\n.\n{room}\n.\n.\n.\n.\n{room}");
        let start = &finds(&ended(&fill(&text)))[0];
        assert_eq!(later(start, 12).pattern.population(), 7);
        assert_eq!(start.pattern.population(), 12);
    }

    #[test]
    fn the_fewest_cells_are_found_on_any_threads_and_under_any_bound() {
        let mut query = wanting(Wanted::Fewest, Query::parent(&"3o!".parse().unwrap(), 1, Some(1)));
        let options = Options::default().with_threads(64).with_memory(32 << 20);
        for bound in [None, Some(u64::MAX)] {
            query.max_population = bound;
            let mut finder = Finder::new(&query).unwrap();
            finder.run(&options).unwrap();
            assert_eq!(finds(&finder)[0].pattern.population(), 3);
        }
    }

    #[test]
    fn a_search_that_is_stopped_within_a_task_keeps_its_finds() {
        let query = with_symmetry("C2", wanting(Wanted::All, oscillator(2, [9, 9])));
        let has_kept = (0..6).any(|power| {
            let (mut finder, mut looks) = (Finder::new(&query).unwrap(), 0..1 << power);
            let watch = |_: &Finder| {
                looks.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
            };
            _ = finder.run_with(&Options::default(), watch);
            finder.steps() == 0 && finder.finds().len() > 0
        });
        assert!(has_kept);
    }

    #[test]
    fn a_rule_table_is_proved_to_have_a_symmetry_or_not() {
        let table = |symmetries: &str| {
            let text = format!(
                "@RULE T\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:{symmetries}\n0,1,2,0,0,1\n"
            );
            let mut query = with_symmetry("C4", oscillator(2, [4, 4]));
            query.rule = Rule::from_rule_file(&text).unwrap();
            Finder::new(&query)
        };
        table("rotate4").unwrap();
        assert_refused(table("reflect_horizontal"), "lacks the symmetry C4");
    }

    #[test]
    fn a_cube_with_many_solutions_is_cut_and_loses_none() {
        let template = format!("period 2\n{}", "??????\n".repeat(7)).parse().unwrap();
        let solved = ended(&wanting(Wanted::All, Query::new(Goal::Fill(template))));
        let forms = |finder: &Finder| -> BTreeSet<_> {
            let form = |file: &PatternFile| file.canonical().unwrap().pattern.to_string();
            finds(finder).iter().map(form).collect()
        };
        assert!(solved.finds().len() > 200);
        assert_eq!(forms(&solved), forms(&ended(&wanting(Wanted::All, oscillator(2, [6, 7])))));
    }
}

fn json(finder: &Finder) -> String {
    let mut text = Vec::new();
    finder.write(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The search after so many more steps, if it has not ended.
fn run_on(finder: &mut Finder, steps: u64) {
    let end = finder.steps() + steps;
    let watch = |it: &Finder| {
        if it.steps() < end { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let outcome = finder.run_with(&Options::default(), watch);
    assert_eq!(matches!(outcome, Err(Error::Cancelled)), finder.outcome() == Outcome::Stopped);
}

#[test]
fn threads_and_checkpoints_change_nothing() {
    for query in [
        ship("c/4", 7, "none"),
        wanting(Wanted::All, oscillator(2, [7, 6])),
        wanting(Wanted::Fewest, oscillator(3, [7, 7])),
        still(Some(12), None),
    ] {
        let mut whole = Finder::new(&query).unwrap();
        whole.run(&Options::default().with_threads(1)).unwrap();
        let mut shared = Finder::new(&query).unwrap();
        shared.run(&Options::default().with_threads(5)).unwrap();
        assert_eq!(json(&shared), json(&whole));

        let (mut resumed, mut stops) = (Finder::new(&query).unwrap(), 0);
        while resumed.outcome() == Outcome::Stopped {
            run_on(&mut resumed, whole.steps() / 5);
            let saved = Finder::read(json(&resumed).as_bytes()).unwrap();
            (resumed, stops) = (Finder::new(&query).unwrap(), stops + 1);
            resumed.resume(saved).unwrap();
        }
        let forms = |finder| -> BTreeSet<_> {
            let form = |file: &PatternFile| file.canonical().unwrap().pattern.to_string();
            finds(finder).iter().map(form).collect()
        };
        let sizes =
            |finder| finds(finder).iter().map(|it| it.pattern.population()).collect::<Vec<_>>();
        assert!(stops > 1 && sizes(&resumed) == sizes(&whole), "{}", query.describe());
        assert!(query.wanted == Wanted::Fewest || forms(&resumed) == forms(&whole));
    }
}

#[test]
fn little_memory_changes_only_the_order() {
    let mut finder = Finder::new(&ship("c/5", 7, "even")).unwrap();
    assert_eq!(finder.run(&Options::default().with_memory(8 << 20)).unwrap(), Outcome::None);
}

#[test]
fn a_checkpoint_of_version_1_goes_on_and_one_that_was_edited_is_refused() {
    let text = include_str!("data/find-version-1.json");
    let mut finder = Finder::read(text.as_bytes()).unwrap();
    assert_eq!(finder.outcome(), Outcome::Stopped);
    assert_eq!(finder.run(&Options::default()).unwrap(), Outcome::Found);
    assert_eq!(finder.finds().len(), ended(finder.query()).finds().len());

    assert_refused(
        Finder::read(text.replace("\"period\": 2", "\"period\": 3").as_bytes()),
        "edited",
    );
    assert_refused(Finder::read(&text.as_bytes()[..text.len() / 2]), "cut off");
    let mut other = Finder::new(&oscillator(3, [6, 6])).unwrap();
    assert_refused(other.resume(Finder::read(text.as_bytes()).unwrap()), "another search");
}

#[test]
fn two_objects_can_make_a_period_together_and_no_other_is_added() {
    let first = &codes(&oscillator(3, [20, 20]))[0];
    let census = Universe::open(first).unwrap().census(&Limits::default()).unwrap();
    assert_eq!(census.objects.len(), 1);
    // Here period 6 takes an oscillator of period 2 and one of period 3, with two rows between them.
    let outcome = |height| ended(&under("B3456/S267", oscillator(6, [3, height]))).outcome();
    assert_eq!([outcome(6), outcome(9)], [Outcome::None, Outcome::Found]);
}

#[test]
fn many_finds_are_identified_in_order_and_that_can_be_cancelled() {
    let mut files = finds(&ended(&still(Some(9), None)));
    files.insert(3, PatternFile::open("r-pentomino").unwrap());
    let alone = |file| Universe::from_pattern_file(file, &Options::default()).unwrap();
    let expected: Vec<_> =
        files.iter().map(|file| alone(file).identify(&Limits::default()).unwrap()).collect();
    for threads in [1, 3, 16] {
        let options = Options::default().with_threads(threads);
        let found = identify_each(&files, &options, || ControlFlow::Continue(())).unwrap();
        assert_eq!(found.into_iter().map(Result::unwrap).collect::<Vec<_>>(), expected);
        let stopped = identify_each(&files, &options, || ControlFlow::Break(()));
        assert!(matches!(stopped, Err(Error::Cancelled)));
    }
}
