//! Functional coverage: the things that can happen in a network, and which of them a run has seen.

mod points;
mod sampler;

pub use points::Point;
pub use sampler::Sampler;
