//! A real nginx, with the configuration that Pincer ships.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};

use tempfile::TempDir;

use crate::eventually;

/// One process, so that killing it leaves no worker behind, with all its files in its own folder.
const MAIN: &str = "
    daemon off; master_process off; pid nginx.pid; worker_rlimit_nofile 8192;
    events { worker_connections 4096; }
    http {
        access_log off;
        client_body_temp_path body; proxy_temp_path proxy;
        fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
        include site.conf;
    }
";

/// A running nginx, which is killed when this is dropped.
pub struct Nginx {
    process: Child,
    folder: TempDir,
    /// Where it listens.
    pub address: SocketAddr,
}

impl Nginx {
    /// Runs `cluster.conf` in front of these nodes, of which the first is `/n1/`.
    pub fn cluster(address: SocketAddr, nodes: [SocketAddr; 3]) -> Self {
        let mut changes = vec![("listen 80;", format!("listen {address};"))];
        let shipped = ["172.28.0.11:7777", "172.28.0.12:7777", "172.28.0.13:7777"];
        changes.extend(shipped.into_iter().zip(nodes.map(|node| node.to_string())));
        Self::start("cluster.conf", &changes, address)
    }

    /// Runs a file of `server/deploy/nginx` with some texts replaced, so that it is on `address`.
    pub fn start(file: &str, changes: &[(&str, String)], address: SocketAddr) -> Self {
        let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("../server/deploy/nginx");
        let mut site = fs::read_to_string(shipped.join(file)).unwrap();
        for (old, new) in changes {
            assert!(site.contains(old), "{file} has no {old}");
            site = site.replace(old, new);
        }
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("site.conf"), site).unwrap();
        fs::write(folder.path().join("nginx.conf"), MAIN).unwrap();
        let mut command = Command::new("nginx");
        command.arg("-p").arg(folder.path()).args(["-c", "nginx.conf", "-e", "error.log"]);
        let process = command.spawn().expect("nginx is on PATH, as it is under .ci/services");

        let mut nginx = Self { process, folder, address };
        eventually("nginx to listen", || {
            assert!(nginx.process.try_wait().unwrap().is_none(), "nginx ended");
            TcpStream::connect(address).ok()
        });
        nginx
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        if std::thread::panicking() {
            let log = fs::read_to_string(self.folder.path().join("error.log"));
            eprintln!("nginx's log:\n{}", log.unwrap_or_default());
        }
    }
}

/// An address for a program that must be told its port. It is below the range that the kernel
/// hands out, so it stays free until then.
pub fn free_address() -> SocketAddr {
    eventually("a free port", || {
        let port = 10_000 + (RandomState::new().hash_one(()) % 10_000) as u16;
        TcpListener::bind(("127.0.0.1", port)).ok()?.local_addr().ok()
    })
}
