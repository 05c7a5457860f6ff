//! Getting in and out: signing up and in, one-time codes, joining a class, leaving.
//!
//! Each of these is one transaction, the new session included, and limits guesses where a
//! password or a code can be guessed.

use sqlx::SqliteConnection;

use crate::{
    accounts::{
        self, Guess, Login, NewAccount, PasswordHash, Role, User, browsers, directory,
        one_time_codes::{self, Holder},
        sessions::{self, Client, Token},
    },
    classes::{self, members::Invitation},
    codes,
    error::{Conflict, Error, Forbidden, Rejection, Result, Unknown, require},
    ids::UserId,
    lectures::{self, Room},
    site::{Caller, Site},
};

/// A login and a password as they were typed.
#[derive(Clone, Copy)]
pub struct Credentials<'a> {
    pub login: &'a str,
    pub password: &'a str,
}

/// What a typed code is for. Their lengths differ, so one field takes them all.
pub enum CodeUse {
    Room,
    Class,
    Password,
}

pub fn check_sign_up_open(site: &Site) -> Result<()> {
    require(
        !site.settings.current().sign_up_closed,
        Forbidden::SignUpClosed,
    )
}

/// Starts a session, and makes a browser known to the account.
async fn start_session(
    connection: &mut SqliteConnection,
    caller: &Caller,
    account: UserId,
    client: Client<'_>,
) -> sqlx::Result<Token> {
    if let Client::Browser(_) = client {
        browsers::remember(connection, &caller.browser, account).await?;
    }
    sessions::start(connection, account, client).await
}

/// The account that has these credentials, unless there have been too many wrong guesses.
async fn authenticate(
    site: &Site,
    caller: &Caller,
    credentials: Credentials<'_>,
) -> Result<UserId> {
    let Credentials { login, password } = credentials;
    let guess = match browsers::recognise(&site.database, &caller.browser, login).await? {
        Some(browser) => Guess::PasswordIn(browser),
        None => Guess::Password { login },
    };
    let check = accounts::authenticate(&site.database, login, password);
    site.guesses.limit(caller.address, guess, check).await
}

/// Open sign-up, with no class behind it. Returns the new session's token.
pub async fn sign_up(
    site: &Site,
    caller: &Caller,
    credentials: Credentials<'_>,
    client: Client<'_>,
) -> Result<Token> {
    check_sign_up_open(site)?;
    site.limits.new_users.check(caller.address)?;
    let account = NewAccount::for_learner(credentials.login, credentials.password).await?;
    let mut transaction = site.database.begin().await?;
    let user = account
        .insert(&mut transaction)
        .await?
        .ok_or(Conflict::LoginTaken)?;
    let token = start_session(&mut transaction, caller, user, client).await?;
    transaction.commit().await?;
    Ok(token)
}

/// Returns the new session's token.
pub async fn sign_in(
    site: &Site,
    caller: &Caller,
    credentials: Credentials<'_>,
    client: Client<'_>,
) -> Result<Token> {
    let user = authenticate(site, caller, credentials).await?;
    let mut transaction = site.database.begin().await?;
    let token = start_session(&mut transaction, caller, user, client).await?;
    transaction.commit().await?;
    Ok(token)
}

pub async fn sign_out(site: &Site, caller: &Caller) -> Result<()> {
    if caller.user.is_none() {
        return Ok(());
    }
    let mut transaction = site.database.begin().await?;
    // A session can be older than the browser's cookie, or than the list of known browsers.
    if let Some(account) = caller.account_id() {
        browsers::remember(&mut transaction, &caller.browser, account).await?;
    }
    sessions::end(&mut *transaction, &caller.token).await?;
    Ok(transaction.commit().await?)
}

/// Checks that a code exists, and says what it is for.
pub async fn use_of_code(site: &Site, caller: &Caller, typed: &str) -> Result<CodeUse> {
    let database = &site.database;
    let check = async {
        match codes::read(typed).len() {
            lectures::CODE_LENGTH => Room::find(database, typed).await.map(|_| CodeUse::Room),
            classes::JOIN_CODE_LENGTH => Invitation::find(database, typed)
                .await
                .map(|_| CodeUse::Class),
            _ => one_time_codes::holder(database.reader(), typed)
                .await
                .map(|_| CodeUse::Password),
        }
    };
    site.guesses.limit(caller.address, Guess::Code, check).await
}

/// The account that a one-time code lets in. The set-up code has none yet.
pub async fn code_holder(site: &Site, caller: &Caller, code: &str) -> Result<Option<Holder>> {
    let check = one_time_codes::holder(site.database.reader(), code);
    site.guesses.limit(caller.address, Guess::Code, check).await
}

/// Uses up a one-time code to set its holder's password. Returns the new session's token.
pub async fn set_password_by_code(
    site: &Site,
    caller: &Caller,
    code: &str,
    holder: &Holder,
    password: &str,
) -> Result<Token> {
    let hash = PasswordHash::of_new(password, &holder.login).await?;
    let mut transaction = site.database.begin().await?;
    // Another request may have used the code while the password was hashed.
    one_time_codes::holder(&mut *transaction, code).await?;
    accounts::set_password(&mut transaction, holder.id, &hash, None).await?;
    let token = start_session(
        &mut transaction,
        caller,
        holder.id,
        Client::Browser(&caller.token),
    )
    .await?;
    transaction.commit().await?;
    Ok(token)
}

/// Uses up the set-up code to make the first admin. Returns the new session's token.
pub async fn set_up(
    site: &Site,
    caller: &Caller,
    code: &str,
    credentials: Credentials<'_>,
) -> Result<Token> {
    let login = Login::new(credentials.login)?;
    let password = Some(PasswordHash::of_new(credentials.password, &login.shown).await?);
    let account = NewAccount {
        login,
        password,
        role: Role::Admin,
        made_in: None,
    };
    let mut transaction = site.database.begin().await?;
    let is_set_up_code = one_time_codes::holder(&mut *transaction, code)
        .await?
        .is_none();
    require(
        is_set_up_code && !directory::has_admin(&mut *transaction).await?,
        Unknown::WrongCode,
    )?;
    one_time_codes::void(&mut *transaction, None).await?;
    let admin = account
        .insert(&mut transaction)
        .await?
        .ok_or(Conflict::LoginTaken)?;
    let token = start_session(
        &mut transaction,
        caller,
        admin,
        Client::Browser(&caller.token),
    )
    .await?;
    transaction.commit().await?;
    Ok(token)
}

/// The class that a code lets in to.
pub async fn invitation(site: &Site, caller: &Caller, code: &str) -> Result<Invitation> {
    let check = Invitation::find(&site.database, code);
    site.guesses.limit(caller.address, Guess::Code, check).await
}

/// Joins a class with the caller's account.
pub async fn join(site: &Site, invitation: &Invitation, account: &User, name: &str) -> Result<()> {
    let mut transaction = site.database.begin().await?;
    invitation
        .accept(&mut transaction, account.id, name)
        .await?;
    Ok(transaction.commit().await?)
}

/// Makes an account and joins a class with it, even where open sign-up is closed.
/// Returns the new session's token.
pub async fn sign_up_and_join(
    site: &Site,
    caller: &Caller,
    invitation: &Invitation,
    name: &str,
    credentials: Credentials<'_>,
) -> Result<Token> {
    classes::checked_name(name)?;
    site.limits.new_users.check(caller.address)?;
    let mut account = NewAccount::for_learner(credentials.login, credentials.password).await?;
    account.made_in = Some(invitation.class);
    let mut transaction = site.database.begin().await?;
    let user = account
        .insert(&mut transaction)
        .await?
        .ok_or(Conflict::LoginTaken)?;
    invitation.accept(&mut transaction, user, name).await?;
    let token = start_session(
        &mut transaction,
        caller,
        user,
        Client::Browser(&caller.token),
    )
    .await?;
    transaction.commit().await?;
    Ok(token)
}

/// Changes the caller's password, and ends their other sessions.
pub async fn change_password(
    site: &Site,
    caller: &Caller,
    account: &User,
    current: &str,
    new: &str,
) -> Result<()> {
    confirm_password(site, caller, account, current).await?;
    let hash = PasswordHash::of_new(new, account.login.as_deref().unwrap_or_default()).await?;
    let mut transaction = site.database.begin().await?;
    accounts::set_password(&mut transaction, account.id, &hash, Some(&caller.token)).await?;
    browsers::remember(&mut transaction, &caller.browser, account.id).await?;
    Ok(transaction.commit().await?)
}

pub async fn delete_account(
    site: &Site,
    caller: &Caller,
    account: &User,
    password: &str,
) -> Result<()> {
    confirm_password(site, caller, account, password).await?;
    directory::delete(&site.database, account.id).await
}

/// Asks for the password again, before a change that a passer-by at an open browser must not make.
async fn confirm_password(
    site: &Site,
    caller: &Caller,
    account: &User,
    password: &str,
) -> Result<()> {
    let login = account.login.as_deref().unwrap_or_default();
    match authenticate(site, caller, Credentials { login, password }).await {
        Ok(_) => Ok(()),
        Err(Error::Rejected(Rejection::Unknown(Unknown::WrongCredentials))) => {
            Err(Unknown::WrongPassword.into())
        }
        Err(error) => Err(error),
    }
}
