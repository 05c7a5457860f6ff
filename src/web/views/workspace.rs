//! The workspace: a program with the form in which its question is answered.

use serde::{Deserialize, Serialize};

use super::course::{Code, ExerciseHeading};
use crate::{
    course::{Exercise, KindName, Wording},
    engine::Program,
    grading::{QuestionContent, Response, kinds::split_at_slots},
    i18n::Lang,
    web::{markup, visitor::Visitor},
};

/// Stands in the highlighted code where a slot goes.
const SLOT: &str = "loopquizSlot";

/// An answer as the form's fields hold it. It can also stand in the page's address.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AnswerFields {
    pub line: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    pub ending: Option<u8>,
    pub choice: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub time: String,
}

impl AnswerFields {
    pub fn of(response: Response, kind: KindName) -> Self {
        let Response {
            lines,
            exit_code,
            choices,
            time,
        } = response;
        let mut fields = Self {
            ending: exit_code,
            choice: choices,
            time,
            ..Self::default()
        };
        if kind == KindName::Type {
            fields.text = lines.join("\n");
        } else {
            fields.line = lines;
        }
        fields
    }

    pub fn response(&self) -> Response {
        let typed = self.text.trim_end().lines().map(str::to_owned);
        Response {
            lines: self.line.iter().cloned().chain(typed).collect(),
            exit_code: self.ending,
            choices: self.choice.clone(),
            time: self.time.clone(),
        }
    }
}

/// What `questions/workspace.html` shows.
#[derive(Serialize)]
pub struct Workspace {
    exercise: ExerciseHeading,
    program: Code,
    /// For a `fix`, each line of the code in parts, with a slot between every two.
    slotted: Option<Vec<Vec<CodePart>>>,
    question: QuestionContent,
    pool: Vec<PoolLine>,
    answer: ShownAnswer,
}

#[derive(Serialize)]
struct CodePart {
    /// The slot that stands before it.
    slot: Option<usize>,
    html: String,
}

#[derive(Serialize)]
struct PoolLine {
    text: String,
    used: bool,
}

#[derive(Serialize)]
struct ShownAnswer {
    lines: Vec<String>,
    text: String,
    ending: Option<u8>,
    choices: Vec<String>,
    time: String,
}

impl Workspace {
    pub fn new(
        visitor: &Visitor,
        exercise: &Exercise,
        question: QuestionContent,
        fields: AnswerFields,
    ) -> Self {
        let lang = visitor.lang;
        let program = exercise.sample.in_language(lang);
        let unused = |text: &String| PoolLine {
            text: text.clone(),
            used: false,
        };
        let mut pool: Vec<PoolLine> = question.lines.iter().map(unused).collect();
        let mut answer = ShownAnswer::of(fields, &exercise.sample.wording, lang);
        answer.lines.retain(|line| take_from(&mut pool, line));
        if answer.choices.is_empty() {
            answer.choices = question.start.iter().map(usize::to_string).collect();
        }
        Self {
            exercise: ExerciseHeading::of(&visitor.catalog, exercise, lang),
            slotted: (exercise.kind.name() == KindName::Fix).then(|| code_with_slots(&program)),
            program: Code::of(program),
            question,
            pool,
            answer,
        }
    }
}

impl ShownAnswer {
    /// The fields may have been filled in while the page was in the other language.
    fn of(fields: AnswerFields, wording: &Wording, lang: Lang) -> Self {
        Self {
            lines: wording.reword_all(&fields.line, lang),
            text: wording.reword(&fields.text, lang),
            ending: fields.ending,
            choices: fields.choice,
            time: fields.time,
        }
    }
}

/// Marks one copy of a line as used. Returns whether the pool had one left.
fn take_from(pool: &mut [PoolLine], text: &str) -> bool {
    let Some(line) = pool.iter_mut().find(|line| !line.used && line.text == text) else {
        return false;
    };
    line.used = true;
    true
}

fn code_with_slots(program: &Program) -> Vec<Vec<CodePart>> {
    let source = split_at_slots(&program.source).around.join(SLOT);
    let mut slots = 0..;
    let mut lines = Vec::new();
    for html in markup::highlight(&source).iter() {
        let part = |(index, html): (usize, &str)| CodePart {
            slot: if index == 0 { None } else { slots.next() },
            html: html.to_owned(),
        };
        lines.push(html.split(SLOT).enumerate().map(part).collect());
    }
    lines
}
