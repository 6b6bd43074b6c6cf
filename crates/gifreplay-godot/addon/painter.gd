extends RefCounted
# Draws the overlay's shapes on a canvas. It knows nothing of replays.

const BOLDNESS := 0.35

var _item := RenderingServer.canvas_item_create()
var _box := StyleBoxFlat.new()
var _font: Font
var _bold_font: FontVariation
# Those of the last draw list's pictures, by their ids.
var _textures: Dictionary[int, Texture2D] = {}


func _init(canvas: RID) -> void:
	RenderingServer.canvas_item_set_parent(_item, canvas)
	var filter := RenderingServer.CANVAS_ITEM_TEXTURE_FILTER_LINEAR
	RenderingServer.canvas_item_set_default_texture_filter(_item, filter)


func stop() -> void:
	RenderingServer.free_rid(_item)


func set_font(font: Font) -> void:
	if font == _font:
		return
	_font = font
	# A variation of a variation would lose the first one's weight and spacing.
	if font is FontVariation:
		_bold_font = font.duplicate()
	else:
		_bold_font = FontVariation.new()
		_bold_font.base_font = font
	_bold_font.variation_embolden += BOLDNESS


func measure(text: String, size: int, is_bold: bool) -> float:
	return _typeface(is_bold).get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, size).x


func paint(shapes: Array) -> void:
	RenderingServer.canvas_item_clear(_item)
	var used: Dictionary[int, Texture2D] = {}
	for shape: Dictionary in shapes:
		var area: Rect2 = shape["area"]
		match shape["kind"]:
			"box":
				_paint_box(area, shape["radius"], shape["outline"], shape["color"])
			"text":
				_paint_text(area, shape["text"], shape["size"], shape["is_bold"], shape["color"])
			"picture":
				var id: int = shape["id"]
				if shape.has("rgba"):
					_textures[id] = _upload(shape["rgba"], shape["size"], shape["is_sharp"])
				used[id] = _textures[id]
				used[id].draw_rect(_item, area, false)
	_textures = used


# With no outline, the box is filled.
func _paint_box(area: Rect2, radius: float, outline: float, color: Color) -> void:
	_box.draw_center = outline == 0.0
	_box.bg_color = color if _box.draw_center else Color(color, 0.0)
	_box.border_color = color
	_box.set_border_width_all(ceili(outline))
	_box.set_corner_radius_all(roundi(radius))
	_box.draw(_item, area)


func _paint_text(area: Rect2, text: String, size: int, is_bold: bool, color: Color) -> void:
	var font := _typeface(is_bold)
	var baseline := area.get_center().y + (font.get_ascent(size) - font.get_descent(size)) / 2.0
	var start := Vector2(area.position.x, roundf(baseline))
	font.draw_string(_item, start, text, HORIZONTAL_ALIGNMENT_LEFT, -1, size, color)


func _typeface(is_bold: bool) -> Font:
	return _bold_font if is_bold else _font


func _upload(rgba: PackedByteArray, size: Vector2i, is_sharp: bool) -> Texture2D:
	var image := Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGBA8, rgba)
	var texture := ImageTexture.create_from_image(image)
	if not is_sharp:
		return texture
	var sharp := CanvasTexture.new()
	sharp.diffuse_texture = texture
	sharp.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	return sharp
