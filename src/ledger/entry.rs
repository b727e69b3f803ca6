//! A ledger's line for one chunk, and who counted it.

use super::line::{Fields, seal};
use crate::{DeviceInfo, Job, Subtotal};
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::SystemTime;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

/// The record of one chunk.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// Its number, from 0.
    pub chunk: usize,
    /// Its value.
    pub value: Subtotal,
    /// Its wall time.
    pub seconds: f64,
    /// The processor time that its run has spent since its line before.
    pub cpu_seconds: Option<f64>,
    /// When it was finished, to the second.
    pub ended: Option<SystemTime>,
    /// The run that counted it.
    pub origin: Arc<Origin>,
}

/// The words that name a run, in the order of a line. Only the first two are in every release's.
const FIELDS: [&str; 9] =
    ["kernel", "program", "commit", "processor", "device", "driver", "host", "date", "run"];

/// One run of the program, or one worker.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin([Option<String>; FIELDS.len()]);

impl Origin {
    /// One of `kernel`, `program`, `commit`, `processor`, `device`, `driver`, `host`, `date` and `run`,
    /// if it was recorded. `_` stands for a space.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0[FIELDS.iter().position(|&own| own == name)?].as_deref()
    }

    /// The name of this machine's processor.
    pub fn this_processor() -> String {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).into()
    }

    /// The short name of this machine.
    pub fn this_host() -> Option<String> {
        Some(word(System::host_name()?.split('.').next()?))
    }

    pub(super) fn this_run(job: &Job) -> Self {
        let (device, driver) = DeviceInfo::names(job.devices()).unzip();
        let values = [
            Some(job.kernel().to_string()),
            Some(env!("CARGO_PKG_VERSION").into()),
            Some(env!("QUEENCOUNT_COMMIT").into()),
            Some(Self::this_processor()),
            device,
            driver,
            Self::this_host(),
            Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            // This tells apart runs that are otherwise alike.
            Some(format!("{:08x}", RandomState::new().hash_one(()) as u32)),
        ];
        Self(values.map(|value| value.as_deref().map(word)))
    }
}

/// A value in a ledger's line is one word.
fn word(text: &str) -> String {
    let words = text.split(|mark: char| !mark.is_ascii_graphic()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("_")
}

impl Entry {
    pub(super) fn line(&self, seed: u32) -> String {
        let Self { chunk, value, seconds, cpu_seconds, ended, origin } = self;
        let mut body = format!("chunk={chunk} {value:#} seconds={seconds:.6}");
        for (name, value) in FIELDS.iter().zip(&origin.0) {
            body.extend(value.iter().map(|value| format!(" {name}={value}")));
        }
        body.extend(cpu_seconds.map(|seconds| format!(" cpu={seconds:.6}")));
        body.extend(
            ended.map(|time| format!(" ended={}", humantime::format_rfc3339_seconds(time))),
        );
        seal(seed, &body)
    }

    /// `origins` has the runs that were met lately, which their entries share.
    pub(super) fn parse(line: &str, seed: u32, origins: &mut Vec<Arc<Origin>>) -> Option<Self> {
        const LATELY: usize = 64;
        let fields = Fields::unseal(seed, line)?;
        let words = FIELDS.map(|name| fields.text(name));
        words[0].and(words[1])?;
        let is_same = |known: &&Arc<Origin>| {
            known.0.iter().map(Option::as_deref).rev().eq(words.into_iter().rev())
        };
        let origin =
            origins.iter().rev().take(LATELY).find(is_same).cloned().unwrap_or_else(|| {
                origins.push(Arc::new(Origin(words.map(|word| word.map(String::from)))));
                origins[origins.len() - 1].clone()
            });
        let time = |name: &str| fields.get(name).filter(|seconds| (0.0..1e12).contains(seconds));
        Some(Self {
            chunk: fields.get("chunk")?,
            value: Subtotal::of_value(
                fields.get("thirds")?,
                fields.get("half")?,
                fields.get("quarter")?,
            ),
            seconds: time("seconds")?,
            cpu_seconds: time("cpu"),
            ended: fields.text("ended").and_then(|text| humantime::parse_rfc3339(text).ok()),
            origin,
        })
    }

    /// Its share of its run's processor time. Without that, a chunk is taken to have had one core.
    pub fn core_seconds(&self) -> f64 {
        self.cpu_seconds.unwrap_or(self.seconds)
    }

    /// How it differs from a recount.
    pub fn contrast(&self, recounted: Subtotal) -> String {
        format!(
            "chunk {} is recorded as {:#}, but recounts to {:#}",
            self.chunk, self.value, recounted
        )
    }
}
