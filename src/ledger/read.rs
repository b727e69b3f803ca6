//! Reading a ledger, and leaving out what is torn or damaged.

use super::fail::{Result, Within, ensure};
use super::header::MAGIC;
use super::{Entry, Ledger, Source, Spec};
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// A header with a 64 by 64 board is half of this.
const MAX_LINE: u64 = 8192;
/// More than a power cut or a bad block could spoil.
const MAX_DAMAGE: usize = 16 << 20;
const MAX_WARNINGS: usize = 20;
/// The memory for a record, and for its part in merging and summing.
const BYTES_PER_LINE: u64 = 450;

/// What must be done to a file's end before appending to it.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Clean,
    NeedsNewline,
    /// This many bytes of a line that was cut short.
    Torn(u64),
}

/// The next line, or as much of it as a sound one could have.
fn next_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> Result<()> {
    line.clear();
    input.take(MAX_LINE).read_until(b'\n', line)?;
    Ok(())
}

fn text(line: &[u8]) -> &str {
    str::from_utf8(line).unwrap_or("\u{fffd}").trim_start_matches('\u{feff}').trim()
}

/// The bytes of a file's first line, if they can be read. Opening the ledger reports what went wrong.
fn first_bytes(path: &Path) -> Option<Vec<u8>> {
    let file = path.is_file().then(|| File::open(path).ok())??;
    let mut line = Vec::new();
    next_line(&mut BufReader::new(file), &mut line).ok().map(|()| line)
}

pub(super) fn first_line(path: &Path) -> Option<String> {
    Some(text(&first_bytes(path)?).into())
}

/// Whether a file has no more than the start of a header, as a run that died at once leaves it.
pub(super) fn is_unbegun(path: &Path) -> bool {
    let Some(bytes) = first_bytes(path) else { return false };
    let line = text(&bytes);
    let is_all = !bytes.ends_with(b"\n") && !line.contains('\r') && (bytes.len() as u64) < MAX_LINE;
    // The cut may follow a space.
    let is_bare = bytes.len() <= line.len() + 1;
    is_all
        && is_bare
        && (MAGIC.starts_with(line) || line.starts_with(MAGIC) && Spec::parse(line).is_err())
}

/// How many of the `wanted` threads have room beside these ledgers. It refuses if they do not fit.
pub(super) fn threads_to_read(wanted: usize, paths: &[impl AsRef<Path>]) -> Result<usize> {
    // A pipe can be read only once, and a file that cannot be read is reported later.
    let lines = |path: &Path| {
        let mut input = BufReader::new(File::open(Some(path).filter(|it| it.is_file())?).ok()?);
        Some(std::iter::from_fn(|| input.skip_until(b'\n').ok().filter(|&bytes| bytes > 0)).count())
    };
    let lines: usize = paths.iter().filter_map(|path| lines(path.as_ref())).sum();
    Ok(crate::memory::threads_that_fit(wanted, 1_000_000, BYTES_PER_LINE * lines as u64)?.0)
}

impl Ledger {
    /// Reads one file, leaving out what is torn or damaged.
    /// # Errors
    /// If it cannot be read, is no ledger, or contradicts itself.
    pub fn read(path: &Path) -> Result<Self> {
        threads_to_read(1, &[path])?;
        Self::read_unguarded(path)
    }

    pub(super) fn read_unguarded(path: &Path) -> Result<Self> {
        let file = File::open(path).within("cannot open it").in_file(path)?;
        Ok(Self::parse(BufReader::new(file), path).in_file(path)?.0)
    }

    pub(super) fn parse(mut input: impl BufRead, path: &Path) -> Result<(Self, Ending)> {
        let (name, mut line, mut origins) = (path.display(), Vec::new(), Vec::new());
        next_line(&mut input, &mut line)?;
        ensure!(!line.is_empty(), "it is empty: run its count, or leave it out");
        ensure!(
            !(text(&line).starts_with(MAGIC) && text(&line).contains('\r')),
            "its lines end in CR alone: save it with LF or CRLF"
        );
        let (spec, shard) = Spec::parse(text(&line))?;
        let (mut ledger, seed) = (Self::new(spec.clone(), shard), spec.seed());
        let (mut number, mut damage, mut unfinished) = (1, 0, 0);
        let mut ending = if line.ends_with(b"\n") { Ending::Clean } else { Ending::NeedsNewline };
        let mut hasher = Sha256::new();
        loop {
            hasher.update(&line);
            number += usize::from(ending == Ending::Clean);
            next_line(&mut input, &mut line)?;
            if line.is_empty() {
                break;
            }
            ensure!(
                number <= 16 * spec.chunks + 100_000,
                "line {number}: it has far more lines than its job has chunks"
            );
            let (text, whole) = (text(&line), line.ends_with(b"\n"));
            let entry =
                Entry::parse(text, seed, &mut origins).filter(|entry| entry.chunk < spec.chunks);
            // Joining one job's files end to end repeats the header.
            let is_header =
                text.starts_with(MAGIC) && Spec::parse(text).is_ok_and(|header| header.0 == spec);
            let is_sound = unfinished == 0 && (entry.is_some() || is_header || text.is_empty());
            if let Some(entry) = entry.filter(|_| is_sound) {
                ledger.add(entry).within(format_args!("line {number}"))?;
            } else {
                damage += line.len();
                ensure!(
                    damage <= MAX_DAMAGE,
                    "line {number}: over 16 MiB of it are not ledger lines: restore it from a copy"
                );
            }
            unfinished = if whole || is_sound { 0 } else { unfinished + line.len() as u64 };
            ending = match (whole, is_sound) {
                (true, _) => Ending::Clean,
                (false, true) => Ending::NeedsNewline,
                (false, false) => Ending::Torn(unfinished),
            };
            if whole && !is_sound {
                ledger.damaged.push(number);
                ledger.warn(format!("{name}: line {number} is damaged, and is not counted"));
            }
        }
        if let Ending::Torn(_) = ending {
            ledger.warn(format!("{name}: line {number}, the last, is torn, and is not counted"));
        }
        let sha256 = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        ledger.sources.push(Source { path: path.into(), sha256, shard });
        Ok((ledger, ending))
    }

    fn warn(&mut self, warning: String) {
        match self.warnings.len() {
            ..MAX_WARNINGS => self.warnings.push(warning),
            MAX_WARNINGS => self.warnings.push("further damaged lines are not listed".into()),
            _ => {}
        }
    }
}
