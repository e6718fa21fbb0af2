//! An edge list and a route table, which are CSV files.

use super::Contents;
use crate::{
    ConfigError,
    config::{
        Source, Value,
        keys::{self, MAX_TABLE_ROUTERS},
        links::Links,
        plain_word,
    },
    csv::{Row, Table, whole_number},
};

/// What the two ends of a link may be called.
const ENDS: [[&str; 2]; 5] =
    [["from", "to"], ["source", "destination"], ["source", "target"], ["src", "dst"], ["a", "b"]];
const ONE_WAY: &str = "one_way";
const ROUTE: [&str; 3] = ["router", "destination", "next"];
const ROUTERS: (u64, u64) = (0, MAX_TABLE_ROUTERS as u64 - 1);

pub fn edge_list(source: &Source) -> Result<Contents, ConfigError> {
    let open = || Table::open(&source.name, source.text.as_bytes());
    let header = |row: &Row| {
        let (names, ends) = ENDS.iter().find_map(|names| Some((*names, row.columns(names)?)))?;
        let is_one_way = |name: &str| plain_word(name).replace(' ', "-") == plain_word(ONE_WAY);
        Some((names, ends, row.fields().position(is_one_way), row.fields().len()))
    };
    let is_bare =
        |row: &Row| row.width() == 2 && row.fields().take(2).all(|own| whole_number(own).is_some());
    let mut table = open()?;
    let found = table.find(header);
    let has_header = found.is_some();
    if !has_header {
        // With no header to mark the start, every row counts, and a row that is no link is an error.
        let missing =
            "no header that names `from,to`, and no row of two routers with a comma between them";
        table.find(|row| is_bare(row).then_some(())).ok_or_else(|| table.error(missing))?;
        table = open()?.like(table);
    }
    let (names, ends, one_way, width) = found.unwrap_or((ENDS[0], vec![0, 1], None, 2));
    let mut links = Links::default();
    while table.advance()? {
        table.check_width(width)?;
        let end =
            |end: usize| table.whole_number((names[end], ends[end]), ROUTERS).map(|own| own as u32);
        let is_one_way = match &*plain_word(one_way.map_or("", |column| table.row.field(column))) {
            "true" | "yes" | "1" => true,
            "false" | "no" | "0" | "" => false,
            other => {
                return Err(table
                    .error(format!("`{ONE_WAY}` must be true or false, not `{other}`"))
                    .into());
            }
        };
        links.add([end(0)?, end(1)?], is_one_way).map_err(|cause| table.error(cause))?;
    }
    if links.two_way.is_empty() && links.one_way.is_empty() {
        return Err(source.error(None, "there is no link below the header", None));
    }
    Ok(vec![
        (keys::TWO_WAY_LINKS, Value::Rows(links.two_way)),
        (keys::ONE_WAY_LINKS, Value::Rows(links.one_way)),
    ])
}

pub fn routes(source: &Source) -> Result<Contents, ConfigError> {
    let mut table = Table::open(&source.name, source.text.as_bytes())?;
    let (columns, width) = table.header(&ROUTE)?;
    let mut rows = Vec::<Vec<Option<u32>>>::new();
    while table.advance()? {
        table.check_width(width)?;
        let field = |at: usize| {
            table.whole_number((ROUTE[at], columns[at]), ROUTERS).map(|own| own as usize)
        };
        let (router, to, next) = (field(0)?, field(1)?, field(2)?);
        rows.resize(rows.len().max(router + 1), Vec::new());
        let row = &mut rows[router];
        row.resize(row.len().max(to + 1), None);
        if row[to].replace(next as u32).is_some() {
            return Err(table
                .error(format!("router {router} has a second row for router {to}"))
                .into());
        } else if router == to && next != to {
            return Err(table
                .error(format!(
                    "packets for router {to} leave the network there, and have no next router"
                ))
                .into());
        }
    }
    let filled = |(router, row): (u32, Vec<Option<u32>>)| {
        row.into_iter().map(|next| next.unwrap_or(router)).collect()
    };
    Ok(vec![(keys::NEXT, Value::Rows((0..).zip(rows).map(filled).collect()))])
}
