//! Reads a program's text with tree-sitter: helpers for walking it, and two questions about it.

use tree_sitter::{Node, Parser, Tree, TreeCursor};

pub fn parse(source: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_javascript::LANGUAGE.into())
        .ok()?;
    parser.parse(source, None)
}

/// `root` and all below it, in source order, without going into nodes that `enter` turns down.
pub fn descendants<'tree>(
    root: Node<'tree>,
    enter: impl Fn(Node) -> bool,
) -> impl Iterator<Item = Node<'tree>> {
    let mut cursor = root.walk();
    let mut finished = false;
    std::iter::from_fn(move || {
        if finished {
            return None;
        }
        let node = cursor.node();
        let went_down = enter(node) && cursor.goto_first_child();
        finished = !went_down && !skip_subtree(&mut cursor);
        Some(node)
    })
    .filter(Node::is_named)
}

/// Moves to the first node after the current one and all below it. Returns false if there is none.
fn skip_subtree(cursor: &mut TreeCursor) -> bool {
    while !cursor.goto_next_sibling() {
        if !cursor.goto_parent() {
            return false;
        }
    }
    true
}

/// `root` and all below it, in source order.
pub fn subtree(root: Node) -> impl Iterator<Item = Node> {
    descendants(root, |_| true)
}

/// The nodes around this one, innermost first.
pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

/// The innermost function around a node.
pub fn function_around(node: Node) -> Option<Node> {
    ancestors(node).find(|outer| is_function(*outer))
}

pub fn is_function(node: Node) -> bool {
    node.kind().contains("function") || node.kind() == "method_definition"
}

pub fn has_token(node: Node, token: &str) -> bool {
    node.children(&mut node.walk())
        .any(|child| child.kind() == token)
}

pub fn line_of(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

/// Whether the source has syntax that only an ES module allows.
pub fn needs_module(source: &str) -> bool {
    let keywords = ["import", "export", "await"];
    if !keywords.iter().any(|word| source.contains(word)) {
        return false;
    }
    let Some(tree) = parse(source) else {
        return false;
    };
    let mut top_level = descendants(tree.root_node(), |node| !is_function(node));
    top_level.any(|node| is_await(node, source))
        || subtree(tree.root_node()).any(is_import_or_export)
}

fn is_await(node: Node, source: &str) -> bool {
    match node.kind() {
        "await_expression" => {
            // In CommonJS `await (x)` is a call of a function, and Node runs it as one.
            let operand = source[node.start_byte() + "await".len()..].trim_start();
            !operand.starts_with(['(', '['])
        }
        "for_in_statement" => has_token(node, "await"),
        _ => false,
    }
}

fn is_import_or_export(node: Node) -> bool {
    match node.kind() {
        "import_statement" | "export_statement" => true,
        "meta_property" => has_token(node, "import"),
        _ => false,
    }
}

/// The calls whose arguments take in a line, innermost first: the function's name and its line.
pub fn calls_around(source: &str, line: u32) -> Vec<(String, u32)> {
    let Some(tree) = parse(source) else {
        return Vec::new();
    };
    let covers = |node: Node| (line_of(node)..=node.end_position().row as u32 + 1).contains(&line);
    let mut calls: Vec<(String, u32)> = descendants(tree.root_node(), covers)
        .filter(|node| {
            node.kind() == "call_expression"
                && node.child_by_field_name("arguments").is_some_and(covers)
        })
        .filter_map(|call| call.child_by_field_name("function"))
        .map(|callee| callee.child_by_field_name("property").unwrap_or(callee))
        .map(|name| (source[name.byte_range()].to_owned(), line_of(name)))
        .collect();
    calls.reverse();
    calls
}
