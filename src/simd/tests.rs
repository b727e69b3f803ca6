//! Every primitive of every kernel, against scalar arithmetic.

#[cfg(target_arch = "x86_64")]
use super::avx512::Avx512;
use super::portable::Portable;
use super::{KEYS_PER_LANE, MAX_LANES, Simd, Task};
use crate::Kernel;
use fastrand::Rng;
use std::array::from_fn;
use std::io::Write;

/// Runs a test on each kernel that the processor has, and on portable vectors of each width.
pub(crate) fn on_every_kernel(task: impl Task<Output = ()> + Copy) {
    for kernel in Kernel::all().filter(|&kernel| kernel != Kernel::Auto) {
        if kernel.dispatch(task).is_err() {
            report_skipped(&kernel.to_string());
        }
    }
    task.run(Portable::<2>);
    task.run(Portable::<4>);
    // The dispatch takes only the better of the two forms of AVX-512.
    #[cfg(target_arch = "x86_64")]
    match (Avx512::<false>::detect(), Avx512::<true>::detect()) {
        (Some(basic), Some(_)) => task.run(basic),
        (Some(_), None) => report_skipped("avx512 with its bit instructions"),
        (None, _) => {}
    }
}

/// Writes past the harness, which would hide what a passing test prints.
fn report_skipped(kernel: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    writeln!(std::io::stderr(), "skipped on {kernel}, which this processor lacks: {test}").unwrap();
}

/// Defines a test whose body is generic over the kernel.
macro_rules! kernel_test {
    (fn $name:ident($simd:ident: $kernel:ident) $body:block) => {
        #[test]
        fn $name() {
            #[derive(Clone, Copy)]
            struct Test;
            impl $crate::simd::Task for Test {
                type Output = ();
                fn run<$kernel: $crate::simd::Simd>(self, $simd: $kernel) $body
            }
            $crate::simd::tests::on_every_kernel(Test);
        }
    };
}
pub(crate) use kernel_test;

fn words<S: Simd>(simd: S, vector: S::Vector) -> Vec<u32> {
    let mut words = vec![0; S::LANES / 2];
    simd.store(vector, &mut words);
    words
}

fn expect32<S: Simd>(simd: S, vector: S::Vector, lane: impl Fn(usize) -> u32) {
    assert_eq!(words(simd, vector), Vec::from_iter((0..S::LANES / 2).map(lane)));
}

fn expect16<S: Simd>(vector: S::Vector, lane: impl Fn(usize) -> u16) {
    assert_eq!(S::lanes16(&[vector]), Vec::from_iter((0..S::LANES).map(lane)));
}

fn edgy(random: &mut Rng) -> u32 {
    [0, u32::MAX, 1 << 31, random.u32(..), random.u32(..)][random.usize(..5)]
}

kernel_test! { fn wide_lanes_match_scalar_arithmetic(simd: S) {
    let mut random = Rng::with_seed(1);
    for count in (0..32).cycle().take(500) {
        let [a, b]: [[u32; 16]; 2] = from_fn(|_| from_fn(|_| edgy(&mut random)));
        let (x, y) = (simd.load(&a), simd.load(&b));
        expect32(simd, simd.and(x, y), |i| a[i] & b[i]);
        expect32(simd, simd.or(x, y), |i| a[i] | b[i]);
        expect32(simd, simd.xor(x, y), |i| a[i] ^ b[i]);
        expect32(simd, simd.and_not(x, y), |i| a[i] & !b[i]);
        expect32(simd, simd.add32(x, y), |i| a[i].wrapping_add(b[i]));
        expect32(simd, simd.min32(x, y), |i| a[i].min(b[i]));
        expect32(simd, simd.shift_left32(x, count), |i| a[i] << count);
        expect32(simd, simd.shift_right32(x, count), |i| a[i] >> count);
        let nonzero: u32 = (0..S::LANES / 2).map(|i| u32::from(a[i] != 0) << i).sum();
        assert_eq!(simd.nonzero32(x), nonzero);
        assert_eq!(simd.is_zero(x), nonzero == 0);
    }
}}

kernel_test! { fn packing_keeps_the_order_under_every_mask(simd: S) {
    let lanes: [u32; 16] = from_fn(|lane| lane as u32);
    for keep in 0..1u32 << (S::LANES / 2) {
        let kept = Vec::from_iter(lanes.into_iter().filter(|lane| keep >> lane & 1 == 1));
        assert_eq!(words(simd, simd.pack32(simd.load(&lanes), keep))[..kept.len()], kept);
    }
    for keep in 0..=u8::MAX {
        let keys: [u64; 8] = from_fn(|i| u64::from(!keep >> i & 1) << 63 | i as u64);
        let kept = Vec::from_iter(keys.iter().filter(|&&key| key < 8).map(|key| key | 64));
        let mut out = [0; 8];
        assert_eq!(simd.keep_disjoint(&keys, 1 << 63, 64, &mut out), keep);
        assert_eq!(out[..kept.len()], kept);
    }
}}

kernel_test! { fn narrow_lanes_match_scalar_arithmetic(simd: S) {
    let mut random = Rng::with_seed(2);
    for _ in 0..500 {
        let [a, b]: [[u16; MAX_LANES]; 2] = from_fn(|_| from_fn(|_| edgy(&mut random) as u16));
        let (x, y) = (simd.load(&a), simd.load(&b));
        expect16::<S>(simd.saturating_add16(x, y), |i| a[i].saturating_add(b[i]));
        expect16::<S>(simd.multiply16(x, y), |i| a[i].wrapping_mul(b[i]));
        for (half, zipped) in simd.zip16(x, y).into_iter().enumerate() {
            expect16::<S>(zipped, |i| [a, b][i % 2][i / 8 * 8 + 4 * half + i % 8 / 2]);
        }
        let [own, other]: [[u8; 2 * MAX_LANES]; 2] = bytemuck::cast([a, b]);
        let bytes = |byte: &dyn Fn(usize) -> u8| -> [u16; MAX_LANES] { bytemuck::cast(from_fn::<u8, 64, _>(byte)) };
        let nibbles = simd.and(y, simd.splat32(0x0f0f_0f0f));
        expect16::<S>(simd.repeat(&own[3..]), |i| bytes(&|at| own[3 + at % 16])[i]);
        let shuffled = bytes(&|at| own[at / 16 * 16 + usize::from(other[at] % 16)]);
        expect16::<S>(simd.shuffle_bytes(x, nibbles), |i| shuffled[i]);
        expect16::<S>(simd.count_nibbles(nibbles), |i| bytes(&|at| (other[at] % 16).count_ones() as u8)[i]);
        expect16::<S>(simd.swap_bytes16(x), |i| a[i].swap_bytes());
        let partials = super::MAX_PARTIAL_COUNTS as u16;
        let counts = (0..partials).fold(simd.zero(), |sum, _| simd.add32(sum, simd.start_count(x)));
        expect16::<S>(simd.finish_count16(counts), |i| partials * a[i].count_ones() as u16);

        let (a, b) = (a.map(|lane| lane >> 1), b.map(|lane| lane >> 1));
        let dot = simd.dot_add(simd.splat32(7), simd.load(&a), simd.load(&b));
        let products = (0..S::LANES).map(|i| u64::from(a[i]) * u64::from(b[i]));
        let sum: u64 = words(simd, dot).into_iter().map(|word| u64::from(word - 7)).sum();
        assert_eq!(sum, products.sum());

        let sources: [usize; MAX_LANES] = from_fn(|_| random.usize(..S::REACH));
        let route = simd.load(&sources.map(|source| S::route(source as u16)));
        let cells = [a, b].concat();
        let windows = from_fn(|_| random.usize(..=MAX_LANES));
        let source = |i: usize| match S::REACH { 1 => windows[0] + i, reach => windows[i / reach] + sources[i] };
        expect16::<S>(simd.gather16(&cells, windows, route), |i| cells[source(i)]);
    }
}}

kernel_test! { fn transposing_puts_each_bit_of_each_key_in_its_place(simd: S) {
    let mut random = Rng::with_seed(3);
    for bytes in 1..=8 {
        let keys: [u64; 200] = from_fn(|_| random.u64(..));
        let (starts, mut out) = (from_fn(|_| random.u32(..=184)), [simd.zero(); 64]);
        simd.transpose(&keys, &starts, bytes, &mut out);
        for (diagonal, &bitset) in out.iter().enumerate().take(8 * bytes) {
            expect16::<S>(bitset, |lane| {
                let key = |bit| keys[starts[lane] as usize + S::key_of_bit(bit)];
                (0..16).map(|bit| ((key(bit) >> diagonal & 1) as u16) << bit).sum()
            });
        }
    }
    for count in 0..=KEYS_PER_LANE {
        let first = (0..16).map(|bit| u16::from(S::key_of_bit(bit) < count) << bit).sum();
        assert_eq!(S::first_keys(count as u32), first);
    }
}}
