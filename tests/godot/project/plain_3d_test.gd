extends LevelCase
## The calls that need no world, against the physics engine and arithmetic. Runs on both back ends.

const BODIES = [
	{},
	{linear_damp = 0.6},
	{linear_damp = 0.3, linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE},
	{linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE, gravity_scale = 0.4},
	{gravity_scale = 1.7, mass = 4.0},
]

var calls:
	get:
		return Deadeye3D if is_3d else Deadeye2D


func thrown(properties):
	return body("RigidBody", ball(0.1), properties.merged({position = at(1, 2, 3), collision_layer = 0, collision_mask = 0}))


## The least distance between a target and a body, each of which goes straight from one tick to the next.
func least_gap(places, target, velocity, rate):
	var least = INF
	for i in places.size() - 1:
		var start = places[i] - (target + velocity * i / rate)
		var move = places[i + 1] - (target + velocity * (i + 1) / rate) - start
		least = minf(least, (start + move * clampf(-start.dot(move) / move.length_squared(), 0, 1)).length())
	return least


func test_thrown_bodies_hit():
	var target = at(13, 3, -2)
	var worst = 0.0
	for rate in [30, 60, 120]:
		Engine.physics_ticks_per_second = rate
		await ticks(3)
		var throws = []
		for properties in BODIES + [{mass = 2.0, constant_force = at(3, 4, -2)}]:
			for velocity in [at(0), at(-1, 0.3, 1.5)]:
				for way in 4:
					var stone = thrown(properties)
					var aim
					if way < 2:
						aim = calls.aim_body(stone, 22 * metre, target, velocity, way == 1)
					elif way == 2:
						aim = calls.lob_body(stone, Deadeye.GOAL_FLIGHT_TIME, 1.37, target, velocity)
					else:
						aim = calls.lob_body(stone, Deadeye.GOAL_APEX_HEIGHT, 4 * metre, target, velocity)
					expect(aim.hits, "%s, way %d: %s" % [properties, way, aim.reason])
					stone.linear_velocity = aim.velocity
					var what = [rate, properties, way]
					throws.append({stone = stone, aim = aim, velocity = velocity, places = [stone.position], what = what})
		for tick in ceili(throws.map(func(one): return one.aim.time).max() * rate) + 2:
			await ticks(1)
			for one in throws:
				one.places.append(one.stone.position)
		for one in throws:
			var miss = least_gap(one.places, target, one.velocity, rate) / metre
			expect(miss < 1e-3, "%s missed by %s after %s s" % [one.what, miss, one.aim.time])
			worst = maxf(worst, miss)
			one.stone.free()
	Engine.physics_ticks_per_second = 60
	print("The worst miss was %.3f %s." % ([worst * 1000, "mm"] if is_3d else [worst * metre, "px"]))


func test_body_path():
	var stone = thrown({linear_damp = 0.5, gravity_scale = 0.8})
	var path = calls.body_path(stone, at(5, 6, 1), 1.0, 11)
	stone.linear_velocity = at(5, 6, 1)
	expect_equal(path.size(), 11)
	for point in path:
		expect_near(stone.position, point, 1e-4 * metre)
		await ticks(6)


func test_lead():
	# A triangle of 3, 4 and 5.
	expect_near(calls.lead_time(at(1), 5 * metre, at(9), at(0, 3)), 2.0, 1e-9)
	expect_near(calls.lead(at(1), 5 * metre, at(9), at(0, 3)), at(9, 6), 1e-5 * metre)
	expect_equal(calls.lead(at(0), metre, at(9), at(2)), null)
	expect(is_nan(calls.lead_time(at(0), metre, at(9), at(2))))


func test_aim_lob_and_flight_path():
	var gravity = at(0, -10)
	# On level ground, the range is the speed squared times the sine of twice the pitch, over gravity.
	for degrees in [15, 75]:
		var aim = calls.aim(at(0), 20 * metre, at(20), at(0), gravity, degrees > 45)
		expect_near(aim.velocity, at(cos(deg_to_rad(degrees)), sin(deg_to_rad(degrees))) * 20, 1e-4 * metre)
	expect_equal(calls.aim(at(0), 20 * metre, at(41), at(0), gravity).status, Deadeye.STATUS_UNREACHABLE)
	expect_near(calls.lob(at(0), Deadeye.GOAL_FLIGHT_TIME, 2, at(6), at(1), gravity).velocity, at(4, 10), 1e-4 * metre)
	var path = calls.flight_path(at(1, 2), at(4, 10), gravity, 2, 9)
	for i in 9:
		expect_near(path[i], at(1, 2) + at(4, 10) * i / 4 + gravity * i * i / 32, 1e-5 * metre)
	expect_near(calls.get_gravity(self), at(0, -9.8), 1e-5 * metre)
	expect_near(calls.get_gravity(), at(0, -9.8), 1e-5 * metre)


func test_spread():
	var muzzle = Transform3D(Basis.from_euler(Vector3(0.3, 1, 0.2))) if is_3d else Transform2D(0.7, Vector2.ZERO)
	var forward = -muzzle.basis.z if is_3d else muzzle.x
	var right = muzzle.basis.x if is_3d else muzzle.y
	var cone = with(DeadeyeSpread.new(), {pattern = DeadeyeSpread.PATTERN_FAN, half_angle = 0.4})
	var fan = calls.spread(cone, muzzle, 5)
	for i in 5:
		expect_near(fan[i], forward * cos(0.2 * i - 0.4) + right * sin(0.2 * i - 0.4), 1e-5, "from left to right")
	cone.pattern = DeadeyeSpread.PATTERN_UNIFORM
	var pellets = Array(calls.spread(cone, muzzle, 4000, 3, 7))
	expect(pellets.all(func(pellet): return absf(pellet.angle_to(forward)) < 0.4001))
	var inner = pellets.filter(func(pellet): return absf(pellet.angle_to(forward)) < 0.2)
	expect_near(inner.size() / 4000.0, (1 - cos(0.2)) / (1 - cos(0.4)) if is_3d else 0.5, 0.025)
	expect(Array(calls.spread(cone, muzzle, 4000, 3, 7)) == pellets, "the same shot")
	expect(Array(calls.spread(cone, muzzle, 4000, 4, 7)) != pellets, "the next shot")


func test_path():
	var path = make("DeadeyePath")
	for time in 4:
		path.add_point(time, at(time ** 3), at(3 * time ** 2))
	expect_near(path.get_position(1.5), at(3.375), 1e-5 * metre)
	expect_near(path.get_velocity(1.5), at(6.75), 1e-5 * metre)
	expect_near(path.get_position(4), at(54), 1e-5 * metre, "past its end")
	expect_near(path.get_distance(1, 2.5), 14.625 * metre, 1e-5 * metre)
	expect_near(path.get_time_at_distance(1, 14.625 * metre), 2.5, 1e-6)
	path.drop_before(2.5)
	expect_equal(path.get_point_count(), 2)
	path.add_point(1, at(0), at(0))
	expect_warning(["DeadeyePath", "add_point"])
	path.clear()
	expect_equal(path.get_position(0), at(0))
	expect_warning(["DeadeyePath", "get_position"])


func test_bad_arguments():
	var loose = make("RigidBody", {name = "Loose"})
	expect(not calls.aim_body(loose, 10, at(1)).hits)
	expect_warning(["aim_body", "Loose", "scene tree"])
	loose.free()
	expect_equal(calls.body_path(null, at(1), 1).size(), 0)
	expect_warning(["body_path", "needs a body"])
	expect(not calls.aim(at(NAN), 10, at(1)).hits)
	expect_warning(["aim()", "refused"])
	expect_equal(calls.lead(at(NAN), 10, at(1), at(0)), null)
	expect_warning(["lead()", "finite"])
	expect_equal(calls.flight_path(at(0), at(1), at(0), 1, 1).size(), 0)
	expect_warning(["flight_path", "not 1"])
	expect_equal(calls.spread(null, world.transform).size(), 0)
	expect_warning(["spread", "null"])
	calls.aim_body(thrown({name = "Custom", custom_integrator = true}), 50 * metre, at(1))
	expect_warning(["Custom", "custom_integrator"])
