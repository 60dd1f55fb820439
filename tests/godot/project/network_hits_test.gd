extends "support/network_case.gd"
## What a client sees its shots hit, the server sees too.


## A client that strafes at 5 m/s fires at the limbs of two acrobats, who run in circles at 8 m/s.
## The control is a ray on the server, from the same muzzle as the shot arrives, with no rewinding.
func shoot_acrobats(client, seconds, has_lag = true):
	for machine in machines:
		machine.add_entity("Player", Vector3.ZERO, client.id, [rifle])
		for index in 2:
			var acrobat = machine.add_acrobat("Acrobat%d" % index, Vector3(0, 0, -15))
			var centre = Vector3(12 * index - 6, 0, -15)
			if machine == server:
				machine.each_tick(acrobat, func(time): acrobat.position = centre + 4 * Vector3(cos(2 * time), 0, sin(2 * time)))

	var random = with(RandomNumberGenerator.new(), {seed = 7})
	var aim = func(time):
		client.at("Player").position.x = 2.5 * sin(2 * time)
		var skeleton = client.at("Acrobat%d/Skeleton" % random.randi_range(0, 1))
		var limb = skeleton.global_transform * skeleton.get_bone_global_pose(random.randi_range(1, 4)).origin
		client.at("Player/Gun0").look_at(limb + Vector3(random.randf_range(-1, 1), random.randf_range(-1, 1), 0) * 0.2)
	client.each_tick(client.game, aim)
	var outcomes = {client: {}, server: {}}
	var unrewound = {}
	for machine in outcomes:
		var gun = machine.at("Player/Gun0")
		var seen = outcomes[machine]
		var last = {}
		gun.fired.connect(func(shot): last.number = shot.number)
		gun.hit.connect(func(impact): seen[last.number] = "%s/%s" % [impact.node.name, impact.part.name])
	var cast_now = func(shot):
		for index in 2:
			for limb in Machine.LIMBS:
				var path = "Acrobat%d/Skeleton/%s" % [index, limb]
				var ends = shot.position + 50 * shot.direction
				if Geometry3D.segment_intersects_sphere(shot.position, ends, server.at(path).global_position, 0.2):
					unrewound[shot.number] = "Acrobat%d/%s" % [index, limb]
	server.at("Player/Gun0").fired.connect(cast_now)

	await ticks(SETTLED)
	await hold_trigger(client.at("Player/Gun0"), seconds * 60)
	var seen = outcomes[client]
	var figures = {
		shots = client.shots.size(),
		seen = seen.size(),
		same = seen.keys().filter(func(number): return outcomes[server].get(number) == seen[number]).size(),
		added = outcomes[server].keys().filter(func(number): return not number in seen).size(),
		unrewound = seen.keys().filter(func(number): return unrewound.get(number) == seen[number]).size(),
	}
	print("    ", figures, ", view delay %.3f s" % client.network.view_delay)
	expect_near(figures.shots, seconds * 10, 2, "shots")
	expect_equal(server.shots.size(), figures.shots, "shots that count")
	expect_equal(server.refusals + client.refusals, [])
	expect_equal(client.confirmed, server.hits, "hit markers")
	expect(figures.seen > 0.6 * figures.shots)
	expect(figures.unrewound < 0.1 * figures.seen or not has_lag, "the control must fail")
	return figures


func test_hits_agree_through_a_relay():
	settings = {}
	start_server()
	var relay = add(Relay.new())
	var client = await joined_client(relay.open(server.peer.host.get_local_port(), 1))
	var figures = await shoot_acrobats(client, 100)
	expect(figures.same >= 0.99 * figures.seen)
	expect(figures.added <= 0.02 * figures.shots)
	expect_near(float(relay.lost) / relay.carried, 0.05, 0.015, "loss")


func test_hits_agree_with_no_tolerance():
	settings = BAD_LINK.merged({hit_tolerance = 0.0})
	start_server()
	var figures = await shoot_acrobats(await joined_client(), 40)
	expect(figures.same >= 0.97 * figures.seen)


func test_hits_agree_on_a_perfect_link():
	settings = {}
	start_server()
	var figures = await shoot_acrobats(await joined_client(), 20, false)
	expect(figures.same >= 0.99 * figures.seen)


func test_hits_agree_in_2d():
	is_2d = true
	start_server()
	var client = await joined_client()
	add_everywhere("Player", Vector2.ZERO, client.id, [rifle])
	add_everywhere("Target", Vector2(1500, 0))
	var target = server.at("Target")
	server.each_tick(target, func(time): target.position = Vector2(1500, 0) + Vector2.from_angle(2 * time) * 400)
	var aim = func(time):
		client.at("Player").position.y = 250 * sin(2 * time)
		client.at("Player").look_at(client.at("Target").position)
	client.each_tick(client.game, aim)
	await ticks(SETTLED)
	expect(target.position.distance_to(client.at("Target").position) > 100, "it is shown a whole width behind")
	await hold_trigger(client.at("Player/Gun0"), 600)
	expect_near(client.hits.size(), 100, 1)
	expect_equal(server.hits, client.hits)
	expect_equal(client.confirmed, client.hits)
	expect_equal(server.refusals, [])


func test_clients_hit_each_other():
	start_server()
	var clients = [await joined_client(), await joined_client()]
	for index in 2:
		add_everywhere("Player%d" % index, Vector3(0, 0, 10 * index), clients[index].id, [rifle])
	for index in 2:
		var own = clients[index].at("Player%d" % index)
		var other = clients[index].at("Player%d" % (1 - index))
		var move = func(time):
			own.position.x = 4 * sin(2 * time + index)
			own.look_at(other.position)
		clients[index].each_tick(own, move)
	await ticks(SETTLED)
	clients[0].at("Player0/Gun0").trigger = true
	await hold_trigger(clients[1].at("Player1/Gun0"), 240)
	await hold_trigger(clients[0].at("Player0/Gun0"), 1)
	for index in 2:
		var gun = "Player%d/Gun0" % index
		var count = clients[index].shots.count(gun)
		expect(count >= 40)
		expect_equal(server.hits.count("Player%d hit Player%d/Ball" % [index, 1 - index]), count)
		expect_equal(clients[index].confirmed.size(), count)
		expect_equal(clients[1 - index].shots.count(gun), count, "shots that the other sees")
	expect_equal(server.refusals, [])


func test_a_listen_server_fires_too():
	var client = await start_duel()
	add_everywhere("Host", Vector3(0, 0, 10), 1, [rifle])
	await ticks(SETTLED)
	await hold_trigger(server.at("Host/Gun0"), 57)
	expect_equal(server.hits.count("Host hit Player/Ball"), 10)
	expect_equal(client.shots, server.shots)
	expect_equal(client.hits, server.hits)
	expect_equal(client.confirmed, [])
	await hold_trigger(client.at("Host/Gun0"), 10)
	await hold_trigger(server.at("Player/Gun0"), 10)
	expect_equal([server.shots.size(), client.shots.size()], [10, 10], "nobody works another's gun")


func test_a_weapon_keeps_its_own_range():
	weapons.append(with(rifle.duplicate(), {max_distance = 5.0}))
	var client = await start_duel()
	await hold_trigger(client.at("Player/Gun1"), 1)
	expect_equal(server.shots.size(), 1)
	expect_equal(server.hits + client.hits + client.confirmed + client.predicted, [])


func grenade_launcher():
	var grenade = {radius = 0.1, lifetime = 2.0, bounces = 100, restitution = 0.4, friction = 0.5, blast_radius = 8.0}
	return with(DeadeyeWeapon.new(), {speed = 8.0, interval = 0.5, projectile = with(DeadeyeProjectileType3D.new(), grenade)})


func test_each_grenade_explodes_once_on_every_peer():
	weapons = [grenade_launcher()]
	start_server()
	var thrower = await joined_client()
	await joined_client()
	for machine in machines:
		machine.add_floor()
	add_everywhere("Player", Vector3(0, 1, 0), thrower.id, weapons)
	add_everywhere("Host", Vector3(4, 1, 0), 1, weapons)
	add_everywhere("Target", Vector3(2, 1, -11))
	var bounces = machines.map(func(machine): return record(machine.world.bounced))
	await ticks(SETTLED)
	for i in 5:
		thrower.at("Player/Gun0").fire()
		server.at("Host/Gun0").fire()
		await ticks(40)
	await ticks(120 + SETTLED)
	expect_equal(server.blasts.size(), 10)
	for index in machines.size():
		var machine = machines[index]
		expect_equal(machine.world.projectile_count, 0)
		expect_equal(bounces[index].size(), bounces[0].size(), "bounces")
		expect_equal(machine.blasts.size(), 10)
		for i in mini(machine.blasts.size(), server.blasts.size()):
			expect_near(machine.blasts[i].position, server.blasts[i].position, 0.002)
			expect("Target" in machine.blasts[i].victims)


func test_a_rocket_hits_once_on_every_peer():
	var rocket = with(DeadeyeProjectileType3D.new(), {gravity_scale = 0.0, blast_radius = 2.0})
	weapons = [with(DeadeyeWeapon.new(), {speed = 20.0, projectile = rocket})]
	start_server()
	var client = await joined_client()
	await joined_client()
	add_duel(machines, client)
	await ticks(SETTLED)
	await hold_trigger(client.at("Player/Gun0"), 1)
	await ticks(SETTLED)
	for machine in machines:
		expect_equal(machine.hits, ["Player hit Target/Ball"])
		expect_equal(machine.blasts.map(func(blast): return blast.victims), [["Target"]])
		expect_equal(machine.world.projectile_count, 0)
	expect_equal(client.confirmed, server.hits)


func test_a_late_joiner_sees_a_blast_of_before_its_time():
	weapons = [grenade_launcher()]
	weapons[0].projectile.lifetime = 4.0
	start_server()
	server.add_floor()
	server.add_entity("Host", Vector3.UP, 1, weapons).get_node("Gun0").fire()
	await ticks(5)
	var client = await joined_client()
	client.add_floor()
	client.add_entity("Host", Vector3.ZERO, 1, weapons)
	expect_equal(server.blasts, [])
	await ticks(240 + SETTLED)
	expect_equal([server.blasts.size(), client.blasts.size()], [1, 1])
	expect_near(client.at("Host").position, Vector3.UP, 0.002)
