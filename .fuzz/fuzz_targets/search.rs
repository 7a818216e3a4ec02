#![no_main]

use cellerity::Search;

const START: &str = r#"{"format":"cellerity-search","version":1,"rule":"B3/S23","symmetry":"C1",
"max_generations":9,"max_population":9,"#;
const END: &str =
    r#""objects":{"xs4_33":1},"samples":{"xs4_33":["a0"]},"longest_lived":[],"cut_off":{}}"#;
const COUNTED: &str = r#""soups":2,"counted":[{"seed":"a","first":0,"soups":2}],"#;

// Most of a file is supplied, since that is hard to come upon.
libfuzzer_sys::fuzz_target!(|text: &str| {
    for file in [text.into(), format!("{START}{text}{END}"), format!("{START}{COUNTED}{text}")] {
        if let Ok(search) = Search::read(file.as_bytes()) {
            let mut written = Vec::new();
            search.write(&mut written).unwrap();
            assert_eq!(Search::read(&written[..]).unwrap(), search);
        }
    }
});
