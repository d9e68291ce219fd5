//! `/ws`: from an HTTP request to a websocket.
//!
//! axum's own extractor is not used because it never gives the TCP stream back, and a room needs
//! that.

use std::sync::Arc;
use std::time::Instant;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::{SEC_WEBSOCKET_PROTOCOL, SEC_WEBSOCKET_VERSION};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use pincer_node::{CloseReason, Connection, Encoding};
use pincer_protocol::message::{BINARY_SUBPROTOCOL, ErrorCode, JSON_SUBPROTOCOL};
use tokio_util::either::Either;
use tungstenite::handshake::server::create_response_with_body;

use super::App;
use super::listen::{HttpPermit, Stream};
use crate::admission::UpgradeInfo;
use crate::cluster::Ticket;
use crate::firewall::Caller;
use crate::node::Node;
use crate::transport::Socket;

const SUBPROTOCOLS: [(&str, Encoding); 2] =
    [(BINARY_SUBPROTOCOL, Encoding::Binary), (JSON_SUBPROTOCOL, Encoding::Json)];

pub(super) async fn upgrade(
    State(app): State<Arc<App>>,
    Extension(permit): Extension<HttpPermit>,
    Extension(caller): Extension<Caller>,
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
    let encoding = match choose_subprotocol(request.headers()) {
        Some((name, encoding)) => {
            response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(name));
            encoding
        }
        None if request.headers().contains_key(SEC_WEBSOCKET_PROTOCOL) => {
            let body =
                format!("the subprotocols are {BINARY_SUBPROTOCOL} and {JSON_SUBPROTOCOL}\n");
            return (StatusCode::BAD_REQUEST, body).into_response();
        }
        None => Encoding::Json,
    };

    let ticket = Ticket::from_query(&app.admission.identity, request.uri().query());
    let (upgraded, tasks) = (hyper::upgrade::on(request), app.node.tasks.clone());
    tasks.spawn(&tasks.main, async move {
        let Ok(upgraded) = upgraded.await else { return };
        let mut connection = into_connection(upgraded, encoding, &app.node);
        // Refused on the socket, since a browser shows a page nothing of a failed upgrade.
        match app.firewall.admit_socket(&caller) {
            Ok(counted) => {
                connection.transport::<Socket>().hold(counted);
                let is_operators_pass = &|token: &str| app.admin.is_pass(token);
                let info = UpgradeInfo { address: caller.address(), ticket, is_operators_pass };
                app.admission.admit(connection, info, permit).await;
            }
            Err(excess) => {
                // Closing takes a while, so it must count against the address as well.
                let counted = app.firewall.admit_refused(&caller);
                let reason = match counted {
                    Some(_) => CloseReason::refused(ErrorCode::TooMany, excess.to_string()),
                    None => CloseReason::Lost,
                };
                connection.transport::<Socket>().hold((counted, permit));
                connection.close(reason);
            }
        }
    });
    response
}

fn into_connection(upgraded: Upgraded, encoding: Encoding, node: &Node) -> Connection {
    let parts = upgraded.downcast::<TokioIo<Stream>>().expect("the listener gave a stream");
    let (stream, tls) = match parts.io.into_inner().stream {
        Either::Left(stream) => (stream, None),
        Either::Right(encrypted) => {
            let (stream, session) = encrypted.into_inner();
            (stream, Some(Box::new(session)))
        }
    };
    let socket = Socket::new(stream, tls, node.metrics.clone(), node.tasks.clone());
    // A copy, since the original keeps hyper's whole buffer alive.
    Connection::new(socket, parts.read_buf.to_vec(), encoding, Instant::now())
}

/// The first that the client offers and the server knows.
fn choose_subprotocol(headers: &HeaderMap) -> Option<(&'static str, Encoding)> {
    let lists = headers.get_all(SEC_WEBSOCKET_PROTOCOL).iter().filter_map(|it| it.to_str().ok());
    let mut offered = lists.flat_map(|list| list.split(',')).map(str::trim);
    offered.find_map(|offer| SUBPROTOCOLS.into_iter().find(|(name, _)| *name == offer))
}
