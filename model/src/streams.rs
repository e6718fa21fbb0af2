//! The endpoints' AXI4-Stream stages.

use flitwise_network::{Network, StreamId};

use crate::{Inputs, Outputs, fabric::Fabric, list::List};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sender {
    Between,
    Open,
    /// It has begun a packet for an endpoint that it cannot reach.
    Misaddressed,
}

pub(crate) struct Streams<'a> {
    network: &'a Network,
    senders: Vec<Sender>,
    bad_dest: Vec<StreamId>,
    /// The places among the offers of the first and the last beats that are taken.
    heads: List<u32>,
    tails: List<u32>,
}

impl<'a> Streams<'a> {
    pub fn new(network: &'a Network) -> Self {
        Streams {
            network,
            senders: vec![Sender::Between; network.streams()],
            bad_dest: Vec::new(),
            heads: List::new(network.streams()),
            tails: List::new(network.streams()),
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.bad_dest.is_empty()
    }

    /// Whether some sender is in the middle of a packet.
    pub fn has_open_packet(&self) -> bool {
        self.senders.iter().any(|&sender| sender != Sender::Between)
    }

    /// Gives this cycle's outputs towards the receivers.
    #[inline(never)]
    pub fn present(&mut self, inputs: &Inputs, outputs: &mut Outputs, fabric: &mut Fabric) {
        if !self.bad_dest.is_empty() {
            outputs.bad_dest.append(&mut self.bad_dest);
        }
        fabric.present(inputs.is_ready, &mut outputs.presented);
    }

    /// Ends the cycle: takes the offers that there is room for.
    #[inline(never)]
    pub fn take(&mut self, inputs: &Inputs, outputs: &mut Outputs, fabric: &mut Fabric) {
        let (network, streams, senders) =
            (self.network, self.network.numbering(), &mut self.senders[..]);
        let (mut heads, mut tails) = (self.heads.refill(), self.tails.refill());
        let (mut inlets, offers) = (fabric.inlets(), inputs.offers.iter().zip(0..u32::MAX));
        outputs.taken.extend(offers.map(|(offer, place)| {
            let stream = streams(offer.source, offer.class);
            let sender = senders[stream.index()];
            let is_taken = inlets(stream, sender == Sender::Open);
            heads.push_if(place, is_taken & (sender == Sender::Between));
            tails.push_if(place, is_taken & offer.last);
            is_taken
        }));
        drop((heads, tails, inlets));
        for head in self.heads.iter().map(|&place| &inputs.offers[place as usize]) {
            let stream = head.sender(network);
            senders[stream.index()] = Sender::Misaddressed;
            if network.reach(stream).has(head.destination) {
                senders[stream.index()] = Sender::Open;
                fabric.begin(stream, *head);
            }
        }
        for tail in self.tails.iter().map(|&place| &inputs.offers[place as usize]) {
            let stream = tail.sender(network);
            match std::mem::replace(&mut senders[stream.index()], Sender::Between) {
                Sender::Open => fabric.end(stream, tail),
                _ => self.bad_dest.push(stream),
            }
        }
    }
}
