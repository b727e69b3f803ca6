//! Reading users' text within a limit, and replacing files atomically.

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use queencount::files::{folder_of, real_path};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

pub const OUTPUT_FAILED: &str = "cannot write the output";

/// How a message names an input. `-` is stdin.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "stdin".into() } else { path.display().to_string() }
}

pub fn open_text(path: &Path) -> Result<impl BufRead + use<>> {
    let bytes: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).with_context(|| format!("cannot open {}", name(path)))?),
    };
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(BufReader::new(decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes)))
}

/// `kind` says what the file should be, such as "a board".
pub fn read_text(path: &Path, kind: &str, limit_mib: u64) -> Result<String> {
    let (mut bytes, limit) = (Vec::new(), limit_mib << 20);
    let read = open_text(path)?.take(limit + 1).read_to_end(&mut bytes);
    let size = read.with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(
        size as u64 <= limit,
        "{} is over {limit_mib} MiB, the limit for {kind}: is it the right file?",
        name(path)
    );
    Ok(String::from_utf8(bytes)?)
}

/// Fails before a long run, where the writing would fail after it, or would destroy a file of
/// another kind. `kind` is such as "a timing file".
pub fn check_writable(path: &Path, kind: &str, is_of_kind: fn(&Path) -> bool) -> Result<()> {
    if let Ok(about) = path.metadata() {
        let name = path.display();
        ensure!(about.is_file(), "{name} is not a regular file: name one to write");
        ensure!(
            about.len() == 0 || is_of_kind(path),
            "{name} exists, and is not {kind}: name another file, or delete it first"
        );
    }
    tempfile::tempfile_in(folder_of(&real_path(path)))
        .map(drop)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The file keeps its permissions, and has either its old content or all of the new.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    queencount::files::replace(path, write)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The start of a user's text, safe to show in a message.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
}
