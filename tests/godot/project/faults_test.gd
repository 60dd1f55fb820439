extends Case
## Each mistake gives a warning that names the node and the cause, and the game goes on.


func new_weapon(properties = {}):
	return with(with(DeadeyeWeapon.new(), {projectile = with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0})}), properties)


func new_target(parent = self, distance = 5.0):
	var target = add(CharacterBody3D.new(), {position = Vector3(0, 0, -distance)}, parent)
	add(CollisionShape3D.new(), {shape = SphereShape3D.new()}, target)
	return target


func test_a_gun_that_cannot_fire_says_why_once():
	add(DeadeyeWorld3D.new())
	var bad_cone = with(DeadeyeSpread.new(), {pattern = DeadeyeSpread.PATTERN_FIXED})
	var weapons = {
		"no weapon": null,
		"no projectile": DeadeyeWeapon.new(),
		"not a DeadeyeProjectileType3D": new_weapon({projectile = DeadeyeProjectileType2D.new()}),
		"pattern": new_weapon({spread = bad_cone}),
	}
	for cause in weapons:
		add(DeadeyeGun3D.new(), {name = cause.to_pascal_case(), weapon = weapons[cause], trigger = true})
		await ticks(5)
		expect_warning(["Test/" + cause.to_pascal_case(), "DeadeyeGun3D", cause])


func test_a_type_that_the_core_refuses():
	var world = add(DeadeyeWorld3D.new())
	var weapon = new_weapon()
	weapon.projectile.speed_curve = [Vector2(2, 1), Vector2(1, 1)]
	weapon.projectile.resource_path = "res://backwards.tres"
	add(DeadeyeGun3D.new(), {weapon = weapon, trigger = true})
	await ticks(5)
	expect_warning(["res://backwards.tres", "speed curve"])
	expect_equal(world.projectile_count, 0)


func test_no_world_and_two_worlds():
	var gun = add(DeadeyeGun3D.new(), {name = "Lonely", weapon = new_weapon(), trigger = true})
	await ticks(2)
	expect_warning(["Lonely", "needs a DeadeyeWorld3D"])
	var first = add(DeadeyeWorld3D.new(), {name = "First"})
	add(DeadeyeWorld3D.new(), {name = "Second"})
	await ticks(2)
	expect_warning(["Second", "already has", "First"])
	expect_equal([first.projectile_count, DeadeyeWorld3D.find(gun)], [1, first])


func test_a_bad_value_is_refused_and_changes_nothing():
	var gun = add(DeadeyeGun3D.new(), {name = "Gun"})
	var weapon = DeadeyeWeapon.new()
	var type = DeadeyeProjectileType3D.new()
	var cases = [
		[gun, "stance", -1.0, "at least 0"],
		[gun, "rewind", NAN, "finite"],
		[weapon, "pellets", 70000, "at most 65535"],
		[weapon, "magazine", 1 << 40, "31 bits"],
		[weapon, "mode", 3, "DeadeyeWeapon.Mode"],
		[weapon, "recoil", PackedVector2Array([Vector2.INF]), "finite"],
		[type, "ricochet_angle", 45.0, "90 degrees, given in radians"],
		[type, "wind", Vector3(0, NAN, 0), "finite"],
	]
	for case in cases:
		var before = case[0].get(case[1])
		case[0].set(case[1], case[2])
		expect_warning([case[0].get_class(), case[1], case[3]])
		expect_equal(case[0].get(case[1]), before)


func test_the_end_of_every_range_can_be_fired():
	var world = add(DeadeyeWorld3D.new())
	for kind in ["DeadeyeWeapon", "DeadeyeProjectileType3D"]:
		for property in ClassDB.class_get_property_list(kind, true):
			for end in property.hint_string.split(",").slice(0, 2) if property.hint == PROPERTY_HINT_RANGE else []:
				var gun = add(DeadeyeGun3D.new(), {name = property.name + end.validate_node_name(), weapon = new_weapon({interval = 1.0})})
				var value = deg_to_rad(float(end)) if "degrees" in property.hint_string else float(end)
				(gun.weapon if kind == "DeadeyeWeapon" else gun.weapon.projectile).set(property.name, value)
				var pulls = [record(gun.fired), record(gun.dry_fired)]
				gun.fire()
				await ticks(1)
				expect(pulls[0] or pulls[1], gun.name)
				world.clear()
				gun.free()


func test_bad_arguments():
	var outside = DeadeyeWorld3D.new()
	outside.name = "Outside"
	var type = DeadeyeProjectileType3D.new()
	expect_equal(outside.spawn(type, Vector3.ZERO, Vector3.ONE), 0)
	expect_warning(["Outside", "spawn()", "scene tree"])
	outside.free()

	var world = add(DeadeyeWorld3D.new(), {name = "World", max_projectiles = 2})
	var calls = {
		"null": func(): world.spawn(null, Vector3.ZERO, Vector3.ONE),
		"velocity": func(): world.spawn(type, Vector3.ZERO, Vector3.INF),
		"one position": func(): world.spawn_many(type, [], [Vector3.ONE]),
		"max_projectiles": func(): world.spawn_many(type, [Vector3.ONE], [Vector3.ONE, Vector3.ONE, Vector3.ONE]),
		"position": func(): world.spawn_many(type, [Vector3.ONE, Vector3.INF], [Vector3.ONE, Vector3.ONE]),
		"radius": func(): world.cast(Vector3.ZERO, Vector3.ONE, -1.0),
		"time": func(): world.cast(Vector3.ZERO, Vector3.ONE, 0.0, 1, null, NAN),
		"splash()": func(): world.splash(Vector3.ZERO, NAN),
		"60 seconds": func(): world.advance(-1.0),
		"refresh()": func(): world.refresh(null),
	}
	for cause in calls:
		calls[cause].call()
		expect_warning(["Test/World", cause])
	expect_equal([world.projectile_count, world.has_projectile(-1), world.get_projectile_position(1 << 40)], [0, false, Vector3.ZERO])


func test_a_homing_target_that_is_freed():
	add(DeadeyeWorld3D.new())
	var target = new_target(self, 50.0)
	var gun = add(DeadeyeGun3D.new(), {name = "Seeker", weapon = new_weapon(), homing_target = target, trigger = true})
	gun.weapon.projectile.turn_rate = 1.0
	await ticks(3)
	target.free()
	await ticks(20)
	expect_warning(["Seeker", "homing target was freed"])
	expect_equal(gun.homing_target, null)


func test_a_muzzle_inside_its_own_static_body():
	add(DeadeyeWorld3D.new())
	var tower = add(StaticBody3D.new(), {name = "Tower"})
	add(CollisionShape3D.new(), {shape = BoxShape3D.new()}, tower)
	add(DeadeyeGun3D.new(), {name = "Gun", weapon = new_weapon()}, tower).fire()
	await ticks(3)
	expect_warning(["Tower/Gun", "inside its shooter"])


func test_shots_outlive_their_gun():
	var world = add(DeadeyeWorld3D.new())
	var target = new_target(self, 30.0)
	var gun = add(DeadeyeGun3D.new(), {weapon = new_weapon(), trigger = true})
	var hits = record(world.hit)
	await ticks(2)
	gun.free()
	await ticks(30)
	expect_equal(hits.map(func(hit): return [hit.node, hit.gun]), [[target, null]])


func test_a_handler_may_free_the_target_or_take_the_world_away():
	var level = add(Node3D.new())
	add(DeadeyeWorld3D.new(), {}, level)
	new_target(level)
	var gun = add(DeadeyeGun3D.new(), {weapon = new_weapon({pellets = 3})}, level)
	var named = []
	gun.hit.connect(func(hit):
		named.append(hit.node != null)
		if hit.node:
			hit.node.free()
			DeadeyeWorld3D.find(gun).free())
	gun.fire()
	await ticks(10)
	expect_equal(named, [true, false, false])


func test_a_change_of_scene_in_mid_flight():
	var level = Node3D.new()
	level.name = "Level"
	add(DeadeyeWorld3D.new(), {name = "World"}, level).owner = level
	add(DeadeyeGun3D.new(), {weapon = new_weapon(), trigger = true}, level).owner = level
	var scene = PackedScene.new()
	scene.pack(level)
	level.free()
	get_tree().change_scene_to_packed(scene)
	await ticks(15)
	get_tree().change_scene_to_packed(scene)
	await ticks(4)
	expect_warning(["/root/Level/World", "left the scene tree with projectiles in flight (3)"])
	var world = get_tree().current_scene.get_node("World")
	expect_equal(world.projectile_count, 1)
	world.clear()
	get_tree().unload_current_scene()


func test_a_gun_goes_on_in_a_later_world_whose_clock_is_behind():
	var first = add(DeadeyeWorld3D.new())
	var gun = add(DeadeyeGun3D.new(), {weapon = new_weapon({magazine = 100}), trigger = true})
	await ticks(117)
	first.clear()
	first.free()
	var second = add(DeadeyeWorld3D.new())
	await ticks(10)
	expect_equal([second.projectile_count, gun.loaded], [2, 78])


func test_pausing_holds_everything_and_makes_up_nothing():
	var world = add(DeadeyeWorld3D.new())
	var gun = add(DeadeyeGun3D.new(), {weapon = new_weapon({interval = 0.2}), trigger = true})
	await ticks(3)
	get_tree().paused = true
	var time = world.time
	await ticks(60)
	expect_equal([world.time, world.projectile_count], [time, 1])
	get_tree().paused = false
	gun.process_mode = PROCESS_MODE_DISABLED
	await ticks(60)
	gun.process_mode = PROCESS_MODE_INHERIT
	await ticks(1)
	expect_equal(world.projectile_count, 2)


func test_a_freed_node_as_a_typed_argument():
	var world: DeadeyeWorld3D = add(DeadeyeWorld3D.new(), {name = "World"})
	var gone: Node = Node3D.new()
	gone.free()
	# One of these takes its memory.
	for i in 50:
		add(Node3D.new())
	world.teleport(gone)
	expect_warning(["World", "freed"])


func test_a_shooter_is_the_node_and_not_its_path():
	var world = add(DeadeyeWorld3D.new())
	var type = new_weapon().projectile
	var player = with(new_target(self, 0.0), {name = "Player"})
	var hits = record(world.hit)
	world.spawn(type, Vector3.ZERO, Vector3.FORWARD * 10, player)
	player.reparent(add(Node3D.new()))
	player.position.z = -1.5
	await ticks(15)
	expect_equal(hits, [])
	player.free()
	var heir = with(new_target(), {name = "Player"})
	await ticks(20)
	expect_equal(hits.map(func(hit): return hit.node), [heir])


func test_a_shooter_with_several_bodies_below_it_spares_none():
	var world = add(DeadeyeWorld3D.new())
	var first = new_target()
	new_target(self, 9.0)
	expect_equal(world.cast(Vector3.ZERO, Vector3(0, 0, -20), 0.0, 1, self).node, first)
	expect_warning(["Test", "several below it"])


func test_a_muzzle_inside_a_hit_box_with_no_body():
	add(DeadeyeWorld3D.new())
	var figure = add(Node3D.new(), {name = "Figure"})
	add(DeadeyeHitBox3D.new(), {shape = SphereShape3D.new()}, add(Skeleton3D.new(), {}, figure))
	add(DeadeyeGun3D.new(), {name = "Gun", weapon = new_weapon()}, figure).fire()
	await ticks(3)
	expect_warning(["Figure/Gun", "inside a hit box", "shooter"])


func test_a_pull_is_not_kept_for_later():
	var world = add(DeadeyeWorld3D.new())
	var guns = [0, 1].map(func(_i): return add(DeadeyeGun3D.new(), {weapon = new_weapon()}))
	guns.map(func(gun): gun.fire())
	remove_child(guns[0])
	guns[1].process_mode = PROCESS_MODE_DISABLED
	await ticks(5)
	add_child(guns[0])
	guns[1].process_mode = PROCESS_MODE_INHERIT
	await ticks(5)
	expect_equal(world.projectile_count, 0)


func test_materials_that_have_gone_make_room():
	var world = add(DeadeyeWorld3D.new())
	var named = 0
	for i in 1100:
		var target = new_target()
		target.set_meta("deadeye_material", DeadeyeMaterial.new())
		named += int(world.cast(Vector3.ZERO, Vector3(0, 0, -9)).surface == target.get_meta("deadeye_material"))
		target.free()
	expect_equal(named, 1100)


func test_a_turret_needs_a_world_which_may_come_later_in_its_scene():
	for has_world in [true, false]:
		var scene = Node3D.new()
		add(DeadeyeGun3D.new(), {weapon = new_weapon()}, add(DeadeyeTurret3D.new(), {name = "Tower"}, scene))
		if has_world:
			scene.add_child(DeadeyeWorld3D.new())
		add(scene)
		await ticks(2)
		expect_equal(log.complaints.size(), 0 if has_world else 1)
		scene.free()
	expect_warning(["Tower", "needs a DeadeyeWorld3D"])


func test_a_hit_box_on_a_bone_warns_when_a_script_moves_it():
	var skeleton = add(Skeleton3D.new())
	skeleton.add_bone("Head")
	var on_bone = {shape = SphereShape3D.new(), bone = "Head"}
	add(DeadeyeHitBox3D.new(), on_bone.merged({name = "Early", position = Vector3(0, 2, 0)}), skeleton)
	expect_warning(["Early", "Set its offset"])
	var box = add(DeadeyeHitBox3D.new(), on_bone.merged({name = "Late"}), skeleton)
	box.offset = Transform3D(Basis(), Vector3(0, 2, 0))
	expect_equal([box.position, log.complaints], [Vector3(0, 2, 0), []])
	box.position.y = 3
	expect_warning(["Late", "Set its offset"])


func test_a_networks_weapons_cannot_be_changed_in_place():
	var network = add(DeadeyeNetwork3D.new(), {weapons = [new_weapon()]})
	expect(network.weapons.is_read_only())
	network.weapons += [new_weapon()]
	expect_equal(network.weapons.size(), 2)


func test_aiming_gives_one_status_for_all_bad_input():
	var aim = Deadeye3D.aim(Vector3.ZERO, -1.0, Vector3.ONE)
	expect_warning(["aim()", "speed"])
	expect_equal([aim.status, "speed" in aim.reason], [Deadeye.STATUS_BAD_INPUT, true])
