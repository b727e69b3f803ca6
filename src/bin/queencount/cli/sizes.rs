//! Sizes, ranges of sizes, and other numbers on the command line.

use std::num::IntErrorKind;
use std::ops::RangeInclusive;
use std::time::Duration;

pub fn size(text: &str) -> Result<usize, String> {
    text.trim().parse().map_err(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => "n is far too large: --help gives this command's limit".into(),
        _ => "n must be a whole number from 0 up, in digits, such as 8".into(),
    })
}

/// `8`, or an inclusive range: `4..12`, `4..=12` or `4-12`.
pub fn sizes(text: &str) -> Result<RangeInclusive<usize>, String> {
    let ends = ["..=", "..", "-"].iter().find_map(|dash| text.split_once(dash));
    let (first, last) = ends.filter(|(first, _)| !first.is_empty()).unwrap_or((text, text));
    if last.is_empty() && !first.is_empty() {
        return Err("a range needs both ends, such as 4..12".into());
    }
    match (size(first)?, size(last)?) {
        (first, last) if first > last => {
            Err(format!("the range runs backward: write {last}..{first}"))
        }
        (first, last) => Ok(first..=last),
    }
}

pub fn amount(text: &str) -> Result<usize, String> {
    text.trim().parse().map_err(|_| "give a whole number from 0 up, in digits".into())
}

pub fn rank(text: &str) -> Result<u128, String> {
    text.trim().parse().map_err(|_| "give a whole number from 0 up, in at most 38 digits".into())
}

pub fn positive(text: &str) -> Result<usize, String> {
    amount(text).ok().filter(|&amount| amount > 0).ok_or("give a whole number from 1 up".into())
}

pub const MAX_THREADS: usize = 4096;

pub fn threads(text: &str) -> Result<usize, String> {
    let threads = text.trim().parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or(format!("give from 1 to {MAX_THREADS} threads, or leave the flag out to use all"))
}

/// Slurm's `hours:minutes:seconds`, or its `days-hours` with minutes and seconds if any.
fn clock_seconds(text: &str) -> Option<f64> {
    let (days, clock) = text.split_once('-').unwrap_or(("0", text));
    let parts = [days].into_iter().chain(clock.split(':')).map(|part| part.parse().ok());
    let (parts, units): (Vec<u32>, _) =
        (parts.collect::<Option<_>>()?, [86_400.0, 3600.0, 60.0, 1.0]);
    let fits = parts.len() == units.len() || text.contains('-') && parts.len() < units.len();
    fits.then(|| parts.into_iter().zip(units).map(|(part, unit)| f64::from(part) * unit).sum())
}

/// A job's time limit. A bare number is minutes to Slurm, and seconds to other flags.
pub fn time_limit(text: &str) -> Result<Duration, String> {
    match text.trim().parse::<f64>() {
        Ok(_) => Err(format!(
            "give a unit, such as {0}m or {0}s: Slurm reads a bare number as minutes",
            text.trim()
        )),
        Err(_) => duration(text),
    }
}

/// `30s`, `2m`, `1h 30m`, `1-12:00:00`, or bare seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let seconds = text
        .parse()
        .ok()
        .or(clock_seconds(text))
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
    let duration = duration.filter(|duration| !duration.is_zero() && *duration <= YEAR);
    duration.ok_or(
        "give a time above zero and up to a year, such as 500ms, 30s, 2m, 1h or 24:00:00".into(),
    )
}

pub fn percent(text: &str) -> Result<f64, String> {
    let percent =
        text.trim_end_matches('%').parse().ok().filter(|percent| (0.0..=1e6).contains(percent));
    percent.ok_or("give a percentage from 0 to 1000000, such as 5".into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz;

    #[test]
    fn ranges_are_inclusive_however_they_are_spelled() {
        for text in ["4..12", "4..=12", "4-12", "4 - 12"] {
            assert_eq!(sizes(text), Ok(4..=12));
        }
        assert_eq!(sizes("8"), Ok(8..=8));
    }

    #[test]
    fn a_time_limit_reads_as_slurm_writes_it() {
        assert_eq!(duration("1-12:00:30"), duration("36h 30s"));
        assert_eq!(duration("24:00:00"), duration("1day"));
        assert_eq!(["2-00", "1-12:00"].map(time_limit), ["48h", "36h"].map(duration));
        assert!(time_limit("12:00").is_err() && time_limit("60").is_err());
    }

    #[test]
    fn fuzzed_numbers_are_read_in_range_or_refused() {
        fuzz::mutations(&["4..12", "4-12", "8", "1h 30m", "5%", "1e3"], |text| {
            assert!(sizes(text).map_or(true, |range| !range.is_empty()));
            assert!(threads(text).map_or(true, |threads| threads > 0));
            assert!(duration(text).map_or(true, |time| !time.is_zero()));
            assert!(percent(text).map_or(true, f64::is_finite));
        });
    }
}
