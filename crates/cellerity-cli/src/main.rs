//! The `cellerity` program.

fn main() {
    cellerity_cli::main(std::env::args_os().skip(1))
}
