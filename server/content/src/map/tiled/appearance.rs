//! Whether a layer or an object is shown, and how strongly.

use crate::map::art::Colour;
use crate::map::document::Node;
use crate::map::marker::is_true;

#[derive(Clone, Copy)]
pub(super) struct Appearance {
    /// It is 0 for what is hidden.
    pub(super) opacity: f64,
    pub(super) tint: Option<Colour>,
}

impl Appearance {
    pub(super) const PLAIN: Self = Self { opacity: 1.0, tint: None };

    /// That of a layer within a group that has this one.
    pub(super) fn within(self, layer: &Node<'_>) -> Self {
        let opacity = layer.number("opacity").ok().flatten().unwrap_or(1.0).clamp(0.0, 1.0);
        let (tint, alpha) = Colour::parse(&layer.string("tintcolor")).unzip();
        let shown = f64::from(is_visible(layer).unwrap_or(true));
        Self {
            opacity: self.opacity * opacity * alpha.unwrap_or(1.0) * shown,
            tint: self.tint.into_iter().chain(tint).reduce(Colour::times),
        }
    }
}

/// `None` if it does not say.
pub(super) fn is_visible(node: &Node<'_>) -> Option<bool> {
    node.text("visible").map(|text| is_true(text.trim()))
}
