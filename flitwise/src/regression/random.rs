//! Cases that are drawn at random.

use flitwise_model::traffic::{Pattern, Rate, mix};
use flitwise_network::{ClockId, DomainId, Network, config::keys};

use super::Planner;
use crate::{
    Error,
    inputs::{Cycles, ForClock, TrafficArgs},
};

const CYCLES: u64 = 4000;
/// One permutation tests the hardware much as another does, so these stand for all.
const PATTERNS: [&str; 6] =
    ["uniform", "transpose", "bitcomp", "tornado", "hotspot", Pattern::CLOSED_LOOP];
const STALLS: [f64; 5] = [0.0, 0.0, 0.1, 0.5, 0.8];
/// Clocks that are alike, whole multiples, or far apart, as period and phase.
const RATES: [(u32, u32); 6] =
    [(1000, 0), (1000, 500), (2000, 0), (500, 250), (130, 0), (7700, 3000)];

struct Dice(u64);

impl Dice {
    fn word(&mut self) -> u64 {
        self.0 = mix(self.0);
        self.0
    }

    fn below(&mut self, count: u64) -> u64 {
        self.word() % count
    }

    fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.below(values.len() as u64) as usize]
    }

    fn traffic(&mut self, network: &Network) -> TrafficArgs {
        // With one class, requests and replies are meant to deadlock.
        let is_live = |name: &&str| *name != Pattern::CLOSED_LOOP || network.classes() > 1;
        let patterns = PATTERNS
            .into_iter()
            .filter(is_live)
            .filter(|name| Pattern::parse(name, network, 0).is_ok());
        let mut flags = TrafficArgs {
            traffic: Some(self.pick(&Vec::from_iter(patterns.chain(["uniform"; 3]))).into()),
            load: Some(self.pick(&[0.1, 0.3, 0.6, 1.0])),
            packet_flits: Some(self.pick(&[(1, 1), (1, 2), (1, 8), (1, 8), (4, 4), (1, 40)])),
            source_stall: Some(self.pick(&STALLS)),
            sink_stall: Some(self.pick(&STALLS)),
            misaddress: Some(self.pick(&[0.0, 0.05])),
            reset_at: (0..self.below(4)).map(|_| self.below(CYCLES)).collect(),
            reset_every: (self.below(5) == 0).then(|| 100 + self.below(200)),
            cycles: Some(CYCLES),
            ..TrafficArgs::default()
        };
        if network.domains() > 1 {
            for domain in DomainId::all(network.domains()) {
                flags.hold_reset.extend(self.held_resets(&network.domain(domain).name));
            }
        }
        // Half of the clocks are left to the run's seed.
        for clock in ClockId::all(network.clocks()).skip(1) {
            if self.below(2) == 0 {
                let (period, phase) = self.pick(&RATES);
                flags.clock.push(ForClock {
                    name: Some(network.clock_name(clock).into()),
                    value: Rate { period, phase },
                });
            }
        }
        flags
    }

    /// The first stretch has the resets end in any order after power-on.
    fn held_resets(&mut self, name: &str) -> Vec<ForClock<Cycles>> {
        let starts = (0..=self.below(6)).map(|number| number * CYCLES / 6);
        let stretch = |start| {
            let longest = 1 << self.below(8);
            ForClock {
                name: Some(name.into()),
                value: Cycles(start..start + 1 + self.below(longest)),
            }
        };
        starts.map(stretch).collect()
    }
}

/// Gives `planner` the first `count` cases of a seed. Each is the same whatever the count.
pub fn draw(count: usize, seed: u64, planner: &mut Planner) -> Result<(), Error> {
    for number in 1..=count as u64 {
        let mut dice = Dice(mix(mix(seed) ^ number));
        let mut config = flitwise_studies::random_config(&mut || dice.word());
        if planner.has_blocks() {
            // A block that was copied from a generated folder has this prefix.
            config.put(keys::NAME, "noc")?;
        }
        let name = format!("random {number} {}", config.label());
        let (design, network) = planner.design(&config, &name)?;
        let run = planner.traffic(&network, dice.traffic(&network))?;
        planner.case(name, design, &run, Some(dice.word() >> 40));
    }
    Ok(())
}
