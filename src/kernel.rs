//! The names of the instruction sets. `simd/dispatch.rs` finds out which ones run.

/// The instruction set that a count runs on. Every kernel gives the same answers.
///
/// ```
/// use queencount::Kernel;
///
/// assert_eq!("avx2".parse(), Ok(Kernel::Avx2));
/// assert!(Kernel::Portable.is_available());
/// assert!(Kernel::available().all(|kernel| kernel != Kernel::Auto));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// The fastest that the processor has.
    #[default]
    Auto,
    /// Rust without intrinsics, for any processor.
    Portable,
    /// x86-64 with AVX2 and BMI2: Haswell, Zen and later.
    Avx2,
    /// x86-64 with AVX-512: Skylake servers, Zen 4 and later.
    Avx512,
    /// 64-bit Arm.
    Neon,
}

crate::error::named! {
    /// Every value, whether or not this processor runs it: `Auto`, then the slowest first.
    Kernel, "a kernel": Auto = "auto", Portable = "portable", Neon = "neon", Avx2 = "avx2", Avx512 = "avx512"
}
