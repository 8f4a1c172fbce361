//! Adds games to a collection. One thread reads and replays them while another writes.

mod merge;
mod same_game;
mod sources;
mod writer;

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, SyncSender};

use damier_board::Variant;
use damier_pdn::text::{Encoding, Guesses};
use damier_pdn::{Entry, ReadError, Reader};
use serde::Serialize;
use sources::Names;
pub use sources::{Source, source_name};
use writer::{Incoming, Writer};

use crate::facts::Facts;
use crate::stored::StoredGame;
use crate::{Collection, Error};

/// The games on their way to the writer are at most this many parcels, each of about this many bytes.
const PARCELS: usize = 64;
const PARCEL_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct ImportOptions<'a> {
    /// The variant of games whose tags name none.
    pub variant: Variant,
    pub encoding: Encoding,
    /// Once this is set, the import keeps what it has read and ends.
    pub stop: Option<&'a AtomicBool>,
    /// This is called on the thread that reads.
    pub report: Option<&'a (dyn Fn(Event) + Sync)>,
}

pub enum Event<'a> {
    /// This many more bytes have been read.
    Read(u64),
    /// A game is bad, or has warnings.
    Problems {
        source: &'a str,
        entry: &'a Entry,
    },
    /// A source, or the rest of it, cannot be read.
    Unreadable {
        source: &'a str,
        cause: ReadError,
    },
    Guessed {
        source: &'a str,
        guesses: &'a Guesses,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Totals {
    pub added: u64,
    pub already_there: u64,
    pub bad: u64,
    /// The sources that could not be read to their end.
    pub unreadable: u64,
}

impl Collection {
    /// Imports games in batches, each of which is kept whole or not at all. After a failure or a kill, the same import
    /// adds the rest.
    pub fn import(&mut self, sources: Vec<Source>, options: &ImportOptions) -> Result<Totals, Error> {
        self.with_log(|collection| {
            let (sender, parcels) = mpsc::sync_channel(PARCELS);
            std::thread::scope(|scope| {
                let reading = scope.spawn(move || {
                    let mut feeder = Feeder { options, sender, totals: Totals::default(), has_failed: false };
                    for source in sources {
                        source.visit(&mut |names, input| feeder.read(names, input));
                    }
                    feeder.totals
                });
                let mut writer = Writer::new(collection);
                parcels.into_iter().flatten().try_for_each(|game| writer.add(game))?;
                let (added, already_there) = writer.finish()?;
                let read = reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                Ok(Totals { added, already_there, ..read })
            })
        })
    }
}

struct Feeder<'a> {
    options: &'a ImportOptions<'a>,
    sender: SyncSender<Vec<Incoming>>,
    totals: Totals,
    /// Whether the writer has gone.
    has_failed: bool,
}

impl Feeder<'_> {
    fn read(&mut self, names: &Names, input: io::Result<&mut dyn Read>) {
        if self.is_stopped() {
            return;
        }
        if let Err(cause) = input.map_err(ReadError::from).and_then(|input| self.read_games(names, input)) {
            self.totals.unreadable += 1;
            self.options.tell(Event::Unreadable { source: &names.shown, cause });
        }
    }

    fn read_games(&mut self, names: &Names, input: &mut dyn Read) -> Result<(), ReadError> {
        let (options, source) = (self.options, Arc::<str>::from(names.stored.as_str()));
        let mut reader = Reader::with_encoding(Counted(input, options), options.encoding).assuming(options.variant);
        let (mut parcel, mut bytes, mut outcome) = (Vec::new(), 0, Err(io::Error::other("it holds no game").into()));
        while !self.is_stopped()
            && let Some(entry) = reader.next()
        {
            outcome = Ok(());
            let Ok(entry) = entry.map_err(|error| outcome = Err(error)) else { break };
            if entry.record.is_err() || !entry.warnings.is_empty() {
                options.tell(Event::Problems { source: &names.shown, entry: &entry });
            }
            let Ok(record) = entry.record else {
                self.totals.bad += 1;
                continue;
            };
            let game = Incoming {
                facts: Facts::of(&record),
                game: StoredGame::of(record),
                source: Arc::clone(&source),
                number: entry.number,
            };
            bytes += game.bytes();
            parcel.push(game);
            if bytes >= PARCEL_BYTES {
                self.has_failed = self.sender.send(std::mem::take(&mut parcel)).is_err();
                bytes = 0;
            }
        }
        self.has_failed = self.sender.send(parcel).is_err();
        if !reader.guesses().0.is_empty() {
            options.tell(Event::Guessed { source: &names.shown, guesses: reader.guesses() });
        }
        outcome
    }

    fn is_stopped(&self) -> bool {
        self.has_failed || self.options.stop.is_some_and(|stop| stop.load(Relaxed))
    }
}

impl ImportOptions<'_> {
    fn tell(&self, event: Event) {
        if let Some(report) = self.report {
            report(event);
        }
    }
}

/// Reports the bytes that are read through it.
struct Counted<'a>(&'a mut dyn Read, &'a ImportOptions<'a>);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&bytes| self.1.tell(Event::Read(bytes as u64)))
    }
}
