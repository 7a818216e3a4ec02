#![no_main]

use cellerity::{Error, Options, Rule, Soup, Universe};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match text.parse::<Rule>() {
        Ok(rule) => {
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
            let options = Options::default().with_threads(1).with_memory(1 << 16);
            if let Ok(mut universe) =
                Universe::from_soup(&Soup::new(3, 3).unwrap(), &rule, &options)
            {
                let _ = universe.advance(2);
            }
        }
        Err(Error::Rule { position, .. }) => assert!(position <= text.chars().count() + 1),
        Err(Error::RuleFile { .. }) => {}
        Err(other) => panic!("an error with no position: {other}"),
    }
});
