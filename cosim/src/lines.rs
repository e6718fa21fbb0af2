//! Verilator's line coverage.

use std::collections::BTreeMap;

use flitwise_generator::{Verilog, hash, names};

/// Each branch and block of the procedural code, with whether any instance ran it, from the text
/// that Verilator wrote. Files of the same text have the same names in every network: a block's
/// is without the network's prefix, and a generated module's has a hash.
pub fn read(text: &str, design: &Verilog) -> BTreeMap<String, bool> {
    let name =
        |file: &flitwise_generator::File| match names::is_templated(file.module(), &design.top) {
            true => format!("{} ({})", file.name, &hash(&file.text)[..8]),
            false => {
                file.name.strip_prefix(&format!("{}_", design.top)).unwrap_or(&file.name).into()
            }
        };
    let files: BTreeMap<_, String> =
        design.files.iter().map(|file| (&*file.name, name(file))).collect();
    let mut points = BTreeMap::new();
    // A point is `C '`, fields that are each \x01 KEY \x02 VALUE, `' ` and a count.
    for (fields, count) in
        text.lines().filter_map(|line| line.strip_prefix("C '")?.rsplit_once("' "))
    {
        let field = |key: &str| {
            let mut pairs = fields.split('\x01').filter_map(|pair| pair.split_once('\x02'));
            pairs.find(|pair| pair.0 == key).map_or("", |pair| pair.1)
        };
        let Some(file) = files.get(field("f")) else { continue };
        let place = format!("{file}:{}:{} {}", field("l"), field("n"), field("o"));
        *points.entry(place).or_default() |= count != "0";
    }
    points
}
