use engine::Backend;

/// A commit that changes how a built-in agent plays says why, and puts the new hash here.
const SIGNATURE: &str = "fa158cca63ea6d03";

#[test]
fn the_built_in_agents_play_as_they_did_on_every_backend() {
    for backend in [Backend::Auto, Backend::Avx2, Backend::Portable] {
        assert_eq!(format!("{:016x}", search::signature(backend).unwrap()), SIGNATURE);
    }
}
