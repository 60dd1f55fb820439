extends Case

const TICK = 1.0 / 60
var world


func new_type(properties = {}):
	return with(with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0}), properties)


func new_gun(weapon = {}, type = {}, parent = self):
	if not world:
		world = add(DeadeyeWorld3D.new())
	return add(DeadeyeGun3D.new(), {weapon = with(with(DeadeyeWeapon.new(), {projectile = new_type(type)}), weapon)}, parent)


func new_body(kind, position, size = Vector3.ONE):
	var body = add(kind.new(), {position = position})
	add(CollisionShape3D.new(), {shape = with(BoxShape3D.new(), {size = size})}, body)
	return body


func test_a_held_trigger_fires_at_the_weapons_rate_whatever_the_ticks():
	for interval in [0.004, 0.07, 0.25]:
		var gun = new_gun({interval = interval})
		var shots = record(gun.fired)
		gun.trigger = true
		await ticks(119)
		gun.trigger = false
		expect_equal(shots.size(), ceili(119 * TICK / interval), "every %s s" % interval)
		expect_equal(shots.map(func(shot): return shot.number), range(shots.size()))


func test_modes():
	var counts = {}
	for mode in [DeadeyeWeapon.MODE_SEMI_AUTOMATIC, DeadeyeWeapon.MODE_BURST]:
		var gun = new_gun({mode = mode, burst_count = 4})
		var shots = record(gun.fired)
		for press in 2:
			gun.trigger = true
			await ticks(2)
			gun.trigger = false
			await ticks(40)
		counts[mode] = shots.size()
	expect_equal(counts.values(), [2, 8])


func test_a_tap_between_two_ticks_fires_and_one_too_soon_does_not():
	var gun = new_gun({interval = 0.5})
	var shots = record(gun.fired)
	gun.trigger = true
	gun.trigger = false
	await ticks(2)
	expect(not gun.is_ready())
	gun.fire()
	await ticks(60)
	expect_equal(shots.size(), 1)


func test_is_ready_says_whether_a_pull_fires():
	var gun = new_gun({interval = 0.11, magazine = 3, reload_time = 0.29})
	var shots = record(gun.fired)
	for tick in 120:
		var wanted = shots.size() + int(gun.is_ready())
		gun.fire()
		await ticks(1)
		expect_equal(shots.size(), wanted, "tick %d" % tick)


func test_ammunition_and_reloading():
	var gun = new_gun({interval = 0.05, magazine = 3, reserve = 4, reload_time = 0.5})
	var story = []
	for name in ["fired", "reload_started", "reloaded", "dry_fired", "reload_cancelled"]:
		gun.connect(name, func(_shot = null): story.append(name))
	expect_equal([gun.loaded, gun.reserve], [3, 4])
	gun.trigger = true
	await ticks(22)
	expect(gun.is_reloading())
	expect_near(gun.get_reload_progress(), (22 * TICK - 0.1) / 0.5, 0.11)
	await ticks(120)
	var magazine = ["fired", "fired", "fired", "reload_started", "reloaded"]
	expect_equal(story, magazine + magazine + ["fired", "dry_fired"])

	gun.trigger = false
	story.clear()
	gun.add_ammo(10)
	gun.reload()
	await ticks(5)
	gun.weapon.auto_reload = false
	gun.cancel_reload()
	await ticks(60)
	expect_equal([story, gun.loaded, gun.reserve], [["reload_started", "reload_cancelled"], 0, 10])
	gun.refill()
	expect_equal([gun.loaded, gun.reserve], [3, 4])


func test_a_refill_or_another_weapon_cancels_a_reload() -> void:
	var gun: DeadeyeGun3D = new_gun({magazine = 3, reload_time = 0.5})
	var cancels: Array = record(gun.reload_cancelled)
	var ends: Array = record(gun.reloaded)
	var swap := func() -> void: gun.weapon = gun.weapon.duplicate()
	var drop := func() -> void: gun.weapon = null
	for interrupt: Callable in [gun.refill, swap, drop]:
		gun.refill()
		gun.loaded = 1
		gun.reload()
		await ticks(5)
		interrupt.call()
		await ticks(60)
	expect_equal([cancels.size(), ends.size()], [3, 0])


func test_a_shot_leaves_the_way_that_the_gun_points_in_that_frame():
	var gun = new_gun({speed = 50.0})
	var target = new_body(CharacterBody3D, Vector3(10, 3, 0))
	var hits = record(gun.hit)
	var all_hits = record(world.hit)
	await ticks(2)
	var start = world.time + TICK
	gun.look_at(target.position)
	gun.fire()
	await ticks(30)
	expect_equal([hits.size(), all_hits], [1, hits])
	var hit = hits[0]
	expect_equal([hit.node, hit.part, hit.gun, hit.projectile_type], [target, target.get_child(0), gun, gun.weapon.projectile])
	expect_equal([hit.kind, hit.is_wall, hit.is_final], [Deadeye.IMPACT_TARGET, false, true])
	expect_near(hit.position, Vector3(9.5, 2.85, 0), 1e-4)
	expect_near(hit.normal, Vector3.LEFT, 1e-6)
	expect_near(hit.time - start, hit.position.length() / 50, 1e-5)


func test_bounces_rest_expiry_and_blast():
	var gun = new_gun({speed = 2.0}, {gravity_scale = 1.0, radius = 0.1, bounces = -1, friction = 1.0, lifetime = 3.0, blast_radius = 4.0})
	var ground = new_body(StaticBody3D, Vector3(0, -1.6, 0), Vector3(50, 1, 50))
	var victim = new_body(CharacterBody3D, Vector3(2.5, -0.6, -1), Vector3(1, 1, 4))
	var bounces = record(gun.bounced)
	var rests = record(gun.rested)
	var ends = record(gun.expired)
	var blasts = []
	gun.exploded.connect(func(impact, victims): blasts.append([impact, victims]))
	gun.fire()
	await ticks(190)
	expect_equal([bounces[0].node, bounces[0].part, rests.size(), ends.size(), blasts.size()], [ground, ground.get_child(0), 1, 1, 1])
	expect_near(bounces[0].position.z, -2 * sqrt(2 / 9.8), 1e-3)
	expect_equal([ends[0].node, blasts[0][1].size(), blasts[0][1][0].node], [null, 1, victim])
	expect_near(blasts[0][1][0].strength, 0.5, 1e-3)


func test_gravity_and_the_tick_rate_are_the_projects():
	new_gun()
	Engine.physics_ticks_per_second = 120
	PhysicsServer3D.area_set_param(world.get_world_3d().space, PhysicsServer3D.AREA_PARAM_GRAVITY, 3.0)
	await ticks(3)
	var start = world.time
	var id = world.spawn(new_type({gravity_scale = 2.0}), Vector3.ZERO, Vector3.RIGHT)
	await ticks(120)
	Engine.physics_ticks_per_second = 60
	expect_near(world.time - start, 1.0, 1e-9)
	expect_near(world.get_projectile_position(id), Vector3(1, -3, 0), 1e-4)
	await ticks(3)


func test_shots_pass_through_their_shooter_and_keep_to_their_mask():
	var player = new_body(CharacterBody3D, Vector3.ZERO, Vector3.ONE * 3)
	var ghost = with(new_body(StaticBody3D, Vector3(0, 0, -5)), {collision_layer = 2})
	var wall = new_body(StaticBody3D, Vector3(0, 0, -9))
	var gun = new_gun({}, {collision_mask = 1}, player)
	var hits = record(gun.hit)
	gun.fire()
	await ticks(20)
	gun.weapon.projectile.collision_mask = 3
	gun.fire()
	await ticks(20)
	expect_equal(hits.map(func(hit): return [hit.node, hit.shooter]), [[wall, player], [ghost, player]])


func test_a_projectile_names_who_fired_it_after_its_gun_has_changed_hands() -> void:
	var player: Node3D = new_body(CharacterBody3D, Vector3.ZERO)
	var finder: Node3D = new_body(CharacterBody3D, Vector3(5, 0, 0))
	var gun: DeadeyeGun3D = new_gun({}, {lifetime = 0.5}, player)
	var ends: Array = record(gun.expired)
	for shot: int in 2:
		gun.fire()
		await ticks(5)
		gun.reparent(finder, false)
		await ticks(10)
	expect_equal(ends, [], "both are in flight")
	await ticks(30)
	expect_equal(ends.map(func(end: DeadeyeImpact3D) -> Node: return end.shooter), [player, finder])


func test_a_hitscan_goes_through_a_plank_and_has_a_range():
	var gun = new_gun({hitscan = true, max_distance = 20.0}, {penetration = 1.0})
	var plank = new_body(StaticBody3D, Vector3(0, 0, -5), Vector3(1, 1, 0.2))
	plank.physics_material_override = with(DeadeyeMaterial.new(), {penetrable = true, resistance = 2.0})
	var target = new_body(CharacterBody3D, Vector3(0, 0, -10))
	var hits = record(gun.hit)
	var exits = record(gun.exited)
	var shots = record(gun.fired)
	gun.fire()
	await ticks(10)
	target.position.z = -30
	gun.fire()
	await ticks(10)
	expect_equal(hits.map(func(hit): return hit.node), [plank, target, plank])
	expect_equal(hits[0].surface, plank.physics_material_override)
	expect_near(exits[0].position.z, -5.1, 1e-5)
	expect_near(shots[0].ends[0], Vector3(0, 0, -9.5), 1e-5)
	expect_near(shots[1].ends[0], Vector3(0, 0, -20), 1e-5)


func test_an_eye_keeps_a_muzzle_on_its_side_of_a_wall():
	var gun = with(new_gun(), {position = Vector3(0, 0, -1), eye = add(Node3D.new())})
	var wall = new_body(StaticBody3D, Vector3(0, 0, -0.5), Vector3(1, 1, 0.1))
	var hits = record(gun.hit)
	gun.fire()
	await ticks(5)
	expect_equal(hits.map(func(hit): return hit.node), [wall])


func test_rewind_meets_a_target_where_it_was():
	var gun = new_gun({hitscan = true, interval = 0.001, mode = DeadeyeWeapon.MODE_SEMI_AUTOMATIC})
	var target = new_body(CharacterBody3D, Vector3(-9, 0, -10))
	var hits = record(gun.hit)
	for tick in 30:
		target.position.x += 0.5
		gun.rewind = 0.2 if tick == 29 else 0.0
		if tick >= 28:
			gun.fire()
		await ticks(1)
	expect_equal(hits.map(func(hit): return hit.node), [target])


func test_spread_blooms_and_differs_between_guns():
	var weapon = {hitscan = true, max_distance = 1.0, pellets = 200, bloom_per_shot = 0.05, spread = with(DeadeyeSpread.new(), {half_angle = 0.1})}
	var guns = [new_gun(weapon), new_gun(weapon)]
	var shots = guns.map(func(gun): return record(gun.fired))
	expect_near(guns[0].get_spread_angle(), 0.1, 1e-9)
	for gun in guns:
		gun.fire()
	await ticks(2)
	expect_near(Array(shots[0][0].ends).map(func(end): return end.angle_to(Vector3.FORWARD)).max(), 0.098, 0.002)
	expect(shots[0][0].ends != shots[1][0].ends)
	expect_near(guns[0].get_spread_angle(), 0.15, 1e-9)


func test_homing_and_a_parry():
	var player = new_body(CharacterBody3D, Vector3.ZERO)
	var target = new_body(CharacterBody3D, Vector3(10, 0, -10))
	var gun = with(new_gun({speed = 20.0}, {turn_rate = 4.0}, player), {homing_target = target})
	var hits = record(gun.hit)
	var shots = record(gun.fired)
	gun.fire()
	await ticks(60)
	gun.homing_target = null
	gun.fire()
	await ticks(10)
	world.redirect_projectile(shots[1].projectile_ids[0], Vector3(0, 0, 20), target)
	await ticks(20)
	expect_equal(hits.map(func(hit): return hit.node), [target, player])


func test_aiming_over_and_off_a_wall():
	var gun = new_gun({speed = 15.0}, {gravity_scale = 1.0, bounces = 2, restitution = 0.9})
	var target = new_body(CharacterBody3D, Vector3(0, 0, -10))
	var wall = new_body(StaticBody3D, Vector3(0, 0, -5), Vector3(3, 6, 0.2))
	var hits = record(gun.hit)
	var over = gun.aim_at(target.position)
	expect(over.hits and over.direction.y > 0.8)
	world.spawn(gun.weapon.projectile, Vector3.ZERO, over.velocity)
	wall.get_child(0).shape.size.y = 100
	new_body(StaticBody3D, Vector3(4, 0, -5), Vector3(0.2, 20, 20))
	await ticks(2)
	var refused = gun.aim_at(target.position)
	expect_equal([refused.status, refused.blocker], [Deadeye.STATUS_BLOCKED, wall])
	world.clear()
	gun.look_at(gun.aim_bank(target.position).direction)
	gun.fire()
	await ticks(240)
	expect_equal(hits.map(func(hit): return hit.node), [target])


func test_a_type_that_is_edited_changes_later_shots_alone():
	new_gun()
	var type = new_type()
	var ids = []
	for edit in 600:
		type.gravity_scale = edit % 2
		type.lifetime = 1.5
		ids.append(world.spawn(type, Vector3.ZERO, Vector3.RIGHT))
		await ticks(1)
	expect_near(world.get_projectile_velocity(ids[540]), Vector3.RIGHT, 1e-6)
	expect_near(world.get_projectile_velocity(ids[541]), Vector3(1, -9.8 * 59 * TICK, 0), 1e-4)


func test_threads_and_growth_change_nothing():
	new_gun()
	new_body(StaticBody3D, Vector3(0, -2, 0), Vector3(50, 1, 50))
	var type = new_type({gravity_scale = 1.0, bounces = 9})
	var velocities = PackedVector3Array(range(9000).map(func(i): return Vector3(sin(i), cos(i * 0.3), cos(i)) * 9))
	var runs = []
	for use_threads in [false, true]:
		world.use_threads = use_threads
		var first = world.spawn(type, Vector3.ZERO, Vector3.UP)
		world.spawn_many(type, [Vector3.ZERO], velocities)
		await ticks(60)
		expect(world.has_projectile(first))
		var places = Array(world.get_projectiles_near(Vector3.ZERO, INF)).map(func(id): return world.get_projectile_position(id).snappedf(0.01))
		places.sort()
		runs.append(places)
		world.clear()
	expect(runs[0].size() == 9001 and runs[0] == runs[1])


func test_a_2d_gun_fires_along_x_and_a_ring_goes_all_round():
	var flat = add(DeadeyeWorld2D.new())
	var ring = DeadeyeWeapon.ring(4, 100.0, 0.5, 0.1)
	ring.projectile = with(DeadeyeProjectileType2D.new(), {gravity_scale = 0.0})
	var gun = add(DeadeyeGun2D.new(), {weapon = ring, rotation = 0.3, trigger = true})
	var shots = record(gun.fired)
	await ticks(40)
	for number in 2:
		var velocities = Array(shots[number].projectile_ids).map(flat.get_projectile_velocity)
		for quarter in 4:
			var wanted = Vector2.from_angle(0.3 + 0.1 * number + quarter * PI / 2) * 100
			expect(velocities.any(func(velocity): return velocity.distance_to(wanted) < 0.01), "%s is not in %s" % [wanted, velocities])


func test_a_grenade_may_bounce_off_targets():
	var gun = new_gun({speed = 10.0}, {restitution = 0.25})
	var target = new_body(CharacterBody3D, Vector3(0, 0, -3))
	var hits = record(gun.hit)
	var bounces = record(gun.bounced)
	gun.fire()
	await ticks(8)
	with(gun.weapon.projectile, {bounces = 1, bounces_off_targets = true})
	gun.fire()
	await ticks(30)
	expect_equal([hits.size(), bounces.size(), bounces[0].node], [1, 1, target])
	expect_near(world.get_projectile_velocity(bounces[0].projectile_id), Vector3(0, 0, 2.5), 1e-5)


func test_a_soft_throw_and_a_cooked_fuse_keep_within_the_weapons_limits():
	var gun = new_gun({speed = 20.0, min_speed = 5.0, min_lifetime = 0.25}, {lifetime = 1.0})
	var ends = record(gun.expired)
	# The speed and the lifetime that are asked for, and those that the shot gets.
	for case in [[0, 0, 20, 1], [8, 0.5, 8, 0.5], [1, 0.1, 5, 0.25], [50, 9, 20, 1]]:
		with(gun, {launch_speed = case[0], launch_lifetime = case[1]})
		expect_near(gun.aim_at(Vector3(0, 0, -1)).speed, case[2], 1e-9)
		gun.fire()
		await ticks(65)
		expect_near(ends[-1].velocity.length(), case[2], 1e-5)
		expect_near(ends[-1].position.z, -case[2] * case[3], 1e-4)
	with(new_gun(), {name = "Fixed", launch_speed = 1.0, launch_lifetime = 1.0}).fire()
	await ticks(2)
	expect_warning(["Fixed", "min_speed"])
	expect_warning(["Fixed", "min_lifetime"])


func test_impacts_name_their_shot_when_it_is_detonated_or_removed():
	var gun = new_gun({pellets = 2}, {blast_radius = 1.0})
	var shots = record(gun.fired)
	var blasts = record(gun.exploded)
	var removed = record(world.projectile_removed)
	for shot in 2:
		gun.fire()
		await ticks(10)
	var ids = shots[1].projectile_ids
	var place = world.get_projectile_position(ids[1])
	world.detonate_projectile(ids[1])
	world.remove_projectile(ids[0])
	await ticks(2)
	expect_equal(blasts.map(func(blast): return [blast.shot_number, blast.pellet, blast.projectile_id]), [[1, 1, ids[1]]])
	expect_near(blasts[0].position, place, 1e-5)
	expect_equal([removed, world.projectile_count], [[ids[0]], 2])


func test_only_the_layers_of_the_cover_mask_give_cover():
	var gun = new_gun({speed = 1.0}, {lifetime = 0.1, blast_radius = 5.0})
	with(new_body(StaticBody3D, Vector3(0, 0, -1), Vector3(9, 9, 0.04)), {collision_layer = 2})
	new_body(CharacterBody3D, Vector3(0, 0, -2))
	var covers = []
	gun.exploded.connect(func(_impact, victims): covers.append(victims[0].cover))
	for mask in [3, 1]:
		gun.weapon.projectile.cover_mask = mask
		gun.fire()
		await ticks(15)
		covers.append(world.splash(Vector3.ZERO, 5.0, 1, Vector3.ZERO, 0.0, mask)[0].cover)
	expect_equal(covers, [1.0, 1.0, 0.0, 0.0])


func test_a_dart_sticks_and_a_shell_has_a_proximity_radius():
	var gun = new_gun({}, {sticks_to_walls = true, pierce = -1})
	new_body(StaticBody3D, Vector3(0, 0, -9))
	new_body(CharacterBody3D, Vector3(0, 0, -3))
	new_body(CharacterBody3D, Vector3(0, 0, -6))
	var signals = [record(gun.hit), record(gun.stuck), record(gun.rested)]
	gun.fire()
	await ticks(15)
	expect_equal(gun.weapon.projectile.pierce, -1)
	with(gun.weapon.projectile, {proximity_radius = 1.0})
	gun.fire()
	await ticks(15)
	var kinds = signals.map(func(impacts): return impacts.map(func(impact): return impact.kind))
	var of_hits = [Deadeye.IMPACT_TARGET, Deadeye.IMPACT_TARGET, Deadeye.IMPACT_STICK, Deadeye.IMPACT_PROXIMITY]
	expect_equal(kinds, [of_hits, [Deadeye.IMPACT_STICK], []])
