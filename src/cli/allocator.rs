//! Keeps the process near `--memory-limit`.
//!
//! Once glibc has freed a large block, it serves the next ones from heaps that it does not give back.
//! Two Sokoban searches under a limit of 50 MB then peaked at 118 MB, and with fixed thresholds at 61.

#[allow(unsafe_code, reason = "only mallopt fixes the thresholds")]
pub(super) fn return_large_blocks() {
    // SAFETY: these calls only set two numbers, and no other thread has started yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}
