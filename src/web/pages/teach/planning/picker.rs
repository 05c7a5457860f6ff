//! What the assignment form offers to add, on shelves.

use serde::Serialize;
use strum::IntoEnumIterator;

use super::fields::Fields;
use crate::{
    classes::assignments::Question,
    course::{VariantKind, catalog::BankEntry, public_programs::PublicPrograms},
    engine::teaching::Concept,
    web::{
        pages::teach::in_class::InClass,
        views::course::{ExerciseLink, LessonLink},
    },
};

#[derive(Serialize)]
pub struct Picker {
    /// An exam is offered variants first, and any other assignment last.
    is_exam: bool,
    has_ticked_variants: bool,
    variants: Vec<VariantShelf>,
    /// Exercises whose programs are nowhere in the open course.
    private: Vec<Shelf>,
    public: Vec<Shelf>,
}

/// The concepts that one kind of variant is offered for.
#[derive(Serialize)]
struct VariantShelf {
    kind: VariantKind,
    field: &'static str,
    concepts: Vec<Concept>,
    ticked: Vec<Concept>,
}

/// Exercises under one heading.
#[derive(Serialize)]
struct Shelf {
    title: String,
    is_open: bool,
    has_ticked: bool,
    exercises: Vec<Offer>,
}

#[derive(Serialize)]
struct Offer {
    #[serde(flatten)]
    link: ExerciseLink,
    is_ticked: bool,
    /// Whether its program is in the open course, even if the exercise itself is private.
    is_public: bool,
}

impl Picker {
    /// All that can be added to an assignment which has these questions.
    pub fn new(
        instructor: &InClass,
        public: &PublicPrograms,
        questions: &[Question],
        fields: &Fields,
    ) -> Self {
        let is_asked = |entry: &BankEntry| {
            let id = &entry.revision.exercise.id;
            questions
                .iter()
                .any(|question| question.source.exercise_id() == Some(id))
        };
        let (public_entries, private_entries): (Vec<_>, Vec<_>) = instructor
            .catalog
            .bank
            .iter()
            .filter(|entry| !entry.archived && !is_asked(entry))
            .partition(|entry| public.include(&entry.revision.exercise));
        let shelver = Shelver {
            instructor,
            public,
            fields,
        };
        let variants: Vec<VariantShelf> = VariantKind::iter()
            .map(|kind| VariantShelf::of(kind, fields))
            .collect();
        Self {
            is_exam: fields.is_exam(),
            has_ticked_variants: variants.iter().any(|shelf| !shelf.ticked.is_empty()),
            variants,
            private: shelver.private_shelves(private_entries),
            public: shelver.public_shelves(public_entries),
        }
    }
}

impl VariantShelf {
    fn of(kind: VariantKind, fields: &Fields) -> Self {
        let (field, ticked) = fields.variants(kind);
        let concepts = Concept::ALL.into_iter();
        Self {
            kind,
            field,
            concepts: concepts.filter(|concept| kind.suits(*concept)).collect(),
            ticked: ticked.to_vec(),
        }
    }
}

/// Sorts exercises onto shelves, for one instructor's form.
struct Shelver<'a> {
    instructor: &'a InClass,
    public: &'a PublicPrograms<'a>,
    fields: &'a Fields,
}

impl Shelver<'_> {
    /// The instructor's own, and then their colleagues'.
    fn private_shelves(&self, entries: Vec<&BankEntry>) -> Vec<Shelf> {
        let locale = self.instructor.locale();
        let (own, others): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| self.is_own(entry));
        let own = self.shelf(locale.text("my-private-exercises"), &own);
        let others = self.shelf(locale.text("other-private-exercises"), &others);
        own.into_iter().chain(others).collect()
    }

    /// The instructor's own, and then the rest lesson by lesson.
    fn public_shelves(&self, entries: Vec<&BankEntry>) -> Vec<Shelf> {
        let instructor = self.instructor;
        let lesson_of = |entry: &BankEntry| instructor.catalog.lesson_of(&entry.revision.exercise);
        let lesson_id = |entry: &BankEntry| lesson_of(entry).map(|lesson| &lesson.lesson.id);
        let (own, others): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| self.is_own(entry));

        let mut shelves = Vec::new();
        shelves.extend(self.shelf(instructor.locale().text("my-exercises"), &own));
        for entries in others.chunk_by(|one, other| lesson_id(one) == lesson_id(other)) {
            let title = match lesson_of(entries[0]) {
                Some(lesson) => LessonLink::of(lesson, instructor.lang).title.text,
                None => instructor.locale().text("other-exercises"),
            };
            shelves.extend(self.shelf(title, entries));
        }
        shelves
    }

    fn is_own(&self, entry: &BankEntry) -> bool {
        entry.owner == Some(self.instructor.account.id)
    }

    /// `None` if it would be empty.
    fn shelf(&self, title: String, entries: &[&BankEntry]) -> Option<Shelf> {
        let is_own = self.is_own(entries.first()?);
        let exercises: Vec<Offer> = entries.iter().map(|entry| self.offer(entry)).collect();
        let has_ticked = exercises.iter().any(|offer| offer.is_ticked);
        Some(Shelf {
            title,
            is_open: is_own || has_ticked,
            has_ticked,
            exercises,
        })
    }

    fn offer(&self, entry: &BankEntry) -> Offer {
        let exercise = &entry.revision.exercise;
        Offer {
            link: ExerciseLink::of(exercise, self.instructor.lang),
            is_ticked: self.fields.exercise.contains(&exercise.id),
            is_public: self.public.include(exercise),
        }
    }
}
