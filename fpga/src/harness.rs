//! Puts a flip-flop on every port of a mapped netlist, so that paths to and from the ports are
//! timed too. It is done after mapping, so it cannot change the design's own logic.

use serde_json::{Map, Value, json};

use crate::family::{Flow, Pins};

/// Runs the endpoints' own clocks from `clk`, so that one figure covers every path.
fn join_clocks(module: &mut Value) -> Option<()> {
    let (ports, mut others) = (module["ports"].as_object_mut()?, Vec::new());
    let clock = ports.get("clk")?["bits"][0].clone();
    ports.retain(|name, port| {
        if name.starts_with("clk_") {
            others.push(port["bits"][0].clone());
        }
        !name.starts_with("clk_")
    });
    let cells = module["cells"].as_object_mut()?.values_mut();
    let connections =
        cells.filter_map(|cell| cell["connections"].as_object_mut()).flat_map(Map::values_mut);
    let bits = connections.filter_map(Value::as_array_mut).flatten();
    for bit in bits.filter(|bit| others.contains(bit)) {
        *bit = clock.clone();
    }
    Some(())
}

/// Edits a module of a Yosys JSON netlist. Returns the flip-flops added, or `None` if it is not
/// one, or has no `clk`.
///
/// Where every port needs a pin, the inputs' flip-flops form a shift register from one pin and
/// the outputs' lead nowhere.
pub(crate) fn register_ports(module: &mut Value, flow: &Flow) -> Option<u64> {
    let is_out_of_context = matches!(flow.measuring_pins, Pins::OutOfContext);
    let all_bits =
        module["netnames"].as_object()?.values().filter_map(|net| net["bits"].as_array());
    let mut last_net = all_bits.flatten().filter_map(Value::as_u64).max()?;
    let mut new_net = || {
        last_net += 1;
        json!(last_net)
    };

    join_clocks(module)?;
    let old_ports = module["ports"].as_object()?.clone();
    let clock_port = old_ports.get("clk")?;
    let mut ports = Map::from_iter([("clk".into(), clock_port.clone())]);
    let mut shifted = new_net();
    if !is_out_of_context {
        ports.insert("port_chain".into(), json!({ "direction": "input", "bits": [shifted] }));
    }
    if let Pins::Buffered { buffer, .. } = flow.measuring_pins {
        for (name, port) in &mut ports {
            let inner = std::mem::replace(&mut port["bits"], json!([new_net()]));
            module["netnames"][name] = json!({ "bits": port["bits"] });
            module["cells"][format!("buffer.{name}")] = json!({
                "type": buffer,
                "port_directions": { "I": "input", "O": "output" },
                "connections": { "I": port["bits"], "O": inner },
            });
        }
    }

    let mut added = 0;
    let cell = &flow.flip_flop;
    let parameters: Map<_, _> =
        cell.parameters.iter().map(|&(k, v)| (k.into(), v.into())).collect();
    for (name, port) in old_ports.iter().filter(|(name, _)| *name != "clk") {
        let mut outer_bits = Vec::new();
        for (index, bit) in port["bits"].as_array()?.iter().enumerate() {
            let outer = new_net();
            let (from, to) = match port["direction"] == "input" {
                true if is_out_of_context => (outer.clone(), bit),
                true => (std::mem::replace(&mut shifted, bit.clone()), bit),
                false => (bit.clone(), &outer),
            };
            module["cells"][format!("register.{name}[{index}]")] = json!({
                "type": cell.cell,
                "parameters": parameters,
                "port_directions": { cell.clock: "input", cell.input: "input", "Q": "output" },
                "connections": { cell.clock: clock_port["bits"], cell.input: [from], "Q": [to] },
            });
            outer_bits.push(outer);
            added += 1;
        }
        if is_out_of_context {
            let port = json!({ "direction": port["direction"], "bits": outer_bits });
            ports.insert(format!("port.{name}"), port);
        }
    }
    module["ports"] = ports.into();
    Some(added)
}
