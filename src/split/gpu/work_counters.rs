//! The work that a count gives a GPU, measured without one. `scripts/measure/gpu_model.py` runs this.

use super::launch::{self, FILL, ROUND, Shared, Slot};
use super::pass::{Pass, Shape, Table};
use super::patience::Pulse;
use super::tuning::{self, KEY_MARGIN, Limits, NODES_PER_KEY};
use super::upload::{self, Upload};
use crate::board::Residue;
use crate::plan::Plan;
use crate::split::tables::least_needed;
use crate::split::{Necklaces, Split, Stars};
use std::collections::BTreeMap;
use std::time::Instant;

/// An H100, by its data sheet: 1.7e13 integer instructions a second, at about 50 for each node.
const RATE: f64 = 3.4e11;
const ITEMS: usize = 128;
pub const H100: Limits = Limits {
    bytes: 512 << 20,
    local_bytes: 48 << 10,
    window_cells: usize::MAX,
    items: ITEMS,
    most_items: launch::MAX_ITEMS,
    upload_nodes: super::UPLOAD_SECONDS * RATE,
    item_nodes: (launch::MAX_TURNS / 64) as f64,
};

/// The most turns of a listing item go to word 3 of the status, and each task's rounds from word 4 on.
const TALLIES: &str = "#define TALLY_LISTING(turns) atomic_max(&status[3], turns)
#define TALLY_ROUND(task) status[4 + task]++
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

/// The warps of a pass that a multiprocessor holds at once.
pub fn resident_warps(pass: &Pass) -> usize {
    let cells = pass.cells.windows.iter().map(|window| window.cells.len()).max().unwrap() as u32;
    tuning::warps(pass.items, Shape { cells, ..pass.shapes[1] }.local_bytes(pass.items))
}

/// Some chunks, each with the number of chunks that it stands for. One with more terms is likelier.
fn choose(plan: &dyn Split, amount: usize, random: &mut fastrand::Rng) -> Vec<(usize, f64)> {
    let step = plan.chunks().div_ceil(30 * amount);
    let candidates = (0..plan.chunks() / step).map(|place| {
        let chunk = place * step + random.usize(..step);
        let terms = plan.terms(chunk);
        let row_sets: usize = terms.groups.iter().map(|group| group.row_sets.len()).sum();
        (chunk, (row_sets * terms.columns[0].len()) as f64)
    });
    let candidates = Vec::from_iter(candidates);
    let each = candidates.iter().map(|it| it.1).sum::<f64>() / amount as f64;
    let (mut chosen, mut passed) = (Vec::new(), 0.0);
    for (chunk, size) in candidates {
        passed += size;
        while passed > (chosen.len() as f64 + 0.5) * each {
            chosen.push((chunk, step as f64 * each / size));
        }
    }
    chosen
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
    let status = queue.allocate(4 * (4 + MOST_TASKS)).unwrap();
    // Clearing them all would take longer than the strip.
    let keys_at_most = (4.0 * KEY_MARGIN * pass.nodes[0] / NODES_PER_KEY) as usize;
    let tasks = keys_at_most * one.shapes[1].starts as usize;
    queue.clear(&status, 0..4 + tasks.min(MOST_TASKS)).unwrap();
    let shared = Shared { status, light, keys, pulse: &Pulse::default() };
    slot.run_pass(FILL, &one, &shared, &[]).unwrap();
    let status: Vec<u32> = slot.queue.download(&shared.status, 4 + tasks.min(MOST_TASKS)).unwrap();
    assert_eq!(status[0], 0, "a strip overflowed");
    let Shape { starts, shares, .. } = one.shapes[1];
    let tasks = &status[4..][..(status[1] * starts) as usize];
    let warps = tasks
        .chunks(tasks.len().div_ceil(shares as usize).max(1))
        .map(|tasks| warp_rounds(tasks, one.items))
        .sum();
    [warps, tasks.iter().sum(), status[3], status[1]].map(f64::from)
}

/// Prints one line of JSON for each sampled chunk, with the work of all the chunks that it stands for.
/// `GPU_WORK` has the scheme, n, and the chunks to sample.
#[test]
#[ignore = "a measurement"]
fn print_work() {
    let Ok(asked) = std::env::var("GPU_WORK") else { return };
    let [scheme, size, chunks] = Vec::from_iter(asked.split(' '))[..] else {
        panic!("give three words")
    };
    let empty = Residue::empty(size.parse().unwrap());
    let plan: &dyn Split =
        if scheme == "stars-1" { &Stars::new(&empty, true) } else { &Necklaces::new(&empty, true) };
    let (_, device) = super::survey().unwrap().devices.swap_remove(0);
    let program = launch::build(device, &[TALLIES, launch::SOURCE].concat()).unwrap();
    let (mut slot, mut random) =
        (Slot::new(&program, 0, 1 << 30).unwrap(), fastrand::Rng::with_seed(1));
    for (chunk, scale) in choose(plan, chunks.parse().unwrap(), &mut random) {
        let start = Instant::now();
        let whole = plan.terms(chunk);
        let tables = whole.tables(whole.heavy());
        let needed = least_needed(&tables);
        let uploads = needed.map_or(Vec::new(), |needed| {
            let terms = whole.trimmed(needed);
            let cuts = upload::cut(&terms, &tables, &H100).into_iter();
            cuts.map(|(places, tables)| Upload::new(&terms.within(places), &tables, &H100))
                .collect()
        });
        let mut sums = BTreeMap::<_, f64>::new();
        let mut add = |name, amount: f64| *sums.entry(name).or_default() += scale * amount;
        add("host_seconds", start.elapsed().as_secs_f64());
        for upload in &uploads {
            let heavy = upload.heavy.iter().map(|it| (&it.pass, it.links.len()));
            for (pass, links) in upload.light.iter().map(|pass| (pass, 0)).chain(heavy) {
                let [lists, groups] = pass.groups().map(|it| it as f64);
                let all_strips = (pass.tables.len() * pass.sets.len()) as f64;
                let lights = pass.tables.last().map_or(0, |table| table.end_light);
                add("groups", groups * pass.cells.windows.len() as f64 * pass.items as f64);
                add("cells", all_strips * pass.cells.len() as f64);
                add("links", (links * pass.tables.len()) as f64);
                add("light_reads", links as f64 * f64::from(lights));
                let launches =
                    pass.groups()[1].div_ceil(launch::groups_per_launch(pass.nodes[1], RATE));
                let is_large = pass.groups()[1] / launches * pass.items >= 250_000;
                add("guessed_nodes", groups * pass.nodes[1]);
                add(
                    "guessed_nodes_in_large_launches",
                    if is_large { groups * pass.nodes[1] } else { 0.0 },
                );
                add("guessed_nodes_by_warps", groups * pass.nodes[1] * resident_warps(pass) as f64);
                let [warps, items, turns, keys] = sample(&mut slot, pass, &mut random);
                let names = [
                    ["fill_rounds", "weigh_rounds"],
                    ["direct_fill_rounds", "direct_weigh_rounds"],
                ];
                let name = names[usize::from(pass.cells.direct_mask > 0)][usize::from(links > 0)];
                add(name, 32.0 * warps * all_strips);
                add("busy_turns", f64::from(ROUND) * items * all_strips);
                add("listing_turns", 2.0 * 64.0 * turns * lists);
                add("keys", keys * lists);
                add("guessed_keys", pass.keys);
            }
        }
        println!("\nWORK {sums:?}");
    }
}
