//! Rewrites a program's source for QuickJS: imports become calls, and counting loops get a guard.
//! The inserted code calls `__loopquiz`, which is in `node/core/entry.js`.

use std::ops::Range;

use tree_sitter::Node;

use super::{
    counting_loops,
    syntax::{ancestors, descendants, function_around, has_token, line_of, parse, subtree},
};
use crate::engine::{
    program::{ModuleKind, Program},
    refusal::{Cause, Refusal},
};

/// What a program is run for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// As in Node. Answers are graded by this.
    Faithful,
    /// With one rule changed, by its id in `node/misconceptions.js`.
    Misconception(&'static str),
    /// As in Node, but each `await` says where it is, for the stepper.
    NotedAwaits,
}

/// A program as it is given to QuickJS. Every statement stays on its line.
#[derive(Clone)]
pub struct Prepared {
    pub code: String,
    pub module: ModuleKind,
    /// `Setup` of `node/host.d.ts`, as JSON.
    pub setup: String,
    pub last_line: u32,
}

/// New text for a range of the source.
pub struct Edit {
    range: Range<usize>,
    text: String,
}

impl Edit {
    pub fn insert(at: usize, text: String) -> Self {
        Self {
            range: at..at,
            text,
        }
    }
}

/// What a walk over the syntax tree finds.
#[derive(Default)]
struct Findings {
    edits: Vec<Edit>,
    /// The code that goes at the start of the first line in place of the imports.
    imports: String,
    /// Whether an async generator has a `yield*`.
    delegates_async: bool,
}

pub fn prepare(program: &Program, mode: Mode) -> Result<Prepared, Refusal> {
    check_sizes(program)?;
    let mut code = program.source.clone();
    if code.starts_with("#!") {
        code.replace_range(..2, "//");
    }
    let findings = examine(&code, program.module, mode)?;
    apply(findings.edits, &mut code);

    let misconception = match mode {
        Mode::Misconception(id) => Some(id),
        Mode::Faithful | Mode::NotedAwaits => None,
    };
    let setup = serde_json::json!({
        "name": program.name,
        "source": program.source,
        "files": program.files,
        "delegatesAsync": findings.delegates_async,
        "misconception": misconception,
    });
    Ok(Prepared {
        code: findings.imports + &code,
        module: program.module,
        setup: setup.to_string(),
        last_line: program.source.lines().count().max(1) as u32,
    })
}

fn check_sizes(program: &Program) -> Result<(), Refusal> {
    if program.source.len() > Program::MAX_SOURCE_BYTES {
        return Err(Cause::SourceSize.into());
    }
    let file_sizes = program
        .files
        .iter()
        .map(|(name, text)| name.len() + text.len());
    if file_sizes.sum::<usize>() > Program::MAX_FILES_BYTES {
        return Err(Cause::FilesSize.into());
    }
    Ok(())
}

/// Finds what has to be rewritten. Most programs are not even parsed.
fn examine(code: &str, module: ModuleKind, mode: Mode) -> Result<Findings, Refusal> {
    let mut findings = Findings::default();
    let notes_awaits = mode == Mode::NotedAwaits && code.contains("await");
    let worth_parsing = notes_awaits
        || code.contains("import")
        || code.contains("yield")
        || counting_loops::may_have_any(code);
    if !worth_parsing {
        return Ok(findings);
    }
    let Some(tree) = parse(code) else {
        return Ok(findings);
    };
    let root = tree.root_node();
    let is_module = module == ModuleKind::Module;
    for node in subtree(root) {
        match node.kind() {
            "import" => {
                return Err(Refusal::new(
                    Cause::DynamicImport,
                    "import()",
                    line_of(node),
                ));
            }
            "import_statement" if is_module && !node.has_error() => {
                findings.imports.push_str(&hoisted_import(node, code));
                findings.edits.push(removal(node));
            }
            kind if notes_awaits
                && (kind == "await_expression" || &code[node.byte_range()] == "await") =>
            {
                findings.edits.extend(noted_await(node));
            }
            "yield_expression" if has_token(node, "*") => {
                let is_async = |function| has_token(function, "async");
                findings.delegates_async |= function_around(node).is_some_and(is_async);
            }
            _ => {}
        }
    }
    if !root.has_error() {
        findings
            .edits
            .extend(counting_loops::guards(root, code, is_module));
    }
    Ok(findings)
}

/// Applies edits from the last to the first, so that their ranges stay right.
fn apply(mut edits: Vec<Edit>, code: &mut String) {
    edits.sort_by_key(|edit| edit.range.start);
    for Edit { range, text } in edits.into_iter().rev() {
        code.replace_range(range, &text);
    }
}

/// Removes a statement, and keeps its line breaks.
fn removal(statement: Node) -> Edit {
    let line_breaks = statement.end_position().row - statement.start_position().row;
    Edit {
        range: statement.byte_range(),
        text: format!(";{}", "\n".repeat(line_breaks)),
    }
}

/// Wraps an `await` in calls that report when it pauses and resumes.
fn noted_await(node: Node) -> [Edit; 2] {
    let start = node.start_byte();
    // The parser can take `await (f)()` for a call of a function named `await`.
    let continues_it = |outer: &Node| {
        outer.start_byte() == start
            && matches!(outer.kind(), "call_expression" | "member_expression")
    };
    let whole = ancestors(node)
        .take_while(continues_it)
        .last()
        .unwrap_or(node);
    let line = line_of(node);
    let opening = Edit {
        range: start..start + "await".len(),
        text: format!("__loopquiz.resumes({line}, await __loopquiz.awaits({line}, "),
    };
    [opening, Edit::insert(whole.end_byte(), "))".to_owned())]
}

/// Turns `import fs, { stat as look } from 'fs'` into constants, so that a missing member is refused by name.
fn hoisted_import(statement: Node, source: &str) -> String {
    let text = |node: Node| &source[node.byte_range()];
    let mut members = Vec::new();
    let mut locals = Vec::new();
    for node in descendants(statement, |node| node.kind() != "import_specifier") {
        if node.kind() == "identifier" {
            let is_namespace = node
                .parent()
                .is_some_and(|parent| parent.kind() == "namespace_import");
            members.push(if is_namespace { "*" } else { "default" });
            locals.push(text(node));
        } else if node.kind() == "import_specifier"
            && let Some(name) = node.child_by_field_name("name")
        {
            members.push(text(name).trim_matches(['"', '\'']));
            locals.push(text(node.child_by_field_name("alias").unwrap_or(name)));
        }
    }
    let locals = locals.join(", ");
    let module = statement.child_by_field_name("source").map_or("''", text);
    let line = line_of(statement);
    format!("const [{locals}] = __loopquiz.import({module}, {line}, {members:?});")
}
