//! A network keeps order exactly when it says so. The scoreboard checks order only where the network
//! promises it, so this watches the model's ports without asking.

use std::{collections::HashMap, convert::Infallible};

use flitwise::{
    Workload,
    traffic::{Packets, Pattern, Stalls},
};
use flitwise_model::{Ending, Engine, Inputs, Model, Outputs, Watch, drive};
use flitwise_network::{EndpointId, Network, StreamId};

use crate::{
    random::drawn,
    support::{MESH_3X3, network},
};

struct Watched<'a> {
    network: &'a Network,
    model: Model<'a>,
    /// The cycle in which each beat entered, and that of the latest to have come out for each pair.
    entered: HashMap<(u64, u32), u64>,
    latest: HashMap<(EndpointId, StreamId), u64>,
    overtaken: u32,
}

impl Engine for Watched<'_> {
    type Fault = Infallible;

    fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) -> Result<(), Infallible> {
        self.model.step(inputs, outputs)?;
        for (beat, _) in inputs.offers.iter().zip(&outputs.taken).filter(|(_, is_taken)| **is_taken)
        {
            self.entered.insert((beat.packet, beat.index), inputs.cycle);
        }
        for (beat, _) in outputs.presented.iter().filter(|(_, is_taken)| *is_taken) {
            let entered = self.entered[&(beat.packet, beat.index)];
            let latest = self.latest.entry((beat.source, beat.receiver(self.network))).or_default();
            self.overtaken += u32::from(entered < *latest);
            *latest = entered.max(*latest);
        }
        Ok(())
    }

    fn is_at_rest(&self) -> bool {
        self.model.is_at_rest()
    }
}

/// The beats that a later one of the same pair passes, under heavy and ragged traffic.
fn overtaken_beats(network: &Network, cycles: u64) -> u32 {
    let mut traffic = Workload::random(Pattern::Uniform, 0.8, 1).traffic;
    (traffic.warmup, traffic.cycles, traffic.sink_stalls) = (0, cycles, Stalls::Random(0.4));
    if let Packets::Random(packets) = &mut traffic.packets {
        (packets.flits, packets.multicast) =
            ((1, 6), if network.groups().is_empty() { 0.0 } else { 0.2 });
    }
    let mut watched = Watched {
        network,
        model: Model::new(network),
        entered: HashMap::new(),
        latest: HashMap::new(),
        overtaken: 0,
    };
    assert_eq!(drive(&mut watched, network, &traffic, Watch::default()).ending, Ending::Drained);
    watched.overtaken
}

#[test]
fn order_is_kept_exactly_where_it_is_promised() {
    let mut descriptions = Vec::new();
    for layout in
        [MESH_3X3, "ring nodes=7", "omega endpoints=8", "mesh size=[3,3] algorithm='table'"]
    {
        for mechanism in
            ["", "arbiter='first-come'", "switching='cut-through' max_packet_flits=3", "classes=2"]
        {
            for choice in
                ["", "in_order=false", "virtual_channels=4", "virtual_channels=4 in_order=false"]
            {
                descriptions.push(format!("{layout} {mechanism} {choice}"));
            }
        }
    }
    descriptions.extend(
        [
            "algorithm='west-first' in_order=false",
            "algorithm='adaptive' in_order=false",
            "deadlock='recover'",
            "contention='deflect'",
            "contention='drop' max_packet_flits=3 virtual_channels=2",
            "switching='circuit' virtual_channels=2",
            "group=[{name='all'}] max_packet_flits=3 virtual_channels=2",
            "group=[{name='all'}] max_packet_flits=3 virtual_channels=2 in_order=false",
        ]
        .map(|keys| format!("{MESH_3X3} {keys}")),
    );
    for description in descriptions {
        let network = network(&description);
        assert_eq!(
            overtaken_beats(&network, 3000) == 0,
            network.plane().keeps_order(),
            "{description}"
        );
    }
}

#[test]
fn no_random_network_breaks_its_promise_of_order() {
    for case in 1..=60 {
        let config = drawn(3, case);
        let network = Network::new(&config).unwrap();
        assert!(
            !network.plane().keeps_order() || overtaken_beats(&network, 1000) == 0,
            "{}",
            config.text()
        );
    }
}
