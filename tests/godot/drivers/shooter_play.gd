extends "driver.gd"
## Hosts the shooter with its button, and plays it with the keys and the mouse.
@warning_ignore_start("untyped_declaration", "unsafe_property_access", "unsafe_method_access", "unsafe_call_argument")


func _initialize():
	seed(1)
	RenderingServer.render_loop_enabled = false
	change_scene_to_file("res://shooter/shooter.tscn")
	await scene_changed
	current_scene.get_node("Hud/Lobby/Rows/Host").pressed.emit()
	var player = current_scene.get_node("Fighters/1")
	var bot = current_scene.get_node("Fighters/Bot0")
	for index in 5:
		current_scene.get_node("Fighters/Bot%d" % index).set_physics_process(false)
	player.sync.teleport(Vector3(-1, 0, 14))
	bot.sync.teleport(Vector3(-1, 0, 6))
	await hold(key(KEY_W), 30)
	expect(player.position.distance_to(Vector3(-1, 0, 11)) < 0.3, "W walks forwards: %s" % player.position)

	await hold(button(MOUSE_BUTTON_LEFT), 2)
	expect(player.gun.loaded == 30, "the first click only takes the mouse")
	player.face(Vector3(0, -0.45, -5))
	var exits = []
	player.gun.exited.connect(func(impact): exits.append(impact.node.name))
	await hold(button(MOUSE_BUTTON_LEFT), 70)
	expect(&"Planks3" in exits and bot.health == 0 and player.score == 1, "the rifle kills through planks")
	await ticks(160)
	expect(bot.health == 100 and bot.position.distance_to(Vector3(-1, 0, 6)) > 3, "the bot respawns")
	await hold(button(MOUSE_BUTTON_RIGHT), 10)
	expect(current_scene.get_node("World").projectile_count == 1, "a grenade is thrown")

	await hold(key(KEY_ESCAPE), 10)
	expect(current_scene.name == "Menu" and get_multiplayer().multiplayer_peer is OfflineMultiplayerPeer, "Escape ends the game")
	print("play ended")
	quit()


func key(code):
	var event = InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	return event


func button(index):
	var event = InputEventMouseButton.new()
	event.button_index = index
	event.position = root.size / 2.0
	return event


func hold(event, count):
	for is_down in [true, false]:
		event.pressed = is_down
		Input.parse_input_event(event.duplicate())
		await ticks(count if is_down else 4)
