//! The tables of optional keys by which a script changes an entity.

use super::Checked;

/// Defines a struct of optional fields, of which a later one's fill in over an earlier one's.
macro_rules! patch {
    ($(#[$meta:meta])* $name:ident { $($vis:vis $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name {
            $(#[serde(skip_serializing_if = "Option::is_none")] $vis $field: Option<$type>,)*
        }

        impl $name {
            fn merge(&mut self, later: Self) {
                $(self.$field = later.$field.or(self.$field.take());)*
            }
        }
    };
}
pub(super) use patch;

/// Sets `field` if a value was given, and says whether one was.
pub(super) fn set<Given, Field>(
    field: &mut Field,
    given: Option<Given>,
    convert: impl FnOnce(Given) -> Checked<Field>,
) -> Checked<bool> {
    let Some(given) = given else { return Ok(false) };
    *field = convert(given)?;
    Ok(true)
}
