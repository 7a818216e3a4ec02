//! The text that goes with a pattern.

/// What a file says of its pattern.
///
/// The text is the file's own, so escape it before it goes to a terminal or a page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Metadata {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// One for each line, without the mark that made it a comment.
    pub comments: Vec<String>,
}
