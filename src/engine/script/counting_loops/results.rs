//! What becomes of the variables that a counting loop writes. A skipped loop does not compute
//! them, so the program may do nothing with them but print.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::{Code, variables::written};
use crate::engine::script::syntax::{ancestors, function_around, subtree};

/// How many variables and functions a result is followed through.
const MAX_HOPS: u8 = 3;

/// Whether this mention of a variable only gives it a new value.
fn overwrites(usage: Node) -> bool {
    let Some(parent) = usage.parent() else {
        return false;
    };
    matches!(
        parent.kind(),
        "variable_declarator" | "assignment_expression"
    ) && written(parent) == Some(usage)
}

fn contains(outer: Node, inner: Node) -> bool {
    outer.byte_range().contains(&inner.start_byte())
}

/// The plain variable, not a pattern or a property, that this node declares or changes.
fn written_variable(node: Node) -> Option<Node> {
    written(node).filter(|target| target.kind() == "identifier")
}

impl<'a> Code<'a> {
    /// The written variables that are read outside the loop. `None` if one is put to any use but printing.
    pub(super) fn printed_results(self, node: Node<'a>) -> Option<Vec<&'a str>> {
        let names: BTreeSet<&str> = subtree(node)
            .filter_map(written)
            .filter(|target| !self.is_local(*target, node))
            .map(|target| self.text(target))
            .collect();
        let mut printed = Vec::new();
        for name in names {
            let scope = self.scope_of(node, name);
            let is_constant = self.declares(scope, name, &["const"])
                && !self.declares(scope, name, &["let", "var"]);
            if is_constant {
                return None;
            }
            let is_read = |usage: &Node<'a>| {
                !contains(node, *usage)
                    && !overwrites(*usage)
                    && !self.has_own_counter(*usage, node)
            };
            let reads: Vec<Node> = self.usages(scope, name).filter(is_read).collect();
            if reads.is_empty() {
                continue;
            }
            let is_harmless = |read: &Node<'a>| self.is_at_most_printed(*read, MAX_HOPS);
            if !self.stays_a_number(node, name) || !reads.iter().all(is_harmless) {
                return None;
            }
            printed.push(name);
        }
        Some(printed)
    }

    /// Whether `usage` is in another loop that starts this variable afresh, and cannot be running when `ours` does.
    fn has_own_counter(self, usage: Node<'a>, ours: Node<'a>) -> bool {
        let starts_afresh = |initializer: Node<'a>| {
            let runs_apart =
                function_around(usage) == function_around(ours) && !contains(initializer, usage);
            !self.writes(initializer, self.text(usage)).is_empty()
                && (initializer.kind() == "lexical_declaration" || runs_apart)
        };
        ancestors(usage)
            .filter(|outer| !contains(*outer, ours))
            .filter_map(|outer| outer.child_by_field_name("initializer"))
            .any(starts_afresh)
    }

    /// Whether the loop assigns no boolean to the variable. A placeholder stands only for a number.
    fn stays_a_number(self, node: Node<'a>, name: &str) -> bool {
        let is_logic = |part: Node| {
            matches!(part.kind(), "true" | "false")
                || self.operator(part).contains(['<', '>', '=', '!'])
        };
        let assigned_values = self
            .writes(node, name)
            .into_iter()
            .filter(|write| write.kind() == "assignment_expression")
            .filter_map(|assignment| assignment.child_by_field_name("right"));
        !assigned_values.flat_map(subtree).any(is_logic)
    }

    /// Whether this value is dropped, or ends up in a line of output, and can change nothing else.
    fn is_at_most_printed(self, value: Node<'a>, hops: u8) -> bool {
        let Some(parent) = value.parent() else {
            return false;
        };
        match parent.kind() {
            "expression_statement" => true,
            "arguments" => self.are_printed_plainly(parent),
            "parenthesized_expression" | "template_substitution" | "template_string" => {
                self.is_at_most_printed(parent, hops)
            }
            "binary_expression" => self.joins_text(parent) && self.is_at_most_printed(parent, hops),
            "variable_declarator" if hops > 0 => self.is_variable_at_most_printed(parent, hops - 1),
            "return_statement" if hops > 0 => self.is_return_at_most_printed(parent, hops - 1),
            _ => false,
        }
    }

    /// Whether these are the arguments of a print with no format specifier.
    fn are_printed_plainly(self, arguments: Node<'a>) -> bool {
        let Some(callee) = arguments.prev_named_sibling() else {
            return false;
        };
        matches!(self.text(callee), "console.log" | "console.error")
            && !self.text(arguments).contains('%')
    }

    fn joins_text(self, operation: Node<'a>) -> bool {
        self.operator(operation) == "+"
            && operation
                .named_children(&mut operation.walk())
                .any(|side| side.kind() == "string")
    }

    fn is_variable_at_most_printed(self, declarator: Node<'a>, hops: u8) -> bool {
        let Some(name) = written_variable(declarator) else {
            return false;
        };
        self.other_usages(name)
            .all(|usage| overwrites(usage) || self.is_at_most_printed(usage, hops))
    }

    /// Whether the function that returns here is only ever called, and each result is at most printed.
    fn is_return_at_most_printed(self, statement: Node<'a>, hops: u8) -> bool {
        let Some(function) = function_around(statement) else {
            return false;
        };
        if self.text(function).starts_with("async") {
            return false;
        }
        let name = match function.kind() {
            "function_declaration" => function.child_by_field_name("name"),
            _ => function.parent().and_then(written_variable),
        };
        let Some(name) = name else { return false };
        self.other_usages(name).all(|usage| {
            let Some(call) = usage.parent() else {
                return false;
            };
            call.child_by_field_name("function") == Some(usage)
                && self.is_at_most_printed(call, hops)
        })
    }

    fn other_usages(self, name: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        self.usages(self.root, self.text(name))
            .filter(move |usage| *usage != name)
    }
}
