//! The three plots of a run's timings.

use super::case::Case;
use super::export::Row;
use super::statistics::{ERROR_RATE, Estimate, median, unpaired_ratio};
use crate::render::plot::{Across, Plot, Point, Scale};
use anyhow::{Result, ensure};

/// One program's samples at one point of a line.
struct Timed {
    line: String,
    n: usize,
    threads: usize,
    seconds: Vec<f64>,
}

/// A line has the name of its program, and the traits that `keep` accepts by their place.
///
/// A trait that changes only with n, as the best engine does, makes no new line. A rival has only
/// those that its command takes and that set two lines apart.
fn all_timed(rows: &[Row], keep: impl Fn(usize) -> bool) -> Vec<Timed> {
    let traits = Vec::from_iter(rows.iter().map(|row| (row.case.problem.n, row.case.traits())));
    let differs = |place: usize, within_n: bool| {
        let pairs = traits.iter().flat_map(|one| traits.iter().map(move |other| (one, other)));
        let mut pairs = pairs.filter(|(one, other)| !within_n || one.0 == other.0);
        pairs.any(|(one, other)| one.1[place] != other.1[place])
    };
    let places = 0..traits[0].1.len();
    let parts_lines = Vec::from_iter(places.clone().map(|place| differs(place, true)));
    let shown =
        Vec::from_iter(places.map(|at| keep(at) && (parts_lines[at] || !differs(at, false))));
    let mut all: Vec<Timed> = Vec::new();
    let mut add = |case: &Case, words: [&str; 2], seconds: &[f64]| {
        let (line, n) = (words.join(" ").trim().to_owned(), case.problem.n);
        // Where the threads are an axis, each number of them is a point.
        let threads = case.settings.threads.filter(|_| !keep(Case::THREADS_TRAIT)).unwrap_or(1);
        match all.iter_mut().find(|it| (&it.line, it.n, it.threads) == (&line, n, threads)) {
            Some(same) => same.seconds.extend(seconds),
            None => all.push(Timed { line, n, threads, seconds: seconds.into() }),
        }
    };
    for rivals in rows.chunk_by(|one, next| std::ptr::eq(one.case, next.case)) {
        let case = rivals[0].case;
        let own = case.describe(|place| shown[place]);
        add(
            case,
            [if case.settings.subject.is_none() { "queencount" } else { "" }, &own],
            &case.wall_seconds,
        );
        for Row { rival, command, comparison, .. } in rivals {
            let is_taken = |place: usize| {
                let takes = |&(at, word): &(usize, &str)| {
                    at == place && command.is_some_and(|it| it.contains(word))
                };
                command.is_none() || Case::PASSED_TRAITS.iter().any(takes)
            };
            let traits =
                case.describe(|place| keep(place) && parts_lines[place] && is_taken(place));
            comparison
                .iter()
                .for_each(|it| add(case, [rival.unwrap_or("baseline"), &traits], &it.baseline));
        }
    }
    all
}

fn ratio(over: &Timed, under: &Timed) -> Estimate {
    match std::ptr::eq(over, under) {
        true => Estimate { value: 1.0, interval: None },
        false => unpaired_ratio(&over.seconds, &under.seconds, ERROR_RATE).usual,
    }
}

pub fn point(line: String, x: usize, Estimate { value, interval }: Estimate) -> Point {
    Point { line, x, y: value, interval, is_marked: false }
}

pub fn times(rows: &[Row]) -> Result<Plot> {
    let place = |of: Timed| point(of.line, of.n, median(&of.seconds));
    let points = all_timed(rows, |_| true).into_iter().map(place).collect();
    Ok(Plot {
        across: Across::Numbers("n"),
        y_name: "wall time",
        scale: Scale::Seconds,
        points,
        has_ideal: false,
    })
}

/// Each time over that of the first case of its n. If each n has one case, over the first of all.
pub fn ratios(rows: &[Row]) -> Result<Plot> {
    let all = all_timed(rows, |_| true);
    let first_of = |n: usize| all.iter().find(|other| other.n == n).unwrap_or(&all[0]);
    let is_one_each = all.iter().all(|of| std::ptr::eq(of, first_of(of.n)));
    let place = |of: &Timed| {
        point(of.line.clone(), of.n, ratio(of, if is_one_each { &all[0] } else { first_of(of.n) }))
    };
    let (points, y_name) = (all.iter().map(place).collect(), "time over the first case's");
    Ok(Plot {
        across: Across::Numbers("n"),
        y_name,
        scale: Scale::Linear,
        points,
        has_ideal: false,
    })
}

/// Each speed over that of the same case on the fewest threads.
pub fn speed_ups(rows: &[Row]) -> Result<Plot> {
    let all = all_timed(rows, |place| place != Case::THREADS_TRAIT);
    let has_sizes = all.iter().any(|of| of.n != all[0].n);
    let place = |of: &Timed| {
        let alike = all.iter().filter(|other| (&other.line, other.n) == (&of.line, of.n));
        let fewest = alike.min_by_key(|other| other.threads).unwrap_or(of);
        let size = if has_sizes { format!(", n = {}", of.n) } else { String::new() };
        point(of.line.clone() + &size, of.threads, ratio(fewest, of))
    };
    let points: Vec<Point> = all.iter().map(place).collect();
    ensure!(points.iter().any(|point| point.x != points[0].x), NEEDS_THREADS);
    Ok(Plot {
        across: Across::Numbers("threads"),
        y_name: "speed-up",
        scale: Scale::Linear,
        points,
        has_ideal: true,
    })
}

pub const NEEDS_THREADS: &str =
    "--plot-threads needs several numbers of threads: time --threads 1,2";
