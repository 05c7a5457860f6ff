//! Predict the output: from a pool of lines, or by typing it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Judgement, KeyedExercise, QuestionContent, QuestionKind, shuffle_key};
use crate::{
    course::problems::Mistake,
    engine::{
        Answer, grade,
        output::{matches, normalize},
        teaching::{Analysis, Statement},
    },
    error::Result,
    grading::{Feedback, Response},
};

/// A program with one of these is asked about its ending even if it ends well, or asking would tell.
const FAILURE_WORDS: [&str; 4] = ["throw", "reject(", "process.exit", "exitCode"];
const CYRILLIC_LOOK_ALIKES: &str = "асеіорхуАВСЕНІКМОРТХ";
const LATIN_LOOK_ALIKES: &str = "aceiopxyABCEHIKMOPTX";

pub struct PutInOrder<'a> {
    pub decoys: &'a [String],
}

impl QuestionKind for PutInOrder<'_> {
    fn mistake(&self, keyed: &KeyedExercise) -> Option<Mistake> {
        let orders = keyed.key.main().orders();
        let printed: BTreeSet<String> = orders
            .flat_map(|order| order.graded().map(normalize))
            .collect();
        let is_printed =
            |decoy: &&String| printed.contains(&normalize(&keyed.wording().for_engine(decoy)));
        if let Some(decoy) = self.decoys.iter().find(is_printed) {
            return Some(Mistake::RealDecoy {
                subject: decoy.clone(),
            });
        }
        printed.is_empty().then_some(Mistake::PrintsNothing)
    }

    fn question(&self, keyed: &KeyedExercise) -> QuestionContent {
        let decoys = keyed.wording().all_for_engine(self.decoys);
        let mut pool = printable_lines(keyed.key.main());
        pool.extend(decoys.iter().map(String::as_str));
        pool.sort_by_cached_key(|line| shuffle_key(keyed.exercise, line));
        QuestionContent {
            lines: keyed.shown(pool),
            endings: endings(keyed),
            ..QuestionContent::default()
        }
    }

    fn judge(&self, keyed: &KeyedExercise, response: &Response) -> Result<Judgement> {
        Ok(judge_output(keyed, response))
    }
}

pub struct TypeOutput;

impl QuestionKind for TypeOutput {
    fn question(&self, keyed: &KeyedExercise) -> QuestionContent {
        QuestionContent {
            endings: endings(keyed),
            ..QuestionContent::default()
        }
    }

    fn judge(&self, keyed: &KeyedExercise, response: &Response) -> Result<Judgement> {
        Ok(judge_output(keyed, response))
    }
}

/// Each line as often as any one order has it.
fn printable_lines(analysis: &Analysis) -> Vec<&str> {
    let mut most_copies: BTreeMap<&str, usize> = BTreeMap::new();
    for order in analysis.orders() {
        let mut copies: BTreeMap<&str, usize> = BTreeMap::new();
        for line in order.graded() {
            *copies.entry(line).or_default() += 1;
        }
        for (line, count) in copies {
            let most = most_copies.entry(line).or_default();
            *most = count.max(*most);
        }
    }
    most_copies
        .into_iter()
        .flat_map(|(line, count)| std::iter::repeat_n(line, count))
        .collect()
}

/// The exit codes to choose from. There are none where the program cannot fail.
pub fn endings(keyed: &KeyedExercise) -> Vec<u8> {
    let mut codes: BTreeSet<u8> = keyed
        .key
        .main()
        .orders()
        .map(|order| order.exit_code)
        .collect();
    let source = &keyed.exercise.sample.program.source;
    let always_ends_well = codes.iter().all(|code| *code == 0);
    if always_ends_well && !FAILURE_WORDS.iter().any(|word| source.contains(word)) {
        return Vec::new();
    }
    codes.extend([0, 1]);
    // A code that the program names is offered whether or not it ends with it.
    for call in ["process.exit(", "exitCode = "] {
        for rest in source.split(call).skip(1) {
            let digits: String = rest.chars().take_while(char::is_ascii_digit).collect();
            codes.extend(digits.parse::<u8>());
        }
    }
    codes.into_iter().collect()
}

fn judge_output(keyed: &KeyedExercise, response: &Response) -> Judgement {
    let answer = Answer {
        lines: keyed.wording().all_for_engine(&response.lines),
        exit_code: response.exit_code,
    };
    let grade = grade(keyed.key.main().orders(), &answer);
    let Some(first_wrong) = grade.first_wrong else {
        return Judgement::right();
    };
    let typo = response
        .lines
        .get(first_wrong)
        .and_then(|line| typo_in(keyed, line));
    Judgement {
        score: grade.score,
        to_explain: typo.is_none().then_some(answer),
        feedback: Feedback {
            first_wrong: Some(first_wrong),
            reasons: typo.into_iter().collect(),
            ..Feedback::default()
        },
    }
}

/// What is wrong with a line that the program does not print, if it looks like one that it does.
fn typo_in(keyed: &KeyedExercise, given: &str) -> Option<Statement> {
    let typed = normalize(given);
    let lines: BTreeSet<&str> = keyed
        .key
        .main()
        .orders()
        .flat_map(|order| order.graded())
        .collect();
    let as_shown = |line: &str| normalize(&keyed.wording().reword(line, keyed.lang));
    if lines.iter().any(|line| matches(&as_shown(line), &typed)) {
        return None;
    }
    lines.into_iter().find_map(|line| {
        let difference = slight_difference(&as_shown(line), &typed)?;
        Some(difference.name("typed", given).printed("line", line))
    })
}

/// How two lines differ, if it is only by letter case or by letters that look alike.
fn slight_difference(printed: &str, typed: &str) -> Option<Statement> {
    let printed_lower = printed.to_lowercase();
    let typed_lower = typed.to_lowercase();
    if printed_lower == typed_lower {
        return Some(Statement::new("differs-by-case"));
    }
    if in_latin(printed) != in_latin(typed) && in_latin(&printed_lower) != in_latin(&typed_lower) {
        return None;
    }
    let mut letters = printed_lower.chars().zip(typed_lower.chars());
    let letter = typed
        .chars()
        .nth(letters.position(|(one, other)| one != other)?)?;
    let script = if letter.is_ascii() {
        "latin"
    } else {
        "cyrillic"
    };
    let statement = Statement::new("differs-by-look-alike");
    Some(
        statement
            .name("letter", &letter.to_string())
            .name("script", script),
    )
}

fn in_latin(text: &str) -> String {
    crate::text::transliterate(text, CYRILLIC_LOOK_ALIKES, LATIN_LOOK_ALIKES)
}
