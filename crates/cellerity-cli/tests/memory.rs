//! Alone in its file, because the measure is the peak of all of this process's children.
#![cfg(target_os = "linux")]

mod common;

use common::Sandbox;
use nix::sys::resource::{UsageWho, getrusage};

#[test]
#[ignore = "takes 600 MB; scripts/test runs it"]
fn a_board_of_65536_squared_is_run_saved_and_reopened_in_place() {
    // Thin enough for a small file, and still with cells on every page of memory.
    let soup = "--soup 65536x65536 --density 0.02 --rule B3/S23:T65536,65536";
    let sandbox = Sandbox::new();
    let saved = sandbox.run(&format!("run {soup} -g 40 --threads 16 -o big.rle --json")).json();
    let reopened = sandbox.run("run big.rle -g 0 --json").json();
    assert_eq!(saved["population"], reopened["population"]);

    let peak_kib = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss();
    assert!((512 * 1024..=512 * 1024 * 115 / 100).contains(&peak_kib), "{peak_kib} KiB");
}
