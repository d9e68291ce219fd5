//! Calls to mocks on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;

use futures_util::future::join_all;
use pincer_room::limits::MAX_SCRIPT_MESSAGE;

use super::*;

const PATIENT: Duration = Duration::from_secs(60);

/// Gives its address. `answer` gets each whole request, and the connection.
fn mock(mut answer: impl FnMut(String, TcpStream) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (mut reader, mut request) = (BufReader::new(&stream), String::new());
            while reader.read_line(&mut request).is_ok_and(|length| length > 2) {}
            let length = request.lines().find_map(|it| it.strip_prefix("content-length: "));
            let length = length.map_or(0, |it| it.parse().unwrap());
            let _ = reader.take(length).read_to_string(&mut request);
            answer(request, stream);
        }
    });
    address
}

fn replying(head: String, body: impl Fn(String) -> String + Send + 'static) -> String {
    mock(move |request, mut stream| {
        let body = body(request);
        let rest = format!("Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        let _ = write!(stream, "HTTP/1.1 {head}\r\n{rest}");
    })
}

fn parse(endpoint: &str, header: &str, deadline: Duration) -> Result<Endpoints, String> {
    let args = Args { endpoint: vec![endpoint.into()], endpoint_header: vec![header.into()] };
    Endpoints::with_deadline(&args, deadline)
}

async fn call(address: &str, deadline: Duration) -> HttpAnswer {
    parse(&format!("a=http://{address}/"), "", deadline).unwrap().call("a", "1".into()).await
}

#[tokio::test]
async fn an_endpoint_gets_its_secrets_and_cannot_hand_them_back() {
    let (tell, told) = mpsc::channel();
    let address = replying("200 OK".into(), move |request| {
        tell.send(request.clone()).unwrap();
        request
    });
    let url = format!("a=http://ada:hunter2-one@{address}/hooks/hunter2-in-the-path?k=hunter2-two");
    let endpoints = parse(&url, "a=X-Key: Bearer hunter2-three", PATIENT).unwrap();
    let answer = endpoints.call("a", r#"{"n":1}"#.into()).await;
    let (request, basic) = (told.recv().unwrap(), "YWRhOmh1bnRlcjItb25l");
    assert!(request.starts_with("POST /hooks/hunter2-in-the-path?k=hunter2-two "), "{request}");
    for part in [basic, "x-key: Bearer hunter2-three", "application/json", r#"{"n":1}"#] {
        assert!(request.contains(part), "{part} is not in {request}");
    }
    assert!(answer.body.starts_with("POST /hooks/[secret]?k=[secret] "), "{answer:?}");
    assert!(!answer.body.contains("hunter2") && !answer.body.contains(basic), "{answer:?}");
}

#[tokio::test]
async fn every_token_of_a_header_is_hidden_and_no_media_type_is() {
    let said = "hunter2-one hunter2-two hunter2-three application/json";
    let url = format!("a=http://{}/", replying("200 OK".into(), |_| said.into()));
    let headers = "a=Cookie: id=hunter2-one; key=hunter2-two\na=Accept: application/json\n\
                   a=Authorization: Token token=\"hunter2-three\", realm=shop";
    let answer = parse(&url, headers, PATIENT).unwrap().call("a", "1".into()).await;
    assert_eq!(answer.body, "[secret] [secret] [secret] application/json");
}

#[tokio::test]
async fn a_redirect_is_an_error_and_is_not_followed() {
    let (tell, told) = mpsc::channel();
    let target = mock(move |request, _| tell.send(request).unwrap());
    for status in [301, 302, 307] {
        let head = format!("{status} Moved\r\nLocation: http://{target}/");
        let answer = call(&replying(head, |_| "{}".into()), PATIENT).await;
        assert_eq!((answer.status, answer.body.as_str()), (Some(status), ""));
        assert!(answer.error.unwrap().contains("not followed"));
    }
    assert!(told.try_recv().is_err());
}

#[tokio::test]
async fn every_way_of_failing_is_an_error_that_says_how() {
    let fixed = |head: &str, body: String| replying(head.into(), move |_| body.clone());
    let cases = [
        (fixed("200 OK", "x".repeat(MAX_SCRIPT_MESSAGE)), "", MAX_SCRIPT_MESSAGE),
        (fixed("200 OK", "x".repeat(MAX_SCRIPT_MESSAGE + 1)), "over 65536 bytes", 0),
        (fixed("500 Oops", "<html>".into()), "answered 500", 0),
        (fixed("402 Pay", "{}".into()), "answered 402", 2),
        (mock(|_, _| {}), "connection to the endpoint failed", 0),
        (mock(|_, mut it| it.write_all(b"hello\r\n\r\n").unwrap()), "not valid HTTP", 0),
    ];
    for (address, cause, length) in cases {
        let HttpAnswer { body, error, .. } = call(&address, PATIENT).await;
        assert_eq!((body.len(), error.is_none()), (length, cause.is_empty()), "{error:?}");
        assert!(error.clone().unwrap_or_default().contains(cause), "{error:?}");
    }
    let unknown = Endpoints::default().call("shop", "1".into()).await;
    assert_eq!(unknown, HttpAnswer::failed("the server has no --endpoint shop=URL"));
}

#[tokio::test]
async fn an_answer_that_never_ends_meets_the_deadline() {
    let address = mock(|_, mut stream| {
        let _ = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
        while stream.write_all(b" ").is_ok() {
            std::thread::sleep(Duration::from_millis(10));
        }
    });
    assert_eq!(
        call(&address, Duration::from_millis(200)).await.error.unwrap(),
        HttpAnswer::TOO_SLOW
    );
}

#[tokio::test]
async fn a_silent_endpoint_fills_only_its_own_queue() {
    let mut held = Vec::new();
    let silent = mock(move |_, stream| held.push(stream));
    let good = replying("200 OK".into(), |_| "ok".into());
    let endpoints = parse(&format!("a=http://{silent}/ b=http://{good}/"), "", PATIENT).unwrap();
    let stuck = join_all((0..MAX_OPEN).map(|_| endpoints.call("a", "1".into())));
    let others = async {
        while endpoints.0["a"].open.available_permits() > 0 {
            tokio::task::yield_now().await;
        }
        [endpoints.call("a", "1".into()).await, endpoints.call("b", "1".into()).await]
    };
    let [refused, answered] = tokio::select! {
        _ = stuck => panic!("the silent endpoint answered"),
        answers = others => answers,
    };
    assert!(refused.error.unwrap().contains("1024 calls are waiting"));
    assert_eq!(answered.body, "ok");
}

#[test]
fn a_bad_flag_is_named_and_not_repeated() {
    let good = "a=http://127.0.0.1/";
    for (endpoint, header) in [
        ("http://127.0.0.1/?key=hunter2", ""),
        ("a=hunter2", ""),
        ("a=file:///hunter2", ""),
        ("a=http://127.0.0.1:hunter2/", ""),
        ("a=http://127.0.0.1/hunter2 a=http://127.0.0.1/", ""),
        (good, "a=hunter2"),
        (good, "hunter2=Key: 1"),
        (good, "Authorization: Bearer hunter2="),
    ] {
        let error = parse(endpoint, header, PATIENT).err().expect(endpoint);
        assert!(error.starts_with("--endpoint") && !error.contains("hunter2"), "{error}");
    }
}
