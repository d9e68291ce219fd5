//! A map's objects, with what they take from their templates, tiles and classes.

use std::collections::BTreeMap;

use super::object::{Object, open_template};
use super::picture::Picture;
use super::tileset::Tilesets;
use crate::map::document::Node;
use crate::problem::Problem;

/// An object, and the tile that it shows.
type Shown = (Object, Option<Picture>);

/// The templates that a map has used so far, by their paths as written.
#[derive(Default)]
pub(super) struct Templates(BTreeMap<String, Result<Shown, Problem>>);

impl Templates {
    pub(super) fn read(
        &mut self,
        node: &Node<'_>,
        tilesets: &Tilesets<'_>,
    ) -> Result<Shown, Problem> {
        let template = |path: &str| {
            open_template(node, path, |root, object| {
                let mut own = Tilesets::new(tilesets.classes);
                root.child("tileset").iter().try_for_each(|entry| own.add(entry))?;
                overlaid(Shown::default(), object, &own)
            })
        };
        let base = match node.text("template") {
            Some(path) => {
                self.0.entry(path.to_string()).or_insert_with(|| template(&path)).clone()?
            }
            None => Shown::default(),
        };
        let (mut object, picture) = overlaid(base, node, tilesets)?;
        if let Some(Picture { tile, .. }) = &picture {
            object.properties =
                tile.properties.clone().into_iter().chain(object.properties).collect();
            if object.class.is_empty() {
                object.class.clone_from(&tile.class);
            }
        }
        object.complete(node, tilesets.classes)?;
        Ok((object, picture))
    }
}

fn overlaid(
    (object, picture): Shown,
    node: &Node<'_>,
    tilesets: &Tilesets<'_>,
) -> Result<Shown, Problem> {
    let own = node.number("gid")?.map(|number| tilesets.picture(number as u32));
    Ok((object.overlaid(node, tilesets.classes)?, own.or(picture)))
}
