//! Memory for a large output.

/// Most of the cost of appending is in touching fresh memory, which is far cheaper in huge pages.
pub fn make_room(bytes: &mut Vec<u8>, size: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    // Without the room, appending is only slower.
    if size < 4 * HUGE_PAGE || bytes.try_reserve(size).is_err() {
        return;
    }
    #[cfg(target_os = "linux")]
    {
        let spare = bytes.spare_capacity_mut();
        let start = spare.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let pages = &mut spare[start..];
        // SAFETY: the pages are the vector's own, and this advice changes none of their contents.
        unsafe { libc::madvise(pages.as_mut_ptr().cast(), pages.len() / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE) };
    }
}
