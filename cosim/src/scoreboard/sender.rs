//! What has entered at one stream, and the pulses that its sender is owed.

use flitwise_model::{Beat, Domains};
use flitwise_network::{DomainId, Network};

use super::packets::{End, Risk, Sent, UnderWay};

#[derive(Clone, Default)]
pub struct Sender {
    /// The message that it has begun: the head of its current packet, and the beats of that so far.
    open: Option<(Beat, u32)>,
    /// The resets that there have been since its latest message began.
    resets: Domains,
    /// The pulses that are to come.
    pub owed_bad_dest: u32,
    pub owed_too_long: u32,
}

impl Sender {
    /// Notes a beat that was taken. `is_unaware` says that a reset of the network is on its way here.
    #[inline]
    pub fn enter(
        &mut self,
        network: &Network,
        beat: &Beat,
        is_unaware: bool,
        under_way: &mut UnderWay,
    ) {
        if self.open.is_none() {
            self.resets = if is_unaware { Domains::NETWORK } else { Domains::default() };
        }
        let (head, before) = self.open.unwrap_or((*beat, 0));
        let is_known = network.accepted(beat.sender(network)).has(head.destination);
        let end = match network.packetiser() {
            _ if beat.last => End::Whole,
            Some(packetiser) if is_known && before + 1 == packetiser.max_flits => {
                End::Cut { is_joined: packetiser.joins() }
            }
            _ => End::Open,
        };
        self.open = match end {
            End::Open => Some((head, before + 1)),
            End::Cut { .. } => Some((Beat { index: beat.index + 1, ..head }, 0)),
            End::Whole | End::Aborted => None,
        };
        self.owed_bad_dest += u32::from(beat.last && !is_known);
        self.owed_too_long += u32::from(end == End::Cut { is_joined: false } && !self.is_flushed());
        if is_known {
            self.record(
                network,
                Sent { head, flits: before + 1, end, risk: Risk::None },
                before == 0,
                under_way,
            );
        }
    }

    /// Its own reset closes its message with an abort.
    pub fn reset(&mut self, network: &Network, under_way: &mut UnderWay) {
        if let Some((head, flits)) = self.open
            && network.accepted(head.sender(network)).has(head.destination)
            && network.endpoint(head.source).domain != DomainId::NETWORK
        {
            self.record(
                network,
                Sent { head, flits, end: End::Aborted, risk: Risk::None },
                flits == 0,
                under_way,
            );
        }
        *self = Sender::default();
    }

    /// Notes a reset of others, which may cost the rest of its message.
    pub fn note_reset(&mut self, domain: DomainId) {
        self.resets.add_if(domain, true);
        if domain == DomainId::NETWORK {
            self.owed_too_long = 0;
        }
    }

    /// Whether the network's reset has met its latest message, whose cuts then need not be told of.
    pub fn is_flushed(&self) -> bool {
        self.resets.has(DomainId::NETWORK)
    }

    /// Adds a packet for each of its receivers, or brings up to date those that are not given up.
    #[inline]
    fn record(&self, network: &Network, sent: Sent, is_new: bool, under_way: &mut UnderWay) {
        for &destination in network.plane().talks.members(&sent.head.destination) {
            let head = Beat { destination, ..sent.head };
            let pair = (head.source, head.receiver(network));
            if is_new {
                // A receiver that joins messages drops the rest of one that its reset has met.
                let is_lost = self.is_flushed()
                    || network.plane().flit.has_more
                        && self.resets.has(network.endpoint(destination).domain);
                let risk = if is_lost { Risk::Lost } else { Risk::None };
                under_way.entry(pair).or_default().0.push_back(Sent { head, risk, ..sent });
            } else if let Some(newest) =
                under_way.get_mut(&pair).and_then(|packets| packets.0.back_mut())
                && newest.key() == sent.key()
            {
                (newest.flits, newest.end) = (sent.flits, sent.end);
            }
        }
    }
}
