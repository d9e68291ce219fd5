//! Line plots as SVG. The page's style sheet gives the colours.

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 230.0;
const LEFT: f64 = 48.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 40.0;
/// Above this many points, a dot on each would hide the line.
const MAX_DOTS: usize = 40;

/// Its words are the program's own, and so need no escaping.
pub(super) struct Plot {
    pub(super) title: &'static str,
    pub(super) x_label: &'static str,
    /// The part from 0 to this x is shaded.
    pub(super) shaded: f64,
    /// Stretches of x that are marked as bad.
    pub(super) outages: Vec<[f64; 2]>,
    /// Each line's name and points.
    pub(super) lines: Vec<(&'static str, Vec<[f64; 2]>)>,
}

impl Plot {
    pub(super) fn html(&self) -> String {
        let Self { title, x_label, .. } = self;
        let points = || self.lines.iter().flat_map(|(_, points)| points);
        let [across, up] = [0, 1].map(|axis| Axis::up_to(points().map(|point| point[axis])));
        let x = |value| LEFT + across.share(value) * (RIGHT - LEFT);
        let y = |value| BOTTOM - up.share(value) * (BOTTOM - TOP);

        let (shade, height) = (x(self.shaded).min(RIGHT) - LEFT, BOTTOM - TOP);
        let mut svg =
            format!(r#"<rect x="{LEFT}" y="{TOP}" width="{shade:.1}" height="{height}"/>"#);
        for &[from, to] in &self.outages {
            let (left, width) = (x(from), x(to) - x(from));
            svg += &format!(
                r#"<rect class="outage" x="{left:.2}" y="{TOP}" width="{width:.2}" height="{height}"/>"#
            );
        }
        for mark in up.marks() {
            let (left, at) = (LEFT - 8.0, y(mark));
            svg += &format!(r#"<path d="M{LEFT} {at:.1}H{RIGHT}"/>"#);
            svg += &format!(r#"<text class="y" x="{left}" y="{at:.1}">{mark}</text>"#);
        }
        for mark in across.marks() {
            svg += &format!(r#"<text x="{:.1}" y="{}">{mark}</text>"#, x(mark), BOTTOM + 17.0);
        }
        svg +=
            &format!(r#"<text x="{}" y="{}">{x_label}</text>"#, (LEFT + RIGHT) / 2.0, HEIGHT - 5.0);

        let mut legend = String::new();
        for (index, (name, points)) in self.lines.iter().enumerate() {
            let placed = || points.iter().map(|point| (x(point[0]), y(point[1])));
            let line: String = placed().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
            svg += &format!(r#"<g class="line{index}"><polyline points="{line}"/>"#);
            for (x, y) in placed().filter(|_| points.len() <= MAX_DOTS) {
                svg += &format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.5"/>"#);
            }
            svg += "</g>";
            if !name.is_empty() {
                legend += &format!(r#" <span class="line{index}">{name}</span>"#);
            }
        }
        format!(
            "<figure><figcaption>{title}{legend}</figcaption>\
             <svg viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{title}\">{svg}</svg>\
             </figure>\n"
        )
    }
}

/// From zero, in at most five steps of 1, 2 or 5 times a power of ten.
struct Axis {
    step: f64,
    steps: u32,
}

impl Axis {
    fn up_to(values: impl Iterator<Item = f64>) -> Self {
        let most = values.fold(1.0, f64::max);
        let power = 10_f64.powf((most / 5.0).log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|step| 5.0 * step * power >= most);
        let step = step.unwrap_or(10.0) * power;
        Self { step, steps: (most / step).ceil() as u32 }
    }

    fn share(&self, value: f64) -> f64 {
        value / (self.step * f64::from(self.steps))
    }

    fn marks(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|index| (f64::from(index) * self.step * 10.0).round() / 10.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_have_round_marks_and_hold_every_value() {
        let marks = |most: f64| Vec::from_iter(Axis::up_to([most].into_iter()).marks());
        assert_eq!(marks(0.0), [0.0, 0.2, 0.4, 0.6, 0.8, 1.0]);
        assert_eq!(marks(20.1), [0.0, 5.0, 10.0, 15.0, 20.0, 25.0]);
        assert_eq!(marks(3000.0), [0.0, 1000.0, 2000.0, 3000.0]);
    }
}
