//! Turns the canvas's shapes into UI nodes. A shape that has not changed keeps its node.

use bevy::{prelude::*, ui::FocusPolicy};
use gifreplay::Notice;

use super::{
    OverlayEntities, OverlayFont,
    canvas::{Canvas, Flow, Shape, Type},
    pictures::Pictures,
    view::theme::{ACCENT, BAD, HOVERED, PANEL, RAISED, TEXT},
};

pub(super) fn update(
    mut commands: Commands,
    mut overlay: ResMut<OverlayEntities>,
    mut shown: Local<Vec<(Shape, Entity)>>,
    canvas: Res<Canvas>,
    pictures: Res<Pictures>,
    font: Res<OverlayFont>,
    ui_scale: Res<UiScale>,
    nodes: Query<(), With<Node>>,
) {
    // The game may have despawned it, as when it clears a level.
    let is_stale = |root: &mut Entity| {
        canvas.shapes.is_empty()
            || font.is_changed()
            || ui_scale.is_changed()
            || !nodes.contains(*root)
    };
    if let Some(root) = overlay.root.take_if(is_stale) {
        commands.entity(root).try_despawn();
        shown.clear();
    }
    if canvas.shapes.is_empty() {
        return;
    }
    let root = *overlay.root.get_or_insert_with(|| commands.spawn(root()).id());
    let builder = Builder { font: &font.0, triangle: &pictures.triangle, ui_scale: ui_scale.0 };
    let mut before = std::mem::take(&mut *shown).into_iter();
    for (depth, shape) in (0..).zip(&canvas.shapes) {
        match before.next() {
            Some(kept) if kept.0 == *shape => shown.push(kept),
            replaced => {
                if let Some((_, node)) = replaced {
                    commands.entity(node).try_despawn();
                }
                let mut node = commands.spawn((ChildOf(root), ZIndex(depth), FocusPolicy::Block));
                builder.build(&mut node, shape);
                shown.push((shape.clone(), node.id()));
            }
        }
    }
    for (_, node) in before {
        commands.entity(node).try_despawn();
    }
}

/// One pixel, so that a toast does not take the game's clicks. The render world finds the overlay
/// by its shadow, which is too faint to see.
fn root() -> impl Bundle {
    (
        Name::new("gifreplay overlay"),
        Node { position_type: PositionType::Absolute, width: px(1), height: px(1), ..default() },
        BoxShadow::new(Color::BLACK.with_alpha(0.001), px(0), px(0), px(0), px(1)),
        GlobalZIndex(i32::MAX),
    )
}

struct Builder<'a> {
    font: &'a FontSource,
    triangle: &'a Handle<Image>,
    ui_scale: f32,
}

impl Builder<'_> {
    fn build(&self, node: &mut EntityCommands, shape: &Shape) {
        match *shape {
            Shape::Fill { area, radius, color } => {
                node.insert((self.node(area, radius), BackgroundColor(color)));
            }
            Shape::Outline { area, radius, width, color } => {
                let border = UiRect::all(self.px(width));
                node.insert((Node { border, ..self.node(area, radius) }, BorderColor::all(color)));
            }
            Shape::Card { area, radius } => {
                node.insert(self.card(self.node(area, radius), HOVERED));
            }
            Shape::Picture { area, radius, ref image, part } => {
                let image = ImageNode { rect: part, ..ImageNode::new(image.clone()) };
                node.insert((self.node(area, radius), image.with_mode(NodeImageMode::Stretch)));
            }
            Shape::Triangle { area, degrees, color } => {
                let image = ImageNode::new(self.triangle.clone()).with_color(color);
                let turn = UiTransform::from_rotation(Rot2::degrees(degrees));
                node.insert((self.node(area, 0.0), image, turn));
            }
            Shape::Text { area, ref text, style } => {
                let (justify_content, align_items) = match style.flow {
                    Flow::Left => (JustifyContent::Start, AlignItems::Center),
                    Flow::Centre => (JustifyContent::Center, AlignItems::Center),
                    Flow::Paragraph => (JustifyContent::Start, AlignItems::Start),
                };
                let overflow = Overflow::clip();
                node.insert(Node {
                    justify_content,
                    align_items,
                    overflow,
                    ..self.node(area, 0.0)
                });
                node.with_child(self.text(text, style));
            }
            Shape::Toast { ref notice, scale } => self.toast(node, notice, scale),
        }
    }

    fn toast(&self, node: &mut EntityCommands, notice: &Notice, scale: f32) {
        let unit = |units: f32| self.px(units * scale);
        node.insert(Node {
            position_type: PositionType::Absolute,
            left: unit(20.0),
            top: unit(20.0),
            width: vw(60),
            ..default()
        });
        let card = Node {
            flex_direction: FlexDirection::Column,
            min_width: unit(200.0),
            max_width: percent(100),
            padding: UiRect::axes(unit(16.0), unit(12.0)),
            row_gap: unit(8.0),
            border_radius: BorderRadius::all(unit(10.0)),
            ..default()
        };
        let (edge, color) = if notice.is_error() { (BAD, BAD) } else { (HOVERED, TEXT) };
        let style = Type::plain((15.0 * scale).round(), color, Flow::Paragraph);
        node.insert(FocusPolicy::Pass).with_children(|parent| {
            let mut card = parent.spawn(self.card(card, edge));
            card.with_child(self.text(notice.text(), style));
            if let Some(progress) = notice.progress() {
                let bar = |share: f32, color| {
                    let (width, height) = (percent(share * 100.0), unit(4.0));
                    let node =
                        Node { width, height, border_radius: BorderRadius::MAX, ..default() };
                    (node, BackgroundColor(color))
                };
                card.with_child((bar(1.0, RAISED), children![bar(progress, ACCENT)]));
            }
        });
    }

    fn card(&self, node: Node, edge: Color) -> impl Bundle {
        (
            Node { border: UiRect::all(self.px(1.0)), ..node },
            BackgroundColor(PANEL),
            BorderColor::all(edge),
            BoxShadow::new(Color::BLACK.with_alpha(0.5), px(0), self.px(6.0), px(0), self.px(12.0)),
        )
    }

    fn text(&self, text: &str, style: Type) -> impl Bundle {
        let size = style.size / self.ui_scale;
        let (linebreak, max_width) = match style.flow {
            Flow::Paragraph => (LineBreak::WordOrCharacter, percent(100)),
            Flow::Left | Flow::Centre => (LineBreak::NoWrap, Val::Auto),
        };
        // A font may have one weight only. A second copy, a little to the right, makes it bold.
        let color = if style.is_bold { style.color } else { Color::NONE };
        // Blending in linear light thins dark letters, and thickens light ones.
        let spread = size / if style.color.luminance() < 0.1 { 16.0 } else { 28.0 };
        (
            Node { max_width, ..default() },
            Text::new(text),
            TextFont { font: self.font.clone(), font_size: FontSize::Px(size), ..default() },
            TextColor(style.color),
            TextLayout::linebreak(linebreak),
            TextShadow { offset: Vec2::new(spread, 0.0), color },
        )
    }

    fn node(&self, area: Rect, radius: f32) -> Node {
        Node {
            position_type: PositionType::Absolute,
            left: self.px(area.min.x),
            top: self.px(area.min.y),
            width: self.px(area.width()),
            height: self.px(area.height()),
            border_radius: BorderRadius::all(self.px(radius)),
            ..default()
        }
    }

    /// The overlay follows the window's size, and not the scale of the game's UI.
    fn px(&self, logical: f32) -> Val {
        px(logical / self.ui_scale)
    }
}
