//! Alone in its file, because the measure is the peak of all of this process's children.
#![cfg(target_os = "linux")]

mod common;

use common::Sandbox;
use nix::sys::resource::{UsageWho, getrusage};

/// The benchmark does the same with a million soups of Life.
#[test]
#[ignore = "takes a minute; scripts/test runs it"]
fn ten_times_the_soups_take_no_more_memory() {
    let [few, many] = ["2e4", "2e5"].map(|soups| {
        Sandbox::new().run(&format!("search -n {soups} -s a --rule B3/S3 --threads 2")).clean();
        getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss()
    });
    assert!(many < few + 1024, "{few} KiB, then {many} KiB");
}
