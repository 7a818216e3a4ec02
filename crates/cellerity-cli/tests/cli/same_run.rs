//! What is saved or printed goes on as the same run, and statistics are what they seem.

use std::fs;

use crate::common::Sandbox;

/// Everything dies at once, or only cells with no neighbour do.
fn rule_file(name: &str, is_harsh: bool) -> String {
    let deaths = if is_harsh { "1,a,b,c,d,0" } else { "1,0,0,0,0,0" };
    let variables = ["a", "b", "c", "d"].map(|name| format!("var {name}={{0,1}}\n")).concat();
    format!(
        "@RULE {name}\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n{variables}{deaths}\n"
    )
}

fn with_rules(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (folder, is_harsh) in [("mine", false), ("other", true)] {
        fs::create_dir(sandbox.path(folder)).unwrap();
        sandbox.write(&format!("{folder}/{name}.rule"), &rule_file(name, is_harsh));
    }
    sandbox
}

#[test]
fn a_run_goes_on_under_the_rule_file_that_it_was_saved_with() {
    let (sandbox, start) = (with_rules("WireWorld"), "run acorn --rule mine/WireWorld.rule");
    for file in ["saved.rle", "saved.mc"] {
        sandbox.run(&format!("{start} -g 1 -o {file}")).clean();
        let unbroken = sandbox.run(&format!("{start} -g 3 -o -")).clean();
        for flag in ["", " --rule WireWorld", " --rule WireWorld:T0,0"] {
            assert_eq!(sandbox.run(&format!("run {file}{flag} -g 2 -o -")).clean(), unbroken);
        }
        let other = format!("run {file} --rule other/WireWorld.rule -g 2 --json");
        assert_eq!(sandbox.run(&other).json()["population"], "0");
    }
}

#[test]
fn a_search_and_its_samples_keep_their_rule() {
    let (sandbox, search) = (with_rules("Thin"), "search -s abc --csv --checkpoint now.json");
    let table = sandbox.run(&format!("{search} -n 2 --rule mine/Thin.rule")).clean();
    sandbox
        .run(&format!("{search} -n 4 --rule other/Thin.rule"))
        .assert_fails(1, "another rule of that name");
    sandbox.run(&format!("{search} -n 4")).assert_fails(0, "has 2 of the soups");

    let high_life = sandbox.run("search -s abc -n 1 --csv --rule HighLife -g 5000").clean();
    let sample = |table: &str| table.lines().nth(1).unwrap().rsplit(',').next().unwrap().to_owned();
    for (table, rule) in [(&high_life, "HighLife"), (&table, "mine/Thin.rule")] {
        assert_eq!(
            sandbox.run(&format!("census {} --rules-dir mine", sample(table))).clean(),
            sandbox.run(&format!("census soup:C1:abc0 --rule {rule}")).clean()
        );
    }
    sandbox
        .run(&format!("census {} --rules-dir other", sample(&table)))
        .assert_fails(1, "another rule");
}

#[test]
fn a_search_that_has_only_its_rules_name_knows_it_by_its_soups() {
    let sandbox = with_rules("Thin");
    let mut stored = sandbox.run("search -s abc -n 2 --json --rule mine/Thin.rule").json();
    stored.as_object_mut().unwrap().remove("rule_file").unwrap();
    sandbox.write("old.json", &stored.to_string());
    let resume = |folder| {
        sandbox.run(&format!("search -n 4 --rule {folder}/Thin.rule --checkpoint old.json"))
    };
    resume("other").assert_fails(1, "another rule of that name");
    resume("mine").assert_fails(0, "has 2 of the soups");
}

#[test]
fn a_rule_with_no_board_keeps_the_files() {
    let sandbox = Sandbox::new();
    sandbox.run("run glider --rule :T30,20 -g 0 -o torus.rle").clean();
    for (given, rule) in
        [("HighLife", "B36/S23:T30,20"), ("HighLife:T0,0", "B36/S23"), (":T0,0", "B3/S23")]
    {
        assert_eq!(
            sandbox.run(&format!("run torus.rle -g 1 --json --rule {given}")).json()["rule"],
            rule
        );
    }
}

#[test]
fn an_apgcode_from_another_rule_asks_for_it() {
    let sandbox = Sandbox::new();
    for command in ["run xq5_27 -g 5", "identify xq5_27", "convert xq5_27 ship.rle"] {
        sandbox.run(command).assert_fails(1, "give its rule with --rule");
    }
    assert_eq!(sandbox.run("identify xq5_27 --rule tlife --json").json()["apgcode"], "xq5_27");
}

#[test]
fn a_saved_lattice_brings_its_model_and_its_rates() {
    let sandbox = Sandbox::new();
    let settings =
        "-L 20 --model lv --selection 1:0.5:1/3 --reproduction 0.25 -M 1e-3:2e-3:0 --neighbours 8";
    for file in ["end.rle", "end.mc"] {
        let first = sandbox.run(&format!("ecology run {settings} -t 1 --json -o {file}")).json();
        let mut again = sandbox.run(&format!("ecology run {file} -t 1 --json")).json();
        again["model"]["starting_densities"] = first["model"]["starting_densities"].clone();
        for key in ["model", "exchange", "mobility", "steps_per_time"] {
            assert_eq!(again[key], first[key], "{key}");
        }
        let changed = sandbox.run(&format!("ecology run {file} -t 1 --json --selection 2")).json();
        assert_eq!(changed["model"]["selection"], serde_json::json!([2.0, 2.0, 2.0]));
        assert_eq!(
            (&changed["model"]["predation"], &changed["exchange"]),
            (&first["model"]["predation"], &first["exchange"])
        );
    }
}

#[test]
fn a_rate_that_was_only_the_saved_models_default_follows_a_new_model() {
    let sandbox = Sandbox::new();
    for (flags, rate) in [("", 1.0), (" --reproduction 0.5", 0.5)] {
        sandbox.run(&format!("ecology run -L 9 -t 1 --model lv{flags} -o end.rle")).clean();
        let again = sandbox.run("ecology run end.rle -t 1 --model may-leonard --json").json();
        assert_eq!(again["model"]["reproduction"][0], rate);
    }
}

#[test]
fn a_lattice_with_no_seed_draws_one_and_records_it() {
    let (sandbox, command) = (Sandbox::new(), "ecology run -L 30 -t 5 --json");
    let [one, other] = [(); 2].map(|()| sandbox.run(command).json());
    assert_ne!(one["seed"], other["seed"]);
    assert_eq!(
        sandbox.run(&format!("{command} --seed {}", one["seed"].as_str().unwrap())).json(),
        one
    );
}

#[test]
fn a_sweep_of_over_three_species_counts_the_loss_of_any() {
    let (sandbox, sweep) = (Sandbox::new(), "ecology sweep -L 10 -M 1e-2 -n 20 -t 10N --species");
    let five = sandbox.run(&format!("{sweep} 5 --json")).json();
    assert_eq!((&five["survivors"], &five["points"][0]["extinctions"]), (&4.into(), &20.into()));
    assert!(sandbox.run(&format!("{sweep} 5")).clean().contains("the loss of any of 5 species"));
    assert!(sandbox.run(&format!("{sweep} 3")).clean().contains("at most 1 of 3 species left"));
    let chain = sandbox.run(&format!("{sweep} 3 --beats B,C,- --json")).json();
    assert_eq!((&chain["survivors"], &chain["points"][0]["extinctions"]), (&2.into(), &20.into()));
}
