//! The points that traffic can reach in a network.

use std::collections::{BTreeMap, BTreeSet};

use flitwise_network::{ChannelId, Network, Port, RouterId, Vc, plane::Passage, router::Allocator};

use crate::Events;

/// Something that can happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Point {
    /// A flit goes from an input VC to the candidate VCs that start with the second VC.
    Turn(RouterId, (Port, Vc), (Port, Vc)),
    /// A flit crosses a link on a VC.
    VcUsed(ChannelId, Vc),
    /// The buffer at the far end holds all the flits that it can.
    BufferFull(ChannelId, Vc),
    /// An output VC, or an output to an endpoint, has no credit.
    NoCredit(RouterId, Port, Vc),
    /// Two inputs, the lower first, ask for one output in the same cycle.
    Contention(RouterId, [Port; 2], Port),
    /// A flit crosses the link that closes a ring.
    WrapLink(ChannelId),
    /// A flit crosses a link. With the next, this is all where a head's way depends on the traffic.
    LinkUsed(ChannelId),
    /// A mechanism does what it is there for.
    Event(&'static str),
    /// A reset comes between a packet's head and its tail: at its sender, on a link, at its receiver.
    ResetAtSender,
    #[allow(missing_docs, reason = "it is said above")]
    ResetOnLink,
    #[allow(missing_docs, reason = "it is said above")]
    ResetAtReceiver,
}

/// The events that a network's mechanisms can have, each with its count.
pub(super) fn events(network: &Network, counts: Events) -> impl Iterator<Item = (Point, u64)> {
    let family = network.plane().family;
    let all = [
        (network.packetiser().is_some(), "a message is cut", counts.cuts),
        (family.multicasts(), "a fork makes a copy", counts.copies),
        (family.drops(), "a packet is dropped", counts.drops),
        (family.drops(), "a packet waits after its last drop", counts.waits),
        (family.deflects(), "a flit is deflected", counts.deflections),
        (family.deflects(), "the senders are held back", counts.drains),
        (family.recovery().is_some(), "a packet takes the recovery lane", counts.reports),
    ];
    all.into_iter()
        .filter(|(can_happen, ..)| *can_happen)
        .map(|(_, name, count)| (Point::Event(name), count))
}

/// Whether the routes and the candidate VCs tell all that can happen in its routers.
pub(super) fn has_fixed_turns(network: &Network) -> bool {
    let family = network.plane().family;
    matches!(family.allocator(), Some(Allocator::Parked(_))) && !family.multicasts()
}

impl Point {
    /// Every point that some traffic reaches.
    pub fn reachable(network: &Network) -> BTreeSet<Point> {
        let mut points = match has_fixed_turns(network) {
            true => Point::of_turns(network),
            false => network.plane().built_channels().map(Point::LinkUsed).collect(),
        };
        points.extend(events(network, Events::default()).map(|(point, _)| point));
        points
    }

    fn of_turns(network: &Network) -> BTreeSet<Point> {
        // Buses have too few requests under way to be sure of filling a buffer, or of meeting.
        let (topology, passages) =
            (network.topology(), network.plane().passages(&Vec::from_iter(network.open_streams())));
        let used = used_vcs(network, &passages);
        let at_ends = [Point::ResetAtSender, Point::ResetAtReceiver];
        let mut points =
            if passages.is_empty() { BTreeSet::new() } else { BTreeSet::from(at_ends) };
        let mut inputs = BTreeMap::<_, BTreeSet<_>>::new();
        for Passage { router, input, vc, hop } in &passages {
            let candidates = (hop.port, Vc(hop.vcs.start));
            let input_vcs = used.get(&(*router, *input, *vc)).map_or(&[Vc(0)][..], Vec::as_slice);
            points.extend(
                input_vcs
                    .iter()
                    .map(|&input_vc| Point::Turn(*router, (*input, input_vc), candidates)),
            );
            inputs.entry((*router, hop.port)).or_default().insert(*input);
        }
        for (&(router, output), inputs) in &inputs {
            for &higher in inputs {
                let pair = |&lower| Point::Contention(router, [lower, higher], output);
                points.extend(inputs.range(..higher).map(pair));
            }
            if output.direction().is_none() {
                points.insert(Point::NoCredit(router, output, Vc(0)));
            }
        }
        for (&(router, port, _), vcs) in &used {
            let Some(channel) = port.direction().and_then(|way| topology.arriving(router, way))
            else {
                continue;
            };
            let ends = topology.channel(channel);
            for &vc in vcs {
                let full = [
                    Point::BufferFull(channel, vc),
                    Point::NoCredit(ends.from, Port::Link(ends.output), vc),
                ];
                points.extend(
                    [Point::VcUsed(channel, vc), Point::ResetOnLink].into_iter().chain(full),
                );
            }
            if topology.wraps(channel) {
                points.insert(Point::WrapLink(channel));
            }
        }
        points
    }

    /// Its kind and its place, in words.
    pub fn name(&self, network: &Network) -> (&'static str, String) {
        let topology = network.topology();
        let with_vc = |name: String, port, vc: Vc| match network.plane().policy.vcs(port) {
            1 => name,
            _ => format!("{name} VC {vc}"),
        };
        let input = |port, vc| with_vc(topology.input_name(port), port, vc);
        let output = |port, vc| with_vc(topology.output_name(port), port, vc);
        match *self {
            Point::Turn(router, from, to) => (
                "turn",
                format!("router {router}, {} to {}", input(from.0, from.1), output(to.0, to.1)),
            ),
            Point::VcUsed(channel, vc) => {
                let ends = topology.channel(channel);
                (
                    "VC used",
                    format!("router {}, output {}", ends.from, output(Port::Link(ends.output), vc)),
                )
            }
            Point::BufferFull(channel, vc) => {
                let ends = topology.channel(channel);
                (
                    "buffer full",
                    format!("router {}, input {}", ends.to, input(Port::Link(ends.input), vc)),
                )
            }
            Point::NoCredit(router, port, vc) => {
                ("credits at zero", format!("router {router}, output {}", output(port, vc)))
            }
            Point::Contention(router, inputs, port) => {
                let [a, b] = inputs.map(|port| topology.input_name(port));
                (
                    "contention",
                    format!("router {router}, {a} and {b} for {}", topology.output_name(port)),
                )
            }
            Point::WrapLink(channel) => {
                let ends = topology.channel(channel);
                ("wrap link", format!("router {} to router {}", ends.from, ends.to))
            }
            Point::LinkUsed(channel) => (
                "link used",
                format!(
                    "router {}, output {}",
                    topology.channel(channel).from,
                    topology.port_name(channel)
                ),
            ),
            Point::Event(name) => ("event", name.into()),
            Point::ResetAtSender => ("reset in mid-packet", "at a sender".into()),
            Point::ResetOnLink => ("reset in mid-packet", "on a link".into()),
            Point::ResetAtReceiver => ("reset in mid-packet", "at a receiver".into()),
        }
    }
}

/// The VCs that are ever granted, for each set of candidates of a link, as the receiving router has it.
/// An owner keeps its VC until another input VC needs one, and grants go round from the second VC. So
/// n input VCs use just the n VCs after the first.
fn used_vcs(network: &Network, passages: &[Passage]) -> BTreeMap<(RouterId, Port, Vc), Vec<Vc>> {
    let topology = network.topology();
    let mut used = BTreeMap::<_, Vec<Vc>>::new();
    loop {
        let mut askers = BTreeMap::new();
        for Passage { router, input, vc, hop } in passages {
            let Some((_, next, port)) = topology.behind(*router, hop.port) else { continue };
            let candidates = (next, port, Vc(hop.vcs.start));
            let input_vcs = used.get(&(*router, *input, *vc)).map_or(1, Vec::len);
            askers.entry(candidates).or_insert((0, hop.vcs.len())).0 += input_vcs;
        }
        let granted = askers.into_iter().map(|(candidates @ (_, _, first), (input_vcs, vcs))| {
            (candidates, (1..=input_vcs.min(vcs)).map(|n| Vc(first.0 + (n % vcs) as u8)).collect())
        });
        let next = granted.collect();
        if used == next {
            return used;
        }
        used = next;
    }
}
