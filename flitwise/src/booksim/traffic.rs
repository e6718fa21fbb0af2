//! BookSim's traffic settings as the flags of `simulate`.

use flitwise_model::traffic::{Burst, MAX_CYCLES, MAX_PACKET_FLITS, Pattern};
use flitwise_network::{ConfigError, Network};

use super::settings::Settings;

const WARMUP_PERIODS: u32 = 3;
const SAME_PATTERNS: [&str; 7] =
    ["uniform", "bitcomp", "transpose", "bitrev", "shuffle", "tornado", "neighbor"];

/// A value such as `randperm(3)`, as its name and what is in the brackets.
fn call(value: &str) -> (&str, &str) {
    value.strip_suffix(')').and_then(|rest| rest.split_once('(')).unwrap_or((value, ""))
}

/// Without the noise of a product.
fn tidy(number: f64) -> f64 {
    (number * 1e9).round() / 1e9
}

fn pattern(settings: &mut Settings, network: &Network) -> String {
    let value = settings.take("traffic").unwrap_or("uniform");
    let name = match call(value) {
        (name @ ("tornado" | "neighbor"), "") if network.topology().grid().is_none() => {
            settings.differs(
                "traffic",
                value,
                "outside a grid it moves the whole number, and not each digit",
            );
            Some(name.to_owned())
        }
        (name @ ("tornado" | "neighbor"), "") if !network.topology().has_default_endpoints() => {
            settings.differs(
                "traffic",
                value,
                "with several endpoints on a router, it moves along their numbers",
            );
            Some(name.to_owned())
        }
        (name, "") if SAME_PATTERNS.contains(&name) => Some(name.to_owned()),
        ("randperm", given) => {
            let seed = [given, settings.take("perm_seed").unwrap_or("0")];
            let seed = seed.iter().find_map(|seed| seed.parse::<u64>().ok()).unwrap_or(0);
            settings.differs("traffic", value, "the same seed draws another permutation");
            Some(format!("random-permutation:{seed}"))
        }
        ("hotspot", spot) => {
            spot.trim_matches(['{', '}']).parse().ok().map(|spot: u16| format!("hotspot:{spot}:1"))
        }
        _ => None,
    };
    name.filter(|name| Pattern::parse(name, network, 0).is_ok()).unwrap_or_else(|| {
        settings.differs(
            "traffic",
            value,
            "there is no such pattern for this network, so it is uniform",
        );
        "uniform".into()
    })
}

/// BookSim switches on with the chance alpha and off with beta, and while on makes a packet with the
/// chance r1. Any one of the three is negative, and follows from the others and the `rate`.
fn burst(settings: &mut Settings, rate: f64) -> Result<Option<Burst>, ConfigError> {
    let value = settings.take("injection_process").unwrap_or("bernoulli");
    let (name, inside) = call(value);
    let (mut given, mut chances) =
        (inside.split(',').map(|word| word.parse().ok()), [0.5, 0.5, -1.0]);
    for (key, chance) in ["burst_alpha", "burst_beta", "burst_r1"].into_iter().zip(&mut chances) {
        let stated = settings.number(key, *chance, (..=1.0, "a number up to 1"))?;
        *chance = given.next().flatten().unwrap_or(stated);
    }
    let (alpha, beta) = match chances {
        [alpha, beta, r1] if alpha < 0.0 => (beta * rate / (r1 - rate), beta),
        [alpha, beta, r1] if beta < 0.0 => (alpha, alpha * (r1 - rate) / rate),
        [alpha, beta, _] => (alpha, beta),
    };
    let burst = Burst { on: tidy(1.0 / beta), off: Some(tidy(1.0 / alpha)) };
    let reaches_rate = rate * (alpha + beta) <= alpha * (1.0 + 1e-9);
    let burst = (name == "on_off" && burst.is_possible() && reaches_rate).then_some(burst);
    if burst.is_none() && name != "bernoulli" {
        settings.differs(
            "injection_process",
            value,
            "it gives no bursts at this rate, so senders are always on",
        );
    }
    Ok(burst)
}

pub fn packet_flits(settings: &mut Settings) -> Result<u32, ConfigError> {
    settings.number("packet_size", 1, (1..=MAX_PACKET_FLITS, "a number of flits"))
}

pub fn flags(settings: &mut Settings, network: &Network) -> Result<Vec<String>, ConfigError> {
    let pattern = pattern(settings, network);
    let flits = packet_flits(settings)?;
    let rate =
        settings.number("injection_rate", 0.1, (0.0..f64::INFINITY, "a number from 0 up"))?;
    let counts_flits = settings.number("injection_rate_uses_flits", 0, (0.., "0 or 1"))? != 0;
    let load = tidy(if counts_flits { rate } else { rate * f64::from(flits) });
    if load > 1.0 {
        settings.differs(
            "injection_rate",
            rate,
            format!("that is {load} flits a cycle, and a stream takes 1"),
        );
    }
    let load = load.min(1.0);
    let burst = burst(settings, load / f64::from(flits))?;

    let period = u64::from(settings.count("sample_period", 1000)?);
    let mut warmup = settings.number("warmup_periods", WARMUP_PERIODS, (0.., "a whole number"))?;
    if warmup == 0 {
        warmup = WARMUP_PERIODS;
        let reason = format!(
            "the warm-up does not go on until the latency is steady, but for {warmup} periods"
        );
        settings.differs("warmup_periods", 0, reason);
    }
    let measured = settings.count("max_samples", 10)?.saturating_sub(warmup).max(1);
    let [warmup, cycles] =
        [warmup, measured].map(|periods| (u64::from(periods) * period).min(MAX_CYCLES));
    let seed = settings.take("seed").and_then(|seed| {
        seed.parse::<u64>()
            .map_err(|_| settings.differs("seed", seed, "a seed is a whole number"))
            .ok()
    });
    let flags = [
        ("traffic", Some(pattern)),
        ("load", Some(load.to_string())),
        ("packet-flits", Some(flits.to_string())),
        ("burst", burst.map(|burst| burst.to_string())),
        ("warmup", Some(warmup.to_string())),
        ("cycles", Some(cycles.to_string())),
        ("seed", seed.map(|seed| seed.to_string())),
    ];
    Ok(flags.into_iter().filter_map(|(flag, value)| Some(format!("--{flag}={}", value?))).collect())
}
