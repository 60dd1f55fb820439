extends LevelCase
## Hit boxes on a figure with two bones: a chest at its origin, and a head 1 m above that.

var figure
var skeleton
var bones := []
var chest
var head


class Nodding:
	extends SkeletonModifier3D
	var angle := 0.0

	func _process_modification_with_delta(_delta):
		get_skeleton().set_bone_pose_rotation(0, Quaternion(Vector3.BACK, angle))


class Puppeteer:
	extends Node
	var act: Callable

	func _physics_process(_delta):
		act.call()


func add_figure():
	figure = body("CharacterBody", box(3, 5))
	skeleton = make("Skeleton", {name = "Skeleton"})
	chest = make("DeadeyeHitBox", {shape = box(0.6, 0.8)})
	head = make("DeadeyeHitBox", {shape = ball(0.2)})
	for i in 2:
		if is_3d:
			skeleton.add_bone(["chest", "head"][i])
			skeleton.set_bone_parent(i, i - 1)
			skeleton.set_bone_pose_position(i, at(0, i))
			add([chest, head][i], {bone = skeleton.get_bone_name(i)}, skeleton)
		else:
			var bone = with(Bone2D.new(), {name = "Bone", position = at(0, i), rest = Transform2D(0, at(0, i))})
			bone.set_autocalculate_length_and_angle(false)
			bones.append(add(bone, {}, bones[0] if i else skeleton))
			bone.add_child([chest, head][i])
	figure.add_child(skeleton)


func lean(angle):
	if is_3d:
		skeleton.set_bone_pose_rotation(0, Quaternion(Vector3.BACK, angle))
	else:
		bones[0].rotation = -angle


func expect_head_at(angle, rewind = 0.0, x = 0.0):
	var impact = world.cast(at(x - sin(angle), 9), at(x - sin(angle), -9), 0.0, 1, null, rewind)
	expect_equal([impact.node, impact.part] if impact else [], [figure, head], "at %s" % angle)
	if impact:
		expect_near(impact.position, at(x - sin(angle), cos(angle) + 0.2), 1e-3 * metre)


func test_they_replace_the_shapes_of_their_body():
	add_figure()
	expect_equal([across().node, across().part, across(1).part, across(2)], [figure, chest, head, null])
	expect_equal(across().is_wall, false)
	head.disabled = true
	expect_equal(across(1), null)
	head.free()
	expect_face_at(-0.3)
	chest.free()
	expect_face_at(-1.5)


func test_layers_and_materials():
	add_figure()
	var flesh = wood()
	figure.collision_layer = 2
	figure.set_meta("deadeye_material", flesh)
	with(head, {collision_layer = 4, surface = wood()})
	expect_equal([node_across(0, 2), node_across(1, 2), node_across(1, 4)], [figure, null, figure])
	expect_equal([across().surface, across(1).surface], [flesh, head.surface])
	figure.process_mode = PROCESS_MODE_DISABLED
	await ticks(1)
	expect_equal([across(), across(1)], [null, null], "in a pool")


func test_posed_by_a_script_that_runs_after_the_world():
	add_figure()
	var angles = [0.0]
	var act = func():
		angles[0] += 0.1
		lean(angles[0])
	add(Puppeteer.new(), {act = act})
	for i in 10:
		await ticks(1)
		expect_head_at(angles[0])


func test_posed_by_an_animation():
	add_figure()
	var animation = Animation.new()
	animation.add_track(Animation.TYPE_ROTATION_3D if is_3d else Animation.TYPE_VALUE)
	animation.track_set_path(0, "Skeleton:chest" if is_3d else "Skeleton/Bone:rotation")
	for time in 2:
		animation.track_insert_key(0, time, Quaternion(Vector3.BACK, time) if is_3d else -float(time))
	var library = AnimationLibrary.new()
	library.add_animation("lean", animation)
	var player = add(AnimationPlayer.new(), {callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS}, figure)
	player.add_animation_library("", library)
	player.play("lean")
	for i in 20:
		await ticks(1)
		expect_head_at(player.current_animation_position)
	expect(player.current_animation_position > 0.3)


func test_posed_by_a_modifier():
	add_figure()
	if is_3d:
		skeleton.modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS
		var nodding = add(Nodding.new(), {}, skeleton)
		for i in 10:
			nodding.angle += 0.1
			await ticks(1)
			expect_head_at(nodding.angle)
		head.shape = ball(0.2)
		expect_head_at(nodding.angle)
	else:
		var mark = add(Node2D.new(), {position = at(5)})
		var stack = SkeletonModificationStack2D.new()
		skeleton.set_modification_stack(stack)
		var look = with(SkeletonModification2DLookAt.new(), {execution_mode = 1})
		stack.add_modification(look)
		await ticks(1)
		with(look, {bone_index = 0, target_nodepath = mark.get_path()})
		stack.enabled = true
		for i in range(1, 10):
			mark.position = at(cos(i * 0.1), sin(i * 0.1)) * 5
			await ticks(1)
			expect_head_at(i * 0.1)


func test_one_that_is_outside_its_body():
	add_figure()
	var hat = make("DeadeyeHitBox", {shape = ball(0.1), body = figure, position = at(0, 2)})
	add(hat, {skeleton = skeleton, bone = "head", offset = Transform3D(Basis(), at(0, 1))} if is_3d else {})
	expect_equal([across(2).node, across(2).part], [figure, hat])
	if is_3d:
		figure.position = at(0.5)
		lean(PI / 2)
		await ticks(1)
		expect_face_at(0.5 - 2.1)
		figure.position = at(1)
		await ticks(1)
		expect_face_at(1 - 2.1, 0, "after a move with no new pose")


func test_they_are_rewound():
	world.max_rewind = 0.5
	add_figure()
	await ticks(2)
	for i in 40:
		lean(i * 0.03)
		figure.position = at(i * 0.05)
		await ticks(1)
	for ago in [0, 1, 2.5, 7, 29]:
		expect_head_at((39 - ago) * 0.03, ago / 60.0, (39 - ago) * 0.05)


func test_a_figure_counts_once():
	add_figure()
	for shape in [ball(0.2), hull(0.4, 0.4, 0.4)]:
		head.shape = shape
		var impacts = world.hitscan(projectile({pierce = 5}), at(0, 5), at(0, -5))
		var pierced = [head, chest] if shape.is_class("ConvexPolygonShape3D" if is_3d else "ConvexPolygonShape2D") else [head]
		expect_equal(impacts.map(func(impact): return impact.part), pierced, "only round shapes and boxes are one rig")
		var victims = world.splash(at(0, 2), 5 * metre)
		expect_equal(victims.map(func(victim): return [victim.node, victim.part]), [[figure, head]], "in a blast")
		expect_near(victims[0].distance, 0.8 * metre, 1e-4 * metre)


func test_splash_with_cover():
	var open = body("CharacterBody", ball(), {position = at(-3)})
	var hidden = body("CharacterBody", ball(), {position = at(4)})
	var half_hidden = body("CharacterBody", ball(), {position = at(0, 5)})
	body("CharacterBody", ball(), {position = at(0, -11)})
	body("StaticBody", box(0.2, 2, 2), {position = at(2)})
	body("StaticBody", box(1, 0.02, 2), {position = at(0.5, 3)})
	var victims = world.splash(at(0), 10 * metre)
	expect_equal(victims.map(func(victim): return victim.node), [open, hidden, half_hidden])
	expect_near(victims[0].strength, 0.75, 1e-5)
	expect_equal([victims[0].cover, victims[1].cover, victims[1].strength], [0.0, 1.0, 0.0])
	expect_near(victims[2].cover, 0.5, 0.15)
	expect_near(victims[2].strength, 0.55 * (1 - victims[2].cover), 1e-5)


func test_bad_hit_boxes():
	add_figure()
	head.shape = null
	expect_equal([across(1), across().part], [null, chest])
	expect_warning([str(head.get_path()), "no shape"])
	head.shape = make("WorldBoundaryShape")
	expect_equal(across(1), null)
	expect_warning([str(head.get_path()), "WorldBoundaryShape", "not supported"])
	if is_3d:
		with(head, {shape = ball(), bone = "tail"})
		await ticks(1)
		expect_warning([str(head.get_path()), "no bone named \"tail\""])
		head.reparent(figure)
		await ticks(1)
		expect_warning([str(head.get_path()), "no skeleton"])


func test_a_skeleton_that_changes_its_bones_and_goes():
	add_figure()
	await ticks(2)
	if is_3d:
		skeleton.clear_bones()
		skeleton.add_bone("head")
		skeleton.set_bone_pose_position(0, at(0, 1))
		await ticks(2)
		expect_warning([str(chest.get_path()), "no bone named \"chest\""])
	lean(0)
	await ticks(2)
	expect_head_at(0)
	skeleton.free()
	await ticks(1)
	expect_face_at(-1.5)


func test_transforms_that_are_no_use():
	add_figure()
	var loose = add(make("DeadeyeHitBox"), {shape = ball(), position = at(0, 3)}, figure)
	var place = loose.transform
	var bad = {"not finite": place.translated(at(NAN)), "scale": place.scaled_local(at(0))}
	for cause in bad:
		loose.transform = bad[cause]
		await ticks(2)
		expect_equal([across(3), across().part], [null, chest], cause)
		expect_warning([str(loose.get_path()), cause])
		loose.transform = place
		await ticks(1)
		expect_face_at(-0.5, 3)
	loose.scale = at(1, 3, 2).abs() / metre
	await ticks(1)
	expect_face_at(-1, 3)
	expect_warning([str(loose.get_path()), "unevenly"])


func test_a_figure_that_is_lost_and_found():
	var holder = add(make("Node"))
	var parts = range(2).map(func(y): return add(make("DeadeyeHitBox"), {shape = ball(0.4), position = at(0, y)}, holder))
	await ticks(2)
	for place in [at(NAN), at(1e30)]:
		holder.position = place
		await ticks(2)
		expect_equal(across(), null)
		expect_warning([str(holder.get_path()), "pass through"])
		holder.position = at(0)
		await ticks(2)
		expect_equal([across().part, across(1).part], parts)
	process_mode = PROCESS_MODE_DISABLED
	world.process_mode = PROCESS_MODE_ALWAYS
	await ticks(1)
	expect_equal(across(), null, "in a pool")


func test_degenerate_shapes():
	add_figure()
	var point = make("ConvexPolygonShape", {points = [at(0.1), at(0.1), at(0.1)]})
	var sliver = make("ConcavePolygonShape", {data = [at(0), at(1), at(2)]} if is_3d else {segments = [at(1), at(1)]})
	for shape in [point, sliver, hull(NAN), ball(NAN), box(INF)]:
		log.complaints.clear()
		var odd = add(make("DeadeyeHitBox"), {shape = shape, position = at(0, 3)}, figure)
		await ticks(2)
		expect_equal([across(3.3), across().part if across() else null], [null, chest], str(shape))
		expect_warning([str(odd.get_path()), "pass through"])
		odd.free()
