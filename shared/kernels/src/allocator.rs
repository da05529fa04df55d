//! Tunes the allocators for the large buffers of training.

/// By default they return large blocks to the system, and each step then faults them in anew.
pub fn keep_freed_memory() {
    #[cfg(all(feature = "mimalloc", not(target_family = "wasm")))]
    // SAFETY: it only stores a number, and the allocator works with either value at any time.
    unsafe {
        libmimalloc_sys::mi_option_set(libmimalloc_sys::mi_option_purge_delay, -1);
    }
    // libtorch's tensors come from glibc.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: mallopt only sets the allocator's tuning, under its own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, libc::c_int::MAX);
    }
}
