//! One learner's work on one assignment, with their extension and marks given by hand.

use actix_web::{HttpResponse, web::Path};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Classroom;
use crate::{
    classes::{
        assignments::Assignment,
        members::{self, Member},
        scoring::{Scores, checked_points},
        sittings::{Task, Terms},
    },
    clock, text,
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{Posted, done},
        pages::assignment::settled_tasks,
        views::assignments,
    },
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    until: String,
    extra_minutes: String,
    question: Vec<i64>,
    /// Blank leaves what the tries earned.
    given: Vec<String>,
    forgiven: Vec<i64>,
}

struct Sitting<'a> {
    room: Classroom<'a>,
    assignment: Assignment,
    member: Member,
}

impl<'a> Sitting<'a> {
    async fn find(
        instructor: &'a Instructor,
        (class, assignment, member): (i64, i64, i64),
    ) -> Result<Self> {
        let (room, database) = (
            Classroom::enter(instructor, class).await?,
            instructor.database(),
        );
        Ok(Self {
            assignment: Assignment::find(database, &room.class, assignment).await?,
            member: members::find(database, &room.class, member).await?,
            room,
        })
    }

    async fn page(&self, typed: Option<(&Form, &Error)>) -> Result<HttpResponse> {
        let (instructor, form) = (self.room.instructor, typed.map(|(form, _)| form));
        let terms =
            Terms::of_member(instructor.database(), self.member.id, self.assignment.id).await?;
        let (tasks, (until, extra)) = (
            settled_tasks(instructor, &terms).await?,
            self.assignment
                .extension(instructor.database(), self.member.id)
                .await?,
        );
        let row = |task: &Task| {
            let typed = form.and_then(|form| {
                form.given.get(
                    form.question
                        .iter()
                        .position(|id| *id == task.question.id)?,
                )
            });
            let by_tries = terms.scoring.earned(
                Scores {
                    points_given: None,
                    ..task.scores
                },
                task.question.points,
            );
            json!({
                "id": task.question.id,
                "title": assignments::question_title(&instructor.catalog, &task.question, instructor.lang),
                "points": assignments::points(Some(task.question.points)),
                "earned": assignments::points(by_tries),
                "given": typed.map_or(assignments::points(task.scores.points_given), |typed| json!(typed)),
                "tries": task.tries,
                "attempt": task.last_attempt,
                "revealed": task.revealed,
            })
        };
        let values = json!({
            "member": self.member,
            "assignment": assignments::with_marks(&terms, &tasks, None),
            "started": terms.started_at.map(|time| assignments::time(time, &self.room.class.zone())),
            "tasks": tasks.iter().map(row).collect::<Value>(),
            "until": form.map(|form| form.until.clone()).or(until.map(|until| clock::for_field(until, &self.room.class.zone()))),
            "extra_minutes": form.map(|form| form.extra_minutes.clone()).or((extra > 0).then(|| extra.to_string())),
        });
        self.room.page(
            typed.map(|(_, error)| error),
            "classes/sitting.html",
            values,
        )
    }

    async fn store(&self, form: &Form) -> Result<()> {
        let (database, is_blank) = (self.room.instructor.database(), |typed: &str| {
            typed.trim().is_empty()
        });
        let until = (!is_blank(&form.until))
            .then(|| {
                clock::parse(&form.until, &self.room.class.zone()).ok_or(Error::invalid("date"))
            })
            .transpose()?;
        let extra = if is_blank(&form.extra_minutes) {
            0
        } else {
            form.extra_minutes
                .trim()
                .parse()
                .map_err(|_| Error::invalid("minutes"))?
        };
        let given = form.question.iter().zip(&form.given).map(|(id, typed)| {
            Ok((
                *id,
                (!is_blank(typed))
                    .then(|| checked_points(text::decimal(typed)))
                    .transpose()?,
            ))
        });
        let given = given.collect::<Result<Vec<_>>>()?;
        if (until, extra) != self.assignment.extension(database, self.member.id).await? {
            self.assignment
                .extend(database, self.member.id, until, extra)
                .await?;
        }
        self.assignment
            .forgive_reveals(database, self.member.id, &form.forgiven)
            .await?;
        Ok(self
            .assignment
            .give_points(database, self.member.id, &given)
            .await?)
    }
}

pub async fn show(instructor: Instructor, path: Path<(i64, i64, i64)>) -> Result<HttpResponse> {
    Sitting::find(&instructor, *path).await?.page(None).await
}

pub async fn change(
    instructor: Instructor,
    path: Path<(i64, i64, i64)>,
    form: Posted<Form>,
) -> Result<HttpResponse> {
    let sitting = Sitting::find(&instructor, *path).await?;
    match sitting.store(&form).await {
        Ok(()) => done(&instructor.path, "saved"),
        Err(error) => sitting.page(Some((&form, &error))).await,
    }
}
