//! The name by which a search's soup is replayed: `soup:RULE:SYMMETRY:TEXT`.
//!
//! Life is left out. A rule file's name has `@` and the file's checksum after it, since two files can
//! have one name. A text that a terminal could not show as it is goes in hexadecimal.

use data_encoding::HEXLOWER;

use super::{Search, Symmetry};
use crate::base::{Error, Point, Rect, Result};
use crate::format::rle;
use crate::rule::Rule;

/// What follows the symmetry if the text is in hexadecimal.
const IN_HEX: &str = ",hex";

impl Search {
    /// What [`open_pattern`](crate::open_pattern) takes for the soup with this text, under this
    /// search's rule: `soup:C1:k_test7` in Life, and `soup:B36/S23:C1:k_test7` in HighLife.
    pub fn soup_name(&self, text: &str) -> String {
        let Search { rule, symmetry, .. } = self;
        let is_shown = |c: char| "'\"\\".contains(c) || c.escape_debug().len() == 1;
        let soup = match text.chars().all(is_shown) {
            true => format!("{symmetry}:{text}"),
            false => format!("{symmetry}{IN_HEX}:{}", HEXLOWER.encode(text.as_bytes())),
        };
        match rule.file().filter(|_| self.has_whole_rule) {
            Some(file) => format!("soup:{rule}@{:08x}:{soup}", file.checksum),
            None if *rule == Rule::life() => format!("soup:{soup}"),
            None => format!("soup:{rule}:{soup}"),
        }
    }

    /// `name` is what follows `soup:`. The rule is left to the reader, which knows where rule files are.
    pub(crate) fn soup_as_rle(name: &str) -> Result<Vec<u8>> {
        let malformed = || {
            let forms = "soup:SYMMETRY:TEXT or soup:RULE:SYMMETRY:TEXT, as in soup:C1:k_test7";
            Error::Invalid(format!("a soup is named {forms}"))
        };
        let (first, rest) = name.split_once(':').ok_or_else(malformed)?;
        let symmetry_of =
            |text: &str| text.strip_suffix(IN_HEX).unwrap_or(text).parse::<Symmetry>();
        let (rule, symmetry, text) = match rest.split_once(':') {
            Some((symmetry, text)) if symmetry_of(first).is_err() => (first, symmetry, text),
            _ => ("B3/S23", first, rest),
        };
        let bytes = match symmetry.ends_with(IN_HEX) {
            true => HEXLOWER.decode(text.as_bytes()).map_err(|_| malformed())?,
            false => text.into(),
        };
        let cells = symmetry_of(symmetry)?.soup(str::from_utf8(&bytes).map_err(|_| malformed())?);
        if rule.is_empty() || rule.contains(char::is_control) {
            return Err(malformed());
        }
        // In a notation, `@` starts a neighbourhood.
        let (rule, checksum) = match rule.rsplit_once('@').filter(|_| Rule::name_in(rule).is_some())
        {
            Some((name, digits)) => {
                let checksum = u32::from_str_radix(digits, 16).map_err(|_| malformed())?;
                (name, format!(" Crc={checksum:x}"))
            }
            None => (rule, String::new()),
        };
        let Rect { x, y, width, height } = cells.bounding_box().unwrap_or_default();
        let header =
            format!("#CXRLE Pos={x},{y}{checksum}\nx = {width}, y = {height}, rule = {rule}\n");
        let mut writer = rle::Writer::between(Vec::new(), &header, "\n".into(), true)?;
        cells.send_rows(&Point { x, y }, &mut writer)?;
        writer.finish()
    }
}
