//! `queencount bench --ladder`

use super::Args;
use crate::cli::options::{Threads, start_threads};
use crate::cli::progress::spinner;
use crate::cli::timing_output::{DEBUG_WARNING, watching_the_load};
use crate::cli::{note, print};
use crate::render::plot::{Across, Plot, Scale, Title};
use crate::render::records::{csv_lines, json_line, record};
use crate::render::{table::Table, units};
use crate::timing::export::{Format, benchmark_entry};
use crate::timing::file::Environment;
use crate::timing::ladder::{Ladder, RUNGS};
use crate::timing::plots::point;
use crate::timing::statistics::{Estimate, median};
use anyhow::{Result, bail, ensure};
use queencount::{Board, Counter, Engine, Job};
use std::time::Duration;

/// The least size at which the split gains. Its first rung takes about 15 s, and each size more seven times that.
const USUAL_SIZE: usize = 15;
const MAX_SIZE: usize = 17;

impl Args {
    pub(super) fn climb_the_ladder(&self) -> Result<()> {
        let sizes = self.sizes.clone().unwrap_or(USUAL_SIZE..=USUAL_SIZE);
        let ([kernel], [] | [_], size, true) =
            (&self.kernel[..], &self.threads[..], *sizes.end(), sizes.start() == sizes.end())
        else {
            bail!(
                "a ladder takes one n, one --kernel and one number of --threads: run it again for another"
            );
        };
        ensure!(
            size <= MAX_SIZE,
            "at n = {size} the first rung would take hours: a ladder takes n up to {MAX_SIZE}"
        );
        self.check_flags()?;
        let board = Board::new(size)?;
        let split = Job::new(&Counter::new().engine(Engine::Split).kernel(*kernel), &board)?;
        let pools = [
            start_threads(1)?,
            Threads { threads: self.threads.first().copied() }.pool_for(&split)?,
        ];
        let (threads, kernel, environment) =
            (pools[1].current_num_threads(), split.kernel(), Environment::current());
        let mut heading = vec![
            environment.describe(),
            format!(
                "n = {size}, with {} and the {kernel} kernel",
                units::counted(threads, "thread")
            ),
        ];
        heading.extend(
            environment.is_debug().then(|| DEBUG_WARNING.into()).inspect(|warning| note(warning)),
        );
        let (count, seconds) = watching_the_load(|| {
            let spinner = spinner("timing");
            let tell = |rung: &str| spinner.set_message(format!("timing {rung}"));
            Ladder { board, kernel, pools }.climb(self.effort(Duration::from_secs(2)), tell)
        })?;

        let times = seconds.each_ref().map(|seconds| median(seconds));
        let over_last =
            |rung: usize| rung.checked_sub(1).map(|last| times[last].value / times[rung].value);
        let over_first = |rung: usize| times[0].value / times[rung].value;
        let title = Title {
            what: format!("What each idea buys, counting n = {size}"),
            processor: environment.processor,
        };
        self.output.save_plots(
            &title,
            || plot("wall time", Scale::Seconds, times),
            || {
                plot(
                    "time over the first rung's",
                    Scale::Ratio,
                    times.map(|it| it.scaled(1.0 / times[0].value)),
                )
            },
        )?;
        let rungs = || RUNGS.into_iter().enumerate();
        let records = Vec::from_iter(rungs().map(|(rung, (name, _))| {
            let end = |end: usize| times[rung].interval.map(|ends| ends[end]);
            record! {
                "rung": name, "n": size, "count": count.to_string(), "runs": seconds[rung].len(),
                "seconds": times[rung].value, "seconds_low": end(0), "seconds_high": end(1),
                "gain": over_last(rung), "total_gain": over_first(rung),
            }
        }));
        let gain = |gain: f64| units::figure(gain) + "x";
        let rows = rungs().map(|(rung, (name, idea))| {
            let (runs, time) = (seconds[rung].len().to_string(), units::time(times[rung].value));
            let (last, first) =
                (over_last(rung).map(gain).unwrap_or_default(), gain(over_first(rung)));
            [name.into(), idea.into(), runs, time, last, first, count.to_string()]
        });
        let table =
            Table::new(["rung", "idea", "runs", "median", "gain", "over arrays", "count"], rows);
        print(match self.output.format {
            Format::Text => table.text_below(&heading),
            Format::Markdown => table.markdown_below(&heading),
            Format::Json => records.iter().map(json_line).collect(),
            Format::Csv => csv_lines(&records, true)?,
            Format::GithubBenchmark => {
                let entry = |(rung, (name, _))| {
                    benchmark_entry(format!("n={size} {name}"), times[rung], &heading)
                };
                serde_json::to_string_pretty(&Vec::from_iter(rungs().map(entry)))? + "\n"
            }
        })
    }
}

fn plot(y_name: &'static str, scale: Scale, heights: [Estimate; 6]) -> Plot {
    let line = "each rung keeps the ideas before it";
    let points =
        (0..).zip(heights).map(|(rung, height)| point(line.into(), rung, height)).collect();
    let across = Across::Names(RUNGS.map(|(name, _)| name.into()).into());
    Plot { across, y_name, scale, points, has_ideal: false }
}
