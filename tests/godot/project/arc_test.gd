extends FiringRange
## An arc is compared with the flight of a real shot from the same gun.

var gun
var arc


func build(its_weapon, properties = {}):
	var pitch = Vector3(0.5, 0.2, 0.0) if is_3d else -0.5
	gun = add(make("DeadeyeGun"), {weapon = its_weapon, position = at(0.0, 2.0), rotation = pitch}, scene)
	arc = add(make("DeadeyeArc"), properties.merged({segments = 512, duration = 4.0}), gun)


func distance_to_line(point, line):
	var geometry = Geometry3D if is_3d else Geometry2D
	var least = INF
	for i in line.size() - 1:
		least = minf(least, point.distance_to(geometry.get_closest_point_to_segment(point, line[i], line[i + 1])))
	return least


## Gives the shot's impacts.
func expect_shot_to_follow_arc():
	await ticks(2)
	var line = arc.get_points()
	var end = arc.get_end()
	var shots = record(gun.fired)
	var impacts = record(gun.hit)
	gun.bounced.connect(impacts.append)
	gun.expired.connect(impacts.append)
	gun.fire()
	await ticks(1)
	var id = shots[0].projectile_ids[0]
	var gaps = []
	while world.has_projectile(id):
		gaps.append(distance_to_line(world.get_projectile_position(id), line))
		await ticks(1)
	expect(gaps.size() > 30 and gaps.max() < 0.002 * metre, "%d ticks, up to %s away" % [gaps.size(), gaps.max()])
	expect_near(end.position, impacts[-1].position, 0.002 * metre, "the end")
	expect_near(line[-1], end.position + end.normal * gun.weapon.projectile.radius, 0.002 * metre, "the last point")
	expect_equal(end.node, impacts[-1].node)
	return impacts


func test_matches_a_shot_in_every_kind_of_flight():
	await in_both(func():
		wall(at(0.0, -0.5), 200.0, 1.0)
		for flight in [
			{}, {linear_damp = 0.5}, {drag = 0.02 / metre, wind = at(-3.0, 0.0, 4.0)}, {thrust = 4.0 * metre, lifetime = 1.0},
			{curve = Vector3(0, 1, 0) if is_3d else 0.4}, {speed_curve = PackedVector2Array([Vector2(0, 1), Vector2(1, 0.5)])}
		]:
			build(weapon({speed = 12.0 * metre}, flight))
			await expect_shot_to_follow_arc())


func test_matches_a_shot_that_bounces():
	await in_both(func():
		wall(at(0.0, -0.5), 200.0, 1.0)
		wall(at(8.0), 1.0, 30.0)
		build(weapon({speed = 12.0 * metre}, {bounces = 2, restitution = 0.6, radius = 0.1 * metre}))
		var impacts = await expect_shot_to_follow_arc()
		expect_equal(impacts.size(), 3)
		arc.max_bounces = 1
		expect_near(arc.get_end().position, impacts[1].position, 0.002 * metre))


func test_ends_on_a_target_and_follows_it_away():
	await in_both(func():
		build(weapon({}, {gravity_scale = 0.0, lifetime = 10.0}), {duration = 1.0})
		var target = ball(gun.position + forward_of(gun) * 20.0 * metre, 0.5)
		await expect_shot_to_follow_arc()
		expect_equal(arc.get_end().node, target)
		target.position = at(-5.0)
		await ticks(2)
		expect_equal(arc.get_end(), null)
		expect_near(arc.get_points()[-1], gun.position + forward_of(gun) * 30.0 * metre, 0.001 * metre))


func test_a_hitscan_is_a_straight_line_to_the_wall():
	await in_both(func():
		wall(at(10.5), 1.0, 100.0)
		build(weapon({hitscan = true}))
		await ticks(2)
		var length = 10.0 * metre / forward_of(gun).dot(at(1.0).normalized())
		expect_equal(arc.get_points().size(), 2)
		expect_near(arc.get_points()[1], gun.position + forward_of(gun) * length, 0.001 * metre))


func test_without_a_world_it_is_a_parabola():
	await in_both(func():
		world.free()
		build(weapon(), {duration = 2.0})
		expect_near(arc.get_points()[-1], gun.position + forward_of(gun) * 60.0 * metre + at(0.0, -19.6), 0.001 * metre))


func test_warns_of_no_gun():
	await in_both(func():
		var lonely = add(make("DeadeyeArc"), {name = "Lonely"}, scene)
		await ticks(3)
		expect(lonely.get_points().is_empty() and lonely.get_end() == null)
		expect_warning(["Lonely", "no gun"]))
