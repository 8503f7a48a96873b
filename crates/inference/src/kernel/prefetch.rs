//! Asking for a row of a table before it is needed, so that the wait for memory overlaps other work.
//! It changes no result, so its safe twin is to do nothing.

#![allow(unsafe_code)]

const CACHE_LINE: usize = 64;

/// A row that is out of range does no harm.
#[inline(always)]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), expect(unused_variables))]
pub fn prefetch<Row>(table: &[Row], row: u32) {
    for offset in (0..size_of::<Row>()).step_by(CACHE_LINE) {
        let address = table.as_ptr().wrapping_add(row as usize).cast::<i8>().wrapping_add(offset);
        // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address);
        }
        // SAFETY: a prefetch never faults, and changes no memory or register.
        #[cfg(target_arch = "aarch64")]
        unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address.addr(), options(nomem, nostack, preserves_flags));
        }
    }
}
