//! Runs the `console` blocks of the tutorials and of the manual's other pages.
//!
//! A line that starts with `$ ` is a shell command, and the lines below it are what it must print
//! to standard output and standard error together. There, `…` matches any text within a line, or
//! any lines if it stands alone. The commands of one page share an empty folder.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

const ELLIPSIS: &str = "…";

struct Example<'a> {
    command: &'a str,
    shown: Vec<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example<'_>> = Vec::new();
    let mut in_console_block = false;
    for line in page.lines() {
        if let Some(language) = line.strip_prefix("```") {
            in_console_block = language == "console";
        } else if in_console_block {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push(Example { command, shown: Vec::new() }),
                None => examples.last_mut().expect("a block starts with `$ `").shown.push(line),
            }
        }
    }
    examples
}

fn line_matches(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once(ELLIPSIS) else { return shown == printed };
    printed.strip_prefix(start).is_some_and(|printed| {
        (0..=printed.len()).filter_map(|at| printed.get(at..)).any(|end| line_matches(rest, end))
    })
}

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([ELLIPSIS, rest @ ..], _) => {
            (0..=printed.len()).any(|at| lines_match(rest, &printed[at..]))
        }
        ([line, shown @ ..], [first, printed @ ..]) => {
            line_matches(line, first) && lines_match(shown, printed)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

/// A shell in `folder`, in which `cellerity` is the program under test.
fn shell(script: &str, folder: &Path) -> Command {
    let programs = Path::new(env!("CARGO_BIN_EXE_cellerity")).parent().unwrap();
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("exec 2>&1; {script}")).current_dir(folder);
    command.env("PATH", format!("{}:{}", programs.display(), env::var("PATH").unwrap()));
    command.env("HOME", folder).env_remove("XDG_STATE_HOME");
    command.stdin(Stdio::null()).stdout(Stdio::piped());
    command
}

/// What a command prints. A viewer is started without a browser, and stopped after its first line.
fn run(command: &str, folder: &Path) -> String {
    if command.split(' ').any(|word| word == "serve") {
        let script = format!("exec {command} --no-open --port 0");
        let mut server = shell(&script, folder).spawn().unwrap();
        let mut address = String::new();
        let read = BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut address);
        server.kill().and_then(|()| server.wait()).and(read).unwrap();
        return address;
    }
    let output = shell(command, folder).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "`{command}` failed:\n{printed}");
    printed
}

/// Checks the pages in one folder of the repository, and returns how many commands they have.
fn check_pages(folder: &str) -> usize {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path()).collect();
    let mut commands = 0;
    for path in paths.iter().filter(|path| path.extension() == Some("md".as_ref())) {
        let scratch = tempfile::tempdir().unwrap();
        for Example { command, shown } in examples(&fs::read_to_string(path).unwrap()) {
            let printed = run(command, scratch.path());
            assert!(
                lines_match(&shown, &printed.lines().collect::<Vec<_>>()),
                "{}: `{command}` printed\n{printed}\nbut the page shows\n{}",
                path.display(),
                shown.join("\n")
            );
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_tutorials_print_what_they_show() {
    assert!(check_pages("docs/tutorials") > 10);
}

#[test]
fn the_reference_pages_print_what_they_show() {
    assert!(check_pages("docs") > 3);
}

#[test]
fn only_an_ellipsis_matches_other_text() {
    assert!(lines_match(&["a", "…", "took … s", "…"], &["a", "b", "c", "took 2 µ s"]));
    assert!(!lines_match(&["a", "…", "took … s"], &["a", "took 2 ms"]));
    assert!(!lines_match(&["a"], &["a", "b"]));
    assert!(!lines_match(&["a", "b"], &["a"]));
    assert!(!lines_match(&["a…"], &["a", "b"]));
    assert!(!lines_match(&["..."], &["OOO"]));
}
