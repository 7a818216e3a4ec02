//! Zip archives: damaged ones, and whole ones with any pattern, name and rule file.
#![no_main]

use std::io::{Cursor, Write};

use cellerity::PatternFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

fn zip(files: &[(&str, &[u8])]) -> Option<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        writer.start_file(*name, options).ok()?;
        writer.write_all(bytes).ok()?;
    }
    Some(writer.finish().ok()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read = |bytes: &[u8]| PatternFile::read(bytes, None).ok();
    cellerity_fuzz::check_file("", bytes);
    if !bytes.starts_with(b"PK") {
        assert_eq!(read(&zip(&[("a.rle", bytes)]).unwrap()), read(bytes));
    }
    let (dot, name) = (b"x = 1, y = 1, rule = F\no!", String::from_utf8_lossy(bytes));
    for other in ["F.rule", "F.table", "F.tree", &name] {
        if let Some(archive) = zip(&[("a.rle", dot), (other, bytes)]) {
            cellerity_fuzz::check_file("", &archive);
        }
    }
});
