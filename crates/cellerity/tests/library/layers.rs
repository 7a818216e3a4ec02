//! The source's own structure: which folder may use which, and that only `platform` uses the system.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A folder may use those of earlier rows, but not those beside it.
const LAYERS: [&[&str]; 13] = [
    &["base"],
    &["platform", "simd"],
    &["cells"],
    &["rule"],
    &["compile"],
    &["format"],
    &["jobs"],
    &["engine"],
    &["universe"],
    &["analysis", "ecology"],
    &["search", "rulespace", "find"],
    &["io", "render"],
    &["cluster"],
];

const SYSTEM: [&str; 13] = [
    "std::env",
    "std::fs",
    "std::net",
    "std::os",
    "std::process",
    "std::thread",
    "std::time::Instant",
    "std::time::SystemTime",
    "getrandom",
    "memmap2",
    "stacker",
    "sysinfo",
    "tempfile",
];

/// The methods of `Path` that ask the file system.
const FILE_METHODS: [&str; 7] = [
    ".is_file()",
    ".is_dir()",
    ".is_symlink()",
    ".exists()",
    ".try_exists()",
    ".symlink_metadata()",
    ".read_dir()",
];

fn layer_of(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&folder))
}

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// Every path in the code, with groups such as `a::{b, c}` spelled out. Comments are left out.
fn paths_in(source: &str) -> Vec<String> {
    let lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let (mut paths, mut groups, mut path) = (Vec::new(), Vec::<String>::new(), String::new());
    for character in lines.flat_map(|line| line.chars().chain(['\n'])) {
        if character.is_alphanumeric() || "_:*".contains(character) {
            path.push(character);
            continue;
        }
        let whole = groups.last().cloned().unwrap_or_default() + &path;
        match character {
            '{' if path.ends_with("::") => groups.push(whole),
            _ if !path.is_empty() => paths.push(whole.trim_start_matches([':', '*']).into()),
            _ => {}
        }
        if character == '}' {
            groups.pop();
        }
        path.clear();
    }
    paths
}

/// The paths that a file of the library must not name. `module` is its own path from the crate's root.
fn faults(module: &[&str], source: &str) -> Vec<String> {
    let is_a_fault = |path: &String| {
        let ups = path.split("::").take_while(|&part| part == "super").count();
        let from_root = path.starts_with("crate::") || ups >= module.len();
        let folder = path.split("::").find(|&part| part != "crate" && part != "super");
        let is_in_layers = |folder: &str| {
            folder == module[0]
                || layer_of(folder).is_some_and(|_| layer_of(folder) < layer_of(module[0]))
        };
        // A bare name may be a variable's.
        let is_system = |name: &&str| {
            path.contains("::") && format!("{path}::").starts_with(&format!("{name}::"))
        };
        from_root && path != "super::*" && folder.is_some_and(|folder| !is_in_layers(folder))
            || module[0] != "platform" && SYSTEM.iter().any(is_system)
    };
    let methods =
        FILE_METHODS.into_iter().filter(|name| module[0] != "platform" && source.contains(name));
    paths_in(source).into_iter().filter(is_a_fault).chain(methods.map(String::from)).collect()
}

#[test]
fn no_import_goes_upwards_or_round_the_platform() {
    let (root, mut found) = (source_folder(), Vec::new());
    for file in rust_files(&root).into_iter().filter(|file| !file.ends_with("src/lib.rs")) {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.to_str().unwrap());
        let module: Vec<_> = parts.filter(|&part| part != "mod").collect();
        assert!(layer_of(module[0]).is_some(), "{name:?} is in no layer");
        let faults = faults(&module, &fs::read_to_string(&file).unwrap());
        found.extend(faults.into_iter().map(|path| format!("{}: {path}", name.display())));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn every_way_to_break_a_layer_is_found() {
    for (source, fault) in [
        ("use crate::universe::Universe;", "crate::universe::Universe"),
        ("use crate::{base::Error, io::{Parts as Folder}};", "crate::io::Parts"),
        ("let all = crate::Universe::open(name);", "crate::Universe::open"),
        ("use crate::*;", "crate::*"),
        ("use super::super::render::Theme;", "super::super::render::Theme"),
        ("if path.is_file() {}", ".is_file()"),
        ("use std::{fmt, fs};", "std::fs"),
        ("use std::time::{Duration, Instant};", "std::time::Instant"),
    ] {
        assert_eq!(faults(&["engine", "run"], source).first().map(String::as_str), Some(fault));
    }
    assert_eq!(faults(&["io"], "use crate::render;"), ["crate::render"]);
    assert!(faults(&["engine", "run"], "use super::Run;\nuse crate::{base, engine};").is_empty());
}

#[test]
fn each_folder_opens_with_its_layer() {
    for (index, row) in LAYERS.iter().enumerate() {
        for folder in *row {
            let source = fs::read_to_string(source_folder().join(folder).join("mod.rs")).unwrap();
            assert!(source.contains(&format!(" Layer {}: ", index + 1)), "{folder}");
        }
    }
}
