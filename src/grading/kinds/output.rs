//! Predict the output: from a pool of lines, or by typing it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Context, Marking, Question, QuestionKind};
use crate::{
    course::{Exercise, problems::Flaw},
    engine::{
        Answer, grade,
        output::{matches, normalize},
        teaching::Statement,
    },
    error::Result,
    grading::{Feedback, Key, Response},
};

/// A program with one of these is asked about its ending even if it ends well, or asking would tell.
const FAILURE_WORDS: [&str; 4] = ["throw", "reject(", "process.exit", "exitCode"];
/// Latin letters, then the Cyrillic ones that look the same.
const LOOK_ALIKES: (&str, &str) = ("aceiopxyABCEHIKMOPTX", "асеіорхуАВСЕНІКМОРТХ");

pub struct PutInOrder<'a> {
    pub decoys: &'a [String],
}

impl QuestionKind for PutInOrder<'_> {
    fn flaw(&self, context: &Context) -> Option<Flaw> {
        let printed: BTreeSet<String> = context
            .key
            .main()
            .orders()
            .flat_map(|order| order.graded().map(normalize))
            .collect();
        let real = self
            .decoys
            .iter()
            .find(|decoy| printed.contains(&normalize(&context.wording().for_engine(decoy))));
        real.map(|decoy| Flaw::about("real-decoy", decoy))
            .or(printed.is_empty().then(|| Flaw::new("prints-nothing")))
    }

    fn question(&self, context: &Context) -> Question {
        // Each line as often as any one order has it.
        let mut copies: BTreeMap<&str, usize> = BTreeMap::new();
        for order in context.key.main().orders() {
            let mut seen: BTreeMap<&str, usize> = BTreeMap::new();
            for line in order.graded() {
                let count = *seen
                    .entry(line)
                    .and_modify(|count| *count += 1)
                    .or_insert(1);
                copies
                    .entry(line)
                    .and_modify(|most| *most = count.max(*most))
                    .or_insert(count);
            }
        }
        let decoys = context.wording().all_for_engine(self.decoys);
        let mut pool: Vec<&str> = copies
            .into_iter()
            .flat_map(|(line, count)| std::iter::repeat_n(line, count))
            .collect();
        pool.extend(decoys.iter().map(String::as_str));
        pool.sort_by_cached_key(|line| context.shuffled(line));
        Question {
            lines: context.shown(pool),
            endings: endings(context.exercise, context.key),
            ..Question::default()
        }
    }

    fn mark(&self, context: &Context, response: &Response) -> Result<Marking> {
        Ok(mark_output(context, response))
    }
}

pub struct TypeOutput;

impl QuestionKind for TypeOutput {
    fn question(&self, context: &Context) -> Question {
        Question {
            endings: endings(context.exercise, context.key),
            ..Question::default()
        }
    }

    fn mark(&self, context: &Context, response: &Response) -> Result<Marking> {
        Ok(mark_output(context, response))
    }
}

/// The exit codes to choose from. There are none where the program cannot fail.
pub fn endings(exercise: &Exercise, key: &Key) -> Vec<u8> {
    let real: BTreeSet<u8> = key.main().orders().map(|order| order.exit_code).collect();
    let source = &exercise.sample.program.source;
    if real.iter().all(|code| *code == 0) && !FAILURE_WORDS.iter().any(|word| source.contains(word))
    {
        return Vec::new();
    }
    // A code that the program names is offered whether or not it ends with it.
    let mentions = ["process.exit(", "exitCode = "]
        .into_iter()
        .flat_map(|call| source.split(call).skip(1));
    let named = mentions.filter_map(|rest| {
        rest.split(|letter: char| !letter.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    });
    named
        .chain(real)
        .chain([0, 1])
        .collect::<BTreeSet<u8>>()
        .into_iter()
        .collect()
}

fn mark_output(context: &Context, response: &Response) -> Marking {
    let answer = Answer {
        lines: context.wording().all_for_engine(&response.lines),
        exit_code: response.exit_code,
    };
    let grade = grade(context.key.main().orders(), &answer);
    let Some(first_wrong) = grade.first_wrong else {
        return Marking::right();
    };
    let slip = response
        .lines
        .get(first_wrong)
        .and_then(|line| slip_of_the_pen(context, line));
    let to_explain = slip.is_none().then_some(answer);
    let feedback = Feedback {
        first_wrong: Some(first_wrong),
        reasons: slip.into_iter().collect(),
        ..Feedback::default()
    };
    Marking {
        score: grade.score,
        feedback,
        to_explain,
    }
}

/// A line that the program does not print, but that only looks or sounds like one that it does.
fn slip_of_the_pen(context: &Context, given: &str) -> Option<Statement> {
    let typed = normalize(given);
    let lines: BTreeSet<&str> = context
        .key
        .main()
        .orders()
        .flat_map(|order| order.graded())
        .collect();
    let shown: Vec<(&str, String)> = lines
        .into_iter()
        .map(|line| {
            (
                line,
                normalize(&context.wording().reword(line, context.lang)),
            )
        })
        .collect();
    if shown.iter().any(|(_, printed)| matches(printed, &typed)) {
        return None;
    }
    let in_latin = |text: &str| -> String {
        text.chars()
            .map(|letter| {
                LOOK_ALIKES
                    .1
                    .chars()
                    .zip(LOOK_ALIKES.0.chars())
                    .find(|pair| pair.0 == letter)
                    .map_or(letter, |pair| pair.1)
            })
            .collect()
    };
    shown.into_iter().find_map(|(line, printed)| {
        let statement = if printed.to_lowercase() == typed.to_lowercase() {
            Statement::new("differs-by-case")
        } else if in_latin(&printed) == in_latin(&typed)
            || in_latin(&printed.to_lowercase()) == in_latin(&typed.to_lowercase())
        {
            let (index, _) = printed
                .to_lowercase()
                .chars()
                .zip(typed.to_lowercase().chars())
                .enumerate()
                .find(|(_, (a, b))| a != b)?;
            let letter = typed.chars().nth(index)?;
            Statement::new("differs-by-look-alike")
                .name("letter", &letter.to_string())
                .name(
                    "script",
                    if letter.is_ascii() {
                        "latin"
                    } else {
                        "cyrillic"
                    },
                )
        } else {
            return None;
        };
        Some(statement.name("typed", given).printed("line", line))
    })
}
