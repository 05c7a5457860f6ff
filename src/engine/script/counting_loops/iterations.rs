//! How many iterations a counting loop makes, as a JavaScript expression.

use tree_sitter::Node;

use super::{Code, is_loop, variables::written};
use crate::engine::script::syntax::{ancestors, subtree};

/// How a loop counts: `for (name = start; name comparison bound; name += stride)`.
struct Counter<'a> {
    name: &'a str,
    /// `None` if it starts from whatever value it has.
    start: Option<Node<'a>>,
    comparison: &'a str,
    /// `None` for 0.
    bound: Option<Node<'a>>,
    rises: bool,
    /// `None` for 1.
    stride: Option<Node<'a>>,
}

/// The expression inside any parentheses.
fn unwrapped(mut node: Node) -> Node {
    while matches!(
        node.kind(),
        "parenthesized_expression" | "expression_statement"
    ) && let Some(inner) = node.named_child(0)
    {
        node = inner;
    }
    node
}

/// The nodes around `inner` that lie inside `outer`.
fn between<'a>(inner: Node<'a>, outer: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    ancestors(inner).take_while(move |part| *part != outer)
}

impl<'a> Code<'a> {
    /// An expression for the number of iterations, those of inner loops included.
    pub(super) fn iterations(self, node: Node<'a>) -> Option<String> {
        let own = self.own_iterations(node, node)?;
        let mut total = own.clone();
        // The loops around the current one, each with its iterations in all.
        let mut enclosing = vec![(node, own)];
        let body = node.child_by_field_name("body")?;
        for inner in subtree(body).filter(|part| is_loop(*part)) {
            // A loop under a condition is skipped by itself, each time that it is reached.
            if between(inner, node).any(|part| part.kind() == "if_statement") {
                return None;
            }
            enclosing.retain(|(outer, _)| outer.end_byte() >= inner.end_byte());
            let (_, runs) = enclosing.last()?;
            let product = format!("{runs} * {}", self.own_iterations(inner, node)?);
            total = format!("{total} + {product}");
            enclosing.push((inner, product));
        }
        Some(total)
    }

    /// The iterations of one run of a loop. Its bounds may use only what is fixed before `outermost` starts.
    fn own_iterations(self, node: Node<'a>, outermost: Node<'a>) -> Option<String> {
        let counter = self.counter(node, outermost)?;
        let mut inputs = [counter.start, counter.bound, counter.stride]
            .into_iter()
            .flatten();
        if !inputs.all(|input| self.is_fixed(input, outermost)) {
            return None;
        }
        let start = counter.start.map_or(counter.name, |start| self.text(start));
        let bound = counter.bound.map_or("0", |bound| self.text(bound));
        let stride = counter.stride.map_or("1", |stride| self.text(stride));
        let distance = if counter.rises {
            format!("({bound}) - ({start})")
        } else {
            format!("({start}) - ({bound})")
        };
        let count = format!("(Math.max(Number({distance}), 0) / Number({stride}))");
        match counter.comparison {
            "<" | "<=" if counter.rises => Some(count),
            ">" | ">=" if !counter.rises => Some(count),
            // A counter that steps over its bound never stops.
            "!=" | "!==" => Some(format!("({count} % 1 ? NaN : {count})")),
            _ => None,
        }
    }

    /// The variable that the loop tests, if it starts afresh and changes exactly once in every iteration.
    fn counter(self, node: Node<'a>, outermost: Node<'a>) -> Option<Counter<'a>> {
        let condition = unwrapped(node.child_by_field_name("condition")?);
        let (tested, comparison, bound) = self.comparison(condition)?;
        // The test may also change the counter, as in `while (n--)`.
        let name = self.text(written(tested).unwrap_or(tested));

        let initial_writes = match node.child_by_field_name("initializer") {
            Some(initializer) => self.writes(initializer, name),
            None => Vec::new(),
        };
        let start = match initial_writes[..] {
            [] if node == outermost && self.is_declared_beside(node, name) => None,
            [only] => Some(
                only.child_by_field_name("value")
                    .or(only.child_by_field_name("right"))?,
            ),
            _ => return None,
        };

        let [change] = self.writes(node, name)[initial_writes.len()..] else {
            return None;
        };
        let is_unconditional = |part: Node| {
            part == condition
                || matches!(
                    part.kind(),
                    "statement_block" | "expression_statement" | "parenthesized_expression"
                )
        };
        if !between(change, node).all(is_unconditional) {
            return None;
        }
        let (rises, stride) = self.stride(change, name)?;
        Some(Counter {
            name,
            start,
            comparison,
            bound,
            rises,
            stride,
        })
    }

    /// The left side, the operator and the right side of a condition. A bare value is compared with 0.
    fn comparison(self, condition: Node<'a>) -> Option<(Node<'a>, &'a str, Option<Node<'a>>)> {
        if condition.kind() != "binary_expression" {
            return Some((condition, "!=", None));
        }
        let left = condition.child_by_field_name("left")?;
        let right = condition.child_by_field_name("right");
        Some((left, self.operator(condition), right))
    }

    /// Whether the counter rises, and by what if not by one.
    fn stride(self, change: Node<'a>, counter: &str) -> Option<(bool, Option<Node<'a>>)> {
        // In `i = i + 2` the operator and the stride are in the right side.
        let mut operation = change;
        if change.kind() == "assignment_expression" {
            operation = change.child_by_field_name("right")?;
            if self.text(operation.child_by_field_name("left")?) != counter {
                return None;
            }
        }
        let stride = operation.child_by_field_name("right");
        match self.operator(operation) {
            "++" | "+=" | "+" => Some((true, stride)),
            "--" | "-=" | "-" => Some((false, stride)),
            _ => None,
        }
    }

    /// Whether an expression keeps its value while a loop runs, and can be copied into the guard.
    fn is_fixed(self, expression: Node<'a>, during: Node<'a>) -> bool {
        subtree(expression).all(|part| match part.kind() {
            "comment" => false,
            "identifier" => self.writes(during, self.text(part)).is_empty(),
            _ => self.text(part) != "random",
        })
    }

    /// Whether an earlier statement of the same block declares the name. A counter declared further
    /// out could carry its value into the loop's next run.
    fn is_declared_beside(self, node: Node<'a>, name: &str) -> bool {
        std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling)
            .filter(|statement| {
                matches!(
                    statement.kind(),
                    "lexical_declaration" | "variable_declaration"
                )
            })
            .any(|declaration| !self.writes(declaration, name).is_empty())
    }
}
