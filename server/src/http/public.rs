//! The game's `public/` folder, and nothing outside it.

use io::ErrorKind::{NotFound, PermissionDenied};
use std::fs::{self, Metadata};
use std::io::{self, SeekFrom};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use axum::body::Body;
use axum::http::header::{
    ACCEPT_RANGES, CACHE_CONTROL, CONTENT_LENGTH, CONTENT_RANGE, CONTENT_TYPE, ETAG, IF_RANGE,
    RANGE,
};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use bytes::BytesMut;
use percent_encoding::percent_decode_str;
use tokio::fs::File;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncSeekExt};

use super::descriptors;
use super::page::{is_cached, with_slash};

const CHUNK: usize = 16 << 10;
const UNREADABLE: &str = "that file cannot be read now; try again soon\n";

/// The response, if the folder has something at this address.
pub(super) async fn serve(folder: &Path, uri: &Uri, request: &HeaderMap) -> Option<Response> {
    let inner = inner_path(uri.path())?;
    let (folder, content_type) = (folder.to_owned(), content_type(&inner));
    let found = tokio::task::spawn_blocking(move || find(&folder, &inner));
    let (path, metadata) = found.await.ok()??;
    if !metadata.is_file() {
        return (metadata.is_dir() && !uri.path().ends_with('/')).then(|| with_slash(uri));
    }

    let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let (size, tag) =
        (metadata.len(), format!("\"{:x}-{:x}\"", modified.as_nanos(), metadata.len()));
    let headers = [(CACHE_CONTROL, "no-cache"), (ETAG, &tag), (ACCEPT_RANGES, "bytes")];
    if is_cached(request, &tag) {
        return Some((StatusCode::NOT_MODIFIED, headers).into_response());
    }
    let part = wanted_part(request, &tag, size);
    let Range { start, end } = part.clone().unwrap_or(0..size);
    let file = match open_at(&path, start).await {
        Ok(file) => file,
        Err(error) if matches!(error.kind(), NotFound | PermissionDenied) => return None,
        // A 404, or the built-in file of the same name, would pass for the truth.
        Err(_) => return Some((StatusCode::SERVICE_UNAVAILABLE, UNREADABLE).into_response()),
    };
    let status = if part.is_some() { StatusCode::PARTIAL_CONTENT } else { StatusCode::OK };
    let range = part.map(|_| [(CONTENT_RANGE, format!("bytes {start}-{}/{size}", end - 1))]);
    let content = [(CONTENT_TYPE, content_type), (CONTENT_LENGTH, (end - start).to_string())];
    Some((status, headers, range, content, stream(file.take(end - start))).into_response())
}

async fn open_at(path: &Path, start: u64) -> io::Result<File> {
    if descriptors::are_short() {
        return Err(io::ErrorKind::ResourceBusy.into());
    }
    let mut file = File::open(path).await?;
    file.seek(SeekFrom::Start(start)).await?;
    Ok(file)
}

/// The file that an address names, if every part of that is a plain name.
fn inner_path(address: &str) -> Option<PathBuf> {
    let decoded = percent_decode_str(address.strip_prefix('/')?).decode_utf8().ok()?;
    let mut path = PathBuf::new();
    let mut names = decoded.split('/').peekable();
    while let Some(name) = names.next() {
        match name {
            "" if names.peek().is_none() => path.push("index.html"),
            "" => return None,
            // The first two are separators on Windows.
            _ if name.contains(['\\', ':', '\0']) => return None,
            _ => path.push(name),
        }
    }
    is_plain(&path).then_some(path)
}

/// Follows links, but only to what could have been asked for by its own name.
fn find(folder: &Path, inner: &Path) -> Option<(PathBuf, Metadata)> {
    let folder = folder.canonicalize().ok()?;
    let path = folder.join(inner).canonicalize().ok()?;
    let metadata = fs::metadata(&path).ok()?;
    is_plain(path.strip_prefix(folder).ok()?).then_some((path, metadata))
}

fn is_plain(path: &Path) -> bool {
    let is_visible = |name: &std::ffi::OsStr| !name.as_encoded_bytes().starts_with(b".");
    path.components().all(|part| matches!(part, Component::Normal(name) if is_visible(name)))
}

fn content_type(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let guess = match extension.as_str() {
        // What map editors write, which the table lacks or takes for something else.
        "tmj" | "tsj" | "ldtk" | "ldtkl" | "map" => "application/json",
        "tmx" | "tsx" => "application/xml",
        "js" | "mjs" => "text/javascript",
        "woff" => "font/woff",
        other => mime_guess::from_ext(other).first_raw().unwrap_or("application/octet-stream"),
    };
    if guess.starts_with("text/") { format!("{guess}; charset=utf-8") } else { guess.to_owned() }
}

/// One range of bytes, which Safari needs for sound. Any other request gets the whole file.
fn wanted_part(request: &HeaderMap, tag: &str, size: u64) -> Option<Range<u64>> {
    if request.get(IF_RANGE).is_some_and(|other| other != tag) {
        return None;
    }
    let range = match request.get(RANGE)?.to_str().ok()?.strip_prefix("bytes=")?.split_once('-')? {
        ("", length) => size.saturating_sub(length.parse().ok()?)..size,
        (first, "") => first.parse().ok()?..size,
        (first, last) => first.parse().ok()?..size.min(last.parse::<u64>().ok()?.saturating_add(1)),
    };
    (!range.is_empty()).then_some(range)
}

fn stream(file: impl AsyncRead + Unpin + Send + 'static) -> Body {
    Body::from_stream(futures_util::stream::try_unfold(file, |mut file| async {
        let mut chunk = BytesMut::with_capacity(CHUNK);
        let read = file.read_buf(&mut chunk).await?;
        Ok::<_, io::Error>((read > 0).then(|| (chunk.freeze(), file)))
    }))
}
