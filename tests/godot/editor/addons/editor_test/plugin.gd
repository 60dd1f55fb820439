@tool
extends EditorPlugin
## Unzips the add-on into a running editor, and then works with its nodes there. It names no class of the add-on, as it is
## compiled before that is loaded. The user arguments are the zip, and a JSON file of the references in the help.

var calm_frames = 0
var scene
var scene_tree


# Loading an extension reloads every script, which cancels whatever they await. So these first steps are polled.
func _process(_delta):
	var arguments = OS.get_cmdline_user_args()
	calm_frames = 0 if EditorInterface.get_resource_filesystem().is_scanning() else calm_frames + 1
	if arguments.is_empty() or calm_frames < 10:
		return
	calm_frames = 0
	if not DirAccess.dir_exists_absolute("res://addons/deadeye"):
		install(arguments[0])
	elif ClassDB.class_exists("DeadeyeGun3D"):
		set_process(false)
		run(arguments[1])


func run(references):
	var in_dock = all_of("SceneTreeEditor", all_of("SceneTreeDock")[0]).filter(func(one): return one.get_window() == get_window())
	scene_tree = all_of("Tree", in_dock[0])[0]
	for suffix in ["2D", "3D"]:
		await open_new_scene(suffix)
		await check_arc(suffix)
		await check_warnings(suffix)
		await (check_flat_hit_box if suffix == "2D" else check_hit_box).call()
		await check_saving(suffix)
	await check_inspector()
	await check_help()
	check_references(JSON.parse_string(FileAccess.get_file_as_string(references)))
	EditorInterface.close_scene()
	await frames(5)
	print("editor checked")
	# One scene is still open. This is what the window's close button does.
	get_tree().root.get_child(0).notification.call_deferred(NOTIFICATION_WM_CLOSE_REQUEST)


func expect(condition, what):
	if not condition:
		push_error("It is not so that " + what)


func frames(count):
	for frame in count:
		await get_tree().process_frame


## The editor does some of its work on timers and threads, so this waits. Gives whether the condition came true.
func until(condition):
	var deadline = Time.get_ticks_msec() + 20000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await frames(1)
	return condition.call()


func make(kind, properties = {}):
	var object = ClassDB.instantiate(kind)
	for property in properties:
		object.set(property, properties[property])
	return object


func add(kind, parent, properties = {}):
	var node = make(kind, properties)
	parent.add_child(node, true)
	node.owner = scene
	return node


func all_of(kind, below = EditorInterface.get_base_control()):
	return below.find_children("*", kind, true, false)


func install(zip):
	expect(not ClassDB.class_exists("DeadeyeGun3D"), "the editor starts without the add-on")
	var reader = ZIPReader.new()
	reader.open(zip)
	for path in reader.get_files():
		DirAccess.make_dir_recursive_absolute("res://" + path.get_base_dir())
		if not path.ends_with("/"):
			FileAccess.open("res://" + path, FileAccess.WRITE).store_buffer(reader.read_file(path))
	EditorInterface.get_resource_filesystem().scan()


func open_new_scene(suffix):
	var root = make("Node" + suffix, {name = "Scene"})
	var packed = PackedScene.new()
	packed.pack(root)
	root.free()
	ResourceSaver.save(packed, "res://scene_%s.tscn" % suffix)
	EditorInterface.open_scene_from_path("res://scene_%s.tscn" % suffix)
	await frames(3)
	scene = EditorInterface.get_edited_scene_root()


func check_arc(suffix):
	var is_3d = suffix == "3D"
	var metre = 1.0 if is_3d else 100.0
	var ahead = Vector3.FORWARD if is_3d else Vector2.RIGHT * metre
	var down = Vector3.DOWN if is_3d else Vector2.DOWN * metre
	var weapon = make("DeadeyeWeapon", {speed = 10.0 * metre, projectile = make("DeadeyeProjectileType" + suffix)})
	var gun = add("DeadeyeGun" + suffix, scene, {name = "Gun", weapon = weapon})
	var arc = add("DeadeyeArc" + suffix, gun, {duration = 1.0})
	var draws = []
	if not is_3d:
		arc.draw.connect(func(): draws.append(arc.get_points()[-1]))
	var expect_end = func(wanted, what):
		await frames(4)
		var drawn = all_of("MeshInstance3D", arc)[0].mesh.get_faces()[-2] if is_3d else draws[-1]
		expect(drawn.distance_to(wanted) < 0.03 * metre, "the arc follows %s: it ends at %s, not %s" % [what, drawn, wanted])

	await expect_end.call(ahead * 10.0 + down * 4.9, "a gun with no world")
	add("DeadeyeWorld" + suffix, scene)
	weapon.speed *= 2.0
	await expect_end.call(ahead * 20.0 + down * 4.9, "the weapon")
	weapon.projectile.gravity_scale = 0.0
	await expect_end.call(ahead * 20.0, "the projectile")
	var wall = add("StaticBody" + suffix, scene, {position = ahead * 8.0})
	var box = make("BoxShape3D", {size = Vector3(2, 2, 2)}) if is_3d else make("RectangleShape2D", {size = Vector2(200, 200)})
	var shape = add("CollisionShape" + suffix, wall, {shape = box})
	await expect_end.call(ahead * 7.0, "a new wall")
	wall.position = ahead * 12.0
	await expect_end.call(ahead * 11.0, "a wall that is moved")
	box.size *= 2.0
	await expect_end.call(ahead * 10.0, "a wall that is resized")
	shape.disabled = true
	await expect_end.call(ahead * 20.0, "a wall that is disabled")
	shape.disabled = false
	scene.remove_child(wall)
	await expect_end.call(ahead * 20.0, "a wall that is deleted")
	scene.add_child(wall)
	await expect_end.call(ahead * 10.0, "an undo of that")

	# Another scene's tab takes this one out of the tree.
	var edited = scene
	await open_new_scene("")
	EditorInterface.close_scene()
	EditorInterface.open_scene_from_path(edited.scene_file_path)
	scene = edited
	wall.position = ahead * 6.0
	await expect_end.call(ahead * 4.0, "a wall after a change of tab")


## The tooltips of the buttons on a node's row in the Scene dock.
func warnings_on(node):
	var item = scene_tree.get_root()
	while item != null and item.get_text(0) != node.name:
		item = item.get_next_in_tree()
	if item == null:
		return "no row"
	var tooltips = range(item.get_button_count(0)).map(func(button): return item.get_button_tooltip_text(0, button))
	return " ".join(tooltips.filter(func(text): return "configuration warning" in text)).replace("\n", " ")


func expect_warning(node, part):
	var is_right = func(): return part in warnings_on(node) if part else warnings_on(node) == ""
	expect(await until(is_right), "%s warns of '%s': '%s'" % [node.name, part, warnings_on(node)])


func check_warnings(suffix):
	var turret = add("DeadeyeTurret" + suffix, scene, {name = "Turret"})
	var barrel = add("Node" + suffix, turret)
	var arc = add("DeadeyeArc" + suffix, scene, {name = "LooseArc"})
	var world = add("DeadeyeWorld" + suffix, scene, {name = "SecondWorld"})
	var hit_box = add("DeadeyeHitBox" + suffix, scene, {name = "Bare"})
	await expect_warning(turret, "no gun")
	await expect_warning(arc, "no gun")
	await expect_warning(world, "DeadeyeWorld")
	await expect_warning(hit_box, "no shape")
	world.free()
	var gun = add("DeadeyeGun" + suffix, barrel, {name = "TurretGun"})
	arc.gun = gun
	hit_box.shape = make("CapsuleShape" + suffix)
	await expect_warning(gun, "no weapon")
	for node in [turret, arc, hit_box]:
		await expect_warning(node, "")
	gun.weapon = make("DeadeyeWeapon")
	turret.min_yaw = 4.0
	await expect_warning(gun, "projectile")
	await expect_warning(turret, "min_yaw")
	gun.weapon.projectile = make("DeadeyeProjectileType" + suffix)
	barrel.remove_child(gun)
	await expect_warning(turret, "no gun")
	barrel.add_child(gun)
	gun.owner = scene
	turret.min_yaw = -1.0
	await expect_warning(gun, "")
	await expect_warning(turret, "")


func check_flat_hit_box():
	var hit_box = scene.get_node("Bare")
	await frames(2)
	var draws = []
	hit_box.draw.connect(func(): draws.append(true))
	hit_box.shape.radius = 5.0
	await frames(2)
	expect(not draws.is_empty(), "a 2D hit box is drawn again when its shape changes")


func check_hit_box():
	var skeleton = add("Skeleton3D", scene, {name = "Skeleton"})
	skeleton.add_bone("hips")
	skeleton.add_bone("head")
	skeleton.set_bone_pose(1, Transform3D(Basis(Vector3.UP, PI / 2), Vector3(0, 2, 0)))
	var hit_box = add("DeadeyeHitBox3D", skeleton, {name = "Head", shape = BoxShape3D.new(), bone = "head"})
	hit_box.shape.size = Vector3(1, 2, 3)
	await frames(3)
	expect(all_of("MeshInstance3D", hit_box)[0].get_aabb().size.is_equal_approx(Vector3(1, 2, 3)), "a hit box is drawn at its size")
	expect(hit_box.position.is_equal_approx(Vector3(0, 2, 0)), "it is on its bone")
	hit_box.global_position += Vector3.RIGHT
	await frames(3)
	expect(hit_box.offset.origin.is_equal_approx(Vector3.BACK), "moving it sets its offset: %s" % hit_box.offset)
	skeleton.set_bone_pose_position(1, Vector3(0, 3, 0))
	await frames(3)
	expect(hit_box.position.is_equal_approx(Vector3(1, 3, 0)), "it keeps that as the bone moves")


func check_saving(suffix):
	EditorInterface.save_scene_as(scene.scene_file_path, false)
	var text = FileAccess.get_file_as_string(scene.scene_file_path)
	expect("DeadeyeArc" + suffix in text and not "Mesh" in text and not "Material" in text, "what is drawn is not saved: " + text)


## The inspector's rows for an object, by the names of their properties.
func inspect(object):
	EditorInterface.inspect_object(object)
	await frames(3)
	var rows = {}
	for row in all_of("EditorProperty", EditorInterface.get_inspector()):
		rows[String(row.get_edited_property())] = row
	return rows


func check_inspector():
	var rows = await inspect(scene.get_node("Turret"))
	var slider = all_of("EditorSpinSlider", rows.max_pitch)[0]
	expect([slider.min_value, roundf(slider.value), slider.max_value] == [-90.0, 90.0, 90.0], "a pitch has a range, in degrees")
	var unit = all_of("EditorSpinSlider", rows.max_range)[0].suffix.strip_edges()
	expect(unit == "m", "a length has its unit: " + unit)
	var section_of = func(row): return row.get_parent().get_parent()
	expect(section_of.call(rows.lead).is_class("EditorInspectorSection"), "properties are in groups")
	expect(section_of.call(rows.lead) != section_of.call(rows.max_pitch), "aiming and turning are apart")
	expect(not rows.has("aim"), "what is only for scripts is left out")
	rows = await inspect(scene.get_node("Skeleton/Head"))
	var choices = all_of("OptionButton", rows.bone)[0]
	var bones = range(choices.item_count).map(choices.get_item_text)
	expect("hips" in bones and "head" in bones, "the bones are listed: %s" % [bones])


func our_classes():
	return Array(ClassDB.get_class_list()).filter(func(name): return name.begins_with("Deadeye"))


func check_help():
	var tag = RegEx.create_from_string(r"\[/?(member|method|signal|constant|param|enum|code|b|i|[A-Z]\w+)[ \]]|\{[Dm]\}|There is currently no description")
	var typed_array = RegEx.create_from_string(r"Array\[\w+\]")
	for name in our_classes():
		EditorInterface.get_script_editor().goto_help("class_name:" + name)
		var pages = all_of("EditorHelp").filter(func(page): return page.name == name)
		expect(pages.size() == 1, name + " has a page")
		var label = all_of("RichTextLabel", pages[0])[0]
		await until(func(): return name in label.get_parsed_text())
		var text = typed_array.sub(label.get_parsed_text(), "", true)
		var fault = tag.search(text)
		expect(fault == null, "%s's help is whole: %s" % [name, text.substr(maxi(fault.get_start() - 80, 0), 160) if fault else ""])
		if name == "DeadeyeTurret3D":
			expect("Turns a gun to lead a moving target" in text, "the help has our words")


func has_member(owner_name, kind, name):
	match kind:
		"method":
			return ClassDB.class_get_method_list(owner_name).any(func(method): return method.name == name)
		"signal":
			return ClassDB.class_has_signal(owner_name, name)
		"constant":
			return ClassDB.class_has_integer_constant(owner_name, name)
	return ClassDB.class_get_property_list(owner_name).any(func(property): return property.name == name)


## The editor makes a link of a reference without looking whether it leads anywhere.
func check_references(references):
	for reference in references:
		var owners = [reference[1]] if reference[1] else our_classes()
		var exists = owners.any(func(owner_name): return has_member(owner_name, reference[0], reference[2]))
		expect(exists, "the help's reference %s leads somewhere" % [reference])
