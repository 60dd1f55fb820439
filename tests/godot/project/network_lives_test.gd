extends "support/watched_duel_case.gd"
## Deaths, stuns and respawns, and who gets the credit for a shot.

const HIT = "Player hit Target/Ball"


func grenade_launcher() -> DeadeyeWeapon:
	var type: Resource = with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0, lifetime = 2.0, blast_radius = 20.0})
	return with(DeadeyeWeapon.new(), {speed = 1.0, projectile = type})


func values_everywhere(path: String, property: StringName) -> Array:
	return machines.map(func(machine: Machine) -> Variant: return machine.at(path).get(property))


func test_a_player_who_is_dead_or_stunned_keeps_its_rounds() -> void:
	rifle.magazine = 10
	await start_watched_duel()
	var gun: DeadeyeGun3D = shooter.at("Player/Gun0")
	for property: StringName in [&"in_play", &"can_fire"]:
		var loaded := gun.loaded
		server.at("Player/Sync").set(property, false)
		await ticks(SETTLED)
		expect_equal(values_everywhere("Player/Sync", property), [false, false, false])
		expect(not gun.is_ready())
		await hold_trigger(gun, 30)
		expect_equal([gun.loaded, server.refusals], [loaded, []])

		server.at("Player/Sync").set(property, true)
		await until(gun.is_ready)
		await hold_trigger(gun, 1)
	expect_equal([shooter.predicted, shooter.confirmed, server.refusals], [[HIT, HIT], [HIT, HIT], []])


func test_a_dead_target_is_hit_on_no_peer() -> void:
	weapons = [rifle, grenade_launcher()]
	await start_watched_duel()
	var changes := record_everywhere("Target/Sync", &"in_play_changed")
	server.at("Target/Sync").in_play = false
	await ticks(SETTLED)
	shooter.at("Player/Gun1").fire()
	await hold_trigger(shooter.at("Player/Gun0"), 120)
	for machine: Machine in machines:
		expect_equal([machine.hits, machine.predicted, machine.blasts[0].victims], [[], [], ["Player"]])
		expect(machine.at("Target").visible)

	server.at("Target/Sync").in_play = true
	await ticks(SETTLED)
	await hold_trigger(shooter.at("Player/Gun0"), 1)
	expect_equal([shooter.predicted, shooter.confirmed], [[HIT], [HIT]])
	expect_equal(changes, [[false, true], [false, true], [false, true]])


func test_the_shooter_and_the_server_agree_on_the_moment_of_a_death() -> void:
	settings = {simulated_delay = 0.05}
	rifle.interval = 1.0 / 60
	await start_watched_duel()
	shooter.at("Player/Gun0").trigger = true
	for life: int in 6:
		server.at("Target/Sync").in_play = true
		await ticks(30 + life)
		server.at("Target/Sync").in_play = false
		await ticks(30)
	await hold_trigger(shooter.at("Player/Gun0"), 1)
	expect(shooter.predicted.size() > 180)
	expect_equal([shooter.withdrawn.size(), server.hits.size()], [0, shooter.predicted.size()])


func test_a_respawn_is_not_shown_at_the_place_of_the_death() -> void:
	await start_watched_duel()
	var places: Array[float] = []
	var note_place := func(in_play: bool) -> void:
		if in_play:
			places.append(shooter.at("Target").position.x)
	shooter.at("Target/Sync").in_play_changed.connect(note_place)
	for life: int in 4:
		server.at("Target/Sync").in_play = false
		await ticks(SETTLED + life)
		server.at("Target/Sync").teleport(Vector3(10 * life + 10, 0, 0))
		server.at("Target/Sync").in_play = true
		await ticks(SETTLED)
	expect_equal(places.map(roundi), [10, 20, 30, 40])


func test_a_client_that_joins_later_hears_of_a_death_and_may_not_undo_it() -> void:
	start_server()
	server.add_entity("Target", Vector3(0, 0, -10), 1, [rifle], {in_play = false})
	await hold_trigger(server.at("Target/Gun0"), 1)
	expect_equal(server.shots, [])
	var client: Machine = await joined_client()
	client.add_entity("Target", Vector3(0, 0, -10), 1, [rifle])
	await ticks(SETTLED)
	with(client.at("Target/Sync"), {in_play = true, can_fire = false})
	expect_warning(["Target/Sync", "only the server may set in_play"])
	expect_warning(["Target/Sync", "only the server may set can_fire"])
	expect_equal([client.at("Target/Sync").in_play, client.at("Target/Sync").can_fire], [false, true])
	expect_equal(client.world.cast(Vector3.ZERO, Vector3(0, 0, -20)), null)


func test_offline_a_death_stops_a_burst_and_hides_the_target() -> void:
	with(rifle, {mode = DeadeyeWeapon.MODE_BURST, burst_count = 5})
	var machine: Machine = add_machine()
	machine.add_entity("Player", Vector3.ZERO, 1, [rifle])
	machine.add_entity("Target", Vector3(0, 0, -10))
	machine.at("Player/Gun0").fire()
	await ticks(9)
	machine.at("Player/Sync").in_play = false
	await ticks(SETTLED)
	expect_equal(machine.hits, [HIT, HIT])

	machine.at("Target/Sync").in_play = false
	expect_equal(machine.world.get_targets_near(Vector3.ZERO, 20.0), [])
	machine.at("Target/Sync").free()
	expect_equal(machine.world.get_targets_near(Vector3.ZERO, 20.0), [machine.at("Target")])


func test_a_grenade_names_its_peer_after_its_thrower_has_gone() -> void:
	weapons = [grenade_launcher()]
	await start_watched_duel()
	add_everywhere("Bot", Vector3(5, 0, 0), 1, weapons)
	await ticks(SETTLED)
	var blasts := record_everywhere("World", &"exploded")
	var thrower := shooter.id
	await hold_trigger(shooter.at("Player/Gun0"), 1)
	server.at("Bot/Gun0").fire()
	await ticks(20)
	for machine: Machine in machines:
		machine.at("Player").free()
		machine.at("Bot").free()
	shooter.unload_scene()
	await ticks(3 * SETTLED)
	for seen: Array in [blasts[0], blasts[2]]:
		expect_equal(seen.map(func(blast: DeadeyeImpact3D) -> Array: return [blast.shooter, blast.shooter_peer]), [[null, thrower], [null, 1]])


func test_offline_a_grenade_names_its_shooter_after_its_gun_has_gone() -> void:
	var machine: Machine = add_machine()
	var blasts: Array = record(machine.world.exploded)
	var player: Node3D = machine.add_entity("Player", Vector3.ZERO, 1, [grenade_launcher()])
	await hold_trigger(machine.at("Player/Gun0"), 1)
	machine.at("Player/Gun0").free()
	await ticks(2 * SETTLED)
	expect_equal([blasts[0].gun, blasts[0].shooter, blasts[0].shooter_peer], [null, player, 1])


func test_a_refill_ends_a_reload_once_on_every_peer() -> void:
	with(rifle, {magazine = 10, reload_time = 1.0})
	await start_watched_duel()
	add_everywhere("Bot", Vector3(5, 0, 0), 1, [rifle])
	await ticks(SETTLED)
	for holder: String in ["Player", "Bot"]:
		var path := holder + "/Gun0"
		var gun: DeadeyeGun3D = (shooter if holder == "Player" else server).at(path)
		var cancels := record_everywhere(path, &"reload_cancelled")
		var ends := record_everywhere(path, &"reloaded")
		# The second refill reaches a client only after its reload is over.
		for delay: int in [20, 58]:
			await hold_trigger(gun, 1)
			gun.reload()
			await ticks(delay)
			server.at(path).refill()
			await ticks(2 * SETTLED)
		for peer: int in 3:
			expect_equal([cancels[peer].size(), ends[peer].size()], [1, 1] if holder == "Player" else [2, 0], path)


func test_a_death_in_2d() -> void:
	is_2d = true
	start_server()
	shooter = await joined_client()
	add_everywhere("Player", Vector2.ZERO, shooter.id, [rifle])
	add_everywhere("Target", Vector2(1000, 0))
	await ticks(SETTLED)
	for in_play: bool in [false, true]:
		server.at("Target/Sync").in_play = in_play
		await ticks(SETTLED)
		await hold_trigger(shooter.at("Player/Gun0"), 1)
		expect_equal([shooter.predicted, server.hits], [[HIT], [HIT]] if in_play else [[], []])
