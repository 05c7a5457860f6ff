//! What real Node printed for the generated programs.

use std::{collections::BTreeSet, fs, path::Path};

use loopquiz::engine::{Checker, Order, Orders, Program, Refusal, Rule};
use serde::{Deserialize, Serialize};

pub const RECORDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/against_node/records.jsonl");

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Printed {
    pub lines: Vec<String>,
    pub exit_code: Option<u8>,
}

impl From<Order> for Printed {
    fn from(order: Order) -> Self {
        Self { lines: order.lines, exit_code: Some(order.exit_code) }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Sample {
    pub node: u8,
    pub runs: u32,
    pub orders: BTreeSet<Printed>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub seed: u64,
    pub name: String,
    pub source: String,
    pub samples: Vec<Sample>,
}

pub fn read(path: &Path) -> Vec<Record> {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().map(|line| serde_json::from_str(line).expect("a record")).collect()
}

impl Record {
    /// What the engine lists, for one Node line or for all.
    pub fn listed(&self, node: Option<u8>) -> Result<BTreeSet<Printed>, Refusal> {
        let Orders { orders, .. } =
            Checker::new(&Program::new(&self.name, &self.source))?.orders(Rule { node, ..Rule::default() })?;
        Ok(orders.into_iter().map(Printed::from).collect())
    }

    /// Real orders that the engine does not list for the Node line that printed them.
    pub fn rejected(&self) -> Vec<(u8, Printed)> {
        let of = |sample: &Sample| {
            let listed = self.listed(Some(sample.node)).unwrap_or_default();
            sample.orders.difference(&listed).map(|order| (sample.node, order.clone())).collect::<Vec<_>>()
        };
        self.samples.iter().flat_map(of).collect()
    }

    /// Listed orders that no sample holds.
    pub fn unseen(&self) -> BTreeSet<Printed> {
        let mut listed = self.listed(None).unwrap_or_default();
        listed.retain(|order| !self.samples.iter().any(|sample| sample.orders.contains(order)));
        listed
    }
}
