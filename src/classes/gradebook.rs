//! Every member's marks in every assignment.

use std::collections::HashMap;

use sqlx::types::Json;

use super::{
    Class,
    answering::{self, Scope},
    assignments::{self, Assignment, Question},
    members::{self, Member},
    scoring::{Scores, rounded},
};
use crate::{course::store::Catalog, error::Result, grading::Grader};

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub points: Option<f64>,
    pub is_given_by_hand: bool,
}

/// One assignment.
pub struct Sheet {
    pub assignment: Assignment,
    /// Without the dropped ones.
    pub questions: Vec<Question>,
    /// A row for each member, in the gradebook's order.
    pub rows: Vec<Vec<Cell>>,
}

pub struct Gradebook {
    pub members: Vec<Member>,
    pub sheets: Vec<Sheet>,
}

/// `None` if there is nothing to add up.
fn sum(points: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    points
        .flatten()
        .reduce(|sum, points| sum + points)
        .map(rounded)
}

impl Sheet {
    pub fn most(&self) -> f64 {
        rounded(self.questions.iter().map(|question| question.points).sum())
    }

    pub fn total(&self, row: usize) -> Option<f64> {
        sum(self.rows[row].iter().map(|cell| cell.points))
    }
}

impl Gradebook {
    /// Of every published assignment, or of just one.
    pub async fn of(
        grader: &Grader,
        catalog: &Catalog,
        class: &Class,
        only: Option<i64>,
    ) -> Result<Self> {
        let database = grader.database();
        answering::catch_up(grader, catalog, Scope::Class(class.id)).await;
        let (members, mut sheets) = (members::present(database, class.id).await?, Vec::new());
        let mut places = HashMap::new();
        for assignment in assignments::of_class(database, class).await? {
            if only.map_or(assignment.published, |id| id == assignment.id) {
                let questions: Vec<Question> = assignment
                    .questions(database)
                    .await?
                    .into_iter()
                    .filter(|question| !question.dropped)
                    .collect();
                places.extend(
                    questions
                        .iter()
                        .enumerate()
                        .map(|(column, question)| (question.id, (sheets.len(), column))),
                );
                sheets.push(Sheet {
                    rows: vec![vec![Cell::default(); questions.len()]; members.len()],
                    assignment,
                    questions,
                });
            }
        }
        // One row for each member, since a row costs far more to fetch than a value in it.
        type ByQuestion = Vec<(i64, Scores)>;
        let work: Vec<(i64, Json<ByQuestion>)> = sqlx::query_as(
            "SELECT members.id, (
                 SELECT json_group_array(json_array(question_id, json_array(first_score, best_score, last_score, points_given)))
                 FROM work WHERE member_id = members.id AND question_id BETWEEN ? AND ?
             ) FROM members WHERE class_id = ? AND NOT removed",
        )
        .bind(places.keys().min())
        .bind(places.keys().max())
        .bind(class.id)
        .fetch_all(database.read())
        .await?;
        let rows: HashMap<i64, usize> = members
            .iter()
            .enumerate()
            .map(|(row, member)| (member.id, row))
            .collect();
        for (member, Json(work)) in work {
            for (question, scores) in work {
                let Some((&row, &(sheet, column))) = rows.get(&member).zip(places.get(&question))
                else {
                    continue;
                };
                let sheet = &mut sheets[sheet];
                let points = sheet
                    .assignment
                    .scoring
                    .earned(scores, sheet.questions[column].points);
                sheet.rows[row][column] = Cell {
                    points,
                    is_given_by_hand: scores.points_given.is_some(),
                };
            }
        }
        Ok(Self { members, sheets })
    }

    pub fn most(&self) -> f64 {
        rounded(self.sheets.iter().map(Sheet::most).sum())
    }

    pub fn total(&self, row: usize) -> Option<f64> {
        sum(self.sheets.iter().map(|sheet| sheet.total(row)))
    }
}
