//! The three plots of a run's timings.

use super::case::Case;
use super::export::Row;
use super::statistics::{ERROR_RATE, Estimate, median, unpaired_ratio};
use crate::render::plot::{Plot, Point, Scale};
use anyhow::{Result, ensure};

/// One program's samples of one case.
struct Timed<'a> {
    case: &'a Case,
    /// The other program's label, unless it is this one.
    rival: Option<&'a str>,
    seconds: &'a [f64],
}

impl Timed<'_> {
    fn label(&self, own: String) -> String {
        self.rival.map_or(own.clone(), |rival| format!("{own}, {rival}"))
    }
}

fn all_timed<'a>(rows: &'a [Row]) -> Vec<Timed<'a>> {
    let mut all: Vec<Timed> = Vec::new();
    for Row { case, rival, comparison } in rows {
        if all.last().is_none_or(|last| !std::ptr::eq(last.case, *case)) {
            all.push(Timed { case, rival: None, seconds: &case.wall_seconds });
        }
        let rival = rival.or(Some("baseline"));
        all.extend(comparison.iter().map(|other| Timed { case, rival, seconds: &other.baseline }));
    }
    all
}

fn point(line: String, x: usize, Estimate { value, interval }: Estimate) -> Point {
    Point { line, x, y: value, interval }
}

fn ratio(over: &Timed, under: &Timed) -> Estimate {
    match std::ptr::eq(over, under) {
        true => Estimate { value: 1.0, interval: None },
        false => unpaired_ratio(over.seconds, under.seconds, ERROR_RATE).usual,
    }
}

pub fn times(rows: &[Row]) -> Result<Plot> {
    let place =
        |of: &Timed| point(of.label(of.case.series()), of.case.problem.n, median(of.seconds));
    let points = all_timed(rows).iter().map(place).collect();
    Ok(Plot { x_name: "n", y_name: "wall time", scale: Scale::Seconds, points })
}

/// Each time over that of the first case of its n. If each n has one case, over the first of all.
pub fn ratios(rows: &[Row]) -> Result<Plot> {
    let all = all_timed(rows);
    let first_of = |n: usize| all.iter().find(|other| other.case.problem.n == n).unwrap_or(&all[0]);
    let is_one_each = all.iter().all(|of| std::ptr::eq(of, first_of(of.case.problem.n)));
    let place = |of: &Timed| {
        let n = of.case.problem.n;
        point(
            of.label(of.case.series()),
            n,
            ratio(of, if is_one_each { &all[0] } else { first_of(n) }),
        )
    };
    let points = all.iter().map(place).collect();
    Ok(Plot { x_name: "n", y_name: "time over the first case's", scale: Scale::Plain, points })
}

/// Each speed over that of the same case on the fewest threads.
pub fn speed_ups(rows: &[Row]) -> Result<Plot> {
    let all = all_timed(rows);
    let line = |of: &Timed| {
        let traits = of.case.describe(|place| place != Case::THREADS_TRAIT);
        of.label(format!("n={} {traits}", of.case.problem.n))
    };
    let place = |of: &Timed| {
        let alike = all.iter().filter(|other| line(other) == line(of));
        let fewest = alike.min_by_key(|other| other.case.settings.threads).unwrap_or(of);
        point(line(of), of.case.settings.threads, ratio(fewest, of))
    };
    let points: Vec<Point> = all.iter().map(place).collect();
    ensure!(points.iter().any(|point| point.x != points[0].x), NEEDS_THREADS);
    Ok(Plot { x_name: "threads", y_name: "speed-up", scale: Scale::Plain, points })
}

pub const NEEDS_THREADS: &str =
    "--plot-threads needs several numbers of threads: time --threads 1,2";
