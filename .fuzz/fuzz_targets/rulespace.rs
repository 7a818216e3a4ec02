#![no_main]

use cellerity::rulespace::RuleSpace;

const FILE: &str =
    include_str!("../../crates/cellerity/tests/library/data/rulespace-version-1.json");

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    if let Ok(space) = RuleSpace::read(cellerity_fuzz::with_value(FILE, input).as_bytes()) {
        let mut written = Vec::new();
        space.write(&mut written).unwrap();
        assert_eq!(RuleSpace::read(&written[..]).unwrap(), space);
        space.write_csv(std::io::sink()).unwrap();
    }
});
