//! The names that a game gives to things. They match in any letter case.

/// Characters in a name.
pub(crate) const MAX_NAME: usize = 64;

pub(crate) fn same(one: &str, other: &str) -> bool {
    let lower = |name| str::chars(name).flat_map(char::to_lowercase);
    lower(one).eq(lower(other))
}

pub(crate) fn position(names: &[impl AsRef<str>], wanted: &str) -> Option<usize> {
    names.iter().position(|name| same(name.as_ref(), wanted))
}

pub(crate) fn is_plain_line(text: &str, most: usize) -> bool {
    (1..=most).contains(&text.chars().count()) && !text.contains(char::is_control)
}

/// Any text, cut down to a name.
pub(crate) fn tidied(text: &str) -> String {
    text.chars().take(MAX_NAME).map(|it| if it.is_control() { ' ' } else { it }).collect()
}
