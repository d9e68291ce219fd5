//! The two forms of libpq's connection strings: a URL, and `keyword=value` pairs.
//!
//! An error here ends the sentence "the database URL …". It quotes nothing, since any part of a
//! malformed string may be the password.

use percent_encoding::percent_decode_str;

/// Keywords with their values, in the order given.
pub(super) type Pairs = Vec<(String, String)>;

const UNKNOWN_FORM: &str = "must begin with postgres:// or sqlite:, or be keyword=value pairs";
const AMBIGUOUS: &str = "is ambiguous; percent-encode any of / ? # @ & in the password";

pub(super) fn parse(text: &str) -> Result<Pairs, &'static str> {
    let text = text.trim();
    match text.split_once("://") {
        Some(("postgres" | "postgresql", rest)) => url(rest),
        _ => keywords(text),
    }
}

/// `USER:PASSWORD@HOST:PORT/NAME?KEYWORD=VALUE&…`, of which every part is optional. It is not a
/// URL by the web's rules, which need a host after a user, and read `+` as a space.
fn url(text: &str) -> Result<Pairs, &'static str> {
    let (login, rest) = split_login(text);
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (address, name) = rest.split_once('/').unwrap_or((rest, ""));
    // Part of the password would otherwise be taken for the host or the name, and printed.
    let login_has_query = login.split_once('?').is_some_and(|(_, query)| query.contains('='));
    if login_has_query || rest.contains(['@', '#']) {
        return Err(AMBIGUOUS);
    }
    let (host, port) = match address.rsplit_once(':') {
        Some((host, port)) if !port.contains([']', ',']) => (host, port),
        _ => (address, ""),
    };
    let host = host.trim_start_matches('[').trim_end_matches(']');
    let parts =
        [("user", user), ("password", password), ("host", host), ("port", port), ("dbname", name)];
    let mut pairs = Vec::new();
    for (keyword, value) in parts.into_iter().filter(|(_, value)| !value.is_empty()) {
        pairs.push((keyword.to_owned(), decode(value)?));
    }
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (keyword, value) = pair.split_once('=').ok_or(AMBIGUOUS)?;
        pairs.push((decode(keyword)?, decode(value)?));
    }
    Ok(pairs)
}

/// The login ends at the last `@` before the host, so a password may hold one.
fn split_login(text: &str) -> (&str, &str) {
    let head = text.split('/').next().unwrap_or_default();
    let Some(first) = head.find('@') else { return ("", text) };
    let end = head[first..].find('?').map_or(head.len(), |query| first + query);
    let last = head[..end].rfind('@').unwrap_or(first);
    (&text[..last], &text[last + 1..])
}

fn decode(text: &str) -> Result<String, &'static str> {
    match percent_decode_str(text).decode_utf8() {
        Ok(text) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err("has a percent-encoded part that is not text; write a % itself as %25"),
    }
}

/// `host=db password='two words'`, where a backslash escapes the next character.
fn keywords(mut text: &str) -> Result<Pairs, &'static str> {
    let mut pairs = Vec::new();
    loop {
        let (keyword, rest) = text.split_once('=').ok_or(UNKNOWN_FORM)?;
        let (keyword, rest) = (keyword.trim(), rest.trim_start());
        if !is_keyword(keyword) {
            return Err(UNKNOWN_FORM);
        }
        let quoted = rest.strip_prefix('\'');
        let (mut letters, mut value) = (quoted.unwrap_or(rest).chars(), String::new());
        loop {
            match (letters.next(), quoted.is_some()) {
                (None, true) => return Err("has a quote that is not closed"),
                (None, false) | (Some('\''), true) => break,
                (Some(space), false) if space.is_whitespace() => break,
                (Some('\\'), _) => value.extend(letters.next()),
                (Some(letter), _) => value.push(letter),
            }
        }
        pairs.push((keyword.to_owned(), value));
        text = letters.as_str().trim_start();
        if text.is_empty() {
            return Ok(pairs);
        }
    }
}

pub(super) fn is_keyword(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it))
}
