//! A server that leads the game clock and moves entities at 20 Hz, and clients that follow it,
//! over UDP on 127.0.0.1.
//!
//! ```text
//! cargo run --example clock_server                   a tour of everything, which ends by itself
//! cargo run --example clock_server -- server [PORT]  a server, with a console on standard input
//! cargo run --example clock_server -- client PORT    a client, likewise
//! ```
//!
//! Stop the server and start it again on the same port, and its clients follow the new run.

mod client;
mod console;
mod server;
mod tour;
mod wire;

use std::process::ExitCode;

use client::Client;
use server::Server;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn run(arguments: &[&str]) -> Outcome {
    let port = |text: &str| text.parse().map_err(|_| format!("{text:?} is not a port number"));
    match arguments {
        [] => tour::run(),
        ["server"] => Server::bind(0)?.run(&console::standard_input()),
        ["server", text] => Server::bind(port(text)?)?.run(&console::standard_input()),
        ["client", text] => console::run_client(Client::join("client", port(text)?)?),
        _ => Err("usage: clock_server [server [PORT] | client PORT]".into()),
    }
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
