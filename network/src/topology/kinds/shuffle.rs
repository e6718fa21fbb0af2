//! Single-stage networks: each router is joined to its perfect shuffle, and to one more.

use super::Kind;
use crate::{
    ConfigError,
    config::{Resolver, keys},
    topology::{Graph, Layout, graph::Direct, staged::rotated},
};

pub const SHUFFLE_EXCHANGE: Kind =
    Kind::direct("shuffle-exchange", &[(keys::DIMENSIONS, "3")], |config| {
        read(config, Layout::Free, |at| at ^ 1)
    });

pub const SHUFFLE_SHIFT: Kind =
    Kind::direct("shuffle-shift", &[(keys::DIMENSIONS, "4")], |config| {
        read(config, Layout::Circle, |at| at + 1)
    });

fn read(
    config: &mut Resolver,
    layout: Layout,
    other: fn(u32) -> u32,
) -> Result<Graph, ConfigError> {
    let bits = config.number(keys::DIMENSIONS, None)?;
    Direct::new(config, keys::DIMENSIONS, Some(1 << bits))?
        .two_way(layout, |at| [other(at) % (1 << bits), rotated(at, bits, bits.min(1))])
}
