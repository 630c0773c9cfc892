//! `report.html` in Chromium: `cargo test -p lab --test cli report_in_browser -- --ignored`.

use crate::plotting::browser::Browser;
use crate::support::*;

const DESKTOP: u32 = 1200;
const PHONE: u32 = 340;
const MARKUP: &str = r#"</script><b>"it's" {{title}} &amp; <!--"#;

fn run_and_open(config: &str, width: u32) -> (Sandbox, Browser) {
    let sandbox = with_config(config);
    sandbox.succeed("run e.toml --out out");
    let browser = Browser::open(&sandbox.path("out/report.html"), width);
    (sandbox, browser)
}

fn number(browser: &mut Browser, selector: &str) -> u64 {
    browser.texts(selector)[0].split(' ').next().unwrap().replace(',', "").parse().unwrap()
}

/// The board on show, in the form that result files have.
fn board(browser: &mut Browser, width: usize) -> String {
    let bits = |(place, tile): (usize, String)| {
        let exponent = tile.parse::<u64>().map_or(0, u64::ilog2);
        u64::from(exponent) << (16 * (place / width) + 4 * (place % width))
    };
    format!("{:#018x}", browser.texts("#board div").into_iter().enumerate().map(bits).sum::<u64>())
}

#[test]
#[ignore = "needs chromium"]
fn columns_sort_by_value_with_mouse_and_keys() {
    let sandbox = Sandbox::new();
    // As text, "1 ms" would come before "20 µs", and "1,000" before "900".
    let rows = "a10,900,1,20000\na9,1000,1,1000000\nb,-5,,\nc,80,1,300\n";
    sandbox.write("g.csv", format!("agent,score,moves,think_ns\n{rows}"));
    sandbox.succeed("plot g.csv --format svg");
    let mut browser = Browser::open(&sandbox.path("report.html"), DESKTOP);
    let [score, time] = ["[aria-label^=Score]", "[aria-label^=Time]"];

    browser.click(&format!("{score} th:nth-child(3) button"));
    assert_eq!(browser.texts(&format!("{score} tbody th")), ["a9", "a10", "c", "b"]);
    browser.press("Enter");
    assert_eq!(browser.texts(&format!("{score} tbody th")), ["b", "c", "a10", "a9"]);
    browser.press("Tab");
    browser.press(" ");
    assert_eq!(browser.texts("[aria-sort=descending]"), ["median"]);
    browser.click(&format!("{score} th button"));
    assert_eq!(browser.texts(&format!("{score} tbody th")), ["a9", "a10", "b", "c"]);
    browser.click(&format!("{time} th:nth-child(2) button"));
    assert_eq!(browser.texts(&format!("{time} td")), ["1 ms", "20 µs", "300 ns"]);
    browser.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn each_notable_game_ends_as_its_row_says() {
    for (size, width) in [("4x4", 4), ("3x2", 3)] {
        let (sandbox, mut browser) =
            run_and_open(&format!("size = '{size}'\n{TWO_AGENTS}"), DESKTOP);
        let agents = browser.texts("option");
        assert_eq!(agents.len(), 2);
        for agent in agents {
            let mut rows = games(&sandbox, "out");
            rows.retain(|row| row["agent"] == agent);
            rows.sort_by_key(|row| row["score"].parse::<u64>().unwrap());
            for (button, row) in [("#best", &rows[5]), ("#median", &rows[2]), ("#worst", &rows[0])]
            {
                browser.click(button);
                for (part, column) in
                    [("#number", "game"), ("#score", "score"), ("#place", "moves")]
                {
                    assert_eq!(number(&mut browser, part).to_string(), row[column]);
                }
                assert_eq!(board(&mut browser, width), row["final_board"]);
            }
            browser.evaluate("document.querySelector('select').focus()");
            browser.press("ArrowDown");
        }
        browser.assert_quiet();
    }
}

#[test]
#[ignore = "needs chromium"]
fn slider_buttons_and_keys_show_the_positions_that_replay_prints() {
    let (sandbox, mut browser) = run_and_open(TWO_AGENTS, DESKTOP);
    let game = number(&mut browser, "#number");
    let positions = sandbox.json_lines(format!("replay out --agent greedy --game {game} --json"));
    let last = positions.len() - 1;
    let place = |browser: &mut Browser| {
        let place = number(browser, "#place") as usize;
        assert_eq!(positions[place]["board"], board(browser, 4));
        let next = positions[place]["move"].as_str().unwrap_or("game over");
        assert!(browser.texts("#next")[0].ends_with(next));
        place
    };

    let clicks =
        [("#first", 0), ("#back", 0), ("#forward", 1), ("#last", last), ("#back", last - 1)];
    for (button, expected) in clicks {
        browser.click(button);
        assert_eq!(place(&mut browser), expected);
    }
    browser.click("#slider");
    let middle = place(&mut browser);
    assert!(middle.abs_diff(last / 2) <= 2);
    browser.press("ArrowRight");
    assert_eq!(place(&mut browser), middle + 1);

    browser.click("#board");
    for (key, expected) in
        [("End", last), ("ArrowRight", last), ("ArrowLeft", last - 1), ("Home", 0)]
    {
        browser.press(key);
        assert_eq!(place(&mut browser), expected);
    }
    browser.press(" ");
    browser.evaluate("new Promise(done => setInterval(() => slider.value > 1 && done(), 20))");
    browser.click("#play");
    assert!(place(&mut browser) > 1);
    assert_eq!(browser.texts("#play"), ["Play"]);
    browser.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn users_text_stays_text_and_fits_a_phone() {
    let name = format!("{MARKUP}{}", "w".repeat(40));
    let config =
        format!("description = {MARKUP:?}\n{TWO_AGENTS}[agents.{name:?}]\nkind = 'greedy'\n");
    let (_sandbox, mut browser) = run_and_open(&config, PHONE);
    assert_eq!(browser.texts(".description"), [MARKUP]);
    assert_eq!(browser.texts("details code"), [config]);
    for selector in ["tbody th", "option", "dt"] {
        assert!(browser.texts(selector).contains(&name), "{selector}");
    }
    assert_eq!((browser.texts("script").len(), browser.texts("b:not([id])").len()), (1, 0));

    let plot_is_wider = "document.querySelector('svg').getBoundingClientRect().width > innerWidth";
    assert_eq!(browser.evaluate(plot_is_wider), false);
    browser.click(".enlarge");
    assert_eq!(browser.evaluate(plot_is_wider), true);
    browser.click("details:not([open]) summary");
    let overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth";
    assert_eq!(browser.evaluate(overflow), 0);
    browser.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn a_game_starts_from_its_books_position_and_merges_32768s_only_if_the_run_did() {
    // Only a merge can move this board sideways, and `greedy` takes the largest.
    let start = "32768 32768 4 8/2 2 16 32/64 128 256 512/4 8 16 32";
    for (largest, tiles) in [(65536, ["65536"].as_slice()), (32768, &["32768", "32768"])] {
        let rules = format!("book = 'b.txt'\ngoal = {{ moves = 1 }}\nlargest_tile = {largest}");
        let sandbox = with_config(format!("{rules}\ngames = 2\n[agents.g]\nkind = 'greedy'"));
        sandbox.write("b.txt", start);
        sandbox.succeed("run e.toml --out out");
        let mut browser = Browser::open(&sandbox.path("out/report.html"), DESKTOP);
        let mut shown = browser.texts("#board div");
        shown.retain(|tile| tile.len() == 5);
        assert_eq!(shown, tiles);
        assert_eq!(number(&mut browser, "#score").to_string(), games(&sandbox, "out")[0]["score"]);
        assert_eq!(
            browser.texts("[aria-label^=Games] th").contains(&"65536".into()),
            largest == 65536
        );
        browser.click("#first");
        assert_eq!(browser.texts("#board div"), Vec::from_iter(start.split([' ', '/'])));
        browser.assert_quiet();
    }
}
