use std::time::Duration;

use engine::Size;
use search::{Registry, Spec, Value, parse_duration};

fn refusal(spec: &str, size: &str) -> (String, String) {
    let configured =
        spec.parse().and_then(|spec| Registry::default().configure(&spec, crate::size(size)));
    let error = configured.err().unwrap_or_else(|| panic!("{spec} was accepted"));
    (error.path().to_owned(), error.to_string())
}

#[test]
fn bad_parameters_are_refused_with_their_path_and_the_reason() {
    for (spec, path, reason) in [
        ("mcst", "kind", "did you mean `mcts`?"),
        ("mcts:exploraton=0.5", "exploraton", "did you mean `exploration`?"),
        ("mcts:simulations=5", "simulations", "did you mean `budget.simulations`?"),
        ("mcts:budget=5", "budget", "a table of: budget.descents"),
        ("mcts:exploration=-1", "exploration", "must be a number from 0"),
        ("mcts:exploration=nan", "exploration", "not NaN"),
        ("mcts:exploration", "exploration", "is not `path=value`"),
        ("mcts:leaves=1,leaves=2", "leaves", "given twice"),
        ("mcts:leaves=1.5", "leaves", "a whole number"),
        ("mcts:reuse=yes", "reuse", "true or false"),
        ("mcts:max_nodes=99999999999", "max_nodes", "a whole number from 16 to"),
        ("mcts:budget.simulations=0", "budget.simulations", "from 1 to"),
        ("mcts:budget.time=5", "budget.time", "such as \"1ms\""),
        ("mcts:backup=maxx", "backup", "did you mean `max`?"),
        ("mcts:backup=max,power=4", "power", "it needs `backup = \"power_mean\"`"),
        ("mcts:horizon=3,sharing=true", "sharing", "unequal depths"),
        ("mcts:preset=alphazer", "preset", "did you mean `alphazero`?"),
        ("random:model.four_chance=1.5", "model.four_chance", "a number from 0 to 1"),
        ("mcts:chance=widening,expand=spawns", "expand", "leaves spawns unseen"),
        ("mcts:root=halving,final=visits", "final", "equal visits"),
        ("mcts:evaluator.kind=heuristic,rollouts=4", "rollouts", "a random evaluator"),
        ("mcts:evaluator.finish.kind=heuristic", "evaluator.finish.kind", "needs a `depth`"),
        ("mcts:evaluator.kind=ntuple", "evaluator.kind", "give `weights` or `network`"),
        ("flat:budget.depth=2", "budget.depth", "unknown parameter"),
        ("random:budget.simulations=1", "budget.simulations", "unknown parameter"),
        ("optimal", "kind", "out of reach"),
    ] {
        let (found_path, message) = refusal(spec, "4x4");
        assert!(found_path == path && message.contains(reason), "{spec}: {found_path}: {message}");
    }
}

#[test]
fn resolved_parameters_configure_the_same_agent() {
    let registry = Registry::default();
    for spec in
        ["greedy", "flat", "mcts:budget.time=0.001s", "mcts:evaluator.kind=heuristic", "expectimax"]
    {
        let spec: Spec = spec.parse().unwrap();
        let blueprint = registry.configure(&spec, Size::STANDARD).unwrap();
        let mut resolved = Spec::new(spec.kind());
        for parameter in blueprint.parameters() {
            parameter.value.iter().for_each(|value| resolved.set(&parameter.path, value.clone()));
        }
        let again =
            registry.configure(&resolved.to_string().parse().unwrap(), Size::STANDARD).unwrap();
        assert_eq!(
            (again.parameters(), again.budget()),
            (blueprint.parameters(), blueprint.budget())
        );
    }
}

#[test]
fn safety_is_the_default_only_for_whole_rollouts_in_a_tree_on_4x4() {
    let settled = |spec: &str, size: &str, path: &str| {
        let blueprint = Registry::default().configure(&spec.parse().unwrap(), crate::size(size));
        let parameters = blueprint.unwrap().parameters().to_vec();
        parameters.into_iter().find(|found| found.path == path).unwrap().value.unwrap().to_string()
    };
    const OBJECTIVE: &str = "evaluator.objective";
    assert_eq!(settled("mcts", "4x4", OBJECTIVE), "safety");
    for (spec, size) in [("flat", "4x4"), ("mcts", "3x3"), ("mcts:evaluator.depth=9", "4x4")] {
        assert_eq!(settled(spec, size, OBJECTIVE), "score", "{spec} on {size}");
    }
    assert_eq!(settled("mcts", "4x4", "root"), "halving");
    assert_eq!(settled("mcts:final=visits", "4x4", "root"), "selection");
}

#[test]
fn times_read_as_people_write_them() {
    for text in ["500us", "500 µs", "500μs", "0.5ms", " 0.0005 s ", "5e5ns", "0.5 MS"] {
        assert_eq!(parse_duration(text), Some(Duration::from_micros(500)), "{text}");
    }
    for text in ["", "5", "ms", "-1ms", "1,5ms", "nan s", "1e30s", "1m"] {
        assert_eq!(parse_duration(text), None, "{text}");
    }
}

#[test]
fn digits_with_leading_zeros_stay_text() {
    assert_eq!(["007", ".5"].map(Value::guess), [Value::Text("007".into()), Value::Number(0.5)]);
}

#[test]
fn a_list_keeps_its_commas() {
    let spec: Spec = r#"external:command=["a,b","c]"],n=1"#.parse().unwrap();
    let expected = Value::List(["a,b", "c]"].map(|text| Value::Text(text.into())).into());
    assert_eq!((spec.get("command"), spec.get("n")), (Some(&expected), Some(&Value::Integer(1))));
}
