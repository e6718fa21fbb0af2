//! A directed graph of routers, with endpoints attached.

mod distance;
mod grid;

pub use grid::{Axis, Grid, Wrap};
use serde::Serialize;

use crate::{
    ChannelId, ConfigError, Direction, EndpointId, Port, RouterId, StreamId, TrafficClass,
    config::{
        Resolver, Value,
        keys::{self, Key, MAX_ENDPOINTS, MAX_PORTS},
    },
};

/// A kind of topology that a config can name.
pub struct Kind {
    /// The value of `topology.kind`.
    pub name: &'static str,
    /// The keys that belong to this kind; the first gives its size.
    pub keys: &'static [&'static Key],
    /// The dimensions that the example of that first key has.
    pub(crate) example_dimensions: usize,
    read: fn(&mut Resolver) -> Result<Grid, ConfigError>,
}

/// Every kind of topology.
pub const KINDS: &[Kind] = &[grid::LINE, grid::RING, grid::MESH, grid::TORUS, grid::HYPERCUBE];

pub(crate) fn is_key_of_other_kinds(key: &Key, kind: &Kind) -> bool {
    let has_key = |kind: &Kind| kind.keys.iter().any(|own| own.name == key.name);
    !has_key(kind) && KINDS.iter().any(has_key)
}

/// A one-way channel between two routers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    /// The sending router.
    pub from: RouterId,
    /// The receiving router.
    pub to: RouterId,
    /// The way it runs, which names its port at each end.
    pub direction: Direction,
}

/// What the two ends of the channels of one [`Direction`] are called.
#[derive(Clone, Debug)]
pub(crate) struct PortNames {
    output: String,
    input: String,
}

/// Where an endpoint is attached.
#[derive(Clone, Copy, Debug)]
pub struct Attachment {
    /// Its router.
    pub router: RouterId,
    /// Its rank among that router's endpoints.
    pub rank: u8,
}

/// The size and reach of a graph. Distances count channels, over pairs of different endpoints.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// The number of routers.
    pub routers: usize,
    /// The number of endpoints.
    pub endpoints: usize,
    /// One-way channels between routers.
    pub channels: usize,
    /// The most channels that leave one router.
    pub max_degree: usize,
    /// The longest distance.
    pub diameter: u32,
    /// The mean distance.
    pub mean_distance: f64,
}

/// The graph of a network.
#[derive(Clone, Debug)]
pub struct Topology {
    /// The coordinates of the routers.
    pub grid: Grid,
    /// Every channel, in order of its sending router.
    pub channels: Vec<Channel>,
    /// Where each endpoint is.
    pub attachments: Vec<Attachment>,
    /// The traffic classes, in each of which an endpoint has a port.
    pub(crate) classes: u8,
    port_names: Vec<PortNames>,
    endpoints_at: Vec<Vec<EndpointId>>,
    /// For each router and direction: the channel that leaves, and the one that arrives.
    ends: Vec<[Option<ChannelId>; 2]>,
}

impl Topology {
    pub(crate) fn read_grid(resolver: &mut Resolver) -> Result<Grid, ConfigError> {
        let name = resolver.text(keys::KIND, None)?;
        let kind = KINDS.iter().find(|kind| kind.name == name).expect("the reader checks kinds");
        let is_stray =
            |key: &Key| is_key_of_other_kinds(key, kind) && resolver.config.get(key).is_some();
        if let Some(key) = keys::ALL.iter().find(|key| is_stray(key)) {
            let own: Vec<_> = kind.keys.iter().map(|key| key.parts().1).collect();
            let hint = format!("a {name} takes `{}`", own.join("` and `"));
            let cause = format!("`{}` does not apply to a {name}", key.name);
            return Err(resolver.config.error(key, &cause, Some(&hint)));
        }
        Ok(Grid { kind: kind.name, ..(kind.read)(resolver)? })
    }

    pub(crate) fn new(
        grid: Grid,
        classes: u8,
        resolver: &mut Resolver,
    ) -> Result<Self, ConfigError> {
        let port_names = grid.port_names();
        let channels = grid.channels();
        let mut ends = vec![[None; 2]; grid.routers * port_names.len()];
        for (id, channel) in ChannelId::all(channels.len()).zip(&channels) {
            for (end, router) in [channel.from, channel.to].into_iter().enumerate() {
                ends[router.index() * port_names.len() + channel.direction.index()][end] = Some(id);
            }
        }
        let endpoints_at = vec![Vec::new(); grid.routers];
        let mut topology = Topology {
            grid,
            channels,
            attachments: Vec::new(),
            classes,
            port_names,
            endpoints_at,
            ends,
        };
        topology.attach_endpoints(resolver)?;
        Ok(topology)
    }

    fn attach_endpoints(&mut self, resolver: &mut Resolver) -> Result<(), ConfigError> {
        let config = resolver.config;
        let (routers, records) = (self.routers(), config.records(keys::ENDPOINTS));
        let lists = [keys::ENDPOINT_ROUTERS, keys::ENDPOINT_NAMES];
        if let Some(key) = lists.iter().find(|key| !records.is_empty() && config.get(key).is_some())
        {
            let cause = format!("`{}` cannot go with `[[endpoint]]` tables", key.name);
            return Err(config.error(key, &cause, Some("give each table a `name` and a `router`")));
        }
        let one_each = Vec::from_iter(0..routers as u32);
        let (key, listed) = match config.get(keys::ENDPOINT_ROUTERS) {
            Some(Value::Numbers(listed)) if *listed != one_each => {
                resolver.note(keys::ENDPOINT_ROUTERS, Value::Numbers(listed.clone()));
                (keys::ENDPOINT_ROUTERS, listed.clone())
            }
            _ if records.is_empty() => (keys::ENDPOINT_ROUTERS, one_each),
            _ => {
                let key = keys::endpoint::ROUTER;
                (
                    key,
                    (0..)
                        .zip(records)
                        .map(|(own, table)| table.number(key).unwrap_or(own))
                        .collect(),
                )
            }
        };
        let refuse = |endpoint: usize, cause: String| match records.get(endpoint) {
            Some(record) => Err(record.error(key, &cause, None)),
            None => Err(config.error(key, &cause, None)),
        };
        if listed.len() > MAX_ENDPOINTS {
            let cause = format!("{} endpoints are past the limit of {MAX_ENDPOINTS}", listed.len());
            return refuse(MAX_ENDPOINTS, cause);
        }
        for (endpoint, number) in EndpointId::all(listed.len()).zip(listed) {
            if number as usize >= routers {
                let cause = format!(
                    "`{}` puts endpoint {endpoint} on router {number}, but the last router is {}",
                    key.name,
                    routers - 1
                );
                return refuse(endpoint.index(), cause);
            }
            let router = RouterId(number as u16);
            let rank = self.endpoints_at(router).len();
            if self.degree(router) + (rank + 1) * usize::from(self.classes) > MAX_PORTS {
                let each = if self.classes > 1 { ", the latter once for each class" } else { "" };
                let cause = format!(
                    "`{}` takes router {router} past the limit of {MAX_PORTS} ports, links and \
                     endpoints together{each}",
                    key.name
                );
                return refuse(endpoint.index(), cause);
            }
            self.endpoints_at[router.index()].push(endpoint);
            self.attachments.push(Attachment { router, rank: rank as u8 });
        }
        Ok(())
    }

    /// The number of routers.
    pub fn routers(&self) -> usize {
        self.grid.routers
    }

    /// The number of directions in which channels run.
    pub fn directions(&self) -> usize {
        self.port_names.len()
    }

    /// A router's endpoints, by rank.
    pub fn endpoints_at(&self, router: RouterId) -> &[EndpointId] {
        &self.endpoints_at[router.index()]
    }

    /// Whether each router has one endpoint, with its own number.
    pub fn has_default_endpoints(&self) -> bool {
        self.attachments.iter().map(|at| at.router).eq(RouterId::all(self.routers()))
    }

    /// The channel that leaves a router in a direction.
    pub fn leaving(&self, router: RouterId, direction: Direction) -> Option<ChannelId> {
        self.ends[router.index() * self.directions() + direction.index()][0]
    }

    /// The channel that arrives at a router, running in a direction.
    pub fn arriving(&self, router: RouterId, direction: Direction) -> Option<ChannelId> {
        self.ends[router.index() * self.directions() + direction.index()][1]
    }

    /// Whether a channel joins the two ends of a ring.
    pub fn wraps(&self, channel: ChannelId) -> bool {
        let Channel { from, to, .. } = self.channels[channel.index()];
        self.grid.axes.iter().any(|axis| axis.coordinate(from).abs_diff(axis.coordinate(to)) > 1)
    }

    /// An input port's name: eastward flits come in by `west`.
    pub fn input_name(&self, port: Port) -> String {
        match port {
            Port::Link(direction) => self.port_names[direction.index()].input.clone(),
            Port::Local(..) => self.output_name(port),
        }
    }

    /// An output port's name.
    pub fn output_name(&self, port: Port) -> String {
        match port {
            Port::Link(direction) => self.port_names[direction.index()].output.clone(),
            Port::Local(rank, _) if self.classes == 1 => format!("local{rank}"),
            Port::Local(rank, class) => format!("local{rank}_c{class}"),
        }
    }

    /// The streams of an endpoint in a class. Those of class 0 come first.
    #[inline]
    pub fn stream(&self, endpoint: EndpointId, class: TrafficClass) -> StreamId {
        self.numbering()(endpoint, class)
    }

    #[inline]
    pub(crate) fn numbering(&self) -> impl Fn(EndpointId, TrafficClass) -> StreamId + use<> {
        let endpoints = self.attachments.len();
        move |endpoint, class| StreamId((class.index() * endpoints + endpoint.index()) as u16)
    }

    /// The streams behind a port of a router, unless that is a link's.
    #[inline]
    pub fn stream_at(&self, router: RouterId, port: Port) -> Option<StreamId> {
        let Port::Local(rank, class) = port else { return None };
        Some(self.stream(self.endpoints_at(router)[usize::from(rank)], class))
    }

    fn degree(&self, router: RouterId) -> usize {
        Direction::all(self.directions()).filter_map(|way| self.leaving(router, way)).count()
    }

    /// The graph's size and reach.
    pub fn figures(&self) -> Figures {
        let population: Vec<_> = self.endpoints_at.iter().map(|at| at.len() as i64).collect();
        let endpoints = self.attachments.len();
        let pairs = (endpoints * (endpoints - 1)).max(1);
        let degrees = RouterId::all(self.routers()).map(|router| self.degree(router));
        Figures {
            routers: self.routers(),
            endpoints,
            channels: self.channels.len(),
            max_degree: degrees.max().unwrap_or(0),
            diameter: distance::longest(&self.grid, &population),
            mean_distance: distance::total(&self.grid, &population) as f64 / pairs as f64,
        }
    }
}
