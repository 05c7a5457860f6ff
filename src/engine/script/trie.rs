//! The trie of steps: a tree in which each path from the root is a sequence of steps that has run.
//! Sequences that begin alike share their first nodes, so no step runs twice after the same history.

use std::ops::Index;

use smallvec::SmallVec;

use super::effect::{Effect, Step, StepResult};
use crate::engine::output::{Crash, Order, is_blank, normalize};

/// The index of a node. A child's is greater than its parent's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

/// One step, after the steps of its ancestors, with what it did.
pub struct TrieNode {
    pub parent: NodeId,
    pub step: Step,
    pub result: StepResult,
    pub depth: u32,
    /// The graded lines that this step completed, normalized.
    pub lines: Vec<String>,
    /// The number of graded lines on the whole path.
    pub line_count: usize,
    /// The immediates and messages in a row up to here, with no timer or pool job between them.
    pub spin_length: u32,
    /// Text after the last newline.
    unfinished_line: String,
    children: SmallVec<[(Step, NodeId); 2]>,
}

impl TrieNode {
    /// The uncaught error, if the process crashed in this step.
    pub fn crash(&self) -> Option<Crash> {
        match self.result.effects.last()? {
            Effect::Exit {
                error: Some(error),
                line,
                ..
            } => Some(Crash {
                error: error.clone(),
                line: *line,
            }),
            _ => None,
        }
    }

    /// Roughly how much memory it takes, given the length of its finished lines.
    fn bytes(&self, text_bytes: usize) -> usize {
        // Printed text is held twice, and most other effects hold a short string.
        size_of::<Self>()
            + self.result.effects.capacity() * 2 * size_of::<Effect>()
            + 2 * text_bytes
            + self.lines.len() * 2 * size_of::<String>()
            + self.unfinished_line.len()
    }

    /// The exit code, if the process ended in this step.
    pub fn exit_code(&self) -> Option<u8> {
        match self.result.effects.last() {
            Some(Effect::Exit { code, .. }) => Some(*code),
            _ => None,
        }
    }
}

pub struct Trie {
    nodes: Vec<TrieNode>,
    bytes: usize,
}

impl Index<NodeId> for Trie {
    type Output = TrieNode;

    fn index(&self, id: NodeId) -> &TrieNode {
        &self.nodes[id.0 as usize]
    }
}

/// The text of each print, and whether it went to standard error.
fn prints(result: &StepResult) -> impl Iterator<Item = (&str, bool)> {
    result.effects.iter().filter_map(|effect| match effect {
        Effect::Print {
            text, to_stderr, ..
        } => Some((text.as_str(), *to_stderr)),
        _ => None,
    })
}

impl Trie {
    /// The node before the program starts. Its `step` means nothing.
    pub const ROOT: NodeId = NodeId(0);

    pub fn new() -> Self {
        let root = TrieNode {
            parent: Self::ROOT,
            step: Step::Main,
            result: StepResult::default(),
            depth: 0,
            lines: Vec::new(),
            line_count: 0,
            spin_length: 0,
            unfinished_line: String::new(),
            children: SmallVec::new(),
        };
        Self {
            nodes: vec![root],
            bytes: 0,
        }
    }

    /// Roughly how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The id that the next new node will get.
    pub fn next_id(&self) -> NodeId {
        NodeId(self.nodes.len() as u32)
    }

    /// Whether any run has reached its end.
    pub fn has_ended(&self) -> bool {
        self.nodes.iter().any(|node| node.exit_code().is_some())
    }

    /// The results of all steps so far.
    pub fn results(&self) -> impl Iterator<Item = &StepResult> {
        self.nodes.iter().map(|node| &node.result)
    }

    pub fn child(&self, parent: NodeId, step: Step) -> Option<NodeId> {
        self[parent]
            .children
            .iter()
            .find(|(known, _)| *known == step)
            .map(|(_, child)| *child)
    }

    /// Adds the node for a step that has just run.
    pub fn add(&mut self, parent: NodeId, step: Step, result: StepResult) -> NodeId {
        let id = self.next_id();
        let above = &self[parent];
        let mut text = above.unfinished_line.clone();
        text.extend(prints(&result).map(|(text, _)| text));
        let ended = matches!(result.effects.last(), Some(Effect::Exit { .. }));
        let finished_bytes = if ended {
            text.len()
        } else {
            text.rfind('\n').map_or(0, |end| end + 1)
        };
        let unfinished_line = text.split_off(finished_bytes);
        let lines: Vec<String> = text
            .lines()
            .filter(|line| !is_blank(line))
            .map(normalize)
            .collect();
        let spin_length = match step {
            Step::Immediate(_) | Step::Message { .. } => above.spin_length + 1,
            Step::Timer(_) | Step::Job(_) => 0,
            _ => above.spin_length,
        };
        let node = TrieNode {
            parent,
            step,
            result,
            depth: above.depth + 1,
            line_count: above.line_count + lines.len(),
            lines,
            spin_length,
            unfinished_line,
            children: SmallVec::new(),
        };
        self.bytes += node.bytes(text.len());
        self.nodes.push(node);
        self.nodes[parent.0 as usize].children.push((step, id));
        id
    }

    /// The nodes from `id` up to the first step.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |id| Some(self[*id].parent)).take(self[id].depth as usize)
    }

    /// The nodes from the first step down to `id`.
    pub fn path(&self, id: NodeId) -> Vec<NodeId> {
        let mut path: Vec<NodeId> = self.ancestry(id).collect();
        path.reverse();
        path
    }

    /// What the run that ends at `id` printed. Its `node` and `crash` are left empty.
    pub fn order(&self, id: NodeId) -> Order {
        let mut terminal = String::new();
        let mut stdout = String::new();
        for node in self.path(id) {
            for (text, to_stderr) in prints(&self[node].result) {
                terminal.push_str(text);
                if !to_stderr {
                    stdout.push_str(text);
                }
            }
        }
        let split = |text: String| text.split_terminator('\n').map(str::to_owned).collect();
        let exit_code = self[id].exit_code().unwrap_or_default();
        Order {
            output: split(terminal),
            lines: split(stdout),
            exit_code,
            node: Vec::new(),
            crash: None,
        }
    }
}
