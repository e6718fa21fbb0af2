//! The endpoints' AXI4-Stream stages.

use flitwise_network::{EndpointId, Network, StreamId};

use crate::{Beat, Inputs, Outputs, fabric::Fabric};

#[derive(Clone, Default)]
struct Stream {
    /// The `tdest` of the packet that the sender has begun, and whether it may send there.
    open_to: Option<(EndpointId, bool)>,
    /// A beat is waiting for the receiver to take it.
    is_stalled: bool,
    /// The beat that was sent as the stall began.
    behind: Option<Beat>,
}

pub(crate) struct Streams<'a> {
    network: &'a Network,
    streams: Vec<Stream>,
    /// What is presented in the next cycle.
    presenting: Vec<Beat>,
    /// The receivers whose credit changes with the next cycle.
    changed: Vec<StreamId>,
    bad_dest: Vec<StreamId>,
}

impl<'a> Streams<'a> {
    pub fn new(network: &'a Network) -> Self {
        let streams = vec![Stream::default(); network.streams()];
        Streams {
            network,
            streams,
            presenting: Vec::new(),
            changed: Vec::new(),
            bad_dest: Vec::new(),
        }
    }

    pub fn is_at_rest(&self) -> bool {
        self.presenting.is_empty() && self.bad_dest.is_empty()
    }

    /// The receivers that refused a beat in the last cycle.
    pub fn stalled(&self) -> impl Iterator<Item = StreamId> {
        let receivers = self.presenting.iter().map(|beat| beat.receiver(self.network));
        receivers.filter(|at| self.streams[at.index()].is_stalled)
    }

    /// Whether some sender is in the middle of a packet.
    pub fn has_open_packet(&self) -> bool {
        self.streams.iter().any(|stream| stream.open_to.is_some())
    }

    /// Gives this cycle's outputs towards the receivers.
    #[inline]
    pub fn present(&mut self, inputs: &Inputs, outputs: &mut Outputs) {
        outputs.bad_dest.append(&mut self.bad_dest);
        self.presenting.retain_mut(|beat| {
            let receiver = beat.receiver(self.network);
            let (stream, is_taken) =
                (&mut self.streams[receiver.index()], (inputs.is_ready)(receiver));
            outputs.presented.push((*beat, is_taken));
            if stream.is_stalled == is_taken {
                stream.is_stalled = !is_taken;
                self.changed.push(receiver);
            }
            !is_taken || stream.behind.take().map(|next| *beat = next).is_some()
        });
    }

    /// Takes a flit that the fabric sends to an endpoint in this cycle.
    #[inline]
    pub fn receive(&mut self, beat: Beat) {
        let stream = &mut self.streams[beat.receiver(self.network).index()];
        if stream.is_stalled {
            stream.behind = Some(beat);
        } else {
            self.presenting.push(beat);
        }
    }

    /// Ends the cycle: takes the offers that there is room for.
    #[inline]
    pub fn take(&mut self, inputs: &Inputs, outputs: &mut Outputs, fabric: &mut Fabric) {
        for stream in self.changed.drain(..) {
            fabric.set_credit(stream, !self.streams[stream.index()].is_stalled);
        }
        for offer in inputs.offers {
            let sender = offer.sender(self.network);
            let is_taken = fabric.has_room(sender);
            outputs.taken.push(is_taken);
            if !is_taken {
                continue;
            }
            let open_to = &mut self.streams[sender.index()].open_to;
            let read_tdest =
                || (offer.destination, self.network.reach(sender).has(offer.destination));
            let (destination, is_known) = open_to.unwrap_or_else(read_tdest);
            *open_to = (!offer.last).then_some((destination, is_known));
            if is_known {
                fabric.inject(sender, Beat { destination, ..*offer });
            } else if offer.last {
                self.bad_dest.push(sender);
            }
        }
    }
}
