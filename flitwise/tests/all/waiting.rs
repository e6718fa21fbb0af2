//! The escape proof and the room that a head needs, against searches that share no code with them.
//! The Verilog and the model take both from the network, so lockstep cannot see a fault in either.

use std::collections::{BTreeMap, BTreeSet};

use flitwise_model::{
    Model, Place, Watch, drive,
    traffic::{Packet, Stall, Stalls, Traffic, trace::Listed},
};
use flitwise_network::{
    ChannelId, EndpointId, Network, Port, RouterId, StreamId, Vc, proof::Safety,
};

use crate::{
    brute_force::pairs,
    support::{config, network},
};

type Buffer = (ChannelId, Vc);
/// A head in a buffer, with its destination.
type Head = (Buffer, EndpointId);

/// The buffers that a head may ask for.
fn next_buffers(
    network: &Network,
    (router, input, vc): (RouterId, Port, Vc),
    to: EndpointId,
) -> Vec<Buffer> {
    let mut buffers = Vec::new();
    for hop in network.plane().choices(router, input, vc, to) {
        if let Some((channel, ..)) = network.topology().behind(router, hop.port) {
            buffers.extend(hop.vcs.map(|vc| (channel, Vc(vc))));
        }
    }
    buffers
}

/// Every place that a head can reach, with the buffers that it may ask for there.
fn moves(network: &Network) -> BTreeMap<Head, Vec<Buffer>> {
    let mut reached = Vec::new();
    for (from, to) in pairs(network) {
        let (router, input) = network.topology().port_of(StreamId(from.0));
        reached.extend(
            next_buffers(network, (router, input, Vc(0)), to)
                .into_iter()
                .map(|buffer| (buffer, to)),
        );
    }
    let mut moves = BTreeMap::new();
    while let Some(head @ ((channel, vc), to)) = reached.pop() {
        moves.entry(head).or_insert_with(|| {
            let ends = network.topology().channel(channel);
            let next = next_buffers(network, (ends.to, Port::Link(ends.input), vc), to);
            reached.extend(next.iter().map(|&buffer| (buffer, to)));
            next
        });
    }
    moves
}

fn is_escape(network: &Network, (channel, vc): Buffer) -> bool {
    network.plane().policy.is_escape(Port::Link(network.topology().channel(channel).output), vc)
}

/// Whether a head can be given a buffer that still holds flits of another packet.
fn is_shared(network: &Network, (channel, vc): Buffer) -> bool {
    let (plane, ends) = (network.plane(), network.topology().channel(channel));
    let outputs = &plane.variant_of(ends.from).unwrap().outputs;
    let output = outputs.iter().find(|output| output.port == Port::Link(ends.output)).unwrap();
    plane.room(output, vc) < plane.link(channel).depth()
}

/// Whether waits can form a cycle. A packet reaches from buffer to buffer along any route. It comes to
/// wait for another where it needs an escape VC that the other holds, or is behind it in one buffer.
fn can_wait_in_a_cycle(network: &Network, is_shared: impl Fn(Buffer) -> bool) -> bool {
    let (moves, mut waits) = (moves(network), BTreeSet::new());
    let is_meeting_place = |buffer| is_escape(network, buffer) || is_shared(buffer);
    for (&(held, to), next) in moves.iter().filter(|((buffer, _), _)| is_meeting_place(*buffer)) {
        let (mut ahead, mut seen) = (next.clone(), BTreeSet::new());
        while let Some(buffer) = ahead.pop() {
            if is_meeting_place(buffer) {
                waits.insert((held, buffer));
            } else if seen.insert(buffer) {
                ahead.extend(&moves[&(buffer, to)]);
            }
        }
    }
    loop {
        let (waiting, before) =
            (BTreeSet::from_iter(waits.iter().map(|&(held, _)| held)), waits.len());
        waits.retain(|(_, wanted)| waiting.contains(wanted));
        if waits.len() == before {
            return before > 0;
        }
    }
}

#[test]
fn the_proof_of_adaptive_routes_agrees_with_a_search() {
    let mut outcomes = BTreeMap::<_, u32>::new();
    for grid in [
        "mesh size=[2,2]",
        "mesh size=[4,3]",
        "mesh size=[3,2,2] dimension_order=[2,0,1]",
        "mesh size=[3,3] endpoint_routers=[0,2,8]",
        "torus size=[4,4]",
        "torus size=[6,5]",
        "torus size=[3,3] one_way=true",
        "ring nodes=7",
        "hypercube dimensions=3",
    ] {
        for (algorithm, vcs) in ["adaptive", "west-first", "double-y"]
            .into_iter()
            .flat_map(|algorithm| (1..=4).map(move |vcs| (algorithm, vcs)))
        {
            let description = format!(
                "{grid} algorithm='{algorithm}' virtual_channels={vcs} in_order=false deadlock='allow'"
            );
            let Ok(network) = Network::for_simulation(&config(&description)) else { continue };
            let outcome = match network.plane().safety {
                Safety::Cyclic(_) => "cyclic",
                Safety::Escape { .. } => "escape",
                _ => "acyclic",
            };
            *outcomes.entry(outcome).or_default() += 1;
            assert_eq!(
                can_wait_in_a_cycle(&network, |buffer| is_shared(&network, buffer)),
                outcome == "cyclic",
                "{description}"
            );
            if outcome == "escape" {
                let has_a_way_out = |next: &Vec<Buffer>| {
                    next.is_empty() || next.iter().any(|&buffer| is_escape(&network, buffer))
                };
                assert!(moves(&network).values().all(has_a_way_out), "{description}");
            }
        }
    }
    assert!(outcomes.len() == 3 && outcomes.values().all(|&count| count >= 8), "{outcomes:?}");
}

#[test]
fn a_vc_beside_an_escape_must_be_empty_however_deep_its_link_is() {
    let mesh = network(
        "mesh size=[3,3] algorithm='adaptive' in_order=false link=[{routers=[0,1],depth=9},{routers=[4,5],stages=2}]",
    );
    assert!(
        moves(&mesh)
            .keys()
            .all(|&(buffer, _)| is_escape(&mesh, buffer) || !is_shared(&mesh, buffer))
    );
    assert!(!can_wait_in_a_cycle(&mesh, |buffer| is_shared(&mesh, buffer)));
    assert!(can_wait_in_a_cycle(&mesh, |_| true));
}

/// The flits that gather at the end of a line's first link while its receiver takes none.
fn flits_in_the_first_buffer(network: &Network, flits: u32) -> usize {
    let packet = |number| Packet { number, destination: EndpointId(2), flits, ..Packet::default() };
    let sink_stalls = Stalls::Listed(vec![Stall { stream: StreamId(2), cycles: 0..190 }]);
    let traffic = Traffic { sink_stalls, ..Traffic::of(Listed::from_iter((0..40).map(packet))) };
    let run = drive(
        &mut Model::new(network),
        network,
        &traffic,
        Watch { traces_flits: true, ..Watch::default() },
    );
    let first = network.topology().between(RouterId(0), RouterId(1)).unwrap();
    let frame = run.flit_trace.iter().find(|frame| frame.cycle == 180).unwrap();
    frame
        .flits
        .iter()
        .filter(|(place, _)| matches!(place, Place::Buffer(channel, ..) if *channel == first))
        .count()
}

#[test]
fn a_blocked_buffer_takes_as_many_whole_packets_as_fit_and_no_part_of_another() {
    for switching in ["cut-through", "store-and-forward"] {
        for arbiter in ["round-robin", "first-come"] {
            for (flits, depth) in
                (1..=4).flat_map(|flits| (flits..=3 * flits).map(move |depth| (flits, depth)))
            {
                let description = format!(
                    "line nodes=3 switching='{switching}' arbiter='{arbiter}' max_packet_flits={flits} link=[{{routers=[0,1],depth={depth}}}]"
                );
                assert_eq!(
                    flits_in_the_first_buffer(&network(&description), flits) as u32,
                    depth / flits * flits,
                    "{description}"
                );
            }
        }
    }
}
