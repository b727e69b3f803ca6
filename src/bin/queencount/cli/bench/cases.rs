//! The cases that the flags of `bench` ask for.

use super::Args;
use crate::cli::options::Threads;
use crate::oeis::published;
use crate::timing::Program;
use crate::timing::case::{Problem, Settings, Subject};
use crate::timing::measure::Bench;
use anyhow::{Result, ensure};
use queencount::{Board, Counter, Device, Engine, Rules};

const MAX_CASES: usize = 1000;

impl Args {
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

    pub(super) fn benches(&self, subject: Option<&Program>) -> Result<Vec<Bench>> {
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
            let problem = Problem {
                n: board.size(),
                board: grid,
                distinct: self.distinct,
                rules,
                workload: None,
            };
            let ways = self
                .device
                .iter()
                .flat_map(|it| self.kernel.iter().map(move |&kernel| (it, kernel)));
            for (on, kernel) in ways {
                let counter = Counter::new().engine(*engine).kernel(kernel).device(on.clone());
                let job = counter.distinct(self.distinct).whole_job(board)?;
                let names = queencount::DeviceInfo::names(job.devices());
                for &threads in &threads {
                    let applies = |word: &str| subject.is_none() || self.is_taken(word);
                    let (device, driver) = names.clone().unzip();
                    let settings = Settings {
                        engine: applies("{engine}").then(|| job.engine().to_string()),
                        kernel: applies("{kernel}").then(|| job.kernel().to_string()),
                        threads: applies("{threads}").then_some(threads),
                        symmetry: !self.no_symmetry,
                        device,
                        driver,
                        subject: subject.map(|Program { command, name, .. }| Subject {
                            command: command.clone(),
                            name: name.as_ref().unwrap_or(command).clone(),
                        }),
                    };
                    let is_known = |bench: &Bench| {
                        bench.case.problem == problem && bench.case.settings == settings
                    };
                    if benches.iter().any(is_known) {
                        continue;
                    }
                    let bench =
                        Bench::new(board, problem.clone(), settings, on, job.is_parallel())?
                            .timeout(self.timeout)
                            .reference(self.save.is_some());
                    benches.push(match subject {
                        Some(it) => {
                            bench.subject(it.clone(), published::of_board(board, self.distinct))?
                        }
                        None => bench,
                    });
                }
            }
        }
        Ok(benches)
    }
}
