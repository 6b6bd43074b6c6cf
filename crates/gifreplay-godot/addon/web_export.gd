@tool
extends EditorExportPlugin
# Puts the script tag in a web export's page, with the project's settings as its attributes.

const Hotkeys := preload("hotkeys.gd")
const Look := preload("look.gd")
const Settings := preload("settings.gd")

const SCRIPTS := "res://addons/gifreplay/web/"
const TAG := "gifreplay.auto.js"
const BRIDGE := "gifreplay.godot.js"
const VIDEO := "gifreplay.video.js"
const NOTICES := "gifreplay-notices.txt"

# The settings that are an attribute as they stand, unless they are zero or empty.
const ATTRIBUTES: Dictionary[String, String] = {
	"recording/seconds": "seconds",
	"recording/fps": "fps",
	"recording/max_width": "max-width",
	"recording/budget_mb": "budget-mb",
	"recording/compact": "compact",
	"saving/comment": "comment",
	"saving/variables": "variables",
	"saving/quick_save_seconds": "last",
	"saving/quality": "quality",
	"saving/size_cap": "size-cap",
	"saving/max_bytes": "max-bytes",
	"video/enabled": "video",
}

var _features: PackedStringArray
# Empty unless this export gets the tag.
var _page_path := ""


func _get_name() -> String:
	return "GifReplay"


func _export_begin(features: PackedStringArray, is_debug: bool, path: String, _flags: int) -> void:
	_features = features + PackedStringArray(["debug" if is_debug else "release"])
	var is_wanted: bool = (
		_read("general/enabled") and (is_debug or _read("general/enabled_in_release"))
	)
	_page_path = path if is_wanted and "web" in features and path.ends_with(".html") else ""


# The page is edited once it is written, so that a custom one gets the tag too.
func _export_end() -> void:
	if _page_path.is_empty() or not FileAccess.file_exists(_page_path):
		return
	var page := FileAccess.get_file_as_string(_page_path)
	var first_script := page.findn("<script")
	if first_script < 0 or TAG in page:
		return
	var others := [VIDEO, "video/" + NOTICES] if _read("video/enabled") else [NOTICES]
	for file: String in [TAG, BRIDGE] + others:
		var copy := _page_path.get_base_dir().path_join(file.get_file())
		var error := DirAccess.copy_absolute(SCRIPTS + file, copy)
		if error != OK:
			push_error("GifReplay: cannot write %s: %s" % [copy, error_string(error)])
			return
	var tags := '<script src="%s"%s></script>\n<script src="%s"></script>\n'
	page = page.insert(first_script, _style_text() + tags % [TAG, _attribute_text(), BRIDGE])
	FileAccess.open(_page_path, FileAccess.WRITE).store_string(page)


func _style_text() -> String:
	var parts := Look.parts(Look.load_theme(_read("overlay/theme")))
	var text := ""
	for part in parts:
		text += "--gifreplay-%s: %s%s; " % [part, parts[part], "px" if part == "radius" else ""]
	return "<style>:root { %s}</style>\n" % text if not text.is_empty() else ""


func _attribute_text() -> String:
	var project := str(ProjectSettings.get_setting("application/config/name"))
	var values := {
		"project-name": project,
		# Many games share one origin on a site such as itch.io.
		"storage-key": "gifreplay:" + project,
		"enabled": _read("recording/on_by_default"),
		"pause": _read("overlay/pause_tree"),
		"preset": _read("saving/preset").to_lower(),
		"file-name": _read("saving/file_name").replace("/", "-"),
		"key": _key_of(Hotkeys.OPEN),
		"quick-save-key": _key_of(Hotkeys.QUICK_SAVE),
	}
	for key in ATTRIBUTES:
		if _read(key):
			values[ATTRIBUTES[key]] = _read(key)
	values["sites"] = _read("overlay/sites").replace(" ", "").split(",", false)
	values["caps"] = []
	var own_sites: Dictionary = _read("overlay/own_sites")
	for site: String in own_sites:
		var cap := {"name": site}
		for rule: String in own_sites[site]:
			cap[rule.to_camel_case()] = own_sites[site][rule]
		values["caps"].append(cap)
	if _read("recording/sharp_pixels"):
		values["filter"] = "nearest"
	var watermark := Settings.load_watermark(_read("watermark/image"))
	if watermark != null:
		values["watermark"] = _watermark_fields(watermark)
	var text := ""
	for key: String in values:
		var value: String = values[key] if values[key] is String else JSON.stringify(values[key])
		text += ' data-%s="%s"' % [key, value.xml_escape(true)]
	return text


func _watermark_fields(image: Image) -> Dictionary:
	var fields := {
		"image": "data:image/png;base64," + Marshalls.raw_to_base64(image.save_png_to_buffer()),
		"opacity": _read("watermark/opacity"),
	}
	if _read("watermark/position") != "Fill":
		fields["corner"] = _read("watermark/position").to_lower().replace(" ", "-")
	if _read("watermark/relative_width"):
		fields["relativeWidth"] = _read("watermark/relative_width")
	return fields


# The action's first plain key, as a browser names it. Its other bindings reach `web.gd`.
func _key_of(action: StringName) -> String:
	var default := {"events": [Hotkeys.key_event(Hotkeys.KEYS[action][0])]}
	for event: InputEvent in ProjectSettings.get_setting("input/" + action, default)["events"]:
		var code := Hotkeys.plain_key(event)
		if code == KEY_NONE:
			continue
		if code == KEY_F11:
			# A browser keeps F11 for leaving fullscreen.
			return "F9"
		if code > KEY_SPACE and code <= KEY_ASCIITILDE:
			return String.chr(code)
		return OS.get_keycode_string(code).replace("Kp ", "Numpad")
	return "none"


func _read(key: String) -> Variant:
	return Settings.read_for(_features, key)
