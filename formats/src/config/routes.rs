//! A route table.

use flitwise_network::{
    ConfigError,
    config::{Source, Value, keys},
};

use super::{Contents, ROUTERS};
use crate::{Column, DESTINATION, Notes, Table};

const COLUMNS: [&Column; 3] = [
    &Column::called(&["router", "node", "switch", "current", "at"]),
    DESTINATION,
    &Column::called(&["next", "next_hop", "via"]),
];

pub fn read(source: &Source, notes: Notes) -> Result<Contents, ConfigError> {
    let mut table = Table::open(&source.name, source.text.as_bytes(), notes)?;
    let (places, []) = table.header(COLUMNS, [])?;
    let mut rows = Vec::<Vec<Option<u32>>>::new();
    while table.advance()? {
        let field = |at: usize| {
            table.whole_number((COLUMNS[at], places[at]), ROUTERS).map(|number| number as usize)
        };
        let (router, to, next) = (field(0)?, field(1)?, field(2)?);
        rows.resize(rows.len().max(router + 1), Vec::new());
        let row = &mut rows[router];
        row.resize(row.len().max(to + 1), None);
        if row[to].replace(next as u32).is_some() {
            let cause = format!("router {router} has a second row for router {to}");
            return Err(table.error(cause).into());
        } else if router == to && next != to {
            let cause =
                format!("packets for router {to} leave the network there, and have no next router");
            return Err(table.error(cause).into());
        }
    }
    let filled = |(router, row): (u32, Vec<Option<u32>>)| {
        row.into_iter().map(|next| next.unwrap_or(router)).collect()
    };
    Ok(vec![(keys::NEXT, Value::Rows((0..).zip(rows).map(filled).collect()))])
}
