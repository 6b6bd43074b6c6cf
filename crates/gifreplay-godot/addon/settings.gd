@tool
extends RefCounted
# The developer's settings, which are under "gifreplay/" in Project Settings.

const PREFIX := "gifreplay/"

const ANY_DEVICE := -1
const OPEN_ACTION := &"gifreplay_open"
const QUICK_SAVE_ACTION := &"gifreplay_quick_save"
const DEFAULT_KEYS: Dictionary[StringName, Key] = {OPEN_ACTION: KEY_F11, QUICK_SAVE_ACTION: KEY_F10}

# Each has its default, and perhaps a hint for the editor.
const TABLE: Dictionary[String, Array] = {
	"general/enabled": [true],
	"general/enabled_in_release": [true],
	"recording/on_by_default": [true],
	"recording/seconds": [30.0, PROPERTY_HINT_RANGE, "1,120,1,or_greater,suffix:s"],
	"recording/fps": [0.0, PROPERTY_HINT_RANGE, "0,60,1"],
	"recording/max_width": [0, PROPERTY_HINT_RANGE, "0,1920,1,or_greater,suffix:px"],
	"recording/budget_mb": [0, PROPERTY_HINT_RANGE, "0,1000,1,or_greater,suffix:MB"],
	"recording/compact": [false],
	"recording/sharp_pixels": [false],
	"overlay/pause_tree": [true],
	"overlay/layer": [128],
	"saving/folder": ["user://replays"],
	"saving/file_name": ["{project_name}-{timestamp}"],
	"saving/comment": ["", PROPERTY_HINT_MULTILINE_TEXT, ""],
	"saving/variables": [{}],
	"saving/quick_save_seconds": [8.0, PROPERTY_HINT_RANGE, "1,30,0.5,or_greater,suffix:s"],
	"saving/preset": ["Balanced", PROPERTY_HINT_ENUM, "Fast,Balanced,Best"],
	"saving/quality": [0, PROPERTY_HINT_RANGE, "0,100,1"],
	"saving/size_cap": ["", PROPERTY_HINT_ENUM_SUGGESTION, "discord,github,mastodon,x"],
	"saving/max_bytes": [0, PROPERTY_HINT_RANGE, "0,100000000,1,or_greater,suffix:B"],
	"watermark/image": ["", PROPERTY_HINT_FILE, "*.png,*.svg,*.webp,*.jpg"],
	"watermark/position":
	["Bottom right", PROPERTY_HINT_ENUM, "Top left,Top right,Bottom left,Bottom right,Fill"],
	"watermark/opacity": [1.0, PROPERTY_HINT_RANGE, "0,1,0.01"],
	"watermark/relative_width": [0.0, PROPERTY_HINT_RANGE, "0,1,0.01"],
	"video/enabled": [false],
	"video/audio_bus": ["Master"],
}


# Shows the settings in the editor. Only those that are changed go into project.godot.
static func register() -> void:
	for key in TABLE:
		var path := PREFIX + key
		var entry := TABLE[key]
		# A copy, since a constant dictionary cannot be edited.
		var default: Variant = entry.duplicate(true)[0]
		if not ProjectSettings.has_setting(path):
			ProjectSettings.set_setting(path, default)
		ProjectSettings.set_initial_value(path, default)
		ProjectSettings.set_as_basic(path, true)
		var info := {"name": path, "type": typeof(default)}
		if entry.size() > 1:
			info.merge({"hint": entry[1], "hint_string": entry[2]})
		ProjectSettings.add_property_info(info)


# A setting's value in this build, so with any override for a feature such as "windows".
static func read(key: String) -> Variant:
	var default: Variant = TABLE[key][0]
	if not ProjectSettings.has_setting(PREFIX + key):
		return default
	return type_convert(ProjectSettings.get_setting_with_override(PREFIX + key), typeof(default))


# Every setting, with the paths and the picture that the library cannot look up itself.
static func for_library() -> Dictionary:
	var values := {}
	for key in TABLE:
		values[key] = read(key)
	values["project_name"] = str(ProjectSettings.get_setting("application/config/name"))
	values["saving/folder"] = ProjectSettings.globalize_path(read("saving/folder"))
	values["settings_file"] = ProjectSettings.globalize_path("user://gifreplay.toml")
	var watermark := load_watermark(read("watermark/image"))
	if watermark != null:
		values["watermark/rgba"] = watermark.get_data()
		values["watermark/size"] = watermark.get_size()
	return values


static func default_key(action: StringName) -> InputEventKey:
	var event := InputEventKey.new()
	event.device = ANY_DEVICE
	event.keycode = DEFAULT_KEYS[action]
	return event


# For a project that has lost an action.
static func add_missing_actions() -> void:
	for action in DEFAULT_KEYS:
		if not InputMap.has_action(action):
			InputMap.add_action(action)
			InputMap.action_add_event(action, default_key(action))


static func load_watermark(path: String) -> Image:
	if path.is_empty():
		return null
	var resource: Resource = load(path) if ResourceLoader.exists(path) else null
	var image := (resource as Texture2D).get_image() if resource is Texture2D else resource as Image
	if image == null:
		push_error("GifReplay: the watermark %s is not a picture in this project" % path)
		return null
	image = image.duplicate()
	image.decompress()
	image.clear_mipmaps()
	image.convert(Image.FORMAT_RGBA8)
	return image
