//! Running a program as a whole process, with a clock and a time limit.
//!
//! A *launcher*, a fresh copy of this program, starts each run and reports on it. There are two
//! reasons. A child's peak memory starts at its parent's, and a launcher has next to none. And
//! however the benchmark ends, even by SIGKILL, the launcher sees its stdin close and ends the run.

use crate::failure::fail_check;
use crate::render::{table::printable, units};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, Read, Write};
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use wait4::{ResUse, Wait4};

/// The one argument that makes this program a launcher.
pub const LAUNCH: &str = "--launch-a-timed-run";
const MAX_OUTPUT: u64 = 16 << 20;
/// So much of a failing program's stderr is shown.
const MAX_MESSAGE: u64 = 300;

#[derive(Serialize, Deserialize)]
pub(super) struct Run {
    pub stdout: String,
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    pub peak_memory_bytes: u64,
}

/// A run, or what is to be said of the program after its name.
type Outcome = Result<Run, String>;

/// Runs a program with its arguments, which `name` stands for in messages. A failure or a timeout
/// is a failed check.
pub(super) fn run(words: &[String], name: &str, limit: Option<Duration>) -> Result<Run> {
    let mut launcher = Command::new(this_program()?);
    launcher.arg(LAUNCH).stdin(Stdio::piped()).stdout(Stdio::piped());
    // Ctrl-C must leave it alive to clean up.
    #[cfg(unix)]
    launcher.process_group(0);
    let mut launcher = launcher.spawn().context("cannot start a copy of this program")?;
    let mut lifeline = launcher.stdin.take().context("no pipe")?;
    lifeline.write_all((serde_json::to_string(&(words, limit))? + "\n").as_bytes())?;
    let report = launcher.wait_with_output()?.stdout;
    match serde_json::from_slice::<Outcome>(&report).context("a timed run was cut short")? {
        Ok(run) => Ok(run),
        Err(fault) => fail_check!("{name} {fault}"),
    }
}

pub(super) fn this_program() -> Result<String> {
    let path = std::env::current_exe().context("cannot find this program's own file")?;
    Ok(path.display().to_string())
}

/// The launcher's whole life.
pub fn launch() -> Result<()> {
    let mut request = String::new();
    io::stdin().lock().read_line(&mut request)?;
    let (words, limit): (Vec<String>, Option<Duration>) = serde_json::from_str(&request)?;
    let (program, arguments) = words.split_first().context("no program")?;
    let outcome = time(Command::new(program).args(arguments), limit.unwrap_or(Duration::MAX))?;
    Ok(io::stdout().write_all(&serde_json::to_vec(&outcome)?)?)
}

/// Ends the child's process group, which outlasts the child if that has left others behind.
fn end_group(_child: u32) {
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(
        nix::unistd::Pid::from_raw(_child as i32),
        nix::sys::signal::SIGKILL,
    );
}

/// Ends its descendants too, since some make groups of their own, and Windows has none.
fn end(child: u32) {
    let mut system = System::new();
    system.refresh_processes_specifics(
        ProcessesToUpdate::All,
        true,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let mut family = vec![Pid::from_u32(child)];
    while let Some(parent) = family.pop() {
        let children =
            system.processes().values().filter(|process| process.parent() == Some(parent));
        family.extend(children.map(sysinfo::Process::pid));
        system.process(parent).map(sysinfo::Process::kill);
    }
    end_group(child);
}

/// Sends the first `limit` bytes of a pipe, and drains the rest so that the writer never blocks.
fn read_start(
    mut pipe: impl Read + Send + 'static,
    limit: u64,
) -> mpsc::Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        // The run may be over, with nobody left to receive.
        let _ = sender.send(pipe.by_ref().take(limit).read_to_end(&mut bytes).map(|_| bytes));
        io::copy(&mut pipe, &mut io::sink())
    });
    receiver
}

fn time(command: &mut Command, limit: Duration) -> Result<Outcome> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // Naming the group id that it has anyway makes Rust fork. The child then starts with only the
    // pages that the launcher has written, and not with all its code.
    #[cfg(unix)]
    command.process_group(0).gid(nix::unistd::getegid().as_raw());
    let start = Instant::now();
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(error) => {
            return Ok(Err(format!(
                "could not be started: {error}; start with its path, such as ./solver, since no shell reads the command"
            )));
        }
    };
    let output = read_start(child.stdout.take().context("no pipe")?, MAX_OUTPUT);
    let message = read_start(child.stderr.take().context("no pipe")?, MAX_MESSAGE);
    let (id, (running, ended)) = (child.id(), mpsc::channel::<()>());
    std::thread::spawn(move || (io::copy(&mut io::stdin(), &mut io::sink()), end(id)));
    let watchdog = std::thread::spawn(move || {
        (ended.recv_timeout(limit) == Err(RecvTimeoutError::Timeout)).then(|| end(id)).is_some()
    });
    let stdout = output.recv_timeout(limit).ok().transpose()?;
    let is_flood = stdout.as_ref().is_some_and(|bytes| bytes.len() as u64 == MAX_OUTPUT);
    if is_flood {
        end(id);
    }
    let ResUse { status, rusage } = child.wait4()?;
    let wall_seconds = start.elapsed().as_secs_f64();
    drop(running);
    let is_late = watchdog.join().unwrap_or(true);
    end_group(id);
    Ok(match stdout.filter(|_| !is_late) {
        _ if is_flood => {
            Err("printed 16 MiB, which is the limit: make it print the count only".into())
        }
        None => Err(format!(
            "was ended after {}: raise --timeout if it needs longer",
            units::time(wall_seconds)
        )),
        Some(_) if !status.success() => {
            let said = message.recv_timeout(Duration::from_secs(1)).ok().transpose()?;
            Err(match printable(&String::from_utf8_lossy(&said.unwrap_or_default())).trim() {
                "" => format!("failed with {status}"),
                said => format!("failed with {status}, and said: {said}"),
            })
        }
        Some(stdout) => Ok(Run {
            stdout: String::from_utf8_lossy(&stdout).into(),
            wall_seconds,
            cpu_seconds: (rusage.utime + rusage.stime).as_secs_f64(),
            peak_memory_bytes: rusage.maxrss,
        }),
    })
}
