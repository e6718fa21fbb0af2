//! Slow and plain answers, to hold the routes and the proof against.

use std::collections::{BTreeSet, VecDeque};

use flitwise_network::{EndpointId, Network, Port, RouterId, StreamId, Vc, topology::Topology};

/// Those that talk.
pub fn pairs(network: &Network) -> impl Iterator<Item = (EndpointId, EndpointId)> {
    let receivers = |from: EndpointId| {
        network.reach(StreamId(from.0)).endpoints().iter().map(move |&to| (from, to))
    };
    EndpointId::all(network.endpoints()).flat_map(receivers)
}

pub fn distance(topology: &Topology, from: RouterId, to: RouterId) -> Option<usize> {
    let (mut queue, mut seen) = (VecDeque::from([(from, 0)]), BTreeSet::from([from]));
    loop {
        let (at, distance) = queue.pop_front()?;
        if at == to {
            return Some(distance);
        }
        let next = topology.channels.iter().filter(|channel| channel.from == at);
        queue.extend(next.filter(|channel| seen.insert(channel.to)).map(|c| (c.to, distance + 1)));
    }
}

/// Checks that each route ends at its receiver, and gives the channels of all routes and of the shortest paths.
pub fn lengths(network: &Network) -> [usize; 2] {
    let (topology, mut sums) = (network.topology(), [0; 2]);
    for (from, to) in pairs(network) {
        let path = network.plane().path(StreamId(from.0), to);
        let (last, hop) = path.last().unwrap();
        assert_eq!(topology.stream_at(*last, hop.port), Some(StreamId(to.0)));
        sums[0] += path.len() - 1;
        sums[1] +=
            distance(topology, topology.attachments[from.index()].entry.router, *last).unwrap();
    }
    sums
}

/// Whether the dependencies of all routes, VC by VC, have a cycle: peels off what waits for nothing.
pub fn has_cycle(network: &Network) -> bool {
    let mut edges = BTreeSet::new();
    for (from, to) in pairs(network) {
        for step in network.plane().path(StreamId(from.0), to).windows(2) {
            let [(a, held), (b, wanted)] = step else { unreachable!() };
            for (x, y) in held.vcs.clone().flat_map(|x| wanted.vcs.clone().map(move |y| (x, y))) {
                edges.insert(((*a, held.port, x), (*b, wanted.port, y)));
            }
        }
    }
    loop {
        let (waiting, before): (BTreeSet<_>, _) =
            (edges.iter().map(|edge| edge.0).collect(), edges.len());
        edges.retain(|edge| waiting.contains(&edge.1));
        if edges.len() == before {
            return !edges.is_empty();
        }
    }
}

/// Every turn that a packet takes is built, and no other turn between two ports is.
pub fn check_turns(network: &Network) {
    let mut built = BTreeSet::new();
    for (router, variant) in
        network.plane().built_routers().map(|(at, n)| (at, &network.plane().variants[n]))
    {
        for (output, candidates) in variant
            .outputs
            .iter()
            .flat_map(|to| to.candidates.iter().map(move |candidates| (to.port, candidates)))
        {
            let turns = candidates.turns.iter();
            built.extend(turns.map(|turn| {
                (router, variant.inputs[turn.input].port, output, turn.vc, candidates.vcs.start)
            }));
        }
    }
    let mut used = BTreeSet::new();
    for (from, to) in pairs(network) {
        let (mut input, mut vcs) = (network.topology().port_of(StreamId(from.0)).1, 0..1);
        for (router, hop) in network.plane().path(StreamId(from.0), to) {
            used.extend(vcs.map(|vc| (router, input, hop.port, Vc(vc), hop.vcs.start)));
            (input, vcs) =
                (network.topology().behind(router, hop.port).map_or(input, |far| far.2), hop.vcs);
        }
    }
    assert!(used.is_subset(&built));
    let ports = |turns: &BTreeSet<(RouterId, Port, Port, Vc, u8)>| {
        BTreeSet::from_iter(turns.iter().map(|t| (t.0, t.1, t.2)))
    };
    assert_eq!(ports(&used), ports(&built));
}
