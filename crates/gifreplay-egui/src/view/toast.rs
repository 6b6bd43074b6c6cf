//! A short message at the top of the window.

use egui::{Align2, Id, LayerId, Order, Rect, emath::TSTransform, vec2};
use gifreplay::Notice;

use super::{
    canvas::{ACCENT, BAD, Canvas, GOOD, TEXT, Type, area},
    placement,
};

const STYLE: Type = Type::plain(15.0, TEXT);

pub(crate) fn toast(ctx: &egui::Context, notice: &Notice) {
    let screen = ctx.content_rect();
    let canvas = Canvas {
        painter: ctx.layer_painter(LayerId::new(Order::Tooltip, Id::new("gifreplay toast"))),
        to_screen: TSTransform::new(screen.center_top().to_vec2(), placement(screen).scaling),
    };
    // A running save's text changes its width with each percent, and its box must not.
    let size = match notice.progress() {
        Some(_) => vec2(180.0, 19.0),
        None => canvas.measure(notice.text(), STYLE, vec2(720.0, 76.0)) + vec2(2.0, 1.0),
    };
    let text = area(10.0 - size.x / 2.0, 30.0, size.x, size.y);
    let card = text.expand2(vec2(18.0, 13.0)).with_min_x(text.left() - 38.0);
    canvas.card(card, 10.0);
    canvas.text(text, Align2::LEFT_CENTER, notice.text(), STYLE);
    let color = match notice.progress() {
        Some(progress) => {
            let bar = area(card.left() + 10.0, card.bottom() - 7.0, card.width() - 20.0, 3.0);
            canvas.progress_bar(bar, progress);
            ACCENT
        }
        None if notice.is_error() => BAD,
        None => GOOD,
    };
    let dot = Rect::from_center_size(card.left_center() + vec2(21.0, 0.0), vec2(10.0, 10.0));
    canvas.fill(dot, 5.0, color);
}
