//! Finds loops that only burn time. Such a loop counts between fixed bounds, calls nothing but
//! `Math`, and writes only variables that are at most printed, so only its duration can matter.

mod bounds;
mod results;

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::syntax::{Edit, descendants};
use crate::engine::output::PLACEHOLDER;

/// A call of `Math` or a division against a plain turn, at worst.
const HEAVY_OPERATION_WEIGHT: usize = 3;
/// Longer loops are not puzzles, and each is checked against the whole program.
const MAX_LOOP_BYTES: usize = 1_000;
const MAX_LOOPS: usize = 50;

/// A cheap test that spares most programs the parser: a long loop needs a large number.
pub fn may_have_any(source: &str) -> bool {
    let has_large_number = source.as_bytes().windows(3).any(|text| {
        text[0].is_ascii_digit()
            && (text[1..].iter().all(u8::is_ascii_digit) || b"eE_x".contains(&text[1]))
    });
    (source.contains("for") || source.contains("while"))
        && (has_large_number
            || ["**", "<<", "pow"]
                .iter()
                .any(|operator| source.contains(operator)))
}

/// Edits that ask `__loopquiz.skips` before each such loop, when the values of its bounds are known.
pub fn skips(root: Node, source: &str, is_module: bool) -> Vec<Edit> {
    let makes_globals = !is_module
        && !["use strict", "global"]
            .iter()
            .any(|word| source.contains(word));
    let code = Code {
        source,
        root,
        makes_globals,
    };
    let loops =
        all(root).filter(|node| is_loop(*node) && node.byte_range().len() <= MAX_LOOP_BYTES);
    let (mut edits, mut covered_until) = (Vec::new(), 0);
    for node in loops.take(MAX_LOOPS) {
        if node.start_byte() < covered_until || !code.only_computes(node) {
            continue;
        }
        let Some((turns, printed)) = code
            .turns(node)
            .and_then(|turns| Some((turns, code.printed_results(node)?)))
        else {
            continue;
        };
        let heavy = all(node).filter(|part| {
            part.kind() == "call_expression" || matches!(code.operator(*part), "%" | "/" | "**")
        });
        let weight = 1 + heavy.count() * HEAVY_OPERATION_WEIGHT;
        let results: String = printed
            .iter()
            .map(|name| format!("{name} = '{PLACEHOLDER}'; "))
            .collect();
        // `+=` on a string or a BigInt is other work, and only the running program knows the types.
        let outer = all(node)
            .filter(|part| part.kind() == "identifier" && !code.is_local(*part, node))
            .map(|name| code.text(name));
        let types: BTreeSet<String> = outer
            .filter(|name| *name != "Math")
            .map(|name| format!(" + typeof {name}"))
            .collect();
        let (turns, types) = (turns.replace('\n', " "), String::from_iter(types));
        let guard = format!(
            "{{if (__loopquiz.skips({turns}, {weight}, {}, ''{types})) {{{results}}} else ",
            !printed.is_empty()
        );
        let (start, end) = (node.start_byte(), node.end_byte());
        edits.extend([
            Edit {
                range: start..start,
                text: guard,
            },
            Edit {
                range: end..end,
                text: "}".to_owned(),
            },
        ]);
        covered_until = end;
    }
    edits
}

fn is_loop(node: Node) -> bool {
    matches!(
        node.kind(),
        "for_statement" | "while_statement" | "do_statement"
    )
}

fn all(node: Node) -> impl Iterator<Item = Node> {
    descendants(node, |_| true)
}

fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

/// The variable that this node declares or changes.
fn written(node: Node) -> Option<Node> {
    match node.kind() {
        "variable_declarator" => node.child_by_field_name("name"),
        "assignment_expression" | "augmented_assignment_expression" => {
            node.child_by_field_name("left")
        }
        "update_expression" => node.child_by_field_name("argument"),
        _ => None,
    }
}

#[derive(Clone, Copy)]
struct Code<'a> {
    source: &'a str,
    root: Node<'a>,
    /// Assigning to an undeclared name works, and only that name reaches the variable.
    makes_globals: bool,
}

impl<'a> Code<'a> {
    fn text(self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn operator(self, node: Node) -> &'a str {
        node.child_by_field_name("operator")
            .map_or("", |operator| self.text(operator))
    }

    fn writes(self, scope: Node<'a>, name: &str) -> Vec<Node<'a>> {
        all(scope)
            .filter(|node| written(*node).is_some_and(|target| self.text(target) == name))
            .collect()
    }

    /// Whether the loop does arithmetic and nothing else: it cannot throw, stop early or be seen.
    fn only_computes(self, node: Node<'a>) -> bool {
        const ARITHMETIC: [&str; 19] = [
            "if_statement",
            "else_clause",
            "statement_block",
            "empty_statement",
            "expression_statement",
            "lexical_declaration",
            "variable_declaration",
            "variable_declarator",
            "binary_expression",
            "unary_expression",
            "ternary_expression",
            "parenthesized_expression",
            "assignment_expression",
            "augmented_assignment_expression",
            "update_expression",
            "arguments",
            "property_identifier",
            "number",
            "comment",
        ];
        let is_math = |callee: Option<Node>| {
            callee.is_some_and(|callee| self.text(callee).starts_with("Math."))
        };
        let is_allowed = |part: Node| match part.kind() {
            "call_expression" => is_math(part.child_by_field_name("function")),
            "member_expression" => is_math(Some(part)),
            "identifier" | "true" | "false" => true,
            kind => is_loop(part) || ARITHMETIC.contains(&kind),
        };
        all(node).all(is_allowed)
            && all(node)
                .filter_map(written)
                .all(|target| target.kind() == "identifier")
            && all(node)
                .filter(|part| part.kind() == "identifier")
                .all(|name| self.text(name) == "Math" || self.is_declared(self.text(name)))
    }

    /// Whether this use of a name refers to a `let` or a `const` inside `scope`.
    fn is_local(self, usage: Node<'a>, scope: Node<'a>) -> bool {
        let declares_it = |statement: Node<'a>| {
            let mut names = all(statement)
                .filter(|part| part.parent() == Some(statement))
                .filter_map(written);
            statement.kind() == "lexical_declaration"
                && names.any(|name| self.text(name) == self.text(usage))
        };
        let mut inside = ancestors(usage).take_while(|outer| Some(*outer) != scope.parent());
        inside.any(|outer| {
            (0..outer.named_child_count())
                .filter_map(|index| outer.named_child(index as u32))
                .any(declares_it)
        })
    }

    fn is_declared(self, name: &str) -> bool {
        let declares = |usage: Node, parent: Node| match parent.kind() {
            "formal_parameters" | "assignment_pattern" | "arrow_function" => true,
            "variable_declarator" => written(parent) == Some(usage),
            "assignment_expression" => written(parent) == Some(usage) && self.makes_globals,
            _ => false,
        };
        self.usages(self.root, name)
            .any(|usage| usage.parent().is_some_and(|parent| declares(usage, parent)))
    }

    fn usages(self, scope: Node<'a>, name: &str) -> impl Iterator<Item = Node<'a>> {
        all(scope).filter(move |node| {
            matches!(node.kind(), "identifier" | "shorthand_property_identifier")
                && self.text(*node) == name
        })
    }
}
