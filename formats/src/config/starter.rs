//! The commented config that `init` writes.

use flitwise_network::{
    Config, Network,
    config::{
        choice_hint,
        keys::{self, Accepts, Key},
        plain_word,
    },
    topology::KINDS,
};

/// A commented config for a kind of topology. The error names the kinds that exist.
pub fn starter(kind: &str) -> Result<String, String> {
    let word = plain_word(kind);
    let Some(kind) = KINDS.iter().find(|kind| kind.name == word) else {
        let names: Vec<_> = KINDS.iter().map(|kind| kind.name).collect();
        return Err(format!("unknown kind `{word}`; {}", choice_hint(&word, &names)));
    };
    let mut text = String::from("# A flitwise network. Only [topology] is required.\n");
    let mut table = "";
    let named = format!("\"{}\"", kind.name);
    let set = [
        &[
            (keys::KIND, &*named),
            (keys::NAME, keys::NAME.example),
            (keys::DATA_WIDTH, keys::DATA_WIDTH.example),
        ],
        kind.sizes,
    ]
    .concat();
    let lines =
        String::from_iter(set.iter().map(|(key, value)| format!("{} = {value}\n", key.name)));
    let config = Config::parse("the starter", &lines).map_err(|error| error.to_string())?;
    let network = Network::new(&config).map_err(|error| error.to_string())?;
    for key in keys::ALL.iter().filter(|key| !kind.refuses(key)) {
        let is = |other: &Key| other.name == key.name;
        let given = set.iter().find(|(given, _)| is(given));
        // A table's keys do not all go together, so they are marked apart.
        if let (Accepts::Tables(inner), None) = (key.accepts, given) {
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
        let resolved = network
            .settings()
            .iter()
            .find(|(known, _)| is(known))
            .map(|(_, value)| value.literal());
        let is_rearranged =
            network.topology().staged().is_some_and(|staged| staged.can_rearrange());
        let (mark, value) = match (given, resolved) {
            (Some((_, value)), _) => ("", value.to_string()),
            (_, Some(value))
                if is(keys::DIMENSION_ORDER) || is(keys::ALGORITHM) || is(keys::OUTPUTS) =>
            {
                ("# ", value)
            }
            _ if is(keys::PERMUTATION) && is_rearranged => {
                ("# ", format!("{:?}", Vec::from_iter((0..network.endpoints()).rev())))
            }
            _ if is(keys::DIMENSION_ORDER) || is(keys::PERMUTATION) => continue,
            // So are the keys that need a file, a graph of their own, or another key.
            _ if is(keys::DETECTOR) || is(keys::TIMEOUT) => ("## ", key.example.into()),
            _ if matches!(key.accepts, Accepts::File | Accepts::Rows) || is(keys::NODES) => {
                ("## ", key.example.into())
            }
            _ => ("# ", key.example.into()),
        };
        text += &commented(&format!("{mark}{leaf} = {value}"), key);
    }
    Ok(text)
}

fn commented(line: &str, key: &Key) -> String {
    format!("{line:<32} # {}\n", key.help)
}
