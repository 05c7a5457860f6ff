//! Where a variable is declared, written and used. Names are compared as text.

use tree_sitter::Node;

use super::Code;
use crate::engine::script::syntax::{ancestors, descendants, is_function, subtree};

/// The variable that this node declares or changes.
pub fn written(node: Node) -> Option<Node> {
    match node.kind() {
        "variable_declarator" => node.child_by_field_name("name"),
        "assignment_expression" | "augmented_assignment_expression" => {
            node.child_by_field_name("left")
        }
        "update_expression" => node.child_by_field_name("argument"),
        _ => None,
    }
}

impl<'a> Code<'a> {
    fn is_write_to(self, node: Node<'a>, name: &str) -> bool {
        written(node).is_some_and(|target| self.text(target) == name)
    }

    /// The nodes inside `scope` that declare or change a variable.
    pub(super) fn writes(self, scope: Node<'a>, name: &str) -> Vec<Node<'a>> {
        subtree(scope)
            .filter(|node| self.is_write_to(*node, name))
            .collect()
    }

    /// Every mention of a variable inside `scope`.
    pub(super) fn usages(self, scope: Node<'a>, name: &str) -> impl Iterator<Item = Node<'a>> {
        subtree(scope).filter(move |node| {
            matches!(node.kind(), "identifier" | "shorthand_property_identifier")
                && self.text(*node) == name
        })
    }

    /// Whether this use of a name refers to a `let` or a `const` inside `scope`.
    pub(super) fn is_local(self, usage: Node<'a>, scope: Node<'a>) -> bool {
        let name = self.text(usage);
        let declares_it = |statement: Node<'a>| {
            statement.kind() == "lexical_declaration"
                && statement
                    .named_children(&mut statement.walk())
                    .any(|part| self.is_write_to(part, name))
        };
        let mut within_scope = ancestors(usage).take_while(|outer| Some(*outer) != scope.parent());
        within_scope.any(|outer| outer.named_children(&mut outer.walk()).any(declares_it))
    }

    /// Whether the program makes a variable of this name anywhere.
    pub(super) fn is_declared(self, name: &str) -> bool {
        let declares = |usage: Node, parent: Node| match parent.kind() {
            "formal_parameters" | "assignment_pattern" | "arrow_function" => true,
            "variable_declarator" => written(parent) == Some(usage),
            "assignment_expression" => written(parent) == Some(usage) && self.makes_globals,
            _ => false,
        };
        self.usages(self.root, name)
            .any(|usage| usage.parent().is_some_and(|parent| declares(usage, parent)))
    }

    /// Whether `scope` declares the name with one of these keywords.
    pub(super) fn declares(self, scope: Node<'a>, name: &str, keywords: &[&str]) -> bool {
        self.writes(scope, name)
            .into_iter()
            .filter(|write| write.kind() == "variable_declarator")
            .filter_map(|declarator| declarator.parent()?.child(0))
            .any(|keyword| keywords.contains(&keyword.kind()))
    }

    /// The innermost function around `node` whose own body declares the name, or else the program.
    pub(super) fn scope_of(self, node: Node<'a>, name: &str) -> Node<'a> {
        let reaches_node = |declarator: Node<'a>| {
            let block = ancestors(declarator).find(|outer| outer.kind() == "statement_block");
            block.is_some_and(|block| block.byte_range().contains(&node.start_byte()))
        };
        let declares_it = |function: &Node<'a>| {
            descendants(*function, |inner| inner == *function || !is_function(inner))
                .filter(|inner| inner.kind() == "variable_declarator")
                .any(|declarator| self.is_write_to(declarator, name) && reaches_node(declarator))
        };
        ancestors(node)
            .filter(|outer| is_function(*outer))
            .find(declares_it)
            .unwrap_or(self.root)
    }
}
