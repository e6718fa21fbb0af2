//! Hardware that tests a network, and the figures that the model says it must arrive at.

mod expectation;
mod plan;
mod reporter;

use askama::Template;
pub use expectation::Expectation;
use flitwise_generator::File;
use flitwise_network::{Network, index_width};
pub use reporter::BAUD;

use self::plan::Plan;
use crate::{
    embedded,
    ports::{Direction, Port},
};

#[derive(Template)]
#[template(path = "self_test.v")]
struct Top<'a> {
    network: &'a Network,
    plan: &'a Plan,
    expected: &'a Expectation,
    count_bits: u32,
    cycle_bits: u32,
    flit_bits: u32,
}

#[derive(Template)]
#[template(path = "reporter.v")]
struct Reporter {
    modules: String,
}

/// A network's self-test.
pub struct SelfTest {
    /// Its modules, without the network's.
    pub files: Vec<File>,
    /// What a right network gives.
    pub expected: Expectation,
}

impl SelfTest {
    /// The name of its top module.
    pub fn module(network: &Network) -> String {
        format!("{}_self_test", network.name())
    }

    pub(crate) fn ports() -> Vec<Port> {
        let (input, output) = (Direction::Input, Direction::Output);
        let ports =
            [("clk", input, 1), ("rst", input, 1), ("led", output, 2), ("uart_tx", output, 1)];
        ports.map(|(name, direction, width)| Port::new(name, direction, width)).into()
    }

    /// Runs the model, and generates the test for a clock of `mhz`.
    pub fn new(network: &Network, seed: u64, mhz: f64) -> Self {
        let plan = Plan::new(network, seed);
        let expected = Expectation::new(network, &plan);
        let duration = expected.last_cycle as usize + 1;
        let top = Top {
            network,
            plan: &plan,
            expected: &expected,
            count_bits: index_width(network.streams() + 1).max(2),
            cycle_bits: index_width(duration),
            flit_bits: index_width(duration * network.streams() + 1).min(31),
        };
        let name = format!("{}_reporter", network.name());
        let mut files = Vec::from_iter(embedded::SELF_TEST.iter().map(|block| block.file(network)));
        files.push(File::render(&name, &Reporter { modules: reporter::verilog(&name, mhz) }));
        files.push(File::render(&Self::module(network), &top));
        SelfTest { files, expected }
    }
}
