//! The addresses that the operator lets scripts call.
//!
//! A URL or a header may be a secret. Neither appears in an error, a log line or an answer.

mod client;
mod secrets;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::{HeaderName, HeaderValue, Uri};
use pincer_node::RoomId;
use pincer_room::{HttpAnswer, HttpCall, is_endpoint_name};
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use self::client::Client;
use crate::logging::Throttle;
use crate::node::Node;

/// From a script's call to the last byte of its answer.
const DEADLINE: Duration = Duration::from_secs(pincer_room::limits::MAX_HTTP_SECONDS);
/// How much longer a call gets once the server is stopping, so that none holds up a restart.
const DEADLINE_AT_STOP: Duration = Duration::from_secs(1);
/// Calls to one endpoint that are under way. Each has a thread.
const MAX_RUNNING: usize = 64;
/// Those, and the ones that wait for their turn.
const MAX_OPEN: usize = 1024;

// Values are parsed later, since clap would repeat a bad one, secret and all.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Backend")]
#[group(id = "endpoints")]
pub(crate) struct Args {
    /// An address that scripts may call by its name. Repeat it, or separate several with spaces
    #[arg(long, env = "PINCER_ENDPOINT", value_name = "NAME=URL", hide_env_values = true)]
    endpoint: Vec<String>,

    /// A header for that endpoint's calls. Repeat it, or give one on each line
    #[arg(long, env = "PINCER_ENDPOINT_HEADER", value_name = "NAME=HEADER:VALUE")]
    #[arg(hide_env_values = true)]
    endpoint_header: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Endpoints(BTreeMap<String, Arc<Endpoint>>);

/// Each has its own bounds, so that a slow one holds up no other.
struct Endpoint {
    client: Client,
    deadline: Duration,
    open: Semaphore,
    running: Arc<Semaphore>,
}

impl Endpoints {
    /// The error says which flag is wrong.
    pub(crate) fn new(args: &Args) -> Result<Self, String> {
        Self::with_deadline(args, DEADLINE)
    }

    fn with_deadline(args: &Args, deadline: Duration) -> Result<Self, String> {
        let mut targets = BTreeMap::new();
        for text in args.endpoint.iter().flat_map(|it| it.split_whitespace()) {
            let (name, url) = named(text).ok_or(
                "--endpoint takes NAME=URL, with a name of up to 64 letters, digits, `_` and `-`",
            )?;
            let url = parse_url(url).ok_or(format!("--endpoint {name} needs an http(s) URL"))?;
            if targets.insert(name, (url, Vec::new())).is_some() {
                return Err(format!("--endpoint {name} is given twice"));
            }
        }
        let headers = args.endpoint_header.iter().flat_map(|it| it.lines()).map(str::trim);
        for text in headers.filter(|it| !it.is_empty()) {
            let header = named(text).and_then(|(name, it)| Some((name, parse_header(it)?)));
            let (name, header) = header.ok_or("--endpoint-header takes NAME=HEADER: VALUE")?;
            let unknown = "--endpoint-header must begin with the NAME of an --endpoint";
            targets.get_mut(name).ok_or(unknown)?.1.push(header);
        }
        let endpoints = targets.into_iter().map(|(name, (url, headers))| {
            let (open, running) = (Semaphore::new(MAX_OPEN), Semaphore::new(MAX_RUNNING).into());
            let endpoint = Endpoint { client: Client::new(url, headers), deadline, open, running };
            (name.to_owned(), Arc::new(endpoint))
        });
        Ok(Self(endpoints.collect()))
    }

    /// Makes a room's call, and gives it the answer.
    pub(crate) async fn serve(self: Arc<Self>, node: Arc<Node>, room: RoomId, call: HttpCall) {
        let stop = async {
            node.tasks.until_stopping().await;
            sleep(DEADLINE_AT_STOP).await;
        };
        let answer = tokio::select! {
            answer = self.call(&call.endpoint, call.body.as_str().into()) => answer,
            () = stop => HttpAnswer::failed("the server stopped before the answer came"),
        };
        node.metrics.endpoint_calls.inc();
        if let Some(error) = &answer.error {
            node.metrics.endpoint_failures.inc();
            static FAILURES: Throttle = Throttle::new();
            if FAILURES.is_due() {
                tracing::warn!(endpoint = call.endpoint, error, "a call to an endpoint failed");
            }
        }
        node.update(|matchmaker, _| matchmaker.answer_http(room, call.ticket, answer));
    }

    async fn call(&self, name: &str, body: String) -> HttpAnswer {
        let Some(endpoint) = self.0.get(name) else {
            return HttpAnswer::failed(format!("the server has no --endpoint {name}=URL"));
        };
        let Ok(_open) = endpoint.open.try_acquire() else {
            return HttpAnswer::failed(format!("{MAX_OPEN} calls are waiting for this endpoint"));
        };
        let answer = timeout(endpoint.deadline, endpoint.clone().post(body)).await;
        answer.unwrap_or_else(|_| HttpAnswer::failed(HttpAnswer::TOO_SLOW))
    }
}

impl Endpoint {
    /// On a thread of its own, since the runtimes' few are for files and for finding the database.
    async fn post(self: Arc<Self>, body: String) -> HttpAnswer {
        let due = Instant::now() + self.deadline;
        let turn = self.running.clone().acquire_owned().await;
        let (tell, told) = oneshot::channel();
        let _ = std::thread::Builder::new().name("pincer-endpoint".into()).spawn(move || {
            let _ = tell.send(self.client.post(&body, due.duration_since(Instant::now())));
            drop(turn);
        });
        told.await.unwrap_or_else(|_| HttpAnswer::failed("the server could not make the call"))
    }
}

fn named(text: &str) -> Option<(&str, &str)> {
    text.split_once('=').filter(|(name, _)| is_endpoint_name(name))
}

fn parse_url(text: &str) -> Option<Uri> {
    let url: Uri = text.parse().ok()?;
    let (authority, host) = (url.authority()?.as_str(), url.host()?);
    // A port that is no number would be taken for the scheme's own.
    let has_good_port = authority.ends_with(host) || url.port().is_some();
    let is_good = matches!(url.scheme_str()?, "http" | "https") && !host.is_empty();
    (is_good && has_good_port).then_some(url)
}

fn parse_header(text: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = text.split_once(':')?;
    let mut value = HeaderValue::from_str(value.trim()).ok()?;
    value.set_sensitive(true);
    Some((name.trim().parse().ok()?, value))
}
