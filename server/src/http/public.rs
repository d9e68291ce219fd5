//! The game's `public/` folder, and nothing outside it.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_RANGE, RANGE};
use axum::http::request::Parts;
use axum::http::{Request, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use percent_encoding::percent_decode_str;
use tokio_util::io::ReaderStream;
use tower_http::services::ServeFile;

use super::descriptors;

const CHUNK: usize = 16 << 10;
const UNREADABLE: &str = "that file cannot be read now; try again soon\n";

/// The response, if the folder has something at this address.
pub(super) async fn serve(folder: PathBuf, request: &Parts) -> Option<Response> {
    let inner = inner_path(request.uri.path())?;
    let headers = [(CONTENT_TYPE, content_type(&inner)), (CACHE_CONTROL, "no-cache".into())];
    let (path, metadata) =
        tokio::task::spawn_blocking(move || find(&folder, &inner)).await.ok()??;
    if !metadata.is_file() {
        let uri = &request.uri;
        return (metadata.is_dir() && !uri.path().ends_with('/')).then(|| with_slash(uri));
    }
    match send(&path, &metadata, request.clone()).await {
        Ok(response) => Some((headers, response).into_response()),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
            None
        }
        // A 404, or the built-in file of the same name, would pass for the truth.
        Err(_) => Some((StatusCode::SERVICE_UNAVAILABLE, UNREADABLE).into_response()),
    }
}

/// A folder's page needs the slash, or its relative links would miss.
pub(super) fn with_slash(uri: &Uri) -> Response {
    let name = uri.path().rsplit('/').next().unwrap_or_default();
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::temporary(&format!("./{name}/{query}")).into_response()
}

async fn send(path: &Path, metadata: &Metadata, mut request: Parts) -> io::Result<Response> {
    if descriptors::are_short() {
        return Err(ErrorKind::ResourceBusy.into());
    }
    // `ServeFile` panics on a date before 1970, which a file from an archive can have.
    if metadata.modified()? < UNIX_EPOCH {
        let file = ReaderStream::new(tokio::fs::File::open(path).await?);
        return Ok(Body::from_stream(file).into_response());
    }
    let mut file =
        ServeFile::new(path).with_buf_chunk_size(CHUNK).ignore_multi_range_requests(true);
    let mut response = file.try_call(Request::from_parts(request.clone(), ())).await?;
    // It ignores `If-Range`, so a resumed download would splice two versions of the file.
    if request.headers.get(IF_RANGE).is_some_and(|tag| Some(tag) != response.headers().get(ETAG)) {
        request.headers.remove(RANGE);
        response = file.try_call(Request::from_parts(request, ())).await?;
    }
    Ok(response.into_response())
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
    !pincer_content::is_test(&path.to_string_lossy())
        && path.components().all(|part| matches!(part, Component::Normal(name) if is_visible(name)))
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
