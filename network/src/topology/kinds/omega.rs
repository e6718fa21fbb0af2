//! Stages of 2x2 switches that are joined by shuffles.

use super::Kind;
use crate::{
    ConfigError,
    config::{Resolver, keys},
    topology::{
        Graph,
        staged::{Builder, OnePath, read_bits, rotated},
    },
};

/// A perfect shuffle before each stage.
pub const OMEGA: Kind = Kind::indirect("omega", &[(keys::TERMINALS, "8")], |config| {
    read(config, |bits, gap, line| if gap < bits { rotated(line, bits, 1) } else { line })
});

/// An inverse shuffle after each.
pub const FLIP: Kind = Kind::indirect("flip", &[(keys::TERMINALS, "8")], |config| {
    read(config, |bits, gap, line| if gap > 0 { rotated(line, bits, bits - 1) } else { line })
});

pub const BASELINE: Kind =
    Kind::indirect("baseline", &[(keys::TERMINALS, "8")], |config| read(config, baseline));

/// An inverse shuffle of all lines after the first stage, of each half after the second, and so on.
pub fn baseline(bits: u32, gap: u32, line: u32) -> u32 {
    if gap > 0 { rotated(line, bits - gap + 1, bits - gap) } else { line }
}

fn read(config: &mut Resolver, wire: fn(u32, u32, u32) -> u32) -> Result<Graph, ConfigError> {
    let bits = read_bits(config)?;
    Ok(Builder::binary(config, bits, bits)?.wire(OnePath, |gap, line| wire(bits, gap, line)))
}
