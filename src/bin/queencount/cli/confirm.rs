//! `queencount confirm`

use super::provenance::provenance;
use super::report::TextOrJson;
use super::{print, warn};
use crate::failure::fail_check;
use crate::oeis::published;
use crate::render::records::{Record, json_line, record};
use crate::render::units;
use anyhow::{Context, Result, bail};
use queencount::Count;
use queencount::ledger::{Ledger, Shard};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:
  queencount confirm first/*.ledger second/*.ledger

It sorts the ledgers by their jobs. It exits 1 if a count is not complete, or if the totals differ
from each other or from a published term.")]
pub struct Args {
    /// The ledgers of both counts, in any order
    #[arg(value_name = "LEDGER", required = true)]
    ledgers: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let ledgers = self.by_job()?;
        let first = ledgers[0].spec();
        let job = first.job().with_context(|| name(&ledgers[0]))?;
        let proof = ledgers[0].proof_of_zero(&job);
        let second_proof = proof.and_then(|_| job.second_proof_of_zero());
        let counts: Vec<Count> = ledgers.iter().map(whole_count).collect::<Result<_>>()?;
        let distinct = Vec::from_iter(counts.iter().filter_map(Count::distinct));
        let agree = counts.iter().all(|count| count.total() == counts[0].total())
            && distinct.iter().all(|&classes| classes == distinct[0]);
        let published: Result<Vec<_>> = counts
            .iter()
            .map(|count| published::check(&first.board, first.fixed_by, count))
            .collect();
        let confirmed = agree && published.is_ok() && proof.is_some() == second_proof.is_some();

        let results = ledgers.iter().zip(&counts);
        let printed = print(match self.format {
            TextOrJson::Json => json_line(&record! {
                "n": first.board.size(), "count": confirmed.then(|| counts[0].total().to_string()),
                "ok": confirmed, "counts": Vec::from_iter(results.map(fields)), "proof": proof,
                "second_proof": second_proof,
            }),
            TextOrJson::Text if agree && proof.is_some() => {
                verdict_on_zero(proof.unwrap_or_default(), second_proof)
            }
            TextOrJson::Text if confirmed => {
                let schemes = Vec::from_iter(ledgers.iter().map(|ledger| &*ledger.spec().scheme));
                let verdict =
                    format!("ok: {} agree on {}\n", schemes.join(" and "), counts[0].total());
                results.map(line).chain([verdict]).collect()
            }
            TextOrJson::Text => results.map(line).collect(),
        });
        if !agree {
            fail_check!("the counts differ: `queencount audit` looks for the wrong chunks of each");
        }
        if proof.is_some() && second_proof.is_none() {
            fail_check!("{UNCONFIRMED}");
        }
        published.and(printed)
    }

    /// One ledger for each job. All count the same board, by several schemes unless it is proved 0.
    fn by_job(&self) -> Result<Vec<Ledger>> {
        let mut groups: Vec<Vec<Ledger>> = Vec::new();
        for ledger in Ledger::read_each(&self.ledgers)? {
            ledger.warnings.iter().for_each(warn);
            if let Some(first) = groups.first() {
                ledger
                    .spec()
                    .check_same_solutions(first[0].spec())
                    .with_context(|| name(&ledger))?;
            }
            match groups.iter_mut().find(|group| group[0].spec() == ledger.spec()) {
                Some(group) => group.push(ledger),
                None => groups.push(vec![ledger]),
            }
        }
        let jobs = groups.into_iter().map(Ledger::merged).collect::<Result<Vec<_>, _>>()?;
        let spec = jobs[0].spec();
        let is_proved = spec.job().is_ok_and(|job| jobs[0].proof_of_zero(&job).is_some());
        if !is_proved && jobs.iter().all(|job| job.spec().scheme == spec.scheme) {
            let mend = match spec.other_schemes().first() {
                Some(other) => format!(
                    "count again with another, such as --scheme {other}, and name both counts' ledgers"
                ),
                None => {
                    "no other counts this board, but `queencount audit` recounts its chunks".into()
                }
            };
            bail!("every ledger has scheme={}: {mend}", spec.scheme.escape_debug());
        }
        Ok(jobs)
    }
}

pub const UNCONFIRMED: &str = "nothing was confirmed: other code could not repeat the proof that the count is 0; \
                               `queencount approx` looks for a solution in another way";

/// For a count that is 0 by a proof, where no scheme ran.
pub fn verdict_on_zero(proof: &str, second_proof: Option<&str>) -> String {
    match second_proof {
        Some(second) => format!("ok: 0 by a proof: {proof}\nchecked by other code: {second}\n"),
        None => format!("FAILED: 0 by a proof that was not checked: {proof}\n"),
    }
}

fn name(ledger: &Ledger) -> String {
    ledger.sources[0].path.display().to_string()
}

fn whole_count(ledger: &Ledger) -> Result<Count> {
    let spec = ledger.spec();
    let job = spec.job().with_context(|| name(ledger))?;
    let missing = ledger.missing(&job, Shard::WHOLE).len();
    if missing > 0 {
        fail_check!(
            "the count by {} lacks {}: `queencount merge` on its ledgers names the shards to run",
            spec.scheme,
            units::counted(missing, "chunk")
        );
    }
    Ok(ledger.count(&job)?)
}

fn fields((ledger, count): (&Ledger, &Count)) -> Record {
    let distinct = count.distinct().map(|distinct| distinct.to_string());
    let mut fields = record! { "total": count.total().to_string(), "distinct": distinct };
    fields.extend(provenance(ledger));
    fields
}

fn line((ledger, count): (&Ledger, &Count)) -> String {
    let distinct =
        count.distinct().map_or(String::new(), |classes| format!(" ({classes} distinct)"));
    let (spec, files) = (ledger.spec(), units::counted(ledger.sources.len(), "ledger"));
    format!(
        "{}: {}{distinct}, from {} in {files}\n",
        spec.scheme,
        count.total(),
        units::counted(spec.chunks, "chunk")
    )
}
