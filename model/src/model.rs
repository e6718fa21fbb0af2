//! The golden model: the fabric, with the endpoints' streams round it.

use std::convert::Infallible;

use flitwise_network::{EndpointId, Network};

use crate::{
    Beat, Engine, Inputs, LinkCredit, LinkFlit, Outputs, Wait, fabric::Fabric, streams::Streams,
};

/// A network, cycle for cycle. Its cost follows the flits that move, not the routers.
pub struct Model<'a> {
    network: &'a Network,
    pub(crate) fabric: Fabric<'a>,
    pub(crate) streams: Streams,
}

impl<'a> Model<'a> {
    /// The network just after reset.
    pub fn new(network: &'a Network) -> Self {
        Model { network, fabric: Fabric::new(network), streams: Streams::new(network.endpoints()) }
    }

    /// The flits that are on links in the cycle that the next step runs.
    pub fn link_flits(&self) -> impl Iterator<Item = LinkFlit> {
        self.fabric.link_flits()
    }

    /// The credits that are on links in that cycle.
    pub fn link_credits(&self) -> impl Iterator<Item = LinkCredit> {
        self.fabric.link_credits()
    }

    /// `s_axis_tready` in the last step, for an endpoint that offered nothing in it.
    pub fn had_room(&self, endpoint: EndpointId) -> bool {
        self.fabric.has_room(endpoint)
    }

    /// Packets of which each waits for the next, and the last for the first; empty if none do.
    pub fn waiting_cycle(&self) -> Vec<Wait> {
        self.fabric.waiting_cycle()
    }

    /// The cycles that one flit takes from endpoint to endpoint, straight after reset.
    pub fn idle_latency(network: &'a Network, source: EndpointId, destination: EndpointId) -> u64 {
        let mut model = Model::new(network);
        let beat = [Beat { source, destination, last: true, ..Beat::default() }];
        let mut outputs = Outputs::default();
        let mut arrives_in = |cycle: &u64| {
            let offers = if *cycle == 0 { &beat[..] } else { &[] };
            let inputs = Inputs { cycle: *cycle, reset: false, offers, is_ready: &|_| true };
            let Ok(()) = model.step(&inputs, &mut outputs);
            !outputs.presented.is_empty()
        };
        (0..u64::MAX).find(&mut arrives_in).unwrap_or(u64::MAX)
    }
}

impl Engine for Model<'_> {
    type Fault = Infallible;

    fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) -> Result<(), Infallible> {
        outputs.clear();
        if inputs.reset {
            *self = Model::new(self.network);
            outputs.taken.resize(inputs.offers.len(), false);
            return Ok(());
        }
        self.streams.present(inputs, outputs);
        self.fabric.cycle(|beat| self.streams.receive(beat));
        self.streams.take(inputs, outputs, &mut self.fabric);
        Ok(())
    }

    fn is_at_rest(&self) -> bool {
        self.fabric.is_at_rest() && self.streams.is_at_rest()
    }
}
