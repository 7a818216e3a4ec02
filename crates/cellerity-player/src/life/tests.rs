use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, mpsc};
use std::thread;

use anyhow::Result;
use cellerity::{
    Coordinate, Count, EngineKind, Limits, Options, Pattern, PatternKind, Rect, Snapshot, Soup,
    Transform, Universe,
};

use super::playing::Run;
use super::*;
use crate::Archive;
use crate::player::{Playable, Player, Poll, Status};

fn soup(side: u64, rule: &str, options: Options) -> Document {
    let universe =
        Universe::from_soup(&Soup::new(side, side).unwrap(), &rule.parse().unwrap(), &options);
    Document::new(universe.unwrap(), "", options).unwrap()
}

fn of_rle(rle: &str) -> Document {
    Document::new(
        Universe::read(rle.as_bytes(), None, &Options::default()).unwrap(),
        "",
        Options::default(),
    )
    .unwrap()
}

fn cells(document: &Document) -> Pattern {
    document.now().pattern().unwrap()
}

/// Runs the engine as far as a goal, but leaves the present as it is.
fn work_towards(document: &mut Document, goal: Goal) -> Result<Option<Moment>> {
    let mut run = document.plan(goal, Document::USUAL_SPEED)?;
    assert!(document.advance(&mut run, &mut |_| ControlFlow::Continue(()))?);
    document.reached(&mut run)
}

fn go_to(document: &mut Document, generation: u64) -> Result<()> {
    let reached = work_towards(document, Goal::Generation(generation.into()))?;
    reached.iter().for_each(|moment| document.accept(moment));
    Ok(())
}

fn all_in(area: Rect) -> Selection {
    Selection { area, floats: false }
}

fn floating(area: Rect) -> Selection {
    Selection { area, floats: true }
}

fn place(x: i64, y: i64) -> [Coordinate; 2] {
    [x.into(), y.into()]
}

#[test]
fn going_back_gives_the_cells_that_were_there_edits_included() {
    let mut random = fastrand::Rng::with_seed(1);
    for rule in ["B3/S23", "B03/S23:T40,40", "345/2/4:T40,40"] {
        let mut document = soup(30, rule, Options::default());
        let (mut seen, mut now) = (BTreeMap::from([(0, cells(&document))]), 0);
        for _ in 0..900 {
            match random.u8(..40) {
                0 => now = random.u64(now - now / 8..=now),
                1 => {
                    // A run that is given up leaves the engine ahead of the present, or behind it.
                    let target = random.u64(..now + 50).into();
                    work_towards(&mut document, Goal::Generation(target)).unwrap();
                }
                4 => {
                    let waypoint =
                        Some(random.u64(..=now)).filter(|&waypoint| 0 < waypoint && waypoint < now);
                    let mut run = Run {
                        target: now.into(),
                        waypoint: waypoint.map(Into::into),
                        is_a_jump: true,
                    };
                    document.advance(&mut run, &mut |_| ControlFlow::Continue(())).unwrap();
                }
                2 | 3 => {
                    document
                        .draw(&[place(random.i64(-9..9), random.i64(-9..9)).into()], 1, false)
                        .unwrap();
                    seen.insert(now, cells(&document));
                }
                _ => {
                    let mut plain = Snapshot::from_pattern_file(
                        &document.now().pattern_file().unwrap(),
                        &Options::default().with_engine(EngineKind::Reference),
                    )
                    .and_then(|snapshot| snapshot.resume())
                    .unwrap();
                    plain.advance(1).unwrap();
                    now += 1;
                    seen.insert(now, plain.pattern().unwrap());
                }
            }
            go_to(&mut document, now).unwrap();
            assert_eq!(cells(&document), seen[&now], "{rule}, generation {now}");
        }
        document.reset();
        assert_eq!(cells(&document), seen[&0]);
    }
}

#[test]
fn a_past_with_too_many_edits_is_refused_and_not_made_up() {
    let mut document = of_rle("2o$2o!");
    for generation in 1..200 {
        go_to(&mut document, generation).unwrap();
        document.draw(&[place(9, 9).into()], 1, false).unwrap();
    }
    let error = go_to(&mut document, 3).unwrap_err().to_string();
    assert!(error.starts_with("the generations from 1 until 7"), "{error}");
    go_to(&mut document, 0).unwrap();
    assert_eq!((document.now().generation(), cells(&document).population()), (&0.into(), 4.into()));
}

#[test]
fn each_change_is_undone_and_redone_in_turn() {
    let mut document = of_rle("bo$2bo$3o!");
    let changes: [fn(&mut Document); 5] = [
        |document| (0..3).for_each(|x| document.draw(&[place(x, 20).into()], 1, x > 0).unwrap()),
        |document| (1..=5).for_each(|generation| go_to(document, generation).unwrap()),
        |document| drop(document.set_rule("B36/S23:T20,20".parse().unwrap()).unwrap()),
        |document| document.clear(&all_in(Rect::new(0, 0, 3, 3))).unwrap(),
        |document| document.open(of_rle("3o!").now().clone(), ""),
    ];
    let state = |document: &Document| document.now().pattern_file().unwrap();
    let mut states = vec![state(&document)];
    for change in changes {
        change(&mut document);
        states.push(state(&document));
    }
    for expected in states.iter().rev().skip(1) {
        document.undo();
        assert_eq!(state(&document), *expected);
    }
    assert!(!document.moment().can_undo);
    for expected in &states[1..] {
        document.redo();
        assert_eq!(state(&document), *expected);
    }
}

#[test]
fn cells_that_are_moved_across_others_leave_them_whole() {
    let mut document = of_rle("bo$2bo3b2o$3o3b2o!");
    let (start, mut area) = (cells(&document), Rect::new(0, 0, 3, 3));
    for x in (1..12).chain((0..12).rev()).chain([0]) {
        area = document.shift(&floating(area), &place(x, 0), true).unwrap();
        area = document.turn(&floating(area), Transform::Rotate90).unwrap();
    }
    assert_eq!(cells(&document), start);

    let pasted =
        document.paste(&"5o$5o$5o!".parse().unwrap(), &place(6, 1), PasteMode::Or).unwrap();
    assert_eq!(cells(&document).population(), 20);
    document.clear(&floating(pasted)).unwrap();
    assert_eq!(cells(&document), start);
}

#[test]
fn each_paste_mode_meets_the_cells_beneath_as_in_golly_and_can_be_changed() {
    use PasteMode::*;
    let mut document = of_rle("2o2b2o!");
    let area = document.paste(&"obobo!".parse().unwrap(), &place(2, 0), Or).unwrap();
    for (mode, row) in [(Copy, "obob2o!"), (Xor, "b2o2bo!"), (And, "o3b2o!"), (Or, "3ob2o!")] {
        document.set_paste_mode(&floating(area.clone()), mode).unwrap();
        assert_eq!(cells(&document), row.parse().unwrap(), "{row}");
    }
    document.set_paste_mode(&floating(area.clone()), Xor).unwrap();
    document.shift(&floating(area), &place(1, 0), false).unwrap();
    assert_eq!(cells(&document), "o2b2o!".parse().unwrap());
}

#[test]
fn cells_float_again_after_an_undo() {
    let mut document = of_rle("2o$2o!");
    let start = cells(&document);
    let area = document.paste(&"3o!".parse().unwrap(), &place(1, 0), PasteMode::Or).unwrap();
    document.shift(&floating(area.clone()), &place(9, 9), false).unwrap();
    go_to(&mut document, 5).unwrap();
    (0..2).for_each(|_| document.undo());
    document.clear(&floating(area)).unwrap();
    assert_eq!(cells(&document), start);
}

#[test]
fn a_selection_is_stepped_alone_and_a_floating_one_goes_through_its_phases() {
    let mut document = of_rle("3o2$3o!");
    assert_eq!(document.advance_alone(&all_in(Rect::new(0, 0, 3, 2))).unwrap(), None);
    assert_eq!(cells(&document), "bo$bo$3o!".parse().unwrap());

    let glider: Pattern = "bo$2bo$3o!".parse().unwrap();
    for rule in ["B3/S23", "B3/S23:T31,21"] {
        let mut document = of_rle(&format!("x = 2, y = 2, rule = {rule}\n2o$2o!"));
        let beneath = cells(&document);
        let mut area = document.paste(&glider, &place(1, 1), PasteMode::Or).unwrap();
        for _ in 0..4 {
            area = document.advance_alone(&floating(area)).unwrap().unwrap();
        }
        assert_eq!(cells(&document), beneath.union(&glider.translated(1, 1)), "{rule}");
    }

    let mut document = of_rle("x = 0, y = 0, rule = B3/S23:T10,10\n!");
    let corner = document.paste(&glider, &place(3, 3), PasteMode::Or).unwrap();
    let error = document.advance_alone(&floating(corner)).unwrap_err();
    assert!(error.to_string().contains("edge"), "{error}");
    assert_eq!(cells(&document), glider.translated(2, 2));
}

#[test]
fn a_random_fill_covers_its_area_and_nothing_else() {
    for rule in ["B3/S23", "345/2/4:P40,40", "R1/T3/C3/NM:T40,40"] {
        let mut document = of_rle(&format!("#CXRLE Pos=-9,0\nx = 1, y = 1, rule = {rule}\nA!"));
        let (before, area) = (cells(&document), Rect::new(-3, 2, 15, 11));
        document.fill(&area, None, 1).unwrap();
        let filled = cells(&document).difference(&before);
        assert_eq!(
            (filled.bounding_box(), before.is_subset(&cells(&document))),
            (Some(area), true)
        );
    }
    assert!(of_rle("o!").fill(&Rect::new(0, 0, 1 << 20, 1 << 20), None, 1).is_err());
}

#[test]
fn a_vast_edit_is_refused_unless_hashlife_can_take_it() {
    let mut gun = of_rle(cellerity::named_pattern("gosper-gun").unwrap());
    go_to(&mut gun, 1 << 25).unwrap();
    let vast = cells(&gun);
    assert!(of_rle("o!").paste(&vast, &place(0, 0), PasteMode::Or).is_ok());

    let mut wide = of_rle("x = 1, y = 1, rule = Bugs\no!");
    let refusal = wide.paste(&vast, &place(0, 0), PasteMode::Or).unwrap_err();
    assert!(refusal.to_string().contains("too many"), "{refusal}");
    let file = cellerity::PatternFile::new(vast, "Bugs".parse().unwrap());
    wide.open(Snapshot::from_pattern_file(&file, &Options::default()).unwrap(), "");
    assert!(wide.draw(&[place(0, 0).into()], 1, false).is_err());
}

#[test]
fn an_archive_brings_back_the_cells_their_past_and_what_floats() {
    let rules = [
        "B3/S23",
        "B03/S23",
        "345/2/4:K31*,20",
        "R1/T3/C3/NM:T21,20",
        "R1,C0,S3-4,B4-6,NL:T22,22",
        "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
    ];
    for rule in rules {
        let (mut document, mut archive) =
            (soup(9, rule, Options::default()), Archive::new(Options::default()));
        let mut blobs = archive.save(&document).unwrap().added;
        go_to(&mut document, 3).unwrap();
        let area = document.paste(&"2o$o!".parse().unwrap(), &place(1, 1), PasteMode::Xor).unwrap();
        go_to(&mut document, 8).unwrap();
        document.undo();
        let save = archive.save(&document).unwrap();
        assert!(!save.added.contains_key(&1), "the start is written once");
        assert!(save.has_all_undo);
        blobs.extend(save.added);
        blobs.retain(|number, _| save.blobs.contains(number));

        let mut archive = Archive::new(Options::default());
        let mut copy: Document = archive.load(blobs).unwrap();
        assert_eq!(archive.save(&copy).unwrap().added.len(), 1, "only the manifest is new");
        let changes: [&dyn Fn(&mut Document); 6] = [
            &Document::redo,
            &|document| go_to(document, 5).unwrap(),
            &Document::undo,
            &|document| document.clear(&floating(area.clone())).unwrap(),
            &|document| go_to(document, 1).unwrap(),
            &|document| (0..9).for_each(|_| document.undo()),
        ];
        for (index, change) in changes.iter().enumerate() {
            let [one, other] = [&mut document, &mut copy].map(|document| {
                change(document);
                document.now().pattern_file().unwrap()
            });
            assert_eq!(one, other, "{rule}, change {index}");
        }
    }
}

#[test]
fn a_new_selection_takes_all_the_cells_though_some_float_there() {
    let mut document = of_rle("$b3o!");
    let area = document.paste(&"o2$4bo!".parse().unwrap(), &place(2, 1), PasteMode::Or).unwrap();
    let population =
        |selection| document.moment().selected(&selection).unwrap().pattern.population();
    assert_eq!(
        [floating(area.clone()), all_in(area)].map(population),
        [2.into(), 5.into()] as [Count; 2]
    );
}

#[test]
fn triangles_that_are_moved_or_pasted_point_as_before() {
    let mut document = of_rle("#CXRLE Pos=0,0\nx = 1, y = 1, rule = R1,C0,S3-4,B4-6,NL:P10,8\no!");
    let mut area = Rect::new(0, 0, 1, 1);
    for ([x, y], [right, down]) in
        [([1, 0], [2, 0]), ([2, -1], [2, -2]), ([3, -1], [3, -1]), ([9, -1], [3, -1])]
    {
        area = document.shift(&floating(area), &place(x, y), false).unwrap();
        assert_eq!(cells(&document), Pattern::from_live_cells([(right, down)]).unwrap());
    }
    // The board's corner is (-5, -4), so the cells that point down have an odd x + y.
    let pasted = document.paste(&"o!".parse().unwrap(), &place(0, 0), PasteMode::Or).unwrap();
    assert_eq!(pasted, Rect::new(1, 0, 1, 1));
}

#[test]
fn hexagons_and_triangles_that_are_turned_do_the_same_turned() {
    use Transform::{MirrorLeftRight, MirrorTopBottom, Rotate90, Rotate270};
    let populations = |document: &Document| {
        let mut universe = document.now().resume().unwrap();
        (0..12)
            .map(|_| universe.advance(1).map(|()| universe.population()).unwrap())
            .collect::<Vec<_>>()
    };
    let shape = |document: &Document| {
        let Rect { x, y, .. } = document.now().bounding_box().unwrap();
        cells(document).translated(-&x, -&y)
    };
    let turns = [(Rotate90, 6), (Rotate270, 6), (MirrorLeftRight, 2), (MirrorTopBottom, 2)];
    let rules = ["B2/S34H", "R1,C0,S3-4,B4-6,NL", "R1,C0,S3-4,B4-6,NL:T202,200"];
    for (rule, (transform, order)) in rules.into_iter().flat_map(|rule| turns.map(|it| (rule, it)))
    {
        let mut document = soup(9, rule, Options::default());
        let (start, expected, mut area) =
            (shape(&document), populations(&document), Rect::new(-9, -9, 20, 20));
        for turns in 1..=order {
            area = document.turn(&floating(area), transform).unwrap();
            assert_eq!(
                (populations(&document), shape(&document) == start),
                (expected.clone(), turns == order)
            );
        }
    }
}

#[test]
fn a_rule_that_could_not_hold_the_cells_is_refused_and_the_same_rule_changes_nothing() {
    let mut document = of_rle(cellerity::named_pattern("gosper-gun").unwrap());
    go_to(&mut document, 1 << 30).unwrap();
    assert!(
        document
            .set_rule("Bugs".parse().unwrap())
            .unwrap_err()
            .to_string()
            .contains("too far apart")
    );
    document.set_rule("B3/S23".parse().unwrap()).unwrap();
    assert!(document.moment().can_go_back);
}

#[test]
fn edits_keep_to_the_board() {
    let mut document = of_rle("x = 3, y = 1, rule = 345/2/4:P10,6\nABC!");
    document.draw(&[place(4, 2).into(), place(5, 2).into()], 3, false).unwrap();
    assert_eq!(cells(&document).population(), 4);
    let turned = document.turn(&all_in(Rect::new(-1, 0, 3, 1)), Transform::Rotate90).unwrap();
    let turned = document.shift(&floating(turned), &place(-99, 99), false).unwrap();
    assert_eq!((turned, cells(&document).get(-5, 2)), (Rect::new(-5, 0, 1, 3), 3));
    assert!(document.paste(&"11o!".parse().unwrap(), &place(0, 0), PasteMode::Or).is_err());
    assert!(document.draw(&[place(0, 0).into()], 4, false).is_err());
    assert_eq!(document.set_rule("B3/S23:P10,6".parse().unwrap()).unwrap(), 3);
}

#[test]
fn the_first_scene_stays_alive_and_in_its_frame() {
    let identity =
        welcome_scene(&Options::default()).unwrap().identify(&Limits::default()).unwrap();
    assert_eq!((identity.kind, identity.period), (PatternKind::Oscillator, Some(120)));
}

fn finish_work(player: &mut Player<Document>) -> Arc<Moment> {
    while player.poll() == Poll::Ready {}
    let status = player.handle().status();
    assert!(!status.is_busy && !status.is_travelling);
    status.moment
}

fn endless_run() -> Player<Document> {
    let options = Options::default().with_cycle_detection(false);
    let player = Player::new(soup(64, "B3/S23:T64", options), || ());
    player.handle().go_to(u64::MAX.into()).unwrap();
    player
}

#[test]
fn a_pause_leaves_the_generation_that_was_on_show() {
    let options = Options::default().with_engine(EngineKind::HashLife);
    let hashlife = Player::new(soup(300, "B2/S", options), || ());
    hashlife.handle().go_to(u64::MAX.into()).unwrap();
    for mut player in [hashlife, endless_run()] {
        let (handle, mut reports, mut shown) = (player.handle(), 0, None);
        player.poll();
        while shown.is_none() {
            player.poll_with(|| {
                reports += 1;
                if reports == 3 {
                    handle.pause();
                    shown = Some(handle.status());
                }
                ControlFlow::Continue(())
            });
        }
        let Status { moment: shown, is_travelling, .. } = shown.unwrap();
        assert!(!is_travelling && *shown.snapshot.generation() > 0);
        assert!(Arc::ptr_eq(&finish_work(&mut player), &shown));

        handle.step().unwrap();
        let mut expected = shown.snapshot.resume().unwrap();
        expected.advance(1).unwrap();
        let next = finish_work(&mut player);
        assert_eq!(next.snapshot.pattern_file().unwrap(), expected.pattern_file().unwrap());
    }
}

#[test]
fn each_poll_of_an_endless_run_returns_and_shows_a_later_generation() {
    let mut player = endless_run();
    let generations = [(); 2].map(|()| {
        assert_eq!(player.poll(), Poll::Ready);
        player.handle().status().moment.snapshot.generation().clone()
    });
    assert!(generations[0] > 0 && generations[1] > generations[0]);
    assert!(player.handle().status().is_travelling);
}

#[test]
fn a_change_ends_a_run_that_would_never_end() {
    let mut player = endless_run();
    let (handle, (sender, done)) = (player.handle(), mpsc::channel());
    let tell = move |()| sender.send(handle.status().moment.snapshot.generation().clone()).unwrap();
    player.poll();
    player.handle().change(Document::reset, tell).unwrap();
    assert_eq!(*finish_work(&mut player).snapshot.generation(), 0);
    assert_eq!(done.try_recv().unwrap(), 0, "the change is on show before it is reported");
}

#[test]
fn steps_back_from_far_along_give_the_cells_that_were_there() {
    let mut player = Player::new(of_rle("b2o$2o$bo!"), || ());
    player.handle().go_to(1000.into()).unwrap();
    finish_work(&mut player);
    for generation in [999, 998] {
        player.handle().run(Goal::Back).unwrap();
        let mut expected = of_rle("b2o$2o$bo!").now().resume().unwrap();
        expected.advance(generation).unwrap();
        let shown = finish_work(&mut player).snapshot.pattern_file().unwrap();
        assert_eq!(shown, expected.pattern_file().unwrap());
    }
}

#[test]
fn playing_waits_for_a_viewer_and_for_the_next_frame() {
    let mut player = Player::new(of_rle("3o!"), || ());
    let handle = player.handle();
    handle.set_speed(0).unwrap();
    handle.play();
    assert_eq!(player.poll(), Poll::Idle);
    let viewer = handle.add_viewer();
    let poll = std::iter::repeat_with(|| player.poll()).find(|poll| *poll != Poll::Ready);
    assert!(matches!(poll, Some(Poll::After(wait)) if wait <= speed::frame_period(0)));
    drop(viewer);
    assert_eq!(player.poll(), Poll::Idle);
}

#[test]
fn running_out_of_memory_stops_playing_and_says_so() {
    let options = Options::default().with_memory(1 << 20).with_engine(EngineKind::Tiles);
    let mut player = Player::new(soup(50, "B2/S", options), || ());
    let handle = player.handle();
    let _viewer = handle.add_viewer();
    handle.set_speed(Document::SPEEDS - 1).unwrap();
    handle.play();
    while handle.status().is_playing {
        if let Poll::After(wait) = player.poll() {
            thread::sleep(wait);
        }
    }
    let status = handle.status();
    assert!(status.failure.unwrap().contains("memory") && *status.moment.snapshot.generation() > 0);
}
