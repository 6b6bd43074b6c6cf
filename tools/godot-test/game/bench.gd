extends Node2D
# Measures what a captured frame costs the main thread: with the add-on, and in the usual way.
#
# It times whole frames, so the cost includes whatever the engine does for a method. Every frame is
# captured, and the rest between frames is left out. The methods take turns, beside frames with no
# capture at all, whose time is subtracted.

enum Method { NONE, ADDON, GDSCRIPT }

const ROUNDS := 5
const WARM_UP_FRAMES := 6
const FRAMES := 24
# Longer than the add-on's interval, so that a capture is always due.
const REST_MSEC := 50
const SIZE := Vector2i(640, 360)

var _texture: ImageTexture
var _scroll := 0.0
var _packed: Array[PackedByteArray] = []


func _init() -> void:
	# Fractal noise, tinted and scrolled, stands in for a busy game.
	var noise := FastNoiseLite.new()
	noise.fractal_octaves = 6
	_texture = ImageTexture.create_from_image(noise.get_image(1024, 1024))
	texture_repeat = CanvasItem.TEXTURE_REPEAT_MIRROR


func _draw() -> void:
	var area := get_viewport_rect()
	var region := Rect2(Vector2(_scroll, _scroll), area.size)
	draw_texture_rect_region(_texture, area, region, Color(0.7, 1.0, 0.5))


# Milliseconds a frame for each Method, as the median round's mean: by the clock, then on the CPU.
func measure() -> String:
	Engine.max_fps = 0
	var rounds: Array[Array] = [[], [], [], [], [], []]
	for turn in ROUNDS:
		for method: Method in Method.values():
			var cost := await _measure(method)
			rounds[method * 2].append(cost.x)
			rounds[method * 2 + 1].append(cost.y)
	get_tree().root.add_child(GifReplay)
	var medians := PackedStringArray()
	for costs in rounds:
		costs.sort()
		medians.append(str(costs[ROUNDS >> 1]))
	return " ".join(medians)


func _measure(method: Method) -> Vector2:
	if method == Method.ADDON:
		get_tree().root.add_child(GifReplay)
	elif GifReplay.is_inside_tree():
		get_tree().root.remove_child(GifReplay)
	await _play(method, WARM_UP_FRAMES)
	var cpu_before := _thread_cpu_msec()
	var busy_msec := await _play(method, FRAMES)
	var cost := Vector2(busy_msec, _thread_cpu_msec() - cpu_before) / FRAMES
	if method == Method.ADDON:
		var stats := GifReplay.get_stats()
		if stats["frames"] < FRAMES or stats["dropped_frames"] > 0:
			push_error("the add-on did not keep every frame: %s" % stats)
	_packed.clear()
	return cost


func _play(method: Method, frames: int) -> float:
	var busy_usec := 0
	for frame in frames:
		OS.delay_msec(REST_MSEC)
		var start := Time.get_ticks_usec()
		_scroll += 3.7
		queue_redraw()
		await RenderingServer.frame_post_draw
		if method == Method.GDSCRIPT:
			var image := get_viewport().get_texture().get_image()
			image.resize(SIZE.x, SIZE.y)
			_packed.append(image.get_data().compress(FileAccess.COMPRESSION_ZSTD))
		await get_tree().process_frame
		busy_usec += Time.get_ticks_usec() - start
	return busy_usec / 1000.0


func _thread_cpu_msec() -> float:
	var line := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line()
	return line.get_slice(" ", 0).to_int() / 1e6
