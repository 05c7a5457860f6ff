//! Makes accounts for a whole list of learners.

mod columns;
mod matching;
mod table;

use serde::{Deserialize, Serialize};

pub use matching::{Enrolment, Entry};

use super::{
    Class,
    members::{self, FirstLogin},
};
use crate::{
    accounts::{
        Login, NewAccount, Role,
        one_time_codes::{self, Purpose},
    },
    database::Database,
    error::{Conflict, Result},
    ids::UserId,
};

/// One row of a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    pub name: String,
    /// Empty if the list gives none.
    pub login: String,
}

/// The people in a pasted list.
pub fn from_text(text: &str) -> Result<Vec<Person>> {
    columns::people(&table::from_text(text)?)
}

/// The people in a CSV or XLSX file.
pub fn from_file(bytes: &[u8]) -> Result<Vec<Person>> {
    columns::people(&table::from_file(bytes)?)
}

/// What enrolling these people would do.
pub async fn preview(
    database: &Database,
    class: &Class,
    instructor: UserId,
    people: Vec<Person>,
) -> Result<Vec<Entry>> {
    let mut connection = database.reader().acquire().await?;
    matching::plan(&mut connection, class, instructor, people).await
}

/// Enrols all of these people or none. Returns a first-login code for each new account.
pub async fn enrol(
    database: &Database,
    class: &Class,
    instructor: UserId,
    people: Vec<Person>,
) -> Result<Vec<FirstLogin>> {
    let mut transaction = database.begin().await?;
    let mut issued = Vec::new();
    for entry in matching::plan(&mut transaction, class, instructor, people).await? {
        let name = entry.person.name;
        let user = match entry.enrolment {
            Enrolment::AlreadyIn => continue,
            Enrolment::KnownAccount { account } => account,
            Enrolment::NewAccount | Enrolment::NewLogin => {
                let account = NewAccount {
                    login: Login::new(&entry.login)?,
                    password: None,
                    role: Role::Learner,
                    made_in: Some(class.id()),
                };
                let user = account
                    .insert(&mut transaction)
                    .await?
                    .ok_or(Conflict::LoginTaken)?;
                let code =
                    one_time_codes::issue(&mut transaction, Purpose::FirstLogin(user)).await?;
                issued.push(FirstLogin {
                    name: name.clone(),
                    login: entry.login,
                    code,
                });
                user
            }
        };
        members::add(&mut transaction, class.id(), user, &name).await?;
    }
    transaction.commit().await?;
    Ok(issued)
}
