//! A directed graph of routers, with endpoints attached.

mod attach;
mod colouring;
mod failures;
mod figures;
mod graph;
mod grid;
mod grid_distance;
mod kinds;
mod staged;
mod tags;

use std::sync::OnceLock;

pub use attach::{Attachment, Seat};
pub use figures::Figures;
pub(crate) use graph::Graph;
use graph::Structure;
pub use graph::{Channel, Layout};
pub use grid::{Axis, Grid, Wrap};
pub use kinds::{KINDS, Kind};
pub use staged::Staged;
pub(crate) use tags::{Tags, ranks};

use crate::{
    ChannelId, Config, ConfigError, Direction, EndpointId, Port, RouterId, StreamId, TrafficClass,
    config::{Resolver, keys::Key},
    counted,
    search::Search,
};

/// The graph of a network.
#[derive(Clone, Debug)]
pub struct Topology {
    /// Its kind.
    pub kind: &'static Kind,
    /// Every channel that works, in order of its sending router.
    pub channels: Vec<Channel>,
    /// Those that have failed, or whose router has.
    pub broken: Vec<Channel>,
    /// The routers that have failed, in order.
    pub failed: Vec<RouterId>,
    /// Where each endpoint is.
    pub attachments: Vec<Attachment>,
    /// The traffic classes, in each of which an endpoint has a port.
    pub classes: u8,
    /// What the kind made, but for its channels.
    graph: Graph,
    endpoints_at: Vec<Vec<EndpointId>>,
    /// For each router and direction: the channel that leaves, and the one that arrives.
    ends: Vec<[Option<ChannelId>; 2]>,
    /// For each router, all that leave and all that arrive.
    incident: Vec<[Vec<ChannelId>; 2]>,
    figures: OnceLock<Figures>,
}

impl Topology {
    /// The graph of a config alone, which need not have routes.
    pub fn of(config: &Config) -> Result<Self, ConfigError> {
        config.check_loaded()?;
        let mut resolver = Resolver::new(config);
        Topology::new(Kind::read(&mut resolver)?, 1, &mut resolver)
    }

    pub(crate) fn new(
        (kind, mut graph): (&'static Kind, Graph),
        classes: u8,
        resolver: &mut Resolver,
    ) -> Result<Self, ConfigError> {
        let mut topology = Topology {
            kind,
            channels: std::mem::take(&mut graph.channels),
            broken: Vec::new(),
            failed: Vec::new(),
            attachments: Vec::new(),
            classes,
            endpoints_at: vec![Vec::new(); graph.routers],
            ends: vec![[None; 2]; graph.routers * graph.ways.len()],
            incident: vec![Default::default(); graph.routers],
            figures: OnceLock::new(),
            graph,
        };
        topology.fail(resolver)?;
        let directions = topology.directions();
        for (id, channel) in ChannelId::all(topology.channels.len()).zip(&topology.channels) {
            let ends = [(channel.from, channel.output), (channel.to, channel.input)];
            for (end, (router, direction)) in ends.into_iter().enumerate() {
                topology.ends[router.index() * directions + direction.index()][end] = Some(id);
                topology.incident[router.index()][end].push(id);
            }
        }
        topology.attach_endpoints(resolver)?;
        Ok(topology)
    }

    /// Such as `4x4 mesh`.
    pub fn title(&self) -> String {
        let size = match &self.graph.structure {
            Structure::Grid(grid) => grid.title(self.kind),
            Structure::Staged(staged) => format!("{}-input", staged.inputs.len()),
            Structure::Other => format!("{}-router", self.routers()),
        };
        let links = self.broken.iter().filter(|channel| !self.touches_failed_router(channel));
        let failures = [(self.failed.len(), "router"), (figures::links(links).len(), "link")];
        let failures = failures.into_iter().filter(|(count, _)| *count > 0);
        let failures = Vec::from_iter(failures.map(|(count, noun)| counted(count, noun)));
        let without = if failures.is_empty() { "" } else { " without " };
        format!("{size} {}{without}{}", self.kind.name, failures.join(" and "))
    }

    /// The key that set the size, for errors about it.
    pub(crate) fn size_key(&self) -> &'static Key {
        self.kind.size_key()
    }

    /// The coordinates of the routers, if they form a grid.
    pub fn grid(&self) -> Option<&Grid> {
        match &self.graph.structure {
            Structure::Grid(grid) => Some(grid),
            _ => None,
        }
    }

    /// The same, unless a part of it has failed.
    pub fn whole_grid(&self) -> Option<&Grid> {
        self.grid().filter(|_| self.is_whole())
    }

    /// The stages of an indirect network.
    pub fn staged(&self) -> Option<&Staged> {
        match &self.graph.structure {
            Structure::Staged(staged) => Some(staged),
            _ => None,
        }
    }

    /// How a drawing places the routers.
    pub fn layout(&self) -> &Layout {
        &self.graph.layout
    }

    /// The number of routers, failed ones included.
    pub fn routers(&self) -> usize {
        self.graph.routers
    }

    /// The number of directions in which channels run.
    pub fn directions(&self) -> usize {
        self.graph.ways.len()
    }

    /// The link type of a direction. A channel's two directions are in one, and have the same wires.
    pub fn link_type(&self, direction: Direction) -> usize {
        self.graph.ways[direction.index()].link_type.into()
    }

    /// The endpoints that enter or leave at a router, by rank.
    pub fn endpoints_at(&self, router: RouterId) -> &[EndpointId] {
        &self.endpoints_at[router.index()]
    }

    /// Whether each router has one endpoint, with its own number.
    pub fn has_default_endpoints(&self) -> bool {
        self.attachments.iter().map(|at| at.entry.router).eq(RouterId::all(self.routers()))
    }

    /// The channel that leaves a router in a direction.
    pub fn leaving(&self, router: RouterId, direction: Direction) -> Option<ChannelId> {
        self.ends[router.index() * self.directions() + direction.index()][0]
    }

    /// The channel that arrives at a router in a direction.
    pub fn arriving(&self, router: RouterId, direction: Direction) -> Option<ChannelId> {
        self.ends[router.index() * self.directions() + direction.index()][1]
    }

    /// All that leave a router.
    pub fn departures(&self, router: RouterId) -> &[ChannelId] {
        &self.incident[router.index()][0]
    }

    /// All that arrive at it.
    pub fn arrivals(&self, router: RouterId) -> &[ChannelId] {
        &self.incident[router.index()][1]
    }

    /// A channel's two ends.
    #[inline]
    pub fn channel(&self, channel: ChannelId) -> Channel {
        self.channels[channel.index()]
    }

    /// The channel from one router to another.
    pub fn between(&self, from: RouterId, to: RouterId) -> Option<ChannelId> {
        self.departures(from).iter().copied().find(|&channel| self.channel(channel).to == to)
    }

    /// The channel behind a router's output, with the router and the input at its far end.
    #[inline]
    pub fn behind(&self, router: RouterId, output: Port) -> Option<(ChannelId, RouterId, Port)> {
        let id = self.leaving(router, output.direction()?).expect("rules follow channels");
        let channel = self.channel(id);
        Some((id, channel.to, Port::Link(channel.input)))
    }

    /// The fewest channels from each router to one.
    pub fn distances_to(&self, router: RouterId) -> Vec<u16> {
        let before = |at: usize| {
            self.arrivals(RouterId(at as _))
                .iter()
                .map(|&channel| self.channel(channel).from.index())
        };
        Search::new(self.routers(), [router.index()], before).depths
    }

    /// Whether a channel joins the two ends of one of a grid's rings.
    pub fn wraps(&self, channel: ChannelId) -> bool {
        let Channel { from, to, .. } = self.channel(channel);
        let mut axes = self.grid().into_iter().flat_map(|grid| &grid.axes);
        axes.any(|axis| axis.coordinate(from).abs_diff(axis.coordinate(to)) > 1)
    }

    /// An input port's name: eastward flits come in by `west`.
    pub fn input_name(&self, port: Port) -> String {
        match port {
            Port::Link(direction) => self.graph.ways[direction.index()].input.clone(),
            Port::Local(..) => self.output_name(port),
        }
    }

    /// An output port's name.
    pub fn output_name(&self, port: Port) -> String {
        match port {
            Port::Link(direction) => self.graph.ways[direction.index()].output.clone(),
            Port::Local(rank, _) if self.classes == 1 => format!("local{rank}"),
            Port::Local(rank, class) => format!("local{rank}_c{class}"),
        }
    }

    /// The name of the port that a channel leaves by.
    pub fn port_name(&self, channel: ChannelId) -> String {
        self.output_name(Port::Link(self.channel(channel).output))
    }

    /// The number of endpoints.
    pub fn endpoints(&self) -> usize {
        self.attachments.len()
    }

    /// The number of streams: one for each endpoint and traffic class.
    pub fn streams(&self) -> usize {
        self.endpoints() * usize::from(self.classes)
    }

    /// The streams of an endpoint in a class. Those of class 0 come first.
    #[inline]
    pub fn stream(&self, endpoint: EndpointId, class: TrafficClass) -> StreamId {
        self.numbering()(endpoint, class)
    }

    /// The same as a function that reads no memory, for a loop that must be fast.
    #[inline]
    pub fn numbering(&self) -> impl Fn(EndpointId, TrafficClass) -> StreamId + use<> {
        let endpoints = self.attachments.len();
        move |endpoint, class| StreamId((class.index() * endpoints + endpoint.index()) as u16)
    }

    /// Whose a stream is, and its class.
    #[inline]
    pub fn owner(&self, stream: StreamId) -> (EndpointId, TrafficClass) {
        let (number, endpoints) = (u32::from(stream.0), self.attachments.len() as u32);
        (EndpointId((number % endpoints) as u16), TrafficClass((number / endpoints) as u8))
    }

    /// Where a stream's packets enter the routers.
    pub fn port_of(&self, stream: StreamId) -> (RouterId, Port) {
        let (endpoint, class) = self.owner(stream);
        let seat = self.attachments[endpoint.index()].entry;
        (seat.router, Port::Local(seat.rank, class))
    }

    /// Where those for it leave them.
    pub fn exit_of(&self, stream: StreamId) -> (RouterId, Port) {
        let (endpoint, class) = self.owner(stream);
        let seat = self.attachments[endpoint.index()].exit;
        (seat.router, Port::Local(seat.rank, class))
    }

    /// The streams behind a port of a router, unless that is a link's.
    #[inline]
    pub fn stream_at(&self, router: RouterId, port: Port) -> Option<StreamId> {
        let Port::Local(rank, class) = port else { return None };
        Some(self.stream(self.endpoints_at(router)[usize::from(rank)], class))
    }
}
