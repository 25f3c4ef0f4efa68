//! NATS servers and workers of the test's own, all on 127.0.0.1.

use std::fs::{self, File};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::Scratch;

/// Killed when dropped.
pub struct Process {
    child: Child,
    log: std::path::PathBuf,
}

impl Process {
    pub fn start(scratch: &Scratch, name: &str, command: &mut Command) -> Self {
        let log = scratch.path(format!("{name}.log"));
        command.stdout(Stdio::null()).stderr(File::create(&log).unwrap());
        let child = command.spawn().expect("these tests need `nats-server` on the PATH");
        Self { child, log }
    }

    pub fn wait_for(&mut self, text: &str) {
        for _ in 0..2400 {
            let ended = self.child.try_wait().unwrap().is_some();
            let log = fs::read_to_string(&self.log).unwrap();
            if log.contains(text) {
                return;
            }
            assert!(!ended, "it ended without saying {text:?}: {log}");
            std::thread::sleep(Duration::from_millis(50));
        }
        panic!("it never said {text:?}: {}", fs::read_to_string(&self.log).unwrap());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Starts `count` servers, joined if there are several. Returns them with their `HOST:PORT` list.
pub fn servers(scratch: &Scratch, count: usize, settings: &str) -> (Vec<Process>, String) {
    let held: Vec<_> = (0..2 * count).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).collect();
    let free: Vec<_> =
        held.into_iter().map(|socket| socket.local_addr().unwrap().to_string()).collect();
    let (clients, peers) = free.split_at(count);
    let routes: Vec<_> = peers.iter().map(|peer| format!("\"nats://{peer}\"")).collect();
    let start = |number: usize| {
        let name = format!("server{number}");
        let cluster = format!(
            "cluster {{ name: test, listen: \"{}\", routes: [{}] }}",
            peers[number],
            routes.join(",")
        );
        let config = format!(
            "server_name: {name}\nlisten: \"{}\"\njetstream {{ store_dir: {name} }}\n{}\n{settings}",
            clients[number],
            if count > 1 { &cluster } else { "" },
        );
        scratch.write(&format!("{name}.conf"), config);
        server(scratch, &name)
    };
    let mut started: Vec<_> = (0..count).map(start).collect();
    started.iter_mut().for_each(|server| server.wait_for("Server is ready"));
    (started, clients.join(","))
}

/// Starts the server that `NAME.conf` describes.
pub fn server(scratch: &Scratch, name: &str) -> Process {
    let mut command = Command::new("nats-server");
    command.args(["-c", &format!("{name}.conf")]).current_dir(scratch.path(""));
    Process::start(scratch, name, &mut command)
}

/// Starts a worker for each file and shard, and waits until all serve.
pub fn workers(scratch: &Scratch, address: &str, shards: &[(&str, &str)]) -> Vec<Process> {
    let start = |&(file, shard): &(&str, &str)| {
        Process::start(
            scratch,
            file,
            &mut scratch.command(&["serve", file, address, "--shard", shard]),
        )
    };
    let mut started: Vec<_> = shards.iter().map(start).collect();
    started.iter_mut().for_each(|worker| worker.wait_for("serving shard"));
    started
}
