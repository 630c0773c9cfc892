//! `lab bench`.

use crate::support::*;

#[test]
fn every_workload_reports_a_speed_within_its_range() {
    let report = Sandbox::new().json("bench --time 1ms --json");
    let speeds = report["speeds"].as_array().unwrap();
    assert!(speeds.iter().any(|speed| speed["name"] == "one game at a time"));
    for speed in speeds {
        let rates =
            ["slowest", "moves_per_second", "fastest"].map(|key| speed[key].as_f64().unwrap());
        assert!(rates.is_sorted() && rates[2] > 0.0, "{speed}");
    }
}

#[test]
fn the_signature_is_all_that_its_flag_prints() {
    let signature = search::signature(engine::Backend::Portable).unwrap();
    assert_eq!(Sandbox::new().succeed("bench --signature"), format!("{signature:016x}\n"));
}
