//! XML and JSON behind one interface, so that each editor's format is read by one piece of code.
//!
//! JSON is parsed one level at a time. That keeps each value's place in the file, and leaves a
//! layer's millions of tiles as text until they are wanted.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt::Display;

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::budget::Budget;
use crate::problem::{Problem, quoted};
use crate::source::{MAX_MAP_MIB, Source};

const MAX_DEPTH: usize = 100;
/// Tags and attributes in an XML file. Likewise objects and lists in a JSON file, and its keys.
const MAX_NODES: u32 = 4_000_000;
/// Objects in one JSON list that is read.
const MAX_LIST: usize = 200_000;
/// No position or size in an editor's pixels is near this.
const MAX_NUMBER: f64 = 1e10;

/// An XML element or a JSON object. Names match in any letter case.
pub(super) struct Node<'a> {
    file: &'a File<'a>,
    offset: usize,
    body: Body<'a>,
}

enum Body<'a> {
    Xml(roxmltree::Node<'a, 'a>),
    Json(BTreeMap<String, &'a RawValue>),
}

struct File<'a> {
    source: &'a Source,
    /// The offset and line last asked for, since the next is usually near.
    bookmark: Cell<(usize, usize)>,
}

/// Parses `source`, and hands its root to `read`.
pub(super) fn open<T, E: From<Problem>>(
    source: &Source,
    read: impl FnOnce(Node<'_>) -> Result<T, E>,
) -> Result<T, E> {
    let file = File { source, bookmark: Cell::new((0, 1)) };
    let text = source.text.as_str();
    let problem_at = |offset, message: &str| source.problem(source.line_at(offset), message);
    if text.trim().is_empty() {
        return Err(Problem::in_file(&source.name, "the file is empty").into());
    }
    if !text.trim_start().starts_with('<') {
        check_json_size(text).map_err(|(offset, why)| problem_at(offset, &why))?;
        let root = serde_json::from_str(text)
            .map_err(|error| source.problem(error.line().max(1), format!("bad JSON: {error}")))?;
        return read(Node::json(&file, root)?);
    }
    // Old versions of Tiled name a DTD, but none declares entities, which can expand enormously.
    if let Some(offset) = text.find("<!ENTITY") {
        return Err(problem_at(offset, "XML entity declarations are not supported").into());
    }
    // The parser sets memory aside for each of these signs before it reads anything.
    let mut signs = text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'<' | b'='));
    if let Some((offset, _)) = signs.nth(MAX_NODES as usize) {
        return Err(problem_at(offset, &too_many("tags and attributes")).into());
    }
    let options =
        roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
    let xml = roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        source.problem(error.pos().row.max(1) as usize, format!("bad XML: {error}"))
    })?;
    if let Some(deep) = xml.descendants().find(|node| node.ancestors().nth(MAX_DEPTH).is_some()) {
        return Err(problem_at(deep.range().start, &too_deep()).into());
    }
    read(Node::xml(&file, xml.root_element()))
}

fn too_deep() -> String {
    format!("this is nested more than {MAX_DEPTH} deep")
}

fn too_many(what: &str) -> String {
    format!("a file may have {MAX_NODES} {what}")
}

fn check_json_size(text: &str) -> Result<(), (usize, String)> {
    let (mut depth, mut nodes, mut keys, mut in_string) = (0, 0, 0, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' if depth == MAX_DEPTH => return Err((offset, too_deep())),
            b'[' | b'{' if nodes == MAX_NODES => {
                return Err((offset, too_many("objects and lists")));
            }
            b'[' | b'{' => (depth, nodes) = (depth + 1, nodes + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b':' if keys == MAX_NODES => return Err((offset, too_many("keys"))),
            b':' => keys += 1,
            _ => {}
        }
    }
    Ok(())
}

impl<'a> Node<'a> {
    fn xml(file: &'a File<'a>, element: roxmltree::Node<'a, 'a>) -> Self {
        Self { file, offset: element.range().start, body: Body::Xml(element) }
    }

    fn json(file: &'a File<'a>, value: &'a RawValue) -> Result<Self, Problem> {
        let source = file.source;
        let offset = value.get().as_ptr().addr() - source.text.as_ptr().addr();
        let members = serde_json::from_str(value.get())
            .map_err(|_| source.problem(source.line_at(offset), "expected a JSON object here"))?;
        Ok(Self { file, offset, body: Body::Json(members) })
    }

    pub(super) fn source(&self) -> &'a Source {
        self.file.source
    }

    pub(super) fn budget(&self) -> &'a Budget {
        &self.file.source.loader.budget
    }

    pub(super) fn line(&self) -> usize {
        let (from, line) = self.file.bookmark.get();
        let between = &self.source().text.as_bytes()[from.min(self.offset)..from.max(self.offset)];
        let ends = between.iter().filter(|&&byte| byte == b'\n').count();
        let line = if from < self.offset { line + ends } else { line - ends };
        self.file.bookmark.set((self.offset, line));
        line
    }

    pub(super) fn problem(&self, message: impl Display) -> Problem {
        self.source().problem(self.line(), message)
    }

    pub(super) fn is_xml(&self) -> bool {
        matches!(self.body, Body::Xml(_))
    }

    /// An element's name or an object's `type`, in lower case.
    pub(super) fn tag(&self) -> String {
        match &self.body {
            Body::Xml(element) => element.tag_name().name().to_lowercase(),
            Body::Json(_) => self.string("type").to_lowercase(),
        }
    }

    /// The text directly inside an element.
    pub(super) fn content(&self) -> Cow<'a, str> {
        let Body::Xml(element) = &self.body else { return "".into() };
        element.children().filter(|it| it.is_text()).filter_map(|it| it.text()).collect()
    }

    /// The names of an object's members.
    pub(super) fn keys(&self) -> Vec<&str> {
        let Body::Json(members) = &self.body else { return Vec::new() };
        members.keys().map(String::as_str).collect()
    }

    fn member(&self, key: &str) -> Option<&'a RawValue> {
        let Body::Json(members) = &self.body else { return None };
        let similar = || Some(members.iter().find(|it| it.0.eq_ignore_ascii_case(key))?.1);
        members.get(key).or_else(similar).copied().filter(|value| value.get() != "null")
    }

    /// An attribute, or a member: a string's value, and anything else as it is written.
    pub(super) fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        if let Body::Xml(element) = &self.body {
            let found = element.attributes().find(|it| it.name().eq_ignore_ascii_case(key));
            return found.map(|attribute| attribute.value().into());
        }
        let written = self.member(key)?.get();
        let string = written.starts_with('"').then(|| serde_json::from_str::<String>(written).ok());
        Some(string.flatten().map_or(written.into(), Cow::Owned))
    }

    /// As [`text`](Self::text), but trimmed, and empty if absent.
    pub(super) fn string(&self, key: &str) -> String {
        self.text(key).unwrap_or_default().trim().into()
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<f64>, Problem> {
        self.text(key).map(|text| self.parse_number(key, &text)).transpose()
    }

    pub(super) fn parse_number(&self, key: &str, text: &str) -> Result<f64, Problem> {
        let number = text.trim().parse().ok().filter(|it: &f64| it.abs() <= MAX_NUMBER);
        number
            .ok_or_else(|| self.problem(format!("`{key}` must be a number, not {}", quoted(text))))
    }

    /// Two numbers, each zero if absent.
    pub(super) fn pair(&self, x: &str, y: &str) -> Result<[f64; 2], Problem> {
        Ok([self.number(x)?.unwrap_or(0.0), self.number(y)?.unwrap_or(0.0)])
    }

    /// A whole number that is required, and at least 1.
    pub(super) fn size(&self, key: &str) -> Result<f64, Problem> {
        let size = self.number(key)?.ok_or_else(|| self.problem(format!("`{key}` is missing")))?;
        if size < 1.0 || size.fract() != 0.0 {
            return Err(self.problem(format!("`{key}` must be a whole number from 1, not {size}")));
        }
        Ok(size)
    }

    /// The child elements with one of `tags`, or the objects in the member `key`.
    pub(super) fn list(&self, tags: &[&str], key: &str) -> Result<Vec<Self>, Problem> {
        if let Body::Xml(element) = &self.body {
            let is_wanted = |child: &roxmltree::Node<'_, '_>| {
                tags.iter().any(|tag| child.tag_name().name().eq_ignore_ascii_case(tag))
            };
            let children = element.children().filter(is_wanted);
            return Ok(children.map(|child| Self::xml(self.file, child)).collect());
        }
        let Some(list) = self.member(key) else { return Ok(Vec::new()) };
        let refuse = || self.problem(format!("`{key}` must be a list of objects"));
        if !list.get().trim_start_matches('[').trim_start().starts_with(['{', ']']) {
            return Err(refuse());
        }
        // Counted first, which takes no memory.
        let counted: Vec<IgnoredAny> = serde_json::from_str(list.get()).map_err(|_| refuse())?;
        if counted.len() > MAX_LIST {
            return Err(self.problem(format!("`{key}` may list {MAX_LIST} objects")));
        }
        let items: Vec<&RawValue> = serde_json::from_str(list.get()).map_err(|_| refuse())?;
        items.into_iter().map(|item| Self::json(self.file, item)).collect()
    }

    /// The child element or the object with this name.
    pub(super) fn child(&self, name: &str) -> Option<Self> {
        match &self.body {
            Body::Xml(_) => self.list(&[name], name).ok()?.into_iter().next(),
            Body::Json(_) => {
                let object = self.member(name).filter(|value| value.get().starts_with('{'))?;
                Self::json(self.file, object).ok()
            }
        }
    }

    /// Reads the file that this node names, such as a tileset.
    pub(super) fn linked(&self, what: &str, written: &str) -> Result<Source, Problem> {
        self.source().beside(written, MAX_MAP_MIB).unwrap_or_else(|path| {
            Err(self.problem(format!("the {what} `{}` is missing", path.display())))
        })
    }
}
