@tool
extends EditorExportPlugin
# Chooses an export's library. Godot by itself takes the one without the video codecs. A game with
# video gets the other, and a platform that has no library gets no extension.

const Settings := preload("settings.gd")

const FOLDER := "res://addons/gifreplay/"
const EXTENSION := FOLDER + "gifreplay.gdextension"
# The extensions that an exported game loads.
const LIST := "res://.godot/extension_list.cfg"

var _extension := ConfigFile.new()
# The extension's key for this export's platform, or empty if it has none.
var _platform := ""
var _has_video := false
var _whole_list := ""


# Export plugins run in the order of their names, and this must come before Godot's "GDExtension".
func _get_name() -> String:
	return "AddonGifReplay"


func _export_begin(features: PackedStringArray, is_debug: bool, _path: String, _flags: int) -> void:
	features = features + PackedStringArray(["debug" if is_debug else "release"])
	_platform = _find_platform(features)
	_has_video = Settings.read_for(features, "video/enabled")
	if _platform.is_empty() and FileAccess.file_exists(LIST):
		_whole_list = FileAccess.get_file_as_string(LIST)
		FileAccess.open(LIST, FileAccess.WRITE).store_string(_whole_list.replace(EXTENSION + "\n", ""))


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path != EXTENSION:
		return
	if _platform.is_empty():
		skip()
	elif _has_video:
		# Skipping keeps Godot from adding the other library, which has the same name.
		skip()
		add_file(EXTENSION, FileAccess.get_file_as_bytes(EXTENSION), false)
		var places: Dictionary = _extension.get_value("dependencies", _platform).duplicate()
		places[_extension.get_value("libraries", _platform)] = ""
		for file: String in places:
			var with_video := FOLDER + file.replace("bin/", "bin/video/")
			add_shared_object(with_video, _platform.split("."), places[file])


func _export_end() -> void:
	if not _whole_list.is_empty():
		FileAccess.open(LIST, FileAccess.WRITE).store_string(_whole_list)
		_whole_list = ""


func _find_platform(features: PackedStringArray) -> String:
	# Loading adds to what an earlier export has read.
	_extension.clear()
	if _extension.load(EXTENSION) != OK:
		return ""
	for tags in _extension.get_section_keys("libraries"):
		if Array(tags.split(".")).all(func(tag: String) -> bool: return tag in features):
			return tags
	return ""
