//! The top module on a board: clock, reset, and the design's way to the pins.

use askama::Template;
use flitwise_generator::{File, Verilog};
use flitwise_network::Network;

use crate::{
    Board, Pll, embedded,
    ports::{Direction, Port},
};

#[derive(Template)]
#[template(path = "board.v")]
pub(crate) struct Wrapper<'a> {
    pub prefix: &'a str,
    pub board: &'a Board,
    pub pll: Option<Pll>,
    /// The design's module. Without one, the wrapper only drives the pins.
    pub top: Option<&'a str>,
    pub ports: &'a [Port],
}

impl Wrapper<'_> {
    fn has(&self, name: &str) -> bool {
        self.ports.iter().any(|port| port.name == name)
    }

    fn led_width(&self) -> usize {
        self.ports.iter().find(|port| port.name == "led").map_or(1, |port| port.width)
    }

    fn is_pin(&self, port: &Port) -> bool {
        let is_uart = ["uart_tx", "uart_rx"].contains(&port.name.as_str());
        !port.is_provided() && (self.board.has_uart || !is_uart)
    }

    fn pins(&self) -> impl Iterator<Item = &Port> {
        self.ports.iter().filter(|port| self.is_pin(port))
    }

    /// The pins that the board needs high, but for those that the design drives itself.
    fn held_high(&self) -> impl Iterator<Item = &String> {
        self.board.held_high.iter().filter(|pin| !self.has(pin))
    }

    fn connection<'p>(&self, port: &'p Port) -> &'p str {
        match port.name.as_str() {
            name if self.is_pin(port) => name,
            "clk" => "board_clk",
            "rst" => "board_rst",
            "button" => "board_pressed",
            "led" => "board_lit",
            "uart_rx" => "1'b1",
            _ => "",
        }
    }

    /// `files` and the wrapper's own, with the wrapper as their top module.
    pub fn around(&self, network: &Network, mut files: Vec<File>) -> Verilog {
        let top = format!("{}_board", self.prefix);
        files.extend([embedded::RESET.file(network), File::render(&top, self)]);
        Verilog::new(top, files)
    }
}
