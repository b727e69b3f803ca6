//! `queencount trace`

use super::{print, sizes};
use crate::files::OUTPUT_FAILED;
use crate::render::trace::{follow, page, tree};
use anyhow::{Context, Result, ensure};
use std::io::{self, BufWriter, Write};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount trace 4
  queencount trace 5 --format svg > tree.svg
  queencount trace 8 --first --format html > search.html")]
pub struct Args {
    /// The size of the board
    #[arg(value_name = "N", value_parser = sizes::size, allow_negative_numbers = true)]
    size: usize,
    /// Stop at the first solution
    #[arg(long)]
    first: bool,
    /// How to show the search
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A line for each step, then the totals
    Text,
    /// An object a line, each with the totals so far
    Json,
    /// The search tree, for n up to 8, or 15 with --first
    Svg,
    /// A page to step through, for n up to 10, or 17 with --first
    Html,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let Self { size, first, format } = self;
        // A picture then has up to about 2,000 queens, and a page 36,000.
        let fits = |what: &str, whole: usize, to_first: usize| {
            ensure!(
                size <= if first { to_first } else { whole },
                "n = {size} is too large for a {what}: that takes n up to {whole}, or {to_first} with --first; \
                 text and json go on to 64"
            );
            Ok(())
        };
        match format {
            Format::Svg => fits("picture", 8, 15)
                .and_then(|()| print(format!("{}\n", tree::draw(size, first)?))),
            Format::Html => fits("page", 10, 17).and_then(|()| print(page(size, first)?)),
            Format::Text | Format::Json => {
                let mut out = BufWriter::new(io::stdout().lock());
                let end = follow(size, first, |event, now| {
                    let line =
                        if format == Format::Text { now.text(event) } else { now.json(event) };
                    out.write_all(line.as_bytes()).context(OUTPUT_FAILED)
                })?;
                out.flush().context(OUTPUT_FAILED)?;
                if format == Format::Text { print(end.totals() + "\n") } else { Ok(()) }
            }
        }
    }
}
