//! Runs each `console` block of the docs and of `transcripts/`, and compares what it prints.
//!
//! A command follows `$ `. Its stdout comes next, then its stderr, then any failing status.
//! `[..]` stands for any text in a line. `SNAPSHOTS=overwrite cargo test` rewrites the files.

use crate::{ROOT, bash};
use snapbox::{Assert, Data};
use std::fs;
use std::path::Path;

fn run(command: &str, folder: &Path) -> String {
    let output = bash(command, folder);
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let is_message =
        |line: &str| ["error:", "warning:", "note:"].iter().any(|start| line.starts_with(start));
    assert!(
        command.contains("2>&1") || !stdout.lines().any(is_message),
        "{command}: a message on stdout"
    );
    match output.status.code().unwrap() {
        0 => format!("{stdout}{stderr}"),
        status => {
            assert!(status != 2 || stdout.is_empty(), "{command}: a result for bad input");
            format!("{stdout}{stderr}[exit {status}]\n")
        }
    }
}

/// The commands of one page share a folder.
fn replay(page: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let (mut replayed, mut inside) = (String::new(), false);
    for line in fs::read_to_string(page).unwrap().lines() {
        let command = line.strip_prefix("$ ").filter(|_| inside);
        inside &= line != "```";
        if !inside || command.is_some() {
            replayed += &format!("{line}\n");
        }
        replayed.extend(command.map(|command| run(command, folder.path())));
        inside |= line == "```console";
    }
    Assert::new()
        .action_env("SNAPSHOTS")
        .normalize_paths(false)
        .eq(replayed, Data::read_from(page, None));
}

fn replay_all(folder: &str) {
    let pages =
        fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let pages =
        Vec::from_iter(pages.filter(|path| path.extension().is_some_and(|end| end == "md")));
    assert!(!pages.is_empty());
    std::thread::scope(|scope| pages.iter().for_each(|page| _ = scope.spawn(|| replay(page))));
}

#[test]
fn the_readme_is_true() {
    replay(&Path::new(ROOT).join("README.md"));
}

#[test]
fn the_docs_are_true() {
    replay_all("docs");
}

#[test]
fn outputs_match_their_snapshots() {
    replay_all("tests/cli/transcripts");
}
