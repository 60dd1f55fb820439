extends SceneTree
## Times the add-on beside its baselines. The user arguments are the CSV file to write, and the folder of the matches.

const TICK := 1.0 / 60.0
const TICKS := 256
const REPETITIONS := 3

var _arena: Arena
var _random := RandomNumberGenerator.new()
var _rows := PackedStringArray(["case,ours_ns,baseline_ns,ratio"])
var _has_failed := false
var _scene: Node3D
var _world: DeadeyeWorld3D


func _initialize() -> void:
	_run(OS.get_cmdline_user_args())


func _run(arguments: PackedStringArray) -> void:
	_arena = Arena.new(arguments[1])
	var cases: Dictionary[String, Callable] = {
		"godot_bullets": _bullets,
		"godot_cast": _casts,
		"godot_still_bodies": _still_bodies,
		"godot_players": _players,
		"godot_turrets": _turrets,
	}
	for name in cases:
		if arguments.size() < 3 or arguments[2] == name:
			await _repeat(name, cases[name])
	FileAccess.open(arguments[0], FileAccess.WRITE).store_string("\n".join(_rows) + "\n")
	quit(1 if _has_failed else 0)


## A case gives our microseconds and the baseline's. The run with the median ratio is kept.
func _repeat(name: String, case: Callable) -> void:
	var runs: Array[Vector2] = []
	for repetition in REPETITIONS:
		_random.seed = 1
		_scene = Node3D.new()
		_world = DeadeyeWorld3D.new()
		_world.auto_advance = false
		_scene.add_child(_world)
		_scene.add_child(_arena.make_body())
		root.add_child(_scene)
		await physics_frame
		await physics_frame
		runs.append(await case.call())
		_world.clear()
		_scene.free()
	runs.sort_custom(func(a: Vector2, b: Vector2) -> bool: return a.y / a.x < b.y / b.x)
	var median := runs[REPETITIONS >> 1]
	_rows.append("%s,%.0f,%.0f,%.2f" % [name, median.x * 1000.0, median.y * 1000.0, median.y / median.x])
	print(_rows[-1])


func _check(is_right: bool, what: String) -> void:
	if not is_right:
		_has_failed = true
		printerr("Wrong result: ", what)


func _any_eye() -> Vector3:
	return _arena.eyes[_random.randi() % _arena.eyes.size()]


func _any_direction() -> Vector3:
	return Vector3(_random.randfn(), _random.randfn(), _random.randfn()).normalized()


func _timed_tick() -> int:
	var start := Time.get_ticks_usec()
	_world.advance(TICK)
	_world.draw_projectiles()
	return Time.get_ticks_usec() - start


## 10,000 points that bounce under gravity. The two sides take turns, tick by tick, so that they share any noise.
func _bullets() -> Vector2:
	const COUNT := 10_000
	var type := DeadeyeProjectileType3D.new()
	type.bounces = -1
	type.restitution = 0.8
	var baseline := ScriptBullets.new()
	baseline.gravity = Deadeye3D.get_gravity()
	baseline.restitution = type.restitution
	for i in COUNT:
		baseline.positions.append(_any_eye())
		baseline.velocities.append(_any_direction() * _random.randf_range(10.0, 30.0))
	_scene.add_child(baseline)
	_world.spawn_many(type, baseline.positions, baseline.velocities)

	var total := Vector2.ZERO
	for tick in TICKS:
		await physics_frame
		total.x += _timed_tick()
		var start := Time.get_ticks_usec()
		baseline.tick(TICK)
		total.y += Time.get_ticks_usec() - start

	# Bounces make the two drift apart, so they are compared by how much speed is left.
	var speeds := Vector2.ZERO
	for id in _world.get_projectiles_near(Vector3.ZERO, INF):
		speeds.x += _world.get_projectile_velocity(id).length()
	for velocity in baseline.velocities:
		speeds.y += velocity.length()
	var drawn := _world.get_multimesh_instance(type).multimesh.visible_instance_count
	_check(drawn > 0.99 * COUNT and baseline.bounces > 2 * COUNT, "%d drawn, %d bounces" % [drawn, baseline.bounces])
	_check(absf(speeds.x / speeds.y - 1.0) < 0.05, "speeds of %s" % speeds)
	return total / TICKS


## One ray between two players' eyes, from a script, beside `intersect_ray`.
func _casts() -> Vector2:
	const COUNT := 50_000
	var ends := PackedVector3Array()
	for i in COUNT + 1:
		ends.append(_any_eye() + _any_direction() * 0.01)
	var space := _scene.get_world_3d().direct_space_state
	var query := PhysicsRayQueryParameters3D.new()
	var hits := Vector2.ZERO
	_world.advance(TICK)

	var start := Time.get_ticks_usec()
	for i in COUNT:
		if _world.cast(ends[i], ends[i + 1]):
			hits.x += 1.0
	var middle := Time.get_ticks_usec()
	for i in COUNT:
		query.from = ends[i]
		query.to = ends[i + 1]
		if space.intersect_ray(query):
			hits.y += 1.0
	var times := Vector2(middle - start, Time.get_ticks_usec() - middle)
	_check(absf(hits.x - hits.y) < 0.001 * COUNT, "hits of %s" % hits)
	return times / COUNT


## The mean tick, beside the game's time. `move` is given the time before each.
func _mean_tick(move: Callable) -> Vector2:
	var total := 0.0
	for tick in range(-1, TICKS):
		move.call(tick * TICK)
		await physics_frame
		var time := _timed_tick()
		# The first reads the scene.
		if tick >= 0:
			total += time
	return Vector2(total / TICKS, TICK * 1e6)


func _add_body(body: PhysicsBody3D, shape: Shape3D, position: Vector3) -> void:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	body.position = position
	_scene.add_child(body)


func _still_bodies() -> Vector2:
	var box := BoxShape3D.new()
	for i in 10_000:
		_add_body(StaticBody3D.new(), box, Vector3(i % 100, 100.0, floorf(i / 100.0)) * 2.0)
	var times: Vector2 = await _mean_tick(func(_time: float) -> void: pass)
	_check(_world.cast(Vector3(198, 300, 198), Vector3(198, 100, 198)) != null, "the last box is missing")
	return times


## 64 players who run, each with 16 hit boxes on bones that swing.
func _players() -> Vector2:
	var limb := CapsuleShape3D.new()
	limb.radius = 0.08
	limb.height = 0.4
	var skeletons: Array[Skeleton3D] = []
	for i in 64:
		var player := CharacterBody3D.new()
		var skeleton := Skeleton3D.new()
		player.add_child(skeleton)
		for bone in 16:
			skeleton.add_bone(str(bone))
			skeleton.set_bone_pose_position(bone, _any_direction() * 0.5)
			var box := DeadeyeHitBox3D.new()
			box.shape = limb
			box.bone = str(bone)
			skeleton.add_child(box)
		_add_body(player, CapsuleShape3D.new(), _any_eye())
		skeletons.append(skeleton)

	var move := func(time: float) -> void:
		for skeleton in skeletons:
			skeleton.get_parent_node_3d().position += Vector3(cos(4.0 * time), 0.0, sin(4.0 * time)) * 0.1
			for bone in 16:
				skeleton.set_bone_pose_rotation(bone, Quaternion(Vector3.RIGHT, sin(8.0 * time + bone)))
	var times: Vector2 = await _mean_tick(move)
	var last_box: Node3D = skeletons[-1].get_child(-1)
	_check(not _world.get_targets_near(last_box.global_position, 0.0).is_empty(), "a hit box is not where its node is")
	return times


## 50 turrets with barrels, which choose among 200 moving targets in the level.
func _turrets() -> Vector2:
	var targets: Array[Node3D] = []
	for i in 200:
		var target := CharacterBody3D.new()
		target.add_to_group(&"enemies")
		_add_body(target, SphereShape3D.new(), _any_eye())
		targets.append(target)
	var weapon := DeadeyeWeapon.new()
	weapon.speed = 30.0
	weapon.projectile = DeadeyeProjectileType3D.new()
	for i in 50:
		var turret := DeadeyeTurret3D.new()
		var gun := DeadeyeGun3D.new()
		gun.weapon = weapon
		gun.position.z = -0.3
		turret.barrel = Node3D.new()
		turret.barrel.add_child(gun)
		turret.add_child(turret.barrel)
		turret.target_group = "enemies"
		turret.position = _any_eye()
		_scene.add_child(turret)

	var hits: Array[DeadeyeImpact3D] = []
	_world.hit.connect(hits.append)
	var move := func(time: float) -> void:
		for target in targets:
			target.position += Vector3(cos(time), 0.0, sin(time)) * TICK
	var times: Vector2 = await _mean_tick(move)
	_check(hits.filter(func(hit: DeadeyeImpact3D) -> bool: return not hit.is_wall).size() > 500, "too few hits")
	return times
