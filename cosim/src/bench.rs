//! A network for a test to send packets through.

use flitwise_generator::Verilog;
use flitwise_model::{
    Beat, Ending, Engine, Inputs, Model, Outputs, Payloads, Watch, WordPlace, drive, traffic::Stall,
};
use flitwise_network::{EndpointId, Network, TrafficClass};

use crate::{CheckedRtl, Compiled, Error, Extras, Fault, Sent, Setup, Stimulus, Toolchain, bits};

/// Why a [`Bench`] cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum BenchError {
    /// A packet or a stall that does not suit the network.
    #[error("{0}")]
    Argument(String),
    /// The RTL differs from the model, or broke a promise.
    #[error("{0}")]
    Fault(Fault),
    /// Nothing moves any more, with this many packets inside.
    #[error("deadlock: nothing moves, with {0} packets stuck or lost")]
    Deadlock(usize),
}

/// A packet that has arrived whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrival {
    /// The cycle in which its last beat was taken.
    pub cycle: u64,
    /// Its `tid`.
    pub source: u16,
    /// The endpoint that took it.
    pub destination: u16,
    /// Its traffic class.
    pub class: u8,
    /// Its beats, laid out as [`Bench::send`] takes them.
    pub data: Vec<u32>,
}

enum Side<'a> {
    Model(Box<Model<'a>>),
    Rtl(Box<CheckedRtl<'a>>),
}

impl Side<'_> {
    fn payloads(&self) -> &Payloads {
        match self {
            Side::Model(model) => &model.payloads,
            Side::Rtl(rtl) => rtl.payloads(),
        }
    }

    fn carry(&mut self, stimulus: &Stimulus) {
        match self {
            Side::Model(model) => model.payloads.give(stimulus.payloads()),
            Side::Rtl(rtl) => rtl.carry(stimulus),
        }
    }
}

/// The model or the checked RTL, with the packets that it is to send.
///
/// Queue packets and stalls, then [`run`](Bench::run) until all has arrived, as often as you like.
/// The network keeps its state from one run to the next.
pub struct Bench<'a> {
    network: &'a Network,
    watched: Watched<'a>,
    /// The next run, which counts its cycles from its own start.
    queued: Stimulus,
    class: TrafficClass,
    has_failed: bool,
}

impl<'a> Bench<'a> {
    /// The model, which needs no outside tool.
    pub fn model(network: &'a Network) -> Self {
        Self::new(network, Side::Model(Box::new(Model::new(network))))
    }

    /// The generated Verilog, with every link and port compared with the model in every cycle.
    /// The first call builds it with Verilator; later ones find it in the cache.
    pub fn rtl(network: &'a Network) -> Result<Self, Error> {
        let build =
            Toolchain::find()?.build(&Verilog::generate(network), network, Extras::default())?;
        Self::compiled(network, &Compiled::load(&build.folder)?, Setup::default())
    }

    /// The same for a design that you have built or [linked in](crate::linked).
    pub fn compiled(network: &'a Network, code: &Compiled, setup: Setup) -> Result<Self, Error> {
        Ok(Self::new(network, Side::Rtl(Box::new(CheckedRtl::open(code, network, setup)?))))
    }

    fn new(network: &'a Network, side: Side<'a>) -> Self {
        let watched = Watched { side, start: 0, tails: Vec::new() };
        Bench {
            network,
            watched,
            queued: Stimulus::default(),
            class: TrafficClass(0),
            has_failed: false,
        }
    }

    /// The cycle in which the next run starts.
    pub fn cycle(&self) -> u64 {
        self.watched.start
    }

    /// Has the packets and stalls that are queued from now on be of this traffic class.
    pub fn use_class(&mut self, class: u8) -> Result<(), BenchError> {
        let last = self.network.classes() - 1;
        if class > last {
            return Err(BenchError::Argument(format!(
                "there is no class {class}; they are 0 to {last}"
            )));
        }
        self.class = TrafficClass(class);
        Ok(())
    }

    /// Queues a packet for the start of the next run. Each beat is a word of `data`, or as many
    /// words as a wider network needs, the lowest first. A `destination` that fits in `tdest` but
    /// is no endpoint is sent, and never arrives. Any `tkeep` is all ones, and any `tuser` zero.
    pub fn send(&mut self, source: u16, destination: u16, data: &[u32]) -> Result<(), BenchError> {
        self.send_after(0, source, destination, data)
    }

    /// The same, `delay` cycles into that run.
    pub fn send_after(
        &mut self,
        delay: u64,
        source: u16,
        destination: u16,
        data: &[u32],
    ) -> Result<(), BenchError> {
        let (width, id_width) = (self.network.data_width(), self.network.dest_width());
        let words = width.div_ceil(bits::MAX_BITS) as usize;
        let refuse = |cause| Err(BenchError::Argument(cause));
        if u32::from(destination) >> id_width != 0 {
            return refuse(format!(
                "destination {destination} does not fit in the {id_width} bits of tdest"
            ));
        } else if data.is_empty() || !data.len().is_multiple_of(words) {
            return refuse(format!(
                "a packet is one or more beats, each of {words} x 32 bits, not {} x 32",
                data.len()
            ));
        }
        let sideband = |place: &WordPlace| {
            let is_keep = self.network.payload()[place.field].name == "tkeep";
            if is_keep { bits::mask(place.width) as u32 } else { 0 }
        };
        let sidebands = Vec::from_iter(
            self.watched.side.payloads().sent_places()[words..].iter().map(sideband),
        );
        let whole =
            |beat: &[u32]| Some([&bits::fit(beat.into(), width)?[..], &sidebands].concat().into());
        let Some(data) = data.chunks(words).map(whole).collect() else {
            return refuse(format!("a beat does not fit in the {width} bits of tdata"));
        };
        let (source, destination) = (self.endpoint(source)?, EndpointId(destination));
        self.queued.packets.push(Sent {
            cycle: delay,
            source,
            destination,
            class: self.class,
            data,
        });
        Ok(())
    }

    /// Keeps a receiver from being ready in some cycles of the next run.
    pub fn stall(&mut self, endpoint: u16, cycles: std::ops::Range<u64>) -> Result<(), BenchError> {
        let stream = self.network.stream(self.endpoint(endpoint)?, self.class);
        self.queued.sink_stalls.push(Stall { stream, cycles });
        Ok(())
    }

    /// Resets the network `delay` cycles into the next run, which discards what is under way.
    pub fn reset_after(&mut self, delay: u64) {
        self.queued.resets.push(delay);
    }

    /// Runs until the network is empty, and gives what has arrived, in order of arrival.
    pub fn run(&mut self) -> Result<Vec<Arrival>, BenchError> {
        if self.has_failed {
            return Err(BenchError::Argument("an earlier run failed; make a new bench".into()));
        }
        let stimulus = std::mem::take(&mut self.queued);
        self.watched.side.carry(&stimulus);
        let run = drive(&mut self.watched, self.network, &stimulus.traffic(), Watch::default());
        self.has_failed = run.ending != Ending::Drained;
        self.watched.start += run.cycles;
        let mut tails = std::mem::take(&mut self.watched.tails);
        tails.sort_by_key(|(_, tail)| (tail.cycle, tail.destination));
        // The RTL's pins were found equal to each beat, or the run would have failed.
        let words = self.network.data_width().div_ceil(bits::MAX_BITS) as usize;
        let payloads = self.watched.side.payloads();
        let arrival = |(tail, arrival): (Beat, Arrival)| {
            let beats = (0..=tail.index).map(|index| payloads.of(Beat { index, ..tail }));
            Arrival { data: beats.flat_map(|beat| beat.take(words)).collect(), ..arrival }
        };
        match run.ending {
            Ending::Drained => Ok(tails.into_iter().map(arrival).collect()),
            Ending::Stuck(stuck) => Err(BenchError::Deadlock(stuck.packets.len())),
            Ending::Bus(violation) => Err(BenchError::Fault(violation.into())),
            Ending::Fault(fault) => Err(BenchError::Fault(fault)),
        }
    }

    fn endpoint(&self, number: u16) -> Result<EndpointId, BenchError> {
        let last = self.network.endpoints() - 1;
        let unknown =
            || BenchError::Argument(format!("there is no endpoint {number}; they are 0 to {last}"));
        let endpoint =
            Some(EndpointId(number)).filter(|at| at.index() <= last).ok_or_else(unknown)?;
        self.network.check_sender(endpoint).map(|()| endpoint).map_err(BenchError::Argument)
    }
}

/// An engine that notes the packets that it delivers, and whose runs follow one another.
struct Watched<'a> {
    side: Side<'a>,
    start: u64,
    tails: Vec<(Beat, Arrival)>,
}

impl Engine for Watched<'_> {
    type Fault = Fault;

    fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs) -> Result<(), Fault> {
        let inputs = Inputs { cycle: self.start + inputs.cycle, ..*inputs };
        match &mut self.side {
            Side::Model(model) => {
                let Ok(()) = model.step(&inputs, outputs);
            }
            Side::Rtl(rtl) => rtl.step(&inputs, outputs)?,
        }
        let is_whole =
            |(beat, is_taken): &&(Beat, bool)| beat.ends_message() && !beat.is_abort() && *is_taken;
        for (beat, _) in outputs.presented.iter().filter(is_whole) {
            let (source, destination) = (beat.source.0, beat.destination.0);
            self.tails.push((
                *beat,
                Arrival {
                    cycle: inputs.cycle,
                    source,
                    destination,
                    class: beat.class.0,
                    data: Vec::new(),
                },
            ));
        }
        Ok(())
    }

    fn is_at_rest(&self) -> bool {
        matches!(&self.side, Side::Model(model) if model.is_at_rest())
    }
}
