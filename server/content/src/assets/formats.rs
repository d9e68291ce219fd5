//! Tells images and sounds by their bytes, so that no other file is served under such a name.

use imagesize::ImageType;

const MAX_SIDE: usize = 16_384;
/// A browser holds four bytes for each.
const MAX_PIXELS: usize = 1 << 26;
const CUT_SHORT: &str = "is damaged or cut short";

/// What a file is wanted as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Image,
    Sound,
    Font,
    Style,
    Module,
    /// Aseprite's JSON.
    Atlas,
}

impl Medium {
    /// By a path's extension.
    pub(crate) fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "png" | "jpg" | "jpeg" | "gif" | "webp" | "bmp" | "svg" => Self::Image,
            "ogg" | "oga" | "opus" | "wav" | "mp3" | "m4a" | "flac" => Self::Sound,
            "woff" | "woff2" | "ttf" | "otf" => Self::Font,
            "css" => Self::Style,
            "js" | "mjs" => Self::Module,
            "json" => Self::Atlas,
            _ => return None,
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Image => "image",
            Self::Sound => "sound",
            Self::Font => "font",
            Self::Style => "style sheet",
            Self::Module => "module",
            Self::Atlas => "sprite description",
        }
    }
}

pub(super) fn content_type(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "png" => "image/png",
        "jpg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "bmp" => "image/bmp",
        "svg" => "image/svg+xml",
        "ogg" => "audio/ogg",
        "wav" => "audio/wav",
        "mp3" => "audio/mpeg",
        "m4a" => "audio/mp4",
        "flac" => "audio/flac",
        "woff" => "font/woff",
        "woff2" => "font/woff2",
        "ttf" => "font/ttf",
        "otf" => "font/otf",
        "json" => "application/json",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        _ => return None,
    })
}

/// The extension that a file is served with, and its size if it is an image.
pub(crate) fn identify(medium: Medium, bytes: &[u8]) -> Result<(&'static str, [u32; 2]), String> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err("is only a pointer of Git LFS; run `git lfs pull`".into());
    }
    let extension = match medium {
        Medium::Image => return image(bytes),
        Medium::Sound => sound(bytes)?,
        Medium::Font => match bytes.first_chunk() {
            Some(b"wOFF") => "woff",
            Some(b"wOF2") => "woff2",
            Some(b"OTTO") => "otf",
            Some(b"\0\x01\0\0" | b"true") => "ttf",
            _ => return Err("is not a WOFF, TrueType or OpenType font".into()),
        },
        Medium::Style => "css",
        Medium::Module => "js",
        Medium::Atlas => "json",
    };
    Ok((extension, [0, 0]))
}

fn image(bytes: &[u8]) -> Result<(&'static str, [u32; 2]), String> {
    let (extension, is_whole) = match imagesize::image_type(bytes) {
        Ok(ImageType::Png) => ("png", is_whole_png(bytes)),
        Ok(ImageType::Jpeg) => ("jpg", bytes.windows(2).any(|marker| marker == b"\xff\xd9")),
        Ok(ImageType::Gif) => ("gif", bytes.iter().rfind(|&&byte| byte != 0) == Some(&b';')),
        Ok(ImageType::Webp) => ("webp", has_length(bytes, 4, 8)),
        Ok(ImageType::Bmp) => ("bmp", has_length(bytes, 2, 0)),
        _ => {
            let size = svg_size(bytes).ok_or("is not a PNG, JPEG, GIF, WebP, BMP or SVG image")?;
            return Ok(("svg", checked(size)?));
        }
    };
    let size = imagesize::blob_size(bytes).map_err(|_| CUT_SHORT)?;
    // A BMP whose rows run downwards gives its height as negative.
    let height =
        if extension == "bmp" { (size.height as i32).unsigned_abs() as usize } else { size.height };
    let size = checked([size.width, height])?;
    if is_whole { Ok((extension, size)) } else { Err(CUT_SHORT.into()) }
}

fn checked([width, height]: [usize; 2]) -> Result<[u32; 2], String> {
    if width == 0 || height == 0 {
        return Err("has no width or no height".into());
    } else if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
        return Err(format!(
            "is too large at {width} × {height}: an image may have {MAX_SIDE} pixels a side, and \
             {MAX_PIXELS} in all"
        ));
    }
    Ok([width as u32, height as u32])
}

/// Whether it has pixels and an end, and the chunks that matter have the right sums.
fn is_whole_png(bytes: &[u8]) -> bool {
    let (mut rest, mut has_pixels) = (bytes.get(8..).unwrap_or_default(), false);
    let mut next = || {
        let (length, after) = rest.split_first_chunk()?;
        let length = (u32::from_be_bytes(*length) as usize).checked_add(4)?;
        let (chunk, after) = after.split_at_checked(length)?;
        let (sum, after) = after.split_first_chunk()?;
        rest = after;
        let mut crc = flate2::Crc::new();
        crc.update(chunk);
        let is_optional = chunk[0].is_ascii_lowercase();
        (is_optional || crc.sum() == u32::from_be_bytes(*sum)).then_some(&chunk[..4])
    };
    while let Some(name) = next() {
        has_pixels |= name == b"IDAT";
        if name == b"IEND" {
            return has_pixels;
        }
    }
    false
}

/// Whether the file is as long as the number at `at` says, which leaves out `header` bytes.
fn has_length(bytes: &[u8], at: usize, header: usize) -> bool {
    let length = bytes.get(at..).and_then(|rest| rest.first_chunk().copied());
    // What was written to a pipe could not go back to fill it in.
    let length = length.map(u32::from_le_bytes).map(|it| if it == u32::MAX { 0 } else { it });
    length.is_some_and(|length| length as usize + header <= bytes.len())
}

fn svg_size(bytes: &[u8]) -> Option<[usize; 2]> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Only the opening tag is parsed, so that no depth of nesting matters.
    let tag = &text[text.find("<svg")?..];
    let tag = format!("{}/>", tag[..tag.find('>')?].trim_end_matches('/'));
    let document = roxmltree::Document::parse(&tag).ok()?;
    let root = document.root_element();
    let before = text[..text.find("<svg")?].trim_start();
    let is_svg = before.is_empty() || before.starts_with("<?xml") || before.starts_with("<!");
    let view = root.attribute("viewBox").unwrap_or_default().split([' ', ',']);
    let view: Vec<f64> = view.filter_map(|number| number.parse().ok()).collect();
    let side = |name, index: usize| {
        let given = root.attribute(name).and_then(|it| it.trim_end_matches("px").parse().ok());
        given.or(view.get(index).copied()).unwrap_or(0.0).round() as usize
    };
    is_svg.then(|| [side("width", 2), side("height", 3)])
}

fn sound(bytes: &[u8]) -> Result<&'static str, String> {
    let (extension, is_whole) = match bytes {
        [b'O', b'g', b'g', b'S', ..] => ("ogg", is_whole_ogg(bytes)),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => {
            // Many tools count the header in the length.
            ("wav", has_length(bytes, 4, 0))
        }
        [b'f', b'L', b'a', b'C', ..] => ("flac", true),
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => ("m4a", true),
        // Not 0xfe, which would be the byte order mark of a text.
        [b'I', b'D', b'3', 2..=4, ..] | [0xff, 0xe2..=0xfd, ..] => ("mp3", true),
        _ => return Err("is not an Ogg, WAV, MP3, M4A or FLAC sound".into()),
    };
    if is_whole { Ok(extension) } else { Err(CUT_SHORT.into()) }
}

/// Whether no page is cut off. Tags may follow the last.
fn is_whole_ogg(mut rest: &[u8]) -> bool {
    const HEADER: usize = 27;
    while rest.starts_with(b"OggS") {
        let table = rest.get(HEADER - 1).and_then(|&count| rest[HEADER..].get(..count.into()));
        let length = |table: &[u8]| table.iter().map(|&it| usize::from(it) + 1).sum::<usize>();
        match table.and_then(|table| rest.get(HEADER + length(table)..)) {
            Some(after) => rest = after,
            None => return false,
        }
    }
    true
}
