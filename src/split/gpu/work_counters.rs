//! The work that a count gives a GPU, measured without one. `scripts/measure/gpu_model.py` runs this.

use super::launch::{self, FILL, ROUND, Shared, Slot};
use super::opencl;
use super::pass::{Pass, Shape, Table};
use super::tuning::{KEY_MARGIN, Limits, NODES_PER_KEY};
use super::upload::{self, Upload};
use crate::Control;
use crate::board::Residue;
use crate::plan::Plan;
use crate::split::tables::least_needed;
use crate::split::{Necklaces, Split};
use std::collections::BTreeMap;
use std::time::Instant;

/// An H100, by its data sheet: 3e13 instructions a second, at about 50 for each node.
const RATE: f64 = 6e11;
const ITEMS: usize = 128;
const H100: Limits = Limits {
    bytes: 512 << 20,
    local_bytes: 48 << 10,
    window_cells: usize::MAX,
    items: ITEMS,
    upload_nodes: super::UPLOAD_SECONDS * RATE,
    item_nodes: (launch::MAX_TURNS / 64) as f64,
};

/// The most turns of a listing item go to word 2 of the status, and each task's rounds from word 3 on.
const TALLIES: &str = "#define TALLY_LISTING(turns) atomic_max(&status[2], turns)
#define TALLY_ROUND(task) status[3 + task]++
";
/// The tasks of a strip stay below this, as `MAX_KEYS` says.
const MOST_TASKS: usize = 1 << 26;

/// The rounds that a work-group's warps issue, if the first item that is free takes each task.
/// A warp of 32 items goes on until its last has ended.
fn warp_rounds(tasks: &[u32], items: usize) -> u32 {
    let mut ends = vec![0; items];
    tasks.iter().for_each(|rounds| *ends.iter_mut().min().unwrap() += rounds);
    ends.chunks(32).flat_map(|warp| warp.iter().max()).sum()
}

/// One random strip of the pass. Returns its warps' rounds, its items' rounds, its listing's most
/// turns and its keys. The search is the same whether it fills or weighs.
fn sample(slot: &mut Slot, pass: &Pass, random: &mut fastrand::Rng) -> [f64; 4] {
    let (number, set) = (random.usize(..pass.tables.len()), random.usize(..pass.sets.len()));
    let table = pass.tables[number];
    if table.end_light > 0 && !(table.first_set..table.end_set).contains(&(set as u32)) {
        return [0.0; 4];
    }
    let mut one = Pass {
        tables: vec![Table { series: 0, ..table }],
        sets: vec![pass.sets[set]],
        ..pass.clone()
    };
    let length = one.shapes[0].script_length as usize;
    one.scripts[0] = one.scripts[0][table.series as usize * length..][..length].into();
    let length = one.shapes[1].script_length as usize;
    one.scripts[1] = one.scripts[1][number * length..][..length].into();
    one.shapes.iter_mut().for_each(|shape| (shape.sets, shape.first_address) = (1, 0));
    let queue = &slot.queue;
    let (light, keys) = (&queue.allocate(1 << 20).unwrap(), &queue.allocate(1 << 25).unwrap());
    queue.clear(light, 0..1 << 18).unwrap();
    let status = queue.allocate(4 * (3 + MOST_TASKS)).unwrap();
    // Clearing them all would take longer than the strip.
    let keys_at_most = (4.0 * KEY_MARGIN * pass.nodes[0] / NODES_PER_KEY) as usize;
    let tasks = keys_at_most * one.shapes[1].starts as usize;
    queue.clear(&status, 0..3 + tasks.min(MOST_TASKS)).unwrap();
    let shared = Shared { status, light, keys, control: &Control::new() };
    slot.run_pass(FILL, &one, &shared, &[]).unwrap();
    let status: Vec<u32> = slot.queue.download(&shared.status, 3 + tasks.min(MOST_TASKS)).unwrap();
    assert_eq!(status[0], 0, "a strip overflowed");
    let Shape { starts, shares, .. } = one.shapes[1];
    let tasks = &status[3..][..(status[1] * starts) as usize];
    let warps = tasks
        .chunks(tasks.len().div_ceil(shares as usize).max(1))
        .map(|tasks| warp_rounds(tasks, one.most_items))
        .sum();
    [warps, tasks.iter().sum(), status[2], status[1]].map(f64::from)
}

/// Prints one line of JSON for each sampled chunk. `GPU_WORK` has n, the chunks to sample, and the
/// strips to sample in each pass.
#[test]
#[ignore = "a measurement"]
fn print_work() {
    let Ok(asked) = std::env::var("GPU_WORK") else { return };
    let asked = Vec::from_iter(asked.split(' ').map(|word| word.parse::<usize>().unwrap()));
    let [size, chunks, strips] = asked[..] else { panic!("give three numbers") };
    let source = [TALLIES, launch::SOURCE].concat();
    let program = launch::build(opencl::devices().unwrap().swap_remove(0), &source).unwrap();
    let mut slot = Slot::new(&program, 1 << 30).unwrap();
    slot.items = ITEMS;
    let (plan, mut random) =
        (Necklaces::new(&Residue::empty(size), true), fastrand::Rng::with_seed(1));
    for number in 0..chunks {
        let start = Instant::now();
        let chunk =
            ((number as f64 + random.f64()) * plan.chunks() as f64 / chunks as f64) as usize;
        let whole = plan.terms(chunk);
        let tables = whole.tables(whole.heavy());
        let needed = least_needed(&tables);
        let uploads = needed.map_or(Vec::new(), |needed| {
            let terms = whole.trimmed(needed);
            let cuts = upload::cut(&terms, &tables, &H100).into_iter();
            cuts.map(|(places, tables)| Upload::new(&terms.within(places), &tables, &H100))
                .collect()
        });
        let mut sums = BTreeMap::from([
            ("host_seconds", start.elapsed().as_secs_f64()),
            ("chunks", plan.chunks() as f64),
        ]);
        let mut add = |name, amount: f64| *sums.entry(name).or_default() += amount;
        for upload in &uploads {
            let heavy = upload.heavy.iter().map(|it| (&it.pass, it.links.len()));
            for (pass, links) in upload.light.iter().map(|pass| (pass, 0)).chain(heavy) {
                let [lists, groups] = pass.groups().map(|it| it as f64);
                let all_strips = (pass.tables.len() * pass.sets.len()) as f64;
                let lights = pass.tables.last().map_or(0, |table| table.end_light);
                add("groups", groups * pass.cells.windows.len() as f64 * ITEMS as f64);
                add("cells", all_strips * pass.cells.len() as f64);
                add("links", (links * pass.tables.len()) as f64);
                add("light_reads", links as f64 * f64::from(lights));
                let launches =
                    pass.groups()[1].div_ceil(launch::groups_per_launch(pass.nodes[1], RATE));
                let is_large = pass.groups()[1] / launches * ITEMS.min(pass.most_items) >= 250_000;
                add("guessed_nodes", groups * pass.nodes[1]);
                add(
                    "guessed_nodes_in_large_launches",
                    if is_large { groups * pass.nodes[1] } else { 0.0 },
                );
                for _ in 0..strips {
                    let [warps, items, turns, keys] =
                        sample(&mut slot, pass, &mut random).map(|it| it / strips as f64);
                    add(
                        [
                            ["fill_rounds", "weigh_rounds"],
                            ["direct_fill_rounds", "direct_weigh_rounds"],
                        ][usize::from(pass.cells.direct_mask > 0)][usize::from(links > 0)],
                        32.0 * warps * all_strips,
                    );
                    add("busy_turns", f64::from(ROUND) * items * all_strips);
                    add("listing_turns", 2.0 * 64.0 * turns * lists);
                    add("keys", keys * lists);
                    add("guessed_keys", pass.keys / strips as f64);
                }
            }
        }
        println!("\nWORK {sums:?}");
    }
}
