//! `queencount status`

use super::merge::ranges;
use super::report::TextOrJson;
use super::{print, warn};
use crate::render::records::{json_line, record};
use crate::render::table::printable;
use crate::render::units;
use anyhow::Result;
use queencount::ledger::{Entry, Ledger, Origin, Shard, is_being_written};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

#[derive(clap::Args)]
#[command(after_help = "Example:
  queencount status part-*.ledger

A shard is stalled if its last chunk came from a run on this machine that has ended, or if it has been
silent for 10 minutes and for 5 times the longest chunk. Name the files of --done too. It exits 0
however far the count has come.")]
pub struct Args {
    /// The ledgers of one job
    #[arg(value_name = "LEDGER", required = true)]
    ledgers: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

/// The rate is that of so many seconds up to now.
const LATELY: f64 = 3600.0;

/// What one file says of its run.
struct Activity {
    file: String,
    host: Option<String>,
    silent_seconds: f64,
    /// Whether it ran on this machine, and holds no lock.
    has_ended: bool,
    chunks_per_second: f64,
}

impl Activity {
    fn of(ledger: &Ledger, now: SystemTime, this_host: Option<&str>) -> Self {
        let path = &ledger.sources[0].path;
        let age = |time: SystemTime| now.duration_since(time).unwrap_or_default().as_secs_f64();
        let last = ledger.entries().filter(|it| it.ended.is_some()).max_by_key(|it| it.ended);
        let changed = path.metadata().and_then(|about| about.modified()).unwrap_or(now);
        let host = last.and_then(|entry| entry.origin.get("host"));
        let started = |entry: &Entry| {
            Some(age(entry.ended?)).filter(|&age| age < LATELY).map(|age| age + entry.seconds)
        };
        let starts = Vec::from_iter(ledger.entries().filter_map(started));
        Self {
            file: path.display().to_string(),
            host: host.map(String::from),
            silent_seconds: age(last.and_then(|entry| entry.ended).unwrap_or(changed)),
            has_ended: host.is_some() && host == this_host && !is_being_written(path),
            chunks_per_second: starts.len() as f64
                / starts.iter().fold(1.0, |most, &it| it.max(most)),
        }
    }
}

struct Line {
    shard: Shard,
    state: &'static str,
    missing: usize,
    activity: Option<Activity>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (each, now, host) =
            (Ledger::read_each(&self.ledgers)?, SystemTime::now(), Origin::this_host());
        let mut activities = Vec::from_iter(
            each.iter().map(|it| (it.sources[0].shard, Activity::of(it, now, host.as_deref()))),
        );
        let all = Ledger::merged(each)?;
        all.warnings.iter().for_each(warn);
        let (spec, job) = (all.spec(), all.spec().job()?);
        let missing = all.missing(&job, Shard::WHOLE);

        // Of two files for one shard, the later one speaks.
        activities.sort_by(|one, other| other.1.silent_seconds.total_cmp(&one.1.silent_seconds));
        let mut activities = BTreeMap::from_iter(activities);
        let mut lacks = BTreeMap::from_iter(activities.keys().map(|&shard| (shard, 0)));
        for cut in BTreeSet::from_iter(activities.keys().map(|shard| shard.owner(0))) {
            missing.iter().for_each(|&chunk| *lacks.entry(cut.owner(chunk)).or_default() += 1);
        }
        let patience = all.entries().fold(600.0, |most, entry| (5.0 * entry.seconds).max(most));
        let lines = Vec::from_iter(lacks.into_iter().map(|(shard, missing)| {
            let activity = activities.remove(&shard);
            let state = match &activity {
                _ if missing == 0 => "finished",
                None => "missing",
                Some(it) if it.has_ended || it.silent_seconds > patience => "stalled",
                Some(_) => "running",
            };
            Line { shard, state, missing, activity }
        }));
        let running = lines.iter().filter(|line| line.state == "running");
        let rate =
            running.flat_map(|line| &line.activity).fold(0.0, |sum, it| sum + it.chunks_per_second);
        let left = if missing.is_empty() {
            Some(0.0)
        } else {
            (rate > 0.0).then(|| missing.len() as f64 / rate)
        };

        let (size, chunks, done) = (spec.board.size(), spec.chunks, spec.chunks - missing.len());
        if self.format == TextOrJson::Json {
            let shard = |Line { shard, state, missing, activity }: &Line| {
                record! {
                    "shard": shard.to_string(), "state": state, "chunks_left": missing, "of_rest": shard.is_of_rest(),
                    "host": activity.as_ref().map(|it| &it.host), "file": activity.as_ref().map(|it| &it.file),
                    "silent_seconds": activity.as_ref().map(|it| it.silent_seconds),
                }
            };
            return print(json_line(&record! {
                "n": size, "scheme": spec.scheme, "done": done, "chunks": chunks,
                "share": if chunks == 0 { 1.0 } else { done as f64 / chunks as f64 },
                "chunks_per_hour": 3600.0 * rate, "seconds_left": left, "shards": Vec::from_iter(lines.iter().map(shard)),
            }));
        }
        let left = match left {
            _ if missing.is_empty() => "none; `queencount merge` gives the total".into(),
            Some(left) => format!("about {}", units::rough_time(left)),
            None => "unknown, since no run is adding chunks".into(),
        };
        print(format!(
            "n = {size} by {}: {} done ({done} of {chunks} chunks)\nrate       {} chunks an hour\ntime left  {left}\n{}",
            spec.scheme,
            units::share(done, chunks),
            units::figure(3600.0 * rate),
            shard_lines(&lines)
        ))
    }
}

/// A line for each shard, but one for all the missing ones of a cut.
fn shard_lines(lines: &[Line]) -> String {
    let mut text = String::new();
    for cut in lines.chunk_by(|one, next| one.shard.owner(0) == next.shard.owner(0)) {
        let (count, rest) =
            (cut[0].shard.count(), if cut[0].shard.is_of_rest() { " of the rest" } else { "" });
        let mut absent = BTreeSet::new();
        for Line { shard, state, missing, activity } in cut {
            let Some(Activity { host, silent_seconds, .. }) = activity else {
                absent.insert(shard.number());
                continue;
            };
            text += &format!("shard {shard}{rest}: {state}");
            text.extend(host.iter().map(|host| format!(" on {}", printable(host))));
            if *missing > 0 {
                let silence = units::rough_time(*silent_seconds);
                text += &format!(
                    ", {} left, last heard {silence} ago",
                    units::counted(*missing, "chunk")
                );
            }
            text.push('\n');
        }
        if !absent.is_empty() {
            text += &format!("shard {}/{count}{rest}: missing\n", ranges(&absent));
        }
    }
    text
}
