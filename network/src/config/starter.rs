//! The commented config that `init` writes.

use super::{
    choice_hint,
    keys::{self, Accepts, Key},
    plain_word,
};
use crate::topology::{KINDS, is_key_of_other_kinds};

/// A commented config for a kind of topology. The error names the kinds that exist.
pub fn starter(kind: &str) -> Result<String, String> {
    let word = plain_word(kind);
    let Some(kind) = KINDS.iter().find(|kind| kind.name == word) else {
        let names: Vec<_> = KINDS.iter().map(|kind| kind.name).collect();
        return Err(format!("unknown kind `{word}`; {}", choice_hint(&word, &names)));
    };
    let mut text = String::from("# A flitwise network. Only [topology] is required.\n");
    let mut table = "";
    for key in keys::ALL.iter().filter(|key| !is_key_of_other_kinds(key, kind)) {
        // A table's keys do not all go together, so they are marked apart.
        if let Accepts::Tables(inner) = key.accepts {
            text += &format!("\n{}", commented(&format!("## [[{}]]", key.name), key));
            let line =
                |key: &&Key| commented(&format!("## {} = {}", key.parts().1, key.example), key);
            text.extend(inner.iter().map(line));
            continue;
        }
        let (key_table, leaf) = key.parts();
        if key_table != table {
            table = key_table;
            text += &format!("\n[{table}]\n");
        }
        let is = |other: &Key| other.name == key.name;
        let is_set = [keys::NAME, keys::KIND, kind.keys[0], keys::DATA_WIDTH].into_iter().any(is);
        let value = match () {
            _ if is(keys::KIND) => format!("\"{}\"", kind.name),
            _ if is(keys::DIMENSION_ORDER) => {
                format!("{:?}", Vec::from_iter(0..kind.example_dimensions))
            }
            _ => key.example.into(),
        };
        let line = format!("{}{leaf} = {value}", if is_set { "" } else { "# " });
        text += &commented(&line, key);
    }
    Ok(text)
}

fn commented(line: &str, key: &Key) -> String {
    format!("{line:<32} # {}\n", key.help)
}
