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
        let gpu: Device = "gpu".parse()?;
        match gpu.list() {
            Err(why) if all.is_empty() => note(format_args!("note: {why}")),
            _ => note_left_out(&gpu),
        }
        let line = |DeviceInfo { number, name, platform, driver, memory_bytes, is_gpu, .. }| {
            match self.format {
                TextOrJson::Json => json_line(&record! {
                    "number": number, "name": name, "gpu": is_gpu, "memory_bytes": memory_bytes, "driver": driver,
                    "platform": platform,
                }),
                TextOrJson::Text => {
                    let (kind, memory) =
                        (if is_gpu { "GPU" } else { "not a GPU" }, units::megabytes(memory_bytes));
                    printable(&format!(
                        "{number}  {name} ({kind}, {memory}, driver {driver}) on {platform}"
                    )) + "\n"
                }
            }
        };
        print(String::from_iter(all.into_iter().map(line)))
    }
}

pub fn note_left_out(device: &Device) {
    for reason in device.left_out() {
        note(format_args!("note: left out of --device gpu: {}", printable(&reason)));
    }
}
