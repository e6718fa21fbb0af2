//! The turns of a router as wires: from each input VC to the arbiters that it can ask, and back.

use flitwise_network::{
    Plane, Vc,
    plane::{self, RouterVariant},
    router::Arbiter,
};

use crate::{
    names,
    router::turns,
    verilog::{Expr, Instance, Instances, Named, Parameter, name, sizes, wire},
};

/// A way from an input VC to some candidate VCs.
#[derive(Clone)]
pub struct Turn {
    pub input: String,
    pub is_from_link: bool,
    pub vc: usize,
    /// Its bit among the requests of its input.
    pub request: Named,
    /// The place of its input VC among all of the router.
    pub input_vc: Named,
    /// The name of the candidates, and its bit at their arbiter.
    pub candidates: String,
    pub place: Named,
    /// Their output, unless that is an endpoint's.
    pub link: Option<String>,
    pub is_escape: bool,
}

impl Turn {
    /// Its bit of a vector of its arbiter.
    pub fn at_arbiter(&self, signal: &str) -> Expr {
        wire!(self.candidates, signal).bit(&self.place)
    }
}

pub struct Input {
    pub name: String,
    pub is_link: bool,
    pub vcs: usize,
    /// For each VC, its place among all input VCs of the router.
    pub places: Vec<Named>,
    /// The bits of a VC's request.
    pub requests: usize,
    /// For each VC and each of those bits, its turn, if any packet takes that.
    pub turns: Vec<Vec<Option<Turn>>>,
    /// For each VC, the wires that say that it would send if it had the input.
    pub offers: Vec<Vec<Expr>>,
    /// What gives the input of the crossbar to one VC, where there are several.
    pub switch_arbiter: Option<Instance>,
}

impl Input {
    pub fn has_idle_requests(&self) -> bool {
        self.turns.iter().flatten().any(Option::is_none)
    }
}

/// Output VCs that one arbiter gives out.
pub struct Candidates {
    pub name: String,
    pub first: usize,
    pub vcs: usize,
    pub is_escape: bool,
    pub arbiter: Arbiter,
    pub turns: Vec<Turn>,
    /// How many of those each feed has.
    feeds: Vec<usize>,
}

impl Candidates {
    /// The block that picks one of the requests, and knows nothing of VCs' owners.
    pub fn picker(&self, parts: &mut Instances) -> Instance {
        let (name, sizes) = (name!(self.name, "arbiter"), sizes![N = self.turns.len()]);
        let block = match self.arbiter {
            Arbiter::RoundRobin => "round_robin_arbiter",
            Arbiter::FixedPriority => "fixed_priority_arbiter",
            Arbiter::TimeSlot => "time_slot_arbiter",
            Arbiter::LeastRecent => "least_recent_arbiter",
            Arbiter::FirstCome => "first_come_arbiter",
            Arbiter::SenderFair => {
                return parts
                    .block("sender_fair_arbiter", name, [sizes, self.feed_sizes()].concat())
                    .tall();
            }
        };
        parts.block(block, name, sizes)
    }

    /// The parameters of a sender-fair arbiter, after the number of its requests.
    pub fn feed_sizes(&self) -> Vec<Parameter> {
        let mut firsts = vec![0];
        for size in &self.feeds {
            firsts.push(firsts[firsts.len() - 1] + *size as u32);
        }
        let literal = Expr::hex(firsts.iter().map(|&first| (first, 16)), 16 * firsts.len() as u32);
        sizes![VCS = self.vcs, FEEDS = self.feeds.len(), FIRSTS = literal]
    }

    /// Each turn's mark. An endpoint's packet is a round by itself.
    pub fn marks(&self) -> Vec<Expr> {
        let signal = |turn: &Turn| if turn.is_from_link { "mark_i" } else { "last_i" };
        self.turns.iter().map(|turn| wire!("from", turn.input, signal(turn)).bit(turn.vc)).collect()
    }

    /// Their part of a vector that has a bit for each VC of the output.
    pub fn part_of(&self, output: &str, signal: &str) -> Expr {
        let vector = wire!("to", output, signal);
        if self.vcs == 1 { vector.bit(self.first) } else { vector.slice(self.first, self.vcs) }
    }

    /// Each turn's bit of a vector that has one for each request of its input.
    pub fn of_requests(&self, signal: &str) -> Vec<Expr> {
        self.turns.iter().map(|turn| wire!("from", turn.input, signal).bit(&turn.request)).collect()
    }

    /// The same where it has one for each VC.
    pub fn of_vcs(&self, signal: &str) -> Vec<Expr> {
        self.turns.iter().map(|turn| wire!("from", turn.input, signal).bit(turn.vc)).collect()
    }

    /// An endpoint's flit makes itself known only once it is taken.
    pub fn look_ahead_requests(&self) -> Vec<Expr> {
        let signal = |turn: &Turn| if turn.is_from_link { "lookahead_i" } else { "request_i" };
        self.turns
            .iter()
            .map(|turn| wire!("from", turn.input, signal(turn)).bit(&turn.request))
            .collect()
    }

    /// An endpoint's only VC always has its input of the crossbar.
    pub fn input_grants(&self) -> Vec<Expr> {
        let grant = |turn: &Turn| {
            if turn.is_from_link {
                wire!("from", turn.input, "switch_grant_o").bit(turn.vc)
            } else {
                Expr::high()
            }
        };
        self.turns.iter().map(grant).collect()
    }
}

pub struct Output {
    pub name: String,
    pub is_link: bool,
    pub vcs: u8,
    pub candidates: Vec<Candidates>,
    pub unused_vcs: Vec<u8>,
    /// For each input of the crossbar column, its name and its bits of the arbiters' connections.
    pub selects: Vec<(String, Vec<Expr>)>,
    /// What gives the output of the crossbar to one VC, where there are several.
    pub switch_arbiter: Option<Instance>,
}

impl Output {
    /// Where the marks of some of its VCs go. A receiver has no use for them.
    pub fn marks(&self, candidates: &Candidates) -> Expr {
        match self.is_link {
            true => candidates.part_of(&self.name, "mark_o"),
            false => wire!("unused_to", self.name, "mark"),
        }
    }
}

pub struct Wiring {
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    /// Whether a higher traffic class goes first.
    pub has_priority: bool,
    pub has_marks: bool,
}

impl Wiring {
    pub fn new(plane: &Plane, variant: &RouterVariant, parts: &mut Instances) -> Self {
        let mut numbers = 0..;
        let input = |input: &plane::Input| {
            let place = |(vc, value)| Named { name: turns::input_vc(plane, input.port, vc), value };
            let (name, is_link) =
                (plane.topology.input_name(input.port), input.port.direction().is_some());
            let (vcs, requests) = (usize::from(plane.policy.vcs(input.port)), input.requests.len());
            let places = Vc::all(vcs).zip(&mut numbers).map(place).collect();
            let switch_arbiter =
                (vcs > 1).then(|| switch_arbiter(plane, name!("from", name), parts));
            Input {
                name,
                is_link,
                vcs,
                places,
                requests,
                turns: vec![vec![None; requests]; vcs],
                offers: vec![Vec::new(); vcs],
                switch_arbiter,
            }
        };
        let mut inputs = Vec::from_iter(variant.inputs.iter().map(input));
        let outputs = variant
            .outputs
            .iter()
            .map(|output| wire_output(plane, variant, output, &mut inputs, parts))
            .collect();
        Wiring {
            inputs,
            outputs,
            has_priority: plane.has_priority,
            has_marks: plane.family.has_marks(),
        }
    }

    pub fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.outputs
            .iter()
            .flat_map(|output| &output.candidates)
            .flat_map(|candidates| &candidates.turns)
    }
}

fn switch_arbiter(plane: &Plane, port: String, parts: &mut Instances) -> Instance {
    match plane.has_priority {
        true => parts.block(
            "priority_turn",
            name!(port, "switch_arbiter"),
            sizes![VCS = plane.vcs, CLASS_VCS = plane.policy.vcs_per_class()],
        ),
        false => parts.block("vc_turn", name!(port, "switch_arbiter"), sizes![VCS = plane.vcs]),
    }
}

/// Lays out an output's arbiters, and adds their turns to the inputs.
fn wire_output(
    plane: &Plane,
    variant: &RouterVariant,
    output: &plane::Output,
    inputs: &mut [Input],
    parts: &mut Instances,
) -> Output {
    let (port, is_link) =
        (plane.topology.output_name(output.port), output.port.direction().is_some());
    let vcs = plane.policy.vcs(output.port);
    let mut selects =
        Vec::from_iter(output.inputs.iter().map(|&input| (inputs[input].name.clone(), Vec::new())));
    let mut all = Vec::new();
    for candidates in &output.candidates {
        let first = Vc(candidates.vcs.start);
        let (name, is_escape) =
            (names::candidates(&port, vcs, first.0), plane.policy.is_escape(output.port, first));
        let mut turns = Vec::new();
        for (way, [request, place]) in
            candidates.turns.iter().zip(turns::bits(plane, variant, output, candidates))
        {
            let (input, vc) = (&mut inputs[way.input], way.vc.index());
            let turn = Turn {
                input: input.name.clone(),
                is_from_link: input.is_link,
                vc,
                request,
                input_vc: input.places[vc].clone(),
                candidates: name.clone(),
                place,
                link: is_link.then(|| port.clone()),
                is_escape,
            };
            input.offers[vc].push(turn.at_arbiter("offer"));
            input.turns[vc][way.request] = Some(turn.clone());
            let (_, connections) =
                &mut selects[output.inputs.partition_point(|&other| other < way.input)];
            connections.push(turn.at_arbiter("connect"));
            turns.push(turn);
        }
        let arbiter = plane.arbiter_of(output.port, first);
        all.push(Candidates {
            name,
            first: first.index(),
            vcs: candidates.vcs.len(),
            is_escape,
            arbiter,
            turns,
            feeds: plane.feeds(variant, candidates),
        });
    }
    let is_unused =
        |vc: &u8| !output.candidates.iter().any(|candidates| candidates.vcs.contains(vc));
    Output {
        switch_arbiter: (vcs > 1).then(|| switch_arbiter(plane, name!("to", port), parts)),
        name: port,
        is_link,
        vcs,
        candidates: all,
        unused_vcs: (0..vcs).filter(is_unused).collect(),
        selects,
    }
}
