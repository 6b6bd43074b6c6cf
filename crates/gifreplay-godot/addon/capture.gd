extends RefCounted
# Takes the game's frames: it asks the library what to read of each, and tells it of pixel art.

const Geometry := preload("geometry.gd")
const Reader := preload("reader.gd")

const KINDS_OF_READ := 3

var _library: RefCounted
# One for each kind, in the order that the library asks for them.
var _readers: Array[Reader] = []
var _is_movie := not Engine.get_write_movie_path().is_empty()
var _movie_usec := 0.0


func _init(library: RefCounted) -> void:
	_library = library
	for _kind in KINDS_OF_READ:
		_readers.append(Reader.new(library))


func stop() -> void:
	for reader in _readers:
		reader.stop()


# Call just before a frame is drawn.
func capture_if_due(source: Viewport) -> void:
	var size := Geometry.pixel_size(source)
	for read: Dictionary in _library.claim_reads(_now_usec(), size, _art_scale(source)):
		_readers[read["kind"]].draw(source, size, read)


# Call before the next frame is drawn.
func read_back() -> void:
	for reader in _readers:
		reader.read_back()


# How many pixels wide the project draws one of its own, or zero unless it is set up as pixel art.
func _art_scale(source: Viewport) -> float:
	var nearest := Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	var is_sharp := source.canvas_item_default_texture_filter == nearest
	var window := source as Window
	if window != null and window.content_scale_mode == Window.CONTENT_SCALE_MODE_VIEWPORT:
		var enlarged_by := Geometry.screen_rect(window).size.x / Geometry.pixel_size(window).x
		return 1.0 if is_sharp or enlarged_by >= 2.0 else 0.0
	# 3D is drawn at the window's own resolution, whatever the stretch.
	if not is_sharp or source.get_camera_3d() != null:
		return 0.0
	return source.get_stretch_transform().get_scale().x


# Movie Maker runs slower or faster than real time, with the sound in step with its frames.
func _now_usec() -> int:
	if not _is_movie:
		return Time.get_ticks_usec()
	var tree := Engine.get_main_loop() as SceneTree
	_movie_usec += tree.root.get_process_delta_time() / maxf(Engine.time_scale, 1e-6) * 1e6
	return roundi(_movie_usec)
