extends Node
## An autoload that takes any demo back to the menu on Escape.

const MENU: String = "res://menu/menu.tscn"


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		get_tree().change_scene_to_file(MENU)
