//! What synthesis made of a design, as Verilog that a simulator can run.

use std::path::Path;

use flitwise_generator::{File, Verilog};
use flitwise_host::{files, tools::Found};

use crate::{Error, Family, Part, measure, yosys};

const MAPPED: &str = "mapped.v";

/// The netlist that `synth` measures, with the simulation models of its cells, and the Yosys that
/// made it. The family must have models.
pub fn mapped(design: &Verilog, family: &'static Family) -> Result<(Verilog, Found), Error> {
    let models = family.models.as_ref().expect("the caller asks `has_models`");
    let tool = models.yosys.find()?;
    let netlist = measure::synthesize(design, &Part::for_measuring(family), &tool)?;
    let copy = |(path, name): &(&str, &str)| format!("write_file {name} +/{path}\n");
    // A simulator takes a vector of which one bit depends on another for a loop, so they are split.
    let script = format!(
        "read_json {}\nsplitnets\nopt_clean -purge\nrename -hide\nwrite_verilog -noattr {MAPPED}\n{}",
        yosys::NETLIST,
        models.library.iter().map(copy).collect::<String>()
    );
    let read = |folder: &Path, name: &str| {
        Ok::<_, Error>(File { name: name.into(), text: files::read_output(&folder.join(name))? })
    };
    let json = read(&netlist.entry.path, yosys::NETLIST)?;
    let written = yosys::run(&tool, &[json], &script, "writing the netlist as Verilog")?;

    let mut files = vec![File { name: "cells.v".into(), text: models.built_in.concat() }];
    for name in models.library.iter().map(|file| file.1).chain([MAPPED]) {
        files.push(read(&written.path, name)?);
    }
    Ok((Verilog::new(design.top.clone(), files), tool))
}
