//! The program, run as a user runs it.

#![cfg(unix)]

mod devices;
mod interruptions;
mod transcripts;

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const PROGRAM: &str = env!("CARGO_BIN_EXE_queencount");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// How long a test waits for a process before it fails.
const PATIENCE: Duration = Duration::from_secs(300);

/// Starts a command in a process group of its own, so that [`finish`] can end all of it.
fn spawn(command: &mut Command) -> Child {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.process_group(0).spawn().unwrap()
}

fn finish(child: Child) -> Output {
    let (group, (sender, output)) = (child.id(), mpsc::channel());
    std::thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
    output.recv_timeout(PATIENCE).unwrap_or_else(|_| {
        Command::new("bash").args(["-c", &format!("kill -KILL -- -{group}")]).status().unwrap();
        panic!("a process did not end in {PATIENCE:?}")
    })
}

/// Runs a line of bash in a folder, with the program on the path and `$FIXTURES` set.
fn bash(line: &str, folder: &Path) -> Output {
    let bin = Path::new(PROGRAM).parent().unwrap().display();
    finish(spawn(
        Command::new("bash")
            .args(["-c", line])
            .current_dir(folder)
            .env("PATH", format!("{bin}:{}", std::env::var("PATH").unwrap()))
            .env("FIXTURES", format!("{ROOT}/tests/fixtures"))
            .envs([("RUST_BACKTRACE", "0"), ("RAYON_NUM_THREADS", "2"), ("COLUMNS", "100")])
            .env_remove("CLICOLOR_FORCE"),
    ))
}

#[test]
fn only_a_debug_build_warns_of_its_timings() {
    let output = bash("queencount bench 8 --budget 10ms", Path::new(ROOT));
    let warned = String::from_utf8(output.stderr).unwrap().contains("THIS IS A DEBUG BUILD");
    assert_eq!(warned, env!("QUEENCOUNT_PROFILE") == "debug");
}
