//! What each concept's programs are made of. A scene uses only what its lesson and the earlier ones teach,
//! and leaves it to the engine to throw out a draw that is unfair.

mod endings;
mod fixes;
mod microtasks;
mod phases;
mod stack;
mod timers;

use super::sketch::Sketch;
use crate::engine::teaching::Concept;

/// The top-level statements of a candidate.
pub fn draw(concept: Concept, sketch: &mut Sketch) -> Vec<String> {
    match concept {
        Concept::CallStack => stack::calls(sketch),
        Concept::Timers => timers::timeouts(sketch),
        Concept::Promises => microtasks::promises(sketch),
        Concept::AsyncAwait => microtasks::awaits(sketch),
        Concept::NextTick => microtasks::ticks(sketch),
        Concept::Phases => phases::round(sketch),
        Concept::TimeoutVsImmediate => phases::timeout_and_immediate(sketch),
        Concept::ThreadPool => phases::pool_jobs(sketch),
        Concept::Intervals => timers::interval(sketch),
        Concept::ErrorsAndExit => endings::trouble(sketch),
        Concept::EsModules => microtasks::module(sketch),
        Concept::FixingRaces => fixes::any(sketch),
    }
}
