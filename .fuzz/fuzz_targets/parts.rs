#![no_main]

use std::{env, fs, process};

use cellerity::{Options, PatternFile, Universe, open_pattern};

const STORED: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/cellerity-cli/tests/version-1.parts");
const CELLS: &str = "cells-8007afa1557f2ad5";

// A save is hard to come upon, so the text takes the place of a value in the index of one.
libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let folder = env::temp_dir().join(format!("cellerity-fuzz-{}.parts", process::id()));
    fs::create_dir_all(folder.join(CELLS)).unwrap();
    fs::copy(format!("{STORED}/{CELLS}/0.cells"), folder.join(CELLS).join("0.cells")).unwrap();
    let index = fs::read_to_string(format!("{STORED}/index.json")).unwrap();
    let mut lines: Vec<_> = index.lines().collect();
    let place = usize::from(input.0) % lines.len();
    let line =
        format!("{}{}", lines[place].find(':').map_or("", |at| &lines[place][..=at]), input.1);
    lines[place] = &line;
    fs::write(folder.join("index.json"), lines.concat()).unwrap();

    let streamed = open_pattern(&folder).and_then(|bytes| PatternFile::read(bytes, None));
    if let (Ok(universe), Ok(file)) = (Universe::from_parts(&folder, &Options::default()), streamed)
    {
        assert_eq!(universe.pattern().unwrap(), file.pattern);
    }
    fs::remove_dir_all(folder).unwrap();
});
