//! The allocator in which each head asks for its VC anew.

use askama::Template;
use flitwise_network::{Plane, plane::RouterVariant, router::Arbiter};

use super::{
    recovery::Watch,
    wiring::{Candidates, Input, Output, Turn, Wiring},
};
use crate::{
    router::ports::{self, Joined},
    verilog::{Expr, Instance, Instances, concat, filters, name, sizes, wire},
};

impl Input {
    /// A VC's part of a vector that has a bit for each request.
    pub fn requests_of(&self, vc: &usize, signal: &str) -> Expr {
        wire!("from", self.name, signal).slice(vc * self.requests, self.requests)
    }

    /// A bit for each request of a VC.
    pub fn by_request(&self, vc: usize, wire: impl Fn(&Turn) -> Expr) -> Vec<Expr> {
        self.turns[vc].iter().map(|turn| turn.as_ref().map_or(Expr::low(), &wire)).collect()
    }

    fn of_all_requests(&self, wire: impl Fn(&Turn) -> Expr) -> Vec<Expr> {
        (0..self.vcs).flat_map(|vc| self.by_request(vc, &wire)).collect()
    }

    fn vc_grants(&self) -> Vec<Expr> {
        self.of_all_requests(|turn| turn.at_arbiter("grant"))
    }

    fn amples(&self) -> Vec<Expr> {
        self.of_all_requests(|turn| wire!(turn.candidates, "ample"))
    }

    /// A VC's bit of a signal of each arbiter that it can ask.
    fn at_arbiters(&self, vc: &usize, signal: &str) -> Vec<Expr> {
        self.turns[*vc].iter().flatten().map(|turn| turn.at_arbiter(signal)).collect()
    }
}

/// The blocks of one set of candidate VCs.
struct CandidateBlocks {
    /// Passes acknowledgements back to the input VC whose head they are for.
    ack_path: Option<Instance>,
    /// Grants one of the requests, where there can be several.
    arbiter: Option<Instance>,
    /// Remembers whose round goes on, for `sender-fair`.
    round_keeper: Option<Instance>,
    /// Knows who owns each VC.
    output_vcs: Instance,
}

/// Those of one input.
struct InputBlocks {
    requester: Instance,
    /// Where a VC can get several grants.
    selection: Option<Instance>,
    dropper: Option<Instance>,
    ack_register: Option<Instance>,
}

#[derive(Template)]
#[template(path = "router/allocator/per_packet.v")]
pub struct PerPacket<'a> {
    router: &'a str,
    wiring: Wiring,
    /// Those beside any allocator's.
    ports: Vec<Joined>,
    ack_bits: usize,
    has_counters: bool,
    by_input: Vec<InputBlocks>,
    by_output: Vec<Vec<CandidateBlocks>>,
    watch: Option<Watch>,
}

impl<'a> PerPacket<'a> {
    pub fn new(
        plane: &Plane,
        variant: &RouterVariant,
        router: &'a str,
        mut wiring: Wiring,
        parts: &mut Instances,
    ) -> Self {
        let by_input =
            wiring.inputs.iter_mut().map(|input| InputBlocks::new(plane, input, parts)).collect();
        let of_output = |output: &Output| {
            output
                .candidates
                .iter()
                .map(|candidates| CandidateBlocks::new(plane, candidates, parts))
                .collect()
        };
        PerPacket {
            router,
            ports: ports::of_allocator(plane, variant),
            ack_bits: plane.family.ack_bits() as usize,
            has_counters: plane.counter_bits > 0,
            by_input,
            by_output: wiring.outputs.iter().map(of_output).collect(),
            watch: plane.family.recovery().map(|recovery| Watch::new(recovery, &wiring, parts)),
            wiring,
        }
    }

    /// The requests for some candidates. Only a head that is rescued may enter the recovery lane.
    fn requests(&self, candidates: &Candidates) -> Vec<Expr> {
        let is_recovery_lane = self.watch.is_some() && candidates.is_escape;
        let guarded = |(request, turn): (Expr, &Turn)| match is_recovery_lane && turn.vc > 0 {
            true => request.and(wire!("rescued").bit(&turn.input_vc)),
            false => request,
        };
        candidates
            .of_requests("vc_request")
            .into_iter()
            .zip(&candidates.turns)
            .map(guarded)
            .collect()
    }

    /// Each VC's acknowledgement: from one of its arbiters, or that it drops the packet itself.
    fn acks(&self, input: &Input, blocks: &InputBlocks) -> Vec<Expr> {
        let passed = |turn: &Turn| {
            let offset = Expr::chain("*", [Expr::from(&turn.place), self.ack_bits.into()]);
            wire!(turn.candidates, "acks").slice(offset, self.ack_bits)
        };
        let of_vc = |vc: usize| {
            let mut terms = Vec::from_iter(input.turns[vc].iter().flatten().map(passed));
            if blocks.dropper.is_some() {
                terms.push(concat([Expr::low(), wire!("from", input.name, "drops").bit(vc)]));
            }
            if terms.is_empty() {
                Expr::zero(self.ack_bits as u32)
            } else {
                Expr::chain("|", terms)
            }
        };
        (0..input.vcs).map(of_vc).collect()
    }
}

impl CandidateBlocks {
    fn new(plane: &Plane, candidates: &Candidates, parts: &mut Instances) -> Self {
        let (stem, inputs, vcs, ack_bits) =
            (&candidates.name, candidates.turns.len(), candidates.vcs, plane.family.ack_bits());
        let has_rounds = candidates.arbiter == Arbiter::SenderFair;
        CandidateBlocks {
            ack_path: (ack_bits > 0).then(|| {
                parts.block(
                    "ack_path",
                    name!(stem, "ack_path"),
                    sizes![INPUT_VCS = inputs, VCS = vcs, BITS = ack_bits],
                )
            }),
            // Even a lone input VC's tails need their marks.
            arbiter: (inputs > 1 || has_rounds).then(|| candidates.picker(parts)),
            round_keeper: has_rounds
                .then(|| parts.block("round_keeper", name!(stem, "round"), sizes![N = inputs])),
            output_vcs: parts.block(
                "output_vcs",
                name!(stem, "vcs"),
                sizes![INPUT_VCS = inputs, VCS = vcs],
            ),
        }
    }
}

impl InputBlocks {
    /// It adds to the offers of an input that drops packets.
    fn new(plane: &Plane, input: &mut Input, parts: &mut Instances) -> Self {
        let stem = name!("from", input.name);
        let mut sizes = sizes![VCS = input.vcs, ROUTES = input.requests];
        let requester = parts.block("vc_requester", name!(stem, "requester"), sizes.clone());
        let mut blocks =
            InputBlocks { requester, selection: None, dropper: None, ack_register: None };
        if plane.family.is_adaptive() && input.requests > 1 {
            let is_escape = |turn: &Option<Turn>| turn.as_ref().is_some_and(|turn| turn.is_escape);
            sizes.extend(sizes![
                ESCAPES = Expr::binary(input.turns.iter().flatten().map(is_escape))
            ]);
            blocks.selection = Some(parts.block("selection", name!(stem, "selection"), sizes));
        }
        if input.is_link && plane.family.drops() {
            blocks.dropper =
                Some(parts.block("dropper", name!(stem, "dropper"), sizes![VCS = input.vcs]));
            for (vc, offers) in input.offers.iter_mut().enumerate() {
                offers.push(wire!(stem, "draining").bit(vc));
            }
        }
        if plane.family.ack_bits() > 0 {
            let sizes = sizes![STAGES = 1u8, WIDTH = input.vcs * plane.family.ack_bits() as usize];
            blocks.ack_register = Some(parts.block("delay", name!(stem, "acks"), sizes));
        }
        blocks
    }
}
