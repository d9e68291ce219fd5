//! One call to one endpoint.

use std::io::ErrorKind;
use std::time::Duration;

use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderName, HeaderValue, Uri};
use pincer_room::HttpAnswer;
use pincer_room::limits::MAX_SCRIPT_MESSAGE;
use serde::de::IgnoredAny;
use ureq::{Agent, Error};

use super::secrets::Secrets;
use crate::outbound;

pub(super) struct Client {
    agent: Agent,
    url: Uri,
    headers: Vec<(HeaderName, HeaderValue)>,
    secrets: Secrets,
}

impl Client {
    pub(super) fn new(url: Uri, mut headers: Vec<(HeaderName, HeaderValue)>) -> Self {
        let secrets = Secrets::new(&url, &headers);
        if headers.iter().all(|(name, _)| name != CONTENT_TYPE) {
            headers.push((CONTENT_TYPE, HeaderValue::from_static("application/json")));
        }
        Self { agent: outbound::agent(), url, headers, secrets }
    }

    /// It blocks, for at most `patience`.
    pub(super) fn post(&self, body: &str, patience: Duration) -> HttpAnswer {
        let config = self.agent.post(&self.url).config().timeout_global(Some(patience));
        let request = config.http_status_as_error(false).build();
        let request = self.headers.iter().fold(request, |it, (name, value)| it.header(name, value));
        let mut response = match request.send(body) {
            Ok(response) => response,
            Err(error) => return HttpAnswer::failed(explain(&error)),
        };
        let status = response.status();
        let reader = response.body_mut().with_config().limit(MAX_SCRIPT_MESSAGE as u64);
        let body = reader.read_to_vec().map(|it| self.secrets.hide(&String::from_utf8_lossy(&it)));
        let mut answer = HttpAnswer::of(status.as_u16(), String::new());
        match (body, &answer.error) {
            (Ok(body), None) => answer.body = body.trim_start_matches('\u{feff}').into(),
            // An error page is no use to a script, and often repeats the URL.
            (Ok(body), _) if is_json(&body) && !status.is_redirection() => answer.body = body,
            (Err(error), None) => answer.error = Some(explain(&error)),
            _ => {}
        }
        answer
    }
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// In words of our own, since the library's may repeat the URL.
fn explain(error: &Error) -> String {
    const UNTRUSTED: &str = "the endpoint's certificate is not trusted, or TLS failed";
    match error {
        Error::Timeout(_) => HttpAnswer::TOO_SLOW.into(),
        Error::BodyExceedsLimit(_) => format!("the answer is over {MAX_SCRIPT_MESSAGE} bytes"),
        Error::HostNotFound => "the endpoint's host was not found".into(),
        Error::Tls(_) | Error::Rustls(_) => UNTRUSTED.into(),
        Error::Io(cause) if cause.kind() == ErrorKind::InvalidData => UNTRUSTED.into(),
        Error::Io(cause) if cause.raw_os_error().is_some() => {
            format!("the connection to the endpoint failed: {}", cause.kind())
        }
        Error::Io(_) | Error::ConnectionFailed => "the connection to the endpoint failed".into(),
        _ => "the endpoint's answer is not valid HTTP".into(),
    }
}
