//! What the page is told without asking.

use anyhow::Result;
use axum::extract::ws::Message;
use cellerity::ecology::{Lattice, Model};
use cellerity::{Palette, Theme};
use serde_json::{Value, json};

use crate::commands::ecology::live::{Experiment, STRIDES, Session};
use crate::serve::messages::Outgoing;

const MOST_POINTS_A_CURVE: usize = 400;
const MOST_POINTS: usize = 4000;

/// The messages for one moment, which are made once for all pages.
pub(super) struct Sight {
    /// It changes whenever `setup` has to.
    record: String,
    pub(super) setup: Message,
    pub(super) playing: Message,
    pub(super) sites: Message,
}

impl Sight {
    pub(super) fn of(session: &Session, last: Option<&Sight>) -> Self {
        let experiment = session.experiment();
        let lattice = experiment.lattice();
        // Densities that are typed can be those that the start had anyway.
        let record = format!("{}{:?}", lattice.describe(), lattice.model().densities);
        let setup = match last.filter(|last| last.record == record) {
            Some(last) => last.setup.clone(),
            None => setup(experiment)
                .map_or_else(|error| Outgoing::reply(Value::Null, Err(error)), Outgoing::from)
                .into_message(),
        };
        let playing = Outgoing::from(playing(session)).into_message();
        Sight { record, setup, playing, sites: sites(experiment).into_message() }
    }
}

fn setup(experiment: &Experiment) -> Result<Value> {
    let lattice = experiment.lattice();
    let rule = lattice.pattern_file()?.rule;
    let [light, dark] = [Theme::Light, Theme::Dark].map(|theme| {
        let palette = Palette::new(&rule, theme);
        (0..=u8::MAX).take(rule.states()).map(|state| palette.color(state)).collect::<Vec<_>>()
    });
    Ok(json!({
        "type": "setup",
        "settings": experiment.settings(),
        "names": lattice.model().names(),
        "colours": { "light": light, "dark": dark },
        "isAsInPaper": is_as_in_paper(lattice),
        "record": lattice.describe(),
    }))
}

/// Whether the critical mobility of the 2007 paper is this model's.
fn is_as_in_paper(lattice: &Lattice) -> bool {
    let (model, paper) = (lattice.model(), Model::default());
    model.beats == paper.beats
        && (model.predation, model.neighbours) == (paper.predation, paper.neighbours)
        && model.is_periodic
        && model.selection.iter().chain(&model.reproduction).all(|&rate| rate == 1.0)
}

fn playing(session: &Session) -> Value {
    json!({
        "type": "playing",
        "isRunning": session.is_running(),
        "speed": session.speed(),
        "strides": STRIDES,
        "failure": session.failure(),
    })
}

fn sites(experiment: &Experiment) -> Outgoing {
    let lattice = experiment.lattice();
    let points = MOST_POINTS_A_CURVE.min(MOST_POINTS / lattice.model().species());
    let fields = json!({
        "type": "sites",
        "width": lattice.width(),
        "height": lattice.height(),
        "time": lattice.time(),
        "counts": lattice.counts(),
        "extinctionTimes": lattice.extinction_times(),
        "past": experiment.history().outline(lattice.time(), points),
    });
    Outgoing { fields, bytes: lattice.states().into() }
}
