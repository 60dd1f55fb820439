extends "driver.gd"
## Goes from the menu into each demo and out again, and plays with the mouse and keys as a player would.
@warning_ignore_start("untyped_declaration", "unsafe_property_access", "unsafe_method_access", "unsafe_call_argument")


func _initialize():
	root.size = Vector2i(1280, 720)
	change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))
	await ticks(10)
	var plays = {TowerDefence = play_tower_defence, BulletHell = play_bullet_hell, Shooter = ticks.bind(120)}
	for demo in plays:
		var button = current_scene.get_node("List/" + demo)
		var path = button.scene
		click(button.get_global_rect().get_center())
		await ticks(3)
		expect(current_scene.scene_file_path == path, "the menu opens " + path)
		await plays[demo].call()
		press(KEY_ESCAPE)
		await ticks(10)
		expect(current_scene.name == "Menu", "Escape leaves " + path)
	print("tour ended")
	quit()


func play_tower_defence():
	var game = current_scene
	var towers = game.get_node("Towers")
	var camera = game.get_node("Camera")
	for taken in [Vector3(-7, 0, 6), Vector3(-6, 0, 2), Vector3(3, 0, 3.5)]:
		click(camera.unproject_position(taken))
	expect(towers.get_child_count() == 3, "nothing is built on the road, or by a tower or a wall")
	click(game.get_node("%Shop/Mortar").get_global_rect().get_center())
	for place in [Vector3(-16, 0, 0), Vector3(-16, 0, 4)]:
		click(camera.unproject_position(place))
	expect(towers.get_child_count() == 4 and game.gold == 50, "there is gold for one mortar")
	expect(towers.get_child(-1).position.distance_to(Vector3(-16, 0, 0)) < 0.01, "it stands where the click was")

	var hits = {}
	for tower in towers.get_children():
		var gun = tower.get_node("Base/Barrel/Gun")
		hits[tower.name] = 0
		gun.hit.connect(func(impact): hits[tower.name] += int(not impact.is_wall))
	await ticks(1500)
	expect(hits.values().min() >= 3, "every tower hits enemies: %s" % hits)
	expect(game.kills >= 8, "enemies die: %d" % game.kills)


func play_bullet_hell():
	var game = current_scene
	var world = game.get_node("World")
	var player = game.get_node("Player")
	var bounces = []
	world.bounced.connect(func(impact): bounces.append(impact.node.name))
	await ticks(540)
	expect(world.projectile_count >= 2000, "there are thousands of bullets: %d" % world.projectile_count)
	expect(world.get_projectiles_near(Vector2(640, 360), 740.0).size() == world.projectile_count, "the walls keep them in")
	expect(bounces.size() > 20 and bounces.count(&"Walls") == bounces.size(), "bullets bounce off the tiles")
	expect(game.grazes > 10 and player.deaths > 0, "the player is grazed and hit")
	expect(game.get_node("Boss").health < 1400, "the boss is hit")
	var near = func(): return world.get_projectiles_near(player.position, 150.0, game.hostile_weapons[0].projectile).size()
	expect(near.call() > 10, "bullets are near before the bomb")
	press(KEY_SPACE)
	await ticks(30)
	expect(near.call() == 0, "the bomb clears them")


func click(position):
	var event = InputEventMouseButton.new()
	event.button_index = MOUSE_BUTTON_LEFT
	event.position = position
	down_and_up(event)


func press(key):
	var event = InputEventKey.new()
	event.keycode = key
	down_and_up(event)


func down_and_up(event):
	for is_down in [true, false]:
		event.pressed = is_down
		root.push_input(event.duplicate(), true)
