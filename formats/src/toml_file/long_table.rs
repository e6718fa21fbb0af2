//! Reads a TOML file that may be too long to hold as a tree, which takes forty times its size.
//!
//! The lexer alone cuts the file into tables and lists, as they are asked for. Each plain value
//! then goes through the parser.

use std::ops::{Range, RangeInclusive};

use flitwise_network::{
    ConfigError,
    config::{Source, choice_hint},
};
use toml::{Spanned, de::DeValue};
use toml_parser::lexer::TokenKind;

use super::numbers::{check_format, whole_number};

type Span = Range<usize>;

/// The stretches between the separators that no bracket encloses, without spaces and comments
/// round them. Empty ones are left out.
fn split(text: &str, within: Span, separator: TokenKind) -> impl Iterator<Item = Span> {
    let mut tokens = toml_parser::Source::new(&text[within.clone()]).lex();
    std::iter::from_fn(move || {
        let (mut depth, mut stretch) = (0, None::<Span>);
        for token in tokens.by_ref() {
            match token.kind() {
                kind if kind == separator && depth <= 0 && stretch.is_some() => break,
                TokenKind::Whitespace
                | TokenKind::Comment
                | TokenKind::Newline
                | TokenKind::Eof => continue,
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth -= 1,
                _ => {}
            }
            let [start, end] =
                [token.span().start(), token.span().end()].map(|at| within.start + at);
            stretch.get_or_insert(start..end).end = end;
        }
        stretch
    })
}

/// A value that has not been parsed.
#[derive(Clone)]
pub struct Item<'t> {
    source: &'t Source,
    span: Span,
}

impl<'t> Item<'t> {
    fn spelling(&self) -> &'t str {
        &self.source.text[self.span.clone()]
    }

    /// An error at it.
    pub fn error(&self, cause: &str, hint: Option<&str>) -> ConfigError {
        let line = self.spelling().find('\n').unwrap_or(self.span.len());
        self.source.error(Some(self.span.start..self.span.start + line), cause, hint)
    }

    fn split(
        &self,
        within: Span,
        separator: TokenKind,
    ) -> impl Iterator<Item = Item<'t>> + use<'t> {
        let source = self.source;
        split(&source.text, within, separator).map(move |span| Item { source, span })
    }

    /// What it has between two brackets, with commas between them.
    fn between(&self, open: char, close: char) -> Option<impl Iterator<Item = Item<'t>> + use<'t>> {
        self.spelling().strip_prefix(open)?.strip_suffix(close)?;
        Some(self.split(self.span.start + 1..self.span.end - 1, TokenKind::Comma))
    }

    /// The items of a list. One value is a list of one.
    pub fn items(&self) -> impl Iterator<Item = Item<'t>> + use<'t> {
        let items = self.between('[', ']');
        let lone = items.is_none().then(|| self.clone());
        items.into_iter().flatten().chain(lone)
    }

    /// The value, which a list or a table is not: those stand as `false`, which no caller takes.
    fn plain(&self) -> Result<Spanned<DeValue<'t>>, ConfigError> {
        let text = self.spelling();
        let value = match text.starts_with(['[', '{']) {
            true if !text.ends_with([']', '}']) => {
                return Err(self.error("not valid TOML: this is not closed", None));
            }
            true => DeValue::Boolean(false),
            false => DeValue::parse(text)
                .map_err(|error| self.error(&format!("not valid TOML: {}", error.message()), None))?
                .into_inner(),
        };
        Ok(Spanned::new(self.span.clone(), value))
    }

    /// As a whole number, which is a value of `key`.
    pub fn number(&self, key: &str, range: RangeInclusive<u64>) -> Result<u64, ConfigError> {
        whole_number(self.source, key, &self.plain()?, range)
    }

    /// As text, if it is any.
    pub fn text(&self) -> Result<Option<String>, ConfigError> {
        Ok(self.plain()?.get_ref().as_str().map(String::from))
    }

    /// The name of a `[[header]]` or a `[header]`, if it is one.
    fn header(&self) -> Option<&'t str> {
        let name = self.spelling().strip_prefix('[')?.strip_suffix(']')?;
        Some(unquoted(
            name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name),
        ))
    }
}

fn unquoted(key: &str) -> &str {
    key.trim().trim_matches(['"', '\''])
}

/// A table whose keys are all known, and whose values are read when they are asked for.
pub struct LongTable<'t> {
    /// Where it begins; the file's own table has no place.
    start: Option<Item<'t>>,
    source: &'t Source,
    entries: Vec<(&'t str, Item<'t>)>,
}

fn check_key(key: &str, keys: &[&str], at: &Item) -> Result<(), ConfigError> {
    match keys.contains(&key) {
        true => Ok(()),
        false => Err(at.error(&format!("unknown key `{key}`"), Some(&choice_hint(key, keys)))),
    }
}

impl<'t> LongTable<'t> {
    fn new(
        source: &'t Source,
        start: Option<Item<'t>>,
        pairs: impl Iterator<Item = Item<'t>>,
        keys: &[&str],
    ) -> Result<Self, ConfigError> {
        let mut table = LongTable { start, source, entries: Vec::new() };
        for pair in pairs {
            let Some((key, value)) = pair.spelling().split_once('=') else {
                return Err(pair.error("not valid TOML: expected `key = value`", None));
            };
            let key_span = pair.span.start..pair.span.start + key.trim_end().len();
            let (key, at) = (unquoted(key), Item { source, span: key_span });
            check_key(key, keys, &at)?;
            if table.get(key).is_some() {
                return Err(at.error("not valid TOML: duplicate key", None));
            }
            table.entries.push((
                key,
                Item { source, span: pair.span.end - value.trim_start().len()..pair.span.end },
            ));
        }
        Ok(table)
    }

    fn statements(source: &'t Source) -> impl Iterator<Item = Item<'t>> {
        Item { source, span: 0..0 }.split(0..source.text.len(), TokenKind::Newline)
    }

    /// The top table of a file of a format whose `newest` version is given.
    /// `lists` are the keys that take lists of tables.
    pub fn of_file(
        source: &'t Source,
        newest: u64,
        plain: &[&str],
        lists: &[&str],
    ) -> Result<Self, ConfigError> {
        let keys = &[plain, lists].concat();
        let top = || Self::statements(source).take_while(|statement| statement.header().is_none());
        // A newer format may have keys that are unknown here, so it is looked at first.
        let format = top().filter(|pair| pair.spelling().starts_with("format"));
        if let Some(format) = Self::new(source, None, format, keys)?.get("format") {
            check_format(source, &format.plain()?, newest)?;
        }
        for statement in Self::statements(source) {
            let Some(name) = statement.header() else { continue };
            check_key(name, keys, &statement)?;
            if plain.contains(&name) {
                return Err(statement.error(&format!("`{name}` takes no table"), None));
            }
        }
        Self::new(source, None, top(), keys)
    }

    /// A key's value.
    pub fn get(&self, key: &str) -> Option<&Item<'t>> {
        self.entries.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// The value of a key that must be there.
    pub fn required(&self, key: &str) -> Result<&Item<'t>, ConfigError> {
        let start = self.start.as_ref().map(|start| start.span.clone());
        self.get(key).ok_or_else(|| self.source.error(start, &format!("`{key}` is missing"), None))
    }

    /// Reads each table of a list in the top table, whether it is inline or under `[[key]]`.
    pub fn read_tables<T>(
        &self,
        key: &str,
        keys: &[&str],
        mut read: impl FnMut(&LongTable<'t>) -> Result<T, ConfigError>,
    ) -> Result<Vec<T>, ConfigError> {
        let (source, mut all) = (self.source, Vec::new());
        for item in self.get(key).into_iter().flat_map(Item::items) {
            let Some(pairs) = item.between('{', '}') else {
                item.plain()?;
                return Err(item.error(&format!("`{key}` takes only tables"), None));
            };
            all.push(read(&Self::new(source, Some(item), pairs, keys)?)?);
        }
        let mut statements = Self::statements(source).peekable();
        while let Some(header) = statements.find(|statement| statement.header() == Some(key)) {
            if self.get(key).is_some() {
                return Err(header.error("not valid TOML: duplicate key", None));
            }
            let pairs = std::iter::from_fn(|| statements.next_if(|next| next.header().is_none()));
            all.push(read(&Self::new(source, Some(header), pairs, keys)?)?);
        }
        Ok(all)
    }
}
