//! Where the routers stand in a drawing, with neighbours about one apart and y upward.

use std::f64::consts::TAU;

use flitwise_network::topology::{Layout, Topology};

use super::springs;

/// The room between two copies of a lower dimension's grid.
const GAP: f64 = 1.6;
/// A step into the page.
const INWARD: [f64; 2] = [0.8, 0.55];

pub fn routers(topology: &Topology) -> Vec<[f64; 2]> {
    match topology.layout() {
        Layout::Circle if topology.routers() > 2 => circle(topology),
        Layout::Circle => rows(&[topology.routers() as u32]),
        Layout::Rows(sides) => rows(sides),
        Layout::Placed(places) => places.clone(),
        Layout::Free => springs::places(topology),
    }
}

/// Clockwise from the top. Chords need more room than a plain ring.
fn circle(topology: &Topology) -> Vec<[f64; 2]> {
    let step = TAU / topology.routers() as f64;
    let radius = (0.5 / (step / 2.0).sin()).max(if topology.grid().is_some() { 0.0 } else { 2.0 });
    let angles = (0..topology.routers()).map(|router| router as f64 * step);
    angles.map(|angle| [radius * angle.sin(), radius * angle.cos()]).collect()
}

/// The first dimensions go across and up, and a short third one into the page. Each further one repeats
/// those before it, across and up by turns, and a little aslant.
fn rows(sides: &[u32]) -> Vec<[f64; 2]> {
    let sides = Vec::from_iter(sides.iter().copied().filter(|&side| side > 1));
    let depth = sides.get(2).filter(|&&side| side <= 4).map(|&side| f64::from(side - 1));
    let (mut places, mut extent) = (vec![[0.0; 2]], [0.0; 2]);
    for (number, &side) in sides.iter().enumerate() {
        let way = (number + usize::from(number > 2 && depth.is_some())) % 2;
        let mut step = [0.0; 2];
        match number {
            0 | 1 => step[way] = depth.map_or(1.0, |depth| 0.3 + (depth + 1.0) * INWARD[0]),
            2 if depth.is_some() => step = INWARD,
            _ => (step[way], step[1 - way]) = (extent[way] + GAP, 0.4 * GAP),
        }
        let copy = |along: u32| {
            places
                .iter()
                .map(move |point| [0, 1].map(|axis| point[axis] + step[axis] * f64::from(along)))
        };
        places = (0..side).flat_map(copy).collect();
        extent = [0, 1].map(|axis| extent[axis] + step[axis] * f64::from(side - 1));
    }
    places
}
