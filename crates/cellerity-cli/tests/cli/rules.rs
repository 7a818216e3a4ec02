//! `cellerity rules`, and finding rule files, through the real program.

use std::fs;

use serde_json::json;

use crate::common::Sandbox;

fn rule_file(name: &str, states: u8) -> String {
    format!(
        "@RULE {name}\nRed \x1b[31m\n@TABLE\nn_states:{states}\nneighborhood:vonNeumann\n\
         symmetries:rotate4\n010001\n@COLORS\n1 255 0 0\n"
    )
}

#[test]
fn every_example_in_the_list_is_of_its_family() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("folder")).unwrap();
    sandbox.write("folder/My.rule", &rule_file("My", 2));
    let (list, text) = (sandbox.run("rules --json").json(), sandbox.run("rules").clean());
    for (key, stem) in [("families", ""), ("topologies", "Life")] {
        for entry in list[key].as_array().unwrap() {
            for example in
                entry["examples"].as_array().unwrap().iter().map(|one| one.as_str().unwrap())
            {
                let family = match entry["name"].as_str().unwrap() {
                    _ if key == "topologies" => "Life-like",
                    "HROT" | "weighted" => "Larger than Life",
                    "Greenberg-Hastings" | "who beats whom" => "cyclic",
                    name => name,
                };
                let told = sandbox.run(&format!("rules {stem}{example} --json")).json();
                assert!(
                    told["family"].as_str().unwrap().starts_with(family) && text.contains(example),
                    "{told}"
                );
            }
        }
    }
    assert_eq!(list["names"]["HighLife"], "B36/S23");
}

#[test]
fn a_rule_is_explained() {
    let expected = "\
rule          B36/S23:T30,20
known as      HighLife
family        Life-like
states        2

A cell's neighbours are the eight cells round it. A dead cell is born with 3 or 6 live
neighbours. A live cell survives with 2 or 3 live neighbours, and otherwise dies.

The board is 30 x 20, a torus: its opposite edges meet.
";
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("rules 23/36:t30,20").clean(), expected);
    sandbox.write("My.rule", &rule_file("My", 2));
    assert!(sandbox.run("rules My").clean().contains("Red \\u{1b}[31m"));
    assert_eq!(sandbox.run("rules My --json").json()["colors"], json!([null, "#ff0000"]));
    sandbox.run("rules Hihglife").assert_fails(1, "did you mean \"HighLife\"?");
}

#[test]
fn a_rule_file_is_saved_alike_whatever_its_line_endings() {
    let sandbox = Sandbox::new();
    let saved = ["\n", "\r\n", "\r"].map(|ending| {
        sandbox.write("My.rule", &rule_file("My", 2).replace('\n', &ending.repeat(2)));
        sandbox.run("run --soup 5 --rule My.rule -g 1 -o -").clean()
    });
    assert!(saved[0].contains("@RULE My\n\n"), "{}", saved[0]);
    assert_eq!([&saved[1], &saved[2]], [&saved[0]; 2]);
}

#[test]
fn a_rule_files_ending_in_capitals_is_taken() {
    let (sandbox, command) = (Sandbox::new(), "run --soup 5 --rule My.RULE:T9 -g 1 --json");
    sandbox.run(command).assert_fails(1, "there is no file My.RULE");
    sandbox.write("My.RULE", &rule_file("My", 2));
    assert_eq!(sandbox.run(command).json()["rule"], "My:T9,9");
}

#[test]
fn a_rule_file_is_found_beside_the_pattern_and_then_in_the_folder_given() {
    let sandbox = Sandbox::new();
    ["patterns", "rules"]
        .into_iter()
        .for_each(|folder| fs::create_dir(sandbox.path(folder)).unwrap());
    sandbox.write("patterns/dot.rle", "x = 1, y = 1, rule = My:T9,9\no!");
    let states = |more: &str| {
        let summary = sandbox.run(&format!("run patterns/dot.rle -g 1 -o - {more}")).clean();
        if summary.contains("3A") { 3 } else { usize::from(summary.contains("3o")) * 2 }
    };
    sandbox.run("run patterns/dot.rle -g 1").assert_fails(1, "no rule file named My.rule");
    sandbox.run("run patterns/dot.rle -g 1 --rules-dir none").assert_fails(1, "no folder none");
    sandbox.write("rules/My.rule", &rule_file("My", 3));
    assert_eq!(states("--rules-dir rules"), 3);
    sandbox.write("patterns/My.rule", &rule_file("My", 2));
    assert_eq!((states("--rules-dir rules"), states("--rule rules/My.rule:T9")), (2, 3));

    assert_eq!(sandbox.run("info patterns/dot.rle -r :K5,6 --json").json()["rule"], "My:K5,6*");

    sandbox.write("patterns/My.rule", &rule_file("My", 1));
    sandbox.run("run patterns/dot.rle -g 1").assert_fails(1, "My.rule\", line 4: n_states must be");
    sandbox.run("info patterns/dot.rle").assert_fails(0, "states are not checked");
}

#[test]
fn a_saved_run_goes_backwards_to_its_start() {
    let sandbox = Sandbox::new();
    let start = sandbox.run("run --soup 9 --rule Critters:T12,10 -g 0 -o -").clean();
    sandbox.run("run --soup 9 --rule Critters:T12,10 -g 77 -o later.mc").clean();
    assert_eq!(sandbox.run("run later.mc --backwards -g 77 -o -").clean(), start);
    let before = sandbox.run("run later.mc --backwards -g 80 --json");
    assert!(before.stderr.contains("before 0") && before.stdout.contains(r#""generation":"1""#));
    sandbox.run("run glider --backwards -g 1 -o none.rle").assert_fails(1, "cannot run backwards");
    assert!(!sandbox.path("none.rle").exists());
}

#[test]
fn an_mcell_block_with_a_wall_in_it_stays() {
    let file = "#MCell 4.00\n#GAME Margolus\n#RULE MS,D0;8;4;3;2;5;9;7;\n#RULE 1;6;10;11;12;13;14;15\n\
                #BOARD 4x2\n#WRAP 1\n#L AC.A";
    let cells = Sandbox::new().run_on("run - -g 1 -o -", file).clean();
    assert!(cells.ends_with("15/4:T4,2\nAC$2.A!\n"), "{cells}");
}
