//! An image that is cut into frames.

use serde_json::{Map, Value};

use super::animation::{Animations, Frame, MAX_FRAMES, Name, too_many};
use crate::assets::Image;
use crate::problem::quoted;

/// In seconds.
pub(super) const USUAL_FRAME: f64 = 0.125;

/// What a sprite's file holds.
pub(super) struct Sheet {
    pub(super) image: Image,
    /// That of a whole frame.
    pub(super) size: [u32; 2],
    /// What a look's numbers count. There is at least one.
    pub(super) frames: Vec<Frame>,
    /// By direction, the frames that they count instead.
    pub(super) lines: Vec<(String, Vec<Frame>)>,
    /// Those that the file itself names.
    pub(super) tags: Animations,
}

/// Cuts an image into a grid, as a look says.
pub(super) fn cut(image: Image, look: &Map<String, Value>) -> Result<Sheet, String> {
    let whole = [image.width, image.height];
    let pixels = |key| match look.get(key) {
        Some(value) => whole_number(value).ok_or(format!("`{key}` must be a number of pixels")),
        None => Ok(0),
    };
    let (margin, spacing) = (pixels("margin")?, pixels("spacing")?);
    let size = look.get("frame").map_or(Ok(whole), frame_size)?;
    let fit = |axis: usize| (whole[axis] + spacing).saturating_sub(margin) / (size[axis] + spacing);
    let (columns, rows) = (fit(0) as usize, fit(1) as usize);
    if columns * rows == 0 {
        let ([width, height], [across, down]) = (whole, size);
        return Err(format!("a frame of {across} × {down} does not fit in {width} × {height}"));
    } else if columns * rows > 16 * MAX_FRAMES {
        return Err(too_many());
    }

    let frame = |index: usize| {
        let corner = |axis: usize, place: usize| margin + place as u32 * (size[axis] + spacing);
        let area = [corner(0, index % columns), corner(1, index / columns), size[0], size[1]];
        Frame { area, offset: [0, 0], seconds: USUAL_FRAME }
    };
    let frames = Vec::from_iter((0..columns * rows).map(frame));
    let mut lines = Vec::new();
    for (index, direction) in directions(look, "columns", columns)? {
        lines.push((direction, frames[index..].iter().copied().step_by(columns).collect()));
    }
    for (index, direction) in directions(look, "rows", rows)? {
        lines.push((direction, frames[index * columns..][..columns].to_vec()));
    }
    Ok(Sheet { image, size, frames, lines, tags: Animations::new() })
}

fn whole_number(value: &Value) -> Option<u32> {
    let number = value.as_f64().filter(|it| it.fract() == 0.0 && (0.0..65_536.0).contains(it));
    number.map(|number| number as u32)
}

fn frame_size(value: &Value) -> Result<[u32; 2], String> {
    let sides = match value.as_str() {
        Some(text) => {
            let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
            [width, height].map(|side| side.trim().parse::<u16>().ok().map(u32::from))
        }
        None => [whole_number(value); 2],
    };
    match sides {
        [Some(width @ 1..), Some(height @ 1..)] => Ok([width, height]),
        _ => Err("`frame` must be a size in pixels, such as 16 or \"16x24\"".into()),
    }
}

/// Which of the `count` columns or rows faces which way. A `-` skips one.
fn directions(
    look: &Map<String, Value>,
    key: &str,
    count: usize,
) -> Result<Vec<(usize, String)>, String> {
    let hint = format!("`{key}` must list directions, such as \"down up left right\"");
    let text = match look.get(key) {
        None | Some(Value::Bool(false)) => "",
        Some(value) => value.as_str().ok_or(&hint)?,
    };
    let words = text.split([' ', ',']).filter(|word| !word.is_empty()).enumerate();
    let direction = |(index, word)| match Name::parse(word) {
        name if !name.state.is_empty() => Err(format!("{hint}, and {} is not one", quoted(word))),
        _ if index >= count => Err(format!("it has only {count} `{key}` at this size of `frame`")),
        name => Ok((index, name.direction)),
    };
    words.filter(|&(_, word)| word != "-").map(direction).collect()
}
