//! The packets, and the socket that carries them.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use timer_dsl::prelude::*;
use timer_dsl::{ClockPing, ClockPong, ClockUpdate};

use crate::Outcome;

const MAGIC: &[u8] = b"clk1";

#[derive(Clone, Copy, Debug, PartialEq, Save)]
pub(crate) struct Entity {
    pub(crate) id: u32,
    pub(crate) x: FP,
    /// The tick on which it last changed, by which a client tells a late packet.
    pub(crate) tick: u64,
}

/// All that a client can say. Nothing in it sets the clock.
#[derive(Save)]
pub(crate) struct ToServer {
    pub(crate) ping: ClockPing,
    /// The run of the server that `tick` belongs to.
    pub(crate) run: u32,
    /// The tick up to which the client has every change.
    pub(crate) tick: u64,
}

#[derive(Save)]
pub(crate) enum ToClient {
    Pong(ClockPong),
    Clock(ClockUpdate),
    /// The entities that changed after tick `since`, up to `tick`. Ticks start again in each run
    /// of the server. `run` is its clocks' run id.
    Changes {
        run: u32,
        since: u64,
        tick: u64,
        entities: Vec<Entity>,
    },
}

pub(crate) fn loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

pub(crate) struct Link(UdpSocket);

impl Link {
    /// Port 0 is any that is free.
    pub(crate) fn bind(port: u16) -> Outcome<Self> {
        let address = loopback(port);
        let socket = UdpSocket::bind(address);
        Ok(Self(socket.map_err(|error| format!("cannot listen on {address}: {error}"))?))
    }

    pub(crate) fn port(&self) -> io::Result<u16> {
        Ok(self.0.local_addr()?.port())
    }

    pub(crate) fn send(&self, message: &impl Save, to: SocketAddr) -> Outcome {
        let mut bytes = Vec::new();
        save::to_snapshot(message, &mut bytes)?;
        self.send_bytes(&[MAGIC, &bytes].concat(), to);
        Ok(())
    }

    pub(crate) fn send_bytes(&self, bytes: &[u8], to: SocketAddr) {
        // A packet that cannot be sent is a lost one, which both sides get over.
        let _ = self.0.send_to(bytes, to);
    }

    /// Waits for a packet, and gives its sender and, unless it is malformed, its message.
    pub(crate) fn receive<M: Save>(
        &self,
        wait: Duration,
    ) -> io::Result<Option<(SocketAddr, Option<M>)>> {
        self.0.set_read_timeout(Some(wait.max(Duration::from_micros(1))))?;
        let mut buffer = vec![0; 1 << 16];
        match self.0.recv_from(&mut buffer) {
            Ok((length, from)) => {
                let payload = buffer[..length].strip_prefix(MAGIC);
                Ok(Some((from, payload.and_then(|bytes| save::from_snapshot(bytes).ok()))))
            }
            Err(error) => match error.kind() {
                // Windows reports a peer that has gone as a reset.
                ErrorKind::WouldBlock
                | ErrorKind::TimedOut
                | ErrorKind::Interrupted
                | ErrorKind::ConnectionReset => Ok(None),
                _ => Err(error),
            },
        }
    }
}
