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
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use pincer_protocol::message::{BINARY_SUBPROTOCOL, ErrorCode, JSON_SUBPROTOCOL};
use tokio_util::either::Either;
use tungstenite::handshake::server::create_response_with_body;

use super::listen::{HttpPermit, Stream};
use crate::cluster::Ticket;
use crate::connection;
use crate::guard::Visitor;
use crate::server::Server;
use crate::session::Ending;
use crate::socket::{Form, Socket, Watched};

const SUBPROTOCOLS: [(&str, Form); 2] =
    [(BINARY_SUBPROTOCOL, Form::Binary), (JSON_SUBPROTOCOL, Form::Json)];

pub(super) async fn upgrade(
    State(server): State<Arc<Server>>,
    Extension(permit): Extension<HttpPermit>,
    Extension(visitor): Extension<Visitor>,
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

    let ticket = Ticket::from_query(&server, request.uri().query());
    let upgraded = hyper::upgrade::on(request);
    server.clone().spawn_on_main(async move {
        let Ok(upgraded) = upgraded.await else { return };
        let mut socket = into_socket(upgraded);
        // Refused on the socket, since a browser shows a page nothing of a failed upgrade.
        match server.guard.admit_socket(&visitor) {
            Ok(counted) => {
                socket.hold(counted);
                connection::greet(server, socket, form, ticket, permit).await;
            }
            Err(excess) => {
                // Being seen off takes a while, so it must count against the address as well.
                let Some(_counted) = server.guard.admit_refused(&visitor) else { return };
                let ending = Ending::refused(ErrorCode::TooMany, excess.to_string());
                connection::see_off(&server, socket, form, ending).await;
            }
        }
    });
    response
}

fn into_socket(upgraded: Upgraded) -> Socket<Watched> {
    let parts = upgraded.downcast::<TokioIo<Stream>>().expect("the listener gave a stream");
    let (stream, tls) = match parts.io.into_inner().stream {
        Either::Left(stream) => (stream, None),
        Either::Right(encrypted) => {
            let (stream, session) = encrypted.into_inner();
            (stream, Some(Box::new(session)))
        }
    };
    // A copy, since the original keeps hyper's whole buffer alive.
    Socket::new(Watched(stream), tls, parts.read_buf.to_vec())
}

/// The first that the client offers and the server knows.
fn choose_subprotocol(headers: &HeaderMap) -> Option<(&'static str, Form)> {
    let lists = headers.get_all(SEC_WEBSOCKET_PROTOCOL).iter().filter_map(|it| it.to_str().ok());
    let mut offered = lists.flat_map(|list| list.split(',')).map(str::trim);
    offered.find_map(|offer| SUBPROTOCOLS.into_iter().find(|(name, _)| *name == offer))
}
