//! Every way in which objects can meet.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;

use crate::common::{assert_refused, named, plane, views};
use cellerity::*;

fn file(pattern: Pattern, rule: &str) -> PatternFile {
    PatternFile::new(pattern, rule.parse().unwrap())
}

fn of(names: &[&str], within: u64) -> Collisions {
    let objects: Vec<_> = names.iter().map(|name| file(named(name), "Life")).collect();
    let two = Collisions::new(&objects[0], &objects[1], &Limits::default()).unwrap();
    objects.get(2).map_or(two.clone(), |third| two.with_third(third, within).unwrap())
}

fn run(mut collisions: Collisions) -> Collisions {
    collisions.run(&Options::default()).unwrap();
    collisions
}

type Cells = BTreeSet<(i64, i64)>;

fn cells(pattern: &Pattern) -> Cells {
    pattern.live_cells().map(|(x, y)| (x.to_i64().unwrap(), y.to_i64().unwrap())).collect()
}

fn step(cells: &Cells) -> Cells {
    let near = |&(x, y): &(i64, i64)| (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1));
    let lives = |place: &(i64, i64)| match near(place).filter(|other| cells.contains(other)).count()
    {
        4 => cells.contains(place),
        total => total == 3,
    };
    cells.iter().flat_map(near).collect::<Cells>().into_iter().filter(lives).collect()
}

/// All the cells just before any of the objects first affect each other, in the least of their orientations.
fn first_touch(mut objects: Vec<Cells>) -> Option<Vec<(i64, i64)>> {
    let all = (0..100).find_map(|_| {
        let all: Cells = objects.iter().flatten().copied().collect();
        objects = objects.iter().map(step).collect();
        let mut alone: Vec<_> = objects.iter().flatten().copied().collect();
        alone.sort_unstable();
        (!step(&all).into_iter().eq(alone)).then_some(all)
    })?;
    let all = Pattern::from_live_cells(all).unwrap();
    let at_origin = |view: Pattern| {
        let area = view.bounding_box().unwrap();
        Vec::from_iter(cells(&view.translated(-area.x, -area.y)))
    };
    Transform::ALL.into_iter().map(|turn| at_origin(all.transformed(turn))).min()
}

fn first_touches(collisions: &Collisions) -> HashSet<Vec<(i64, i64)>> {
    let touch = |collision: Collision| {
        let split = file(collision.cells().unwrap(), "Life").split().unwrap();
        first_touch(split.iter().map(|piece| cells(&piece.cells)).collect()).expect("they meet")
    };
    let touches: HashSet<_> = collisions.iter().map(touch).collect();
    assert_eq!(touches.len() as u64, collisions.total(), "some are the same");
    touches
}

#[test]
fn two_gliders_meet_in_71_ways_of_which_33_are_head_on() {
    let collisions = run(of(&["glider", "glider"], 0));
    let is_head_on = |collision: &Collision| {
        let split = file(collision.cells().unwrap(), "Life").split().unwrap();
        split
            .iter()
            .fold([0, 0], |[x, y], it| it.displacement.map_or([9, 9], |by| [x + by[0], y + by[1]]))
            == [0, 0]
    };
    assert_eq!((collisions.total(), collisions.iter().filter(is_head_on).count()), (71, 33));
    assert_eq!(collisions.iter().filter(|collision| collision.makes(&[], true)).count(), 28);
    assert_eq!(run(of(&["glider", "block"], 0)).total(), 6);
}

#[test]
fn the_collisions_of_a_pair_are_those_of_trying_every_start() {
    for (name, period) in [("block", 1), ("eater", 1), ("blinker", 2), ("glider", 4)] {
        let mut expected = HashSet::new();
        // The glider flies right and down, to a line of places that crosses its way.
        for view in views(&named(name), period) {
            for (x, lag) in (-2..44).flat_map(|x| [(x, 0), (x, 1)]) {
                let other = cells(&view.translated(x, 14 + lag));
                expected.extend(first_touch(vec![cells(&named("glider").translated(6, 0)), other]));
            }
        }
        let found = first_touches(&run(of(&["glider", name], 0)));
        assert!(expected.is_subset(&found), "{name}");
        assert!(name == "glider" || expected == found, "{name}");
    }
}

#[test]
fn any_three_gliders_that_meet_at_once_are_listed_once() {
    let (mut rng, mut tried) = (fastrand::Rng::with_seed(1), 0);
    let (found, gliders) = (
        first_touches(&run(of(&["glider"; 3], 0))),
        views(&named("glider"), 4).collect::<Vec<_>>(),
    );
    for _ in 0..1500 {
        let near =
            [(); 3].map(|()| gliders[rng.usize(..32)].translated(rng.i64(0..7), rng.i64(0..7)));
        let far = near.map(|glider| cells(&file(glider, "Life").rewound(40).unwrap().pattern));
        // All three do at once if no pair does sooner, and one of those that do has the third.
        let time = |objects: &[usize]| {
            let mut parts: Vec<_> = objects.iter().map(|&at| far[at].clone()).collect();
            (0..60).find(|_| {
                let all: Cells = parts.iter().flatten().copied().collect();
                parts = parts.iter().map(step).collect();
                let mut alone: Vec<_> = parts.iter().flatten().copied().collect();
                alone.sort_unstable();
                !step(&all).into_iter().eq(alone)
            })
        };
        let first = time(&[0, 1, 2]);
        if first > Some(8)
            && [[0, 1], [0, 2], [1, 2]].iter().filter(|pair| time(&pair[..]) == first).count() > 1
        {
            assert!(found.contains(&first_touch(far.to_vec()).unwrap()), "{far:?}");
            tried += 1;
        }
    }
    assert!(tried > 20, "{tried}");
}

#[test]
fn the_order_of_the_objects_changes_no_collision() {
    let [one, other] =
        [["glider", "block", "lwss"], ["lwss", "glider", "block"]].map(|names| run(of(&names, 1)));
    assert_eq!(one.total(), other.total());
    let results =
        |all: &Collisions| all.iter().map(|it| it.objects().to_vec()).collect::<BTreeSet<_>>();
    assert_eq!(results(&one), results(&other));
}

#[test]
fn each_collision_has_the_census_of_its_cells_on_any_threads() {
    for (rule, names) in [("Life", ["glider", "pulsar"]), ("HighLife", ["glider", "lwss"])] {
        let [one, other] = names.map(|name| file(named(name), rule));
        let mut collisions = Collisions::new(&one, &other, &Limits::default()).unwrap();
        let mut on_three = collisions.clone();
        collisions.run(&Options::default().with_threads(1)).unwrap();
        on_three.run(&Options::default().with_threads(3)).unwrap();
        assert!(collisions.total() > 40 && collisions.total() == on_three.total());
        for (collision, again) in collisions.iter().zip(on_three.iter()) {
            let census =
                plane(&collision.cells().unwrap(), rule).census(&Limits::default()).unwrap();
            assert_eq!(
                (collision.objects(), again.objects()),
                (&census.objects[..], &census.objects[..])
            );
        }
    }
}

#[test]
fn under_a_flashing_background_each_collision_starts_in_step_and_takes_place() {
    let (rule, limits) = ("B017/S01".parse().unwrap(), Limits::default().with_generations(2000));
    let [one, other] =
        ["xq2_609", "xq8_145"].map(|code| PatternFile::read(code.as_bytes(), Some(&rule)).unwrap());
    let collisions = run(Collisions::new(&one, &other, &limits).unwrap());
    assert!(collisions.total() > 50, "{collisions:?}");
    for collision in collisions.iter().filter(|collision| collision.cut_off().is_none()) {
        let start = PatternFile::new(collision.cells().unwrap(), rule.clone());
        let found =
            |ship: &PatternFile| start.matches(&Target::new(ship.clone())).unwrap().iter().next();
        let [ours, theirs] = [&one, &other].map(|ship| found(ship).unwrap().cells);
        let mut runs = [&start.pattern, &ours, &theirs].map(|cells| plane(cells, "B017/S01"));
        let census = runs[0].census(&limits).unwrap();
        let they_meet = (0..80).any(|_| {
            let [both, ours, theirs] =
                runs.each_mut().map(|run| run.advance(1).and_then(|()| run.pattern()).unwrap());
            both != ours.symmetric_difference(&theirs)
        });
        assert!(they_meet && census.objects == collision.objects(), "{collision:?}");
    }
}

#[test]
fn three_gliders_make_a_pentadecathlon_even_if_the_run_is_broken_off() {
    let (mut collisions, options) = (of(&["glider"; 3], 12), Options::default());
    let stop = |so_far: &Collisions| {
        if so_far.tried() > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert!(matches!(collisions.run_with(&options, stop), Err(Error::Cancelled)));
    assert!(
        collisions.iter().count() as u64 == collisions.tried()
            && collisions.tried() < collisions.total()
    );
    let collisions = run(collisions);
    let wanted = collisions.objects_of(&file(named("pentadecathlon"), "Life")).unwrap();
    assert_eq!(collisions.iter().filter(|collision| collision.makes(&wanted, true)).count(), 1);
}

#[test]
fn what_cannot_collide_is_refused() {
    let refusal = |names: [&str; 2], rule: &str| {
        let [one, other] = names.map(|name| file(named(name), rule));
        Collisions::new(&one, &other, &Limits::default())?.run(&Options::default())
    };
    assert_refused(refusal(["block", "blinker"], "Life"), "no object moves");
    assert_refused(refusal(["glider", "acorn"], "Life"), "the second object is no still life");
    assert_refused(refusal(["glider", "glider"], "Life:T50,50"), "needs the infinite plane");
    assert_refused(refusal(["glider", "glider"], "R2,C0,S5-8,B6-7"), "range 1");
    let [life, high_life, other] =
        ["Life", "HighLife", "B38/S23"].map(|rule| file(named("glider"), rule));
    assert_eq!(
        Collisions::new(&life, &high_life, &Limits::default()).unwrap().rule(),
        &high_life.rule
    );
    assert_refused(Collisions::new(&other, &high_life, &Limits::default()), "different rules");
    let gliders = of(&["glider", "glider"], 0);
    assert_refused(gliders.with_third(&file(named("glider"), "Life"), 1001), "at most 1000");
    assert_refused(gliders.objects_of(&file(named("acorn"), "Life")), "no lasting object");
}
