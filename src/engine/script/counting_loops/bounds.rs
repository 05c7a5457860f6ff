//! How many turns a counting loop makes.

use tree_sitter::Node;

use super::{Code, all, ancestors, is_loop, written};

fn unwrapped(mut node: Node) -> Node {
    while let ("parenthesized_expression" | "expression_statement", Some(inner)) =
        (node.kind(), node.named_child(0))
    {
        node = inner;
    }
    node
}

impl<'a> Code<'a> {
    /// An expression for the number of turns, those of inner loops included.
    pub(super) fn turns(self, node: Node<'a>) -> Option<String> {
        let own = self.own_turns(node, node)?;
        let mut total = own.clone();
        let mut outer = vec![(node, own)];
        for inner in all(node.child_by_field_name("body")?).filter(|part| is_loop(*part)) {
            // A loop under a condition is skipped by itself, each time that it is reached.
            if ancestors(inner)
                .take_while(|part| *part != node)
                .any(|part| part.kind() == "if_statement")
            {
                return None;
            }
            outer.retain(|(enclosing, _)| enclosing.end_byte() >= inner.end_byte());
            let product = format!("{} * {}", outer.last()?.1, self.own_turns(inner, node)?);
            total = format!("{total} + {product}");
            outer.push((inner, product));
        }
        Some(total)
    }

    /// The bounds may use only what is fixed before `outermost` starts.
    fn own_turns(self, node: Node<'a>, outermost: Node<'a>) -> Option<String> {
        let condition = unwrapped(node.child_by_field_name("condition")?);
        let (tested, comparison, bound) = match condition.kind() {
            "binary_expression" => (
                condition.child_by_field_name("left")?,
                self.operator(condition),
                condition.child_by_field_name("right"),
            ),
            _ => (condition, "!=", None),
        };
        let counter = self.text(written(tested).unwrap_or(tested));
        let initializer = node
            .child_by_field_name("initializer")
            .map_or(Vec::new(), |part| self.writes(part, counter));
        let start = match initializer[..] {
            [] if node == outermost && self.is_declared_beside(node, counter) => None,
            [only] => Some(
                only.child_by_field_name("value")
                    .or(only.child_by_field_name("right"))?,
            ),
            _ => return None,
        };
        let [change] = self.writes(node, counter)[initializer.len()..] else {
            return None;
        };
        let is_plain = |part: Node| {
            part == condition
                || matches!(
                    part.kind(),
                    "statement_block" | "expression_statement" | "parenthesized_expression"
                )
        };
        let every_turn = ancestors(change)
            .take_while(|part| *part != node)
            .all(is_plain);
        let (rises, step) = self.step(change, counter)?;

        let is_fixed = |part: Node| match part.kind() {
            "comment" => false,
            "identifier" => self.writes(outermost, self.text(part)).is_empty(),
            _ => self.text(part) != "random",
        };
        let fixed = [start, bound, step]
            .into_iter()
            .flatten()
            .flat_map(all)
            .all(is_fixed);
        let text = |node: Option<Node>, default| node.map_or(default, |node| self.text(node));
        let (start, bound) = (text(start, counter), text(bound, "0"));
        let distance = if rises {
            format!("({bound}) - ({start})")
        } else {
            format!("({start}) - ({bound})")
        };
        let turns = format!(
            "(Math.max(Number({distance}), 0) / Number({}))",
            text(step, "1")
        );
        match (comparison, rises) {
            _ if !fixed || !every_turn => None,
            ("<" | "<=", true) | (">" | ">=", false) => Some(turns),
            // A counter that steps over its bound never stops.
            ("!=" | "!==", _) => Some(format!("({turns} % 1 ? NaN : {turns})")),
            _ => None,
        }
    }

    /// Whether the counter rises, and by what if not by one.
    fn step(self, change: Node<'a>, counter: &str) -> Option<(bool, Option<Node<'a>>)> {
        let right = change.child_by_field_name("right");
        let (operator, step) = match right.filter(|_| change.kind() == "assignment_expression") {
            Some(sum) if self.text(sum.child_by_field_name("left")?) == counter => {
                (self.operator(sum), sum.child_by_field_name("right"))
            }
            Some(_) => return None,
            None => (self.operator(change), right),
        };
        match operator {
            "++" | "+=" | "+" => Some((true, step)),
            "--" | "-=" | "-" => Some((false, step)),
            _ => None,
        }
    }

    /// A counter declared further out could carry its value into the loop's next run.
    fn is_declared_beside(self, node: Node<'a>, name: &str) -> bool {
        std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling).any(
            |statement| {
                matches!(
                    statement.kind(),
                    "lexical_declaration" | "variable_declaration"
                ) && !self.writes(statement, name).is_empty()
            },
        )
    }
}
