//! Choosing the instruction set at run time.
//!
//! `#[target_feature]` does not reach a callee that is not inlined. So code that gains from vector
//! instructions or POPCNT is generic over a [`Cpu`], is `#[inline(always)]`, and enters [`Cpu::run`] in
//! each function that has to stay a function, such as a recursive one. Other code, such as the board's,
//! gains too little to pay for being compiled again in every caller.

#![allow(unsafe_code)]

use std::sync::LazyLock;

/// Setting this environment variable to `avx2` turns the AVX-512 code off, and `portable` the AVX2 code too.
const OVERRIDE_VARIABLE: &str = "PROOFMATE_CPU";

fn is_limited_to(name: &str) -> bool {
    std::env::var_os(OVERRIDE_VARIABLE).is_some_and(|limit| limit == name)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Vectors {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// A token whose existence shows that the processor has an instruction set.
pub trait Cpu: Copy + Send + Sync {
    const VECTORS: Vectors;

    /// Runs `work`, which should be `#[inline(always)]`, compiled for this instruction set.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// These are methods of the closure, so that the compiler builds them in the codegen unit of the closure's
/// module. An edit of the search then does not rebuild the provers.
trait Work<R>: FnOnce() -> R + Sized {
    #[inline(never)]
    fn run_portable(self) -> R {
        self()
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,fma,lzcnt,popcnt")]
    unsafe fn run_with_avx2(self) -> R {
        self()
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
    unsafe fn run_with_avx512(self) -> R {
        self()
    }
}

impl<R, F: FnOnce() -> R> Work<R> for F {}

/// What every processor of the target has.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Cpu for Portable {
    const VECTORS: Vectors = Vectors::Baseline;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work.run_portable()
    }
}

/// AVX2 and the bit and multiply-add instructions that come with it. Only detection makes one.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx2 {
    const VECTORS: Vectors = Vectors::Avx2;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` exists only if `detect` found these features.
        unsafe { work.run_with_avx2() }
    }
}

/// AVX-512 on top of [`Avx2`]. Only the network gains from it, so no other code is compiled for it.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

#[cfg(target_arch = "x86_64")]
impl Avx512 {
    #[inline(always)]
    pub fn beside<C: Cpu>(_: C) -> Option<Avx512> {
        use std::arch::is_x86_feature_detected as has;
        // Processors older than VBMI2 lower their clock for wide vectors, which costs more than it gains.
        static IS_USABLE: LazyLock<bool> = LazyLock::new(|| {
            !is_limited_to("avx2")
                && has!("avx512bw")
                && has!("avx512dq")
                && has!("avx512vl")
                && has!("avx512vbmi2")
        });
        (C::VECTORS != Vectors::Baseline && *IS_USABLE).then_some(Avx512(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx512 {
    const VECTORS: Vectors = Vectors::Avx512;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` exists only if `detect` and `beside` found these features.
        unsafe { work.run_with_avx512() }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Detected {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

/// The best instruction set, short of AVX-512, that this processor has.
pub fn detect() -> Detected {
    static BEST: LazyLock<Detected> = LazyLock::new(|| {
        if is_limited_to("portable") {
            return Detected::Portable(Portable);
        }
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("fma") && has!("lzcnt") && has!("popcnt")
            {
                return Detected::Avx2(Avx2(()));
            }
        }
        Detected::Portable(Portable)
    });
    *BEST
}

/// Evaluates the body with the name bound to the best [`Cpu`]; it is compiled once for each.
macro_rules! with_best_cpu {
    (|$cpu:ident| $body:expr) => {
        match $crate::cpu::detect() {
            $crate::cpu::Detected::Portable($cpu) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Detected::Avx2($cpu) => $body,
        }
    };
}
pub(crate) use with_best_cpu;

/// Evaluates the body with the name bound to AVX-512 if that may be used beside the given [`Cpu`], and
/// otherwise to the given one.
macro_rules! with_widest_vectors {
    ($given:expr, |$cpu:ident| $body:expr) => {
        match $given {
            #[cfg(target_arch = "x86_64")]
            given if let Some($cpu) = $crate::cpu::Avx512::beside(given) => $body,
            $cpu => $body,
        }
    };
}
pub(crate) use with_widest_vectors;

/// Starts loading `value` into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program sees.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes nothing that a program sees. Its intrinsic is not stable yet.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, preserves_flags, readonly));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}
