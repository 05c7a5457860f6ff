use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::{CUT_SHORT, REFUSED, Subject, emit, program_file};
use crate::engine::{
    Answer, Grade, Verdict,
    teaching::{self, Diagnosis, Review},
};

const MAX_ANSWER_BYTES: usize = 1024 * 1024;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    subject: Subject,
    /// A text file with one printed line per line
    answer: PathBuf,
    /// Also check that the process ends with this exit code
    #[arg(long, value_name = "CODE")]
    exit_code: Option<u8>,
}

pub fn run(
    Options {
        subject,
        answer,
        exit_code,
    }: &Options,
) -> anyhow::Result<u8> {
    let lines = program_file::read_text(answer, MAX_ANSWER_BYTES)?
        .lines()
        .map(str::to_owned)
        .collect();
    let (rule, answer) = (
        subject.rule(),
        Answer {
            lines,
            exit_code: *exit_code,
        },
    );
    let review = program_file::ask(&subject.file, move |program, checker| {
        teaching::review(checker, program, rule, &answer)
    })?;
    let (status, code, message) = match review {
        Ok(Review {
            verdict: Verdict::Graded(grade),
            diagnosis,
        }) => return Ok(report(subject, grade, diagnosis)),
        Ok(Review {
            verdict: Verdict::Undecided(reason),
            ..
        }) => ("undecided", CUT_SHORT, subject.lang.cut_short(reason)),
        Err(refusal) => ("refused", REFUSED, subject.lang.refusal(&refusal)),
    };
    if subject.json {
        emit(
            &json!({ "valid": null, "status": status, "message": message.to_string() }).to_string(),
        );
    } else {
        eprintln!("{}: {message}", subject.file.display());
    }
    Ok(code)
}

fn report(subject: &Subject, grade: Grade, diagnosis: Option<Diagnosis>) -> u8 {
    let sentences = diagnosis
        .iter()
        .flat_map(Diagnosis::statements)
        .map(|statement| subject.lang.say(&statement, &str::to_owned).to_string());
    let message = sentences.collect::<Vec<_>>().join(" ");
    let (rule, misconceptions) = diagnosis
        .map(|diagnosis| (diagnosis.reason.rule, diagnosis.misconceptions))
        .unzip();
    let misconceptions = misconceptions.unwrap_or_default();
    if subject.json {
        let (valid, Grade { score, first_wrong }) = (grade.is_valid(), grade);
        emit(&json!({ "valid": valid, "score": score, "first_wrong": first_wrong, "rule": rule, "message": message, "misconceptions": misconceptions }).to_string());
    } else if let Some(index) = grade.first_wrong {
        emit(&format!(
            "Invalid from line {} of the answer; score {:.2}.\n{message}",
            index + 1,
            grade.score
        ));
        for (misconception, truth) in misconceptions
            .iter()
            .map(|id| subject.lang.misconception(id))
        {
            emit(&format!("\nMisconception: {misconception}.\n{truth}"));
        }
    } else {
        emit("Valid: Node can print this order.");
    }
    u8::from(!grade.is_valid())
}
