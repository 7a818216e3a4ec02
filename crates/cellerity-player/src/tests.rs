//! Both pages through their protocol, with no thread and no socket.

use std::sync::Arc;

use cellerity::ecology::{Lattice, Model, Movement};
use cellerity::{Options, Universe};
use serde_json::{Value, json};

use crate::lattice::{Experiment, LatticePage};
use crate::life::{Document, LifePage, NoStorage};
use crate::{Connection, Host, Message, Page, Player, Poll};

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
    let player = Player::new(Experiment::random(&start, options).unwrap(), || ());
    let page = LatticePage::new(player.handle());
    Tab::new(player, page)
}

fn time(tab: &Tab<LatticePage>) -> f64 {
    tab.player.handle().status().moment.lattice().time()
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
    let mut plain = tab.player.handle().status().moment.lattice().clone();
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
    tab.player.poll_with(|| handle.pause());
    let status = find(&tab.settle(), "status").fields.clone();
    assert_eq!((time(&tab), &status["isBusy"]), (shown, &json!(false)));
}
