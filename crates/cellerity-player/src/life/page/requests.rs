//! The commands of the page for automata, as they are read from JSON.

use cellerity::{Coordinate, Count, Rect, Theme, Transform};
use serde::Deserialize;

use crate::life::{PasteMode, Script, Selection};
use crate::protocol::Text;

/// The requests that only this page has.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Command {
    Back,
    /// Starts from a parent of the present cells.
    #[cfg(feature = "sat")]
    Parent,
    GoTo {
        generation: Text<Count>,
    },
    Reset,
    Undo,
    Redo,
    New,
    /// The bytes are a pattern file, or the name of a built-in pattern.
    #[serde(rename_all = "camelCase")]
    Open {
        name: String,
        /// In the place of the file's.
        rule: Option<String>,
        #[serde(default)]
        script: Script,
        /// Whether it is what the page was opened to show, so that undo has nothing to go back to.
        #[serde(default)]
        is_first: bool,
    },
    /// Opens a drawing that was kept.
    Restore {
        name: String,
    },
    /// Removes a drawing that was kept.
    Discard {
        name: String,
    },
    /// The bytes are a rule file, which can then be named.
    AddRule {
        name: String,
    },
    /// Opens something from the gallery. A rule's soup fills a board of this size.
    Show {
        name: String,
        size: [u64; 2],
    },
    Soup {
        size: [u64; 2],
        density: Option<f64>,
        seed: u64,
    },
    /// Without digits it is random, and as wide as the board, or else as `width`.
    Row {
        digits: Option<String>,
        width: u64,
        seed: u64,
    },
    /// A cyclic rule that names no board gets a soup of this size.
    Rule {
        text: String,
        size: [u64; 2],
        seed: u64,
    },
    /// `cells` count from `origin`.
    Draw {
        origin: Place,
        cells: Vec<[i16; 2]>,
        state: u8,
        continues: bool,
    },
    Clear {
        selection: Selected,
    },
    /// The bytes are a pattern file.
    Paste {
        centre: Place,
        #[serde(default)]
        mode: PasteMode,
    },
    PasteMode {
        selection: Selected,
        mode: PasteMode,
    },
    Fill {
        selection: Selected,
        density: Option<f64>,
        seed: u64,
    },
    /// Steps only the selection.
    Advance {
        selection: Selected,
    },
    Shift {
        selection: Selected,
        corner: Place,
        continues: bool,
    },
    Turn {
        selection: Selected,
        turn: Turn,
    },
    Copy {
        selection: Selected,
    },
    Cut {
        selection: Selected,
    },
    /// With no selection, it takes all the cells.
    Identify {
        selection: Option<Selected>,
    },
    /// The population of the selection.
    Count {
        selection: Selected,
    },
    /// A live cell of `area` that is near `target`.
    Nearest {
        area: Area,
        target: Place,
    },
    /// The speed of a ship. With no selection, it takes all the cells.
    Motion {
        selection: Option<Selected>,
    },
    /// The cells for a link to the present; none if they are too many.
    Link,
    /// A picture for the gallery.
    Thumbnail {
        name: String,
        theme: Text<Theme>,
    },
    /// `format` is a file's extension. With no selection, it takes all the cells.
    Save {
        format: String,
        selection: Option<Selected>,
        theme: Text<Theme>,
    },
}

#[derive(Deserialize)]
pub struct Selected {
    area: Area,
    floats: bool,
}

impl From<Selected> for Selection {
    fn from(Selected { area: Area(area), floats }: Selected) -> Self {
        Selection { area, floats }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    LeftRight,
    TopBottom,
}

impl From<Turn> for Transform {
    fn from(turn: Turn) -> Self {
        match turn {
            Turn::Clockwise => Transform::Rotate90,
            Turn::Anticlockwise => Transform::Rotate270,
            Turn::LeftRight => Transform::MirrorLeftRight,
            Turn::TopBottom => Transform::MirrorTopBottom,
        }
    }
}

type Place = [Text<Coordinate>; 2];

#[derive(Deserialize)]
#[serde(try_from = "Sides")]
pub struct Area(pub(super) Rect);

#[derive(Deserialize)]
pub struct Sides {
    x: Text<Coordinate>,
    y: Text<Coordinate>,
    width: Text<Count>,
    height: Text<Count>,
}

impl TryFrom<Sides> for Area {
    type Error = &'static str;

    fn try_from(Sides { x, y, width, height }: Sides) -> Result<Self, Self::Error> {
        let area = Rect { x: x.0, y: y.0, width: width.0, height: height.0 };
        if area.width == 0 || area.height == 0 {
            Err("an area cannot be empty")
        } else {
            Ok(Area(area))
        }
    }
}
