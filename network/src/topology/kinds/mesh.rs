//! Lines, rings, meshes, tori and hypercubes.

use super::Kind;
use crate::{
    ConfigError,
    config::{
        Resolver,
        keys::{self, MAX_ROUTERS},
    },
    topology::{Graph, Grid, Wrap},
};

pub const LINE: Kind = Kind::direct("line", &[(keys::NODES, "8")], |config| {
    Ok(Grid::graph(&[(config.number(keys::NODES, None)?, Wrap::None)], true))
});

pub const RING: Kind = Kind::direct("ring", &[(keys::NODES, "8")], |config| {
    Ok(Grid::graph(&[(config.number(keys::NODES, None)?, read_wrap(config)?)], true))
})
.with(&[keys::ONE_WAY]);

pub const MESH: Kind =
    Kind::direct("mesh", &[(keys::SIZE, "[4, 4]")], |config| read_size(config, Wrap::None));

pub const TORUS: Kind = Kind::direct("torus", &[(keys::SIZE, "[4, 4]")], |config| {
    let wrap = read_wrap(config)?;
    read_size(config, wrap)
})
.with(&[keys::ONE_WAY]);

pub const HYPERCUBE: Kind = Kind::direct("hypercube", &[(keys::DIMENSIONS, "4")], |config| {
    let dimensions = config.number(keys::DIMENSIONS, None)? as usize;
    Ok(Grid::graph(&vec![(2, Wrap::None); dimensions], false))
});

fn read_wrap(config: &mut Resolver) -> Result<Wrap, ConfigError> {
    Ok(if config.flag(keys::ONE_WAY, Some(false))? { Wrap::OneWay } else { Wrap::TwoWay })
}

fn read_size(config: &mut Resolver, wrap: Wrap) -> Result<Graph, ConfigError> {
    let sides = config.numbers(keys::SIZE, None)?;
    let routers = sides.iter().try_fold(1, |product: u32, &side| product.checked_mul(side));
    config.within(keys::SIZE, routers, MAX_ROUTERS, "routers")?;
    Ok(Grid::graph(&Vec::from_iter(sides.into_iter().map(|side| (side, wrap))), true))
}
