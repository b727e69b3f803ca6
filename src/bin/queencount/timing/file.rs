//! Saved timings. Every later release must still read this format.

use super::case::{Case, Subject};
use crate::files;
use crate::render::plot::Title;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

const FORMAT: &str = "queencount-timings";
const VERSION: u64 = 2;
const MAX_CASES: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Environment {
    pub version: String,
    pub compiler: String,
    pub profile: String,
    pub processor: String,
    pub cores: usize,
    pub system: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Timings {
    format: String,
    format_version: u64,
    /// As in RFC 3339, in UTC. Version 1 has no date and no label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(flatten)]
    pub environment: Environment,
    pub cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Stamp {
    format: Option<String>,
    format_version: Option<u64>,
}

impl Environment {
    pub fn current() -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").into(),
            compiler: env!("QUEENCOUNT_COMPILER").into(),
            profile: env!("QUEENCOUNT_PROFILE").into(),
            processor: queencount::ledger::Origin::this_processor(),
            cores: crate::timing::cores(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        }
    }

    pub fn is_debug(&self) -> bool {
        self.profile != "release"
    }

    pub fn describe(&self) -> String {
        let Self { version, compiler, profile, processor, cores, system } = self;
        format!(
            "queencount {version} ({profile}, {compiler}) on {processor}, {cores} cores, {system}"
        )
    }

    /// The version is left out, since it is what a comparison is about. So is all of this
    /// program's build, unless it `is_timed`.
    pub fn differences(&self, new: &Self, is_timed: bool) -> Vec<String> {
        let facts = |of: &Self| {
            [
                of.processor.clone(),
                of.cores.to_string(),
                of.system.clone(),
                of.compiler.clone(),
                of.profile.clone(),
            ]
        };
        let names = ["processors", "numbers of cores", "systems", "compilers", "profiles"];
        let differing = names
            .into_iter()
            .zip(facts(self).into_iter().zip(facts(new)))
            .take(if is_timed { 5 } else { 3 })
            .filter(|(_, (old, new))| old != new);
        differing
            .map(|(name, (old, new))| format!("the {name} differ: {old}, then {new}"))
            .collect()
    }
}

/// The git commit of the working folder, if it has one.
pub fn commit() -> Option<String> {
    let arguments = ["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"];
    let output = Command::new("git").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

impl Timings {
    pub fn new(environment: Environment, label: Option<String>, cases: Vec<Case>) -> Self {
        let date = Some(humantime::format_rfc3339_millis(SystemTime::now()).to_string());
        Self { format: FORMAT.into(), format_version: VERSION, date, label, environment, cases }
    }

    pub fn time(&self) -> Option<SystemTime> {
        humantime::parse_rfc3339(self.date.as_ref()?).ok()
    }

    pub fn subject(&self) -> Option<&Subject> {
        self.cases.first()?.settings.subject.as_ref()
    }

    /// What was timed, and where.
    pub fn describe(&self) -> String {
        let place = self.environment.describe();
        match self.subject() {
            Some(Subject { name, command }) if name == command => {
                format!("{name}, timed by {place}")
            }
            Some(Subject { name, command }) => format!("{name} ({command}), timed by {place}"),
            None => place,
        }
    }

    /// The same for a plot.
    pub fn title(&self) -> Title {
        let (who, first) = (self.subject().map_or("queencount", |it| &it.name), self.cases.first());
        let rivals =
            if first.is_some_and(|case| case.against.is_some()) { " and its rivals" } else { "" };
        let task = first.map_or(String::new(), |case| case.problem.task());
        Title {
            what: format!("{who}{rivals} counting {task}"),
            processor: self.environment.processor.clone(),
        }
    }

    pub fn is_debug(&self) -> bool {
        self.environment.is_debug() && self.subject().is_none()
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::replace(path, |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }

    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path, "a timing file", 64)?)
            .with_context(|| files::name(path))
    }

    fn parse(text: &str) -> Result<Self> {
        const ADVICE: &str =
            "it is not a timing file: write one with `queencount bench --save FILE`";
        // This skips all else unstored, so that unrelated JSON takes no memory.
        let stamp: Stamp = serde_json::from_str(text).context(ADVICE)?;
        ensure!(stamp.format.as_deref() == Some(FORMAT), ADVICE);
        if let Some(version) = stamp.format_version.filter(|&version| version > VERSION) {
            bail!(
                "it has format version {version}, and this release reads up to {VERSION}: use a newer one"
            );
        }
        let timings: Self = serde_json::from_str(text).context("it is damaged: save it again")?;
        ensure!(
            timings.cases.len() <= MAX_CASES,
            "it has over {MAX_CASES} cases, which is the limit"
        );
        ensure!(
            timings.date.is_none() || timings.time().is_some(),
            "its date cannot be put in order: write it in UTC, such as 2027-01-31T12:00:00Z"
        );
        for case in &timings.cases {
            let is_sound = !case.wall_seconds.is_empty()
                && case
                    .wall_seconds
                    .iter()
                    .chain(&case.reference_seconds)
                    .all(|time| (1e-12..1e12).contains(time));
            ensure!(
                is_sound,
                "the case for n = {} needs samples, all above zero: save it again",
                case.problem.n
            );
        }
        Ok(timings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::statistics::unpaired_ratio;

    const FIXTURES: [&str; 3] = [
        include_str!("../../../../tests/fixtures/timings-v1.json"),
        include_str!("../../../../tests/fixtures/timings-v2.json"),
        include_str!("../../../../tests/fixtures/timings-reference-v2.json"),
    ];

    #[test]
    fn each_version_opens_whole() {
        for text in FIXTURES {
            let again = serde_json::to_value(Timings::parse(text).unwrap()).unwrap();
            assert_eq!(again, serde_json::from_str::<serde_json::Value>(text).unwrap());
        }
    }

    #[test]
    fn fuzzed_timings_that_read_compare_equal_to_themselves() {
        crate::fuzz::mutations(&FIXTURES, |text| {
            for case in Timings::parse(text).map_or(Vec::new(), |timings| timings.cases) {
                assert_eq!(
                    unpaired_ratio(&case.wall_seconds, &case.wall_seconds, 0.05).usual.value,
                    1.0
                );
            }
        });
    }
}
