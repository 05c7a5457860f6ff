//! The preview of an exercise, and the one-click repairs that it offers.

use serde::Deserialize;
use serde_json::{Value, json};

use super::editor::{Editor, Preview};
use crate::{
    authoring::{ExerciseFields, drafts::Item},
    course::{Exercise, Kind, problems::Flaw, store::Revision},
    engine::teaching::{Analysis, StableRewrite},
    grading::{
        kinds::{self, Context},
        validation::{self, Examination},
    },
    playground::Mend,
    sandbox::{Failure, Workload, jobs::Stabilize},
    web::{
        access::Instructor,
        error::{Error, Result},
        forms::parse,
        markup,
        pages::answer_form::{self, Draft},
        views::{self, Voice, orders},
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Repair {
    mend: Option<Mend>,
    add_file: Option<String>,
    /// An index among the stable_rewrites that were offered.
    rescale: Option<usize>,
}

async fn stable_rewrites(instructor: &Instructor, fields: &ExerciseFields) -> Vec<StableRewrite> {
    let Ok(sample) = fields.sample() else {
        return Vec::new();
    };
    instructor
        .site
        .sandbox
        .run(Workload::Authoring, Stabilize(sample.program))
        .await
        .unwrap_or_default()
}

type Made = Option<(Exercise, Option<Analysis>)>;

async fn examine(
    instructor: &Instructor,
    fields: &ExerciseFields,
    id: &str,
) -> std::result::Result<(Made, Examination), Failure> {
    let sandbox = &instructor.site.sandbox;
    Ok(match fields.exercise(sandbox, id).await? {
        Ok((exercise, analysis)) => {
            let examination = validation::examine(sandbox, &exercise).await?;
            (Some((exercise, analysis)), examination)
        }
        Err(flaw) => (None, Examination::failed(flaw)),
    })
}

/// What the form needs whatever the engine says.
fn form_values(instructor: &Instructor, fields: &ExerciseFields) -> Value {
    let lessons = instructor
        .catalog
        .lessons
        .iter()
        .map(|entry| views::lesson_link(entry, instructor.lang));
    let files = fields
        .file_name
        .iter()
        .zip(&fields.file_text)
        .filter(|(name, text)| !name.is_empty() || !text.is_empty());
    let slots = fields
        .slot_starts()
        .into_iter()
        .enumerate()
        .map(|(index, start)| json!({ "start": start, "choices": fields.slot.get(index) }));
    let prose = [
        &fields.prompt_uk,
        &fields.prompt_ru,
        &fields.explanation_uk,
        &fields.explanation_ru,
    ]
    .map(|text| markup::markdown(text));
    json!({
        "kinds": Kind::NAMES,
        "lessons": lessons.collect::<Value>(),
        "files": files.map(|(name, text)| [name.as_str(), text.as_str()]).chain([["", ""]]).collect::<Vec<_>>(),
        "slots": slots.collect::<Value>(),
        "prose": { "prompt_uk": prose[0], "prompt_ru": prose[1], "explanation_uk": prose[2], "explanation_ru": prose[3] },
    })
}

impl Editor for ExerciseFields {
    const TEMPLATE: &str = "teach/exercise-editor.html";

    async fn press(&mut self, instructor: &Instructor, form: &[u8]) -> Result<()> {
        let Repair {
            mend,
            add_file,
            rescale,
        } = parse(form)?;
        if let Some(mend) = mend {
            self.source = mend.apply(&self.source);
        }
        if let Some(name) = add_file {
            self.file_text.resize(self.file_name.len(), String::new());
            self.file_name.push(name);
            self.file_text.push(String::new());
        }
        if let Some(index) = rescale {
            self.source = stable_rewrites(instructor, self)
                .await
                .into_iter()
                .nth(index)
                .ok_or(Error::invalid("cannot-rescale"))?
                .source;
        }
        Ok(())
    }

    async fn preview(&self, instructor: &Instructor, id: &str) -> Preview {
        let (made, examination) = examine(instructor, self, id)
            .await
            .unwrap_or_else(|_| (None, Examination::failed(Flaw::new("engine-busy"))));
        let (mut values, lang, passed) = (json!({}), instructor.lang, examination.passed());
        let flaw = examination.finding.as_ref().map(|(_, flaw)| flaw);
        if let Some(((exercise, _), key)) = made
            .as_ref()
            .zip(examination.key.as_ref())
            .filter(|_| passed || matches!(flaw, Some(Flaw::Unstable)))
        {
            let question = kinds::of(exercise).question(&Context {
                exercise,
                key,
                lang,
            });
            values = answer_form::values_for(
                instructor,
                &Revision::new(0, String::new(), exercise.clone()),
                &question,
                Draft::default(),
            );
        }
        let refusal = if let Some(Flaw::Refused(refusal)) = flaw {
            Some(refusal)
        } else {
            None
        };
        values["form"] = form_values(instructor, self);
        values["faulty_line"] = json!(refusal.and_then(|refusal| refusal.line));
        values["mends"] = json!(Mend::offered(
            &self.source,
            refusal.map(|refusal| refusal.cause)
        ));
        values["stable_rewrites"] = json!(if let Some(Flaw::Unstable) = flaw {
            stable_rewrites(instructor, self).await
        } else {
            Vec::new()
        });
        values["engine"] = match &made {
            Some((exercise, Some(analysis))) => json!({
                "orders": orders::all(analysis, None, "", Voice { lang, wording: &exercise.sample.wording }),
                "concepts": exercise.concepts(),
                "missing_files": analysis.missing_files,
                "lines": exercise.sample.wording.reword_all(&analysis.orders().take(1).flat_map(|order| order.output.clone()).collect::<Vec<_>>(), lang),
            }),
            _ => Value::Null,
        };
        Preview {
            item: made
                .filter(|_| passed)
                .map(|(exercise, _)| Item::Exercise(exercise.into())),
            findings: examination.finding.into_iter().collect(),
            values,
        }
    }
}
