//! `queencount devices`

use super::report::TextOrJson;
use super::{note, print};
use crate::render::records::{json_line, record};
use crate::render::table::printable;
use crate::render::units;
use anyhow::Result;
use queencount::{Device, DeviceInfo};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount devices
  queencount count 22 --device 0")]
pub struct Args {
    /// How to print the list
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: TextOrJson,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let all = queencount::devices()?;
        if all.is_empty() {
            "gpu".parse::<Device>()?.list().err().inspect(|why| note(format_args!("note: {why}")));
        }
        let line = |DeviceInfo { number, name, driver, memory_bytes, is_gpu, .. }| match self.format
        {
            TextOrJson::Json => json_line(&record! {
                "number": number, "name": name, "gpu": is_gpu, "memory_bytes": memory_bytes, "driver": driver,
            }),
            TextOrJson::Text => {
                let (kind, memory) =
                    (if is_gpu { "GPU" } else { "not a GPU" }, units::megabytes(memory_bytes));
                printable(&format!("{number}  {name} ({kind}, {memory}, driver {driver})")) + "\n"
            }
        };
        print(String::from_iter(all.into_iter().map(line)))
    }
}
