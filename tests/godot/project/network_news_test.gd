extends "support/watched_duel_case.gd"
## What each peer is told of the others' shots, projectiles and reloads.

const WALL_SIZE = Vector3(40, 9, 0.1)


func launcher(of_weapon = {}, of_projectile = {}):
	var type = with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0, lifetime = 3.0, blast_radius = 1.0})
	return with(with(DeadeyeWeapon.new(), {speed = 2.0, projectile = with(type, of_projectile)}), of_weapon)


## For each machine in turn, the first arguments of a signal of the Player's gun.
func record_on_guns(signal_name):
	return record_everywhere("Player/Gun0", signal_name)


func values_of(impacts, property):
	return impacts.map(func(impact): return impact.get(property))


func test_a_running_victim_sees_the_hitscans_that_hit_it():
	rifle.projectile = with(DeadeyeProjectileType3D.new(), {penetration = 1.0})
	await start_watched_duel()
	add_wall("Plank", Vector3(0, 0, -5), WALL_SIZE, with(DeadeyeMaterial.new(), {penetrable = true}))
	add_wall("Back", Vector3(0, 0, -15), WALL_SIZE)
	watcher.each_tick(watcher.game, func(time): watcher.at("Target").position.x = 4 * sin(2 * time))
	shooter.each_tick(shooter.game, func(_time): shooter.at("Player").look_at(shooter.at("Target").position))
	var shots = record_on_guns("fired")
	var hits = record_on_guns("hit")
	await ticks(SETTLED)
	await hold_trigger(shooter.at("Player/Gun0"), 117)
	expect_equal(server.hits.count("Player hit Target/Ball"), 20)
	expect_equal(watcher.hits, server.hits)
	expect_equal(values_of(hits[2], "is_final"), values_of(hits[0], "is_final"))
	for i in 20:
		expect_near(shots[2][i].ends[0], shots[0][i].ends[0], 0.002)
		expect_near(hits[2][2 * i + 1].velocity, hits[0][2 * i + 1].velocity, 0.01)


func test_piercing_shots_have_the_same_last_hit_in_every_signal():
	var piercing = with(DeadeyeProjectileType3D.new(), {pierce = 1, gravity_scale = 0.0})
	weapons = [with(rifle, {projectile = piercing}), with(DeadeyeWeapon.new(), {projectile = piercing})]
	await start_watched_duel()
	add_everywhere("Second", Vector3(0, 0, -12))
	add_everywhere("Third", Vector3(0, 0, -14))
	await ticks(SETTLED)
	var lists = machines.map(func(machine): return record(machine.world.hit))
	lists += [record(shooter.network.hit_predicted), record(shooter.network.hit_confirmed)]
	for gun in ["Player/Gun0", "Player/Gun1"]:
		await hold_trigger(shooter.at(gun), 1)
	for impacts in lists:
		var told = impacts.map(func(impact): return [str(impact.node.name), impact.is_final])
		expect_equal(told, [["Target", false], ["Second", true], ["Target", false], ["Second", true]])


func test_a_blast_names_its_shot_its_time_and_its_surface_on_every_peer():
	weapons = [launcher({speed = 10.0, pellets = 2})]
	await start_watched_duel()
	var stone = DeadeyeMaterial.new()
	add_wall("Wall", Vector3(0, 0, -8), WALL_SIZE, stone)
	var shots = record_on_guns("fired")
	var blasts = record_on_guns("exploded")
	for shot in 2:
		await hold_trigger(shooter.at("Player/Gun0"), 1)
	await ticks(SETTLED)
	for peer in 3:
		expect_equal(values_of(blasts[peer], "shot_number"), [0, 0, 1, 1])
		for i in blasts[peer].size():
			var blast = blasts[peer][i]
			expect_equal(blast.projectile_id, shots[peer][blast.shot_number].projectile_ids[blast.pellet])
			expect_equal(blast.surface, stone)
			expect_near(blast.time, blasts[0][i].time, 0.001)


func test_a_refusal_names_its_shot_and_takes_back_its_hit_or_its_projectile():
	weapons.append(launcher())
	var client = await start_duel()
	var order = []
	client.at("Player/Gun0").fired.connect(func(_shot): order.append("fired"))
	client.network.hit_predicted.connect(func(_impact): order.append("predicted"))
	await hold_trigger(client.at("Player/Gun0"), 1)
	expect_equal(order, ["fired", "predicted"])

	var refused = []
	for machine in machines:
		machine.network.shot_refused.connect(func(gun, number, _reason): refused.append([str(gun.name), number]))
	var withdrawn = record(client.network.hit_withdrawn)
	var removed = record(client.world.projectile_removed)
	var throws = record(client.at("Player/Gun1").fired)
	server.at("Player/Sync").can_fire = false
	client.at("Player/Gun0").fire()
	await hold_trigger(client.at("Player/Gun1"), 1)
	expect_equal(refused, [["Gun0", 1], ["Gun1", 0], ["Gun0", 1], ["Gun1", 0]])
	expect_equal(withdrawn.map(func(impact): return [impact.shot_number, impact.is_final]), [[1, true]])
	expect_equal(removed, Array(throws[0].projectile_ids))


func test_the_server_removes_and_detonates_projectiles_everywhere():
	weapons = [launcher({pellets = 2})]
	await start_watched_duel()
	var shots = record_on_guns("fired")
	var blasts = record_on_guns("exploded")
	var removed = machines.map(func(machine): return record(machine.world.projectile_removed))
	await hold_trigger(shooter.at("Player/Gun0"), 1)
	var ids = shots.map(func(fired): return fired[0].projectile_ids)
	shooter.world.remove_projectile(ids[1][0])
	expect_warning(["World", "only the server may call remove_projectile"])
	expect_equal(shooter.world.projectile_count, 2)
	server.world.remove_projectile(ids[0][0])
	server.world.detonate_projectile(ids[0][1])
	await ticks(20)
	for peer in 3:
		expect_equal(machines[peer].world.projectile_count, 0)
		expect_equal(removed[peer], [ids[peer][0]])
		expect_equal(values_of(blasts[peer], "projectile_id"), [ids[peer][1]])


func test_a_parried_projectile_keeps_its_id_and_its_first_shooter_everywhere():
	weapons = [launcher()]
	await start_watched_duel()
	var shots = record_on_guns("fired")
	var blasts = record_on_guns("exploded")
	await hold_trigger(shooter.at("Player/Gun0"), 1)
	var ids = shots.map(func(fired): return fired[0].projectile_ids[0])
	server.world.redirect_projectile(ids[0], Vector3(0, 0, 2), server.at("Target"))
	await ticks(20)
	for peer in 3:
		var world = machines[peer].world
		expect_near(world.get_projectile_velocity(ids[peer]), Vector3(0, 0, 2), 0.01)
		expect_near(world.get_projectile_position(ids[peer]), server.world.get_projectile_position(ids[0]), 0.1)
		expect_equal(Array(world.get_projectiles_near(Vector3.ZERO, 9.0)), [ids[peer]])
	await ticks(SETTLED)
	for peer in 3:
		expect_equal(machines[peer].hits, ["Player hit Player/Ball"])
		expect_equal(values_of(blasts[peer], "projectile_id"), [ids[peer]])


func test_a_parried_projectile_keeps_its_shot_number_everywhere() -> void:
	weapons = [launcher({speed = 4.0})]
	await start_watched_duel()
	var shots: Array = record(server.at("Player/Gun0").fired)
	var blasts: Array = record_on_guns("exploded")
	for shot: int in 2:
		await hold_trigger(shooter.at("Player/Gun0"), 1)
	server.world.remove_projectile(shots[0].projectile_ids[0])
	server.world.redirect_projectile(shots[1].projectile_ids[0], Vector3(0, 0, 20), server.at("Target"))
	await ticks(SETTLED)
	for impacts: Array in blasts:
		expect_equal(values_of(impacts, "shot_number"), [1])


func test_a_local_projectile_is_not_taken_for_its_shooters_networked_one() -> void:
	weapons = [launcher()]
	await start_watched_duel()
	add_everywhere("Host", Vector3(5, 0, 0), 1, weapons)
	await ticks(SETTLED)
	var casing: DeadeyeProjectileType3D = with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0})
	for machine: Machine in machines:
		var local_gun: DeadeyeGun3D = add(DeadeyeGun3D.new(), {position = Vector3(0, 5, 0)}, machine.game)
		with(local_gun, {weapon = with(launcher(), {projectile = casing}), shooter = machine.at("Player")}).fire()
		for owner_name: String in ["Player", "Host"]:
			machine.world.spawn(casing, Vector3(0, 5, 0), Vector3.UP, machine.at(owner_name))
	await ticks(2)
	var shots: Array = record(server.at("Player/Gun0").fired)
	server.at("Host/Gun0").fire()
	await hold_trigger(shooter.at("Player/Gun0"), 1)
	expect_equal(server.shots, ["Host/Gun0", "Player/Gun0"])
	server.world.redirect_projectile(shots[0].projectile_ids[0], Vector3(-2, 0, 0))
	await ticks(3 * SETTLED)
	for machine: Machine in machines:
		expect_equal(machine.blasts.size(), 2)
		expect_equal(machine.world.get_projectiles_near(Vector3.ZERO, INF, casing).size(), 3)


func test_a_late_joiner_gets_a_redirected_projectile_of_the_right_type():
	weapons = [launcher({}, {lifetime = 9.0})]
	server = add_machine()
	# So that the server numbers its types unlike a client.
	server.world.spawn(with(DeadeyeProjectileType3D.new(), {lifetime = 0.1}), Vector3.ZERO, Vector3.UP)
	server.host()
	var gun = server.add_entity("Host", Vector3.ZERO, 1, weapons).get_node("Gun0")
	var shots = record(gun.fired)
	gun.fire()
	await ticks(5)
	var client = await joined_client()
	var id = shots[0].projectile_ids[0]
	server.world.redirect_projectile(id, Vector3(3, 0, 0))
	await ticks(SETTLED)
	var place = server.world.get_projectile_position(id)
	expect_equal(client.world.get_projectiles_near(place, 0.1, weapons[0].projectile).size(), 1)


func test_a_soft_throw_with_a_cooked_fuse_is_the_same_everywhere():
	for rewinds in [true, false]:
		weapons.append(launcher({speed = 9.0, min_speed = 1.0, min_lifetime = 0.5, rewind_projectiles = rewinds}))
	await start_watched_duel()
	var blasts = record(server.world.exploded)
	var fuses = []
	for path in ["Player/Gun1", "Player/Gun2"]:
		var shots = record(watcher.at(path).fired)
		with(shooter.at(path), {launch_speed = 4.0, launch_lifetime = 1.5}).fire()
		var thrown_at = shooter.world.time
		await ticks(30)
		expect_near(watcher.world.get_projectile_velocity(shots[0].projectile_ids[0]), Vector3(0, 0, -4), 0.01)
		await ticks(90)
		fuses.append(blasts[-1].time - thrown_at)
	expect_near(fuses[0], 1.5 - shooter.network.view_delay, 0.05, "a rewound fuse")
	expect_near(fuses[1], 1.5, 0.04, "a fuse that is not rewound")
	for machine in machines:
		expect_equal(machine.blasts.size(), 2)
		for blast in machine.blasts:
			expect_near(blast.position, Vector3(0, 0, -6), 0.01)


func test_an_edited_weapon_aims_as_it_fires_and_warns():
	weapons = [launcher({speed = 40.0})]
	start_server()
	var gun = server.add_entity("Host", Vector3.ZERO, 1, weapons).get_node("Gun0")
	var shots = record(gun.fired)
	await ticks(5)
	weapons[0].projectile.color = Color.RED
	expect_equal(log.complaints, [])
	weapons[0].speed = 20.0
	weapons[0].projectile.gravity_scale = 1.0
	expect_warning(["Network", ": one of its weapons was edited"])
	expect_warning(["Network", "projectile of one of its weapons was edited"])
	gun.fire()
	await ticks(10)
	expect_near(gun.aim_at(Vector3(0, 0, -9)).velocity, Vector3(0, 0, -40), 1e-4)
	expect_near(server.world.get_projectile_velocity(shots[0].projectile_ids[0]), Vector3(0, 0, -40), 0.01)


func test_the_server_counts_a_clients_rounds_and_everyone_hears_of_reloads():
	with(rifle, {magazine = 10, reserve = 20, reload_time = 1.0})
	await start_watched_duel()
	add_everywhere("Host", Vector3(5, 0, 0), 1, [rifle])
	var gun = shooter.at("Player/Gun0")
	var copy = server.at("Player/Gun0")
	var steps = ["reload_started", "reload_cancelled", "reloaded"].map(record_on_guns)
	await hold_trigger(gun, 21)
	expect_equal([copy.loaded, copy.reserve], [6, 20])
	gun.reload()
	await ticks(45)
	expect(copy.is_reloading())
	expect_near(watcher.at("Player/Gun0").get_reload_progress(), 0.5, 0.1)
	gun.cancel_reload()
	await ticks(20)
	expect(not watcher.at("Player/Gun0").is_reloading())
	gun.reload()
	await ticks(90)
	expect_equal([copy.loaded, copy.reserve], [10, 16])
	for peer in 3:
		expect_equal(steps.map(func(step): return step[peer].size()), [2, 1, 1])

	copy.refill()
	await ticks(15)
	await hold_trigger(gun, 15)
	expect_equal([copy.loaded, copy.reserve], [7, 20], "shots just after a refill")
	copy.add_ammo(5)
	await ticks(2)
	expect_equal(copy.reserve, 25)
	gun.reserve = 1000
	await ticks(SETTLED)
	expect_equal(copy.reserve, 25, "the client's word counts only up to the server's own count")

	var of_host = record(watcher.at("Host/Gun0").reloaded)
	with(server.at("Host/Gun0"), {loaded = 0}).reload()
	await ticks(90)
	expect_equal(of_host.size(), 1)


func test_a_player_can_be_hit_while_its_client_joins():
	var client = await start_duel()
	var newcomer = await start_client()
	add_duel([newcomer], client)
	for machine in machines:
		machine.at("Target").set_multiplayer_authority(newcomer.id)
	expect(not newcomer.network.has_joined)
	await hold_trigger(client.at("Player/Gun0"), 117)
	expect(newcomer.network.has_joined)
	expect_equal([client.confirmed.size(), client.withdrawn], [20, []])


func test_shots_count_on_a_link_that_is_slower_than_max_rewind():
	settings = {simulated_delay = 0.48}
	var client = await start_duel()
	await ticks(3 * SETTLED)
	await hold_trigger(client.at("Player/Gun0"), 57)
	await ticks(SETTLED)
	expect_equal([server.hits.size(), client.confirmed.size(), server.refusals], [10, 10, []])
	expect_warning(["Network", "max_rewind"])
