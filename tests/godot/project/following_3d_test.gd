extends LevelCase
## The level keeps in step with the scene. Runs on both back ends.

const KINDS = ["StaticBody", "AnimatableBody", "CharacterBody"]


func turn(node, angle):
	node.rotation = Vector3(0, 0, angle) if is_3d else -angle


func grenade():
	return projectile({gravity_scale = 1.0, radius = 0.1 * metre, bounces = -1, restitution = 0.2, friction = 0.8, lifetime = 60})


## The id of a grenade that has come to rest on a floor whose top is at 0.
func resting_grenade(x = 0.0):
	var settled = record(world.rested)
	var id = world.spawn(grenade(), at(x, 0.15), at(0))
	await ticks(40)
	expect_equal(settled.size(), 1, "it settled")
	expect_near(world.get_projectile_position(id), at(x, 0.1), 0.01 * metre)
	return id


func height_of(id):
	return world.get_projectile_position(id).dot(at(0, 1)) / metre / metre


func test_bodies_that_move_and_turn():
	for kind in KINDS:
		for shape in [box(1, 3), hull(1, 3)]:
			var moved = body(kind, shape)
			moved.set("sync_to_physics", false)
			await ticks(2)
			for step in range(1, 4):
				moved.position = at(step * 0.25)
				await ticks(1)
				expect_face_at(step * 0.25 - 0.5, 0, kind)
			turn(moved, PI / 2)
			await ticks(1)
			expect_face_at(0.75 - 1.5, 0, kind)
			moved.free()


func test_a_falling_body_is_where_its_node_is():
	var falling = body("RigidBody", ball())
	await ticks(5)
	for i in 10:
		await get_tree().process_frame
		expect_near(world.cast(at(0, 5), at(0, -5)).position, falling.position + at(0, 0.5), 1e-4 * metre)
	expect(falling.position != at(0))


func test_a_body_meets_the_shot_that_it_crosses_within_a_tick():
	var hits = record(world.hit)
	var runner = body("CharacterBody", ball(0.1), {position = at(0, -0.3)})
	await ticks(2)
	world.spawn(projectile(), at(-1), at(120))
	runner.position = at(0, 0.3)
	await ticks(1)
	expect_equal(hits.map(func(impact): return impact.node), [runner])


func test_added_reparented_and_freed():
	await ticks(1)
	var wall = body("StaticBody", box())
	expect_equal(node_across(), wall, "at once")
	wall.position = at(0, 2)
	await ticks(1)
	expect_equal([node_across(), node_across(2)], [null, wall], "placed after it was added")
	var holder = add(make("Node"), {position = at(0, 3)})
	wall.reparent(holder, false)
	expect_equal([node_across(2), node_across(5)], [null, wall], "reparented")
	holder.position = at(0, 6)
	await ticks(1)
	var impact = across(8)
	expect_equal(impact.node, wall, "carried by its parent")
	holder.free()
	expect_equal([across(8), impact.node, impact.part], [null, null, null], "freed")


func test_shapes_that_come_change_and_go():
	for kind in KINDS:
		var changed = body(kind, box())
		var first = changed.get_child(0)
		await ticks(1)
		first.shape.size *= 2
		await ticks(1)
		expect_face_at(-1, 0, "resized")
		first.shape = hull(3, 1)
		await ticks(1)
		expect_face_at(-1.5, 0, "replaced")
		first.shape.points = hull(4, 1).points
		first.position = at(1)
		await ticks(1)
		expect_face_at(-1, 0, "given new points, and moved")
		var second = add(make("CollisionShape"), {shape = ball(), position = at(-4)}, changed)
		expect_equal(across().part, second, "added")
		second.disabled = true
		await ticks(1)
		expect_equal(across().part, first, "disabled")
		second.disabled = false
		await ticks(1)
		expect_equal(across().part, second, "enabled")
		second.free()
		expect_equal(across().part, first, "freed")
		changed.free()


func test_a_shape_that_is_filled_later():
	var shape = make("ConcavePolygonShape")
	body("StaticBody", shape)
	await ticks(2)
	expect_equal(across(), null)
	if is_3d:
		shape.set_faces(BoxMesh.new().get_faces())
	else:
		shape.segments = [at(-0.5, -1), at(-0.5, 1)]
	await ticks(1)
	expect_face_at(-0.5)


func test_rays_that_start_inside():
	for shape in [ball(), box(), hull()]:
		var wall = body("StaticBody", shape)
		var has_faces = "points" in shape
		expect_equal(world.cast(at(0), at(5)) != null, has_faces, "only faces are met from behind")
		wall.free()


func test_a_body_that_is_scaled():
	for shape in [ball(), box(), hull()]:
		var wall = body("StaticBody", shape)
		for factor in [2.0, 0.5]:
			await ticks(1)
			wall.scale = at(1, 1, 1).abs() / metre * factor
			await ticks(1)
			expect_face_at(-factor / 2)
		wall.free()


func test_layers():
	for kind in KINDS:
		var changed = body(kind, box(), {collision_layer = 2})
		await ticks(1)
		expect_equal([node_across(0, 1), node_across(0, 2)], [null, changed])
		changed.collision_layer = 1 << 31
		await ticks(1)
		expect_equal([node_across(0, 2), node_across(0, 1 << 31)], [null, changed])
		world.collision_mask = 1
		expect_equal(across(), null, "outside the world's mask")
		world.collision_mask = 0xFFFFFFFF
		expect_equal(node_across(), changed)
		changed.free()


func test_a_pooled_body_is_not_hit_until_it_is_back():
	var hits = record(world.hit)
	var pooled = body("CharacterBody", ball(0.1), {position = at(0, -0.3)})
	await ticks(2)
	pooled.process_mode = PROCESS_MODE_DISABLED
	await ticks(1)
	expect_equal(across(-0.3), null)
	world.spawn(projectile(), at(-1), at(120))
	with(pooled, {position = at(0, 0.3), process_mode = PROCESS_MODE_INHERIT})
	await ticks(1)
	expect_equal(hits, [], "on its way from the pool")
	expect_equal(node_across(0.3), pooled)


func test_groups():
	var holder = add(make("Node"))
	var wall = body("StaticBody", box(), {}, holder)
	var target = body("CharacterBody", box(), {position = at(0, 2)}, holder)
	expect_equal([across().is_wall, across(2).is_wall], [true, false])
	wall.add_to_group("deadeye_targets")
	holder.add_to_group("deadeye_walls")
	world.refresh(holder)
	expect_equal([across().is_wall, across(2).is_wall], [false, true], "the nearest group counts")
	target.get_child(0).add_to_group("deadeye_ignore")
	world.refresh(target)
	expect_equal([node_across(), node_across(2)], [wall, null], "an ignored shape")
	holder.add_to_group("deadeye_ignore")
	world.refresh(holder)
	expect_equal(across(), null)


func test_areas():
	var watcher = body("Area", box())
	var hurt_box = body("Area", box(), {position = at(0, 2)})
	hurt_box.add_to_group("deadeye_targets")
	expect_equal([node_across(), node_across(2)], [null, hurt_box])
	world.collide_with_areas = true
	expect_equal(node_across(), watcher)
	watcher.position = at(1)
	await ticks(1)
	expect_face_at(0.5)
	world.collide_with_areas = false
	expect_equal(across(), null)


func test_the_world_grows_with_a_shot_in_flight():
	var hits = record(world.hit)
	var far = body("StaticBody", hull(), {position = at(10, -2)})
	world.spawn(projectile(), at(0, -2), at(60))
	await ticks(2)
	var parts = []
	for i in 600:
		var made = body(KINDS[i % 2 * 2], hull() if i % 4 == 0 else box(), {position = at(0, i * 2)})
		parts.append(add(make("CollisionShape"), {shape = ball(), position = at(-2)}, made))
	await ticks(10)
	expect_equal(range(600).filter(func(i): return across(i * 2).part != parts[i]), [], "wrong parts")
	expect_equal(hits.map(func(impact): return impact.node), [far])


func test_checks_per_tick_and_refresh():
	var walls = range(40).map(func(i): return body("StaticBody", box(), {position = at(0, i * 2)}))
	world.checks_per_tick = 0
	await ticks(2)
	for wall in walls:
		wall.position += at(1)
	var count_noticed = func(): return range(40).filter(func(i): return across(i * 2).position.x > 0).size()
	await ticks(2)
	expect_equal(count_noticed.call(), 0)
	world.refresh(walls[0])
	expect_equal(count_noticed.call(), 1)
	world.checks_per_tick = 10
	await ticks(1)
	expect(count_noticed.call() in [10, 11], "%d after one tick" % count_noticed.call())
	await ticks(3)
	expect_equal(count_noticed.call(), 40)


func test_a_second_viewport():
	var viewport = add(SubViewport.new(), {own_world_3d = true})
	var other_world = add(make("DeadeyeWorld"), {}, viewport)
	var wall = body("StaticBody", box(), {}, viewport)
	expect_equal([node_across(), other_world.cast(at(-5), at(5)).node], [null, wall])
	wall.reparent(self)
	expect_equal([node_across(), other_world.cast(at(-5), at(5))], [wall, null])
	var sharing = with(SubViewport.new(), {world_2d = get_viewport().world_2d})
	wall.reparent(add(sharing))
	expect_equal(node_across(), wall, "in a viewport that shares the space")


func test_teleports():
	world.max_rewind = 0.5
	var hits = record(world.hit)
	var jumper = body("CharacterBody", ball(0.1))
	for is_told in [true, false]:
		var jump = 0.3 if is_told else 20.0
		jumper.position = at(0, -jump)
		await ticks(10)
		world.spawn(projectile(), at(-1), at(120))
		jumper.position = at(0, jump)
		if is_told:
			world.teleport(jumper)
		await ticks(1)
		expect_equal(hits, [])
		expect_equal(node_across(jump), jumper)
		expect_equal(across(-jump, 1, 0.1), null, "where it was")


func test_a_grenade_wakes_when_its_floor_goes():
	var removals = {
		freed = func(ground): ground.free(),
		disabled = func(ground): ground.get_child(0).disabled = true,
		pooled = func(ground): ground.process_mode = PROCESS_MODE_DISABLED,
		on_no_layer = func(ground): ground.collision_layer = 0,
		dropped = func(ground): ground.position += at(0, -5),
	}
	for label in removals:
		for shape in [box(4, 1, 4), hull(4, 1, 4)]:
			var ground = body("StaticBody", shape, {position = at(0, -0.5)})
			var id = await resting_grenade()
			removals[label].call(ground)
			await ticks(30)
			expect(height_of(id) < -0.8, "%s %s: it is at %s" % [label, shape, height_of(id)])
			world.clear()
			if is_instance_valid(ground):
				ground.free()


func test_a_grenade_rides_a_lift():
	for shape in [box(4, 1, 4), hull(4, 1, 4)]:
		var lift = body("AnimatableBody", shape, {position = at(0, -0.5), sync_to_physics = false})
		var id = await resting_grenade()
		for i in 60:
			lift.position += at(0.005, 0.01)
			await ticks(1)
		expect_near(world.get_projectile_position(id), at(0.3, 0.7), 0.02 * metre)
		world.clear()
		lift.free()


## Its hinge is upright, so in 2D it is seen from above.
func test_a_swinging_door_knocks_a_grenade():
	if is_3d:
		body("StaticBody", box(40, 1, 40), {position = at(0, -0.5)})
	var to_hinge = at(0, 0, -1) if is_3d else at(0, -1)
	for shape in [box(0.05, 3, 3), hull(0.05, 3, 3)]:
		var door = body("AnimatableBody", shape, {position = to_hinge * 2})
		door.get_child(0).position = -to_hinge * 1.5
		var swing = func(angle): door.rotation = Vector3(0, angle, 0) if is_3d else angle
		swing.call(-0.6)
		await ticks(2)
		var id = await resting_grenade() if is_3d else world.spawn(with(grenade(), {gravity_scale = 0.0}), at(0), at(0))
		var fastest = 0.0
		for i in 20:
			swing.call(-0.6 + i * 0.05)
			await ticks(1)
			fastest = maxf(fastest, world.get_projectile_velocity(id).x)
		# The door meets it at 6 m/s, and its restitution adds a fifth.
		expect_near(fastest, 7.2 * metre, 0.3 * metre)
		world.clear()
		door.free()


func test_the_nearest_material_counts():
	var holder = add(make("Node"))
	for shape in [box(), hull()]:
		var wall = body("StaticBody", shape, {}, holder)
		var routes = [
			func(material): holder.set_meta("deadeye_material", material),
			func(material): wall.set_meta("deadeye_material", material),
			func(material): wall.physics_material_override = material,
			func(material): shape.set_meta("deadeye_material", material),
			func(material): wall.get_child(0).set_meta("deadeye_material", material),
		]
		for route in routes:
			var material = wood()
			route.call(material)
			world.refresh(holder)
			expect_equal(across().surface, material)
		across().surface.resistance = 3
		await ticks(1)
		expect_thickness(at(-5), at(5), 3, "after its resistance has changed")
		wall.free()


func test_a_material_on_a_mesh():
	var material = wood()
	var paint = StandardMaterial3D.new() if is_3d else CanvasItemMaterial.new()
	paint.set_meta("deadeye_material", material)
	var routes = ["mesh", "material_override", "surface_material_override/0"] if is_3d else ["material"]
	for route in routes:
		var drawn = make("MeshInstance", {mesh = BoxMesh.new() if is_3d else QuadMesh.new()})
		(drawn.mesh if route == "mesh" else drawn).set("material" if route == "mesh" else route, paint)
		drawn.add_to_group("deadeye_meshes")
		add(drawn)
		expect_equal(across().surface, material, route)
		drawn.free()


func test_unsupported_shapes_and_nodes():
	var wall = body("StaticBody", make("SeparationRayShape"))
	var odd = add(SoftBody3D.new() if is_3d else TileMap.new(), {name = "Odd"})
	expect_equal(across(), null)
	expect_warning([str(wall.get_child(0).get_path()), "SeparationRayShape", "not supported"])
	expect_warning([str(odd.get_path()), "not supported"])
	odd.free()


func test_wrong_metadata():
	var wall = body("StaticBody", box())
	for wrong in ["wood", PhysicsMaterial.new()]:
		wall.set_meta("deadeye_material", wrong)
		world.refresh(wall)
		expect_equal(across().surface, null)
	expect_warning([str(wall.get_path()), "not a DeadeyeMaterial"])


func test_a_material_with_a_bad_bounce():
	var material = with(wood(), {overrides_bounce = true, bounce = 3.0})
	body("StaticBody", box(), {physics_material_override = material})
	expect_face_at(-0.5)
	expect_warning(["DeadeyeMaterial", "ignored"])


func test_hurt_boxes_are_the_parts_of_their_body():
	var enemy = body("CharacterBody", box(3, 9, 3))
	var areas = [0, 2].map(func(y): return body("Area", box(), {position = at(0, y)}, enemy))
	var behind = body("Area", box(), {position = at(1.2)}, enemy)
	for area in areas + [behind]:
		area.add_to_group("deadeye_targets")
	expect_equal([across().node, across().part, across(2).part, across(4)], [enemy, areas[0], areas[1], null])
	expect_equal(world.splash(at(0), 9 * metre).size(), 1)
	expect_equal(world.hitscan(projectile({pierce = 5}), at(-9), at(9)).size(), 1)
	areas[1].position = at(-1, 2)
	areas[0].get_child(0).disabled = true
	await ticks(1)
	expect_face_at(-1.5, 2)
	expect_equal(across().part, behind)
	for area in areas + [behind]:
		area.free()
	expect_equal(across(4).part, enemy.get_child(0))
