//! Writes down what a run's inputs do, whatever made them do it.

use flitwise_model::{
    Beat, Engine, Inputs, Outputs, Words,
    traffic::{HeldReset, Stall},
};
use flitwise_network::{DomainId, Network, StreamId};

use crate::{CheckedRtl, Fault, Sent, Stimulus};

/// An engine that records its inputs from some cycle on.
pub struct Recorder<'a> {
    rtl: CheckedRtl<'a>,
    network: &'a Network,
    from: u64,
    stimulus: Stimulus,
    /// For each sender, its latest beat and its packet's place in the stimulus.
    latest: Vec<Option<(Beat, usize)>>,
    /// For each stream, its latest stalls as a sender and as a receiver.
    stalls: Vec<[Vec<Stall>; 2]>,
}

impl<'a> Recorder<'a> {
    pub fn new(rtl: CheckedRtl<'a>, network: &'a Network, from: u64) -> Self {
        let (latest, stalls) =
            (vec![None; network.streams()], vec![Default::default(); network.streams()]);
        Recorder { rtl, network, from, stimulus: Stimulus::default(), latest, stalls }
    }

    pub fn into_stimulus(mut self) -> Stimulus {
        for at in StreamId::all(self.latest.len()) {
            self.close(at);
        }
        for [source, sink] in self.stalls {
            self.stimulus.source_stalls.extend(source);
            self.stimulus.sink_stalls.extend(sink);
        }
        self.stimulus
    }

    fn payload(&self, beat: Beat) -> Words {
        let payloads = self.rtl.payloads();
        payloads.of(beat).take(payloads.sent_places().len()).collect()
    }

    /// Gives a packet that was cut short a last beat, so that the beat before it stays as it was.
    fn close(&mut self, at: StreamId) {
        if let Some((beat, place)) = self.latest[at.index()].take().filter(|(beat, _)| !beat.last) {
            let tail = self.payload(Beat { index: beat.index + 1, ..beat });
            self.stimulus.packets[place].data.push(tail);
        }
    }

    fn record(&mut self, inputs: &Inputs) {
        let mut is_offering = vec![false; self.latest.len()];
        for &beat in inputs.offers {
            let sender = beat.sender(self.network);
            is_offering[sender.index()] = true;
            let latest = self.latest[sender.index()];
            let place = match latest.filter(|(before, _)| before.packet == beat.packet) {
                Some((before, _)) if before.index == beat.index => continue,
                Some((_, place)) => place,
                // It began before the recording did.
                None if beat.index > 0 => continue,
                None => {
                    self.close(sender);
                    let Beat { source, destination, class, .. } = beat;
                    self.stimulus.packets.push(Sent {
                        cycle: inputs.cycle,
                        source,
                        destination,
                        class,
                        data: Vec::new(),
                    });
                    self.stimulus.packets.len() - 1
                }
            };
            let words = self.payload(beat);
            self.stimulus.packets[place].data.push(words);
            self.latest[sender.index()] = Some((beat, place));
        }
        let (network, now) = (self.network, inputs.cycle..inputs.cycle + 1);
        for stream in
            network.open_streams().filter(|&stream| inputs.ticks.has(network.domain_of(stream)))
        {
            let is_open = self.latest[stream.index()].is_some_and(|(beat, _)| !beat.last);
            let stalled = [is_open && !is_offering[stream.index()], !(inputs.is_ready)(stream)];
            for (stalls, _) in self.stalls[stream.index()]
                .iter_mut()
                .zip(stalled)
                .filter(|&(_, is_stalled)| is_stalled)
            {
                match stalls.last_mut().filter(|stall| stall.cycles.end >= now.start) {
                    Some(stall) => stall.cycles.end = now.end,
                    None => stalls.push(Stall { stream, cycles: now.clone() }),
                }
            }
        }
        if inputs.is_reset() {
            self.stimulus.resets.push(inputs.cycle);
        }
        for domain in
            DomainId::all(network.domains()).skip(1).filter(|&domain| inputs.resets.has(domain))
        {
            let all = &mut self.stimulus.held_resets;
            match all
                .iter_mut()
                .rfind(|held| held.domain == domain)
                .filter(|held| held.cycles.end >= now.start)
            {
                Some(held) => held.cycles.end = now.end,
                None => all.push(HeldReset { domain, cycles: now.clone() }),
            }
        }
        self.stimulus.cycles = inputs.cycle + 1;
    }
}

impl Engine for Recorder<'_> {
    type Fault = Fault;

    fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) -> Result<(), Fault> {
        if inputs.cycle >= self.from {
            self.record(inputs);
        }
        self.rtl.step(inputs, outputs)
    }

    fn is_at_rest(&self) -> bool {
        false
    }
}
