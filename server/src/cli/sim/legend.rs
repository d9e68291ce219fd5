//! The key under a picture.

use super::ground::{DOOR, terrains};
use super::shapes::cross;
use super::summary::seconds;
use super::svg::{COLOURS, HIT, ITEM, LINE_HEIGHT, MARGIN, PORTAL, Picture, ZONE, escaped};

/// A generous width for one character.
const CHARACTER_WIDTH: f64 = 6.8;

impl Picture<'_> {
    /// The legend from the line at `top` down, and the height of its last line.
    pub(super) fn legend(&self, width: f64, top: f64) -> (String, f64) {
        let dot = |colour| format!(r#"<circle r="5" fill="{colour}"/>"#);
        let mut keys: Vec<(String, String)> = (COLOURS.into_iter().rev())
            .filter(|&(state, _)| self.shows(state))
            .map(|(state, colour)| (dot(colour), state.map_or("hero", |it| it.name()).into()))
            .collect();
        if self.trails.starts().next().is_some() {
            keys.push((r#"<circle class="start" r="3"/>"#.into(), "start".into()));
        }
        if !self.trails.hits.is_empty() {
            let mark =
                format!(r#"<path stroke="{HIT}" stroke-width="1.5" d="{}"/>"#, cross(0, 0, 3));
            keys.push((mark, "hit".into()));
        }
        let level = self.world.stage().level();
        if self.entities(true).next().is_some() {
            keys.push((format!(r#"<path fill="{ITEM}" d="M0-5l5 5-5 5-5-5z"/>"#), "item".into()));
        }
        let grounds = [
            (DOOR, "door", level.doors.len()),
            (PORTAL, "portal", level.portals.len()),
            (ZONE, "zone", level.zones.len()),
        ];
        for (colour, word, _) in grounds.into_iter().filter(|&(_, _, count)| count > 0) {
            keys.push((format!(r#"<path fill="{colour}" d="M-5-5h10v10h-10z"/>"#), word.into()));
        }
        for (_, name, colour) in terrains(self.game, &level.ground) {
            let mark =
                format!(r#"<path fill="{colour}" fill-opacity=".55" d="M-5-5h10v10h-10z"/>"#);
            keys.push((mark, name.into()));
        }
        if self.game.maps.len() > 1 {
            let frame = r##"<path fill="none" stroke="#8794a6" d="M-5-4h10v8h-10z"/>"##;
            keys.insert(0, (frame.into(), level.name.clone()));
        }
        let clock = r##"<path fill="none" stroke="#8794a6" d="M0-5a5 5 0 1 0 .01 0M0-3v3h2"/>"##;
        keys.push((clock.into(), format!("{} s", seconds(self.world, self.world.tick()))));

        let (mut legend, mut x, mut y) = (String::new(), MARGIN, top);
        for (mark, word) in keys {
            let length = 15.0 + (word.len() as f64 * CHARACTER_WIDTH).round();
            if x + length > width - MARGIN {
                (x, y) = (MARGIN, y + LINE_HEIGHT);
            }
            let (centre, word) = (x + 5.0, escaped(&word));
            legend += &format!(
                "<g transform=\"translate({centre} {y})\">{mark}<text x=\"10\" y=\"4\">{word}</text></g>\n"
            );
            x += length + 10.0;
        }
        (legend, y)
    }
}
