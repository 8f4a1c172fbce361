//! Large slices at half a byte for each entry, which is all that a move that zeroes the distance needs.

use damier_endgame::layout::Layout;
use damier_endgame::placement::PerGroup;
use damier_endgame::value::Value;
use rayon::prelude::*;

/// The results of one side's entries, captures included.
pub struct Results {
    pub layout: Layout,
    pairs: Vec<u8>,
}

impl Results {
    pub fn new(layout: Layout, bytes: &[u8]) -> Self {
        let code_of = |byte: usize| Value::RESULTS.binary_search(&Value::unmarked(byte as u8).at_distance(1));
        let codes: [u8; 256] = std::array::from_fn(|byte| code_of(byte).unwrap_or(0) as u8);
        let pack = |pair: &[u8]| pair.iter().rfold(0, |packed, &byte| packed << 4 | codes[usize::from(byte)]);
        Self { layout, pairs: bytes.par_chunks(2).map(pack).collect() }
    }

    /// The result at distance 1, if the position is in this slice.
    #[inline(always)]
    pub fn get(&self, ranks: PerGroup<usize>) -> Option<Value> {
        let index = self.layout.index(ranks)?;
        Some(Value::RESULTS[usize::from(self.pairs[index / 2] >> (4 * (index % 2)) & 15)])
    }
}
