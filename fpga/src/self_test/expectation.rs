//! What a right network gives in the self-test: the model, under the stimulus of `docs/self-test.md`.

use flitwise_host::Progress;
use flitwise_model::{Beat, Engine, Inputs, Model, Outputs, crossing_cycles};
use flitwise_network::{EndpointId, Network, StreamId};
use serde::Serialize;

use super::{
    plan::{FEEDBACK_BITS, Plan, Sender},
    reporter,
};

const CRC_32: u32 = 0x04c1_1db7;
/// The network's cycle in which endpoint 0 follows the first step of the pace.
const FIRST_PACED_CYCLE: usize = 3;

/// The figures that the hardware must arrive at.
#[derive(Clone, Debug, Serialize)]
pub struct Expectation {
    /// The flits that receivers take.
    pub flits: u64,
    /// The cycles from reset up to and including that of the last flit.
    pub cycles: u64,
    /// Eight hexadecimal digits.
    pub signature: String,
    /// The test's own cycle after which the signature stands.
    #[serde(skip)]
    pub(super) last_cycle: u64,
}

/// Bits that each follow from two earlier ones: all that passes through a shift register.
struct Noise {
    bits: Vec<bool>,
    length: usize,
    taps: [usize; 2],
}

impl Noise {
    fn new(start: Vec<bool>, taps: [usize; 2]) -> Self {
        Noise { length: start.len(), bits: start, taps }
    }

    fn steps(&self) -> usize {
        self.bits.len() - self.length
    }

    /// A bit of the register as it was after some steps.
    fn bit(&self, steps: usize, place: usize) -> bool {
        self.bits[steps + self.length - 1 - place]
    }

    fn now(&self, place: usize) -> bool {
        self.bit(self.steps(), place)
    }

    fn step(&mut self) {
        self.bits.push(self.now(self.taps[0]) ^ self.now(self.taps[1]));
    }
}

#[derive(Clone, Copy, Default)]
struct Pace {
    offers: bool,
    accepts: bool,
}

impl Pace {
    fn next(noise: &mut Noise, phase_bits: u32) -> Self {
        let [a, b, c, d] = [0, 7, 3, 12].map(|place| noise.now(place));
        let (offers, accepts) = match noise.steps() >> phase_bits & 3 {
            0 => (true, true),
            1 => (true, false),
            2 => (a || b, c),
            _ => (a && b, c || d),
        };
        noise.step();
        Pace { offers, accepts }
    }
}

struct Source {
    noise: Noise,
    first_destination: u32,
    visits: u32,
    index: u32,
    is_holding: bool,
    /// The cycle in which it moves on to the next `tdest`, and offers nothing.
    moves_on_in: Option<usize>,
}

impl Source {
    fn new(sender: &Sender) -> Self {
        let noise = Noise::new(sender.seed.clone(), [FEEDBACK_BITS - 1, 16]);
        let first_destination = sender.first_destination;
        Source {
            noise,
            first_destination,
            visits: 0,
            index: 0,
            is_holding: false,
            moves_on_in: None,
        }
    }

    /// The beat to send next. Its packet's number is the count of the beats before that.
    fn beat(&self, stream: StreamId, network: &Network) -> Beat {
        let (source, class) = network.owner(stream);
        let destination = (self.visits % (1 << network.dest_width())) ^ self.first_destination;
        Beat {
            packet: self.noise.steps() as u64 - u64::from(self.index),
            index: self.index,
            source,
            class,
            destination: EndpointId(destination as u16),
            last: self.noise.now(1) && self.noise.now(5),
            ..Beat::default()
        }
    }

    fn sent(&mut self, beat: &Beat, cycle: usize) {
        if beat.last && (self.noise.now(9) || self.noise.now(13)) {
            self.visits += 1;
            self.moves_on_in = Some(cycle + 1);
        }
        self.index = if beat.last { 0 } else { self.index + 1 };
        self.noise.step();
    }
}

impl Expectation {
    pub(super) fn new(network: &Network, plan: &Plan) -> Self {
        let (width, id_width) = (network.payload_width() as usize, network.id_width() as usize);
        // Each checker's part of the trace: payload, `tid`, `tlast`, `tvalid`, and `bad_dest` or `too_long`.
        let valid_place = width + id_width + 1;
        let part = valid_place + 2;
        // The bit that reaches the signature in each of the test's cycles.
        let mut trace = vec![false; network.streams() * part];

        let mut model = Model::new(network);
        let mut sources = Vec::from_iter(plan.senders.iter().map(Source::new));
        let mut pace_noise = Noise::new(vec![true; 15], [14, 13]);
        let mut paces = vec![Pace::default(); FIRST_PACED_CYCLE];
        let is_finished = |source: &Source| source.visits >> plan.visit_bits != 0;
        let (mut offers, mut outputs) = (Vec::new(), Outputs::default());
        let (mut cycle, mut flits, mut cycles) = (0usize, 0, 0);
        let visits = (sources.len() as u64) << plan.visit_bits;
        let progress = Progress::counted("running the self-test on the model, visit", visits);

        while !(sources.iter().all(is_finished) && model.is_at_rest()) {
            paces.push(Pace::next(&mut pace_noise, plan.phase_bits));
            let pace = |at: StreamId| cycle.checked_sub(at.index()).map_or(paces[0], |n| paces[n]);
            offers.clear();
            for (at, source) in StreamId::all(sources.len()).zip(&sources) {
                let may_offer = pace(at).offers && source.moves_on_in != Some(cycle);
                if source.is_holding || may_offer && !is_finished(source) {
                    offers.push(source.beat(at, network));
                }
            }
            let is_ready = &|at| pace(at).accepts;
            let inputs = Inputs::plain(cycle as u64, &offers, is_ready);
            let Ok(()) = model.step(&inputs, &mut outputs);

            for (beat, &is_taken) in offers.iter().zip(&outputs.taken) {
                let source = &mut sources[beat.sender(network).index()];
                source.is_holding = !is_taken;
                if is_taken {
                    let before = source.visits;
                    source.sent(beat, cycle);
                    progress.advance((source.visits - before).into());
                }
            }
            trace.push(false);
            for at in outputs.bad_dest.iter().chain(&outputs.too_long) {
                trace[cycle + at.index() * part + valid_place + 1] ^= true;
            }
            for (beat, is_taken) in &outputs.presented {
                let places = &mut trace[cycle + beat.receiver(network).index() * part..];
                places[valid_place] ^= true;
                if *is_taken {
                    let noise = &sources[beat.sender(network).index()].noise;
                    let step = beat.packet as usize + beat.index as usize;
                    let payload = (0..width).map(|place| noise.bit(step, place));
                    let id = (0..id_width).map(|place| beat.source.0 >> place & 1 != 0);
                    let bits = payload.chain(id).chain([beat.last]);
                    for (place, bit) in places.iter_mut().zip(bits) {
                        *place ^= bit;
                    }
                    (flits, cycles) = (flits + 1, cycle as u64 + 1);
                }
            }
            cycle += 1;
        }

        // The test goes on for long enough that a flit too many would count.
        trace.resize(
            trace.len() + 2 * crossing_cycles(network) as usize + (4 << plan.phase_bits),
            false,
        );
        let divide =
            |rest: u32, &bit: &bool| (rest << 1) ^ (CRC_32 * ((rest >> 31) ^ u32::from(bit)));
        let signature = format!("{:08x}", trace.iter().fold(u32::MAX, divide));
        Expectation { flits, cycles, signature, last_cycle: trace.len() as u64 - 1 }
    }

    /// What the UART repeats when the test passes.
    pub fn line(&self) -> String {
        let [flits, cycles] = [self.flits, self.cycles].map(|number| format!("{number:08}"));
        reporter::line("PASS", [&flits, &cycles, &self.signature])
    }
}
