//! The output flags of `bench` and `compare`, and the check that fails a slowdown.

use super::options::stored_file;
use super::{note, print, sizes};
use crate::failure::fail_check;
use crate::files;
use crate::render::plot::{Plot, Title};
use crate::render::{plot, table::markdown_text, table::printable};
use crate::timing::comparison::{Comparison, Fault};
use crate::timing::export::{Format, Row, export};
use crate::timing::history::History;
use crate::timing::{case::Case, load::Load, plots};
use anyhow::{Result, ensure};
use clap::builder::TypedValueParser;
use queencount::files::real_path;
use std::path::{Path, PathBuf};

fn svg_file(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_svg = path.extension().is_none_or(|end| end.eq_ignore_ascii_case("svg"));
    is_svg.then_some(path).ok_or("the plot is SVG: end its name with .svg")
}

#[derive(clap::Args)]
pub struct Output {
    /// Exit 1 if a case is more than P percent slower; P is the verdicts' margin [default margin: 5]
    #[arg(long, value_name = "P", value_parser = sizes::percent, allow_negative_numbers = true)]
    pub fail_if_slower: Option<f64>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    pub format: Format,
    /// With --format github-benchmark, leave the kernel and the threads out of the names
    #[arg(long)]
    stable_names: bool,
    /// Draw time against n, or over a history, on a log scale
    #[arg(long, value_name = "FILE.svg", value_parser = stored_file().try_map(svg_file))]
    plot: Option<PathBuf>,
    /// Draw each time over that of the first case
    #[arg(long, value_name = "FILE.svg", value_parser = stored_file().try_map(svg_file))]
    plot_ratios: Option<PathBuf>,
    /// Draw speed-up against threads
    #[arg(long, value_name = "FILE.svg", value_parser = stored_file().try_map(svg_file))]
    pub plot_threads: Option<PathBuf>,
}

pub const DEBUG_WARNING: &str =
    "WARNING: THIS IS A DEBUG BUILD. ITS TIMINGS MEAN NOTHING. Build with --release.";

/// Warns if other processes kept the machine busy meanwhile.
pub fn watching_the_load<T>(measure: impl FnOnce() -> Result<T>) -> Result<T> {
    let load = Load::watch();
    let measured = measure()?;
    if let Some(cores) = load.of_others() {
        note(format_args!(
            "warning: the machine was busy: other processes used {cores:.1} cores during the run"
        ));
    }
    Ok(measured)
}

impl Output {
    pub fn margin(&self) -> f64 {
        self.fail_if_slower.unwrap_or(5.0)
    }

    fn plots(&self) -> impl Iterator<Item = (&Path, Plotter)> {
        let all: [(_, Plotter); 3] = [
            (&self.plot, plots::times),
            (&self.plot_ratios, plots::ratios),
            (&self.plot_threads, plots::speed_ups),
        ];
        all.into_iter().filter_map(|(path, plotter)| Some((path.as_deref()?, plotter)))
    }

    /// `saved` is another file that the run will write.
    pub fn check_files(&self, saved: Option<&Path>) -> Result<()> {
        let is_svg = |path: &Path| {
            files::read_text(path, "a plot", 64)
                .is_ok_and(|text| text.trim_end().ends_with("</svg>"))
        };
        let mut written = Vec::from_iter(saved.map(real_path));
        for (path, _) in self.plots() {
            ensure!(
                !written.contains(&real_path(path)),
                "two flags name {}: give each its own file",
                path.display()
            );
            files::check_writable(path, "an SVG file", is_svg)?;
            written.push(real_path(path));
        }
        Ok(())
    }

    /// `lost` has the baseline's cases that have no row.
    pub fn finish(
        &self,
        rows: &[Row],
        heading: &[String],
        title: &Title,
        lost: &[&Case],
    ) -> Result<()> {
        for (path, plotter) in self.plots() {
            save(path, title, &plotter(rows)?)?;
        }
        let printed = print(export(rows, heading, self.format, self.stable_names)?);
        self.gate(rows, lost).and(printed)
    }

    pub fn show(&self, history: &History, heading: &[String], title: &Title) -> Result<()> {
        self.save_plots(title, || history.times(), || history.ratios())?;
        print(history.export(heading, self.format)?)
    }

    pub fn save_plots(
        &self,
        title: &Title,
        times: impl Fn() -> Plot,
        ratios: impl Fn() -> Plot,
    ) -> Result<()> {
        self.plot.iter().try_for_each(|path| save(path, title, &times()))?;
        self.plot_ratios.iter().try_for_each(|path| save(path, title, &ratios()))
    }

    pub fn gate(&self, rows: &[Row], lost: &[&Case]) -> Result<()> {
        self.in_summary(self.fail_if_slower.map_or(Ok(()), |percent| gate(rows, lost, percent)))
    }

    /// A job's summary shows no stderr, so in Markdown a failure goes to stdout too.
    pub fn in_summary<T>(&self, outcome: Result<T>) -> Result<T> {
        if let (Err(reason), Format::Markdown) = (&outcome, self.format) {
            // The failure matters more than one to print.
            let _ = print(format!("\n**Failed:** {}\n", markdown_text(&format!("{reason:#}"))));
        }
        outcome
    }
}

fn save(path: &Path, title: &Title, plot: &Plot) -> Result<()> {
    let svg = plot::draw(title, plot)?;
    files::replace(path, |out| out.write_all(svg.as_bytes()))
}

type Plotter = fn(&[Row]) -> Result<Plot>;

/// A gate passes only on evidence: not with a case lost, nor with too few runs to tell.
fn gate(rows: &[Row], lost: &[&Case], percent: f64) -> Result<()> {
    let listed = |names: Vec<String>| (!names.is_empty()).then(|| printable(&names.join(", ")));
    let named = |test: &dyn Fn(&Comparison) -> bool| {
        listed(
            rows.iter()
                .filter(|row| row.comparison.as_ref().is_some_and(test))
                .map(Row::name)
                .collect(),
        )
    };
    if let Some(names) = named(&|it| it.is_open) {
        note(format_args!(
            "warning: no verdict on {names}: a `bench` with a larger --budget or --runs may give one"
        ));
    }
    let advice = "a larger --budget or --runs gives a surer one";
    for fault in [Fault::Surely, Fault::InTheMean, Fault::ByBestEstimate, Fault::TooFewRuns] {
        let Some(names) = named(&|it| it.fault() == Some(fault)) else { continue };
        match fault {
            Fault::Surely => fail_check!("surely more than {percent}% slower: {names}"),
            Fault::InTheMean => fail_check!(
                "surely more than {percent}% slower in the mean, since some runs are long: {names}"
            ),
            Fault::ByBestEstimate => fail_check!(
                "surely slower, and by the best estimate more than {percent}%: {names}; {advice}"
            ),
            Fault::TooFewRuns => fail_check!(
                "too few runs to clear {names}, which looks more than {percent}% slower: time it with --runs 10"
            ),
        }
    }
    if let Some(names) = listed(lost.iter().map(|case| case.name()).collect()) {
        fail_check!("the new timings lack {names}: time the same cases, or save a new baseline");
    }
    if named(&|it| it.ratio.interval.is_some()).is_none() {
        fail_check!("no case has the 3 runs that a verdict needs: time them with --runs 10");
    }
    Ok(())
}
