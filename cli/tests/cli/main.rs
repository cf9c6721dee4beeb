//! The `throng` command, run as a user runs it.

mod check;
mod conduct;
mod demo;
mod dot;
mod humanoid;
mod info;
mod pack;
mod run;
mod sample;
mod saves;
mod schema;
mod script;
mod support;
