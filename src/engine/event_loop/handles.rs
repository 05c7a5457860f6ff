//! Message ports and servers: delivery in the poll phase, and the close phase.

use std::collections::VecDeque;

use super::{Stage, State, Successors};
use crate::engine::script::effect::{PortAction, Step};

/// A port delivers this many messages, or its backlog if that is larger, before the loop goes on.
const MESSAGES_PER_POLL: u32 = 1000;

#[derive(Clone, Debug, Default, Hash)]
struct Port {
    inbox: u32,
    started: bool,
    referenced: bool,
    /// It has news for the next poll.
    signalled: bool,
    closing: bool,
    peer_closed: bool,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Handles {
    /// The two ends of a channel are neighbours.
    ports: Vec<Port>,
    /// libuv's list of ports. Poll successors them back into it one by one, so a port that is made
    /// during poll waits for the next one, and then stands ahead of those not yet moved.
    listed: VecDeque<u32>,
    unvisited: VecDeque<u32>,
    held_servers: u32,
    /// Oldest first; `None` is a server, which calls nothing back from here.
    closing: Vec<Option<u32>>,
    /// What the running close phase has still to close.
    closing_now: Vec<Option<u32>>,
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

    /// Whether poll must not wait.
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
        self.held_servers = if held {
            self.held_servers + 1
        } else {
            self.held_servers - 1
        };
    }

    pub fn close_server(&mut self) {
        self.closing.push(None);
    }

    pub fn act(&mut self, index: u32, action: PortAction) {
        if action == PortAction::Open {
            self.listed.push_back(index);
            return self.ports.push(Port::default());
        }
        let Some(port) = self.ports.get_mut(if action == PortAction::Post {
            index ^ 1
        } else {
            index
        } as usize) else {
            return;
        };
        match action {
            PortAction::Post => (port.inbox, port.signalled) = (port.inbox + 1, true),
            PortAction::Start => {
                (port.started, port.signalled) = (true, port.signalled || port.inbox > 0)
            }
            PortAction::Stop => port.started = false,
            PortAction::Ref | PortAction::Unref => port.referenced = action == PortAction::Ref,
            PortAction::Close if !port.closing => {
                port.closing = true;
                self.closing.push(Some(index));
            }
            PortAction::Open | PortAction::Close => {}
        }
    }
}

impl State {
    pub(super) fn next_port(mut self, successors: &mut Successors) {
        let handles = &mut self.data.handles;
        while let Some(index) = handles.unvisited.pop_front() {
            let port = &mut handles.ports[index as usize];
            if port.closing {
                continue;
            }
            handles.listed.push_back(index);
            if std::mem::take(&mut port.signalled) {
                let allowed = port.inbox.max(MESSAGES_PER_POLL);
                return successors.go(
                    self,
                    Stage::NextMessage {
                        port: index,
                        allowed,
                    },
                );
            }
        }
        successors.go(self, Stage::Check);
    }

    pub(super) fn next_message(mut self, index: u32, allowed: u32, successors: &mut Successors) {
        let port = &mut self.data.handles.ports[index as usize];
        if allowed == 0 {
            port.signalled = true;
        } else if port.started && port.inbox > 0 {
            port.inbox -= 1;
            return successors.run(
                self,
                Step::Message { port: index },
                Stage::AfterMessage {
                    port: index,
                    allowed: allowed - 1,
                },
            );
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

    /// Handles close newest first.
    pub(super) fn next_close(mut self, successors: &mut Successors) {
        let handles = &mut self.data.handles;
        match handles.closing_now.pop() {
            None => successors.go(self, Stage::Timers),
            Some(None) => successors.go(self, Stage::NextClose),
            Some(Some(port)) => {
                if let Some(peer) = handles.ports.get_mut(port as usize ^ 1) {
                    (peer.peer_closed, peer.signalled) = (true, true);
                }
                successors.run(self, Step::PortClosed { port }, Stage::AfterClose);
            }
        }
    }
}
