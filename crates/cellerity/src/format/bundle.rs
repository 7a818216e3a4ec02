//! Golly's bundles: zip archives of patterns, rule files, notes and scripts. An archive is held in
//! memory, and only its pattern and that one's rule file are unpacked, as streams.

use std::io::{self, Cursor, ErrorKind, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use self_cell::{MutBorrow, self_cell};
use zip::read::ZipFile;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::limits::{FREE_GZIP_BYTES, MAX_GZIP_RATIO, MAX_ZIP_BYTES};
use super::{Format, gzip};
use crate::base::{Error, Result, ensure, excerpt};
use crate::platform::memory;
use crate::rule::{FileKind, RuleArchive};

pub(super) const MAGIC_BYTES: usize = 4;

/// An archive starts with its first file, or if it is empty, with its end.
pub(super) fn starts(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

type Bytes = Cursor<Packed>;

#[derive(Clone)]
struct Packed(Arc<Vec<u8>>);

impl AsRef<[u8]> for Packed {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// An archive of one pattern.
pub(super) struct Bundle {
    archive: ZipArchive<Bytes>,
    pattern: Member,
    /// Those in the folders that are nearest to the pattern's come first.
    rule_files: Vec<Member>,
}

#[derive(Clone)]
struct Member {
    index: usize,
    path: String,
}

impl Member {
    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    fn is_a_rule_file(&self) -> bool {
        FileKind::of(self.name()).is_some()
    }

    fn is_a_script(&self) -> bool {
        let extension = Path::new(self.name()).extension().unwrap_or_default();
        ["lua", "py", "pl"].iter().any(|script| extension.eq_ignore_ascii_case(script))
    }

    /// The format that its name suggests. Only the name can tell a pattern from a script or a page
    /// that quotes one.
    fn format(&self) -> Option<Format> {
        let name = self.name().to_ascii_lowercase();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        match Path::new(name).extension().and_then(|extension| extension.to_str()) {
            _ if ["readme", "licen", "copying"].iter().any(|note| name.starts_with(note)) => None,
            None => Some(Format::Picture),
            Some("l") => Some(Format::Plaintext),
            Some(extension) => extension.parse().ok(),
        }
    }
}

impl Bundle {
    pub(super) fn read(mut input: impl Read, cap: Option<u64>) -> Result<Self> {
        let mut bytes = Vec::new();
        loop {
            let more = (bytes.len() as u64 / 4).max(1 << 16);
            if input.by_ref().take(more).read_to_end(&mut bytes)? == 0 {
                break;
            }
            ensure!(
                bytes.len() <= MAX_ZIP_BYTES,
                "the zip archive is too large: the limit is 1 GiB; unpack it first"
            );
            memory::check(bytes.len() as u128, cap)?;
        }
        let archive = ZipArchive::new(Cursor::new(Packed(bytes.into()))).map_err(refusal)?;
        let members = members(&archive)?;
        let pattern = match &patterns(&members)[..] {
            [] => {
                let note = match members.iter().any(Member::is_a_script) {
                    true => "; it has a script, and Cellerity runs none",
                    false => "",
                };
                return Err(Error::Invalid(format!(
                    "there is no pattern in the zip archive{note}"
                )));
            }
            [only] => (*only).clone(),
            several => {
                return Err(Error::Invalid(format!(
                    "the zip archive has {} patterns; to open one, give the archive's path, a slash \
                     and one of these names: {}",
                    several.len(),
                    listed(several)
                )));
            }
        };
        let mut rule_files: Vec<_> = members.into_iter().filter(Member::is_a_rule_file).collect();
        rule_files.sort_by_cached_key(|file| {
            let steps = file.path.split('/').zip(pattern.path.split('/'));
            let shared = steps.take_while(|(one, other)| one == other).count();
            let kind = FileKind::of(file.name()).map(|(_, kind)| kind);
            (usize::MAX - shared, file.path.matches('/').count(), kind)
        });
        Ok(Bundle { archive, pattern, rule_files })
    }

    /// The pattern's bytes, with any gzip undone.
    pub(super) fn pattern(&self) -> Result<impl Read + use<>> {
        let (file, room) = self.unpack(&self.pattern)?;
        Ok(Limited { input: gzip::unpack(file)?, room })
    }

    /// A member's bytes, and the most that they may come to.
    fn unpack(&self, member: &Member) -> Result<(Unpacker, u64)> {
        let entry = self.archive.by_index_data(member.index).map_err(refusal)?;
        ensure!(
            [CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&entry.compression()),
            "the zip archive is packed by a method other than deflate; unpack it first"
        );
        let packed = entry.compressed_size().min(self.archive.central_directory_start());
        let room = FREE_GZIP_BYTES.max(packed * MAX_GZIP_RATIO);
        if entry.size() > room {
            return Err(too_large().into());
        }
        let archive = MutBorrow::new(self.archive.clone());
        let file =
            Unpacker::try_new(archive, |archive| archive.borrow_mut().by_index(member.index));
        Ok((file.map_err(refusal)?, room))
    }
}

impl RuleArchive for Bundle {
    fn open(&self, name: &str) -> impl Iterator<Item = (&str, Result<impl Read>)> {
        let is_it = move |file: &&Member| FileKind::of(file.name()).is_some_and(|it| it.0 == name);
        // One may have only colours. More are not read, since each can be large.
        let files = self.rule_files.iter().filter(is_it).take(2);
        files.map(|file| (&*file.path, self.unpack(file).map(|(bytes, _)| bytes)))
    }
}

/// An archive of only the rule files in `archive` and the pattern that `wanted` names, by its path
/// or else by its file's name. Nothing is unpacked.
pub(crate) fn narrowed(archive: impl Read + Seek, wanted: &str) -> Result<Vec<u8>> {
    let mut archive = ZipArchive::new(archive).map_err(refusal)?;
    let members = members(&archive)?;
    let (rule_files, others): (Vec<_>, Vec<_>) = members.iter().partition(|it| it.is_a_rule_file());
    let namesakes: Vec<_> = others.iter().copied().filter(|it| it.name() == wanted).collect();
    let by_name = namesakes.first().filter(|_| namesakes.len() == 1);
    let Some(pattern) = others.iter().find(|member| member.path == wanted).or(by_name) else {
        let (wanted, names) = (excerpt(wanted), listed(&patterns(&members)));
        let cause = match namesakes.len() {
            0 => format!("the zip archive has no pattern named {wanted:?}; it has {names}"),
            count => format!(
                "the zip archive has {count} files named {wanted:?}; give one with its folder: {}",
                listed(&namesakes)
            ),
        };
        return Err(io::Error::new(ErrorKind::NotFound, cause).into());
    };
    // Whatever its name, it is now to be taken for the pattern.
    let renamed = Member {
        path: format!("{}pattern.rle", pattern.path.trim_end_matches(|c| c != '/')),
        ..**pattern
    };
    let (mut writer, mut bytes) = (ZipWriter::new(Cursor::new(Vec::new())), 0u64);
    for member in rule_files.into_iter().chain([&renamed]) {
        let file = archive.by_index_raw(member.index).map_err(refusal)?;
        // Files can overlap, so together they can be larger than their archive.
        bytes = bytes.saturating_add(file.compressed_size());
        ensure!(bytes <= MAX_ZIP_BYTES as u64, "the zip archive is too large: the limit is 1 GiB");
        writer.raw_copy_file_rename(file, &member.path).map_err(refusal)?;
    }
    Ok(writer.finish().map_err(refusal)?.into_inner())
}

/// The files, without the hidden ones and those that macOS adds.
fn members(archive: &ZipArchive<impl Read + Seek>) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(refusal)?;
        // Old Windows programs part folders with backslashes.
        let path = entry.name().map_err(refusal)?.replace('\\', "/");
        let is_hidden =
            |part: &str| part == "__MACOSX" || part.starts_with('.') && !"..".contains(part);
        if !path.ends_with('/') && !path.split('/').any(is_hidden) {
            members.push(Member { index, path });
        }
    }
    Ok(members)
}

/// Plain text is taken for notes, unless there is no other pattern.
fn patterns(members: &[Member]) -> Vec<&Member> {
    let all = members.iter().filter_map(|member| Some((member, member.format()?)));
    let (texts, others): (Vec<_>, Vec<_>) = all.partition(|it| it.1 == Format::Picture);
    if others.is_empty() { texts } else { others }.into_iter().map(|it| it.0).collect()
}

fn listed(members: &[&Member]) -> String {
    const MOST_NAMES: usize = 100;
    const LONGEST_NAME: usize = 200;
    let quoted = |member: &&Member| {
        format!("{:?}", String::from_iter(member.path.chars().take(LONGEST_NAME)))
    };
    let names = members.iter().take(MOST_NAMES).map(quoted).collect::<Vec<_>>().join(", ");
    match members.len() {
        0 => "none".into(),
        1..=MOST_NAMES => names,
        count => format!("{names} and {} more", count - MOST_NAMES),
    }
}

fn refusal(error: ZipError) -> Error {
    Error::Invalid(match error {
        ZipError::InvalidArchive(_) | ZipError::Io(_) => {
            format!("the zip archive is damaged or cut off ({error})")
        }
        _ => format!("the zip archive cannot be read ({error}); unpack it first"),
    })
}

fn too_large() -> io::Error {
    let cause = format!(
        "a file in the zip archive is too large: it unpacks to over 1 GiB and {MAX_GZIP_RATIO} times \
         its size, which is the limit; if you trust it, unpack it first"
    );
    io::Error::new(ErrorKind::FileTooLarge, cause)
}

type Entry<'a> = ZipFile<'a, Bytes>;

self_cell!(
    /// A member that is being read, with the archive that it borrows.
    struct Unpacker {
        owner: MutBorrow<ZipArchive<Bytes>>,
        #[not_covariant]
        dependent: Entry,
    }
);

impl Read for Unpacker {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_dependent_mut(|_, file| file.read(buffer)).map_err(|error| {
            io::Error::new(ErrorKind::InvalidData, format!("the zip archive is damaged ({error})"))
        })
    }
}

/// With gzip inside zip, the two ratios would multiply.
struct Limited<R> {
    input: R,
    room: u64,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.input.read(buffer)?;
        self.room = self.room.checked_sub(bytes as u64).ok_or_else(too_large)?;
        Ok(bytes)
    }
}
