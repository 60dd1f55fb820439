class_name FiringRange
extends Case
## Builds the same range in 2D and in 3D. Tests give lengths in metres, which are 100 pixels each in 2D.

var is_3d = true
var metre = 1.0
var scene
var world
var time = 0.0
## Called at each tick, after `time` has moved on.
var movers = []


func _physics_process(delta):
	time += delta
	for mover in movers:
		mover.call()


## Runs a check in a fresh range of each kind.
func in_both(check):
	for dimensions in [2, 3]:
		await in_one(dimensions, check)


func in_one(dimensions, check):
	is_3d = dimensions == 3
	metre = 1.0 if is_3d else 100.0
	time = 0.0
	scene = add(make("Node"))
	world = add(make("DeadeyeWorld"), {}, scene)
	var known = failures.size()
	await check.call()
	for i in range(known, failures.size()):
		failures[i] = "%dD: %s" % [dimensions, failures[i]]
	movers.clear()
	if is_instance_valid(world):
		world.clear()
	scene.free()


func make(kind, properties = {}):
	return with(ClassDB.instantiate(kind + ("3D" if is_3d else "2D")), properties)


## Ahead is the way that a gun points. 2D has no right.
func at(ahead, up = 0.0, right = 0.0):
	return Vector3(right, up, -ahead) if is_3d else Vector2(ahead, -up) * metre


func forward_of(node):
	return -node.global_basis.z.normalized() if is_3d else node.global_transform.x.normalized()


func weapon(properties = {}, of_projectile = {}):
	return with(with(DeadeyeWeapon.new(), {
		projectile = make("DeadeyeProjectileType", of_projectile), speed = 30.0 * metre, interval = 0.1
	}), properties)


func ball(position, radius = 0.1, parent = scene):
	var body = make("CharacterBody", {position = position})
	var shape = SphereShape3D.new() if is_3d else CircleShape2D.new()
	add(make("CollisionShape"), {shape = with(shape, {radius = radius * metre})}, body)
	return add(body, {}, parent)


func wall(position, thickness, height):
	var body = make("StaticBody", {position = position})
	var shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	shape.size = Vector3(100, height, thickness) if is_3d else Vector2(thickness, height) * metre
	add(make("CollisionShape"), {shape = shape}, body)
	return add(body, {}, scene)
