//! Rings with chords: the chordal ring, and the circulants, which look the same from every router.

use super::Kind;
use crate::{
    ConfigError,
    config::keys,
    topology::{Graph, Layout, graph::Direct},
};

pub const CHORDAL_RING: Kind =
    Kind::direct("chordal-ring", &[(keys::NODES, "16"), (keys::CHORD, "5")], |config| {
        let (nodes, chord) = (config.number(keys::NODES, None)?, config.number(keys::CHORD, None)?);
        config.require(keys::NODES, nodes % 2 == 0, "even")?;
        config.require(keys::CHORD, chord % 2 == 1, "odd")?;
        let across = |at: u32| if at.is_multiple_of(2) { chord } else { nodes - chord % nodes };
        Direct::new(config, keys::NODES, Some(nodes))?.two_way(Layout::Circle, |at| {
            [1, nodes - 1, across(at)].map(|step| (at + step) % nodes)
        })
    });

pub const CIRCULANT: Kind =
    Kind::direct("circulant", &[(keys::NODES, "13"), (keys::STEPS, "[1, 5]")], |config| {
        let (nodes, steps) =
            (config.number(keys::NODES, None)?, config.numbers(keys::STEPS, None)?);
        circulant(&Direct::new(config, keys::NODES, Some(nodes))?, &steps, Layout::Circle)
    });

pub const ILLIAC: Kind = Kind::direct("illiac", &[(keys::SIDE, "4")], |config| {
    let side = config.number(keys::SIDE, None)?;
    let square = Direct::new(config, keys::SIDE, side.checked_pow(2))?;
    circulant(&square, &[1, side], Layout::Rows(vec![side; 2]))
});

pub const BARREL_SHIFTER: Kind = Kind::direct("barrel-shifter", &[(keys::NODES, "16")], |config| {
    let nodes = config.number(keys::NODES, None)?;
    config.require(keys::NODES, nodes.is_power_of_two(), "a power of 2")?;
    let steps = Vec::from_iter((0..nodes.ilog2()).map(|bit| 1 << bit));
    circulant(&Direct::new(config, keys::NODES, Some(nodes))?, &steps, Layout::Circle)
});

pub fn circulant(direct: &Direct, steps: &[u32], layout: Layout) -> Result<Graph, ConfigError> {
    let nodes = direct.routers;
    let mut steps = Vec::from_iter(steps.iter().map(|step| step % nodes));
    steps.sort_unstable();
    steps.dedup();
    direct.two_way(layout, |at| {
        steps.iter().flat_map(move |step| [at + step, at + nodes - step]).map(|to| to % nodes)
    })
}
