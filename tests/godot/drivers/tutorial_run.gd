extends SceneTree
## Runs the tutorial's scene for 20 seconds, and prints what came of it as JSON. A user argument is a height for the wall.


func _initialize():
	var scene = load("res://range.tscn").instantiate()
	for height in OS.get_cmdline_user_args():
		scene.get_node("Wall").size.y = height.to_float()
		scene.get_node("Wall").position.y = height.to_float() / 2.0
	root.add_child(scene)
	var pitches = []
	scene.get_node("Turret/Gun").fired.connect(func(shot): pitches.append(rad_to_deg(asin(shot.direction.y))))
	for tick in 1200:
		await physics_frame
	var aim = scene.get_node("Turret").aim
	print("result ", JSON.stringify({
		pitches = pitches,
		hits = scene.get_node("Target").hits,
		blocker = aim.blocker.name if aim.status == Deadeye.STATUS_BLOCKED else null,
	}))
	quit()
