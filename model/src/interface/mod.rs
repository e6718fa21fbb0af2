//! The network interfaces: each is a list of [stages](stage::Stage) between an endpoint's ports and the
//! fabric. A stream whose list is empty is the fabric's own.

mod bridge;
mod crossing;
mod domain;
mod guard;
mod packetiser;
mod stage;

use std::mem::{replace, take};

use flitwise_network::{
    DomainId, Network, StreamId,
    interface::{self, InterfaceStage},
};

pub use self::stage::Effects;
use self::{
    bridge::Bridge,
    crossing::Crossing,
    domain::Domain,
    guard::Guard,
    packetiser::Packetiser,
    stage::{FromNetwork, FromPorts, Instant, Stage},
};
use crate::{Beat, Inputs, Outputs, Wires, fabric::Fabric};

struct Interface<'a> {
    domain: DomainId,
    sends: StreamId,
    receives: StreamId,
    stages: Vec<Box<dyn Stage + 'a>>,
    /// `s_axis_tready` at the last edge of its clock.
    had_room: bool,
    /// In this instant: whether it is stepped, the place of its sender's offer, and what the fabric shows it.
    is_awake: bool,
    offer: Option<usize>,
    fabric: FromNetwork,
}

impl<'a> Interface<'a> {
    /// `bus` is its place among the buses, if it has one.
    fn new(network: &'a Network, description: &'a interface::Interface, bus: usize) -> Self {
        let &interface::Interface { endpoint, domain, sends, receives, .. } = description;
        let stage = |stage: &'a InterfaceStage| -> Box<dyn Stage + 'a> {
            match stage {
                InterfaceStage::Bridge(settings) => {
                    Box::new(Bridge::new(network, endpoint, settings, bus))
                }
                InterfaceStage::Guard(arrivals) => Box::new(Guard::new(network, sends, *arrivals)),
                InterfaceStage::Packetiser(settings) => {
                    Box::new(Packetiser::new(network, sends, *settings))
                }
                InterfaceStage::Crossing => Box::new(Crossing::default()),
            }
        };
        let stages = description.stages.iter().map(stage).collect();
        Interface {
            domain,
            sends,
            receives,
            stages,
            had_room: false,
            is_awake: false,
            offer: None,
            fabric: FromNetwork::default(),
        }
    }

    fn is_busy(&self) -> bool {
        self.stages.iter().any(|stage| stage.is_busy())
    }

    fn ports(&self, inputs: &Inputs) -> FromPorts {
        FromPorts {
            offer: self.offer.map(|place| inputs.offers[place]),
            is_ready: (inputs.is_ready)(self.receives),
        }
    }

    /// What its last stage shows the fabric.
    fn shown(&self, inputs: &Inputs, domains: &[Domain]) -> FromPorts {
        let now = Instant::new(inputs, self.domain, &domains[self.domain.index()]);
        self.stages.iter().fold(self.ports(inputs), |outer, stage| stage.forward(&now, outer))
    }

    fn step(&mut self, inputs: &Inputs, domains: &[Domain], effects: &mut Effects) {
        let (now, ports) =
            (Instant::new(inputs, self.domain, &domains[self.domain.index()]), self.ports(inputs));
        let shown = step_stages(&mut self.stages, &now, ports, take(&mut self.fabric), effects);
        let offer = self.offer.take();
        if now.rises {
            self.had_room = shown.has_room;
            if let Some(place) = offer {
                effects.outputs.taken[place] = shown.has_room;
            }
            effects.outputs.presented.extend(shown.arriving.map(|beat| (beat, ports.is_ready)));
        }
    }
}

/// Steps some stages, the one next to the fabric first, and gives what they show the ports.
fn step_stages(
    stages: &mut [Box<dyn Stage + '_>],
    now: &Instant,
    outer: FromPorts,
    fabric: FromNetwork,
    effects: &mut Effects,
) -> FromNetwork {
    let inner = match stages {
        [] => return fabric,
        [_] => fabric,
        [stage, rest @ ..] => step_stages(rest, now, stage.forward(now, outer), fabric, effects),
    };
    if now.rises || stages[0].spans_clocks() {
        stages[0].step(now, outer, inner, effects)
    } else {
        FromNetwork::default()
    }
}

pub struct Interfaces<'a> {
    network: &'a Network,
    domains: Vec<Domain>,
    /// Those that have stages.
    each: Vec<Interface<'a>>,
    /// For each stream, the place of its interface. All streams of an endpoint with a bus have the bus's.
    of_stream: Vec<Option<usize>>,
    buses: usize,
    /// The places of those that are stepped in this instant. Between instants, they are the busy ones.
    awake: Vec<usize>,
    /// What the fabric is offered, and what it answers.
    offers: Vec<Beat>,
    fabric_outputs: Outputs,
    /// For each stream without stages, the place of its offer among the inputs.
    direct_offers: Vec<usize>,
}

impl<'a> Interfaces<'a> {
    /// None if no interface has a stage.
    pub fn new(network: &'a Network) -> Option<Self> {
        let (mut each, mut of_stream, mut buses) = (Vec::new(), vec![None; network.streams()], 0);
        for description in
            network.interfaces().iter().filter(|interface| !interface.stages.is_empty())
        {
            of_stream[description.sends.index()] = Some(each.len());
            if description.bridge().is_some() {
                for stream in of_stream
                    .iter_mut()
                    .skip(description.endpoint.index())
                    .step_by(network.endpoints())
                {
                    *stream = Some(each.len());
                }
            }
            each.push(Interface::new(network, description, buses));
            buses += usize::from(description.bridge().is_some());
        }
        if each.is_empty() {
            return None;
        }
        let mut interfaces = Interfaces {
            network,
            domains: DomainId::all(network.domains())
                .map(|id| Domain::new(network.crosses_clocks(id)))
                .collect(),
            each,
            of_stream,
            buses,
            awake: Vec::new(),
            offers: Vec::new(),
            fabric_outputs: Outputs::default(),
            direct_offers: vec![0; network.streams()],
        };
        interfaces.wake_all();
        interfaces.let_sleep();
        Some(interfaces)
    }

    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.awake.is_empty()
    }

    /// `s_axis_tready` at the last edge, where that is not the fabric's own.
    pub fn had_room(&self, stream: StreamId) -> Option<bool> {
        let interface = &self.each[self.of_stream[stream.index()]?];
        interface.is_awake.then_some(interface.had_room)
    }

    pub fn step(&mut self, fabric: &mut Fabric, inputs: &Inputs, effects: &mut Effects) {
        effects.outputs.clear();
        effects.outputs.taken.resize(inputs.offers.len(), false);
        effects.outputs.buses.resize(self.buses, Wires::default());
        if !inputs.resets.is_empty() {
            self.wake_all();
        }
        self.offers.clear();
        for (place, offer) in inputs.offers.iter().enumerate() {
            let stream = offer.sender(self.network);
            match self.of_stream[stream.index()] {
                Some(interface) => self.wake(interface).offer = Some(place),
                None => {
                    self.direct_offers[stream.index()] = place;
                    self.offers.push(*offer);
                }
            }
        }
        if inputs.ticks.has(DomainId::NETWORK) {
            self.step_fabric(fabric, inputs, effects);
        }
        for &interface in &self.awake {
            self.each[interface].step(inputs, &self.domains, effects);
        }
        self.let_sleep();

        for (id, domain) in DomainId::all(self.domains.len()).zip(&mut self.domains) {
            effects
                .outputs
                .held
                .add_if(id, inputs.ticks.has(id) && domain.resets(id, inputs).holds());
            domain.step(id, inputs);
        }
        if inputs.is_reset() {
            let stages = self.each.iter().flat_map(|interface| &interface.stages);
            effects.payloads.forget_all_but(stages.flat_map(|stage| stage.surviving_beats()));
        }
    }

    fn step_fabric(&mut self, fabric: &mut Fabric, inputs: &Inputs, effects: &mut Effects) {
        let shown = |interface: usize| self.each[interface].shown(inputs, &self.domains);
        self.offers.extend(self.awake.iter().filter_map(|&interface| shown(interface).offer));
        let is_ready = |stream: StreamId| match self.of_stream[stream.index()] {
            Some(interface) => shown(interface).is_ready,
            None => (inputs.is_ready)(stream),
        };
        let mut shown_by_fabric = take(&mut self.fabric_outputs);
        fabric.step(
            &Inputs { offers: &self.offers, is_ready: &is_ready, ..*inputs },
            &mut shown_by_fabric,
            effects.events,
        );

        for &(beat, is_taken) in &shown_by_fabric.presented {
            match self.of_stream[beat.receiver(self.network).index()] {
                Some(interface) => self.wake(interface).fabric.arriving = Some(beat),
                None => effects.outputs.presented.push((beat, is_taken)),
            }
        }
        for &interface in &self.awake {
            let interface = &mut self.each[interface];
            interface.fabric.has_room = !inputs.is_reset() && fabric.had_room(interface.sends);
        }
        for (offer, &is_taken) in self.offers.iter().zip(&shown_by_fabric.taken) {
            let stream = offer.sender(self.network).index();
            match self.of_stream[stream] {
                Some(interface) => self.each[interface].fabric.has_room = is_taken,
                None => effects.outputs.taken[self.direct_offers[stream]] = is_taken,
            }
        }
        effects.outputs.bad_dest.append(&mut shown_by_fabric.bad_dest);
        self.fabric_outputs = shown_by_fabric;
    }

    fn wake(&mut self, interface: usize) -> &mut Interface<'a> {
        if !replace(&mut self.each[interface].is_awake, true) {
            self.awake.push(interface);
        }
        &mut self.each[interface]
    }

    fn wake_all(&mut self) {
        for interface in 0..self.each.len() {
            self.wake(interface);
        }
    }

    fn let_sleep(&mut self) {
        self.awake.retain(|&interface| {
            let interface = &mut self.each[interface];
            interface.is_awake = interface.is_busy();
            interface.is_awake
        });
    }
}
