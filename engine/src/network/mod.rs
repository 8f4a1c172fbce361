//! The evaluation: a small integer network. Its body is [`Deep`] or [`Flat`], and turns a position into activations.
//! Its [`Head`] weighs those into a logit.

mod built_in;
mod calibration;
pub mod deep;
mod evaluator;
mod file;
pub mod flat;
mod head;
mod header;
pub mod inputs;

use std::sync::{Arc, OnceLock};

pub use calibration::Calibration;
use damier_board::Variant;
use deep::Deep;
pub use evaluator::Evaluator;
pub use file::{FileChecksum, NetworkError};
pub(crate) use flat::Anchor;
use flat::Flat;
pub use head::Head;
use inputs::OUTPUTS;

/// An output weight's value for 1.
pub const OUTPUT_SCALE: i32 = 128;
/// What a logit of 1 sums to.
pub const LOGIT_SCALE: i32 = flat::INPUT_SCALE * OUTPUT_SCALE;
/// The score of a logit of 1: a side with this score expects 73% of the points.
pub const SCORE_PER_LOGIT: i32 = 50;
/// An activation times a weight of this size still fits 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// A width is a multiple of this: as many units as eight AVX2 registers hold.
pub const BLOCK: usize = 128;
pub const MAX_WIDTH: usize = 4096;

/// A network as it is trained and stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    pub variant: Variant,
    pub calibration: Calibration,
    pub body: Body,
    pub head: Head,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Flat(Flat),
    Deep(Deep),
}

impl Body {
    /// The units of the first layer, in each view if there are two.
    pub fn width(&self) -> usize {
        match self {
            Self::Flat(flat) => flat.width,
            Self::Deep(deep) => deep.width,
        }
    }

    /// The activations that a head weighs.
    fn units(&self) -> usize {
        match self {
            Self::Flat(flat) => 2 * flat.width,
            Self::Deep(deep) => deep.width + deep::SECOND,
        }
    }
}

impl Weights {
    /// The normal game's.
    pub fn material() -> Self {
        Self::material_for(Variant::Normal)
    }

    /// A network that counts material and nothing else, with a king worth three men: where learning starts.
    pub fn material_for(variant: Variant) -> Self {
        let man = LOGIT_SCALE * if variant.material_is_asset() { 100 } else { -100 } / SCORE_PER_LOGIT;
        let body = Body::Flat(Flat::zeros(BLOCK, false));
        Self {
            variant: variant.plays_like(),
            calibration: if variant == Variant::Normal { Calibration::IMPLIED } else { Calibration::NONE },
            head: Head { outputs: vec![0; OUTPUTS * body.units()], direct: vec![[0, man, 3 * man]; OUTPUTS] },
            body,
        }
    }

    pub fn check_width(width: usize) -> Result<(), NetworkError> {
        let fits = width.is_multiple_of(BLOCK) && (BLOCK..=MAX_WIDTH).contains(&width);
        if fits { Ok(()) } else { Err(NetworkError::Width(width)) }
    }

    fn check(&self) -> Result<(), NetworkError> {
        Self::check_width(self.body.width())?;
        match &self.body {
            Body::Flat(flat) => flat.check()?,
            Body::Deep(deep) => deep.check()?,
        }
        self.head.check(self.body.units())
    }
}

fn check_range<'a>(weights: impl IntoIterator<Item = &'a i16>, limit: i16) -> Result<(), NetworkError> {
    if weights.into_iter().all(|weight| (-limit..=limit).contains(weight)) { Ok(()) } else { Err(NetworkError::Range) }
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

/// A body laid out for evaluation.
#[derive(Debug)]
enum Layout {
    Flat(Arc<flat::Stages>),
    Deep(Arc<deep::Layers>),
}

/// Weights that are sound, for threads to share.
#[derive(Debug)]
pub struct Network {
    weights: Weights,
    /// `None` if the network was not read from a file.
    source: Option<FileChecksum>,
    /// Made by the first evaluator, since a deep one takes time and memory.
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

    /// Whether it has learned the rules of this variant.
    pub fn serves(&self, variant: Variant) -> bool {
        self.variant() == variant.plays_like()
    }

    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| match &self.weights.body {
            Body::Flat(flat) => Layout::Flat(flat.stages()),
            Body::Deep(deep) => Layout::Deep(Arc::new(deep::Layers::new(deep))),
        })
    }
}
