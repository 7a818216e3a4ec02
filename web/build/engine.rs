//! Getting the crate `cellerity-wasm` as a gzipped module.
//!
//! In a checkout it is built here, if Rust has the target. Otherwise it is the file that `scripts/build-web` has
//! made, which packages carry. With neither, the build goes on without it.

use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use flate2::write::GzEncoder;
use flate2::{Compression, Crc};

const TARGET: &str = "wasm32-unknown-unknown";
const MANIFEST: &str = "../crates/cellerity-wasm/Cargo.toml";
/// The profile in the workspace's manifest.
const RELEASE: &str = "web";

/// A line with the profile and the checksum of the sources, and then the gzipped module.
const PREBUILT: &str = "prebuilt/engine.bin";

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
    let failure = match checksum.as_ref().map(|checksum| (build(out, profile), checksum)) {
        Some((Ok(engine), checksum)) => {
            if wish == "save" {
                fs::write(
                    PREBUILT,
                    [format!("{profile} {checksum}\n").as_bytes(), &engine].concat(),
                )?;
            }
            return Ok(Some(engine));
        }
        Some((Err(error), _)) if wish == "save" => return Err(error),
        Some((Err(error), _)) => format!("{error:#}"),
        None => "this package lacks it".into(),
    };
    let prebuilt = prebuilt(profile, checksum.as_deref());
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

/// One from other sources might not understand the page, and a debug build would be large and slow.
fn prebuilt(profile: &str, checksum: Option<&str>) -> Option<Vec<u8>> {
    let file = fs::read(PREBUILT).ok()?;
    let (label, engine) = file.split_at(file.iter().position(|&byte| byte == b'\n')? + 1);
    let (own_profile, own_checksum) = str::from_utf8(label).ok()?.trim().split_once(' ')?;
    let suits =
        [profile, RELEASE].contains(&own_profile) && checksum.is_none_or(|sum| sum == own_checksum);
    suits.then(|| engine.into())
}

fn build(out: &Path, profile: &str) -> Result<Vec<u8>> {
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

    let products = folder.join(TARGET).join(if profile == RELEASE { RELEASE } else { "debug" });
    gzipped(&fs::read(products.join("cellerity_wasm.wasm"))?, profile)
}

/// Zopfli takes some seconds, and saves a twentieth.
fn gzipped(module: &[u8], profile: &str) -> Result<Vec<u8>> {
    let mut packed = Vec::new();
    if profile == RELEASE {
        let options = zopfli::Options {
            iteration_count: NonZero::<u64>::MIN,
            maximum_block_splits: 60,
            ..Default::default()
        };
        zopfli::compress(options, zopfli::Format::Gzip, module, &mut packed)?;
    } else {
        let mut encoder = GzEncoder::new(&mut packed, Compression::fast());
        encoder.write_all(module)?;
        encoder.finish()?;
    }
    Ok(packed)
}

fn flags() -> Result<Vec<String>> {
    let flags = [
        "-Ctarget-feature=+simd128",
        // Rules that are compiled at run time go in the table.
        "-Clink-arg=--export-table",
        "-Clink-arg=--growable-table",
        "-Clink-arg=-zstack-size=8388608",
        // These make it a tenth smaller, and no slower.
        "-Cllvm-args=--inlinehint-threshold=60",
        "-Clink-arg=--compress-relocations",
        "-Cstrip=symbols",
    ];
    let mut flags = Vec::from(flags.map(String::from));
    // The module is published in users' pages, and its messages would name the folders of whoever built it.
    let cargo_home = home::cargo_home()?;
    let registries = fs::read_dir(cargo_home.join("registry/src")).into_iter().flatten().flatten();
    let folders = env::home_dir().into_iter().chain([cargo_home]);
    for folder in folders.chain(registries.map(|registry| registry.path())) {
        flags.push(format!("--remap-path-prefix={}=", folder.display()));
    }
    Ok(flags)
}
