//! Layer 6: a reader and a writer for each pattern format. They work on streams, and know no engine and
//! no file system; only `rule` looks for the rule file that a pattern names. It may use `rule`, `cells` and the layers below those.
//!
//! | Step of reading | Job |
//! |---|---|
//! | `bundle`, `gzip` | unpack zip and gzip, within a limit; UTF-16 is decoded after them |
//! | `input`, `line` | give bytes or lines with their places, and deal with line endings and invisible characters |
//! | `paste`, `detect` | remove what was pasted round the pattern, and name its format |
//! | the format's reader | sends the cells to a `Pattern`, or for RLE to any sink, and all else to a [`Header`] |
//! | `embedded` | finds the rule's file among the comments, and the mark that shows that a file is whole |
//! | `spool` | under a cap, keeps the cells on disk until their engine can be made |
//!
//! So each kind of untidiness is handled once, for all formats. RLE and macrocell each have a branch-free
//! short cut for tidy text. It gives up on anything else, and only the plain reader reports errors.

pub(crate) mod apgcode;
pub(crate) mod bundle;
mod detect;
mod display;
mod embedded;
mod file;
mod gzip;
mod header;
mod input;
#[cfg(feature = "jobs")]
pub(crate) mod json;
pub(crate) mod life;
pub(crate) mod limits;
mod line;
pub(crate) mod macrocell;
mod matrix;
mod mcell;
mod name;
mod notes;
mod paste;
pub(crate) mod plaintext;
pub(crate) mod rle;
mod runs;
mod spool;
mod trailer;

use std::io::{Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
pub use file::PatternFile;
pub(crate) use gzip::Packer;
pub(crate) use header::{Header, Overrides, Purpose};
pub use matrix::MatrixParser;
pub use name::Format;
pub(crate) use name::is_gzip;
pub(crate) use spool::{Spool, SpooledRows};

use crate::base::{Count, Point, Result, Topology, ensure};
use crate::cells::Pattern;
use crate::rule::{Rule, fit};

const NO_CELLS: &str = "the file ends with no cells: it may be cut off";

/// The cells of a file that has been opened.
pub(crate) enum Body<'a> {
    /// RLE is still to be read, so that a large board can go straight into an engine.
    Stream(Box<rle::Reader<'a>>),
    Whole(Pattern),
    /// Cells that wait on disk, because of a memory cap. They are still to be checked against the rule.
    Spooled(Box<Spool>),
}

/// Undoes gzip. UTF-16 with a byte order mark becomes UTF-8, and any other text is passed on as it is.
pub(crate) fn text_of<'a>(input: impl Read + 'a) -> Result<impl Read + 'a> {
    Ok(decoded(gzip::unpack(input)?))
}

fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// The text of the pattern in `input`. If that is a zip archive, `header` gets it for its rule files.
fn unpack<'a>(
    mut input: impl Read + 'a,
    header: &mut Header,
    cap: Option<u64>,
) -> Result<Box<dyn Read + 'a>> {
    let mut head = Vec::new();
    input.by_ref().take(bundle::MAGIC_BYTES as u64).read_to_end(&mut head)?;
    let is_a_bundle = bundle::starts(&head);
    let input = Cursor::new(head).chain(input);
    if !is_a_bundle {
        return Ok(Box::new(text_of(input)?));
    }
    Ok(Box::new(decoded(header.bundle.insert(bundle::Bundle::read(input, cap)?).pattern()?)))
}

/// The cells are on the rule's board and in its states, and take no more memory than `cap`.
pub(crate) fn open<'a>(
    input: impl Read + 'a,
    overrides: &Overrides,
    purpose: Purpose,
    cap: Option<u64>,
) -> Result<(Header, Body<'a>)> {
    let mut header = Header::new(overrides, purpose);
    let mut input = input::Input::new(unpack(input, &mut header, cap)?);
    let found = paste::unwrap(&mut input, &mut header)?;
    let format = found.unwrap_or(Format::Picture);
    header.format = Some(format);
    let pattern = match format {
        Format::Rle => {
            let reader = rle::Reader::open(input, &mut header)?;
            return Ok((header, Body::Stream(Box::new(reader))));
        }
        Format::Macrocell => match macrocell::read(input, &mut header, cap)? {
            Body::Whole(pattern) => Ok(pattern),
            mut body => {
                if let Body::Spooled(spool) = &mut body {
                    spool.translate(header.realignment());
                }
                return Ok((header, body));
            }
        },
        Format::Picture if found.is_none() => matrix::read(input, &mut header, cap),
        Format::Plaintext | Format::Picture => plaintext::read(input, &mut header, cap),
        Format::Life105 | Format::Life106 => life::read(input, &mut header, cap),
        Format::MCell => mcell::read(input, &mut header, cap),
        Format::Apgcode => apgcode::read(input, &mut header, cap),
    }?;
    let rule = header.rule()?;
    // Cells with no position are aligned as they are centred.
    let has_position = !matches!(format, Format::Plaintext | Format::Picture | Format::Apgcode);
    let [right, down] = if has_position { header.realignment() } else { [0; 2] };
    let pattern = pattern.translated(right, down);
    fit::check_on_board(&pattern, &rule)?;
    Ok((header, Body::Whole(pattern)))
}

/// The line that announces a format has no data on it, unless a web page has joined the lines.
fn check_banner(line: &line::Line, data: Option<&str>) -> Result<()> {
    data.map_or(Ok(()), |data| Err(line.error(data, "the file's lines have been joined into one")))
}

/// Where Golly puts the top left of cells that have a size and no position: at (0, 0) on the
/// infinite plane, and else centred, or at the board's top left if the size is 0 or does not fit.
/// Under a rule of blocks or triangles that Golly lacks, it is the aligned cell before that.
pub(crate) fn centred(size: [u64; 2], rule: &Rule) -> Point {
    let topology = rule.topology();
    let fits = |axis: usize| match topology.sides[axis] {
        0 => (1..=i64::MAX as u64).contains(&size[axis]),
        side => (1..=side).contains(&size[axis]),
    };
    if topology != Topology::UNBOUNDED && fits(0) && fits(1) {
        rule.centring(size[0], size[1])
    } else {
        topology.corner()
    }
}

/// Golly groups the digits with commas in places. Powers are not taken, since a few characters
/// could then ask for much work.
fn parse_generation(text: &str) -> Result<Count> {
    let digits = text.trim().replace(',', "");
    ensure!(
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()),
        "a generation must be a whole number from 0 up"
    );
    digits.parse()
}
