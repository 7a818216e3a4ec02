//! Writing a pattern's name, author and comments.

use crate::cells::Metadata;

impl Metadata {
    /// The name, the author and the comments, each line after the mark given for it. A line that
    /// Golly would cut, and read on as cells, is cut here.
    pub(super) fn as_lines(&self, [name, author, comment]: [&str; 3]) -> String {
        let mut text = String::new();
        let labels = [(name, &self.name), (author, &self.author)];
        let labels = labels.into_iter().filter_map(|(mark, label)| Some((mark, label.as_ref()?)));
        for (mut mark, entry) in labels.chain(self.comments.iter().map(|entry| (comment, entry))) {
            for piece in pieces(entry) {
                text += format!("{mark} {piece}").trim_end();
                text.push('\n');
                mark = comment;
            }
        }
        text
    }
}

/// Golly's shortest line buffer holds 10,000 bytes.
pub(super) const LONGEST_PIECE: usize = 9000;

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|text| text.split(['\r', '\n'])).flat_map(|line| {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let line = rest?;
            let (piece, after) = (0..=LONGEST_PIECE.min(line.len()))
                .rev()
                .find_map(|length| line.split_at_checked(length))?;
            rest = Some(after).filter(|after| !after.is_empty());
            Some(piece)
        })
    })
}
