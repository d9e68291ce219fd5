//! A room as text, from which another process can go on with it.
//!
//! It is a stored format. Everything in it goes by name, so that it fits a new binary and a changed
//! game. A new field needs a default. Any other change needs a new [version](Image::VERSION), with a
//! migration in [`Image::parse`].

use std::fmt;
use std::sync::Arc;

use pincer_protocol::EntityId;
use serde::{Deserialize, Serialize};

use crate::limits::MAX_IMAGE_BYTES;
use crate::script::ScriptImage;
use crate::state::StateImage;
use crate::{Opening, SeatId};

/// What [`Room::image`](crate::Room::image) makes. Clones share it.
#[derive(Clone)]
pub struct Image(Arc<(String, Contents)>);

#[derive(Serialize, Deserialize)]
pub(crate) struct Contents {
    pub(crate) version: u32,
    pub(crate) room: StateImage,
    pub(crate) script: Option<ScriptImage>,
}

/// A player who has a hero in an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageSeat<'a> {
    /// The seat that the hero will have.
    pub seat: SeatId,
    /// The hero.
    pub hero: EntityId,
    /// The player's id.
    pub player: &'a str,
    /// Which of the player's characters it is.
    pub slot: u8,
    /// Whether the id is one that the server made up.
    pub is_guest: bool,
    /// Whether the player had lost their connection already.
    pub is_away: bool,
}

/// Why a room cannot be made into an image, or an image into a room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageError(pub(crate) String);

impl Image {
    /// The version of the format that this release writes.
    pub const VERSION: u32 = 1;

    pub(crate) fn new(contents: Contents) -> Result<Self, ImageError> {
        let image = Self::write(contents);
        check_size(image.as_str()).map(|()| image)
    }

    /// Reads what [`Image::as_str`] gave, in this release or an earlier one.
    pub fn parse(text: &str) -> Result<Self, ImageError> {
        #[derive(Deserialize)]
        struct Label {
            version: u32,
        }

        check_size(text)?;
        let Label { version } = serde_json::from_str(text).map_err(ImageError::damaged)?;
        if version != Self::VERSION {
            let newest = Self::VERSION;
            return Err(ImageError(format!(
                "the room's image has version {version}, and this release reads up to {newest}"
            )));
        }
        let reader = &mut serde_json::Deserializer::from_str(text);
        let contents: Contents =
            serde_path_to_error::deserialize(reader).map_err(ImageError::damaged)?;
        contents.room.check().map_err(ImageError::damaged)?;
        Ok(Self(Arc::new((text.into(), contents))))
    }

    /// The JSON to store.
    pub fn as_str(&self) -> &str {
        &self.0.0
    }

    /// The room's code.
    pub fn code(&self) -> &str {
        &self.contents().room.code
    }

    /// The name of its mode.
    pub fn mode(&self) -> &str {
        &self.contents().room.mode
    }

    /// What to [restore](crate::Room::restore) it with, once the caller has added the date.
    pub fn opening(&self) -> Opening {
        self.contents().room.opening()
    }

    /// Its players. Spectators are not kept.
    pub fn seats(&self) -> impl Iterator<Item = ImageSeat<'_>> {
        self.contents().room.seats.iter().map(|it| ImageSeat {
            seat: it.seat,
            hero: it.hero,
            player: &it.player,
            slot: it.slot,
            is_guest: it.is_guest,
            is_away: it.is_away,
        })
    }

    /// The same room with its seats renamed, each to a name of its own.
    pub fn with_seats(&self, mut rename: impl FnMut(SeatId) -> SeatId) -> Self {
        let mut contents: Contents =
            serde_json::from_str(self.as_str()).expect("an image reads what it writes");
        contents.room.seats.iter_mut().for_each(|it| it.seat = rename(it.seat));
        Self::write(contents)
    }

    pub(crate) fn contents(&self) -> &Contents {
        &self.0.1
    }

    fn write(contents: Contents) -> Self {
        Self(Arc::new((serde_json::to_string(&contents).expect("keys are strings"), contents)))
    }
}

fn check_size(text: &str) -> Result<(), ImageError> {
    if text.len() >= MAX_IMAGE_BYTES {
        let (has, most) = (text.len() >> 20, MAX_IMAGE_BYTES >> 20);
        return Err(ImageError(format!(
            "the room's image has {has} MiB, and must be under {most}"
        )));
    }
    Ok(())
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Image({}, {} bytes)", self.code(), self.as_str().len())
    }
}

impl ImageError {
    pub(crate) fn damaged(cause: impl fmt::Display) -> Self {
        Self(format!("the room's image is damaged: {cause}"))
    }
}

impl fmt::Display for ImageError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for ImageError {}
