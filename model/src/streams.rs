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
    /// The flits that each has put into its open packet, unless the routers are plain.
    flits: Vec<u32>,
    bad_dest: Vec<StreamId>,
    too_long: Vec<StreamId>,
    /// The places among the offers of the first and the last beats that are taken.
    heads: List<u32>,
    tails: List<u32>,
}

impl<'a> Streams<'a> {
    pub fn new(network: &'a Network) -> Self {
        Streams {
            network,
            senders: vec![Sender::Between; network.streams()],
            flits: vec![0; if network.mechanisms().is_plain() { 0 } else { network.streams() }],
            bad_dest: Vec::new(),
            too_long: Vec::new(),
            heads: List::new(network.streams()),
            tails: List::new(network.streams()),
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.bad_dest.is_empty() && self.too_long.is_empty()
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
        if !self.flits.is_empty() {
            return self.take_pieces(inputs, outputs, fabric);
        }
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
                Sender::Open => fabric.end(stream, tail, None),
                _ => self.bad_dest.push(stream),
            }
        }
    }

    /// The same where a message may be cut, and a sender's lane may hold more than its beat.
    #[inline(never)]
    fn take_pieces(&mut self, inputs: &Inputs, outputs: &mut Outputs, fabric: &mut Fabric) {
        let (network, mechanisms) = (self.network, self.network.mechanisms());
        outputs.too_long.append(&mut self.too_long);
        outputs
            .taken
            .extend(inputs.offers.iter().map(|offer| fabric.has_room(offer.sender(network))));
        for (beat, _) in inputs.offers.iter().zip(&outputs.taken).filter(|own| *own.1) {
            let stream = beat.sender(network);
            let (sender, flits) =
                (&mut self.senders[stream.index()], &mut self.flits[stream.index()]);
            let is_known = network.accepted(stream).has(beat.destination);
            *sender = if beat.last { Sender::Between } else { Sender::Open };
            if !is_known {
                self.bad_dest.extend(beat.last.then_some(stream));
                continue;
            }
            fabric.fill(stream, beat, *flits == 0);
            *flits += 1;
            if beat.last || Some(*flits) == mechanisms.packet_limit {
                fabric.end(stream, beat, Some(std::mem::take(flits)));
                fabric.events.cuts += u64::from(!beat.last);
                self.too_long.extend((!beat.last && mechanisms.splits_pieces()).then_some(stream));
            }
        }
    }
}
