#![no_main]

use cellerity::ecology::{Model, Sweep};

const FILE: &str = include_str!("../../crates/cellerity/tests/sweep-version-1.json");

// A file is hard to come upon, so the text takes the place of a line in one.
libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let (mut lines, text) = (FILE.lines().collect::<Vec<_>>(), input.1);
    let place = usize::from(input.0) % lines.len();
    let key = lines[place].split_inclusive(':').next().unwrap_or_default();
    let line = format!("{key}{text}");
    lines[place] = &line;
    if let Ok(sweep) = Sweep::read(lines.concat().as_bytes()) {
        let mut written = Vec::new();
        sweep.write(&mut written).unwrap();
        assert_eq!(Sweep::read(&written[..]).unwrap().points(), sweep.points());
    }
    if let Ok(model) = Model::default().with_table(text) {
        model.check().unwrap();
    }
});
