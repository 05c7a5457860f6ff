//! Decides for each person of a list whether they are in the class, have an account, or need one.
//!
//! A stranger's account is never pulled in: joining a class shows one's work to its instructors.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use sqlx::SqliteConnection;

use super::{Person, table::MOST_ROWS};
use crate::{
    accounts::{Login, MAX_LOGIN},
    classes::{
        Class, checked_name,
        members::{self, MOST_MEMBERS, Member},
    },
    error::{Conflict, Invalid, Result, require},
    ids::UserId,
    text,
};

/// The characters of a login that are left for a number after it.
const SUFFIX_LENGTH: usize = 6;

/// What enrolling one person does.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "code", rename_all = "kebab-case")]
pub enum Enrolment {
    NewAccount,
    /// The given login belongs to a stranger, so the new account gets another.
    NewLogin,
    /// They have an account from another of this instructor's classes.
    KnownAccount {
        account: UserId,
    },
    AlreadyIn,
}

#[derive(Serialize)]
pub struct Entry {
    pub person: Person,
    pub enrolment: Enrolment,
    /// The login that they have or will get.
    pub login: String,
    /// Whether an earlier row has the same name: a namesake, or a row given twice.
    pub is_namesake: bool,
}

/// An account that already has some login.
#[derive(sqlx::FromRow)]
struct ExistingAccount {
    id: UserId,
    is_in_own_class: bool,
}

/// Matches the rows of one list, in order. Names and logins are compared folded.
struct Matcher<'a> {
    connection: &'a mut SqliteConnection,
    instructor: UserId,
    member_logins: HashSet<String>,
    /// By name, the logins of members whom the list does not name by login. Namesakes are matched
    /// one for one.
    unmatched_members: HashMap<String, Vec<String>>,
    /// The name and the login of each row so far that gave one.
    earlier_rows: HashSet<(String, String)>,
    new_logins: HashSet<String>,
    /// The last number that was tried after each wanted login.
    suffixes: HashMap<String, u32>,
}

pub async fn plan(
    connection: &mut SqliteConnection,
    class: &Class,
    instructor: UserId,
    people: Vec<Person>,
) -> Result<Vec<Entry>> {
    require(people.len() <= MOST_ROWS, Invalid::RosterTooLong)?;
    let members = members::all(&mut *connection, class).await?;
    let mut matcher = Matcher::new(connection, instructor, &members, &people);
    let mut names = HashSet::new();
    let mut entries = Vec::new();
    for person in people {
        let person = Person {
            name: checked_name(&person.name)?,
            login: text::tidy(&person.login),
        };
        let (enrolment, login) = matcher.decide(&person).await?;
        let is_namesake = !names.insert(text::fold(&person.name));
        entries.push(Entry {
            person,
            enrolment,
            login,
            is_namesake,
        });
    }
    let added = entries
        .iter()
        .filter(|entry| entry.enrolment != Enrolment::AlreadyIn)
        .count();
    require(members.len() + added <= MOST_MEMBERS, Conflict::ClassFull)?;
    Ok(entries)
}

/// What a login can hold of the one that the list gives, or else of the name.
fn wanted_login(person: &Person) -> String {
    let given = if person.login.is_empty() {
        person.name.split(' ').take(2).collect::<Vec<_>>().join(" ")
    } else {
        person.login.clone()
    };
    let allowed = given.chars().filter(|letter| Login::allows(*letter));
    let login = text::tidy(&allowed.take(MAX_LOGIN - SUFFIX_LENGTH).collect::<String>());
    if Login::new(&login).is_ok() {
        login
    } else {
        "learner".to_owned()
    }
}

impl<'a> Matcher<'a> {
    fn new(
        connection: &'a mut SqliteConnection,
        instructor: UserId,
        members: &[Member],
        people: &[Person],
    ) -> Self {
        let listed: HashSet<String> = people
            .iter()
            .map(|person| text::fold(&person.login))
            .collect();
        let mut member_logins = HashSet::new();
        let mut unmatched_members: HashMap<String, Vec<String>> = HashMap::new();
        for member in members.iter().filter(|member| !member.removed) {
            let Some(login) = &member.login else { continue };
            member_logins.insert(text::fold(login));
            if !listed.contains(&text::fold(login)) {
                unmatched_members
                    .entry(text::fold(&member.name))
                    .or_default()
                    .push(login.clone());
            }
        }
        Self {
            connection,
            instructor,
            member_logins,
            unmatched_members,
            earlier_rows: HashSet::new(),
            new_logins: HashSet::new(),
            suffixes: HashMap::new(),
        }
    }

    /// What happens to a person, and their login.
    async fn decide(&mut self, person: &Person) -> sqlx::Result<(Enrolment, String)> {
        let wanted = wanted_login(person);
        if let Some(login) = self.login_in_class(person, &wanted) {
            return Ok((Enrolment::AlreadyIn, login));
        }
        let is_given = !person.login.is_empty();
        let existing = self.account_with(&wanted).await?;
        if is_given
            && let Some(ExistingAccount {
                id,
                is_in_own_class: true,
            }) = existing
        {
            return Ok((Enrolment::KnownAccount { account: id }, wanted));
        }
        if existing.is_none() && self.new_logins.insert(text::fold(&wanted)) {
            return Ok((Enrolment::NewAccount, wanted));
        }
        let enrolment = if is_given {
            Enrolment::NewLogin
        } else {
            Enrolment::NewAccount
        };
        Ok((enrolment, self.numbered_login(&wanted).await?))
    }

    /// Their login, if they are a member or an earlier row has added them.
    fn login_in_class(&mut self, person: &Person, wanted: &str) -> Option<String> {
        let name = text::fold(&person.name);
        if !person.login.is_empty() {
            let login = text::fold(wanted);
            if self.member_logins.contains(&login)
                || !self.earlier_rows.insert((name.clone(), login))
            {
                return Some(wanted.to_owned());
            }
        }
        self.unmatched_members.get_mut(&name)?.pop()
    }

    /// The wanted login with the first number after it that makes it free.
    async fn numbered_login(&mut self, wanted: &str) -> sqlx::Result<String> {
        loop {
            let suffix = self.suffixes.entry(text::fold(wanted)).or_insert(1);
            *suffix += 1;
            let login = format!("{wanted}{suffix}");
            if self.account_with(&login).await?.is_none()
                && self.new_logins.insert(text::fold(&login))
            {
                return Ok(login);
            }
        }
    }

    async fn account_with(&mut self, login: &str) -> sqlx::Result<Option<ExistingAccount>> {
        sqlx::query_as(
            "SELECT id, EXISTS (
                 SELECT 1 FROM members JOIN instructors USING (class_id)
                 WHERE members.user_id = users.id AND instructors.user_id = ?
             ) AS is_in_own_class
             FROM users WHERE login_key = ?",
        )
        .bind(self.instructor)
        .bind(text::fold(login))
        .fetch_optional(&mut *self.connection)
        .await
    }
}
