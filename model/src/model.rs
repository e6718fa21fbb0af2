//! The golden model: the fabric, the endpoints' streams round it, and the edge round those.

use std::convert::Infallible;

use flitwise_network::{ChannelId, ClockId, EndpointId, Network, StreamId};

use crate::{
    Beat, Engine, Inputs, LinkCount, LinkCredit, LinkFlit, Outputs, Wait, Wires,
    driver::CROSSING_EDGES, edge::Edge, fabric::Fabric, streams::Streams,
};

/// All that runs on the network's clock and has plain streams.
pub(crate) struct Core<'a> {
    network: &'a Network,
    pub fabric: Fabric<'a>,
    pub streams: Streams<'a>,
    /// The flits that each channel carried before the last reset.
    carried: Vec<u64>,
}

impl<'a> Core<'a> {
    fn new(network: &'a Network) -> Self {
        let carried = vec![0; network.topology().channels.len()];
        Core { network, fabric: Fabric::new(network), streams: Streams::new(network), carried }
    }

    /// The flits that each channel has been sent so far.
    pub fn carried(&self) -> Vec<u64> {
        self.carried.iter().zip(self.fabric.carried()).map(|(a, b)| a + b).collect()
    }

    #[inline]
    pub fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) {
        outputs.clear();
        if inputs.is_reset() {
            *self = Core { carried: self.carried(), ..Core::new(self.network) };
            outputs.taken.resize(inputs.offers.len(), false);
            return;
        }
        self.fabric.cycle();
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
        self.core.fabric.link_flits()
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
        at_edge.unwrap_or_else(|| self.core.fabric.has_room(stream))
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
        self.edge.is_none() && self.core.fabric.is_at_rest() && self.core.streams.is_at_rest()
    }
}
