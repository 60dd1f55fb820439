extends SubViewport
## One peer of a networked game, with its own worlds and multiplayer API, and a record of all that its nodes emit.

const LIMBS = {Head = Vector3(0, 0.7, 0), Chest = Vector3.ZERO, Left = Vector3(-0.7, 0, 0), Right = Vector3(0.7, 0, 0)}

var is_2d := false
var weapons := []
var settings := {}
var api := SceneMultiplayer.new()
var peer := ENetMultiplayerPeer.new()
var game
var world
var network
var id: int:
	get:
		return peer.get_unique_id()

var hits := []
var predicted := []
var confirmed := []
var withdrawn := []
var refusals := []
var blasts := []
var shots := []
var joins := 0


## Runs a function at each tick, with the seconds since it was added.
class Mover:
	extends Node
	var move: Callable
	var time := 0.0

	func _physics_process(delta):
		time += delta
		move.call(time)


func _enter_tree():
	get_tree().set_multiplayer(api, get_path())


func _exit_tree():
	peer.close()
	get_tree().set_multiplayer(null, get_path())


func host():
	peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(0)
	_use_peer()


func join(port):
	peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	# With a port of its own, the client binds to that address too.
	var spare = PacketPeerUDP.new()
	spare.bind(0, "127.0.0.1")
	var own_port = spare.get_local_port()
	spare.close()
	peer.create_client("127.0.0.1", port, 0, 0, 0, own_port)
	_use_peer()


func _use_peer():
	# ENet drops packets, and then peers, when round trips vary by the wall clock. Here they vary with the machine's load.
	var steady = func(other):
		peer.get_peer(other).throttle_configure(5000, 32, 0)
		peer.get_peer(other).set_timeout(100000, 120000, 120000)
	peer.peer_connected.connect(steady)
	api.server_relay = false
	api.multiplayer_peer = peer


func load_scene():
	game = _add(Node.new(), "Game", self)
	world = _add(_make("DeadeyeWorld"), "World", game)
	network = _make("DeadeyeNetwork")
	network.weapons = weapons
	for setting in settings:
		network.set(setting, settings[setting])
	_add(network, "Network", game)
	world.hit.connect(func(impact): hits.append(_note(impact)))
	world.exploded.connect(_note_blast)
	network.hit_predicted.connect(func(impact): predicted.append(_note(impact)))
	network.hit_confirmed.connect(func(impact): confirmed.append(_note(impact)))
	network.hit_withdrawn.connect(func(impact): withdrawn.append(_note(impact)))
	network.shot_refused.connect(func(_gun, _shot_number, reason): refusals.append(reason))
	network.joined.connect(func(): joins += 1)


func unload_scene():
	world.clear()
	game.free()


func at(path):
	return game.get_node(path)


func each_tick(node, move):
	var mover = Mover.new()
	mover.move = move
	node.add_child(mover)
	return mover


## A ball, 1 m or 100 px across, with a gun for each weapon.
func add_entity(entity_name, position, authority = 1, held = [], sync_settings = {}):
	var body = _make("CharacterBody")
	body.position = position
	var shape = _add(_make("CollisionShape"), "Ball", body)
	shape.shape = CircleShape2D.new() if is_2d else SphereShape3D.new()
	shape.shape.radius = 50.0 if is_2d else 0.5
	for weapon in held:
		var gun = _add(_make("DeadeyeGun"), "Gun%d" % (body.get_child_count() - 1), body)
		gun.weapon = weapon
		gun.fired.connect(func(_shot): shots.append("%s/%s" % [entity_name, gun.name]))
	var sync = _add(_make("DeadeyeSync"), "Sync", body)
	for setting in sync_settings:
		sync.set(setting, sync_settings[setting])
	body.set_multiplayer_authority(authority)
	return _add(body, entity_name, game)


## Four hit boxes, 0.4 m across, on a skeleton that does two cartwheels in three seconds.
func add_acrobat(entity_name, position):
	var body = add_entity(entity_name, position)
	var skeleton = _add(Skeleton3D.new(), "Skeleton", body)
	skeleton.add_bone("Root")
	for limb in LIMBS:
		var bone = skeleton.add_bone(limb)
		skeleton.set_bone_parent(bone, 0)
		skeleton.set_bone_pose_position(bone, LIMBS[limb])
		var box = DeadeyeHitBox3D.new()
		box.shape = SphereShape3D.new()
		box.shape.radius = 0.2
		box.bone = limb
		_add(box, limb, skeleton)

	var cartwheel = Animation.new()
	cartwheel.length = 1.5
	cartwheel.loop_mode = Animation.LOOP_LINEAR
	cartwheel.track_set_path(cartwheel.add_track(Animation.TYPE_ROTATION_3D), "Skeleton:Root")
	for key in 4:
		cartwheel.rotation_track_insert_key(0, key * 1.5 / 4, Quaternion(Vector3.BACK, key * TAU / 4))
	var library = AnimationLibrary.new()
	library.add_animation("cartwheel", cartwheel)
	var player = _add(AnimationPlayer.new(), "Animation", body)
	player.add_animation_library("", library)
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	skeleton.modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS
	body.get_node("Sync").animation_player = player
	if api.is_server():
		player.play("cartwheel")
	return body


func add_floor():
	var body = StaticBody3D.new()
	_add(CollisionShape3D.new(), "Plane", body).shape = WorldBoundaryShape3D.new()
	_add(body, "Floor", game)


func _make(kind):
	return ClassDB.instantiate(kind + ("2D" if is_2d else "3D"))


func _add(node, node_name, parent):
	node.name = node_name
	parent.add_child(node)
	return node


func _note(impact):
	var names = [impact.shooter, impact.node, impact.part].map(func(node): return node.name if node else "nothing")
	return "%s hit %s/%s" % names


func _note_blast(impact, victims):
	blasts.append({position = impact.position, victims = victims.map(func(victim): return str(victim.node.name))})
