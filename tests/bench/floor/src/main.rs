//! The benchmark's floor: one bare read and one write for each client on each tick, and nothing
//! else. Internal to the benchmark, which measures the CPU time of `serve` from outside.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use clap::Parser;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::task::JoinSet;

const TICK_RATE: u32 = 20;
const PERIOD: Duration = Duration::from_millis(1000 / TICK_RATE as u64);
const SNAPSHOT: [u8; 300] = [1; 300];
/// About the size of an input in a masked websocket frame.
const INPUT: [u8; 12] = [1; 12];

#[derive(Parser)]
enum Role {
    /// Print a loopback port, wait for the clients, then print the writes so far once a second
    Serve { clients: usize, seconds: u32 },
    /// Be those clients, until the server hangs up
    Connect { clients: u32, port: u16 },
}

fn main() -> io::Result<()> {
    match Role::parse() {
        Role::Serve { clients, seconds } => serve(&accept(clients)?, seconds),
        Role::Connect { clients, port } => connect(clients, (Ipv4Addr::LOCALHOST, port).into()),
    }
}

fn accept(clients: usize) -> io::Result<Vec<TcpStream>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    println!("{}", listener.local_addr()?.port());
    let prepare = |socket: io::Result<TcpStream>| {
        let socket = socket?;
        socket.set_nodelay(true)?;
        socket.set_nonblocking(true)?;
        Ok(socket)
    };
    listener.incoming().take(clients).map(prepare).collect()
}

fn serve(sockets: &[TcpStream], seconds: u32) -> io::Result<()> {
    let start = Instant::now();
    let mut inbox = [0; 1024];
    let mut writes = 0;
    for tick in 1..=seconds.saturating_mul(TICK_RATE) {
        thread::sleep((start + PERIOD * tick).saturating_duration_since(Instant::now()));
        for mut socket in sockets {
            match socket.read(&mut inbox) {
                Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
                _ => {}
            }
        }
        for mut socket in sockets {
            // A full buffer ends the run: a refused write is cheap, and would lower the figure.
            socket.write_all(&SNAPSHOT)?;
            writes += 1u64;
        }
        if tick % TICK_RATE == 0 {
            println!("{writes}");
        }
    }
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn connect(clients: u32, server: SocketAddr) -> io::Result<()> {
    let start = tokio::time::Instant::now();
    let mut players = JoinSet::new();
    for client in 0..clients {
        let socket = tokio::net::TcpStream::connect(server).await?;
        socket.set_nodelay(true)?;
        players.spawn(play(socket, start + PERIOD * client / clients));
    }
    players.join_all().await.into_iter().collect()
}

/// Waits on its socket as a bot does, since waking the reader is part of what a write costs.
async fn play(
    mut socket: tokio::net::TcpStream,
    first_input: tokio::time::Instant,
) -> io::Result<()> {
    let mut inputs = tokio::time::interval_at(first_input, PERIOD);
    let mut inbox = [0; 1024];
    loop {
        tokio::select! {
            _ = inputs.tick() => socket.write_all(&INPUT).await?,
            read = socket.read(&mut inbox) => if read? == 0 { return Ok(()) },
        }
    }
}
