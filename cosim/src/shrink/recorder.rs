//! Writes down what a run's inputs do, whatever made them do it.

use flitwise_model::{Beat, Engine, Inputs, Outputs, traffic::Stall};
use flitwise_network::{EndpointId, Network};

use crate::{CheckedRtl, Fault, Sent, Stimulus};

/// An engine that records its inputs from some cycle on.
pub struct Recorder<'a> {
    rtl: CheckedRtl<'a>,
    from: u64,
    stimulus: Stimulus,
    /// For each sender, its latest beat and its packet's place in the stimulus.
    latest: Vec<Option<(Beat, usize)>>,
    /// For each endpoint, its latest stalls as a sender and as a receiver.
    stalls: Vec<[Vec<Stall>; 2]>,
}

impl<'a> Recorder<'a> {
    pub fn new(rtl: CheckedRtl<'a>, network: &Network, from: u64) -> Self {
        let (latest, stalls) =
            (vec![None; network.endpoints()], vec![Default::default(); network.endpoints()]);
        Recorder { rtl, from, stimulus: Stimulus::default(), latest, stalls }
    }

    pub fn into_stimulus(mut self) -> Stimulus {
        EndpointId::all(self.latest.len()).for_each(|at| self.close(at));
        for [source, sink] in self.stalls {
            self.stimulus.source_stalls.extend(source);
            self.stimulus.sink_stalls.extend(sink);
        }
        self.stimulus
    }

    /// Gives a packet that was cut short a last beat, so that the beat before it stays as it was.
    fn close(&mut self, at: EndpointId) {
        if let Some((beat, place)) = self.latest[at.index()].take().filter(|(beat, _)| !beat.last) {
            let tail = self.rtl.payload(Beat { index: beat.index + 1, ..beat });
            self.stimulus.packets[place].data.push(tail);
        }
    }

    fn record(&mut self, inputs: &Inputs) {
        let mut is_offering = vec![false; self.latest.len()];
        for &beat in inputs.offers {
            is_offering[beat.source.index()] = true;
            let latest = self.latest[beat.source.index()];
            let place = match latest.filter(|(before, _)| before.packet == beat.packet) {
                Some((before, _)) if before.index == beat.index => continue,
                Some((_, place)) => place,
                // It began before the recording did.
                None if beat.index > 0 => continue,
                None => {
                    self.close(beat.source);
                    let Beat { source, destination, .. } = beat;
                    self.stimulus.packets.push(Sent {
                        cycle: inputs.cycle,
                        source,
                        destination,
                        data: Vec::new(),
                    });
                    self.stimulus.packets.len() - 1
                }
            };
            self.stimulus.packets[place].data.push(self.rtl.payload(beat));
            self.latest[beat.source.index()] = Some((beat, place));
        }
        for endpoint in EndpointId::all(self.latest.len()) {
            let is_open = self.latest[endpoint.index()].is_some_and(|(beat, _)| !beat.last);
            let stalled = [is_open && !is_offering[endpoint.index()], !(inputs.is_ready)(endpoint)];
            for (stalls, _) in
                self.stalls[endpoint.index()].iter_mut().zip(stalled).filter(|side| side.1)
            {
                match stalls.last_mut().filter(|stall| stall.cycles.end == inputs.cycle) {
                    Some(stall) => stall.cycles.end += 1,
                    None => stalls.push(Stall { endpoint, cycles: inputs.cycle..inputs.cycle + 1 }),
                }
            }
        }
        self.stimulus.resets.extend(inputs.reset.then_some(inputs.cycle));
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
