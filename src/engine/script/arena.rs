//! A heap in one block of memory. All of QuickJS's state lives in it, the allocator's own
//! included, so copying the used part out and back in rewinds a program to an earlier step.

use std::{
    alloc::{self, Layout},
    cell::Cell,
    ptr::{self, NonNull},
    rc::Rc,
};

use rquickjs::allocator::Allocator;

/// The memory limit of a program. Pages that it never touches cost nothing.
const CAPACITY: usize = 64 * 1024 * 1024;
/// The header of each allocation: its size, padded to keep the payload aligned.
const HEADER_BYTES: usize = 16;
const SMALLEST: usize = 64;
const CLASSES: usize = 4 * (CAPACITY.ilog2() as usize + 1);
/// The size from which filling an allocation is work that takes time in Node too.
const LARGE: usize = 32 * 1024;
const LAYOUT: Layout = match Layout::from_size_align(CAPACITY, HEADER_BYTES) {
    Ok(layout) => layout,
    Err(_) => panic!("the capacity is far below isize::MAX"),
};

/// The allocator's own state. It stands at the start of the arena, so it is rewound with the heap.
#[repr(C, align(16))]
struct Bookkeeping {
    used: usize,
    /// The first free block of each size class; each free block points to the next.
    free: [*mut u8; CLASSES],
}

/// The block of memory, with a bump allocator that reuses freed allocations by size class.
pub struct Arena {
    block: NonNull<u8>,
    exhausted: Cell<bool>,
    large_bytes: Cell<usize>,
}

/// Rounds up to one of four sizes per power of two. Returns that size and the number of its class.
fn size_class(size: usize) -> (usize, usize) {
    let size = size.max(SMALLEST);
    let rounded = size.next_multiple_of(1 << (size.ilog2() - 2));
    let power = rounded.ilog2() as usize;
    (rounded, 4 * power + (rounded >> (power - 2)) % 4)
}

impl Arena {
    pub fn new() -> Self {
        // SAFETY: the layout is not empty, and it is large and aligned enough for the bookkeeping.
        let block = unsafe {
            let block = NonNull::new(alloc::alloc(LAYOUT))
                .unwrap_or_else(|| alloc::handle_alloc_error(LAYOUT));
            block.cast().write(Bookkeeping {
                used: size_of::<Bookkeeping>(),
                free: [ptr::null_mut(); CLASSES],
            });
            block
        };
        Self {
            block,
            exhausted: Cell::new(false),
            large_bytes: Cell::new(0),
        }
    }

    fn bookkeeping(&self) -> *mut Bookkeeping {
        self.block.as_ptr().cast()
    }

    pub fn used(&self) -> usize {
        // SAFETY: `new` wrote the bookkeeping.
        unsafe { (*self.bookkeeping()).used }
    }

    /// Whether an allocation has failed since the last `restore`.
    pub fn is_exhausted(&self) -> bool {
        self.exhausted.get()
    }

    /// The bytes handed out in large blocks since the last call.
    pub fn take_large_bytes(&self) -> usize {
        self.large_bytes.take()
    }

    /// Copies the used part into `image`.
    pub fn save(&self, image: &mut Image) {
        image.0.clear();
        // SAFETY: the used part lies within the block, and `MaybeUninit` allows its unwritten gaps.
        let used = unsafe { std::slice::from_raw_parts(self.block.as_ptr().cast(), self.used()) };
        image.0.extend_from_slice(used);
    }

    /// Rewinds the heap to a saved image.
    ///
    /// # Safety
    /// The image must come from this arena, no QuickJS call may be under way, and Rust must hold
    /// exactly the references into the heap that it held when the image was saved.
    pub unsafe fn restore(&self, image: &Image) {
        // SAFETY: an image is never longer than the block that it was copied from.
        unsafe {
            ptr::copy_nonoverlapping(image.0.as_ptr(), self.block.as_ptr().cast(), image.0.len())
        };
        self.exhausted.set(false);
        self.large_bytes.set(0);
    }

    fn allocate(&self, size: usize) -> *mut u8 {
        let (size, class) = size_class(size.min(CAPACITY));
        if size >= LARGE {
            self.large_bytes.set(self.large_bytes.get() + size);
        }
        // SAFETY: the bookkeeping is only reached from this thread, a free block holds the address of
        // the next one, and a new block is checked to fit.
        unsafe {
            let bookkeeping = &mut *self.bookkeeping();
            let reused = bookkeeping.free[class];
            if !reused.is_null() {
                bookkeeping.free[class] = reused.cast::<*mut u8>().read();
                return reused;
            }
            if bookkeeping.used + HEADER_BYTES + size > CAPACITY {
                self.exhausted.set(true);
                return ptr::null_mut();
            }
            let header = self.block.as_ptr().add(bookkeeping.used);
            bookkeeping.used += HEADER_BYTES + size;
            header.cast::<usize>().write(size);
            header.add(HEADER_BYTES)
        }
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        // SAFETY: `new` allocated the block with this layout.
        unsafe { alloc::dealloc(self.block.as_ptr(), LAYOUT) }
    }
}

/// A copy of an arena's used part.
#[derive(Default)]
pub struct Image(Vec<std::mem::MaybeUninit<u8>>);

impl Image {
    pub fn size(&self) -> usize {
        self.0.len()
    }
}

/// Lets QuickJS allocate from an arena.
pub struct ArenaAllocator(pub Rc<Arena>);

// SAFETY: blocks are 16-aligned, never overlap, and are at least as large as was asked.
unsafe impl Allocator for ArenaAllocator {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        self.0.allocate(size)
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        let size = count.saturating_mul(size);
        let block = self.0.allocate(size);
        if !block.is_null() {
            // SAFETY: the block has at least `size` bytes.
            unsafe { block.write_bytes(0, size) };
        }
        block
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        // SAFETY: the caller passes a block of this arena, which is large enough for a pointer.
        unsafe {
            let (_, class) = size_class(Self::usable_size(block));
            let list = &mut (*self.0.bookkeeping()).free[class];
            block.cast::<*mut u8>().write(*list);
            *list = block;
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        // SAFETY: the caller passes a block of this arena, and the new one is another, larger block.
        unsafe {
            let old_size = Self::usable_size(block);
            if size <= old_size {
                return block;
            }
            let moved = self.0.allocate(size);
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, old_size);
                self.dealloc(block);
            }
            moved
        }
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        // SAFETY: every block of an arena follows its header.
        unsafe { block.sub(HEADER_BYTES).cast::<usize>().read() }
    }
}
