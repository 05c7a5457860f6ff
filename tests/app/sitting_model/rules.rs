//! The rules of an exam, as the guides state them.
//!
//! They share no code with the product, and count differently: a learner has some time left, which
//! runs down or stands still, where the product moves deadlines.

use loopquiz::classes::scoring::Counted;

use super::{Answer, At, LEARNERS, POINTS, QUESTIONS, Setup, Standing, Step};

/// No step is taken that leaves a clock this close to zero, where the grace decides.
const MARGIN: i64 = 45;

#[derive(Clone)]
pub struct Rules {
    setup: Setup,
    /// Seconds until the class's due time.
    due_in: i64,
    /// How long the pause has lasted, during one.
    paused_for: Option<i64>,
    has_released: bool,
    is_module: bool,
    points: Vec<f64>,
    learners: Vec<Learner>,
}

#[derive(Clone, Default)]
struct Learner {
    /// Seconds until their time is up. Before the start, that is their due time.
    left: i64,
    /// The time limit, until they start it.
    limit: Option<i64>,
    has_handed_in: bool,
    sheets: [Sheet; QUESTIONS],
}

/// One learner's answers to one question.
#[derive(Clone, Default)]
struct Sheet {
    /// What the form holds.
    shown: Option<Answer>,
    /// Whether that has been changed since the last try or the last end.
    is_changed: bool,
    was_ever_changed: bool,
    /// Whether the button was pressed for the last complete answer.
    was_sent: bool,
    last_complete: Option<Answer>,
    /// The longer answer that it was left of, with whether that was sent.
    longer: Option<(Answer, bool)>,

    /// The tries that were sent for feedback, or else the one withheld answer that was marked.
    tries: Vec<Answer>,
    /// What the clock took after the last of them, where that raised the mark.
    leftovers: Vec<Answer>,
    last_marked: Option<Answer>,
    /// Whether the clock took the last marked answer.
    was_taken: bool,
    /// Whether a withheld answer has been marked that the learner stood by.
    has_firm_mark: bool,

    is_closed: bool,
    /// The number of tries when the instructor last allowed another.
    allowed_after: Option<usize>,
    by_hand: Option<f64>,
}

impl Learner {
    fn is_over(&self) -> bool {
        self.has_handed_in || self.left <= 0
    }
}

impl Rules {
    pub fn new(setup: Setup) -> Self {
        let due_in = 60 * i64::from(setup.due_in_minutes);
        let learner = Learner {
            left: due_in,
            limit: setup.limit_minutes.map(|minutes| 60 * i64::from(minutes)),
            ..Learner::default()
        };
        Self {
            setup,
            due_in,
            paused_for: None,
            has_released: false,
            is_module: false,
            points: vec![POINTS; QUESTIONS],
            learners: vec![learner; LEARNERS],
        }
    }

    /// Whether these steps make sense here, and the rules say what comes of them.
    pub fn can_tell(&self, steps: &[Step]) -> bool {
        let mut later = self.clone();
        steps.iter().all(|step| {
            if !later.makes_sense(*step) {
                return false;
            }
            later.take(*step);
            let mut clocks = later
                .learners
                .iter()
                .map(|it| it.left)
                .chain([later.due_in]);
            clocks.all(|left| left.abs() > MARGIN)
        })
    }

    fn makes_sense(&self, step: Step) -> bool {
        let is_asked = |at: At| at.question < self.points.len();
        let is_new = |at: At, answer| {
            ![self.sheet(at).shown, self.sheet(at).last_marked].contains(&Some(answer))
        };
        match step {
            Step::Save(at, answer) | Step::Submit(at, answer) => is_new(at, answer),
            Step::StaleSave(at, answer) => is_new(at, answer) && self.sheet(at).was_ever_changed,
            Step::Reveal(at) => {
                let sheet = self.sheet(at);
                let may_open = match self.stage(at.learner) {
                    "open" => !sheet.was_taken,
                    stage => stage == "closed",
                };
                is_asked(at)
                    && sheet.last_marked.is_some()
                    && may_open
                    && self.sees_marks(at.learner)
            }
            Step::AllowAgain(at) | Step::GivePoints(at, _) => is_asked(at),
            Step::DropLastQuestion => self.points.len() == QUESTIONS,
            Step::HalveFirstQuestion => self.points[0] == POINTS,
            _ => true,
        }
    }

    fn sheet(&self, at: At) -> &Sheet {
        &self.learners[at.learner].sheets[at.question]
    }

    fn sheet_mut(&mut self, at: At) -> &mut Sheet {
        &mut self.learners[at.learner].sheets[at.question]
    }

    fn stage(&self, learner: usize) -> &'static str {
        let learner = &self.learners[learner];
        if learner.is_over() {
            "closed"
        } else if self.paused_for.is_some() {
            "paused"
        } else if learner.limit.is_some() {
            "waiting"
        } else {
            "open"
        }
    }

    fn sees_marks(&self, learner: usize) -> bool {
        !self.setup.withholds || (self.has_released && self.learners[learner].is_over())
    }

    fn is_running(&self) -> bool {
        self.due_in > 0 || self.learners.iter().any(|learner| !learner.is_over())
    }

    /// Returns whether the step is accepted.
    pub fn take(&mut self, step: Step) -> bool {
        let before = self.clone();
        if !self.try_to_take(step) {
            *self = before;
            return false;
        }
        self.has_released |= !self.is_running();
        for learner in 0..LEARNERS {
            let had_results = self.setup.withholds && before.sees_marks(learner);
            for question in 0..self.points.len() {
                let at = At { learner, question };
                if self.learners[learner].is_over() {
                    self.mark_at_the_end(at);
                } else if had_results && self.sheet(at).has_firm_mark {
                    self.sheet_mut(at).is_closed = true;
                }
            }
        }
        true
    }

    fn try_to_take(&mut self, step: Step) -> bool {
        match step {
            Step::Start(index) => {
                let stage = self.stage(index);
                let learner = &mut self.learners[index];
                learner.left = learner.left.min(learner.limit.take().unwrap_or(i64::MAX));
                return matches!(stage, "waiting" | "open");
            }
            Step::HandIn(index) => match self.stage(index) {
                "open" => self.learners[index].has_handed_in = true,
                stage => return stage == "closed",
            },
            Step::Save(at, answer) => return self.save(at, answer, false),
            Step::StaleSave(..) => return false,
            Step::Submit(at, answer) => return self.submit(at, answer),
            Step::Reveal(at) => {
                let sheet = self.sheet_mut(at);
                sheet.is_closed = true;
                if std::mem::take(&mut sheet.is_changed) {
                    sheet.shown = sheet.last_marked;
                }
            }
            Step::Extend { learner, minutes } => {
                let added = 60 * i64::from(minutes);
                let learner = &mut self.learners[learner];
                learner.left = learner.left.max(0) + added;
                learner.limit = learner.limit.map(|limit| limit + added);
                learner.has_handed_in = false;
            }
            Step::AllowAgain(at) => {
                let sheet = self.sheet_mut(at);
                sheet.is_closed = false;
                sheet.has_firm_mark = false;
                sheet.allowed_after = Some(sheet.tries.len());
            }
            Step::GivePoints(at, points) => {
                let most = self.points[at.question];
                let sheet = self.sheet_mut(at);
                sheet.by_hand = points;
                return points <= Some(most);
            }
            Step::Pause => {
                self.paused_for.get_or_insert(0);
                return self.is_running();
            }
            Step::Resume => {
                // Only the clocks that still had time on them stood still.
                let length = self.paused_for.take().unwrap_or(0);
                for left in self.clocks().filter(|left| **left <= 0) {
                    *left -= length;
                }
            }
            Step::AddMinutes(minutes) => {
                let added = 60 * i64::from(minutes);
                self.clocks().for_each(|left| *left += added);
                for limit in self.learners.iter_mut().filter_map(|it| it.limit.as_mut()) {
                    *limit += added;
                }
                return self.is_running();
            }
            Step::ReleaseResults => self.has_released = true,
            Step::DropLastQuestion => drop(self.points.pop()),
            Step::HalveFirstQuestion => self.points[0] /= 2.0,
            Step::Regrade => self.is_module = !self.is_module,
            Step::Wait { seconds } => self.pass(seconds, false),
            Step::Outage { seconds } => self.pass(seconds, true),
        }
        true
    }

    fn clocks(&mut self) -> impl Iterator<Item = &mut i64> {
        let of_learners = self.learners.iter_mut().map(|learner| &mut learner.left);
        of_learners.chain([&mut self.due_in])
    }

    fn pass(&mut self, seconds: i64, is_server_down: bool) {
        if let Some(length) = &mut self.paused_for {
            *length += seconds;
            return;
        }
        self.due_in -= seconds;
        for learner in &mut self.learners {
            let is_timed = self.setup.limit_minutes.is_some() && learner.limit.is_none();
            if !(is_server_down && is_timed && !learner.is_over()) {
                learner.left -= seconds;
            }
        }
    }

    fn can_answer(&self, at: At) -> bool {
        let sheet = self.sheet(at);
        let most_tries = if at.question == 0 {
            self.setup.most_tries as usize
        } else {
            1
        };
        let has_a_try =
            sheet.tries.len() < most_tries || sheet.allowed_after == Some(sheet.tries.len());
        at.question < self.points.len() && !sheet.is_closed && (self.setup.withholds || has_a_try)
    }

    fn save(&mut self, at: At, answer: Answer, is_sent: bool) -> bool {
        let is_accepted = self.stage(at.learner) == "open" && self.can_answer(at);
        let sheet = self.sheet_mut(at);
        sheet.shown = Some(answer);
        sheet.is_changed = true;
        sheet.was_ever_changed = true;
        if answer.is_complete() {
            let length = |answer: Answer| answer.response().lines.len();
            let before = sheet.last_complete.map(|it| (it, sheet.was_sent));
            let before = sheet.longer.or(before);
            sheet.longer = before.filter(|(it, _)| !is_sent && length(answer) < length(*it));
            sheet.last_complete = Some(answer);
            sheet.was_sent = is_sent;
        }
        is_accepted
    }

    fn submit(&mut self, at: At, answer: Answer) -> bool {
        let is_accepted = answer.is_complete() && self.save(at, answer, true);
        if !self.setup.withholds {
            self.sheet_mut(at).add_try(answer, false);
        }
        is_accepted
    }

    fn mark_at_the_end(&mut self, at: At) {
        let is_changed = std::mem::take(&mut self.sheet_mut(at).is_changed);
        let sheet = self.sheet(at);
        let (true, Some(shown)) = (is_changed && self.can_answer(at), sheet.shown) else {
            return;
        };
        let has_few_choices = at.question == 1;
        if self.setup.withholds
            && let Some(complete) = sheet.last_complete
        {
            let score = |answer: Answer| answer.score(self.is_module);
            let better = sheet.longer.filter(|(it, _)| score(*it) > score(complete));
            let (complete, was_sent) = better.unwrap_or((complete, sheet.was_sent));
            let is_firm = was_sent || has_few_choices;
            let sheet = self.sheet_mut(at);
            sheet.tries.clear();
            sheet.allowed_after = None;
            sheet.add_try(complete, !is_firm);
            sheet.has_firm_mark |= is_firm;
        } else if has_few_choices && self.score(sheet) < Some(shown.score(self.is_module)) {
            self.sheet_mut(at).add_try(shown, false);
        } else if self.takes_leftovers(sheet)
            && self.score(sheet) < Some(shown.score(self.is_module))
        {
            let sheet = self.sheet_mut(at);
            sheet.leftovers.push(shown);
            sheet.last_marked = Some(shown);
            sheet.was_taken = true;
        }
    }

    /// Where the first try counts, the clock can only stand in for that one.
    fn takes_leftovers(&self, sheet: &Sheet) -> bool {
        self.setup.counted != Counted::First
            || sheet.tries.len() == sheet.allowed_after.unwrap_or(0)
    }

    fn score(&self, sheet: &Sheet) -> Option<f64> {
        let score = |answer: &Answer| answer.score(self.is_module);
        let tries = &sheet.tries;
        let of_tries = match self.setup.counted {
            Counted::Best => tries.iter().map(score).reduce(f64::max),
            Counted::Last => tries.last().map(score),
            Counted::First => tries
                .get(sheet.allowed_after.unwrap_or(0))
                .or(tries.first())
                .map(score),
        };
        sheet
            .leftovers
            .iter()
            .map(score)
            .chain(of_tries)
            .reduce(f64::max)
    }

    fn mark(&self, sheet: &Sheet, most: f64) -> Option<f64> {
        let share = |score: f64| {
            if self.setup.partial_credit || score == 1.0 {
                score
            } else {
                0.0
            }
        };
        let earned = self
            .score(sheet)
            .map(|score| (most * share(score) * 100.0).round() / 100.0);
        sheet.by_hand.map(|points| points.min(most)).or(earned)
    }

    pub fn look(&self, index: usize) -> (Standing, i64) {
        let learner = &self.learners[index];
        let sheets = || learner.sheets.iter().zip(&self.points);
        let mut standing = Standing {
            stage: self.stage(index).to_owned(),
            sees_marks: self.sees_marks(index),
            marks: sheets()
                .map(|(sheet, most)| self.mark(sheet, *most))
                .collect(),
            forms: Vec::new(),
        };
        if standing.stage == "open" {
            standing.forms = sheets().map(|(sheet, _)| sheet.shown).collect();
        }
        (standing, learner.left)
    }
}

impl Sheet {
    fn add_try(&mut self, answer: Answer, was_taken: bool) {
        self.tries.push(answer);
        self.leftovers.clear();
        self.last_marked = Some(answer);
        self.was_taken = was_taken;
        self.is_changed = false;
    }
}
