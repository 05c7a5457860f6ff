//! The gradebook: every member's marks in every assignment.

use std::collections::HashMap;

use super::{
    Class,
    assignments::{Assignment, Question},
    members::{self, Member},
    scoring::{Tries, Try, rounded, total},
};
use crate::{
    database::Database,
    ids::{MemberId, QuestionId},
};

/// One member's mark for one question.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub points: Option<f64>,
    pub is_given_by_hand: bool,
}

/// The marks of one assignment.
pub struct Sheet {
    pub assignment: Assignment,
    /// Its columns. Dropped questions have none.
    pub questions: Vec<Question>,
    /// A row for each member, in the gradebook's order.
    pub rows: Vec<Vec<Cell>>,
}

pub struct Gradebook {
    pub members: Vec<Member>,
    pub sheets: Vec<Sheet>,
}

/// Where a question's marks go.
#[derive(Clone, Copy)]
struct Column {
    sheet: usize,
    index: usize,
}

#[derive(sqlx::FromRow)]
struct MemberScores {
    member: MemberId,
    #[sqlx(json)]
    scores: Vec<QuestionScores>,
}

/// One member's work on one question, read from a JSON array of these fields in this order.
#[derive(serde::Deserialize)]
struct QuestionScores {
    question: QuestionId,
    allowed_again_after: Option<u32>,
    points_given: Option<f64>,
    tries: Vec<Try>,
}

impl Sheet {
    pub fn most(&self) -> f64 {
        rounded(self.questions.iter().map(|question| question.points).sum())
    }

    pub fn total(&self, row: usize) -> Option<f64> {
        total(self.rows[row].iter().map(|cell| cell.points))
    }

    fn fill(&mut self, row: usize, column: usize, scores: QuestionScores) {
        let tries = Tries {
            all: scores.tries,
            allowed_again_after: scores.allowed_again_after,
        };
        let scoring = self.assignment.terms.scoring;
        self.rows[row][column] = Cell {
            points: scoring.earned(&tries, scores.points_given, self.questions[column].points),
            is_given_by_hand: scores.points_given.is_some(),
        };
    }
}

impl Gradebook {
    /// The marks as they are stored, with a sheet for each of these assignments of the class.
    pub async fn read(
        database: &Database,
        class: &Class,
        assignments: Vec<Assignment>,
    ) -> sqlx::Result<Self> {
        let members = members::present(database, class).await?;
        let mut sheets = Vec::new();
        for assignment in assignments {
            let questions = assignment.questions(database).await?;
            let rows = vec![vec![Cell::default(); questions.len()]; members.len()];
            sheets.push(Sheet {
                assignment,
                questions,
                rows,
            });
        }
        let mut book = Self { members, sheets };
        book.fill(database, class).await?;
        Ok(book)
    }

    fn columns(&self) -> HashMap<QuestionId, Column> {
        let mut columns = HashMap::new();
        for (sheet, Sheet { questions, .. }) in self.sheets.iter().enumerate() {
            for (index, question) in questions.iter().enumerate() {
                columns.insert(question.id, Column { sheet, index });
            }
        }
        columns
    }

    async fn fill(&mut self, database: &Database, class: &Class) -> sqlx::Result<()> {
        let columns = self.columns();
        // One row for each member, since a row costs far more to fetch than a value in it.
        let stored: Vec<MemberScores> = sqlx::query_as(
            "SELECT members.id AS member, (
                 SELECT json_group_array(json_array(question_id, allowed_again_after, points_given, json(tries)))
                 FROM work WHERE member_id = members.id AND question_id BETWEEN ? AND ?
             ) AS scores
             FROM members WHERE class_id = ? AND NOT removed",
        )
        .bind(columns.keys().min())
        .bind(columns.keys().max())
        .bind(class.id())
        .fetch_all(database.reader())
        .await?;
        let rows: HashMap<MemberId, usize> = self
            .members
            .iter()
            .map(|member| member.id)
            .zip(0..)
            .collect();
        for MemberScores { member, scores } in stored {
            let Some(&row) = rows.get(&member) else {
                continue;
            };
            for scores in scores {
                if let Some(column) = columns.get(&scores.question) {
                    self.sheets[column.sheet].fill(row, column.index, scores);
                }
            }
        }
        Ok(())
    }

    pub fn most(&self) -> f64 {
        rounded(self.sheets.iter().map(Sheet::most).sum())
    }

    pub fn total(&self, row: usize) -> Option<f64> {
        total(self.sheets.iter().map(|sheet| sheet.total(row)))
    }
}
