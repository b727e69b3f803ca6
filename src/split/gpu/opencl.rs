//! The few calls of OpenCL that the host needs, and all its `unsafe`. The library is loaded on first use.

#![allow(unsafe_code)]

use super::DeviceInfo;
use super::survey::Offer;
use crate::Error;
use bytemuck::Pod;
use cl3::device::{self as info, get_device_info};
use cl3::{command_queue, context, error_codes, event, kernel, memory, platform, program};
use std::ffi::{CStr, CString, c_void};
use std::ops::Range;
use std::ptr::{null, null_mut};
use std::time::Duration;

type Result<T> = std::result::Result<T, Error>;

/// Names the step that failed.
fn checked<T>(step: &str, result: std::result::Result<T, i32>) -> Result<T> {
    let message = |code| format!("cannot {step}: {}", error_codes::error_text(code));
    result.map_err(|code| Error::Device { message: message(code) })
}

/// An object that is released when it is dropped. After a device is lost that may fail, unheard.
struct Owned(*mut c_void, unsafe fn(*mut c_void) -> std::result::Result<(), i32>);

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: the object came with its own release function, and this is its one owner.
        let _ = unsafe { (self.1)(self.0) };
    }
}

// SAFETY: OpenCL's objects belong to no thread.
unsafe impl Send for Owned {}
// SAFETY: its calls are thread-safe, but for setting a kernel's arguments, which takes `&mut Queue`.
unsafe impl Sync for Owned {}

pub struct Device {
    id: Owned,
    pub most_bytes_at_once: u64,
    pub local_bytes: usize,
}

/// Every device of every platform, or the query that failed. `None` if there is no loader.
pub fn offers() -> Option<Vec<std::result::Result<Offer<Device>, String>>> {
    let platforms = match platform::get_platform_ids() {
        Err(error_codes::DLOPEN_RUNTIME_LOAD_FAILED) => return None,
        Err(error_codes::CL_PLATFORM_NOT_FOUND_KHR) => Vec::new(),
        other => match checked("list the platforms", other) {
            Ok(platforms) => platforms,
            Err(error) => return Some(vec![Err(error.to_string())]),
        },
    };
    let mut offers = Vec::new();
    for (number, id) in platforms.into_iter().enumerate() {
        let name = platform::get_platform_info(id, platform::CL_PLATFORM_NAME);
        let name = name.map_or(format!("platform {number}"), |it| String::from(it).trim().into());
        let own =
            match checked("list the devices", info::get_device_ids(id, info::CL_DEVICE_TYPE_ALL)) {
                Ok(ids) => ids.into_iter().map(|id| offer(id, &name)).collect(),
                Err(error) => vec![Err(error)],
            };
        offers.extend(own.into_iter().map(|it| it.map_err(|error| format!("{name}: {error}"))));
    }
    Some(offers)
}

fn offer(id: *mut c_void, platform: &str) -> Result<Offer<Device>> {
    let ask = |what| checked("query a device", get_device_info(id, what));
    let text = |what| ask(what).map(|text| String::from(text).trim().to_owned());
    Ok(Offer {
        info: DeviceInfo {
            number: 0,
            name: text(info::CL_DEVICE_NAME)?,
            platform: platform.into(),
            driver: text(info::CL_DRIVER_VERSION)?,
            memory_bytes: ask(info::CL_DEVICE_GLOBAL_MEM_SIZE)?.to_ulong(),
            is_gpu: ask(info::CL_DEVICE_TYPE)?.to_ulong() & info::CL_DEVICE_TYPE_GPU != 0,
            vendor: ask(info::CL_DEVICE_VENDOR_ID)?.to_uint(),
        },
        is_available: ask(info::CL_DEVICE_AVAILABLE)?.to_uint() != 0,
        has_compiler: ask(info::CL_DEVICE_COMPILER_AVAILABLE)?.to_uint() != 0,
        handle: Device {
            id: Owned(id, |_| Ok(())),
            most_bytes_at_once: ask(info::CL_DEVICE_MAX_MEM_ALLOC_SIZE)?.to_ulong(),
            local_bytes: ask(info::CL_DEVICE_LOCAL_MEM_SIZE)?.to_ulong() as usize,
        },
    })
}

/// The kernels, built for one device.
pub struct Program {
    program: Owned,
    context: Owned,
    pub device: Device,
}

impl Program {
    pub fn build(device: Device, source: &str, options: &str) -> Result<Self> {
        let ids = [device.id.0];
        let context = context::create_context(&ids, null(), None, null_mut());
        let context = Owned(checked("open the device", context)?, context::release_context);
        let program = program::create_program_with_source(context.0, &[source]);
        let program = Owned(checked("load the kernels", program)?, program::release_program);
        let options = CString::new(options).unwrap_or_default();
        let built = program::build_program(program.0, &ids, &options, None, null_mut());
        checked("build the kernels", built).map_err(|error| {
            let log =
                program::get_program_build_info(program.0, ids[0], program::CL_PROGRAM_BUILD_LOG);
            Error::Device {
                message: format!("{error}\n{}", log.map(String::from).unwrap_or_default()),
            }
        })?;
        Ok(Self { program, context, device })
    }

    /// A queue, with its own copy of each of these kernels.
    pub fn queue(&self, names: &[&CStr]) -> Result<Queue> {
        let (device, mut most_items, mut kernels) = (self.device.id.0, usize::MAX, Vec::new());
        // SAFETY: the context was made for this device.
        let queue = unsafe { command_queue::create_command_queue(self.context.0, device, 0) };
        let queue = Owned(checked("open a queue", queue)?, command_queue::release_command_queue);
        for name in names {
            let made = checked("find a kernel", kernel::create_kernel(self.program.0, name))?;
            kernels.push(Owned(made, kernel::release_kernel));
            let size =
                kernel::get_kernel_work_group_info(made, device, kernel::CL_KERNEL_WORK_GROUP_SIZE);
            most_items = most_items.min(checked("query a kernel", size)?.to_size());
        }
        // SAFETY: the context is alive, and this reference to it is released by its `Owned`.
        checked("open a queue", unsafe { context::retain_context(self.context.0) })?;
        Ok(Queue {
            kernels,
            queue,
            context: Owned(self.context.0, context::release_context),
            most_items,
        })
    }
}

/// Device memory. The driver keeps it until the commands that use it are over.
pub struct Buffer {
    memory: Owned,
    pub bytes: usize,
}

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Value(&'a [u8]),
    Global(&'a Buffer),
    /// So many bytes for each work-group.
    Local(usize),
}

/// Commands that run in order.
pub struct Queue {
    kernels: Vec<Owned>,
    queue: Owned,
    context: Owned,
    /// The largest work-group that all its kernels take.
    pub most_items: usize,
}

/// A command that may still be running.
pub struct Pending(Owned);

impl Queue {
    pub fn allocate(&self, bytes: usize) -> Result<Buffer> {
        self.create(memory::CL_MEM_READ_WRITE, bytes.max(16), null_mut())
    }

    pub fn upload<T: Pod>(&self, values: &[T]) -> Result<Buffer> {
        let flags = memory::CL_MEM_READ_WRITE | memory::CL_MEM_COPY_HOST_PTR;
        match size_of_val(values) {
            0 => self.allocate(0),
            bytes => self.create(flags, bytes, values.as_ptr().cast_mut().cast()),
        }
    }

    fn create(&self, flags: u64, bytes: usize, from: *mut c_void) -> Result<Buffer> {
        // SAFETY: `from` is null, or has so many bytes, which are copied before the call returns.
        let made = unsafe { memory::create_buffer(self.context.0, flags, bytes, from) };
        let made = checked(&format!("allocate {bytes} bytes"), made)?;
        Ok(Buffer { memory: Owned(made, memory::release_mem_object), bytes })
    }

    /// Zeroes some 32-bit words, at least one.
    pub fn clear(&self, buffer: &Buffer, words: Range<usize>) -> Result<Pending> {
        let (first, bytes) = (4 * words.start, 4 * words.len());
        let (queue, zero) = (self.queue.0, std::ptr::from_ref(&0u32).cast());
        // SAFETY: the pattern is copied before the call returns, and the driver checks the range.
        let done = unsafe {
            command_queue::enqueue_fill_buffer(
                queue,
                buffer.memory.0,
                zero,
                4,
                first,
                bytes,
                0,
                null(),
            )
        };
        Ok(Pending(Owned(checked("clear a table", done)?, event::release_event)))
    }

    /// Starts a kernel, by its place among the queue's. The arguments must be those that it declares,
    /// and describe its buffers truly: `launch.rs` alone calls this.
    pub fn launch(
        &mut self,
        number: usize,
        arguments: &[Argument],
        [groups, items]: [usize; 2],
    ) -> Result<Pending> {
        let kernel = self.kernels[number].0;
        for (index, argument) in (0..).zip(arguments) {
            let (size, value) = match *argument {
                Argument::Value(bytes) => (bytes.len(), bytes.as_ptr().cast()),
                Argument::Global(it) => {
                    (size_of::<usize>(), std::ptr::from_ref(&it.memory.0).cast())
                }
                Argument::Local(bytes) => (bytes, null()),
            };
            // SAFETY: `value` has `size` bytes or is null, and no other thread has this kernel.
            checked("pass an argument", unsafe {
                kernel::set_kernel_arg(kernel, index, size, value)
            })?;
        }
        let (queue, all) = (self.queue.0, groups * items);
        // SAFETY: there is one dimension, with one size each, and all arguments are set.
        let started = unsafe {
            command_queue::enqueue_nd_range_kernel(
                queue,
                kernel,
                1,
                null(),
                &all,
                &items,
                0,
                null(),
            )
        };
        let pending = Pending(Owned(checked("start a kernel", started)?, event::release_event));
        checked("start a kernel", command_queue::flush(queue))?;
        Ok(pending)
    }

    /// Waits for all earlier commands, and reads so many values, of which there must be some.
    pub fn download<T: Pod>(&self, buffer: &Buffer, length: usize) -> Result<Vec<T>> {
        let mut values = vec![T::zeroed(); length];
        let (bytes, to) = (size_of_val(&values[..]), values.as_mut_ptr().cast());
        // SAFETY: `to` has so many bytes, any of which make a `T`, and the call blocks until they are written.
        let done = unsafe {
            command_queue::enqueue_read_buffer(
                self.queue.0,
                buffer.memory.0,
                1,
                0,
                bytes,
                to,
                0,
                null(),
            )
        };
        drop(Owned(checked("read a result", done)?, event::release_event));
        Ok(values)
    }
}

impl Drop for Queue {
    /// Some drivers crash if the process ends while a kernel runs.
    fn drop(&mut self) {
        let _ = command_queue::finish(self.queue.0);
    }
}

impl Pending {
    /// Sleeps until it is over. Some drivers' own way to wait keeps a core busy.
    pub fn wait(self) -> Result<()> {
        loop {
            let status = event::get_event_info(self.0.0, event::CL_EVENT_COMMAND_EXECUTION_STATUS);
            match checked("follow a kernel", status)?.to_int() {
                event::CL_COMPLETE => return Ok(()),
                code @ ..0 => return checked("finish a kernel", Err(code)),
                _ => std::thread::sleep(Duration::from_micros(500)),
            }
        }
    }
}
