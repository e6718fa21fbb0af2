//! The flits that go through each output, for each unit of load.

use flitwise_network::{ChannelId, Network, StreamId};

use crate::{
    estimate::flow::{Flow, Outlet},
    traffic::Random,
};

pub struct Outlets {
    links: Vec<f64>,
    receivers: Vec<f64>,
}

impl Outlets {
    pub fn new(network: &Network, flow: &Flow) -> Self {
        let links = vec![0.0; network.topology().channels.len()];
        let mut outlets = Outlets { links, receivers: vec![0.0; network.streams()] };
        for (_, outlet, flits) in flow.turns() {
            match outlet {
                Outlet::Link(channel) => outlets.links[channel.index()] += flits,
                Outlet::Receiver(stream) => outlets.receivers[stream.index()] += flits,
            }
        }
        outlets
    }

    /// The same where some packets go to groups, or are for no endpoint.
    pub fn of_mixture(network: &Network, packets: &Random) -> Self {
        let addressed = |sender| {
            let can_miss = network.accepted(sender).endpoints().len() < 1 << network.dest_width();
            1.0 - packets.misaddressed * f64::from(can_miss)
        };
        let to_groups = |sender| {
            packets.multicast * f64::from(!network.plane().talks.groups_of(sender).is_empty())
        };
        let mut flow = Flow::new(network.plane());
        packets.demands(network, |to, senders| {
            let unicast =
                |&(sender, flits)| (sender, flits * addressed(sender) * (1.0 - to_groups(sender)));
            flow.add(to, &Vec::from_iter(senders.iter().map(unicast)));
        });
        let mut outlets = Outlets::new(network, &flow);
        for (sender, _, share) in packets.streams(network) {
            let (groups, (_, class)) =
                (network.plane().talks.groups_of(sender), network.owner(sender));
            for &group in groups {
                let flits = share * addressed(sender) * to_groups(sender) / groups.len() as f64;
                for channel in network.plane().tree_channels(sender, group) {
                    outlets.links[channel.index()] += flits;
                }
                for &member in network.plane().talks.members(&group) {
                    outlets.receivers[network.stream(member, class).index()] += flits;
                }
            }
        }
        outlets
    }

    pub fn links(&self) -> impl Iterator<Item = (ChannelId, f64)> {
        ChannelId::all(self.links.len()).zip(self.links.iter().copied())
    }

    pub fn receivers(&self) -> impl Iterator<Item = (StreamId, f64)> {
        StreamId::all(self.receivers.len()).zip(self.receivers.iter().copied())
    }

    pub fn of(&self, outlet: Outlet) -> f64 {
        match outlet {
            Outlet::Link(channel) => self.links[channel.index()],
            Outlet::Receiver(stream) => self.receivers[stream.index()],
        }
    }
}
