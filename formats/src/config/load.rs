//! The files that a config names. Each becomes keys of the config, which then stands on its own.

use std::{cell::RefCell, path::Path};

use flitwise_network::{
    Config, ConfigError,
    config::{
        Source, Value,
        keys::{self, Key},
    },
};

use super::{Contents, anynet, edge_list, routes};
use crate::Notes;

type Parser = fn(&Source, Notes) -> Result<Contents, ConfigError>;

/// Each key of a file, with its reader and the keys that it stands for.
const FILES: [(&Key, Parser, &[&Key]); 3] = [
    (keys::EDGE_LIST, edge_list::read, &[keys::TWO_WAY_LINKS, keys::ONE_WAY_LINKS, keys::ANYNET]),
    (
        keys::ANYNET,
        anynet::read,
        &[
            keys::TWO_WAY_LINKS,
            keys::ONE_WAY_LINKS,
            keys::NODES,
            keys::ENDPOINT_ROUTERS,
            keys::CONCENTRATION,
        ],
    ),
    (keys::TABLE, routes::read, &[keys::NEXT]),
];

/// Puts the contents of each file that a config names in that key's place. A path starts from the
/// folder of the file that gives it, and after `--set` from the working one.
pub fn load(
    config: &mut Config,
    read: impl Fn(&Path) -> Result<String, String>,
) -> Result<(), ConfigError> {
    for (key, parse, rivals) in FILES {
        let (Some(Value::Text(name)), Some(origin)) = (config.get(key), config.source_of(key))
        else {
            continue;
        };
        let path = Path::new(&origin.name).with_file_name("").join(name);
        check_alone(config, key, rivals)?;
        let text = read(&path).map_err(|cause| config.error(key, &cause, None))?;
        let file = Source { name: path.to_string_lossy().into(), text: text.into() };
        let notes = RefCell::new(Vec::new());
        let contents = parse(&file, &|note| notes.borrow_mut().push(note))?;
        config.notes.extend(notes.into_inner());
        for (given, value) in contents {
            check_free(config, key, given)?;
            config.put_from(&file, given, value)?;
        }
        config.remove(key);
        config.files.push(path);
    }
    Ok(())
}

/// Refuses a file beside the keys that it stands for.
fn check_alone(config: &Config, file: &Key, rivals: &[&Key]) -> Result<(), ConfigError> {
    let refuse = |cause: String| Err(config.error(file, &cause, None));
    let is_graph = file.parts().0 == "topology";
    if is_graph && config.chosen(keys::KIND).is_some_and(|kind| kind != "custom") {
        return refuse(format!("`{}` needs `kind = \"custom\"`", file.name));
    }
    match rivals.iter().find(|rival| config.get(rival).is_some()) {
        Some(rival) => refuse(format!("`{}` cannot go with `{}`", file.name, rival.name)),
        None => Ok(()),
    }
}

/// Refuses a file that gives a key, where the config's tables say the same.
fn check_free(config: &Config, file: &Key, given: &Key) -> Result<(), ConfigError> {
    let tables = if given == keys::ENDPOINT_ROUTERS { keys::ENDPOINTS } else { given };
    if config.get(tables).is_none() {
        return Ok(());
    }
    let cause = format!(
        "this file sets `{}`, so it cannot go with `[[{}]]` tables",
        given.name, tables.name
    );
    Err(config.error(file, &cause, None))
}
