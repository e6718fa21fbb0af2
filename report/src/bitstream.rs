//! The report of `bitstream`.

use std::fmt::{Display, Formatter, Result};

use flitwise_fpga::{BAUD, Board, Expectation, Figures};
use flitwise_host::tools::Found;
use flitwise_network::{config::Settings, counted};
use serde::Serialize;

use crate::{
    Report,
    text::{self, row},
};

/// What the self-test shows on a board that passes. With a user's own logic there is none of it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SelfTestFigures {
    /// The flits that receivers take.
    pub flits: Option<u64>,
    /// The cycles until the last of them.
    pub cycles: Option<u64>,
    /// Eight hexadecimal digits.
    pub signature: Option<String>,
    /// The line that the UART repeats, if the board has one.
    pub uart_line: Option<String>,
    /// The UART's bits a second.
    pub baud: Option<u32>,
    /// Whether an LED shows the verdict.
    #[serde(skip)]
    pub blinks: bool,
}

impl SelfTestFigures {
    /// From what the model gave.
    pub fn new(expected: Option<Expectation>, board: &Board) -> Self {
        expected.map_or_else(Self::default, |expected| SelfTestFigures {
            flits: Some(expected.flits),
            cycles: Some(expected.cycles),
            uart_line: board.has_uart.then(|| expected.line()),
            signature: Some(expected.signature),
            baud: board.has_uart.then_some(BAUD),
            blinks: board.leds > 0,
        })
    }
}

/// A bitstream that was built.
#[derive(Clone, Debug, Serialize)]
pub struct Bitstream {
    /// The network in one line.
    pub network: String,
    /// The board.
    pub board: String,
    /// Its FPGA.
    pub part: String,
    /// That FPGA's family.
    pub family: &'static str,
    /// The file, as an absolute path.
    pub bitstream: String,
    /// The command that loads it.
    pub load: String,
    /// What that command writes.
    pub load_target: &'static str,
    /// Area and clock.
    #[serde(flatten)]
    pub figures: Figures,
    /// The user's own module.
    pub top: Option<String>,
    /// The self-test.
    #[serde(flatten)]
    pub self_test: SelfTestFigures,
    /// The hash of the network's Verilog.
    pub rtl_hash: String,
    /// The files that `--blocks` put in place of ours, or beside them.
    pub replaced_blocks: Vec<String>,
    /// The tools that built it.
    pub tools: Vec<Found>,
    /// The config as resolved.
    pub settings: Settings,
}

impl Report for Bitstream {}

impl Display for Bitstream {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let logic = self.top.as_deref().unwrap_or("its self-test");
        writeln!(f, "{}, with {logic}, on {} ({})", self.network, self.board, self.part)?;
        text::area(f, &self.figures.area)?;
        for (resource, of) in self.figures.utilization.iter().filter(|(_, of)| of.available > 0) {
            let percent = 100.0 * of.used as f64 / of.available as f64;
            row(
                f,
                &format!("use of {resource}"),
                format!("{} of {} ({percent:.0}%)", of.used, of.available),
            )?;
        }
        let reached = self.figures.fmax_mhz.map(|mhz| format!(" (reaches {mhz:.1} MHz)"));
        row(f, "clock", format!("{} MHz{}", self.figures.clock_mhz, reached.unwrap_or_default()))?;
        row(f, "tools", text::tools(&self.tools))?;
        text::replaced(f, &self.replaced_blocks)?;
        row(f, "RTL hash", &self.rtl_hash)?;
        row(f, "bitstream", &self.bitstream)?;
        text::settings(f, &self.settings)?;
        let warnings = &self.figures.warnings;
        if !warnings.is_empty() {
            writeln!(f, "Yosys gave {}; all are in yosys.log", counted(warnings.len(), "warning"))?;
            for line in warnings.iter().take(text::LONGEST_LIST) {
                writeln!(f, "  {line}")?;
            }
        }
        writeln!(f, "this writes it to {}:\n  {}", self.load_target, self.load)?;
        if self.self_test.blinks {
            writeln!(f, "if it passes, the first LED blinks")?;
        }
        if let Some(line) = &self.self_test.uart_line {
            writeln!(f, "if it passes, the UART repeats at {BAUD} baud\n  {line}")?;
        }
        Ok(())
    }
}
