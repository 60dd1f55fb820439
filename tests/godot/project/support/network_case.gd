extends Case
## A server and its clients in one process, over ENet on loopback: 80 ms each way, 20 ms of jitter and 5% loss.

const Machine = preload("machine.gd")
const Relay = preload("relay.gd")
const BAD_LINK = {simulated_delay = 0.08, simulated_jitter = 0.02, simulated_loss = 0.05}
## Ticks in which all news has arrived, and is shown.
const SETTLED = 60

var is_2d := false
var settings := BAD_LINK
var rifle = with(DeadeyeWeapon.new(), {hitscan = true, interval = 0.1, mode = DeadeyeWeapon.MODE_AUTOMATIC})
var weapons := [rifle]
var machines := []
var server: Machine


func add_machine(properties = {}):
	var machine = with(Machine.new(), {own_world_3d = true, is_2d = is_2d, weapons = weapons, settings = settings})
	machines.append(add(machine, properties))
	machine.load_scene()
	return machine


func start_server(properties = {}):
	server = add_machine(properties)
	server.host()


func start_client(properties = {}, port = server.peer.host.get_local_port()):
	var client = add_machine(properties)
	client.join(port)
	await until(func(): return client.id in server.api.get_peers() and 1 in client.api.get_peers())
	return client


func joined_client(port = server.peer.host.get_local_port()):
	var client = await start_client({}, port)
	await until(func(): return client.network.has_joined)
	return client


func until(condition):
	for i in 1000:
		if condition.call():
			return
		await ticks(1)
	expect(false, "it never happened")


func add_everywhere(entity_name, position, authority = 1, held = [], sync_settings = {}):
	for machine in machines:
		machine.add_entity(entity_name, position, authority, held, sync_settings)


## A client whose Player looks at a Target that is 10 m away.
func start_duel(sync_settings = {}):
	start_server()
	var client = await joined_client()
	add_duel(machines, client, sync_settings)
	await ticks(SETTLED)
	return client


func add_duel(places, client, sync_settings = {}):
	for machine in places:
		machine.add_entity("Player", Vector3.ZERO, client.id, machine.weapons, sync_settings)
		machine.add_entity("Target", Vector3(0, 0, -10))


func hold_trigger(gun, count):
	gun.trigger = true
	await ticks(count)
	gun.trigger = false
	await ticks(SETTLED)
