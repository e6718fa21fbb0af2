//! The network of `noc.toml`, linked into this crate's tests. They need no tool when they run.

use flitwise_cosim::{Bench, Setup};
use flitwise_network::{Config, Network};

/// The network's description.
pub fn network() -> Network {
    let config = Config::parse("noc.toml", include_str!("../noc.toml"));
    Network::new(&config.expect("the build read it")).expect("the build checked it")
}

/// A copy of the linked RTL, in lockstep with the model of `network`.
pub fn bench(network: &Network) -> Bench<'_> {
    // The runtime comes from the `verilated` crate, and must be of the Verilator that wrote the C++.
    let runtime = verilated::product_version().to_string_lossy();
    assert!(runtime.starts_with(env!("GENERATED_BY")), "the runtime is of Verilator {runtime}");
    Bench::compiled(network, &flitwise_cosim::linked!(), Setup::default())
        .expect("the design has the network's ports and links")
}

#[cfg(test)]
mod tests {
    use flitwise_cosim::BenchError;

    use super::*;

    /// Each endpoint sends two beats of 40 bits to endpoint 3, which is slow to take them.
    fn converge(mut bench: Bench) -> Result<Vec<flitwise_cosim::Arrival>, BenchError> {
        for source in 0..4 {
            bench.send(source, 3, &[0xdead_beef, source.into(), 0, 0xff])?;
        }
        bench.stall(3, 0..20)?;
        bench.run()
    }

    #[test]
    fn packets_arrive_as_in_the_model() {
        let network = network();
        let arrived = converge(bench(&network)).unwrap();
        assert_eq!(arrived.len(), 4);
        for packet in &arrived {
            assert_eq!(packet.data, [0xdead_beef, packet.source.into(), 0, 0xff]);
        }
        assert_eq!(arrived, converge(Bench::model(&network)).unwrap());
    }

    #[test]
    fn the_lockstep_finds_a_model_of_another_network() {
        let mut config = Config::parse("noc.toml", include_str!("../noc.toml")).unwrap();
        config.set("router.buffer_depth=1").unwrap();
        let error = converge(bench(&Network::new(&config).unwrap())).unwrap_err();
        assert!(error.to_string().starts_with("mismatch in cycle"), "{error}");
    }
}
