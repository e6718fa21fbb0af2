//! What has come out at one stream, and so what may come next.

use std::collections::BTreeMap;

use flitwise_model::{Beat, Outputs};
use flitwise_network::{EndpointId, StreamId};

use super::packets::{Key, Risk, Sent, UnderWay};
use crate::{bits, ports::Rtl};

/// What the network promises.
#[derive(Clone, Copy)]
pub struct Promises {
    pub keeps_order: bool,
    /// The packets of a long message arrive as one message.
    pub joins: bool,
}

/// A message of which a part has been taken.
#[derive(Clone)]
struct OpenMessage {
    latest: Beat,
    /// The network's reset has met it.
    is_cut: bool,
}

#[derive(Clone)]
pub struct Receiver {
    stream: StreamId,
    promises: Promises,
    /// The sender of the packet that is open, and the flits of it that were taken.
    open_from: Option<EndpointId>,
    flits: u32,
    /// The packets that agree with it so far. Narrow payloads can leave several.
    candidates: Vec<Key>,
    /// By sender, where messages are joined.
    messages: BTreeMap<EndpointId, OpenMessage>,
    /// A beat that was presented and not taken.
    pub held: Option<Beat>,
}

impl Receiver {
    pub fn new(stream: StreamId, promises: Promises) -> Self {
        Receiver {
            stream,
            promises,
            open_from: None,
            flits: 0,
            candidates: Vec::new(),
            messages: BTreeMap::new(),
            held: None,
        }
    }

    pub fn reset(&mut self) {
        *self = Receiver::new(self.stream, self.promises);
    }

    /// Notes a reset of the network that leaves this receiver running.
    pub fn cut_messages(&mut self) {
        for message in self.messages.values_mut() {
            message.is_cut = true;
        }
    }

    /// Checks the beat that it is presented with, adds that to `outputs`, and says whether it was taken.
    #[inline]
    pub fn receive(
        &mut self,
        rtl: &Rtl,
        under_way: &mut UnderWay,
        outputs: &mut Outputs,
    ) -> Result<bool, String> {
        let (at, held) = (self.stream, self.held.take());
        if !rtl.is_high(rtl.m_valid, at) {
            return held
                .map_or(Ok(false), |_| Err("m_axis_tvalid fell before its beat was taken".into()));
        }
        let (source, last) =
            (EndpointId(rtl.get(rtl.m_id, at) as u16), rtl.is_high(rtl.m_last, at));
        let is_shown = |beat: Beat| {
            (beat.source, beat.last) == (source, last) && rtl.payload(at).eq(rtl.payloads.of(beat))
        };
        let beat = match held {
            Some(beat) if is_shown(beat) => beat,
            Some(_) => return Err("a beat changed before it was taken".into()),
            None => self.identify(rtl, source, under_way, is_shown).map_err(|cause| {
                format!(
                    "{cause}: got tid {source}, tlast {}, tdata {}",
                    u8::from(last),
                    bits::hex(rtl.payload(at))
                )
            })?,
        };
        let is_taken = rtl.is_ready(at);
        if is_taken {
            self.take(beat, under_way, outputs);
        } else {
            self.held = Some(beat);
        }
        outputs.presented.push((beat, is_taken));
        Ok(is_taken)
    }

    #[inline]
    fn take(&mut self, beat: Beat, under_way: &mut UnderWay, outputs: &mut Outputs) {
        let pair = (beat.source, self.stream);
        if self.promises.joins {
            let is_in_no_packet =
                beat.is_abort() && self.abort_between_packets(beat.source).is_some();
            if beat.last {
                self.messages.remove(&beat.source);
            } else {
                let mut packets = under_way.get(&pair).into_iter().flat_map(|packets| &packets.0);
                let is_cut = packets
                    .any(|sent| sent.risk == Risk::Cut && self.candidates.contains(&sent.key()));
                self.messages.insert(beat.source, OpenMessage { latest: beat, is_cut });
            }
            if is_in_no_packet {
                return;
            }
        }
        if !beat.last && !beat.more {
            (self.open_from, self.flits) = (Some(beat.source), self.flits + 1);
            return;
        }
        (self.open_from, self.flits) = (None, 0);
        let packets = under_way.entry(pair).or_default();
        outputs.discarded.extend(packets.arrived(
            self.candidates[0],
            &self.candidates,
            self.promises.keeps_order,
        ));
        if packets.0.is_empty() {
            under_way.remove(&pair);
        }
    }

    /// The abort that may close a sender's message while no packet of that is open.
    fn abort_between_packets(&self, source: EndpointId) -> Option<Beat> {
        let message = self.messages.get(&source)?;
        (message.is_cut && self.open_from != Some(source)).then(|| message.latest.aborted())
    }

    /// Finds the beat that entered and may come out now, of those that `is_shown` accepts.
    fn identify(
        &mut self,
        rtl: &Rtl,
        source: EndpointId,
        under_way: &UnderWay,
        is_shown: impl Fn(Beat) -> bool,
    ) -> Result<Beat, String> {
        if let Some(abort) = self.abort_between_packets(source).filter(|&abort| is_shown(abort)) {
            return Ok(abort);
        } else if let Some(other) = self.open_from.filter(|&other| other != source) {
            return Err(format!("another packet was mixed into one from endpoint {other}"));
        }
        let Some(packets) = under_way.get(&(source, self.stream)) else {
            return Err("a beat arrived that was never sent here, or arrived twice".into());
        };
        let (index, Promises { keeps_order, joins }) = (self.flits, self.promises);
        let may_be_next = |sent: &&Sent| match index {
            0 => !joins || (sent.head.index > 0) == self.messages.contains_key(&source),
            _ => self.candidates.contains(&sent.key()),
        };
        let expected = packets
            .due(keeps_order)
            .filter(may_be_next)
            .flat_map(|sent| sent.beats(index).map(|beat| (sent.key(), beat)));
        let mut agreeing = expected.clone().filter(|&(_, beat)| is_shown(beat));
        if let Some((key, beat)) = agreeing.next() {
            let others = Vec::from_iter(agreeing.map(|(key, _)| key));
            self.candidates.clear();
            self.candidates.push(key);
            self.candidates.extend(others);
            return Ok(beat);
        }
        let later = packets
            .0
            .iter()
            .flat_map(|sent| sent.beats(index))
            .find(|&beat| index == 0 && is_shown(beat));
        let due = if keeps_order { expected.last() } else { expected.into_iter().next() };
        Err(match (due, later) {
            (Some((_, due)), Some(later)) => format!(
                "packet {} arrived before packet {}, which is lost or overtaken",
                later.packet, due.packet
            ),
            (Some((_, due)), None) => format!(
                "flit {index} of packet {} should have tlast {}, tdata {}",
                due.packet,
                u8::from(due.last),
                bits::hex(rtl.payloads.of(due))
            ),
            (None, Some(later)) => {
                format!("a part of packet {} arrived apart from the rest", later.packet)
            }
            (None, None) => "a beat arrived before it was sent".into(),
        })
    }
}
