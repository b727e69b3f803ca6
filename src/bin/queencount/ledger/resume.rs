//! Starting a count with a ledger, or resuming it under the ledger's own scheme.

use super::read::first_line;
use super::write::Writer;
use super::{Header, Ledger, Shard, Spec};
use anyhow::{Context, Result};
use queencount::{Board, Control, Count, Counter, Job, Scheme, Turn};
use rayon::ThreadPool;
use std::path::{Path, PathBuf};

/// What the command line asks for.
pub struct Request<'a> {
    pub counter: Counter,
    pub board: &'a Board,
    pub shard: Shard,
    pub symmetry: bool,
    pub distinct: bool,
    pub fixed_by: Option<Turn>,
    /// Whether the counter has a scheme that the user chose, which a ledger cannot overrule.
    pub names_scheme: bool,
}

impl Request<'_> {
    fn job_and_header(&self, counter: &Counter) -> Result<(Job, Header)> {
        let job = Job::new(counter, self.board)?;
        let spec = Spec {
            fixed_by: self.fixed_by,
            ..Spec::new(&job, self.board, self.symmetry, self.distinct)
        };
        Ok((job, Header { spec, shard: self.shard }))
    }

    /// A ledger keeps its scheme and engine, whatever this release would choose.
    fn resumed(&self, path: &Path) -> Result<(Job, Header)> {
        match self.stored_scheme(path).filter(|_| !self.names_scheme) {
            Some(scheme) => self.job_and_header(&self.counter.clone().scheme(scheme)),
            None => self.job_and_header(&self.counter),
        }
    }

    /// The job, and the chunks that a run would count. Nothing is written.
    pub fn work_left(&self, path: Option<&Path>) -> Result<(Job, Vec<usize>)> {
        let Some(path) = path.filter(|path| path.exists()) else {
            let job = Job::new(&self.counter, self.board)?;
            let chunks = self.shard.work(&job).collect();
            return Ok((job, chunks));
        };
        let (job, header) = self.resumed(path)?;
        let ledger = Ledger::read(path)?;
        ledger.header.check_is(&header).with_context(|| path.display().to_string())?;
        let chunks = ledger.missing(&job, self.shard);
        Ok((job, chunks))
    }

    /// The scheme with which the file was begun, if that can serve this request.
    fn stored_scheme(&self, path: &Path) -> Option<Scheme> {
        let line = first_line(path)?;
        let mut usable = self.counter.schemes(self.board).into_iter();
        if let Ok(header) = Header::parse(&line) {
            return usable.find(|scheme| scheme.name() == header.spec.scheme);
        }
        // A run that was killed while it wrote its header left the start of one.
        let began = |counter: &Counter| {
            self.job_and_header(counter).is_ok_and(|(_, header)| header.line().starts_with(&line))
        };
        if began(&self.counter) {
            return None;
        }
        usable.find(|&scheme| began(&self.counter.clone().scheme(scheme)))
    }
}

/// A job with its ledger.
pub struct Run {
    pub job: Job,
    store: Store,
    path: PathBuf,
}

enum Store {
    /// It is only read, so it may be read-only.
    Finished(Ledger),
    Open(Writer),
}

impl Run {
    pub fn open(path: &Path, request: &Request) -> Result<Self> {
        let (job, header) = request.resumed(path)?;
        let stored = path.is_file().then(|| Ledger::read(path).ok()).flatten();
        let finished = stored.filter(|ledger| {
            ledger.header == header && ledger.missing(&job, header.shard).is_empty()
        });
        let store = match finished {
            Some(ledger) => Store::Finished(ledger),
            None => Store::Open(Writer::open(path, &header)?),
        };
        Ok(Self { job, store, path: path.into() })
    }

    fn ledger(&self) -> &Ledger {
        let (Store::Finished(ledger) | Store::Open(Writer { ledger, .. })) = &self.store;
        ledger
    }

    /// The warnings so far.
    pub fn warnings(&self) -> &[String] {
        &self.ledger().warnings
    }

    /// How many chunks its shard has.
    pub fn chunks(&self) -> usize {
        self.ledger().header.shard.work(&self.job).count()
    }

    /// How many of those are recorded.
    pub fn done(&self) -> usize {
        self.chunks() - self.missing().len()
    }

    fn missing(&self) -> Vec<usize> {
        self.ledger().missing(&self.job, self.ledger().header.shard)
    }

    /// Counts and records the chunks that are missing.
    pub fn complete(&mut self, pool: &ThreadPool, control: &Control) -> Result<()> {
        let missing = self.missing();
        let Store::Open(writer) = &mut self.store else { return Ok(()) };
        writer.record(&self.job, &missing, pool, control).with_context(|| {
            let (done, all, name) = (self.done(), self.chunks(), self.path.display());
            format!("stopped with {done} of {all} chunks in {name} (the same command resumes)")
        })
    }

    /// The count of a complete run that is not a shard.
    pub fn count(&self) -> Result<Count> {
        self.ledger().count(&self.job)
    }
}
