//! Running an upload on a device. Nothing is read back until all of it is done.

use super::cells::SPARE_CELLS;
use super::opencl::Argument::{Global, Local, Value};
use super::opencl::{Argument, Buffer, Device, Pending, Program, Queue};
use super::pass::{Pass, Shape};
use super::patience::Pulse;
use super::tuning::KEY_MARGIN;
use super::upload::Upload;
use crate::Error;
use std::collections::VecDeque;
use std::time::Instant;

pub const SOURCE: &str = include_str!("join.cl");

/// The turns of the search between two looks for a new task. The idle node has columns for no more.
pub const ROUND: u32 = 16;
pub const MAX_ITEMS: usize = 1 << 8;
/// For each item, so that a work-group takes under 2³⁰ in all.
pub const MAX_TURNS: u32 = 1 << 22;
/// With up to 16 starts each, a strip's tasks stay below 2²⁶, where the kernel divides exactly.
pub const MAX_KEYS: u32 = 1 << 22;
/// How long a launch should last. A display's watchdog allows 2 seconds.
const LAUNCH_SECONDS: f64 = 0.05;

/// The kernels, by their places in a queue.
const LIST_KEYS: usize = 0;
pub const FILL: usize = 1;
const WEIGH: usize = 2;

pub fn build(device: Device, source: &str) -> Result<Program, Error> {
    let options = format!(
        "-cl-std=CL1.2 -DROUND={ROUND} -DMAX_TURNS={MAX_TURNS}u -DMAX_KEYS={MAX_KEYS}u -DSPARE_CELLS={SPARE_CELLS}"
    );
    Program::build(device, source, &options)
}

/// The work-groups in one launch, on a device that visits so many nodes a second.
pub fn groups_per_launch(nodes_each: f64, rate: f64) -> usize {
    // Setting up a work-group costs about as much as so many nodes.
    const SET_UP: f64 = 2000.0;
    ((LAUNCH_SECONDS * rate / (nodes_each + SET_UP)) as usize).clamp(2, 1 << 20)
}

/// A queue on a device, which takes one upload at a time.
pub struct Slot {
    /// Its device's number.
    pub device: usize,
    pub items: usize,
    /// The nodes that the device visits in a second.
    pub rate: f64,
    /// The most bytes in a buffer.
    pub most_bytes: usize,
    /// For the light tables and for the keys. They are large, so they pass from upload to upload.
    kept: [Option<Buffer>; 2],
    launched: VecDeque<Pending>,
    /// The work-groups that this upload has launched. It wraps, as the kernels' own count does.
    groups: u32,
    pub queue: Queue,
}

/// What the passes of an upload share.
pub struct Shared<'a> {
    pub status: Buffer,
    pub light: &'a Buffer,
    pub keys: &'a Buffer,
    pub pulse: &'a Pulse,
}

impl Slot {
    pub fn new(program: &Program, device: usize, most_bytes: usize) -> Result<Self, Error> {
        let queue = program.queue(&[c"list_keys", c"fill", c"weigh"])?;
        let items = queue.most_items.min(64);
        Ok(Self {
            device,
            items,
            rate: f64::INFINITY,
            most_bytes,
            kept: [None, None],
            launched: VecDeque::new(),
            groups: 0,
            queue,
        })
    }

    /// For each heavy pass, the sum of each work-group. `None` if the upload did not fit after all.
    pub fn run(&mut self, upload: &Upload, pulse: &Pulse) -> Result<Option<Vec<Vec<u64>>>, Error> {
        let passes = || upload.light.iter().chain(upload.heavy.iter().map(|it| &it.pass));
        let keys = passes().map(|pass| pass.keys).fold(4096.0, f64::max);
        let key_bytes = ((KEY_MARGIN * keys) as usize).min(self.most_bytes / 8) * size_of::<u64>();
        let light_bytes = upload.light_cells * size_of::<u32>();
        if light_bytes > self.most_bytes
            || passes().any(|pass| pass.groups()[1] > self.most_bytes / 64)
        {
            return Ok(None);
        }
        let (light, keys) = (self.take_buffer(0, light_bytes)?, self.take_buffer(1, key_bytes)?);
        let shared =
            Shared { status: self.queue.upload(&[0u32; 3])?, light: &light, keys: &keys, pulse };
        self.groups = 0;
        let sums = self.run_passes(upload, &shared);
        // The next upload, or the end of the process, must not meet this one's launches.
        let drained = self.launched.drain(..).try_for_each(Pending::wait);
        let sums = sums.and_then(|sums| drained.map(|()| sums))?;
        pulse.beat();
        let status = self.queue.download::<u32>(&shared.status, 3)?;
        let (overflowed, finished, launched) = (status[0] != 0, status[2], self.groups);
        if finished != launched {
            let message = format!(
                "only {finished} of {launched} work-groups finished, as when a watchdog cuts a launch short: \
                 count on a device that drives no display"
            );
            return Err(Error::Device { message });
        }
        let read = upload
            .heavy
            .iter()
            .zip(&sums)
            .map(|(it, sums)| self.queue.download(sums, it.pass.groups()[1]));
        let sums = read.collect::<Result<_, _>>()?;
        self.kept = [Some(light), Some(keys)];
        Ok((!overflowed).then_some(sums))
    }

    fn take_buffer(&mut self, number: usize, bytes: usize) -> Result<Buffer, Error> {
        let kept = self.kept[number].take().filter(|buffer| buffer.bytes >= bytes);
        kept.map_or_else(|| self.queue.allocate(bytes), Ok)
    }

    fn run_passes(&mut self, upload: &Upload, shared: &Shared) -> Result<Vec<Buffer>, Error> {
        self.queue.clear(shared.light, 0..upload.light_cells.max(1))?;
        upload.light.iter().try_for_each(|pass| self.run_pass(FILL, pass, shared, &[]))?;
        let [light_starts, weights] =
            [&upload.light_starts, &upload.weights].map(|it| self.queue.upload(it));
        let (light_starts, weights, mut all) = (light_starts?, weights?, Vec::new());
        for heavy in &upload.heavy {
            let (starts, links) =
                (self.queue.upload(&heavy.link_starts)?, self.queue.upload(&heavy.links)?);
            let sums = self.queue.upload(&vec![0u64; heavy.pass.groups()[1]])?;
            self.run_pass(
                WEIGH,
                &heavy.pass,
                shared,
                &[&starts, &links, &light_starts, &weights, &sums],
            )?;
            all.push(sums);
        }
        Ok(all)
    }

    /// Lists the pass's keys, and joins them. `more` are the arguments that only `weigh` has.
    pub fn run_pass(
        &mut self,
        kernel: usize,
        pass: &Pass,
        shared: &Shared,
        more: &[&Buffer],
    ) -> Result<(), Error> {
        let (Shared { status, light, keys, pulse }, queue) = (shared, &self.queue);
        let ([listing, joining], [lists, strips]) = (pass.shapes, pass.groups());
        let (inner, outer) = (queue.upload(&pass.scripts[0])?, queue.upload(&pass.scripts[1])?);
        let (sets, tables) = (queue.upload(&pass.sets)?, queue.upload(&pass.tables)?);
        let spans = queue.allocate(lists * size_of::<[u32; 2]>())?;
        queue.clear(status, 1..2)?;
        let items = pass.items.min(queue.most_items);
        let shape = Shape { keys_room: (keys.bytes / size_of::<u64>()) as u32, ..listing };
        let buffers = [&inner, &sets, &spans, keys, status];
        self.launch(LIST_KEYS, shape, &buffers, [lists, items.min(64)], pass.nodes[0], pulse)?;
        for window in &pass.cells.windows {
            let shape = Shape {
                first_cell: window.cells.start as u32,
                cells: window.cells.len() as u32,
                ..joining
            };
            let places = self.queue.upload(&window.places)?;
            let buffers = [&[&tables, &outer, &places, &spans, keys, light, status], more].concat();
            self.launch(kernel, shape, &buffers, [strips, items], pass.nodes[1], pulse)?;
        }
        Ok(())
    }

    /// Launches the work-groups, each of so many nodes, a fraction of a second's worth at a time.
    fn launch(
        &mut self,
        kernel: usize,
        shape: Shape,
        buffers: &[&Buffer],
        [groups, items]: [usize; 2],
        nodes: f64,
        pulse: &Pulse,
    ) -> Result<(), Error> {
        // So many launches keep the device busy, and end soon after a cancellation.
        const QUEUED: usize = 4;
        let (mut first, mut rate) = (0, self.rate);
        while first < groups {
            let left = groups - first;
            let each = left.div_ceil(left.div_ceil(groups_per_launch(nodes, rate)));
            pulse.control.unless_cancelled(())?;
            let shape = Shape { first_group: first as u32, ..shape };
            let mut arguments: Vec<Argument> = vec![Value(bytemuck::bytes_of(&shape))];
            arguments.extend(buffers.iter().copied().map(Global));
            arguments.push(Local(shape.local_bytes(items)));
            self.launched.push_back(self.queue.launch(kernel, &arguments, [each, items])?);
            (first, self.groups) = (first + each, self.groups.wrapping_add(each as u32));
            if self.launched.len() > QUEUED {
                let start = Instant::now();
                self.launched.pop_front().map_or(Ok(()), Pending::wait)?;
                pulse.beat();
                // The guess of the nodes was far too low.
                if start.elapsed().as_secs_f64() > 6.0 * LAUNCH_SECONDS {
                    rate /= 2.0;
                }
            }
        }
        Ok(())
    }
}
