//! What a login and a password may be, and how a password is hashed.

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use crate::{
    error::{Invalid, Result, require},
    text,
};

pub const MAX_LOGIN: usize = 64;
pub const MIN_PASSWORD: usize = 8;
const MAX_PASSWORD: usize = 256;
/// A password that fewer guesses would find is on every attacker's list.
const FEWEST_GUESSES: u64 = 1_000_000;
/// The estimate of guesses grows slow with length, and a start this long settles it.
const LETTERS_ESTIMATED: usize = 40;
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
/// What the keys of a Russian or Ukrainian layout give.
const CYRILLIC_KEYS: &str = "йцукенгшщзхъїфыівапролджэєячсмитьбю";
/// What the same keys give in an English layout.
const ENGLISH_KEYS: &str = "qwertyuiop[]]assdfghjkl;''zxcvbnm,.";

/// Each hash takes a core and 19 MiB.
static HASHERS: Semaphore = Semaphore::const_new(2);

/// A login of a valid form.
pub struct Login {
    pub shown: String,
    /// The same however the login is typed.
    pub key: String,
}

impl Login {
    pub fn new(typed: &str) -> Result<Self> {
        let shown = text::tidy(typed);
        require(
            (2..=MAX_LOGIN).contains(&shown.chars().count()),
            Invalid::LoginLength,
        )?;
        require(shown.chars().all(Self::allows), Invalid::LoginCharacters)?;
        Ok(Self {
            shown,
            key: text::fold(typed),
        })
    }

    pub fn allows(letter: char) -> bool {
        letter.is_alphanumeric() || " ._-+@'’".contains(letter)
    }
}

/// A password of a valid length.
pub(super) struct Password(String);

/// Argon2id with the library's defaults: 19 MiB, two passes.
#[derive(Clone, sqlx::Type)]
#[sqlx(transparent)]
pub struct PasswordHash(String);

impl PasswordHash {
    /// Hashes a password that someone has just chosen, unless it is a common one.
    pub async fn of_new(typed: &str, login: &str) -> Result<Self> {
        let password = Password::new(typed)?;
        let login = login.to_owned();
        let check_and_hash = move || {
            require(!password.is_common(&login), Invalid::PasswordCommon)?;
            Ok(password.hash()?)
        };
        on_a_hashing_thread(check_and_hash).await?
    }
}

impl Password {
    pub fn new(typed: &str) -> Result<Self, Invalid> {
        // One keyboard sends й as one character and another as two.
        let password: String = typed.nfc().collect();
        match password.chars().count() {
            ..MIN_PASSWORD => Err(Invalid::PasswordShort),
            MIN_PASSWORD..=MAX_PASSWORD => Ok(Self(password)),
            _ => Err(Invalid::PasswordLong),
        }
    }

    /// Whether the hash is this password's. It takes as long with no hash, so that the time does
    /// not tell which logins exist.
    pub async fn verify(self, hash: Option<PasswordHash>) -> anyhow::Result<bool> {
        let verify = move || match hash {
            Some(PasswordHash(hash)) => Argon2::default()
                .verify_password(self.0.as_bytes(), hash.as_str())
                .is_ok(),
            None => {
                std::hint::black_box(self.hash().is_ok());
                false
            }
        };
        on_a_hashing_thread(verify).await
    }

    fn hash(&self) -> anyhow::Result<PasswordHash> {
        let hash = Argon2::default()
            .hash_password(self.0.as_bytes())
            .map_err(anyhow::Error::msg)?;
        Ok(PasswordHash(hash.to_string()))
    }

    fn is_common(&self, login: &str) -> bool {
        let known = OBVIOUS_WORDS.into_iter().chain([login]);
        let known: Vec<String> = known.map(in_english_layout).collect();
        let known: Vec<&str> = known.iter().map(String::as_str).collect();
        let start: String = in_english_layout(&self.0)
            .chars()
            .take(LETTERS_ESTIMATED)
            .collect();
        zxcvbn::zxcvbn(&start, &known).guesses() < FEWEST_GUESSES
    }
}

fn in_english_layout(typed: &str) -> String {
    text::transliterate(&typed.to_lowercase(), CYRILLIC_KEYS, ENGLISH_KEYS)
}

async fn on_a_hashing_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> anyhow::Result<T> {
    let permit = HASHERS.acquire().await?;
    // The permit goes with the work, which runs on even if its request is dropped.
    let result = tokio::task::spawn_blocking(move || {
        let _permit = permit;
        work()
    });
    Ok(result.await?)
}
