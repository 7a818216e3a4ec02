//! Alone in its file, because the measure is the peak of all of this process's children.
#![cfg(target_os = "linux")]

mod common;

use common::Sandbox;
use nix::sys::resource::{UsageWho, getrusage};

#[test]
#[ignore = "takes some seconds; scripts/test runs it"]
fn hashlife_stays_within_a_tenth_of_its_cap() {
    let (sandbox, soup) = (Sandbox::new(), "run --soup 1800x1800 -g 1500 --memory 100M");
    let expected = sandbox.run(&format!("{soup} --engine tiles -o -")).clean();
    for flags in ["--engine hashlife --threads 1", "--engine streamlife --threads 4"] {
        let outcome = sandbox.run(&format!("{soup} {flags} -v -o - --checkpoint now.mc"));
        assert!(outcome.stderr.contains("garbage collection"), "{}", outcome.stderr);
        assert!(outcome.stdout == expected, "{flags}");
    }
    let peak_kib = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss();
    assert!((80 * 1024..=110 * 1024).contains(&peak_kib), "{peak_kib} KiB");
}
