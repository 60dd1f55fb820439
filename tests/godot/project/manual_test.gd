extends Case
## Runs the samples of docs/godot.md.


func sample(number):
	var page = FileAccess.get_file_as_string(OS.get_environment("DEADEYE_ROOT").path_join("docs/godot.md"))
	var samples = RegEx.create_from_string("(?s)```gdscript\n(.*?)```").search_all(page)
	expect_equal(samples.size(), 2)
	var script = with(GDScript.new(), {source_code = samples[number].get_string(1)})
	expect_equal(script.reload(), OK)
	return script.new()


func test_the_grenade_catches_a_target():
	var world = add(DeadeyeWorld3D.new())
	var target = add(CharacterBody3D.new(), {position = Vector3(2, -19.6, -30)})
	add(CollisionShape3D.new(), {shape = SphereShape3D.new()}, target)
	var caught = []
	world.exploded.connect(func(_impact, victims): caught.append_array(victims))
	add(sample(0))
	await ticks(130)
	expect_equal(caught.map(func(victim): return victim.node), [target])


func test_the_rigid_body_passes_through_its_target():
	var body = sample(1)
	add(CollisionShape3D.new(), {shape = SphereShape3D.new()}, body)
	add(body)
	var nearest = INF
	for tick in 150:
		var before = body.position
		await ticks(1)
		nearest = minf(nearest, Geometry3D.get_closest_point_to_segment(Vector3(25, 0, -10), before, body.position).distance_to(Vector3(25, 0, -10)))
	expect(nearest < 0.001, str(nearest))
