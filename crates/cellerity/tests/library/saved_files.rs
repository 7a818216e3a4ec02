//! What is saved goes on as the same run, and a cut-off file is never taken for a whole one.

use std::fs;

use cellerity::{
    Error, Format, Limits, Options, Pattern, PatternFile, PatternReader, Rule, Search, Symmetry,
    Universe, open_pattern,
};

/// WireWorld's name, with a fifth state and other transitions.
const OTHER_WIRE_WORLD: &str = "@RULE WireWorld\n# not Silverman's\n@TABLE\nn_states:5\n\
    neighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,4\n1,0,0,0,0,2\n4,0,0,0,0,1\n";

fn written(file: &PatternFile, format: Format) -> String {
    let mut text = Vec::new();
    file.write(&mut text, format).unwrap();
    String::from_utf8(text).unwrap()
}

fn acorn_at(generation: u64) -> PatternFile {
    let mut universe =
        Universe::read(open_pattern("acorn").unwrap(), None, &Options::default()).unwrap();
    universe.advance(generation).unwrap();
    universe.pattern_file().unwrap()
}

fn under_other_wire_world() -> PatternFile {
    let cells = Pattern::from_cell_states([(0, 0, 1), (3, 0, 4), (20, 9, 2)]).unwrap();
    let mut file = PatternFile::new(cells, Rule::from_rule_file(OTHER_WIRE_WORLD).unwrap());
    file.metadata.comments = vec!["mine".into()];
    file
}

#[test]
fn a_file_that_is_cut_at_any_byte_is_refused_or_whole() {
    let on_a_board = "x = 9, y = 2, rule = RPS:T12,12\nAB.$9B!".parse().unwrap();
    let empty = PatternFile::new(Pattern::default(), "B36/S23".parse().unwrap());
    for file in [acorn_at(0), acorn_at(1000), under_other_wire_world(), on_a_board, empty] {
        for format in [Format::Rle, Format::Macrocell] {
            let text = written(&file, format);
            for length in 0..=text.len() {
                let cut = &text.as_bytes()[..length];
                let is_whole = length >= text.trim_end().len();
                assert_eq!(
                    PatternFile::read(cut, None).ok().as_ref(),
                    is_whole.then_some(&file),
                    "{:?}",
                    &text[..length]
                );
                let given = Some(&file.rule);
                assert_eq!(Universe::read(cut, given, &Options::default()).is_ok(), is_whole);
            }
        }
    }
}

#[test]
fn other_programs_files_are_refused_where_the_cut_shows() {
    let whole = written(&acorn_at(1000), Format::Macrocell);
    let lines: Vec<_> = whole.lines().skip(1).filter(|line| *line != "#END").collect();
    for banner in ["[M2] (golly 3.3)", "[M2] (cellerity 0.1.0)"] {
        let read =
            |lines: &[&str]| format!("{banner}\n{}\n", lines.join("\n")).parse::<PatternFile>();
        assert_eq!(read(&lines).unwrap(), acorn_at(1000));
        for length in lines.iter().take_while(|line| line.starts_with('#')).count() + 1..lines.len()
        {
            let error = read(&lines[..length]).unwrap_err().to_string();
            assert!(error.contains("cut off"), "{error}");
        }
        assert!(read(&lines[..1]).unwrap().pattern.is_empty());
    }
    let glider = "x = 3, y = 3\nbo$2bo$2o";
    assert_eq!(glider.parse::<Pattern>().unwrap().population(), 4);
    let error = format!("#CXRLE Pos=0,0\n{glider}").parse::<Pattern>().unwrap_err().to_string();
    assert!(error.contains("cut off"), "{error}");
}

#[test]
fn a_saved_file_brings_its_rule_file() {
    let (folder, other) = (tempfile::tempdir().unwrap(), under_other_wire_world());
    let stock: PatternFile = "x = 3, y = 1, rule = WireWorld:T20,20\nABC!".parse().unwrap();
    fs::write(folder.path().join("WireWorld.rule"), OTHER_WIRE_WORLD).unwrap();
    for format in [Format::Rle, Format::Macrocell] {
        for (file, warnings) in [(&other, 0), (&stock, 1)] {
            let text = written(file, format);
            assert_eq!(text.parse::<PatternFile>().unwrap(), *file);
            assert_eq!(written(&text.parse().unwrap(), format), text);

            let mut beside = PatternReader::new().with_rule_folder(folder.path());
            assert_eq!(beside.read(text.as_bytes()).unwrap(), *file);
            assert_eq!((beside.has_embedded_rule(), beside.warnings().len()), (true, warnings));
        }
        // A rule that is given takes the place of the saved one, text and all.
        let mut reader = PatternReader::new().with_rule_text("/2/5").unwrap();
        let changed = reader.read(written(&other, format).as_bytes()).unwrap();
        assert!(reader.has_changed_rule() && !written(&changed, format).contains("@RULE"));
        for (given, is_changed) in [(&other.rule, true), (&stock.rule, false)] {
            let mut reader = PatternReader::new().with_rule(given.clone());
            reader.read(written(&stock, format).as_bytes()).unwrap();
            assert_eq!(reader.has_changed_rule(), is_changed);
        }
    }
}

#[test]
fn a_rule_with_no_board_keeps_the_files() {
    let on_a_torus: PatternFile = "x = 3, y = 1, rule = B3/S23:T30,20\n3o!".parse().unwrap();
    for text in [
        written(&on_a_torus, Format::Rle),
        written(&on_a_torus, Format::Macrocell),
        "x = 3, y = 1, rule = No/Such/Rule:T30,20\n3o!".into(),
        "#MCell\n#RULE 23/3\n#BOARD 30x20\n#WRAP 1\n#L 3A".into(),
    ] {
        for (given, rule) in [
            ("HighLife", "B36/S23:T30,20"),
            ("HighLife:T0,0", "B36/S23"),
            ("HighLife:P40", "B36/S23:P40,40"),
        ] {
            let by_text = PatternReader::new().with_rule_text(given).unwrap().read(text.as_bytes());
            let by_value = PatternFile::read(text.as_bytes(), Some(&given.parse().unwrap()));
            for file in [by_text, by_value] {
                assert_eq!(file.unwrap().rule.to_string(), rule, "{text}");
            }
        }
    }
}

#[test]
fn an_apgcode_is_life_only_if_its_cells_do_there_what_it_says() {
    for code in
        ["xq5_27", "xs3_7", "xp4_7", "xq2_7", "xp4_153", "xq8_153", "xp0_7", "xp99999999999_7"]
    {
        assert!(matches!(code.parse::<PatternFile>(), Err(Error::RuleNeeded(_))), "{code}");
        let on_a_board = PatternReader::new().with_rule_text(":T30").unwrap().read(code.as_bytes());
        assert!(on_a_board.is_err(), "{code}");
        assert!(PatternFile::read(code.as_bytes(), Some(&Rule::life())).is_ok(), "{code}");
    }
    for code in ["xs0_0", "xs4_33", "xp2_7", "xq4_153", "xp15_4r4z4r4"] {
        assert_eq!(code.parse::<PatternFile>().unwrap().rule, Rule::life());
    }
}

#[test]
fn a_bare_pattern_is_not_parsed_from_text_with_another_rule() {
    for rule in ["B36/S23", "B3/S23:T30,20"] {
        let text = format!("x = 3, y = 1, rule = {rule}\n3o!");
        assert!(text.parse::<Pattern>().unwrap_err().to_string().contains("PatternFile"));
        assert_eq!(text.parse::<PatternFile>().unwrap().rule.to_string(), rule);
    }
}

/// Two states, in which only cells with this many neighbours survive.
fn thinning(survivors: &str) -> String {
    let live =
        |count: usize| (0..4).map(|at| if at < count { '1' } else { '0' }).collect::<String>();
    let deaths = (0..=4).filter(|count| !survivors.contains(&count.to_string()));
    let table: String = deaths.map(|count| format!("1{}0\n", live(count))).collect();
    format!("@RULE Thin\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n{table}")
}

fn search_under(rule: &Rule, first: u64) -> Search {
    let mut search = Search::new(rule, Symmetry::default(), &Limits::default()).unwrap();
    search.run("abc", first..first + 3, &Options::default()).unwrap();
    search
}

#[test]
fn a_search_keeps_its_rule_file_and_refuses_another_of_that_name() {
    let [one, other] = ["23", "12"].map(|set| Rule::from_rule_file(&thinning(set)).unwrap());
    let mut json = Vec::new();
    search_under(&one, 0).write(&mut json).unwrap();
    let mut saved = Search::read(&json[..]).unwrap();
    assert_eq!(saved, search_under(&one, 0));
    assert!(saved.clone().with_rule(&other).is_err());
    let error = saved.merge(&search_under(&other, 3)).unwrap_err().to_string();
    assert!(error.contains("another rule of that name"), "{error}");
    saved.merge(&search_under(&one, 3)).unwrap();

    // The first release wrote only the name.
    let mut by_name: serde_json::Value = serde_json::from_slice(&json).unwrap();
    by_name.as_object_mut().unwrap().remove("rule_file").unwrap();
    let mut old = Search::read(by_name.to_string().as_bytes()).unwrap();
    old.merge(&search_under(&one, 3)).unwrap();
    assert_eq!(old, saved);
}

#[test]
fn a_soups_name_replays_it_under_its_rule() {
    let folders = ["23", "12"].map(|set| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("Thin.rule"), thinning(set)).unwrap();
        folder
    });
    let replay = |name: &str, folder: usize| {
        PatternReader::new().with_rule_folder(folders[folder].path()).read(open_pattern(name)?)
    };
    let from_a_file = Rule::from_rule_file(&thinning("23")).unwrap();
    let notations = ["Life", "HighLife", "B2/S34H", "R2,C2,S6-9,B7-8,N@fbefbe"];
    for rule in notations.map(|text| text.parse().unwrap()).into_iter().chain([from_a_file.clone()])
    {
        let search = Search::new(&rule, "D2_+1".parse().unwrap(), &Limits::default()).unwrap();
        for text in ["abc7", "C1:a b:7", "line\r7", "é'7"] {
            let name = search.soup_name(text);
            assert!(!name.contains(char::is_control));
            let file = replay(&name, 0).unwrap();
            assert_eq!((file.pattern, &file.rule), (search.symmetry().soup(text), &rule), "{name}");
        }
    }
    assert_eq!(search_under(&Rule::life(), 0).soup_name("abc7"), "soup:C1:abc7");
    let error = replay(&search_under(&from_a_file, 0).soup_name("abc7"), 1).unwrap_err();
    assert!(error.to_string().contains("another rule"), "{error}");
}
