//! What a ledger says of its job and its runs, as fields of a report.

use crate::render::records::{Record, record};
use queencount::ledger::{Ledger, Origin};
use std::collections::BTreeMap;

/// The processor time of every record, repeats too.
pub fn core_hours(ledger: &Ledger) -> f64 {
    ledger.entries().fold(0.0, |sum, entry| sum + entry.core_seconds()) / 3600.0
}

/// The job, the files that were read, and the runs in the order of their dates.
pub fn provenance(ledger: &Ledger) -> Record {
    let mut runs: BTreeMap<_, (usize, f64)> = BTreeMap::new();
    for entry in ledger.entries() {
        let (chunks, seconds) = runs.entry((entry.origin.get("date"), &*entry.origin)).or_default();
        *chunks += 1;
        *seconds += entry.core_seconds();
    }
    let run = |((date, origin), (chunks, seconds)): ((_, &Origin), (usize, f64))| {
        let mut fields = record! {
            "date": date, "run": origin.get("run"), "version": origin.get("program"),
            "commit": origin.get("commit"), "kernel": origin.get("kernel"),
            "processor": origin.get("processor"), "chunks": chunks, "core_hours": seconds / 3600.0,
        };
        let later = ["host", "device", "driver"].into_iter();
        fields.extend(later.filter_map(|name| Some((name.into(), origin.get(name)?.into()))));
        fields
    };
    let files = ledger
        .sources
        .iter()
        .map(|it| record! { "file": it.path.display().to_string(), "sha256": it.sha256 });
    let spec = ledger.spec();
    record! {
        "n": spec.board.size(), "board": (!spec.board.is_empty()).then(|| spec.board.to_string()),
        "options": record! { "distinct": spec.distinct, "symmetry": spec.symmetry, "rules": spec.board.rules().to_string(), "fixed_by": spec.fixed_by.map(|turn| turn.to_string()) },
        "engine": spec.engine.to_string(), "scheme": spec.scheme, "core_hours": core_hours(ledger),
        "ledgers": Vec::from_iter(files), "runs": Vec::from_iter(runs.into_iter().map(run)),
    }
}
