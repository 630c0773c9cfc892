//! What is on the screen: the score, the board, what is going on, the agent's values and the keys.

use engine::Move;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Size};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Paragraph, Wrap};
use search::{Decision, Estimate};

use super::board::BoardView;
use super::keys::{self, Mode};
use super::session::Session;
use crate::base::text::human;

/// The score, the status, the values and two rows of keys. The board shrinks to leave them room.
const TEXT_ROWS: u16 = 6;
const ARROWS: [char; 4] = ['↑', '→', '↓', '←'];

pub(super) struct Screen {
    pub(super) title: String,
    pub(super) agent: String,
    pub(super) has_colour: bool,
}

impl Screen {
    pub(super) fn draw(&self, session: &Session, frame: &mut Frame) {
        let (area, game) = (frame.area(), session.timeline.game());
        let has_decisions = session.timeline.has_decisions();
        let text_rows = TEXT_ROWS + u16::from(has_decisions);
        let room = Size::new(area.width, area.height.saturating_sub(text_rows));
        let board = BoardView::within(room, game.true_board(), game.size(), self.has_colour);
        if board.width() > area.width || board.height() >= area.height {
            let plea = Paragraph::new("Window too small. q quits.").wrap(Wrap { trim: true });
            return frame.render_widget(plea, area);
        }

        // In a low window the lines at the foot are the first to go.
        let mut foot = flow(self.status(session), area.width);
        if has_decisions {
            let recorded = session.timeline.decision().map(recorded_values);
            foot.extend(flow(recorded.unwrap_or_default(), area.width));
        }
        let advice = session.advice.map(|advice| values(advice, |it| human::number(it.value)));
        foot.extend(flow(advice.unwrap_or_default(), area.width));
        let legend = keys::legend(session.mode).iter();
        let legend =
            legend.map(|&(key, meaning)| vec![key.bold(), " ".into(), meaning.dim()].into());
        foot.extend(flow(legend.collect(), area.width));

        let heights =
            [Constraint::Length(1), Constraint::Length(board.height()), Constraint::Fill(1)];
        let [head_area, board_area, foot_area] = area.layout(&Layout::vertical(heights));
        let board_area = board_area.centered_horizontally(Constraint::Length(board.width()));
        frame.render_widget(Text::from(flow(self.head(session), area.width)), head_area);
        frame.render_widget(board, board_area);
        frame.render_widget(Text::from(foot), foot_area);
    }

    fn head(&self, session: &Session) -> Vec<Line<'static>> {
        let (timeline, game) = (&session.timeline, session.timeline.game());
        let mut place = format!("Move {}", human::count(game.moves()));
        if session.mode == Mode::Replay {
            place += &format!(" of {}", human::count(timeline.move_count() as u64));
        }
        let score = format!("Score {}", human::count(game.score()));
        vec![score.bold().into(), place.into(), self.title.clone().dim().into()]
    }

    fn status(&self, session: &Session) -> Vec<Line<'static>> {
        let game = session.timeline.game();
        if let Some(ending) = session.timeline.ending() {
            let largest = format!("Largest tile {}", game.true_board().max_tile());
            return vec![ending.bold().reversed().into(), largest.bold().into()];
        }
        let pace = match (session.is_running, session.speed()) {
            (true, Some(speed)) => Some(format!("Running at {speed}/s")),
            (true, None) => Some("Running at full speed".to_owned()),
            (false, _) => (session.mode == Mode::Watch).then(|| "Paused".to_owned()),
        };
        let recorded = session.timeline.next_move().filter(|_| session.mode == Mode::Replay);
        let recorded = recorded.map(|(direction, reward)| format!("Next: {direction}, +{reward}"));
        let refusal = session.refused.map(|direction| format!("Nothing slides {direction}"));
        let agent = match (session.advice, session.open_question()) {
            _ if session.is_running => None,
            (Some(advice), _) => Some(format!("Hint: {}, by {}", advice.direction, self.agent)),
            (None, Some(_)) => Some("Thinking…".to_owned()),
            (None, None) => None,
        };
        [pace, recorded, refusal, agent].into_iter().flatten().map(Line::from).collect()
    }
}

/// The agent's value for each move, with its choice marked.
fn values(decision: Decision, words: impl Fn(Estimate) -> String) -> Vec<Line<'static>> {
    let value = |direction: Move| {
        let estimate = decision.estimates[direction as usize];
        let value = estimate.map_or("-".to_owned(), &words);
        let text = Span::from(format!("{} {value}", ARROWS[direction as usize]));
        Line::from(if direction == decision.direction { text.bold().reversed() } else { text })
    };
    Move::ALL.map(value).into()
}

/// The values that the game's own agent had, each with its visits.
fn recorded_values(decision: Decision) -> Vec<Line<'static>> {
    let words = |it: Estimate| format!("{} ×{}", human::number(it.value), human::count(it.visits));
    ["Recorded".dim().into()].into_iter().chain(values(decision, words)).collect()
}

/// Sets pieces side by side on centred lines, and never splits one. Gives at least one line.
fn flow(pieces: Vec<Line<'static>>, width: u16) -> Vec<Line<'static>> {
    const GAP: &str = "   ";
    let mut lines: Vec<Line> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if line.width() + GAP.len() + piece.width() <= width.into() => {
                line.push_span(GAP);
                line.extend(piece);
            }
            _ => lines.push(piece),
        }
    }
    lines.resize(lines.len().max(1), Line::default());
    // A line that is too long keeps its start.
    let place =
        |line: Line<'static>| if line.width() > width.into() { line } else { line.centered() };
    lines.into_iter().map(place).collect()
}
