//! A device's first use: it must get known counts right, and is then timed to find its settings.

use super::launch::{self, Slot};
use super::opencl::Device;
use super::patience::Pulse;
use super::tuning::Limits;
use super::upload::Upload;
use super::{DeviceInfo, SLOTS_PER_DEVICE, UPLOAD_SECONDS, add_up, wrong};
use crate::Error;
use crate::board::Residue;
use crate::plan::Plan;
use crate::split::{Necklaces, RowSets, Split, Terms};
use std::time::{Duration, Instant};

/// A time this long is not lost in the cost of launching.
const LONG_ENOUGH: Duration = Duration::from_millis(5);

/// Builds the kernels for a device, and tries it. Returns its limits and its slots.
pub fn open(
    info: &DeviceInfo,
    device: Device,
    source: &str,
    pulse: &Pulse,
) -> Result<(Limits, Vec<Slot>), Error> {
    // Two slots have two large buffers each, and leave a quarter of the memory to links and sums.
    let most = device.most_bytes_at_once.min(info.memory_bytes * 3 / 16).min(1 << 30) as usize;
    // More would only keep other work-groups from running beside this one.
    let local_bytes = device.local_bytes.min(64 << 10);
    let program = launch::build(device, source)?;
    let slots = (0..SLOTS_PER_DEVICE).map(|_| Slot::new(&program, info.number, most));
    let mut slots = slots.collect::<Result<Vec<_>, _>>()?;
    let limits = Limits {
        bytes: most / 2,
        local_bytes,
        window_cells: usize::MAX,
        items: 1,
        most_items: slots[0].queue.most_items.min(launch::MAX_ITEMS),
        upload_nodes: f64::INFINITY,
        item_nodes: f64::from(launch::MAX_TURNS / 64),
    };
    prove(&mut slots[0], &limits, pulse)?;
    tune(&mut slots[0], &limits, pulse)?;
    let (items, rate) = (slots[0].items, slots[0].rate);
    slots.iter_mut().for_each(|slot| slot.rate = rate);
    // One work-group must not outlast a launch on a device that runs few at once.
    let item_nodes = limits.item_nodes.min(0.02 * rate / items as f64);
    Ok((Limits { items, upload_nodes: UPLOAD_SECONDS * rate, item_nodes, ..limits }, slots))
}

/// The value of the terms, the time that the device took, and the nodes that were expected.
fn timed(
    slot: &mut Slot,
    terms: &Terms,
    limits: &Limits,
    pulse: &Pulse,
) -> Result<(u128, Duration, f64), Error> {
    let tables = terms.tables(terms.heavy());
    let tables = Vec::from_iter(tables.iter().flatten());
    if tables.is_empty() {
        return Ok(Default::default());
    }
    let upload = Upload::new(terms, &tables, &Limits { items: slot.items, ..*limits });
    let start = Instant::now();
    let sums =
        slot.run(&upload, pulse)?.ok_or_else(|| wrong(slot.device, "a small board overflows"))?;
    let time = start.elapsed();
    let passes = upload.light.iter().chain(upload.heavy.iter().map(|it| &it.pass));
    let nodes = passes.map(|pass| pass.nodes[1] * pass.groups()[1] as f64).sum();
    Ok((add_up(&upload, &sums, &tables, |_, _| true), time, nodes))
}

/// Counts a board by each scheme. The second goes the ways of a large one: its cells are looked up,
/// its strips shared out, and its work cut into many launches.
fn prove(slot: &mut Slot, limits: &Limits, pulse: &Pulse) -> Result<(), Error> {
    let [necklaces, row_sets] = [11, 10].map(Residue::empty);
    let known: [(&dyn Split, u128); 2] =
        [(&Necklaces::new(&necklaces, true), 2680), (&RowSets::new(&row_sets, true), 724)];
    let as_if_large = Limits { window_cells: 1, item_nodes: 0.2, ..*limits };
    for ((plan, count), (limits, rate)) in
        known.into_iter().zip([(limits, f64::INFINITY), (&as_if_large, 1e7)])
    {
        slot.rate = rate;
        let chunks =
            (0..plan.chunks()).map(|chunk| Ok(timed(slot, &plan.terms(chunk), limits, pulse)?.0));
        let thirds = chunks.sum::<Result<u128, Error>>()?;
        if thirds != 3 * count {
            return Err(wrong(
                slot.device,
                &format!("it counts {} where {count} is right", thirds / 3),
            ));
        }
    }
    Ok(())
}

/// Sets the slot's items and rate, by timing the smallest of some pieces that keeps the device busy.
fn tune(slot: &mut Slot, limits: &Limits, pulse: &Pulse) -> Result<(), Error> {
    slot.rate = f64::INFINITY;
    let mut long_enough = None;
    for size in [8].into_iter().chain((12..=26).step_by(2)) {
        let plan = Necklaces::new(&Residue::empty(size), true);
        let chunks =
            (0..plan.chunks()).step_by(plan.chunks().div_ceil(12)).map(|it| plan.terms(it));
        let wide = chunks.filter(|terms| terms.surplus() <= 2).max_by_key(|it| it.columns[0].len());
        let wide = wide.expect("the first chunk has the least surplus");
        let mut terms = Terms { groups: Vec::new(), ..wide.clone() };
        terms.groups.extend(wide.groups.into_iter().take(1 << (size / 2).saturating_sub(9)));
        // A run may have to compile or allocate, or meet another program.
        let time = |slot: &mut Slot| {
            let runs = (0..3)
                .map(|_| timed(slot, &terms, limits, pulse))
                .collect::<Result<Vec<_>, _>>()?;
            Ok::<_, Error>(runs.into_iter().min_by_key(|run| run.1).unwrap_or_default())
        };
        let (value, first_time, nodes) = time(slot)?;
        // The first board shows what launching alone costs.
        if first_time < *long_enough.get_or_insert(LONG_ENOUGH.max(4 * first_time)) && size < 26 {
            continue;
        }
        let mut best = (first_time, slot.items);
        for items in [32, 128, 256] {
            if items <= slot.queue.most_items {
                slot.items = items;
                let (again, time, _) = time(slot)?;
                if again != value {
                    return Err(wrong(slot.device, "two sizes of work-group give two counts"));
                }
                best = best.min((time, items));
            }
        }
        (slot.items, slot.rate) = (best.1, nodes / best.0.as_secs_f64());
        break;
    }
    Ok(())
}
