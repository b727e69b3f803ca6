use super::*;
use crate::Control;
use crate::{Board, Counter, Engine};
use std::fs;
use std::path::Path;

/// Four chunks, so that every byte can be tried.
struct Small {
    job: Job,
    counter: Counter,
    board: Board,
    file: tempfile::TempPath,
}

impl Small {
    fn new() -> Self {
        let (counter, board) =
            (Counter::new().engine(Engine::Backtrack).symmetry(false), Board::new(4).unwrap());
        let job = Job::new(&counter, &board).unwrap();
        Self { job, counter, board, file: tempfile::NamedTempFile::new().unwrap().into_temp_path() }
    }

    fn open(&self, path: &Path) -> Result<Run> {
        Run::open(path, &Request::new(&self.counter, &self.board))
    }

    fn spec(&self) -> Spec {
        Spec::new(&self.job, &self.counter, &self.board)
    }

    /// Resumes from these bytes, and checks the total in memory and on disk.
    /// Returns the number of chunks redone, and the warnings.
    fn resume(&self, bytes: &[u8]) -> Result<(usize, Vec<String>)> {
        fs::write(&self.file, bytes).unwrap();
        let mut run = self
            .open(&self.file)
            .inspect_err(|_| assert_eq!(self.bytes(), bytes, "a refused file was changed"))?;
        let missing = run.missing();
        run.complete(&Control::new()).unwrap();
        let saved = Ledger::read(&self.file).unwrap().count(&self.job).unwrap();
        assert!(saved == run.count().unwrap() && saved.total() == 2);
        Ok((missing.len(), run.warnings()))
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(&self.file).unwrap()
    }

    fn finished(&self) -> String {
        assert_eq!(self.resume(b"").unwrap(), (4, Vec::new()));
        String::from_utf8(self.bytes()).unwrap()
    }
}

#[test]
fn a_ledger_cut_at_any_byte_redoes_only_what_was_lost() {
    let small = Small::new();
    let whole = small.finished();
    for cut in 0..=whole.len() {
        let lines_kept = whole[..whole.len().min(cut + 1)].matches('\n').count();
        let (redone, _) = small.resume(&whole.as_bytes()[..cut]).unwrap();
        assert_eq!(redone, 4 - lines_kept.saturating_sub(1), "cut at {cut}");
    }
}

#[test]
fn a_header_cut_at_any_byte_is_unbegun() {
    let small = Small::new();
    let whole = small.finished();
    for cut in 0..whole.find('\n').unwrap() + 5 {
        fs::write(&small.file, &whole[..cut]).unwrap();
        assert_eq!(read::is_unbegun(&small.file), cut < whole.find('\n').unwrap(), "cut at {cut}");
    }
}

#[test]
fn a_changed_byte_is_reported_and_redone_or_is_in_the_header() {
    let small = Small::new();
    let whole = small.finished().into_bytes();
    for at in 0..whole.len() {
        for byte in [whole[at] ^ 2, b'\n', 0xff].into_iter().filter(|&byte| byte != whole[at]) {
            let mut damaged = whole.clone();
            damaged[at] = byte;
            let line = 1 + whole[..at].iter().filter(|&&byte| byte == b'\n').count();
            match small.resume(&damaged) {
                Ok((redone, warnings)) => {
                    assert!((1..=2).contains(&redone), "byte {at}");
                    let names = |line| warnings.concat().contains(&format!("line {line}"));
                    assert!(names(line) || names(line + 1), "byte {at}: {warnings:?}");
                }
                Err(error) => assert_eq!(line, 1, "byte {at}: {error}"),
            }
        }
    }
}

#[test]
fn windows_line_ends_a_bom_and_joined_files_read_cleanly() {
    let small = Small::new();
    let whole = small.finished();
    for text in [whole.replace('\n', "\r\n"), format!("\u{feff}{whole}\n\n"), whole.repeat(2)] {
        assert_eq!(small.resume(text.as_bytes()).unwrap(), (0, Vec::new()));
    }
}

#[test]
fn a_line_of_another_job_is_never_counted() {
    let small = Small::new();
    let whole = small.finished();
    let entry = Ledger::read(&small.file).unwrap().entries().next().unwrap().clone();
    let other = Spec { distinct: true, ..small.spec() };
    let mixed = whole.replace(&entry.line(small.spec().seed()), &entry.line(other.seed()));
    assert_eq!(small.resume(mixed.as_bytes()).unwrap().0, 1);
}

#[test]
fn a_second_writer_is_locked_out() {
    let small = Small::new();
    let first = small.open(&small.file).unwrap();
    let error = small.open(&small.file).err().unwrap();
    assert!(format!("{error}").contains("another run is writing it"));
    assert!(is_being_written(&small.file) && Ledger::read(&small.file).is_ok());
    drop(first);
    assert!(!is_being_written(&small.file));
    assert!(small.open(&small.file).is_ok());
}

#[test]
fn a_ledger_gives_no_count_for_another_job() {
    let small = Small::new();
    small.open(&small.file).unwrap().complete(&Control::new()).unwrap();
    let mut board = small.board.clone();
    board.block("b1".parse().unwrap()).unwrap();
    let other = Job::new(&small.counter, &board).unwrap();
    assert_eq!(other.chunks(), small.job.chunks());
    assert!(Ledger::read(&small.file).unwrap().count(&other).is_err());
}

#[test]
fn two_writers_without_a_lock_leave_the_right_total() {
    let small = Small::new();
    let mut writers = [(); 2].map(|()| {
        let mut writer = small.open(&small.file).unwrap();
        writer.unlock();
        writer
    });
    for (turn, chunk) in [(0, 0), (1, 1), (0, 1), (1, 3), (0, 2), (1, 2)] {
        writers[turn].count_chunks(&[chunk], &Control::new()).unwrap();
    }
    let saved = Ledger::read(&small.file).unwrap();
    assert_eq!((saved.count(&small.job).unwrap().total(), saved.counted_twice()), (2, 2));
}

#[cfg(unix)]
#[test]
fn work_outlives_a_ledger_that_is_deleted_emptied_or_replaced_by_an_old_copy() {
    let small = Small::new();
    let replace = |path: &Path, text: &str| {
        crate::files::replace(path, |out| out.write_all(text.as_bytes())).unwrap()
    };
    let faults: [&dyn Fn(&Path); 4] = [
        &|path| fs::remove_file(path).unwrap(),
        &|path| fs::write(path, "").unwrap(),
        &|path| replace(path, &small.spec().line(Shard::WHOLE)),
        &|path| replace(path, &fs::read_to_string(path).unwrap()),
    ];
    for fault in faults {
        fs::write(&small.file, "").unwrap();
        let mut writer = small.open(&small.file).unwrap();
        writer.count_chunks(&[0, 1], &Control::new()).unwrap();
        fault(&small.file);
        writer.count_chunks(&[2, 3], &Control::new()).unwrap();
        assert!(writer.warnings().concat().contains("changed or deleted"));
        let saved = Ledger::read(&small.file).unwrap();
        assert_eq!((saved.count(&small.job).unwrap().total(), saved.counted_twice()), (2, 0));
    }
}

#[cfg(unix)]
#[test]
fn work_is_saved_elsewhere_when_another_file_takes_the_ledgers_place() {
    let (small, folder) = (Small::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("ledger");
    let mut writer = small.open(&path).unwrap();
    writer.count_chunks(&[0, 1, 2], &Control::new()).unwrap();
    fs::write(&path, "notes").unwrap();
    let error = writer.count_chunks(&[3], &Control::new()).unwrap_err();
    let message = format!("{error}");
    let rescued = Ledger::read(message.split(" saved in ").nth(1).unwrap().as_ref()).unwrap();
    assert_eq!(rescued.count(&small.job).unwrap().total(), 2);
    assert_eq!(fs::read_to_string(&path).unwrap(), "notes");
}

#[test]
fn shards_cover_each_chunk_once_for_any_number_of_them() {
    for (chunks, count) in [0, 1, 63, 64, 65, 1000]
        .into_iter()
        .flat_map(|all| (1..=130).map(move |count| (all, count)))
    {
        let mut covered = Vec::new();
        for number in 1..=count {
            let own = Vec::from_iter(
                format!("{number}/{count}").parse::<Shard>().unwrap().chunks(chunks),
            );
            assert!(own.len().abs_diff(chunks / count) <= 1);
            covered.extend(own);
        }
        covered.sort_unstable();
        assert_eq!(covered, Vec::from_iter(0..chunks));
    }
}

#[test]
fn what_a_lost_shard_left_is_dealt_evenly_to_any_number() {
    let lost = Vec::from_iter("7/64".parse::<Shard>().unwrap().chunks(356_442));
    for count in [2, 8, 32, 64] {
        let (kind, mut sizes) =
            (format!("1/{count}").parse::<Shard>().unwrap().of_rest(), vec![0; count]);
        lost.iter().for_each(|&chunk| sizes[kind.owner(chunk).number() - 1] += 1);
        assert!(sizes.iter().all(|size| 2 * size * count < 3 * lost.len()), "{sizes:?}");
    }
}

#[test]
fn a_worker_of_another_job_is_refused() {
    let small = Small::new();
    let mut run = small.open(&small.file).unwrap();
    let line = |counter: &Counter| {
        Worker::new(counter, &small.board).unwrap().count(0, &Control::new()).unwrap()
    };
    assert!(run.record(&line(&small.counter.clone().distinct(true))).is_err());
    run.record(&line(&small.counter)).unwrap();
    assert_eq!(run.missing(), [1, 2, 3]);
}

#[test]
fn what_the_system_said_is_the_source_of_the_error() {
    let error = Ledger::read("no/such.ledger".as_ref()).unwrap_err();
    let cause =
        std::error::Error::source(&error).and_then(|it| it.downcast_ref::<std::io::Error>());
    assert_eq!(cause.map(std::io::Error::kind), Some(std::io::ErrorKind::NotFound));
}

/// The second proof alone must open these, whatever becomes of the first.
#[test]
fn a_ledger_of_0_opens_without_the_jobs_own_proof() {
    for name in ["look-v1", "matching-v1", "weights-v1", "theorem-v2"] {
        let path = format!("{}/tests/fixtures/proved-by-{name}.ledger", env!("CARGO_MANIFEST_DIR"));
        let ledger = Ledger::read(path.as_ref()).unwrap();
        let mut job = ledger.spec().job().unwrap();
        job.proof_of_zero = None;
        assert_eq!(ledger.count(&job).unwrap().total(), 0);
    }
}
