//! Message ports and servers: delivery in the poll phase, and the close phase.

use std::collections::VecDeque;

use super::{Stage, State, Successors};
use crate::engine::script::effect::{PortAction, Step};

/// How many messages a port delivers before the loop goes on, unless more were waiting at the start.
const MESSAGES_PER_POLL: u32 = 1000;

/// One end of a `MessageChannel`.
#[derive(Clone, Debug, Default, Hash)]
struct Port {
    /// The number of messages that wait for delivery.
    inbox: u32,
    started: bool,
    referenced: bool,
    /// Whether the next poll has to look at it.
    signalled: bool,
    closing: bool,
    peer_closed: bool,
}

/// A handle that waits for the close phase.
#[derive(Clone, Debug, Hash)]
enum Closing {
    /// It calls nothing back from there.
    Server,
    Port(u32),
}

/// The index of the port at the other end of a channel.
fn peer_of(port: u32) -> u32 {
    port ^ 1
}

/// The open libuv handles other than timers: ports and servers.
#[derive(Clone, Debug, Default, Hash)]
pub struct Handles {
    /// All ports ever made. The two ends of a channel are neighbours.
    ports: Vec<Port>,
    /// libuv's list of ports. Poll moves them back into it one by one, so a port that is made
    /// during poll waits for the next one, and then stands ahead of those not yet moved.
    listed: VecDeque<u32>,
    /// The ports that the running poll phase has not moved yet.
    unvisited: VecDeque<u32>,
    /// The number of servers that keep the process alive.
    held_servers: u32,
    /// What the next close phase will close, oldest first.
    closing: Vec<Closing>,
    /// What the running close phase has still to close.
    closing_now: Vec<Closing>,
}

impl Handles {
    pub fn keep_alive(&self) -> bool {
        self.held_servers > 0
            || !self.closing.is_empty()
            || self
                .ports
                .iter()
                .any(|port| port.referenced && !port.closing)
    }

    pub fn has_open_server(&self) -> bool {
        self.held_servers > 0
    }

    /// Whether a handle has something to do, so that poll must not wait.
    pub fn are_ready(&self) -> bool {
        !self.closing.is_empty()
            || self
                .ports
                .iter()
                .any(|port| port.signalled && !port.closing)
    }

    pub fn begin_poll(&mut self) {
        self.unvisited.append(&mut self.listed);
    }

    pub fn hold_server(&mut self, held: bool) {
        if held {
            self.held_servers += 1;
        } else {
            self.held_servers -= 1;
        }
    }

    pub fn close_server(&mut self) {
        self.closing.push(Closing::Server);
    }

    pub fn act(&mut self, index: u32, action: PortAction) {
        if action == PortAction::Open {
            self.listed.push_back(index);
            self.ports.push(Port::default());
            return;
        }
        let affected = if action == PortAction::Post {
            peer_of(index)
        } else {
            index
        };
        let Some(port) = self.ports.get_mut(affected as usize) else {
            return;
        };
        match action {
            PortAction::Post => {
                port.inbox += 1;
                port.signalled = true;
            }
            PortAction::Start => {
                port.started = true;
                port.signalled |= port.inbox > 0;
            }
            PortAction::Stop => port.started = false,
            PortAction::Ref => port.referenced = true,
            PortAction::Unref => port.referenced = false,
            PortAction::Close if !port.closing => {
                port.closing = true;
                self.closing.push(Closing::Port(index));
            }
            PortAction::Open | PortAction::Close => {}
        }
    }
}

impl State {
    /// Goes on with the next signalled port, or else ends the poll phase.
    pub(super) fn next_port(mut self, successors: &mut Successors) {
        let handles = &mut self.data.handles;
        while let Some(index) = handles.unvisited.pop_front() {
            let port = &mut handles.ports[index as usize];
            if port.closing {
                continue;
            }
            handles.listed.push_back(index);
            if port.signalled {
                port.signalled = false;
                let quota = port.inbox.max(MESSAGES_PER_POLL);
                return successors.go(self, Stage::NextMessage { port: index, quota });
            }
        }
        successors.go(self, Stage::Check);
    }

    /// Delivers a message, or else leaves the port.
    pub(super) fn next_message(mut self, index: u32, quota: u32, successors: &mut Successors) {
        let port = &mut self.data.handles.ports[index as usize];
        if quota == 0 {
            port.signalled = true;
        } else if port.started && port.inbox > 0 {
            port.inbox -= 1;
            let then = Stage::AfterMessage {
                port: index,
                quota: quota - 1,
            };
            return successors.run(self, Step::Message { port: index }, then);
        } else if port.inbox == 0 && port.peer_closed {
            self.data.handles.act(index, PortAction::Close);
        }
        successors.go(self, Stage::NextPort);
    }

    pub(super) fn begin_close(mut self, successors: &mut Successors) {
        let handles = &mut self.data.handles;
        handles.closing_now = std::mem::take(&mut handles.closing);
        successors.go(self, Stage::NextClose);
    }

    /// Closes the newest handle that is left, or else starts the next iteration.
    pub(super) fn next_close(mut self, successors: &mut Successors) {
        let handles = &mut self.data.handles;
        match handles.closing_now.pop() {
            None => successors.go(self, Stage::Timers),
            Some(Closing::Server) => successors.go(self, Stage::NextClose),
            Some(Closing::Port(port)) => {
                if let Some(peer) = handles.ports.get_mut(peer_of(port) as usize) {
                    peer.peer_closed = true;
                    peer.signalled = true;
                }
                successors.run(self, Step::PortClosed { port }, Stage::AfterClose);
            }
        }
    }
}
