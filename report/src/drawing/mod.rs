//! A picture of a network, as SVG or for Graphviz.

pub(crate) mod places;
mod springs;
mod strokes;

use std::collections::HashSet;

use askama::Template;
use flitwise_network::{
    ChannelId, EndpointId, RouterId,
    topology::{Channel, Topology},
};

use self::strokes::Strokes;

/// Points of the page for the distance between neighbours.
const SCALE: f64 = 72.0;
const MARGIN: f64 = 50.0;
const TITLE_HEIGHT: f64 = 30.0;
/// Half the width of a router.
const RADIUS: f64 = 15.0;

type Point = [f64; 2];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Failed,
    Plain,
    OnRoute,
}

impl State {
    fn new(has_failed: bool, is_on_route: bool) -> Self {
        [(has_failed, State::Failed), (is_on_route, State::OnRoute)]
            .iter()
            .find(|(is_so, _)| *is_so)
            .map_or(State::Plain, |(_, state)| *state)
    }

    fn class(self) -> &'static str {
        ["failed", "plain", "route"][self as usize]
    }
}

/// A router, or where an endpoint of an indirect network enters or leaves.
struct Node {
    id: String,
    label: String,
    /// The endpoints of a direct network's router, unless they go without saying.
    note: String,
    at: Point,
    /// Half its width and height.
    size: Point,
    is_router: bool,
    state: State,
}

struct Edge {
    /// Places among the nodes.
    ends: [usize; 2],
    is_one_way: bool,
    state: State,
    /// As SVG has it.
    path: String,
}

/// A route to stand out.
#[derive(Default)]
pub struct Highlight {
    /// Its sender, and its receivers.
    pub ends: [Vec<EndpointId>; 2],
    /// Its channels.
    pub channels: Vec<ChannelId>,
}

/// A network, laid out.
pub struct Drawing {
    title: String,
    size: Point,
    /// Whether the routers are switches in stages, and drawn as boxes.
    is_staged: bool,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Template)]
#[template(path = "drawing.svg")]
struct Svg<'a> {
    all: &'a Drawing,
}

#[derive(Template)]
#[template(path = "drawing.dot", escape = "none")]
struct Dot<'a> {
    all: &'a Drawing,
}

impl Drawing {
    /// Lays a graph out as its kind asks.
    pub fn new(topology: &Topology, route: &Highlight) -> Self {
        let on_route: HashSet<_> = route
            .channels
            .iter()
            .map(|&id| topology.channel(id))
            .map(|channel| (channel.from, channel.to))
            .collect();
        let visited: HashSet<_> = on_route
            .iter()
            .map(|(_, to)| *to)
            .chain(
                route.ends[0]
                    .iter()
                    .map(|endpoint| topology.attachments[endpoint.index()].entry.router),
            )
            .chain(
                route.ends[1]
                    .iter()
                    .map(|endpoint| topology.attachments[endpoint.index()].exit.router),
            )
            .collect();
        let is_staged = topology.staged().is_some();
        let has_notes = !is_staged && !topology.has_default_endpoints();
        let node = |(router, at): (RouterId, Point)| Node {
            id: format!("r{router}"),
            label: router.to_string(),
            note: if has_notes { note(topology.endpoints_at(router)) } else { String::new() },
            at: [at[0] * SCALE, -at[1] * SCALE],
            size: [RADIUS; 2],
            is_router: true,
            state: State::new(topology.has_failed(router), visited.contains(&router)),
        };
        let nodes =
            RouterId::all(topology.routers()).zip(places::routers(topology)).map(node).collect();

        let channels = topology
            .channels
            .iter()
            .map(|channel| (channel, false))
            .chain(topology.broken.iter().map(|channel| (channel, true)));
        let all: HashSet<_> =
            channels.clone().map(|(channel, _)| (channel.from, channel.to)).collect();
        let edge = |(&Channel { from, to, .. }, has_failed): (&Channel, bool)| {
            let is_one_way = !all.contains(&(to, from));
            let state = State::new(
                has_failed,
                on_route.contains(&(from, to)) || on_route.contains(&(to, from)),
            );
            (is_one_way || from < to).then(|| Edge {
                ends: [from.index(), to.index()],
                is_one_way,
                state,
                path: String::new(),
            })
        };
        let route_title = match [&route.ends[0][..], &route.ends[1]] {
            [[from], [to]] => format!(", from endpoint {from} to endpoint {to}"),
            [[from], all] => format!(", from endpoint {from} to {} endpoints", all.len()),
            _ => String::new(),
        };
        let (title, edges) = (topology.title() + &route_title, channels.filter_map(edge).collect());
        let mut drawing = Drawing { title, size: [0.0; 2], is_staged, nodes, edges };
        drawing.add_terminals(topology, &route.ends);
        drawing.edges.sort_by_key(|edge| edge.state);
        drawing.finish(topology.staged().map(|staged| usize::from(staged.is_folded)))
    }

    /// Puts an indirect network's inputs on its left and its outputs on its right, or both below a tree.
    fn add_terminals(&mut self, topology: &Topology, route: &[Vec<EndpointId>; 2]) {
        let Some(staged) = topology.staged() else { return };
        let ([low, high], along) = (self.bounds(), usize::from(!staged.is_folded));
        for side in 0..2 - usize::from(staged.is_folded) {
            let stage = &staged.stages[side * (staged.stages.len() - 1)];
            let routers = topology.attachments.iter().map(|at| [at.entry, at.exit][side].router);
            let members = Vec::from_iter(
                EndpointId::all(usize::from(u16::MAX))
                    .zip(routers)
                    .filter(|(_, router)| stage.contains(&router.0)),
            );
            let pitch =
                ((high[along] - low[along] + SCALE) / members.len() as f64).max(0.3 * SCALE);
            for (place, &(endpoint, router)) in members.iter().enumerate() {
                let mut at = [[low[0] - 1.6 * SCALE, high[0] + 1.6 * SCALE][side], high[1] + SCALE];
                at[along] = (low[along] + high[along] + pitch * (2 * place + 1) as f64
                    - pitch * members.len() as f64)
                    / 2.0;
                let is_end = route[side].contains(&endpoint)
                    || staged.is_folded && route[1].contains(&endpoint);
                let state = State::new(topology.has_failed(router), is_end);
                let ends = if side == 0 {
                    [self.nodes.len(), router.index()]
                } else {
                    [router.index(), self.nodes.len()]
                };
                self.edges.push(Edge {
                    ends,
                    is_one_way: !staged.is_folded,
                    state,
                    path: String::new(),
                });
                let (id, label) =
                    (format!("{}{endpoint}", ["in", "out"][side]), endpoint.to_string());
                let size = [4.0 + 3.5 * label.len() as f64, 9.0];
                self.nodes.push(Node {
                    id,
                    label,
                    note: String::new(),
                    at,
                    size,
                    is_router: false,
                    state,
                });
            }
        }
    }

    /// That of the node at one end of an edge.
    fn id(&self, edge: &Edge, end: usize) -> &str {
        &self.nodes[edge.ends[end]].id
    }

    fn bounds(&self) -> [Point; 2] {
        let extreme = |pick: fn(f64, f64) -> f64| {
            [0, 1]
                .map(|axis| self.nodes.iter().map(|node| node.at[axis]).reduce(pick).unwrap_or(0.0))
        };
        [extreme(f64::min), extreme(f64::max)]
    }

    /// Moves all onto the page, and draws the edges. `across` is the axis along which stages follow each other.
    fn finish(mut self, across: Option<usize>) -> Self {
        let [low, high] = self.bounds();
        let width = (high[0] - low[0] + 2.0 * MARGIN).max(8.0 * self.title.len() as f64 + MARGIN);
        let shift = [(width - low[0] - high[0]) / 2.0, MARGIN + TITLE_HEIGHT - low[1]];
        for node in &mut self.nodes {
            node.at = [0, 1].map(|axis| (node.at[axis] + shift[axis]).round());
        }
        self.size = [width, high[1] + shift[1] + MARGIN].map(f64::round);
        match across {
            Some(across) => strokes::between_ports(&mut self.nodes, &mut self.edges, across),
            None => {
                let strokes = Strokes::new(&self.nodes);
                for edge in &mut self.edges {
                    edge.path = strokes.round_others(edge.ends);
                }
            }
        }
        self
    }

    /// A picture that needs no other file.
    pub fn svg(&self) -> String {
        Svg { all: self }.render().expect("the template only prints numbers and names")
    }

    /// The same in Graphviz's language, with every node pinned to its place.
    pub fn dot(&self) -> String {
        Dot { all: self }.render().expect("the template only prints numbers and names")
    }
}

/// Such as `4-7` or `0, 2`.
fn note(endpoints: &[EndpointId]) -> String {
    let run = |run: &[EndpointId]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    crate::text::joined(endpoints.chunk_by(|a, b| a.0 + 1 == b.0).map(run), ", ")
}
