//! The golden model: the fabric, the endpoints' streams round it, and the edge round those.

use std::convert::Infallible;

use flitwise_network::{ChannelId, ClockId, EndpointId, Network, StreamId};

use crate::{
    Beat, Engine, Events, Inputs, LinkAnswer, LinkCount, LinkCredit, LinkFlit, LogRow, Outputs,
    Place, Wait, Watch, Wires,
    deflection::Deflection,
    drive,
    driver::CROSSING_EDGES,
    edge::Edge,
    fabric::Fabric,
    streams::Streams,
    traffic::{Packet, Traffic, trace::Listed},
};

/// All that runs on the network's clock and has plain streams.
pub(crate) struct Core<'a> {
    network: &'a Network,
    pub fabric: Fabric<'a>,
    pub streams: Streams<'a>,
    /// Where routers deflect, this takes the place of both.
    deflection: Option<Deflection<'a>>,
    /// The flits that each channel carried before the last reset, and the cycle after that reset.
    carried: Vec<u64>,
    start: u64,
}

impl<'a> Core<'a> {
    fn new(network: &'a Network) -> Self {
        let carried = vec![0; network.topology().channels.len()];
        let (fabric, streams) = (Fabric::new(network), Streams::new(network));
        let deflection = network.mechanisms().deflects().then(|| Deflection::new(network));
        Core { network, fabric, streams, deflection, carried, start: 0 }
    }

    /// The flits that each channel has been sent so far.
    pub fn carried(&self) -> Vec<u64> {
        let since = self
            .deflection
            .as_ref()
            .map_or_else(|| self.fabric.carried(), |own| own.carried.clone());
        self.carried.iter().zip(since).map(|(a, b)| a + b).collect()
    }

    /// Every flit, with its place in the next cycle.
    pub fn sightings(&self) -> Vec<(Place, Beat)> {
        self.deflection.as_ref().map_or_else(|| self.fabric.sightings(), Deflection::sightings)
    }

    #[inline]
    pub fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) {
        outputs.clear();
        if inputs.is_reset() {
            let events = self.fabric.events;
            *self = Core {
                carried: self.carried(),
                start: inputs.cycle + 1,
                ..Core::new(self.network)
            };
            self.fabric.events = events;
            outputs.taken.resize(inputs.offers.len(), false);
            return;
        } else if let Some(deflection) = &mut self.deflection {
            return deflection.step(inputs, outputs, &mut self.fabric.events);
        }
        self.fabric.cycle(inputs.cycle - self.start);
        self.streams.present(inputs, outputs, &mut self.fabric);
        self.streams.take(inputs, outputs, &mut self.fabric);
    }
}

/// A network, cycle for cycle. Its cost follows the flits that move, not the routers.
pub struct Model<'a> {
    pub(crate) core: Core<'a>,
    edge: Option<Edge<'a>>,
}

impl<'a> Model<'a> {
    /// The network just after an instant at which all clocks rose with their resets high.
    pub fn new(network: &'a Network) -> Self {
        Model { core: Core::new(network), edge: network.has_edge().then(|| Edge::new(network)) }
    }

    /// The flits that reach the end of their links in the network's next cycle.
    pub fn link_flits(&self) -> impl Iterator<Item = LinkFlit> {
        let deflected = self.core.deflection.iter().flat_map(Deflection::link_flits);
        self.core.fabric.link_flits().chain(deflected)
    }

    /// The answers that do.
    pub fn link_answers(&self) -> impl Iterator<Item = LinkAnswer> {
        self.core.fabric.link_answers()
    }

    /// What its mechanisms have done so far.
    pub fn events(&self) -> Events {
        self.core.fabric.events
    }

    /// The credits that do.
    pub fn link_credits(&self) -> impl Iterator<Item = LinkCredit> {
        self.core.fabric.link_credits()
    }

    /// The payload of a flit in the fabric, if a bridge made it.
    #[inline]
    pub fn bridged_payload(&self, beat: &Beat) -> Option<u128> {
        self.edge.as_ref()?.payload(beat)
    }

    /// What a link's counter of flits, or of stalls, holds in the network's next cycle.
    pub fn counter(&self, channel: ChannelId, of_stalls: bool) -> u32 {
        self.core.fabric.counter(channel, of_stalls)
    }

    /// What each link's counters come to once the last cycle is counted. Empty if there are none.
    pub fn link_counts(&self) -> Vec<LinkCount> {
        self.core.fabric.link_counts()
    }

    /// `s_axis_tready` in the last step, for a stream whose clock rose, with no reset and no offer.
    #[inline]
    pub fn had_room(&self, stream: StreamId) -> bool {
        let at_edge = self.edge.as_ref().and_then(|edge| edge.had_room(stream));
        at_edge
            .unwrap_or_else(|| self.core.deflection.is_none() && self.core.fabric.has_room(stream))
    }

    /// Packets of which each waits for the next, and the last for the first; empty if none do.
    pub fn waiting_cycle(&self) -> Vec<Wait> {
        self.core.fabric.waiting_cycle()
    }

    /// The cycles that one flit takes from stream to stream, straight after reset and with all
    /// clocks alike. Between two bridges, it is those through the routers.
    pub fn idle_latency(network: &'a Network, sender: StreamId, destination: EndpointId) -> u64 {
        let (mut model, (source, class)) = (Model::new(network), network.owner(sender));
        model.edge.take_if(|_| network.endpoint(source).bridge.is_some());
        let (ticks, buses) = (
            ClockId::all(network.clocks()).collect(),
            vec![Wires::IDLE; network.bridges().count()],
        );
        let start = if network.clocks() > 1 { CROSSING_EDGES } else { 0 };
        let beat = [Beat { source, destination, class, last: true, ..Beat::default() }];
        let mut outputs = Outputs::default();
        let mut arrives_in = |cycle: &u64| {
            let offers = if *cycle == start { &beat[..] } else { &[] };
            let inputs =
                Inputs { ticks, buses: &buses, ..Inputs::plain(*cycle, offers, &|_| true) };
            let Ok(()) = model.step(&inputs, &mut outputs);
            !outputs.presented.is_empty()
        };
        (0..u64::MAX).find(&mut arrives_in).map_or(u64::MAX, |cycle| cycle - start)
    }
}

impl Model<'_> {
    /// The cycle in which the last of some packets has reached all its receivers, if a stream sends
    /// them one after another straight after reset.
    pub fn last_arrival(network: &Network, sender: StreamId, to: &[EndpointId], flits: u32) -> u64 {
        let (source, class) = network.owner(sender);
        let packet =
            |(number, &destination)| Packet { number, cycle: 0, source, destination, flits, class };
        let traffic = Traffic::of(Listed::from_iter((0..).zip(to).map(packet)));
        let mut last = 0;
        let mut log = |row: LogRow| last = last.max(row.delivered.unwrap_or(u64::MAX));
        drive(
            &mut Model::new(network),
            network,
            &traffic,
            Watch { log: Some(&mut log), ..Watch::default() },
        );
        last
    }
}

impl Engine for Model<'_> {
    type Fault = Infallible;

    #[inline]
    fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) -> Result<(), Infallible> {
        match &mut self.edge {
            None => self.core.step(inputs, outputs),
            Some(edge) => edge.step(&mut self.core, inputs, outputs),
        }
        Ok(())
    }

    fn model(&self) -> Option<&Model<'_>> {
        Some(self)
    }

    #[inline]
    fn is_at_rest(&self) -> bool {
        let Core { fabric, streams, deflection, .. } = &self.core;
        self.edge.is_none()
            && fabric.is_at_rest()
            && streams.is_at_rest()
            && deflection.as_ref().is_none_or(Deflection::is_at_rest)
    }
}
