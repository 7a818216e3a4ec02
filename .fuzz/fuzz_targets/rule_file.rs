#![no_main]

use cellerity::{EngineKind, Error, Options, Rule, Soup, Universe};

// The starts of the sections are supplied, since they are hard to come upon.
libfuzzer_sys::fuzz_target!(|text: &str| {
    for start in [
        "",
        "@RULE F\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n",
        "@RULE F\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n",
        "@RULE F\n@LOOKUP\ngrid square\nvalues 0 1\ncells 0,0,1\nnode 0 1\n",
        "@RULE F\n@LOOKUP\ngrid line\nvalues 0 1\ncells 0,0,1\nnode 0 1\n",
    ] {
        match Rule::from_rule_file(&format!("{start}{text}")) {
            Ok(rule) => {
                // A rule in which state 0 is not still needs a board.
                let board = cellerity::Topology::torus(8, 8).unwrap();
                let is_looked_up = start.contains("@LOOKUP");
                let rule = if is_looked_up { rule.with_topology(board) } else { rule };
                let [plain, compiled] = [EngineKind::Reference, EngineKind::Dense].map(|engine| {
                    let options = Options::default().with_engine(engine);
                    let mut universe = Universe::from_soup(&Soup::new(6, 6)?, &rule, &options)?;
                    universe.advance(1).and_then(|()| universe.pattern())
                });
                assert_eq!(plain.unwrap(), compiled.unwrap());
            }
            Err(Error::RuleFile { line, .. }) => assert!(line > 0),
            Err(other) => assert!(other.to_string().contains("at most 2000"), "{other}"),
        }
    }
});
