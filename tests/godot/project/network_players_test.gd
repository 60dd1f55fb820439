extends "support/network_case.gd"
## Movement, values, ammunition and the rules of a networked player.

const HIT = "Player hit Target/Ball"


func expect_all_hit(client, count):
	expect_equal(client.shots.size(), count, "shots")
	expect_equal(server.hits.count(HIT), count, "hits")
	expect_equal(client.confirmed, server.hits)
	expect_equal(server.refusals + client.refusals, [])


## The player strafes at up to 5 m/s on these machines, by the server's clock, and fires for five seconds.
func strafe_and_fire(movement, moves_on_server, moves_on_client):
	var client = await start_duel({movement = movement})
	var start = server.world.time + 0.5
	for machine in ([server] if moves_on_server else []) + ([client] if moves_on_client else []):
		var player = machine.at("Player")
		machine.each_tick(player, func(_time): player.position.x = 2.5 - 2.5 * cos(2 * maxf(machine.world.time - start, 0)))
	client.each_tick(client.game, func(_time): client.at("Player/Gun0").look_at(client.at("Target").position))
	var places = []
	client.each_tick(client.game, func(_time): places.append([server.at("Player").position.x, client.at("Player").position.x]))
	await ticks(30)
	await hold_trigger(client.at("Player/Gun0"), 297)
	expect_all_hit(client, 50)
	for side in 2:
		expect_near(places.map(func(pair): return pair[side]).max(), 5.0, 0.25, "the far end of its path")
	return places.map(func(pair): return absf(pair[0] - pair[1])).max()


func test_the_owner_moves_its_player():
	expect(await strafe_and_fire(Deadeye.MOVEMENT_OWNER, false, true) < 1.25, "the server is under 0.25 s behind")


func test_the_server_moves_a_player():
	var gap = await strafe_and_fire(Deadeye.MOVEMENT_SERVER, true, false)
	expect(gap < 0.45, "it is predicted to be nearer than the delay alone would leave it: %s" % gap)


func test_the_game_predicts_a_player():
	await strafe_and_fire(Deadeye.MOVEMENT_GAME, true, true)


func test_a_shot_from_where_the_server_has_no_player_is_refused():
	var client = await start_duel({movement = Deadeye.MOVEMENT_GAME})
	client.at("Player").position.z = -3
	await hold_trigger(client.at("Player/Gun0"), 1)
	expect_equal(server.at("Player").position, Vector3.ZERO)
	expect_equal(client.refusals, [Deadeye.REFUSAL_POSITION])
	expect_equal(client.withdrawn, [HIT])
	expect_equal(server.hits, [])


func test_teleports_are_not_smoothed():
	var client = await start_duel()
	var seen = {}
	var watch = func(_time):
		for machine in machines:
			for entity in ["Player", "Target"]:
				seen[snappedf(machine.at(entity).position.x, 0.01)] = true
	client.each_tick(client.game, watch)
	server.at("Player/Sync").teleport(Vector3(1, 0, 0))
	server.at("Target/Sync").teleport(Vector3(1, 0, -10))
	await ticks(SETTLED)
	expect_equal(seen.size(), 2, str(seen.keys()))
	expect_near(client.at("Player").position, Vector3(1, 0, 0), 0.002)
	client.at("Player").position.z = 0.2
	await hold_trigger(client.at("Player/Gun0"), 1)
	expect_near(server.at("Player").position, Vector3(1, 0, 0.2), 0.002, "it goes on from there")
	expect_all_hit(client, 1)
	client.at("Player/Sync").teleport(Vector3.ZERO)
	expect_warning(["Player/Sync", "only the server"])


func test_a_player_respawns_as_a_new_node():
	rifle.magazine = 5
	rifle.reserve = 0
	var client = await start_duel()
	for life in 3:
		await hold_trigger(client.at("Player/Gun0"), 60)
		expect_all_hit(client, 5 * (life + 1))
		# The client hears of it later. The second time the node has been teleported, and so counts its jumps from 1.
		var place = Vector3(0, 0, life + 1)
		for machine in machines:
			machine.at("Player").free()
			machine.add_entity("Player", place, client.id, weapons)
			await ticks(6)
		await ticks(SETTLED)
		for machine in machines:
			expect_near(machine.at("Player").position, place, 0.002)
		server.at("Player/Sync").teleport(Vector3.ZERO)
		await ticks(SETTLED)


func test_a_bot_respawns_as_a_new_node():
	var client = await start_duel()
	var seen = {}
	client.each_tick(client.game, func(_time): seen[snappedf(client.at("Target").position.x, 0.01)] = true)
	server.at("Target").free()
	server.add_entity("Target", Vector3(2, 0, -10))
	await ticks(SETTLED)
	expect_equal(seen.keys(), [0.0, 2.0], "it does not slide there")


func test_the_server_gives_ammunition():
	with(rifle, {magazine = 4, reserve = 0, reload_time = 0.3, auto_reload = true})
	var client = await start_duel()
	var gun = client.at("Player/Gun0")
	await hold_trigger(gun, 60)
	expect_all_hit(client, 4)
	server.at("Player/Gun0").add_ammo(6)
	await ticks(SETTLED)
	expect_equal(gun.loaded + gun.reserve, 6)
	await hold_trigger(gun, 120)
	expect_all_hit(client, 10)
	server.at("Player/Gun0").refill()
	server.at("Player/Gun0").add_ammo(3)
	await ticks(SETTLED)
	await hold_trigger(gun, 120)
	expect_all_hit(client, 17)

	gun.refill()
	expect_warning(["Player/Gun0", "only the server"])
	gun.loaded = 1
	await hold_trigger(gun, 1)
	expect_equal(client.refusals, [Deadeye.REFUSAL_AMMUNITION])


func test_a_refill_in_the_middle_of_a_burst():
	with(rifle, {magazine = 10, reserve = 0})
	var client = await start_duel()
	client.at("Player/Gun0").trigger = true
	await ticks(30)
	server.at("Player/Gun0").refill()
	await ticks(120 + SETTLED)
	expect(client.shots.size() > 15)
	expect_all_hit(client, client.shots.size())


func test_ammunition_that_is_given_before_the_client_has_joined():
	with(rifle, {magazine = 2, reserve = 0, reload_time = 0.1, auto_reload = true})
	start_server()
	var client = await start_client()
	add_duel(machines, client)
	server.at("Player/Gun0").add_ammo(3)
	await ticks(2 * SETTLED)
	await hold_trigger(client.at("Player/Gun0"), 120)
	expect_all_hit(client, 5)


func test_switching_weapons():
	var shotgun = with(rifle.duplicate(), {pellets = 3, interval = 0.5})
	weapons.append(shotgun)
	var client = await start_duel()
	await hold_trigger(client.at("Player/Gun0"), 1)
	await hold_trigger(client.at("Player/Gun1"), 1)
	expect_equal(server.hits.size(), 4)
	for machine in machines:
		machine.at("Player/Gun0").weapon = shotgun
	await hold_trigger(client.at("Player/Gun0"), 1)
	expect_equal([server.hits.size(), client.confirmed.size(), server.refusals], [7, 7, []])

	client.at("Player/Gun0").weapon = rifle
	await hold_trigger(client.at("Player/Gun0"), 1)
	expect_equal(client.refusals, [Deadeye.REFUSAL_WRONG_WEAPON])
	client.at("Player/Gun0").weapon = rifle.duplicate()
	await hold_trigger(client.at("Player/Gun0"), 1)
	expect_warning(["Player/Gun0", "not among the weapons"])


func test_a_player_who_fires_before_it_hears_that_it_cannot():
	var client = await start_duel()
	server.at("Player/Sync").can_fire = false
	await hold_trigger(client.at("Player/Gun0"), 1)
	expect_equal([server.refusals, client.refusals], [[Deadeye.REFUSAL_CANNOT_FIRE], [Deadeye.REFUSAL_CANNOT_FIRE]])
	expect_equal([server.hits, client.predicted, client.withdrawn], [[], [HIT], [HIT]])
	server.at("Player/Sync").can_fire = true
	await ticks(SETTLED)
	await hold_trigger(client.at("Player/Gun0"), 1)
	expect_equal(client.confirmed, [HIT])


func test_a_gun_that_fires_too_fast_is_refused():
	var client = await start_duel()
	var gun = client.at("Player/Gun0")
	# A gun forgets its last shot when it is given a weapon.
	for i in 60:
		gun.weapon = null
		gun.weapon = rifle
		gun.fire()
		await ticks(2)
	await ticks(SETTLED)
	expect_equal(client.shots.size(), 60)
	expect(server.hits.size() in range(1, 22), "two seconds allow 21 shots, not %d" % server.hits.size())
	expect_equal(client.refusals.count(Deadeye.REFUSAL_FIRE_RATE), 60 - server.hits.size())


func test_hidden_entities():
	var client = await start_duel()
	add_everywhere("Spy", Vector3(0, 0, -5), 1, [rifle])
	await ticks(SETTLED)
	var changes = record(client.at("Spy/Sync").presence_changed)
	server.at("Spy/Sync").set_visibility_for(client.id, false)
	await ticks(SETTLED)
	server.at("Spy/Sync").teleport(Vector3(3, 0, -5))
	await hold_trigger(server.at("Spy/Gun0"), 1)
	expect_equal([client.at("Spy").visible, client.at("Spy/Sync").present, client.shots], [false, false, []])
	expect_near(client.at("Spy").position.x, 0, 0.002)
	await hold_trigger(client.at("Player/Gun0"), 1)
	expect_equal(client.hits, [HIT], "where it last stood, it stops no shot")

	server.at("Spy/Sync").set_visibility_for(client.id, true)
	await ticks(SETTLED)
	expect(client.at("Spy").visible)
	expect_near(client.at("Spy").position.x, 3, 0.002)
	server.at("Spy/Sync").visibility_range = 4
	await ticks(SETTLED)
	expect_equal(changes, [false, true, false])


func test_values_reach_the_server_and_other_clients():
	start_server()
	var client = await joined_client()
	var watcher = await joined_client()
	var lists = {numbers = ["Gun0:position:y"], angles = ["Gun0:rotation:x"], states = ["Gun0:visible", "collision_mask"]}
	add_duel(machines, client, lists)
	await ticks(SETTLED)
	with(client.at("Player/Gun0"), {position = Vector3(0, 0.3, 0), rotation = Vector3(-0.7, 0, 0), visible = false})
	with(client.at("Player"), {collision_mask = 77, rotation = Vector3(0, 2, 0)})
	var masks = {}
	watcher.each_tick(watcher.game, func(_time): masks[watcher.at("Player").collision_mask] = true)
	await ticks(SETTLED)
	for machine in machines:
		expect_near(machine.at("Player/Gun0").position.y, 0.3, 0.005)
		expect_near(machine.at("Player/Gun0").rotation.x, -0.7, 0.005)
		expect_near(machine.at("Player").rotation.y, 2, 0.005)
		expect(not machine.at("Player/Gun0").visible)
	expect_equal(masks.keys(), [1, 77], "a state is not interpolated")
	server.at("Target/Sync").numbers = ["no_such_thing"]
	await ticks(5)
	expect_warning(["Target/Sync", "no_such_thing"])


func test_a_player_who_stands_still_or_jumps_about():
	var client = await start_duel()
	await ticks(600)
	for distance in [0.0, 30.0, 0.0]:
		client.at("Player").position.z = distance
		await hold_trigger(client.at("Player/Gun0"), 1)
	expect_all_hit(client, 3)


func test_a_player_who_fires_through_a_teleport_and_a_stun():
	rifle.magazine = 20
	rifle.reload_time = 0.5
	rifle.auto_reload = true
	var client = await start_duel()
	client.at("Player/Gun0").trigger = true
	await ticks(30)
	server.at("Player/Sync").teleport(Vector3(0, 0, 5))
	server.at("Player/Sync").can_fire = false
	await ticks(30)
	server.at("Player/Sync").can_fire = true
	await ticks(30)
	expect_near(server.refusals.count(Deadeye.REFUSAL_CANNOT_FIRE), 2, 1, "shots in the round trip before it hears")
	expect_equal(server.refusals.count(Deadeye.REFUSAL_CANNOT_FIRE), server.refusals.size())
	server.refusals.clear()
	await hold_trigger(client.at("Player/Gun0"), 300)
	expect_equal(server.refusals, [], "a refusal is not held against later shots")


func test_a_moving_shooter_with_bloom_and_inherited_velocity():
	with(rifle, {spread = with(DeadeyeSpread.new(), {half_angle = 0.001}), spread_per_speed = 0.002, bloom_per_shot = 0.002})
	with(rifle, {max_bloom = 0.01, bloom_recovery = 0.01})
	var dart = with(DeadeyeProjectileType3D.new(), {lifetime = 0.5})
	weapons.append(with(rifle.duplicate(), {hitscan = false, speed = 30.0, inherit = 1.0, projectile = dart}))
	var client = await start_duel()
	var player = client.at("Player")
	client.each_tick(player, func(time): player.position.x = pingpong(6 * time, 2.3))
	client.at("Player/Gun1").trigger = true
	await hold_trigger(client.at("Player/Gun0"), 600)
	await hold_trigger(client.at("Player/Gun1"), 1)
	expect(server.shots.size() > 200)
	expect_equal(server.refusals, [])


func test_changing_stance_while_firing():
	rifle.spread = with(DeadeyeSpread.new(), {half_angle = 0.02})
	var client = await start_duel({numbers = ["Gun0:stance"]})
	var gun = client.at("Player/Gun0")
	client.each_tick(gun, func(time): gun.stance = 0.3 if fmod(time, 0.9) > 0.45 else 1.0)
	await hold_trigger(gun, 297)
	expect_all_hit(client, 50)


func test_a_2d_player_that_flips_is_flipped_everywhere_and_never_spins():
	is_2d = true
	start_server()
	var clients = [await joined_client(), await joined_client()]
	add_everywhere("Player", Vector2.ZERO, clients[0].id, [rifle])
	await ticks(SETTLED)
	for facing in [-1.0, 1.0]:
		clients[0].at("Player").transform = Transform2D(Vector2(facing, 0), Vector2.DOWN, Vector2.ZERO)
		for tick in SETTLED:
			await ticks(1)
			for machine in machines:
				expect_near(machine.at("Player").transform.y, Vector2.DOWN, 0.05)
		for machine in machines:
			expect_near(machine.at("Player").transform.x, Vector2(facing, 0), 0.01)
