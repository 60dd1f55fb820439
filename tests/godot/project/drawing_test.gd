extends Case


func drawn(world, type, index = 0):
	var multimesh = world.get_multimesh_instance(type).multimesh
	var stride = multimesh.buffer.size() / multimesh.instance_count
	return multimesh.buffer.slice(index * stride, (index + 1) * stride)


func transform_of(row):
	var basis = Basis(Vector3(row[0], row[4], row[8]), Vector3(row[1], row[5], row[9]), Vector3(row[2], row[6], row[10]))
	return Transform3D(basis, Vector3(row[3], row[7], row[11]))


func test_a_projectile_is_drawn_between_two_ticks_and_faces_its_way():
	var world = add(DeadeyeWorld3D.new(), {auto_advance = false, position = Vector3(5, 5, 5)})
	var type = with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0, scale = 2.0, material = ShaderMaterial.new()})
	var velocity = Vector3(30, 10, -20)
	world.spawn(type, Vector3.ONE, velocity)
	world.advance(0.1)
	world.advance(0.1)
	for fraction in [0.0, 0.25, 1.0]:
		world.draw_projectiles(fraction)
		var shown = transform_of(drawn(world, type))
		expect_near(shown.origin, Vector3.ONE + velocity * 0.1 * (1 + fraction), 1e-5)
		expect(shown.basis.is_equal_approx(Basis.looking_at(velocity).scaled(Vector3.ONE * 2)))
		expect_near(drawn(world, type)[12], 0.1 * (1 + fraction), 1e-6, "its age")
		expect(world.get_multimesh_instance(type).multimesh.custom_aabb.has_point(shown.origin))
	expect_equal(world.get_multimesh_instance(type).global_transform, Transform3D.IDENTITY)


func test_frames_between_ticks_show_even_steps():
	Engine.physics_ticks_per_second = 20
	var world = add(DeadeyeWorld2D.new(), {position = Vector2(7, 9), rotation = 1.0})
	var type = with(DeadeyeProjectileType2D.new(), {gravity_scale = 0.0})
	world.spawn(type, Vector2.ZERO, Vector2(600, 0))
	await ticks(5)
	var places = []
	for frame in 12:
		await get_tree().process_frame
		places.append(drawn(world, type)[3])
	Engine.physics_ticks_per_second = 60
	expect(world.get_multimesh_instance(type).global_transform.is_equal_approx(Transform2D.IDENTITY))
	for i in range(1, places.size()):
		expect_near(places[i] - places[i - 1], 10.0, 0.01)


func test_each_type_draws_just_its_own_as_they_come_and_go():
	var world = add(DeadeyeWorld3D.new(), {auto_advance = false})
	var types = [DeadeyeProjectileType3D.new(), DeadeyeProjectileType3D.new()]
	var ids = range(1000).map(func(i): return world.spawn(types[i % 2], Vector3(i, 0, 0), Vector3.ZERO))
	world.advance(0.01)
	for kept in [1000, 10, 0]:
		ids.slice(kept).map(world.remove_projectile)
		world.draw_projectiles()
		for which in 2:
			var count = world.get_multimesh_instance(types[which]).multimesh.visible_instance_count
			var places = range(count).map(func(i): return roundi(drawn(world, types[which], i)[3]))
			places.sort()
			expect_equal(places, range(which, kept, 2))
	expect_equal(world.get_child_count(), 0, "children that scripts see")


func test_a_stuck_arrow_keeps_its_heading_on_a_wall_that_moves():
	var world = add(DeadeyeWorld3D.new())
	var wall = add(StaticBody3D.new(), {position = Vector3(0, 0, -3)})
	add(CollisionShape3D.new(), {shape = BoxShape3D.new()}, wall)
	var type = with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0, sticks_to_walls = true})
	var hits = record(world.hit)
	world.spawn(type, Vector3.ZERO, Vector3(0, 0, -60))
	await ticks(10)
	for tick in 10:
		wall.position.x += 0.1
		await ticks(1)
	world.draw_projectiles()
	expect_near(transform_of(drawn(world, type)).origin, Vector3(1, 0, -2.5), 1e-3)
	expect_near(transform_of(drawn(world, type)).basis.z, Vector3.BACK, 1e-6)
	expect_equal(hits.size(), 1)


func test_an_arrow_turns_again_once_it_is_loose() -> void:
	var world: DeadeyeWorld3D = add(DeadeyeWorld3D.new())
	var wall: StaticBody3D = add(StaticBody3D.new(), {position = Vector3(0, 0, -3)})
	add(CollisionShape3D.new(), {shape = BoxShape3D.new()}, wall)
	var type: DeadeyeProjectileType3D = with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0, sticks_to_walls = true})
	var id := world.spawn(type, Vector3.ZERO, Vector3(0, 0, -60))
	await ticks(10)
	for velocity: Vector3 in [Vector3(3, 0, 4), Vector3.ZERO]:
		world.redirect_projectile(id, velocity)
		await ticks(3)
		expect_near(transform_of(drawn(world, type)).basis.z, Vector3(-0.6, 0, -0.8), 1e-6, "at %s" % velocity)


func test_a_new_look_and_hiding_take_effect_at_once():
	var world = add(DeadeyeWorld3D.new())
	var type = DeadeyeProjectileType3D.new()
	world.spawn(type, Vector3.ZERO, Vector3.ONE)
	await ticks(2)
	type.mesh = BoxMesh.new()
	await ticks(1)
	var multimesh = world.get_multimesh_instance(type).multimesh
	expect_equal([multimesh.mesh, multimesh.visible_instance_count], [type.mesh, 1])
	type.visible = false
	await ticks(1)
	expect_equal(world.get_multimesh_instance(type).multimesh.instance_count, 0)


func test_a_bullet_stands_still_while_time_does():
	Engine.physics_ticks_per_second = 25
	var world = add(DeadeyeWorld3D.new())
	var type = DeadeyeProjectileType3D.new()
	world.spawn(type, Vector3.ZERO, Vector3(60, 0, 0))
	await ticks(5)
	Engine.time_scale = 0.0
	await ticks(3)
	var places = {}
	for frame in 12:
		await get_tree().process_frame
		places[drawn(world, type)[3]] = true
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = 60
	expect_equal(places.size(), 1)
