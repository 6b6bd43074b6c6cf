//! Finds the overlay's controls in the window by their colour, as a player does.

use godot_test::Game;
use window_test::{Picture, is_near};

/// The colour of the selection's frame and of the main button.
const ACCENT: [u8; 3] = [255, 197, 61];

pub struct Controls {
    pub start_handle: (u32, u32),
    pub end_handle: (u32, u32),
    pub main_button: (u32, u32),
}

/// Presses F11, and waits until the overlay takes a click.
#[track_caller]
pub fn open(game: &Game) -> Controls {
    game.key("F11");
    game.wait_for_line("opened");
    ready(game)
}

/// The main button is dim for as long as it ignores a press.
#[track_caller]
pub fn ready(game: &Game) -> Controls {
    // The mouse would light it up.
    game.move_to((2, 2));
    find(&game.wait_for_picture("the main button", |shown| find(shown).is_some())).unwrap()
}

fn find(shown: &Picture) -> Option<Controls> {
    let is_accent = |x, y| is_near(shown.pixel(x, y), ACCENT);
    let extent = |y| {
        let row: Vec<_> = (0..shown.width).filter(|&x| is_accent(x, y)).collect();
        (row.len() > 50).then(|| (y, row[0], row[row.len() - 1]))
    };
    let rows: Vec<_> = (0..shown.height).filter_map(extent).collect();
    // From the top: the selection's upper edge, its lower edge, and then the button.
    let mut bands = rows.chunk_by(|above, below| below.0 - above.0 < 4);
    let (upper, lower, button) = (bands.next()?, bands.next()?, bands.last()?);
    let (top, left, right) = upper[upper.len() - 1];
    let middle = top.midpoint(lower[0].0);
    let (bottom, button_left, button_right) = button[button.len() - 1];
    Some(Controls {
        start_handle: (left + 3, middle),
        end_handle: (right - 3, middle),
        main_button: (button_left.midpoint(button_right), bottom - 6),
    })
}
