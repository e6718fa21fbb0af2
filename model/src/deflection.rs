//! A network of deflecting routers. Its only state is the flits on the links and at the receivers.

use std::mem::take;

use flitwise_network::{ChannelId, Direction, Network, Port, RouterId, StreamId, TrafficClass, Vc};

use crate::{Beat, Events, Inputs, LinkFlit, Outputs, Place};

/// A ring's way through a router.
#[derive(Clone, Copy)]
struct Ring {
    arrives: ChannelId,
    leaves: ChannelId,
    direction: Direction,
}

/// A flit in a router, with the link that it is bound for; none if it has arrived.
#[derive(Clone, Copy)]
struct Bound(Beat, Option<Direction>);

pub(crate) struct Deflection<'a> {
    network: &'a Network,
    /// For each router and axis.
    rings: Vec<Vec<Vec<Ring>>>,
    /// The flits on the links, and the same by channel while a cycle runs.
    flits: Vec<(ChannelId, Beat)>,
    arriving: Vec<Option<Beat>>,
    /// The routers that have a flit in this cycle, and the place of each one's offer.
    busy: Vec<RouterId>,
    offers: Vec<Option<usize>>,
    /// The beats in the receivers' registers, and whether each register keeps its beat.
    presented: Vec<Beat>,
    is_full: Vec<bool>,
    /// Whether any link had a flit in each of the last two cycles, and for how long before those.
    was_busy: [bool; 2],
    busy_cycles: u32,
    /// The pulses of the next cycle.
    bad_dest: Vec<StreamId>,
    too_long: Vec<StreamId>,
    pub carried: Vec<u64>,
}

impl<'a> Deflection<'a> {
    pub fn new(network: &'a Network) -> Self {
        let topology = network.topology();
        let of_router = |router| {
            let ring = |(from, direction)| {
                let (arrives, leaves) =
                    (topology.arriving(router, from)?, topology.leaving(router, direction)?);
                Some(Ring { arrives, leaves, direction })
            };
            let of_axis = |rings: Vec<_>| rings.into_iter().filter_map(ring).collect();
            network.rings(router).into_iter().map(of_axis).collect()
        };
        Deflection {
            network,
            rings: RouterId::all(topology.routers()).map(of_router).collect(),
            flits: Vec::new(),
            arriving: vec![None; topology.channels.len()],
            busy: Vec::new(),
            offers: vec![None; topology.routers()],
            presented: Vec::new(),
            is_full: vec![false; topology.routers()],
            was_busy: [false; 2],
            busy_cycles: 0,
            bad_dest: Vec::new(),
            too_long: Vec::new(),
            carried: vec![0; topology.channels.len()],
        }
    }

    pub fn is_at_rest(&self) -> bool {
        let has_pulse = !self.bad_dest.is_empty() || !self.too_long.is_empty();
        let is_idle = self.flits.is_empty() && self.was_busy == [false; 2] && self.busy_cycles == 0;
        is_idle && self.presented.is_empty() && !has_pulse
    }

    pub fn link_flits(&self) -> impl Iterator<Item = LinkFlit> {
        self.flits.iter().map(|&(channel, beat)| LinkFlit {
            channel,
            vc: Vc(0),
            beat,
            waits: false,
        })
    }

    pub fn sightings(&self) -> Vec<(Place, Beat)> {
        let on_links =
            self.flits.iter().map(|&(channel, beat)| (Place::Link(channel, Vc(0), 0), beat));
        on_links
            .chain(self.presented.iter().map(|&beat| (Place::Receiver(beat.destination), beat)))
            .collect()
    }

    pub fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs, events: &mut Events) {
        let network = self.network;
        outputs.bad_dest.append(&mut self.bad_dest);
        outputs.too_long.append(&mut self.too_long);
        self.presented.retain(|&beat| {
            let is_taken = (inputs.is_ready)(beat.receiver(network));
            outputs.presented.push((beat, is_taken));
            self.is_full[beat.destination.index()] = !is_taken;
            !is_taken
        });

        let holds = self.busy_cycles >= network.drain_period();
        self.busy_cycles = if self.was_busy[1] { self.busy_cycles.saturating_add(1) } else { 0 };
        self.was_busy = [!self.flits.is_empty(), self.was_busy[0]];
        events.drains += u64::from(self.busy_cycles == network.drain_period());
        for (place, offer) in inputs.offers.iter().enumerate() {
            let is_known = offer.destination.index() < network.endpoints();
            outputs.taken.push(!is_known);
            self.bad_dest.extend((!is_known && offer.last).then(|| offer.sender(network)));
            if is_known && !holds {
                self.offers[offer.source.index()] = Some(place);
                self.busy.push(RouterId(offer.source.0));
            }
        }
        for (channel, beat) in self.flits.drain(..) {
            self.arriving[channel.index()] = Some(beat);
            self.busy.push(network.topology().channel(channel).to);
        }
        // A router that is listed again has nothing left to switch.
        while let Some(router) = self.busy.pop() {
            let place = self.offers[router.index()].take();
            let offer = place.map(|place| inputs.offers[place]);
            let carried = offer.map(|beat| self.route(router, beat));
            if let (true, Some((place, beat))) =
                (self.stop(router, 0, carried, events), place.zip(offer))
            {
                outputs.taken[place] = true;
                self.too_long.extend((!beat.last).then(|| beat.sender(network)));
                events.cuts += u64::from(!beat.last);
            }
        }
    }

    /// A flit on a ring is done with the earlier axes, so a sender's rules are its rules too.
    fn route(&self, router: RouterId, beat: Beat) -> Bound {
        let hop =
            self.network.hop(router, Port::Local(0, TrafficClass(0)), Vc(0), beat.destination);
        Bound(Beat { routers: beat.routers.saturating_add(1), ..beat }, hop.port.direction())
    }

    /// Runs a router's stops from one axis on, and says whether they take the flit that is carried in.
    fn stop(
        &mut self,
        router: RouterId,
        axis: usize,
        carried: Option<Bound>,
        events: &mut Events,
    ) -> bool {
        let axes = &self.rings[router.index()];
        let (is_last, count) = (axis + 1 == axes.len(), axes[axis].len());
        let rings = [axes[axis][0], axes[axis][count - 1]];
        let ring_for =
            |Bound(_, way): Bound| rings.iter().position(|own| Some(own.direction) == way);
        let mut flits = [None; 2];
        for (flit, ring) in flits.iter_mut().zip(&rings[..count]) {
            *flit = self.arriving[ring.arrives.index()].take().map(|beat| self.route(router, beat));
        }
        let done = flits.map(|flit| flit.is_some_and(|own| ring_for(own).is_none()));
        let entry = carried.and_then(|own| ring_for(own).or(is_last.then_some(0)));
        let passing = carried.filter(|_| entry.is_none() && (count == 2 || flits[0].is_none()));
        let entered = entry.filter(|&ring| flits[ring].is_none());
        entered.into_iter().for_each(|ring| flits[ring] = carried);

        let mut is_taken = entered.is_some();
        if is_last {
            let here = flits.iter_mut().find(|flit| matches!(flit, Some(Bound(_, None))));
            let here = here.filter(|_| !self.is_full[router.index()]).and_then(take);
            self.presented.extend(here.map(|own| own.0));
        } else if let Some(first) = done.iter().position(|&is_done| is_done) {
            if self.stop(router, axis + 1, flits[first], events) {
                flits[first] = None;
            }
        } else {
            is_taken |= self.stop(router, axis + 1, passing, events);
        }
        for (flit, ring) in flits.into_iter().zip(rings).filter_map(|own| Some((own.0?, own.1))) {
            events.deflections += u64::from(ring_for(flit).is_none());
            self.carried[ring.leaves.index()] += 1;
            self.flits.push((ring.leaves, flit.0));
        }
        is_taken
    }
}
