//! The files that a config names. Each becomes keys of the config, which then stands on its own.

mod anynet;
mod edge_list;
mod latencies;
mod routes;

use std::{cell::RefCell, path::Path};

use super::{
    Config, ConfigError, Setting, Source, Value,
    keys::{self, Key, MAX_TABLE_ROUTERS},
};
use crate::formats::Notes;

/// The numbers that a file can give a router.
const ROUTERS: (u64, u64) = (0, MAX_TABLE_ROUTERS as u64 - 1);

/// The keys that a file's contents come to.
type Contents = Vec<(&'static Key, Value)>;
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

impl Config {
    /// Puts the contents of each file that it names in that key's place. A path starts from the
    /// folder of the file that gives it, and after `--set` from the working one.
    pub fn load(
        &mut self,
        read: impl Fn(&Path) -> Result<String, String>,
    ) -> Result<(), ConfigError> {
        for (key, parse, rivals) in FILES {
            let Some(Setting { value: Value::Text(name), source, .. }) =
                self.settings.get(key.name)
            else {
                continue;
            };
            let kind = self.chosen(keys::KIND).filter(|_| key.parts().0 == "topology");
            if kind.is_some_and(|kind| kind != "custom") {
                return Err(self.error(
                    key,
                    &format!("`{}` needs `kind = \"custom\"`", key.name),
                    None,
                ));
            } else if let Some(rival) = rivals.iter().find(|rival| self.get(rival).is_some()) {
                return Err(self.error(
                    key,
                    &format!("`{}` cannot go with `{}`", key.name, rival.name),
                    None,
                ));
            }
            let path = Path::new(&self.sources[*source].name).with_file_name("").join(name);
            let text = read(&path).map_err(|cause| self.error(key, &cause, None))?;
            let file = Source { name: path.to_string_lossy().into(), text: text.into() };
            let notes = RefCell::new(Vec::new());
            let contents = parse(&file, &|note| notes.borrow_mut().push(note))?;
            self.notes.extend(notes.into_inner());
            for (given, value) in contents {
                let is_outdone = given.name == keys::ENDPOINT_ROUTERS.name
                    && self.get(keys::ENDPOINTS).is_some();
                if self.get(given).is_some() || is_outdone {
                    let tables = if is_outdone { keys::ENDPOINTS.name } else { given.name };
                    let cause = format!(
                        "this file sets `{}`, so it cannot go with `[[{tables}]]` tables",
                        given.name
                    );
                    return Err(self.error(key, &cause, None));
                }
                self.settings
                    .insert(given.name, Setting { value, source: self.sources.len(), span: None });
            }
            self.settings.remove(key.name);
            self.sources.push(file);
            self.files.push(path);
        }
        Ok(())
    }

    pub(crate) fn check_loaded(&self) -> Result<(), ConfigError> {
        let unread = FILES.iter().find(|file| self.get(file.0).is_some());
        unread.map_or(Ok(()), |file| {
            Err(self.error(file.0, "this file is not read until `Config::load` is called", None))
        })
    }
}
