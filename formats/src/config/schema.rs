//! The config as a JSON Schema, for editors.

use flitwise_network::{
    config::{
        TABLES,
        keys::{self, Accepts, Key},
    },
    topology::KINDS,
};
use serde_json::{Value, json};

/// A schema, in draft 7, of each key alone. How keys go together is left to the commands.
pub fn schema() -> Value {
    let mut root = table("");
    for name in TABLES {
        root["properties"][name] = table(name);
    }
    root["properties"]["topology"]["required"] = json!(["kind"]);
    root["required"] = json!(["topology"]);
    root["title"] = "A flitwise network".into();
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root
}

fn table(name: &str) -> Value {
    object(keys::ALL.iter().filter(|key| key.parts().0 == name))
}

fn object<'k>(inside: impl Iterator<Item = &'k &'k Key>) -> Value {
    let properties: Value = inside.map(|key| (key.parts().1, property(key))).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn property(key: &Key) -> Value {
    let number = |min, max| json!({ "type": "integer", "minimum": min, "maximum": max });
    let name = json!({ "type": "string", "pattern": "^[A-Za-z_][A-Za-z0-9_]{0,63}$" });
    let routers = json!({ "type": "array", "items": number(0, keys::MAX_ROUTERS - 1) });
    let mut property = match key.accepts {
        Accepts::Identifier | Accepts::Name => name,
        Accepts::Tables(keys) => {
            json!({ "type": "array", "items": object(keys.iter()), "minItems": 1 })
        }
        Accepts::Names => json!({ "type": "array", "items": name, "uniqueItems": true }),
        Accepts::Endpoints => {
            json!({ "type": "array", "items": { "type": ["integer", "string"] }, "minItems": 1 })
        }
        Accepts::Flag => json!({ "type": "boolean" }),
        Accepts::Number(min, max) => number(min, max),
        Accepts::Numbers(min, max) => {
            json!({ "type": "array", "items": number(min, max), "minItems": 1 })
        }
        Accepts::Routers => routers,
        Accepts::Links { .. } => {
            let pair = json!({ "allOf": [routers, { "minItems": 2, "maxItems": 2 }] });
            json!({ "type": "array", "items": pair, "uniqueItems": true })
        }
        Accepts::Rows => json!({ "type": "array", "items": routers }),
        Accepts::File => json!({ "type": "string" }),
        Accepts::Word(words) => one_of(words),
        Accepts::Kind => one_of(&Vec::from_iter(KINDS.iter().map(|kind| kind.name))),
    };
    property["description"] = key.help.into();
    property
}

/// The list is what an editor offers, and the pattern admits the other spellings.
fn one_of(words: &[&str]) -> Value {
    let class = |c: char| match c {
        '-' => "[-_]".into(),
        _ => format!("[{c}{}]", c.to_ascii_uppercase()),
    };
    let spellings: Vec<String> =
        words.iter().map(|word| word.chars().map(class).collect()).collect();
    let pattern = format!("^({})$", spellings.join("|"));
    json!({ "type": "string", "anyOf": [{ "enum": words }, { "pattern": pattern }] })
}
