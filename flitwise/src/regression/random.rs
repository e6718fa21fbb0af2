//! Cases that are drawn at random.

use flitwise_model::traffic::{Pattern, mix};
use flitwise_network::config;

use super::Planner;
use crate::Error;

const CYCLES: u64 = 4000;

/// Gives `planner` the first `count` cases of a seed. Each is the same whatever the count.
pub fn draw(count: usize, seed: u64, planner: &mut Planner) -> Result<(), Error> {
    for number in 1..=count as u64 {
        let mut state = mix(mix(seed) ^ number);
        let mut random = move || {
            state = mix(state);
            state
        };
        let mut config = config::draw(&mut random);
        if planner.has_blocks() {
            // A block that was copied from a generated folder has this prefix.
            config.set("name=noc")?;
        }
        let name = format!("random {number} {}", config.label());
        let (design, network) = planner.design(config, &name)?;

        let patterns =
            Pattern::NAMES.into_iter().filter(|name| Pattern::parse(name, &network).is_ok());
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
        flags.push(format!("--cycles={CYCLES}"));
        let run = planner.traffic(&network, flags)?;
        planner.case(name, design, &run, Some(random() >> 40));
    }
    Ok(())
}
