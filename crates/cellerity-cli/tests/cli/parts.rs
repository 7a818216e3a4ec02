//! A board saved as a folder of parts, in one process.

use std::fs;
use std::path::PathBuf;

use crate::common::Sandbox;

const SOUP: &str = "run --soup 70x9 --rule BriansBrain:T70,9";

fn saved() -> (Sandbox, PathBuf) {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SOUP} -g 3 -o a.parts")).clean();
    let index: serde_json::Value =
        serde_json::from_str(&sandbox.read("a.parts/index.json")).unwrap();
    let part = sandbox.path("a.parts").join(index["cells"].as_str().unwrap()).join("0.cells");
    (sandbox, part)
}

#[test]
fn every_command_and_engine_opens_parts() {
    let (sandbox, _) = saved();
    let expected = sandbox.run(&format!("{SOUP} -g 8 -o -")).clean();
    for rest in ["--engine auto", "--engine tiles", "--rule BriansBrain:T70,9"] {
        sandbox.run(&format!("run a.parts/ -g 2 -o b.parts {rest}")).clean();
        assert_eq!(sandbox.run("run b.parts --until 8 -o -").clean(), expected);
    }
    assert_eq!(sandbox.run("info a.parts --json").json()["generation"], "3");
    assert_eq!(
        sandbox.run("convert a.parts -").clean(),
        sandbox.run(&format!("{SOUP} -g 3 -o -")).clean()
    );
    // The index, the lock, and the last save alone.
    assert_eq!(fs::read_dir(sandbox.path("b.parts")).unwrap().count(), 3);
}

#[test]
fn version_1_still_opens() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/version-1.parts");
    let sandbox = Sandbox::new();
    let found = sandbox.command("run -g 0 -o -").arg(stored).output().unwrap();
    assert_eq!(
        crate::common::Outcome::from(found).clean(),
        sandbox.run(&format!("{SOUP} -g 3 -o -")).clean()
    );
}

#[test]
fn a_damaged_part_is_refused() {
    let (sandbox, part) = saved();
    let whole = fs::read(&part).unwrap();
    let (mut flipped, mut swapped) = (whole.clone(), whole.clone());
    flipped[4 * 36 + 3] ^= 1;
    swapped.rotate_left(36);
    for (bytes, cause) in [
        (&flipped[..], "0.cells: row 4 of the board is damaged"),
        (&swapped, "row 0 of the board is damaged"),
        (&whole[1..], "it has 323 bytes, but 9 rows of the board take 324"),
    ] {
        fs::write(&part, bytes).unwrap();
        ["run a.parts -g 1", "info a.parts"]
            .iter()
            .for_each(|command| sandbox.run(command).assert_fails(1, cause));
    }
    fs::remove_file(part).unwrap();
    sandbox.run("run a.parts -g 1").assert_fails(1, "0.cells");
}

#[test]
fn an_index_that_is_not_true_is_refused() {
    let (sandbox, _) = saved();
    let index = sandbox.read("a.parts/index.json");
    for (old, new, cause) in [
        ("\"version\": 1", "\"version\": 2", "index.json: line 3"),
        ("T70,9", "T70,10", "its parts have 9 rows"),
        ("T70,9", "T90,9", "checksum is wrong"),
        (":T70,9", "", "only a bounded board"),
        ("\"cells-", "\"../cells-", "is not a folder of cells"),
    ] {
        assert!(index.contains(old));
        sandbox.write("a.parts/index.json", &index.replace(old, new));
        sandbox.run("run a.parts -g 1").assert_fails(1, cause);
    }
}

#[test]
fn the_folder_is_what_opens() {
    let (sandbox, _) = saved();
    assert_eq!(sandbox.run("info a.parts --json").json()["format"], "parts");
    sandbox.run("run a.parts/index.json -g 1").assert_fails(1, "name the folder that it is in");
}

#[test]
fn nothing_else_is_replaced() {
    let (sandbox, _) = saved();
    let again = sandbox.run(&format!("{SOUP} -g 5 --checkpoint a.parts"));
    again.assert_fails(0, "the old a.parts is kept as a.parts.bak");
    assert_eq!(sandbox.run("run a.parts.bak -g 0 --json").json()["generation"], "3");

    sandbox.write("a.parts/thesis.tex", "");
    sandbox.write("file.parts", "");
    sandbox.run(&format!("{SOUP} -g 1 -o a.parts")).assert_fails(1, "holds other things");
    sandbox.run(&format!("{SOUP} -g 1 -o file.parts")).assert_fails(1, "it is a file");
    sandbox.run("run acorn -g 1 -o c.parts").assert_fails(1, "only a bounded board");
    assert!(!sandbox.path("c.parts").exists());
}

#[test]
fn an_output_that_cannot_go_with_the_checkpoint_is_refused_before_the_run() {
    let sandbox = Sandbox::new();
    let endless = format!("{SOUP} -g 1e15 --no-cycle-detection --checkpoint a.parts");
    sandbox.run(&format!("{endless} -o a.parts/a.rle")).assert_fails(1, "nothing but its own save");
    sandbox.run(&format!("{endless} -o a.parts --format rle")).assert_fails(1, "folder");
    fs::create_dir(sandbox.path("other")).unwrap();
    sandbox.run(&format!("{SOUP} -g 1 --checkpoint a.parts -o other/../a.parts")).clean();
}

#[test]
fn a_checkpoint_opens_while_its_run_goes_on() {
    let (sandbox, _) = saved();
    let endless = "run a.parts -g 1e15 --no-cycle-detection --checkpoint a.parts";
    let mut run = sandbox.command(&format!("{endless} --checkpoint-every 0.01")).spawn().unwrap();
    let outcomes: Vec<_> = ["run a.parts -g 0", "info a.parts"]
        .repeat(20)
        .iter()
        .map(|look| sandbox.run(look))
        .collect();
    run.kill().and_then(|()| run.wait()).unwrap();
    outcomes.into_iter().for_each(|outcome| _ = outcome.clean());
}

#[test]
fn resuming_writes_nothing_at_first_and_clears_what_a_killed_save_left() {
    let (sandbox, part) = saved();
    let left_over = sandbox.path("a.parts/cells-0123456789abcdef");
    fs::create_dir(&left_over).unwrap();
    sandbox.run("run a.parts --until 3 --checkpoint a.parts").clean();
    assert!(part.exists());
    sandbox.run("run a.parts --until 4 --checkpoint a.parts -o ./a.parts").clean();
    assert!(!part.exists() && !left_over.exists());
}

#[test]
fn a_rule_file_goes_along() {
    let table = "@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,1\n";
    // The name can lead to another rule, and the pattern can have had a block of its own.
    for name in ["Mine", "Life", "WireWorld"] {
        let sandbox = Sandbox::new();
        let (file, start) = (format!("{name}.rule"), format!("run old.rle --rule {name}.rule:T20"));
        sandbox.write(&file, &format!("@RULE {name}\n{table}"));
        sandbox
            .write("old.rle", &format!("x = 3, y = 3, rule = Old\nbo$2bo$3o!\n@RULE Old\n{table}"));
        let expected = sandbox.run(&format!("{start} -g 3 --json")).json();
        sandbox.run(&format!("{start} -g 1 -o a.parts")).clean();
        fs::remove_file(sandbox.path(&file)).unwrap();
        sandbox.run("convert a.parts a.rle").clean();
        for start in ["a.parts", "a.parts --rule :T30", "a.rle"] {
            let found = sandbox.run(&format!("run {start} -g 2 --json")).json();
            assert_eq!(found["population"], expected["population"], "{name}: {start}");
        }
    }
}

#[test]
#[cfg(unix)]
fn a_link_stays_a_link_and_a_second_run_is_refused() {
    let (sandbox, _) = saved();
    std::os::unix::fs::symlink("a.parts", sandbox.path("link.parts")).unwrap();
    let endless = format!("{SOUP} -g 1e15 --no-cycle-detection --checkpoint link.parts");
    let mut first = sandbox.command(&endless).stderr(std::process::Stdio::null()).spawn().unwrap();
    crate::common::wait_until("the old run is put aside", || {
        sandbox.path("a.parts.bak/index.json").exists()
    });
    let second = sandbox.run(&format!("{SOUP} -g 1 --checkpoint a.parts"));
    first.kill().and_then(|()| first.wait()).unwrap();
    second.assert_fails(1, "another run is saving to it");
    assert!(sandbox.path("link.parts").is_symlink());

    std::os::unix::fs::symlink("nowhere", sandbox.path("loose.parts")).unwrap();
    sandbox.run(&format!("{SOUP} -g 1 -o loose.parts")).assert_fails(1, "a link to nothing");
}
