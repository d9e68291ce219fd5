//! Custom properties, and the defaults that a project gives to each class.

use std::collections::BTreeMap;

use pincer_protocol::message::parse_exactly;
use serde_json::{Map, Value};

use crate::map::document::{self, Node};
use crate::map::marker::Properties;
use crate::problem::Problem;
use crate::source::Source;

/// Classes within classes that get their defaults.
const MAX_NESTING: usize = 8;

/// The members of a project's classes, by the class's name in lower case.
#[derive(Default)]
pub(super) struct Classes(BTreeMap<String, Vec<Member>>);

struct Member {
    name: String,
    /// Its own class, if it has one.
    class: String,
    value: Value,
}

impl Classes {
    /// Reads a `.tiled-project`.
    pub(super) fn read(project: &Source) -> Result<Self, Problem> {
        let work = project.text.len() as f64;
        project.loader.budget.spend(work).map_err(|why| project.problem(1, why))?;
        document::open(project, |root| {
            let (plain, mut classes) = (Self::default(), Self::default());
            for class in root.list(&[], "propertyTypes")? {
                let member = |node: &Node<'_>| {
                    let (name, class) = (node.string("name"), node.string("propertyType"));
                    Ok(Member { name, class, value: plain.value(node)? })
                };
                let members = class.list(&[], "members")?;
                let members = members.iter().map(member).collect::<Result<_, Problem>>()?;
                classes.0.insert(class.string("name").to_lowercase(), members);
            }
            Ok(classes)
        })
    }

    /// Gives `properties` the defaults of a class that it lacks. `user` is blamed for the cost.
    pub(super) fn complete(
        &self,
        class: &str,
        properties: &mut Properties,
        user: &Node<'_>,
    ) -> Result<(), Problem> {
        for (name, value) in self.defaults(class, MAX_NESTING, user)? {
            properties.entry(name.to_lowercase()).or_insert_with(|| text(value));
        }
        Ok(())
    }

    /// The properties that a node itself states.
    pub(super) fn stated(&self, owner: &Node<'_>) -> Result<Properties, Problem> {
        let list = match owner.child("properties") {
            Some(table) if !table.is_xml() => return Ok(members(&table)),
            Some(element) => element.list(&["property"], "")?,
            None => owner.list(&[], "properties")?,
        };
        let property =
            |it: &Node<'_>| Ok((it.string("name").to_lowercase(), text(self.value(it)?)));
        list.iter().map(property).collect()
    }

    fn defaults(
        &self,
        class: &str,
        depth: usize,
        user: &Node<'_>,
    ) -> Result<Map<String, Value>, Problem> {
        let members = self.0.get(&class.to_lowercase()).filter(|_| depth > 0);
        let default = |Member { name, class, value }: &Member| {
            let bytes = size_of::<Member>() + name.len() + value.to_string().len();
            user.budget().keep(bytes).map_err(|why| user.problem(why))?;
            let mut whole = self.defaults(class, depth - 1, user)?.into();
            overlay(&mut whole, value.clone());
            Ok((name.clone(), whole))
        };
        members.into_iter().flatten().map(default).collect()
    }

    /// The value of a property, or of an item of a list.
    fn value(&self, node: &Node<'_>) -> Result<Value, Problem> {
        // XML holds text of several lines inside the element.
        let written = || node.text("value").unwrap_or_else(|| node.content()).trim().to_owned();
        Ok(match node.string("type").as_str() {
            "list" => {
                let items = node.list(&["item"], "value")?;
                items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?
            }
            "class" => {
                let class = node.string("propertytype");
                let mut whole = self.defaults(&class, MAX_NESTING, node)?.into();
                overlay(&mut whole, self.own_members(node)?);
                whole
            }
            "color" => colour(&written()).unwrap_or_else(written).into(),
            "int" | "float" | "bool" | "object" => {
                parse_exactly(&written()).unwrap_or_else(|_| written().into())
            }
            _ => written().into(),
        })
    }

    fn own_members(&self, node: &Node<'_>) -> Result<Value, Problem> {
        if !node.is_xml() {
            return Ok(parse_exactly(&node.string("value")).map_or(Map::new().into(), untyped));
        }
        let list = node.child("properties").map(|it| it.list(&["property"], "")).transpose()?;
        list.iter().flatten().map(|it| Ok((it.string("name"), self.value(it)?))).collect()
    }
}

/// The plain table that JSON from before Tiled 1.2 has.
pub(super) fn members(table: &Node<'_>) -> Properties {
    let value = |text: String| colour(&text).unwrap_or(text);
    table.keys().into_iter().map(|key| (key.to_lowercase(), value(table.string(key)))).collect()
}

/// JSON gives no types to the members of a class, so their colours and lists are told by form.
fn untyped(value: Value) -> Value {
    let item = |mut item: Value| item.get_mut("value").map(Value::take).unwrap_or(item);
    match value {
        Value::String(text) => colour(&text).unwrap_or(text).into(),
        Value::Array(items) => items.into_iter().map(item).map(untyped).collect(),
        Value::Object(members) => members.into_iter().map(|(key, it)| (key, untyped(it))).collect(),
        other => other,
    }
}

/// Tiled's `#AARRGGBB` as CSS writes it.
fn colour(text: &str) -> Option<String> {
    let is_colour =
        |digits: &&str| digits.len() == 8 && digits.bytes().all(|it| it.is_ascii_hexdigit());
    let (alpha, rest) = text.strip_prefix('#').filter(is_colour)?.split_at(2);
    Some(format!("#{rest}{}", if alpha.eq_ignore_ascii_case("ff") { "" } else { alpha }))
}

fn overlay(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            over.into_iter()
                .for_each(|(key, it)| overlay(base.entry(key).or_insert(Value::Null), it));
        }
        (base, over) => *base = over,
    }
}

fn text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}
