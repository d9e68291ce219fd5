//! The JSON Schema of all that a reader asks for.
//!
//! To make one, the reader is run on an empty file. Each key, range and default is noted as it is
//! asked for, each list has one blank item, and each case of a tagged table is tried. So the code
//! that reads a file is the only definition of it.

use serde_json::{Map, Value, json};

/// The place of one value in an [`SchemaBuilder`].
pub(super) type SchemaId = usize;

pub(super) const ROOT: SchemaId = 0;

/// How one value belongs to another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// The value of a table's key.
    Key(&'static str),
    /// Any value of a table whose keys are the user's own.
    Named,
    /// Any item of a list.
    Item,
    /// The next item of a list of fixed length.
    Position,
    /// Another of the ways to write the value.
    Form,
    /// The further keys of a table whose `tag` is `name`.
    Case { tag: &'static str, name: &'static str, is_default: bool },
}

#[derive(Default)]
struct Subschema {
    keywords: Map<String, Value>,
    parts: Vec<(Part, SchemaId)>,
}

pub(super) struct SchemaBuilder {
    nodes: Vec<Subschema>,
}

impl SchemaBuilder {
    pub(super) fn new() -> Self {
        Self { nodes: vec![Subschema::default()] }
    }

    pub(super) fn add(&mut self, whole: SchemaId, part: Part) -> SchemaId {
        let known = self.nodes[whole].parts.iter().find(|(other, _)| *other == part);
        if let Some(&(_, id)) = known.filter(|_| !matches!(part, Part::Position | Part::Form)) {
            return id;
        }
        let id = self.nodes.len();
        self.nodes.push(Subschema::default());
        self.nodes[whole].parts.push((part, id));
        id
    }

    /// Adds the members of `keywords` to a node. `required` and `allOf` grow; the rest are replaced.
    pub(super) fn note(&mut self, id: SchemaId, keywords: Value) {
        let Value::Object(keywords) = keywords else { return };
        for (keyword, value) in keywords {
            let grows = keyword == "required" || keyword == "allOf";
            match (self.nodes[id].keywords.get_mut(&keyword), value) {
                (Some(Value::Array(list)), Value::Array(more)) if grows => list.extend(more),
                (_, value) => _ = self.nodes[id].keywords.insert(keyword, value),
            }
        }
    }

    pub(super) fn schema(&self, id: SchemaId) -> Value {
        let node = &self.nodes[id];
        let mut schema = Value::Object(node.keywords.clone());
        for &(part, id) in &node.parts {
            let inner = self.schema(id);
            match part {
                Part::Key(key) => schema["properties"][key] = inner,
                Part::Named => schema["additionalProperties"] = inner,
                Part::Item => schema["items"] = inner,
                Part::Position => push(&mut schema["items"], inner),
                Part::Form => push(&mut schema["anyOf"], inner),
                Part::Case { tag, name, is_default } => {
                    let mut condition = json!({ "properties": { tag: { "const": name } } });
                    if !is_default {
                        condition["required"] = json!([tag]);
                    }
                    let case = self.case(node, inner, &mut schema);
                    push(&mut schema["allOf"], json!({ "if": condition, "then": case }));
                }
            }
        }
        schema
    }

    /// Lets a table have the keys of all its cases, and forbids this case those of the others.
    fn case(&self, table: &Subschema, mut case: Value, schema: &mut Value) -> Value {
        let cases = table.parts.iter().filter(|(part, _)| matches!(part, Part::Case { .. }));
        for &(part, id) in cases.flat_map(|&(_, id)| &self.nodes[id].parts) {
            let Part::Key(key) = part else { continue };
            let description = &self.nodes[id].keywords["description"];
            schema["properties"][key] = json!({ "description": description });
            if case["properties"][key].is_null() {
                case["properties"][key] = false.into();
            }
        }
        case
    }
}

fn push(list: &mut Value, item: Value) {
    match list {
        Value::Array(items) => items.push(item),
        _ => *list = json!([item]),
    }
}
