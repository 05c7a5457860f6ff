//! Receipts: results that the database does not hold, such as one-time codes.
//!
//! Each stays in memory for ten minutes, so that its page can be reloaded, and is shown only to the
//! account whose form made it.

use std::sync::Arc;

use super::expiring::Expiring;
use crate::{
    authoring::transfer::Report,
    classes::members::FirstLogin,
    clock,
    ids::UserId,
    web::{
        error::{Fault, Result},
        local_address::LocalAddress,
        visitor::Visitor,
    },
};

/// The parameter of an address that names one.
const PARAMETER: &str = "result";
const MOST_BYTES: usize = 16 * 1024 * 1024;
const BYTES_PER_ROW: usize = 250;

pub enum Receipt {
    FirstLogins(Vec<FirstLogin>),
    ResetCode(String),
    Import(Report),
}

struct Issued {
    receipt: Arc<Receipt>,
    issuer: Option<UserId>,
    /// The page that shows it.
    path: String,
}

pub struct Receipts(Expiring<Issued>);

impl Default for Receipts {
    fn default() -> Self {
        Self(Expiring::new(clock::minutes(10), MOST_BYTES))
    }
}

impl Receipts {
    pub fn forget_expired(&self) {
        self.0.forget_expired();
    }
}

impl Receipt {
    fn rows(&self) -> usize {
        match self {
            Self::FirstLogins(codes) => codes.len(),
            Self::ResetCode(_) => 1,
            Self::Import(report) => report.problems.len(),
        }
    }
}

impl Visitor {
    /// Keeps a receipt, and returns the address at which the page with this path shows it.
    pub fn issue_receipt(&self, path: &str, receipt: Receipt) -> LocalAddress {
        let bytes = receipt.rows() * BYTES_PER_ROW;
        let issued = Issued {
            receipt: Arc::new(receipt),
            issuer: self.caller.account_id(),
            path: path.to_owned(),
        };
        LocalAddress::new(path).with(PARAMETER, self.app.receipts.0.insert(issued, bytes))
    }

    /// The receipt that this page's address names, if it names one. Fails if that has expired or
    /// is someone else's.
    pub fn receipt(&self) -> Result<Option<Arc<Receipt>>> {
        let Some(id) = self.here.parameter(PARAMETER) else {
            return Ok(None);
        };
        match self.app.receipts.0.get(id) {
            Some(issued)
                if issued.issuer == self.caller.account_id() && issued.path == self.path() =>
            {
                Ok(Some(issued.receipt.clone()))
            }
            _ => Err(Fault::Expired.into()),
        }
    }
}
