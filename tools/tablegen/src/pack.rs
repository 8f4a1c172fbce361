//! Compresses a solved slice. Only whole numbers decide anything, so every machine writes the same bytes.

use std::cmp::Reverse;
use std::collections::HashMap;

use damier_board::Side;
use damier_endgame::layout::{Layout, Order};
use damier_endgame::placement::Group;
use damier_endgame::runs::{self, CODES, Dictionary, Run};
use damier_endgame::value::{FORCED, Value};
use rayon::prelude::*;

use crate::entries::gather;
use crate::unpacked::Unpacked;

/// The symbol of an entry that is never read, and so joins whichever run suits.
const ANY: u8 = u8::MAX;
/// The entries that a thread codes at a time, and so the longest run.
const CHUNK: usize = 1 << 18;
/// The length of one sampled stretch.
const STRETCH: usize = 2048;

/// The four columns of a slice's file.
pub fn pack(solved: &Unpacked) -> Vec<u8> {
    let result = |value: Value| value.at_distance(1).0;
    let distance = |value: Value| value.distance().unwrap_or(ANY);
    let columns: Vec<Vec<u8>> = (Side::BOTH.par_iter())
        .flat_map(|&turn| {
            let bytes = &solved.by_turn[turn as usize];
            [Source::new(solved.layout, bytes, result), Source::new(solved.layout, bytes, distance)]
        })
        .map(|source| source.column())
        .collect();
    columns.concat()
}

/// One side's entries, seen as the symbols of one column.
struct Source<'a> {
    layout: Layout,
    bytes: &'a [u8],
    symbols: [u8; 256],
}

impl<'a> Source<'a> {
    fn new(layout: Layout, bytes: &'a [u8], symbol: impl Fn(Value) -> u8) -> Self {
        let symbols = std::array::from_fn(|byte| if byte as u8 >= FORCED { ANY } else { symbol(Value(byte as u8)) });
        Self { layout, bytes, symbols }
    }

    fn column(&self) -> Vec<u8> {
        let count_runs = |layout: &Layout| self.sample(layout, 200).len();
        let layouts = orders(&self.layout).into_iter().map(|order| self.layout.reordered(order));
        let layout = layouts.min_by_key(count_runs).unwrap_or(self.layout);
        let coder = Coder::new(&self.symbols_in_use(), &self.sample(&layout, 2000));
        let chunks = (0..layout.len()).into_par_iter().step_by(CHUNK);
        let coded_chunks: Vec<Vec<u8>> = chunks.map(|start| coder.encode(&self.read(&layout, start, CHUNK))).collect();
        let mut column = layout.order.map(|group| group as u8).to_vec();
        runs::write(&coder.dictionary, &coded_chunks.concat(), &mut column);
        column
    }

    fn read(&self, layout: &Layout, start: usize, most: usize) -> Vec<u8> {
        let mut symbols = vec![0; most.min(layout.len() - start)];
        gather(layout, start, &mut symbols, &self.layout, self.bytes);
        for symbol in &mut symbols {
            *symbol = self.symbols[usize::from(*symbol)];
        }
        symbols
    }

    /// The runs in some stretches, which multiples of the golden ratio scatter evenly.
    fn sample(&self, layout: &Layout, most_stretches: usize) -> Vec<Run> {
        let stretches = (layout.len() / STRETCH / 8).clamp(1, most_stretches) as u32;
        let starts = (0..stretches).map(|stretch| u64::from(stretch.wrapping_mul(0x9e37_79b9)) * layout.len() as u64);
        let mut runs = Vec::new();
        for start in starts {
            let mut from = 0;
            for_each_run(&self.read(layout, (start >> 32) as usize, STRETCH), |symbol, _, may_end| {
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
        let mut symbols: Vec<u8> = self
            .symbols
            .into_iter()
            .zip(seen)
            .filter(|&(symbol, seen)| seen && symbol != ANY)
            .map(|(symbol, _)| symbol)
            .collect();
        symbols.sort_unstable();
        symbols.dedup();
        if symbols.is_empty() { vec![0] } else { symbols }
    }
}

/// The orders of the groups that differ in effect: those without a piece stay in front.
fn orders(layout: &Layout) -> Vec<Order> {
    let arrangement = |number: usize| -> Order { std::array::from_fn(|place| Group::ALL[number >> (2 * place) & 3]) };
    let is_order = |order: &Order| Group::ALL.iter().all(|group| order.contains(group));
    let place = |&group: &Group| if layout.sizes[group as usize] == 1 { group as usize } else { Group::ALL.len() };
    (0..256).map(arrangement).filter(|order| is_order(order) && order.is_sorted_by_key(place)).collect()
}

/// Calls `visit` with each run's symbol, the index before which it must not end, and the one where it must.
fn for_each_run(symbols: &[u8], mut visit: impl FnMut(u8, usize, usize)) {
    let Some(mut start) = symbols.iter().position(|&symbol| symbol != ANY) else { return };
    while let Some(&symbol) = symbols.get(start) {
        let rest = &symbols[start..];
        // `ANY` has every bit set, so one of the two differences is zero wherever the run goes on.
        let length = rest.iter().position(|&next| (next ^ symbol).min(!next) != 0).unwrap_or(rest.len());
        let needed = rest[..length].iter().rposition(|&next| next != ANY).map_or(1, |last| last + 1);
        visit(symbol, start + needed, start + length);
        start += length;
    }
}

struct Coder {
    /// Sorted as far as it is used, so that the runs of one symbol follow each other, shortest first.
    dictionary: Dictionary,
    used: usize,
    /// The symbol for a stretch in which nothing is ever read.
    filler: u8,
}

impl Coder {
    /// Every symbol gets a run of one, the commonest get long runs, and the rest goes to the sample's commonest runs.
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
