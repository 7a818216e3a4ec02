//! `.rule` files: reading them, finding them, and tables that are hard to compile.

use std::fs;

use crate::common::{on, random_grid, reference};
use cellerity::{EngineKind, Error, Options, PatternReader, Rule, evolve};

const TABLE: &str = "@RULE Fill\n\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n\
                     var a={1,2}\n0,a,0,0,0,a\n100002\n\n@COLORS\n0 0 0 255 255 255\n0 9 8 7 grey\n7 1 1 1\n";
const TREE: &str = "@RULE Shift\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n\
                    1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 4\n4 5 5\n5 6 7\n";

#[test]
fn a_file_means_the_same_however_it_is_typed() {
    let rule = Rule::from_rule_file(TABLE).unwrap();
    let colours = [0, 1, 2, 3].map(|state| rule.color(state));
    assert_eq!(colours, [Some([9, 8, 7]), Some([0; 3]), Some([255; 3]), None]);
    for text in [
        TABLE.replace('\n', "\r\n"),
        TABLE.replace('\n', "\r"),
        TABLE.replace('\n', " # remark\n\n\t"),
        TABLE.replace(',', " , ").replace(':', ": ").replace('=', " = "),
        TABLE.replace("neighborhood:vonN", "neighbourhood:vonn"),
        TABLE.replace("0,0,0,a", "0x,0,0;,a,2,1").replace("100002", "1000021 remark"),
        format!("\u{feff}{TABLE}@ICONS\nXPM\n{}", &TREE[12..]),
    ] {
        assert_eq!(Rule::from_rule_file(&text).unwrap(), rule, "{text}");
    }
}

#[test]
fn a_fault_is_given_with_its_line() {
    for (text, old, new, at, because) in [
        (TABLE, "@RULE Fill", "", 1, "no @RULE line"),
        (TABLE, "Fill", "../x", 1, "needs a name"),
        (TABLE, "@TABLE", "@TABEL", 1, "no @TABLE and no @TREE"),
        (TABLE, "n_states:3", "n_states:257", 4, "from 2 to 256"),
        (TABLE, "n_states:3", "", 7, "expected n_states:"),
        (TABLE, "vonNeumann", "Margolus", 5, "\"Margolus\" is not a neighborhood (Moore, "),
        (TABLE, "rotate4", "rotate8", 6, "not a symmetry of this neighborhood"),
        (TABLE, "{1,2}", "{1,3}", 7, "from 0 to 2, not \"3\""),
        (TABLE, "{1,2}", "{}", 7, "expected a variable"),
        (TABLE, "0,a,0,0,0,a", "0,b,0,0,0,1", 8, "\"b\" is no state and no variable"),
        (TABLE, "0,a,0,0,0,a", "0,1,0,0,0,a", 8, "not an input"),
        (TABLE, "100002", "10002", 9, "needs 6 entries, not 5"),
        (TABLE, "100002", "000002", 3, "state 0 must stay 0"),
        (TREE, "=4", "=6", 4, "4 or 8"),
        (TREE, "=9", "=10", 5, "has 9 nodes, not 10"),
        (TREE, "1 1 1", "1 1 2", 7, "a state must be from 0 to 1"),
        (TREE, "3 2 2", "3 2 1", 10, "node 1 is not an earlier one of level 2"),
        (TREE, "3 2 2", "3 2", 10, "needs 3 numbers"),
        (TREE, "5 6 7", "4 4 5", 14, "must be the root"),
    ] {
        match Rule::from_rule_file(&text.replace(old, new)) {
            Err(Error::RuleFile { line, cause, .. }) => {
                assert!(line == at && cause.contains(because), "{new}: {line}: {cause}");
            }
            other => panic!("{new}: {other:?}"),
        }
    }
}

#[test]
fn a_name_is_looked_for_in_each_folder_in_turn_and_before_the_built_in_ones() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    fs::write(first.path().join("Fill.rule"), TABLE).unwrap();
    fs::write(first.path().join("Wrong.rule"), TABLE).unwrap();
    for name in ["Fill", "Seeds"] {
        fs::write(second.path().join(format!("{name}.rule")), TREE.replace("Shift", name)).unwrap();
    }
    let folders = [first.path().to_owned(), second.path().to_owned()];
    let find = |text: &str| Rule::parse_in(text, &folders).map_err(|error| error.to_string());
    let rule = find("Fill:T8").unwrap();
    assert_eq!((rule.states(), find(&rule.to_string())), (3, Ok(rule)));
    assert_eq!(find("Seeds").unwrap().to_string(), "Seeds");
    assert!(find("Fil").unwrap_err().contains("did you mean \"Fill\"?"));
    assert!(find("Wrong").unwrap_err().contains("Wrong.rule\", line 1: @RULE \"Fill\" must match"));

    let mut reader = PatternReader::new().with_rule_folder(second.path());
    let mut universe =
        reader.read_universe(&b"x = 1, y = 1, rule = Fill\no!"[..], &Options::default()).unwrap();
    universe.advance(7u64).unwrap();
    assert_eq!(universe.bounding_box().unwrap().to_string(), "1 x 1 at (0, 7)");
    let outside = format!("x = 1, y = 1, rule = {}\no!", first.path().join("Fill").display());
    assert!(reader.read(outside.as_bytes()).is_err());
}

#[test]
fn old_tables_and_trees_are_found_and_saved_as_rule_files() {
    let folder = tempfile::tempdir().unwrap();
    let folders = [folder.path().to_owned()];
    let table = TABLE.split_once("@TABLE\n").unwrap().1;
    let tree = TREE.split_once("@TREE\n").unwrap().1;
    for (file, text, whole) in
        [("Fill.table", table, TABLE), ("Shift.TREE", tree, TREE), ("Shift.RULE", TREE, TREE)]
    {
        let (path, expected) = (folder.path().join(file), Rule::from_rule_file(whole).unwrap());
        fs::write(&path, text).unwrap();
        let by_name = Rule::parse_in(&expected.to_string(), &folders).unwrap();
        assert_eq!(Rule::from_source(&by_name.source()).unwrap(), expected);
        let by_path = Rule::life().overridden(&format!("{}:T8", path.display()), &[]).unwrap();
        assert_eq!(by_path, expected.overridden(":T8", &[]).unwrap());
        fs::remove_file(path).unwrap();
    }
    let error = Rule::read_rule_file("Fill.table", table.replace("{1,2}", "{}").as_bytes());
    assert!(matches!(error, Err(Error::RuleFile { line: 4, .. })), "{error:?}");
}

#[test]
fn a_file_of_only_colours_paints_the_rule_of_its_name() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let folders = [first.path().to_owned(), second.path().to_owned()];
    fs::write(second.path().join("Fill.rule"), TABLE).unwrap();
    let looks = |name: &str| format!("@RULE {name}\n@COLORS\n1 9 9 1\n@ICONS\ncircles\n");
    for name in ["BriansBrain", "WireWorld", "Fill"] {
        let plain = Rule::parse_in(name, &folders).unwrap();
        let text = format!("x = 1, y = 1, rule = {name}\nB!\n{}", looks(name));
        let embedded = PatternReader::new().with_rule_folder(second.path()).read(text.as_bytes());
        fs::write(first.path().join(format!("{name}.rule")), looks(name)).unwrap();
        for rule in [Rule::parse_in(name, &folders).unwrap(), embedded.unwrap().rule] {
            assert_eq!((&rule, rule.color(1)), (&plain, Some([9, 9, 1])));
            assert_eq!(rule.color(2), plain.color(2));
        }
    }
    fs::write(first.path().join("Alone.rule"), looks("Alone")).unwrap();
    let error = Rule::parse_in("Alone", &folders).unwrap_err().to_string();
    assert!(error.contains("Alone.rule") && error.contains("no @TABLE and no @TREE"), "{error}");
}

/// Its transitions overlap in so many ways that one tree for all would have millions of nodes.
#[test]
fn a_table_with_no_small_tree_gives_the_reference_cells() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut text = String::from(
        "@RULE Hard\n@TABLE\nn_states:12\nneighborhood:Moore\nsymmetries:none\n0,0,0,0,0,0,0,0,0,0\n",
    );
    for _ in 0..40 {
        for name in 'a'..='i' {
            let states: Vec<_> = (0..12).map(|_| rng.u8(..12).to_string()).collect();
            text += &format!("var {name}={{{}}}\n", states.join(","));
        }
        text += &format!("a,b,c,d,e,f,g,h,i,{}\n", rng.u8(..12));
    }
    let (rule, start) = (Rule::from_rule_file(&text).unwrap(), random_grid(rng, 40, 40, 12));
    let [expected, cells] = [reference(), on(EngineKind::Dense)].map(|options| {
        let mut grids = [start.clone()];
        evolve(&mut grids, &rule, 3u64, &options).map(|()| grids).unwrap()
    });
    assert!(cells == expected && cells[0] != start);
}

#[test]
fn a_rule_after_the_cells_is_used_and_saved_with_them() {
    for name in ["Shift", "WireWorld", "HighLife"] {
        let text = format!("x = 1, y = 1, rule = {name}:T9,9\no!\n{}", TREE.replace("Shift", name));
        let mut universe = crate::common::load(&text);
        universe.advance(1u64).unwrap();
        let mut universe = crate::common::load(&crate::common::saved(&universe));
        universe.advance(2u64).unwrap();
        assert_eq!(universe.bounding_box().unwrap().to_string(), "1 x 1 at (0, 3)");
        for (old, new, because) in
            [("o!", "B!", "state 2 in a two-state"), ("=9", "=8", "@RULE block, line 5")]
        {
            let error = PatternReader::new()
                .read_universe(text.replace(old, new).as_bytes(), &Options::default());
            assert!(
                error.as_ref().is_err_and(|error| error.to_string().contains(because)),
                "{error:?}"
            );
        }
    }
}

#[test]
fn a_rule_after_the_cells_can_have_more_states_than_its_namesake() {
    let text = format!("x = 1, y = 1, rule = Seeds\nB!\n{}", TABLE.replace("Fill", "Seeds"));
    assert_eq!(crate::common::load(&text).rule().states(), 3);
}

#[test]
fn a_saved_file_opens_under_the_rule_that_ran() {
    let text = format!("x = 1, y = 1, rule = Shift\no!\n{TREE}");
    for (given, is_kept) in [(TREE.into(), true), (TABLE.replace("Fill", "Shift"), false)] {
        let mut reader = PatternReader::new().with_rule(Rule::from_rule_file(&given).unwrap());
        let universe = reader.read_universe(text.as_bytes(), &Options::default()).unwrap();
        let saved = crate::common::saved(&universe);
        assert_eq!((saved.matches("@RULE").count(), reader.warnings().is_empty()), (1, is_kept));
        assert_eq!(crate::common::load(&saved).rule(), universe.rule());
    }
    assert_eq!(
        Rule::from_rule_file(&TABLE.replace("Fill", "W110")).unwrap().to_string(),
        "W110.rule"
    );
}
