//! `queencount audit`

use super::confirm::{UNCONFIRMED, verdict_on_zero};
use super::options::{Threads, random_seed};
use super::progress::Watch;
use super::provenance::provenance;
use super::report::TextOrJson;
use super::{note, print, sizes, warn};
use crate::failure::fail_check;
use crate::render::records::{json_line, record};
use crate::render::units;
use crate::timing::statistics::most_unseen;
use anyhow::{Context, Result, ensure};
use queencount::ledger::{Entry, Ledger};
use queencount::{Control, Engine, Job};
use rayon::ThreadPool;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

#[derive(clap::Args)]
#[command(after_help = "Example:
  queencount audit all.ledger --sample 20 --seed 1

A recount takes 10 to 100 times as long as the chunk did. It exits 1 on a difference,
on work lost to a damaged line, or with no chunk to recount.
To confirm a whole total, `queencount confirm` is cheaper and rules out more.")]
pub struct Args {
    /// The ledger, whole or in part
    ledger: PathBuf,
    /// How many chunks to recount [default: as many as start within 10 seconds]
    #[arg(long, value_name = "K", value_parser = sizes::positive, allow_negative_numbers = true)]
    sample: Option<usize>,
    /// Recount every recorded chunk
    #[arg(long, conflicts_with_all = ["sample", "chunk"])]
    all: bool,
    /// Count each chunk with the vector kernel, and only a piece of it by plain search [default: if whole ones take over a minute]
    #[arg(long)]
    pieces: bool,
    /// Repeat an earlier choice of chunks [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Recount these chunks, in place of a sample
    #[arg(long, value_name = "NUMBERS", value_delimiter = ',', conflicts_with_all = ["sample", "seed"])]
    chunk: Vec<usize>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: TextOrJson,
    #[command(flatten)]
    threads: Threads,
}

const DEFAULT_SECONDS: f64 = 10.0;

/// Past this, a whole chunk is out of reach of an audit that was given no options.
const LONGEST_SECONDS: f64 = 60.0;

/// The processor time of one recount, from random pieces of the chosen chunks, for about a second.
fn recount_seconds(job: &Job, chosen: &[&Entry], seed: u64) -> Result<f64> {
    let (start, mut samples) = (Instant::now(), Vec::new());
    for (entry, step) in chosen.iter().cycle().zip(0..40) {
        samples.push(job.recount_seconds(entry.chunk, seed.wrapping_add(step))?);
        let (spent, all) = (start.elapsed().as_secs_f64(), samples[0] * chosen.len() as f64);
        if spent > 1.0 && samples.len() >= 3 || spent > all.max(0.1) / 10.0 && samples.len() >= 10 {
            break;
        }
    }
    Ok(samples.iter().sum::<f64>() / samples.len().max(1) as f64)
}

impl Args {
    pub fn run(self) -> Result<()> {
        let ledger = Ledger::read(&self.ledger)?;
        let job = ledger.spec().job().with_context(|| self.ledger.display().to_string())?;
        ledger.warnings.iter().for_each(warn);
        let seed = self.seed.unwrap_or_else(random_seed);
        let proof = ledger.proof_of_zero(&job);
        let second_proof = proof.and_then(|_| job.second_proof_of_zero());
        let chosen = match proof {
            // Every record is compared with the proof's 0, and a recount would add nothing.
            Some(_) => ledger.count(&job).map(|_| Vec::new())?,
            None => self.choose(&ledger, seed)?,
        };
        let pool = self.threads.pool_for(&job)?;
        let threads = pool.current_num_threads().min(crate::timing::cores());
        let has_pieces = job.engine() == Engine::Split && ledger.spec().fixed_by.is_none();
        ensure!(
            has_pieces || !self.pieces,
            "only the split engine's chunks have pieces: leave --pieces out"
        );
        let each =
            if self.pieces { 0.0 } else { recount_seconds(&job, &chosen, seed)? / threads as f64 };
        let by_pieces = self.pieces || has_pieces && self.is_timed() && each > LONGEST_SECONDS;
        self.announce(chosen.len(), each, by_pieces, threads);
        let (recounted, differences) =
            self.recount(&job, &chosen, by_pieces.then_some(seed), &pool)?;

        let (audited, recorded, chunks) = (recounted.len(), ledger.recorded().len(), job.chunks());
        let damaged = units::counted(ledger.damaged.len(), "damaged line");
        let fault = if !differences.is_empty() {
            let wrong = units::counted(differences.len(), "chunk");
            Some(format!(
                "the ledger is wrong in {wrong}: delete each one's line, and resume the count"
            ))
        } else if !ledger.damaged.is_empty()
            && !ledger.missing(&job, ledger.sources[0].shard).is_empty()
        {
            Some(format!(
                "the ledger has {damaged}, and lacks chunks: resume the count, or, if it ran with --done, audit the merged ledger"
            ))
        } else if proof.is_some() && second_proof.is_none() {
            Some(UNCONFIRMED.into())
        } else {
            (audited == 0 && proof.is_none())
                .then(|| "the ledger has no finished chunk to audit".into())
        };
        let is_fair = self.chunk.is_empty() && differences.is_empty() && audited > 0 && !by_pieces;
        let unseen = is_fair.then(|| most_unseen(audited, recorded));
        let printed = print(match (self.format, proof) {
            (TextOrJson::Json, _) => {
                let mut fields = record! {
                    "audited": audited, "recorded": recorded, "chunks": chunks, "seed": seed,
                    "differences": differences, "ok": fault.is_none(), "recounted": recounted,
                    "most_wrong_unseen": unseen, "ledger_sha256": ledger.sources[0].sha256,
                    "damaged_lines": ledger.damaged, "fault": fault, "proof": proof, "by_pieces": by_pieces,
                    "second_proof": second_proof,
                };
                fields.extend(provenance(&ledger));
                json_line(&fields)
            }
            (TextOrJson::Text, Some(proof)) => verdict_on_zero(proof, second_proof),
            (TextOrJson::Text, None) => format!(
                "{}{}: recounted {audited} of {recorded} recorded chunks, {} of the job{}{}{}\n",
                differences.iter().map(|difference| format!("{difference}\n")).collect::<String>(),
                if fault.is_none() { "ok" } else { "FAILED" },
                units::share(audited, chunks),
                if self.chunk.is_empty() { format!(" (seed {seed})") } else { String::new() },
                if ledger.damaged.is_empty() { String::new() } else { format!("; {damaged}") },
                if by_pieces {
                    "; by the vector kernel, and only a piece of each by plain search"
                } else {
                    ""
                },
            ),
        });
        if let Some(fault) = fault {
            fail_check!("{fault}");
        }
        if by_pieces {
            note(
                "note: this finds a fault of the machine that counted, but a rare one of the vector kernel only by luck",
            );
        } else if audited > 0 {
            note(what_it_shows(audited, recorded, unseen));
        }
        printed
    }

    fn is_timed(&self) -> bool {
        self.sample.is_none() && self.chunk.is_empty() && !self.all
    }

    fn choose<'a>(&self, ledger: &'a Ledger, seed: u64) -> Result<Vec<&'a Entry>> {
        let is_named = |entry: &&Entry| self.chunk.is_empty() || self.chunk.contains(&entry.chunk);
        let mut chosen = Vec::from_iter(ledger.recorded().filter(is_named));
        for &chunk in &self.chunk {
            ensure!(
                chosen.iter().any(|it| it.chunk == chunk),
                "chunk {chunk} is not in this ledger"
            );
        }
        queencount::Random::new(seed).shuffle(&mut chosen);
        chosen.truncate(self.sample.unwrap_or(usize::MAX));
        Ok(chosen)
    }

    /// `each` is the time of one whole recount.
    fn announce(&self, chunks: usize, each: f64, by_pieces: bool, threads: usize) {
        let (all, threads) = (chunks as f64 * each, units::counted(threads, "thread"));
        let (chunks, seconds) = match chunks {
            0 => return,
            _ if self.pieces => return,
            _ if by_pieces => {
                let time = units::rough_time(each);
                return note(format_args!(
                    "a whole chunk would take roughly {time} on {threads}, so this takes pieces; --sample takes whole ones"
                ));
            }
            // The last chunk to start runs to its end.
            2.. if self.is_timed() && all > DEFAULT_SECONDS => {
                ("chunks".into(), (DEFAULT_SECONDS / each).ceil() * each)
            }
            _ => (units::counted(chunks, "chunk"), all),
        };
        note(format_args!(
            "recounting {chunks} on {threads}: roughly {}",
            units::rough_time(seconds)
        ));
    }

    /// The chunks that were recounted, and how each wrong one differs.
    fn recount(
        &self,
        job: &Job,
        chosen: &[&Entry],
        piece_seed: Option<u64>,
        pool: &ThreadPool,
    ) -> Result<(Vec<usize>, Vec<String>)> {
        let (start, control) = (Instant::now(), Control::new());
        let recounted = Mutex::new(Vec::new());
        let so_far = || recounted.lock().expect("no thread panics with it");
        let (all, is_timed) = (chosen.len() as f64, self.is_timed());
        let progress = || {
            let by_chunks = (so_far().len() as f64 + control.progress() % 1.0) / all;
            let by_time = (start.elapsed().as_secs_f64() / DEFAULT_SECONDS).min(1.0);
            // The last chunk to start runs to its end.
            let by_time = if by_time < 1.0 { by_time } else { control.progress() };
            if is_timed { by_chunks.max(by_time) } else { by_chunks }
        };
        let mut differences = Vec::new();
        let watch = Watch { label: "recounting".into(), ..Watch::default() };
        watch.run_in_steps(&control, progress, || -> Result<()> {
            for entry in chosen {
                if is_timed
                    && !so_far().is_empty()
                    && start.elapsed().as_secs_f64() > DEFAULT_SECONDS
                {
                    break;
                }
                let chunk = entry.chunk;
                let piece = piece_seed.map(|seed| pool.install(|| job.check_piece(chunk, seed, &control)));
                let value = match piece.transpose()?.flatten() {
                    Some([fast, plain]) if fast != plain => {
                        fail_check!("a piece of chunk {chunk} is {fast} by the vector kernel, but {plain} by plain search: do not trust this build or machine")
                    }
                    Some(_) => pool.install(|| job.count_chunk(chunk, &control))?,
                    None => pool.install(|| job.recount_chunk(chunk, &control))?,
                };
                differences.extend((value != entry.value).then(|| entry.contrast(value)));
                so_far().push(chunk);
            }
            Ok(())
        })?;
        Ok((std::mem::take(&mut *so_far()), differences))
    }
}

/// `unseen` is the most wrong chunks that a random sample is likely to have missed.
fn what_it_shows(audited: usize, recorded: usize, unseen: Option<usize>) -> String {
    let sample = match unseen {
        _ if audited == recorded => "this rules out a miscounted chunk here".into(),
        Some(unseen) => format!(
            "with 95% confidence at most {unseen} of these chunks are miscounted; a lone one \
             is missed {} of the time",
            units::share(recorded - audited, recorded)
        ),
        None => "this says nothing of the other chunks".into(),
    };
    format!(
        "note: {sample}\nnote: only `queencount confirm` can rule out a fault in the scheme itself"
    )
}
