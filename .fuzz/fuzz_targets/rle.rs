#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for start in ["#C\n", "x = 0, y = 0, rule = "] {
        cellerity_fuzz::check_file(start, bytes);
    }
});
