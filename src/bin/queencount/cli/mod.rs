//! The command line: a file for each subcommand, and a few that they share.

mod approx;
mod audit;
mod bench;
mod check;
mod compare;
mod confirm;
mod count;
mod devices;
mod estimate;
mod list;
mod merge;
mod oeis;
mod options;
mod progress;
mod provenance;
mod question;
mod report;
mod signals;
mod sizes;
mod solve;
mod squares;
mod status;
mod timing_output;
mod trace;
mod verify;

use crate::files;
use crate::render::table::for_log;
use anyhow::{Context, Result, bail};
use clap::builder::Styles;
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;

const EXIT_STATUS: &str =
    "Exit status: 0 success, 1 failed check, 2 bad usage or input, 130 interrupted.";

/// Counts the solutions of the n-queens problem, exactly and fast
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(override_usage = "queencount <N> [OPTIONS]\n       queencount <COMMAND> [OPTIONS]")]
#[command(override_help = help(), after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Building every command's options would take longer than a small count.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Count the solutions for one n, a range, or a board
    Count(count::Args),
    /// Approximate a count that is too large to finish, or check a total
    Approx(approx::Args),
    /// Print the solutions, in lexicographic order
    List(list::Args),
    /// Print one solution
    Solve(solve::Args),
    /// Count the solutions with a queen on each square
    Squares(squares::Args),
    /// Check solutions, as this or another program prints them
    Check(check::Args),
    /// Show the textbook search, step by step
    Trace(trace::Args),
    /// List its OEIS sequences, or print one as a b-file
    Oeis(oeis::Args),
    /// Recompute the OEIS terms on this machine, or check a b-file
    Verify(verify::Args),
    /// Time queencount or your own solver, or score this machine
    Bench(Box<bench::Args>),
    /// Compare saved timings, or show their history
    Compare(compare::Args),
    /// Estimate a count's time, memory and value, by sampling
    Estimate(estimate::Args),
    /// Show how far the ledgers of one job have come, and how each shard is doing
    Status(status::Args),
    /// Add up the ledgers of one job, and print its total
    Merge(merge::Args),
    /// Check that two whole counts by different schemes agree
    Confirm(confirm::Args),
    /// Recount some of a ledger's chunks, by independent code
    Audit(audit::Args),
    /// List the GPUs and other OpenCL devices
    Devices(devices::Args),
    /// Print a script that completes queencount's commands in a shell
    #[command(after_help = "Example:\n  source <(queencount completions bash)")]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the man page, or that of one command
    #[command(
        after_help = "Examples:\n  queencount man count | man -l -\n  queencount man --output ~/.local/share/man/man1"
    )]
    Man {
        /// The command, such as count
        command: Option<String>,
        /// Write every page into this folder
        #[arg(long, value_name = "FOLDER", conflicts_with = "command")]
        output: Option<PathBuf>,
    },
}

/// clap cannot group commands, so this page is written out, with headings in clap's style.
fn help() -> String {
    let style = *Styles::default().get_header();
    let line = |line: &str| match line.split_once(':').filter(|_| !line.starts_with(' ')) {
        Some((heading, rest)) => format!("{style}{heading}:{style:#}{rest}\n"),
        None => format!("{line}\n"),
    };
    include_str!("help.txt").lines().map(line).collect()
}

/// A message for the user. With stderr closed there is nobody to tell.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", for_log(&message.to_string()));
}

fn warn(warning: impl Display) {
    note(format_args!("warning: {warning}"));
}

fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_ref()).and_then(|()| out.flush()).context(files::OUTPUT_FAILED)
}

/// Reads a command line that starts with a size or a flag as `count`.
fn with_shorthand(mut words: Vec<OsString>) -> Vec<OsString> {
    if let Some(first) = words.get(1).and_then(|word| word.to_str())
        && first.starts_with(|start: char| start.is_ascii_digit() || "-+.".contains(start))
        && !["-h", "--help", "-V", "--version"].contains(&first)
    {
        words.insert(1, "count".into());
    }
    words
}

fn parse() -> Result<Command> {
    // Windows shells leave patterns such as part-*.ledger to the program.
    let mut error = match Cli::try_parse_from(with_shorthand(wild::args_os().collect())) {
        Ok(cli) => return Ok(cli.command),
        Err(error) => error,
    };
    if error.kind() == ErrorKind::InvalidSubcommand
        && error.get(ContextKind::SuggestedSubcommand).is_none()
        && let Some(word) = error.get(ContextKind::InvalidSubcommand)
    {
        bail!("'{word}' is no command and no size: write n in digits, such as 8, or see --help");
    }
    if let Some(flag) = error.get(ContextKind::InvalidArg).map(ToString::to_string)
        && let Some(name) =
            flag.strip_prefix("--").filter(|_| error.kind() == ErrorKind::UnknownArgument)
        && Cli::command().find_subcommand(name).is_some()
    {
        bail!("{name} is a command, not a flag: write `queencount {name}` first");
    }
    // No value starts with a dash, so the tip on how to pass one would mislead.
    error.remove(ContextKind::Suggested);
    error.exit()
}

fn man_page(name: Option<&str>) -> Result<Vec<u8>> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let Some(command) = name.map_or(Some(&cli), |name| cli.find_subcommand(name)) else {
        bail!("there is no such command: `queencount --help` lists them");
    };
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone()).render(&mut page)?;
    Ok(page)
}

pub fn run() -> Result<()> {
    match parse()? {
        Command::Count(args) => args.run(),
        Command::Approx(args) => args.run(),
        Command::List(args) => args.run(),
        Command::Solve(args) => args.run(),
        Command::Squares(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Trace(args) => args.run(),
        Command::Oeis(args) => args.run(),
        Command::Verify(args) => args.run(),
        Command::Bench(args) => args.run(),
        Command::Compare(args) => args.run(),
        Command::Estimate(args) => args.run(),
        Command::Status(args) => args.run(),
        Command::Merge(args) => args.run(),
        Command::Confirm(args) => args.run(),
        Command::Audit(args) => args.run(),
        Command::Devices(args) => args.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "queencount", &mut script);
            print(script)
        }
        Command::Man { output: Some(folder), .. } => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
            .with_context(|| format!("cannot write in {}", folder.display())),
        Command::Man { command, .. } => print(man_page(command.as_deref())?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_well_formed_and_listed_and_has_an_example() {
        Cli::command().debug_assert();
        let mut cli = Cli::command().disable_help_subcommand(true);
        cli.build();
        for command in cli.get_subcommands() {
            let help = command.get_after_help().unwrap().to_string();
            assert!(include_str!("help.txt").contains(&format!(" {}", command.get_name())));
            assert!(help.contains(&format!("queencount {}", command.get_name())), "{help}");
        }
    }
}
