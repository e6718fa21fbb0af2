//! The ports that only some mechanisms give a router and its allocator.

use flitwise_network::{Network, shape::Shape};

use crate::ties;

/// A port of a module, with what its parent joins to it.
pub struct Joined {
    pub name: String,
    width: u32,
    pub wire: String,
}

impl Joined {
    fn new(name: String, width: u32, wire: String) -> Self {
        Joined { name, width, wire }
    }

    /// One that its parent has too.
    fn passed(name: String, width: u32) -> Self {
        Joined::new(name.clone(), width, name)
    }

    pub fn declaration(&self) -> String {
        let direction = if self.name.ends_with("_i") { "input " } else { "output" };
        format!("{direction} wire [{}:0] {}", self.width - 1, self.name)
    }
}

/// The one block that has wires to every router, where there is one.
#[derive(Default)]
pub struct Central {
    pub block: &'static str,
    pub period: Option<u32>,
    /// Each with whether a router drives it.
    pub wires: &'static [(&'static str, bool)],
}

impl Central {
    pub fn new(network: &Network) -> Self {
        let mechanisms = network.mechanisms();
        if mechanisms.deflects() {
            let (period, wires) =
                (Some(network.drain_period()), &[("busy", true), ("hold", false)]);
            Central { block: "drain", period, wires }
        } else if mechanisms.recovery.is_some() {
            let wires = &[("alarm", true), ("done", true), ("permit", false)];
            Central { block: "recovery_token", period: None, wires }
        } else {
            Central::default()
        }
    }

    fn ports(&self) -> impl Iterator<Item = Joined> + use<> {
        let name = |&(name, is_output)| format!("{name}_{}", if is_output { "o" } else { "i" });
        self.wires.iter().map(move |wire| Joined::passed(name(wire), 1))
    }
}

pub fn of_router(network: &Network, shape: &Shape) -> Vec<Joined> {
    let (topology, answers) = (network.topology(), network.back_widths()[1]);
    let mut ports = Vec::from_iter(Central::new(network).ports());
    for input in &shape.inputs {
        let n = topology.input_name(input.port);
        match input.port.direction() {
            Some(_) => ports.push(Joined::passed(format!("{n}_answer_o"), answers)),
            None => {
                let width = network.mechanisms().splits_pieces().into();
                ports.push(Joined::passed(format!("{n}_too_long_o"), width));
            }
        }
    }
    for output in shape.outputs.iter().filter(|output| output.port.direction().is_some()) {
        ports.push(Joined::passed(
            format!("{}_answer_i", topology.output_name(output.port)),
            answers,
        ));
    }
    ports.retain(|port| port.width > 0);
    ports
}

pub fn of_allocator(network: &Network, shape: &Shape) -> Vec<Joined> {
    let (topology, mechanisms, vcs) =
        (network.topology(), network.mechanisms(), network.vcs().into());
    if !mechanisms.claims_vcs() {
        return Vec::new();
    }
    let mut ports = Vec::from_iter(Central::new(network).ports());
    let weights = ties::weights(network, shape, shape.routers[0]).into_iter();
    ports.extend(weights.map(|own| Joined::passed(format!("{}_i", own.name), own.width)));
    let mut add = |name: String, width, wire| ports.push(Joined::new(name, width, wire));
    let (answer, drops) = (mechanisms.answer_bits(), u32::from(mechanisms.drops()));
    for input in &shape.inputs {
        let n = topology.input_name(input.port);
        if input.port.direction().is_none() {
            add(format!("from_{n}_answer_o"), answer, format!("from_{n}_answer"));
            continue;
        }
        add(format!("from_{n}_answer_o"), vcs * answer, format!("{n}_answer_o"));
        add(format!("from_{n}_valid_i"), vcs * drops, format!("in_{n}_valid"));
        add(format!("from_{n}_waits_i"), drops, format!("in_{n}_waits"));
    }
    for output in shape.outputs.iter().filter(|output| output.port.direction().is_some()) {
        let n = topology.output_name(output.port);
        add(format!("to_{n}_room_i"), vcs, format!("to_{n}_room"));
        add(format!("to_{n}_answer_i"), vcs * answer, format!("{n}_answer_i"));
        add(format!("to_{n}_asked_o"), network.counter_bits().min(1), format!("to_{n}_asked"));
    }
    ports.retain(|port| port.width > 0);
    ports
}
