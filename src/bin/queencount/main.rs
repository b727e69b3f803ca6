//! The `queencount` program.

mod cli;
mod failure;
mod files;
#[cfg(test)]
mod fuzz;
mod input;
mod oeis;
mod render;
mod self_test;
mod timing;

use failure::CheckFailed;
use queencount::Error;
use std::io;
use std::process::ExitCode;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    let is_launcher = std::env::args_os().nth(1).is_some_and(|it| it == timing::process::LAUNCH);
    let outcome = if is_launcher { timing::process::launch() } else { cli::run() };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let io_error = error.downcast_ref::<io::Error>();
    if io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    // The library's message already has its cause.
    let last =
        error.chain().position(<dyn std::error::Error>::is::<Error>).unwrap_or(usize::MAX - 1);
    let causes = Vec::from_iter(error.chain().take(last + 1).map(ToString::to_string));
    cli::note(format_args!("error: {}", causes.join(": ")));
    ExitCode::from(match error.downcast_ref() {
        Some(Error::Cancelled) => INTERRUPTED,
        Some(Error::Inconsistent | Error::DeviceMiscounted { .. } | Error::WrongRecord { .. }) => 1,
        // A driver that hangs would hang in its own work at the exit too.
        Some(Error::Device { .. }) => signal_hook::low_level::exit(2),
        _ if error.is::<CheckFailed>() => 1,
        _ => 2,
    })
}
