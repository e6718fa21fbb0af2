//! A hexagon of routers with six neighbours each. It is numbered row by row, or wrapped, as a circulant.

use super::{Kind, circulant::circulant};
use crate::{
    config::keys,
    topology::{Layout, graph::Direct},
};

const NEIGHBOURS: [(i32, i32); 6] = [(0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)];

pub const HEX_MESH: Kind = Kind::direct("hex-mesh", &[(keys::SIDE, "3")], |config| {
    let (side, is_wrapped) =
        (config.number(keys::SIDE, None)?, config.flag(keys::WRAPPED, Some(false))?);
    let hexagon = Direct::new(config, keys::SIDE, Some(3 * side * (side - 1) + 1))?;
    if is_wrapped {
        return circulant(&hexagon, &[1, 3 * side - 2, 3 * side - 1], Layout::Circle);
    }
    // A cell is its row, and its place along it from an axis that leans by 30 degrees.
    let reach = side as i32 - 1;
    let square = (-reach..=reach).flat_map(|row| (-reach..=reach).map(move |along| (row, along)));
    let cells = Vec::from_iter(square.filter(|(row, along)| (row + along).abs() <= reach));
    let place = |&(row, along): &(i32, i32)| {
        [f64::from(along) + f64::from(row) / 2.0, f64::from(row) * 0.866]
    };
    let layout = Layout::Placed(cells.iter().map(place).collect());
    hexagon.two_way(layout, |at| {
        let (row, along) = cells[at as usize];
        let found = NEIGHBOURS.map(|step| cells.binary_search(&(row + step.0, along + step.1)));
        found.into_iter().flatten().map(|number| number as u32)
    })
})
.with(&[keys::WRAPPED]);
