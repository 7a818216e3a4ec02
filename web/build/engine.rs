//! Getting the crate `cellerity-wasm` as a gzipped module.
//!
//! In a checkout it is built here, if Rust has the target. Otherwise it is the file that `scripts/build-web` has
//! made, which packages carry. With neither, the build goes on without it.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use flate2::{Compression, Crc, GzBuilder};

const TARGET: &str = "wasm32-unknown-unknown";
const MANIFEST: &str = "../crates/cellerity-wasm/Cargo.toml";
/// The profile in the workspace's manifest.
const RELEASE: &str = "web";
const PREBUILT: &str = "prebuilt/engine.wasm.gz";

/// `save` writes [`PREBUILT`], and `skip` leaves the module out of a build that is only checked.
const WISH: &str = "CELLERITY_WEB_ENGINE";

const SOURCES: [&str; 4] = [
    "../Cargo.lock",
    "../crates/cellerity/src",
    "../crates/cellerity-player/src",
    "../crates/cellerity-wasm",
];

pub(crate) fn find(out: &Path) -> Result<Option<Vec<u8>>> {
    println!("cargo::rerun-if-env-changed={WISH}");
    println!("cargo::rerun-if-changed=prebuilt");
    let wish = env::var(WISH).unwrap_or_default();
    if wish == "skip" {
        return Ok(None);
    }
    let profile = if env::var("PROFILE")? == "release" { RELEASE } else { "dev" };
    let checksum = Path::new(MANIFEST).exists().then(checksum_of_sources).transpose()?;
    let failure = match checksum.as_ref().map(|checksum| build(out, profile, checksum)) {
        Some(Ok(engine)) => {
            if wish == "save" {
                fs::write(PREBUILT, &engine)?;
            }
            return Ok(Some(engine));
        }
        Some(Err(error)) if wish == "save" => return Err(error),
        Some(Err(error)) => format!("{error:#}"),
        None => "this package lacks it".into(),
    };
    // One from other sources might not understand the page, and a debug build would be large and slow.
    let suits = |engine: &Vec<u8>| {
        let label = label_of(engine).unwrap_or_default();
        let (own_profile, own_checksum) = label.split_once(' ').unwrap_or_default();
        [profile, RELEASE].contains(&own_profile)
            && checksum.as_ref().is_none_or(|sum| sum == own_checksum)
    };
    let prebuilt = fs::read(PREBUILT).ok().filter(suits);
    if prebuilt.is_none() {
        println!(
            "cargo::warning=no engine for the browser: {failure}. Only HTML files, the static site and \
             the notebook's viewer need it, and scripts/build-web makes it"
        );
    }
    Ok(prebuilt)
}

fn checksum_of_sources() -> Result<String> {
    let mut crc = Crc::new();
    for path in crate::watched_files(&SOURCES)? {
        crc.update(&fs::read(path)?);
    }
    Ok(crc.sum().to_string())
}

/// Its profile and its checksum.
fn label_of(engine: &[u8]) -> Option<String> {
    let mut decoder = GzDecoder::new(engine);
    decoder.read_exact(&mut [0]).ok()?;
    Some(String::from_utf8_lossy(decoder.header()?.comment()?).into())
}

fn build(out: &Path, profile: &str, checksum: &str) -> Result<Vec<u8>> {
    let tool = |name| env::var_os(name).map(Command::new).context(name);
    let answer = tool("RUSTC")?.args(["--print", "target-libdir", "--target", TARGET]).output()?;
    let library = PathBuf::from(String::from_utf8(answer.stdout)?.trim());
    // So that the module is built once the target has been added.
    if let Some(all_targets) = library.ancestors().nth(2) {
        println!("cargo::rerun-if-changed={}", all_targets.display());
    }
    ensure!(library.is_dir(), "Rust lacks the target {TARGET}");

    // The outer build has locked its own folder. One beside it serves every profile and set of features.
    let outer = out.ancestors().find(|folder| folder.join(".rustc_info.json").exists());
    let folder = outer.unwrap_or(out).join("web-engine");
    let status = tool("CARGO")?
        .args(["build", "--locked", "--manifest-path", MANIFEST, "--target", TARGET])
        .args(["--profile", profile, "--target-dir"])
        .arg(&folder)
        .env("CARGO_ENCODED_RUSTFLAGS", flags()?.join("\x1f"))
        .env("CARGO_BUILD_BUILD_DIR", &folder)
        // Under Clippy, that is Clippy.
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(
        status.success(),
        "it could not be built; `cargo build -vv -p cellerity-web` shows why"
    );

    let (level, products) = if profile == RELEASE {
        (Compression::best(), RELEASE)
    } else {
        (Compression::fast(), "debug")
    };
    let mut packed =
        GzBuilder::new().comment(format!("{profile} {checksum}")).write(Vec::new(), level);
    packed.write_all(&fs::read(folder.join(TARGET).join(products).join("cellerity_wasm.wasm"))?)?;
    Ok(packed.finish()?)
}

fn flags() -> Result<Vec<String>> {
    // Rules that are compiled at run time go in the table.
    let mut flags = ["-Ctarget-feature=+simd128", "-Cstrip=symbols", "-Clink-arg=--export-table"]
        .into_iter()
        .chain(["-Clink-arg=--growable-table", "-Clink-arg=-zstack-size=8388608"])
        .map(String::from)
        .collect::<Vec<_>>();
    // The module is published in users' pages, and its messages would name the folders of whoever built it.
    let cargo_home = PathBuf::from(env::var_os("CARGO_HOME").context("CARGO_HOME")?);
    let registries = fs::read_dir(cargo_home.join("registry/src")).into_iter().flatten().flatten();
    let folders = env::home_dir().into_iter().chain([cargo_home]);
    for folder in folders.chain(registries.map(|registry| registry.path())) {
        flags.push(format!("--remap-path-prefix={}=", folder.display()));
    }
    Ok(flags)
}
