//! Files that are checked when they are first needed.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use crate::table::Table;
use crate::{LeftOut, Slice, directory};

/// What a probe does about a file that has not been checked yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// It checks the file, so that its answer never depends on timing.
    Yes,
    /// It has another thread check the file, and knows nothing of its positions until then.
    No,
}

type Listener = Box<dyn Fn(LeftOut) + Send + Sync>;

/// What the lazy tables of one set share. Its one thread lives for as long as the queue holds something.
#[derive(Default)]
pub struct Loader {
    pub listener: OnceLock<Listener>,
    queue: Mutex<VecDeque<Arc<LazyTable>>>,
    emptied: Condvar,
}

impl Loader {
    fn queue(&self) -> MutexGuard<'_, VecDeque<Arc<LazyTable>>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let mut queue = self.queue();
        while let Some(table) = queue.front().cloned() {
            drop(queue);
            table.load();
            queue = self.queue();
            queue.pop_front();
        }
        self.emptied.notify_all();
    }

    pub fn wait(&self, at_most: Duration) {
        let queue = self.queue();
        // WebAssembly has no clock, and never anything in the queue.
        if !queue.is_empty() {
            drop(self.emptied.wait_timeout_while(queue, at_most, |queue| !queue.is_empty()));
        }
    }
}

pub struct LazyTable {
    dir: PathBuf,
    slice: Slice,
    /// `None` inside if the file turned out to be unfit.
    table: OnceLock<Option<Table>>,
    is_queued: AtomicBool,
    loader: Arc<Loader>,
}

impl LazyTable {
    pub fn new(dir: PathBuf, slice: Slice, loader: Arc<Loader>) -> Self {
        Self { dir, slice, table: OnceLock::new(), is_queued: AtomicBool::new(false), loader }
    }

    #[inline(always)]
    pub fn get(self: &Arc<Self>, wait: Wait) -> Option<&Table> {
        match (self.table.get(), wait) {
            (Some(table), _) => table.as_ref(),
            (None, Wait::Yes) => self.load(),
            (None, Wait::No) => {
                self.enqueue();
                None
            }
        }
    }

    #[cold]
    fn load(&self) -> Option<&Table> {
        let report = |file| self.loader.listener.get().map(|listener| listener(file));
        self.table.get_or_init(|| directory::load(&self.dir, self.slice).map_err(report).ok()).as_ref()
    }

    #[cold]
    fn enqueue(self: &Arc<Self>) {
        if self.is_queued.load(Relaxed) || self.is_queued.swap(true, Relaxed) {
            return;
        }
        let mut queue = self.loader.queue();
        queue.push_back(Arc::clone(self));
        if queue.len() == 1 {
            drop(queue);
            let loader = Arc::clone(&self.loader);
            if std::thread::Builder::new().spawn(move || loader.work()).is_err() {
                self.loader.work();
            }
        }
    }
}
