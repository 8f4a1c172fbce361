//! Compresses a solved slice. It uses no floating point, so every machine writes the same bytes.

use std::cmp::Reverse;
use std::collections::HashMap;

use damier_board::Side;
use damier_endgame::layout::{Layout, Order};
use damier_endgame::placement::Group;
use damier_endgame::runs::{self, CODES, Dictionary, Run};
use damier_endgame::value::{NOT_STORED, Value};
use rayon::prelude::*;

use crate::entries::gather;
use crate::unpacked::Unpacked;

/// The symbol of an entry that is never read, which can therefore extend any run.
const DONT_CARE: u8 = u8::MAX;
/// The entries that a thread codes at a time, and so the longest run.
const CHUNK: usize = 1 << 18;
/// The number of consecutive entries in one sample.
const SAMPLE_LENGTH: usize = 2048;

/// Encodes the four columns of a slice's file: WDL and distance, for each side to move.
pub fn pack(solved: &Unpacked) -> Vec<u8> {
    let result = |value: Value| value.at_distance(1).0;
    let distance = |value: Value| value.distance().unwrap_or(DONT_CARE);
    let columns: Vec<Vec<u8>> = (Side::BOTH.par_iter())
        .flat_map(|&turn| {
            let bytes = &solved.by_turn[turn as usize];
            [ColumnSource::new(solved.layout, bytes, result), ColumnSource::new(solved.layout, bytes, distance)]
        })
        .map(|source| source.column())
        .collect();
    columns.concat()
}

/// One side's entries, with the mapping from their bytes to the symbols of one column.
struct ColumnSource<'a> {
    layout: Layout,
    bytes: &'a [u8],
    symbols: [u8; 256],
}

impl<'a> ColumnSource<'a> {
    fn new(layout: Layout, bytes: &'a [u8], symbol: impl Fn(Value) -> u8) -> Self {
        let symbols =
            std::array::from_fn(|byte| if byte as u8 >= NOT_STORED { DONT_CARE } else { symbol(Value(byte as u8)) });
        Self { layout, bytes, symbols }
    }

    fn column(&self) -> Vec<u8> {
        let count_runs = |layout: &Layout| self.sample(layout, 200).len();
        let layouts = orders(&self.layout).into_iter().map(|order| self.layout.reordered(order));
        let layout = layouts.min_by_key(count_runs).unwrap_or(self.layout);
        let encoder = Encoder::new(&self.symbols_in_use(), &self.sample(&layout, 2000));
        let chunks = (0..layout.len()).into_par_iter().step_by(CHUNK);
        let codes: Vec<Vec<u8>> = chunks.map(|start| encoder.encode(&self.read(&layout, start, CHUNK))).collect();
        let mut column = layout.order.map(|group| group as u8).to_vec();
        runs::write(&encoder.dictionary, &codes.concat(), &mut column);
        column
    }

    fn read(&self, layout: &Layout, start: usize, max: usize) -> Vec<u8> {
        let mut symbols = vec![0; max.min(layout.len() - start)];
        gather(layout, start, &mut symbols, &self.layout, self.bytes);
        for symbol in &mut symbols {
            *symbol = self.symbols[usize::from(*symbol)];
        }
        symbols
    }

    /// The runs in some samples of the column, which are spread evenly by multiples of the golden ratio.
    fn sample(&self, layout: &Layout, max_samples: usize) -> Vec<Run> {
        let samples = (layout.len() / SAMPLE_LENGTH / 8).clamp(1, max_samples) as u32;
        let starts = (0..samples).map(|sample| u64::from(sample.wrapping_mul(0x9e37_79b9)) * layout.len() as u64);
        let mut runs = Vec::new();
        for start in starts {
            let mut from = 0;
            for_each_run(&self.read(layout, (start >> 32) as usize, SAMPLE_LENGTH), |symbol, _, may_end| {
                runs.push(Run { symbol, length: (may_end - from) as u32 });
                from = may_end;
            });
        }
        runs
    }

    fn symbols_in_use(&self) -> Vec<u8> {
        let mut seen = [false; 256];
        for &byte in self.bytes {
            seen[usize::from(byte)] = true;
        }
        let mut symbols: Vec<u8> = (0..256).filter(|&byte| seen[byte]).map(|byte| self.symbols[byte]).collect();
        symbols.retain(|&symbol| symbol != DONT_CARE);
        symbols.sort_unstable();
        symbols.dedup();
        if symbols.is_empty() { vec![0] } else { symbols }
    }
}

/// The orders of the groups that are worth trying. Groups without a piece make no difference, so they stay in front.
fn orders(layout: &Layout) -> Vec<Order> {
    let arrangement = |number: usize| -> Order { std::array::from_fn(|place| Group::ALL[number >> (2 * place) & 3]) };
    let is_order = |order: &Order| Group::ALL.iter().all(|group| order.contains(group));
    let place = |&group: &Group| if layout.sizes[group as usize] == 1 { group as usize } else { Group::ALL.len() };
    (0..256).map(arrangement).filter(|order| is_order(order) && order.is_sorted_by_key(place)).collect()
}

/// Calls `visit` with each run's symbol and its earliest and latest end, between which all entries are don't-cares.
fn for_each_run(symbols: &[u8], mut visit: impl FnMut(u8, usize, usize)) {
    let Some(mut start) = symbols.iter().position(|&symbol| symbol != DONT_CARE) else { return };
    while let Some(&symbol) = symbols.get(start) {
        let rest = &symbols[start..];
        // `DONT_CARE` has every bit set, so the minimum is zero if `next` is either it or the run's symbol.
        let length = rest.iter().position(|&next| (next ^ symbol).min(!next) != 0).unwrap_or(rest.len());
        let needed = rest[..length].iter().rposition(|&next| next != DONT_CARE).map_or(1, |last| last + 1);
        visit(symbol, start + needed, start + length);
        start += length;
    }
}

struct Encoder {
    /// The first `used` entries are sorted, so that the runs of one symbol follow each other, shortest first.
    dictionary: Dictionary,
    used: usize,
    /// The symbol that encodes a chunk in which every entry is a don't-care.
    filler: u8,
}

impl Encoder {
    /// Gives each symbol a run of 1 and the commonest symbols long runs. Other codes go to the sample's commonest runs.
    fn new(symbols: &[u8], sample: &[Run]) -> Self {
        let (mut coverage, mut frequency) = ([0u64; 256], HashMap::<Run, u32>::new());
        for &run in sample {
            coverage[usize::from(run.symbol)] += u64::from(run.length);
            *frequency.entry(run).or_default() += 1;
        }
        let mut symbols = symbols.to_vec();
        symbols.sort_by_key(|&symbol| Reverse(coverage[usize::from(symbol)]));
        let mut frequent: Vec<Run> = frequency.keys().copied().collect();
        frequent.sort_by_key(|run| (Reverse(frequency[run]), *run));

        let single = symbols.iter().map(|&symbol| Run { symbol, length: 1 });
        let long = |(&symbol, step): (&u8, usize)| {
            (1..=CHUNK.ilog2()).step_by(step).map(move |power| Run { symbol, length: 1 << power })
        };
        let mut chosen = Vec::new();
        for run in single.chain(symbols.iter().zip([1, 1, 2]).flat_map(long)).chain(frequent) {
            if chosen.len() < CODES && !chosen.contains(&run) {
                chosen.push(run);
            }
        }
        chosen.sort_unstable();
        let dictionary = std::array::from_fn(|code| chosen.get(code).copied().unwrap_or_default());
        Self { dictionary, used: chosen.len(), filler: symbols[0] }
    }

    fn encode(&self, symbols: &[u8]) -> Vec<u8> {
        let (mut codes, mut covered) = (Vec::new(), 0);
        let mut cover = |symbol: u8, must_reach: usize, may_reach: usize| {
            while covered < must_reach {
                let longest = Run { symbol, length: (may_reach - covered) as u32 };
                let code = self.dictionary[..self.used].partition_point(|run| *run <= longest) - 1;
                codes.push(code as u8);
                covered += self.dictionary[code].length as usize;
            }
        };
        for_each_run(symbols, &mut cover);
        cover(self.filler, symbols.len(), symbols.len());
        codes
    }
}
