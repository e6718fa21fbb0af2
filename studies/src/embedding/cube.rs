//! Grids and binary trees in a hypercube.

use flitwise_network::{
    RouterId,
    topology::{Axis, Topology, Wrap},
};

/// The method and the mapping, if the host is a hypercube and the guest fits it in a known way.
pub fn mapping(guest: &Topology, host: &Topology) -> Option<(&'static str, Vec<u32>)> {
    let axes = &host.whole_grid().filter(|_| host.has_default_endpoints())?.axes;
    let dimensions = axes.iter().all(|axis| axis.side == 2).then_some(axes.len() as u32)?;
    let routers = guest.routers() as u32;
    if let Some(grid) = guest.grid() {
        let code = |router| {
            grid.axes.iter().rev().fold(0, |code, axis| code << bits(axis) | along(axis, router))
        };
        let fits = grid.axes.iter().map(bits).sum::<u32>() <= dimensions;
        return fits.then(|| ("Gray code", RouterId::all(guest.routers()).map(code).collect()));
    }
    let has_parent = |node: u16| guest.between(RouterId(node), RouterId((node - 1) / 2)).is_some();
    if guest.kind.name != "tree"
        || !(routers + 1).is_power_of_two()
        || !(1..routers as u16).all(has_parent)
    {
        return None;
    }
    // From 1, a node's bits below the top one are the turns on the way to it.
    let (levels, nodes) = ((routers + 1).ilog2(), 1..=routers);
    Some(if levels <= dimensions {
        let in_order =
            |node: u32| ((2 * node + 1) << (levels - 1 - node.ilog2())) % (1 << levels) - 1;
        ("in-order numbers", nodes.map(in_order).collect())
    } else {
        let turns =
            |node: u32| (node.reverse_bits() >> node.leading_zeros() >> 1) % (1 << dimensions);
        ("left children with their parents", nodes.map(turns).collect())
    })
}

fn bits(axis: &Axis) -> u32 {
    axis.side.next_power_of_two().ilog2()
}

/// A line follows the reflected Gray code. A ring takes half its codes from one bit fewer, and comes back
/// along them with the top bit set; an odd one leaves the last out.
fn along(axis: &Axis, router: RouterId) -> u32 {
    let (place, half, gray) =
        (axis.coordinate(router), axis.side.div_ceil(2), |number: u32| number ^ number >> 1);
    match axis.wrap == Wrap::None || place < half {
        true => gray(place),
        false => 1 << (bits(axis) - 1) | gray(2 * half - 1 - place),
    }
}
