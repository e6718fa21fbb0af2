//! Where the routers stand in a drawing, with neighbours about one apart.

use std::f64::consts::TAU;

use flitwise_network::{
    RouterId,
    topology::{Topology, Wrap},
};

/// The room between two copies of a lower dimension's grid.
const GAP: f64 = 1.6;

/// A ring is a circle. In a grid the dimensions go across and up by turns, each repeating those before it.
pub fn routers(topology: &Topology) -> Vec<[f64; 2]> {
    let (axes, all) = (&topology.grid.axes, RouterId::all(topology.routers()));
    if let [ring] = &axes[..]
        && ring.wrap != Wrap::None
        && ring.side > 2
    {
        let step = TAU / f64::from(ring.side);
        let radius = 0.5 / (step / 2.0).sin();
        let angles = all.map(|router| f64::from(router.0) * step);
        return angles.map(|angle| [radius * angle.sin(), radius * angle.cos()]).collect();
    }
    let (mut places, mut extent) = (vec![[0.0; 2]; topology.routers()], [0.0; 2]);
    for (number, axis) in axes.iter().enumerate() {
        let (way, is_first) = (number % 2, number < 2);
        let stride = if is_first { 1.0 } else { extent[way] + GAP };
        extent[way] += stride * f64::from(axis.side - 1);
        for (router, place) in all.clone().zip(&mut places) {
            place[way] += stride * f64::from(axis.coordinate(router));
        }
    }
    places
}
