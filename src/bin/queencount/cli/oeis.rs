//! `queencount oeis`

use super::options::{OnDevice, Threads};
use super::progress::Watch;
use super::{note, print, sizes};
use crate::oeis::{Calculator, SEQUENCES, Sequence, Shape};
use crate::render::records::{json_line, record};
use anyhow::{Result, ensure};
use queencount::Control;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount oeis
  queencount oeis A002562 --max-n 18
  queencount oeis A032522 --min-n 28 --max-n 28")]
pub struct Args {
    /// The sequence, such as A000170 or a170
    #[arg(value_parser = Sequence::find)]
    sequence: Option<&'static Sequence>,
    /// The first n, or a triangle's first row; past what is quick, it is also the last [default: the sequence's]
    #[arg(long, value_name = "N", value_parser = sizes::size, requires = "sequence", allow_negative_numbers = true)]
    min_n: Option<usize>,
    /// The last n, or a triangle's last row [default: as far as is quick]
    #[arg(long, value_name = "N", value_parser = sizes::size, requires = "sequence", allow_negative_numbers = true)]
    max_n: Option<usize>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    on: OnDevice,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A b-file
    Text,
    /// An object for each term
    Json,
    /// The terms in one line, as an OEIS entry has them
    Data,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let Some(sequence) = self.sequence else {
            ensure!(self.format != Format::Data, "--format data needs a sequence, such as A000170");
            return print(String::from_iter(SEQUENCES.iter().map(|sequence| self.entry(sequence))));
        };
        sequence.check_suits(&self.on.device)?;
        let (range, control) = (sequence.range(self.min_n, self.max_n)?, Control::new());
        let pool = self.threads.pool_with(sequence.memory_per_thread(*range.end()), 0)?;
        let mut calculator = Calculator::new(&control, self.on.device.clone());
        let first = sequence.indices(*range.start()).start;
        if *range.end() >= sequence.slow_n {
            note(format_args!(
                "note: from n = {} a term of {} may take hours or far longer, and an interrupted one starts \
                 anew; its progress follows here",
                sequence.slow_n, sequence.id
            ));
        }
        for n in range {
            let watch = Watch { label: format!("{}, n = {n}", sequence.id), ..Watch::default() };
            let terms =
                watch.run(&control, || pool.install(|| (sequence.compute)(&mut calculator, n)))?;
            let line = |(index, term): (usize, u128)| match self.format {
                Format::Text => format!("{index} {term}\n"),
                Format::Data => format!("{}{term}", if index > first { ", " } else { "" }),
                Format::Json => json_line(&record! {
                    "sequence": sequence.id, "index": index, "n": n, "term": term.to_string(),
                }),
            };
            print(String::from_iter(sequence.indices(n).zip(terms).map(line)))?;
        }
        print(if self.format == Format::Data { "\n" } else { "" })
    }

    fn entry(&self, Sequence { id, title, offset, max_n, shape, .. }: &Sequence) -> String {
        let is_triangle = *shape == Shape::Triangle;
        if self.format == Format::Json {
            return json_line(&record! {
                "sequence": id, "title": title, "min_n": offset, "max_n": max_n, "triangle": is_triangle,
            });
        }
        let kind = if is_triangle { "a triangle of " } else { "" };
        format!("{id}  n = {offset} to {max_n}  {kind}{title}\n")
    }
}
