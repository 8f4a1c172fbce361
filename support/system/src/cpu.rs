//! Code compiled once for each CPU level, and the choice between the levels at run time.
//!
//! `#[target_feature]` reaches only the code that is inlined into the function that carries it. So a hot recursion is
//! generic over [`Cpu`], marks its helpers `#[inline(always)]`, and recurses through [`Cpu::run`].

use std::sync::OnceLock;

/// Set this environment variable to `portable` to keep to the portable code on any CPU.
pub const LEVEL_VARIABLE: &str = "DAMIER_CPU";

/// A token that proves that this machine supports the instructions of one CPU level.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// Calls `work`, compiled with this level's instructions if it is marked `#[inline(always)]`.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// The token that allows AVX2 intrinsics, if this level has them.
    #[cfg(target_arch = "x86_64")]
    fn avx2(self) -> Option<Avx2>;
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

/// A CPU level chosen at run time. [`with_cpu!`](crate::with_cpu) turns it into its [`Cpu`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstructionSet {
    Portable(Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl InstructionSet {
    pub const PORTABLE: Self = Self::Portable(Portable);

    /// The fastest level of this machine, unless [`LEVEL_VARIABLE`] asks for the portable one.
    pub fn best() -> Self {
        static BEST: OnceLock<InstructionSet> = OnceLock::new();
        *BEST.get_or_init(|| {
            let forced = std::env::var(LEVEL_VARIABLE).is_ok_and(|name| name.trim().eq_ignore_ascii_case("portable"));
            if forced { Self::PORTABLE } else { Self::detect() }
        })
    }

    fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = Avx2::detect() {
            return Self::Avx2(cpu);
        }
        Self::PORTABLE
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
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
        }
    };
}
