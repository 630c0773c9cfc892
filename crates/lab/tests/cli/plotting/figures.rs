//! `[figures]` tables: what they draw, at which size, and how mistakes in them are refused.

use std::fs;

use super::plot::{assert_shows, labels, plotted};
use crate::support::*;

/// Two tables that sweep a budget, of which one also sweeps `c`, and one that sweeps nothing.
fn with_swept_games() -> Sandbox {
    let mut games = String::from("agent,score,max_tile,moves,simulations,think_ns,");
    games += "param.budget.simulations,param.c\n";
    for game in 0..4 {
        for budget in [30, 100, 300] {
            let rest =
                format!("{},10,{},{},{budget}", 512 << (game / 3), budget * 10, budget * 999);
            games += &format!("uct[{budget}],{},{rest},\n", budget * 100 + game * 500);
            for c in ["0.5", "1.0"] {
                games += &format!("wide[{budget};{c}],{},{rest},{c}\n", budget * 90 + game * 500);
            }
        }
        games += &format!("greedy,{},256,10,0,500,,\n", 2000 + game * 100);
    }
    let sandbox = Sandbox::with("run/games.csv", games);
    let references = "peer,measured,9000,20000,900,40\npaper,reported,50000,35000,,\n";
    sandbox.write(
        "run/references.csv",
        format!("label,source,time_ns,score,ci95,games\n{references}"),
    );
    sandbox
}

/// Draws one table as `out/f.svg`.
fn drawn(table: &str) -> Sandbox {
    let sandbox = with_swept_games();
    sandbox.write("f.toml", format!("[figures.f]\n{table}"));
    assert_eq!(plotted(&sandbox, "run --figures f.toml"), ["f"]);
    sandbox
}

/// The numbers that follow each `name="` in `text`.
fn numbers(text: &str, name: &str) -> Vec<f64> {
    let number = |rest: &str| rest.split(['"', 'i']).next().unwrap().parse().unwrap();
    text.split(&format!(" {name}=\"")).skip(1).map(number).collect()
}

#[test]
fn a_table_chooses_axes_agents_labels_and_colours() {
    let sandbox = drawn(
        r##"x = "budget.simulations"
        agents = { wide = "Widening $k$", uct = "UCT" }
        colors = { uct = "#123456" }
        where = { c = 1 }
        x_label = "Budget"
        title = ""
        caption = """##,
    );
    let ticks = ["30", "100", "300", "Budget", "Widening $k$", "UCT", ""];
    assert!(
        labels(&sandbox, "f").ends_with(&ticks.map(String::from)),
        "{:?}",
        labels(&sandbox, "f")
    );
    assert!(labels(&sandbox, "f")[0].ends_with("000"), "there is no title");
    assert_contains(&sandbox.read("out/f.svg"), r##"stroke="#123456""##);
    assert!(!sandbox.path("out/report.html").exists());
}

#[test]
fn other_swept_values_get_lines_of_their_own_and_an_agent_without_x_is_a_level() {
    let sandbox = drawn("x = 'simulations'");
    assert_shows(&sandbox, "f", &["uct", "wide, c = 0.5", "wide, c = 1", "greedy"]);
    assert_contains(&labels(&sandbox, "f").join(" "), "Bars and bands are 95% intervals. A level");
    assert_eq!(sandbox.read("out/f.svg").matches("fill-opacity=\"0.25\"").count(), 1);
}

#[test]
fn without_x_each_agent_has_a_row_in_the_order_given() {
    let sandbox = drawn("y = 'reach_1024'\nagents = ['uct[300]', 'greedy']\nwidth = '6in'");
    let rows = ["Games that reach 1024", "uct[300]", "25.0% (4-70)", "greedy", "0% (0-49)"];
    assert_shows(&sandbox, "f", &rows);
}

#[test]
fn without_agents_the_best_row_comes_first() {
    let sandbox = drawn("where = { budget.simulations = 30, c = 0.5 }\nwidth = '6in'");
    assert_shows(&sandbox, "f", &["uct", "3,750 ± 1,027", "wide", "greedy"]);
    assert_contains(&labels(&sandbox, "f").join(" "), "the line is the baseline");
}

#[test]
fn references_are_shown_only_on_request_and_say_how_they_are_known() {
    let entries = ["peer (measured here, 40 games)", "paper (as reported)"];
    assert_shows(&drawn("x = 'time'\nreferences = true"), "f", &entries);
    let shown = labels(&drawn("references = ['paper']\nagents = ['greedy']"), "f").join("|");
    assert!(shown.contains(entries[1]) && !shown.contains("peer"), "{shown}");
    assert!(!labels(&drawn("x = 'time'"), "f").join("|").contains("peer"));
}

#[test]
fn every_kind_of_figure_has_its_size_and_text_of_at_least_seven_points() {
    let long = "a label that is far too long for one column of a page, and goes on";
    for kind in ["x = 'time'\nreferences = true", "x = 'c'", "y = 'score'", "y = 'reach'"] {
        let agents = format!("agents = {{ wide = '{long}' }}\nwhere.budget.simulations = 30");
        let sandbox = drawn(&format!("{kind}\n{agents}\nheight = '127mm'\nfont_size = 7"));
        let svg = sandbox.read("out/f.svg");
        assert_contains(&svg, r#"width="3.3in" height="5in""#);
        let view: Vec<f64> =
            svg.split(['"', ' ']).skip(4).take(2).map(|at| at.parse().unwrap()).collect();
        let points = 3.3 * 72.0 / view[0];
        assert!(numbers(&svg, "font-size").iter().all(|size| size * points > 6.999), "{kind}");
        for (name, end) in [("x", view[0]), ("y", view[1])] {
            assert!(numbers(&svg, name).iter().all(|at| (0.0..end).contains(at)), "{kind}");
        }
        assert_contains(&labels(&sandbox, "f").join(" "), long);
    }
}

#[test]
fn png_and_pdf_have_the_same_size_and_the_pdf_holds_its_font() {
    let sandbox = with_swept_games();
    sandbox.write("f.toml", "[figures.f]\nx = 'time'\nwidth = '4in'\nheight = '216pt'");
    let listing = sandbox.succeed("plot run --figures f.toml");
    assert_eq!(listing.lines().count(), 3);
    let png = fs::read(sandbox.path("run/plots/f.png")).unwrap();
    assert_eq!(png[16..24], [1200_u32.to_be_bytes(), 900_u32.to_be_bytes()].concat());
    let pdf = fs::read(sandbox.path("run/plots/f.pdf")).unwrap();
    let pdf = String::from_utf8_lossy(&pdf);
    for part in ["[0 0 288 216]", "/FontFile2", "+DejaVuSans"] {
        assert!(pdf.contains(part), "{part}");
    }
}

#[test]
fn a_mistake_is_refused_with_its_line_and_nothing_is_written() {
    let mistakes = [
        ("colour = 1", "unknown key `colour`; did you mean `colors`?"),
        ("y = 'scor'", "`y` cannot be `scor`; did you mean `score`?"),
        ("y = 'reach_2000'", "`y` cannot be `reach_2000`"),
        ("y = 'regret'", "the games of `uct[30]` have no `regret`"),
        ("x = 'budget.simulation'", "none of the figure's agents sweeps `budget.simulation`; did"),
        ("x = 'steps'", "the games of `uct` do not give this `x`"),
        ("agents = ['utc']", "there is no agent `utc`"),
        ("agents = []", "`agents` is empty"),
        ("where = { c = 2 }", "no variant of `wide` has these values"),
        ("colors = { uct = '#12345é' }", "`uct` must be a colour"),
        ("colors = { flat = 'red' }", "the figure has no agent `flat`"),
        ("references = ['pear']", "references.csv has no row `pear`"),
        ("references = true\nx = 'c'", "references have only a score and a time"),
        ("x_scale = 'log'", "`x_scale` has no effect without `x`"),
        ("y_scale = 'log'\ny = 'reach_1024'", "a log scale cannot show 0"),
        ("width = 3.3", "`width` must be a length"),
        ("width = '1in'", "text of 8 points needs a `width` of at least 1.8in"),
        ("height = '1in'", "the figure needs a `height` of about"),
        ("font_size = 6", "`font_size` must be from 7 to 48 points"),
    ];
    let sandbox = with_swept_games();
    for (table, message) in mistakes {
        sandbox.write("f.toml", format!("[figures.fine]\n[figures.f]\n{table}"));
        sandbox.assert_refused("plot run --figures f.toml", &format!("f.toml:3: {message}"));
    }
    sandbox.write("f.toml", "games = 3");
    sandbox.assert_refused("plot run --figures f.toml", "has no figures");
    assert!(!sandbox.path("run/plots").exists());
}

const SWEEP: &str = "games = 4
[agents.flat]
kind = 'flat'
sweep.'budget.simulations' = [4, 8]
[agents.random]
kind = 'random'
";

#[test]
fn a_run_draws_its_figures_and_draws_them_again_when_they_change() {
    let sandbox = with_config(format!("{SWEEP}[figures.first]\nx = 'budget.simulations'"));
    sandbox.succeed("run e.toml --out out");
    let plot = |name: &str| sandbox.path(&format!("out/plots/{name}")).exists();
    assert!(["first.svg", "first.png", "first.pdf", "mean-score.svg"].map(plot) == [true; 4]);
    let journal = fs::read(sandbox.path("out/games.journal")).unwrap();

    sandbox.write("e.toml", format!("{SWEEP}[figures.second]\ntitle = 'Mine'"));
    sandbox.succeed("run e.toml --out out");
    assert_eq!(["first.pdf", "second.pdf"].map(plot), [false, true]);
    assert_contains(&sandbox.read("out/report.html"), "<figure aria-label=\"Mine\">");
    for line in ["run e.toml --out out --set figures.second.title=Set", "plot out"] {
        sandbox.succeed(line);
        assert_contains(&sandbox.read("out/plots/second.svg"), ">Set<");
    }
    assert_eq!(fs::read(sandbox.path("out/games.journal")).unwrap(), journal);
}

#[test]
fn a_run_refuses_a_mistake_before_any_game() {
    for (table, message) in [
        ("x = 'exploration'", "none of the figure's agents sweeps `exploration`"),
        ("agents = ['flta']", "there is no agent `flta`"),
        ("y = 'regret'", "regret needs a `size` that is small enough to solve"),
        ("y = 'success'", "success needs a `goal`"),
        ("width = 'wide'", "`width` must be a length"),
    ] {
        let sandbox = with_config(format!("{SWEEP}[figures.f]\n{table}"));
        sandbox.assert_refused("run e.toml --out out", &format!("e.toml:8: {message}"));
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_figure_whose_agents_are_not_played_yet_is_left_out_with_a_warning() {
    let sandbox = with_config(format!("{SWEEP}[figures.f]\nagents = ['flat']"));
    let messages = sandbox.messages("run e.toml --out out --only random", 0);
    assert_contains(
        &messages,
        "warning: a figure is not drawn: e.toml:8: there is no agent `flat`",
    );
    assert!(sandbox.path("out/report.html").exists());
}

#[test]
fn the_pdf_of_a_standard_plot_is_one_column_wide() {
    let sandbox = with_swept_games();
    let listing = sandbox.succeed("plot run --format pdf --only mean,heatmap,score-vs-time");
    assert_eq!(listing.lines().count(), 3);
    for file in listing.lines() {
        let pdf = fs::read(sandbox.path(file)).unwrap();
        assert!(String::from_utf8_lossy(&pdf).contains("[0 0 237.6 "), "{file}");
    }
}

#[test]
fn names_along_a_narrow_axis_take_more_rows_and_none_is_left_out() {
    let rules = ["ucb1", "ucb1_tuned", "thompson", "boltzmann", "gumbel", "puct"];
    let rows = rules.map(|rule| format!("a[{rule}],1,{rule}\n")).concat();
    let sandbox = with_games(format!("agent,score,param.selection\n{rows}"));
    sandbox.write("f.toml", "[figures.f]\nx = 'selection'");
    plotted(&sandbox, "g.csv --figures f.toml");
    assert_shows(&sandbox, "f", &rules);
}

#[test]
fn a_sweep_plot_keeps_the_variants_that_lack_its_second_parameter() {
    let rows = "u[1],1,max,\nu[2],2,mean,2\nu[3],3,mean,8\n";
    let sandbox = with_games(format!("agent,score,param.backup,param.power\n{rows}"));
    sandbox.succeed("plot g.csv --only sweep --format svg");
    assert_contains(&sandbox.read("plots/sweep-u-backup.svg"), "u, power = 8");
    assert_contains(&sandbox.read("plots/sweep-u-power.svg"), "Not shown: 1");
}

#[test]
fn some_of_a_runs_games_do_not_replace_its_plots() {
    let sandbox = with_config("games = 2\n[agents.r]\nkind = 'random'\n");
    sandbox.succeed("run e.toml --out r");
    sandbox.write("r/some.csv", "agent,score\nr,1\n");
    for line in ["plot r/some.csv", "plot r/some.csv --out r", "plot r/some.csv --out r/plots"] {
        sandbox.assert_refused(line, "these are other games");
    }
    let some = lab::Lab::default().load(sandbox.path("r/some.csv")).unwrap();
    let refusal = some.draw(&Default::default()).unwrap_err();
    assert_contains(&refusal.to_string(), "these are other games");
}

#[test]
fn a_figure_knows_an_agent_of_several_trainings_by_its_one_name() {
    let config = "networks.n = { patterns = '01 45', episodes = 1, sweep.seed = [1, 2] }\n\
                  [agents.a]\nkind = 'expectimax'\nevaluator = { kind = 'ntuple', network = 'n' }\n\
                  sweep.budget.depth = [1, 2]\n[figures.f]\n";
    let sandbox = with_config(format!("{config}agents = ['a[budget.depth=1]']"));
    sandbox.succeed("run e.toml --games 1");
    sandbox.write("e.toml", format!("{config}x = 'network.seed'"));
    sandbox.assert_refused("run e.toml --dry-run", "none of the figure's agents sweeps");
}
