//! The `clock_server` example, as real processes on free loopback ports.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, UdpSocket};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::{ms, secs};

/// Built here, since `cargo test --test clocks` builds no example.
static PROGRAM: LazyLock<String> = LazyLock::new(|| {
    let build = Command::new(env!("CARGO"))
        .args(["build", "--example", "clock_server", "--message-format=json"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stderr));
    let messages =
        serde_json::Deserializer::from_slice(&build.stdout).into_iter::<serde_json::Value>();
    messages
        .filter_map(|message| Some(message.ok()?["executable"].as_str()?.into()))
        .last()
        .unwrap()
});

struct Process {
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(&*PROGRAM);
        let mut child =
            command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    fn type_line(&mut self, line: &str) -> &mut Self {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        self
    }

    /// Where a client has the first entity. It must have been sent at least once.
    fn first_entity(&mut self) -> f64 {
        let line = self.type_line("entities").expect("entity 1 at ");
        line.split_once(',').unwrap().0.parse().unwrap()
    }

    /// What follows `text` in the next line that has it.
    fn expect(&mut self, text: &str) -> String {
        loop {
            let line = self
                .lines
                .recv_timeout(secs(120))
                .unwrap_or_else(|_| panic!("no line has {text:?}"));
            if let Some((_, rest)) = line.split_once(text) {
                return rest.into();
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn clients_follow_the_servers_console_and_nothing_else_moves_the_clock() {
    let mut server = Process::start(&["server"]);
    let port = server.expect("listening on port ");
    let mut early = Process::start(&["client", &port]);
    early.expect("joined");
    for (line, event) in
        [("rate 2", "changed rate to 2"), ("pause 1", "paused"), ("jump 2h", "jumped")]
    {
        server.type_line(line).expect(&format!("server: game clock {event}"));
        early.expect(&format!("client: game clock {event}"));
    }
    server.expect("timer \"regrow\" fired");
    let state = server.type_line("info").expect("state  ");

    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    for packet in [&b""[..], b"pause 0", b"clk1", &[b"clk1", &[0xff; 3000][..]].concat()] {
        socket.send_to(packet, (Ipv4Addr::LOCALHOST, port.parse().unwrap())).unwrap();
        server.expect("dropped a malformed packet");
    }
    early.type_line("pause 0").expect("only the server can change the clock");

    let mut late = Process::start(&["client", &port]);
    late.expect("joined");
    for process in [&mut server, &mut early, &mut late] {
        assert_eq!(process.type_line("info").expect("state  "), state);
    }
    server.type_line("dump").expect("\"restart notice\" at server 86400.000s");
    for process in [&mut early, &mut late, &mut server] {
        assert!(process.type_line("quit").child.wait().unwrap().success());
    }
}

#[test]
fn a_client_follows_its_server_through_a_restart() {
    let mut server = Process::start(&["server"]);
    let port = server.expect("listening on port ");
    let mut client = Process::start(&["client", &port]);
    client.expect("joined");
    server.type_line("jump 2h").type_line("rate 1000");
    client.expect("client: game clock changed rate to 1000");
    // The first entity moves 2 units a game second, so only this run gets it so far.
    while client.first_entity() < 4000.0 {}

    drop(server);
    let mut server = Process::start(&["server", &port]);
    server.type_line("pause 1").expect("server: game clock paused");
    client.expect("client: server clock restarted");
    let state = server.type_line("info").expect("state  ");
    assert!(state.starts_with("paused, rate 1,"), "{state}");

    let mut tries = 0..1000;
    while client.type_line("info").expect("state  ") != state || client.first_entity() > 1000.0 {
        tries.next().expect("the client has the new run's clock and entities");
        thread::sleep(ms(50));
    }
    server.type_line("pause 0");
    client.expect("client: game clock resumed");
}

#[test]
fn the_tour_shows_everything_and_ends_by_itself() {
    let tour = Command::new(&*PROGRAM).output().unwrap();
    let text = String::from_utf8(tour.stdout).unwrap();
    assert!(tour.status.success(), "{text}{}", String::from_utf8_lossy(&tour.stderr));
    let count = |part: &str| text.matches(part).count();
    for event in ["changed rate to 0.5", "paused", "jumped", "resumed"] {
        assert_eq!(count(&format!("ada: game clock {event}")), 1, "{text}");
    }
    assert_eq!(count("bob: game clock"), 2, "only the jump and the resumption: {text}");
    assert_eq!(count("dropped a malformed packet"), 2, "{text}");
    assert_eq!(
        (count("rate 100,"), count("\"regrow\" at game"), count("\"regrow\" fired")),
        (0, 1, 1)
    );

    let entity = |id: u32| {
        let line = text.split_once(&format!("entity {id} at ")).unwrap().1.lines().next().unwrap();
        let (x, updates) = line.split_once(", updates: ").unwrap();
        (x.parse::<f64>().unwrap(), updates.parse::<u32>().unwrap())
    };
    let [fast, slow, still] = [1, 2, 3].map(entity);
    assert!(fast.0 > 1.0 && (fast.0 + 4.0 * slow.0).abs() < 0.1, "{text}");
    assert!(still.0 == 0.0 && still.1 < fast.1, "{text}");
}
