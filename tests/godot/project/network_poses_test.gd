extends "support/network_case.gd"
## Poses that change in a step are shown on every peer as the server rewinds them.

const HEAD_HEIGHTS: Dictionary[String, float] = {stand = 1.5, crouch = 0.5}

var shooter: Machine
var mover: Machine


## A Player that looks at the head of a Figure, which a second client moves, or else the server.
func start_with_figure(is_a_clients: bool) -> void:
	start_server()
	shooter = await joined_client()
	mover = await joined_client() if is_a_clients else server
	add_everywhere("Player", Vector3.ZERO, shooter.id, [rifle])
	add_everywhere("Figure", Vector3(0, 0, -10), mover.id)
	for machine: Machine in machines:
		give_limbs(machine.at("Figure"))
	shooter.each_tick(shooter.game, func(_time: float) -> void: shooter.at("Player/Gun0").look_at(head_on(shooter).global_position))
	player_on(mover).play(&"stand")
	await ticks(SETTLED)


func give_limbs(figure: Node3D) -> void:
	var library := AnimationLibrary.new()
	for pose: String in HEAD_HEIGHTS:
		var height := HEAD_HEIGHTS[pose]
		library.add_animation(pose, head_animation([Vector3(0, height, 0)], Animation.LOOP_LINEAR))
	library.add_animation(&"lunge", head_animation([Vector3(0, 1, 0), Vector3(2, 1, 0)], Animation.LOOP_NONE))
	library.add_animation(&"sway", head_animation([Vector3(0, 1, 0), Vector3(2, 1, 0)], Animation.LOOP_PINGPONG))
	for limb: String in ["Feet", "Head"]:
		add(DeadeyeHitBox3D.new(), {name = limb, shape = with(SphereShape3D.new(), {radius = 0.12})}, figure)
	var player: AnimationPlayer = add(AnimationPlayer.new(), {name = "Animation"}, figure)
	player.add_animation_library(&"", library)
	figure.get_node("Sync").animation_player = player


## It takes a second, and moves the head evenly through these places.
func head_animation(places: Array[Vector3], loop_mode: Animation.LoopMode) -> Animation:
	var animation: Animation = with(Animation.new(), {length = 1.0, loop_mode = loop_mode})
	animation.track_set_path(animation.add_track(Animation.TYPE_POSITION_3D), "Head")
	for key: int in places.size():
		animation.position_track_insert_key(0, key, places[key])
	return animation


func head_on(machine: Machine) -> Node3D:
	return machine.at("Figure/Head")


func player_on(machine: Machine) -> AnimationPlayer:
	return machine.at("Figure/Animation")


## Fires at every tick, while the pose is changed every 13. Gives how many shots the server did not count as head shots.
func lost_head_shots(change: Callable) -> int:
	shooter.at("Player/Gun0").trigger = true
	for turn: int in 30:
		change.call(turn)
		await ticks(13)
	await hold_trigger(shooter.at("Player/Gun0"), 1)
	expect_near(shooter.predicted.count("Player hit Figure/Head"), 390, 5, "head shots as shown")
	expect_equal(server.refusals, [])
	expect_equal(shooter.confirmed, server.hits, "the parts that the client is told of")
	var lost: int = shooter.predicted.size() - server.hits.count("Player hit Figure/Head")
	print("    %d of %d head shots were lost" % [lost, shooter.predicted.size()])
	return lost


func switch_animation(turn: int) -> void:
	player_on(mover).play(&"stand" if turn % 2 else &"crouch")


func use_link(link: Dictionary) -> void:
	settings = link
	rifle.interval = 1.0 / 60


func test_a_clients_change_of_animation() -> void:
	use_link({})
	await start_with_figure(true)
	expect_equal(await lost_head_shots(switch_animation), 0)


func test_the_servers_change_of_animation() -> void:
	use_link({simulated_delay = 0.08})
	await start_with_figure(false)
	expect_equal(await lost_head_shots(switch_animation), 0)


## A client whose snapshots are lost cannot know of a change in time.
func test_changes_of_animation_on_a_bad_link() -> void:
	use_link(BAD_LINK)
	await start_with_figure(true)
	expect(await lost_head_shots(switch_animation) <= 4)


func test_an_animation_that_starts_again() -> void:
	use_link({})
	await start_with_figure(true)
	var restart := func(_turn: int) -> void:
		player_on(mover).stop()
		player_on(mover).play(&"lunge")
	expect_equal(await lost_head_shots(restart), 0)


func test_a_short_ping_pong_animation_keeps_its_speed_through_its_turns() -> void:
	use_link({send_rate = 10})
	await start_with_figure(true)
	const STEP = 0.25
	player_on(mover).play(&"sway", -1, 60 * STEP / 2)
	await ticks(SETTLED)
	for machine: Machine in [server, shooter]:
		var worst := 0.0
		for tick: int in 40:
			var from := head_on(machine).position.x
			await ticks(1)
			var to := head_on(machine).position.x
			# It has gone straight there, or by way of either end.
			var ways: Array[float] = [absf(to - from), from + to, 4 - from - to]
			worst = maxf(worst, ways.map(func(way: float) -> float: return absf(way - STEP)).min())
		expect_near(worst, 0.0, 0.03, "the error in a tick's move")

	for wait: int in [3, 8]:
		player_on(mover).play()
		await ticks(wait)
		player_on(mover).pause()
		await ticks(SETTLED)
		expect_near(head_on(shooter).position, head_on(mover).position, 0.005, "paused")


func test_a_state_that_moves_a_hit_box() -> void:
	use_link({})
	await start_with_figure(true)
	for machine: Machine in machines:
		player_on(machine).free()
		machine.at("Figure/Sync").states = ["Head:position:y"]
	head_on(mover).position.y = 1
	await ticks(SETTLED)
	expect_equal(await lost_head_shots(func(turn: int) -> void: head_on(mover).position.y = 1 + turn % 2), 0)


func test_a_dart_stays_in_a_head_through_changes_of_animation() -> void:
	var dart: Resource = with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0, sticks_to_targets = true, lifetime = 9.0})
	await start_with_figure(false)
	var darts: Array[int] = []
	for tick: int in 12:
		if tick % 3 == 0:
			switch_animation(tick)
		# One comes at each height, so that one of the two meets the head in whichever pose it has in this tick.
		for height: float in HEAD_HEIGHTS.values():
			darts.append(server.world.spawn(dart, Vector3(0, height, -9.8), Vector3(0, 0, -60)))
		await ticks(1)
	await ticks(5)
	var is_in_head := func(id: int) -> bool: return server.world.get_projectile_position(id).distance_to(head_on(server).global_position) < 0.13
	expect_equal([darts.filter(is_in_head).size(), server.hits.size()], [12, 12])


func test_an_animation_that_is_stopped_paused_or_over() -> void:
	await start_with_figure(true)
	var player := player_on(mover)
	var endings: Array[Callable] = [player.stop, player.stop.bind(true), player.pause, func() -> void: pass]
	var places: Array[float] = [0.0, 1.0, 1.0, 2.0]
	for i: int in endings.size():
		player.stop()
		player.play(&"lunge")
		await ticks(30)
		endings[i].call()
		await ticks(2 * SETTLED)
		expect_near(head_on(mover).position.x, places[i], 0.05)
		for machine: Machine in machines:
			expect_near(head_on(machine).position, head_on(mover).position, 0.005, "ending %d" % i)


func test_a_packet_that_is_seconds_late_brings_back_no_old_pose() -> void:
	await start_with_figure(true)
	var arrival: Array = await server.api.peer_packet
	while arrival[0] != mover.id:
		arrival = await server.api.peer_packet
	player_on(mover).play(&"crouch")
	await ticks(2 * SETTLED)
	var heights: Array[float] = []
	server.each_tick(server.game, func(_time: float) -> void: heights.append(head_on(server).position.y))
	mover.api.send_bytes(arrival[1], server.id)
	await ticks(SETTLED)
	expect_near(heights.max(), HEAD_HEIGHTS.crouch, 0.001)


func test_a_state_that_moves_a_hit_box_in_2d() -> void:
	is_2d = true
	use_link({})
	start_server()
	shooter = await joined_client()
	add_everywhere("Player", Vector2.ZERO, shooter.id, [rifle])
	add_everywhere("Figure", Vector2(1000, 0))
	for machine: Machine in machines:
		for limb: String in ["Feet", "Head"]:
			add(DeadeyeHitBox2D.new(), {name = limb, shape = with(CircleShape2D.new(), {radius = 12.0})}, machine.at("Figure"))
		machine.at("Figure/Sync").states = ["Head:position:y"]
	var head: Node2D = server.at("Figure/Head")
	head.position.y = -100
	var aim := func(_time: float) -> void: shooter.at("Player/Gun0").look_at(shooter.at("Figure/Head").global_position)
	shooter.each_tick(shooter.game, aim)
	await ticks(SETTLED)
	expect_equal(await lost_head_shots(func(turn: int) -> void: head.position.y = -100 * (1 + turn % 2)), 0)
