//! What can be checked of the module with no server.

mod columns;
mod republish;
mod rules;
