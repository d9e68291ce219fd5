//! From a path that a user wrote to an asset.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use crate::assets::{Found, Image, MAX_ASSET_MIB, Medium, identify};
use crate::files::{find_file, find_text, tidy};
use crate::source::{Source, normalised};

/// Characters of a path that a message repeats.
const MAX_SHOWN: usize = 256;
const OUTSIDE: &str = "is outside the game's folder";

/// Where a file may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// A map's editor keeps its images wherever the artist does.
    Anywhere,
    /// In the game's folder, or among the images of its maps.
    Game,
}

impl Source {
    /// An image that this map or tileset names. An error is a sentence for a warning.
    pub(crate) fn image(&self, written: &str) -> Result<Image, String> {
        self.image_within(Reach::Anywhere, written)
    }

    /// Serves a description that was made while loading, and returns its id.
    pub(crate) fn generate(&self, json: &impl Serialize) -> Result<String, String> {
        let bytes = serde_json::to_vec(json).map_err(|error| error.to_string())?;
        self.serve(bytes, "json").map_err(|cause| format!("the description of the art {cause}"))
    }

    pub(super) fn serve(&self, bytes: Vec<u8>, extension: &str) -> Result<String, String> {
        self.loader.taken.borrow_mut().assets.add(bytes, extension)
    }

    /// The id of a sound, a font, a module or an image that the game names.
    pub(super) fn asset(&self, medium: Medium, written: &str) -> Result<String, String> {
        match self.find(medium, Reach::Game, written) {
            Found::Asset(id, _) => Ok(id),
            other => Err(complaint(medium, written, &other)),
        }
    }

    /// A file that names others, and is not served as it is.
    pub(super) fn description(&self, medium: Medium, written: &str) -> Result<String, String> {
        match self.find(medium, Reach::Game, written) {
            Found::Text(text) => Ok(text),
            other => Err(complaint(medium, written, &other)),
        }
    }

    pub(super) fn image_within(&self, reach: Reach, written: &str) -> Result<Image, String> {
        match self.find(Medium::Image, reach, written) {
            Found::Asset(id, [width, height]) => Ok(Image { id, width, height }),
            other => Err(complaint(Medium::Image, written, &other)),
        }
    }

    fn find(&self, medium: Medium, reach: Reach, written: &str) -> Found {
        let (loader, written) = (&self.loader, written.replace('\\', "/"));
        let parent = |path| Path::parent(Path::new(path)).unwrap_or(Path::new(""));
        let (path, folder) = (tidy(&parent(&self.path).join(&written)), parent(&self.name));
        let taken = &mut *loader.taken.borrow_mut();
        taken.assets.find_with(medium, &path, |assets| {
            let bytes = if let Some((_, text)) = find_text(&loader.in_memory, &path) {
                text.clone().into_bytes()
            } else {
                let file =
                    loader.uses_disk.then(|| find_file(folder, Path::new(&written))).flatten();
                if reach == Reach::Game && !is_within(&loader.folder, file.as_deref(), &path) {
                    return Err(OUTSIDE.into());
                }
                if file.as_deref().is_some_and(|file| is_disguised(medium, file)) {
                    return Err("is a link to a file of another type".into());
                }
                // One that is missing is watched too, since it may yet be saved.
                let place = file.clone().unwrap_or_else(|| folder.join(&written));
                taken.paths.extend(loader.uses_disk.then_some(place));
                read(&file.ok_or("is missing")?)?
            };
            let (extension, size) = identify(medium, &bytes)?;
            let text = || normalised(&encoding_rs::UTF_8.decode(&bytes).0);
            let bytes = match medium {
                Medium::Atlas | Medium::Style => {
                    return assets.spend(bytes.len()).map(|()| Found::Text(text()));
                }
                Medium::Module => text().into_bytes(),
                Medium::Image | Medium::Sound | Medium::Font => bytes,
            };
            Ok(Found::Asset(assets.add(bytes, extension)?, size))
        })
    }
}

/// What `file` calls `written`, as the file that named `file` would call it.
pub(super) fn beside(file: &str, written: &str) -> String {
    let (file, written) = (file.replace('\\', "/"), written.replace('\\', "/"));
    tidy(&Path::new(&file).with_file_name(written))
}

/// A sentence on why what was found is of no use.
fn complaint(medium: Medium, written: &str, found: &Found) -> String {
    let cause = if let Found::Fault(cause) = found { cause } else { "is of another type" };
    format!("the {} `{written:.MAX_SHOWN$}` {cause}", medium.name())
}

/// Links are followed. With no `file`, its `path` from the folder decides.
fn is_within(folder: &Path, file: Option<&Path>, path: &str) -> bool {
    let Some(file) = file else {
        return !Path::new(path).starts_with("..") && !Path::new(path).has_root();
    };
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    real(file).zip(real(folder)).is_some_and(|(file, folder)| file.starts_with(folder))
}

/// No bytes tell code for browsers from a script or a map, so the real file's extension must.
fn is_disguised(medium: Medium, file: &Path) -> bool {
    let real = || file.canonicalize().ok().and_then(|it| Medium::of(&it.to_string_lossy()));
    matches!(medium, Medium::Style | Medium::Module) && real() != Some(medium)
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let (mut bytes, most) = (Vec::new(), MAX_ASSET_MIB << 20);
    let read = File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
    match read {
        Ok(length) if length as u64 > most => Err(format!("is over {MAX_ASSET_MIB} MiB")),
        Ok(_) => Ok(bytes),
        Err(error) => Err(format!("cannot be read: {error}")),
    }
}
