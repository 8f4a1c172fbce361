//! The WDL values of large slices, at half a byte for each entry. A zeroing move needs no distance from its successor.

use damier_endgame::layout::Layout;
use damier_endgame::placement::PerGroup;
use damier_endgame::value::Value;
use rayon::prelude::*;

/// The WDL values of one side's entries, positions with a capture included.
pub struct PackedWdl {
    pub layout: Layout,
    pairs: Vec<u8>,
}

impl PackedWdl {
    pub fn new(layout: Layout, bytes: &[u8]) -> Self {
        let code_of = |byte: usize| Value::ALL_WDL.binary_search(&Value::unflagged(byte as u8).at_distance(1));
        let codes: [u8; 256] = std::array::from_fn(|byte| code_of(byte).unwrap_or(0) as u8);
        let pack = |pair: &[u8]| pair.iter().rfold(0, |packed, &byte| packed << 4 | codes[usize::from(byte)]);
        Self { layout, pairs: bytes.par_chunks(2).map(pack).collect() }
    }

    /// The WDL value, with a distance of 1, if the position is in this slice.
    #[inline(always)]
    pub fn get(&self, ranks: PerGroup<usize>) -> Option<Value> {
        let index = self.layout.index(ranks)?;
        Some(Value::ALL_WDL[usize::from(self.pairs[index / 2] >> (4 * (index % 2)) & 15)])
    }
}
