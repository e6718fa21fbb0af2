//! The ports of the module that goes onto a board.

use std::collections::BTreeMap;

use flitwise_generator::Verilog;
use flitwise_host::{files, tools::Found};
use flitwise_network::config::{choice_hint, spelling_fault};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{Error, yosys};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Direction {
    Input,
    Output,
    Inout,
}

impl Direction {
    pub fn keyword(self) -> &'static str {
        match self {
            Direction::Input => "input ",
            Direction::Output => "output",
            Direction::Inout => "inout ",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Port {
    pub name: String,
    pub direction: Direction,
    pub width: usize,
    /// The numbers of its two end bits, as they are declared.
    pub ends: (i64, i64),
}

impl Port {
    pub fn new(name: &str, direction: Direction, width: usize) -> Self {
        Port { name: name.into(), direction, width, ends: (width as i64 - 1, 0) }
    }

    /// Whether the board's wrapper makes the signal, so that it is not simply a pin.
    pub fn is_provided(&self) -> bool {
        ["clk", "rst", "button", "led"].contains(&self.name.as_str())
    }

    fn fault(&self) -> Option<String> {
        let is = |direction| self.direction == direction;
        match self.name.as_str() {
            "clk" | "rst" | "button" | "uart_rx" if !is(Direction::Input) || self.width != 1 => {
                Some("must be an input of one bit".into())
            }
            "uart_tx" if !is(Direction::Output) || self.width != 1 => {
                Some("must be an output of one bit".into())
            }
            "led" if !is(Direction::Output) => Some("must be an output".into()),
            name if name.starts_with("board_") => {
                Some("starts with `board_`, which the board's wrapper keeps for itself".into())
            }
            name => spelling_fault(name),
        }
    }
}

#[derive(Deserialize)]
struct Library {
    modules: BTreeMap<String, Module>,
}

#[derive(Deserialize)]
struct Module {
    ports: Map<String, Value>,
}

#[derive(Deserialize)]
struct DeclaredPort {
    direction: Direction,
    bits: Vec<Value>,
    #[serde(default)]
    offset: i64,
    #[serde(default)]
    upto: u8,
}

/// Has Yosys read a user's sources, and checks the ports of their top module.
pub(crate) fn read(design: &Verilog, tool: &Found) -> Result<Vec<Port>, Error> {
    let script = design.yosys_reads("-lib ") + "write_json ports.json\n";
    let entry = yosys::run(tool, &design.files, &script, "reading the sources")?;
    let mut library: Library = files::read_json(&entry.path.join("ports.json"))?;
    let refuse = |cause: String| Error::Top { top: design.top.clone(), cause };
    let Some(module) = library.modules.remove(&design.top) else {
        let names = Vec::from_iter(library.modules.keys().map(String::as_str));
        let hint = if names.is_empty() {
            "they have none".into()
        } else {
            choice_hint(&design.top, &names)
        };
        return Err(refuse(format!("the sources have no module of that name; {hint}")));
    };
    let port = |(name, declared): (String, Value)| {
        let declared: DeclaredPort = serde_json::from_value(declared)
            .map_err(|error| Error::Unreadable { tool: tool.name, cause: error.to_string() })?;
        let (width, low) = (declared.bits.len(), declared.offset);
        let high = low + width as i64 - 1;
        let ends = if declared.upto == 0 { (high, low) } else { (low, high) };
        let port = Port { name, direction: declared.direction, width, ends };
        match port.fault() {
            Some(fault) => Err(refuse(format!("its port `{}` {fault}", port.name))),
            None => Ok(port),
        }
    };
    let ports = module.ports.into_iter().map(port).collect::<Result<Vec<_>, _>>()?;
    if !ports.iter().any(|port| port.name == "clk") {
        return Err(refuse("it has no input `clk`".into()));
    }
    Ok(ports)
}
