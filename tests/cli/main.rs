//! The program, run as a user runs it.

#![cfg(unix)]

mod interruptions;
mod transcripts;

use std::path::Path;
use std::process::{Command, Output};

const PROGRAM: &str = env!("CARGO_BIN_EXE_queencount");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Runs a line of bash in a folder, with the program on the path and `$FIXTURES` set.
fn bash(line: &str, folder: &Path) -> Output {
    let bin = Path::new(PROGRAM).parent().unwrap().display();
    Command::new("bash")
        .args(["-c", line])
        .current_dir(folder)
        .env("PATH", format!("{bin}:{}", std::env::var("PATH").unwrap()))
        .env("FIXTURES", format!("{ROOT}/tests/fixtures"))
        .envs([("RUST_BACKTRACE", "0"), ("RAYON_NUM_THREADS", "2"), ("COLUMNS", "100")])
        .env_remove("CLICOLOR_FORCE")
        .output()
        .unwrap()
}
