//! Verilator's line coverage.

use std::collections::BTreeMap;

use flitwise_generator::{File, Verilog, hash, names};

/// Each branch and block of the procedural code, with whether any instance ran it, from the text
/// that the shim wrote. Files of the same text have the same names in every network: a block's
/// is without the network's prefix, and a generated module's has a hash.
pub fn read(text: &str, design: &Verilog) -> BTreeMap<String, bool> {
    let name = |file: &File| match names::is_templated(file.module(), &design.top) {
        true => format!("{} ({})", file.name, &hash(&file.text)[..8]),
        false => file.name.strip_prefix(&format!("{}_", design.top)).unwrap_or(&file.name).into(),
    };
    let files: BTreeMap<_, String> =
        design.files.iter().map(|file| (&*file.name, name(file))).collect();
    let mut points = BTreeMap::new();
    for line in text.lines() {
        // Later Verilators also count the two sides of each `?:`. Without those, a suite's figure
        // means the same on all.
        if let [count, file, place] = Vec::from_iter(line.split('\t'))[..]
            && let Some(file) = files.get(file)
            && !place.contains(" cond_")
        {
            *points.entry(format!("{file}:{place}")).or_default() |= count != "0";
        }
    }
    points
}
