//! `queencount bench --score`

use super::Args;
use crate::cli::options::{Threads, start_threads};
use crate::cli::progress::spinner;
use crate::cli::timing_output::{DEBUG_WARNING, watching_the_load};
use crate::cli::{note, print};
use crate::render::records::{csv_lines, json_line, record};
use crate::render::{table::Table, units};
use crate::timing::export::Format;
use crate::timing::file::{Environment, Timings};
use crate::timing::score::{self, UNIT, WORKLOAD};
use anyhow::{Result, bail, ensure};
use queencount::{Counter, Device};
use std::time::Duration;

/// So many threads keep a device busy.
const FEEDERS: usize = 4;

impl Args {
    pub(super) fn score_this_machine(&self) -> Result<()> {
        let (kernels, threads, devices) = (&self.kernel[..], &self.threads[..], &self.device);
        let (budget, format) = (self.budget, self.output.format);
        self.check_flags()?;
        let ([kernel], [] | [_]) = (kernels, threads) else {
            bail!(
                "a score takes one --kernel and one number of --threads: run it again for another"
            );
        };
        ensure!(
            format != Format::GithubBenchmark,
            "a score is no time: choose text, json, csv or markdown"
        );
        let counter = Counter::new().kernel(*kernel);
        let job = score::job(counter.clone())?;
        let all = Threads { threads: threads.first().copied() }.pool_for(&job)?;
        let mut runs =
            vec![("one thread".to_owned(), score::job(counter.clone())?, start_threads(1)?)];
        let (threads, kernel) = (all.current_num_threads(), job.kernel());
        runs.push(("all threads".into(), job, all));
        let infos = devices.iter().map(Device::list).collect::<Result<Vec<_>, _>>()?.concat();
        for info in &infos {
            let job = score::job(counter.clone().device(info.number.to_string().parse()?))?;
            runs.push((
                format!("device {}: {}", info.number, info.name),
                job,
                start_threads(FEEDERS.min(threads))?,
            ));
        }
        let environment = Environment::current();
        if environment.is_debug() {
            note(DEBUG_WARNING);
        }
        let each = budget.unwrap_or(Duration::from_secs(60)) / runs.len() as u32;
        note("scoring: each of the chunks is timed at least once, which may outlast the budget");
        let cases: Vec<_> = watching_the_load(|| {
            let spinner = spinner("scoring");
            let measure = |(name, job, pool): &(String, _, _)| {
                spinner.set_message(format!("scoring {name}"));
                score::measure(job, pool, each)
            };
            runs.iter().map(measure).collect()
        })?;

        let rounded = |score: f64| units::figure(score).parse::<f64>().unwrap_or(score);
        let scores = Vec::from_iter(cases.iter().map(|case| rounded(score::of(case).value)));
        let intervals =
            Vec::from_iter(cases.iter().map(|case| Some(score::of(case).interval?.map(rounded))));
        let Timings { environment, cases, .. } = &self.saved(environment, cases)?;
        let Environment { version, compiler, profile, processor, cores, system } = environment;
        let (commit, caches) = (env!("QUEENCOUNT_COMMIT"), score::caches());
        let physical = sysinfo::System::physical_core_count();
        let by_device = infos.iter().zip(2..).map(|(info, run)| {
        record! { "device": info.number, "name": info.name, "driver": info.driver, "score": scores[run], "interval": intervals[run] }
    });
        let fields = record! {
            "one_thread": scores[0], "all_threads": scores[1], "devices": Vec::from_iter(by_device),
            "unit": UNIT, "workload": WORKLOAD, "version": version, "commit": commit, "compiler": compiler,
            "profile": profile, "processor": processor, "cores": cores, "physical_cores": physical,
            "caches": caches, "threads": threads, "kernel": kernel.to_string(), "system": system,
            "one_thread_interval": intervals[0], "all_threads_interval": intervals[1],
        };
        let mut heading = vec![
            format!("queencount {version} scores on {WORKLOAD}, in {UNIT}"),
            format!(
                "Processor {processor}, {} in use{}",
                units::counted(*cores, "logical core"),
                physical.map_or(String::new(), |it| format!(", {it} physical in all"))
            ),
        ];
        heading.extend((!caches.is_empty()).then(|| format!("Caches {}", caches.join(", "))));
        heading.push(format!("Kernel {kernel}, on {system}"));
        heading.push(format!("Build {commit}, {profile}, {compiler}"));
        heading.extend(environment.is_debug().then(|| DEBUG_WARNING.into()));
        let rows = runs.into_iter().zip(cases).enumerate().map(|(run, ((name, _, pool), case))| {
            let interval = intervals[run]
                .map_or("too few rounds".into(), |ends| ends.map(units::figure).join("-"));
            let (threads, rounds) = (pool.current_num_threads(), case.wall_seconds.len());
            [name, threads.to_string(), rounds.to_string(), units::figure(scores[run]), interval]
        });
        let table = Table::new(["on", "threads", "rounds", "score", "95% interval"], rows);
        print(match format {
            Format::Text => table.text_below(&heading),
            Format::Markdown => table.markdown_below(&heading),
            Format::Csv => csv_lines(&[fields], true)?,
            Format::Json | Format::GithubBenchmark => json_line(&fields),
        })
    }
}
