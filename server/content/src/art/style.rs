//! A game's style sheet, whose `url()`s name more assets.

use super::find::beside;
use crate::assets::Medium;
use crate::source::Source;

/// Serves it with an id in place of each path, and returns its own.
pub(super) fn serve(
    source: &Source,
    path: &str,
    warn: &mut impl FnMut(String),
) -> Result<String, String> {
    let text = source.description(Medium::Style, path)?;
    let (mut served, mut rest) = (String::new(), text.as_str());
    while let Some((before, written, after)) = next_url(rest) {
        served.push_str(before);
        rest = after;
        let (file, fragment) = written.split_at(written.find(['?', '#']).unwrap_or(written.len()));
        if file.is_empty() || file.starts_with('/') || file.contains(':') {
            served.push_str(written);
            continue;
        }
        let medium = Medium::of(file).filter(|&it| it == Medium::Font).unwrap_or(Medium::Image);
        match source.asset(medium, &beside(path, &file.replace("%20", " "))) {
            Ok(id) => served.extend([&id, fragment]),
            Err(fault) => {
                served.push_str(written);
                warn(fault);
            }
        }
    }
    served.push_str(rest);
    source.serve(served.into(), "css").map_err(|cause| format!("the style sheet {cause}"))
}

/// The text before the first address that is not in a comment, that address, and the rest.
fn next_url(css: &str) -> Option<(&str, &str, &str)> {
    let mut at = 0;
    loop {
        at += css[at..].find(['/', 'u', 'U'])?;
        if css[at..].starts_with("/*") {
            at += 2 + css[at + 2..].find("*/")? + 1;
        } else if css.get(at..at + 4).is_some_and(|it| it.eq_ignore_ascii_case("url(")) {
            let inner = css[at + 4..].trim_start();
            let quote = inner.chars().next().filter(|first| matches!(first, '"' | '\''));
            let inner = &inner[usize::from(quote.is_some())..];
            let written = inner[..inner.find(quote.unwrap_or(')'))?].trim_end();
            return Some((&css[..css.len() - inner.len()], written, &inner[written.len()..]));
        }
        at += 1;
    }
}
