#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for start in ["#MCell\n", "#MCell\n#RULE /2/99\n#L "] {
        cellerity_fuzz::check_file(start, bytes);
    }
});
