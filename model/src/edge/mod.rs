//! What lies between the ports and the fabric: clock crossings, and the guards and bus bridges on
//! their far side. Streams on the network's clock pass straight through.

mod crossing;
mod guard;
mod initiator;
mod message;
mod target;

use std::collections::HashMap;

use flitwise_network::{ClockId, Network, StreamId};

use self::{
    crossing::{Domain, Fifo, Resets},
    guard::Guarded,
    initiator::Initiator,
    target::Target,
};
use crate::{Beat, Inputs, Outputs, Wires, model::Core};

/// A beat, with its payload if a bridge made it.
type Word = (Beat, u128);

/// What a stage finds on its side that faces the network.
#[derive(Clone, Copy, Default)]
struct Faces {
    has_room: bool,
    arriving: Option<Word>,
}

/// What it does there.
#[derive(Clone, Copy, Default)]
struct Moves {
    sent: Option<Word>,
    has_taken: bool,
}

enum Stage<'a> {
    Streams(Guarded<'a>),
    /// Each with its place among the buses.
    Initiator(Initiator<'a>, usize),
    Target(Target<'a>, usize),
}

/// A stage, with its way into the fabric and its way out.
struct Station<'a> {
    clock: ClockId,
    sends: StreamId,
    receives: StreamId,
    stage: Stage<'a>,
    /// The FIFOs of those two ways, unless its clock is the network's.
    fifos: Option<[Fifo; 2]>,
    /// What the fabric did in this step.
    fabric: Faces,
}

pub(crate) struct Edge<'a> {
    network: &'a Network,
    domains: Vec<Domain>,
    stations: Vec<Station<'a>>,
    /// For each stream, its station, if its endpoint has one.
    station_of: Vec<Option<usize>>,
    /// The payloads of the bridges' flits that are in the fabric.
    payloads: HashMap<(u64, u32), u128>,
    offers: Vec<Beat>,
    inner: Outputs,
    /// For each stream, its offer's place among the inputs.
    offered: Vec<Option<usize>>,
    buses: usize,
}

impl<'a> Edge<'a> {
    pub fn new(network: &'a Network) -> Self {
        let (mut stations, mut station_of) = (Vec::new(), vec![None; network.streams()]);
        let mut add = |clock, sends, receives, stage| {
            let fifos = (clock != ClockId::NETWORK).then(Default::default);
            stations.push(Station {
                clock,
                sends,
                receives,
                stage,
                fifos,
                fabric: Faces::default(),
            });
            Some(stations.len() - 1)
        };
        for stream in network.open_streams() {
            let clock = network.clock_of(stream);
            if clock != ClockId::NETWORK {
                let stage = Stage::Streams(Guarded::new(network, stream));
                station_of[stream.index()] = add(clock, stream, stream, stage);
            }
        }
        for (bus, (id, bridge)) in network.bridges().enumerate() {
            let stage = match bridge.is_target() {
                true => Stage::Target(Target::new(network, id, bridge), bus),
                false => Stage::Initiator(Initiator::new(network, id, bridge), bus),
            };
            let (sends, receives) = bridge.classes();
            let (sends, receives) = (network.stream(id, sends), network.stream(id, receives));
            let station = add(network.endpoint(id).clock, sends, receives, stage);
            (id.index()..network.streams())
                .step_by(network.endpoints())
                .for_each(|own| station_of[own] = station);
        }
        Edge {
            network,
            domains: vec![Domain::default(); network.clocks()],
            stations,
            station_of,
            payloads: HashMap::new(),
            offers: Vec::new(),
            inner: Outputs::default(),
            offered: vec![None; network.streams()],
            buses: network.bridges().count(),
        }
    }

    pub fn payload(&self, beat: &Beat) -> Option<u128> {
        self.payloads.get(&(beat.packet, beat.index)).copied()
    }

    /// `s_axis_tready` of a stream that does not pass straight through.
    pub fn had_room(&self, stream: StreamId) -> Option<bool> {
        match &self.stations[self.station_of[stream.index()]?].stage {
            Stage::Streams(guarded) => Some(guarded.had_room),
            Stage::Initiator(..) | Stage::Target(..) => Some(false),
        }
    }

    pub fn step(&mut self, core: &mut Core, inputs: &Inputs, outputs: &mut Outputs) {
        outputs.clear();
        outputs.taken.resize(inputs.offers.len(), false);
        outputs.buses.resize(self.buses, Wires::default());
        self.offered.fill(None);
        for (place, offer) in inputs.offers.iter().enumerate() {
            self.offered[offer.sender(self.network).index()] = Some(place);
        }
        if inputs.ticks.has(ClockId::NETWORK) {
            self.step_core(core, inputs, outputs);
        }
        for station in &mut self.stations {
            let offer = self.offered[station.sends.index()];
            station.step(&self.domains[station.clock.index()], offer, inputs, outputs);
        }
        for (clock, domain) in ClockId::all(self.domains.len()).zip(&mut self.domains) {
            outputs
                .held
                .add_if(clock, inputs.ticks.has(clock) && domain.resets(clock, inputs).holds());
            domain.step(clock, inputs);
        }
    }

    fn step_core(&mut self, core: &mut Core, inputs: &Inputs, outputs: &mut Outputs) {
        let (network, station_of) = (self.network, &self.station_of);
        let is_direct = |stream: StreamId| station_of[stream.index()].is_none();
        let direct = inputs.offers.iter().filter(|offer| is_direct(offer.sender(network)));
        let domain = |station: &Station| &self.domains[station.clock.index()];
        let made = self.stations.iter().filter_map(|own| Some(own.offer(domain(own))?.0));
        self.offers.clear();
        self.offers.extend(direct.copied().chain(made));
        let is_ready = |stream: StreamId| match station_of[stream.index()] {
            Some(own) => self.stations[own].is_ready(domain(&self.stations[own]), inputs),
            None => (inputs.is_ready)(stream),
        };
        core.step(
            &Inputs { offers: &self.offers, is_ready: &is_ready, ..*inputs },
            &mut self.inner,
        );

        self.stations.iter_mut().for_each(|station| station.fabric = Faces::default());
        if inputs.is_reset() {
            self.payloads.clear();
        }
        for (offer, _) in self.offers.iter().zip(&self.inner.taken).filter(|own| *own.1) {
            let sender = offer.sender(network).index();
            match (station_of[sender].map(|own| &mut self.stations[own]), self.offered[sender]) {
                (Some(station), _) => {
                    station.fabric.has_room = true;
                    if !matches!(station.stage, Stage::Streams(_)) {
                        let word = station.offer(&self.domains[station.clock.index()]);
                        self.payloads
                            .extend(word.map(|(beat, bits)| ((beat.packet, beat.index), bits)));
                    }
                }
                (None, Some(place)) => outputs.taken[place] = true,
                (None, None) => {}
            }
        }
        for &(beat, is_taken) in &self.inner.presented {
            match station_of[beat.receiver(network).index()] {
                Some(own) if is_taken => {
                    let bits = self.payloads.remove(&(beat.packet, beat.index)).unwrap_or(0);
                    self.stations[own].fabric.arriving = Some((beat, bits));
                }
                Some(_) => {}
                None => outputs.presented.push((beat, is_taken)),
            }
        }
        outputs.bad_dest.append(&mut self.inner.bad_dest);
    }
}

impl Station<'_> {
    /// What it offers the fabric.
    fn offer(&self, domain: &Domain) -> Option<Word> {
        match (&self.fifos, &self.stage) {
            (Some([inward, _]), _) => inward.oldest(domain.holds_near_ends()),
            (None, Stage::Initiator(bridge, _)) => bridge.offer(),
            (None, Stage::Target(bridge, _)) => bridge.offer(),
            (None, Stage::Streams(_)) => None,
        }
    }

    /// Whether it takes a beat from the fabric.
    fn is_ready(&self, domain: &Domain, inputs: &Inputs) -> bool {
        match (&self.fifos, &self.stage) {
            (Some([_, outward]), _) => outward.has_room(domain.holds_near_ends()),
            (None, Stage::Target(bridge, bus)) => {
                bridge.is_ready(&inputs.buses[*bus], Resets::default())
            }
            (None, _) => true,
        }
    }

    /// `offer` is the place among the inputs of what its own stream is offered.
    fn step(
        &mut self,
        domain: &Domain,
        offer: Option<usize>,
        inputs: &Inputs,
        outputs: &mut Outputs,
    ) {
        let resets = domain.resets(self.clock, inputs);
        let faces = self.fifos.as_ref().map_or(self.fabric, |[inward, outward]| Faces {
            has_room: inward.has_room(resets.flushes),
            arriving: outward.oldest(resets.flushes),
        });
        let moves = inputs.ticks.has(self.clock).then(|| match &mut self.stage {
            Stage::Streams(guarded) => {
                let is_ready = (inputs.is_ready)(self.receives);
                let beat = offer.map(|place| inputs.offers[place]);
                let moves = guarded.step(resets, faces, (beat, is_ready), outputs);
                offer.inspect(|&place| outputs.taken[place] = guarded.had_room);
                moves
            }
            Stage::Initiator(bridge, bus) => {
                bridge.step(resets, faces, &inputs.buses[*bus], &mut outputs.buses[*bus])
            }
            Stage::Target(bridge, bus) => {
                bridge.step(resets, faces, &inputs.buses[*bus], &mut outputs.buses[*bus])
            }
        });
        let Some([inward, outward]) = &mut self.fifos else { return };
        if moves.is_some() && resets.flushes && matches!(self.stage, Stage::Streams(_)) {
            outputs.discarded.extend(inward.recent());
        }
        let near = inputs.ticks.has(ClockId::NETWORK).then_some(domain.holds_near_ends());
        let far = moves.map(|moves| (resets.flushes, moves));
        inward.step(
            far.map(|(is_reset, moves)| (is_reset, moves.sent)),
            near.map(|is_reset| (is_reset, self.fabric.has_room)),
        );
        outward.step(
            near.map(|is_reset| (is_reset, self.fabric.arriving)),
            far.map(|(is_reset, moves)| (is_reset, moves.has_taken)),
        );
    }
}
