//! Reads the points off the model, cycle by cycle.

use std::{collections::BTreeMap, mem::replace};

use flitwise_network::{Network, Port, Vc};

use super::{
    Point,
    points::{events, has_fixed_turns},
};
use crate::{Inputs, Model, router::InputView};

/// What has happened to one input VC, and what it asks for.
#[derive(Clone, Default)]
struct Seen {
    /// The last packet that it held, with its output and the first of its candidate VCs.
    request: Option<(u64, (Port, Vc))>,
    turns: Vec<(Port, Vc)>,
    /// For each output, the inputs that have asked for it at the same time.
    rivals: Vec<(Port, Port)>,
    was_full: bool,
    had_no_credit: bool,
}

/// The points that a run has reached. Its memory does not grow with the run.
pub struct Sampler<'a> {
    network: &'a Network,
    input_vcs: Vec<Seen>,
    /// For each router, the input and the output of each request of this cycle.
    requests: Vec<Vec<(Port, Port)>>,
    points: BTreeMap<Point, bool>,
}

impl<'a> Sampler<'a> {
    /// A sampler that has seen nothing.
    pub fn new(network: &'a Network) -> Self {
        Sampler {
            network,
            input_vcs: Vec::new(),
            requests: vec![Vec::new(); network.topology().routers()],
            points: Point::reachable(network).into_iter().map(|point| (point, false)).collect(),
        }
    }

    /// Looks at the model as a cycle begins.
    pub fn sample(&mut self, model: &Model, inputs: &Inputs) {
        for (point, _) in events(self.network, model.events()).filter(|&(_, count)| count > 0) {
            self.hit(point);
        }
        let routers = match model.fabric.buffered() {
            Some(routers) if has_fixed_turns(self.network) => routers,
            _ => return model.for_each_link_flit(|flit| self.hit(Point::LinkUsed(flit.channel))),
        };
        self.input_vcs.resize(routers.input_vcs(), Seen::default());
        for number in routers.last_senders() {
            self.sample_turn(number, routers.view(number));
        }
        self.requests.iter_mut().for_each(Vec::clear);
        for number in 0..self.input_vcs.len() {
            let view = routers.view(number);
            self.sample_credits(number, &view);
            self.sample_request(number, &view, inputs.is_reset());
        }
        for (router, port) in
            routers.stalled().map(|stream| self.network.topology().exit_of(stream))
        {
            self.hit(Point::NoCredit(router, port, Vc(0)));
        }
        if inputs.is_reset() && inputs.offers.iter().any(|beat| beat.index > 0) {
            self.hit(Point::ResetAtSender);
        }
    }

    fn hit(&mut self, point: Point) {
        self.points.insert(point, true);
    }

    fn sample_turn(&mut self, number: usize, InputView { router, input, vc, .. }: InputView) {
        let seen = &mut self.input_vcs[number];
        if let Some((_, output)) = seen.request
            && !seen.turns.contains(&output)
        {
            seen.turns.push(output);
            self.hit(Point::Turn(router, (input, vc), output));
        }
    }

    fn sample_credits(&mut self, number: usize, view: &InputView) {
        let (plane, seen) = (self.network.plane(), &mut self.input_vcs[number]);
        let Some(channel) = view.channel else { return };
        if view.has_credit || seen.was_full {
            return;
        }
        seen.was_full = view.flits == plane.link(channel).depth();
        let (is_full, is_first_time) = (seen.was_full, !replace(&mut seen.had_no_credit, true));
        if is_first_time {
            let ends = plane.topology.channel(channel);
            self.hit(Point::NoCredit(ends.from, Port::Link(ends.output), view.vc));
        }
        if is_full {
            self.hit(Point::BufferFull(channel, view.vc));
        }
    }

    fn sample_request(&mut self, number: usize, view: &InputView, is_reset: bool) {
        let &InputView { router, input, vc, channel, oldest: Some(beat), .. } = view else {
            return;
        };
        let (plane, seen) = (self.network.plane(), &mut self.input_vcs[number]);
        let mut hit = |point| _ = self.points.insert(point, true);
        if let (Some(channel), None) = (channel, seen.request) {
            hit(Point::VcUsed(channel, vc));
            if plane.topology.wraps(channel) {
                hit(Point::WrapLink(channel));
            }
        }
        let (output, first_vc) = match seen.request {
            Some((packet, known)) if packet == beat.packet => known,
            _ => {
                let hop = plane.hop(router, input, vc, beat.destination);
                (hop.port, Vc(hop.vcs.start))
            }
        };
        seen.request = Some((beat.packet, (output, first_vc)));
        for &(other, wanted) in &self.requests[router.index()] {
            let rival = (other, wanted);
            if wanted == output && other != input && !seen.rivals.contains(&rival) {
                seen.rivals.push(rival);
                hit(Point::Contention(router, [input.min(other), input.max(other)], output));
            }
        }
        self.requests[router.index()].push((input, output));
        if is_reset && beat.index > 0 {
            hit(if output.direction().is_some() {
                Point::ResetOnLink
            } else {
                Point::ResetAtReceiver
            });
        }
    }

    /// Each reachable point, with whether it was reached.
    pub fn points(&self) -> impl Iterator<Item = (Point, bool)> {
        self.points.iter().map(|(point, is_hit)| (*point, *is_hit))
    }
}
