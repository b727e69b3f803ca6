//! `queencount merge`

use super::note;
use super::report::{Asked, Format, Printer, count_fields};
use crate::failure::fail_check;
use crate::ledger::{Ledger, Shard};
use crate::render::records::record;
use crate::render::units;
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Add up the ledgers of one job, and print the total if every chunk is there
#[derive(clap::Args)]
#[command(after_help = "Example:
  queencount merge part-*.ledger --output all.ledger

It exits 1 if a chunk is missing, or if two records of one disagree.")]
pub struct Args {
    /// The ledgers, which may overlap, and may be cut into different numbers of shards
    #[arg(value_name = "LEDGER", required = true)]
    ledgers: Vec<PathBuf>,
    /// Also write one ledger of the whole job, even if it is not complete
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

/// As Slurm's --array takes them: 1-3,7.
fn ranges(numbers: &BTreeSet<usize>) -> String {
    let numbers = Vec::from_iter(numbers);
    let runs = numbers.chunk_by(|one, next| **one + 1 == **next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut all = Ledger::read(&self.ledgers[0])?;
        let job = all.header.spec.job().with_context(|| self.ledgers[0].display().to_string())?;
        let mut cuts = BTreeSet::from([all.header.shard.count]);
        for path in &self.ledgers[1..] {
            let ledger = Ledger::read(path)?;
            cuts.insert(ledger.header.shard.count);
            all.absorb(ledger).with_context(|| path.display().to_string())?;
        }
        if let Some(path) = &self.output {
            all.save_merged(path)?;
        }
        all.warnings.iter().for_each(note);
        let (missing, chunks) = (all.missing(Shard::WHOLE), job.chunks());
        if !missing.is_empty() {
            let advice = |&count: &usize| match count {
                1 => "resume the count".into(),
                _ => {
                    let shards = missing.iter().map(|&chunk| Shard::owner(chunk, count)).collect();
                    format!("rerun these shards of {count}: {}", ranges(&shards))
                }
            };
            let (done, advice) =
                (all.entries.len(), cuts.iter().rev().map(advice).collect::<Vec<String>>());
            fail_check!(
                "only {} is done ({done} of {chunks} chunks); {}",
                units::share(done, chunks),
                advice.join("; or ")
            );
        }
        let spec = &all.header.spec;
        let asked = if spec.distinct { Asked::Distinct } else { Asked::All };
        let mut fields = count_fields(spec.board.size(), &job.finish(all.sum())?, asked);
        fields.extend(record! { "chunks": chunks, "chunk_seconds": all.entries.values().map(|entry| entry.seconds).sum::<f64>() });
        Printer::new(self.format, false).print(&fields)
    }
}
