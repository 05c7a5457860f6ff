//! The preview of a lesson in both languages.

use serde_json::{Value, json};

use super::editor::{Editor, Preview};
use crate::{
    authoring::{LessonFields, drafts::Item},
    course::{
        LessonText,
        problems::{Flaw, Severity},
    },
    grading::validation::{self, Examination},
    i18n::Lang,
    sandbox::Workload,
    web::{access::Instructor, pages::course::blocks},
};

impl Editor for LessonFields {
    const TEMPLATE: &str = "teach/lesson-editor.html";

    async fn preview(&self, instructor: &Instructor, id: &str) -> Preview {
        let (lesson, flaws) = self.lesson(id);
        let mut findings: Vec<_> = flaws
            .into_iter()
            .map(|flaw| (Severity::Error, flaw))
            .collect();
        for (name, sample) in &lesson.examples {
            let examined = validation::examine_example(&instructor.site.sandbox, sample).await;
            let finding = examined
                .unwrap_or_else(|_| Examination::failed(Flaw::new("engine-busy")))
                .finding;
            findings.extend(
                finding.map(|(severity, flaw)| (severity, Flaw::In(name.clone(), flaw.into()))),
            );
        }
        let mut values = json!({ "examples": self.examples().chain([[""; 5]]).collect::<Vec<_>>(), "shown": {} });
        for lang in Lang::ALL {
            values["shown"][lang.code()] = match lesson
                .text
                .exactly(lang)
                .map(|markdown| LessonText::parse(markdown))
            {
                Some(text) => {
                    json!({ "title": text.title, "blocks": blocks(instructor, Workload::Authoring, lang, &lesson, &text).await })
                }
                None => Value::Null,
            };
        }
        let passed = findings
            .iter()
            .all(|(severity, _)| *severity == Severity::Warning);
        Preview {
            item: passed.then_some(Item::Lesson(lesson)),
            findings,
            values,
        }
    }
}
