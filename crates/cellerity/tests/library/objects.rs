//! Finding, replacing, splitting and rewinding the objects of a pattern, and its canonical form.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use crate::common::{assert_refused, count, named, plane, reference, views};
use cellerity::*;
use fastrand::Rng;

type Cells = BTreeMap<[i64; 2], u8>;

fn cells(pattern: &Pattern) -> Cells {
    let cell = |(x, y, state): (Coordinate, Coordinate, u8)| {
        ([x, y].map(|at| at.to_i64().unwrap()), state)
    };
    pattern.cell_states().map(cell).collect()
}

fn file(pattern: &Pattern, rule: &str) -> PatternFile {
    PatternFile::new(pattern.clone(), rule.parse().unwrap())
}

fn life(pattern: &Pattern) -> PatternFile {
    file(pattern, "Life")
}

fn target(name: &str) -> Target {
    Target::new(life(&named(name)))
}

fn read(rle: &str, rule: &str) -> PatternFile {
    PatternFile::read(rle.as_bytes(), Some(&rule.parse().unwrap())).unwrap()
}

fn after(file: &PatternFile, generations: u64) -> PatternFile {
    let mut universe = Universe::from_pattern_file(file, &Options::default()).unwrap();
    universe.advance(generations).unwrap();
    universe.pattern_file().unwrap()
}

/// So many copies a side, which is a power of two, this far apart.
fn array_of(pattern: &Pattern, copies: u64, spacing: i64) -> Pattern {
    (0..copies.ilog2()).fold(pattern.clone(), |all, power| {
        let row = all.union(&all.translated(spacing << power, 0));
        row.union(&row.translated(0, spacing << power))
    })
}

/// A rule, an object, how many phases it has, and how many of the transforms the rule allows.
const OBJECTS: [(&str, &str, u64, usize); 8] = [
    ("B3/S23", "bo$2bo$3o!", 4, 8),
    ("B3/S23", "3o!", 2, 8),
    ("B3/S23", "b2o$2o$bo!", 1, 8),
    ("B3/S23", "2bo4bo$2ob4ob2o$2bo4bo!", 15, 8),
    ("B3/S23", "2o39b2o$2o39b2o!", 1, 8),
    ("B2/S/C3", "2A$2B!", 1, 8),
    ("R2,C0,S3,B9", "2o$2o!", 1, 8),
    // Every cell moves right.
    (
        "MAPAAAAAP////8AAAAA/////wAAAAD/////AAAAAP////8AAAAA/////wAAAAD/////AAAAAP////8AAAAA/////w",
        "2o$bo!",
        1,
        1,
    ),
];

/// Tries each view at each cell. `side` is that of a torus.
fn plain_matches(
    field: &Cells,
    views: &[Cells],
    clearance: i64,
    side: Option<i64>,
) -> BTreeSet<Cells> {
    let wrap = |at: i64| side.map_or(at, |side| (at + side / 2).rem_euclid(side) - side / 2);
    let state = |[x, y]: [i64; 2]| field.get(&[wrap(x), wrap(y)]).copied().unwrap_or(0);
    let mut found = BTreeSet::new();
    for (view, [x, y]) in views.iter().flat_map(|view| field.keys().map(move |&at| (view, at))) {
        let [left, top] = *view.keys().min_by_key(|&&[x, y]| (y, x)).unwrap();
        let moved: Cells =
            view.iter().map(|([u, v], &s)| ([u - left + x, v - top + y], s)).collect();
        let near = -clearance..=clearance;
        let is_clear = |&[x, y]: &[i64; 2]| {
            let mut places = near.clone().flat_map(|u| near.clone().map(move |v| [x + u, y + v]));
            places.all(|place| state(place) == moved.get(&place).copied().unwrap_or(0))
        };
        if moved.keys().all(is_clear) {
            found.insert(moved);
        }
    }
    found
}

#[test]
fn matches_are_those_of_trying_every_place() {
    let (mut rng, mut total) = (Rng::with_seed(1), 0);
    for (rule, rle, phases, turns) in OBJECTS.into_iter().cycle().take(64) {
        let object = read(rle, rule);
        let phases: Vec<_> = (0..phases).map(|time| after(&object, time).pattern).collect();
        let all: Vec<_> = phases
            .iter()
            .flat_map(|phase| Transform::ALL.map(|turn| phase.transformed(turn)))
            .collect();
        let allowed: Vec<_> =
            all.chunks(8).flat_map(|turned| &turned[..turns]).map(cells).collect();

        let side = rng.bool().then(|| rng.i64(46..120));
        let wrap = |at: i64| side.map_or(at, |side| (at + side / 2).rem_euclid(side) - side / 2);
        let mut field = Cells::new();
        for _ in 0..30 {
            let [right, down] = [(); 2].map(|()| rng.i64(-60..60));
            let view = cells(&all[rng.usize(..all.len())]);
            field
                .extend(view.into_iter().map(|([x, y], s)| ([wrap(x + right), wrap(y + down)], s)));
            field.insert([(); 2].map(|()| wrap(rng.i64(-60..60))), 1);
        }
        let pattern =
            Pattern::from_cell_states(field.iter().map(|(&[x, y], &s)| (x, y, s))).unwrap();
        let board = side.map_or(String::new(), |side| format!(":T{side},{side}"));
        let (whole, clearance) = (file(&pattern, &format!("{rule}{board}")), rng.u32(..4));

        let wanted = Target::new(object).with_clearance(clearance);
        let matches = whole.matches(&wanted).unwrap();
        let expected = plain_matches(&field, &allowed, clearance.into(), side);
        assert_eq!(*matches.count(), expected.len() as u64, "{rule} {rle} {side:?} {clearance}");
        assert_eq!(
            matches.iter().map(|found| cells(&found.cells)).collect::<BTreeSet<_>>(),
            expected
        );
        for Match { cells, phase, transform, .. } in matches.iter() {
            let view = phases[phase as usize].transformed(transform.unwrap());
            let [to, from] = [&cells, &view].map(|it| it.bounding_box().unwrap());
            assert_eq!(view.translated(to.x - from.x, to.y - from.y), cells);
        }

        let (without, removed) =
            whole.replaced(&wanted, &life(&Pattern::default()), [0; 2]).unwrap();
        for [x, y] in expected.iter().flat_map(Cells::keys) {
            field.remove(&[wrap(*x), wrap(*y)]);
        }
        assert_eq!((cells(&without.pattern), &removed), (field, matches.count()));
        total += expected.len();
    }
    assert!(total > 500, "{total}");
}

#[test]
fn under_a_rule_with_parities_an_object_is_found_only_where_it_does_the_same() {
    // A billiard ball flies along a diagonal that depends on its corner of the block.
    let ball = read("o!", "BBM");
    let balls = Pattern::from_live_cells([(0, 0), (10, 0), (21, 0), (30, 1), (41, 1)]).unwrap();
    let places = |field: &PatternFile| {
        let found = field.matches(&Target::new(ball.clone())).unwrap();
        found.iter().flat_map(|it| cells(&it.cells).into_keys()).collect::<BTreeSet<_>>()
    };
    assert_eq!(places(&file(&balls, "BBM")), [[0, 0], [10, 0]].into());
    assert_eq!(places(&after(&file(&balls, "BBM"), 1)), [[1, 1], [11, 1]].into());
}

#[test]
fn hexagons_are_found_in_all_six_directions() {
    let pairs = Pattern::from_live_cells([
        (0, 0),
        (1, 0),
        (10, 0),
        (10, 1),
        (20, 0),
        (21, 1),
        (31, 0),
        (30, 1),
    ]);
    let found = file(&pairs.unwrap(), "B/S1H").matches(&Target::new(read("2o!", "B/S1H"))).unwrap();
    assert_eq!(*found.count(), 3);
    assert_eq!(found.iter().filter(|it| it.transform.is_none()).count(), 2);
}

#[test]
fn a_replacement_takes_the_phase_and_the_orientation_of_each_match() {
    let old = named("r-pentomino").union(&named("glider").translated(30, 0));
    for (time, turn) in (0..4).flat_map(|time| Transform::ALL.map(|turn| (time, turn))) {
        let view = |pattern: &Pattern| {
            after(&life(pattern), time).pattern.transformed(turn).translated(7, -9)
        };
        let (edited, count) = life(&view(&named("loafer")))
            .replaced(&target("loafer"), &life(&old), [3, -2])
            .unwrap();
        assert_eq!((edited.pattern, count), (view(&old.translated(3, -2)), 1.into()));
    }
    let marked = read("2A2.2B$2A!", "LifeHistory");
    let (edited, _) = marked.replaced(&target("block"), &read("o!", "Life"), [0, 0]).unwrap();
    assert_eq!(edited.pattern, read("A3.2B!", "LifeHistory").pattern);
}

#[test]
fn a_replacement_goes_round_a_torus_but_not_off_a_board() {
    let replace = |rule| {
        file(&named("block").translated(3, 3), rule).replaced(
            &target("block"),
            &read("4o!", "Life"),
            [0, 0],
        )
    };
    let expected = Pattern::from_live_cells([3, 4, -5, -4].map(|x| (x, 3))).unwrap();
    assert_eq!(replace("Life:T10,10").unwrap().0.pattern, expected);
    assert_refused(replace("Life:P10,10"), "does not fit on the board");
    let small = file(&named("block"), "Life:T10,10");
    assert_refused(
        small.replaced(&target("block"), &life(&named("gosper-gun")), [0, 0]),
        "larger than the torus",
    );
}

#[test]
fn the_pieces_of_any_cells_are_those_cells() {
    let mut rng = Rng::with_seed(2);
    for rule in [
        "Life",
        "Life:T70,50",
        "Life:T0,40",
        "B2/S345/C4",
        "B2/S34H",
        "B017/S01",
        "BBM",
        "R2,C0,S5-8,B6-7",
    ] {
        let soup = Soup::new(40, 40).unwrap().with_seed(rng.u64(..));
        let mut universe =
            Universe::from_soup(&soup, &rule.parse().unwrap(), &reference()).unwrap();
        for _ in 0..3 {
            universe.advance(rng.u64(..40)).unwrap();
            let whole = universe.pattern_file().unwrap();
            let (split, sides) = (whole.split().unwrap(), whole.rule.topology().sides());
            let wrap = |(at, state): ([i64; 2], u8)| {
                let sides = sides.map(|side| side.map(|side| side as i64));
                (
                    [0, 1].map(|axis| {
                        sides[axis].map_or(at[axis], |side| {
                            (at[axis] + side / 2).rem_euclid(side) - side / 2
                        })
                    }),
                    state,
                )
            };
            let pieces = split.iter().map(|piece| piece.cells).chain([split.rest().clone()]);
            let mut all: Vec<_> = pieces.flat_map(|piece| cells(&piece)).map(wrap).collect();
            all.sort_unstable();
            assert_eq!(all, Vec::from_iter(cells(&whole.pattern)), "{rule}");
            assert_eq!(split.count(), split.iter().count() as u64);

            let on_plane = whole.rule.clone().with_topology(Topology::UNBOUNDED);
            for piece in split.iter().filter(|piece| piece.period.is_some()) {
                let mut alone = PatternFile::new(piece.cells.clone(), on_plane.clone());
                alone.generation = whole.generation.clone();
                let [right, down] = piece.displacement.unwrap();
                assert_eq!(
                    after(&alone, piece.period.unwrap()).pattern,
                    piece.cells.translated(right, down)
                );
            }
        }
    }
}

#[test]
fn ash_splits_into_the_objects_of_its_census() {
    for soup in 0..40 {
        let start = life(&Symmetry::all().nth(soup % 20).unwrap().soup(&format!("split{soup}")));
        let census = plane(&start.pattern, "Life").census(&Limits::default()).unwrap();
        let split = after(&start, census.lifespan.unwrap() + 200 + soup as u64).split().unwrap();
        let expected: Vec<_> =
            census.objects.into_iter().map(|(code, n)| (code, n.into())).collect();
        assert_eq!((split.objects(), split.active()), (&expected[..], &0.into()), "{soup}");
    }
}

#[test]
fn an_object_is_one_piece_in_every_phase() {
    for (code, period) in [
        ("xp15_4r4z4r4", 15),
        ("xp30_32aczw8kqrqk8zzzy033", 30),
        ("xp8_4b23021eaz57840c4d2", 8),
        ("xq4_27deee6", 4),
    ] {
        for view in views(&code.parse().unwrap(), period).step_by(3) {
            let split = life(&view.translated(100, 120)).split().unwrap();
            assert_eq!(
                (split.objects(), split.count()),
                (&[(code.into(), 1.into())][..], 1.into())
            );
        }
    }
}

#[test]
fn clumps_that_repeat_alone_are_one_piece_if_they_need_each_other() {
    let dots = read("xp2_1w8", "B026/S1");
    assert_eq!(dots.split().unwrap().objects(), [("xp2_1w8".into(), 1.into())]);
}

#[test]
fn clumps_of_any_length_are_pieces_unless_they_cannot_be_listed() {
    let fuse = Pattern::from_live_cells((0..5000).map(|at| (at, at))).unwrap();
    let split = life(&fuse.union(&named("block").translated(2500, 2510))).split().unwrap();
    assert_eq!((split.count(), split.active()), (2.into(), &1.into()));
    assert!(split.iter().any(|piece| piece.cells == fuse));

    let solid = array_of(&named("block"), 1 << 20, 2);
    let split = life(&solid.union(&named("glider").translated(-9, 0))).split().unwrap();
    assert_eq!((split.count(), split.rest()), (1.into(), &solid));
}

#[test]
fn a_trillion_objects_are_no_special_case() {
    let unit = named("glider").union(&named("pentadecathlon").translated(30, 0));
    let (field, each) = (life(&array_of(&unit, 1 << 20, 96)), Count::from(1u64 << 40));
    assert_eq!(field.matches(&target("glider")).unwrap().count(), &each);
    let both = [("xp15_4r4z4r4".into(), each.clone()), ("xq4_153".into(), each.clone())];
    assert_eq!(field.split().unwrap().objects(), both);

    let (edited, _) = field.replaced(&target("glider"), &life(&named("block")), [0, 0]).unwrap();
    let unit = named("block").union(&named("pentadecathlon").translated(30, 0));
    assert!(edited.pattern == array_of(&unit, 1 << 20, 96));
    let census = Universe::from_pattern_file(&edited, &Options::default())
        .unwrap()
        .census(&Limits::default());
    assert_eq!(
        census.unwrap().objects,
        [("xp15_4r4z4r4".into(), 1 << 40), ("xs4_33".into(), 1 << 40)]
    );
    assert!(after(&field.rewound(22).unwrap(), 22).pattern == field.pattern);
    let turned = life(&after(&edited, 4).pattern.transformed(Transform::Rotate90));
    assert!(turned.canonical().unwrap() == edited.canonical().unwrap());

    let far: Coordinate = count("1e300").into();
    let pair = life(&named("block").union(&named("block").translated(&far, -&far)));
    let found = pair.matches(&target("block")).unwrap();
    assert!(found.iter().any(|block| block.cells.get(&far, -&far) == 1) && *found.count() == 2);
}

#[test]
fn rewinding_undoes_a_run_in_which_nothing_meets() {
    let objects = ["glider", "lwss", "pulsar", "block", "loafer"].map(named);
    let placed =
        objects.iter().zip(0..).map(|(object, index)| object.translated(-index * 40, index * 50));
    let start = life(&placed.fold(Pattern::default(), |all, object| all.union(&object)));
    for generations in [0, 1, 7, 1003, 1 << 50] {
        assert_eq!(after(&start, generations).rewound(generations).unwrap(), start);
    }
    let on_torus = file(&named("glider"), "Life:T50,61");
    assert_eq!(after(&on_torus, 1_000_001).rewound(1_000_001).unwrap(), on_torus);
    let ball = read("o!", "BBM");
    assert_eq!(after(&ball, 9).rewound(4).unwrap().pattern, after(&ball, 5).pattern);
}

#[test]
fn a_rewinding_that_would_not_lead_back_is_refused() {
    let gun = after(&life(&named("gosper-gun")), 300);
    assert_refused(gun.rewound(8), "would not lead to it");
    let unchecked = gun.rewound_with(8, false, &Options::default(), || ControlFlow::Continue(()));
    assert_eq!(
        unchecked.unwrap().pattern.bounding_box(),
        after(&life(&named("gosper-gun")), 292).pattern.bounding_box()
    );
    let behind = named("glider").union(&named("block").translated(-20, -20));
    assert_refused(life(&behind).rewound(200), "would not lead to it");
}

#[test]
fn a_canonical_form_is_that_of_all_views_and_of_nothing_else() {
    let wide = |other: &str| named("pulsar").union(&named(other).translated(3000, 70));
    let mut forms = Vec::new();
    for (pattern, period) in [
        (named("glider"), 4),
        (named("loafer"), 7),
        (named("acorn"), 1),
        (after(&life(&named("acorn")), 1).pattern, 1),
        (wide("galaxy"), 24),
        (wide("galaxy").union(&named("pentadecathlon").translated(0, 900)), 120),
        (wide("acorn"), 1),
    ] {
        let form = life(&pattern).canonical().unwrap();
        for view in views(&pattern, period).step_by(1 + 2 * (period as usize / 4)) {
            assert_eq!(life(&view.translated(-77, 1i64 << 40)).canonical().unwrap(), form);
        }
        assert!(
            !forms.contains(&form)
                && form.pattern.bounding_box().is_some_and(|at| at.x == 0 && at.y == 0)
        );
        forms.push(form);
    }
    assert_eq!(forms[0].pattern, "xq4_153".parse().unwrap());

    let [rule, rle] = [OBJECTS[7].0, OBJECTS[7].1];
    let mirrored = read(rle, rule).transformed(Transform::MirrorLeftRight).unwrap();
    assert_ne!(mirrored.canonical().unwrap(), read(rle, rule).canonical().unwrap());
}

#[test]
fn what_has_no_objects_and_what_is_too_large_are_refused() {
    let block = named("block");
    assert_refused(life(&block).matches(&Target::new(life(&Pattern::default()))), "has no cells");
    assert_refused(life(&block).matches(&target("block").with_clearance(65)), "at most 64");
    assert_refused(
        life(&block).matches(&Target::new(life(&array_of(&block, 256, 3)))),
        "at most 100,000 cells",
    );
    assert_refused(life(&block).matches(&Target::new(read("2A$2B!", "B2/S/C3"))), "state 2");
    assert_refused(file(&block, "Life:K20*,20").split(), "a plain torus");
    assert_refused(file(&block, "RPS:T20,20").split(), "empty space");

    let soup =
        Universe::from_soup(&Soup::new(1000, 1000).unwrap(), &Rule::life(), &Options::default());
    let soup = soup.unwrap().pattern_file().unwrap();
    let (small, go_on) = (Options::default().with_memory(1 << 20), || ControlFlow::Continue(()));
    assert!(matches!(soup.split_with(&small, go_on), Err(Error::OutOfMemory { .. })));
    let stop = || ControlFlow::Break(());
    assert!(matches!(soup.matches_with(&target("block"), &small, stop), Err(Error::Cancelled)));
}

#[test]
fn triangles_have_one_canonical_form_wherever_they_are() {
    let form = |place| {
        let text = format!("#CXRLE Pos={place}\nx = 3, y = 2, rule = B0125/S03LO\n2o$obo!");
        text.parse::<PatternFile>().unwrap().canonical().unwrap()
    };
    assert_eq!(form("1,0"), form("2,1"));
}
