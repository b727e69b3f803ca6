//! A ledger's first line, which says what is counted.

use super::Shard;
use super::fail::{Result, bail, ensure};
use super::line::{Fields, seal};
use crate::{Board, Counter, Engine, Job, Rules, Turn};

pub(super) const MAGIC: &str = "queencount-ledger";
const VERSION: u32 = 2;
/// Version 2 adds these words. They are left out where they say this, and the version is then 1.
const DEFAULT_WORDS: [&str; 2] = ["rules=queens", "fixed-by=none"];
/// No job has more.
const MAX_CHUNKS: usize = 100_000_000;

/// What is being counted, and how it is cut into chunks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spec {
    /// With its rules.
    pub board: Board,
    /// That of the scheme.
    pub engine: Engine,
    /// As [`Counter::symmetry`] set it.
    pub symmetry: bool,
    /// As [`Counter::distinct`] set it.
    pub distinct: bool,
    /// As [`Counter::fixed_by`] set it.
    pub fixed_by: Option<Turn>,
    /// Its name, which may be that of a later release.
    pub scheme: String,
    /// How many the job has.
    pub chunks: usize,
}

impl Spec {
    pub(super) fn new(job: &Job, counter: &Counter, board: &Board) -> Self {
        let (engine, scheme, chunks) = (job.engine(), job.scheme().to_string(), job.chunks());
        let Counter { symmetry, distinct, fixed_by, .. } = *counter;
        Self { board: board.clone(), engine, symmetry, distinct, fixed_by, scheme, chunks }
    }

    /// The job that it describes.
    /// # Errors
    /// If it has an unknown scheme, or other chunks.
    pub fn job(&self) -> Result<Job> {
        let Ok(scheme) = self.scheme.parse() else {
            bail!("this release does not know its scheme, {:.40?}: use a newer one", self.scheme);
        };
        let job = Job::new(&self.counter().scheme(scheme), &self.board)?;
        let ours = Self::new(&job, &self.counter(), &self.board);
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

    pub(super) fn counter(&self) -> Counter {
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
    pub(super) fn differs_only_in_scheme(&self, other: &Self) -> bool {
        self.scheme != other.scheme
            && self.board == other.board
            && self.fixed_by == other.fixed_by
            && self.symmetry == other.symmetry
            && self.distinct == other.distinct
    }

    /// Checks that both count the same solutions, by whatever means.
    /// # Errors
    /// If their boards differ.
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

    /// The header of a shard's ledger.
    pub(super) fn line(&self, shard: Shard) -> String {
        let words = self.words();
        let version =
            if words.len() + DEFAULT_WORDS.len() == self.fields().len() { 1 } else { VERSION };
        let rest = if shard.is_of_rest { " rest=true" } else { "" };
        seal(0, &format!("{MAGIC} version={version} {} shard={shard}{rest}", words.join(" ")))
    }

    /// Fails unless a file's job is the one that a run wants.
    pub(super) fn check_is(&self, wanted: &Self) -> Result<()> {
        ensure!(
            self == wanted,
            "it is another job's ledger: {}; repeat its flags, or name another file",
            self.differences(wanted)
        );
        Ok(())
    }

    pub(super) fn parse(line: &str) -> Result<(Self, Shard)> {
        ensure!(line.starts_with(MAGIC), "it is not a queencount ledger: name another file");
        let fields = Fields::unseal(0, line).and_then(|it| Some((it.get::<u32>("version")?, it)));
        let Some((version, fields)) = fields else {
            bail!("its header is damaged: restore line 1, or start a new ledger");
        };
        ensure!(
            (1..=VERSION).contains(&version),
            "it has format version {version}, and this release reads up to {VERSION}: use a newer one"
        );
        let Some(header) = Self::from_fields(&fields) else {
            bail!("its header has a field that this release cannot read");
        };
        Ok(header)
    }

    fn from_fields(fields: &Fields) -> Option<(Self, Shard)> {
        let rules: Rules = fields.text("rules").unwrap_or("queens").parse().ok()?;
        let board = match fields.get::<String>("board")?.as_str() {
            "empty" => Board::with_rules(fields.get("n")?, rules).ok()?,
            grid => Board::from_grid(&grid.replace('/', "\n"), rules).ok()?,
        };
        let spec = Self {
            board,
            engine: fields.get("engine").filter(|&engine| engine != Engine::Auto)?,
            symmetry: fields.get("symmetry")?,
            distinct: fields.get("distinct")?,
            fixed_by: fields.text("fixed-by").map(str::parse).transpose().ok()?,
            scheme: fields.get("scheme")?,
            chunks: fields.get("chunks").filter(|&chunks| chunks <= MAX_CHUNKS)?,
        };
        let shard: Shard = fields.get("shard")?;
        Some((spec, if fields.get("rest") == Some(true) { shard.of_rest() } else { shard }))
    }
}
