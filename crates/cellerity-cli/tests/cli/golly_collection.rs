//! Every pattern file of Debian's `golly` package, with `bgolly` as the judge of what it holds and
//! of what we make of it, and of what it has become after 100 generations.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cellerity::PatternReader;
use serde_json::Value;

use crate::common::{Outcome, Sandbox};

const GOLLY: &str = "/usr/share/golly";

const PATTERNS: &[&str] = &["rle", "mc", "mcl", "lif", "gz"];

fn files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let paths =
        fs::read_dir(folder).expect("golly is installed").map(|entry| entry.unwrap().path());
    let files =
        paths.flat_map(|path| if path.is_dir() { files(&path, extensions) } else { vec![path] });
    files
        .filter(|path| extensions.iter().any(|&end| path.extension() == Some(end.as_ref())))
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
    let files = files(&Path::new(GOLLY).join("Patterns"), PATTERNS);
    let read_back = sum_on_two_threads(&files, check);
    println!("{} files loaded, {read_back} read back", files.len());
    assert!(files.len() > 300 && read_back > 2 * files.len());
}

fn check_run(path: &Path) {
    let (sandbox, name) = (Sandbox::new(), path.display());
    let ours = |arguments: &str| -> Outcome {
        sandbox.command(arguments).arg(path).output().unwrap().into()
    };
    let info: Value = serde_json::from_str(&ours("info --json").stdout).unwrap();
    let (rule, last) =
        (info["rule"].as_str().unwrap(), (number(&info["generation"]) + 100).to_string());
    let outcome = ours("run -g 100 -o ours.mc");
    assert_eq!(outcome.status, Some(0), "{name}: {outcome:?}");

    // A bundle has its rule beside its patterns.
    let own = path.with_file_name(format!("{rule}.rule"));
    let rules = format!(
        "{}/",
        if own.exists() { own.parent().unwrap().into() } else { Path::new(GOLLY).join("Rules") }
            .display()
    );
    let algorithms = [
        ("HashLife", "mc"),
        ("QuickLife", "rle"),
        ("Generations", "mc"),
        ("Larger than Life", "rle"),
        ("JvN", "mc"),
        ("RuleLoader", "mc"),
    ];
    let theirs = algorithms.into_iter().find_map(|(algorithm, extension)| {
        let file = format!("golly.{extension}");
        bgolly(
            &sandbox,
            algorithm,
            &["-s", &rules, "-q", "-q", "-m", &last, "-o", &file, path.to_str()?],
        )
        .map(|_| file)
    });
    let theirs = theirs.unwrap_or_else(|| panic!("bgolly cannot run {name}"));
    let [ours, golly] = ["ours.mc", &theirs].map(|file| {
        let file = fs::File::open(sandbox.path(file)).unwrap();
        let cells =
            PatternReader::new().with_rule("/2/256".parse().unwrap()).read(file).unwrap().pattern;
        // bgolly's RLE has no position.
        let area = cells.bounding_box().filter(|_| theirs == "golly.rle");
        area.map_or(cells.clone(), |area| cells.translated(-&area.x, -&area.y))
    });
    assert!(ours == golly, "{name} differs from bgolly's {theirs}");
}

#[test]
#[ignore = "needs Debian's golly and unzip; scripts/test installs them and runs this"]
fn every_file_runs_as_in_bgolly() {
    let (collection, unpacked) = (Path::new(GOLLY).join("Patterns"), Sandbox::new());
    for (index, bundle) in files(&collection, &["zip"]).iter().enumerate() {
        let mut unzip = Command::new("unzip");
        unzip.args(["-qjo", "-d"]).arg(unpacked.path(&index.to_string())).arg(bundle);
        assert!(unzip.status().expect("unzip is installed").success());
    }
    let files = [files(&collection, PATTERNS), files(&unpacked.path(""), PATTERNS)].concat();
    let run = sum_on_two_threads(&files, |path| {
        check_run(path);
        1
    });
    assert!(run > 300);
}

fn sum_on_two_threads(files: &[PathBuf], check: fn(&Path) -> usize) -> usize {
    let half = |first| files.iter().skip(first).step_by(2).map(|path| check(path)).sum::<usize>();
    std::thread::scope(|scope| {
        let other = scope.spawn(|| half(1));
        half(0) + other.join().unwrap()
    })
}

#[test]
#[ignore = "needs golly; scripts/test runs it"]
fn a_fleet_has_settled_and_a_gun_of_corderships_has_its_own_period() {
    let identify =
        |file| Sandbox::new().run(&format!("identify {GOLLY}/Patterns/Life/{file} --json")).json();
    assert_eq!(identify("Spaceships/smallest-low-period.rle -g 5000")["lifespan"], 0);
    // It fires every 784 generations, but has boats that come and go with every other ship.
    assert_eq!(identify("Guns/Cordership-gun-p784.rle")["period"], 1568);
}
