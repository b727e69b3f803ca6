//! Who counted a chunk.

use crate::machine;
use queencount::Job;
use serde::Serialize;
use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

/// One run of the program. Release 1.0.0 recorded only its version and kernel.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Origin {
    /// When it started, in UTC.
    pub date: Option<String>,
    /// A random name, which tells apart runs that are otherwise alike.
    pub run: Option<String>,
    pub version: String,
    pub commit: Option<String>,
    pub kernel: String,
    /// With `_` for each space.
    pub processor: Option<String>,
    /// If it counted on OpenCL devices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver: Option<String>,
}

/// A value in a ledger's line is one word.
fn word(text: &str) -> String {
    let words = text.split(|mark: char| !mark.is_ascii_graphic()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("_")
}

impl Origin {
    pub fn this_run(job: &Job) -> Self {
        let names = machine::device_and_driver(job.devices());
        Self {
            date: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            run: Some(format!("{:08x}", RandomState::new().hash_one(()) as u32)),
            version: env!("CARGO_PKG_VERSION").into(),
            commit: Some(word(env!("QUEENCOUNT_COMMIT"))),
            kernel: job.kernel().to_string(),
            processor: Some(word(&machine::processor())),
            device: names.as_ref().map(|names| word(&names[0])),
            driver: names.as_ref().map(|names| word(&names[1])),
        }
    }
}
