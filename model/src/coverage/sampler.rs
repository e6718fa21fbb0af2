//! Reads the points off the model, cycle by cycle.

use std::collections::BTreeMap;

use flitwise_network::{Network, Port, RouterId, Vc};

use super::{
    Point,
    points::{events, has_fixed_turns},
};
use crate::{Model, fabric::LaneView};

/// What has happened to one lane, and what it asks for.
#[derive(Clone, Default)]
struct Seen {
    asks: Option<(u64, (Port, Vc))>,
    turns: Vec<(Port, Vc)>,
    /// For each output, the inputs that have asked for it at the same time.
    rivals: Vec<(Port, Port)>,
    was_full: bool,
    had_no_credit: bool,
}

/// The points that a run has reached. Its memory does not grow with the run.
pub struct Sampler<'a> {
    network: &'a Network,
    lanes: Vec<Seen>,
    /// For each router, the input and output of each lane that asks in this cycle.
    asking: Vec<Vec<(Port, Port)>>,
    points: BTreeMap<Point, bool>,
}

impl<'a> Sampler<'a> {
    /// A sampler that has seen nothing.
    pub fn new(network: &'a Network) -> Self {
        Sampler {
            network,
            lanes: Vec::new(),
            asking: vec![Vec::new(); network.topology().routers()],
            points: Point::reachable(network).into_iter().map(|point| (point, false)).collect(),
        }
    }

    /// Looks at the model as a cycle begins.
    pub fn sample(&mut self, model: &Model, is_reset: bool) {
        let (fabric, topology) = (&model.core.fabric, self.network.topology());
        let mut hit = |point| _ = self.points.insert(point, true);
        events(self.network, model.events()).filter(|own| own.1 > 0).for_each(|own| hit(own.0));
        if !has_fixed_turns(self.network) {
            return model.link_flits().for_each(|flit| hit(Point::LinkUsed(flit.channel)));
        }
        self.lanes.resize(fabric.lane_count(), Seen::default());
        for lane in fabric.last_senders() {
            let (seen, LaneView { router, input, vc, .. }) =
                (&mut self.lanes[lane], fabric.view(lane));
            let Some((_, pool)) = seen.asks.filter(|asks| !seen.turns.contains(&asks.1)) else {
                continue;
            };
            seen.turns.push(pool);
            hit(Point::Turn(router, (input, vc), pool));
        }
        self.asking.iter_mut().for_each(Vec::clear);
        for (lane, seen) in self.lanes.iter_mut().enumerate() {
            let LaneView { router, input, vc, channel, front, has_credit } = fabric.view(lane);
            if let Some(channel) = channel.filter(|_| !has_credit && !seen.was_full) {
                if !std::mem::replace(&mut seen.had_no_credit, true) {
                    let ends = topology.channel(channel);
                    hit(Point::NoCredit(ends.from, Port::Link(ends.output), vc));
                }
                seen.was_full = fabric.flits_in(lane) == self.network.buffer_depth() as usize;
                seen.was_full.then(|| hit(Point::BufferFull(channel, vc)));
            }
            let Some(beat) = front else { continue };
            if let Some(channel) = channel.filter(|_| seen.asks.is_none()) {
                hit(Point::VcUsed(channel, vc));
                topology.wraps(channel).then(|| hit(Point::WrapLink(channel)));
            }
            let known = seen.asks.filter(|asks| asks.0 == beat.packet).map(|asks| asks.1);
            let pool = known.unwrap_or_else(|| {
                let hop = self.network.hop(router, input, vc, beat.destination);
                (hop.port, Vc(hop.vcs.start))
            });
            seen.asks = Some((beat.packet, pool));
            for &rival in &self.asking[router.index()] {
                if rival.1 == pool.0 && rival.0 != input && !seen.rivals.contains(&rival) {
                    seen.rivals.push(rival);
                    hit(contention(router, input, rival));
                }
            }
            self.asking[router.index()].push((input, pool.0));
            if is_reset && beat.index > 0 {
                match pool.0 {
                    Port::Link(_) => hit(Point::ResetOnLink),
                    Port::Local(..) => hit(Point::ResetAtReceiver),
                }
            }
        }
        for (router, port) in fabric.stalled().map(|own| self.network.exit_of(own)) {
            hit(Point::NoCredit(router, port, Vc(0)));
        }
        if is_reset && model.core.streams.has_open_packet() {
            hit(Point::ResetAtSender);
        }
    }

    /// Each reachable point, with whether it was reached.
    pub fn points(&self) -> impl Iterator<Item = (Point, bool)> {
        self.points.iter().map(|(point, is_hit)| (*point, *is_hit))
    }
}

fn contention(router: RouterId, input: Port, (other, output): (Port, Port)) -> Point {
    Point::Contention(router, [input.min(other), input.max(other)], output)
}
