//! `queencount bench`

mod cases;
mod ladder;
mod score;

use super::options::{self, Constraints};
use super::progress::spinner;
use super::timing_output::{DEBUG_WARNING, Output, watching_the_load};
use super::{note, sizes};
use crate::failure::fail_check;
use crate::files;
use crate::render::table::printable;
use crate::timing::Program;
use crate::timing::answer::{Pattern, SKIP};
use crate::timing::case::Case;
use crate::timing::comparison::Comparison;
use crate::timing::export::Row;
use crate::timing::file::{Environment, Timings, commit};
use crate::timing::measure::{Bench, Duel, Effort, repeat};
use crate::timing::plots;
use crate::timing::statistics::ERROR_RATE;
use anyhow::{Result, ensure};
use queencount::{Device, Engine, Kernel};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
// clap prints {n} as a line break, so an escape code that shows nothing interrupts it.
#[command(after_help = "Examples:
  queencount bench
  queencount bench 16..19 --save timings.json --plot timings.svg
  queencount bench 18 --threads 1,2 --engine split,backtrack
  queencount bench 16..18 --against 'old/queencount {n\x1b[0m}' --fail-if-slower 5
  queencount bench 13 --subject './new {n\x1b[0m}' --against './old {n\x1b[0m}' --fail-if-slower 5
  queencount bench --ladder --plot ladder.svg
  queencount bench --score --format markdown")]
#[command(group = clap::ArgGroup::new("other").multiple(true))]
pub struct Args {
    /// The size, or an inclusive range [default: a short standard suite]
    #[arg(value_name = "N", value_parser = sizes::sizes, allow_negative_numbers = true)]
    sizes: Option<RangeInclusive<usize>>,
    /// Run a fixed workload for a minute, and score one thread, all threads and each --device
    #[arg(long, conflicts_with_all = ONLY_FOR_CASES)]
    #[arg(conflicts_with_all = ["sizes", "runs", "plot", "plot_ratios"])]
    score: bool,
    /// Show what each idea buys, from the textbook search to the color split [default n: 15]
    #[arg(long, conflicts_with_all = ONLY_FOR_CASES, conflicts_with_all = ["score", "save", "device"])]
    ladder: bool,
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
    /// The time for each case; a slow one runs once; an open --fail-if-slower goes on for up to 8 times as long [default: 2s, or 30s with --against, or 60s in all for --score]
    #[arg(long, value_name = "TIME", value_parser = sizes::duration)]
    budget: Option<Duration>,
    /// Time each case exactly this often, after a warm-up
    #[arg(long, value_name = "K", value_parser = sizes::positive, conflicts_with = "budget", allow_negative_numbers = true)]
    runs: Option<usize>,
    /// Save the raw samples, for `queencount compare`
    #[arg(long, value_name = "FILE", value_parser = options::stored_file())]
    save: Option<PathBuf>,
    /// What the saved file is called in a history [default: the working folder's git commit]
    #[arg(long, value_name = "TEXT", requires = "save")]
    label: Option<String>,
    /// Time this command in queencount's place, and check its answers; it is read as --against is
    #[arg(long, value_name = "COMMAND", group = "other", conflicts_with_all = ["device", "no_symmetry"])]
    subject: Option<Program>,
    /// What to call the subject [default: its command]
    #[arg(long, value_name = "NAME", requires = "subject")]
    subject_name: Option<String>,
    #[arg(long, value_name = "COMMAND", group = "other")]
    #[arg(help = "Time this command in turn, with no shell; give it once for each rival; \
                  {n\x1b[0m}, {threads}, {engine} and {kernel} are filled in")]
    against: Vec<Program>,
    /// A name for each --against, in the same order
    #[arg(long, requires = "against")]
    name: Vec<String>,
    #[arg(long, value_name = "PATTERN", value_parser = answer_pattern, requires = "other")]
    #[arg(conflicts_with = "answer_after", allow_hyphen_values = true)]
    #[arg(
        help = "Where another program prints its count, such as '{n\x1b[0m},{count},'; {*} is any text, \
                  \\n a line break, and {start} and {end} the output's ends [default: found by its label]"
    )]
    answer: Vec<Place>,
    /// Another program's count is the first number after this text
    #[arg(long, value_name = "TEXT", value_parser = short, requires = "other")]
    answer_after: Vec<String>,
    /// End another program after this time [default: 100 times the case's first run, and at least 60s]
    #[arg(long, value_name = "TIME", value_parser = sizes::duration, requires = "other")]
    timeout: Option<Duration>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    constraints: Constraints,
}

const ONLY_FOR_CASES: [&str; 12] = [
    "distinct",
    "engine",
    "no_symmetry",
    "subject",
    "against",
    "fail_if_slower",
    "stable_names",
    "plot_threads",
    "rules",
    "board",
    "place",
    "block",
];
const MAX_RUNS: usize = 1_000_000;

fn short(text: &str) -> Result<String, &'static str> {
    let mend = "it may have up to 1000 bytes: give only the text beside the count";
    (text.len() <= 1000).then(|| text.into()).ok_or(mend)
}

/// Where a count stands, unless the labels are to tell.
type Place = Option<Pattern>;

fn answer_pattern(text: &str) -> Result<Place, &'static str> {
    match Vec::from_iter(short(text)?.split("{count}"))[..] {
        [""] => Ok(None),
        [before, after] => Ok(Some([before.into(), after.into()])),
        _ => Err("write {count} once, where the count stands, such as 'solutions: {count}'"),
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        if self.score {
            return self.score_this_machine();
        } else if self.ladder {
            return self.climb_the_ladder();
        }
        self.check_flags()?;
        self.warn_of_a_doubtful_gate();
        let mut rivals = self.programs();
        let subject = self.subject.is_some().then(|| rivals.remove(0));
        let (mut benches, environment) = (self.benches(subject.as_ref())?, Environment::current());
        let is_debug = environment.is_debug() && subject.is_none();
        if is_debug {
            note(DEBUG_WARNING);
        }
        let measured = watching_the_load(|| self.measure(&mut benches, &rivals));
        let mut comparisons = self.output.in_summary(measured)?.into_iter();
        let cases = Vec::from_iter(benches.into_iter().map(|bench| bench.case));
        self.output.in_summary(check_agreement(&cases))?;
        let timings = self.saved(environment, cases)?;
        let mut heading = vec![timings.describe()];
        heading.extend(rivals.iter().map(|rival| {
            format!("{}: {}", rival.name.as_deref().unwrap_or("baseline"), rival.command)
        }));
        heading.extend(is_debug.then(|| DEBUG_WARNING.into()));
        let mut rows = Vec::new();
        for case in &timings.cases {
            rows.extend(rivals.is_empty().then_some(Row {
                case,
                rival: None,
                command: None,
                comparison: None,
            }));
            rows.extend(case.rivals().map(|against| {
                let rival =
                    against.name.as_deref().or((rivals.len() > 1).then_some(&against.command));
                Row { case, rival, command: Some(&against.command), comparison: comparisons.next() }
            }));
        }
        self.output.finish(&rows, &heading, &timings.title(), &[])
    }

    /// The timings, which go to a file too if that was asked for.
    fn saved(&self, environment: Environment, cases: Vec<Case>) -> Result<Timings> {
        let label = self.save.as_ref().and_then(|_| self.label.clone().or_else(commit));
        let timings = Timings::new(environment, label, cases);
        self.save.iter().try_for_each(|path| timings.save(path))?;
        Ok(timings)
    }

    fn effort(&self, usual_budget: Duration) -> Effort {
        self.runs.map_or(Effort::Budget(self.budget.unwrap_or(usual_budget)), Effort::Runs)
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
            [0, 1, self.subject.iter().len() + rivals].contains(&self.places().len()),
            "give --answer or --answer-after once for all programs, or once for each, the subject first; '' finds the count by its label"
        );
        if self.subject.is_some() {
            ensure!(
                self.sizes.is_some() || self.constraints.board.is_some(),
                "give the sizes to time the subject on, such as 12..14"
            );
            for (name, is_set, word) in self.passed_settings() {
                ensure!(
                    !is_set || self.is_taken(word),
                    "--{name} would change nothing: put {word} in the subject's command"
                );
            }
        }
        ensure!(self.runs <= Some(MAX_RUNS), "--runs goes up to {MAX_RUNS}");
        ensure!(self.output.plot_threads.is_none() || self.threads.len() > 1, plots::NEEDS_THREADS);
        if let Some(path) = &self.save {
            files::check_writable(path, "a timing file", |path| Timings::load(path).is_ok())?;
        }
        self.output.check_files(self.save.as_deref())
    }

    /// The settings that a command can take: each one's flag, whether that was given, and its word there.
    fn passed_settings(&self) -> [(&str, bool, &str); 3] {
        [
            ("threads", !self.threads.is_empty(), "{threads}"),
            ("engine", !self.engine.is_empty(), "{engine}"),
            ("kernel", self.kernel != [Kernel::Auto], "{kernel}"),
        ]
    }

    fn is_taken(&self, word: &str) -> bool {
        self.subject.iter().chain(&self.against).any(|program| program.command.contains(word))
    }

    /// A gate is for two builds of one program, which should run alike.
    fn warn_of_a_doubtful_gate(&self) {
        if self.output.fail_if_slower.is_none() {
            return;
        }
        if self.subject.is_none() && self.against.len() > 1 {
            note(
                "warning: the gate judges queencount against each rival: to judge a program of your own, give it as --subject",
            );
        }
        let symmetry = ("no-symmetry", self.no_symmetry, "--no-symmetry");
        for (name, is_set, mend) in self.passed_settings().into_iter().chain([symmetry]) {
            if is_set && !self.against.iter().all(|rival| rival.command.contains(name)) {
                let judged = if self.subject.is_some() { "the subject" } else { "this program" };
                note(format_args!(
                    "warning: --{name} applies to {judged} only: to run the baseline alike, put {mend} in its command"
                ));
            }
        }
    }

    /// Where the programs' counts stand, by whichever flag says so.
    fn places(&self) -> Vec<Place> {
        let after =
            |text: &String| (!text.is_empty()).then(|| [text.clone() + SKIP, String::new()]);
        self.answer.iter().cloned().chain(self.answer_after.iter().map(after)).collect()
    }

    /// Any subject, and then the rivals.
    fn programs(&self) -> Vec<Program> {
        let mut programs = Vec::from_iter(self.subject.iter().chain(&self.against).cloned());
        let places = self.places();
        let mut names = self
            .subject
            .iter()
            .map(|_| self.subject_name.as_ref())
            .chain(self.name.iter().map(Some));
        for (place, program) in programs.iter_mut().enumerate() {
            program.name = names.next().flatten().cloned();
            program.answer = places.get(place).or(places.first()).cloned().flatten();
        }
        programs
    }

    /// Returns a comparison for each case and rival, in that order.
    fn measure(&self, benches: &mut [Bench], rivals: &[Program]) -> Result<Vec<Comparison>> {
        let spinner = spinner("timing");
        let effort = self.effort(Duration::from_secs(if rivals.is_empty() { 2 } else { 30 }));
        let tell = &|answer: String| {
            spinner.suspend(|| note(format_args!("note: {}", printable(&answer))))
        };
        let mut comparisons = Vec::new();
        if rivals.is_empty() {
            for group in benches.chunk_by_mut(|one, next| one.case.problem == next.case.problem) {
                spinner.set_message(format!("timing n = {}", group[0].case.problem.n));
                repeat(group, effort, tell)?;
            }
            return Ok(comparisons);
        }
        let duel = Duel {
            rivals,
            margin: self.output.margin(),
            error_rate: ERROR_RATE / (benches.len() * rivals.len()) as f64,
            is_gate: self.output.fail_if_slower.is_some(),
        };
        for bench in benches {
            spinner.set_message(format!("timing {}", bench.case.name()));
            comparisons.extend(bench.duel(&duel, effort, tell)?);
        }
        Ok(comparisons)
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
