//! The OpenCL back end. `docs/gpu.md` is its manual.
//!
//! ```text
//! for each upload, as many terms as fit a device                      upload.rs
//!   describe its passes, and link light cells to heavy ones           pass.rs, script.rs, cells.rs
//!   recount random pieces of it on the CPU, until a device is free    here
//!   list the keys, fill the light tables, and weigh the heavy ones    launch.rs, join.cl
//!   compare the pieces with what the device found                     here
//! ```
//!
//! Before that, `survey.rs` finds the devices and `trial.rs` tries each.
//!
//! | Word | Meaning |
//! | --- | --- |
//! | key | an inner placement's diagonals, in 64 bits |
//! | series | the tables with the same inner rows, which share their keys |
//! | strip | the cells of one table on one inner column set; a work-group makes it |
//! | item | a work-item. Each *turn* of its search places one queen, and 16 turns are a *round* |
//! | task | a key and a *start*, which is one part of the search's first choice |
//! | window | as much of a strip as fits in local memory |
//! | slot | a queue on a device; each has two, so that one upload goes out while another runs |

mod cells;
mod info;
mod launch;
mod opencl;
mod pass;
mod patience;
mod script;
mod survey;
#[cfg(test)]
mod tests;
mod trial;
mod tuning;
mod upload;
#[cfg(test)]
mod work_counters;

use super::checkerboard::INNER;
use super::tables::{Weighed, least_needed};
use super::{Cpu, Terms};
use crate::work::{Work, lock};
use crate::{Control, Error, Random};
pub use info::DeviceInfo;
use launch::Slot;
use patience::{PATIENCE, await_driver};
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, OnceLock};
use std::time::{Duration, Instant};
pub use survey::Survey;
use tuning::Limits;
use upload::Upload;

const SLOTS_PER_DEVICE: usize = 2;
/// The most pieces of one upload that are recounted, and the sets of `c` in each.
const MAX_PIECES: usize = 8;
const PIECE_SETS: usize = 16;
/// About how long an upload lasts in a count, and in a sample.
const UPLOAD_SECONDS: f64 = 10.0;
const SAMPLE_SECONDS: f64 = 0.25;

pub fn survey() -> Result<Survey, Error> {
    await_driver(PATIENCE, &Control::new(), |_| Survey::new(opencl::offers()))
}

/// Says which device failed.
fn on_device(device: usize, error: Error) -> Error {
    match error {
        Error::Device { message } => {
            Error::Device { message: format!("device {device}: {message}") }
        }
        other => other,
    }
}

fn wrong(device: usize, cause: &str) -> Error {
    Error::DeviceMiscounted { device, cause: cause.into() }
}

/// Some devices that have passed their trials, fed from one queue.
pub(crate) struct Gpus {
    pub infos: Vec<DeviceInfo>,
    limits: Limits,
    patience: Duration,
    free: Mutex<VecDeque<Slot>>,
    freed: Condvar,
    /// After one failure, nothing from these devices is trusted.
    failure: OnceLock<Error>,
}

impl Gpus {
    /// The bytes that a thread which feeds a device needs for an upload's links.
    pub fn memory_per_thread(queens: usize) -> u64 {
        if queens < 24 { 0 } else { 256_000_000 }
    }

    /// Takes at least one device.
    pub fn open(infos: Vec<DeviceInfo>) -> Result<Self, Error> {
        Self::with_source(infos, launch::SOURCE)
    }

    fn with_source(infos: Vec<DeviceInfo>, source: &str) -> Result<Self, Error> {
        let (mut slots, mut all_limits) = (Vec::new(), Vec::new());
        for (info, device) in survey()?.devices.into_iter().filter(|it| infos.contains(&it.0)) {
            let (number, source) = (info.number, source.to_owned());
            let open = move |pulse: &_| trial::open(&info, device, &source, pulse);
            let opened = await_driver(PATIENCE, &Control::new(), open).flatten();
            let (limits, own) = opened.map_err(|error| on_device(number, error))?;
            all_limits.push(limits);
            slots.extend(own.into_iter().enumerate());
        }
        // An upload is planned before it is known which device will be free.
        let limits = all_limits.into_iter().reduce(|one, other| Limits {
            bytes: one.bytes.min(other.bytes),
            local_bytes: one.local_bytes.min(other.local_bytes),
            items: one.items.max(other.items),
            most_items: one.most_items.max(other.most_items),
            upload_nodes: one.upload_nodes.min(other.upload_nodes),
            item_nodes: one.item_nodes.min(other.item_nodes),
            ..one
        });
        let limits = limits.ok_or(Error::Device { message: "the device is gone".into() })?;
        slots.sort_by_key(|(place, _)| *place);
        let free = Mutex::new(slots.into_iter().map(|(_, slot)| slot).collect());
        let (freed, failure) = Default::default();
        Ok(Self { infos, limits, patience: PATIENCE, free, freed, failure })
    }

    /// The value of the terms. `cpu` checks the devices, and takes the uploads that do not fit
    /// them, which are counted in `recounts`.
    pub fn sum(
        &self,
        terms: &Terms,
        cpu: &Cpu,
        recounts: &AtomicU64,
        work: Work,
    ) -> Result<u128, Error> {
        let (tables, control) = (terms.tables(terms.heavy()), work.control());
        let Some(needed) = least_needed(&tables) else { return Ok(0) };
        let terms = terms.trimmed(needed);
        let uploads = upload::cut(&terms, &tables, &self.limits);
        let sum = work.sum(uploads.len(), |upload, work| {
            let (places, tables) = &uploads[upload];
            let sum = self.sum_upload(&terms.within(places.clone()), tables, cpu, recounts, work);
            sum.unwrap_or_else(|error| self.fail(error))
        });
        self.trust().and(control.unless_cancelled(sum))
    }

    fn fail(&self, error: Error) -> u128 {
        if error != Error::Cancelled {
            _ = self.failure.set(error);
            // Those that wait for a slot may wait for one that is lost.
            drop(lock(&self.free));
            self.freed.notify_all();
        }
        0
    }

    fn trust(&self) -> Result<(), Error> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn sum_upload(
        &self,
        terms: &Terms,
        tables: &[&Weighed],
        cpu: &Cpu,
        recounts: &AtomicU64,
        work: Work,
    ) -> Result<u128, Error> {
        self.trust()?;
        let (upload, control) =
            (Arc::new(Upload::new(terms, tables, &self.limits)), work.control());
        let mut random = Random::new(RandomState::new().hash_one(()));
        let columns = terms.cut(INNER, terms.columns[INNER].len().div_ceil(PIECE_SETS));
        let mut pieces: Vec<(usize, Range<usize>, u128)> = Vec::new();
        // A piece that is 0 shows little, so it does not count as the one that every upload gets.
        while pieces.len() < MAX_PIECES
            && (pieces.iter().all(|it| it.2 == 0) || lock(&self.free).is_empty())
        {
            let (table, places) =
                (random.below(tables.len()), &columns[random.below(columns.len())]);
            let piece = terms.within(places.clone()).of_tables(&tables[table..=table]);
            pieces.push((table, places[INNER].clone(), cpu.sum(&piece, Work::aside(control))));
        }
        let (device, Some(sums), _) = self.run(&upload, control)? else {
            recounts.fetch_add(1, Relaxed);
            return Ok(cpu.sum(&terms.of_tables(tables), work));
        };
        for (table, places, recounted) in pieces {
            let found =
                add_up(&upload, &sums, tables, |own, c| own == table && places.contains(&c));
            if found != control.unless_cancelled(recounted)? {
                return Err(wrong(
                    device,
                    &format!("it gives {found} for a piece, and the CPU {recounted}"),
                ));
            }
        }
        Ok(add_up(&upload, &sums, tables, |_, _| true))
    }

    /// Runs an upload on the next free slot. Returns its device, its sums and the time that it took.
    fn run(
        &self,
        upload: &Arc<Upload>,
        control: &Control,
    ) -> Result<(usize, Option<Sums>, Duration), Error> {
        let is_busy = |free: &mut VecDeque<Slot>| free.is_empty() && self.trust().is_ok();
        let mut free =
            self.freed.wait_while(lock(&self.free), is_busy).unwrap_or_else(|it| it.into_inner());
        self.trust()?;
        let (mut slot, upload) = (free.pop_front().expect("one is free"), upload.clone());
        drop(free);
        let (device, start, is_wanted) =
            (slot.device, Instant::now(), control.unless_cancelled(()));
        let run = move |pulse: &_| (is_wanted.and_then(|()| slot.run(&upload, pulse)), slot);
        let (sums, slot) = await_driver(self.patience, control, run).map_err(|error| {
            let error = on_device(device, error);
            self.fail(error.clone());
            error
        })?;
        lock(&self.free).push_back(slot);
        self.freed.notify_one();
        Ok((device, sums.map_err(|error| on_device(device, error))?, start.elapsed()))
    }

    /// The value of the terms and one device's seconds for them. With a seed, both are scaled up
    /// from one short upload.
    pub fn sample(&self, terms: &Terms, cpu: &Cpu, seed: Option<u64>) -> Result<(f64, f64), Error> {
        let (tables, control) = (terms.tables(terms.heavy()), Control::new());
        let Some(needed) = least_needed(&tables) else {
            return Ok((0.0, 0.0));
        };
        let (terms, mut limits) = (terms.trimmed(needed), self.limits);
        limits.upload_nodes *= seed.map_or(1.0, |_| SAMPLE_SECONDS / UPLOAD_SECONDS);
        let uploads = upload::cut(&terms, &tables, &limits);
        let first = seed.map(|seed| Random::new(seed).below(uploads.len()));
        let chosen = first.map_or(&uploads[..], |first| &uploads[first..=first]);
        let (mut value, mut seconds) = (0, 0.0);
        for (places, tables) in chosen {
            let terms = terms.within(places.clone());
            let (upload, start) = (Arc::new(Upload::new(&terms, tables, &limits)), Instant::now());
            match self.run(&upload, &control)? {
                (_, Some(sums), time) => {
                    value += add_up(&upload, &sums, tables, |_, _| true);
                    seconds += time.as_secs_f64();
                }
                _ => {
                    value += cpu.sum(&terms.of_tables(tables), Work::aside(&control));
                    seconds += start.elapsed().as_secs_f64();
                }
            }
        }
        let scale = uploads.len() as f64 / chosen.len() as f64;
        Ok((scale * value as f64, scale * seconds))
    }
}

impl Drop for Gpus {
    /// Closing a queue waits for its device, which may be the one that hangs.
    fn drop(&mut self) {
        let mut free = lock(&self.free);
        if free.len() < SLOTS_PER_DEVICE * self.infos.len() {
            std::mem::forget(std::mem::take(&mut *free));
        }
    }
}

/// For each heavy pass, the sum of each work-group.
type Sums = Vec<Vec<u64>>;

/// The weighted sum of the strips that pass a test of their table's number and their place of `c`.
fn add_up(
    upload: &Upload,
    sums: &Sums,
    tables: &[&Weighed],
    test: impl Fn(usize, usize) -> bool,
) -> u128 {
    let mut total = 0;
    for (heavy, sums) in upload.heavy.iter().zip(sums) {
        let mut strips = sums.chunks(heavy.pass.shapes[1].shares as usize);
        for (number, table) in tables.iter().enumerate() {
            let own = heavy.places.iter().zip(&mut strips).filter(|(c, _)| test(number, **c));
            let sum: u128 = own.flat_map(|(_, shares)| shares).map(|&sum| u128::from(sum)).sum();
            total += u128::from(table.weight()) * sum;
        }
    }
    total
}
