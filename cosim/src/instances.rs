//! Finds a user's modules that are compiled, but have no instance: a `generate` branch that this
//! network does not take may be all that names them. An edit to one is not checked, and nor
//! is a header that only an `ifdef` that is not taken includes.

use std::borrow::Cow;

use flitwise_generator::{File, Verilog, source};

/// What Verilator prints when it elaborates a module of the file.
fn message(file: &File) -> String {
    format!("elaborated <{}>", file.name)
}

fn is_watched(file: &File, design: &Verilog) -> bool {
    design.is_edited(&file.name)
        && flitwise_generator::is_source(&file.name)
        && source::words(&file.text).any(|word| word == "endmodule")
}

/// A file's text as Verilator gets it. No line moves.
pub fn marked<'a>(file: &'a File, design: &Verilog) -> Cow<'a, str> {
    if !is_watched(file, design) {
        return Cow::Borrowed(&file.text);
    }
    let ending = format!("$info(\"{}\"); endmodule", message(file));
    Cow::Owned(source::replace_words(&file.text, |word| {
        (word == "endmodule").then(|| ending.clone())
    }))
}

/// The marked files that Verilator's `log` does not tell of, and the user's headers that are not
/// among the `dependencies` that it lists.
pub fn lacking(design: &Verilog, log: &str, dependencies: &str) -> Vec<String> {
    let is_read = |name: &str| {
        dependencies.split_whitespace().any(|path| path.rsplit('/').next() == Some(name))
    };
    let infos = Vec::from_iter(log.lines().filter(|line| line.starts_with("-Info")));
    let is_lacking = |file: &&File| match flitwise_generator::is_header(&file.name) {
        true => design.is_edited(&file.name) && !is_read(&file.name),
        false => {
            is_watched(file, design) && !infos.iter().any(|line| line.contains(&message(file)))
        }
    };
    design.files.iter().filter(is_lacking).map(|file| file.name.clone()).collect()
}
