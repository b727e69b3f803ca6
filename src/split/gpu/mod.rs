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
mod script;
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
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::sync::{Condvar, Mutex, OnceLock};
use std::time::{Duration, Instant};
use tuning::Limits;
use upload::Upload;

const SLOTS_PER_DEVICE: usize = 2;
/// The most pieces of one upload that are recounted, and the sets of `c` in each.
const MAX_PIECES: usize = 8;
const PIECE_SETS: usize = 16;
/// About how long an upload lasts in a count, and in a sample.
const UPLOAD_SECONDS: f64 = 10.0;
const SAMPLE_SECONDS: f64 = 0.25;

pub fn devices() -> Result<Vec<DeviceInfo>, Error> {
    Ok(opencl::devices()?.into_iter().map(|device| device.info).collect())
}

fn wrong(device: usize, cause: &str) -> Error {
    Error::DeviceMiscounted { device, cause: cause.into() }
}

/// Some devices that have passed their trials, fed from one queue.
pub(crate) struct Gpus {
    pub infos: Vec<DeviceInfo>,
    limits: Limits,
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
        for device in opencl::devices()?.into_iter().filter(|it| infos.contains(&it.info)) {
            // Two slots have two large buffers each, and leave a quarter of the memory to links and sums.
            let most = device.most_bytes_at_once.min(device.info.memory_bytes * 3 / 16).min(1 << 30)
                as usize;
            let limits = Limits {
                bytes: most / 2,
                // More would only keep other work-groups from running beside this one.
                local_bytes: device.local_bytes.min(64 << 10),
                window_cells: usize::MAX,
                items: 1,
                upload_nodes: f64::INFINITY,
                item_nodes: f64::from(launch::MAX_TURNS / 64),
            };
            let program = launch::build(device, source)?;
            let mut slot = Slot::new(&program, most)?;
            trial::prove(&mut slot, &limits)?;
            trial::tune(&mut slot, &limits)?;
            let (items, rate) = (slot.items, slot.rate);
            // One work-group must not outlast a launch on a device that runs few at once.
            let item_nodes = limits.item_nodes.min(0.02 * rate / items as f64);
            all_limits.push(Limits {
                items,
                upload_nodes: UPLOAD_SECONDS * rate,
                item_nodes,
                ..limits
            });
            slots.push((0, slot));
            for place in 1..SLOTS_PER_DEVICE {
                let mut slot = Slot::new(&program, most)?;
                (slot.items, slot.rate) = (items, rate);
                slots.push((place, slot));
            }
        }
        // An upload is planned before it is known which device will be free.
        let limits = all_limits.into_iter().reduce(|one, other| Limits {
            bytes: one.bytes.min(other.bytes),
            local_bytes: one.local_bytes.min(other.local_bytes),
            items: one.items.max(other.items),
            upload_nodes: one.upload_nodes.min(other.upload_nodes),
            item_nodes: one.item_nodes.min(other.item_nodes),
            ..one
        });
        let limits = limits.ok_or(Error::Device { message: "the device is gone".into() })?;
        slots.sort_by_key(|(place, _)| *place);
        let free = Mutex::new(slots.into_iter().map(|(_, slot)| slot).collect());
        Ok(Self { infos, limits, free, freed: Condvar::new(), failure: OnceLock::new() })
    }

    /// The value of the terms. `cpu` checks the devices, and takes what does not fit them.
    pub fn sum(&self, terms: &Terms, cpu: &Cpu, work: Work) -> Result<u128, Error> {
        let (tables, control) = (terms.tables(terms.heavy()), work.control());
        let Some(needed) = least_needed(&tables) else { return Ok(0) };
        let terms = terms.trimmed(needed);
        let uploads = upload::cut(&terms, &tables, &self.limits);
        let sum = work.sum(uploads.len(), |upload, work| {
            let (places, tables) = &uploads[upload];
            let sum = self.sum_upload(&terms.within(places.clone()), tables, cpu, work);
            sum.unwrap_or_else(|error| self.fail(error))
        });
        self.trust().and(control.unless_cancelled(sum))
    }

    fn fail(&self, error: Error) -> u128 {
        if error != Error::Cancelled {
            _ = self.failure.set(error);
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
        work: Work,
    ) -> Result<u128, Error> {
        self.trust()?;
        let (upload, control) = (Upload::new(terms, tables, &self.limits), work.control());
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
        upload: &Upload,
        control: &Control,
    ) -> Result<(usize, Option<Sums>, Duration), Error> {
        let free = self.freed.wait_while(lock(&self.free), |free| free.is_empty());
        let slot = free.unwrap_or_else(|poisoned| poisoned.into_inner()).pop_front();
        let (mut slot, start) = (slot.expect("one is free"), Instant::now());
        let sums =
            self.trust().and(control.unless_cancelled(())).and_then(|()| slot.run(upload, control));
        let (device, time) = (slot.device, start.elapsed());
        lock(&self.free).push_back(slot);
        self.freed.notify_one();
        let named = |error| match error {
            Error::Device { message } => {
                Error::Device { message: format!("device {device}: {message}") }
            }
            other => other,
        };
        Ok((device, sums.map_err(named)?, time))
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
            let (upload, start) = (Upload::new(&terms, tables, &limits), Instant::now());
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
