use super::write::Writer;
use super::*;
use queencount::{Board, Control, Counter, Engine, Job};
use std::fs;
use std::path::Path;

/// Four chunks, so that every byte can be tried.
struct Small {
    job: Job,
    header: Header,
    pool: rayon::ThreadPool,
    file: tempfile::TempPath,
}

impl Small {
    fn new() -> Self {
        let board = Board::new(4).unwrap();
        let job =
            Job::new(&Counter::new().engine(Engine::Backtrack).symmetry(false), &board).unwrap();
        let header = Header { spec: Spec::new(&job, &board, false, false), shard: Shard::WHOLE };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        Self { job, header, pool, file: tempfile::NamedTempFile::new().unwrap().into_temp_path() }
    }

    /// Resumes from these bytes, and checks the total in memory and on disk.
    /// Returns the number of chunks redone, and the warnings.
    fn resume(&self, bytes: &[u8]) -> Result<(usize, Vec<String>)> {
        fs::write(&self.file, bytes).unwrap();
        let mut writer = Writer::open(&self.file, &self.header)
            .inspect_err(|_| assert_eq!(self.bytes(), bytes, "a refused file was changed"))?;
        let missing = writer.ledger.missing(&self.job, Shard::WHOLE);
        writer.record(&self.job, &missing, &self.pool, &Control::new()).unwrap();
        let warnings = std::mem::take(&mut writer.ledger.warnings);
        let in_memory = writer.ledger.count(&self.job).unwrap();
        drop(writer);
        let saved = Ledger::read(&self.file).unwrap();
        assert!(
            saved.missing(&self.job, Shard::WHOLE).is_empty()
                && saved.count(&self.job).unwrap() == in_memory
        );
        assert_eq!(in_memory.total(), 2);
        Ok((missing.len(), warnings))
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
                Err(error) => assert_eq!(line, 1, "byte {at}: {error:#}"),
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
    let entry = Ledger::read(&small.file).unwrap().entry(0).unwrap().clone();
    let other = Spec { distinct: true, ..small.header.spec.clone() };
    let mixed = whole.replace(&entry.line(small.header.spec.seed()), &entry.line(other.seed()));
    assert_eq!(small.resume(mixed.as_bytes()).unwrap().0, 1);
}

#[test]
fn a_second_writer_is_locked_out() {
    let small = Small::new();
    let first = Writer::open(&small.file, &small.header).unwrap();
    let error = Writer::open(&small.file, &small.header).err().unwrap();
    assert!(format!("{error:#}").contains("another run is writing it"));
    drop(first);
    assert!(Writer::open(&small.file, &small.header).is_ok());
}

#[test]
fn two_writers_without_a_lock_leave_the_right_total() {
    let small = Small::new();
    let mut writers = [(); 2].map(|()| {
        let writer = Writer::open(&small.file, &small.header).unwrap();
        writer.file.unlock().unwrap();
        writer
    });
    for (turn, chunk) in [(0, 0), (1, 1), (0, 1), (1, 3), (0, 2), (1, 2)] {
        writers[turn].record(&small.job, &[chunk], &small.pool, &Control::new()).unwrap();
        writers[turn].file.unlock().unwrap();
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
        &|path| replace(path, &small.header.line()),
        &|path| replace(path, &fs::read_to_string(path).unwrap()),
    ];
    for fault in faults {
        fs::write(&small.file, "").unwrap();
        let mut writer = Writer::open(&small.file, &small.header).unwrap();
        writer.record(&small.job, &[0, 1], &small.pool, &Control::new()).unwrap();
        fault(&small.file);
        writer.record(&small.job, &[2, 3], &small.pool, &Control::new()).unwrap();
        assert!(writer.ledger.warnings.concat().contains("changed or deleted"));
        let saved = Ledger::read(&small.file).unwrap();
        assert_eq!((saved.count(&small.job).unwrap().total(), saved.counted_twice()), (2, 0));
    }
}

#[cfg(unix)]
#[test]
fn work_is_saved_elsewhere_when_another_file_takes_the_ledgers_place() {
    let (small, folder) = (Small::new(), tempfile::tempdir().unwrap());
    let path = folder.path().join("ledger");
    let mut writer = Writer::open(&path, &small.header).unwrap();
    writer.record(&small.job, &[0, 1, 2], &small.pool, &Control::new()).unwrap();
    fs::write(&path, "notes").unwrap();
    let error = writer.record(&small.job, &[3], &small.pool, &Control::new()).unwrap_err();
    let message = format!("{error:#}");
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
            let own = Vec::from_iter(Shard { number, count }.chunks(chunks));
            assert!(own.iter().all(|&chunk| Shard::owner(chunk, count) == number));
            assert!(own.len().abs_diff(chunks / count) <= 1);
            covered.extend(own);
        }
        covered.sort_unstable();
        assert_eq!(covered, Vec::from_iter(0..chunks));
    }
}

#[test]
fn fuzzed_ledgers_keep_only_true_chunks() {
    let path = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/board-v1.ledger"));
    let (whole, text) = (Ledger::read(path).unwrap(), fs::read_to_string(path).unwrap());
    crate::fuzz::mutations(&[&text], |text| {
        if let Ok((ledger, _)) = Ledger::parse(text.as_bytes(), "fuzzed") {
            assert_eq!(ledger.header, whole.header);
            assert!(ledger.all_entries().all(|entry| whole.has(entry)));
        }
    });
}
