//! Just enough of Verilog's syntax to follow and change the names in a user's file.

/// What a stretch of a file is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Code,
    Comment,
    String,
}

/// The length of the string that `text` starts with, quotes included.
fn string_length(text: &str) -> usize {
    let mut is_escaped = true;
    let ends_it = |c: char| {
        let is_end = !is_escaped && matches!(c, '"' | '\n');
        is_escaped = !is_escaped && c == '\\';
        is_end
    };
    text.find(ends_it).map_or(text.len(), |end| end + 1)
}

fn stretches(mut text: &str) -> impl Iterator<Item = (Kind, &str)> {
    std::iter::from_fn(move || {
        let through = |end: &str| text[2..].find(end).map_or(text.len(), |at| 2 + at + end.len());
        let (kind, length) = match text.as_bytes() {
            [] => return None,
            [b'/', b'/', ..] => (Kind::Comment, through("\n")),
            [b'/', b'*', ..] => (Kind::Comment, through("*/")),
            [b'"', ..] => (Kind::String, string_length(text)),
            [_, rest @ ..] => {
                let next = rest.iter().position(|byte| matches!(byte, b'/' | b'"'));
                (Kind::Code, next.map_or(text.len(), |at| at + 1))
            }
        };
        let (stretch, rest) = text.split_at(length);
        text = rest;
        Some((kind, stretch))
    })
}

fn is_boundary(c: char) -> bool {
    !c.is_ascii_alphanumeric() && c != '_'
}

/// The identifiers, keywords and numbers outside comments and strings.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let code = stretches(text).filter(|(kind, _)| *kind == Kind::Code);
    code.flat_map(|(_, code)| code.split(is_boundary)).filter(|word| !word.is_empty())
}

/// Whether a string in it names a file, as an `include` does.
pub fn names_file(text: &str, name: &str) -> bool {
    let strings = stretches(text).filter(|(kind, _)| *kind == Kind::String);
    strings
        .map(|(_, string)| string.trim_matches('"'))
        .any(|path| path.rsplit('/').next() == Some(name))
}

/// The modules, packages and interfaces that it declares, each with its keyword.
pub fn declarations(text: &str) -> Vec<[&str; 2]> {
    let words = Vec::from_iter(words(text).filter(|word| !["automatic", "static"].contains(word)));
    let is_declaration = |pair: &&[&str]| ["module", "package", "interface"].contains(&pair[0]);
    words.windows(2).filter(is_declaration).map(|pair| [pair[0], pair[1]]).collect()
}

/// Replaces whole words outside comments and strings.
pub fn replace_words(text: &str, new_word: impl Fn(&str) -> Option<String>) -> String {
    let mut replaced = String::with_capacity(text.len());
    for (kind, stretch) in stretches(text) {
        for piece in stretch.split_inclusive(is_boundary) {
            let word = piece.trim_end_matches(is_boundary);
            let new = if kind == Kind::Code { new_word(word) } else { None };
            replaced += new.as_deref().unwrap_or(word);
            replaced += &piece[word.len()..];
        }
    }
    replaced
}

/// Whether it has an `include` of a file.
pub fn includes(text: &str, name: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with("`include") && names_file(line, name))
}

/// Whether two files differ only in the spacing of their lines, or in our directives round a module.
pub fn is_same(a: &str, b: &str) -> bool {
    const FRAME: [&str; 5] = [
        "",
        "`default_nettype none",
        "`default_nettype wire",
        "/* verilator lint_off TIMESCALEMOD */",
        "/* verilator lint_on TIMESCALEMOD */",
    ];
    fn content(text: &str) -> impl Iterator<Item = Vec<&str>> {
        let lines = text.lines().filter(|line| !FRAME.contains(&line.trim()));
        lines.map(|line| line.split_whitespace().collect())
    }
    content(a).eq(content(b))
}
