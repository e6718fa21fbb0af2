//! What a kind of topology makes: routers, channels, and the names of their ports.

use super::{Grid, Staged};
use crate::{
    ConfigError, Direction, RouterId,
    config::{
        Resolver,
        keys::{Key, MAX_PORTS, MAX_TABLE_ROUTERS},
    },
};

/// A one-way channel between two routers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    /// The sending router.
    pub from: RouterId,
    /// The receiving router.
    pub to: RouterId,
    /// Its port at the sender.
    pub output: Direction,
    /// Its port at the receiver. In a grid the two are the way that it runs.
    pub input: Direction,
}

/// What the ports of one [`Direction`] are called.
#[derive(Clone, Debug)]
pub(super) struct Way {
    pub output: String,
    pub input: String,
    pub link_type: u8,
}

/// What is known of a graph beyond its channels, and can be routed by.
#[derive(Clone, Debug)]
pub(super) enum Structure {
    Grid(Grid),
    Staged(Staged),
    Other,
}

/// How a textbook draws a kind.
#[derive(Clone, Debug)]
pub enum Layout {
    /// In rows, with this many routers along each dimension.
    Rows(Vec<u32>),
    /// Round a circle, in order.
    Circle,
    /// At these places, with y upward and neighbours about one apart.
    Placed(Vec<[f64; 2]>),
    /// Wherever the links pull the routers.
    Free,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub routers: usize,
    /// In order of their sending router.
    pub channels: Vec<Channel>,
    pub(super) ways: Vec<Way>,
    pub(super) structure: Structure,
    pub(super) layout: Layout,
}

/// Makes a direct network that is routed by tables, once its size has passed the limit.
pub(super) struct Direct<'a> {
    resolver: &'a Resolver<'a>,
    key: &'static Key,
    pub routers: u32,
}

impl<'a> Direct<'a> {
    /// `routers` follows from `key`, and is none where it has overflowed.
    pub fn new(
        resolver: &'a Resolver,
        key: &'static Key,
        routers: Option<u32>,
    ) -> Result<Self, ConfigError> {
        let routers =
            resolver.within(key, routers, MAX_TABLE_ROUTERS, "routers with route tables")?;
        Ok(Direct { resolver, key, routers })
    }

    /// A channel from each router to each of its `neighbours`, which number its ports. Loops are
    /// dropped, and parallel channels merged.
    pub fn one_way<I: IntoIterator<Item = u32>>(
        &self,
        layout: Layout,
        neighbours: impl Fn(u32) -> I,
    ) -> Result<Graph, ConfigError> {
        Ok(Graph::of_lists(&self.lists(neighbours)?, layout))
    }

    /// The same with a channel back for each.
    pub fn two_way<I: IntoIterator<Item = u32>>(
        &self,
        layout: Layout,
        neighbours: impl Fn(u32) -> I,
    ) -> Result<Graph, ConfigError> {
        let (forward, mut back) =
            (self.lists(neighbours)?, vec![Vec::new(); self.routers as usize]);
        for (from, list) in (0..).zip(&forward) {
            for &to in list {
                back[to as usize].push(from);
            }
        }
        self.one_way(layout, |at| forward[at as usize].iter().chain(&back[at as usize]).copied())
    }

    fn lists<I: IntoIterator<Item = u32>>(
        &self,
        neighbours: impl Fn(u32) -> I,
    ) -> Result<Vec<Vec<u32>>, ConfigError> {
        let mut lists = vec![Vec::new(); self.routers as usize];
        let mut arrivals = vec![0; lists.len()];
        for (from, list) in (0..).zip(&mut lists) {
            for to in neighbours(from) {
                if to == from || list.contains(&to) {
                    continue;
                }
                list.push(to);
                arrivals[to as usize] += 1;
                let ports = [(list.len(), from), (arrivals[to as usize], to)];
                if let Some((_, router)) = ports.into_iter().find(|(count, _)| *count > MAX_PORTS) {
                    let name = self.key.name;
                    let cause = format!(
                        "`{name}` takes router {router} past the limit of {MAX_PORTS} ports"
                    );
                    return Err(self.resolver.config.error(self.key, &cause, None));
                }
            }
        }
        Ok(lists)
    }
}

impl Graph {
    /// The two channels of a link have one port number at each of its ends.
    fn of_lists(lists: &[Vec<u32>], layout: Layout) -> Self {
        let port = |at: u32, other: u32| {
            lists[at as usize].iter().position(|&neighbour| neighbour == other)
        };
        let pairs =
            (0..).zip(lists).flat_map(|(from, list)| list.iter().map(move |&to| (from, to)));
        let mut taken = vec![0u128; lists.len()];
        for (from, to) in pairs.clone() {
            taken[to as usize] |= port(to, from).map_or(0, |back| 1 << back);
        }
        let channel = |(from, to): (u32, u32)| {
            let taken = &mut taken[to as usize];
            let input = port(to, from).unwrap_or(taken.trailing_ones() as usize);
            *taken |= 1 << input;
            Channel {
                from: RouterId(from as u16),
                to: RouterId(to as u16),
                output: Direction(port(from, to).expect("it is listed") as u8),
                input: Direction(input as u8),
            }
        };
        let channels = Vec::from_iter(pairs.map(channel));
        let ports =
            channels.iter().map(|channel| channel.output.max(channel.input).index() + 1).max();
        let name = |port| format!("port{port}");
        let way = |port| Way { output: name(port), input: name(port), link_type: 0 };
        let ways = (0..ports.unwrap_or(0)).map(way).collect();
        Graph { routers: lists.len(), channels, ways, structure: Structure::Other, layout }
    }
}
