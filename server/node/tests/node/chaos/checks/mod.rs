//! What must hold, whatever goes wrong. Each failure's message begins with the rule that broke.

pub(super) mod bodies;
pub(super) mod coins;
pub(super) mod letters;
pub(super) mod replay;
pub(super) mod views;
