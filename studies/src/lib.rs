//! Studies of a network that building it has no need of: the metrics of its graph, the permutations
//! that it passes, how another graph maps onto it, and random configs. Nothing here does I/O.

pub mod embedding;
pub mod metrics;
pub mod permutation;
mod random_config;

pub use random_config::random_config;
