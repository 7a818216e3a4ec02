#![no_main]

use cellerity::find::{Finder, Speed, Template};

const FILE: &str = include_str!("../../crates/cellerity/tests/library/data/find-version-1.json");

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    if let Ok(template) = input.1.parse::<Template>() {
        assert_eq!(template.to_string().parse::<Template>().unwrap(), template);
    }
    if let Ok(speed) = input.1.parse::<Speed>() {
        assert_eq!(speed.to_string().parse::<Speed>().unwrap(), speed);
    }
    if let Ok(finder) = Finder::read(cellerity_fuzz::with_value(FILE, input).as_bytes()) {
        let mut written = Vec::new();
        finder.write(&mut written).unwrap();
        assert_eq!(Finder::read(&written[..]).unwrap().branches(), finder.branches());
    }
});
