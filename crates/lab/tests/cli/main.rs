//! Tests of the `lab` binary, in one crate so that they are linked once.

mod background;
mod bench;
mod comparing;
mod configuring;
#[allow(clippy::needless_borrows_for_generic_args, reason = "its lists of words are borrowed")]
mod learning;
mod manual;
mod markdown;
mod playing;
mod plotting;
mod running;
mod support;
