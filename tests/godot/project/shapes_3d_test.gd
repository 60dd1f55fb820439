extends LevelCase
## Casts on each kind of 3D shape, against the engine's own rays. Runs on both back ends.

const ELL = [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 0), Vector2(0, 0), Vector2(0, 1), Vector2(-1, 1)]

var turned := Transform3D(Basis.from_euler(Vector3(0.4, 1.1, -0.7)), Vector3(3, -2, 5))
var offset := Transform3D(Basis.from_euler(Vector3(-0.9, 0.3, 0.5)), Vector3(0.2, 0.1, -0.3))
var is_jolt: bool = ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics"


## Each is a body's transform and its shape's.
func placements(stretches):
	var all = {plain = [Transform3D(), Transform3D()], turned = [turned, offset]}
	all.scaled = [turned.scaled_local(Vector3.ONE * 1.5), offset.scaled_local(Vector3.ONE * 0.8)]
	all.mirrored = [turned.scaled_local(Vector3(-1, 1, 1)), Transform3D()]
	if stretches:
		all.stretched = [turned.scaled_local(Vector3(1.5, 0.7, 1.1)), Transform3D()]
	return all


## `thickness` is along the shape's own x, through `through`. With 0 it is not solid.
func check_part(part, stretches, thickness, options = {}, through = Vector3.ZERO):
	var all = placements(stretches)
	for label in all:
		var wall = with(StaticBody3D.new(), {transform = all[label][0], physics_material_override = wood()})
		var placed = add(part.duplicate(), {transform = all[label][1]}, wall)
		add(wall)
		await ticks(2)
		var frame = placed.global_transform
		if options.has("from_above"):
			options.from_above = frame.basis.y.normalized()
		expect_as_the_engine(label, frame.origin, options.get("reach", 2.0), options)
		if thickness > 0:
			var ends = [frame * (through + Vector3.LEFT * 9), frame * (through + Vector3.RIGHT * 9)]
			expect_thickness(ends[0], ends[1], thickness * frame.basis.x.length(), label)
		wall.free()
	part.free()


func check_shape(shape, stretches, thickness, options = {}):
	await check_part(with(CollisionShape3D.new(), {shape = shape}), stretches, thickness, options)


func test_sphere():
	await check_shape(ball(0.9), false, 1.8)


func test_box():
	await check_shape(box(1.2, 2, 0.8), true, 1.2)


func test_capsule():
	await check_shape(make("CapsuleShape", {radius = 0.6, height = 2.4}), false, 1.2)


func test_cylinder():
	await check_shape(make("CylinderShape", {radius = 0.7, height = 1.6}), false, 1.4, {gap = 3e-4, turn = 0.026})


func test_convex():
	var points = range(30).map(func(_i): return scattered(1).normalized())
	# Godot Physics rounds a hull's points to a ten-thousandth of its size.
	await check_shape(make("ConvexPolygonShape", {points = points, margin = 0.0}), true, 0, {} if is_jolt else {gap = 6e-4})


func test_convex_with_coplanar_inner_and_repeated_points():
	var points = []
	for i in 54:
		points.append(Vector3(i % 3 - 1, i / 3 % 3 - 1, i / 9 % 3 - 1) * 0.75)
	await check_shape(make("ConvexPolygonShape", {points = points}), true, 1.5)


func test_flat_convex():
	var points = [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(0, 0, 0), Vector3(1, 0, 1), Vector3(-1, 0, 1)]
	var wall = body("StaticBody", make("ConvexPolygonShape", {points = points}), {transform = turned})
	for i in RAYS:
		var local = scattered(1.5) * Vector3(1, 0, 1)
		var side = Vector3.UP if i % 2 else Vector3.DOWN
		var impact = world.cast(turned * (local + side), turned * (local - side))
		expect_equal(impact != null, absf(local.x) < 1 and absf(local.z) < 1, "a hit")
		if impact:
			expect_near(impact.position, turned * local, 1e-4)
			expect_near(impact.normal, turned.basis * side, 1e-4)
			expect_equal(impact.node, wall)


func test_concave():
	await check_shape(with(BoxMesh.new(), {size = Vector3(1.2, 2, 0.8)}).create_trimesh_shape(), true, 1.2)
	var ring = with(TorusMesh.new(), {inner_radius = 0.4, outer_radius = 1.2, rings = 12, ring_segments = 6})
	await check_shape(ring.create_trimesh_shape(), true, 0)


func height_map(width, depth, holes):
	var heights = range(width * depth).map(func(_i): return random.randf_range(-0.25, 0.25))
	for hole in holes:
		heights[hole] = NAN
	return make("HeightMapShape", {map_width = width, map_depth = depth, map_data = heights})


func test_height_map():
	# Jolt rounds the heights of a square map.
	var options = {from_above = true, reach = 4.0, gap = 2e-3 if is_jolt else 1e-4, turn = 0.01}
	await check_shape(height_map(8, 8, []), true, 0, options)
	await check_shape(height_map(7, 4, []), true, 0, options)
	await check_shape(height_map(8, 8, [27, 45]), true, 0, options)


func test_a_hill_is_solid():
	var ridge = make("HeightMapShape", {map_width = 3, map_depth = 2, map_data = [0, 1, 0, 0, 1, 0]})
	body("StaticBody", ridge, {physics_material_override = wood()})
	expect_thickness(at(-5, 0.25), at(5, 0.25), 1.5)


func test_world_boundary():
	# Under Jolt, Godot 4.6 puts a plane on the wrong side of its origin.
	var plane = Plane(Vector3(0.1, 1, -0.2).normalized(), 0.0 if is_jolt else 0.3)
	await check_shape(make("WorldBoundaryShape", {plane = plane}), true, 0, {from_above = true, gap = 5e-4})


func test_collision_polygon():
	await check_part(make("CollisionPolygon", {polygon = ELL, depth = 1.5}), true, 2, {}, Vector3(0, -0.4, 0.1))


func test_a_collision_polygon_is_solid_from_front_to_back():
	var clockwise = ELL.duplicate()
	clockwise.reverse()
	for corners in [ELL, clockwise]:
		var wall = add(StaticBody3D.new(), {physics_material_override = wood()})
		add(make("CollisionPolygon"), {polygon = corners, depth = 1.5}, wall)
		expect_thickness(at(0.5, -0.4, -5), at(0.5, -0.4, 5), 1.5)
		expect_thickness(at(0.5, -5, 0.1), at(0.5, 5, 0.1), 1)
		wall.free()


func test_a_collision_polygon_is_pierced_once():
	add(make("CollisionPolygon"), {polygon = ELL}, add(CharacterBody3D.new()))
	expect_equal(world.hitscan(projectile({pierce = 9}), at(-5, -0.4), at(5, -0.4)).size(), 1)


func test_csg():
	var all = placements(true)
	for label in all:
		var wall = with(CSGBox3D.new(), {size = Vector3(2, 2, 2), use_collision = true, transform = all[label][0]})
		wall.set_meta("deadeye_material", wood())
		var hole = add(CSGBox3D.new(), {size = Vector3(0.5, 1, 3), operation = CSGShape3D.OPERATION_SUBTRACTION}, wall)
		add(wall)
		for width in [0.5, 1.25]:
			hole.size.x = width
			await ticks(3)
			expect_as_the_engine(label, wall.position, 2.5)
			var frame = wall.transform
			expect_thickness(frame * at(-9, 0.1), frame * at(9, 0.1), (2 - width) * frame.basis.x.length(), label)
		wall.free()


## A row of boxes along y, 1 m apart, that are one CSG tree. Each is 0.2 m thick along x.
func csg_row(count: int) -> CSGCombiner3D:
	var row: CSGCombiner3D = with(CSGCombiner3D.new(), {use_collision = true})
	for i: int in count:
		add(CSGBox3D.new(), {size = Vector3(0.2, 1, 2), position = at(0, i)}, row)
	return row


func test_the_parts_of_a_csg_tree_have_their_own_materials() -> void:
	var row := csg_row(5)
	var materials: Array = [wood(), wood(), wood(), wood(), wood()]
	var paint := StandardMaterial3D.new()
	row.set_meta("deadeye_material", materials[0])
	row.get_child(0).material = paint
	row.get_child(1).material = paint
	row.get_child(2).material = StandardMaterial3D.new()
	row.get_child(2).material.set_meta("deadeye_material", materials[2])
	add(row)
	await ticks(3)
	expect_equal([across(1).surface, across(2).surface], [materials[0], materials[2]], "a drawn material's")

	var group: Node = add(CSGCombiner3D.new(), {}, row)
	group.set_meta("deadeye_material", materials[3])
	row.get_child(1).set_meta("deadeye_material", materials[1])
	row.get_child(4).set_meta("deadeye_material", materials[4])
	for box: Node in row.get_children().slice(2, 5):
		box.reparent(group)
	var dent := {size = Vector3(0.2, 0.2, 0.2), position = at(-0.1, 0.3), operation = CSGShape3D.OPERATION_SUBTRACTION}
	add(CSGBox3D.new(), dent, row.get_child(1))
	await ticks(3)
	for i: int in 5:
		expect_equal([across(i).surface, across(i).node], [materials[i], row], "box %d" % i)
		expect_thickness(at(-9, i), at(9, i), 0.2)
	expect_equal(across(1.3).surface, materials[1], "the dent")
	expect_face_at(0, 1.3)
	expect_as_the_engine("the row", at(0, 2), 2.5)

	row.get_child(0).set_meta("deadeye_material", materials[4])
	world.refresh(row.get_child(0))
	expect_equal([across(0).surface, row.get_child(0).material], [materials[4], paint], "after a refresh of one part")


func test_the_surfaces_of_a_csg_mesh_come_before_its_node() -> void:
	var of_surface: Resource = wood()
	var of_node: Resource = wood()
	var mesh := ArrayMesh.new()
	for i: int in 2:
		var tool := SurfaceTool.new()
		tool.append_from(with(BoxMesh.new(), {size = Vector3(0.2, 0.5, 2)}), 0, Transform3D(Basis(), at(0, i)))
		tool.commit(mesh)
	mesh.surface_set_material(0, StandardMaterial3D.new())
	mesh.surface_get_material(0).set_meta("deadeye_material", of_surface)
	var row := csg_row(0)
	var part: Node = add(CSGMesh3D.new(), {mesh = mesh}, row)
	part.set_meta("deadeye_material", of_node)
	add(row)
	await ticks(3)
	expect_equal([across(0).surface, across(1).surface], [of_surface, of_node])
	expect_equal(mesh.surface_get_material(1), null, "the game's own mesh")

	part.material = StandardMaterial3D.new()
	await ticks(3)
	expect_equal([across(0).surface, across(1).surface], [of_node, of_node], "drawn in another material")


func test_a_csg_tree_with_a_path_warns_of_materials_that_it_cannot_take() -> void:
	var row := csg_row(1)
	row.get_child(0).set_meta("deadeye_material", wood())
	var path: Path3D = add(Path3D.new(), {curve = Curve3D.new()})
	path.curve.add_point(at(0, 5))
	path.curve.add_point(at(0, 5, 3))
	add(CSGPolygon3D.new(), {mode = CSGPolygon3D.MODE_PATH, path_node = path.get_path()}, row)
	add(row)
	await ticks(3)
	expect_warning(["deadeye_material", "follows a path"])
	expect_equal([node_across(0), across(0).surface], [row, null])


func grid_map(shapes, properties):
	var library = MeshLibrary.new()
	for item in shapes.size():
		library.create_item(item)
		library.set_item_shapes(item, shapes[item])
	return add(with(GridMap.new(), {mesh_library = library, cell_size = Vector3.ONE}), properties)


func test_grid_map():
	var beside = Transform3D(offset.basis, Vector3(0.1, 0.05, 0))
	var wedge = make("ConvexPolygonShape", {points = [at(0.4), at(0, 0.3), at(0, 0, 0.45), at(-0.3, -0.3, -0.3)]})
	var capsule = make("CapsuleShape", {radius = 0.15, height = 0.7})
	var shapes = [[box(0.6, 0.3, 0.4), beside], [wedge, Transform3D()], [capsule, beside, ball(0.2), Transform3D()], []]
	for properties in [{}, {transform = turned, cell_scale = 0.9, cell_center_y = false, cell_size = Vector3(1, 1.2, 1.1)}]:
		var map = grid_map(shapes, properties)
		for i in 64:
			map.set_cell_item(Vector3i(i % 4 - 2, i / 4 % 4 - 2, i / 16 - 2), random.randi() % 4, i % 24)
		await ticks(3)
		for impact in expect_as_the_engine("a map", map.position, 3.5):
			var gap = map.to_local(impact.position) - map.map_to_local(impact.cell)
			expect(gap.abs()[gap.abs().max_axis_index()] < 0.55, "cell %s is %s away" % [impact.cell, gap])
		map.free()


func test_a_row_of_cells_is_as_thick_as_it_is_long():
	var map = grid_map([[box(), Transform3D()]], {physics_material = wood()})
	for x in 3:
		map.set_cell_item(Vector3i(x, 0, 0), 0, x * 7)
	await ticks(1)
	expect_thickness(at(-5, 0.4, 0.3), at(9, 0.4, 0.3), 3)
	map.set_cell_item(Vector3i.ZERO, GridMap.INVALID_CELL_ITEM)
	await ticks(1)
	expect_equal(world.cast(at(-5, 0.4, 0.3), at(9, 0.4, 0.3)).cell, Vector3i(1, 0, 0), "after a cell has gone")
	map.mesh_library.get_item_shapes(0)[0].size *= 0.5
	await ticks(1)
	expect_thickness(at(-5, 0.4, 0.3), at(9, 0.4, 0.3), 1, "after the item's shape has changed")


func test_meshes():
	var mesh = with(PrismMesh.new(), {size = Vector3(2, 2, 1)})
	var all = placements(true)
	for label in all:
		var instance = with(MeshInstance3D.new(), {mesh = mesh, transform = all[label][0]})
		instance.add_to_group("deadeye_meshes")
		instance.set_meta("deadeye_material", wood())
		add(instance)
		var stand_in = body("StaticBody", mesh.create_trimesh_shape(), {collision_layer = 2, transform = instance.transform})
		await ticks(2)
		var impacts = expect_as_the_engine(label, instance.position, 2, {mask = 1, engine_mask = 2})
		expect(impacts.all(func(impact): return impact.node == instance and impact.part == instance))
		stand_in.free()
		expect_thickness(instance.transform * at(-9), instance.transform * at(9), instance.basis.x.length(), label)
		instance.free()
