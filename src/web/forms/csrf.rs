//! The token that every form carries: proof that its page came from this site, in this session.
//!
//! It also names the account that the page was drawn for. It is masked anew for each page, since a
//! constant secret can be guessed from the size of compressed pages that echo input (BREACH).

use subtle::ConstantTimeEq;

use crate::{accounts::sessions::Token, codes, ids::UserId};

const LENGTH: usize = 16;

/// A token as a form sent it: `ACCOUNT.MASK.MASKED_SECRET`.
pub struct SentToken {
    /// Whose page it was, if the token is to be believed.
    pub account: Option<UserId>,
    secret: Option<[u8; LENGTH]>,
}

fn secret(session: &Token, account: Option<UserId>) -> [u8; LENGTH] {
    let derived = session.derive(&format!("csrf {}", account_part(account)));
    std::array::from_fn(|index| derived[index])
}

fn account_part(account: Option<UserId>) -> String {
    account.map(|id| id.to_string()).unwrap_or_default()
}

fn xor(one: [u8; LENGTH], other: [u8; LENGTH]) -> [u8; LENGTH] {
    std::array::from_fn(|index| one[index] ^ other[index])
}

fn from_hex(text: &str) -> Option<[u8; LENGTH]> {
    hex::decode(text).ok()?.try_into().ok()
}

pub fn new_token(session: &Token, account: Option<UserId>) -> String {
    let mask = codes::random_bytes();
    let masked = xor(mask, secret(session, account));
    format!(
        "{}.{}.{}",
        account_part(account),
        hex::encode(mask),
        hex::encode(masked)
    )
}

impl SentToken {
    pub fn parse(text: &str) -> Self {
        let mut parts = text.split('.');
        let account = parts.next().and_then(|id| id.parse().ok());
        let mask = parts.next().and_then(from_hex);
        let masked = parts.next().and_then(from_hex);
        Self {
            account,
            secret: mask.zip(masked).map(|(mask, masked)| xor(mask, masked)),
        }
    }

    pub fn is_from(&self, session: &Token, account: Option<UserId>) -> bool {
        self.secret
            .is_some_and(|sent| sent.ct_eq(&secret(session, account)).into())
    }
}
