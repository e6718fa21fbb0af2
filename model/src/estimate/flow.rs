//! The steady flow of flits through each turn of each router, with no simulation.

use flitwise_network::{ChannelId, EndpointId, Plane, StreamId};

use crate::router::{ByVc, Numbering, VcId, by_rules};

/// An output of a router.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlet {
    /// A link.
    Link(ChannelId),
    /// The stream of a receiver.
    Receiver(StreamId),
}

/// What has come into an input VC for the last destination that reached it.
#[derive(Clone, Copy, Default)]
struct Inflow {
    destination: Option<EndpointId>,
    flits: f64,
}

pub struct Flow<'a> {
    numbering: Numbering<'a>,
    /// For each input VC, the output VCs that it sends to, each with the flits that do in a cycle.
    turns: ByVc<Vec<(VcId, f64)>>,
    inflows: ByVc<Inflow>,
    /// The input VCs that one destination's flits pass, each with its output VC, and each after that one.
    tree: Vec<(VcId, VcId)>,
}

impl<'a> Flow<'a> {
    pub fn new(plane: &'a Plane) -> Self {
        let numbering = Numbering::new(plane);
        let (turns, inflows) =
            (numbering.table(|_| Vec::new()), numbering.table(|_| Inflow::default()));
        Flow { numbering, turns, inflows, tree: Vec::new() }
    }

    /// Adds all that is sent to one endpoint. Routes that have met go on together, so each VC is
    /// visited once.
    pub fn add(&mut self, to: EndpointId, senders: &[(StreamId, f64)]) {
        for &(sender, flits) in senders {
            let (first, branch) = (self.numbering.injection(sender), self.tree.len());
            let mut input = first;
            while !self.numbering.is_ejection(input) && self.inflows[input].destination != Some(to)
            {
                let output = by_rules(&self.numbering, input, to);
                self.inflows[input] = Inflow { destination: Some(to), flits: 0.0 };
                self.tree.push((input, output));
                input = output;
            }
            self.tree[branch..].reverse();
            self.inflows[first].flits += flits;
        }
        while let Some((input, output)) = self.tree.pop() {
            let (flits, turns) = (self.inflows[input].flits, &mut self.turns[input]);
            self.inflows[output].flits += flits;
            match turns.iter_mut().find(|(known, _)| *known == output) {
                Some((_, sum)) => *sum += flits,
                None => turns.push((output, flits)),
            }
        }
    }

    /// For each way from an input VC to an output: whether the input is a sender's, the output, and its flits.
    pub fn turns(&self) -> impl Iterator<Item = (bool, Outlet, f64)> {
        let numbering = &self.numbering;
        let outlet = |output| match numbering.channel(output) {
            Some(channel) => Outlet::Link(channel),
            None => Outlet::Receiver(numbering.receiver(output)),
        };
        numbering.all().flat_map(move |input| {
            self.turns[input]
                .iter()
                .map(move |&(output, flits)| (!numbering.is_link(input), outlet(output), flits))
        })
    }
}
