//! What is on the screen: the cells, a status line, and the help.

use cellerity::{Count, Palette};
use cellerity_player::Playable;
use cellerity_player::life::Document;
use cellerity_player::text::grouped;
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect, Size};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph};

use super::{Viewer, cells};
use crate::output::message::escaped;

type Status = cellerity_player::Status<Document>;

const KEYS: [(&str, &str); 11] = [
    ("space", "play or pause"),
    ("n  p", "step forward, step back"),
    ("[  ]", "slower, faster"),
    ("g", "go to a generation"),
    ("r", "reset"),
    ("arrows", "pan; so do h j k l, and dragging"),
    ("+  -", "zoom; so does the wheel"),
    ("f  t", "fit; keep fitted"),
    ("b", "half blocks or braille"),
    ("?", "this help"),
    ("q", "quit"),
];

/// The characters that are left for the cells.
pub(super) fn room(size: Size) -> [u16; 2] {
    [size.width, size.height.saturating_sub(1)]
}

pub(super) fn draw(frame: &mut Frame, viewer: &Viewer, status: &Status) {
    let (whole, snapshot) = (frame.area(), &status.moment.snapshot);
    let room = Rect { height: room(whole.as_size())[1], ..whole };
    let palette = Palette::new(snapshot.rule(), viewer.theme);
    let drawn =
        cells::draw(snapshot, &viewer.camera, &palette, viewer.depth, room, frame.buffer_mut());

    let trouble = drawn
        .err()
        .map(|error| format!("{error:#}"))
        .or(viewer.notice.clone())
        .or(status.failure.clone());
    let text = match (&viewer.prompt, trouble) {
        (Some(typed), _) => format!("go to generation: {typed}_"),
        (None, Some(trouble)) => trouble,
        (None, None) => summary(viewer, status),
    };
    let (bar, hint) =
        (Rect { y: room.bottom(), height: whole.height - room.height, ..whole }, "│ ? help ");
    frame.render_widget(Line::styled(format!(" {}", safe(&text)), Style::new().reversed()), bar);
    if bar.width >= 60 {
        let width = hint.chars().count() as u16;
        frame.render_widget(
            Line::from(hint).reversed().bold(),
            Rect { x: bar.right() - width, width, ..bar },
        );
    }
    if viewer.shows_help {
        draw_help(frame, status);
    }
}

/// The most important first, since a narrow terminal cuts the rest off.
fn summary(viewer: &Viewer, status: &Status) -> String {
    let snapshot = &status.moment.snapshot;
    let activity = match status {
        Status { is_playing: true, .. } => "playing",
        Status { is_travelling: true, .. } => "running",
        _ => "paused ",
    };
    [
        activity.into(),
        format!("gen {}", short(snapshot.generation())),
        format!("pop {}", short(&status.moment.population)),
        Document::speed_name(status.speed),
        viewer.camera.scale() + if viewer.tracks { " fitted" } else { "" },
        snapshot.rule().to_string(),
        status.moment.title().into(),
    ]
    .join(" │ ")
}

fn draw_help(frame: &mut Frame, status: &Status) {
    let metadata = status.moment.snapshot.metadata();
    let mut lines = Vec::from(
        KEYS.map(|(keys, does)| Line::from(vec![format!("{keys:<9}").bold(), does.into()])),
    );
    let about: Vec<_> = metadata
        .name
        .iter()
        .chain(&metadata.author)
        .map(|text| safe(text).italic().into())
        .collect();
    lines.extend((!about.is_empty()).then(Line::default).into_iter().chain(about));
    let area =
        frame.area().centered(Constraint::Length(48), Constraint::Length(lines.len() as u16 + 2));
    let border = Block::bordered()
        .border_type(BorderType::Rounded)
        .title(" Keys ")
        .padding(Padding::horizontal(2));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(lines).block(border), area);
}

/// A file's text, with nothing that a terminal would obey.
fn safe(text: &str) -> String {
    escaped(&text.chars().take(1000).collect::<String>()).replace('\t', " ")
}

fn short(count: &Count) -> String {
    match count.to_string() {
        digits if digits.len() <= 9 => grouped(count),
        digits => format!("{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1),
    }
}
