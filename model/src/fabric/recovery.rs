//! Finds the heads that seem to be in a deadlock, and gives the recovery lane to one at a time.

use std::mem::{replace, take};

use flitwise_network::{
    RouterId,
    mechanisms::{self, Detector},
};

use super::{
    Fabric, LaneId, claims::Claims, detectors::Threshold, knots::Knots, layout::Layout,
    orders::next_round,
};

struct Router {
    /// The lanes of its links, and the pools of its links but for the recovery lane.
    lanes: Vec<LaneId>,
    pools: Vec<usize>,
    threshold: Threshold,
    /// The place in lane order of the last lane that it rescued.
    last: usize,
}

/// An output.
#[derive(Clone, Copy, Default)]
struct Timer {
    /// In this cycle, none of its VCs is free.
    is_full: bool,
    cycles: u32,
    is_stuck: bool,
}

pub(super) struct Recovery {
    settings: mechanisms::Recovery,
    routers: Vec<Router>,
    timers: Vec<Timer>,
    /// What the routers tell the token in this cycle: their alarms, and that the lane is free.
    alarms: Vec<usize>,
    is_done: bool,
    is_taken: bool,
    permit: Option<usize>,
    last: usize,
    suspects: Vec<LaneId>,
    knots: Knots,
}

impl Recovery {
    pub fn new(settings: mechanisms::Recovery, layout: &Layout, claims: &Claims) -> Self {
        let (network, topology) = (layout.network, layout.network.topology());
        let router = |id| {
            let ports = network
                .shape_of(id)
                .into_iter()
                .flat_map(|shape| &shape.inputs)
                .map(|own| own.port);
            let links =
                ports.filter(|port| port.direction().is_some()).map(|port| layout.input(id, port));
            let lanes =
                Vec::from_iter(links.flat_map(|first| first..first + LaneId::from(network.vcs())));
            let last = lanes.first().map_or(0, |&lane| layout.order(lane).into());
            Router { lanes, pools: Vec::new(), threshold: Threshold::new(settings), last }
        };
        let mut routers = Vec::from_iter(RouterId::all(topology.routers()).map(router));
        for (number, pool) in claims.pools.iter().enumerate() {
            if layout.is_link(pool.vcs.start) && !pool.is_reserve {
                routers[topology.channel(layout.channel(pool.vcs.start)).from.index()]
                    .pools
                    .push(number);
            }
        }
        Recovery {
            settings,
            routers,
            timers: vec![Timer::default(); topology.channels.len()],
            alarms: Vec::new(),
            is_done: false,
            is_taken: false,
            permit: None,
            last: network.built_routers().next().map_or(0, |own| own.0.index()),
            suspects: Vec::new(),
            knots: Knots::new(layout),
        }
    }

    pub fn is_at_rest(&self) -> bool {
        let is_quiet = self.alarms.is_empty() && !self.is_taken;
        is_quiet && self.routers.iter().all(|own| own.threshold.is_at_rest())
    }
}

impl Fabric<'_> {
    /// Looks at the routers as a cycle begins.
    #[inline(never)]
    pub(super) fn watch_routers(&mut self) {
        let (Some(own), Some(claims)) = (&mut self.recovery, &mut self.claims) else { return };
        let (layout, lanes) = (&self.layout, &self.lanes[..]);
        for router in &mut own.routers {
            let mut busy = 0;
            for &pool in &router.pools {
                let (vcs, free) = (&claims.pools[pool].vcs, claims.free(pool, lanes).count());
                own.timers[layout.channel(vcs.start).index()].is_full = free == 0;
                busy += vcs.len() - free;
            }
            if own.settings.detector == Detector::Fuzzy {
                busy +=
                    router.lanes.iter().filter(|&&lane| lanes[lane as usize].flits != 0).count();
            }
            if own.settings.detector != Detector::Timeout {
                router.threshold.follow(busy, self.now, own.settings);
            }
        }
        own.suspects.clear();
        for seeker in claims.seekers.iter_mut().filter(|own| layout.vc(own.lane).0 > 0) {
            let mut outputs =
                seeker.choices.iter().map(|choice| claims.pools[choice.pool].vcs.start);
            if outputs
                .all(|vc| layout.is_link(vc) && own.timers[layout.channel(vc).index()].is_stuck)
            {
                self.events.suspects += u64::from(!replace(&mut seeker.was_suspect, true));
                own.suspects.push(seeker.lane);
            }
        }
        self.events.deadlocks +=
            u64::from(own.knots.update((layout, lanes, &self.holders), claims, self.now));
    }

    /// The lane that may ask for the recovery lane in this cycle.
    pub(super) fn choose_rescued(&mut self) -> Option<LaneId> {
        let (own, layout) = (self.recovery.as_mut()?, &self.layout);
        let permit = own.permit?;
        let mut suspects =
            own.suspects.iter().filter(|&&lane| layout.input_of(lane).0.index() == permit);
        let (order, router) =
            (|&lane: &LaneId| usize::from(layout.order(lane)), &mut own.routers[permit]);
        router.last = next_round(suspects.clone().map(order), router.last)?;
        suspects.find(|lane| order(lane) == router.last).copied()
    }

    /// Ends a cycle for the timers and the token, given the lane that has entered the recovery lane.
    pub(super) fn watch_outputs(&mut self, entered: Option<LaneId>) {
        let (Some(own), Some(claims)) = (&mut self.recovery, &self.claims) else { return };
        let layout = &self.layout;
        for sent in self.moving.iter().filter(|sent| layout.is_link(sent.to)) {
            own.timers[layout.channel(sent.to).index()].is_full = false;
        }
        for router in &own.routers {
            for &pool in &router.pools {
                let timer = &mut own.timers[layout.channel(claims.pools[pool].vcs.start).index()];
                timer.is_stuck = timer.is_full && timer.cycles >= router.threshold.cycles;
                timer.cycles = if timer.is_full { timer.cycles.saturating_add(1) } else { 0 };
            }
        }
        entered.into_iter().for_each(|lane| own.knots.report(lane, self.now, &mut self.events));

        let is_delivered =
            self.tails.iter().map(|&place| self.holders[place as usize]).any(|lane| {
                layout.is_link(lane)
                    && layout.vc(lane).0 == 0
                    && layout.is_egress(self.lanes[lane as usize].next)
            });
        let is_unused = take(&mut own.permit).is_some() && entered.is_none();
        if own.is_taken {
            own.is_taken = !own.is_done;
        } else if let Some(router) = next_round(own.alarms.iter().copied(), own.last) {
            (own.permit, own.last, own.is_taken) = (Some(router), router, true);
        }
        own.is_done = is_unused || is_delivered;
        own.alarms.clear();
        own.alarms.extend(own.suspects.iter().map(|&lane| layout.input_of(lane).0.index()));
    }
}
