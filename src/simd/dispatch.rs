//! The choice of instruction set.

use super::{Simd, portable::Portable};
use crate::{Error, Kernel};

/// Work that is written once for every kernel.
pub(crate) trait Task {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

impl Task for () {
    type Output = ();

    fn run<S: Simd>(self, _: S) {}
}

impl Kernel {
    /// The kernels that this processor runs, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::all().filter(|&kernel| kernel != Self::Auto && kernel.is_available())
    }

    /// Whether this processor runs it.
    pub fn is_available(self) -> bool {
        self.dispatch(()).is_ok()
    }

    pub(crate) fn resolve(self) -> Result<Self, Error> {
        match self {
            Self::Auto => Ok(Self::available().last().unwrap_or(Self::Portable)),
            chosen => chosen.dispatch(()).map(|()| chosen),
        }
    }

    pub(crate) fn dispatch<T: Task>(self, task: T) -> Result<T::Output, Error> {
        let output = match self {
            Self::Auto => return self.resolve()?.dispatch(task),
            Self::Portable => Some(task.run(Portable::<1>)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => super::avx2::Avx2::detect().map(|simd| task.run(simd)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => match super::avx512::Avx512::<true>::detect() {
                Some(extended) => Some(task.run(extended)),
                None => super::avx512::Avx512::<false>::detect().map(|basic| task.run(basic)),
            },
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon => super::neon::Neon::detect().map(|simd| task.run(simd)),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Avx2 | Self::Avx512 => None,
            #[cfg(not(all(target_arch = "aarch64", target_endian = "little")))]
            Self::Neon => None,
        };
        output.ok_or(Error::KernelUnavailable(self))
    }
}
