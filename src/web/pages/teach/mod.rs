//! The instructors' pages.

pub mod bank;
pub mod class;
pub mod editor;
pub mod exercise;
pub mod files;
pub mod gradebook;
pub mod home;
pub mod insight;
pub mod members;
pub mod planning;
pub mod preview;
pub mod publications;
pub mod regrade;
pub mod room;
pub mod roster;
pub mod sitting;
pub mod timing;

mod in_class;
