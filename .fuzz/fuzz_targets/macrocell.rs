#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for start in ["[M2]\n", "[M2]\n#R /2/256\n"] {
        cellerity_fuzz::check_file(start, bytes);
    }
});
