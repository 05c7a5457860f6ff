//! The patterns that each concept's programs follow. A pattern uses only what its lesson and the
//! earlier ones teach, and leaves it to the engine to throw out a draw that is unfair.

mod call_stack;
mod endings;
mod fixes;
mod microtasks;
mod phases;
mod timers;

use super::composer::Composer;
use crate::engine::teaching::Concept;

/// The top-level statements of a candidate.
pub fn draw(concept: Concept, composer: &mut Composer) -> Vec<String> {
    match concept {
        Concept::CallStack => call_stack::calls(composer),
        Concept::Timers => timers::timeouts(composer),
        Concept::Promises => microtasks::promises(composer),
        Concept::AsyncAwait => microtasks::awaits(composer),
        Concept::NextTick => microtasks::ticks(composer),
        Concept::Phases => phases::phase_order(composer),
        Concept::TimeoutVsImmediate => phases::timeout_and_immediate(composer),
        Concept::ThreadPool => phases::pool_jobs(composer),
        Concept::Intervals => timers::interval(composer),
        Concept::ErrorsAndExit => endings::error_or_exit(composer),
        Concept::EsModules => microtasks::module(composer),
        Concept::FixingRaces => fixes::cure(composer),
    }
}

/// Whether a concept's programs print from several queues, each of which has a plain name.
pub fn has_varied_queues(concept: Concept) -> bool {
    match concept {
        Concept::Promises
        | Concept::AsyncAwait
        | Concept::NextTick
        | Concept::Phases
        | Concept::TimeoutVsImmediate
        | Concept::ThreadPool
        | Concept::EsModules
        | Concept::FixingRaces => true,
        // These print from the main script and from timers, and from little else.
        Concept::CallStack | Concept::Timers | Concept::Intervals => false,
        // A listener of `uncaughtException` has no queue of its own.
        Concept::ErrorsAndExit => false,
    }
}
