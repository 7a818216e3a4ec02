//! The player's side of the ecology page. `web/lattice/protocol.d.ts` has its messages' types.

use std::sync::Arc;

use anyhow::Result;
use cellerity::ecology::{Lattice, Model, Reactions};
use cellerity::{Format, Options, PictureFormat, Renderer, Theme};
use serde::Deserialize;
use serde_json::{Value, json};

use super::archiving::{read_checkpoint, write_checkpoint};
use super::settings::Settings;
use super::{Document, Experiment, Moment, Setting, picture};
use crate::player::Handle;
use crate::protocol::{Message, Page, Responder, Text};

const MOST_POINTS_A_CURVE: usize = 400;
const MOST_POINTS: usize = 4000;

/// What all connections of the ecology page share.
pub struct LatticePage {
    player: Handle<Document>,
}

impl LatticePage {
    /// The page of a player.
    pub fn new(player: Handle<Document>) -> Self {
        LatticePage { player }
    }
}

/// The requests that only this page has.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Command {
    Restart,
    Undo,
    Redo,
    GoTo {
        time: f64,
    },
    /// A change that `continues` is undone with the last.
    Set {
        setting: Text<Setting>,
        text: String,
        #[serde(default)]
        continues: bool,
    },
    /// Starts from the default settings with these changes, or goes on from the checkpoint in the bytes.
    #[serde(rename_all = "camelCase")]
    Open {
        settings: Vec<(Text<Setting>, String)>,
        is_first: bool,
    },
    /// `cells` count from `origin`, and each is the middle of a disc of this radius.
    Draw {
        origin: [Text<i32>; 2],
        cells: Vec<[i16; 2]>,
        radius: u8,
        state: u8,
        continues: bool,
    },
    Save {
        format: FileFormat,
        theme: Text<Theme>,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FileFormat {
    Png,
    Rle,
    Csv,
    Json,
    Checkpoint,
}

/// A frame always has the whole lattice, at a byte a site.
#[derive(Clone, Deserialize)]
pub struct WholeLattice {}

impl Page for LatticePage {
    type Content = Document;
    type Command = Command;
    type View = WholeLattice;

    const MOST_BYTES: usize = 32 << 20;
    const FIRST_VIEW: Option<WholeLattice> = Some(WholeLattice {});

    fn player(&self) -> &Handle<Document> {
        &self.player
    }

    fn execute(command: Command, bytes: Vec<u8>, responder: Responder<Self>) {
        match command {
            Command::Restart => without_queued_steps(responder).change(Document::restart),
            Command::Undo => responder.paused().change(|Document { now, undo }| {
                undo.undo(now);
                Ok(())
            }),
            Command::Redo => responder.paused().change(|Document { now, undo }| {
                undo.redo(now);
                Ok(())
            }),
            Command::GoTo { time } => {
                let outcome = responder.page().player.run(Some(time));
                responder.reply(outcome);
            }
            Command::Set { setting: Text(setting), text, continues } if setting.is_a_rate() => {
                responder.adjust(move |document| document.set(&setting, &text, continues));
            }
            Command::Set { setting: Text(setting), text, continues } => {
                without_queued_steps(responder)
                    .change(move |document| document.set(&setting, &text, continues))
            }
            Command::Open { settings, is_first } => responder.paused().change(move |document| {
                document.replace(open(&settings, &bytes, document.now.options.clone())?, false);
                if is_first {
                    document.undo = Default::default();
                }
                Ok(())
            }),
            Command::Draw { origin: [Text(left), Text(top)], cells, radius, state, continues } => {
                responder.adjust(move |document| {
                    let place = |&[x, y]: &[i16; 2]| {
                        [(left, x), (top, y)].map(|(at, by)| i64::from(at) + i64::from(by))
                    };
                    let sites = sites_round(&document.now.lattice, cells.iter().map(place), radius);
                    if !sites.is_empty() {
                        document.replace(document.now.painted(&sites, state)?, continues);
                    }
                    Ok(())
                });
            }
            Command::Save { format, theme: Text(theme) } => {
                responder.look(move |_, now| save(&now.experiment, format, theme));
            }
        }
    }

    fn scene(moment: &Moment) -> Result<Value> {
        let Experiment { lattice, settings, .. } = &moment.experiment;
        let rule = lattice.pattern_file()?.rule;
        let [light, dark] = [Theme::Light, Theme::Dark].map(|theme| {
            let palette = Renderer::default()
                .with_theme(theme)
                .with_colours_of(lattice.model())
                .palette(&rule);
            (0..=u8::MAX).take(rule.states()).map(|state| palette.color(state)).collect::<Vec<_>>()
        });
        Ok(json!({
            "settings": settings.texts(lattice),
            "parameters": settings.parameters(),
            "models": Vec::from_iter(Reactions::BUILT_IN.iter().map(|(name, _)| name)),
            "names": lattice.model().names(),
            "background": lattice.model().background(),
            "colours": { "light": light, "dark": dark },
            "isAsInPaper": is_as_in_paper(lattice),
            "link": settings.link(lattice).ok(),
            "isPainted": moment.experiment.is_painted,
            "record": lattice.describe(),
        }))
    }

    /// Each change makes new settings, and a run keeps them.
    fn is_same_scene(one: &Moment, other: &Moment) -> bool {
        Arc::ptr_eq(&one.experiment.settings, &other.experiment.settings)
    }

    fn status(Moment { experiment, can_undo, can_redo }: &Moment) -> Value {
        json!({ "time": experiment.lattice.time(), "canUndo": can_undo, "canRedo": can_redo })
    }

    fn frame(moment: &Moment, _: &WholeLattice) -> Result<Message> {
        let Experiment { lattice, series, .. } = &moment.experiment;
        let points = MOST_POINTS_A_CURVE.min(MOST_POINTS / lattice.model().species());
        let fields = json!({
            "width": lattice.width(),
            "height": lattice.height(),
            "time": lattice.time(),
            "counts": lattice.counts(),
            "extinctionTimes": lattice.extinction_times(),
            "isAtRest": lattice.is_at_rest(),
            "past": series.outline(lattice.time(), points),
        });
        Ok(Message { fields, bytes: lattice.states().into() })
    }
}

fn open(
    settings: &[(Text<Setting>, String)],
    checkpoint: &[u8],
    options: Options,
) -> Result<Experiment> {
    if !checkpoint.is_empty() {
        let lattice = read_checkpoint(checkpoint, &options)?;
        return Experiment::going_on(Settings::of(&lattice), lattice, options);
    }
    let with = |all: Settings, (Text(setting), text): &(_, String)| all.with(setting, text);
    Experiment::new(settings.iter().try_fold(Settings::default(), with)?, options)
}

/// The sites within `radius` of any of `centres`. A ring has only the one row, wherever its picture is touched.
fn sites_round(
    lattice: &Lattice,
    centres: impl Iterator<Item = [i64; 2]>,
    radius: u8,
) -> Vec<usize> {
    const MOST_RADIUS: u8 = 32;
    let [width, height] = [lattice.width(), lattice.height()].map(|side| side as i64);
    let (radius, mut is_hit) =
        (i64::from(radius.min(MOST_RADIUS)), vec![false; lattice.states().len()]);
    for [x, y] in centres.map(|[x, y]| [x, if height == 1 { 0 } else { y }]) {
        for row in (y - radius).max(0)..height.min(y + radius + 1) {
            let reach = (radius * (radius + 1) - (row - y).pow(2)).isqrt();
            let [first, end] =
                [x - reach, x + reach + 1].map(|at| (row * width + at.clamp(0, width)) as usize);
            is_hit[first..end].fill(true);
        }
    }
    (0..is_hit.len()).filter(|&site| is_hit[site]).collect()
}

/// Steps of a lattice that is about to start again would be wasted. Playing goes on.
fn without_queued_steps(responder: Responder<LatticePage>) -> Responder<LatticePage> {
    if responder.page().player.status().is_playing { responder } else { responder.paused() }
}

/// Whether the critical mobility of the 2007 paper is this model's.
fn is_as_in_paper(lattice: &Lattice) -> bool {
    let (model, paper) = (lattice.model(), Model::default());
    model.beats == paper.beats
        && (model.predation, model.neighbours) == (paper.predation, paper.neighbours)
        && model.is_periodic
        && model.selection.iter().chain(&model.reproduction).all(|&rate| rate == 1.0)
}

/// A file as `cellerity ecology run` writes it.
fn save(experiment: &Experiment, format: FileFormat, theme: Theme) -> Result<Message> {
    let (lattice, mut bytes) = (experiment.lattice(), Vec::new());
    match format {
        FileFormat::Png => {
            let renderer = Renderer::default().with_theme(theme);
            picture::write(lattice, renderer, PictureFormat::Png, &mut bytes)?;
        }
        FileFormat::Rle => _ = lattice.pattern_file()?.write(&mut bytes, Format::Rle)?,
        FileFormat::Csv => bytes = experiment.series.csv(lattice).into(),
        FileFormat::Json => lattice.write_summary(&mut bytes)?,
        FileFormat::Checkpoint => write_checkpoint(lattice, &mut bytes)?,
    }
    Ok(Message { fields: json!({ "time": lattice.time() }), bytes })
}
