//! Every pattern file of Debian's `golly` package, with `bgolly` as the judge of what it holds and
//! of what we make of it.

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::Sandbox;
use serde_json::Value;

const GOLLY: &str = "/usr/share/golly";

fn pattern_files(folder: &Path) -> Vec<PathBuf> {
    let paths =
        fs::read_dir(folder).expect("golly is installed").map(|entry| entry.unwrap().path());
    let files =
        paths.flat_map(|path| if path.is_dir() { pattern_files(&path) } else { vec![path] });
    files
        .filter(|path| {
            !path.extension().is_some_and(|end| end == "zip" || end == "lua" || end == "py")
        })
        .collect()
}

/// What `bgolly` printed, if it could read the file.
fn bgolly(sandbox: &Sandbox, algorithm: &str, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new("bgolly");
    command.args(["-a", algorithm, "-s", &format!("{GOLLY}/Rules/")]).args(arguments);
    let output = command.current_dir(sandbox.path("")).output().expect("bgolly is installed");
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

/// A file as `bgolly` sees it.
#[derive(PartialEq)]
struct View {
    /// `generation: population`.
    count: String,
    edges: String,
    /// The file that it saves, without comments: the rule and the cells.
    saved: Vec<Vec<u8>>,
}

fn view(sandbox: &Sandbox, algorithm: &str, file: &str, save_as: &str) -> Option<View> {
    let last_line = |arguments: &[&str]| {
        Some(bgolly(sandbox, algorithm, arguments)?.lines().last()?.replace(',', ""))
    };
    // It would keep the comments of a file that is there already.
    let _ = fs::remove_file(sandbox.path(save_as));
    let count = last_line(&["-m", "0", "-o", save_as, file])?;
    let edges = last_line(&["--exec", "edges.script", file])?;
    let saved = fs::read(sandbox.path(save_as)).unwrap();
    let lines = saved.split(|&byte| byte == b'\n').filter(|line| !line.starts_with(b"#C"));
    Some(View { count, edges, saved: lines.map(<[u8]>::to_vec).collect() })
}

fn number(value: &Value) -> i128 {
    value.as_str().unwrap().parse().unwrap()
}

/// Returns the number of our files that `bgolly` read back.
fn check(path: &Path) -> usize {
    let (sandbox, name) = (Sandbox::new(), path.display());
    sandbox.write("edges.script", "edges\n");
    fs::copy(path, sandbox.path("original")).unwrap();
    let succeed = |arguments: &str| {
        let outcome = sandbox.run(arguments);
        assert_eq!(outcome.status, Some(0), "{name}: {outcome:?}");
        outcome.stdout
    };
    let info: Value = serde_json::from_str(&succeed("info original --json")).unwrap();
    let [x, y, width, height] =
        ["x", "y", "width", "height"].map(|key| number(&info["bounding_box"][key]));

    // bgolly takes long to spell out a large box, so there it saves a quadtree.
    let is_small = width * height < 10_000_000;
    let save_as = if is_small { "golly.rle" } else { "golly.mc" };
    let algorithms =
        ["HashLife", "QuickLife", "Generations", "JvN", "Larger than Life", "RuleLoader"];
    let (algorithm, original) = (algorithms.into_iter())
        .find_map(|algorithm| Some((algorithm, view(&sandbox, algorithm, "original", save_as)?)))
        .unwrap_or_else(|| panic!("bgolly cannot read {name}"));
    let count = format!("{}: {}", number(&info["generation"]), number(&info["population"]));
    let edges = format!("Bounding box {x} {y} .. {} {}", x + width - 1, y + height - 1);
    assert_eq!((&count, &edges), (&original.count, &original.edges), "{name}");

    let has_quadtree = !["QuickLife", "Larger than Life"].contains(&algorithm);
    let is_plain = is_small && width < 20_000 && info["rule"] == "B3/S23";
    let formats = [
        ("ours.rle", number(&info["population"]) < 2_000_000 && width.max(height) < 1 << 30),
        ("ours.mc.gz", has_quadtree),
        ("ours.lif", is_plain),
        ("ours.cells", is_plain),
        ("ours.txt.gz", is_plain),
    ];
    let files = formats.into_iter().filter(|&(_, is_known)| is_known).map(|(file, _)| {
        succeed(&format!("convert original {file}"));
        let ours = view(&sandbox, algorithm, file, save_as);
        let ours = ours.unwrap_or_else(|| panic!("bgolly cannot read {file} of {name}"));
        let is_same = match file {
            "ours.rle" | "ours.mc.gz" => ours == original,
            "ours.lif" => (ours.edges, ours.saved) == (edges.clone(), original.saved.clone()),
            _ => ours.saved == original.saved,
        };
        assert!(is_same, "{file} of {name} differs under {algorithm}");
    });
    files.count()
}

#[test]
#[ignore = "needs Debian's golly; scripts/test installs it and runs this"]
fn every_file_loads_as_in_bgolly_and_bgolly_reads_back_what_we_write() {
    let files = pattern_files(&Path::new(GOLLY).join("Patterns"));
    let halves = files.chunks(files.len().div_ceil(2));
    let read_back: usize = std::thread::scope(|scope| {
        let start = |half: &'_ [PathBuf]| half.iter().map(|path| check(path)).sum::<usize>();
        let threads: Vec<_> = halves.map(|half| scope.spawn(move || start(half))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).sum()
    });
    println!("{} files loaded, {read_back} read back", files.len());
    assert!(files.len() > 300 && read_back > 2 * files.len());
}
