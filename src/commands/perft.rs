//! `damier perft`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, ensure};
use damier_board::Position;
use damier_perft::suite::{self, Case};
use damier_perft::{MOST_DEPTH, Perft, PerftError, Settings, WHOLE};
use damier_protocol::text;
use damier_system::file::read_limited;
use indicatif::{HumanCount, ProgressBar};

use crate::{flags, terminal};

const MOST_HASH_MIB: i64 = 1 << 20;
const MOST_SUITE_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// The number of plies
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MOST_DEPTH)))]
    depth: u32,
    #[command(flatten)]
    start: flags::Fen,
    /// Give the count below each first move too
    #[arg(long)]
    divide: bool,
    /// Check a file of lines "FEN count1 count2 ...", up to DEPTH
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fen", "divide"])]
    suite: Option<PathBuf>,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = flags::thread_count())]
    threads: Option<usize>,
    /// The size of the cache in MiB; 0 for none
    #[arg(long, value_name = "MIB", default_value_t = 128, value_parser = clap::value_parser!(u32).range(..=MOST_HASH_MIB))]
    hash: u32,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let perft = Perft::new(Settings {
        threads: args.threads.unwrap_or_else(flags::all_cores),
        cache_bytes: (args.hash as usize).saturating_mul(1 << 20),
        ..Settings::default()
    })?;
    if let Some(path) = &args.suite {
        return check_suite(&perft, path, args.depth);
    }
    count(&perft, &args.start.position()?, args.depth, args.divide)?;
    Ok(ExitCode::SUCCESS)
}

fn count(perft: &Perft, position: &Position, depth: u32, divide: bool) -> anyhow::Result<()> {
    let progress = Progress::new();
    let advance = |share| progress.advance(share);
    let (mut parts, leaves) = if divide && depth > 0 {
        let parts = perft.divide(position, depth, &advance)?;
        let leaves = damier_perft::total(&parts)?;
        (parts, leaves)
    } else {
        (Vec::new(), perft.count(position, depth, &advance)?)
    };
    let seconds = progress.bar.elapsed().as_secs_f64();
    drop(progress);

    if io::stderr().is_terminal() {
        writeln!(io::stderr(), "{seconds:.3} s, {} leaves a second", HumanCount((leaves as f64 / seconds) as u64))?;
    }
    let mut out = io::stdout().lock();
    parts.sort_by_key(|&(mv, _)| (mv.origin(), mv.target(), mv.victims().bits()));
    for (mv, leaves) in parts {
        writeln!(out, "{mv} {leaves}")?;
    }
    Ok(writeln!(out, "{leaves}")?)
}

fn check_suite(perft: &Perft, path: &Path, depth: u32) -> anyhow::Result<ExitCode> {
    ensure!(depth > 0, "a suite's counts begin at depth 1, so depth 0 would check nothing");
    let bytes = read_limited(path, MOST_SUITE_BYTES).with_context(|| format!("cannot read {}", path.display()))?;
    let text = text::decode(&bytes);
    // A first pass refuses a bad file before any counting, and weighs the work for the bar.
    let mut all_leaves = 0.0;
    for case in suite::cases(&text) {
        let case = case.with_context(|| path.display().to_string())?;
        all_leaves += case.counts.iter().take(depth as usize).map(|&count| count as f64 + 1.0).sum::<f64>();
    }
    ensure!(all_leaves > 0.0, "{} holds no line such as \"W:W31-50:B1-20 9 81 658\"", path.display());

    let (progress, mut passed, mut failed) = (Progress::new(), 0, 0);
    for case in suite::cases(&text).flatten() {
        let advance = |share, expected| progress.advance((share as f64 * (expected as f64 / all_leaves)) as u64);
        let place = || format!("{}: line {}", path.display(), case.line);
        match first_mismatch(perft, &case, depth, &advance).with_context(place)? {
            Some(mismatch) => {
                failed += 1;
                progress.bar.suspend(|| writeln!(io::stdout(), "{}: {mismatch}", place()))?;
            }
            None => passed += 1,
        }
    }
    drop(progress);
    writeln!(io::stdout(), "{passed} passed, {failed} failed")?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// `advance` is told a finished share of one count, and what that count should be.
fn first_mismatch(
    perft: &Perft,
    case: &Case,
    most_depth: u32,
    advance: &(dyn Fn(u64, u64) + Sync),
) -> Result<Option<String>, PerftError> {
    for (depth, &expected) in (1..=most_depth).zip(&case.counts) {
        let counted = perft.count(&case.position, depth, &|share| advance(share, expected))?;
        if counted != expected {
            return Ok(Some(format!("{} at depth {depth}: expected {expected}, counted {counted}", case.position)));
        }
    }
    Ok(None)
}

/// A bar that appears only once a run has proved long.
struct Progress {
    bar: ProgressBar,
    done: AtomicU64,
}

impl Progress {
    const PARTS: u64 = 1000;
    const DELAY: Duration = Duration::from_millis(500);

    fn new() -> Self {
        Self { bar: terminal::progress_bar(Self::PARTS, "parts"), done: AtomicU64::new(0) }
    }

    fn advance(&self, share: u64) {
        let done = self.done.fetch_add(share, Ordering::Relaxed) + share;
        if !self.bar.is_hidden() && self.bar.elapsed() > Self::DELAY {
            self.bar.set_position(done * Self::PARTS / WHOLE);
        }
    }
}
