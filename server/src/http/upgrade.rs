//! `/ws`: from an HTTP request to a websocket.
//!
//! axum's own extractor is not used because it never gives the TCP stream back, and a room's relay
//! needs that.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{SEC_WEBSOCKET_PROTOCOL, SEC_WEBSOCKET_VERSION};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use hyper_util::rt::TokioIo;
use pincer_protocol::message::{BINARY_SUBPROTOCOL, JSON_SUBPROTOCOL};
use tokio::net::TcpStream;
use tungstenite::handshake::server::create_response_with_body;

use super::listen::HttpPermit;
use crate::connection;
use crate::server::Server;
use crate::socket::{Form, Socket, Watched};

const SUBPROTOCOLS: [(&str, Form); 2] =
    [(BINARY_SUBPROTOCOL, Form::Binary), (JSON_SUBPROTOCOL, Form::Json)];

pub(super) async fn upgrade(
    State(server): State<Arc<Server>>,
    Extension(permit): Extension<HttpPermit>,
    request: Request,
) -> Response {
    let mut response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(error) => {
            let body = format!("this route takes only websockets: {error}\n");
            return (StatusCode::BAD_REQUEST, [(SEC_WEBSOCKET_VERSION, "13")], body)
                .into_response();
        }
    };
    let form = match choose_subprotocol(request.headers()) {
        Some((name, form)) => {
            response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(name));
            form
        }
        None if request.headers().contains_key(SEC_WEBSOCKET_PROTOCOL) => {
            let body =
                format!("the subprotocols are {BINARY_SUBPROTOCOL} and {JSON_SUBPROTOCOL}\n");
            return (StatusCode::BAD_REQUEST, body).into_response();
        }
        None => Form::Json,
    };

    let upgraded = hyper::upgrade::on(request);
    server.clone().spawn_on_main(async move {
        let Ok(upgraded) = upgraded.await else { return };
        let parts = upgraded.downcast::<TokioIo<TcpStream>>().expect("the listener gave a stream");
        let socket = Socket::new(Watched(parts.io.into_inner()), parts.read_buf.to_vec());
        // It keeps hyper's whole buffer alive.
        drop(parts.read_buf);
        connection::greet(server, socket, form, permit).await;
    });
    response
}

/// The first that the client offers and the server knows.
fn choose_subprotocol(headers: &HeaderMap) -> Option<(&'static str, Form)> {
    let lists = headers.get_all(SEC_WEBSOCKET_PROTOCOL).iter().filter_map(|it| it.to_str().ok());
    let mut offered = lists.flat_map(|list| list.split(',')).map(str::trim);
    offered.find_map(|offer| SUBPROTOCOLS.into_iter().find(|(name, _)| *name == offer))
}
