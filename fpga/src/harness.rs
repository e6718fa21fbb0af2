//! Puts a flip-flop on every port of a mapped netlist, so that paths to and from the ports are
//! timed too. It is done after mapping, so it cannot change the design's own logic.

use serde_json::{Map, Value, json};

use crate::Family;

/// Edits a module of a Yosys JSON netlist. Returns `None` if it is not one, or has no `clk`.
///
/// Where every port needs a pin, the inputs' flip-flops form a shift register from one pin and
/// the outputs' lead nowhere.
pub(crate) fn register_ports(module: &mut Value, family: &Family) -> Option<()> {
    let all_bits =
        module["netnames"].as_object()?.values().filter_map(|net| net["bits"].as_array());
    let mut last_net = all_bits.flatten().filter_map(Value::as_u64).max()?;
    let mut new_net = || {
        last_net += 1;
        json!(last_net)
    };

    let old_ports = module["ports"].as_object()?.clone();
    let clock_port = old_ports.get("clk")?;
    let mut ports = Map::from_iter([("clk".into(), clock_port.clone())]);
    let mut shifted = new_net();
    if !family.places_out_of_context {
        ports.insert("port_chain".into(), json!({ "direction": "input", "bits": [shifted] }));
    }

    let cell = &family.flip_flop;
    let parameters: Map<_, _> =
        cell.parameters.iter().map(|&(k, v)| (k.into(), v.into())).collect();
    for (name, port) in old_ports.iter().filter(|(name, _)| *name != "clk") {
        let mut outer_bits = Vec::new();
        for (index, bit) in port["bits"].as_array()?.iter().enumerate() {
            let outer = new_net();
            let (from, to) = match port["direction"] == "input" {
                true if family.places_out_of_context => (outer.clone(), bit),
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
        }
        if family.places_out_of_context {
            let port = json!({ "direction": port["direction"], "bits": outer_bits });
            ports.insert(format!("port.{name}"), port);
        }
    }
    module["ports"] = ports.into();
    Some(())
}
