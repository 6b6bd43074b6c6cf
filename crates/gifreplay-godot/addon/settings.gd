@tool
extends RefCounted
# The developer's settings, which are under "gifreplay/" in Project Settings.

const Look := preload("look.gd")

const PREFIX := "gifreplay/"
const SITES := "github,discord,x,mastodon,bluesky,itch-cover,steam,shorts"
const LOGGING := "debug/file_logging/"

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
	"recording/skip_pauses": [true],
	"overlay/pause_tree": [true],
	# Embedded dialogs and popups are on 1024.
	"overlay/layer": [1025],
	"overlay/open_with_sticks": [true],
	"overlay/button": [""],
	"overlay/theme": ["", PROPERTY_HINT_FILE, "*.tres,*.theme"],
	"overlay/sites": [SITES],
	"overlay/own_sites": [{}],
	"saving/folder": ["user://replays"],
	"saving/file_name": ["{project_name}-{timestamp}"],
	"saving/comment": ["", PROPERTY_HINT_MULTILINE_TEXT, ""],
	"saving/variables": [{}],
	"saving/quick_save_seconds": [8.0, PROPERTY_HINT_RANGE, "1,30,0.5,or_greater,suffix:s"],
	"saving/preset": ["Balanced", PROPERTY_HINT_ENUM, "Fast,Balanced,Best"],
	"saving/quality": [0, PROPERTY_HINT_RANGE, "0,100,1"],
	"saving/size_cap": ["", PROPERTY_HINT_ENUM_SUGGESTION, SITES],
	"saving/max_bytes": [0, PROPERTY_HINT_RANGE, "0,100000000,1,or_greater,suffix:B"],
	"watermark/image": ["", PROPERTY_HINT_FILE, "*.png,*.svg,*.webp,*.jpg"],
	"watermark/position":
	["Bottom right", PROPERTY_HINT_ENUM, "Top left,Top right,Bottom left,Bottom right,Fill"],
	"watermark/opacity": [1.0, PROPERTY_HINT_RANGE, "0,1,0.01"],
	"watermark/relative_width": [0.0, PROPERTY_HINT_RANGE, "0,1,0.01"],
	"video/enabled": [false],
	"video/audio_bus": ["Master"],
	"reports/enabled": [false],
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
	# A project does not store a setting that is at its default, but may store an override of it.
	if not ProjectSettings.has_setting(PREFIX + key):
		ProjectSettings.set_setting(PREFIX + key, default)
		ProjectSettings.set_initial_value(PREFIX + key, default)
	return type_convert(ProjectSettings.get_setting_with_override(PREFIX + key), typeof(default))


# The same in an export that has these features.
static func read_for(features: PackedStringArray, key: String) -> Variant:
	for feature in features:
		var override := "%s%s.%s" % [PREFIX, key, feature]
		if ProjectSettings.has_setting(override):
			return ProjectSettings.get_setting(override)
	return ProjectSettings.get_setting(PREFIX + key, TABLE[key][0])


# Every setting, with the paths and the picture that the library cannot look up itself.
static func for_library() -> Dictionary:
	var values := {}
	for key in TABLE:
		values[key] = read(key)
	values["project_name"] = str(ProjectSettings.get_setting("application/config/name"))
	values["saving/folder"] = ProjectSettings.globalize_path(read("saving/folder"))
	values["settings_file"] = ProjectSettings.globalize_path("user://gifreplay.toml")
	values["overlay/button"] = String(TranslationServer.translate(read("overlay/button")))
	var has_log: bool = ProjectSettings.get_setting_with_override(LOGGING + "enable_file_logging")
	var log_path: String = ProjectSettings.get_setting_with_override(LOGGING + "log_path")
	values["log_file"] = ProjectSettings.globalize_path(log_path) if has_log else ""
	values["theme"] = Look.parts(Look.load_theme(read("overlay/theme")))
	values["versions"] = _versions()
	var watermark := load_watermark(read("watermark/image"))
	if watermark != null:
		values["watermark/rgba"] = watermark.get_data()
		values["watermark/size"] = watermark.get_size()
	return values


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


static func _versions() -> Dictionary[String, String]:
	var version := str(ProjectSettings.get_setting("application/config/version"))
	var build := "debug" if OS.is_debug_build() else "release"
	var renderer := RenderingServer.get_current_rendering_method()
	return {
		"Game": version if not version.is_empty() else "not set",
		"Godot": "%s, %s" % [Engine.get_version_info()["string"], build],
		"Renderer": "%s on %s" % [renderer, RenderingServer.get_video_adapter_name()],
		"Processor": OS.get_processor_name(),
		"Distribution": "%s %s" % [OS.get_distribution_name(), OS.get_version()],
	}
