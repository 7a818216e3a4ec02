//! gzip, with a limit on how far a file may unpack.

use std::io::{self, BufRead, BufReader, Cursor, ErrorKind, Read, Take, Write};
use std::rc::Rc;

use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;

use super::limits::{FREE_GZIP_BYTES, MAX_GZIP_RATIO};

pub(super) const MAGIC: &[u8] = &[0x1f, 0x8b];

/// Unpacks `input` if it is gzip.
pub(super) fn unpack<'a>(mut input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut head = Vec::new();
    input.by_ref().take(MAGIC.len() as u64).read_to_end(&mut head)?;
    if head != MAGIC {
        return Ok(Box::new(Cursor::new(head).chain(input)));
    }
    input.by_ref().take(FREE_GZIP_BYTES / MAX_GZIP_RATIO).read_to_end(&mut head)?;
    let head: Rc<[u8]> = head.into();
    let whole = Box::new(Cursor::new(Rc::clone(&head)).chain(input));
    Ok(Box::new(Unpacker { untried_head: Some(head), ..Unpacker::new(whole) }))
}

/// What is left of a limit that is never reached tells how much has been read.
type Counted<'a> = BufReader<Take<Box<dyn Read + 'a>>>;

struct Unpacker<'a> {
    /// A file is one or more members. `None` after the last.
    member: Option<GzDecoder<Counted<'a>>>,
    unpacked: u64,
    /// The start of the file, long enough to reach the limit. Unpacking is much faster than parsing,
    /// so once a file looks too well packed, this is only unpacked, to see if it is.
    untried_head: Option<Rc<[u8]>>,
}

impl<'a> Unpacker<'a> {
    fn new(input: Box<dyn Read + 'a>) -> Self {
        let member = Some(GzDecoder::new(BufReader::new(input.take(u64::MAX))));
        Unpacker { member, unpacked: 0, untried_head: None }
    }

    fn read_members(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let bytes = member.read(buffer)?;
            if bytes > 0 || buffer.is_empty() {
                return Ok(bytes);
            }
            let Some(mut rest) = self.member.take().map(GzDecoder::into_inner) else { break };
            // Tape archives pad with zeros, and editors add a line ending.
            while matches!(rest.fill_buf()?, [0 | b'\r' | b'\n', ..]) {
                rest.consume(1);
            }
            self.member = (!rest.fill_buf()?.is_empty()).then(|| GzDecoder::new(rest));
        }
        Ok(0)
    }

    fn check_size(&mut self) -> io::Result<()> {
        let Some(member) = &self.member else { return Ok(()) };
        let ratio = self.unpacked / (u64::MAX - member.get_ref().get_ref().limit()).max(1);
        if self.unpacked > FREE_GZIP_BYTES && ratio >= MAX_GZIP_RATIO {
            let cause = format!(
                "the gzip stream is too large: it unpacks to over 1 GiB and {MAX_GZIP_RATIO} times \
                 its size, which is the limit; if you trust it, unpack it first"
            );
            return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
        }
        let is_suspicious = self.unpacked > 1 << 22 && ratio > MAX_GZIP_RATIO / 10;
        if let Some(head) = self.untried_head.take_if(|_| is_suspicious) {
            let (mut trial, mut scratch) = (Unpacker::new(Box::new(&head[..])), vec![0; 1 << 18]);
            loop {
                match trial.read(&mut scratch) {
                    Err(error) if error.kind() == ErrorKind::FileTooLarge => return Err(error),
                    // Any other error will be met again, unless it is only that `head` has run out.
                    Ok(0) | Err(_) => break,
                    Ok(_) => {}
                }
            }
        }
        Ok(())
    }
}

impl Read for Unpacker<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.read_members(buffer).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::UnexpectedEof => {
                    "the gzip stream ends early: the file is cut off".into()
                }
                ErrorKind::InvalidInput => format!("the gzip stream is damaged: {error}"),
                _ => return error,
            };
            io::Error::new(ErrorKind::InvalidData, cause)
        })?;
        self.unpacked += bytes as u64;
        self.check_size().map(|()| bytes)
    }
}

/// Packs, and never so well that [`unpack`] would refuse the result.
pub(crate) struct Packer<W: Write> {
    encoder: GzEncoder<ByteCounter<W>>,
    unpacked: u64,
}

impl<W: Write> Packer<W> {
    /// On pattern files, gzip's usual 6 takes three times as long and saves a tenth or two.
    const LEVEL: u32 = 3;

    pub(crate) fn new(output: W) -> Self {
        let encoder =
            GzEncoder::new(ByteCounter { output, bytes: 0 }, Compression::new(Self::LEVEL));
        Packer { encoder, unpacked: 0 }
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        self.encoder.finish()?.output.flush()
    }
}

impl<W: Write> Write for Packer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A flush costs at least five bytes, so one after each small piece brings the ratio down.
        const PIECE: usize = MAX_GZIP_RATIO as usize;
        let is_too_tight = self.unpacked > FREE_GZIP_BYTES / 2
            && self.unpacked / self.encoder.get_ref().bytes.max(1) > MAX_GZIP_RATIO * 9 / 10;
        let piece = if is_too_tight { PIECE } else { 1 << 20 };
        let written = self.encoder.write(&bytes[..bytes.len().min(piece)])?;
        self.unpacked += written as u64;
        if is_too_tight {
            self.encoder.flush()?;
        }
        Ok(written)
    }

    /// Only [`Packer::finish`] makes the output whole.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct ByteCounter<W> {
    output: W,
    bytes: u64,
}

impl<W: Write> Write for ByteCounter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes).inspect(|&written| self.bytes += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
