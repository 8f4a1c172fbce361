//! The evaluation: a small integer network, updated from one position to the next.
//!
//! Each side views the board from its own end. A view sums one row of weights for each piece into an accumulator,
//! whose clipped squares feed one of several outputs, chosen by the material. In a staged network the material also
//! chooses the rows, so it knows more and costs no more arithmetic. [`Patterns`] add to the output.

mod accumulators;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod built_in;
mod calibration;
mod evaluator;
mod file;
mod head;
mod header;
pub mod inputs;
mod patterns;
mod portable;

pub(crate) use accumulators::Anchor;
pub use calibration::Calibration;
use damier_board::Variant;
pub(crate) use evaluator::Contempt;
pub use evaluator::Evaluator;
pub use file::NetworkError;
pub use head::Head;
use inputs::{FEATURE_SLOTS, FEATURES, OUTPUTS};
pub use patterns::{FILLINGS, Fillings, PATTERN_SCALE, Patterns, WINDOWS};

/// An accumulator's value for an activation of 1.
pub const INPUT_SCALE: i32 = 255;
/// An output weight's value for 1.
pub const OUTPUT_SCALE: i32 = 128;
/// What a logit of 1 sums to.
pub const LOGIT_SCALE: i32 = INPUT_SCALE * OUTPUT_SCALE;
/// The score of a logit of 1: a side with this score expects 73% of the points.
pub const SCORE_PER_LOGIT: i32 = 50;
/// Fifty pieces and a bias of this size still fit an accumulator's 16 bits.
pub const MAX_INPUT_WEIGHT: i16 = 640;
/// An activation times a weight of this size still fits 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// A view's width is a multiple of this: as many units as eight AVX2 registers hold.
pub const BLOCK: usize = 128;
pub const MAX_WIDTH: usize = 4096;

/// A network as it is trained and stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    pub variant: Variant,
    pub calibration: Calibration,
    /// The units of one view.
    pub width: usize,
    /// Whether there is a hidden layer for each of [`inputs::STAGES`], or one for all.
    pub staged: bool,
    /// For each stage, and in it for each of [`FEATURES`], a row of `width`.
    pub inputs: Vec<i16>,
    /// For each stage, a row.
    pub biases: Vec<i16>,
    pub head: Head,
    pub patterns: Option<Patterns>,
    /// The heads that foretell a game against a weaker opponent: with the stronger side to move, and with the weaker.
    pub contempt: Option<[Head; 2]>,
}

impl Weights {
    /// The normal game's.
    pub fn material() -> Self {
        Self::material_for(Variant::Normal)
    }

    /// A network that counts material and nothing else, with a king worth three men: where learning starts.
    pub fn material_for(variant: Variant) -> Self {
        let man = LOGIT_SCALE * if variant.material_is_asset() { 100 } else { -100 } / SCORE_PER_LOGIT;
        Self {
            variant: variant.plays_like(),
            calibration: if variant == Variant::Normal { Calibration::IMPLIED } else { Calibration::NONE },
            width: BLOCK,
            staged: false,
            inputs: vec![0; FEATURES * BLOCK],
            biases: vec![0; BLOCK],
            head: Head { outputs: vec![0; OUTPUTS * 2 * BLOCK], direct: vec![[0, man, 3 * man]; OUTPUTS] },
            patterns: None,
            contempt: None,
        }
    }
}

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Block([i16; BLOCK]);

impl Block {
    const ZERO: Self = Self([0; BLOCK]);

    fn from_slice(values: &[i16]) -> Self {
        Self(std::array::from_fn(|unit| values[unit]))
    }
}

/// The hidden layer's weights for one block of units.
#[derive(Debug)]
struct Slice {
    /// By slot, as in [`inputs::slot_in_view`]. The slots of ghost squares are zero.
    inputs: [Block; FEATURE_SLOTS],
    bias: Block,
}

/// A network laid out for evaluation.
#[derive(Debug)]
pub struct Network {
    /// For each stage, its blocks of units.
    stages: Vec<Vec<Slice>>,
    weights: Weights,
}

impl Network {
    /// Checks that the weights have the right shape, and that no sum of them can overflow.
    pub fn new(weights: Weights) -> Result<Self, NetworkError> {
        weights.check()?;
        let row = |values: &[i16], row: usize, block: usize| {
            Block::from_slice(&values[row * weights.width + block * BLOCK..])
        };
        let slice = |stage: usize, block: usize| Slice {
            inputs: std::array::from_fn(|slot| {
                let feature = inputs::feature_in_slot(slot);
                feature.map_or(Block::ZERO, |feature| row(&weights.inputs, stage * FEATURES + feature, block))
            }),
            bias: row(&weights.biases, stage, block),
        };
        let stages = (0..inputs::stages(weights.staged))
            .map(|stage| (0..weights.width / BLOCK).map(|block| slice(stage, block)).collect())
            .collect();
        Ok(Self { stages, weights })
    }

    pub fn variant(&self) -> Variant {
        self.weights.variant
    }

    /// Whether it has learned the rules of this variant.
    pub fn serves(&self, variant: Variant) -> bool {
        self.variant() == variant.plays_like()
    }

    pub fn weights(&self) -> &Weights {
        &self.weights
    }
}
