//! A timed case: what was counted, how, and the raw samples. Saved files hold these as they are.

use crate::render::units;
use serde::{Deserialize, Serialize};

/// What was counted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub n: usize,
    /// The grid, unless the board is empty.
    pub board: Option<String>,
    pub distinct: bool,
    /// Unless they are the queen's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    /// The name of a score's chunks, if only those were counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workload: Option<String>,
}

impl Problem {
    /// In words, without n.
    pub fn task(&self) -> String {
        let (which, pieces) = (
            if self.distinct { "distinct" } else { "all" },
            self.rules.as_deref().unwrap_or("n-queens"),
        );
        match (&self.workload, &self.board) {
            (Some(name), _) => format!("the workload {name}"),
            (_, Some(_)) => format!("the {pieces} solutions of a given board"),
            _ => format!("{which} {pieces} solutions"),
        }
    }
}

/// How it was counted. A subject has only the settings that some command takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub engine: Option<String>,
    pub kernel: Option<String>,
    pub threads: Option<usize>,
    pub symmetry: bool,
    /// Unless it ran on the CPU.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub driver: Option<String>,
    /// The program that was timed, unless it was this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<Subject>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    pub command: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    #[serde(flatten)]
    pub problem: Problem,
    #[serde(flatten)]
    pub settings: Settings,
    pub count: String,
    pub wall_seconds: Vec<f64>,
    pub cpu_seconds: Vec<f64>,
    pub peak_memory_bytes: u64,
    /// The times of a fixed piece of work, between the runs. Files of 1.2.0 and before have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reference_seconds: Vec<f64>,
    /// If other programs ran in turn, the first. All were then timed as whole processes.
    pub against: Option<Against>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_against: Vec<Against>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Against {
    pub command: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub wall_seconds: Vec<f64>,
}

impl Settings {
    /// Each way in which `new` is not the same.
    pub fn differences(&self, new: &Self) -> Vec<String> {
        let facts = |of: &Self| {
            [
                of.engine.clone(),
                of.kernel.clone(),
                of.threads.map(|threads| threads.to_string()),
                Some(of.symmetry.to_string()),
                of.device.clone(),
                of.driver.clone(),
                of.subject.as_ref().map(|subject| subject.name.clone()),
            ]
            .map(|fact| fact.unwrap_or("none".into()))
        };
        let named = ["engine", "kernel", "threads", "symmetry", "device", "driver", "subject"]
            .into_iter()
            .zip(facts(self).into_iter().zip(facts(new)));
        let differing = named.filter(|(_, (old, new))| old != new);
        differing.map(|(name, (old, new))| format!("{name} {old}, then {new}")).collect()
    }
}

impl Case {
    /// Places among the traits.
    pub const SUBJECT_TRAIT: usize = 0;
    pub const THREADS_TRAIT: usize = 5;
    pub const MACHINE_TRAITS: [usize; 2] = [4, Self::THREADS_TRAIT];
    /// Those that a command can take, each with the word that stands for it there.
    pub const PASSED_TRAITS: [(usize, &str); 3] =
        [(3, "{engine}"), (4, "{kernel}"), (Self::THREADS_TRAIT, "{threads}")];

    /// One that has no samples yet.
    pub fn new(problem: Problem, settings: Settings) -> Self {
        Self {
            problem,
            settings,
            count: String::new(),
            wall_seconds: Vec::new(),
            cpu_seconds: Vec::new(),
            peak_memory_bytes: 0,
            reference_seconds: Vec::new(),
            against: None,
            also_against: Vec::new(),
        }
    }

    /// Otherwise a time is that of the count inside the process.
    pub fn is_of_whole_process(&self) -> bool {
        self.against.is_some() || self.settings.subject.is_some()
    }

    pub fn rivals(&self) -> impl Iterator<Item = &Against> {
        self.against.iter().chain(&self.also_against)
    }

    /// What tells it from other cases of the same n. A part that says nothing is empty.
    pub fn traits(&self) -> [String; 9] {
        let Settings { engine, kernel, threads, symmetry, device, subject, .. } = &self.settings;
        let board = |grid: &String| format!("board-{:08x}", crc32fast::hash(grid.as_bytes()));
        [
            subject.as_ref().map(|subject| subject.name.clone()).unwrap_or_default(),
            self.problem.board.as_ref().map(board).unwrap_or_default(),
            if self.problem.distinct { "distinct" } else { "" }.into(),
            engine.clone().unwrap_or_default(),
            kernel.clone().unwrap_or_default(),
            threads.map(|threads| units::counted(threads, "thread")).unwrap_or_default(),
            if *symmetry { "" } else { "no-symmetry" }.into(),
            self.problem.rules.clone().or(self.problem.workload.clone()).unwrap_or_default(),
            device.as_ref().map(|name| format!("on {name}")).unwrap_or_default(),
        ]
    }

    /// The traits that `keep` accepts by their place, as words.
    pub fn describe(&self, keep: impl Fn(usize) -> bool) -> String {
        let traits = self.traits().into_iter().enumerate();
        let kept = traits.filter(|(place, word)| keep(*place) && !word.is_empty());
        kept.map(|(_, word)| word).collect::<Vec<String>>().join(" ")
    }

    /// Its name without n.
    pub fn series(&self) -> String {
        self.describe(|_| true)
    }

    pub fn name(&self) -> String {
        format!("n={} {}", self.problem.n, self.series())
    }
}
