//! A seeded mutation fuzzer for the readers. `scripts/fuzz` runs it for minutes.

use std::time::{Duration, Instant};

const ROUNDS: usize = 3000;
/// What readers trip over, with `|` between.
const PIECES: &str = "\n|\r\n| |\t|\u{feff}|\0|-|.|,|..|#|=|:|[|\"|0|1|64|65|4294967296|\
                      18446744073709551615|1e999|é|Q|x|340282366920938463463374607431768211455";

fn mutate(text: &mut Vec<char>, random: &mut fastrand::Rng) {
    let start = random.usize(..=text.len());
    let longest = [2, 8, 200][random.usize(..3)];
    let end = text.len().min(start + random.usize(..longest));
    let insert: Vec<char> = match random.u8(..4) {
        0 => Vec::new(),
        1 => text[start..end].repeat(random.usize(2..5)),
        2 => vec![random.char(' '..='~')],
        _ => random.choice(Vec::from_iter(PIECES.split('|'))).unwrap().chars().collect(),
    };
    text.splice(start..end, insert);
}

/// Calls `check` on damaged copies of the samples. `FUZZ_SECONDS` makes it go on for that long.
pub fn mutations(samples: &[&str], check: impl Fn(&str)) {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let mut random = fastrand::Rng::with_seed(seconds);
    for _ in (0..).take_while(|&round| round < ROUNDS || Instant::now() < end) {
        let mut text: Vec<char> = samples[random.usize(..samples.len())].chars().collect();
        (0..random.usize(1..5)).for_each(|_| mutate(&mut text, &mut random));
        let text = String::from_iter(text);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&text)));
        assert!(outcome.is_ok(), "the input was {text:?}");
    }
}

#[test]
fn fuzzed_ledgers_keep_only_true_chunks() {
    use queencount::ledger::Ledger;
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/board-v1.ledger");
    let (whole, file) =
        (Ledger::read(path.as_ref()).unwrap(), tempfile::NamedTempFile::new().unwrap());
    mutations(&[&std::fs::read_to_string(path).unwrap()], |text| {
        std::fs::write(&file, text).unwrap();
        if let Ok(ledger) = Ledger::read(file.path()) {
            assert_eq!(ledger.spec(), whole.spec());
            assert!(ledger.entries().all(|entry| whole.entries().any(|known| known == entry)));
        }
    });
}
