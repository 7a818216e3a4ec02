//! The program's peak memory.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use nix::sys::resource::{UsageWho, getrusage};

use crate::common::{Outcome, Sandbox};

/// The peak of the largest child that this process has waited for.
fn peak_kib() -> i64 {
    getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss()
}

/// A long run's peak, less the pages of the program's code, which differ by a megabyte from run to run.
fn peak_data_kib(arguments: &str) -> i64 {
    let sandbox = Sandbox::new();
    let mut child =
        sandbox.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut peak, mut most_code) = (None, None);
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let kib = |name| status.split_once(name)?.1.split_whitespace().next()?.parse::<i64>().ok();
        // Pages of code that the kernel has evicted are still in the peak, and must not count as data.
        most_code = most_code.max(kib("RssFile:"));
        let data = kib("VmHWM:").zip(most_code).map(|(all, code)| all - code);
        peak = peak.max(data).max(kib("RssAnon:"));
        thread::sleep(Duration::from_millis(2));
    }
    Outcome::from(child.wait_with_output().unwrap()).clean();
    peak.unwrap()
}

/// Starts this test program again, to run only the calling test.
///
/// Asking for one child's peak with `wait4` would not be enough: Linux starts that figure at the
/// size of the parent, which the other tests have grown.
fn in_own_process(test: impl FnOnce()) {
    const IS_ALONE: &str = "CELLERITY_TEST_IS_ALONE";
    if env::var_os(IS_ALONE).is_some() {
        return test();
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--include-ignored", "--exact", thread::current().name().unwrap()]);
    let Outcome { stdout, stderr, .. } = command.env(IS_ALONE, "1").output().unwrap().into();
    assert!(stdout.contains("1 passed; 0 failed"), "{stdout}{stderr}");
}

#[test]
#[ignore = "takes 600 MB; scripts/test runs it"]
fn a_board_of_65536_squared_is_run_saved_and_reopened_in_place() {
    in_own_process(|| {
        // Thin enough for a small file, and still with cells on every page of memory.
        let soup = "--soup 65536x65536 --density 0.02 --rule B3/S23:T65536,65536";
        let sandbox = Sandbox::new();
        let saved = sandbox.run(&format!("run {soup} -g 40 --threads 16 -o big.rle --json")).json();
        let reopened = sandbox.run("run big.rle -g 0 --json").json();
        assert_eq!(saved["population"], reopened["population"]);

        let peak_kib = peak_kib();
        assert!((512 * 1024..=512 * 1024 * 115 / 100).contains(&peak_kib), "{peak_kib} KiB");
    });
}

/// HashLife may win the race while the board is sparse, and must not run away with the memory afterwards.
#[test]
#[ignore = "takes some seconds; scripts/test runs it"]
fn a_torus_that_fills_up_stays_small_under_auto() {
    in_own_process(|| {
        let sandbox = Sandbox::new();
        sandbox.run("run glider -g 1").clean();
        let own_kib = peak_kib();
        sandbox.run("run --soup 64 --rule BriansBrain:T8192 -g 8000").clean();
        let taken_kib = peak_kib() - own_kib;
        assert!(taken_kib < 120 * 1024, "{taken_kib} KiB");
    });
}

#[test]
#[ignore = "takes some seconds; scripts/test runs it"]
fn hashlife_stays_within_its_cap() {
    in_own_process(|| {
        let (sandbox, soup) = (Sandbox::new(), "run --soup 1800x1800 -g 1500 --memory 100M");
        // It differs by some megabytes with the build, and with how the program's file is cached.
        sandbox.run("run glider -g 1 --engine hashlife").clean();
        let own_kib = peak_kib();
        let expected = sandbox.run(&format!("{soup} --engine tiles -o -")).clean();
        for flags in ["--engine hashlife --threads 1", "--engine streamlife --threads 4"] {
            let outcome = sandbox.run(&format!("{soup} {flags} -v -o - --checkpoint now.mc"));
            assert!(outcome.stderr.contains("garbage collection"), "{}", outcome.stderr);
            assert!(outcome.stdout == expected, "{flags}");
        }
        let taken_kib = peak_kib() - own_kib;
        assert!((75 * 1024..=100 * 1024).contains(&taken_kib), "{taken_kib} KiB");
    });
}

#[test]
#[ignore = "takes some seconds; scripts/test runs it"]
fn the_cap_holds_from_reading_to_saving() {
    in_own_process(|| {
        const CAP_KIB: i64 = 16 << 10;
        let sandbox = Sandbox::new();
        let run = |job: &str| sandbox.run(&format!("{job} --json --memory {CAP_KIB}K")).json();
        let save_and_resume = |start: &str, file: &str| {
            let saved = run(&format!("run {start} -g 2 -o {file}"));
            let resumed = run(&format!("run {file} -g 0"));
            assert_eq!(saved["population"], resumed["population"], "{start}");
            assert_eq!(saved["bounding_box"], resumed["bounding_box"], "{start}");
        };
        // The program's own size is what the same jobs take when they are small.
        save_and_resume("--soup 99 --rule :T99", "small.mc");
        save_and_resume("--soup 99 --rule Bugs:T99", "small.rle");
        run("identify pulsar");
        let render =
            |file| sandbox.run(&format!("render {file} -o all.png --memory {CAP_KIB}K")).clean();
        render("small.mc");
        run("run gosper-gun -g 1e6 --engine hashlife -o small.mc");
        let own_size = peak_kib();
        let most = own_size + CAP_KIB * 11 / 10;

        for (start, file) in [
            ("--soup 8192 --rule :T8192", "torus.mc"),
            ("--soup 1x20000000 --rule :P1,20000000", "column.mc"),
            ("--soup 5000000x1 --rule :T5000000,1", "row.mc"),
            ("--soup 5000000x1 --rule :T5000000,1", "row.rle"),
            ("--soup 4096 --rule Bugs:T4096", "patches.mc"),
            ("--soup 4096 --rule WireWorld:T4096 --density 0.1", "named.rle"),
        ] {
            save_and_resume(start, file);
            assert!(peak_kib() <= most, "{file}: {} KiB of {most}", peak_kib());
        }
        render("torus.mc");
        // Its phases take 100 MB in all.
        let racetrack = "/usr/share/golly/Patterns/Life/Signal-Circuitry/p46racetrack.rle";
        assert_eq!(run(&format!("identify {racetrack}"))["period"], 6072);
        sandbox.run("identify torus.mc --memory 16M").assert_fails(1, "16.0 MiB");
        assert!(peak_kib() <= most, "{} KiB of {most}", peak_kib());

        // HashLife has tables for each of 3000 levels, with gaps between them.
        sandbox.run("run gosper-gun -g 2^3000 --threads 1 --memory 90M -o far.mc").clean();
        assert!(peak_kib() <= own_size + 99 * 1024, "{} KiB", peak_kib());
    });
}

/// The benchmark does the same with a million soups of Life.
#[test]
#[ignore = "takes a minute; scripts/test runs it"]
fn ten_times_the_soups_take_no_more_memory() {
    let [few, many] = ["2e4", "2e5"]
        .map(|soups| peak_data_kib(&format!("search -n {soups} -s a --rule B3/S3 --threads 2")));
    assert!(many < few + 1024, "{few} KiB, then {many} KiB");
}
