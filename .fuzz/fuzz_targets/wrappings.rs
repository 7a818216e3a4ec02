//! Finding the format, and what may be round it: a paste, UTF-16 and gzip, whole or damaged.
#![no_main]

use std::io::Write;

use cellerity::PatternFile;
use flate2::Compression;
use flate2::write::GzEncoder;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    cellerity_fuzz::check_file("", bytes);

    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    let packed = encoder.finish().unwrap();
    // What is packed already is refused if it is packed again.
    if !bytes.starts_with(&packed[..2]) && !bytes.starts_with(b"PK") {
        assert_eq!(PatternFile::read(&packed[..], None).ok(), PatternFile::read(bytes, None).ok());
    }
});
