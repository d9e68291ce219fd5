//! A Redis of a test's own, which it may kill.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};

use pincer_tests::{eventually, free_address};

pub(crate) struct Redis {
    process: Child,
    address: SocketAddr,
}

impl Redis {
    pub(crate) fn start() -> Self {
        let address = free_address();
        Self { process: spawn(address), address }
    }

    pub(crate) fn url(&self) -> String {
        format!("redis://{}", self.address)
    }

    pub(crate) fn kill(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    /// Starts it again at the same address, with nothing in it.
    pub(crate) fn restart(&mut self) {
        self.kill();
        self.process = spawn(self.address);
    }

    /// Bytes that it has sent, and commands that it has run, those in scripts included.
    pub(crate) fn work(&self) -> [u64; 2] {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.write_all(b"INFO stats\r\nQUIT\r\n").unwrap();
        let mut stats = String::new();
        stream.read_to_string(&mut stats).unwrap();
        ["total_net_output_bytes:", "total_commands_processed:"].map(|name| {
            stats.lines().find_map(|line| line.strip_prefix(name)).unwrap().parse().unwrap()
        })
    }
}

fn spawn(address: SocketAddr) -> Child {
    let mut command = Command::new("redis-server");
    command.args(["--bind", "127.0.0.1", "--save", "", "--port", &address.port().to_string()]);
    let process = command.stdout(Stdio::null()).spawn();
    let mut process = process.expect("redis-server is on PATH, as it is under .ci/services");
    eventually("Redis to answer", || {
        assert!(process.try_wait().unwrap().is_none(), "Redis ended");
        let mut stream = TcpStream::connect(address).ok()?;
        stream.write_all(b"PING\r\n").ok()?;
        BufReader::new(stream).lines().next()?.ok().filter(|line| line == "+PONG")
    });
    process
}

impl Drop for Redis {
    fn drop(&mut self) {
        self.kill();
    }
}
