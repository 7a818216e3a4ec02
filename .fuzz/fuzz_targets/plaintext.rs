#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for start in ["!\n", "."] {
        cellerity_fuzz::check_file(start, bytes);
    }
});
