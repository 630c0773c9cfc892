//! Replacing, removing and locking files.
//!
//! The lab replaces only what is still as it wrote it. Every file that it writes for a user goes
//! through a [`Ledger`], or [`replace`] for a single one. A command asks [`check_replaceable`]
//! about a path that the user named before it starts its work.

mod draft;
mod ledger;
mod lock;
mod named;
mod notebook;

pub(crate) use draft::{hash_of, read_steadily, remove_if_present};
pub(crate) use draft::{write_atomically, write_atomically_with};
pub(crate) use ledger::{Growing, Ledger, replace, replace_with};
pub(crate) use lock::FolderLock;
pub(crate) use named::{FileKind, check_replaceable, fit_to_share, is_same_file};
pub(crate) use notebook::Notebook;
