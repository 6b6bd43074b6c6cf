//! Turns the overlay's shapes into UI nodes. A shape that has not changed keeps its node.

use std::{collections::HashMap, iter, mem};

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageSampler, ToExtents},
    prelude::*,
    render::render_resource::{TextureDimension, TextureFormat},
    text::{ComputedTextBlock, FontCx, LayoutCx, LineHeight, TextPipeline},
    ui::FocusPolicy,
    window::PrimaryWindow,
};
use gifreplay_ui::{Picture, Shape};

use super::{camera::OverlayEntities, input::Controls};
use crate::{release::text_span, replay::Shared};

/// The overlay's font. Insert one to match the game, or for a language that the built-in font
/// lacks: it covers Latin, Greek and Cyrillic.
#[derive(Resource, Clone, Debug, Default)]
pub struct OverlayFont {
    regular: FontSource,
    bold: Option<FontSource>,
}

impl OverlayFont {
    /// From a `Handle<Font>` or a family's name. Bold text takes the font's own bold, if it has one.
    pub fn new(font: impl Into<FontSource>) -> Self {
        Self { regular: font.into(), bold: None }
    }

    /// Gives bold text a font of its own, for a typeface whose weights are separate files.
    #[must_use]
    pub fn with_bold(self, font: impl Into<FontSource>) -> Self {
        Self { bold: Some(font.into()), ..self }
    }

    /// `scale` is the pixels to one of the UI's.
    fn at(&self, font: gifreplay_ui::Font, scale: f32) -> TextFont {
        TextFont {
            font: self.bold.as_ref().filter(|_| font.is_bold).unwrap_or(&self.regular).clone(),
            font_size: FontSize::Px(f32::from(font.size) / scale),
            weight: if font.is_bold { FontWeight::BOLD } else { FontWeight::NORMAL },
            ..default()
        }
    }
}

#[derive(Resource, Default)]
pub(super) struct DrawList {
    shapes: Vec<Shape>,
    /// Physical pixels to one of the UI's. The overlay follows the window, and not the game's `UiScale`.
    scale: f32,
}

/// `widths` keeps the last frame's measurements, since each is a whole text layout.
pub(super) fn lay_out(
    mut list: ResMut<DrawList>,
    mut controls: ResMut<Controls>,
    mut widths: Local<HashMap<(String, gifreplay_ui::Font), f32>>,
    (mut pipeline, mut font_cx, mut layout_cx): (
        ResMut<TextPipeline>,
        ResMut<FontCx>,
        ResMut<LayoutCx>,
    ),
    (font, fonts, ui_scale): (Res<OverlayFont>, Res<Assets<Font>>, Res<UiScale>),
    window: Query<&Window, With<PrimaryWindow>>,
    replay: Res<Shared>,
) {
    let Ok(window) = window.single() else { return list.shapes.clear() };
    let mut known = mem::take(&mut *widths);
    known.retain(|_, _| !font.is_changed() && !fonts.is_changed());
    let mut measure = |text: &str, style| {
        let (key, font, entity) =
            ((text.to_owned(), style), font.at(style, 1.0), Entity::PLACEHOLDER);
        let width = known.get(&key).or(widths.get(&key)).copied().unwrap_or_else(|| {
            let span = iter::once(text_span(text, &font));
            let (layout, block) =
                (TextLayout::linebreak(LineBreak::NoWrap), &mut ComputedTextBlock::default());
            let (font_cx, layout_cx, view) = (&mut font_cx, &mut layout_cx, window.size());
            let size = pipeline.create_text_measure(
                entity,
                &fonts,
                span,
                1.0,
                &layout,
                block,
                font_cx,
                layout_cx,
                view,
                default(),
            );
            // A font that is still loading draws nothing either.
            size.map_or(0.0, |size| size.max.x)
        });
        widths.insert(key, width);
        width
    };
    let size = gifreplay_ui::Window::new(window.physical_width(), window.physical_height());
    list.shapes = controls.ui.draw(
        &mut replay.lock(),
        size.with_scale_factor(window.scale_factor()),
        &mut measure,
    );
    list.scale = window.scale_factor() * ui_scale.0;
}

pub(super) fn update_nodes(
    mut commands: Commands,
    mut overlay: ResMut<OverlayEntities>,
    mut images: ResMut<Assets<Image>>,
    mut shown: Local<Vec<(Shape, Entity)>>,
    mut shown_scale: Local<f32>,
    (list, font, replay): (Res<DrawList>, Res<OverlayFont>, Res<Shared>),
    nodes: Query<(), With<Node>>,
) {
    let is_restyled =
        font.is_changed() || mem::replace(&mut *shown_scale, list.scale) != list.scale;
    // The game may have despawned the root, as when it clears a level.
    let is_stale =
        |root: &mut Entity| list.shapes.is_empty() || is_restyled || !nodes.contains(*root);
    if let Some(root) = overlay.root.take_if(is_stale) {
        commands.entity(root).try_despawn();
        shown.clear();
    }
    if list.shapes.is_empty() {
        return;
    }
    let root = *overlay.root.get_or_insert_with(|| commands.spawn(root()).id());
    // A toast must not take the game's clicks.
    let policy = if replay.lock().is_open() { FocusPolicy::Block } else { FocusPolicy::Pass };
    let mut before = mem::take(&mut *shown);
    for (depth, shape) in (0..).zip(&list.shapes) {
        let node = match before.iter().position(|(kept, _)| kept == shape) {
            Some(index) => before.swap_remove(index).1,
            None => build(commands.spawn(ChildOf(root)), shape, list.scale, &font, &mut images),
        };
        commands.entity(node).try_insert((ZIndex(depth), policy));
        shown.push((shape.clone(), node));
    }
    before.into_iter().for_each(|(_, node)| commands.entity(node).try_despawn());
}

/// One pixel, so that it takes none of the game's clicks. The render world finds the overlay by its
/// shadow, which is too faint to see.
fn root() -> impl Bundle {
    (
        Name::new("gifreplay overlay"),
        Node { position_type: PositionType::Absolute, width: px(1), height: px(1), ..default() },
        BoxShadow::new(Color::BLACK.with_alpha(0.001), px(0), px(0), px(0), px(1)),
        GlobalZIndex(i32::MAX),
    )
}

fn build(
    mut entity: EntityCommands,
    shape: &Shape,
    scale: f32,
    fonts: &OverlayFont,
    images: &mut Assets<Image>,
) -> Entity {
    let (area, length) = (shape.area(), |pixels: f32| px(pixels / scale));
    let [left, top, width, height] = [area.x, area.y, area.width, area.height].map(length);
    let node =
        Node { position_type: PositionType::Absolute, left, top, width, height, ..default() };
    let rounded =
        |radius| Node { border_radius: BorderRadius::all(length(radius)), ..node.clone() };
    match *shape {
        Shape::Fill { radius, color, .. } => {
            entity.insert((rounded(radius), BackgroundColor(paint(color))))
        }
        Shape::Outline { radius, width, color, .. } => {
            let node = Node { border: UiRect::all(length(width)), ..rounded(radius) };
            entity.insert((node, BorderColor::all(paint(color))))
        }
        Shape::Picture { ref picture, .. } => entity.insert((
            node,
            ImageNode::new(images.add(image(picture))).with_mode(NodeImageMode::Stretch),
        )),
        Shape::Text { ref text, font, color, .. } => {
            let line =
                (TextLayout::linebreak(LineBreak::NoWrap), LineHeight::Px(area.height / scale));
            entity.insert((
                node,
                Text::new(text),
                fonts.at(font, scale),
                TextColor(paint(color)),
                line,
            ))
        }
    }
    .id()
}

/// Bevy blends in linear light, where a dark veil must be denser to look the same.
fn paint([red, green, blue, alpha]: gifreplay_ui::Color) -> Color {
    let clear = Srgba::gamma_function(1.0 - f32::from(alpha) / 255.0);
    Color::srgb_u8(red, green, blue).with_alpha(1.0 - clear)
}

fn image(picture: &Picture) -> Image {
    let (size, format) = (UVec2::from(picture.size()).to_extents(), TextureFormat::Rgba8UnormSrgb);
    let image = Image::new(
        size,
        TextureDimension::D2,
        picture.rgba().into(),
        format,
        RenderAssetUsages::default(),
    );
    let sampler = if picture.is_sharp() { ImageSampler::nearest() } else { ImageSampler::linear() };
    Image { sampler, ..image }
}
