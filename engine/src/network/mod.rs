//! The evaluation: an NNUE, a small neural network in integer arithmetic.
//!
//! Its body turns a position into activations, and is one of two kinds. [`Deep`], which the built-in networks have,
//! looks up local patterns of men and has two layers. [`Flat`] is the classic NNUE with one incrementally updated layer.
//! The network's [`Head`], the output layer, turns the activations into the logit of the expected result, and two more
//! may give that score's [`Uncertainty`]. All choose their weights by the material: see [`inputs`].

mod built_in;
mod calibration;
pub mod deep;
mod evaluator;
mod file;
pub mod flat;
mod head;
mod header;
pub mod inputs;
mod uncertainty;

use std::sync::{Arc, OnceLock};

pub use calibration::Calibration;
use damier_board::Variant;
use deep::Deep;
pub use evaluator::{Evaluation, Evaluator};
pub use file::{FileChecksum, NetworkError};
pub(crate) use flat::Anchor;
use flat::Flat;
pub use head::Head;
use inputs::OUTPUT_BUCKETS;
pub use uncertainty::Uncertainty;

/// The quantisation scale of the output weights: the integer that stands for 1.0.
pub const OUTPUT_SCALE: i32 = 128;
/// The integer that stands for a logit of 1.0 in the output layer's sum.
pub const LOGIT_SCALE: i32 = flat::INPUT_SCALE * OUTPUT_SCALE;
/// The score of a logit of 1: a side with this score expects 73% of the points.
pub const SCORE_PER_LOGIT: i32 = 50;
/// The limit on output weights, which keeps a weight times a clipped accumulator value within 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// The number of units that are computed together, which fill eight AVX2 registers. Every width is a multiple of it.
pub const BLOCK: usize = 128;
pub const MAX_WIDTH: usize = 4096;

/// A network's quantised parameters, in the order in which a file stores them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    pub variant: Variant,
    pub calibration: Calibration,
    pub body: Body,
    pub head: Head,
    /// The heads for the upside and the downside of the [`Uncertainty`]. Only a deep body can have them.
    pub uncertainty: Option<[Head; 2]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Flat(Flat),
    Deep(Deep),
}

impl Body {
    /// The number of units in the feature transformer, which is the first layer. A flat body has this many for each
    /// perspective.
    pub fn width(&self) -> usize {
        match self {
            Self::Flat(flat) => flat.width,
            Self::Deep(deep) => deep.width,
        }
    }

    /// The number of activations that the body passes to the head.
    pub fn units(&self) -> usize {
        match self {
            Self::Flat(flat) => 2 * flat.width,
            Self::Deep(deep) => deep.width + deep::SECOND_WIDTH,
        }
    }
}

impl Weights {
    /// The material-only network of the normal game.
    pub fn material() -> Self {
        Self::material_for(Variant::Normal)
    }

    /// A network that only counts material, with a king worth three men. Training from nothing starts with it.
    pub fn material_for(variant: Variant) -> Self {
        let man = LOGIT_SCALE * if variant.material_is_asset() { 100 } else { -100 } / SCORE_PER_LOGIT;
        let body = Body::Flat(Flat::zeros(BLOCK, false));
        Self {
            variant: variant.plays_like(),
            calibration: if variant == Variant::Normal { Calibration::DEFAULT_IN_OLD_FILES } else { Calibration::NONE },
            head: Head {
                output_weights: vec![0; OUTPUT_BUCKETS * body.units()],
                direct: vec![[0, man, 3 * man]; OUTPUT_BUCKETS],
            },
            body,
            uncertainty: None,
        }
    }

    pub fn check_width(width: usize) -> Result<(), NetworkError> {
        let fits = width.is_multiple_of(BLOCK) && (BLOCK..=MAX_WIDTH).contains(&width);
        if fits { Ok(()) } else { Err(NetworkError::Width(width)) }
    }

    fn check(&self) -> Result<(), NetworkError> {
        Self::check_width(self.body.width())?;
        match &self.body {
            Body::Flat(_) if self.uncertainty.is_some() => return Err(NetworkError::Shape),
            Body::Flat(flat) => flat.check()?,
            Body::Deep(deep) => deep.check()?,
        }
        self.heads().try_for_each(|head| head.check(self.body.units()))
    }

    fn heads(&self) -> impl Iterator<Item = &Head> {
        std::iter::once(&self.head).chain(self.uncertainty.iter().flatten())
    }
}

fn check_range<'a>(weights: impl IntoIterator<Item = &'a i16>, limit: i16) -> Result<(), NetworkError> {
    if weights.into_iter().all(|weight| (-limit..=limit).contains(weight)) { Ok(()) } else { Err(NetworkError::Range) }
}

/// One value for each of [`BLOCK`] units, aligned for SIMD.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Block([i16; BLOCK]);

impl Block {
    const ZERO: Self = Self([0; BLOCK]);

    fn from_slice(values: &[i16]) -> Self {
        Self(std::array::from_fn(|unit| values[unit]))
    }
}

/// A body's weights, rearranged for fast evaluation.
#[derive(Debug)]
enum Layout {
    Flat(Arc<flat::LayerStacks>),
    Deep(Arc<deep::Layers>),
}

/// A network whose weights have been validated. Search threads share it, and each has an [`Evaluator`] of its own.
#[derive(Debug)]
pub struct Network {
    weights: Weights,
    /// `None` if the network was not read from a file.
    source: Option<FileChecksum>,
    /// Built when the first evaluator needs it, since expanding a deep body takes time and memory.
    layout: OnceLock<Layout>,
}

impl Network {
    /// Checks that the weights have the right shape, and that none is too large for the arithmetic.
    pub fn new(weights: Weights) -> Result<Self, NetworkError> {
        weights.check()?;
        Ok(Self { weights, source: None, layout: OnceLock::new() })
    }

    pub fn variant(&self) -> Variant {
        self.weights.variant
    }

    /// Whether the network was trained for this variant, or for one with the same rules.
    pub fn serves(&self, variant: Variant) -> bool {
        self.variant() == variant.plays_like()
    }

    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| match &self.weights.body {
            Body::Flat(flat) => Layout::Flat(flat.layer_stacks()),
            Body::Deep(deep) => Layout::Deep(Arc::new(deep::Layers::new(deep))),
        })
    }
}
