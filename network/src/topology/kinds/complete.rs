//! The complete graph and the star.

use std::f64::consts::TAU;

use super::Kind;
use crate::{
    config::keys,
    topology::{Layout, graph::Direct},
};

pub const COMPLETE: Kind = Kind::direct("complete", &[(keys::NODES, "6")], |config| {
    let nodes = config.number(keys::NODES, None)?;
    Direct::new(config, keys::NODES, Some(nodes))?
        .two_way(Layout::Circle, |at| (1..nodes).map(move |step| (at + step) % nodes))
});

pub const STAR: Kind = Kind::direct("star", &[(keys::NODES, "9")], |config| {
    let nodes = config.number(keys::NODES, None)?;
    let leaves = f64::from(nodes - 1);
    let place = |at: u32| {
        let (sin, cos) = (TAU * f64::from(at) / leaves.max(1.0)).sin_cos();
        [sin, cos].map(|part| part * (leaves / TAU).max(1.5))
    };
    let places = [[0.0; 2]].into_iter().chain((0..nodes - 1).map(place));
    Direct::new(config, keys::NODES, Some(nodes))?
        .two_way(Layout::Placed(places.collect()), |_| [0])
});
