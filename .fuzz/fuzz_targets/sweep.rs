#![no_main]

use cellerity::ecology::{Model, Sweep};

const FILE: &str = include_str!("../../crates/cellerity/tests/library/data/sweep-version-1.json");

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    if let Ok(sweep) = Sweep::read(cellerity_fuzz::with_value(FILE, input).as_bytes()) {
        let mut written = Vec::new();
        sweep.write(&mut written).unwrap();
        assert_eq!(Sweep::read(&written[..]).unwrap().points(), sweep.points());
    }
    if let Ok(model) = Model::default().with_table(input.1) {
        model.check().unwrap();
    }
});
