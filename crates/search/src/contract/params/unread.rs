//! What to say of a parameter that was given, and that nothing has read.

use super::error::{ParamError, suggest};
use super::reader::{Parameter, Params};
use super::spec::Spec;
use super::value::Value;

impl Params<'_> {
    /// Refuses the first given parameter that nothing has read. To say what would have read it, it
    /// has other choices and the other kinds of `agents` described.
    pub(crate) fn finish(
        &mut self,
        agents: &[&str],
        describe: &dyn Fn(&Spec) -> Vec<Parameter>,
    ) -> Result<(), ParamError> {
        if let Some(refusal) = self.deferred.take() {
            return Err(refusal);
        }
        let Some((path, _)) = self.unread().next() else { return Ok(()) };
        let reads_it =
            |spec: &Spec| describe(spec).iter().any(|it| it.path == path && !it.is_passed_on);
        if let Some(choice) = self.choices_where(&reads_it) {
            return Err(ParamError::without_effect(path, &choice));
        }
        let known = || self.declared.iter().map(|parameter| parameter.path.as_str());
        let inner = Vec::from_iter(known().filter(|known| known.starts_with(&format!("{path}."))));
        let advice = match inner.is_empty() {
            true => suggest(path, known()),
            false => format!("it is a table of: {}", inner.join(", ")),
        };
        let kind = self.spec.kind();
        let error =
            ParamError::new(path, format!("unknown parameter `{path}` for `{kind}`; {advice}"));
        let suits_another = agents.iter().any(|kind| reads_it(&self.spec.of_kind(kind)));
        Err(if suits_another { error.of_another_kind() } else { error })
    }

    /// The other values of one parameter under which the agent is `wanted`, in words.
    fn choices_where(&self, wanted: &dyn Fn(&Spec) -> bool) -> Option<String> {
        self.declared.iter().find_map(|parameter| {
            let is_wanted = |choice: &&String| {
                let mut spec = self.spec.clone();
                spec.set(&parameter.path, Value::Text(choice.to_string()));
                wanted(&spec)
            };
            let choices = parameter.choices.iter().filter(is_wanted);
            let settings = choices.map(|choice| format!("`{} = {choice:?}`", parameter.path));
            Some(Vec::from_iter(settings).join(" or ")).filter(|words| !words.is_empty())
        })
    }
}
