//! `queencount merge`

use super::options::stored_file;
use super::provenance::{core_hours, provenance};
use super::report::{Asked, Format, Printer, count_fields};
use super::{note, print, warn};
use crate::failure::fail_check;
use crate::oeis::published;
use crate::render::records::{json_line, record};
use crate::render::units;
use anyhow::{Context, Result, ensure};
use queencount::ledger::{Ledger, Shard, Spec};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:
  queencount merge part-*.ledger --output all.ledger

It exits 1 if a chunk is missing, if two records of one disagree, or if the total differs from
a published term.")]
pub struct Args {
    /// The ledgers, which may overlap, and may be cut into different numbers of shards
    #[arg(value_name = "LEDGER", required = true)]
    ledgers: Vec<PathBuf>,
    /// Also write one ledger of the whole job, even if it is not complete
    #[arg(long, value_name = "FILE", value_parser = stored_file())]
    output: Option<PathBuf>,
    /// Print the total and the classes too, of a job counted with --distinct or --classes
    #[arg(long)]
    classes: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

/// As Slurm's --array takes them: 1-3,7.
pub fn ranges(numbers: &BTreeSet<usize>) -> String {
    let numbers = Vec::from_iter(numbers);
    let runs = numbers.chunk_by(|one, next| **one + 1 == **next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut all = Ledger::merged(Ledger::read_each(&self.ledgers)?)?;
        let job = all.spec().job().with_context(|| all.sources[0].path.display().to_string())?;
        let Spec { distinct, fixed_by, .. } = *all.spec();
        ensure!(distinct || !self.classes, "this job counted no classes: leave --classes out");
        ensure!(
            self.format != Format::Bfile || !self.classes,
            "a b-file has one whole count a line: with --classes, choose another format"
        );
        let cuts = all.sources.iter().map(|source| source.shard.owner(0)).collect();
        if let Some(path) = &self.output {
            all.save_merged(path)?;
        }
        all.warnings.iter().for_each(warn);
        let counted_twice = all.counted_twice();
        if counted_twice > 0 {
            note(format_args!(
                "note: counted twice, and agreed: {}",
                units::counted(counted_twice, "chunk")
            ));
        }
        let missing = all.missing(&job, Shard::WHOLE);
        if !missing.is_empty() {
            return self.report_missing(&missing, all.spec(), &cuts);
        }
        let (board, count) = (&all.spec().board, all.count(&job)?);
        let agrees_with = published::check(board, fixed_by, &count)?;
        let asked = Asked::by_flags(distinct, self.classes, fixed_by);
        let mut fields = count_fields(board, &count, asked);
        fields.extend(record! {
            "chunks": job.chunks(), "chunk_seconds": all.recorded().map(|entry| entry.seconds).sum::<f64>(),
            "counted_twice": counted_twice, "core_hours": core_hours(&all),
        });
        if self.format == Format::Json {
            fields.extend(record! { "agrees_with": agrees_with });
            fields.extend(provenance(&all));
        }
        if asked == Asked::Distinct && self.format == Format::Text {
            note("note: this job counted distinct solutions; --classes prints the total too");
        }
        if let Some(proof) = all.proof_of_zero(&job) {
            note(format_args!("note: no chunk needs counting: {proof}"));
        }
        self.format.trim(asked, &mut vec![board.clone()])?;
        Printer::new(self.format, false).print(&fields)
    }

    /// `cuts` has one shard of each way in which the job was cut.
    fn report_missing(&self, missing: &[usize], spec: &Spec, cuts: &BTreeSet<Shard>) -> Result<()> {
        let chunks = spec.chunks;
        // A shard that has no ledger yet would otherwise take the default scheme.
        let flag = spec.scheme_flag().map_or(String::new(), |flag| format!(" (with {flag})"));
        let (done, mut reruns, mut advice) = (chunks - missing.len(), Vec::new(), Vec::new());
        for cut in cuts.iter().rev() {
            let (count, done) = (cut.count(), if cut.is_of_rest() { " (with --done)" } else { "" });
            let shards = ranges(&missing.iter().map(|&chunk| cut.owner(chunk).number()).collect());
            advice.push(match count {
                1 => "resume the count".into(),
                _ => format!("rerun these shards of {count}: {shards}{done}{flag}"),
            });
            reruns.push(record! { "shards": shards, "of": count });
        }
        if self.format == Format::Json {
            // The failure below matters more than one to print.
            let _ = print(json_line(
                &record! { "done": done, "chunks": chunks, "rerun": reruns, "scheme": spec.scheme },
            ));
        }
        let share = units::share(done, chunks);
        fail_check!("only {share} is done ({done} of {chunks} chunks); {}", advice.join("; or "));
    }
}
