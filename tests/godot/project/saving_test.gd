extends Case


func own_properties(kind):
	var saved = func(property): return property.usage & PROPERTY_USAGE_STORAGE
	return ClassDB.class_get_property_list(kind, true).filter(saved)


func classes(base):
	var ours = func(kind): return kind.begins_with("Deadeye") and ClassDB.can_instantiate(kind)
	return Array(ClassDB.get_inheriters_from_class(base)).filter(ours)


## A valid value that is not the present one.
func other_value(property, present, owner):
	var ends = property.hint_string.split(",")
	match property.type:
		TYPE_BOOL:
			return not present
		TYPE_INT:
			return (present + 1) % ends.size() if property.hint == PROPERTY_HINT_ENUM else 5
		TYPE_FLOAT:
			var inside = lerpf(float(ends[0]), minf(float(ends[1]), 100.0), 0.375)
			return deg_to_rad(inside) if "radians_as_degrees" in ends else inside
		TYPE_OBJECT:
			var kinds = Array(ClassDB.get_inheriters_from_class(property.class_name)) + [property.class_name]
			kinds = kinds.filter(func(kind): return kind in ["BoxMesh", "CircleShape2D", "BoxShape3D", "ShaderMaterial", "GradientTexture2D", "DeadeyeProjectileType2D"])
			var made = ClassDB.instantiate(kinds[0] if kinds else property.class_name)
			if made is Node:
				owner.add_child(made, true)
				made.owner = owner
			return made
	return {
		TYPE_STRING: "tëxt",
		TYPE_STRING_NAME: &"näme",
		TYPE_VECTOR2: Vector2(1, 2),
		TYPE_VECTOR3: Vector3(1, 2, 3),
		TYPE_TRANSFORM3D: Transform3D(Basis(Vector3.RIGHT, Vector3.BACK, Vector3.DOWN), Vector3(1, 2, 3)),
		TYPE_COLOR: Color.RED,
		TYPE_ARRAY: [DeadeyeWeapon.new()],
		TYPE_PACKED_VECTOR2_ARRAY: PackedVector2Array([Vector2(0.25, 0.5)]),
		TYPE_PACKED_STRING_ARRAY: PackedStringArray(["a:b"]),
	}[property.type]


func change_everything(object, owner = null):
	for property in own_properties(object.get_class()):
		var before = object.get(property.name)
		object.set(property.name, other_value(property, before, owner))
		expect(object.get(property.name) != before, "%s.%s did not change" % [object.get_class(), property.name])


func comparable(value):
	if value is Array:
		return value.map(comparable)
	if value is Object:
		return [value.get_class(), value.name if value is Node else ""]
	return snappedf(value, 1e-6) if value is float else value


func expect_same(loaded, saved):
	for property in own_properties(saved.get_class()):
		expect_equal(comparable(loaded.get(property.name)), comparable(saved.get(property.name)), saved.get_class() + "." + property.name)


func reloaded(resource, path):
	expect_equal(ResourceSaver.save(resource, path), OK)
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)


func test_every_property_of_every_resource_survives_a_file():
	expect_equal(classes("Resource").size(), 5)
	for kind in classes("Resource"):
		var resource = ClassDB.instantiate(kind)
		expect_same(reloaded(resource, "user://default.tres"), resource)
		change_everything(resource)
		for path in ["user://text.tres", "user://binary.res"]:
			expect_same(reloaded(resource, path), resource)
		expect_same(resource.duplicate(), resource)


func test_every_property_of_every_node_survives_a_scene():
	expect_equal(classes("Node").size(), 14)
	for kind in classes("Node"):
		var node = ClassDB.instantiate(kind)
		change_everything(node, node)
		var scene = PackedScene.new()
		scene.pack(node)
		var loaded = reloaded(scene, "user://scene.tscn").instantiate()
		expect_same(loaded, node)
		loaded.free()
		node.free()


func test_every_number_has_a_range():
	for kind in classes("Object"):
		for property in own_properties(kind):
			if property.type in [TYPE_INT, TYPE_FLOAT] and property.name != "seed":
				expect(property.hint != PROPERTY_HINT_NONE, kind + "." + property.name)


func test_a_scene_that_is_saved_in_mid_game_plays_on_after_loading():
	var level = add(Node3D.new())
	var world = add(DeadeyeWorld3D.new(), {}, level)
	var target = add(CharacterBody3D.new(), {name = "Target", position = Vector3(3, 0, -9)}, level)
	add(DeadeyeHitBox3D.new(), {name = "Head", shape = SphereShape3D.new()}, target)
	var turret = add(DeadeyeTurret3D.new(), {target = target}, level)
	var gun = add(DeadeyeGun3D.new(), {weapon = with(DeadeyeWeapon.new(), {projectile = DeadeyeProjectileType3D.new()})}, turret)
	add(DeadeyeArc3D.new(), {}, gun)
	await ticks(30)
	for node in [world, target, target.get_child(0), turret, gun, gun.get_child(0)]:
		node.owner = level
	var scene = PackedScene.new()
	scene.pack(level)
	expect_equal(scene.get_state().get_node_count(), 7)
	world.clear()
	level.free()

	var loaded = add(reloaded(scene, "user://game.tscn").instantiate())
	var hits = record(DeadeyeWorld3D.find(loaded).hit)
	await ticks(30)
	expect(hits.size() >= 3 and hits.all(func(hit): return hit.part == loaded.get_node("Target/Head")))
