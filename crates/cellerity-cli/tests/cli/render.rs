//! `cellerity render` and `site`. What is in the pictures is tested in the library, and the pages in `web/tests`.

use std::fs;

use cellerity::{Options, PictureFormat, Rect, Renderer, Theme, Universe, open_pattern};

use crate::common::Sandbox;

fn acorn_at(generation: u64) -> Universe {
    let mut acorn =
        Universe::read(open_pattern("acorn").unwrap(), None, &Options::default()).unwrap();
    acorn.advance(generation).unwrap();
    acorn
}

#[test]
fn each_flag_reaches_the_picture() {
    let sandbox = Sandbox::new();
    let drawn = |flags: &str, name: &str| {
        assert_eq!(sandbox.run(&format!("render acorn {flags} -o {name}")).clean(), "");
        fs::read(sandbox.path(name)).unwrap()
    };
    let [mut still, mut small, mut gif, mut plot] = Default::default();
    let picture =
        Renderer::default().with_window(Rect::new(-1024, -5, 2000, 50)).with_theme(Theme::Dark);
    picture
        .with_zoom(0.25)
        .write(&acorn_at(300), PictureFormat::Png, &mut still as &mut Vec<u8>)
        .unwrap();
    assert_eq!(
        drawn("-g 2e2 --skip 100 --window -2^10,-5,2e3,50 -z 1/2^2 --theme dark", "a.PNG"),
        still
    );

    Renderer::default()
        .with_size(90, 60)
        .with_grid(false)
        .write(&acorn_at(0), PictureFormat::Svg, &mut small)
        .unwrap();
    assert_eq!(drawn("--size 90x60 --no-grid -f svg", "a"), small);
    assert_eq!(
        sandbox.run("render acorn --size 90x60 --no-grid -f svg -o -").clean().as_bytes(),
        small
    );

    let picture = Renderer::default()
        .with_step(3)
        .with_fps(5.0)
        .with_follow(true)
        .with_zoom(4.0)
        .with_grid(true);
    picture.write_animation(&acorn_at(10), 100, &mut gif).unwrap();
    assert_eq!(drawn("--skip 10 --step 3 --fps 5 --follow -z 4 --grid", "a.gif"), gif);

    let mut pulsar = Vec::new();
    Renderer::default().write_loop(&Universe::open("pulsar").unwrap(), &mut pulsar).unwrap();
    sandbox.run("render pulsar -o pulsar.gif").clean();
    assert_eq!(fs::read(sandbox.path("pulsar.gif")).unwrap(), pulsar);

    Renderer::default().write_plot(&acorn_at(0), 1000, PictureFormat::Svg, &mut plot).unwrap();
    assert_eq!(drawn("--plot", "a.svg"), plot);
}

#[test]
fn a_pattern_whose_rule_cannot_run_has_only_a_still() {
    let sandbox = Sandbox::new();
    sandbox.write("machine.rle", "x = 2, y = 1, rule = Unheard-of\nAX!");
    assert_eq!(sandbox.run("render machine.rle -o a.png").status, Some(0));
    sandbox.run("render machine.rle -o a.gif").assert_fails(1, "unknown rule");
}

#[test]
fn bad_arguments_are_named_and_the_old_file_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gif", "old");
    sandbox.write("bad.rle", "x = 3, y = 1\n3?!");
    for (arguments, status, message) in [
        ("-o a.gif", 2, "required"),
        ("glider -o a.jpg", 1, "must end in .png, .svg, .gif or .html"),
        ("glider -o -", 1, "--format"),
        ("glider -o nowhere/a.png", 1, "cannot write nowhere/a.png"),
        ("bad.rle -o a.gif", 1, "bad.rle: line 2, column 2"),
        ("glider -o a.gif --zoom 0", 2, "a number over 0"),
        ("glider -o a.gif --zoom 1/0", 1, "a zoom must be"),
        ("glider -o a.gif --size 99999", 1, "from 1 to 16384"),
        ("glider -o a.gif --window 1,2,3", 2, "left, top, width and height"),
        ("glider -o a.gif --fps 90", 1, "from 0.1 to 50"),
        ("glider -o a.gif -g 1e9 --step 1", 1, "over a million steps"),
        ("glider -o a.gif -g 1e9 --zoom 1", 1, "zoom out"),
        ("glider -o a.gif --plot", 1, "not a GIF"),
        ("glider -o a.gif --follow -r :T9", 1, "followed only"),
        ("glider -o a.png --follow", 1, "--follow is for a GIF"),
        ("glider -o a.html --plot", 1, "not a GIF or a page"),
        ("glider -o a.html --size 90", 1, "a page fills its window"),
        ("glider -o a.html --fps 0.5", 1, "a whole number from 1 to 60"),
        ("glider -o a.html --step 0", 1, "from 1 to 2^32 - 1"),
        ("bad.rle -o a.html", 1, "bad.rle: line 2, column 2"),
    ] {
        sandbox.run(&format!("render {arguments}")).assert_fails(status, message);
    }
    assert_eq!((sandbox.read("a.gif").as_str(), sandbox.file_count()), ("old", 2));
}

#[test]
fn a_site_replaces_only_its_own_files() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        assert_eq!(sandbox.run("site a/b").status, Some(0));
    }
    let script = sandbox.read("a/b/cellerity.js");
    assert!(script.is_ascii() && sandbox.read("a/b/index.html").contains("cellerity.js"));
    sandbox.write("index.html", "<script src=cellerity.js></script> My blog");
    sandbox.run("site .").assert_fails(1, "index.html is not Cellerity's");
    assert!(
        sandbox.read("index.html").ends_with("My blog") && !sandbox.path("cellerity.js").exists()
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_old_file_and_no_other() {
    use nix::sys::signal::{Signal, kill};

    let sandbox = Sandbox::new();
    sandbox.write("a.gif", "old");
    let mut command =
        sandbox.command("render --soup 300 -r B36/S125:T300 -g 1e6 --step 1 -o a.gif");
    let child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let is_large = |entry: fs::DirEntry| entry.metadata().is_ok_and(|file| file.len() > 100);
    crate::common::wait_until("it writes", || {
        fs::read_dir(sandbox.path("")).unwrap().flatten().any(is_large)
    });
    kill(nix::unistd::Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    crate::common::Outcome::from(child.wait_with_output().unwrap())
        .assert_fails(130, "nothing was saved");
    assert_eq!((sandbox.read("a.gif").as_str(), sandbox.file_count()), ("old", 1));
}
