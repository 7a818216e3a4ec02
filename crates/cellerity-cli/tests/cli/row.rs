//! `--row`, in each command that takes it. The rules themselves are tested in the library.

use std::fs;

use crate::common::Sandbox;

#[test]
fn each_flag_reaches_the_row() {
    let sandbox = Sandbox::new();
    for (flags, printed) in [
        ("--row 1 -g 2 --diagram", "00100\n01110\n11001\n"),
        ("--row 0001000 -g 1 --diagram", "0001000\n0011100\n"),
        ("--row 1 -r W45 -g 2 --diagram", "00100\n10101\n01111\n"),
        ("--row 100 -r W170 --boundary wrap -g 1 --diagram", "100\n001\n"),
        ("--row 100 -r W170 --boundary periodic -g 1 --diagram", "100\n001\n"),
        ("--row 100 -r W170 --boundary closed -g 1 --diagram", "100\n000\n"),
        ("--row 100 -r W170 --boundary dead -g 1 --diagram", "100\n000\n"),
        ("--row 1 -r W170:T4,0 -g 1 --diagram", "0010\n0100\n"),
        ("--row 0 --background 01 -r W170 --window -2,1,6,2", "101010\n010101\n"),
        ("--row 11 --previous 01 --width 2 -r W0R -g 2 --diagram", "11\n01\n11\n"),
        ("--row 0,39 --width 2 -r WT0/K40 -g 1 --diagram", "0 39\n0 0\n"),
        ("--row random --density 1 --width 3 -g 0 --diagram", "111\n"),
        ("--row random --density 1 --width 3 --boundary infinite -g 1 --diagram", "01110\n11001\n"),
        ("--row 1 -r W90 --window -1e18,1e18,3,1", "100\n"),
        ("--row 1 -r W90 -g 5 --column -1", "010100\n"),
        ("--row 1 -r W90 -g 7 --every 3", "generation,population\n0,1\n3,4\n6,4\n7,8\n"),
    ] {
        assert_eq!(sandbox.run(&format!("run {flags}")).clean(), printed, "{flags}");
    }
    let random =
        |seed| sandbox.run(&format!("run --row random --seed {seed} -g 0 --diagram")).clean();
    assert!(random(1) == random(1) && random(1) != random(2) && random(1).len() == 101);
}

#[test]
fn a_saved_diagram_goes_on_as_the_row_does() {
    let sandbox = Sandbox::new();
    for rule in ["W30", "W45", "W150R", "WT1599/K3"] {
        let row = format!("--row random --width 30 --rule {rule}");
        sandbox.run(&format!("run {row} -g 7 -o early.rle")).clean();
        sandbox.run("render early.rle -g 13 --window -15,0,30,21 -o saved.png").clean();
        sandbox.run(&format!("render {row} --window -15,0,30,21 -o streamed.png")).clean();
        let [saved, streamed] =
            ["saved.png", "streamed.png"].map(|name| fs::read(sandbox.path(name)).unwrap());
        assert!(saved == streamed, "{rule}");
    }
}

#[test]
fn every_rule_has_the_same_frame_and_a_plot_is_of_one_row() {
    let sandbox = Sandbox::new();
    let draw = |flags: &str| sandbox.run(&format!("render --row 1 {flags} -o - -f svg")).clean();
    let frame = |rule| draw(&format!("-r {rule} -g 60")).split_once('>').unwrap().0.to_owned();
    assert!(
        frame("W30").contains("width")
            && ["W0", "W2", "W45"].map(frame) == [(); 3].map(|()| frame("W30"))
    );
    // One cell stays one cell, while its diagram has 901 in the end.
    let plot = draw("-r W4 -g 100 --skip 800 --plot");
    assert_eq!(plot, draw("-r W2 -g 100 --skip 800 --plot").replace("W2", "W4"));
    assert!(plot.contains(">1<") && !plot.contains(">100<"), "{plot}");
}

#[test]
fn identify_gives_a_rings_transient_and_period() {
    let found = Sandbox::new().run("identify --row 1 --width 8 -r W90 --json").json();
    assert_eq!((&found["transient"], &found["period"]), (&4.into(), &1.into()));
}

#[test]
fn verbose_names_a_rows_first_engine() {
    assert!(Sandbox::new().run("run --row 1 -g 3 -v").stderr.contains("dense to start with"));
}

#[test]
fn what_does_not_go_with_a_row_is_refused() {
    let sandbox = Sandbox::new();
    for (arguments, status, message) in [
        ("run --row 1 -r Life -g 1", 1, "two dimensions"),
        ("run --row 1 --seed 1 -g 1", 1, "go with --row random"),
        ("run --row 1 -r W30:T9,0 --width 8 -g 1", 1, "has a board already"),
        ("run --row 1 --width 5 --boundary infinite -g 1", 1, "an infinite line has no --width"),
        ("render --row 1 -g 2 --window 0,0,3,3 -o a.png", 1, "takes no -g or --skip"),
        ("render --row 1 --skip 2 --window 0,0,3,3 -o a.png", 1, "takes no -g or --skip"),
        ("run --row 1 --width 0 -g 1", 1, "a row has from 1"),
        ("run --row 1 --previous 1 -g 1", 1, "only a second-order rule"),
        ("run --row 1 -g 1e18 --diagram", 1, "--window and --column"),
        ("run --row 1 --window 0,-1,1,1", 1, "0 or more"),
        ("run --row 1 -r W45 -g 1 -o a.rle", 1, "--width makes the row finite"),
        ("identify --row 1", 1, "--width makes the row finite"),
        ("run --row 1 -g 3 --every 1 -o a.rle", 2, "--every counts one row"),
        ("run acorn --row 1 -g 1", 2, "cannot be used with"),
        ("run acorn --column 0 -g 1", 2, "--column"),
        ("run --soup 9 --boundary dead -g 1", 2, "--boundary"),
        ("run acorn --width 9 -g 1", 2, "--width"),
    ] {
        sandbox.run(arguments).assert_fails(status, message);
    }
}
