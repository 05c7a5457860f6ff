//! Setting an assignment. Its address has the id 0 until it is stored.

use actix_web::{HttpResponse, web::Path};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Classroom;
use crate::{
    classes::{
        assignments::{Assignment, MOST_QUESTIONS, Question},
        scoring::{Counted, Scoring, checked_points},
        spreadsheets::with_comma,
    },
    clock::{self, DAY},
    course::store::BankEntry,
    engine::teaching::Concept,
    text,
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::{Posted, done},
        views::{self, assignments::question_title},
    },
};

/// As it was typed, so that a mistake in one field loses none.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    title: String,
    opens_at: String,
    due_at: String,
    most_tries: String,
    minutes: String,
    withholds_feedback: bool,
    counted: Counted,
    partial_credit: bool,
    /// The stored questions, with the points and the place of each.
    question: Vec<i64>,
    points: Vec<String>,
    place: Vec<String>,
    dropped: Vec<i64>,
    removed: Vec<i64>,
    /// Exercises to add.
    exercise: Vec<String>,
    /// Concepts to add personal variants of.
    variant: Vec<Concept>,
    variant_difficulty: u8,
    variant_count: String,
    publish: bool,
    delete: bool,
}

fn optional_number(typed: &str, otherwise: &'static str) -> Result<Option<i64>> {
    Some(typed.trim())
        .filter(|typed| !typed.is_empty())
        .map(|typed| typed.parse().map_err(|_| Error::invalid(otherwise)))
        .transpose()
}

impl Form {
    fn of(assignment: &Assignment, zone: &TimeZone) -> Self {
        let number =
            |number: Option<i64>| number.map(|number| number.to_string()).unwrap_or_default();
        Self {
            title: assignment.title.clone(),
            opens_at: clock::for_field(assignment.opens_at, zone),
            due_at: clock::for_field(assignment.due_at, zone),
            most_tries: number(assignment.most_tries),
            minutes: number(assignment.minutes),
            withholds_feedback: assignment.withholds_feedback,
            counted: assignment.scoring.counted,
            partial_credit: assignment.scoring.partial_credit,
            variant_difficulty: 2,
            variant_count: "1".to_owned(),
            ..Self::default()
        }
    }

    fn assignment(&self, stored: &Assignment, zone: &TimeZone) -> Result<Assignment> {
        let time = |typed| clock::parse(typed, zone).ok_or(Error::invalid("date"));
        Ok(Assignment {
            id: stored.id,
            title: self.title.clone(),
            published: stored.published || self.publish,
            opens_at: time(&self.opens_at)?,
            due_at: time(&self.due_at)?,
            most_tries: optional_number(&self.most_tries, "tries")?,
            minutes: optional_number(&self.minutes, "minutes")?,
            withholds_feedback: self.withholds_feedback,
            scoring: Scoring {
                counted: self.counted,
                partial_credit: self.partial_credit,
            },
        })
    }

    /// A stored question's points and place as typed, if the form has its row. A co-instructor may have added one since.
    fn row_of(&self, question: &Question) -> Option<(&str, &str)> {
        let row = self.question.iter().position(|id| *id == question.id)?;
        Some((self.points.get(row)?, self.place.get(row)?))
    }

    fn questions(&self, stored: Vec<Question>) -> Result<Vec<Question>> {
        let mut placed = Vec::new();
        for (index, mut question) in stored
            .into_iter()
            .enumerate()
            .filter(|(_, question)| !self.removed.contains(&question.id))
        {
            let (was, mut place) = ((index + 1) as f64, None);
            if let Some((points, typed_place)) = self.row_of(&question) {
                (question.points, question.dropped) = (
                    checked_points(text::decimal(points))?,
                    self.dropped.contains(&question.id),
                );
                place = text::decimal(typed_place);
            }
            // Of two with one number, the one that was moved there takes it.
            placed.push(((place.unwrap_or(was), place.unwrap_or(was) - was), question));
        }
        placed.sort_by(|(one, _), (other, _)| {
            one.0.total_cmp(&other.0).then(one.1.total_cmp(&other.1))
        });
        let count = optional_number(&self.variant_count, "many-questions")?
            .unwrap_or(1)
            .clamp(1, MOST_QUESTIONS as i64 + 1) as usize;
        let new = Question {
            points: 1.0,
            ..Question::default()
        };
        let exercises = self.exercise.iter().map(|id| Question {
            exercise_id: Some(id.clone()),
            ..new.clone()
        });
        let variant = |concept: &Concept| Question {
            concept: Some(concept.id().to_owned()),
            difficulty: Some(self.variant_difficulty),
            ..new.clone()
        };
        let variants = self
            .variant
            .iter()
            .take(Concept::ALL.len())
            .flat_map(|concept| vec![variant(concept); count]);
        Ok(placed
            .into_iter()
            .map(|(_, question)| question)
            .chain(exercises)
            .chain(variants)
            .collect())
    }
}

async fn stored(room: &Classroom<'_>, id: i64) -> Result<(Assignment, Vec<Question>)> {
    let (database, now, zone) = (room.instructor.database(), clock::now(), room.class.zone());
    if id != 0 {
        let assignment = Assignment::find(database, &room.class, id).await?;
        return Ok((assignment.clone(), assignment.questions(database).await?));
    }
    let due_at = clock::parse(
        &clock::format(now + 7 * DAY, &zone, "%Y-%m-%dT23:59"),
        &zone,
    )
    .unwrap_or(now);
    let scoring = Scoring {
        counted: Counted::Best,
        partial_credit: true,
    };
    let new = Assignment {
        id,
        title: String::new(),
        published: false,
        opens_at: now,
        due_at,
        most_tries: Some(1),
        minutes: None,
        withholds_feedback: false,
        scoring,
    };
    Ok((new, Vec::new()))
}

/// What can still be added: the instructor's own exercises first, and then lesson by lesson.
fn shelves(instructor: &Instructor, questions: &[Question]) -> Vec<Value> {
    let (catalog, lang) = (&instructor.catalog, instructor.lang);
    let is_new = |entry: &&BankEntry| {
        !entry.archived
            && !questions
                .iter()
                .any(|question| question.exercise_id.as_ref() == Some(&entry.revision.exercise.id))
    };
    let (own, others): (Vec<_>, Vec<_>) = catalog
        .bank
        .iter()
        .filter(is_new)
        .partition(|entry| entry.owner == Some(instructor.me.id));
    let row = |entry: &&BankEntry| {
        let mut view = views::exercise_link(&entry.revision, lang);
        view["private"] = json!(entry.revision.exercise.private);
        view
    };
    let shelf = |title: Value, entries: &[&BankEntry], is_open: bool| json!({ "title": title, "is_open": is_open, "exercises": entries.iter().map(row).collect::<Value>() });
    let lesson = |entry: &BankEntry| {
        catalog
            .lesson_of(&entry.revision.exercise)
            .map(|lesson| views::lesson_link(lesson, lang)["title"]["text"].take())
    };
    let by_lesson = others.chunk_by(|one, other| lesson(one) == lesson(other));
    let by_lesson = by_lesson.map(|entries| {
        shelf(
            lesson(entries[0]).unwrap_or(json!(instructor.locale().text("other-exercises"))),
            entries,
            false,
        )
    });
    (!own.is_empty())
        .then(|| shelf(json!(instructor.locale().text("my-exercises")), &own, true))
        .into_iter()
        .chain(by_lesson)
        .collect()
}

fn page(
    room: &Classroom,
    assignment: &Assignment,
    questions: &[Question],
    form: &Form,
    error: Option<&Error>,
) -> Result<HttpResponse> {
    let instructor = room.instructor;
    let row = |(index, question): (usize, &Question)| {
        let typed = form.row_of(question);
        json!({
            "id": question.id,
            "exercise": question.exercise_id,
            "title": question_title(&instructor.catalog, question, instructor.lang),
            "points": typed.map_or(with_comma(question.points), |(points, _)| points.to_owned()),
            "place": typed.map_or((index + 1).to_string(), |(_, place)| place.to_owned()),
            "dropped": typed.map_or(question.dropped, |_| form.dropped.contains(&question.id)),
        })
    };
    let values = json!({
        "assignment": assignment,
        "form": form,
        "questions": questions.iter().enumerate().map(row).collect::<Value>(),
        "shelves": shelves(instructor, questions),
        "concepts": Concept::ALL,
    });
    room.page(error, "classes/assignment-form.html", values)
}

pub async fn form(instructor: Instructor, path: Path<(i64, i64)>) -> Result<HttpResponse> {
    let room = Classroom::enter(&instructor, path.0).await?;
    let (assignment, questions) = stored(&room, path.1).await?;
    page(
        &room,
        &assignment,
        &questions,
        &Form::of(&assignment, &room.class.zone()),
        None,
    )
}

pub async fn store(
    instructor: Instructor,
    path: Path<(i64, i64)>,
    form: Posted<Form>,
) -> Result<HttpResponse> {
    let (room, database) = (
        Classroom::enter(&instructor, path.0).await?,
        instructor.database(),
    );
    let (before, questions) = stored(&room, path.1).await?;
    let outcome = async {
        if form.delete {
            before.delete(database).await?;
            return done(&room.address(""), "assignment-deleted");
        }
        let (assignment, questions) = (
            form.assignment(&before, &room.class.zone())?,
            form.questions(questions.clone())?,
        );
        let id = assignment
            .store(
                database,
                &instructor.catalog,
                &room.class,
                &questions,
                &form.removed,
            )
            .await?;
        match (before.published, assignment.published) {
            (_, false) => done(
                &room.address(&format!("/assignments/{id}/edit")),
                "assignment-drafted",
            ),
            (was_published, true) => done(
                &room.address(&format!("/assignments/{id}")),
                if was_published {
                    "saved"
                } else {
                    "assignment-published"
                },
            ),
        }
    };
    outcome
        .await
        .or_else(|error| page(&room, &before, &questions, &form, Some(&error)))
}
