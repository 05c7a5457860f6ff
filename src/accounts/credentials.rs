use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::{
    error::{Error, Result, require},
    text,
};

pub const MAX_LOGIN: usize = 64;
pub const MIN_PASSWORD: usize = 8;
const MAX_PASSWORD: usize = 256;
/// A password that fewer guesses would find is on every attacker's list.
const FEWEST_GUESSES: u64 = 1_000_000;
const OBVIOUS_WORDS: [&str; 8] = [
    "loopquiz",
    "nodejs",
    "javascript",
    "пароль",
    "привет",
    "привіт",
    "украина",
    "україна",
];
/// What the keys of a Russian or Ukrainian layout give, then what the same keys give in an English one.
const LAYOUTS: (&str, &str) = (
    "йцукенгшщзхъїфыівапролджэєячсмитьбю",
    "qwertyuiop[]]assdfghjkl;''zxcvbnm,.",
);

/// Each hash takes a core and 19 MiB.
static HASHERS: Semaphore = Semaphore::const_new(2);

pub struct Login {
    pub shown: String,
    /// The same however the login is typed.
    pub key: String,
}

impl Login {
    pub fn new(typed: &str) -> Result<Self> {
        let (shown, key) = (text::tidy(typed), text::fold(typed));
        require(
            (2..=MAX_LOGIN).contains(&shown.chars().count()),
            Error::Invalid("login-length"),
        )?;
        require(
            shown.chars().all(Self::allows),
            Error::Invalid("login-characters"),
        )?;
        Ok(Self { shown, key })
    }

    pub fn allows(letter: char) -> bool {
        letter.is_alphanumeric() || " ._-+@'’".contains(letter)
    }
}

pub struct Password(String);

async fn off_the_async_threads<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> anyhow::Result<T> {
    let permit = HASHERS.acquire().await?;
    Ok(tokio::task::spawn_blocking(move || (work(), permit).0).await?)
}

fn in_english_layout(typed: &str) -> String {
    let key = |letter| {
        LAYOUTS
            .0
            .chars()
            .zip(LAYOUTS.1.chars())
            .find(|pair| pair.0 == letter)
            .map_or(letter, |pair| pair.1)
    };
    typed.to_lowercase().chars().map(key).collect()
}

fn is_common(password: &str, login: &str) -> bool {
    let known: Vec<String> = OBVIOUS_WORDS
        .into_iter()
        .chain([login])
        .map(in_english_layout)
        .collect();
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    // The estimate grows slow with length, and a start this long settles it.
    let start: String = in_english_layout(password).chars().take(40).collect();
    zxcvbn::zxcvbn(&start, &known).guesses() < FEWEST_GUESSES
}

impl Password {
    pub fn new(typed: &str) -> Result<Self> {
        // One keyboard sends й as one character and another as two.
        let password: String = typed.nfc().collect();
        match password.chars().count() {
            ..MIN_PASSWORD => Err(Error::Invalid("password-short")),
            MIN_PASSWORD..=MAX_PASSWORD => Ok(Self(password)),
            _ => Err(Error::Invalid("password-long")),
        }
    }

    /// The hash of a password that someone has just chosen, unless it is a common one.
    pub async fn choose(typed: &str, login: &str) -> Result<String> {
        let (password, login) = (Self::new(typed)?, login.to_owned());
        let hashed = off_the_async_threads(move || {
            (!is_common(&password.0, &login)).then(|| password.hash())
        })
        .await?;
        Ok(hashed.ok_or(Error::Invalid("password-common"))??)
    }

    /// Argon2id with the library's defaults: 19 MiB, two passes.
    fn hash(&self) -> anyhow::Result<String> {
        Argon2::default()
            .hash_password(self.0.as_bytes())
            .map(|hash| hash.to_string())
            .map_err(anyhow::Error::msg)
    }

    /// Takes as long with no hash, so that the time does not tell which logins exist.
    pub async fn verify(self, hash: Option<String>) -> anyhow::Result<bool> {
        off_the_async_threads(move || match hash {
            Some(hash) => Argon2::default()
                .verify_password(self.0.as_bytes(), hash.as_str())
                .is_ok(),
            None => self.hash().is_ok_and(|_| false),
        })
        .await
    }
}
