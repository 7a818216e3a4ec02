//! Zip archives of patterns and rule files.

use std::fs;
use std::io::{Cursor, Write};

use cellerity::{Error, Options, PatternFile, Rule, Universe};
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const TABLE: &str = "n_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n010002\n";
const DOT: &str = "x = 1, y = 1, rule = Ring:T9,9\nA!";

fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn refusal(bytes: &[u8]) -> String {
    PatternFile::read(bytes, None).unwrap_err().to_string()
}

#[test]
fn the_one_pattern_is_read_under_the_nearest_rule_file() {
    let bundle = zip(&[
        ("other/Ring.rule", "@RULE Ring\n@TABLE\nbroken"),
        ("__MACOSX/demo/._dot.rle", "\0\0"),
        ("demo/notes.txt", "o!"),
        ("demo/build.lua", "g.parse('3o!')"),
        ("demo/dot.rle", DOT),
        ("demo/Ring.table", TABLE),
    ]);
    let mut universe = Universe::read(&bundle[..], None, &Options::default()).unwrap();
    universe.advance(1).unwrap();
    let saved = crate::common::load(&crate::common::saved(&universe));
    assert_eq!((saved.rule(), saved.population()), (universe.rule(), 5.into()));
    assert_eq!((saved.rule().to_string(), saved.rule().states()), ("Ring:T9,9".into(), 3));

    let file = PatternFile::read(&bundle[..], Some(&Rule::life())).unwrap();
    assert_eq!(file.rule.to_string(), "B3/S23:T9,9");
}

#[test]
fn plain_text_and_gzip_can_be_the_pattern() {
    for files in [
        [("README.txt", b"**".to_vec()), ("row.txt", b"***".to_vec())],
        [("notes.txt", b"**".to_vec()), ("row.RLE.gz", gzip(b"3o!"))],
    ] {
        assert_eq!(PatternFile::read(&zip(&files)[..], None).unwrap().pattern.population(), 3);
    }
}

#[test]
fn one_of_several_patterns_is_named_by_a_path_into_the_archive() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("all.zip");
    let files =
        [("a/dot.rle", DOT), ("b/dot.rle", "2o!"), ("b/\u{1b}.cells", "OOO"), ("c.txt", "****")];
    fs::write(&path, zip(&files)).unwrap();
    fs::write(folder.path().join("Ring.table"), TABLE).unwrap();
    let names = r#""a/dot.rle", "b/dot.rle", "b/\u{1b}.cells""#;
    for (name, ending) in [
        (path.clone(), names),
        (path.join("none.rle"), names),
        (path.join("dot.rle"), r#"with its folder: "a/dot.rle", "b/dot.rle""#),
    ] {
        let error = PatternFile::open(name).unwrap_err().to_string();
        assert!(error.ends_with(ending), "{error}");
    }
    for (name, cells) in [("a/dot.rle", 1), ("b/dot.rle", 2), ("\u{1b}.cells", 3), ("c.txt", 4)] {
        assert_eq!(Universe::open(path.join(name)).unwrap().population(), cells, "{name}");
    }
}

#[test]
fn damage_is_found() {
    let whole = zip(&[("row.rle", "x = 30, y = 1\n30o!")]);
    for length in 4..whole.len() {
        assert!(refusal(&whole[..length]).contains("damaged or cut off"), "{length}");
    }
    let row = PatternFile::read(&whole[..], None).unwrap();
    for place in 4..whole.len() {
        let mut damaged = whole.clone();
        damaged[place] ^= 1;
        assert!(
            PatternFile::read(&damaged[..], None).ok().is_none_or(|file| file == row),
            "{place}"
        );
    }
    assert!(refusal(&zip(&[("init.lua", "3o!")])).contains("it has a script"));
    let mut bzipped = whole.clone();
    let directory = whole.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    (bzipped[8], bzipped[directory + 10]) = (12, 12);
    assert!(refusal(&bzipped).contains("other than deflate"));
    assert!(refusal(&gzip(&whole)).contains("packed again"));
    let error = refusal(&zip(&[("dot.rle", DOT), ("Ring.table", "n_states:1")]));
    assert!(error.contains("\"Ring.table\", line 1: n_states"), "{error}");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let claiming = |size: u32| {
        let mut bundle = zip(&[("row.rle", "o".repeat(1 << 20))]);
        let entry = bundle.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        bundle[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
        refusal(&bundle)
    };
    assert!(claiming(1 << 31).contains("unpacks to over 1 GiB"));
    assert!(claiming(10).contains("damaged"));

    let rng = &mut fastrand::Rng::with_seed(1);
    let noise: Vec<_> = (0..1 << 21).map(|_| rng.u8(..)).collect();
    let bundle = zip(&[("row.rle", b"3o!".to_vec()), ("photo.jpg", noise)]);
    let outcome = Universe::read(&bundle[..], None, &Options::default().with_memory(1 << 20));
    assert!(matches!(outcome, Err(Error::OutOfMemory { .. })), "{outcome:?}");
}
