//! Deadlock recovery: finds the heads that seem to be in a deadlock, and gives the recovery lane,
//! which is VC 0, to one at a time. It is "Recovery" in `docs/timing-mechanisms.md`.

mod threshold;
mod token;
mod wait_for_graph;

use flitwise_network::{
    RouterId,
    router::{self, Detector},
};

use self::{threshold::Threshold, token::Token, wait_for_graph::WaitForGraph};
use super::{
    numbering::{ByVc, Numbering, VcId},
    switch_traversal::{Crossbars, Move},
    vc_allocation::PerPacketAllocator,
    vcs::Vcs,
};
use crate::{Events, round_robin::next_after};

struct Router {
    /// The input VCs of its links.
    inputs: Vec<VcId>,
    outputs: Vec<Output>,
    threshold: Threshold,
    /// The rank of the last input VC that it rescued.
    last_rescued: usize,
}

/// The output of a link.
struct Output {
    channel: usize,
    /// The place of its candidate VCs, those beside the recovery lane.
    candidates: usize,
}

#[derive(Clone, Copy, Default)]
struct Timer {
    /// In this cycle, its output has no free VC and sends nothing.
    is_blocked: bool,
    cycles: u32,
    is_stuck: bool,
}

pub struct Recovery {
    settings: router::Recovery,
    routers: Vec<Router>,
    /// By channel.
    timers: Vec<Timer>,
    token: Token,
    /// The input VCs whose heads ask only for stuck outputs in this cycle.
    suspects: Vec<VcId>,
    /// For each input VC, the first cycle of the last request of it that came under suspicion.
    suspected: ByVc<Option<u64>>,
    graph: WaitForGraph,
}

impl Recovery {
    pub fn new(
        settings: router::Recovery,
        numbering: &Numbering,
        allocator: &PerPacketAllocator,
    ) -> Self {
        let (plane, topology) = (numbering.plane, &numbering.plane.topology);
        let router = |id| {
            let ports = plane
                .variant_of(id)
                .into_iter()
                .flat_map(|variant| &variant.inputs)
                .map(|input| input.port);
            let links = ports.filter(|port| port.direction().is_some());
            let inputs = Vec::from_iter(
                links.flat_map(|port| numbering.input(id, port).among(0..plane.vcs)),
            );
            let last_rescued = inputs.first().map_or(0, |&input| numbering.rank(input).into());
            Router {
                inputs,
                outputs: Vec::new(),
                threshold: Threshold::new(settings),
                last_rescued,
            }
        };
        let mut routers = Vec::from_iter(RouterId::all(topology.routers()).map(router));
        for (place, candidates) in allocator.candidates.iter().enumerate() {
            if let Some(channel) = numbering.channel(candidates.first)
                && !candidates.is_escape
            {
                let output = Output { channel: channel.index(), candidates: place };
                routers[topology.channel(channel).from.index()].outputs.push(output);
            }
        }
        Recovery {
            settings,
            routers,
            timers: vec![Timer::default(); topology.channels.len()],
            token: Token::new(plane),
            suspects: Vec::new(),
            suspected: numbering.table(|_| None),
            graph: WaitForGraph::new(numbering),
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.token.is_at_rest() && self.routers.iter().all(|router| router.threshold.is_at_rest())
    }

    /// Looks at the routers as a cycle begins.
    #[inline(never)]
    pub fn find_suspects(
        &mut self,
        vcs: &Vcs,
        allocator: &PerPacketAllocator,
        now: u64,
        events: &mut Events,
    ) {
        for router in &mut self.routers {
            let mut busy = 0;
            for output in &router.outputs {
                let candidates = &allocator.candidates[output.candidates];
                let free = allocator.free(vcs, candidates).count();
                self.timers[output.channel].is_blocked = free == 0;
                busy += usize::from(candidates.vcs) - free;
            }
            if self.settings.detector == Detector::Fuzzy {
                busy += router.inputs.iter().filter(|&&input| vcs.inputs[input].flits != 0).count();
            }
            if self.settings.detector != Detector::Timeout {
                router.threshold.follow(busy, now, self.settings);
            }
        }

        self.suspects.clear();
        let is_stuck = |output| {
            vcs.numbering
                .channel(output)
                .is_some_and(|channel| self.timers[channel.index()].is_stuck)
        };
        for request in &allocator.requests {
            let is_on_recovery_lane = vcs.numbering.vc(request.input).0 == 0;
            if !is_on_recovery_lane
                && allocator.asked_by(request).all(|candidates| is_stuck(candidates.first))
            {
                let is_new =
                    self.suspected[request.input].replace(request.since) != Some(request.since);
                events.suspects += u64::from(is_new);
                self.suspects.push(request.input);
            }
        }
        events.deadlocks += u64::from(self.graph.update(vcs, allocator, now));
    }

    /// The input VC that may ask for the recovery lane in this cycle.
    pub fn choose_rescued(&mut self, numbering: &Numbering) -> Option<VcId> {
        let permitted = self.token.permit?;
        let mut suspects =
            self.suspects.iter().copied().filter(|&input| numbering.input_of(input).0 == permitted);
        let (rank, router) =
            (|input| usize::from(numbering.rank(input)), &mut self.routers[permitted.index()]);
        router.last_rescued = next_after(suspects.clone().map(rank), router.last_rescued)?;
        suspects.find(|&input| rank(input) == router.last_rescued)
    }

    /// Steps the timers and the token, once this cycle's VCs are allocated.
    pub fn end_cycle(
        &mut self,
        vcs: &Vcs,
        crossbars: &Crossbars,
        rescued: Option<VcId>,
        now: u64,
        events: &mut Events,
    ) {
        let numbering = &vcs.numbering;
        for channel in crossbars.moves.iter().filter_map(|sent| numbering.channel(sent.to)) {
            self.timers[channel.index()].is_blocked = false;
        }
        for router in &self.routers {
            for output in &router.outputs {
                let timer = &mut self.timers[output.channel];
                timer.is_stuck = timer.is_blocked && timer.cycles >= router.threshold.cycles;
                timer.cycles = if timer.is_blocked { timer.cycles.saturating_add(1) } else { 0 };
            }
        }

        let is_recovery_lane = |vc| numbering.is_link(vc) && numbering.vc(vc).0 == 0;
        let entered = rescued.filter(|&input| is_recovery_lane(vcs.inputs[input].output));
        if let Some(input) = entered {
            self.graph.report(input, now, events);
        }
        let mut tails = (0..crossbars.tail_count()).map(|number| crossbars.tail(vcs, number));
        let is_delivered =
            tails.any(|Move { from, to }| is_recovery_lane(from) && numbering.is_ejection(to));
        let alarms = self.suspects.iter().map(|&input| numbering.input_of(input).0);
        self.token.step(entered.is_some(), is_delivered, alarms);
    }
}
