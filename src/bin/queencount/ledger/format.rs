//! The lines of a ledger: `key=value` words, with a CRC-32 last.

use super::{Origin, Shard};
use crate::files::excerpt;
use anyhow::{Context, Result, anyhow, bail, ensure};
use queencount::{Board, Counter, Engine, Job, Rules, Subtotal, Turn};
use std::rc::Rc;
use std::str::FromStr;

pub(super) const MAGIC: &str = "queencount-ledger";
const VERSION: u32 = 2;
/// Version 2 adds these words. They are left out where they say this, and the version is then 1.
const DEFAULT_WORDS: [&str; 2] = ["rules=queens", "fixed-by=none"];
/// No job has more.
const MAX_CHUNKS: usize = 100_000_000;

/// What is being counted, and how it is cut into chunks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    pub board: Board,
    pub engine: Engine,
    pub symmetry: bool,
    pub distinct: bool,
    pub fixed_by: Option<Turn>,
    pub scheme: String,
    pub chunks: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub spec: Spec,
    pub shard: Shard,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub chunk: usize,
    pub value: Subtotal,
    pub seconds: f64,
    /// The processor time that its run has spent since its line before.
    pub cpu_seconds: Option<f64>,
    pub origin: Rc<Origin>,
}

fn checksum(seed: u32, body: &str) -> String {
    let mut hasher = crc32fast::Hasher::new_with_initial(seed);
    hasher.update(body.as_bytes());
    format!("{:08x}", hasher.finalize())
}

fn seal(seed: u32, body: &str) -> String {
    format!("{body} crc={}\n", checksum(seed, body))
}

/// The words of a line whose checksum holds.
struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Fields<'a> {
    fn unseal(seed: u32, line: &'a str) -> Option<Self> {
        let (body, crc) = line.rsplit_once(" crc=")?;
        (crc == checksum(seed, body))
            .then(|| Self(body.split(' ').filter_map(|word| word.split_once('=')).collect()))
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        Some(self.0.iter().find(|(name, _)| *name == key)?.1)
    }

    fn get<T: FromStr>(&self, key: &str) -> Option<T> {
        self.text(key)?.parse().ok()
    }
}

impl Spec {
    pub fn new(job: &Job, board: &Board, symmetry: bool, distinct: bool) -> Self {
        let (engine, scheme, chunks) = (job.engine(), job.scheme().to_string(), job.chunks());
        Self { board: board.clone(), engine, symmetry, distinct, fixed_by: None, scheme, chunks }
    }

    /// The job that it describes, if this release cuts that the same way.
    pub fn job(&self) -> Result<Job> {
        let Ok(scheme) = self.scheme.parse() else {
            bail!(
                "this release does not know its scheme, {}: use a newer one",
                excerpt(&self.scheme)
            );
        };
        let job = Job::new(&self.counter().scheme(scheme), &self.board)?;
        let ours = Self {
            fixed_by: self.fixed_by,
            ..Self::new(&job, &self.board, self.symmetry, self.distinct)
        };
        ensure!(
            *self == ours,
            "this release does not know its chunks: {}; use a newer one",
            self.differences(&ours)
        );
        Ok(job)
    }

    /// The names of the other schemes that can count the same solutions.
    pub fn other_schemes(&self) -> Vec<&'static str> {
        let names = self.counter().schemes(&self.board).into_iter().map(|scheme| scheme.name());
        names.filter(|name| *name != self.scheme).collect()
    }

    fn counter(&self) -> Counter {
        let counter = Counter::new().symmetry(self.symmetry).distinct(self.distinct);
        self.fixed_by.into_iter().fold(counter, Counter::fixed_by)
    }

    /// The words that a header has.
    fn words(&self) -> Vec<String> {
        self.fields().into_iter().filter(|word| !DEFAULT_WORDS.contains(&word.as_str())).collect()
    }

    fn fields(&self) -> [String; 9] {
        let grid = self.board.to_string().trim_end().replace('\n', "/");
        [
            format!("n={}", self.board.size()),
            format!("rules={}", self.board.rules()),
            format!("fixed-by={}", self.fixed_by.map_or("none".into(), |turn| turn.to_string())),
            format!("board={}", if self.board.is_empty() { "empty" } else { &grid }),
            format!("distinct={}", self.distinct),
            format!("engine={}", self.engine),
            format!("symmetry={}", self.symmetry),
            format!("scheme={}", self.scheme),
            format!("chunks={}", self.chunks),
        ]
    }

    /// Whether both count the same thing with the same options, cut up by different schemes.
    pub fn differs_only_in_scheme(&self, other: &Self) -> bool {
        self.scheme != other.scheme
            && self.board == other.board
            && self.fixed_by == other.fixed_by
            && self.symmetry == other.symmetry
            && self.distinct == other.distinct
    }

    /// Fails unless both count the same solutions, by whatever means.
    pub fn check_same_solutions(&self, other: &Self) -> Result<()> {
        let theirs = Self { board: self.board.clone(), fixed_by: self.fixed_by, ..other.clone() };
        ensure!(theirs == *other, "it counts other solutions: {}", theirs.differences(other));
        Ok(())
    }

    /// The flag that makes a new shard match, unless its scheme is the default anyway.
    pub fn scheme_flag(&self) -> Option<String> {
        let default = Job::new(&self.counter(), &self.board).ok()?.scheme();
        (default.name() != self.scheme).then(|| format!("--scheme {}", self.scheme))
    }

    /// The first way in which it is not `wanted`.
    pub(super) fn differences(&self, wanted: &Self) -> String {
        match self.fields().into_iter().zip(wanted.fields()).find(|(own, wanted)| own != wanted) {
            Some((own, _)) if own.starts_with("board=") => "it has another board".into(),
            Some((own, wanted)) => format!("it has {}, not {wanted}", own.escape_debug()),
            None => String::new(),
        }
    }

    /// Seeds each entry's checksum, so that another job's line never passes.
    pub(super) fn seed(&self) -> u32 {
        crc32fast::hash(self.words().join(" ").as_bytes())
    }
}

impl Header {
    pub fn line(&self) -> String {
        let words = self.spec.words();
        let version =
            if words.len() + DEFAULT_WORDS.len() == self.spec.fields().len() { 1 } else { VERSION };
        seal(0, &format!("{MAGIC} version={version} {} shard={}", words.join(" "), self.shard))
    }

    /// Fails unless a file's header is the one that a run wants.
    pub(super) fn check_is(&self, wanted: &Self) -> Result<()> {
        let Self { spec, shard } = self;
        ensure!(
            *spec == wanted.spec,
            "it is another job's ledger: {}; repeat its flags, or name another file",
            spec.differences(&wanted.spec)
        );
        ensure!(
            *shard == wanted.shard,
            "it is the ledger of shard {shard}: give --shard {shard}, or name another file"
        );
        Ok(())
    }

    pub(super) fn parse(line: &str) -> Result<Self> {
        ensure!(line.starts_with(MAGIC), "it is not a queencount ledger: name another file");
        let damaged = || anyhow!("its header is damaged: restore line 1, or start a new ledger");
        let fields = Fields::unseal(0, line).ok_or_else(damaged)?;
        let version: u32 = fields.get("version").ok_or_else(damaged)?;
        if !(1..=VERSION).contains(&version) {
            bail!(
                "it has format version {version}, and this release reads up to {VERSION}: use a newer one"
            );
        }
        Self::from_fields(&fields).context("its header has a field that this release cannot read")
    }

    fn from_fields(fields: &Fields) -> Option<Self> {
        let rules: Rules = fields.text("rules").unwrap_or("queens").parse().ok()?;
        let board = match fields.get::<String>("board")?.as_str() {
            "empty" => Board::with_rules(fields.get("n")?, rules).ok()?,
            grid => Board::from_grid(&grid.replace('/', "\n"), rules).ok()?,
        };
        let spec = Spec {
            board,
            engine: fields.get("engine").filter(|&engine| engine != Engine::Auto)?,
            symmetry: fields.get("symmetry")?,
            distinct: fields.get("distinct")?,
            fixed_by: fields.text("fixed-by").map(str::parse).transpose().ok()?,
            scheme: fields.get("scheme")?,
            chunks: fields.get("chunks").filter(|&chunks| chunks <= MAX_CHUNKS)?,
        };
        Some(Self { spec, shard: fields.get("shard")? })
    }
}

impl Entry {
    pub(super) fn line(&self, seed: u32) -> String {
        let Self { chunk, value, seconds, cpu_seconds, origin } = self;
        let Origin { date, run, version, commit, kernel, processor, device, driver } = &**origin;
        let mut body = format!(
            "chunk={chunk} {value:#} seconds={seconds:.6} kernel={kernel} program={version}"
        );
        let cpu = &cpu_seconds.map(|seconds| format!("{seconds:.6}"));
        let optional = [
            ("cpu", cpu),
            ("commit", commit),
            ("processor", processor),
            ("device", device),
            ("driver", driver),
            ("date", date),
            ("run", run),
        ];
        for (key, value) in optional {
            body.extend(value.iter().map(|value| format!(" {key}={value}")));
        }
        seal(seed, &body)
    }

    pub(super) fn parse(line: &str, seed: u32) -> Option<Self> {
        let fields = Fields::unseal(seed, line)?;
        let [thirds, half, quarter] = ["thirds", "half", "quarter"].map(|key| fields.text(key));
        let value = format!("thirds={} half={} quarter={}", thirds?, half?, quarter?);
        let time = |key: &str| fields.get(key).filter(|seconds| (0.0..1e12).contains(seconds));
        Some(Self {
            chunk: fields.get("chunk")?,
            value: value.parse().ok()?,
            seconds: time("seconds")?,
            cpu_seconds: time("cpu"),
            origin: Rc::new(Origin {
                date: fields.get("date"),
                run: fields.get("run"),
                version: fields.get("program")?,
                commit: fields.get("commit"),
                kernel: fields.get("kernel")?,
                processor: fields.get("processor"),
                device: fields.get("device"),
                driver: fields.get("driver"),
            }),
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
