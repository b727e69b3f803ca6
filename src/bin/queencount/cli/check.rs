//! `queencount check`

use super::options::rules_parser;
use super::report::TextOrJson;
use super::{note, print};
use crate::failure::fail_check;
use crate::files;
use crate::input::solutions::{self, LAYOUTS, Report};
use crate::render::records::{json_line, record};
use crate::render::units;
use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use queencount::Rules;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount list 8 | queencount check
  echo '[2, 4, 1, 3]' | queencount check

It reads lists of rows from 0 or from 1, pairs, grids, matrices, CSV, JSON and solvers' output.
It exits 1 on a wrong or repeated solution, and 2 on a line that it cannot account for.
Limits: n up to 10000000, 128 MiB a line, and 50000000 solutions.")]
pub struct Args {
    /// The file of solutions; - is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
    /// How the pieces attack
    #[arg(long, default_value = "queens", value_parser = rules_parser(), ignore_case = true)]
    rules: Rules,
    /// Read the file in this layout [default: whichever fits]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(LAYOUTS.iter().map(|layout| layout.name)))]
    layout: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let name = files::name(&self.file);
        let Report { solutions, sizes, layouts, fault, remarks } =
            solutions::check(files::open_text(&self.file)?, self.rules, self.layout.as_deref())
                .context(name.clone())?;
        let printed = match (self.format, &fault) {
            (TextOrJson::Json, _) => print(json_line(&record! {
                "ok": fault.is_none(), "solutions": fault.is_none().then(|| solutions.to_string()),
                "sizes": sizes, "layouts": Vec::from_iter(layouts.iter().map(|(name, _)| name)),
                "skipped_lines": remarks.map_or(0, |(_, lines)| lines),
                "line": fault.as_ref().map(|fault| fault.line),
                "fault": fault.as_ref().map(|fault| &fault.message),
            })),
            (TextOrJson::Text, None) => {
                let sizes = Vec::from_iter(sizes.iter().map(usize::to_string)).join(", ");
                print(format!("ok: {} for n = {sizes}\n", units::counted(solutions, "solution")))
            }
            (TextOrJson::Text, Some(_)) => Ok(()),
        };
        if let Some(fault) = fault {
            let (layout, meaning) = layouts[0];
            fail_check!(
                "{name}: line {}: {}; it was read as {layout}: {meaning}",
                fault.line,
                fault.message
            );
        }
        if let Some((first_line, lines)) = remarks {
            let lines = units::counted(lines, "line");
            note(format_args!("note: skipped {lines} of text, starting with line {first_line}"));
        }
        printed
    }
}
