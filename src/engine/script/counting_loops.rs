//! Finds loops that only burn time. Such a loop counts between fixed bounds, calls nothing but
//! `Math` and writes only variables that nothing reads, so only its duration can matter.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::syntax::{Edit, descendants, is_function};

/// A call of `Math` or a division against a plain turn, at worst.
const HEAVY_OPERATION_WEIGHT: usize = 3;
/// Longer loops are not puzzles, and each is checked against the whole program.
const MAX_LOOP_BYTES: usize = 2_000;
const MAX_LOOPS: usize = 100;

/// A cheap test that spares most programs the parser: a long loop needs a large number.
pub fn may_have_any(source: &str) -> bool {
    let has_large_number = source.as_bytes().windows(3).any(|text| {
        text[0].is_ascii_digit() && (text[1..].iter().all(u8::is_ascii_digit) || b"eE_x".contains(&text[1]))
    });
    (source.contains("for") || source.contains("while"))
        && (has_large_number || ["**", "<<", "pow"].iter().any(|operator| source.contains(operator)))
}

/// Edits that ask `__loopquiz.skips` before each such loop, which then knows the bounds' values.
pub fn skips(root: Node, source: &str) -> Vec<Edit> {
    let text = Text(source);
    let loops = descendants(root, |_| true).filter(|node| is_loop(*node) && node.byte_range().len() <= MAX_LOOP_BYTES);
    let (mut edits, mut covered_until) = (Vec::new(), 0);
    for node in loops.take(MAX_LOOPS) {
        if node.start_byte() < covered_until {
            continue;
        }
        let Some(turns) = text.turns(node).filter(|_| text.only_burns_time(node, root)) else { continue };
        let heavy = descendants(node, |_| true)
            .filter(|part| part.kind() == "call_expression" || matches!(text.operator(*part), "%" | "/" | "**"))
            .count();
        let weight = 1 + heavy * HEAVY_OPERATION_WEIGHT;
        let (start, end) = (node.start_byte(), node.end_byte());
        let guard = format!("{{if (!__loopquiz.skips({}, {weight})) ", turns.replace('\n', " "));
        edits.extend([Edit { range: start..start, text: guard }, Edit { range: end..end, text: "}".to_owned() }]);
        covered_until = end;
    }
    edits
}

fn is_loop(node: Node) -> bool {
    matches!(node.kind(), "for_statement" | "while_statement")
}

fn all(node: Node) -> impl Iterator<Item = Node> {
    descendants(node, |_| true)
}

fn unwrapped(mut node: Node) -> Node {
    while let ("parenthesized_expression" | "expression_statement", Some(inner)) = (node.kind(), node.named_child(0)) {
        node = inner;
    }
    node
}

/// The variable that this node declares or changes.
fn written(node: Node) -> Option<Node> {
    match node.kind() {
        "variable_declarator" => node.child_by_field_name("name"),
        "assignment_expression" | "augmented_assignment_expression" => node.child_by_field_name("left"),
        "update_expression" => node.child_by_field_name("argument"),
        _ => None,
    }
}

#[derive(Clone, Copy)]
struct Text<'a>(&'a str);

impl<'a> Text<'a> {
    fn of(self, node: Node) -> &'a str {
        &self.0[node.byte_range()]
    }

    fn operator(self, node: Node) -> &'a str {
        node.child_by_field_name("operator").map_or("", |operator| self.of(operator))
    }

    fn writes<'tree>(self, scope: Node<'tree>, name: &str) -> Vec<Node<'tree>> {
        all(scope).filter(|node| written(*node).is_some_and(|target| self.of(target) == name)).collect()
    }

    /// An expression for the number of turns, those of inner loops included.
    fn turns(self, node: Node) -> Option<String> {
        let own = self.own_turns(node, node)?;
        let mut total = own.clone();
        let mut outer = vec![(node, own)];
        for inner in all(node.child_by_field_name("body")?).filter(|part| is_loop(*part)) {
            outer.retain(|(enclosing, _)| enclosing.end_byte() >= inner.end_byte());
            let product = format!("{} * {}", outer.last()?.1, self.own_turns(inner, node)?);
            total = format!("{total} + {product}");
            outer.push((inner, product));
        }
        Some(total)
    }

    /// The bounds may use only what is fixed before `outermost` starts.
    fn own_turns(self, node: Node, outermost: Node) -> Option<String> {
        let condition = unwrapped(node.child_by_field_name("condition")?);
        let (tested, comparison, bound) = match condition.kind() {
            "binary_expression" => (
                condition.child_by_field_name("left")?,
                self.operator(condition),
                Some(condition.child_by_field_name("right")?),
            ),
            _ => (condition, ">", None),
        };
        let counter = self.of(written(tested).unwrap_or(tested));
        let initializer = node.child_by_field_name("initializer").map_or(Vec::new(), |part| self.writes(part, counter));
        let start = match initializer[..] {
            [] if node == outermost && self.is_declared_beside(node, counter) => None,
            [only] => Some(only.child_by_field_name("value").or(only.child_by_field_name("right"))?),
            _ => return None,
        };
        let [change] = self.writes(node, counter)[initializer.len()..] else { return None };
        let mut enclosing = std::iter::successors(change.parent(), Node::parent).take_while(|part| *part != node);
        if enclosing.any(|part| {
            !matches!(part.kind(), "statement_block" | "expression_statement" | "parenthesized_expression")
                && part != condition
        }) {
            return None;
        }
        let step = change.child_by_field_name("right");
        let is_fixed = |part: Node| {
            part.kind() != "comment"
                && written(part).is_none()
                && (part.kind() != "identifier" || self.writes(outermost, self.of(part)).is_empty())
        };
        let fixed = [start, bound, step]
            .into_iter()
            .flatten()
            .all(|value| all(value).all(is_fixed) && !self.of(value).contains("random"));
        let (start, bound, step) = (
            start.map_or(counter, |node| self.of(node)),
            bound.map_or("0", |node| self.of(node)),
            step.map_or("1", |node| self.of(node)),
        );
        let distance = match (comparison, self.operator(change)) {
            ("<" | "<=", "++" | "+=") => format!("({bound}) - ({start})"),
            (">" | ">=", "--" | "-=") => format!("({start}) - ({bound})"),
            _ => return None,
        };
        fixed.then(|| format!("(Math.max(Number({distance}), 0) / Number({step}))"))
    }

    /// A counter declared further out could carry its value into the loop's next run.
    fn is_declared_beside(self, node: Node, name: &str) -> bool {
        std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling).any(|statement| {
            statement.kind().ends_with("_declaration")
                && !is_function(statement)
                && !self.writes(statement, name).is_empty()
        })
    }

    fn only_burns_time(self, node: Node, root: Node) -> bool {
        let is_math = |callee: Option<Node>| callee.is_some_and(|callee| self.of(callee).starts_with("Math."));
        let is_pure = |part: Node| match part.kind() {
            "call_expression" => is_math(part.child_by_field_name("function")),
            "member_expression" => is_math(Some(part)),
            "identifier" => self.of(part) == "Math" || self.is_declared(root, self.of(part)),
            "for_statement"
            | "while_statement"
            | "if_statement"
            | "else_clause"
            | "statement_block"
            | "empty_statement"
            | "expression_statement"
            | "lexical_declaration"
            | "variable_declaration"
            | "variable_declarator"
            | "binary_expression"
            | "unary_expression"
            | "ternary_expression"
            | "parenthesized_expression"
            | "assignment_expression"
            | "augmented_assignment_expression"
            | "update_expression"
            | "arguments"
            | "property_identifier"
            | "number"
            | "true"
            | "false"
            | "comment" => true,
            _ => false,
        };
        let targets: Vec<Node> = all(node).filter_map(written).collect();
        let names: BTreeSet<&str> = targets.iter().map(|target| self.of(*target)).collect();
        all(node).all(is_pure)
            && targets.iter().all(|target| target.kind() == "identifier")
            && names.into_iter().all(|name| self.is_dead_after(node, root, name))
    }

    fn is_declared(self, root: Node, name: &str) -> bool {
        all(root)
            .filter(|node| node.kind() == "identifier" && self.of(*node) == name)
            .filter_map(|node| node.parent())
            .any(|parent| {
                matches!(parent.kind(), "formal_parameters" | "assignment_pattern" | "arrow_function")
                    || written(parent)
                        .is_some_and(|target| self.of(target) == name && !parent.kind().starts_with(['u', 'a']))
                    || (parent.kind() == "assignment_expression" && !self.0.contains("use strict"))
            })
    }

    /// Whether no code outside the loop can read what the loop leaves in `name`.
    fn is_dead_after(self, node: Node, root: Node, name: &str) -> bool {
        let declaration = |scope: Node<'_>, kinds: &[&str]| {
            let declarators =
                self.writes(scope, name).into_iter().filter(|write| write.kind() == "variable_declarator");
            declarators.filter_map(|write| write.parent()?.child(0)).any(|keyword| kinds.contains(&keyword.kind()))
        };
        if declaration(node, &["let", "const"]) {
            return true;
        }
        let scope = std::iter::successors(node.parent(), Node::parent)
            .find(|outer| {
                is_function(*outer)
                    && descendants(*outer, |inner| inner == *outer || !is_function(inner)).any(|inner| {
                        inner.kind() == "variable_declarator"
                            && written(inner).is_some_and(|target| self.of(target) == name)
                    })
            })
            .unwrap_or(root);
        let restarts = |outer: Node| {
            outer.child_by_field_name("initializer").is_some_and(|part| !self.writes(part, name).is_empty())
                && !outer.byte_range().contains(&node.start_byte())
        };
        let is_read = |usage: Node| {
            let overwritten = usage.parent().is_some_and(|parent| {
                matches!(parent.kind(), "variable_declarator" | "assignment_expression")
                    && written(parent) == Some(usage)
            });
            !overwritten && !std::iter::successors(usage.parent(), Node::parent).any(restarts)
        };
        !declaration(scope, &["const"])
            && !descendants(scope, |part| part != node).any(|part| {
                part.kind().contains("identifier")
                    && part.kind() != "property_identifier"
                    && self.of(part) == name
                    && is_read(part)
            })
    }
}
