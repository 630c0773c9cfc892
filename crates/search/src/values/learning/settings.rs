//! A recipe's settings as named texts, which is how flags, configs, manifests and files hold them.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::error::LearnError;
use crate::contract::params::suggest;

type Result<T> = std::result::Result<T, LearnError>;

/// One setting of a [`Recipe`](super::Recipe), and the value that it took.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// Its key.
    pub name: &'static str,
    /// What sort of value it takes.
    pub kind: SettingKind,
    /// What it does.
    pub help: &'static str,
    /// The value in force, in its one spelling. `None` if it is unset.
    pub text: Option<String>,
    pub(super) stored: Stored,
    /// Whether it is as the plain recipe has it.
    pub(super) is_plain: bool,
}

/// What sort of value a [`Setting`] takes.
#[derive(Clone, Debug, PartialEq)]
pub enum SettingKind {
    /// `true` or `false`.
    Flag,
    /// A whole number.
    Whole,
    /// Any number.
    Number,
    /// Text: one of these names, if there are any.
    Text(Vec<&'static str>),
}

/// When a setting is written down. Caches and manifests know a recipe by that, so a new setting
/// must leave what is written of every earlier recipe as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stored {
    Always,
    /// Unless the whole recipe is plain.
    Together,
    /// Unless it has the plain recipe's default, which must never change.
    IfChanged,
}

/// Each call declares a setting and returns its value. A pair of defaults is that of the
/// recommended recipe, and that of the plain one.
pub(super) struct Reader<'a> {
    given: Vec<(&'a str, &'a str)>,
    declared: Vec<Setting>,
    /// Of the settings that are declared from here on.
    pub(super) stored: Stored,
}

impl<'a> Reader<'a> {
    /// Of two values for one name, the later counts.
    pub(super) fn new(given: Vec<(&'a str, &'a str)>) -> Self {
        Self { given, declared: Vec::new(), stored: Stored::Always }
    }

    pub(super) fn flag(
        &mut self,
        name: &'static str,
        defaults: [bool; 2],
        help: &'static str,
    ) -> Result<bool> {
        let given = self.parsed(name, "true or false", |_| true)?;
        Ok(self.settle(name, SettingKind::Flag, given, defaults, help))
    }

    pub(super) fn number(
        &mut self,
        name: &'static str,
        defaults: [f64; 2],
        range: RangeInclusive<f64>,
        help: &'static str,
    ) -> Result<f64> {
        let given = self.within(name, "a number", range)?;
        // Adding 0 takes the sign off -0, which would be a second spelling.
        Ok(self.settle(name, SettingKind::Number, given.map(|it| it + 0.0), defaults, help))
    }

    pub(super) fn whole(
        &mut self,
        name: &'static str,
        defaults: [u64; 2],
        range: RangeInclusive<u64>,
        help: &'static str,
    ) -> Result<u64> {
        let given = self.within(name, "a whole number", range)?;
        Ok(self.settle(name, SettingKind::Whole, given, defaults, help))
    }

    pub(super) fn choice<T: Copy>(
        &mut self,
        name: &'static str,
        defaults: [&'static str; 2],
        options: &[(&'static str, T)],
        help: &'static str,
    ) -> Result<T> {
        let names = Vec::from_iter(options.iter().map(|option| option.0));
        let kind = SettingKind::Text(names.clone());
        let chosen = self.settle(name, kind, self.given(name), defaults, help);
        options.iter().find(|option| option.0 == chosen).map(|option| option.1).ok_or_else(|| {
            let advice = suggest(chosen, names);
            LearnError::setting(name, format!("`{name}` cannot be {chosen:?}; {advice}"))
        })
    }

    /// Text of any other kind, which `parse` reads.
    pub(super) fn text<T: Display, E: Display>(
        &mut self,
        name: &'static str,
        default: &str,
        parse: impl Fn(&str) -> std::result::Result<T, E>,
        help: &'static str,
    ) -> Result<T> {
        let text = self.given(name).unwrap_or(default);
        let value = parse(text).map_err(|cause| LearnError::setting(name, cause))?;
        let spelled = Some(value.to_string());
        let is_plain = parse(default).is_ok_and(|it| Some(it.to_string()) == spelled);
        self.declare(name, SettingKind::Text(Vec::new()), spelled, is_plain, help);
        Ok(value)
    }

    /// Marks the setting that was declared last as unset, if it is.
    pub(super) fn unset_if(&mut self, is_unset: bool) {
        if let Some(setting) = self.declared.last_mut().filter(|_| is_unset) {
            setting.text = None;
        }
    }

    pub(super) fn given(&self, name: &str) -> Option<&'a str> {
        self.given.iter().rfind(|given| given.0 == name).map(|given| given.1)
    }

    /// The settings in the order in which they are stored. A name that nothing read is refused.
    pub(super) fn finish(mut self) -> Result<Vec<Setting>> {
        let names = || self.declared.iter().map(|setting| setting.name);
        if let Some((name, _)) = self.given.iter().find(|it| names().all(|name| name != it.0)) {
            let advice = suggest(name, names());
            return Err(LearnError::setting(name, format!("unknown setting {name:?}; {advice}")));
        }
        self.declared.sort_by_key(|setting| setting.stored);
        Ok(self.declared)
    }

    fn within<T>(&self, name: &str, what: &str, range: RangeInclusive<T>) -> Result<Option<T>>
    where
        T: FromStr + PartialOrd + Display,
    {
        let wanted = format!("{what} from {} to {}", range.start(), range.end());
        self.parsed(name, &wanted, |value| range.contains(value))
    }

    fn parsed<T: FromStr>(
        &self,
        name: &str,
        wanted: &str,
        allows: impl Fn(&T) -> bool,
    ) -> Result<Option<T>> {
        let Some(text) = self.given(name) else { return Ok(None) };
        text.parse().ok().filter(allows).map(Some).ok_or_else(|| {
            let cause = format!("`{name}` must be {wanted}, not {}", text.escape_debug());
            LearnError::setting(name, cause)
        })
    }

    fn settle<T: Copy + PartialEq + Display>(
        &mut self,
        name: &'static str,
        kind: SettingKind,
        given: Option<T>,
        [recommended, plain]: [T; 2],
        help: &'static str,
    ) -> T {
        let value = given.unwrap_or(self.given("episodes").map_or(recommended, |_| plain));
        self.declare(name, kind, Some(value.to_string()), value == plain, help);
        value
    }

    fn declare(
        &mut self,
        name: &'static str,
        kind: SettingKind,
        text: Option<String>,
        is_plain: bool,
        help: &'static str,
    ) {
        self.declared.push(Setting { name, kind, help, text, stored: self.stored, is_plain });
    }
}
