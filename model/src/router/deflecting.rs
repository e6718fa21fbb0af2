//! Routers without buffers. Their only state is the flits on the links and at the receivers. It is
//! "Deflection" in `docs/timing-mechanisms.md`.

use flitwise_network::{ChannelId, Direction, Plane, Port, RouterId, StreamId, TrafficClass, Vc};

use crate::{
    Beat, Events, Inputs, Outputs,
    link::{Counters, DelayLine, LinkFlit, Place},
};

/// A ring's way through a router.
#[derive(Clone, Copy)]
struct Ring {
    arrives: ChannelId,
    leaves: ChannelId,
    direction: Direction,
}

/// A flit in a router.
#[derive(Clone, Copy)]
struct Routed {
    beat: Beat,
    /// The link that it is bound for; none if it has arrived.
    direction: Option<Direction>,
}

/// Holds the senders back once the links have been busy for long, until they are empty.
#[derive(Default, PartialEq, Eq)]
struct Drain {
    /// Whether any link had a flit in each of the last two cycles, and for how long before those.
    was_busy: [bool; 2],
    busy_cycles: u32,
}

pub struct DeflectingRouters<'a> {
    plane: &'a Plane,
    /// For each router and axis.
    rings: Vec<Vec<Vec<Ring>>>,
    on_links: DelayLine<(ChannelId, Beat)>,
    /// The beats in the receivers' registers, and whether each register keeps its beat.
    presented: Vec<Beat>,
    is_full: Vec<bool>,
    drain: Drain,
    /// The pulses of the next cycle.
    bad_dest: Vec<StreamId>,
    /// The flits that each channel has been sent.
    pub carried: Vec<u64>,

    /// While a cycle runs: the flits that arrive by channel, the place of each router's offer, the
    /// routers that have either, and the flits that leave.
    arriving: Vec<Option<Beat>>,
    offers: Vec<Option<usize>>,
    busy: Vec<RouterId>,
    leaving: Vec<(ChannelId, Beat)>,
}

impl<'a> DeflectingRouters<'a> {
    pub fn new(plane: &'a Plane) -> Self {
        let topology = &plane.topology;
        let of_router = |router| {
            let ring = |(from, direction)| {
                let (arrives, leaves) =
                    (topology.arriving(router, from)?, topology.leaving(router, direction)?);
                Some(Ring { arrives, leaves, direction })
            };
            let of_axis = |rings: Vec<_>| rings.into_iter().filter_map(ring).collect();
            plane.rings(router).into_iter().map(of_axis).collect()
        };
        DeflectingRouters {
            plane,
            rings: RouterId::all(topology.routers()).map(of_router).collect(),
            on_links: DelayLine::new(plane.most_stages()),
            presented: Vec::new(),
            is_full: vec![false; topology.routers()],
            drain: Drain::default(),
            bad_dest: Vec::new(),
            carried: vec![0; topology.channels.len()],
            arriving: vec![None; topology.channels.len()],
            offers: vec![None; topology.routers()],
            busy: Vec::new(),
            leaving: Vec::new(),
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.on_links.is_empty()
            && self.drain == Drain::default()
            && self.presented.is_empty()
            && self.bad_dest.is_empty()
    }

    pub fn link_flits(&self) -> impl Iterator<Item = LinkFlit> {
        self.on_links.due().iter().map(|&(channel, beat)| LinkFlit {
            channel,
            vc: Vc(0),
            beat,
            waits: false,
            is_marked: false,
        })
    }

    /// Every flit, with its place in the next cycle.
    pub fn flits(&self) -> Vec<(Place, Beat)> {
        let on_links = self
            .on_links
            .iter()
            .map(|(stages, &(channel, beat))| (Place::Link(channel, Vc(0), stages), beat));
        on_links
            .chain(self.presented.iter().map(|&beat| (Place::Receiver(beat.destination), beat)))
            .collect()
    }

    /// Each endpoint is on the router of its own number, and has one stream.
    pub fn step(
        &mut self,
        inputs: &Inputs,
        outputs: &mut Outputs,
        mut counters: Option<&mut Counters>,
        events: &mut Events,
    ) {
        outputs.bad_dest.append(&mut self.bad_dest);
        self.presented.retain(|&beat| {
            let is_taken = (inputs.is_ready)(StreamId(beat.destination.0));
            outputs.presented.push((beat, is_taken));
            self.is_full[beat.destination.index()] = !is_taken;
            !is_taken
        });
        let is_draining = self.drain.busy_cycles >= self.plane.drain_period();
        self.drain.step(!self.on_links.is_empty());
        events.drains += u64::from(self.drain.busy_cycles == self.plane.drain_period());

        for (place, offer) in inputs.offers.iter().enumerate() {
            let sender = StreamId(offer.source.0);
            let is_known = self.plane.talks.reach(sender).has(offer.destination);
            outputs.taken.push(!is_known);
            if !is_known && offer.last {
                self.bad_dest.push(sender);
            } else if is_known && !is_draining {
                self.offers[sender.index()] = Some(place);
                self.busy.push(RouterId(sender.0));
            }
        }
        for &(channel, beat) in self.on_links.due() {
            self.arriving[channel.index()] = Some(beat);
            self.busy.push(self.plane.topology.channel(channel).to);
        }

        // A router that is listed again has nothing left to switch.
        while let Some(router) = self.busy.pop() {
            let place = self.offers[router.index()].take();
            let offer = place.map(|place| self.route(router, inputs.offers[place]));
            if let (true, Some(place)) = (self.switch(router, 0, offer, events), place) {
                outputs.taken[place] = true;
            }
        }

        self.on_links.advance();
        for (channel, beat) in self.leaving.drain(..) {
            self.on_links.put(self.plane.link(channel).stages, (channel, beat));
            self.carried[channel.index()] += 1;
            if let Some(counters) = &mut counters {
                counters.note_flit(channel);
            }
        }
    }

    /// A flit on a ring is done with the earlier axes, so a sender's rules are its rules too.
    fn route(&self, router: RouterId, beat: Beat) -> Routed {
        let hop = self.plane.hop(router, Port::Local(0, TrafficClass(0)), Vc(0), beat.destination);
        Routed {
            beat: Beat { routers: beat.routers.saturating_add(1), ..beat },
            direction: hop.port.direction(),
        }
    }

    /// Runs a router's axes from one on, and says whether they take the flit that is carried in.
    fn switch(
        &mut self,
        router: RouterId,
        axis: usize,
        carried: Option<Routed>,
        events: &mut Events,
    ) -> bool {
        let axes = &self.rings[router.index()];
        let (is_last, count) = (axis + 1 == axes.len(), axes[axis].len());
        let rings = [axes[axis][0], axes[axis][count - 1]];
        let ring_for =
            |flit: Routed| rings.iter().position(|ring| Some(ring.direction) == flit.direction);
        let mut flits = [None; 2];
        for (flit, ring) in flits.iter_mut().zip(&rings[..count]) {
            *flit = self.arriving[ring.arrives.index()].take().map(|beat| self.route(router, beat));
        }
        let first_done =
            flits.iter().position(|flit| flit.is_some_and(|flit| ring_for(flit).is_none()));

        let entry = carried.and_then(|flit| ring_for(flit).or(is_last.then_some(0)));
        let can_pass = entry.is_none() && (count == 2 || flits[0].is_none());
        let mut is_taken = false;
        if let Some(ring) = entry
            && flits[ring].is_none()
        {
            (flits[ring], is_taken) = (carried, true);
        }

        if is_last {
            let arrived =
                flits.iter_mut().find(|flit| flit.is_some_and(|flit| flit.direction.is_none()));
            if let Some(arrived) = arrived
                && !self.is_full[router.index()]
            {
                self.presented.extend(arrived.take().map(|flit| flit.beat));
            }
        } else if let Some(done) = first_done {
            if self.switch(router, axis + 1, flits[done], events) {
                flits[done] = None;
            }
        } else {
            is_taken |=
                self.switch(router, axis + 1, if can_pass { carried } else { None }, events);
        }

        for (flit, ring) in flits.into_iter().zip(rings) {
            if let Some(flit) = flit {
                events.deflections += u64::from(ring_for(flit).is_none());
                self.leaving.push((ring.leaves, flit.beat));
            }
        }
        is_taken
    }
}

impl Drain {
    fn step(&mut self, is_busy: bool) {
        self.busy_cycles = if self.was_busy[1] { self.busy_cycles.saturating_add(1) } else { 0 };
        self.was_busy = [is_busy, self.was_busy[0]];
    }
}
