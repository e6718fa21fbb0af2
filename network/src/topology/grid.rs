//! Lines, rings, meshes, tori and hypercubes: products of lines or of rings.

use super::{Channel, Kind, PortNames};
use crate::{
    ConfigError, Direction, RouterId,
    config::{
        Resolver,
        keys::{self, Key, MAX_ROUTERS},
    },
};

pub(super) const LINE: Kind = Kind {
    name: "line",
    keys: &[keys::NODES],
    example_dimensions: 1,
    read: |config| Ok(Grid::new(vec![config.number(keys::NODES, None)?], Wrap::None, keys::NODES)),
};

pub(super) const RING: Kind = Kind {
    name: "ring",
    keys: &[keys::NODES, keys::ONE_WAY],
    example_dimensions: 1,
    read: |config| {
        Ok(Grid::new(vec![config.number(keys::NODES, None)?], read_wrap(config)?, keys::NODES))
    },
};

pub(super) const MESH: Kind = Kind {
    name: "mesh",
    keys: &[keys::SIZE],
    example_dimensions: 2,
    read: |config| Ok(Grid::new(read_size(config)?, Wrap::None, keys::SIZE)),
};

pub(super) const TORUS: Kind = Kind {
    name: "torus",
    keys: &[keys::SIZE, keys::ONE_WAY],
    example_dimensions: 2,
    read: |config| Ok(Grid::new(read_size(config)?, read_wrap(config)?, keys::SIZE)),
};

pub(super) const HYPERCUBE: Kind = Kind {
    name: "hypercube",
    keys: &[keys::DIMENSIONS],
    example_dimensions: 4,
    read: |config| {
        let dimensions = config.number(keys::DIMENSIONS, None)? as usize;
        Ok(Grid::new(vec![2; dimensions], Wrap::None, keys::DIMENSIONS))
    },
};

fn read_wrap(config: &mut Resolver) -> Result<Wrap, ConfigError> {
    Ok(if config.flag(keys::ONE_WAY, Some(false))? { Wrap::OneWay } else { Wrap::TwoWay })
}

fn read_size(resolver: &mut Resolver) -> Result<Vec<u32>, ConfigError> {
    let sides = resolver.numbers(keys::SIZE, None)?;
    let within = |product: u32, side: &u32| Some(product * side).filter(|n| *n <= MAX_ROUTERS);
    if sides.iter().try_fold(1, within).is_none() {
        let cause = format!("`topology.size` is past the limit of {MAX_ROUTERS} routers");
        return Err(resolver.config.error(keys::SIZE, &cause, None));
    }
    Ok(sides)
}

/// How the ends of an axis are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// Not at all: a line.
    None,
    /// A ring with links both ways.
    TwoWay,
    /// A ring with links towards higher coordinates only. Any side of 2 is one of these.
    OneWay,
}

/// A dimension with more than one router along it.
#[derive(Clone, Debug)]
pub struct Axis {
    /// Its place in the config's list of sides.
    pub dimension: usize,
    /// `x`, `y`, `z`, then `d3` and so on.
    pub name: String,
    /// Routers along it.
    pub side: u32,
    /// How its ends are joined.
    pub wrap: Wrap,
    /// The direction towards higher coordinates.
    pub forward: Direction,
    /// Ties halfway round a ring go forward from even coordinates, and not from odd ones.
    pub(crate) swaps_ties: bool,
    /// The difference between the numbers of neighbours along it.
    pub(super) stride: u32,
}

impl Axis {
    /// A router's coordinate on this axis.
    pub fn coordinate(&self, router: RouterId) -> u32 {
        u32::from(router.0) / self.stride % self.side
    }

    /// The direction towards lower coordinates, which a one-way ring lacks.
    pub fn backward(&self) -> Direction {
        Direction(self.forward.0 + 1)
    }

    /// The router that is `steps` further along, going round the end.
    pub fn moved(&self, router: RouterId, steps: u32) -> RouterId {
        let here = self.coordinate(router);
        let origin = u32::from(router.0) - here * self.stride;
        RouterId((origin + (here + steps) % self.side * self.stride) as u16)
    }

    /// The most steps that a shortest route from `here` takes forward, and backward.
    /// Ties halfway round a ring go forward from every other coordinate, which splits them evenly.
    pub(crate) fn reach(&self, here: u32) -> (u32, u32) {
        let forward = match self.wrap {
            Wrap::None => self.side - 1 - here,
            Wrap::TwoWay => (self.side - 1 + (here + u32::from(self.swaps_ties)) % 2) / 2,
            Wrap::OneWay => self.side - 1,
        };
        (forward, self.side - 1 - forward)
    }
}

/// The routers of a grid, by their coordinates.
#[derive(Clone, Debug)]
pub struct Grid {
    /// Routers along each dimension, sides of 1 included.
    pub sides: Vec<u32>,
    /// The dimensions that have links.
    pub axes: Vec<Axis>,
    pub(super) routers: usize,
    pub(super) kind: &'static str,
    /// The key that set the size, for errors about it.
    pub(crate) size_key: &'static Key,
}

impl Grid {
    fn new(sides: Vec<u32>, wrap: Wrap, size_key: &'static Key) -> Self {
        let mut axes = Vec::new();
        let (mut stride, mut directions) = (1, 0);
        for (dimension, &side) in sides.iter().enumerate().filter(|(_, side)| **side > 1) {
            let name = match ["x", "y", "z"].get(dimension) {
                Some(letter) if size_key.name != keys::DIMENSIONS.name => letter.to_string(),
                _ => format!("d{dimension}"),
            };
            // With one port across each side of 2, all routers of a hypercube have one shape.
            let wrap = if side == 2 { Wrap::OneWay } else { wrap };
            let forward = Direction(directions);
            axes.push(Axis { dimension, name, side, wrap, forward, swaps_ties: false, stride });
            stride *= side;
            directions += if wrap == Wrap::OneWay { 1 } else { 2 };
        }
        Grid { sides, axes, routers: stride as usize, kind: "", size_key }
    }

    /// Such as `4x4 mesh`.
    pub(crate) fn title(&self) -> String {
        let size = match self.size_key.name {
            name if name == keys::SIZE.name && (2..=14).contains(&self.sides.len()) => {
                self.sides.iter().map(u32::to_string).collect::<Vec<_>>().join("x")
            }
            _ => format!("{}-router", self.routers),
        };
        let is_one_way = self.axes.iter().any(|axis| axis.wrap == Wrap::OneWay && axis.side > 2);
        format!("{size} {}{}", if is_one_way { "one-way " } else { "" }, self.kind)
    }

    pub(super) fn port_names(&self) -> Vec<PortNames> {
        let mut names = Vec::new();
        for axis in &self.axes {
            let name = &axis.name;
            let [high, low] = match name.as_str() {
                _ if axis.side == 2 => [(); 2].map(|()| format!("across_{name}")),
                "x" => ["east", "west"].map(String::from),
                "y" => ["north", "south"].map(String::from),
                "z" => ["up", "down"].map(String::from),
                _ => [format!("{name}_up"), format!("{name}_down")],
            };
            names.push(PortNames { output: high.clone(), input: low.clone() });
            if axis.wrap != Wrap::OneWay {
                names.push(PortNames { output: low, input: high });
            }
        }
        names
    }

    pub(super) fn channels(&self) -> Vec<Channel> {
        let mut channels = Vec::new();
        for from in RouterId::all(self.routers) {
            for axis in &self.axes {
                let (forward, backward) = axis.reach(axis.coordinate(from));
                let ways = [(forward, 1, axis.forward), (backward, axis.side - 1, axis.backward())];
                for (_, steps, direction) in ways.into_iter().filter(|(reach, ..)| *reach > 0) {
                    channels.push(Channel { from, to: axis.moved(from, steps), direction });
                }
            }
        }
        channels
    }

    /// The length of [`Topology::channels`](super::Topology::channels), without making them.
    pub(crate) fn channel_count(&self) -> u64 {
        let along = |axis: &Axis| match axis.wrap {
            Wrap::None => 2 * (axis.side - 1),
            Wrap::TwoWay => 2 * axis.side,
            Wrap::OneWay => axis.side,
        };
        self.axes.iter().map(|axis| u64::from(self.routers as u32 / axis.side * along(axis))).sum()
    }
}
