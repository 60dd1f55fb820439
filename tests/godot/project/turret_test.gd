extends FiringRange
## Turrets are judged by whether their real shots hit, and by angles that are measured from their nodes.

var turret
var barrel
var gun
var shots
var impacts


func build(properties = {}, its_weapon = weapon(), muzzle = at(1.0)):
	turret = make("DeadeyeTurret")
	barrel = add(make("Node"), {}, turret)
	gun = add(make("DeadeyeGun"), {position = muzzle, weapon = its_weapon}, barrel)
	add(turret, properties.merged({barrel = barrel}), scene)
	shots = record(gun.fired)
	impacts = record(gun.hit)


## A ball that is at `place(time)`.
func mover(place, radius = 0.1):
	var body = ball(place.call(time), radius)
	movers.append(func(): body.position = place.call(time))
	return body


func crosser(radius = 0.1):
	return mover(func(t): return at(16.0 - t, 1.0 + t, 4.0 * t - 6.0), radius)


## Fires for two seconds, and waits for the last shot to land.
func expect_hits(what = "", share = 1.0, least_shots = 12, flight_ticks = 60):
	await ticks(120)
	turret.auto_fire = false
	await ticks(flight_ticks)
	var hits = impacts.filter(func(impact): return impact.node == turret.target).size()
	expect(shots.size() >= least_shots and hits >= share * shots.size(), "%s: %d of %d hit" % [what, hits, shots.size()])


func test_hits_a_target_that_moves_in_physics_frames():
	for flight in [{}, {gravity_scale = 0.0}, {linear_damp = 0.4}]:
		await in_both(func():
			build({target = crosser(0.03)}, weapon({}, flight))
			await expect_hits(str(flight)))


func test_misses_without_lead():
	await in_both(func():
		build({target = crosser(), lead = Deadeye.LEAD_NONE})
		await ticks(120)
		expect(shots.size() > 12 and impacts.is_empty()))


func test_hits_a_target_that_moves_at_another_frame_rate():
	for rate in [24.0, 30.0, 50.0, 75.0, 90.0, 144.0, 165.0, 240.0]:
		await in_both(func():
			build({target = mover(func(t): return at(14.0, 0.0, -4.0) + at(0.0, 3.0, 3.0) * floorf(t * rate + 0.3) / rate, 0.2)})
			await expect_hits("%d frames a second" % rate, 0.9))


func test_hits_a_tweened_target():
	for tick_rate in [25, 100]:
		Engine.physics_ticks_per_second = tick_rate
		await in_both(func():
			build({target = ball(at(14.0, 0.0, -4.0), 0.2)})
			turret.target.create_tween().tween_property(turret.target, "position", at(14.0, 12.0, 8.0), 8.0)
			await expect_hits("%d ticks a second" % tick_rate, 0.9, 9, 90))
	Engine.physics_ticks_per_second = 60


func test_leads_round_the_corners_of_a_path():
	for speed in [4.0, -4.0]:
		await in_both(func():
			var path = add(make("Path"), {curve = make("Curve"), position = at(12.0)}, scene)
			for corner in [at(0, 0), at(0, 3), at(3, 3), at(1, 5, 1), at(4, 5, 1), at(4, 0), at(0, 0)]:
				path.curve.add_point(corner)
			var follower = add(make("PathFollow"), {cubic_interp = false}, path)
			movers.append(func(): follower.progress = (time * speed + 1.0) * metre)
			build({target = ball(at(0), 0.1, follower)}, weapon({interval = 0.03}))
			await expect_hits("speed %s" % speed, 1.0, 45))


func test_hits_what_is_thrown():
	await in_both(func():
		var thrown = mover(func(t): return at(15.0, 14.0 * t - 4.9 * t * t, 2.0 * t), 0.05)
		build({target = thrown, lead = Deadeye.LEAD_ACCELERATION}, weapon({speed = 50.0 * metre}))
		await expect_hits())


func test_allows_for_a_muzzle_off_the_axis_of_a_turned_barrel():
	await in_both(func():
		build({target = crosser(0.03)}, weapon(), at(1.5, 0.4, 0.3))
		gun.rotation = Vector3(PI / 2, 0.0, 0.3) if is_3d else 0.7
		await expect_hits("", 1.0, 10))


func test_allows_for_a_muzzle_behind_the_pivot_of_a_mirrored_barrel():
	await in_both(func():
		build({target = crosser(0.03)}, weapon(), at(-0.8, 0.3))
		barrel.scale.y = -2.0
		await expect_hits()
		expect_equal(barrel.scale.y, -2.0))


func test_a_base_only_yaws_and_carries_the_barrel():
	await in_one(3, func():
		build({target = crosser(0.03)})
		turret.base = add(Node3D.new(), {}, turret)
		barrel.reparent(turret.base)
		barrel.position = at(0.5, 1.0, 0.8)
		await expect_hits()
		expect_near(turret.base.global_basis.y, Vector3.UP, 1e-5)
		expect_near(turret.base.global_basis.x, gun.global_basis.x, 1e-4))


func test_fires_from_a_moving_mount():
	for inherit in [0.0, 1.0]:
		await in_both(func():
			var vehicle = mover(func(t): return at(2.0 * t, -t, -3.0 * t), 0.5)
			build({target = crosser(0.03)}, weapon({inherit = inherit, interval = 0.07}))
			turret.reparent(vehicle, false)
			await expect_hits("inherit %s" % inherit))


func test_fires_from_a_tilted_scaled_or_mirrored_mount():
	for size in [Vector3.ONE, Vector3(2, 2, 2), Vector3(-1, 1, 1), Vector3(1, -1, 1), Vector3(1, 1.5, 2)]:
		await in_both(func():
			build({target = crosser(0.03)}, weapon(), at(1.0, 0.2, 0.1))
			turret.rotation = Vector3(0.3, 0.2, 0.5) if is_3d else 0.4
			turret.scale = size if is_3d else Vector2(size.x, size.y)
			await expect_hits("scale %s" % size, 1.0, 8))


## The yaw and the pitch of the gun, in the mount's own frame.
func angles():
	var local = turret.to_local(turret.global_position + forward_of(gun))
	return Vector2(atan2(-local.x, -local.z), asin(local.y)) if is_3d else Vector2(local.angle(), 0.0)


func test_keeps_within_its_limits_and_speeds():
	for mirror in [1.0, -1.0]:
		await in_both(func():
			build({target = ball(at(0.0)), min_yaw = -2.6, max_yaw = 1.2, yaw_speed = 1.5}, weapon({}, {gravity_scale = 0.0}))
			turret.scale.x = mirror
			if is_3d:
				with(turret, {min_pitch = -0.2, max_pitch = 0.5, pitch_speed = 0.7, rotation = Vector3(0.1, 0.0, 0.2)})
			var low = angles()
			var high = low
			var last = low
			var fastest = Vector2.ZERO
			for tick in 300:
				# Past one pair of limits, and then past the other. The short way between them is the forbidden one.
				var beyond = Vector2(1.6, 0.8) if tick < 80 else Vector2(-2.9, -0.6)
				var way = Basis.from_euler(Vector3(beyond.y, beyond.x, 0.0)) * at(9.0) if is_3d else at(9.0).rotated(beyond.x)
				turret.target.position = turret.to_global(way)
				await ticks(1)
				low = low.min(angles())
				high = high.max(angles())
				fastest = fastest.max((angles() - last).abs() * 60.0)
				last = angles()
			expect_near(low, Vector2(-2.6, -0.2 if is_3d else 0.0), 1e-3, "least angles, mirror %s" % mirror)
			expect_near(high, Vector2(1.2, 0.5 if is_3d else 0.0), 1e-3, "greatest angles, mirror %s" % mirror)
			expect_near(fastest, Vector2(1.5, 0.7 if is_3d else 0.0), 1e-2, "greatest speeds"))


func test_holds_its_fire_at_a_wall_until_that_goes():
	await in_both(func():
		var cover = wall(at(8.0), 1.0, 200.0)
		build({target = crosser()})
		await ticks(30)
		expect(shots.is_empty() and not turret.on_target)
		expect_equal(turret.aim.status, Deadeye.STATUS_BLOCKED)
		expect_equal(turret.aim.blocker, cover)
		cover.free()
		await expect_hits())


## A wall that uses up so much of a projectile's penetration.
func plank(ahead: float, cost: float) -> Node:
	var wood: DeadeyeMaterial = with(DeadeyeMaterial.new(), {penetrable = true, resistance = cost / (0.1 * metre)})
	var made: Node = wall(at(ahead), 0.1, 8.0)
	made.physics_material_override = wood
	world.refresh(made)
	return made


func test_fires_through_planks_but_not_at_concrete_behind_them() -> void:
	for of_weapon: Dictionary in [{hitscan = true}, {}]:
		await in_both(func() -> void:
			plank(4.0, 0.05)
			var concrete: Node = wall(at(6.0), 0.1, 2000.0)
			build({target = crosser(0.3)}, weapon(of_weapon, {penetration = 1.0}))
			await ticks(30)
			expect_equal([shots.size(), turret.aim.status], [0, Deadeye.STATUS_BLOCKED])
			concrete.free()
			await expect_hits(str(of_weapon))
			expect(shots.all(func(shot: Object) -> bool: return shot.direction.dot(at(0, 1).normalized()) < 0.5), "it lobs none"))


func test_holds_its_fire_at_planks_that_would_stop_its_shot() -> void:
	for has_shape: bool in [true, false]:
		await in_both(func() -> void:
			plank(4.0, 0.6)
			var second: Node = plank(6.0, 0.6)
			var target: Node = ball(at(9.0)) if has_shape else add(make("Node"), {position = at(9.0)}, scene)
			build({target = target}, weapon({hitscan = true}, {penetration = 1.0}))
			await ticks(30)
			expect_equal([shots.size(), turret.aim.status], [0, Deadeye.STATUS_BLOCKED])
			second.free()
			await ticks(30)
			expect(shots.size() >= 4 and turret.on_target))


func test_holds_its_fire_if_a_plank_would_slow_its_shot_into_a_miss() -> void:
	await in_both(func() -> void:
		plank(4.0, 0.8)
		build({target = mover(func(t: float) -> Variant: return at(14.0, 4.0 * t - 2.0))}, weapon({}, {penetration = 1.0, gravity_scale = 0.0}))
		await ticks(60)
		expect_equal([shots.size(), turret.aim.status], [0, Deadeye.STATUS_BLOCKED]))


func test_lobs_when_asked_to_or_over_a_wall():
	for has_wall in [false, true]:
		await in_both(func():
			if has_wall:
				wall(at(6.0), 1.0, 8.0)
			build({target = ball(at(14.0)), high_arc = not has_wall}, weapon({speed = 14.0 * metre}))
			await expect_hits("", 1.0, 12, 180)
			expect(shots.all(func(shot): return shot.direction.dot(at(0, 1).normalized()) > sin(PI / 4))))


func test_takes_the_nearest_of_its_group_that_it_has_a_shot_at():
	await in_both(func():
		wall(at(-2.0), 0.5, 200.0)
		var enemies = [ball(at(-4.0)), ball(at(12.0)), ball(at(6.0, 2.0)), ball(at(21.0))]
		for enemy in enemies:
			enemy.add_to_group("enemies")
		build({target_group = "enemies", max_range = 20.0 * metre})
		var changes = record(turret.target_changed)
		await ticks(30)
		expect_equal(changes, [enemies[2]])
		enemies[2].free()
		await ticks(30)
		expect_equal(turret.target, enemies[1])
		enemies[1].remove_from_group("enemies")
		await ticks(30)
		expect_equal(turret.target, null, "one is hidden, and one is out of range")
		enemies[3].position = at(19.0)
		await ticks(30)
		expect_equal(turret.target, enemies[3]))


func test_leaves_alone_what_is_out_of_range_or_reach():
	await in_both(func():
		build({target = ball(at(12.0)), max_range = 11.0 * metre})
		await ticks(30)
		turret.max_range = 0.0
		gun.weapon.speed = 5.0 * metre
		await ticks(30)
		expect_equal(turret.aim.status, Deadeye.STATUS_UNREACHABLE)
		expect_equal(shots.size(), 0))


func test_fires_each_mode_at_its_full_rate():
	for mode in [DeadeyeWeapon.MODE_AUTOMATIC, DeadeyeWeapon.MODE_SEMI_AUTOMATIC, DeadeyeWeapon.MODE_BURST]:
		for interval in [0.011, 0.07]:
			await in_both(func():
				var is_burst = mode == DeadeyeWeapon.MODE_BURST
				var settings = {mode = mode, interval = interval, burst_count = 3, burst_pause = 0.09 if is_burst else 0.0}
				build({target = crosser(), yaw_speed = 0.0}, weapon(settings))
				await ticks(30)
				var before = shots.size()
				await ticks(120)
				var rate = 3.0 / (3.0 * interval + settings.burst_pause)
				if mode == DeadeyeWeapon.MODE_SEMI_AUTOMATIC:
					rate = minf(rate, 60.0)  # A trigger is pulled once a tick.
				expect_near(shots.size() - before, 2.0 * rate, 3.0 if is_burst else 1.0, str(settings))
				await expect_hits(str(settings)))


func test_hits_with_a_hitscan_and_through_reloads():
	await in_both(func():
		build({target = crosser(0.03)}, weapon({hitscan = true, magazine = 4, reload_time = 0.25, auto_reload = true}))
		await expect_hits("", 1.0, 10))


func test_warns_of_a_freed_target():
	await in_both(func():
		build({name = "Sentry", target = ball(at(10.0))})
		await ticks(30)
		turret.target.free()
		var before = shots.size()
		await ticks(30)
		expect_warning(["Sentry", "target was freed"])
		expect_equal(shots.size(), before))


func test_warns_of_no_gun_and_of_no_world():
	await in_both(func():
		build({name = "Sentry", target = ball(at(10.0))})
		await ticks(5)
		gun.free()
		await ticks(5)
		expect_warning(["Sentry", "no gun"])
		world.clear()
		world.free()
		build({name = "Lonely", target = ball(at(10.0))})
		await ticks(5)
		expect_warning(["Lonely", "DeadeyeWorld"]))


func test_passes_over_what_waits_in_a_pool():
	await in_both(func():
		var pooled = with(ball(at(5.0, 2.0), 0.3), {process_mode = PROCESS_MODE_DISABLED})
		var live = ball(at(12.0), 0.3)
		for enemy in [pooled, live]:
			enemy.add_to_group("enemies")
		build({target_group = "enemies"})
		await ticks(60)
		expect(turret.target == live and not impacts.is_empty())
		live.process_mode = PROCESS_MODE_DISABLED
		await ticks(20)
		expect_equal([turret.target, turret.aim.status], [null, Deadeye.STATUS_EMPTY]))


func test_says_why_it_takes_none_of_its_group():
	await in_both(func():
		ball(at(900.0), 0.3).add_to_group("enemies")
		build({target_group = "enemies"})
		await ticks(20)
		expect_equal([turret.target, turret.aim.status], [null, Deadeye.STATUS_UNREACHABLE]))


func test_a_teleport_is_not_led():
	await in_both(func():
		build({target = ball(at(12.0), 0.1), yaw_speed = 0.0})
		await ticks(30)
		turret.target.position = at(12.0, 0.5)
		world.teleport(turret.target)
		await ticks(4)
		expect_near(turret.aim.position, turret.target.position, at(0.001).length()))
