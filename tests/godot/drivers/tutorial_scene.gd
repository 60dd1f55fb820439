extends SceneTree
## Does what the rows of the tutorial's tables say, and saves range.tscn. The user argument is those rows, as JSON.

var scene = Node3D.new()


func _initialize():
	scene.name = "Range"
	for row in JSON.parse_string(OS.get_cmdline_user_args()[0]):
		if row.type:
			var node = ClassDB.instantiate(row.type)
			node.name = row.path.get_file()
			scene.get_node("./" + row.path.get_base_dir()).add_child(node)
			node.owner = scene
		for setting in row.settings:
			apply(scene.get_node(row.path), Array(setting[0].split(".")), setting[1])
	var packed = PackedScene.new()
	packed.pack(scene)
	scene.free()
	quit(ResourceSaver.save(packed, "res://range.tscn"))


func apply(object, names, text):
	if names.size() > 1:
		apply(object.get(names[0]), names.slice(1), text)
	elif text in choices_of(object, names[0]):
		object.set(names[0], choices_of(object, names[0]).find(text))
	elif names[0] in object:
		object.set("rotation_degrees" if names[0] == "rotation" else names[0], value_of(text))
	else:
		push_error("%s has no %s" % [object, names[0]])


func choices_of(object, name):
	for property in object.get_property_list():
		if property.name == name and property.hint == PROPERTY_HINT_ENUM:
			return property.hint_string.split(",")
	return []


func value_of(text):
	if text == "on":
		return true
	if text.is_valid_float():
		return text.to_float()
	if text.begins_with("("):
		return str_to_var("Vector3" + text)
	if text.begins_with("#"):
		return Color(text)
	if text.begins_with("New "):
		return ClassDB.instantiate(text.trim_prefix("New "))
	return load("res://" + text) if text.ends_with(".gd") else scene.get_node(text)
