//! The form in which a question is answered, wherever it is asked.
//!
//! Without JavaScript, each button that moves a line sends the form. The half-built answer then
//! lives in the page's address.

use actix_web::HttpResponse;
use serde::{Deserialize, Serialize};

use crate::{
    answering::{Asked, Submission},
    codes,
    ids::{QuestionId, RevisionId},
    web::{
        error::Result,
        forms::{Form, Outcome},
        local_address::LocalAddress,
        views::workspace::{AnswerFields, Workspace},
        visitor::Visitor,
    },
};

/// Browsers and proxies cut longer addresses short.
const LONGEST_ADDRESS: usize = 7_000;
/// The parameter that stands for an answer with nothing in it, as opposed to no answer.
const BLANK: &str = "blank";

/// The button that was pressed.
#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    #[default]
    Submit,

    // Moves, which change the answer.
    Add(String),
    Remove(usize),
    Up(usize),
    Undo,

    // In an assignment, these save the answer.
    /// Sent by the page's script.
    Save,
    GoToQuestion(QuestionId),
    GoToList,
    /// Saves over what another window has saved.
    Overwrite,
}

/// The form's hidden fields.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Hidden {
    once: Option<String>,
    revision: Option<RevisionId>,
    /// In an assignment, how many changes there had been when the page was opened.
    pub edits: Option<u32>,
    /// In an assignment, what tells this page from other windows.
    pub tab: Option<String>,
    /// In a quiz, the question's number from 1.
    pub number: usize,
}

pub struct AnswerForm {
    /// With the move made, if the action is one.
    pub fields: AnswerFields,
    pub hidden: Hidden,
    pub action: Action,
}

impl AnswerForm {
    pub fn read(form: &Form) -> Result<Self> {
        let mut form = Self {
            fields: form.fields()?,
            hidden: form.fields()?,
            action: form.action()?,
        };
        let lines = &mut form.fields.line;
        match &form.action {
            Action::Add(line) => lines.push(line.clone()),
            Action::Remove(index) if *index < lines.len() => {
                lines.remove(*index);
            }
            Action::Up(index) if (1..lines.len()).contains(index) => lines.swap(index - 1, *index),
            Action::Undo => {
                lines.pop();
            }
            _ => {}
        }
        Ok(form)
    }

    /// The form that has come back to this page.
    pub fn returned(visitor: &Visitor) -> Option<Self> {
        Self::read(visitor.returned_form(visitor.path())?).ok()
    }

    pub fn is_submitted(&self) -> bool {
        matches!(self.action, Action::Submit)
    }

    pub fn submission(&self) -> Submission {
        Submission {
            response: self.fields.response(),
            once: self.hidden.once.clone().filter(|once| !once.is_empty()),
            revision: self.hidden.revision,
        }
    }

    /// Goes back to the page after a move.
    pub fn back_to_page(&self, visitor: &Visitor) -> Outcome {
        let mut address = address_with(visitor.path(), &self.fields);
        if self.fields == AnswerFields::default() {
            address = address.with(BLANK, true);
        }
        if address.to_string().len() > LONGEST_ADDRESS {
            return Outcome::GoWithForm(LocalAddress::new(visitor.path()).at("answer"));
        }
        Outcome::GoTo(address.at("answer"))
    }
}

/// The address at which a page opens with this answer in its form.
pub fn address_with(path: &str, fields: &AnswerFields) -> LocalAddress {
    let query = serde_html_form::to_string(fields).unwrap_or_default();
    LocalAddress::new(&format!("{path}?{query}"))
}

/// The half-built answer that the visitor has brought: in a form that came back, or in the address.
pub fn brought_answer(visitor: &Visitor) -> Option<AnswerFields> {
    if let Some(form) = AnswerForm::returned(visitor) {
        return Some(form.fields);
    }
    let fields: AnswerFields = visitor.query().ok()?;
    (fields != AnswerFields::default() || visitor.here.parameter(BLANK).is_some()).then_some(fields)
}

/// `exercise.html`, or a template that extends it and puts a `frame` around the question.
#[derive(Serialize)]
struct AnswerPage<Frame> {
    #[serde(flatten)]
    workspace: Workspace,
    revision: RevisionId,
    once: String,
    tab: String,
    frame: Frame,
}

pub fn render(
    visitor: &Visitor,
    template: &str,
    Asked { revision, question }: Asked,
    fields: AnswerFields,
    frame: impl Serialize,
) -> Result<HttpResponse> {
    // An answer that was stored although it seemed to fail must not count twice when sent again.
    let earlier = AnswerForm::returned(visitor)
        .map(|form| form.hidden)
        .unwrap_or_default();
    let random = || hex::encode(codes::random_bytes::<8>());
    let page = AnswerPage {
        workspace: Workspace::new(visitor, &revision.exercise, question, fields),
        revision: revision.id,
        once: earlier.once.unwrap_or_else(random),
        tab: earlier.tab.unwrap_or_else(random),
        frame,
    };
    visitor.render(template, &page)
}
