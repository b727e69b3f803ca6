//! Sampling cases in turn, within a time budget.
//!
//! Each run is a fresh process, so that its peak memory is its own.

use super::Program;
use super::case::{Against, Case, Problem, Settings};
use super::comparison::Comparison;
use super::frozen::reference;
use super::process::{self, Run};
use super::schedule::Schedule;
use super::statistics::paired_ratio;
use crate::failure::fail_check;
use anyhow::{Context, Result, ensure};
use queencount::{Board, Device, Square};
use serde::Deserialize;
use std::time::{Duration, Instant};

/// More runs of a case alone than this tell nothing new.
const MAX_RUNS: usize = 1000;
/// The reference is timed for this share of a case's time, and at least so often.
const REFERENCE_SHARE: f64 = 0.2;
const MIN_REFERENCES: usize = 5;

/// What `count --format json` prints.
#[derive(Deserialize)]
struct Printed {
    count: String,
    threads: usize,
    seconds: f64,
    cpu_seconds: f64,
}

/// A case that is being timed.
pub struct Bench {
    pub case: Case,
    /// The command that makes this program count it.
    own: Vec<String>,
    /// A tiny count uses one thread, however many it is given.
    is_parallel: bool,
    /// The program that is timed in this one's place.
    subject: Option<Program>,
    /// For any other program. Without one it follows from the first run.
    timeout: Option<Duration>,
    has_reference: bool,
}

/// How long a case is timed.
#[derive(Clone, Copy)]
pub enum Effort {
    Budget(Duration),
    Runs(usize),
}

/// The rules of a run against other programs.
pub struct Duel<'a> {
    pub rivals: &'a [Program],
    pub margin: f64,
    pub error_rate: f64,
    pub is_gate: bool,
}

/// Flags need no temporary file, which a kill would leave behind.
fn board_flags(board: &Board) -> [String; 3] {
    let size = board.size();
    let all = (0..size * size).map(|place| Square::new(place / size, place % size));
    let blocked = all.filter(|&square| board.is_blocked(square));
    let names =
        |squares: Vec<Square>| Vec::from_iter(squares.iter().map(Square::to_string)).join(",");
    [
        format!("--rules={}", board.rules()),
        format!("--place={}", names(board.queens().collect())),
        format!("--block={}", names(blocked.collect())),
    ]
}

impl Bench {
    pub fn new(
        board: &Board,
        problem: Problem,
        settings: Settings,
        device: &Device,
        is_parallel: bool,
    ) -> Result<Self> {
        let mut own = vec![process::this_program()?];
        own.extend(["count", &problem.n.to_string(), "--format", "json"].map(String::from));
        // Beside a subject it counts only once, in its fastest way.
        if let Settings {
            engine: Some(engine),
            kernel: Some(kernel),
            threads: Some(threads),
            subject: None,
            ..
        } = &settings
        {
            own.extend([
                format!("--engine={engine}"),
                format!("--kernel={kernel}"),
                format!("--threads={threads}"),
            ]);
        }
        own.extend(problem.distinct.then(|| "--distinct".into()));
        own.extend((!settings.symmetry).then(|| "--no-symmetry".into()));
        own.extend(board_flags(board).into_iter().chain([format!("--device={device}")]));
        let case = Case::new(problem, settings);
        Ok(Self { case, own, is_parallel, subject: None, timeout: None, has_reference: false })
    }

    pub fn timeout(self, timeout: Option<Duration>) -> Self {
        Self { timeout, ..self }
    }

    /// Whether to time the reference too, for a comparison with another day's run.
    pub fn reference(self, has_reference: bool) -> Self {
        Self { has_reference, ..self }
    }

    /// Times this program, whose answer must be the published term, or else our own count.
    pub fn subject(mut self, subject: Program, published: Option<&str>) -> Result<Self> {
        self.case.count = match published {
            Some(term) => term.into(),
            None => self.count()?.1.count,
        };
        Ok(Self { subject: Some(subject), ..self })
    }

    fn count(&self) -> Result<(Run, Printed)> {
        let run = process::run(&self.own, "this program", None)?;
        let printed = serde_json::from_str(&run.stdout);
        Ok((run, printed.context("this program's output was unreadable")?))
    }

    /// Adds a sample: of the whole process, or of this program's count inside it. On the first,
    /// `tell` hears what a subject's answer was.
    fn sample(&mut self, whole_process: bool, tell: &dyn Fn(String)) -> Result<()> {
        let run = match &self.subject {
            None => self.own_run(whole_process)?,
            Some(subject) => {
                let (run, answer) = subject.time("the subject", &self.case, self.timeout)?;
                if self.case.wall_seconds.is_empty() {
                    tell(answer);
                }
                run
            }
        };
        self.timeout.get_or_insert(Duration::from_secs_f64((100.0 * run.wall_seconds).max(60.0)));
        let case = &mut self.case;
        case.wall_seconds.push(run.wall_seconds.max(1e-9));
        case.cpu_seconds.push(run.cpu_seconds);
        case.peak_memory_bytes = case.peak_memory_bytes.max(run.peak_memory_bytes);
        let due = REFERENCE_SHARE * case.wall_seconds.iter().sum::<f64>();
        if case.reference_seconds.iter().sum::<f64>() < due {
            self.time_reference();
        }
        Ok(())
    }

    fn time_reference(&mut self) {
        let threads = self.case.settings.threads.filter(|_| self.is_parallel).unwrap_or(1);
        self.case.reference_seconds.extend(self.has_reference.then(|| reference::seconds(threads)));
    }

    /// Makes up for the references that a short run had no time for.
    fn finish(&mut self) {
        (self.case.reference_seconds.len()..MIN_REFERENCES).for_each(|_| self.time_reference());
    }

    fn own_run(&mut self, whole_process: bool) -> Result<Run> {
        let ((run, printed), case) = (self.count()?, &mut self.case);
        ensure!(
            !self.is_parallel || Some(printed.threads) == case.settings.threads,
            "{} does not fit in memory: ask for at most {} threads",
            case.name(),
            printed.threads
        );
        // The count has compared itself with the published term.
        if !case.count.is_empty() && printed.count != case.count {
            fail_check!(
                "this program counted {} as {}, then as {}",
                case.name(),
                case.count,
                printed.count
            );
        }
        case.count = printed.count;
        let inside =
            |run| Run { wall_seconds: printed.seconds, cpu_seconds: printed.cpu_seconds, ..run };
        Ok(if whole_process { run } else { inside(run) })
    }

    fn time_rival(&self, rival: &Program) -> Result<(Run, String)> {
        rival.time("the other program", &self.case, self.timeout)
    }

    fn forget_warm_up(&mut self) {
        self.case.wall_seconds.remove(0);
        self.case.cpu_seconds.remove(0);
    }

    /// Times it and each rival once a round, in an order that turns back each round, until the
    /// schedule stops it. `tell` hears what each rival's answer was.
    pub fn duel(
        &mut self,
        duel: &Duel,
        effort: Effort,
        tell: &dyn Fn(String),
    ) -> Result<Vec<Comparison>> {
        let start = Instant::now();
        self.sample(true, tell)?;
        for rival in duel.rivals {
            tell(self.time_rival(rival)?.1);
        }
        self.forget_warm_up();
        let mut theirs = vec![Vec::new(); duel.rivals.len()];
        let mut turns = Vec::from_iter([None].into_iter().chain((0..duel.rivals.len()).map(Some)));
        let exactly = if let Effort::Runs(runs) = effort { Some(runs) } else { None };
        let (mut schedule, mut rounds) = (Schedule::new(exactly, duel.is_gate), 0);
        let comparisons = loop {
            let round_start = Instant::now();
            for &turn in &turns {
                match turn {
                    Some(rival) => {
                        theirs[rival].push(self.time_rival(&duel.rivals[rival])?.0.wall_seconds)
                    }
                    None => self.sample(true, &drop)?,
                }
            }
            turns.reverse();
            rounds += 1;
            let next_end = start.elapsed() + round_start.elapsed();
            let is_spent = matches!(effort, Effort::Budget(budget) if next_end > budget);
            let Some(share) = schedule.look(rounds, is_spent) else { continue };
            let compare = |theirs: &Vec<f64>| {
                let ratio = paired_ratio(&self.case.wall_seconds, theirs, share * duel.error_rate);
                Comparison::new(theirs, ratio, duel.margin)
            };
            let comparisons = Vec::from_iter(theirs.iter().map(compare));
            if schedule.stops(&comparisons) {
                break comparisons;
            }
        };
        let mut against = duel.rivals.iter().zip(theirs).map(|(rival, wall_seconds)| Against {
            command: rival.command.clone(),
            name: rival.name.clone(),
            wall_seconds,
        });
        self.case.against = against.next();
        self.case.also_against = against.collect();
        self.finish();
        Ok(comparisons)
    }
}

/// Times the cases in turn, so that they meet the same noise.
pub fn repeat(benches: &mut [Bench], effort: Effort, tell: &dyn Fn(String)) -> Result<()> {
    let mut spent = vec![Duration::ZERO; benches.len()];
    let most = if let Effort::Runs(runs) = effort { runs } else { MAX_RUNS };
    for runs in 0..=most {
        for (bench, spent) in benches.iter_mut().zip(&mut spent) {
            let has_time = match effort {
                Effort::Budget(budget) => runs == 0 || *spent + *spent / runs as u32 <= budget,
                Effort::Runs(_) => true,
            };
            if has_time && bench.case.wall_seconds.len() == runs {
                let start = Instant::now();
                bench.sample(false, tell)?;
                *spent += start.elapsed();
            }
        }
    }
    // A run that took the whole budget needed no warming up.
    benches
        .iter_mut()
        .filter(|bench| bench.case.wall_seconds.len() > 1)
        .for_each(Bench::forget_warm_up);
    benches.iter_mut().for_each(Bench::finish);
    Ok(())
}
