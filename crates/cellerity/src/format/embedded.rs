//! A rule's file inside a pattern file, so that the pattern goes on under the same rule anywhere.
//!
//! The *block* runs from a `@RULE` line to the end of the comments. RLE has it after the `!`, where
//! Golly 5 looks for it, and macrocell before the nodes.

use super::notes::LONGEST_PIECE;
use crate::cells::Metadata;
use crate::rule::Rule;

const BLOCK_START: &str = "@RULE";

/// The last line of a file whose cut could not be seen otherwise. Its first line says that it follows.
/// To other programs it is a comment, in a rule file too.
pub(super) const END_MARK: &str = "#END";

/// How a macrocell file's first line says so. With a `#`, the first release would refuse the file.
pub(super) const PROMISE: &str = "ends with END";

pub(super) fn starts_a_block(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case(BLOCK_START))
}

/// Where among `comments` the block for the rule of this name starts.
pub(super) fn find(comments: &[String], name: &str) -> Option<usize> {
    let name = name.strip_suffix(".rule").unwrap_or(name);
    let is_named = |line: &str| {
        line.split(|c: char| c == '#' || c.is_whitespace()).filter(|word| !word.is_empty()).nth(1)
            == Some(name)
    };
    comments.iter().position(|line| starts_a_block(line) && is_named(line))
}

/// The metadata without any block, and the block to save. That is the rule's own file if it has one.
pub(super) fn split(metadata: &Metadata, rule: &Rule) -> (Metadata, Vec<String>) {
    let mut notes = metadata.clone();
    let start = notes.comments.iter().take_while(|line| !starts_a_block(line)).count();
    let kept = notes.comments.split_off(start);
    let Some(file) = rule.file() else { return (notes, kept) };
    let text = file.text.replace("\r\n", "\n");
    let lines = text.split_terminator(['\r', '\n']);
    let block = lines.skip_while(|line| !starts_a_block(line)).map(|line| {
        // A comment that was broken in two, or taken for the end, would spoil the table.
        let has_to_go = line.len() > LONGEST_PIECE || line.trim() == END_MARK;
        if has_to_go { line.split('#').next().unwrap_or_default() } else { line }.to_owned()
    });
    (notes, block.collect())
}
