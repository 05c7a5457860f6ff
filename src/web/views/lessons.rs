//! A lesson's text, with its examples run.

use std::sync::Arc;

use serde::Serialize;

use super::{Translator, course::Code, orders::Orders};
use crate::{
    course::{Block, Diagram, Lesson, LessonText},
    engine::teaching::Extras,
    i18n::Lang,
    sandbox::{Workload, jobs::Analyze},
    web::{error::Error, markup, visitor::Visitor},
};

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum LessonBlock {
    Prose { html: Arc<str> },
    Diagram { name: Diagram },
    Example(Box<Example>),
}

#[derive(Serialize)]
pub struct Example {
    program: Code,
    orders: Option<Orders>,
    /// Why there are no orders, as HTML. The text is still worth reading while the engine is busy.
    problem: Option<String>,
}

/// One language's text of a lesson.
pub struct LessonVersion<'a> {
    pub lesson: &'a Lesson,
    pub text: &'a LessonText,
    /// The language of its programs.
    pub lang: Lang,
    /// A draft's examples have no stepper, and wait behind the course's.
    pub is_draft: bool,
}

impl LessonVersion<'_> {
    pub async fn blocks(&self, visitor: &Visitor) -> Vec<LessonBlock> {
        let mut blocks = Vec::new();
        for block in &self.text.blocks {
            blocks.extend(match block {
                Block::Markdown(text) => Some(LessonBlock::Prose {
                    html: markup::markdown(text),
                }),
                Block::Diagram(name) => name.parse().ok().map(|name| LessonBlock::Diagram { name }),
                Block::Example(name) => self.example(visitor, name).await.map(LessonBlock::Example),
            });
        }
        blocks
    }

    async fn example(&self, visitor: &Visitor, name: &str) -> Option<Box<Example>> {
        let sample = self.lesson.examples.get(name)?;
        let workload = if self.is_draft {
            Workload::Authoring
        } else {
            Workload::Course
        };
        let mut example = Example {
            program: Code::of(sample.in_language(self.lang)),
            orders: None,
            problem: None,
        };
        match visitor
            .site()
            .sandbox
            .run(workload, Analyze(sample.for_engine(), Extras::default()))
            .await
        {
            Ok(analysis) => {
                let steps = (!self.is_draft)
                    .then(|| format!("/lessons/{}/examples/{name}/steps", self.lesson.id));
                let translator = Translator {
                    lang: self.lang,
                    wording: &sample.wording,
                };
                example.orders = Some(Orders::summary(&analysis, None, steps, translator));
            }
            Err(failure) => {
                example.problem = Some(Error::from(failure).message(visitor.lang).to_html())
            }
        }
        Some(Box::new(example))
    }
}
