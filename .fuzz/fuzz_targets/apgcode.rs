#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for start in ["x", "xp2_"] {
        cellerity_fuzz::check_file(start, bytes);
    }
});
