//! `queencount bench --score`

use crate::cli::options::{Threads, start_threads};
use crate::cli::progress::spinner;
use crate::cli::timing_output::{DEBUG_WARNING, watching_the_load};
use crate::cli::{note, print};
use crate::render::records::{csv_lines, json_line, record};
use crate::render::{table::Table, units};
use crate::timing::export::Format;
use crate::timing::file::Environment;
use crate::timing::score::{self, UNIT, WORKLOAD};
use anyhow::{Result, bail, ensure};
use queencount::{Counter, Device, Kernel};
use std::time::Duration;

/// So many threads keep a device busy.
const FEEDERS: usize = 4;

pub fn run(
    kernels: &[Kernel],
    threads: &[usize],
    devices: &[Device],
    budget: Option<Duration>,
    format: Format,
) -> Result<()> {
    let ([kernel], [] | [_]) = (kernels, threads) else {
        bail!("a score takes one --kernel and one number of --threads: run it again for another");
    };
    ensure!(
        format != Format::GithubBenchmark,
        "a score is no time: choose text, json, csv or markdown"
    );
    let counter = Counter::new().kernel(*kernel);
    let job = score::job(counter.clone())?;
    let all = Threads { threads: threads.first().copied() }.pool_for(&job)?;
    let mut runs = vec![("one thread".to_owned(), score::job(counter.clone())?, start_threads(1)?)];
    let (threads, kernel) = (all.current_num_threads(), job.kernel());
    runs.push((format!("all threads ({threads})"), job, all));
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
    let scores: Vec<f64> = watching_the_load(|| {
        let spinner = spinner("scoring");
        let measure = |(name, job, pool): &(String, _, _)| {
            spinner.set_message(format!("scoring {name}"));
            Ok(units::figure(score::measure(job, pool, each)?).parse()?)
        };
        runs.iter().map(measure).collect()
    })?;

    let Environment { version, compiler, profile, processor, cores, system } = &environment;
    let (commit, caches) = (env!("QUEENCOUNT_COMMIT"), score::caches());
    let physical = sysinfo::System::physical_core_count();
    let by_device = infos.iter().zip(&scores[2..]).map(|(info, score)| {
        record! { "device": info.number, "name": info.name, "driver": info.driver, "score": score }
    });
    let fields = record! {
        "one_thread": scores[0], "all_threads": scores[1], "devices": Vec::from_iter(by_device),
        "unit": UNIT, "workload": WORKLOAD, "version": version, "commit": commit, "compiler": compiler,
        "profile": profile, "processor": processor, "cores": cores, "physical_cores": physical,
        "caches": caches, "threads": threads, "kernel": kernel.to_string(), "system": system,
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
    let rows =
        runs.into_iter().zip(&scores).map(|((name, ..), &score)| [name, units::figure(score)]);
    let table = Table::new(["on", "score"], rows);
    print(match format {
        Format::Text => table.text_below(&heading),
        Format::Markdown => table.markdown_below(&heading),
        Format::Csv => csv_lines(&[fields], true)?,
        Format::Json | Format::GithubBenchmark => json_line(&fields),
    })
}
