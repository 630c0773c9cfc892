//! Tests of the `lab` binary, in one crate so that they are linked once.

mod background;
mod bench;
mod comparing;
mod configuring;
mod learning;
mod manual;
mod markdown;
mod playing;
mod plotting;
mod running;
mod support;
