//! Holds an operation to its number of calls at a time, however many pieces of work it runs side by side.

use std::cell::{Cell, RefCell};
use std::task::{Poll, Waker};

pub(super) struct Turns {
    free: Cell<usize>,
    waiting: RefCell<Vec<Waker>>,
}

/// One call's place, which is free again when this is dropped.
pub(super) struct Turn<'a>(&'a Turns);

impl Turns {
    pub fn new(count: usize) -> Self {
        Self {
            free: Cell::new(count.max(1)),
            waiting: RefCell::default(),
        }
    }

    pub async fn take(&self) -> Turn<'_> {
        std::future::poll_fn(|context| {
            let Some(left) = self.free.get().checked_sub(1) else {
                self.waiting.borrow_mut().push(context.waker().clone());
                return Poll::Pending;
            };
            self.free.set(left);
            Poll::Ready(Turn(self))
        })
        .await
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.free.set(self.0.free.get() + 1);
        self.0.waiting.take().into_iter().for_each(Waker::wake);
    }
}
