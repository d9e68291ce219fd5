//! A running `pincer serve`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

use crate::binary::{DATA, spare_data};
use crate::{PATIENCE, binary, eventually, retry};

/// The metrics and the log cost too much to read them more often.
const POLL_EVERY: Duration = Duration::from_millis(10);

/// A server on a free port, which is killed when this is dropped.
pub struct Server {
    process: Child,
    /// Where it listens.
    pub address: SocketAddr,
    log: NamedTempFile,
    _data: TempDir,
}

impl Server {
    /// Serves the game in this text, with these flags.
    pub fn start(game: &str, flags: &[&str]) -> Self {
        let file = NamedTempFile::with_suffix(".toml").unwrap();
        std::fs::write(&file, game).unwrap();
        Self::serve(file.path(), flags)
    }

    /// Serves the game at this path, with these flags.
    pub fn serve(game: &Path, flags: &[&str]) -> Self {
        let mut command = binary("pincer");
        command.arg("serve").arg(game).args(["--listen", "127.0.0.1:0"]).args(flags);
        Self::run(&mut command)
    }

    /// Runs a command that serves, and waits for it to print its address. Unless the command names
    /// a data folder, it gets an empty one.
    pub fn run(command: &mut Command) -> Self {
        let (log, data) = (NamedTempFile::new().unwrap(), TempDir::new().unwrap());
        let spare = spare_data(command);
        if command.get_envs().any(|(name, value)| name == DATA && value == Some(spare.as_ref())) {
            command.env(DATA, data.path());
        }
        let command = command.stdout(Stdio::piped()).stderr(log.reopen().unwrap());
        let process = command.spawn().unwrap();
        let mut server = Self { process, address: ([127, 0, 0, 1], 0).into(), log, _data: data };
        let mut line = String::new();
        BufReader::new(server.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.split('/').nth(2).and_then(|address| address.parse().ok());
        server.address = address.unwrap_or_else(|| panic!("no address in {line:?}"));
        server
    }

    /// The URL of its websocket.
    pub fn url(&self) -> String {
        format!("ws://{}/ws", self.address)
    }

    /// A connection on which nothing has been said.
    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_nodelay(true).unwrap();
        // Or the kernel may grow it to megabytes, and a client that stops reading never fills it.
        socket2::SockRef::from(&stream).set_recv_buffer_size(64 << 10).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_write_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// The whole response to a GET. Each of `headers` ends in CRLF.
    pub fn get(&self, path: &str, headers: &str) -> String {
        self.request("GET", path, headers, "")
    }

    /// The whole response to any request.
    pub fn request(&self, method: &str, path: &str, headers: &str, body: &str) -> String {
        let mut stream = self.connect();
        let head = format!("{method} {path} HTTP/1.1\r\nHost: test\r\nConnection: close\r\n");
        let request = format!("{head}Content-Length: {}\r\n{headers}\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    /// The status and the JSON of a response, or null if it has none. `token` may be empty.
    pub fn api(&self, method: &str, path: &str, token: &str, body: &str) -> (u16, Value) {
        let header = format!("Authorization: Bearer {token}\r\n");
        let response =
            self.request(method, path, if token.is_empty() { "" } else { &header }, body);
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), serde_json::from_str(body).unwrap_or_default())
    }

    /// The value of a series, labels included, if `/metrics` has it.
    pub fn metric(&self, series: &str) -> Option<f64> {
        let text = self.get("/metrics", "");
        text.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' ')?.parse().ok())
    }

    /// Waits until a series has a value that is `wanted`.
    #[track_caller]
    pub fn await_metric(&self, series: &str, wanted: impl Fn(f64) -> bool) {
        retry(series, POLL_EVERY, || self.metric(series).filter(|&value| wanted(value)));
    }

    /// What it has written to stderr.
    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    /// Waits until its log has this text.
    #[track_caller]
    pub fn await_log(&self, text: &str) {
        retry(text, POLL_EVERY, || self.log().contains(text).then_some(()));
    }

    /// Its resident memory.
    #[cfg(target_os = "linux")]
    pub fn resident_kib(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()));
        let status = status.unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    /// Sends it a signal.
    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        let process = rustix::process::Pid::from_child(&self.process);
        rustix::process::kill_process(process, signal).unwrap();
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Lowers one of its soft limits, or with `None` raises that to the hard one.
    #[cfg(target_os = "linux")]
    pub fn set_limit(&self, resource: rustix::process::Resource, limit: Option<u64>) {
        use rustix::process::{Pid, Rlimit, getrlimit, prlimit};
        // The hard limit is the test's own, unless the server was started under a lower one.
        let limits = std::fs::read_to_string(format!("/proc/{}/limits", self.id())).unwrap();
        let open_files = limits.lines().find_map(|line| line.strip_prefix("Max open files"));
        let maximum = match resource {
            rustix::process::Resource::Nofile => {
                open_files.and_then(|line| line.split_whitespace().nth(1)?.parse().ok())
            }
            _ => getrlimit(resource).maximum,
        };
        let limit = Rlimit { current: limit.or(maximum), maximum };
        prlimit(Some(Pid::from_child(&self.process)), resource, limit).unwrap();
    }

    /// Waits for it to end.
    pub fn exit_status(&mut self) -> ExitStatus {
        eventually("the server to end", || self.process.try_wait().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!("The server's log:\n{}", self.log());
        }
    }
}
