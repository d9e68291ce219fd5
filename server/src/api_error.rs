//! What `/api`, `/admin` and the firewall answer when they refuse.

use std::time::Duration;

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::{IntoResponse, Response};
use pincer_protocol::message::{ErrorCode, Refusal};
use serde_json::json;

/// A status, with `{"code", "message"}` for its body.
pub(crate) struct HttpError {
    status: StatusCode,
    code: &'static str,
    message: String,
    retry_after: Option<Duration>,
}

impl HttpError {
    pub(crate) fn new(status: StatusCode, code: &'static str, message: impl ToString) -> Self {
        Self { status, code, message: message.to_string(), retry_after: None }
    }

    pub(crate) fn not_found(message: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub(crate) fn no_such_route() -> Self {
        Self::not_found("there is no such route")
    }

    pub(crate) fn wrong_method() -> Self {
        let message = "this route does not take that method";
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", message)
    }

    pub(crate) fn too_many(message: &str, wait: Duration) -> Self {
        let error = Self::new(StatusCode::TOO_MANY_REQUESTS, ErrorCode::TooMany.name(), message);
        Self { retry_after: Some(wait), ..error }
    }
}

/// `/api` refuses with the codes that a join would get.
impl From<Refusal> for HttpError {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal.code {
            ErrorCode::BadMessage | ErrorCode::UnknownMode => StatusCode::BAD_REQUEST,
            ErrorCode::BadToken | ErrorCode::SignInRequired => StatusCode::UNAUTHORIZED,
            ErrorCode::Banned => StatusCode::FORBIDDEN,
            ErrorCode::RoomNotFound => StatusCode::NOT_FOUND,
            ErrorCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, refusal.code.name(), refusal.message)
    }
}

impl From<pincer_store::Error> for HttpError {
    fn from(error: pincer_store::Error) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "store_unavailable", error)
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let retry = self.retry_after.map(|wait| [(RETRY_AFTER, (wait.as_secs() + 1).to_string())]);
        let body = Json(json!({ "code": self.code, "message": self.message }));
        (self.status, retry, body).into_response()
    }
}
