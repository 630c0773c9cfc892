//! `lab plot`: which plots it draws, and what they say.

use std::collections::BTreeSet;
use std::fs;

use crate::support::*;

/// Draws SVG files into `out`, and returns their names.
pub(super) fn plotted(sandbox: &Sandbox, args: &str) -> Vec<String> {
    let listing = sandbox.succeed(format!("plot --format svg --out out {args}"));
    let plots = listing.lines().filter_map(|file| file.strip_suffix(".svg"));
    plots.map(|file| file.replace("out/", "")).collect()
}

/// The content of each `<text>` element.
pub(super) fn labels(sandbox: &Sandbox, plot: &str) -> Vec<String> {
    let svg = sandbox.read(&format!("out/{plot}.svg"));
    let content = |part: &str| part.rsplit('>').next().unwrap().to_owned();
    svg.split("</text>").map(content).collect()
}

#[track_caller]
pub(super) fn assert_shows(sandbox: &Sandbox, plot: &str, expected: &[&str]) {
    let labels = labels(sandbox, plot);
    let mut rest = labels.iter();
    for text in expected {
        assert!(rest.any(|label| label == text), "{text:?} is absent or out of order: {labels:?}");
    }
}

#[test]
fn a_result_folder_gives_its_eight_most_telling_plots_and_the_others_on_request() {
    let sandbox = with_fixture("analysis");
    let expected = words(
        "mean-score score-vs-time score-vs-budget sweep-uct-exploration \
         heatmap-uct-exploration-budget.time tile-rates latency score-distribution \
         survival sweep-uct-budget.time",
    );
    assert_eq!(plotted(&sandbox, "run"), expected[..8]);
    assert_eq!(plotted(&sandbox, "run --only all"), expected);
    assert_shows(&sandbox, "sweep-uct-budget.time", &["100us", "1ms", "uct, exploration = 0.3"]);
    assert_shows(&sandbox, expected[4], &["22,825", "64,172", "12,578", "38,658"]);
    let references = ["peer (measured here, 30 to 50 games)", "paper (as reported)"];
    assert_shows(
        &sandbox,
        "score-vs-time",
        &[&["1 µs", "uct", "random"], &references[..]].concat(),
    );
}

#[test]
fn an_agent_keeps_its_colour_from_plot_to_plot() {
    let sandbox = with_fixture("analysis");
    plotted(&sandbox, "run");
    // In a legend, the marker comes just before its label.
    let legend = |plot: &str| -> Vec<String> {
        let svg = sandbox.read(&format!("out/{plot}.svg"));
        let entries =
            svg.split("</text>").filter(|part| part.ends_with(']') || part.ends_with("random"));
        entries.map(|entry| entry.rsplit("fill=\"").nth(1).unwrap()[..7].to_owned()).collect()
    };
    assert_eq!(legend("latency"), legend("tile-rates"));
    assert_eq!(legend("latency").iter().collect::<BTreeSet<_>>().len(), 5);
    assert_eq!(legend("latency").last(), legend("score-vs-time").last());
}

#[test]
fn regret_is_drawn_against_budget_and_time() {
    let sandbox = with_fixture("analysis");
    let drawn = plotted(&sandbox, "solved --only regret");
    assert_eq!(
        drawn,
        ["regret-vs-time", "regret-vs-budget", "regret-sweep-flat-budget.simulations"]
    );
    let axes = ["Mean regret in points (log scale)", "Simulations per move (log scale)", "flat"];
    assert_shows(&sandbox, "regret-vs-budget", &axes);
    assert_contains(&labels(&sandbox, "regret-vs-time").join(" "), "Not shown: 1 agent at zero");
}

#[test]
fn a_learning_curve_is_recognised_by_its_columns() {
    let sandbox = with_fixture("analysis");
    assert_eq!(plotted(&sandbox, "curve.csv"), ["learning-curve"]);
    assert_shows(&sandbox, "learning-curve", &["15,000", "3,000", "Training episodes"]);
    assert_contains(&sandbox.read("out/learning-curve.svg"), r#"fill-opacity="0.25""#);
}

#[test]
fn pooled_trainings_give_one_mean_whose_band_comes_from_their_spread() {
    let sandbox = Sandbox::new();
    for (name, score, last) in [("a", 900, 20), ("b", 1000, 20), ("c", 1100, 90)] {
        let rows = format!("10,999,{score},1\n{last},999,{score},1\n");
        sandbox
            .write(&format!("{name}.csv"), format!("episodes,games,mean_score,score_sd\n{rows}"));
    }
    plotted(&sandbox, "a.csv b.csv c.csv --pool");
    assert_eq!(sandbox.read("out/learning-curve.svg").matches("fill-opacity").count(), 1);
    // The interval is 1,000 ± 248, and the line ends with the shortest training.
    assert_shows(&sandbox, "learning-curve", &["800", "1,200", "20", "Training episodes"]);
    assert_contains(&labels(&sandbox, "learning-curve").join(" "), "the mean of 3 trainings");
}

#[test]
fn agents_with_one_budget_have_no_plot_against_it() {
    let rows = "a,5,1000,99985,1000000\nb,9,1000,99991,1010000\n";
    let sandbox = with_games(format!("agent,score,moves,simulations,think_ns\n{rows}"));
    assert_eq!(plotted(&sandbox, "g.csv"), ["mean-score", "score-distribution"]);
}

#[test]
fn two_columns_are_enough_and_names_stay_text() {
    let sandbox = Sandbox::with("run/games.csv", AWKWARD_NAMES);
    assert_eq!(plotted(&sandbox, "run"), ["mean-score", "score-distribution"]);
    let names = [r"a|b\u{1b}[31m", "_%$x$", "=1+1", "&lt;b&gt;&amp;", "树搜索"];
    assert_shows(&sandbox, "mean-score", &names);
}

#[test]
#[cfg(target_os = "linux")]
fn a_label_is_written_in_a_font_that_has_its_letters_or_else_named() {
    let sandbox = with_games("agent,score\nبحث,1\n");
    sandbox.succeed("plot g.csv --format png,pdf");
    // The PDF maps its glyphs back to these letters.
    assert_contains(&pdf_text(&sandbox, "plots/mean-score.pdf"), "<062B>");

    let fonts = format!("<fontconfig><dir>{}</dir></fontconfig>", sandbox.path("fonts").display());
    sandbox.write("fonts.conf", fonts);
    let said = |line, status| {
        errors_of(sandbox.command(line).env("FONTCONFIG_FILE", "fonts.conf").assert().code(status))
    };
    sandbox.write("e.toml", "games = 2\n[agents.'树搜索']\nkind = 'random'");
    for (line, status) in [("run e.toml --out r", 0), ("plot r --format pdf", 2)] {
        assert_contains(&said(line, status), "no font on this machine can write `树搜索`");
    }
    let exists = |file| sandbox.path(file).exists();
    assert_eq!(["r/report.html", "r/plots/mean-score.png"].map(exists), [true, false]);

    // This font has a letter that the built-in one lacks, as a Chinese font has.
    sandbox.write("fonts/serif.ttf", dejavu::serif::regular());
    sandbox.write("g.csv", "agent,score\n\u{1d434},1\n");
    said("plot g.csv --format png,pdf", 0);
    assert_contains(&pdf_text(&sandbox, "plots/mean-score.pdf"), "+DejaVuSerif");
}

fn pdf_text(sandbox: &Sandbox, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(sandbox.path(file)).unwrap()).into_owned()
}

#[test]
fn a_parameter_keeps_its_spelling() {
    let rows = "a[1],5,1,1,x\na[2],9,2,1,y\n";
    let sandbox = with_games(format!("agent,score,param.C,param.c,param.tie-break\n{rows}"));
    let drawn = plotted(&sandbox, "g.csv --only sweep");
    assert_eq!(drawn, ["sweep-a-C", "sweep-a-tie-break"]);
}

#[test]
fn a_large_sweep_gives_small_plots_of_each_parameter_and_pair() {
    let sandbox = with_games(large_sweep());
    let drawn = plotted(&sandbox, "g.csv --only all");
    let count = |kind| drawn.iter().filter(|name| name.starts_with(kind)).count();
    assert_eq!((count("sweep"), count("heatmap")), (3, 3));
    assert!(drawn.iter().all(|name| sandbox.read(&format!("out/{name}.svg")).len() < 200_000));
    assert_shows(&sandbox, "sweep-uct-budget.time", &["1ms", "2ms", "16ms"]);
    let caption = |plot| labels(&sandbox, plot).join(" ");
    assert_contains(&caption("sweep-uct-backup"), "Averaged over exploration, budget");
    assert_contains(&caption("mean-score"), "Shows 40 of 200 agents");
}

#[test]
fn degenerate_data_is_drawn_with_finite_coordinates() {
    let sandbox = Sandbox::new();
    for rows in ["a,0,2,0,0,0,1\n", "a,-5,2,1,1,1e-300,0\nb,1e20,4,1,1e20,1e20,0\nb,0,4,1,1,-1,0\n"]
    {
        sandbox
            .write("g.csv", format!("agent,score,max_tile,moves,think_ns,regret,param.x\n{rows}"));
        for plot in plotted(&sandbox, "g.csv --only all") {
            let svg = sandbox.read(&format!("out/{plot}.svg"));
            assert!(!svg.contains("NaN") && !svg.contains("inf"), "{plot}");
        }
    }
}

#[test]
fn an_unknown_plot_is_refused_with_those_there_are() {
    let sandbox = with_fixture("analysis");
    let refusal = sandbox.refuse("plot run --out out --only lat");
    assert_contains(&refusal, "no plot named `lat`");
    assert_contains(&refusal, "score-distribution, survival");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn only_the_first_of_very_many_parameters_have_plots() {
    let header = String::from_iter((0..100).map(|index| format!(",param.p{index}")));
    let rows =
        [1, 2].map(|value| format!("a[{value}],{value}{}\n", format!(",{value}").repeat(100)));
    let sandbox = with_games(format!("agent,score{header}\n{}", rows.concat()));
    assert_eq!(plotted(&sandbox, "g.csv --only sweep").len(), 16);
    let caption = labels(&sandbox, "sweep-a-p15").join(" ");
    assert_contains(&caption, "Averaged over p0, p1");
}

#[test]
fn a_rare_largest_tile_is_named_even_if_its_agent_has_no_room() {
    let strong = String::from_iter((0..15).map(|agent| format!("a{agent},900,512\n")));
    let lucky = "lucky,1,64\n".repeat(199) + "lucky,1,65536\n";
    let sandbox = with_games(format!("agent,score,max_tile\n{strong}{lucky}"));
    plotted(&sandbox, "g.csv --only tile-rates");
    let caption = labels(&sandbox, "tile-rates").join(" ");
    assert_contains(&caption, "The largest tile is 65536, in 0.5% of the games of lucky.");
}

#[test]
fn a_file_of_another_kind_stops_the_command_before_it_writes_anything() {
    let sandbox = with_games("agent,score\na,1\n");
    let plot = ["plot", "g.csv", "--format", "svg,png,pdf", "--out", "out"];
    for (name, own) in [
        ("mean-score.svg", &b"<svg>mine</svg>"[..]),
        ("mean-score.png", b"\x89PNG photo"),
        ("mean-score.pdf", b"%PDF-1.7\n%"),
        ("report.html", b"<!doctype html>\n<title>My own report</title>"),
    ] {
        let file = format!("out/{name}");
        sandbox.write(&file, own);
        sandbox.assert_refused(plot, &format!("{name}: it exists"));
        assert_eq!(fs::read(sandbox.path(&file)).unwrap(), own);
        assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
        fs::remove_file(sandbox.path(&file)).unwrap();
    }
    assert_eq!(sandbox.succeed(plot), sandbox.succeed(plot), "its own files are replaced");
}

#[test]
#[cfg(unix)]
fn a_path_with_an_escape_character_stays_text() {
    let sandbox = Sandbox::with("a\x1b[31m/games.csv", "agent,score\na,1\n");
    let listing = sandbox.succeed(["plot", "a\x1b[31m", "--format", "svg"]);
    assert_contains(&listing, r"a\u{1b}[31m/plots/mean-score.svg");
    sandbox.write("a\x1b[31m/report.html", "mine");
    let warning = sandbox.messages(["plot", "a\x1b[31m", "--format", "svg"], 0);
    assert!(warning.contains("set-aside") && !(listing + &warning).contains('\x1b'));
}

#[test]
fn success_is_drawn_wherever_score_is() {
    let sandbox = Sandbox::new();
    let mut rows = String::new();
    for (budget, c, successes) in [(10, 1, 1), (10, 2, 2), (100, 1, 3), (100, 2, 4)] {
        for game in 0..4 {
            let success = u8::from(game < successes);
            rows += &format!("a[{budget};{c}],{game},{success},1,{budget},{budget},{budget},{c}\n");
        }
    }
    let header = "agent,score,success,moves,simulations,think_ns,param.budget.simulations,param.c";
    sandbox.write("g.csv", format!("{header}\n{rows}"));
    let drawn = plotted(&sandbox, "g.csv --only all");
    let count = |word| drawn.iter().filter(|name| name.contains(word)).count();
    assert_eq!((drawn[0].as_str(), count("success"), drawn.len()), ("mean-success", 6, 13));
    assert_shows(&sandbox, "mean-success", &["100%", "Success rate", "a[100;2]", "100% (51-100)"]);
    assert_shows(&sandbox, "success-heatmap-a-budget.simulations-c", &["25.0%", "(4-70)"]);
}

#[test]
fn survival_falls_at_the_sums_where_games_are_lost() {
    let sandbox = Sandbox::new();
    // Sums of 256, 256, 1,024 and 4,096. The last game reached its goal.
    let boards = [(0x8, 0), (0x77, 0), (0xa, 0), (0xc, 1)];
    let rows = boards.map(|(board, success)| format!("a,1,{board:#018x},{success}\n"));
    sandbox.write("g.csv", format!("agent,score,final_board,success\n{}", rows.concat()));
    plotted(&sandbox, "g.csv --only survival");
    assert_shows(&sandbox, "survival", &["Games not yet lost", "256", "1024", "4096", "a"]);

    let svg = sandbox.read("out/survival.svg");
    let path = svg.split("<path d=\"M ").map(|rest| rest.split('"').next().unwrap());
    let line = path.filter(|path| !path.ends_with('Z')).max_by_key(|path| path.len());
    let height = |point: &str| point.split_whitespace().nth(1).unwrap().parse().unwrap();
    let mut heights: Vec<f64> = line.unwrap().split('L').map(height).collect();
    heights.dedup();
    let [all, half, quarter] = heights[..] else { panic!("{heights:?}") };
    assert!(((quarter - all) / (half - all) - 1.5).abs() < 0.01, "{heights:?}");
}

#[test]
fn inputs_are_pooled_and_columns_are_named_as_for_compare() {
    let sandbox = Sandbox::with("one.csv", "agent,r\na,10\na,30\n");
    sandbox.write("two.csv", "agent,r\na,20\na,21\n");
    plotted(&sandbox, "one.csv two.csv --pool --column score=r");
    assert_contains(&labels(&sandbox, "mean-score").join("|"), "|a|20");
    assert_contains(&labels(&sandbox, "mean-score").join(" "), "4 games per agent");
}

#[test]
fn an_average_over_variants_that_share_positions_is_no_surer_than_they_are() {
    let sandbox = Sandbox::new();
    let mut rows = String::new();
    for variant in 0..8 {
        let [x, y, z] = [1, 2, 4].map(|bit| variant & bit);
        rows.extend(
            (0..4).map(|start| format!("a[{variant}],{start},{},{x},{y},{z}\n", start * 100)),
        );
    }
    sandbox.write("g.csv", format!("agent,start,score,param.x,param.y,param.z\n{rows}"));
    plotted(&sandbox, "g.csv --only mean,heatmap");
    assert_shows(&sandbox, "mean-score", &["150 ± 205"]);
    assert_shows(&sandbox, "heatmap-a-x-y", &["150", "± 205"]);
}
