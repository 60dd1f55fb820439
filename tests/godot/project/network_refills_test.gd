extends "support/network_case.gd"
## The server's count of a client's rounds, while news of a supply is on its way.

## Of MessageType, in packet.hpp.
const SUPPLY = 9
const LEFTOVER = 10
const RELOAD = 12

var client: Machine
var gun: DeadeyeGun3D
var copy: DeadeyeGun3D


func start_with(of_rifle: Dictionary) -> void:
	with(rifle, of_rifle)
	client = await start_duel()
	gun = client.at("Player/Gun0")
	copy = server.at("Player/Gun0")


## Gains the server's value of one of the gun's properties at each tick.
func watch(property: StringName) -> Array[int]:
	var values: Array[int] = []
	server.each_tick(server.game, func(_time: float) -> void: values.append(copy.get(property)))
	return values


## Sends a message as if the machine's network node had.
func send_message(from: Machine, to: Machine, type: int, numbers: PackedFloat64Array, bytes: PackedByteArray) -> void:
	var arrival: Array = await to.api.peer_packet
	var magic_and_address: PackedByteArray = arrival[1].slice(0, 8)
	from.api.send_bytes(magic_and_address + PackedByteArray([type, numbers.size()]) + numbers.to_byte_array() + bytes, to.id)


func expect_all_counted() -> void:
	expect_equal([server.hits.size(), server.refusals], [client.shots.size(), []])


func test_shots_just_after_a_refill_use_the_new_rounds() -> void:
	await start_with({magazine = 5, reserve = 0})
	copy.refill()
	await ticks(15)
	await hold_trigger(gun, 60)
	expect_equal(server.hits.size(), 5)
	gun.loaded = 1
	await hold_trigger(gun, 1)
	expect_equal([server.hits.size(), server.refusals], [5, [Deadeye.REFUSAL_AMMUNITION]])


func test_two_refills_in_a_second_cost_no_shots() -> void:
	await start_with({magazine = 6, reserve = 0})
	for pause: int in range(18, 42, 4):
		copy.refill()
		await ticks(2 * SETTLED)
		await hold_trigger(gun, 15)
		copy.refill()
		await ticks(10)
		gun.trigger = true
		await ticks(pause - 10)
		copy.refill()
		await hold_trigger(gun, 60)
	expect(client.shots.size() > 60)
	expect_all_counted()


func test_a_refill_at_every_tick_costs_no_shots() -> void:
	await start_with({magazine = 4, reserve = 0})
	var station: Node = server.each_tick(server.game, func(_time: float) -> void: copy.refill())
	var loaded := watch(&"loaded")
	await hold_trigger(gun, 300)
	station.free()
	await ticks(SETTLED)
	expect(client.shots.size() > 40)
	expect_all_counted()
	expect_equal([loaded.min(), gun.loaded], [4, 4])


func test_the_servers_copy_does_not_fall_back_after_a_refill() -> void:
	await start_with({magazine = 10, reserve = 0})
	gun.trigger = true
	await ticks(40)
	gun.trigger = false
	copy.refill()
	var loaded := watch(&"loaded")
	await ticks(SETTLED)
	expect_equal([loaded.min(), gun.loaded], [10, 10])
	expect_all_counted()


func test_the_servers_copy_does_not_fall_back_after_a_pickup() -> void:
	await start_with({magazine = 20, reserve = 1})
	gun.trigger = true
	await ticks(40)
	copy.add_ammo(5)
	var reserves := watch(&"reserve")
	await hold_trigger(gun, 30)
	expect_equal([reserves.min(), reserves.max(), gun.reserve], [6, 6, 6])


func test_a_shot_in_the_tick_of_a_refill_is_shown() -> void:
	await start_with({magazine = 1, auto_reload = false})
	gun.loaded = 0
	await ticks(SETTLED)
	copy.refill()
	for tick: int in SETTLED:
		gun.fire()
		await ticks(1)
	expect_equal([gun.loaded, copy.loaded], [0, 0])


func test_other_clients_know_a_refilled_gun() -> void:
	start_server()
	client = await joined_client()
	var watcher: Machine = await joined_client()
	add_duel(machines, client)
	server.at("Player/Gun0").refill()
	await ticks(SETTLED)
	await hold_trigger(client.at("Player/Gun0"), 1)
	for machine: Machine in machines:
		expect_equal([machine.shots, machine.hits], [["Player/Gun0"], ["Player hit Target/Ball"]])


func test_messages_about_a_slot_that_there_is_not_are_passed_over() -> void:
	await start_with({magazine = 5, reserve = 0})
	var reloads: Array = record(copy.reload_started)
	var started := 2  # WeaponEventKind::reload_started
	await send_message(server, client, SUPPLY, [], [32])
	await send_message(server, client, LEFTOVER, [1], [16])
	await send_message(client, server, RELOAD, [0], [16, started])
	await ticks(SETTLED)
	expect_equal([gun.loaded, reloads.size()], [5, 0])
	await hold_trigger(gun, 1)
	expect_equal([server.hits.size(), server.refusals], [1, []])

	await send_message(server, client, LEFTOVER, [1], [0])
	await send_message(server, client, SUPPLY, [7], [0])
	await send_message(client, server, RELOAD, [0], [0, started])
	await ticks(SETTLED)
	expect_equal([gun.loaded, gun.reserve, reloads.size()], [1, 7, 1], "the same for the gun's own slot")
