//! What becomes of the variables that a counting loop writes.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::{Code, all, ancestors, written};
use crate::engine::script::syntax::{descendants, is_function};

/// How many variables and functions a result is followed through.
const MAX_HOPS: u8 = 3;

fn overwrites(usage: Node) -> bool {
    usage.parent().is_some_and(|parent| {
        matches!(
            parent.kind(),
            "variable_declarator" | "assignment_expression"
        ) && written(parent) == Some(usage)
    })
}

impl<'a> Code<'a> {
    /// The written variables that are read afterwards. `None` if one is put to any use but printing.
    pub(super) fn printed_results(self, node: Node<'a>) -> Option<Vec<&'a str>> {
        let outer_targets = all(node)
            .filter_map(written)
            .filter(|target| !self.is_local(*target, node));
        let names: BTreeSet<&str> = outer_targets.map(|target| self.text(target)).collect();
        let mut printed = Vec::new();
        for name in names {
            let scope = self.scope_of(node, name);
            let is_read = |usage: &Node<'a>| {
                !node.byte_range().contains(&usage.start_byte())
                    && !overwrites(*usage)
                    && !self.has_own_counter(*usage, node)
            };
            let reads: Vec<Node> = self.usages(scope, name).filter(is_read).collect();
            if self.declares(scope, name, &["const"])
                && !self.declares(scope, name, &["let", "var"])
            {
                return None;
            }
            reads
                .iter()
                .all(|read| {
                    self.stays_a_number(node, name) && self.is_at_most_printed(*read, MAX_HOPS)
                })
                .then_some(())?;
            printed.extend((!reads.is_empty()).then_some(name));
        }
        Some(printed)
    }

    /// Whether `usage` is in another loop that starts this variable afresh, and cannot be running when `ours` does.
    fn has_own_counter(self, usage: Node<'a>, ours: Node<'a>) -> bool {
        let function_of = |node| ancestors(node).find(|outer| is_function(*outer));
        ancestors(usage)
            .filter(|outer| !outer.byte_range().contains(&ours.start_byte()))
            .any(|outer| {
                outer
                    .child_by_field_name("initializer")
                    .is_some_and(|start| {
                        let runs_apart = function_of(usage) == function_of(ours)
                            && !start.byte_range().contains(&usage.start_byte());
                        !self.writes(start, self.text(usage)).is_empty()
                            && (start.kind() == "lexical_declaration" || runs_apart)
                    })
            })
    }

    /// A placeholder stands only for a number.
    fn stays_a_number(self, node: Node<'a>, name: &str) -> bool {
        let is_logic = |part: Node| {
            matches!(part.kind(), "true" | "false")
                || self.operator(part).contains(['<', '>', '=', '!'])
        };
        let assigned = self
            .writes(node, name)
            .into_iter()
            .filter(|write| write.kind() == "assignment_expression");
        !assigned
            .filter_map(|write| write.child_by_field_name("right"))
            .flat_map(all)
            .any(is_logic)
    }

    fn declares(self, scope: Node<'a>, name: &str, keywords: &[&str]) -> bool {
        let declarators = self
            .writes(scope, name)
            .into_iter()
            .filter(|write| write.kind() == "variable_declarator");
        declarators
            .filter_map(|write| write.parent()?.child(0))
            .any(|keyword| keywords.contains(&keyword.kind()))
    }

    /// The innermost function around `node` whose own body declares the name, or else the program.
    fn scope_of(self, node: Node<'a>, name: &str) -> Node<'a> {
        let declares_it = |function: &Node<'a>| {
            let mut own = descendants(*function, |inner| inner == *function || !is_function(inner))
                .filter(|inner| inner.kind() == "variable_declarator");
            own.any(|inner| {
                let block = ancestors(inner).find(|outer| outer.kind() == "statement_block");
                written(inner).is_some_and(|target| self.text(target) == name)
                    && block.is_some_and(|block| block.byte_range().contains(&node.start_byte()))
            })
        };
        ancestors(node)
            .filter(|outer| is_function(*outer))
            .find(declares_it)
            .unwrap_or(self.root)
    }

    /// Whether this value is dropped, or ends up in a line of output, and can change nothing else.
    fn is_at_most_printed(self, value: Node<'a>, hops: u8) -> bool {
        let Some(parent) = value.parent() else {
            return false;
        };
        let other_usages = |name: Node<'a>| {
            self.usages(self.root, self.text(name))
                .filter(move |usage| *usage != name)
        };
        match parent.kind() {
            "expression_statement" => true,
            "arguments" => {
                parent.prev_named_sibling().is_some_and(|callee| {
                    matches!(self.text(callee), "console.log" | "console.error")
                }) && !self.text(parent).contains('%')
            }
            "parenthesized_expression" | "template_substitution" | "template_string" => {
                self.is_at_most_printed(parent, hops)
            }
            "binary_expression" => {
                let joins_text = self.operator(parent) == "+"
                    && parent
                        .named_children(&mut parent.walk())
                        .any(|side| side.kind() == "string");
                joins_text && self.is_at_most_printed(parent, hops)
            }
            "variable_declarator" if hops > 0 => written(parent)
                .filter(|name| name.kind() == "identifier")
                .is_some_and(|name| {
                    other_usages(name)
                        .all(|usage| overwrites(usage) || self.is_at_most_printed(usage, hops - 1))
                }),
            "return_statement" if hops > 0 => {
                let function = ancestors(parent)
                    .find(|outer| is_function(*outer))
                    .filter(|function| !self.text(*function).starts_with("async"));
                let name = function.and_then(|function| match function.kind() {
                    "function_declaration" => function.child_by_field_name("name"),
                    _ => written(function.parent()?).filter(|name| name.kind() == "identifier"),
                });
                let call_of = |usage: Node<'a>| {
                    usage
                        .parent()
                        .filter(|call| call.child_by_field_name("function") == Some(usage))
                };
                name.is_some_and(|name| {
                    other_usages(name).all(|usage| {
                        call_of(usage).is_some_and(|call| self.is_at_most_printed(call, hops - 1))
                    })
                })
            }
            _ => false,
        }
    }
}
