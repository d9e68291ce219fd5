//! Serves a recording's frames to the page that plays them.

use std::fs::File;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use pincer_replay::{Frame, HeroFinder, Recording};
use serde_json::json;

use crate::cli::Error;
use crate::cli::address::{listen, reachable};
use crate::http;

const PAUSE_AFTER_ACCEPT_ERROR: Duration = Duration::from_millis(250);

type Shared = State<Arc<Mutex<Recording<File>>>>;

/// Serves until the process is ended.
pub(super) fn serve(recording: Recording<File>, address: SocketAddr) -> Result<(), Error> {
    let finder = Arc::new(Mutex::new(HeroFinder::default()));
    let router = Router::new()
        .route("/", get(async |headers: HeaderMap| http::asset("/replay/index.html", &headers)))
        .route("/assets/{id}", get(asset))
        .route("/recording", get(contents))
        .route("/recording/scenes/{number}", get(scene))
        .route("/recording/segments/{number}", get(segment).layer(Extension(finder)))
        .fallback(get(async |uri: Uri, headers: HeaderMap| http::asset(uri.path(), &headers)))
        .with_state(Arc::new(Mutex::new(recording)));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(Error::failed)?.block_on(async {
        let listener = listen(address)?;
        let address = reachable(listener.local_addr().map_err(Error::failed)?);
        let _ = writeln!(io::stdout(), "Open http://{address}/ to watch.");
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(PAUSE_AFTER_ACCEPT_ERROR).await;
                continue;
            };
            let service = TowerToHyperService::new(router.clone());
            tokio::spawn(
                http1::Builder::new()
                    .timer(TokioTimer::new())
                    .serve_connection(TokioIo::new(stream), service),
            );
        }
    })
}

async fn asset(State(recording): Shared, Path(id): Path<String>, headers: HeaderMap) -> Response {
    let found = recording.lock().unwrap_or_else(PoisonError::into_inner).asset(&id);
    match found {
        Ok(Some(asset)) => http::assets::send(asset.into(), &headers).await,
        other => answer(other, drop),
    }
}

async fn contents(State(recording): Shared) -> Response {
    let recording = recording.lock().unwrap_or_else(PoisonError::into_inner);
    let (header, segments) = (recording.header(), recording.spans().collect::<Vec<_>>());
    let contents = json!({
        "room": header.opening.code,
        "opened": header.opened,
        "damaged": recording.damage().is_some(),
        "segments": segments,
    });
    Json(contents).into_response()
}

async fn scene(State(recording): Shared, Path(number): Path<usize>) -> Response {
    let scene = recording.lock().unwrap_or_else(PoisonError::into_inner).scene(number);
    answer(scene, |json| ([(CONTENT_TYPE, "application/json")], json))
}

async fn segment(
    State(recording): Shared,
    Extension(finder): Extension<Arc<Mutex<HeroFinder>>>,
    Path(number): Path<usize>,
) -> Response {
    let mut recording = recording.lock().unwrap_or_else(PoisonError::into_inner);
    let describe = |(Frame { tick, scene, snapshot }, heroes): (_, Vec<u32>)| {
        let snapshot = BASE64_STANDARD.encode(snapshot);
        json!({ "tick": tick, "scene": scene, "heroes": heroes, "snapshot": snapshot })
    };
    answer(recording.frames(number), |frames| {
        let mut finder = finder.lock().unwrap_or_else(PoisonError::into_inner);
        let heroes = finder.find(&mut recording, &frames);
        Json(frames.into_iter().zip(heroes).map(describe).collect::<Vec<_>>())
    })
}

fn answer<T, R: IntoResponse>(
    part: Result<Option<T>, pincer_replay::Error>,
    show: impl FnOnce(T) -> R,
) -> Response {
    match part {
        Ok(Some(part)) => show(part).into_response(),
        Ok(None) => (StatusCode::NOT_FOUND, "the recording has no such part").into_response(),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()).into_response(),
    }
}
