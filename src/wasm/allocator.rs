//! Has the memory grow in large steps. By itself it grows by 64 KB, and in a large vault those steps, each of which may
//! start JavaScript's garbage collector, take longer than the work.

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;

const PAGE_BYTES: usize = 64 << 10;
/// The memory grows by one part in this many.
const STEP: usize = 24;

struct InLargeSteps;

#[global_allocator]
static ALLOCATOR: InLargeSteps = InLargeSteps;

/// Runs `allocate`. If that made the memory grow, it takes more and gives it back, for the allocator to keep.
#[inline(always)]
fn with_room(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let pages = memory_size::<0>();
    let block = allocate();
    if memory_size::<0>() != pages {
        make_room(pages * PAGE_BYTES / STEP);
    }
    block
}

#[cold]
fn make_room(bytes: usize) {
    let Ok(layout) = Layout::from_size_align(bytes.max(PAGE_BYTES), 8) else {
        return;
    };
    // SAFETY: the layout is not empty, and the block is freed with the layout that it was made with.
    unsafe {
        let room = std::hint::black_box(System.alloc(layout));
        if !room.is_null() {
            System.dealloc(room, layout);
        }
    }
}

// SAFETY: each method passes its arguments on to the system's allocator, and returns what that gave.
unsafe impl GlobalAlloc for InLargeSteps {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        with_room(|| unsafe { System.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        with_room(|| unsafe { System.realloc(block, layout, size) })
    }
}
