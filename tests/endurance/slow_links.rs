//! Links that are slow, and links that are idle.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::thread::sleep;
use std::time::Duration;

use pincer_tests::{Client, Folder, Form, Server};
use serde_json::Value;
use tungstenite::Message;

const SIDE: usize = 4096;
/// 1.6 Mbit/s.
const BYTES_PER_SECOND: u32 = 200_000;

struct Throttled(TcpStream);

impl Read for Throttled {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        sleep(Duration::from_secs(read as u64) / BYTES_PER_SECOND);
        Ok(read)
    }
}

impl Write for Throttled {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[test]
fn a_client_on_a_slow_link_gets_the_whole_welcome_of_the_largest_map_and_plays() {
    let [pillars, aisle] = [".#", ".."].map(|tiles| tiles.repeat(SIDE / 2) + "\n");
    let map = (pillars + &aisle.repeat(3)).repeat(SIDE / 4);
    let game = "maps.main.file = 'map.txt'\nhero.at = [0.5, 1.5]";
    let server = Folder::with(&[("game.toml", game), ("map.txt", &map)]).serve(&[]);
    let (mut socket, _) = tungstenite::client(server.url(), Throttled(server.connect())).unwrap();
    socket.send(r#"{"type":"join","name":"ada"}"#.into()).unwrap();
    let welcome = socket.read().unwrap();
    assert!(welcome.len() > 40 * BYTES_PER_SECOND as usize, "{} bytes", welcome.len());

    socket.send(r#"{"type":"input","seq":1}"#.into()).unwrap();
    loop {
        let Message::Text(text) = socket.read().unwrap() else { continue };
        let message: Value = serde_json::from_str(&text).unwrap();
        assert_ne!(message["type"], "error", "{message}");
        if message["ack"] == 1 {
            break;
        }
    }
}

#[test]
fn an_idle_http_connection_outlasts_a_balancers_minute() {
    let server = Server::start("maps.main.size = [9, 9]", &[]);
    let mut stream = server.connect();
    let mut is_served = || {
        stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n").unwrap();
        BufReader::new(&stream).lines().map_while(Result::ok).any(|line| line == "ok")
    };
    assert!(is_served());
    Client::join(&server, Form::Binary).idle(75);
    assert!(is_served());
}
