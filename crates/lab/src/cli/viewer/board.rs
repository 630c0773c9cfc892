//! The board as coloured tiles, as large as the window allows.

use engine::{Size, WideBoard};
use ratatui::buffer::Buffer;
use ratatui::layout::{self, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Widget};

use crate::library::TileColours;

const FRAME_COLOUR: Color = Color::Indexed(243);

/// In characters, which are about twice as high as they are wide.
#[derive(Clone, Copy)]
struct Scale {
    tile_width: u16,
    tile_height: u16,
    /// Between tiles and around them, in rows.
    gap: u16,
}

pub(super) struct BoardView {
    board: WideBoard,
    size: Size,
    scale: Scale,
    has_colour: bool,
}

impl BoardView {
    /// The largest view that fits in `room`, or else the smallest there is.
    pub(super) fn within(
        room: layout::Size,
        board: WideBoard,
        size: Size,
        has_colour: bool,
    ) -> Self {
        let view = |(tile_width, tile_height, gap)| Self {
            board,
            size,
            scale: Scale { tile_width, tile_height, gap },
            has_colour,
        };
        let digits = board.max_tile().to_string().len() as u16;
        let mut views = [(11, 5, 1), (7, 3, 1), (7, 3, 0), (6, 1, 0)].into_iter().map(view);
        let fits = |view: &Self| view.width() <= room.width && view.height() <= room.height;
        views.find(fits).unwrap_or(view((digits + 1, 1, 0)))
    }

    pub(super) fn width(&self) -> u16 {
        self.left_of(self.size.width())
    }

    pub(super) fn height(&self) -> u16 {
        self.top_of(self.size.height())
    }

    fn left_of(&self, column: usize) -> u16 {
        let gap = 2 * self.scale.gap;
        gap + column as u16 * (self.scale.tile_width + gap)
    }

    fn top_of(&self, row: usize) -> u16 {
        self.scale.gap + row as u16 * (self.scale.tile_height + self.scale.gap)
    }

    fn draw_tile(&self, row: usize, column: usize, area: Rect, buffer: &mut Buffer) {
        if self.has_colour {
            let TileColours { fill, ink } = TileColours::of(self.board.exponent(row, column));
            buffer.set_style(area, Style::new().bg(Color::Indexed(fill)).fg(Color::Indexed(ink)));
        } else if area.height > 1 {
            Block::bordered().render(area, buffer);
        }
        let text = match self.board.tile(row, column) {
            0 => "·".into(),
            tile => tile.to_string().bold(),
        };
        let middle = Rect { y: area.y + area.height / 2, height: 1, ..area };
        Line::from(text).centered().render(middle, buffer);
    }
}

/// `area` must be as large as the view.
impl Widget for BoardView {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        if self.has_colour {
            buffer.set_style(area, Style::new().bg(FRAME_COLOUR));
        }
        for row in 0..self.size.height() {
            for column in 0..self.size.width() {
                let (x, y) = (area.x + self.left_of(column), area.y + self.top_of(row));
                let tile = Rect::new(x, y, self.scale.tile_width, self.scale.tile_height);
                self.draw_tile(row, column, tile, buffer);
            }
        }
    }
}
