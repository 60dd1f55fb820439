extends "support/watched_duel_case.gd"
## Every peer has the same account of a shot that starts near a wall, goes through one or bounces.


## Each takes a quarter of a penetration of 1. Two are before the Target, and one is behind it.
func add_planks() -> void:
	var wood: DeadeyeMaterial = with(DeadeyeMaterial.new(), {penetrable = true, resistance = 2.5})
	for z: int in [3, 5, 11]:
		add_wall("Plank%d" % z, Vector3(0, 0, -z), Vector3(9, 9, 0.1), wood)


## Fires once. Gives the hit on the Target as each machine has it, and then as it was confirmed and predicted.
func hits_of_a_shot(is_predicted := true) -> Array:
	var records := record_everywhere("World", &"hit") + [record(shooter.network.hit_confirmed)]
	if is_predicted:
		records.append(record(shooter.network.hit_predicted))
	await hold_trigger(shooter.at("Player/Gun0"), 1)
	await ticks(SETTLED)
	var is_on_target := func(impact: DeadeyeImpact3D) -> bool: return impact.kind == Deadeye.IMPACT_TARGET
	return records.map(func(impacts: Array) -> DeadeyeImpact3D: return impacts.filter(is_on_target)[0])


func grenade_launcher() -> DeadeyeWeapon:
	var of_grenade := {radius = 0.1, friction = 0.5, bounces = -1, bounces_off_targets = true, lifetime = 1.5, blast_radius = 5.0}
	var type: Resource = with(DeadeyeProjectileType3D.new(), of_grenade)
	return with(DeadeyeWeapon.new(), {speed = 10.0, projectile = type, rewind_projectiles = false})


func test_a_hitscan_through_planks_has_the_same_strength_everywhere() -> void:
	rifle.projectile = with(DeadeyeProjectileType3D.new(), {penetration = 1.0})
	await start_watched_duel()
	add_planks()
	for hit: DeadeyeImpact3D in await hits_of_a_shot():
		expect_near(hit.strength, 0.5, 1e-4)
		expect_near(hit.velocity, Vector3.FORWARD * sqrt(0.5), 1e-3)


func test_a_projectile_through_planks_has_the_same_strength_everywhere() -> void:
	var type: Resource = with(DeadeyeProjectileType3D.new(), {penetration = 1.0, gravity_scale = 0.0})
	weapons = [with(DeadeyeWeapon.new(), {speed = 25.0, projectile = type})]
	await start_watched_duel()
	add_planks()
	var exits: Array = record(server.world.exited)
	# It is so slow that the server's hit comes before the shooter's own copy gets there.
	for hit: DeadeyeImpact3D in await hits_of_a_shot(false):
		expect_near(hit.strength, 0.5, 1e-4)
	expect_near(exits[0].strength, 0.75, 1e-4)


func test_a_ricochet_has_the_same_strength_everywhere() -> void:
	rifle.projectile = with(DeadeyeProjectileType3D.new(), {ricochet_angle = 0.5, ricochets = 1, restitution = 0.8, friction = 0.4})
	await start_watched_duel()
	add_wall("Floor", Vector3(0, -1.5, 0), Vector3(99, 1, 99))
	shooter.at("Player/Gun0").look_at(Vector3(0, -1, -5))
	var hits := await hits_of_a_shot()
	expect(hits[0].strength < 0.8)
	for hit: DeadeyeImpact3D in hits:
		expect_near(hit.strength, hits[0].strength, 1e-4)
		expect_near(hit.velocity, hits[0].velocity, 1e-4)


func test_a_shot_that_met_no_wall_has_all_its_strength() -> void:
	await start_watched_duel(Vector3(3, 1, -7))
	shooter.at("Player/Gun0").look_at(Vector3(3, 1, -7))
	for hit: DeadeyeImpact3D in await hits_of_a_shot():
		expect_equal([hit.strength, hit.shooter_peer], [1.0, shooter.id])


func test_a_grenade_bounces_however_near_its_muzzle_is_to_a_wall() -> void:
	weapons = [grenade_launcher()]
	await start_watched_duel()
	add_everywhere("Host", Vector3(3, 0, 0), 1, weapons)
	server.at("Host/Gun0").eye = server.at("Host")
	add_wall("Wall", Vector3(0, 0, -1.5), Vector3(20, 99, 1))
	var blasts := record_everywhere("World", &"exploded")
	for gun: DeadeyeGun3D in [shooter.at("Player/Gun0"), server.at("Host/Gun0")]:
		for gap: float in [0.15, 0.05, -0.1]:
			gun.position.z = gap - 1
			await hold_trigger(gun, 1)
	await ticks(2 * SETTLED)
	for seen: Array in blasts:
		expect_equal(seen.size(), 6)
		for blast: DeadeyeImpact3D in seen:
			expect(blast.kind == Deadeye.IMPACT_EXPIRE and blast.position.z > 0, str(blast.position))


func test_the_servers_own_rifle_does_not_shoot_from_beyond_a_wall() -> void:
	start_server()
	add_everywhere("Host", Vector3.ZERO, 1, weapons)
	add_everywhere("Target", Vector3(0, 0, -10))
	add_wall("Wall", Vector3(0, 0, -0.7), Vector3(9, 9, 0.1))
	var hits: Array = record(server.world.hit)
	await hold_trigger(with(server.at("Host/Gun0"), {position = Vector3.FORWARD, eye = server.at("Host")}), 1)
	expect_equal(hits.map(func(hit: DeadeyeImpact3D) -> Node: return hit.node), [server.at("Wall")])


func test_a_grenade_that_bounces_off_a_player_comes_to_rest_at_one_place_for_all() -> void:
	weapons = [grenade_launcher()]
	weapons[0].projectile.lifetime = 4.0
	await start_watched_duel(Vector3(0, -0.5, -4))
	add_wall("Floor", Vector3(0, -1.5, 0), Vector3(99, 1, 99))
	var shots := record_everywhere("Player/Gun0", &"fired")
	var bounces: Array = record(server.world.bounced)
	var rests := record_everywhere("World", &"rested")
	var blasts := record_everywhere("World", &"exploded")
	await hold_trigger(shooter.at("Player/Gun0"), 1)
	await ticks(150)
	expect_equal(bounces[0].node, server.at("Target"))
	var place: Vector3 = server.world.get_projectile_position(shots[0][0].projectile_ids[0])
	expect(place.z > -4, "it came back")
	for peer: int in machines.size():
		expect_near(machines[peer].world.get_projectile_position(shots[peer][0].projectile_ids[0]), place, 0.01)
	await ticks(SETTLED)
	for peer: int in machines.size():
		expect_equal([rests[peer].size(), blasts[peer].size()], [1, 1], "peer %d" % peer)
		expect_near(blasts[peer][0].position, place, 0.01)
