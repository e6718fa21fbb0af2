//! A complete tree, numbered level by level from the root.

use super::Kind;
use crate::{
    config::keys,
    topology::{Layout, graph::Direct},
};

pub const TREE: Kind = Kind::direct("tree", &[(keys::ARITY, "2"), (keys::LEVELS, "4")], |config| {
    let (arity, levels) = (config.number(keys::ARITY, None)?, config.number(keys::LEVELS, None)?);
    let routers =
        (0..levels).try_fold(0, |sum: u32, level| sum.checked_add(arity.checked_pow(level)?));
    let tree = Direct::new(config, keys::LEVELS, routers)?;
    let leaves = f64::from(arity.pow(levels - 1));
    let places = (0..levels).flat_map(|level| {
        let (width, height) = (arity.pow(level), -f64::from(level) * (leaves / 12.0).max(1.2));
        (0..width).map(move |at| [(f64::from(at) + 0.5) * leaves / f64::from(width), height])
    });
    tree.two_way(Layout::Placed(places.collect()), |at| {
        at.checked_sub(1).map(|below| below / arity)
    })
});
