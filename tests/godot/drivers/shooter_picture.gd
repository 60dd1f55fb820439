extends SceneTree
## Poses the shooter for pictures.py. The user arguments are those that host a game, and last the file for the raw pixels.
@warning_ignore_start("untyped_declaration", "unsafe_property_access", "unsafe_method_access", "unsafe_call_argument")

const BOTS = [Vector3(0.9, 0, 2.2), Vector3(-2.2, 0, 0.3), Vector3(3.6, 0, -2.8), Vector3(-4.5, 0, -4), Vector3(-1, 0, -8)]


func _initialize():
	seed(1)
	root.msaa_3d = Viewport.MSAA_4X
	RenderingServer.render_loop_enabled = false
	change_scene_to_file("res://shooter/shooter.tscn")
	await scene_changed
	var player = current_scene.get_node("Fighters/1")
	player.position = Vector3(1.5, 0, 7)
	player.face(BOTS[0] + Vector3(0, 1.25, 0) - player.head.global_position)
	player.wants_to_throw = true
	for index in BOTS.size():
		var bot = current_scene.get_node("Fighters/Bot%d" % index)
		bot.set_physics_process(false)
		bot.position = BOTS[index]
		bot.face(Vector3(0.5 if index % 2 else -0.5, 0, 1))
		bot.get_node("Robot/AnimationPlayer").play("run")
		bot.get_node("Robot/AnimationPlayer").seek(0.3 * index)
	var world = current_scene.get_node("World")
	world.spawn(player.launcher.weapon.projectile, Vector3(2.5, 2.2, -6), Vector3(0, 7.8, 0))
	await world.exploded
	await ticks(7)
	player.wants_to_fire = true
	await ticks(8)
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	var image = root.get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	image.resize(960, 540, Image.INTERPOLATE_LANCZOS)
	var file = FileAccess.open(OS.get_cmdline_user_args()[-1], FileAccess.WRITE)
	file.store_32(image.get_width())
	file.store_32(image.get_height())
	file.store_buffer(image.get_data())
	file.close()
	quit()


func ticks(count):
	for tick in count:
		await physics_frame
