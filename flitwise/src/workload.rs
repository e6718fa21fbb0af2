//! What a run sends, under the name that its report gives it.

use flitwise_cosim::Stimulus;
use flitwise_model::traffic::{
    MAX_CYCLES, MAX_PACKET_FLITS, Packets, Pattern, Random, Stalls, Traffic,
};
use flitwise_network::{ClockId, Network};
use flitwise_report::TrafficSettings;

use crate::Error;

/// The traffic of a run.
#[derive(Clone, Debug)]
pub struct Workload {
    /// What reports call its pattern.
    pub name: String,
    /// Its packets, stalls, clocks and resets.
    pub traffic: Traffic,
    /// The same with its payloads, where they are given.
    pub(crate) stimulus: Option<Stimulus>,
}

impl Workload {
    pub(crate) const SEED: u64 = 1;
    pub(crate) const CYCLES: u64 = 10_000;
    pub(crate) const WARMUP: u64 = 1_000;

    /// Any traffic.
    pub fn new(name: impl Into<String>, traffic: Traffic) -> Self {
        Workload { name: name.into(), traffic, stimulus: None }
    }

    /// Packets of one length at a load, with all else as `flitwise simulate` has it.
    pub fn random(pattern: Pattern, load: f64, flits: u32) -> Self {
        let name = pattern.name();
        let packets = Random {
            pattern,
            load,
            flits: (flits, flits),
            burst: None,
            misaddressed: 0.0,
            multicast: 0.0,
            outstanding: None,
        };
        let traffic = Traffic {
            warmup: Self::WARMUP,
            cycles: Self::CYCLES,
            seed: Self::SEED,
            ..Traffic::new(Packets::Random(packets))
        };
        Workload::new(name, traffic)
    }

    /// Exactly the packets, payloads, stalls and resets of a stimulus.
    pub fn of_stimulus(stimulus: Stimulus) -> Self {
        Workload { name: "stimulus".into(), traffic: stimulus.traffic(), stimulus: Some(stimulus) }
    }

    /// The same random traffic at another load.
    pub fn at_load(&self, load: f64) -> Self {
        let mut workload = self.clone();
        if let Packets::Random(packets) = &mut workload.traffic.packets {
            packets.load = load;
        }
        workload
    }

    /// Refuses what a network cannot be sent.
    pub fn check(&self, network: &Network) -> Result<(), Error> {
        let traffic = &self.traffic;
        let is_chance = |stalls: &Stalls| (0.0..1.0).contains(&stalls.chance());
        require(
            is_chance(&traffic.source_stalls) && is_chance(&traffic.sink_stalls),
            "the chance of a stall must be at least 0 and below 1",
        )?;
        require(
            traffic.warmup.max(traffic.cycles) <= MAX_CYCLES,
            "a run is past the limit of 2^40 cycles",
        )?;
        require(
            traffic.reset_every.is_none_or(|cycles| cycles > 1),
            "resets must be at least 2 cycles apart",
        )?;
        require(
            traffic.rates.iter().all(|rate| rate.period > 0),
            "a clock's period must be above 0",
        )?;
        require(
            traffic.held_resets.iter().all(|held| held.domain.index() < network.domains()),
            "a reset is held that this network does not have",
        )?;
        let Some(packets) = traffic.random() else { return Ok(()) };
        let (shortest, longest) = packets.flits;
        require(
            1 <= shortest && shortest <= longest && longest <= MAX_PACKET_FLITS,
            "a packet has from 1 to 2^24 flits",
        )?;
        require(
            packets.burst.is_none_or(|burst| burst.is_possible()),
            "a burst lasts a cycle at least",
        )?;
        require(
            packets.pattern.suits(network),
            "the pattern is for a network with other endpoints",
        )?;
        require(packets.load >= 0.0, "a load is at least 0")?;
        check_load(packets.load, packets, network)
    }

    /// Fails if a run did not get all the packets of its trace.
    pub(crate) fn check_trace(&self) -> Result<(), Error> {
        match &self.traffic.packets {
            Packets::Trace(trace) => {
                trace.fault().map_or(Ok(()), |cause| Err(Error::Argument(cause)))
            }
            Packets::Random(_) => Ok(()),
        }
    }

    /// What a report says of it.
    pub fn settings(&self, network: &Network) -> TrafficSettings {
        let (traffic, random) = (&self.traffic, self.traffic.random());
        let rates = ClockId::all(network.clocks()).skip(1).zip(&traffic.rates);
        let held = traffic.held_resets.iter().filter(|held| !held.cycles.is_empty());
        TrafficSettings {
            pattern: self.name.clone(),
            load: random.map(|packets| packets.load),
            packet_flits: random.map(|packets| packets.flits),
            burst: random.and_then(|packets| packets.burst).map(|burst| burst.to_string()),
            warmup: traffic.warmup,
            cycles: traffic.cycles,
            source_stall: traffic.source_stalls.chance(),
            sink_stall: traffic.sink_stalls.chance(),
            misaddress: random.map_or(0.0, |packets| packets.misaddressed),
            multicast: random.map(|packets| packets.multicast).filter(|&share| share > 0.0),
            reset_at: traffic.resets.clone(),
            reset_every: traffic.reset_every,
            outstanding: random.and_then(|packets| packets.outstanding),
            clocks: rates
                .map(|(clock, rate)| format!("{}={rate}", network.clock_name(clock)))
                .collect(),
            hold_reset: held
                .map(|held| {
                    format!(
                        "{}={}..{}",
                        network.domain(held.domain).name,
                        held.cycles.start,
                        held.cycles.end - 1
                    )
                })
                .collect(),
            seed: traffic.seed,
        }
    }
}

fn require(holds: bool, cause: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Argument(cause.into())) }
}

/// Refuses a load that the senders cannot offer.
fn check_load(load: f64, packets: &Random, network: &Network) -> Result<(), Error> {
    let highest = packets.highest_load(network);
    if load <= highest * (1.0 + 1e-9) {
        return Ok(());
    }
    let steady = Random { burst: None, ..packets.clone() }.highest_load(network);
    let cause = match load > steady {
        true => "the busiest sender would offer more than a flit a cycle",
        false => "a sender would make more than a packet a cycle in its bursts",
    };
    let (load, highest) = ((load * 1e6).round() / 1e6, (highest * 1e6).floor() / 1e6);
    Err(Error::Argument(format!(
        "at a load of {load}, {cause}\nhelp: give a load of {highest} or less"
    )))
}
