//! How `count` and `merge` print a count.

use super::print;
use crate::oeis::{Sequence, published};
use crate::render::records::{Record, csv_lines, json_line, record};
use crate::render::table::printable;
use crate::render::units;
use anyhow::{Result, ensure};
use queencount::{Board, Count, Job, Rules, Turn};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The count alone, or n and the count for a range
    Text,
    /// An object a line, with counts as strings
    Json,
    /// A header, then a row for each n
    Csv,
    /// n and the count, as the OEIS takes them
    Bfile,
}

impl Format {
    /// Drops the boards that come before a b-file's sequence starts.
    pub fn trim(self, asked: Asked, boards: &mut Vec<Board>) -> Result<()> {
        let fixed_by = if let Asked::FixedBy(turn) = asked { Some(turn) } else { None };
        let sequence = published::sequence(boards[0].rules(), fixed_by, asked == Asked::Distinct);
        if let Some(Sequence { id, offset, .. }) = sequence.filter(|_| self == Self::Bfile) {
            boards.retain(|board| board.size() >= *offset);
            ensure!(
                !boards.is_empty(),
                "{id} starts at n = {offset}: for a b-file, count from there"
            );
        }
        Ok(())
    }
}

/// The format of a command that has a report, not a table.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

/// The format of a command that has a record for each n.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum RecordFormat {
    Text,
    Json,
    Csv,
}

/// Which number answers the question.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asked {
    All,
    Distinct,
    Classes,
    FixedBy(Turn),
}

impl Asked {
    pub fn by_flags(distinct: bool, classes: bool, fixed_by: Option<Turn>) -> Self {
        match (classes, distinct) {
            (true, _) => Self::Classes,
            (_, true) => Self::Distinct,
            _ => fixed_by.map_or(Self::All, Self::FixedBy),
        }
    }

    /// What JSON and CSV say was counted.
    pub fn name(self) -> String {
        match self {
            Self::All | Self::Classes => "all".into(),
            Self::Distinct => "distinct".into(),
            Self::FixedBy(turn) => turn.to_string(),
        }
    }
}

pub struct Printer {
    format: Format,
    several: bool,
    started: bool,
}

const CLASS_SIZES: [u32; 3] = [2, 4, 8];

/// The fields that every command gives a count. Counts are strings, since they pass 2⁵³.
pub fn count_fields(board: &Board, count: &Count, asked: Asked) -> Record {
    let distinct = count.distinct().unwrap_or_default();
    let answer = if asked == Asked::Distinct { distinct } else { count.total() };
    let mut fields =
        record! { "n": board.size(), "count": answer.to_string(), "counted": asked.name() };
    if board.rules() != Rules::Queens {
        fields.extend(record! { "rules": board.rules().to_string() });
    }
    if asked == Asked::Classes {
        fields.extend(
            record! { "total": count.total().to_string(), "distinct": distinct.to_string() },
        );
        for members in CLASS_SIZES {
            let classes = count.classes_of_size(members).unwrap_or_default();
            fields.insert(format!("size{members}"), classes.to_string().into());
        }
    }
    fields.extend(record! { "engine": count.engine().to_string() });
    fields
}

/// The fields that name a job's devices, if it has any.
pub fn device_fields(job: &Job) -> Record {
    let names = queencount::DeviceInfo::names(job.devices());
    names.map_or(Record::new(), |(device, driver)| record! { "device": device, "driver": driver })
}

/// Those, and what the CPU has counted in their place.
pub fn counted_device_fields(job: &Job) -> Record {
    let mut fields = device_fields(job);
    if !fields.is_empty() {
        fields.extend(record! { "recounted_on_cpu": job.recounted_on_cpu() });
    }
    fields
}

/// The same for the end of a line of `--time`.
pub fn recounts(job: &Job) -> String {
    let uploads = units::counted(job.recounted_on_cpu() as usize, "upload");
    if job.devices().is_empty() {
        String::new()
    } else {
        format!("; {uploads} recounted on the CPU")
    }
}

/// Its devices, or else its kernel.
pub fn runs_on(job: &Job) -> String {
    queencount::DeviceInfo::names(job.devices())
        .map_or(job.kernel().to_string(), |(name, _)| printable(&name))
}

impl Printer {
    pub fn new(format: Format, several: bool) -> Self {
        Self { format, several, started: false }
    }

    pub fn print(&mut self, fields: &Record) -> Result<()> {
        print(self.line(fields)?)
    }

    fn line(&mut self, fields: &Record) -> Result<String> {
        let first = !std::mem::replace(&mut self.started, true);
        let text =
            |name: &str| fields.get(name).and_then(|value| value.as_str()).unwrap_or_default();
        Ok(match self.format {
            Format::Json => json_line(fields),
            Format::Csv => csv_lines(std::slice::from_ref(fields), first)?,
            Format::Text if fields.contains_key("total") => {
                let parts = ["total", "distinct", "size2", "size4", "size8"]
                    .map(|name| format!("{name}={}", text(name)));
                format!("n={} {}\n", fields["n"], parts.join(" "))
            }
            Format::Text if !self.several => format!("{}\n", text("count")),
            Format::Text | Format::Bfile => format!("{} {}\n", fields["n"], text("count")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use queencount::Counter;

    #[test]
    fn every_format_keeps_every_digit_of_a_large_total() {
        let job = Job::new(&Counter::new(), &Board::new(8).unwrap()).unwrap();
        for total in [(1u128 << 32) + 1, (1 << 53) + 1, (1 << 64) + 1] {
            let thirds = |chunk| if chunk == 0 { 3 * total } else { 0 };
            let subtotal = |chunk| format!("thirds={} half=0 quarter=0", thirds(chunk)).parse();
            let count =
                job.sum((0..job.chunks()).map(|chunk| (chunk, subtotal(chunk).unwrap()))).unwrap();
            let line = |format| {
                Printer::new(format, false)
                    .line(&count_fields(&Board::new(8).unwrap(), &count, Asked::All))
                    .unwrap()
            };
            assert_eq!(line(Format::Text), format!("{total}\n"));
            assert_eq!(line(Format::Bfile), format!("8 {total}\n"));
            assert!(line(Format::Json).starts_with(&format!(r#"{{"n":8,"count":"{total}","#)));
            assert!(line(Format::Csv).contains(&format!("\n8,{total},all,")));
        }
    }
}
