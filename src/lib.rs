//! Teaches the Node.js event loop. `docs/architecture.md` is the map.
//!
//! The modules stand in layers, top first. Each imports only from the layers below its own.

pub mod cli;

pub mod housekeeping;
pub mod web;

mod admission;
pub mod answering;
mod authoring;

pub mod site;

pub mod classes;
mod lectures;
mod practice;

pub mod progress;

pub mod grading;

pub mod accounts;
pub mod course;
mod playground;

mod limits;
mod settings;

mod edit;

pub mod error;

pub mod database;
pub mod i18n;
pub mod sandbox;

mod codes;

pub mod clock;
pub mod engine;
mod html;
pub mod ids;
mod text;
