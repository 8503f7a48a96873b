//! Compiling one search for several kinds of processor.
//!
//! A plain x86-64 build may not even count bits in one instruction, and has to call the AVX2 move
//! generator where it could inline it. So the search is generic over [`Instructions`], and the
//! choice is made once for each solve.

/// Permission to use a set of instructions.
pub(crate) trait Instructions: Copy {
    /// Runs `code` as a function of its own, in which whatever is inlined may use the set.
    fn run<T>(self, code: impl FnOnce() -> T) -> T;
}

/// What every processor of the target has.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

impl Instructions for Baseline {
    #[inline(never)]
    fn run<T>(self, code: impl FnOnce() -> T) -> T {
        code()
    }
}

/// AVX2 and the bit instructions that came with it.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

#[cfg(target_arch = "x86_64")]
impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

#[cfg(target_arch = "x86_64")]
impl Instructions for Avx2 {
    #[inline(always)]
    fn run<T>(self, code: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<T>(code: impl FnOnce() -> T) -> T {
            code()
        }
        // SAFETY: only `detect` makes an `Avx2`, after it has found each of these features.
        unsafe { with_features(code) }
    }
}
