//! The `cellerity` program.

use std::env;

fn main() {
    // Where there is no desktop, Mesa's layer for ordering GPUs prints an error about that.
    if cfg!(all(feature = "gpu", target_os = "linux")) && env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: there is no other thread yet.
        #[allow(unsafe_code)]
        unsafe {
            env::set_var("NODEVICE_SELECT", "1");
        }
    }
    cellerity_cli::main(env::args_os().skip(1))
}
