//! Running a program as a whole process, with a clock and a time limit.

use crate::failure::fail_check;
use crate::render::{table::printable, units};
use anyhow::{Context, Result};
use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use wait4::{ResUse, Wait4};

const MAX_OUTPUT: u64 = 16 << 20;
/// So much of a failing program's stderr is shown.
const MAX_MESSAGE: u64 = 300;

pub(super) struct Run {
    pub stdout: String,
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    pub peak_memory_bytes: u64,
}

/// Ends the child and whatever it started, as a wrapper script does.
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

/// `name` says in messages which program it is. A failure or a timeout is a failed check.
pub(super) fn run(command: &mut Command, name: &str, limit: Option<Duration>) -> Result<Run> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let start = Instant::now();
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(error) => fail_check!(
            "{name} could not be started: {error}; start with its path, such as ./solver, since no shell reads the command"
        ),
    };
    let output = read_start(child.stdout.take().context("no pipe")?, MAX_OUTPUT);
    let message = read_start(child.stderr.take().context("no pipe")?, MAX_MESSAGE);
    let (id, limit) = (child.id(), limit.unwrap_or(Duration::MAX));
    let (running, ended) = mpsc::channel::<()>();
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
    if is_flood {
        fail_check!("{name} printed 16 MiB, which is the limit: make it print the count only");
    }
    if !status.success() && !is_late {
        let said =
            message.recv_timeout(Duration::from_secs(1)).ok().transpose()?.unwrap_or_default();
        match printable(&String::from_utf8_lossy(&said)).trim() {
            "" => fail_check!("{name} failed with {status}"),
            said => fail_check!("{name} failed with {status}, and said: {said}"),
        }
    }
    let Some(stdout) = stdout.filter(|_| !is_late) else {
        fail_check!(
            "{name} was ended after {}: raise --timeout if it needs longer",
            units::time(wall_seconds)
        );
    };
    Ok(Run {
        stdout: String::from_utf8_lossy(&stdout).into(),
        wall_seconds,
        cpu_seconds: (rusage.utime + rusage.stime).as_secs_f64(),
        peak_memory_bytes: rusage.maxrss,
    })
}
