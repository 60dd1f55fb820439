extends "network_case.gd"
## A server, a client that shoots, and a second client that is shot at.

var shooter: Machine
var watcher: Machine


## The shooter's Player looks along -z, and the Target is the watcher's.
func start_watched_duel(target_position := Vector3(0, 0, -10)) -> void:
	start_server()
	shooter = await joined_client()
	watcher = await joined_client()
	add_everywhere("Player", Vector3.ZERO, shooter.id, weapons)
	add_everywhere("Target", target_position, watcher.id)
	await ticks(SETTLED)


## For each machine in turn, the first arguments of a signal.
func record_everywhere(path: String, signal_name: StringName) -> Array:
	return machines.map(func(machine: Machine) -> Array: return record(Signal(machine.at(path), signal_name)))


func add_wall(wall_name: String, position: Vector3, size: Vector3, material: DeadeyeMaterial = null) -> void:
	for machine: Machine in machines:
		var wall: Node = with(StaticBody3D.new(), {name = wall_name, position = position, physics_material_override = material})
		add(CollisionShape3D.new(), {name = "Box", shape = with(BoxShape3D.new(), {size = size})}, wall)
		machine.game.add_child(wall)
