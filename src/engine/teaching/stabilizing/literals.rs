//! Finds the number literals that a program uses as delays. Values are followed by name, without scopes,
//! so it can find too many: whoever changes one has to check the result.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use tree_sitter::Node;

use crate::engine::script::syntax::{is_function, line_of, parse, subtree};

const TIMERS: [&str; 2] = ["setTimeout", "setInterval"];
const CLOCKS: [&str; 3] = ["Date.now()", "performance.now()", "new Date"];
/// The most passes over the program. Each follows the values one name further back.
const MAX_ROUNDS: usize = 6;

/// A number in the source that is used as a delay.
pub struct Literal {
    pub range: Range<usize>,
    pub line: u32,
    pub ms: u64,
}

/// The delay literals, in source order.
pub fn find(source: &str) -> Vec<Literal> {
    let Some(tree) = parse(source) else {
        return Vec::new();
    };
    // `scheduler.wait` and `AbortSignal.timeout`.
    let delay_takers = BTreeSet::from([("wait", 0), ("timeout", 0)]);
    let mut finder = Finder {
        source,
        names: BTreeSet::new(),
        delay_takers,
        found: BTreeMap::new(),
    };
    for _ in 0..MAX_ROUNDS {
        let known = finder.known_count();
        for node in subtree(tree.root_node()) {
            finder.visit(node);
        }
        if finder.known_count() == known {
            break;
        }
    }
    finder.found.into_values().collect()
}

/// What is known so far about where delays come from.
struct Finder<'source> {
    source: &'source str,
    /// Variables, parameters and properties that hold a delay.
    names: BTreeSet<&'source str>,
    /// Functions that take a delay, and as which argument.
    delay_takers: BTreeSet<(&'source str, usize)>,
    /// The literals, by their offsets.
    found: BTreeMap<usize, Literal>,
}

/// The children of a node, without punctuation and comments.
fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk())
        .filter(|child| child.kind() != "comment")
        .collect()
}

impl<'source> Finder<'source> {
    fn known_count(&self) -> usize {
        self.names.len() + self.delay_takers.len()
    }

    fn text(&self, node: Node) -> &'source str {
        &self.source[node.byte_range()]
    }

    /// The last name of a path: `b` for both `b` and `a.b`.
    fn last_name(&self, node: Node) -> &'source str {
        self.text(node.child_by_field_name("property").unwrap_or(node))
    }

    fn visit(&mut self, node: Node) {
        match node.kind() {
            "call_expression" => self.visit_fields(node, "function", "arguments", Self::visit_call),
            "binary_expression" => self.visit_fields(node, "left", "right", Self::visit_operands),
            "variable_declarator" => self.visit_fields(node, "name", "value", Self::visit_binding),
            "pair" => self.visit_fields(node, "key", "value", Self::visit_binding),
            "assignment_expression" | "assignment_pattern" | "for_in_statement" => {
                self.visit_fields(node, "left", "right", Self::visit_binding)
            }
            "pair_pattern" => self.visit_fields(node, "value", "key", Self::visit_alias),
            "import_specifier" => self.visit_fields(node, "alias", "name", Self::visit_alias),
            _ if is_function(node) => self.visit_function(node),
            _ => {}
        }
    }

    /// Calls `visit` with two fields of a node, if it has both.
    fn visit_fields(
        &mut self,
        node: Node,
        first: &str,
        second: &str,
        visit: fn(&mut Self, Node, Node),
    ) {
        if let Some(first) = node.child_by_field_name(first)
            && let Some(second) = node.child_by_field_name(second)
        {
            visit(self, first, second);
        }
    }

    fn visit_call(&mut self, callee: Node, arguments: Node) {
        let name = self.last_name(callee);
        let arguments = parts(arguments);
        for (index, argument) in arguments.iter().enumerate() {
            // The delay comes first in `timers/promises`, and otherwise after the callback.
            let is_timer = TIMERS.contains(&name)
                && (index == 0 || (index == 1 && arguments[0].kind() != "number"));
            if is_timer || self.delay_takers.contains(&(name, index)) {
                self.follow(*argument);
            }
        }
        if matches!(name, "forEach" | "map")
            && let Some(list) = callee.child_by_field_name("object")
            && let Some(callback) = arguments.first()
            && self.takes_delay_first(*callback)
        {
            self.follow(list);
        }
    }

    /// Whether a function, written out or named, takes a delay as its first argument.
    fn takes_delay_first(&self, function: Node) -> bool {
        self.delay_parameters(function).contains(&0)
            || self.delay_takers.contains(&(self.text(function), 0))
    }

    /// Follows what is added to a clock or compared with it, which bounds a busy-wait.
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
            self.delay_takers.insert((self.text(name), 0));
        }
        self.visit_alias(name, value);
    }

    fn visit_alias(&mut self, alias: Node, original: Node) {
        if TIMERS.contains(&self.last_name(original)) {
            self.delay_takers.insert((self.text(alias), 0));
        }
    }

    fn visit_function(&mut self, function: Node) {
        let name = function
            .child_by_field_name("name")
            .or_else(|| function.parent()?.child_by_field_name("name"));
        let Some(name) = name else { return };
        for index in self.delay_parameters(function) {
            self.delay_takers.insert((self.text(name), index));
        }
    }

    /// The indices of the parameters that hold a delay.
    fn delay_parameters(&self, function: Node) -> Vec<usize> {
        let parameters = match function.child_by_field_name("parameters") {
            Some(list) => parts(list),
            None => Vec::from_iter(function.child_by_field_name("parameter")),
        };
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
                "identifier" | "member_expression" => {
                    self.names.insert(self.last_name(node));
                }
                "subscript_expression" => pending.extend(field("object")),
                "pair" => pending.extend(field("value")),
                "ternary_expression" => {
                    pending.extend(field("consequence"));
                    pending.extend(field("alternative"));
                }
                "binary_expression"
                    if field("operator").is_some_and(|operator| operator.kind() == "*") =>
                {
                    // In `i * 5` the literal is the unit of time, and `i` only counts.
                    let factors = parts(node);
                    let literal = factors.iter().rfind(|factor| factor.kind() == "number");
                    pending.extend(literal.or(factors.last()));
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
            let delay = Literal {
                range: number.byte_range(),
                line: line_of(number),
                ms: ms as u64,
            };
            self.found.insert(number.start_byte(), delay);
        }
    }
}
