//! Golly's rule files: a table or a tree, and colours. A section of our own holds what those cannot.

mod colours;
mod kind;
mod lookup;
mod symmetry;
mod table;
mod tree;
mod write;

use std::ops::RangeInclusive;

pub(super) use colours::Colours;
pub(crate) use kind::FileKind;
pub(crate) use table::Table;
pub(crate) use tree::TREE_PLACES;
pub(super) use write::define_lookup;

use super::family::local::Block;
use super::family::{DecisionTree, Family, LineRule};
use super::find::has_safe_letters;
use crate::base::{Error, Result, excerpt};

pub(crate) const LARGEST_FILE: u64 = 256 << 20;

/// What a file holds.
pub(super) struct Contents {
    pub(super) name: String,
    pub(super) name_line: u64,
    /// `None` if the file only says how the rule of its name looks.
    pub(super) rule: Option<(Body, FileText)>,
    pub(super) colours: Colours,
}

pub(super) enum Body {
    Plane(Family),
    Line(LineRule),
}

pub(crate) struct FileText {
    pub(crate) text: String,
    /// The CRC of the table or tree without its comments and blanks. It tells two files of one name apart.
    pub(crate) checksum: u32,
    /// The first paragraph under the name.
    pub(super) summary: String,
}

/// A table or a tree. Two are equal if they do the same, whatever their names, comments and colours.
pub(crate) struct RuleFile {
    pub(crate) states: usize,
    pub(crate) neighbours: Block,
    pub(crate) transitions: Transitions,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Transitions {
    Table(Table),
    Tree(DecisionTree),
}

/// A line of the file, without its comment and the blanks at its ends.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: u64,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn fault(&self, cause: impl Into<String>) -> Error {
        Error::RuleFile { path: None, line: self.number, cause: cause.into() }
    }

    /// What follows `key:` or `key=`.
    fn value_of(&self, key: &str) -> Option<&'a str> {
        let (found, value) = self.text.split_once([':', '='])?;
        found.trim().eq_ignore_ascii_case(key).then(|| value.trim())
    }

    fn fields(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_a_gap = |c: char| c == ',' || c.is_whitespace();
        self.text.split(is_a_gap).filter(|field| !field.is_empty())
    }

    /// As in Golly, whatever follows the digits is ignored.
    fn number(&self, text: &str, what: &str, range: RangeInclusive<usize>) -> Result<usize> {
        let digits = text.trim_start_matches('+').split(|c: char| !c.is_ascii_digit()).next();
        digits.unwrap_or_default().parse().ok().filter(|number| range.contains(number)).ok_or_else(
            || {
                let (least, most) = range.into_inner();
                self.fault(format!(
                    "{what} must be from {least} to {most}, not {:?}",
                    excerpt(text)
                ))
            },
        )
    }
}

/// The line that starts with `@`, and those under it.
struct Section<'a> {
    title: Line<'a>,
    lines: &'a [Line<'a>],
}

impl<'a> Section<'a> {
    fn is(&self, name: &str) -> bool {
        self.title.fields().next().is_some_and(|title| title.eq_ignore_ascii_case(name))
    }

    fn content(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        self.lines.iter().copied().filter(|line| !line.text.is_empty())
    }

    /// The checksum is printed in the names of soups, so it must never change.
    fn checksum(&self) -> u32 {
        let mut words = String::new();
        for line in self.content() {
            words.extend(line.fields().flat_map(|field| [field, " "]).chain(["\n"]));
        }
        crc32fast::hash(words.as_bytes())
    }
}

impl Contents {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let texts = text.split("\r\n").flat_map(|text| text.split(['\r', '\n']));
        let texts = texts.map(|text| text.split('#').next().unwrap_or("").trim());
        let lines: Vec<_> = (1..).zip(texts).map(|(number, text)| Line { number, text }).collect();
        let sections: Vec<_> = (lines.chunk_by(|_, next| !next.text.starts_with('@')))
            .map(|lines| Section { title: lines[0], lines: &lines[1..] })
            .collect();
        let missing = |what: &str| lines[0].fault(format!("the file has no {what}"));

        let head = sections.iter().find(|section| section.is("@RULE"));
        let head = head.ok_or_else(|| missing("@RULE line, so it is not a rule file"))?;
        let name = head.title.fields().nth(1).filter(|name| has_safe_letters(name));
        let name = name.ok_or_else(|| {
            head.title.fault("@RULE needs a name of letters, digits, dashes and underscores")
        })?;
        let golly = || sections.iter().find(|section| section.is("@TABLE") || section.is("@TREE"));
        let body = sections.iter().find(|section| section.is("@LOOKUP")).or_else(golly);
        // Any other section may be a table with a slip in its title.
        let is_looks = |section: &Section| {
            !section.title.text.starts_with('@')
                || ["@RULE", "@COLORS", "@ICONS", "@NAMES"].iter().any(|name| section.is(name))
        };
        if body.is_none() && !sections.iter().all(is_looks) {
            return Err(missing("@TABLE and no @TREE"));
        }
        Ok(Contents {
            name: name.into(),
            name_line: head.title.number,
            rule: body.map(|body| read_body(text, head, body)).transpose()?,
            colours: Colours::parse(sections.iter().find(|section| section.is("@COLORS"))),
        })
    }
}

fn read_body(text: &str, head: &Section, body: &Section) -> Result<(Body, FileText)> {
    let rule = match body.is("@LOOKUP") {
        true => lookup::parse(body)?,
        false => Body::Plane(Family::File(RuleFile::new(body)?)),
    };
    let paragraph = head.lines.iter().map(|line| line.text).skip_while(|text| text.is_empty());
    let summary = paragraph.take_while(|text| !text.is_empty()).collect::<Vec<_>>().join(" ");
    Ok((rule, FileText { text: text.into(), checksum: body.checksum(), summary }))
}

impl RuleFile {
    fn new(body: &Section) -> Result<Self> {
        let (states, neighbours, transitions) =
            if body.is("@TABLE") { table::parse(body) } else { tree::parse(body) }?;
        let file = RuleFile { states, neighbours, transitions };
        if file.next_state([0; 9]) != 0 {
            return Err(body.title.fault("state 0 must stay 0 among its like: it fills the plane"));
        }
        Ok(file)
    }

    /// `block` is in reading order.
    pub(crate) fn next_state(&self, block: [u8; 9]) -> u8 {
        match &self.transitions {
            Transitions::Table(table) => table.next_state(block),
            Transitions::Tree(tree) => tree.next_state(|level| block[TREE_PLACES[level]].into()),
        }
    }
}

impl PartialEq for RuleFile {
    fn eq(&self, other: &Self) -> bool {
        self.states == other.states && self.transitions == other.transitions
    }
}

impl Eq for RuleFile {}
