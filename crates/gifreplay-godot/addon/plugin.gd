@tool
extends EditorPlugin
# Adds the autoload, the project settings, the input actions and the web export.

const Settings := preload("settings.gd")
const WebExport := preload("web_export.gd")

const AUTOLOAD := "GifReplay"

var _web_export := WebExport.new()


# Not _enable_plugin, which does not run when the plugin is enabled by editing project.godot.
func _enter_tree() -> void:
	Settings.register()
	add_export_plugin(_web_export)
	if ProjectSettings.has_setting("autoload/" + AUTOLOAD):
		return
	add_autoload_singleton(AUTOLOAD, "res://addons/gifreplay/gif_replay.gd")
	for action: StringName in Settings.DEFAULT_KEYS:
		if not ProjectSettings.has_setting("input/" + action):
			var binding := {"deadzone": 0.5, "events": [Settings.default_key(action)]}
			ProjectSettings.set_setting("input/" + action, binding)
	ProjectSettings.save()


func _exit_tree() -> void:
	remove_export_plugin(_web_export)


# The settings and the actions stay, so that enabling it again loses nothing.
func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)
