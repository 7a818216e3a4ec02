#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for start in ["#Life 1.05\n", "#Life 1.06\n"] {
        cellerity_fuzz::check_file(start, bytes);
    }
});
