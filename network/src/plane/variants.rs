//! What a router is made of, once the turns and fields that it never uses are pruned.
//!
//! Routers with the same turns between ports are alike: each has the turns between VCs that any of
//! them has, or a torus would have dozens of variants. Of those, the ones with the same buffers share a
//! variant, and so one Verilog module.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Range,
};

use crate::{
    Direction, Port, RouterId, TrafficClass, Vc,
    link::{Buffer, Link},
    proof::Firing,
    routing::{Comparison, Constant, Guard, Hop, Operand, Route, Routing, Table, VcPolicy},
    topology::Topology,
};

/// Some of [`Routing::fields`], in order.
pub type Fields = BTreeSet<usize>;

/// One step of an input's route unit: a rule that takes some packet in a router of this variant.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The rule's name.
    pub name: String,
    /// Its guards. The last decision needs none.
    pub guards: Vec<Guard>,
    /// One of [`Input::routes`].
    pub route: usize,
}

/// One bit of the one-hot request that a flit makes.
#[derive(Clone, Debug)]
pub struct Request {
    /// One of [`Input::routes`].
    pub route: usize,
    /// At an endpoint's input, the static VCs that make this request, unless all do.
    pub static_vcs: Option<Vec<Vc>>,
}

/// An input port, with a buffer for each of its VCs.
#[derive(Clone, Debug)]
pub struct Input {
    /// Which port.
    pub port: Port,
    /// Its route unit, in order.
    pub decisions: Vec<Decision>,
    /// What adds more routes, for a packet to choose among.
    pub options: Vec<Decision>,
    /// Where its flits can go.
    pub routes: Vec<Route>,
    /// What a flit can ask for.
    pub requests: Vec<Request>,
    /// The header fields that its route unit reads.
    pub tested: Fields,
    /// The header fields that its buffer keeps for later routers.
    pub kept: Fields,
    /// What each VC of a link ends in.
    pub buffer: Option<Buffer>,
}

impl Input {
    fn guards(&self) -> impl Iterator<Item = &Guard> {
        self.decisions.iter().chain(&self.options).flat_map(|step| &step.guards)
    }

    /// The one of [`Routing::tables`] that its route unit looks into.
    pub fn table(&self, routing: &Routing) -> Option<usize> {
        let mut guards = self.guards();
        routing
            .table_of(self.port)
            .filter(|_| guards.any(|guard| guard.comparison == Comparison::Entry))
    }
}

/// A way from an input VC to some candidate VCs.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// One of [`RouterVariant::inputs`].
    pub input: usize,
    /// The VC of that input.
    pub vc: Vc,
    /// One of that input's [`Input::requests`].
    pub request: usize,
}

impl Turn {
    /// Its bit among the requests of all VCs of its input, of which each has `requests`.
    pub fn request_bit(&self, requests: usize) -> usize {
        self.vc.index() * requests + self.request
    }
}

/// Output VCs among which a packet may choose. One arbiter gives them out.
#[derive(Clone, Debug)]
pub struct CandidateVcs {
    /// The VCs; a single one wherever order is kept.
    pub vcs: Range<u8>,
    /// Who asks for them, in round-robin order: by input, then by VC.
    pub turns: Vec<Turn>,
}

/// An output port.
#[derive(Clone, Debug)]
pub struct Output {
    /// Which port.
    pub port: Port,
    /// Those of [`RouterVariant::inputs`] that its crossbar column serves.
    pub inputs: Vec<usize>,
    /// Its VCs that carry packets, in order.
    pub candidates: Vec<CandidateVcs>,
    /// The credits of each VC of a link, after reset.
    pub depth: u32,
}

/// The ports and turns of a set of like routers. Links come first, then endpoints.
#[derive(Clone, Debug)]
pub struct RouterVariant {
    /// The routers of this variant.
    pub routers: Vec<RouterId>,
    /// The inputs that carry packets.
    pub inputs: Vec<Input>,
    /// The outputs that carry packets.
    pub outputs: Vec<Output>,
}

impl RouterVariant {
    /// The ports of its endpoints, each with whether it is an input and whether it is an output.
    pub fn local_ports(&self) -> impl Iterator<Item = (Port, bool, bool)> {
        let inputs: BTreeSet<_> = self.inputs.iter().map(|input| input.port).collect();
        let outputs: BTreeSet<_> = self.outputs.iter().map(|output| output.port).collect();
        let locals = (&inputs | &outputs).into_iter().filter(|port| port.direction().is_none());
        locals.map(move |port| (port, inputs.contains(&port), outputs.contains(&port)))
    }

    /// Its sets of candidate VCs, each with its output.
    pub fn candidate_vcs(&self) -> impl Iterator<Item = (&Output, &CandidateVcs)> {
        self.outputs
            .iter()
            .flat_map(|output| output.candidates.iter().map(move |vcs| (output, vcs)))
    }

    /// The constants that its rules compare with.
    pub fn constants<'a>(&self, routing: &'a Routing) -> Vec<&'a Constant> {
        let guards = self.inputs.iter().flat_map(Input::guards);
        let used = guards.filter_map(|guard| match guard.operand {
            Operand::Constant(number) => Some(number),
            Operand::Literal(_) => None,
        });
        BTreeSet::from_iter(used).into_iter().map(|number| &routing.constants[number]).collect()
    }

    /// The tables that they look into.
    pub fn tables<'a>(&self, routing: &'a Routing) -> Vec<&'a Table> {
        let used: BTreeSet<_> =
            self.inputs.iter().filter_map(|input| input.table(routing)).collect();
        used.into_iter().map(|number| &routing.tables[number]).collect()
    }
}

/// Sorts routers by their turns. A router that no packet visits has none.
pub(super) fn by_turns(
    routing: &Routing,
    policy: &VcPolicy,
    firings: &[Vec<Firing>],
) -> Vec<RouterVariant> {
    let mut by_turns = HashMap::new();
    let mut groups: Vec<(Vec<RouterId>, BTreeSet<Firing>)> = Vec::new();
    // Most routers fire exactly as an earlier one did, and are placed by this alone.
    let mut by_firings = HashMap::new();
    for (router, firings) in RouterId::all(firings.len()).zip(firings) {
        if firings.is_empty() {
            continue;
        }
        let group = *by_firings.entry(firings).or_insert_with(|| {
            let output = |at: &Firing| routing.rule(at.input, at.rule.into()).route.port;
            let turns: BTreeSet<_> =
                firings.iter().map(|at| (at.input, at.traffic, output(at))).collect();
            let group = *by_turns.entry(turns).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Default::default);
            groups[group].1.extend(firings);
            group
        });
        groups[group].0.push(router);
    }
    let variant = |(routers, firings): (Vec<RouterId>, BTreeSet<Firing>)| {
        let mut builder =
            Builder { routing, policy, inputs: Vec::new(), candidates: BTreeMap::new() };
        for same_input in Vec::from_iter(firings).chunk_by(|a, b| a.input == b.input) {
            builder.add(same_input[0].input, same_input);
        }
        builder.finish(routers)
    };
    groups.into_iter().map(variant).collect()
}

/// Gives each variant the buffers of its links, and splits it where its routers differ in those.
/// That leaves their turns, and so the order of their grants, as they are.
pub(super) fn by_buffers(
    variants: Vec<RouterVariant>,
    topology: &Topology,
    links: &[Link],
) -> Vec<RouterVariant> {
    let mut split = Vec::<RouterVariant>::new();
    for mut variant in variants {
        let mut places = HashMap::new();
        for router in std::mem::take(&mut variant.routers) {
            let arriving = variant
                .inputs
                .iter()
                .map(|input| topology.arriving(router, input.port.direction()?));
            let leaving = variant
                .outputs
                .iter()
                .map(|output| topology.leaving(router, output.port.direction()?));
            let buffers = Vec::from_iter(
                arriving.chain(leaving).map(|channel| links[channel?.index()].buffer),
            );
            let place = *places.entry(buffers).or_insert_with_key(|buffers| {
                split.push(with_buffers(variant.clone(), buffers));
                split.len() - 1
            });
            split[place].routers.push(router);
        }
    }
    split
}

/// `buffers` are those of its inputs, and then those behind its outputs.
fn with_buffers(mut variant: RouterVariant, buffers: &[Option<Buffer>]) -> RouterVariant {
    let (near, far) = buffers.split_at(variant.inputs.len());
    for (input, &buffer) in variant.inputs.iter_mut().zip(near) {
        input.buffer = buffer;
    }
    for (output, buffer) in variant.outputs.iter_mut().zip(far) {
        output.depth = buffer.map_or(0, |buffer| buffer.depth);
    }
    variant
}

/// For each router, the place of its variant.
pub(super) fn of_each_router(variants: &[RouterVariant], routers: usize) -> Vec<Option<u32>> {
    let mut places = vec![None; routers];
    for (place, variant) in (0..).zip(variants) {
        for router in &variant.routers {
            places[router.index()] = Some(place);
        }
    }
    places
}

struct Builder<'a> {
    routing: &'a Routing,
    policy: &'a VcPolicy,
    inputs: Vec<Input>,
    /// By output port and first VC.
    candidates: BTreeMap<(Port, u8), CandidateVcs>,
}

impl Builder<'_> {
    fn add(&mut self, port: Port, firings: &[Firing]) {
        let rule = |number: u16| self.routing.rule(port, number.into());
        let mut fired: BTreeSet<_> = firings.iter().map(|firing| firing.rule).collect();
        let routes = Vec::from_iter(fired.iter().map(|&n| rule(n).route).collect::<BTreeSet<_>>());
        let route_of = |number: u16| routes.partition_point(|route| *route < rule(number).route);
        let options = fired.split_off(&(self.routing.rules(port).len() as u16));
        let decision = |&number: &u16| Decision {
            name: rule(number).name.clone(),
            guards: if Some(&number) == fired.last() {
                Vec::new()
            } else {
                rule(number).guards.clone()
            },
            route: route_of(number),
        };
        // With a single route there is nothing to decide.
        let skipped = if routes.len() == 1 { fired.len() - 1 } else { 0 };
        let decisions: Vec<_> = fired.iter().skip(skipped).map(decision).collect();
        let options =
            if routes.len() == 1 { Vec::new() } else { options.iter().map(decision).collect() };

        let requests = match port {
            Port::Local(_, traffic) => self.add_endpoint_turns(&routes, traffic),
            Port::Link(direction) => {
                let used: BTreeSet<_> =
                    firings.iter().map(|at| (at.traffic, at.class, route_of(at.rule))).collect();
                for (traffic, class, route) in used {
                    for within in self.policy.class_vcs(direction, class) {
                        let vc = self.policy.vc(traffic, within);
                        self.add_turn(self.policy.hop(routes[route], vc), vc, route);
                    }
                }
                (0..routes.len()).map(|route| Request { route, static_vcs: None }).collect()
            }
        };
        let (tested, kept) = Default::default();
        let input =
            Input { port, decisions, options, routes, requests, tested, kept, buffer: None };
        self.inputs
            .push(Input { tested: input.guards().map(|guard| guard.field).collect(), ..input });
    }

    /// An endpoint has one buffer for packets of every static VC, so it asks for each VC separately.
    fn add_endpoint_turns(&mut self, routes: &[Route], traffic: TrafficClass) -> Vec<Request> {
        let mut requests = Vec::new();
        for (number, &route) in routes.iter().enumerate() {
            let mut by_candidates = BTreeMap::<_, Vec<Vc>>::new();
            for static_vc in Vc::all(self.policy.vcs_per_class().into()) {
                let Hop { port, vcs } =
                    self.policy.hop(route, self.policy.vc(traffic, static_vc.0));
                by_candidates.entry((port, vcs.start, vcs.end)).or_default().push(static_vc);
            }
            let is_split = by_candidates.len() > 1;
            for ((port, start, end), static_vcs) in by_candidates {
                // No packet that has yet to enter the network is in a deadlock.
                if !(self.routing.recovers && self.policy.is_escape(port, Vc(start))) {
                    self.add_turn(Hop { port, vcs: start..end }, Vc(0), requests.len());
                }
                requests
                    .push(Request { route: number, static_vcs: is_split.then_some(static_vcs) });
            }
        }
        requests
    }

    fn add_turn(&mut self, Hop { port: output, vcs }: Hop, vc: Vc, request: usize) {
        let entry = self
            .candidates
            .entry((output, vcs.start))
            .or_insert(CandidateVcs { vcs, turns: Vec::new() });
        entry.turns.push(Turn { input: self.inputs.len(), vc, request });
    }

    fn finish(self, routers: Vec<RouterId>) -> RouterVariant {
        let candidates = Vec::from_iter(self.candidates);
        let output = |same_port: &[((Port, u8), CandidateVcs)]| {
            let ((port, _), _) = same_port[0];
            let candidates: Vec<_> = same_port.iter().map(|(_, entry)| entry.clone()).collect();
            let inputs: BTreeSet<_> =
                candidates.iter().flat_map(|p| &p.turns).map(|t| t.input).collect();
            Output { port, inputs: Vec::from_iter(inputs), candidates, depth: 0 }
        };
        let outputs = candidates.chunk_by(|((a, _), _), ((b, _), _)| a == b).map(output).collect();
        RouterVariant { routers, inputs: self.inputs, outputs }
    }
}

/// Finds the header fields that the links of each direction must carry, and sets what each
/// buffer keeps: a flit that goes north under XY has no more use for its x.
/// All links carry the field of the groups.
pub(crate) fn prune_fields(
    variants: &mut [RouterVariant],
    topology: &Topology,
    group_field: Option<usize>,
) -> Vec<Fields> {
    // By link type, of which there are no more than directions.
    let mut carried = vec![Fields::from_iter(group_field); topology.directions()];
    loop {
        let before = carried.clone();
        for input in variants.iter_mut().flat_map(|variant| variant.inputs.iter_mut().rev()) {
            for direction in input.routes.iter().filter_map(|route| route.port.direction()) {
                input.kept.extend(&carried[topology.link_type(direction)]);
            }
            if let Port::Link(direction) = input.port {
                carried[topology.link_type(direction)].extend(input.tested.union(&input.kept));
            }
        }
        if carried == before {
            return Direction::all(carried.len())
                .map(|direction| carried[topology.link_type(direction)].clone())
                .collect();
        }
    }
}
