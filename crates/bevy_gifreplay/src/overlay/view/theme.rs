//! The overlay's colours. Bevy blends in linear light, so the veils are denser than they look.

use bevy::prelude::*;

pub const BACKDROP: Color = Color::srgba_u8(4, 5, 9, 236);
pub const TRIMMED: Color = Color::srgba_u8(6, 7, 10, 228);
pub const PANEL: Color = Color::srgb_u8(19, 21, 29);
pub const WELL: Color = Color::srgb_u8(9, 10, 15);
pub const RAISED: Color = Color::srgb_u8(32, 35, 47);
pub const HOVERED: Color = Color::srgb_u8(47, 51, 68);
pub const TEXT: Color = Color::srgb_u8(242, 244, 250);
pub const MUTED: Color = Color::srgb_u8(164, 171, 191);
pub const DISABLED: Color = Color::srgb_u8(84, 90, 109);
pub const ACCENT: Color = Color::srgb_u8(255, 184, 56);
pub const ACCENT_HOVERED: Color = Color::srgb_u8(255, 204, 110);
pub const MARKER: Color = Color::srgb_u8(110, 205, 255);
pub const GOOD: Color = Color::srgb_u8(120, 224, 160);
pub const BAD: Color = Color::srgb_u8(255, 133, 125);
pub const RADIUS: f32 = 8.0;
