//! Who may know of whom. A script's [veils](crate::veils) hide single entities, and fog hides all
//! that a team cannot see.

mod eyes;
mod fog;
mod perspective;
mod sight;

pub(crate) use self::fog::Fog;
pub use self::perspective::Perspective;
