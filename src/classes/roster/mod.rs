//! Makes accounts for a whole list of learners.

mod columns;
mod table;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;

use super::{
    Class, checked_name,
    members::{self, MOST_MEMBERS, Slip},
};
use crate::{
    accounts::{
        self, Login, MAX_LOGIN, Role, UserId,
        passes::{self, Pass},
    },
    database::Database,
    error::{Error, Result, require},
    text,
};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    pub name: String,
    /// Empty if the list gives none.
    pub login: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    NewAccount,
    /// The login belongs to a stranger, so the new account gets another.
    NewLogin,
    /// They have an account from another of this instructor's classes.
    KnownAccount,
    AlreadyIn,
}

#[derive(Serialize)]
pub struct Entry {
    pub person: Person,
    pub fate: Fate,
    pub login: String,
    /// An earlier row has the same name: a namesake, or a slip.
    pub is_namesake: bool,
    #[serde(skip)]
    account: Option<UserId>,
}

pub fn from_text(text: &str) -> Result<Vec<Person>> {
    columns::people(&table::from_text(text)?)
}

pub fn from_file(bytes: &[u8]) -> Result<Vec<Person>> {
    columns::people(&table::from_file(bytes)?)
}

/// What a login can hold of the one that the list gives, or else of the name.
fn wanted_login(person: &Person) -> String {
    let given = if person.login.is_empty() {
        person.name.split(' ').take(2).collect::<Vec<_>>().join(" ")
    } else {
        person.login.clone()
    };
    let login = text::tidy(
        &given
            .chars()
            .filter(|letter| Login::allows(*letter))
            .take(MAX_LOGIN - 6)
            .collect::<String>(),
    );
    if Login::new(&login).is_ok() {
        login
    } else {
        "learner".to_owned()
    }
}

/// The account with this login, and whether it is in a class of this instructor's.
async fn holder(
    connection: &mut SqliteConnection,
    instructor: UserId,
    login: &str,
) -> sqlx::Result<Option<(UserId, bool)>> {
    sqlx::query_as(
        "SELECT id, EXISTS (SELECT 1 FROM members JOIN instructors USING (class_id) WHERE members.user_id = users.id AND instructors.user_id = ?)
         FROM users WHERE login_key = ?",
    )
    .bind(instructor)
    .bind(text::fold(login))
    .fetch_optional(connection)
    .await
}

/// A stranger's account is never pulled in: joining a class shows one's work to its instructors.
async fn plan(
    connection: &mut SqliteConnection,
    class: &Class,
    instructor: UserId,
    people: Vec<Person>,
) -> Result<Vec<Entry>> {
    let present = members::all(&mut *connection, class.id).await?;
    require(
        people.len() <= table::MOST_ROWS,
        Error::Invalid("roster-too-long"),
    )?;
    let present_logins: HashSet<String> = present
        .iter()
        .filter(|member| !member.removed)
        .filter_map(|member| member.login.as_deref())
        .map(text::fold)
        .collect();
    let listed_logins: HashSet<String> = people
        .iter()
        .map(|person| text::fold(&person.login))
        .collect();
    // Namesakes are matched one for one.
    let mut unmatched: HashMap<String, Vec<&str>> = HashMap::new();
    for member in present.iter().filter(|member| !member.removed) {
        let login = member
            .login
            .as_deref()
            .filter(|login| !listed_logins.contains(&text::fold(login)));
        unmatched
            .entry(text::fold(&member.name))
            .or_default()
            .extend(login);
    }
    let (mut entries, mut claimed, mut suffixes) = (Vec::new(), HashSet::new(), HashMap::new());
    let (mut seen, mut names) = (HashSet::new(), HashSet::new());
    for person in people {
        let person = Person {
            name: checked_name(&person.name)?,
            login: text::tidy(&person.login),
        };
        let (wanted, is_given) = (wanted_login(&person), !person.login.is_empty());
        let is_namesake = !names.insert(text::fold(&person.name));
        let is_repeated = is_given && !seen.insert((text::fold(&person.name), text::fold(&wanted)));
        let known = if is_repeated || (is_given && present_logins.contains(&text::fold(&wanted))) {
            Some(wanted.as_str())
        } else {
            unmatched
                .get_mut(&text::fold(&person.name))
                .and_then(Vec::pop)
        };
        if let Some(login) = known {
            entries.push(Entry {
                login: login.to_owned(),
                fate: Fate::AlreadyIn,
                account: None,
                is_namesake,
                person,
            });
            continue;
        }
        let mut taken = holder(connection, instructor, &wanted).await?;
        if let Some((account, true)) = taken.filter(|_| is_given) {
            entries.push(Entry {
                login: wanted,
                fate: Fate::KnownAccount,
                account: Some(account),
                is_namesake,
                person,
            });
            continue;
        }
        let (mut login, suffix) = (
            wanted.clone(),
            suffixes.entry(text::fold(&wanted)).or_insert(1),
        );
        while taken.is_some() || !claimed.insert(text::fold(&login)) {
            *suffix += 1;
            login = format!("{wanted}{suffix}");
            taken = holder(connection, instructor, &login).await?;
        }
        let fate = if is_given && login != wanted {
            Fate::NewLogin
        } else {
            Fate::NewAccount
        };
        entries.push(Entry {
            login,
            fate,
            account: None,
            is_namesake,
            person,
        });
    }
    let added = entries
        .iter()
        .filter(|entry| entry.fate != Fate::AlreadyIn)
        .count();
    require(
        present.len() + added <= MOST_MEMBERS,
        Error::Conflict("class-full"),
    )
    .map(|()| entries)
}

pub async fn preview(
    database: &Database,
    class: &Class,
    instructor: UserId,
    people: Vec<Person>,
) -> Result<Vec<Entry>> {
    plan(
        &mut *database.read().acquire().await?,
        class,
        instructor,
        people,
    )
    .await
}

/// All or nothing. Returns a slip for each new account.
pub async fn enrol(
    database: &Database,
    class: &Class,
    instructor: UserId,
    people: Vec<Person>,
) -> Result<Vec<Slip>> {
    let (mut transaction, mut slips) = (database.write().await?, Vec::new());
    for Entry {
        person,
        fate,
        login,
        account,
        ..
    } in plan(&mut transaction, class, instructor, people).await?
    {
        let user = match account {
            _ if fate == Fate::AlreadyIn => continue,
            Some(user) => user,
            None => {
                let created = accounts::create(
                    &mut *transaction,
                    &Login::new(&login)?,
                    None,
                    Role::Learner,
                    Some(class.id),
                )
                .await?;
                let user = created.ok_or(Error::Conflict("login-taken"))?;
                let code = passes::issue(&mut transaction, Pass::FirstLogin(user)).await?;
                slips.push(Slip {
                    name: person.name.clone(),
                    login,
                    code,
                });
                user
            }
        };
        members::add(&mut transaction, class.id, user, &person.name).await?;
    }
    transaction.commit().await?;
    Ok(slips)
}
