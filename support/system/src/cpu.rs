//! Code compiled once for each CPU level, and the choice between the levels at run time.
//!
//! `#[target_feature]` reaches only the code that is inlined into the function that carries it. So a hot recursion is
//! generic over [`Cpu`], marks its helpers `#[inline(always)]`, and recurses through [`Cpu::run`].

use std::sync::OnceLock;

/// Set this environment variable to the name of a level, such as `portable`, to use it where a faster one would run.
pub const LEVEL_VARIABLE: &str = "DAMIER_CPU";

/// A token that proves that this machine supports the instructions of one CPU level.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// Calls `work`, compiled with this level's instructions if it is marked `#[inline(always)]`.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// The token that allows AVX2 intrinsics, if this level has them.
    #[cfg(target_arch = "x86_64")]
    fn avx2(self) -> Option<Avx2>;

    /// The token that allows AVX-512 intrinsics, if this level has them.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn avx512(self) -> Option<Avx512> {
        None
    }

    /// The token that allows NEON's dot product, if this level has it.
    #[cfg(target_arch = "aarch64")]
    #[inline(always)]
    fn dot_product(self) -> Option<DotProduct> {
        None
    }
}

/// The instructions that every machine of the target has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Portable;

impl Cpu for Portable {
    // This is not inlined, as at the other levels, so that a recursion through `run` has the same stack frames at all.
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        None
    }
}

/// AVX2, FMA, BMI1, BMI2, LZCNT and POPCNT: Haswell, Zen and later. Only run-time detection can construct this token.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx2 {
    #[inline(always)]
    #[expect(unsafe_code, reason = "the only way into code compiled for newer instructions")]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: an `Avx2` exists only after `detect` has found each of these features.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        Some(self)
    }
}

/// [`Avx2`], and AVX-512 with VNNI and VPOPCNTDQ: Ice Lake, Zen 4 and later. Older processors with AVX-512 slow their
/// clock for it. Only run-time detection can construct this token.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(Avx2);

#[cfg(target_arch = "x86_64")]
impl Avx512 {
    fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

#[cfg(target_arch = "x86_64")]
impl From<Avx512> for Avx2 {
    fn from(wider: Avx512) -> Self {
        wider.0
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx512 {
    #[inline(always)]
    #[expect(unsafe_code, reason = "the only way into code compiled for newer instructions")]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni,avx512vpopcntdq")]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: an `Avx512` exists only after `detect` has found each of these features.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn avx2(self) -> Option<Avx2> {
        Some(self.0)
    }

    #[inline(always)]
    fn avx512(self) -> Option<Avx512> {
        Some(self)
    }
}

/// NEON's dot product of bytes: Apple's processors, Cortex-A55 and A75, Graviton2 and later. Only run-time detection
/// can construct this token.
#[cfg(target_arch = "aarch64")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DotProduct(());

#[cfg(target_arch = "aarch64")]
impl DotProduct {
    fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("dotprod").then_some(Self(()))
    }
}

#[cfg(target_arch = "aarch64")]
impl Cpu for DotProduct {
    #[inline(always)]
    #[expect(unsafe_code, reason = "the only way into code compiled for newer instructions")]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "dotprod")]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: a `DotProduct` exists only after `detect` has found this feature.
        unsafe { enter(work) }
    }

    #[inline(always)]
    fn dot_product(self) -> Option<DotProduct> {
        Some(self)
    }
}

/// A CPU level chosen at run time. [`with_cpu!`](crate::with_cpu) turns it into its [`Cpu`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    DotProduct(DotProduct),
}

impl InstructionSet {
    pub const PORTABLE: Self = Self::Portable(Portable);

    /// The fastest level of this machine, unless [`LEVEL_VARIABLE`] names another.
    pub fn best() -> Self {
        static BEST: OnceLock<InstructionSet> = OnceLock::new();
        *BEST.get_or_init(|| {
            let wanted = std::env::var(LEVEL_VARIABLE).unwrap_or_default();
            let named = Self::available().find(|level| level.name().eq_ignore_ascii_case(wanted.trim()));
            named.or_else(|| Self::available().last()).unwrap_or(Self::PORTABLE)
        })
    }

    /// The levels that this machine can run, the slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let levels = [
            Some(Self::PORTABLE),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            DotProduct::detect().map(Self::DotProduct),
        ];
        levels.into_iter().flatten()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::DotProduct(_) => "dotprod",
        }
    }
}

/// Compiles an expression for every level, and evaluates the given one: `with_cpu!(level, |cpu| count(cpu, depth))`.
#[macro_export]
macro_rules! with_cpu {
    ($level:expr, |$cpu:ident| $work:expr) => {
        match $level {
            $crate::cpu::InstructionSet::Portable($cpu) => $work,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::InstructionSet::Avx2($cpu) => $work,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::InstructionSet::Avx512($cpu) => $work,
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::InstructionSet::DotProduct($cpu) => $work,
        }
    };
}
