//! Both pages through their protocol, with no thread and no socket.

use std::ops::ControlFlow;
use std::sync::Arc;

use cellerity::ecology::{Lattice, Model, Movement};
use cellerity::{Options, Universe};
use serde_json::{Value, json};

use crate::lattice::{self, Experiment, LatticePage};
use crate::life::{Document, LifePage, NoStorage};
use crate::{Archive, Connection, Host, Message, Page, Player, Poll};

struct Inline;

impl Host for Inline {
    fn spawn(&self, task: Box<dyn FnOnce() + Send>) {
        task();
    }

    fn wake(&self) {}
}

/// A player and one open page, driven as a web worker would drive them.
struct Tab<P: Page> {
    player: Player<P::Content>,
    connection: Connection<P>,
}

impl<P: Page> Tab<P> {
    fn new(player: Player<P::Content>, page: P) -> Self {
        Tab { player, connection: Connection::new(Arc::new(page), Arc::new(Inline)) }
    }

    fn send(&mut self, request: Value) {
        self.connection.receive(Message::from(request).encode());
    }

    /// All that the page is sent until there is no more work.
    fn settle(&mut self) -> Vec<Message> {
        while self.player.poll() == Poll::Ready {}
        let polls = std::iter::repeat_with(|| self.connection.poll());
        // A frame that is painted in one poll is sent in the next.
        polls.take(3).flatten().collect()
    }

    fn ask(&mut self, request: Value) -> Vec<Message> {
        self.send(request);
        self.settle()
    }

    /// The fields of the reply, which must not be an error.
    fn answer(&mut self, request: Value) -> Value {
        let reply = find(&self.ask(request), "reply").fields.clone();
        assert!(reply["error"].is_null(), "{reply}");
        reply
    }

    fn open(&mut self, text: &str, script: Value) {
        let fields = json!({ "type": "open", "name": "", "script": script });
        self.connection.receive(Message { fields, bytes: text.into() }.encode());
        self.settle();
    }
}

fn types(messages: &[Message]) -> Vec<&str> {
    messages.iter().map(|message| message.fields["type"].as_str().unwrap()).collect()
}

fn find<'a>(messages: &'a [Message], name: &str) -> &'a Message {
    messages.iter().rfind(|message| message.fields["type"] == name).unwrap()
}

fn glider() -> Tab<LifePage> {
    let options = Options::default();
    let universe = Universe::read("bo$2bo$3o!".as_bytes(), None, &options).unwrap();
    let player = Player::new(Document::new(universe, "", options.clone()).unwrap(), || ());
    let page = LifePage::new(player.handle(), options, Arc::new(NoStorage));
    Tab::new(player, page)
}

fn lattice(exchange: f64) -> Tab<LatticePage> {
    let (mut model, options) = (Model::default(), Options::default());
    model.movement = Movement::Exchange(vec![exchange]);
    let start = Lattice::new(&model, 50, 50, 7, &options).unwrap();
    let player =
        Player::new(lattice::Document::new(Experiment::random(&start, options).unwrap()), || ());
    let page = LatticePage::new(player.handle());
    Tab::new(player, page)
}

fn time(tab: &Tab<LatticePage>) -> f64 {
    sites(tab).time()
}

fn sites(tab: &Tab<LatticePage>) -> Lattice {
    tab.player.handle().status().moment.experiment.lattice().clone()
}

fn set(setting: &str, text: &str) -> Value {
    json!({ "type": "set", "setting": setting, "text": text })
}

#[test]
fn a_page_is_greeted_and_then_told_only_what_is_new() {
    let mut tab = glider();
    assert_eq!(types(&tab.settle()), ["hello", "scene", "status", "graph"]);
    assert!(tab.settle().is_empty());
    assert_eq!(types(&lattice(1.0).settle()), ["hello", "scene", "status", "frame"]);
}

#[test]
fn a_reply_follows_the_status_that_it_has_caused() {
    let mut tab = glider();
    tab.settle();
    let messages = tab.ask(json!({
        "type": "draw", "id": 7, "origin": ["9", "9"], "cells": [[0, 0]], "state": 1, "continues": false
    }));
    assert_eq!(types(&messages), ["status", "graph", "reply"]);
    assert_eq!(messages[0].fields["population"], "6");
    assert_eq!(messages[2].fields, json!({ "type": "reply", "id": 7 }));
}

#[test]
fn at_most_two_frames_are_undrawn_and_the_next_is_of_the_present() {
    let mut tab = glider();
    let area = json!({ "x": "0", "y": "0", "width": "8", "height": "8" });
    let mut frames = |request| {
        let messages = tab.ask(request).into_iter().map(|message| message.fields);
        let frames = messages.filter(|fields| fields["type"] == "frame");
        frames.map(|frame| frame["generation"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(frames(json!({ "type": "view", "area": area, "level": 0 })), ["0"]);
    assert_eq!(frames(json!({ "type": "step" })), ["1"]);
    for _ in 0..3 {
        assert!(frames(json!({ "type": "step" })).is_empty());
    }
    assert_eq!(frames(json!({ "type": "drawn" })), ["4"]);
}

#[test]
fn a_file_is_opened_and_saved_as_bytes() {
    let mut tab = glider();
    let fields = json!({ "type": "open", "name": "row.rle" });
    tab.connection.receive(Message { fields, bytes: "5o!".into() }.encode());
    // The save waits for the change before it.
    let messages = tab.ask(json!({ "type": "save", "format": "txt", "theme": "dark" }));
    assert_eq!(find(&messages, "scene").fields["name"], "row.rle");
    assert_eq!(find(&messages, "reply").bytes.trim_ascii().len(), 5);
}

#[test]
fn a_page_that_asks_too_much_is_refused_but_can_still_pause() {
    let mut tab = glider();
    (0..300).for_each(|_| tab.send(json!({ "type": "undo" })));
    tab.send(json!({ "type": "pause", "id": 1 }));
    let mut replies = tab.settle();
    replies.retain(|message| message.fields["type"] == "reply");
    let is_refused = |reply: &&Message| reply.fields["error"].is_string();
    assert_eq!((replies.len(), replies.iter().filter(is_refused).count()), (301, 300 - 256));
    assert!(!replies.iter().filter(is_refused).any(|reply| reply.fields["id"] == 1));
}

#[test]
fn a_lattices_steps_add_up_and_give_the_sites_of_a_plain_run() {
    let mut tab = lattice(1.0);
    let mut plain = sites(&tab);
    (0..3).for_each(|_| tab.send(json!({ "type": "step" })));
    plain.advance_to(3.0).unwrap();
    let messages = tab.settle();
    let frame = find(&messages, "frame");
    assert_eq!((&frame.fields["time"], &frame.bytes[..]), (&json!(3.0), plain.states()));
}

#[test]
fn a_new_rate_overtakes_a_long_step_which_then_goes_on() {
    let mut tab = lattice(1e12);
    tab.send(json!({ "type": "step" }));
    tab.player.poll();
    assert!(0.0 < time(&tab) && time(&tab) < 1.0);
    tab.ask(json!({ "type": "set", "setting": "exchange", "text": "1" }));
    assert_eq!(time(&tab), 1.0);
}

#[test]
fn a_restart_drops_the_steps_before_it_and_keeps_those_after() {
    let mut tab = lattice(1.0);
    ["step", "step", "restart", "step"].iter().for_each(|name| tab.send(json!({ "type": name })));
    tab.settle();
    assert_eq!(time(&tab), 1.0);
}

#[test]
fn a_paused_lattice_stays_at_the_time_on_show() {
    let mut tab = lattice(1e12);
    tab.send(json!({ "type": "step" }));
    tab.player.poll();
    let (shown, handle) = (time(&tab), tab.player.handle());
    tab.player.poll_with(|| {
        handle.pause();
        ControlFlow::Continue(())
    });
    let status = find(&tab.settle(), "status").fields.clone();
    assert_eq!((time(&tab), &status["isBusy"]), (shown, &json!(false)));
}

#[test]
fn a_run_that_is_broken_off_at_every_report_comes_to_the_same_end() {
    let (mut life, mut ecology) = (glider(), lattice(20.0));
    life.open("acorn", json!({}));
    life.send(json!({ "type": "goTo", "generation": "1e9" }));
    while life.player.poll_with(|| ControlFlow::Break(())) == Poll::Ready {}
    assert_eq!(life.player.handle().status().moment.population, 633);

    let mut plain = sites(&ecology);
    plain.advance_to(9.0).unwrap();
    ecology.send(json!({ "type": "goTo", "time": 9 }));
    while ecology.player.poll_with(|| ControlFlow::Break(())) == Poll::Ready {}
    assert_eq!(sites(&ecology).states(), plain.states());
}

#[test]
fn a_script_sets_the_step_the_stop_and_the_loop() {
    let mut tab = glider();
    tab.open(
        "glider",
        json!({ "pace": { "step": 30, "framesASecond": 60 }, "stopAt": 70, "loopAt": 150 }),
    );
    let handle = tab.player.handle();
    let scene = LifePage::scene(&handle.status().moment).unwrap();
    tab.answer(json!({ "type": "speed", "notch": scene["pace"]["notch"] }));
    let generation = || handle.status().moment.snapshot.generation().to_u64().unwrap();
    handle.play();
    while handle.status().is_playing {
        tab.player.poll();
    }
    assert_eq!(generation(), 70);
    let steps = [(); 4].map(|()| {
        tab.answer(json!({ "type": "step" }));
        generation()
    });
    assert_eq!(steps, [100, 130, 0, 30]);
}

#[test]
fn the_graph_starts_again_after_a_jump_and_holds_any_number() {
    let mut tab = glider();
    tab.open("gosper-gun", json!({}));
    let mut points = |request| {
        let graph = find(&tab.ask(request), "graph").fields.clone();
        let of =
            |point: &Value| (point["x"].as_f64().unwrap(), point["heights"][0].as_f64().unwrap());
        (graph["most"].clone(), Vec::from_iter(graph["points"].as_array().unwrap().iter().map(of)))
    };
    assert_eq!(points(json!({ "type": "step" })), ("39".into(), vec![(0.0, 0.923), (1.0, 1.0)]));
    assert_eq!(
        points(json!({ "type": "goTo", "generation": "1e400" })),
        ("1.666e399".into(), vec![(0.0, 1.0)])
    );
    points(json!({ "type": "step" }));
    points(json!({ "type": "speed", "notch": 8 }));
    let places: Vec<_> = points(json!({ "type": "step" })).1.iter().map(|point| point.0).collect();
    assert_eq!(places, [0.0, 0.2, 1.0]);
}

#[test]
fn a_cell_is_found_in_a_vast_pattern_and_a_view_moves_with_a_ship() {
    let mut tab = glider();
    let motion = tab.answer(json!({ "type": "motion" }))["motion"].clone();
    let area = json!({ "x": "0", "y": "0", "width": "8", "height": "8" });
    tab.ask(json!({ "type": "view", "area": area, "level": 0, "motion": motion }));
    let messages = tab.ask(json!({ "type": "goTo", "generation": "4e20" }));
    assert_eq!(find(&messages, "frame").bytes.iter().filter(|&&shade| shade != 0).count(), 5);

    tab.open("gosper-gun", json!({}));
    assert!(tab.answer(json!({ "type": "motion" }))["motion"]["period"].is_null());
    tab.answer(json!({ "type": "goTo", "generation": "1e18" }));
    let area = json!({ "x": "0", "y": "0", "width": "1e18", "height": "1e18" });
    let found = tab.answer(json!({ "type": "nearest", "area": area, "target": [10u64.pow(17).to_string(), (2 * 10u64.pow(17)).to_string()] }));
    let [x, y] = [0, 1].map(|axis| found["cell"][axis].as_str().unwrap().parse::<i64>().unwrap());
    assert_eq!(tab.player.handle().status().moment.snapshot.cell(x, y), 1);
    assert!((1.4e17..1.6e17).contains(&(x as f64)));
}

#[test]
fn a_value_that_is_not_new_leaves_a_run_alone_and_any_other_can_be_undone() {
    let mut tab = lattice(1.0);
    tab.answer(set("beats", "B+C,C,-"));
    tab.answer(json!({ "type": "step" }));
    let before = sites(&tab);
    for (name, text) in [
        ("size", " 50x50"),
        ("seed", "07"),
        ("species", "3"),
        ("model", "may-leonard"),
        ("densities", " "),
        ("neighbours", "4"),
    ] {
        tab.answer(set(name, text));
        assert_eq!(time(&tab), 1.0, "{name}");
    }
    for change in [set("seed", "8"), set("model", "sirs"), json!({ "type": "restart" })] {
        tab.answer(change);
        assert_eq!(time(&tab), 0.0);
        tab.answer(json!({ "type": "undo" }));
        assert_eq!((time(&tab), sites(&tab).states()), (1.0, before.states()));
    }
}

#[test]
fn lists_for_each_species_follow_a_change_of_their_number() {
    let mut tab = lattice(1.0);
    for name in ["selection", "reproduction", "mobility", "densities"] {
        tab.answer(set(name, "0.1:0.2:0.3"));
    }
    tab.answer(set("species", "5"));
    assert_eq!(sites(&tab).model().selection, [0.1, 0.2, 0.3, 0.1, 0.2]);
    tab.answer(set("species", "2"));
    assert_eq!(sites(&tab).mobility(), [0.1, 0.2]);
}

#[test]
fn a_painted_lattice_goes_on_the_same_from_an_archive_and_a_link_has_its_settings() {
    let paint = json!({ "type": "draw", "origin": ["0", "0"], "cells": [[0, 0], [49, 20]], "radius": 2, "state": 1, "continues": false });
    for changes in [
        &[("species", "4"), ("selection", "1:2:1:3")][..],
        &[("model", "sirs"), ("parameter:waning", "0.3")],
        &[("model", "voter"), ("size", "50x1"), ("start:share", "0.2")],
    ] {
        let (mut tab, mut linked) = (lattice(1.0), lattice(2.0));
        changes.iter().for_each(|(name, text)| drop(tab.answer(set(name, text))));
        let link =
            LatticePage::scene(&tab.player.handle().status().moment).unwrap()["link"].clone();
        linked.answer(json!({ "type": "open", "settings": link, "isFirst": true }));
        assert_eq!(sites(&linked).describe(), sites(&tab).describe());

        tab.answer(json!({ "type": "goTo", "time": 2 }));
        tab.answer(paint.clone());
        assert_eq!((time(&tab), &sites(&tab).states()[..3]), (2.0, &[1; 3][..]));
        assert!(sites(&tab).describe().contains("from given states"));
        let blobs = Archive::new(Options::default()).save(tab.player.content()).unwrap().added;
        let player = Player::new(Archive::new(Options::default()).load(blobs).unwrap(), || ());
        let page = LatticePage::new(player.handle());
        let mut copy = Tab::new(player, page);
        for request in [
            json!({ "type": "goTo", "time": 5 }),
            json!({ "type": "undo" }),
            json!({ "type": "restart" }),
        ] {
            let [one, other] = [&mut tab, &mut copy].map(|tab| {
                tab.answer(request.clone());
                (sites(tab).describe(), sites(tab).states().to_vec(), sites(tab).counts().to_vec())
            });
            assert_eq!(one, other, "{changes:?} {request}");
        }
    }
}
