//! Products of lines and rings, whose routers have coordinates.

use super::{
    Channel, Graph, Kind, Layout,
    graph::{Structure, Way},
};
use crate::{Direction, RouterId, config::keys};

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
    routers: usize,
}

impl Grid {
    /// The graph with a side and a wrap for each dimension. The first few may be `x`, `y` and `z`.
    pub(super) fn graph(dimensions: &[(u32, Wrap)], has_letters: bool) -> Graph {
        let grid = Grid::new(dimensions, has_letters);
        let layout = match &grid.axes[..] {
            [ring] if ring.wrap != Wrap::None && ring.side > 2 => Layout::Circle,
            _ => Layout::Rows(grid.sides.clone()),
        };
        let (routers, channels, ways) = (grid.routers, grid.channels(), grid.ways());
        Graph { routers, channels, ways, structure: Structure::Grid(grid), layout }
    }

    fn new(dimensions: &[(u32, Wrap)], has_letters: bool) -> Self {
        let mut axes = Vec::new();
        let (mut stride, mut directions) = (1, 0);
        for (dimension, &(side, wrap)) in
            dimensions.iter().enumerate().filter(|&(_, &(side, _))| side > 1)
        {
            let name = match ["x", "y", "z"].get(dimension) {
                Some(letter) if has_letters => letter.to_string(),
                _ => format!("d{dimension}"),
            };
            // With one port across each side of 2, all routers of a hypercube have one variant.
            let wrap = if side == 2 { Wrap::OneWay } else { wrap };
            let forward = Direction(directions);
            axes.push(Axis { dimension, name, side, wrap, forward, swaps_ties: false, stride });
            stride *= side;
            directions += if wrap == Wrap::OneWay { 1 } else { 2 };
        }
        Grid {
            sides: dimensions.iter().map(|(side, _)| *side).collect(),
            axes,
            routers: stride as usize,
        }
    }

    /// What a title says before the kind, such as `4x4`.
    pub(super) fn title(&self, kind: &Kind) -> String {
        let size = match kind.size_key().name {
            name if name == keys::SIZE.name && (2..=14).contains(&self.sides.len()) => {
                self.sides.iter().map(u32::to_string).collect::<Vec<_>>().join("x")
            }
            _ => format!("{}-router", self.routers),
        };
        let is_one_way = self.axes.iter().any(|axis| axis.wrap == Wrap::OneWay && axis.side > 2);
        format!("{size}{}", if is_one_way { " one-way" } else { "" })
    }

    fn ways(&self) -> Vec<Way> {
        let mut ways = Vec::new();
        for axis in &self.axes {
            let name = &axis.name;
            let [high, low] = match name.as_str() {
                _ if axis.side == 2 => [(); 2].map(|()| format!("across_{name}")),
                "x" => ["east", "west"].map(String::from),
                "y" => ["north", "south"].map(String::from),
                "z" => ["up", "down"].map(String::from),
                _ => [format!("{name}_up"), format!("{name}_down")],
            };
            ways.push(Way {
                output: high.clone(),
                input: low.clone(),
                link_type: ways.len() as u8,
            });
            if axis.wrap != Wrap::OneWay {
                ways.push(Way { output: low, input: high, link_type: ways.len() as u8 });
            }
        }
        ways
    }

    fn channels(&self) -> Vec<Channel> {
        let mut channels = Vec::new();
        for from in RouterId::all(self.routers) {
            for axis in &self.axes {
                let (forward, backward) = axis.reach(axis.coordinate(from));
                let ways = [(forward, 1, axis.forward), (backward, axis.side - 1, axis.backward())];
                for (_, steps, direction) in ways.into_iter().filter(|(reach, ..)| *reach > 0) {
                    let to = axis.moved(from, steps);
                    channels.push(Channel { from, to, output: direction, input: direction });
                }
            }
        }
        channels
    }
}
