//! Teaches the Node.js event loop. `docs/architecture.md` is the map.

pub mod accounts;
pub mod cli;
pub mod course;
pub mod database;
pub mod engine;
pub mod grading;
mod html;
pub mod i18n;
mod playground;
mod progress;
pub mod sandbox;
mod text;
mod web;
