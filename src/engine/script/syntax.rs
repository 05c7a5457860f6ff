//! The little that is taken from a program's text: its imports, and the loops that can be skipped.

use std::ops::Range;

use tree_sitter::{Node, Parser, Tree};

use super::counting_loops;
use crate::engine::{
    program::{ModuleKind, Program},
    refusal::{Cause, Refusal},
};

/// A program as it is given to QuickJS. Every statement stays on its line.
#[derive(Clone)]
pub struct Prepared {
    pub code: String,
    pub module: ModuleKind,
    /// `Setup` of `node/host.d.ts`, as JSON.
    pub setup: String,
    pub last_line: u32,
}

pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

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
    let mut cursor = Some(root.walk());
    std::iter::from_fn(move || {
        let walker = cursor.as_mut()?;
        let node = walker.node();
        if !(enter(node) && walker.goto_first_child()) {
            while !walker.goto_next_sibling() {
                if !walker.goto_parent() {
                    cursor = None;
                    break;
                }
            }
        }
        Some(node)
    })
    .filter(Node::is_named)
}

pub fn is_function(node: Node) -> bool {
    node.kind().contains("function") || node.kind() == "method_definition"
}

fn has_token(node: Node, token: &str) -> bool {
    node.children(&mut node.walk())
        .any(|child| child.kind() == token)
}

pub fn line_of(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

/// Whether the source has syntax that only an ES module allows.
pub fn needs_module(source: &str) -> bool {
    if !["import", "export", "await"]
        .iter()
        .any(|word| source.contains(word))
    {
        return false;
    }
    let Some(tree) = parse(source) else {
        return false;
    };
    let awaits = descendants(tree.root_node(), |node| !is_function(node)).any(|node| {
        // In CommonJS `await (x)` is a call of a function, and Node runs it as one.
        (node.kind() == "await_expression"
            && !source[node.start_byte() + "await".len()..]
                .trim_start()
                .starts_with(['(', '[']))
            || (node.kind() == "for_in_statement" && has_token(node, "await"))
    });
    awaits
        || descendants(tree.root_node(), |_| true).any(|node| {
            matches!(node.kind(), "import_statement" | "export_statement")
                || (node.kind() == "meta_property" && has_token(node, "import"))
        })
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

/// How a run differs from one that grades.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    None,
    /// One of `node/misconceptions.js`.
    Misconception(&'static str),
    /// Each `await` says where it is, for the stepper.
    NotedAwaits,
}

pub fn prepare(program: &Program, mode: Mode) -> Result<Prepared, Refusal> {
    if program.source.len() > Program::MAX_SOURCE_BYTES {
        return Err(Cause::SourceSize.into());
    }
    if program
        .files
        .iter()
        .map(|(name, text)| name.len() + text.len())
        .sum::<usize>()
        > Program::MAX_FILES_BYTES
    {
        return Err(Cause::FilesSize.into());
    }
    let mut code = program.source.clone();
    if code.starts_with("#!") {
        code.replace_range(..2, "//");
    }

    let (mut edits, mut imports, mut delegates_async) = (Vec::new(), String::new(), false);
    let notes_awaits = mode == Mode::NotedAwaits && code.contains("await");
    let worth_parsing = notes_awaits
        || ["import", "yield"].iter().any(|word| code.contains(word))
        || counting_loops::may_have_any(&code);
    if let Some(tree) = worth_parsing.then(|| parse(&code)).flatten() {
        for node in descendants(tree.root_node(), |_| true) {
            match node.kind() {
                "import" => {
                    return Err(Refusal::new(
                        Cause::DynamicImport,
                        "import()",
                        line_of(node),
                    ));
                }
                "import_statement" if program.module == ModuleKind::Module && !node.has_error() => {
                    imports.push_str(&hoisted_import(node, &code));
                    let line_breaks =
                        "\n".repeat(node.end_position().row - node.start_position().row);
                    edits.push(Edit {
                        range: node.byte_range(),
                        text: format!(";{line_breaks}"),
                    });
                }
                kind if notes_awaits
                    && (kind == "await_expression" || &code[node.byte_range()] == "await") =>
                {
                    // The parser can take `await (f)()` for a call of a function named `await`.
                    let is_whole_call = |part: &Node| {
                        part.start_byte() == node.start_byte()
                            && matches!(part.kind(), "call_expression" | "member_expression")
                    };
                    let whole = std::iter::successors(node.parent(), Node::parent)
                        .take_while(is_whole_call)
                        .last()
                        .unwrap_or(node);
                    let (start, end, line) = (node.start_byte(), whole.end_byte(), line_of(node));
                    let opening =
                        format!("__loopquiz.resumes({line}, await __loopquiz.awaits({line}, ");
                    edits.extend([
                        Edit {
                            range: start..start + "await".len(),
                            text: opening,
                        },
                        Edit {
                            range: end..end,
                            text: "))".to_owned(),
                        },
                    ]);
                }
                "yield_expression" if has_token(node, "*") => {
                    let function = std::iter::successors(node.parent(), Node::parent)
                        .find(|node| is_function(*node));
                    delegates_async |=
                        function.is_some_and(|function| has_token(function, "async"));
                }
                _ => {}
            }
        }
        if !tree.root_node().has_error() {
            edits.extend(counting_loops::skips(
                tree.root_node(),
                &code,
                program.module == ModuleKind::Module,
            ));
        }
    }
    edits.sort_by_key(|edit| edit.range.start);
    for Edit { range, text } in edits.into_iter().rev() {
        code.replace_range(range, &text);
    }

    let setup = serde_json::json!({
        "name": program.name,
        "source": program.source,
        "files": program.files,
        "delegatesAsync": delegates_async,
        "misconception": if let Mode::Misconception(misconception) = mode { Some(misconception) } else { None },
    });
    let last_line = program.source.lines().count().max(1) as u32;
    Ok(Prepared {
        code: imports + &code,
        module: program.module,
        setup: setup.to_string(),
        last_line,
    })
}

/// Turns `import fs, { stat as look } from 'fs'` into constants, so that a missing member is refused by name.
fn hoisted_import(statement: Node, source: &str) -> String {
    let text = |node: Node| &source[node.byte_range()];
    let (mut members, mut locals) = (Vec::new(), Vec::new());
    for node in descendants(statement, |node| node.kind() != "import_specifier") {
        let name = node.child_by_field_name("name");
        match (node.kind(), name) {
            ("identifier", _) => {
                members.push(
                    if node
                        .parent()
                        .is_some_and(|parent| parent.kind() == "namespace_import")
                    {
                        "*"
                    } else {
                        "default"
                    },
                );
                locals.push(text(node));
            }
            ("import_specifier", Some(name)) => {
                members.push(text(name).trim_matches(['"', '\'']));
                locals.push(text(node.child_by_field_name("alias").unwrap_or(name)));
            }
            _ => {}
        }
    }
    let module = statement.child_by_field_name("source").map_or("''", text);
    format!(
        "const [{}] = __loopquiz.import({module}, {}, {members:?});",
        locals.join(", "),
        line_of(statement)
    )
}
