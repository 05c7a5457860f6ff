//! `loopquiz check`: grades a predicted output, and explains it if it is wrong.

use std::{fmt::Display, path::PathBuf};

use clap::Args;
use serde_json::json;

use super::{CUT_SHORT, REFUSED, Subject, emit, program_file};
use crate::engine::{
    Answer, Grade, Verdict,
    teaching::{self, Diagnosis},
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

/// Returns the exit status.
pub fn run(options: &Options) -> anyhow::Result<u8> {
    let subject = &options.subject;
    let text = program_file::read_text(&options.answer, MAX_ANSWER_BYTES)?;
    let answer = Answer {
        lines: text.lines().map(str::to_owned).collect(),
        exit_code: options.exit_code,
    };
    let rule = subject.rule();
    let review = program_file::ask(&subject.file, move |program, checker| {
        teaching::review(checker, program, rule, &answer)
    })?;
    let review = match review {
        Ok(review) => review,
        Err(refusal) => {
            report_ungraded(subject, "refused", subject.lang.refusal(&refusal));
            return Ok(REFUSED);
        }
    };
    match review.verdict {
        Verdict::Graded(grade) => {
            report_grade(subject, grade, review.diagnosis.as_ref());
            Ok(u8::from(!grade.is_valid()))
        }
        Verdict::Undecided(reason) => {
            report_ungraded(subject, "undecided", subject.lang.cut_short(reason));
            Ok(CUT_SHORT)
        }
    }
}

fn report_ungraded(subject: &Subject, status: &str, message: impl Display) {
    if subject.json {
        let report = json!({ "valid": null, "status": status, "message": message.to_string() });
        emit(&report.to_string());
    } else {
        eprintln!("{}: {message}", subject.file.display());
    }
}

fn report_grade(subject: &Subject, grade: Grade, diagnosis: Option<&Diagnosis>) {
    let message = diagnosis.map_or_else(String::new, |diagnosis| explanation(subject, diagnosis));
    let misconceptions = diagnosis.map_or(&[][..], |diagnosis| &diagnosis.misconceptions);
    if subject.json {
        let report = json!({
            "valid": grade.is_valid(),
            "score": grade.score,
            "first_wrong": grade.first_wrong,
            "rule": diagnosis.map(|diagnosis| &diagnosis.reason.rule),
            "message": message,
            "misconceptions": misconceptions,
        });
        emit(&report.to_string());
    } else if let Some(index) = grade.first_wrong {
        let line = index + 1;
        let score = grade.score;
        emit(&format!(
            "Invalid from line {line} of the answer; score {score:.2}.\n{message}"
        ));
        for id in misconceptions {
            let (misconception, truth) = subject.lang.misconception(id);
            emit(&format!("\nMisconception: {misconception}.\n{truth}"));
        }
    } else {
        emit("Valid: Node can print this order.");
    }
}

fn explanation(subject: &Subject, diagnosis: &Diagnosis) -> String {
    let sentences: Vec<String> = diagnosis
        .statements()
        .map(|statement| subject.lang.say(&statement, &str::to_owned).to_string())
        .collect();
    sentences.join(" ")
}
