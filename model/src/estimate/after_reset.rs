//! How long some packets take through a network that has just been reset.

use flitwise_network::{DomainId, EndpointId, Network, StreamId};

use crate::{
    Beat, Inputs, LogRow, Model, Outputs, Watch, Wires, drive,
    driver::CROSSING_EDGES,
    traffic::{Packet, Traffic, trace::Listed},
};

impl Model<'_> {
    /// The cycles that one flit takes from stream to stream, with all clocks alike. Between two
    /// bridges, it is those through the routers.
    pub fn idle_latency(network: &Network, sender: StreamId, destination: EndpointId) -> u64 {
        let (mut model, (source, class)) = (Model::new(network), network.owner(sender));
        if network.endpoint(source).bridge.is_some() {
            model.interfaces = None;
        }
        let (ticks, buses) = (
            DomainId::all(network.domains()).collect(),
            vec![Wires::IDLE; network.bridges().count()],
        );
        let start = if network.clocks() > 1 { CROSSING_EDGES } else { 0 };
        let beat = [Beat { source, destination, class, last: true, ..Beat::default() }];
        let (mut outputs, mut cycle) = (Outputs::default(), 0);
        loop {
            let offers = if cycle == start { &beat[..] } else { &[] };
            model.run_instant(
                &Inputs { ticks, buses: &buses, ..Inputs::plain(cycle, offers, &|_| true) },
                &mut outputs,
            );
            if !outputs.presented.is_empty() {
                return cycle - start;
            }
            cycle += 1;
        }
    }

    /// The cycle in which the last of some packets has reached all its receivers, if a stream sends
    /// them one after another.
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
