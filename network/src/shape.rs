//! What a router is made of, once the turns and fields that it never uses are pruned.
//!
//! Routers with the same turns between ports share a shape, and so one Verilog module. Turns
//! between VCs are pooled over a shape's routers, or a torus would have dozens of shapes.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Range,
};

use crate::{
    Direction, Hop, Port, RouterId, TrafficClass, Vc,
    proof::Firing,
    routing::{Comparison, Constant, Exit, Guard, Operand, Routing, Table, VcPolicy},
    topology::Topology,
};

/// Some of [`Routing::fields`], in order.
pub type Fields = BTreeSet<usize>;

/// One step of an input's route unit: a rule that takes some packet in a router of this shape.
#[derive(Clone, Debug)]
pub struct Decision {
    /// The rule's name.
    pub name: String,
    /// Its guards. The last decision needs none.
    pub guards: Vec<Guard>,
    /// One of [`Input::exits`].
    pub exit: usize,
}

/// One bit of the one-hot request that a flit makes.
#[derive(Clone, Debug)]
pub struct Request {
    /// One of [`Input::exits`].
    pub exit: usize,
    /// At an endpoint's input, the planes that make this request, unless all do.
    pub planes: Option<Vec<Vc>>,
}

/// An input port, with a lane for each of its VCs.
#[derive(Clone, Debug)]
pub struct Input {
    /// Which port.
    pub port: Port,
    /// Its route unit, in order.
    pub decisions: Vec<Decision>,
    /// What adds more exits, for a packet to choose among.
    pub options: Vec<Decision>,
    /// Where its flits can go.
    pub exits: Vec<Exit>,
    /// What a flit can ask for.
    pub requests: Vec<Request>,
    /// The header fields that its route unit reads.
    pub tested: Fields,
    /// The header fields that its buffer keeps for later routers.
    pub kept: Fields,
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
            .filter(|_| guards.any(|own| own.comparison == Comparison::Entry))
    }
}

/// A lane that can ask for a pool of VCs.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// One of [`Shape::inputs`].
    pub input: usize,
    /// The lane of that input.
    pub lane: Vc,
    /// One of that input's [`Input::requests`].
    pub request: usize,
}

impl Turn {
    /// Its bit among the requests of all lanes of its input, of which each lane has `requests`.
    pub fn request_bit(&self, requests: usize) -> usize {
        self.lane.index() * requests + self.request
    }
}

/// Output VCs that one arbiter gives out.
#[derive(Clone, Debug)]
pub struct Pool {
    /// The VCs; a single one wherever order is kept.
    pub vcs: Range<u8>,
    /// The lanes that ask for them, in round-robin order: by input, then by lane.
    pub turns: Vec<Turn>,
}

/// An output port.
#[derive(Clone, Debug)]
pub struct Output {
    /// Which port.
    pub port: Port,
    /// Those of [`Shape::inputs`] that its crossbar column serves.
    pub inputs: Vec<usize>,
    /// Its VCs that carry packets, in order.
    pub pools: Vec<Pool>,
}

/// The ports and turns of a set of like routers. Links come first, then endpoints.
#[derive(Clone, Debug)]
pub struct Shape {
    /// The routers of this shape.
    pub routers: Vec<RouterId>,
    /// The inputs that carry packets.
    pub inputs: Vec<Input>,
    /// The outputs that carry packets.
    pub outputs: Vec<Output>,
}

impl Shape {
    /// The ports of its endpoints, each with whether it is an input and whether it is an output.
    pub fn local_ports(&self) -> impl Iterator<Item = (Port, bool, bool)> {
        let inputs: BTreeSet<_> = self.inputs.iter().map(|input| input.port).collect();
        let outputs: BTreeSet<_> = self.outputs.iter().map(|output| output.port).collect();
        let locals = (&inputs | &outputs).into_iter().filter(|port| port.direction().is_none());
        locals.map(move |port| (port, inputs.contains(&port), outputs.contains(&port)))
    }

    /// Its pools of VCs, each with its output.
    pub fn pools(&self) -> impl Iterator<Item = (&Output, &Pool)> {
        self.outputs.iter().flat_map(|output| output.pools.iter().map(move |pool| (output, pool)))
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

/// Sorts routers into shapes. A router that no packet visits has none.
pub(crate) fn shapes(routing: &Routing, policy: &VcPolicy, firings: &[Vec<Firing>]) -> Vec<Shape> {
    let mut by_turns = HashMap::new();
    let mut groups: Vec<(Vec<RouterId>, BTreeSet<Firing>)> = Vec::new();
    // Most routers fire exactly as an earlier one did, and are placed by this alone.
    let mut by_firings = HashMap::new();
    for (router, firings) in RouterId::all(firings.len()).zip(firings) {
        if firings.is_empty() {
            continue;
        }
        let group = *by_firings.entry(firings).or_insert_with(|| {
            let output = |at: &Firing| routing.rule(at.input, at.rule.into()).exit.port;
            let turns: BTreeSet<_> =
                firings.iter().map(|at| (at.input, at.traffic, output(at))).collect();
            let group = *by_turns.entry(turns).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Default::default);
            groups[group].1.extend(firings);
            group
        });
        groups[group].0.push(router);
    }
    let shape = |(routers, firings): (Vec<RouterId>, BTreeSet<Firing>)| {
        let mut builder = Builder { routing, policy, inputs: Vec::new(), pools: BTreeMap::new() };
        for same_input in Vec::from_iter(firings).chunk_by(|a, b| a.input == b.input) {
            builder.add(same_input[0].input, same_input);
        }
        builder.finish(routers)
    };
    groups.into_iter().map(shape).collect()
}

struct Builder<'a> {
    routing: &'a Routing,
    policy: &'a VcPolicy,
    inputs: Vec<Input>,
    /// By output port and first VC.
    pools: BTreeMap<(Port, u8), Pool>,
}

impl Builder<'_> {
    fn add(&mut self, port: Port, firings: &[Firing]) {
        let rule = |number: u16| self.routing.rule(port, number.into());
        let mut fired: BTreeSet<_> = firings.iter().map(|firing| firing.rule).collect();
        let exits = Vec::from_iter(fired.iter().map(|&n| rule(n).exit).collect::<BTreeSet<_>>());
        let exit_of = |number: u16| exits.partition_point(|exit| *exit < rule(number).exit);
        let options = fired.split_off(&(self.routing.rules(port).len() as u16));
        let decision = |&number: &u16| Decision {
            name: rule(number).name.clone(),
            guards: if Some(&number) == fired.last() {
                Vec::new()
            } else {
                rule(number).guards.clone()
            },
            exit: exit_of(number),
        };
        // With a single exit there is nothing to decide.
        let skipped = if exits.len() == 1 { fired.len() - 1 } else { 0 };
        let decisions: Vec<_> = fired.iter().skip(skipped).map(decision).collect();
        let options = options.iter().filter(|_| exits.len() > 1).map(decision).collect();

        let requests = match port {
            Port::Local(_, traffic) => self.add_endpoint_turns(&exits, traffic),
            Port::Link(direction) => {
                let used: BTreeSet<_> =
                    firings.iter().map(|at| (at.traffic, at.class, exit_of(at.rule))).collect();
                for (traffic, class, exit) in used {
                    for within in self.policy.class_vcs(direction, class) {
                        let lane = self.policy.vc(traffic, within);
                        self.add_turn(self.policy.hop(exits[exit], lane), lane, exit);
                    }
                }
                (0..exits.len()).map(|exit| Request { exit, planes: None }).collect()
            }
        };
        let (tested, kept) = Default::default();
        let input = Input { port, decisions, options, exits, requests, tested, kept };
        self.inputs.push(Input { tested: input.guards().map(|own| own.field).collect(), ..input });
    }

    /// An endpoint has one lane for packets of every plane, so it asks for each VC separately.
    fn add_endpoint_turns(&mut self, exits: &[Exit], traffic: TrafficClass) -> Vec<Request> {
        let mut requests = Vec::new();
        for (number, &exit) in exits.iter().enumerate() {
            let mut planes_by_pool = BTreeMap::<_, Vec<Vc>>::new();
            for plane in Vc::all(self.policy.vcs_per_class().into()) {
                let Hop { port, vcs } = self.policy.hop(exit, self.policy.vc(traffic, plane.0));
                planes_by_pool.entry((port, vcs.start, vcs.end)).or_default().push(plane);
            }
            let is_split = planes_by_pool.len() > 1;
            for ((port, start, end), planes) in planes_by_pool {
                // No packet that has yet to enter the network is in a deadlock.
                if !(self.routing.recovers && self.policy.is_reserve(port, Vc(start))) {
                    self.add_turn(Hop { port, vcs: start..end }, Vc(0), requests.len());
                }
                requests.push(Request { exit: number, planes: is_split.then_some(planes) });
            }
        }
        requests
    }

    fn add_turn(&mut self, Hop { port: output, vcs }: Hop, lane: Vc, request: usize) {
        let pool = self.pools.entry((output, vcs.start)).or_insert(Pool { vcs, turns: Vec::new() });
        pool.turns.push(Turn { input: self.inputs.len(), lane, request });
    }

    fn finish(self, routers: Vec<RouterId>) -> Shape {
        let pools = Vec::from_iter(self.pools);
        let output = |same_port: &[((Port, u8), Pool)]| {
            let pools: Vec<_> = same_port.iter().map(|(_, pool)| pool.clone()).collect();
            let inputs: BTreeSet<_> =
                pools.iter().flat_map(|p| &p.turns).map(|t| t.input).collect();
            Output { port: same_port[0].0.0, inputs: Vec::from_iter(inputs), pools }
        };
        let outputs = pools.chunk_by(|a, b| a.0.0 == b.0.0).map(output).collect();
        Shape { routers, inputs: self.inputs, outputs }
    }
}

/// Finds the header fields that the links of each direction must carry, and sets what each
/// buffer keeps: a flit that goes north under XY has no more use for its x.
/// All links carry the field of the groups.
pub(crate) fn prune_fields(
    shapes: &mut [Shape],
    topology: &Topology,
    group_field: Option<usize>,
) -> Vec<Fields> {
    // By bundle, of which there are no more than directions.
    let mut carried = vec![Fields::from_iter(group_field); topology.directions()];
    loop {
        let before = carried.clone();
        for input in shapes.iter_mut().flat_map(|shape| shape.inputs.iter_mut().rev()) {
            for direction in input.exits.iter().filter_map(|exit| exit.port.direction()) {
                input.kept.extend(&carried[topology.bundle(direction)]);
            }
            if let Port::Link(direction) = input.port {
                carried[topology.bundle(direction)].extend(input.tested.union(&input.kept));
            }
        }
        if carried == before {
            return Direction::all(carried.len())
                .map(|own| carried[topology.bundle(own)].clone())
                .collect();
        }
    }
}
