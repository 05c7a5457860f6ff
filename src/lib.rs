//! Teaches the Node.js event loop. `docs/architecture.md` is the map.

pub mod accounts;
mod authoring;
mod classes;
pub mod cli;
mod clock;
mod codes;
pub mod course;
pub mod database;
mod demo;
pub mod engine;
mod error;
pub mod grading;
pub mod housekeeping;
mod html;
pub mod i18n;
mod playground;
mod practice;
pub mod progress;
mod rooms;
pub mod sandbox;
mod settings;
mod text;
pub mod web;
