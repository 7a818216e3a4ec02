//! Numbers, rates and results as text, in the words that the viewers and the command line share.
//!
//! It uses only the library.

mod identity;
mod numbers;
mod rates;
mod search;

pub use self::identity::{identity_rows, objects_in_words};
pub(crate) use self::numbers::rounded_count;
pub use self::numbers::{abridged, area_json, exact, grouped, parse_size, to_digits};
pub(crate) use self::rates::shortest;
pub use self::rates::{parse_densities, parse_rates, rates};
pub use self::search::{find_in_words, search_report, search_rows};

/// A description of several lines as one line, for a cell of a table.
pub fn on_one_line(description: &str) -> String {
    description.replace("\n  ", " ").replace('\n', "; ")
}
