//! Cases that are drawn at random.

use flitwise_model::traffic::{Pattern, mix};
use flitwise_network::{ClockId, DomainId, config::keys};

use super::Planner;
use crate::Error;

const CYCLES: u64 = 4000;
/// One permutation tests the hardware much as another does, so these stand for all.
const PATTERNS: [&str; 6] =
    ["uniform", "transpose", "bitcomp", "tornado", "hotspot", Pattern::CLOSED_LOOP];

/// Gives `planner` the first `count` cases of a seed. Each is the same whatever the count.
pub fn draw(count: usize, seed: u64, planner: &mut Planner) -> Result<(), Error> {
    for number in 1..=count as u64 {
        let mut state = mix(mix(seed) ^ number);
        let mut random = move || {
            state = mix(state);
            state
        };
        let mut config = flitwise_studies::random_config(&mut random);
        if planner.has_blocks() {
            // A block that was copied from a generated folder has this prefix.
            config.put(keys::NAME, "noc")?;
        }
        let name = format!("random {number} {}", config.label());
        let (design, network) = planner.design(&config, &name)?;

        // With one class, requests and replies are meant to deadlock.
        let is_live = |name: &&str| *name != Pattern::CLOSED_LOOP || network.classes() > 1;
        let patterns = PATTERNS.into_iter().filter(is_live);
        let patterns = patterns.filter(|name| Pattern::parse(name, &network, 0).is_ok());
        let stalls = ["0", "0", "0.1", "0.5", "0.8"];
        let menu: [(&str, &[&str]); 6] = [
            ("traffic", &Vec::from_iter(patterns.chain(["uniform"; 3]))),
            ("load", &["0.1", "0.3", "0.6", "1"]),
            ("packet-flits", &["1", "1..2", "1..8", "1..8", "4", "1..40"]),
            ("source-stall", &stalls),
            ("sink-stall", &stalls),
            ("misaddress", &["0", "0.05"]),
        ];
        let pick = |(flag, values): (&str, &[&str])| {
            format!("--{flag}={}", values[(random() % values.len() as u64) as usize])
        };
        let mut flags = Vec::from(menu.map(pick));
        flags.extend((0..random() % 4).map(|_| format!("--reset-at={}", random() % CYCLES)));
        flags
            .extend((random() % 5 == 0).then(|| format!("--reset-every={}", 100 + random() % 200)));
        for domain in DomainId::all(network.domains()).filter(|_| network.domains() > 1) {
            let clock = network.domain(domain).clock;
            // The first stretch has the resets end in any order after power-on.
            let (name, later) = (&network.domain(domain).name, random() % 6);
            for start in (0..=later).map(|number| number * CYCLES / 6) {
                let last = start + random() % (1 << (random() % 8));
                flags.push(format!("--hold-reset={name}={start}..{last}"));
            }
            let rate = ["1", "1@0.5", "2", "0.5@0.25", "0.13", "7.7@3"].get(random() as usize % 12);
            flags.extend(
                rate.filter(|_| clock != ClockId::NETWORK)
                    .map(|rate| format!("--clock={}={rate}", network.clock_name(clock))),
            );
        }
        flags.push(format!("--cycles={CYCLES}"));
        let run = planner.traffic(&network, flags)?;
        planner.case(name, design, &run, Some(random() >> 40));
    }
    Ok(())
}
