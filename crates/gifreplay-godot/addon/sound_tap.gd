extends RefCounted
# Takes the game's sound from an audio bus, after its effects and before its volume.

# A frame that takes longer than this loses some of its sound.
const BUFFER_SECONDS := 3.0

var _library: RefCounted
var _bus_name: String
var _mix_rate := 0
var _effect := AudioEffectCapture.new()


func _init(library: RefCounted, bus_name: String) -> void:
	_library = library
	_bus_name = bus_name
	_effect.buffer_length = BUFFER_SECONDS
	if bus_name.is_empty():
		return
	if AudioServer.get_bus_index(bus_name) < 0:
		push_warning('GifReplay: videos are silent until there is an audio bus "%s"' % bus_name)


func stop() -> void:
	var bus := AudioServer.get_bus_index(_bus_name)
	if bus >= 0 and _place_on(bus) >= 0:
		AudioServer.remove_bus_effect(bus, _place_on(bus))


# Call in every frame, before its picture is captured.
func drain() -> void:
	var bus := AudioServer.get_bus_index(_bus_name)
	if bus < 0:
		return
	# The game may add the bus late, or replace the whole layout.
	if _place_on(bus) < 0:
		AudioServer.add_bus_effect(bus, _effect)
	_follow(roundi(AudioServer.get_mix_rate()))
	var speaker_pairs := AudioServer.get_bus_channels(bus)
	var frames: int = _library.whole_sound_frames(_effect.get_frames_available(), speaker_pairs)
	if frames > 0:
		_library.push_sound(_effect.get_buffer(frames), speaker_pairs)


# The rate can change when the player switches device, and Godot has no signal for that.
func _follow(mix_rate: int) -> void:
	if mix_rate == _mix_rate:
		return
	_mix_rate = mix_rate
	var error: String = _library.start_sound(mix_rate)
	if not error.is_empty():
		push_error("GifReplay: videos are silent on this audio device: " + error)


func _place_on(bus: int) -> int:
	for index in AudioServer.get_bus_effect_count(bus):
		if AudioServer.get_bus_effect(bus, index) == _effect:
			return index
	return -1
