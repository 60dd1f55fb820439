extends "support/network_case.gd"
## Runs the samples of the manual's Godot pages.


## An instance of the sample that has this text.
func sample(page_name, text):
	var page = FileAccess.get_file_as_string(OS.get_environment("DEADEYE_ROOT").path_join("docs").path_join(page_name))
	var samples = RegEx.create_from_string("(?s)```gdscript\n(.*?)```").search_all(page)
	expect_equal(samples.size(), {"godot.md": 3, "godot_network.md": 3}[page_name])
	var source = samples.filter(func(found): return text in found.get_string(1))[0].get_string(1)
	var script = with(GDScript.new(), {source_code = source})
	expect_equal(script.reload(), OK)
	return script.new()


func add_body(kind, position, shape):
	var body = add(kind.new(), {position = position})
	add(CollisionShape3D.new(), {shape = shape}, body)
	return body


func test_the_grenade_comes_to_rest_and_catches_a_target():
	var world = add(DeadeyeWorld3D.new())
	add_body(StaticBody3D, Vector3(0, -1, 0), WorldBoundaryShape3D.new())
	var target = add_body(CharacterBody3D, Vector3(2, 0, -10), SphereShape3D.new())
	var rests = record(world.rested)
	var caught = []
	world.exploded.connect(func(_impact, victims): caught.append_array(victims))
	add(sample("godot.md", "grenade"))
	await ticks(190)
	expect_equal(rests.size(), 1)
	expect_equal(caught.map(func(victim): return victim.node), [target])


func test_the_rifle_goes_through_thin_planks_alone():
	var hits = record(add(DeadeyeWorld3D.new()).hit)
	var target = add_body(CharacterBody3D, Vector3(0, 0, -10), SphereShape3D.new())
	for thickness in [0.19, 0.21]:
		var plank = add_body(StaticBody3D, Vector3(0, 0, -5), with(BoxShape3D.new(), {size = Vector3(1, 1, thickness)}))
		add(sample("godot.md", "penetration"), {plank = plank})
		await ticks(3)
		expect_equal(hits[-1].node, target if thickness < 0.2 else plank)
		plank.free()


func test_the_rigid_body_passes_through_its_target():
	var body = sample("godot.md", "aim_body")
	add(CollisionShape3D.new(), {shape = SphereShape3D.new()}, body)
	add(body)
	var nearest = INF
	for tick in 150:
		var before = body.position
		await ticks(1)
		nearest = minf(nearest, Geometry3D.get_closest_point_to_segment(Vector3(25, 0, -10), before, body.position).distance_to(Vector3(25, 0, -10)))
	expect(nearest < 0.001, str(nearest))


func test_several_peers_play_in_one_process() -> void:
	var level: Node = with(Node3D.new(), {name = "Level"})
	for node: Node in [DeadeyeWorld3D.new(), DeadeyeNetwork3D.new()]:
		add(node, {name = node.get_class()}, level).owner = level
	var game := PackedScene.new()
	game.pack(level)
	level.free()
	var launcher: Node = add(sample("godot_network.md", "own_world_3d"), {game = game})
	var networks := launcher.find_children("*", "DeadeyeNetwork3D", true, false)
	var arrivals: Array = record(networks[0].peer_joined)
	await until(func() -> bool: return arrivals.size() == 2)
	expect_equal(networks.map(func(network: Node) -> bool: return network.has_joined), [false, true, true])
	launcher.free()


## The player turns round at full speed twice a second as it fires, and then stands still.
func steer_and_fire(movement):
	settings = {position_tolerance = 1.5}
	start_server()
	var client = await joined_client(add(Relay.new()).open(server.peer.host.get_local_port(), 1))
	for machine in machines:
		var player = with(sample("godot_network.md", "steer"), {name = "Player"})
		add(DeadeyeGun3D.new(), {name = "Gun", weapon = rifle}, player)
		add(DeadeyeSync3D.new(), {name = "Sync", movement = movement}, player).set_multiplayer_authority(client.id)
		machine.game.add_child(player)
	await ticks(SETTLED)
	var player = client.at("Player")
	var shots = record(server.at("Player/Gun").fired)
	client.at("Player/Gun").trigger = true
	for turn in 9:
		player.direction = Vector3.LEFT if turn % 2 else Vector3.RIGHT
		await ticks(30)
	player.direction = Vector3.ZERO
	client.at("Player/Gun").trigger = false
	# An error of prediction, which must be put right.
	player.position.z += 1
	await ticks(2 * SETTLED)
	expect_near(shots.size(), 45, 1)
	expect_equal(server.refusals, [])
	expect_near(server.at("Player").position.x, 2.5, 0.5)
	expect_near(player.position, server.at("Player").position, 0.02)
	expect_near(client.at("Player/Sync").server_position, server.at("Player").position, 0.002)
	expect_near(server.world.time - client.at("Player/Sync").server_time, 0.12, 0.08)


func test_the_server_moves_a_player():
	await steer_and_fire(Deadeye.MOVEMENT_SERVER)


func test_the_game_predicts_a_player():
	await steer_and_fire(Deadeye.MOVEMENT_GAME)
