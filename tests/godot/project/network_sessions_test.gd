extends "support/network_case.gd"
## Joining, leaving and changing scene.


func _init():
	var slow = with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0, lifetime = 10.0})
	weapons.append(with(DeadeyeWeapon.new(), {speed = 0.1, projectile = slow}))


func expect_it_plays(client):
	await until(func(): return client.network.has_joined)
	await ticks(SETTLED)
	server.hits.clear()
	client.confirmed.clear()
	await hold_trigger(client.at("Player/Gun0"), 15)
	expect_equal(server.hits.count("Player hit Target/Ball"), 3)
	expect_equal(client.confirmed, server.hits)
	expect_equal(server.refusals, [])
	expect_near(client.world.time, server.world.time, 0.05, "clocks")


func expect_failure(client, reason):
	var failures_to_join = record(client.network.join_failed)
	var joins = record(server.network.peer_joined)
	await ticks(2 * SETTLED)
	expect_equal([client.network.has_joined, failures_to_join, joins], [false, [reason], []])


## A client that has a projectile in the air, and is firing.
func start_fight():
	var client = await start_duel()
	await hold_trigger(client.at("Player/Gun1"), 1)
	expect_equal([server.world.projectile_count, client.world.projectile_count], [1, 1])
	client.at("Player/Gun0").trigger = true
	await ticks(20)
	return client


func test_joining_late():
	start_server()
	await ticks(1)
	for minute in 60:
		server.world.advance(60)
	var client = await start_client()
	add_duel(machines, client)
	await expect_it_plays(client)
	expect(client.world.time > 3600)
	expect_equal(client.joins, 1)


func test_leaving_and_coming_back():
	var client = await start_fight()
	client.peer.close()
	await until(func(): return server.api.get_peers().is_empty())
	await ticks(5)
	expect(not client.network.has_joined)
	client.at("Player/Gun0").trigger = false
	client.join(server.peer.host.get_local_port())
	for machine in machines:
		machine.at("Player").set_multiplayer_authority(client.id)
	await expect_it_plays(client)
	expect_equal(client.joins, 2)


func test_a_client_plays_on_offline_when_the_server_closes():
	var client = await start_fight()
	server.peer.close()
	await until(func(): return not client.network.has_joined)
	client.hits.clear()
	await ticks(30)
	expect(client.hits.size() >= 4)


func test_a_local_shot_names_this_peer_and_then_the_server_once_offline() -> void:
	var client: Machine = await start_duel()
	var peer_of_a_cast := func() -> int: return client.world.cast(Vector3(0, 0, -5), Vector3(0, 0, -20)).shooter_peer
	expect_equal(peer_of_a_cast.call(), client.id)
	server.peer.close()
	await until(func() -> bool: return not client.network.has_joined)
	expect_equal(peer_of_a_cast.call(), 1)


func test_a_client_becomes_the_server_in_the_same_scene() -> void:
	weapons[1].speed = 50.0
	var heir: Machine = await start_duel()
	server.peer.close()
	await until(func() -> bool: return not heir.network.has_joined)
	server = heir
	server.host()
	var client: Machine = await joined_client()
	add_duel([client], client)
	server.at("Player").set_multiplayer_authority(client.id)
	await expect_it_plays(client)
	server.hits.clear()
	await hold_trigger(client.at("Player/Gun1"), 1)
	expect_equal(server.hits, ["Player hit Target/Ball"], "a projectile")


func test_the_server_changes_scene():
	var client = await start_fight()
	server.unload_scene()
	await ticks(30)
	client.at("Player/Gun0").trigger = false
	server.load_scene()
	add_duel([server], client)
	await until(func(): return client.joins == 2)
	await expect_it_plays(client)


func test_the_server_changes_scene_at_any_moment_of_a_join():
	start_server()
	var client = await start_client()
	for wait in range(18, 50, 4):
		client.unload_scene()
		client.load_scene()
		await ticks(wait)
		server.unload_scene()
		await ticks(8)
		server.load_scene()
		await ticks(SETTLED)
		await until(func(): return client.network.has_joined)
	add_duel(machines, client)
	await expect_it_plays(client)


func test_a_client_changes_scene():
	var client = await start_fight()
	client.game.free()
	await ticks(30)
	expect_warning(["Game/World", "in flight"])
	client.load_scene()
	add_duel([client], client)
	await expect_it_plays(client)


func test_a_player_stays_put_when_its_client_loads_the_scene_again():
	var client = await start_duel()
	client.unload_scene()
	server.at("Player/Sync").teleport(Vector3(0, 0, 3))
	client.load_scene()
	add_duel([client], client)
	await expect_it_plays(client)
	for machine in machines:
		expect_near(machine.at("Player").position, Vector3(0, 0, 3), 0.002)


func test_a_node_may_be_freed_from_its_own_signal():
	var client = await start_duel()
	server.world.hit.connect(func(_impact): server.at("Player").free(), CONNECT_ONE_SHOT)
	client.network.hit_confirmed.connect(func(_impact): client.network.queue_free(), CONNECT_ONE_SHOT)
	await hold_trigger(client.at("Player/Gun0"), 30)
	expect_equal(server.hits.size(), 1)


func test_other_weapons_cannot_join():
	start_server()
	var client = await start_client({weapons = [with(rifle.duplicate(), {interval = 0.01}), weapons[1]]})
	await expect_failure(client, Deadeye.JOIN_FAILURE_MISMATCH)
	expect_warning(["Game/Network", "other weapons"])


func test_another_max_entities_cannot_join():
	start_server()
	await expect_failure(await start_client({settings = BAD_LINK.merged({max_entities = 9})}), Deadeye.JOIN_FAILURE_MISMATCH)
	expect_warning(["Game/Network", "max_entities"])


func test_the_server_hears_who_joins_and_leaves():
	start_server()
	var joins = record(server.network.peer_joined)
	var leaves = record(server.network.peer_left)
	var client = await joined_client()
	await ticks(SETTLED)
	expect_equal([joins, leaves], [[client.id], []])
	client.unload_scene()
	await ticks(10)
	expect_equal([joins, leaves], [[client.id], [client.id]])


func test_a_full_server():
	start_server({settings = {max_clients = 1}})
	await joined_client()
	await ticks(SETTLED)
	await expect_failure(await start_client(), Deadeye.JOIN_FAILURE_FULL)
	expect_warning(["Game/Network", "max_clients"])
	expect_warning(["Game/Network", "it is full"])


func test_a_server_with_no_network_node():
	start_server()
	server.unload_scene()
	var client = await start_client()
	await ticks(21 * 60)
	expect_warning(["Game/Network", "no such node"])
	server.load_scene()
	add_duel(machines, client)
	await expect_it_plays(client)


func test_other_packets_do_no_harm():
	var client = await start_duel()
	var last = {}
	server.api.peer_packet.connect(func(_sender, packet): last.packet = packet)
	await ticks(10)
	client.api.send_bytes("A message of the game's own".to_utf8_buffer(), 1)
	for size in range(1, last.packet.size()):
		client.api.send_bytes(last.packet.slice(0, size), 1)
	await expect_it_plays(client)


func test_either_side_may_stall():
	var client = await start_duel()
	for machine in machines:
		for count in [20, 300]:
			machine.game.process_mode = PROCESS_MODE_DISABLED
			await ticks(count)
			machine.game.process_mode = PROCESS_MODE_INHERIT
			await ticks(3 * SETTLED)
			await expect_it_plays(client)


func test_the_link_changes_during_a_game():
	settings = {}
	var client = await start_duel()
	for delay in [0.1, 0.0]:
		for machine in machines:
			machine.network.simulated_delay = delay
		await ticks(3 * SETTLED)
		server.hits.clear()
		await hold_trigger(client.at("Player/Gun0"), 15)
		expect_equal([server.hits.size(), server.refusals], [3, []])


func test_the_server_changes_scene_within_a_tick():
	var client = await start_fight()
	client.at("Player/Gun0").trigger = false
	server.unload_scene()
	server.load_scene()
	add_duel([server], client)
	await until(func(): return client.joins == 2)
	await expect_it_plays(client)


func test_joining_again_is_no_way_to_reload():
	with(rifle, {magazine = 3, reserve = 2, reload_time = 0.1})
	var client = await start_duel()
	for visit in 3:
		await hold_trigger(client.at("Player/Gun0"), 10)
		client.game.remove_child(client.network)
		await ticks(20)
		client.game.add_child(client.network)
		await until(func(): return client.network.has_joined)
		await ticks(SETTLED)
	expect_equal([server.hits.size(), server.refusals], [5, []])


func test_a_setter_of_a_synced_value_may_free_the_scene():
	var script = with(GDScript.new(), {source_code = "extends Node\nvar level := 0.0:\n\tset(new):\n\t\tlevel = new\n\t\tif new > 0.5 and not multiplayer.is_server():\n\t\t\tget_node('../../Network').free()\n\t\t\tget_node('../../World').free()\n\t\t\tget_node('../Sync').free()\n"})
	script.reload()
	var client = await start_duel()
	for machine in machines:
		add(script.new(), {name = "Dial"}, machine.at("Target"))
		machine.at("Target/Sync").numbers = ["Dial:level"]
		machine.add_entity("Later", Vector3.ONE)
	server.at("Target/Dial").level = 1.0
	await ticks(SETTLED)
	expect(not is_instance_valid(client.world))


func test_what_is_local_stays_so_on_a_client():
	start_server()
	var client = await start_client()
	var type = with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0})
	client.world.get_multimesh_instance(type).layers = 4
	await until(func(): return client.network.has_joined)
	add_duel(machines, client)
	await ticks(SETTLED)
	client.world.redirect_projectile(client.world.spawn(type, Vector3.ZERO, Vector3.UP), Vector3(0, 0, -60), client.at("Player"))
	await ticks(SETTLED)
	expect_equal([client.hits.size(), server.hits.size(), client.world.get_multimesh_instance(type).layers], [1, 0, 4])
