//! Every sequence of steps that has run, with what each step did.

use std::ops::Index;

use smallvec::SmallVec;

use super::effect::{Effect, Step, StepResult};
use crate::engine::output::{Crash, Order, is_blank, normalize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

pub struct TrieNode {
    pub parent: NodeId,
    pub step: Step,
    pub result: StepResult,
    pub depth: u32,
    /// The graded lines that this step completed, normalized.
    pub lines: Vec<String>,
    /// The graded lines of the whole path.
    pub line_count: usize,
    /// Immediates and messages in a row, with no timer or pool job between them.
    pub spin_length: u32,
    /// Text after the last newline.
    unfinished_line: String,
    children: SmallVec<[(Step, NodeId); 2]>,
}

impl TrieNode {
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

fn prints(result: &StepResult) -> impl Iterator<Item = (&str, bool)> {
    result.effects.iter().filter_map(|effect| match effect {
        Effect::Print {
            text, to_stderr, ..
        } => Some((text.as_str(), *to_stderr)),
        _ => None,
    })
}

impl Trie {
    /// Before the program starts.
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

    pub fn add(&mut self, parent: NodeId, step: Step, result: StepResult) -> NodeId {
        let (id, above) = (self.next_id(), &self[parent]);
        let mut text = above.unfinished_line.clone();
        text.extend(prints(&result).map(|(text, _)| text));
        let ended = matches!(result.effects.last(), Some(Effect::Exit { .. }));
        let unfinished_line = text.split_off(if ended {
            text.len()
        } else {
            text.rfind('\n').map_or(0, |end| end + 1)
        });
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
        let (depth, line_count) = (above.depth + 1, above.line_count + lines.len());
        let children = SmallVec::new();
        // Printed text is held twice, and most other effects hold a short string.
        self.bytes += size_of::<TrieNode>()
            + result.effects.capacity() * 2 * size_of::<Effect>()
            + 2 * text.len()
            + lines.len() * 2 * size_of::<String>()
            + unfinished_line.len();
        self.nodes.push(TrieNode {
            parent,
            step,
            result,
            depth,
            lines,
            line_count,
            spin_length,
            unfinished_line,
            children,
        });
        self.nodes[parent.0 as usize].children.push((step, id));
        id
    }

    /// From `id` up to the first step.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |id| Some(self[*id].parent)).take(self[id].depth as usize)
    }

    /// From the first step down to `id`.
    pub fn path(&self, id: NodeId) -> Vec<NodeId> {
        let mut path: Vec<NodeId> = self.ancestry(id).collect();
        path.reverse();
        path
    }

    /// What the run that ends at `id` printed.
    pub fn order(&self, id: NodeId) -> Order {
        let (mut terminal, mut stdout) = (String::new(), String::new());
        for (text, to_stderr) in self
            .path(id)
            .into_iter()
            .flat_map(|id| prints(&self[id].result))
        {
            terminal.push_str(text);
            stdout.push_str(if to_stderr { "" } else { text });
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
