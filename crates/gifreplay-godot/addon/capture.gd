extends RefCounted
# Takes the game's frames. A small viewport of our own draws the game's picture at the recorded
# size, and its pixels are read back in the next frame.

const Geometry := preload("geometry.gd")
const Settings := preload("settings.gd")

var _library: RefCounted
# Null on the Compatibility renderer.
var _device := RenderingServer.get_rendering_device()
var _viewport := RenderingServer.viewport_create()
var _canvas := RenderingServer.canvas_create()
var _item := RenderingServer.canvas_item_create()
var _material := ShaderMaterial.new()
var _is_sharp: bool = Settings.read("recording/sharp_pixels")
var _is_movie := not Engine.get_write_movie_path().is_empty()
var _movie_usec := 0.0
var _size := Vector2i.ZERO
var _has_unread_frame := false


func _init(library: RefCounted) -> void:
	_library = library
	_material.shader = preload("scale.gdshader")
	RenderingServer.canvas_item_set_parent(_item, _canvas)
	RenderingServer.canvas_item_set_material(_item, _material.get_rid())
	var filter := RenderingServer.CANVAS_ITEM_TEXTURE_FILTER_LINEAR
	if _is_sharp:
		filter = RenderingServer.CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	RenderingServer.canvas_item_set_default_texture_filter(_item, filter)
	RenderingServer.viewport_attach_canvas(_viewport, _canvas)
	RenderingServer.viewport_set_disable_3d(_viewport, true)
	# This makes it RGBA8 on every renderer, so that its pixels need no conversion.
	RenderingServer.viewport_set_transparent_background(_viewport, true)
	RenderingServer.viewport_set_update_mode(_viewport, RenderingServer.VIEWPORT_UPDATE_DISABLED)
	# Viewports with no parent are drawn in the order that they became active, so it follows the game.
	RenderingServer.viewport_set_active(_viewport, true)


func stop() -> void:
	for rid: RID in [_viewport, _item, _canvas]:
		RenderingServer.free_rid(rid)


# Call just before a frame is drawn.
func capture_if_due(source: Viewport) -> void:
	if not _library.claim_capture(_now_usec()):
		return
	var source_size := Geometry.pixel_size(source)
	var size: Vector2i = _library.capture_size(source_size)
	if size != _size:
		_size = size
		RenderingServer.viewport_set_size(_viewport, size.x, size.y)
	_material.set_shader_parameter(&"pixel_size", Vector2.ONE / Vector2(size))
	_material.set_shader_parameter(&"taps", _taps(float(source_size.x) / size.x))
	_material.set_shader_parameter(&"is_linear", source.use_hdr_2d and _device != null)
	var texture := RenderingServer.viewport_get_texture(source.get_viewport_rid())
	RenderingServer.canvas_item_clear(_item)
	RenderingServer.canvas_item_add_texture_rect(_item, Rect2(Vector2.ZERO, size), texture)
	RenderingServer.viewport_set_update_mode(_viewport, RenderingServer.VIEWPORT_UPDATE_ONCE)
	_has_unread_frame = true


# Call before the next frame is drawn. OpenGL's read waits for the GPU, which by then is mostly done.
func read_back() -> void:
	if not _has_unread_frame:
		return
	_has_unread_frame = false
	var texture := RenderingServer.viewport_get_texture(_viewport)
	if _device != null:
		RenderingServer.call_on_render_thread(_request_pixels.bind(texture, _size))
		return
	var image := RenderingServer.texture_2d_get(texture)
	_submit(image.get_data() if image != null else PackedByteArray(), _size)


func _request_pixels(texture: RID, size: Vector2i) -> void:
	var on_device := RenderingServer.texture_get_rd_texture(texture)
	if _device.texture_get_data_async(on_device, 0, _receive_pixels.bind(size)) != OK:
		_receive_pixels(PackedByteArray(), size)


# This may be on the rendering thread.
func _receive_pixels(rgba: PackedByteArray, size: Vector2i) -> void:
	_submit.call_deferred(rgba, size)


func _submit(rgba: PackedByteArray, size: Vector2i) -> void:
	_library.submit(rgba, size)


# How many samples across average all the pixels that become one. A sample between two takes both.
func _taps(shrink: float) -> int:
	if _is_sharp:
		return 1
	return roundi(shrink / 2.0) if is_zero_approx(fmod(shrink, 2.0)) else ceili(shrink)


# Movie Maker runs slower or faster than real time, with the sound in step with its frames.
func _now_usec() -> int:
	if not _is_movie:
		return Time.get_ticks_usec()
	var tree := Engine.get_main_loop() as SceneTree
	_movie_usec += tree.root.get_process_delta_time() / maxf(Engine.time_scale, 1e-6) * 1e6
	return roundi(_movie_usec)
