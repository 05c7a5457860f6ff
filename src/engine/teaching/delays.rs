//! Finds the number literals that a program uses as delays. Values are followed by name, without scopes,
//! so it can find too many: whoever changes one has to check the result.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use tree_sitter::Node;

use crate::engine::script::syntax::{descendants, is_function, line_of, parse};

const TIMERS: [&str; 2] = ["setTimeout", "setInterval"];
const CLOCKS: [&str; 3] = ["Date.now()", "performance.now()", "new Date"];
/// Each round follows the values one name further back.
const MAX_ROUNDS: usize = 6;

pub struct Delay {
    pub range: Range<usize>,
    pub line: u32,
    pub ms: u64,
}

/// In source order.
pub fn literals(source: &str) -> Vec<Delay> {
    let Some(tree) = parse(source) else {
        return Vec::new();
    };
    // `scheduler.wait` and `AbortSignal.timeout`.
    let helpers = BTreeSet::from([("wait", 0), ("timeout", 0)]);
    let mut flow = Flow {
        source,
        names: BTreeSet::new(),
        helpers,
        found: BTreeMap::new(),
    };
    for _ in 0..MAX_ROUNDS {
        let known = (flow.names.len(), flow.helpers.len());
        descendants(tree.root_node(), |_| true).for_each(|node| flow.visit(node));
        if known == (flow.names.len(), flow.helpers.len()) {
            break;
        }
    }
    flow.found.into_values().collect()
}

struct Flow<'source> {
    source: &'source str,
    /// Variables, parameters and properties that hold a delay.
    names: BTreeSet<&'source str>,
    /// Functions that take a delay, and as which argument.
    helpers: BTreeSet<(&'source str, usize)>,
    found: BTreeMap<usize, Delay>,
}

fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk())
        .filter(|child| child.kind() != "comment")
        .collect()
}

fn fields<'tree>(
    node: Node<'tree>,
    first: &str,
    second: &str,
) -> Option<(Node<'tree>, Node<'tree>)> {
    node.child_by_field_name(first)
        .zip(node.child_by_field_name(second))
}

impl<'source> Flow<'source> {
    fn text(&self, node: Node) -> &'source str {
        &self.source[node.byte_range()]
    }

    /// `b` for both `b` and `a.b`.
    fn last_name(&self, node: Node) -> &'source str {
        self.text(node.child_by_field_name("property").unwrap_or(node))
    }

    fn visit(&mut self, node: Node) {
        let (first, second, visit): (_, _, fn(&mut Self, Node, Node)) = match node.kind() {
            "call_expression" => ("function", "arguments", Self::visit_call),
            "binary_expression" => ("left", "right", Self::visit_operands),
            "variable_declarator" => ("name", "value", Self::visit_binding),
            "pair" => ("key", "value", Self::visit_binding),
            "assignment_expression" | "assignment_pattern" | "for_in_statement" => {
                ("left", "right", Self::visit_binding)
            }
            "pair_pattern" => ("value", "key", Self::visit_alias),
            "import_specifier" => ("alias", "name", Self::visit_alias),
            _ if is_function(node) => return self.visit_function(node),
            _ => return,
        };
        if let Some((first, second)) = fields(node, first, second) {
            visit(self, first, second);
        }
    }

    fn visit_call(&mut self, callee: Node, arguments: Node) {
        let (name, arguments) = (self.last_name(callee), parts(arguments));
        for (index, argument) in arguments.iter().enumerate() {
            // The delay comes first in `timers/promises`, and otherwise after the callback.
            let is_timer = TIMERS.contains(&name)
                && (index == 0 || (index == 1 && arguments[0].kind() != "number"));
            if is_timer || self.helpers.contains(&(name, index)) {
                self.follow(*argument);
            }
        }
        if matches!(name, "forEach" | "map")
            && let (Some(list), Some(callback)) =
                (callee.child_by_field_name("object"), arguments.first())
            && (self.delay_parameters(*callback).contains(&0)
                || self.helpers.contains(&(self.text(*callback), 0)))
        {
            self.follow(list);
        }
    }

    /// What is added to a clock or compared with it bounds a busy-wait.
    fn visit_operands(&mut self, left: Node, right: Node) {
        for (clock, bound) in [(left, right), (right, left)] {
            if CLOCKS.iter().any(|read| self.text(clock).contains(read)) {
                self.follow(bound);
            }
        }
    }

    fn visit_binding(&mut self, name: Node, value: Node) {
        if self.names.contains(self.last_name(name)) {
            self.follow(value);
        }
        if self.text(value).ends_with("promisify(setTimeout)") {
            self.helpers.insert((self.text(name), 0));
        }
        self.visit_alias(name, value);
    }

    fn visit_alias(&mut self, alias: Node, original: Node) {
        if TIMERS.contains(&self.last_name(original)) {
            self.helpers.insert((self.text(alias), 0));
        }
    }

    fn visit_function(&mut self, function: Node) {
        let name = function
            .child_by_field_name("name")
            .or_else(|| function.parent()?.child_by_field_name("name"));
        if let Some(name) = name.map(|name| self.text(name)) {
            self.helpers.extend(
                self.delay_parameters(function)
                    .into_iter()
                    .map(|index| (name, index)),
            );
        }
    }

    fn delay_parameters(&self, function: Node) -> Vec<usize> {
        let listed = function.child_by_field_name("parameters").map(parts);
        let parameters =
            listed.unwrap_or_else(|| Vec::from_iter(function.child_by_field_name("parameter")));
        let names = parameters.iter().map(|parameter| {
            self.text(parameter.child_by_field_name("left").unwrap_or(*parameter))
        });
        names
            .enumerate()
            .filter(|(_, name)| self.names.contains(name))
            .map(|(index, _)| index)
            .collect()
    }

    /// Notes what a delay is made of.
    fn follow(&mut self, delay: Node) {
        let mut pending = vec![delay];
        while let Some(node) = pending.pop() {
            let field = |name| node.child_by_field_name(name);
            match node.kind() {
                "number" => self.note(node),
                "identifier" | "member_expression" => drop(self.names.insert(self.last_name(node))),
                "subscript_expression" => pending.extend(field("object")),
                "pair" => pending.extend(field("value")),
                "ternary_expression" => {
                    pending.extend(field("consequence").into_iter().chain(field("alternative")))
                }
                "binary_expression"
                    if field("operator").is_some_and(|operator| operator.kind() == "*") =>
                {
                    // In `i * 5` the literal is the unit of time, and `i` only counts.
                    pending.extend(
                        parts(node)
                            .into_iter()
                            .max_by_key(|factor| factor.kind() == "number"),
                    );
                }
                "binary_expression" | "parenthesized_expression" | "array" | "object" => {
                    pending.extend(parts(node))
                }
                _ => {}
            }
        }
    }

    fn note(&mut self, number: Node) {
        if let Ok(ms) = self.text(number).replace('_', "").parse::<f64>() {
            // Node drops the fraction too.
            let delay = Delay {
                range: number.byte_range(),
                line: line_of(number),
                ms: ms as u64,
            };
            self.found.insert(number.start_byte(), delay);
        }
    }
}
