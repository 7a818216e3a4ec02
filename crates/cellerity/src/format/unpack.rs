//! From a file's bytes to its text: undoing gzip and UTF-16.

use std::io::{self, BufReader, Cursor, ErrorKind, Read, Take};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::limits::{FREE_GZIP_BYTES, MAX_GZIP_RATIO};

pub(super) const GZIP_MAGIC: &[u8] = &[0x1f, 0x8b];

/// UTF-16 with a byte order mark becomes UTF-8. Any other text is passed on as it is.
pub(super) fn unpack<'a>(mut input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut head = Vec::new();
    input.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut head)?;
    let bytes: Box<dyn Read + 'a> = if head == GZIP_MAGIC {
        input.by_ref().take(FREE_GZIP_BYTES / MAX_GZIP_RATIO).read_to_end(&mut head)?;
        refuse_bomb(&head)?;
        Box::new(Gunzip::new(Cursor::new(head).chain(input)))
    } else {
        Box::new(Cursor::new(head).chain(input))
    };
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)))
}

/// Unpacking is much faster than parsing, so a file that starts out suspiciously well packed is
/// first only unpacked. `head` is long enough to reach the limit at that rate.
fn refuse_bomb(head: &[u8]) -> io::Result<()> {
    let mut gunzip = Gunzip::new(head);
    let mut scratch = vec![0; 1 << 18];
    loop {
        match gunzip.read(&mut scratch) {
            Err(error) if error.kind() == ErrorKind::FileTooLarge => return Err(error),
            // Any other error will be met again, unless it is only that `head` has run out.
            Ok(0) | Err(_) => return Ok(()),
            Ok(_) if gunzip.unpacked > 1 << 20 && !gunzip.is_suspicious() => return Ok(()),
            Ok(_) => {}
        }
    }
}

struct Gunzip<R> {
    decoder: MultiGzDecoder<BufReader<Take<R>>>,
    unpacked: u64,
}

impl<R: Read> Gunzip<R> {
    fn new(input: R) -> Self {
        // What is left of a limit that is never reached tells how much has been read.
        Gunzip { decoder: MultiGzDecoder::new(BufReader::new(input.take(u64::MAX))), unpacked: 0 }
    }

    fn is_suspicious(&self) -> bool {
        let packed = u64::MAX - self.decoder.get_ref().get_ref().limit();
        self.unpacked / MAX_GZIP_RATIO > packed
    }
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.decoder.read(buffer).map_err(|error| {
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
        if self.unpacked > FREE_GZIP_BYTES && self.is_suspicious() {
            let cause = format!(
                "the gzip stream is too large: it unpacks to over 1 GiB and over {MAX_GZIP_RATIO} \
                 times its size, which is the limit; if you trust it, unpack it first"
            );
            return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
        }
        Ok(bytes)
    }
}
