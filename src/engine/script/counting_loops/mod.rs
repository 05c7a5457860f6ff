//! Finds counting loops, which only burn time, so that they can be skipped. Such a loop counts
//! between fixed bounds, calls nothing but `Math`, and writes only variables that are at most printed.

mod iterations;
mod results;
mod variables;

use std::collections::BTreeSet;

use tree_sitter::Node;

use self::variables::written;
use super::{prepare::Edit, syntax::subtree};
use crate::engine::output::PLACEHOLDER;

/// What a call of `Math` or a division costs at worst, in plain iterations.
const HEAVY_OPERATION_WEIGHT: usize = 3;
/// The limits on what is examined. Larger loops are not puzzles, and each is checked against the whole program.
const MAX_LOOP_BYTES: usize = 1_000;
const MAX_LOOPS: usize = 50;

/// The kinds of syntax, besides loops and `Math`, that a counting loop may hold.
const ARITHMETIC: [&str; 22] = [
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
    "identifier",
    "property_identifier",
    "number",
    "true",
    "false",
    "comment",
];

/// A cheap test that spares most programs the parser: a long loop needs a large number.
pub fn may_have_any(source: &str) -> bool {
    let has_loop = source.contains("for") || source.contains("while");
    let has_power = ["**", "<<", "pow"]
        .iter()
        .any(|operator| source.contains(operator));
    has_loop && (has_power || source.as_bytes().windows(3).any(begins_large_number))
}

/// Whether three bytes begin a number such as `100`, `1e9`, `1_000` or `0xff`.
fn begins_large_number(text: &[u8]) -> bool {
    text[0].is_ascii_digit()
        && (text[1..].iter().all(u8::is_ascii_digit) || b"eE_x".contains(&text[1]))
}

/// The edits that guard each counting loop. The guard asks `__loopquiz.skips` at run time, when
/// the values of the bounds are known.
pub fn guards(root: Node, source: &str, is_module: bool) -> Vec<Edit> {
    let code = Code {
        source,
        root,
        makes_globals: !is_module && !source.contains("use strict") && !source.contains("global"),
    };
    let loops =
        subtree(root).filter(|node| is_loop(*node) && node.byte_range().len() <= MAX_LOOP_BYTES);
    let mut edits = Vec::new();
    let mut guarded_until = 0;
    for node in loops.take(MAX_LOOPS) {
        if node.start_byte() >= guarded_until
            && let Some(guard) = code.guard(node)
        {
            edits.push(Edit::insert(node.start_byte(), format!("{{{guard} else ")));
            edits.push(Edit::insert(node.end_byte(), "}".to_owned()));
            guarded_until = node.end_byte();
        }
    }
    edits
}

fn is_loop(node: Node) -> bool {
    matches!(
        node.kind(),
        "for_statement" | "while_statement" | "do_statement"
    )
}

/// A parsed program.
#[derive(Clone, Copy)]
struct Code<'a> {
    source: &'a str,
    root: Node<'a>,
    /// Whether assigning to an undeclared name works, and only that name reaches the variable.
    makes_globals: bool,
}

impl<'a> Code<'a> {
    fn text(self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    /// The node's operator, or an empty string.
    fn operator(self, node: Node) -> &'a str {
        node.child_by_field_name("operator")
            .map_or("", |operator| self.text(operator))
    }

    /// The `if` statement that skips a loop. `None` if it is not a counting loop.
    fn guard(self, node: Node<'a>) -> Option<String> {
        if !self.only_computes(node) {
            return None;
        }
        let iterations = self.iterations(node)?.replace('\n', " ");
        let printed = self.printed_results(node)?;
        let weight = self.weight(node);
        let prints = !printed.is_empty();
        let types = self.shared_types(node);
        let results: String = printed
            .iter()
            .map(|name| format!("{name} = '{PLACEHOLDER}'; "))
            .collect();
        Some(format!(
            "if (__loopquiz.skips({iterations}, {weight}, {prints}, {types})) {{{results}}}"
        ))
    }

    /// What one iteration costs at worst, in plain iterations.
    fn weight(self, node: Node<'a>) -> usize {
        let is_heavy = |part: &Node| {
            part.kind() == "call_expression" || matches!(self.operator(*part), "%" | "/" | "**")
        };
        1 + subtree(node).filter(is_heavy).count() * HEAVY_OPERATION_WEIGHT
    }

    /// An expression for the types of the variables that the loop shares with the program. `+=` on a
    /// string or a BigInt is other work, and only the running program knows the types.
    fn shared_types(self, node: Node<'a>) -> String {
        let terms: BTreeSet<String> = subtree(node)
            .filter(|part| part.kind() == "identifier" && !self.is_local(*part, node))
            .map(|identifier| self.text(identifier))
            .filter(|name| *name != "Math")
            .map(|name| format!(" + typeof {name}"))
            .collect();
        format!("''{}", String::from_iter(terms))
    }

    /// Whether the loop does arithmetic and nothing else: it cannot throw, stop early or be seen.
    fn only_computes(self, node: Node<'a>) -> bool {
        let is_math = |part: Node| self.text(part).starts_with("Math.");
        let is_arithmetic = |part: Node| match part.kind() {
            "call_expression" => part.child_by_field_name("function").is_some_and(is_math),
            "member_expression" => is_math(part),
            kind => is_loop(part) || ARITHMETIC.contains(&kind),
        };
        let is_identifier = |part: &Node| part.kind() == "identifier";
        let exists = |name: &str| name == "Math" || self.is_declared(name);

        let mut targets = subtree(node).filter_map(written);
        let mut identifiers = subtree(node).filter(is_identifier);
        subtree(node).all(is_arithmetic)
            && targets.all(|target| is_identifier(&target))
            && identifiers.all(|identifier| exists(self.text(identifier)))
    }
}
