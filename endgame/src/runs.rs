//! Run-length coding that can be read at any index without unpacking.
//!
//! Each code is a byte that stands for a run: a symbol and a length, from the stream's own dictionary. A stream has
//! these fields, in which a number is four little-endian bytes:
//!
//! | field | size |
//! |---|---|
//! | dictionary: for each code, 256 times its length plus its symbol | 256 numbers |
//! | the count of codes | 1 number |
//! | for every [`SPAN`]th index, the block that holds it | a number for each span |
//! | the index at which each block starts, and the end of the last | a number for each block, and 1 |
//! | the codes, in blocks of [`BLOCK`] | a byte each |

use std::ops::Range;

pub const CODES: usize = 256;
const BLOCK: usize = 32;
const SPAN: usize = 4096;
const NUMBER: usize = size_of::<u32>();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Run {
    pub symbol: u8,
    pub length: u32,
}

pub type Dictionary = [Run; CODES];

/// Appends the stream of these codes to `out`.
pub fn write(dictionary: &Dictionary, codes: &[u8], out: &mut Vec<u8>) {
    out.extend(dictionary.iter().flat_map(|run| (run.length << 8 | u32::from(run.symbol)).to_le_bytes()));
    out.extend((codes.len() as u32).to_le_bytes());
    out.extend(block_index(dictionary, codes));
    out.extend(codes);
}

/// Serialises the two arrays that lead from an index to its block: the block of each span, and the start of each block.
fn block_index(dictionary: &Dictionary, codes: &[u8]) -> Vec<u8> {
    let (mut blocks, mut starts, mut end) = (Vec::new(), vec![0], 0);
    for (block, codes) in (0..).zip(codes.chunks(BLOCK)) {
        end += codes.iter().map(|&code| dictionary[usize::from(code)].length as usize).sum::<usize>();
        blocks.resize(end.div_ceil(SPAN), block);
        starts.push(end as u32);
    }
    blocks.iter().chain(&starts).flat_map(|number| number.to_le_bytes()).collect()
}

#[inline(always)]
fn number_at(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}

/// A stream's dictionary, and the offsets of its other fields in the file.
#[derive(Debug)]
pub struct Stream {
    dictionary: Dictionary,
    len: usize,
    blocks: usize,
    starts: usize,
    codes: Range<usize>,
}

impl Stream {
    /// Finds the stream of `len` symbols that starts at `offset`, if it fits in `bytes`.
    pub fn locate(bytes: &[u8], offset: usize, len: usize) -> Option<Self> {
        let mut dictionary = [Run::default(); CODES];
        for (code, run) in dictionary.iter_mut().enumerate() {
            let number = number_at(bytes, offset + NUMBER * code)?;
            *run = Run { symbol: number as u8, length: (number >> 8) as u32 };
        }
        let code_count = number_at(bytes, offset + NUMBER * CODES).filter(|&count| count <= len)?;
        let blocks = offset + NUMBER * (CODES + 1);
        let starts = blocks + NUMBER * len.div_ceil(SPAN);
        let first_code = starts + NUMBER * (code_count.div_ceil(BLOCK) + 1);
        let codes = first_code..first_code + code_count;
        (codes.end <= bytes.len()).then_some(Self { dictionary, len, blocks, starts, codes })
    }

    pub fn end(&self) -> usize {
        self.codes.end
    }

    pub fn max_symbol(&self) -> u8 {
        self.dictionary.iter().map(|run| run.symbol).max().unwrap_or(0)
    }

    /// The symbol at an index; `None` only if the stream is malformed.
    #[inline(always)]
    pub fn get(&self, bytes: &[u8], index: usize) -> Option<u8> {
        let mut block = number_at(bytes, self.blocks + NUMBER * (index / SPAN))?;
        while number_at(bytes, self.starts + NUMBER * (block + 1))? <= index {
            block += 1;
        }
        let mut to_skip = index.checked_sub(number_at(bytes, self.starts + NUMBER * block)?)?;
        for &code in bytes.get(self.codes.start + BLOCK * block..self.codes.end)? {
            let run = self.dictionary[usize::from(code)];
            match to_skip.checked_sub(run.length as usize) {
                Some(rest) => to_skip = rest,
                None => return Some(run.symbol),
            }
        }
        None
    }

    /// Decodes all the symbols. `None` if the stream is malformed, so that [`get`](Self::get) could give other ones.
    pub fn unpack(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let codes = &bytes[self.codes.clone()];
        let runs = || codes.iter().map(|&code| self.dictionary[usize::from(code)]);
        if runs().map(|run| u64::from(run.length)).sum::<u64>() != self.len as u64
            || block_index(&self.dictionary, codes) != bytes[self.blocks..self.codes.start]
        {
            return None;
        }
        let mut symbols = Vec::with_capacity(self.len);
        runs().for_each(|run| symbols.resize(symbols.len() + run.length as usize, run.symbol));
        Some(symbols)
    }
}
