//! Saved timings. Every later release must still read this format.

use super::case::Case;
use crate::files;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;

const FORMAT: &str = "queencount-timings";
const VERSION: u64 = 1;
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

    /// The version is left out, since it is what a comparison is about.
    pub fn differences(&self, new: &Self) -> Vec<String> {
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
            .filter(|(_, (old, new))| old != new);
        differing
            .map(|(name, (old, new))| format!("the {name} differ: {old}, then {new}"))
            .collect()
    }
}

impl Timings {
    pub fn new(environment: Environment, cases: Vec<Case>) -> Self {
        Self { format: FORMAT.into(), format_version: VERSION, environment, cases }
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
                "it has format version {version}, and this release reads {VERSION}: use a newer one"
            );
        }
        let timings: Self = serde_json::from_str(text).context("it is damaged: save it again")?;
        ensure!(
            timings.cases.len() <= MAX_CASES,
            "it has over {MAX_CASES} cases, which is the limit"
        );
        for case in &timings.cases {
            let is_sound = !case.wall_seconds.is_empty()
                && case.wall_seconds.iter().all(|time| (1e-12..1e12).contains(time));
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

    const FIXTURE: &str = include_str!("../../../../tests/fixtures/timings-v1.json");

    #[test]
    fn version_1_opens_whole() {
        let again = serde_json::to_value(Timings::parse(FIXTURE).unwrap()).unwrap();
        assert_eq!(again, serde_json::from_str::<serde_json::Value>(FIXTURE).unwrap());
    }

    #[test]
    fn fuzzed_timings_that_read_compare_equal_to_themselves() {
        crate::fuzz::mutations(&[FIXTURE], |text| {
            for case in Timings::parse(text).map_or(Vec::new(), |timings| timings.cases) {
                assert_eq!(
                    unpaired_ratio(&case.wall_seconds, &case.wall_seconds, 0.05).usual.value,
                    1.0
                );
            }
        });
    }
}
