//! Lazy loading: a large file is mapped and its checksum verified only when a probe first needs it.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use crate::table::Table;
use crate::{Slice, UnusableFile, directory};

/// Whether a probe waits for a file that has not been loaded yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// The probe loads the file itself, so that its answer never depends on timing.
    Yes,
    /// A background thread loads the file, and probes of its positions fail until then.
    No,
}

type Listener = Box<dyn Fn(UnusableFile) + Send + Sync>;

/// The loading queue that the lazy tables of one `Tablebases` share. Its thread runs until the queue is empty.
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

    pub fn wait(&self, timeout: Duration) {
        let queue = self.queue();
        // A timed wait needs a clock, which WebAssembly lacks. Its queue is always empty.
        if !queue.is_empty() {
            drop(self.emptied.wait_timeout_while(queue, timeout, |queue| !queue.is_empty()));
        }
    }
}

pub struct LazyTable {
    dir: PathBuf,
    slice: Slice,
    /// Set once loading has been tried, to `None` if the file turned out to be unusable.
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
