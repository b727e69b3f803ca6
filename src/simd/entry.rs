//! Entering a loop with a kernel's instruction set enabled.

/// The instruction sets that [`hot_loop`] can enable. Each kernel's `detect` looks for them all.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub(crate) enum Features {
    /// The target's own, which has NEON on Arm.
    Baseline,
    Avx2,
    Avx512,
    Avx512Extended,
}

/// Tells the compiler that a closure runs once, so that it may use up its captures.
#[inline(always)]
pub(crate) fn once<R, F: FnOnce() -> R>(work: F) -> F {
    work
}

/// Evaluates the body with the instructions of `$simd`, a value of the type parameter `S`. It runs
/// in a function called `$name`, which is what a profile shows. It takes its captures by value.
macro_rules! hot_loop {
    ($name:ident, $simd:expr, $body:expr) => {{
        let _proof: S = $simd;
        let work = $crate::simd::once(#[inline(always)] move || $body);
        $crate::simd::hot_loop!(@choose $name, work,
            Avx2 ["avx2,bmi1,bmi2,popcnt"]
            Avx512 ["avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt"]
            Avx512Extended [
                "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,popcnt"
                "avx512vbmi,avx512vnni,avx512bitalg,gfni"
            ]
        )
    }};
    (@choose $name:ident, $work:ident, $($set:ident [$($features:literal)*])*) => {
        $(if const { matches!(S::FEATURES, $crate::simd::Features::$set) } {
            $(#[cfg_attr(target_arch = "x86_64", target_feature(enable = $features))])*
            #[inline(never)]
            #[allow(unsafe_code)]
            unsafe fn $name<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            #[allow(unsafe_code)]
            // SAFETY: the caller holds an `S`, whose `detect` found each of these features.
            unsafe { $name($work) }
        } else)* {
            #[inline(never)]
            fn $name<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            $name($work)
        }
    };
}
pub(crate) use hot_loop;
