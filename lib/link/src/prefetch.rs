//! A hint to the processor's cache.

/// Asks for `value` to be brought into the cache, and returns at once. That includes the place just
/// after it, where a buffer's next item goes. It does nothing except on x86-64.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    const LINE_BYTES: usize = 64;
    let start = std::ptr::from_ref(value).addr();
    for line in start / LINE_BYTES..=(start + size_of_val(value)) / LINE_BYTES {
        fetch(line * LINE_BYTES);
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
#[expect(unsafe_code, reason = "the standard library has no safe hint yet")]
fn fetch(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 has this instruction, and it does not fault on any address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address)) }
}

#[cfg(not(target_arch = "x86_64"))]
fn fetch(_: usize) {}
