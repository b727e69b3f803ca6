//! `queencount bench`

use super::options::{self, Constraints, Threads};
use super::progress::spinner;
use super::timing_output::{DEBUG_WARNING, Output};
use super::{note, sizes};
use crate::failure::fail_check;
use crate::files;
use crate::render::table::printable;
use crate::timing::Rival;
use crate::timing::case::{Case, Problem, Settings};
use crate::timing::export::{Comparison, Row};
use crate::timing::file::{Environment, Timings};
use crate::timing::measure::{Bench, Duel, Effort, repeat};
use crate::timing::statistics::ERROR_RATE;
use crate::timing::{load::Load, plots};
use anyhow::{Result, ensure};
use queencount::Job;
use queencount::{Board, Counter, Device, Engine, Kernel, Rules};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
// clap prints {n} as a line break, so an escape code that shows nothing interrupts it.
#[command(after_help = "Examples:
  queencount bench
  queencount bench 16..19 --save timings.json --plot timings.svg
  queencount bench 18 --threads 1,2 --engine split,backtrack
  queencount bench 16..18 --against 'old/queencount {n\x1b[0m}' --fail-if-slower 5")]
pub struct Args {
    /// The size, or an inclusive range [default: a short standard suite]
    #[arg(value_name = "N", value_parser = sizes::sizes, allow_negative_numbers = true)]
    sizes: Option<RangeInclusive<usize>>,
    /// Count turned and mirrored solutions as one
    #[arg(long, visible_alias = "classes")]
    distinct: bool,
    /// The algorithms, with commas between [default: auto]
    #[arg(long, value_delimiter = ',', value_parser = options::engine_parser(), ignore_case = true)]
    engine: Vec<Engine>,
    /// The instruction sets, with commas between
    #[arg(long, value_delimiter = ',', default_value = "auto", value_parser = options::kernel_parser(), ignore_case = true)]
    kernel: Vec<Kernel>,
    /// What counts: cpu, gpu, or numbers from `queencount devices`; give it again to time another
    #[arg(long, default_value = "cpu")]
    device: Vec<Device>,
    /// The numbers of threads, with commas between [default: all]
    #[arg(long, value_name = "T", value_delimiter = ',', value_parser = sizes::threads, allow_negative_numbers = true)]
    threads: Vec<usize>,
    /// Use no symmetry to save work
    #[arg(long)]
    no_symmetry: bool,
    /// The time for each case; a slow one runs once, or 8 times for --fail-if-slower [default: 2s, or 30s with --against]
    #[arg(long, value_name = "TIME", value_parser = sizes::duration)]
    budget: Option<Duration>,
    /// Time each case exactly this often, after a warm-up
    #[arg(long, value_name = "K", value_parser = sizes::positive, conflicts_with = "budget", allow_negative_numbers = true)]
    runs: Option<usize>,
    /// Save the raw samples, for `queencount compare`
    #[arg(long, value_name = "FILE", value_parser = options::stored_file())]
    save: Option<PathBuf>,
    #[arg(long, value_name = "COMMAND")]
    #[arg(help = "Time this command in turn, with no shell; give it once for each rival; \
                  {n\x1b[0m}, {threads}, {engine} and {kernel} are filled in")]
    against: Vec<Rival>,
    /// A name for each --against, in the same order
    #[arg(long, requires = "against")]
    name: Vec<String>,
    /// A rival's count is the first number after this text [default: found by its label]
    #[arg(long, value_name = "TEXT", requires = "against")]
    answer_after: Vec<String>,
    /// End the other program after this time [default: 100 times this one's, and at least 60s]
    #[arg(long, value_name = "TIME", value_parser = sizes::duration, requires = "against")]
    timeout: Option<Duration>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    constraints: Constraints,
}

const MAX_CASES: usize = 1000;
const MAX_RUNS: usize = 1_000_000;

impl Args {
    pub fn run(self) -> Result<()> {
        self.check_flags()?;
        self.warn_of_unlike_settings();
        let rivals = self.rivals();
        let (mut benches, environment) = (self.benches()?, Environment::current());
        let mut heading = vec![environment.describe()];
        heading.extend(rivals.iter().map(|rival| {
            format!("{}: {}", rival.name.as_deref().unwrap_or("baseline"), rival.command)
        }));
        if environment.is_debug() {
            note(DEBUG_WARNING);
            heading.push(DEBUG_WARNING.into());
        }
        let load = Load::watch();
        let mut comparisons = self.measure(&mut benches, &rivals)?.into_iter();
        if let Some(cores) = load.of_others() {
            note(format_args!(
                "warning: the machine was busy: other processes used {cores:.1} cores during the run"
            ));
        }
        let timings =
            Timings::new(environment, benches.into_iter().map(|bench| bench.case).collect());
        check_agreement(&timings.cases)?;
        if let Some(path) = &self.save {
            timings.save(path)?;
        }
        let mut rows = Vec::new();
        for case in &timings.cases {
            rows.extend(rivals.is_empty().then_some(Row { case, rival: None, comparison: None }));
            rows.extend(case.rivals().map(|against| {
                let rival =
                    against.name.as_deref().or((rivals.len() > 1).then_some(&against.command));
                Row { case, rival, comparison: comparisons.next() }
            }));
        }
        self.output.finish(&rows, &heading, &timings.environment.processor, &[])
    }

    fn check_flags(&self) -> Result<()> {
        let rivals = self.against.len();
        ensure!(
            self.output.fail_if_slower.is_none() || rivals > 0,
            "--fail-if-slower needs a baseline: add --against, or use `queencount compare`"
        );
        ensure!(
            self.name.len() <= rivals,
            "there are more names than rivals: give one --name for each --against"
        );
        ensure!(
            [0, 1, rivals].contains(&self.answer_after.len()),
            "give --answer-after once for all rivals, or once for each; '' finds the count by its label"
        );
        ensure!(self.runs <= Some(MAX_RUNS), "--runs goes up to {MAX_RUNS}");
        ensure!(self.output.plot_threads.is_none() || self.threads.len() > 1, plots::NEEDS_THREADS);
        if let Some(path) = &self.save {
            files::check_writable(path, "a timing file", |path| Timings::load(path).is_ok())?;
        }
        self.output.check_files(self.save.as_deref())
    }

    /// A gate is for two builds of one program, which should run alike.
    fn warn_of_unlike_settings(&self) {
        let settings = [
            ("threads", !self.threads.is_empty(), "{threads}"),
            ("engine", !self.engine.is_empty(), "{engine}"),
            ("kernel", self.kernel != [Kernel::Auto], "{kernel}"),
            ("no-symmetry", self.no_symmetry, "--no-symmetry"),
        ];
        for (name, is_set, mend) in settings {
            let is_passed_on = self.against.iter().all(|rival| rival.command.contains(name));
            if is_set && !is_passed_on && self.output.fail_if_slower.is_some() {
                note(format_args!(
                    "warning: --{name} applies to this program only: to run the baseline alike, put {mend} in its command"
                ));
            }
        }
    }

    fn rivals(&self) -> Vec<Rival> {
        let mut rivals = self.against.clone();
        for (place, rival) in rivals.iter_mut().enumerate() {
            rival.name = self.name.get(place).cloned();
            let label = self.answer_after.get(place).or(self.answer_after.first());
            rival.answer_after = label.filter(|label| !label.is_empty()).cloned();
        }
        rivals
    }

    /// Returns a comparison for each case and rival, in that order.
    fn measure(&self, benches: &mut [Bench], rivals: &[Rival]) -> Result<Vec<Comparison>> {
        let spinner = spinner("timing");
        let budget =
            self.budget.unwrap_or(Duration::from_secs(if rivals.is_empty() { 2 } else { 30 }));
        let effort = self.runs.map_or(Effort::Budget(budget), Effort::Runs);
        let mut comparisons = Vec::new();
        if rivals.is_empty() {
            for group in benches.chunk_by_mut(|one, next| one.case.problem == next.case.problem) {
                spinner.set_message(format!("timing n = {}", group[0].case.problem.n));
                repeat(group, effort)?;
            }
            return Ok(comparisons);
        }
        let duel = Duel {
            rivals,
            timeout: self.timeout,
            margin: self.output.margin(),
            error_rate: ERROR_RATE / (benches.len() * rivals.len()) as f64,
            // Else the worst slowdowns would spend the budget before they could be judged.
            min_rounds: if self.output.fail_if_slower.is_some() { 8 } else { 2 },
        };
        let tell =
            |answer: String| spinner.suspend(|| note(format_args!("note: {}", printable(&answer))));
        for bench in benches {
            spinner.set_message(format!("timing {}", bench.case.name()));
            comparisons.extend(bench.duel(&duel, effort, tell)?);
        }
        Ok(comparisons)
    }

    /// Each board, with an engine to time on it.
    fn boards(&self) -> Result<Vec<(Board, Engine)>> {
        let is_suite = self.sizes.is_none() && self.constraints.is_none();
        let default: &[Engine] = if is_suite
            && self.device.iter().all(Device::is_cpu)
            && self.against.is_empty()
            && self.constraints.rules == Rules::Queens
        {
            &[Engine::Split, Engine::Backtrack]
        } else {
            &[Engine::Auto]
        };
        let engines = if self.engine.is_empty() { default } else { &self.engine };
        let sizes = if is_suite { Some(&(15..=18)) } else { self.sizes.as_ref() };
        let boards = self.constraints.boards(sizes, Counter::MAX_EMPTY_SIZE)?;
        let pairs = boards
            .iter()
            .flat_map(|board| engines.iter().map(move |&engine| (board.clone(), engine)));
        let in_suite = |(board, engine): &(Board, Engine)| {
            if *engine == Engine::Backtrack { board.size() <= 16 } else { board.size() >= 16 }
        };
        Ok(pairs.filter(|pair| !is_suite || in_suite(pair)).collect())
    }

    fn benches(&self) -> Result<Vec<Bench>> {
        let threads = match &self.threads[..] {
            [] => vec![Threads::default().wanted()?],
            given => given.to_vec(),
        };
        let (boards, mut benches) = (self.boards()?, Vec::<Bench>::new());
        ensure!(
            boards.len() * self.device.len() * self.kernel.len() * threads.len() <= MAX_CASES,
            "that is over {MAX_CASES} cases: ask for fewer"
        );
        for (board, engine) in &boards {
            let grid = (!board.is_empty()).then(|| board.to_string());
            let rules = (board.rules() != Rules::Queens).then(|| board.rules().to_string());
            let problem = Problem { n: board.size(), board: grid, distinct: self.distinct, rules };
            let ways = self
                .device
                .iter()
                .flat_map(|it| self.kernel.iter().map(move |&kernel| (it, kernel)));
            for (on, kernel) in ways {
                let counter = Counter::new().engine(*engine).kernel(kernel).device(on.clone());
                let job = Job::new(&counter.distinct(self.distinct), board)?;
                let names = queencount::DeviceInfo::names(job.devices());
                for &threads in &threads {
                    let (engine, kernel) = (job.engine().to_string(), job.kernel().to_string());
                    let (device, driver) = names.clone().unzip();
                    let settings = Settings {
                        engine,
                        kernel,
                        threads,
                        symmetry: !self.no_symmetry,
                        device,
                        driver,
                    };
                    if !benches.iter().any(|bench| {
                        bench.case.problem == problem && bench.case.settings == settings
                    }) {
                        benches.push(Bench::new(board, problem.clone(), settings, on)?);
                    }
                }
            }
        }
        Ok(benches)
    }
}

/// A board has no published count, but its cases must agree with each other.
fn check_agreement(cases: &[Case]) -> Result<()> {
    for pair in cases.windows(2).filter(|pair| pair[0].problem == pair[1].problem) {
        if pair[0].count != pair[1].count {
            fail_check!(
                "{} counts {}, but {} counts {}",
                pair[0].name(),
                pair[0].count,
                pair[1].name(),
                pair[1].count
            );
        }
    }
    Ok(())
}
