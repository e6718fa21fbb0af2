//! A hypercube with a ring at each corner. Node i of corner c is router c * dimensions + i.

use std::f64::consts::TAU;

use super::Kind;
use crate::{
    config::keys,
    topology::{Layout, graph::Direct},
};

pub const CUBE_CONNECTED_CYCLES: Kind =
    Kind::direct("cube-connected-cycles", &[(keys::DIMENSIONS, "3")], |config| {
        let side = config.number(keys::DIMENSIONS, None)?;
        config.require(keys::DIMENSIONS, side > 0, "at least 1")?;
        let direct = Direct::new(config, keys::DIMENSIONS, Some(side << side))?;
        let places = (0..direct.routers).map(|at| place(at / side, at % side, side));
        direct.two_way(Layout::Placed(places.collect()), |at| {
            let (corner, node) = (at / side, at % side);
            let round = |step| corner * side + (node + step) % side;
            [round(1), round(side - 1), (corner ^ 1 << node) * side + node]
        })
    });

/// The cube is drawn in projection, and each node stands a little along its own link.
fn place(corner: u32, node: u32, dimensions: u32) -> [f64; 2] {
    let term = |dimension: u32| {
        let (angle, length) = match dimension {
            0 | 1 => (TAU / 4.0 * f64::from(dimension), 7.5),
            _ => (
                TAU / 10.0 + TAU / 4.6 * f64::from(dimension - 2),
                3.6 * 3f64.powi(dimension as i32 - 2),
            ),
        };
        let inward = if dimension == node { 1.1 } else { 0.0 };
        let along = if corner >> dimension & 1 == 0 { inward } else { length - inward };
        // The third link leans between the first two, so its node steps back to keep clear of theirs.
        let along = if dimension == 2 && dimension == node {
            along + (along - length / 2.0).signum() * 0.9
        } else {
            along
        };
        [along * angle.cos(), along * angle.sin()]
    };
    (0..dimensions).map(term).fold([0.0; 2], |sum, terms| [sum[0] + terms[0], sum[1] + terms[1]])
}
