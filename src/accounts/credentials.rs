use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

pub const MAX_LOGIN: usize = 64;
pub const MIN_PASSWORD: usize = 8;
const MAX_PASSWORD: usize = 256;

/// Each hash takes a core and 19 MiB.
static HASHERS: Semaphore = Semaphore::const_new(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    LoginLength,
    LoginCharacters,
    LoginTaken,
    PasswordShort,
    PasswordLong,
    WrongCredentials,
}

impl Rejection {
    pub fn message_id(self) -> &'static str {
        match self {
            Self::LoginLength => "login-length",
            Self::LoginCharacters => "login-characters",
            Self::LoginTaken => "login-taken",
            Self::PasswordShort => "password-short",
            Self::PasswordLong => "password-long",
            Self::WrongCredentials => "wrong-credentials",
        }
    }
}

pub struct Login {
    pub shown: String,
    /// The same however the login is typed: in any case, with any apostrophe, with ё or е.
    pub key: String,
}

impl Login {
    pub fn new(typed: &str) -> Result<Self, Rejection> {
        let shown = typed.nfkc().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ");
        let key = shown.to_lowercase().replace(['’', 'ʼ'], "'").replace('ё', "е");
        if !(2..=MAX_LOGIN).contains(&shown.chars().count()) {
            Err(Rejection::LoginLength)
        } else if !key.chars().all(|letter| letter.is_alphanumeric() || " ._-+@'".contains(letter)) {
            Err(Rejection::LoginCharacters)
        } else {
            Ok(Self { shown, key })
        }
    }
}

pub struct Password(String);

async fn off_the_async_threads<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> anyhow::Result<T> {
    let permit = HASHERS.acquire().await?;
    Ok(tokio::task::spawn_blocking(move || (work(), permit).0).await?)
}

impl Password {
    pub fn new(typed: &str) -> Result<Self, Rejection> {
        // One keyboard sends й as one character and another as two.
        let password: String = typed.nfc().collect();
        match password.chars().count() {
            ..MIN_PASSWORD => Err(Rejection::PasswordShort),
            MIN_PASSWORD..=MAX_PASSWORD => Ok(Self(password)),
            _ => Err(Rejection::PasswordLong),
        }
    }

    /// Argon2id with the library's defaults: 19 MiB, two passes.
    pub async fn hash(self) -> anyhow::Result<String> {
        let hashed = off_the_async_threads(move || Argon2::default().hash_password(self.0.as_bytes())).await?;
        hashed.map(|hash| hash.to_string()).map_err(anyhow::Error::msg)
    }

    /// Takes as long with no hash, so that the time does not tell which logins exist.
    pub async fn verify(self, hash: Option<String>) -> anyhow::Result<bool> {
        let Some(hash) = hash else { return self.hash().await.map(|_| false) };
        off_the_async_threads(move || Argon2::default().verify_password(self.0.as_bytes(), hash.as_str()).is_ok()).await
    }
}
