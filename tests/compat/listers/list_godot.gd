extends SceneTree
## Prints a line for each method, property, signal and constant of the add-on, with its types and defaults.


func _initialize():
	for name in ClassDB.get_class_list():
		if name.begins_with("Deadeye"):
			for line in lines_of(name):
				print("api ", name, ": ", line)
	quit()


func lines_of(name):
	var lines = ["extends " + ClassDB.get_parent_class(name)]
	for constant in ClassDB.class_get_integer_constant_list(name, true):
		lines.append("const %s = %d" % [constant, ClassDB.class_get_integer_constant(name, constant)])
	for method in ClassDB.class_get_method_list(name, true):
		if not method.name.begins_with("_"):
			lines.append("func %s(%s) -> %s, defaults %s" % [method.name, listed(method.args), type_of(method["return"]), method.default_args])
	for emitted in ClassDB.class_get_signal_list(name, true):
		lines.append("signal %s(%s)" % [emitted.name, listed(emitted.args)])
	for property in ClassDB.class_get_property_list(name, true):
		if not property.usage & (PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP):
			# A saved scene leaves out what has its default, so a new default would change it.
			var is_saved = property.usage & PROPERTY_USAGE_STORAGE
			var value = " = " + var_to_str(ClassDB.class_get_property_default_value(name, property.name)) if is_saved else ""
			lines.append("var %s: %s%s" % [property.name, type_of(property), value.replace("\n", " ")])
	return lines


func listed(arguments):
	return ", ".join(arguments.map(func(argument): return argument.name + ": " + type_of(argument)))


func type_of(info):
	return str(info["class_name"]) if info["class_name"] else type_string(info.type)
