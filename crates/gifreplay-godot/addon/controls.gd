extends Node
# Gives the overlay the player's input, and hides from the game what the overlay takes.

const Overlay := preload("overlay.gd")
const Settings := preload("settings.gd")

# The overlay's name for the key that each action stands for.
const KEYS: Dictionary[StringName, String] = {
	&"ui_up": "Up",
	&"ui_down": "Down",
	&"ui_left": "Left",
	&"ui_right": "Right",
	&"ui_focus_next": "Tab",
	&"ui_page_up": "PageUp",
	&"ui_page_down": "PageDown",
	&"ui_home": "Home",
	&"ui_end": "End",
	&"ui_accept": "Enter",
	&"ui_cancel": "Escape",
}
const MOUSE := -1

var _library: RefCounted
var _overlay: Overlay
var _stick := Vector2.ZERO
# A stick or a trigger repeats its action as it moves.
var _held_hotkeys: Dictionary[StringName, bool] = {}


func _init(library: RefCounted, overlay: Overlay) -> void:
	_library = library
	_overlay = overlay
	name = "GifReplayControls"
	process_mode = Node.PROCESS_MODE_ALWAYS
	Settings.add_missing_actions()
	_join_tree.call_deferred()


func stop() -> void:
	_library = null
	_overlay = null
	queue_free()


func _input(event: InputEvent) -> void:
	if _library == null:
		return
	var was_open: bool = _library.is_open()
	var is_hotkey := _take_hotkey(event)
	if is_hotkey or was_open:
		_pass_on(event, is_hotkey)
	elif event.is_released():
		# The overlay must hear the end of the press that closed it.
		_pass_on(event, false)
	# The game still hears releases, so that nothing stays held in it.
	var is_release := event.is_released() and not event is InputEventMouseMotion
	if is_hotkey or (was_open and not is_release):
		get_viewport().set_input_as_handled()


func _notification(what: int) -> void:
	if what == NOTIFICATION_APPLICATION_FOCUS_OUT and _library != null:
		_held_hotkeys.clear()
		_library.lose_focus()


# Input goes to the last node first, and an internal child stays after every scene.
func _join_tree() -> void:
	(Engine.get_main_loop() as SceneTree).root.add_child(self, false, Node.INTERNAL_MODE_BACK)


func _take_hotkey(event: InputEvent) -> bool:
	for action in Settings.DEFAULT_KEYS:
		if not InputMap.has_action(action):
			continue
		if event.is_action_released(action):
			_held_hotkeys.erase(action)
		elif event.is_action_pressed(action, true, event is InputEventKey):
			if not event.is_echo() and not _held_hotkeys.has(action):
				if action == Settings.OPEN_ACTION:
					_library.toggle()
				else:
					_library.quick_save()
			if event is InputEventJoypadMotion:
				_held_hotkeys[action] = true
			return true
	return false


func _pass_on(event: InputEvent, is_hotkey: bool) -> void:
	if event is InputEventJoypadButton:
		var button := (event as InputEventJoypadButton).button_index
		_library.gamepad_button(JOY_BUTTON_INVALID if is_hotkey else button, event.is_pressed())
	elif event is InputEventJoypadMotion:
		_tilt_stick(event as InputEventJoypadMotion)
	elif event is InputEventKey or event is InputEventAction:
		_press_key(event, is_hotkey)
	elif event.device != InputEvent.DEVICE_ID_EMULATION and not is_hotkey:
		_point(event)


func _press_key(event: InputEvent, is_hotkey: bool) -> void:
	var key := event as InputEventKey
	var shift := key != null and key.shift_pressed
	var other := key != null and (key.ctrl_pressed or key.alt_pressed or key.meta_pressed)
	if is_hotkey:
		# It means nothing more, but tells the overlay to show the keyboard's help.
		_library.key("", true, false, false)
		_library.key("", false, false, false)
		return
	for action in KEYS:
		if InputMap.has_action(action) and event.is_action(action):
			_library.key(KEYS[action], event.is_pressed(), shift, other)
			return
	# A project may have emptied these actions, or have Godot 3's key codes in them.
	var key_name := OS.get_keycode_string(key.keycode) if key != null else ""
	if key_name in KEYS.values():
		_library.key(key_name, event.is_pressed(), shift, other)


func _tilt_stick(motion: InputEventJoypadMotion) -> void:
	if motion.axis == JOY_AXIS_LEFT_X:
		_stick.x = motion.axis_value
	elif motion.axis == JOY_AXIS_LEFT_Y:
		_stick.y = -motion.axis_value
	_library.gamepad_stick(_stick)


func _point(event: InputEvent) -> void:
	if event is InputEventMouse:
		_library.pointer_moved(MOUSE, _overlay.to_pixels((event as InputEventMouse).position))
		var button := event as InputEventMouseButton
		if button != null and button.button_index == MOUSE_BUTTON_LEFT:
			_library.pointer_button(MOUSE, button.pressed)
	elif event is InputEventScreenDrag:
		var drag := event as InputEventScreenDrag
		_library.pointer_moved(drag.index, _overlay.to_pixels(drag.position))
	elif event is InputEventScreenTouch:
		var touch := event as InputEventScreenTouch
		_library.pointer_moved(touch.index, _overlay.to_pixels(touch.position))
		_library.pointer_button(touch.index, touch.pressed)
